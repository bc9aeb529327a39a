//! A short solution for a partial goal, on a board of any size.
//!
//! The goal is completed to a whole one, whose solution is cut where the board first meets the goal. A goal with few tiles
//! then gets a [beam over those alone](super::stage).

use super::{
    board,
    rounds::{Effort, Request},
    stage::{self, Task},
};
use crate::{
    Answer, Board, Error, Move, Result, Status,
    tiles::{
        ida::Formula,
        partial::{Classes, completion},
    },
};
use std::time::Instant;

/// What the beam over few tiles gets by default, and about what it gets through in a second, in table entries.
const DEFAULT_ENTRIES: u64 = 64_000_000;
const ENTRIES_PER_SECOND: f64 = 1e8;

/// As [`board::improved`], for a board that can reach the goal.
pub(super) fn improved(board: &Board, goal: &Board, known: Answer, weight: f64, request: &Request) -> Result<Answer> {
    let (metric, classes) = (request.metric, Classes::new(goal));
    let (on_board, (start, whole)) = (classes.on(board), completion(board, goal).expect("the board is solvable"));
    let formula = Formula::new(&classes, metric, &on_board);
    let mut best =
        Answer { metric, lower_bound: known.lower_bound.max(formula.lower_bound(&on_board, 0).into()), ..known };
    let offer = |best: &mut Answer, moves: Option<Vec<Move>>| {
        let moves = moves.map(|moves| until_met(board, goal, moves)).transpose()?;
        best.moves = best.moves.take().into_iter().chain(moves).min_by_key(|moves| metric.length(moves));
        Ok::<(), Error>(())
    };
    let solve_whole = |best: &mut Answer, effort| {
        let (nothing, request) =
            (Answer::without_search(Status::Bounded, None, 0), &Request { effort, within: None, ..*request });
        let found = board::improved(&start, &whole, nothing, 1.0, request)?;
        (best.expanded, best.generated) = (best.expanded + found.expanded, best.generated + found.generated);
        offer(best, found.moves).map(|()| found.status)
    };
    if let stopped @ Status::Stopped(_) = solve_whole(&mut best, Effort::Nodes(0))? {
        return Ok(Answer { status: stopped, ..best });
    }
    let is_done = best.length().is_some_and(|length| length as f64 <= weight * best.lower_bound as f64)
        || request.within.is_some_and(|moves| best.is_within(moves.into()).is_some());
    let (size, cells) = (board.size(), start.cells_by_tile());
    let homes = classes.labelled().flat_map(|class| &classes.homes[class as usize]);
    let tiles: Vec<(usize, usize)> = homes.map(|&home| (cells[whole.tiles()[home] as usize] as usize, home)).collect();
    let task = Task { size, blank: board.blank(), blank_home: classes.blank_home(), tiles };
    if !is_done && (!task.fits() || 3 * task.tiles.len() > 2 * size.cells()) {
        solve_whole(&mut best, request.effort)?;
    } else if !is_done {
        let found = stage::solve(&task, best.moves.as_deref().unwrap_or_default(), budget(request), request);
        request.control.add_nodes(found.cost / stage::ENTRIES_PER_NODE);
        best.generated += found.cost / stage::ENTRIES_PER_NODE;
        // Where a label repeats, the task is only one of the ways to share out its homes.
        let held = classes.cells(&on_board);
        if classes.labelled().all(|class| held[class as usize].len() == 1) {
            best.lower_bound = best.lower_bound.max(formula.lower_bound(&on_board, found.lower as u32).into());
        }
        offer(&mut best, Some(found.best))?;
    }
    let status = if best.length() == Some(best.lower_bound) { Status::Optimal } else { Status::Bounded };
    Ok(Answer { status, ..best })
}

fn budget(request: &Request) -> u64 {
    let entries = match (request.effort, request.deadline) {
        (Effort::Nodes(nodes), _) => nodes.saturating_mul(stage::ENTRIES_PER_NODE),
        (Effort::Time, Some(end)) => {
            (end.saturating_duration_since(Instant::now()).as_secs_f64() * ENTRIES_PER_SECOND) as u64
        }
        _ => DEFAULT_ENTRIES,
    };
    entries.min(request.memory / stage::BYTES_PER_ENTRY)
}

/// The moves up to the first board that meets the goal.
fn until_met(board: &Board, goal: &Board, mut moves: Vec<Move>) -> Result<Vec<Move>> {
    let mut board = board.clone();
    let length = (0..=moves.len())
        .find(|&made| made.checked_sub(1).is_none_or(|last| board.slide(moves[last])) && board.satisfies(goal));
    moves.truncate(length.ok_or_else(|| Error::damaged("the solution", "it does not reach the goal"))?);
    Ok(moves)
}
