//! A start and the moves played on it, as positions of a graph.

use super::graph::PositionGraph;
use crate::{
    Board, Error, Move, Result,
    runtime::units::show_bytes,
    tiles::{Metric, Slide},
};
use std::ops::Range;

const MOST_CELLS: usize = 4096;
const MOST_STEPS: usize = 10_000;
/// Each position is held as a board.
const MOST_CELLS_IN_ALL: usize = 1 << 22;
/// A game takes memory in units of this. Less than one is within what the program takes anyway.
const BYTES_UNIT: u64 = 4 << 20;

pub(super) struct Game<'a> {
    pub graph: PositionGraph,
    pub start: &'a Board,
    pub goal: &'a Board,
    pub steps: &'a [Move],
    /// The position at the start and after each move, and the number of steps that lead to it.
    pub trail: Vec<usize>,
    pub offsets: Vec<usize>,
}

/// The memory that a game takes. One that is too large to hold is refused.
pub(super) fn check_size(cells: usize, steps: usize, memory: u64) -> Result<u64> {
    let most = MOST_STEPS.min(MOST_CELLS_IN_ALL / cells);
    // Beside each position there may be a loss with its own board, and a solution.
    let bytes = ((steps + 1) * (6 * cells + 1024)) as u64 / BYTES_UNIT * BYTES_UNIT;
    let cause = if cells > MOST_CELLS {
        format!("an analysis takes boards of up to {MOST_CELLS} cells, and this one has {cells}")
    } else if steps > most {
        format!("an analysis takes up to {most} single-tile moves on this board, and got {steps}")
    } else if 2 * bytes > memory {
        format!("this analysis needs {}, and option `memory` is {}", show_bytes(2 * bytes), show_bytes(memory))
    } else {
        return Ok(bytes);
    };
    Err(Error::Limit(cause))
}

impl<'a> Game<'a> {
    pub(super) fn new(start: &'a Board, goal: &'a Board, steps: &'a [Move], metric: Metric) -> Result<Self> {
        start.check_goal(goal)?;
        let mut graph = PositionGraph::new(goal, metric);
        let (mut trail, mut offsets) = (vec![graph.number(start.reduced_for(goal))], vec![0]);
        for (done, slide) in Slide::all_of(steps, metric).enumerate() {
            let illegal = || Error::input(format!("move {}", done + 1), "it takes the blank off the board");
            trail.push(graph.play(trail[done], slide).ok_or_else(illegal)?);
            offsets.push(offsets[done] + slide.1);
        }
        Ok(Self { graph, start, goal, steps, trail, offsets })
    }

    /// The number of moves.
    pub(super) fn length(&self) -> usize {
        self.trail.len() - 1
    }

    /// The board after this many moves, with the player's own labels.
    pub(super) fn shown_board(&self, moves: usize) -> Board {
        if self.goal.is_permutation() {
            return self.board(moves).clone();
        }
        let mut board = self.start.clone();
        assert!(self.steps_of(0..moves).iter().all(|&step| board.slide(step)), "the game's moves are legal");
        board
    }

    /// The board after this many moves, as the goal sees it.
    pub(super) fn board(&self, moves: usize) -> &Board {
        self.graph.board(self.trail[moves])
    }

    /// The steps of some moves, which are numbered from 0.
    pub(super) fn steps_of(&self, moves: Range<usize>) -> &'a [Move] {
        &self.steps[self.offsets[moves.start]..self.offsets[moves.end]]
    }
}
