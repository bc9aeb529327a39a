//! A solution that is proved to be within a factor of the optimum.
//!
//! Beams shorten the solution, and the exact search raises the lower bound only as far as the length over the weight.
//! The two take turns, with growing effort, until the one is within the weight times the other.

use super::{
    board::improved,
    exact::{Open, search_until_enough},
    rounds::{Effort, Request},
};
use crate::{Answer, Board, Error, Result, Solver, Status, StopReason, runtime::Progress, tiles::solve::Limits};
use std::time::Instant;

const FIRST_BEAM_NODES: u64 = 40_000;
/// The exact search's nodes cost about an eighth of a beam's, so this gives it two thirds of the time.
const EXACT_NODES_PER_BEAM_NODE: u64 = 16;
const GROWTH: u64 = 6;

/// The least lower bound that puts `length` within the weight.
fn enough(length: u64, weight: f64) -> u64 {
    let near = (length as f64 / weight) as u64;
    (near.saturating_sub(1)..length).find(|&bound| length as f64 <= weight * bound as f64).unwrap_or(length)
}

/// The request's effort is not used. `most_nodes` limits the beams and the exact search together.
pub(super) fn solve(
    solver: &mut Solver,
    (board, goal): (&Board, &Board),
    mut best: Answer,
    (weight, most_nodes): (f64, u64),
    request: &Request,
) -> Result<Answer> {
    let mut nodes = FIRST_BEAM_NODES;
    loop {
        let effort = Effort::Nodes(nodes.min(most_nodes.saturating_sub(best.generated)));
        let memory = request.memory.saturating_sub(solver.resident_bytes());
        best = improved(board, goal, best, weight, &Request { effort, memory, ..*request })?;
        let Some(length) = best.length() else { return Ok(best) };
        let (lower_bound, enough) = (best.lower_bound, enough(length, weight));
        if lower_bound >= enough {
            return Ok(best);
        }
        let nodes_left = most_nodes.saturating_sub(best.generated);
        match request.proceed() {
            Err(Error::Stopped(reason)) => return Ok(Answer { status: Status::Stopped(reason), ..best }),
            _ if nodes_left == 0 => return Ok(Answer { status: Status::Stopped(StopReason::NodeLimit), ..best }),
            _ => {}
        }

        let detail = format!("{length} moves so far, at least {lower_bound}; {enough} is enough");
        request.control.report(Progress::new(request.stage, 0, 0).detail(detail));
        let limits = Limits {
            nodes_each: Some(nodes.saturating_mul(EXACT_NODES_PER_BEAM_NODE).min(nodes_left)),
            time_each: request.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
            ..Limits::default()
        };
        let found =
            search_until_enough(solver, &[Open { board, lower_bound, enough: Some(enough) }], limits)?.remove(0);
        if found.status == Status::Bounded && found.lower_bound < enough {
            return Err(Error::Limit(format!(
                "this board of the Steiner reduction is only known to need from {lower_bound} to {length} moves; \
                 raise option `weight`"
            )));
        }
        best.expanded += found.expanded;
        best.generated += found.generated;
        best.lower_bound = lower_bound.max(found.lower_bound);
        best.moves = best.moves.into_iter().chain(found.moves).min_by_key(|moves| request.metric.length(moves));
        nodes = nodes.saturating_mul(GROWTH);
    }
}
