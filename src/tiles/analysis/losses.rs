//! The places where moves were lost: stretches that fewer moves could replace.

use super::{game::Game, stages::Stage};
use crate::{
    Board, Move, Moves,
    tiles::fast::{self, Beam, Request},
};
use bitvec::bitvec;
use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use std::ops::Range;

/// The lengths of the windows that are solved again. One begins at every quarter of that.
const WINDOWS: [usize; 2] = [16, LONGEST_LOCAL];
/// A player can learn from a stretch this long, so longer ones only fill the gaps.
const LONGEST_LOCAL: usize = 40;
const WIDTHS: Range<usize> = 8..256;

/// A stretch of moves, and fewer that lead to the same position, as far as the goal can tell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Loss {
    /// Moves are numbered from 1.
    pub first_move: usize,
    /// The last move of the stretch.
    pub last_move: usize,
    /// The board before the first move.
    pub board: Board,
    /// The blank's steps in the stretch.
    pub played: Moves,
    /// The steps that replace them. They are not proved to be the fewest.
    pub better: Moves,
    /// The moves that this saves.
    pub lost: usize,
}

/// Shortcuts, which may overlap: the moves that each replaces, numbered from 0, and its steps.
#[derive(Default)]
pub(super) struct Shortcuts(Vec<(Range<usize>, Vec<Move>)>);

impl Shortcuts {
    /// Drops loops, and solves windows and stages again with about `nodes` in all. A stop leaves out the rest.
    pub(super) fn search(game: &Game, stages: &mut [Stage], nodes: u64, request: &Request) -> Self {
        let (mut found, mut latest, length) = (Self::default(), HashMap::new(), game.length());
        for (end, position) in game.trail.iter().enumerate() {
            found.0.extend(latest.insert(position, end).map(|start| (start..end, Vec::new())));
        }
        let of_length = |window: usize| {
            let starts = (0..length.saturating_sub(window * 3 / 4).max(1)).step_by(window / 4);
            starts.map(move |start| start..length.min(start + window))
        };
        let of_stages = stages.iter().map(|stage| stage.first_move - 1..stage.last_move);
        let windows: Vec<Range<usize>> = of_stages.chain(WINDOWS.into_iter().flat_map(of_length)).collect();
        let layers: usize = windows.iter().map(Range::len).sum();
        let width = ((nodes / (2 * layers as u64 + 1)) as usize).min(WIDTHS.end);
        if width < WIDTHS.start {
            return found;
        }
        let (memory, proceed) = (request.memory / 2 / rayon::current_num_threads() as u64, &|| request.proceed());
        let beam = Beam { metric: request.metric, width, memory, limit: 0, finish_by: None, proceed };
        let solve = |(variant, window): (usize, &Range<usize>)| {
            let (board, steps) = (game.board(window.start), game.steps_of(window.clone()));
            let pass =
                proceed().and_then(|()| fast::replace(board.size(), board.blank(), steps, beam, variant)).ok()?;
            request.control.add_nodes(pass.generated);
            pass.moves
        };
        let solved: Vec<Option<Vec<Move>>> = windows.par_iter().enumerate().map(solve).collect();
        for (at, (window, steps)) in windows.into_iter().zip(solved).enumerate() {
            let Some(steps) = steps else { continue };
            if let Some(stage) = stages.get_mut(at) {
                stage.shortened_length = request.metric.length(&steps);
            }
            found.add(game, window, &steps);
        }
        found
    }

    /// Adds the parts of `steps` that leave the game and meet it again sooner. They start where `window` does.
    pub(super) fn add(&mut self, game: &Game, window: Range<usize>, steps: &[Move]) {
        let visits = game.graph.visits(game.trail[window.start], steps);
        let (mut start, mut last) = (window.start, visits[0]);
        for visit in visits {
            // Any board that meets a partial goal is as good an end as the player's.
            let is_solved = |position| game.graph.bounds(position).upper == Some(0);
            let meets = |&moves: &usize| {
                game.trail[moves] == visit.position
                    || moves == game.length() && is_solved(game.trail[moves]) && is_solved(visit.position)
            };
            let Some(end) = (start..=window.end).rfind(meets) else { continue };
            if visit.moves - last.moves < end - start {
                self.0.push((start..end, steps[last.steps..visit.steps].to_vec()));
            }
            (start, last) = (end, visit);
        }
    }

    /// The most telling ones that do not overlap, in the order of play: those that save much in few moves.
    pub(super) fn losses(&self, game: &Game) -> Vec<Loss> {
        let lost = |(moves, steps): &(Range<usize>, Vec<Move>)| moves.len() - game.graph.metric.length(steps);
        let mut ranked: Vec<_> = self.0.iter().collect();
        ranked.sort_by_cached_key(|&shortcut| {
            (shortcut.0.len() > LONGEST_LOCAL, std::cmp::Reverse(1024 * lost(shortcut).pow(2) / shortcut.0.len()))
        });
        let (mut taken, mut losses) = (bitvec![0; game.length()], Vec::new());
        for shortcut @ (moves, steps) in ranked {
            if taken[moves.clone()].not_any() {
                taken[moves.clone()].fill(true);
                losses.push(Loss {
                    first_move: moves.start + 1,
                    last_move: moves.end,
                    board: game.shown_board(moves.start),
                    played: game.steps_of(moves.clone()).to_vec().into(),
                    better: steps.clone().into(),
                    lost: lost(shortcut),
                });
            }
        }
        losses.sort_by_key(|loss| loss.first_move);
        losses
    }
}

/// The game's steps, with each loss replaced.
pub(super) fn mended(game: &Game, losses: &[Loss]) -> Vec<Move> {
    let (mut steps, mut done) = (Vec::new(), 0);
    for loss in losses {
        steps.extend(game.steps_of(done..loss.first_move - 1).iter().chain(loss.better.iter()));
        done = loss.last_move;
    }
    steps.extend(game.steps_of(done..game.length()));
    steps
}
