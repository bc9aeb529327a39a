//! One board, with no tables: a first solution, and its improvement.

use super::{
    floor, partial, peephole,
    rounds::{self, Request},
};
use crate::{
    Answer, Board, Error, Move, Result, Status,
    tiles::{
        Frame, Metric,
        bounds::{self, Layout},
        solve::{KnownFamilies, Recognise},
    },
};

/// The best solution found, which the checker has replayed, and a proved lower bound. It builds on the moves, the bound
/// and the counts of `known`, and ends once the length is within `weight` times the bound.
///
/// A stop ends the improvement. Only a solution of millions of moves can be stopped before it is first made.
pub(crate) fn improved(board: &Board, goal: &Board, known: Answer, weight: f64, request: &Request) -> Result<Answer> {
    let Request { metric, memory, control, .. } = *request;
    if !board.can_reach(goal) {
        return Ok(Answer { metric, ..Answer::without_search(Status::Unsolvable, None, 0) });
    }
    if !goal.is_permutation() {
        return partial::improved(board, goal, known, weight, request);
    }
    bounds::check_memory(board.size(), 0, memory)?;
    let frame = Frame::new(goal);
    let layout = Layout::new(&frame, board);
    let mut best = Answer { metric, lower_bound: known.lower_bound.max(floor::at_start(&layout, metric)), ..known };
    match KnownFamilies::recognise(board, goal, memory, control) {
        Ok(Some((moves, least))) => {
            best.moves = best.moves.into_iter().chain([moves]).min_by_key(|moves| metric.length(moves));
            best.lower_bound = best.lower_bound.max(if metric == Metric::SingleTile { least } else { 0 });
        }
        Ok(None) | Err(Error::Stopped(_)) => {
            let constructed = match bounds::construct(&layout.cropped(1), memory, control) {
                Err(Error::Stopped(reason)) => return Ok(Answer { status: Status::Stopped(reason), ..best }),
                moves => peephole::shortened(moves?),
            };
            let in_view =
                |step: Move| Move::ALL.into_iter().find(|&seen| frame.user_move(seen) == step).unwrap_or(step);
            best.moves.iter_mut().flatten().for_each(|step| *step = in_view(*step));
            best.moves = best.moves.into_iter().chain([constructed]).min_by_key(|moves| metric.length(moves));
            rounds::improve(&layout, &mut best, weight, request);
            best.moves.iter_mut().flatten().for_each(|step| *step = frame.user_move(*step));
        }
        Err(fault) => return Err(fault),
    }
    bounds::confirm(board, goal, best.moves.as_deref().unwrap_or_default())?;
    let status = if best.length() == Some(best.lower_bound) { Status::Optimal } else { Status::Bounded };
    Ok(Answer { status, ..best })
}
