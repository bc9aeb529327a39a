//! Good solutions at once, for any size: a constructed one first, and then ever wider beam searches.
//! docs/bounds.md describes the method.

mod beam;
mod floor;
mod pass;
mod peephole;
mod score;
#[cfg(test)]
mod tests;

use crate::{
    Answer, Board, Control, Error, Move, Result, Status, StopReason,
    runtime::job::Progress,
    tiles::{
        Frame, Metric,
        bounds::{self, Layout},
        solve::{KnownFamilies, Recognise},
    },
};
use std::time::Instant;

/// The nodes that a board gets by default, which take under a second of one core.
const DEFAULT_NODES: f64 = 12e6;
/// Up to this many cells an exact search is quick, so the default effort is an eighth.
const SMALL_CELLS: usize = 16;
const GROWTH: f64 = 3.0;

/// How long to go on improving a solution.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// A fixed amount of work, so the answer is always the same.
    Default,
    /// About this many generated nodes.
    Nodes(u64),
    /// All the time until the deadline.
    Time,
}

pub(crate) struct Request<'a> {
    pub metric: Metric,
    /// The work ends once it is known whether this many moves suffice.
    pub within: Option<u32>,
    pub effort: Effort,
    pub deadline: Option<Instant>,
    pub memory: u64,
    /// Names the board in the progress display.
    pub stage: &'a str,
    pub control: &'a Control,
}

/// The best solution found, which the checker has replayed, and a proved lower bound.
///
/// A stop ends the improvement. Only a solution of millions of moves can be stopped before it is first made.
pub(crate) fn solve(board: &Board, goal: &Board, request: &Request) -> Result<Answer> {
    let Request { metric, control, .. } = *request;
    if !board.can_reach(goal) {
        return Ok(Answer::without_search(Status::Unsolvable, None, 0));
    }
    let frame = Frame::new(goal);
    let layout = Layout::new(&frame, board);
    let mut best = Answer { metric, ..Answer::without_search(Status::Bounded, None, floor::at_start(&layout, metric)) };
    match KnownFamilies::recognise(board, goal, request.memory, control) {
        Ok(Some((moves, least))) => {
            best.moves = Some(moves);
            best.lower_bound = best.lower_bound.max(if metric == Metric::SingleTile { least } else { 0 });
        }
        Ok(None) | Err(Error::Stopped(_)) => {
            best.moves = match bounds::construct(&layout.cropped(1), control) {
                Err(Error::Stopped(reason)) => return Ok(Answer { status: Status::Stopped(reason), ..best }),
                moves => Some(peephole::shortened(moves?)),
            };
            match improve(&layout, &mut best, request) {
                Ok(()) | Err(Error::Stopped(_)) => {}
                Err(fault) => return Err(fault),
            }
            best.moves.iter_mut().flatten().for_each(|step| *step = frame.user_move(*step));
        }
        Err(fault) => return Err(fault),
    }
    bounds::confirm(board, goal, best.moves.as_deref().unwrap_or_default())?;
    let status = if best.length() == Some(best.lower_bound) { Status::Optimal } else { Status::Bounded };
    Ok(Answer { status, ..best })
}

/// Runs rounds of one pass from the board and one from the goal, each round sized by what the last one cost.
fn improve(whole: &Layout, best: &mut Answer, request: &Request) -> Result<()> {
    let Request { metric, within, effort, deadline, memory, stage, control } = *request;
    let layout = if beam::fits(whole.size) { whole.clone() } else { whole.cropped(2) };
    let (size, length) = (layout.size, |best: &Answer| best.length().unwrap_or(u64::MAX));
    if !beam::fits(size) {
        return Ok(());
    }
    let reversed = layout.reversed();
    let proceed = || match deadline.is_some_and(|deadline| Instant::now() >= deadline) {
        true => Err(Error::Stopped(StopReason::TimeLimit)),
        false => control.check(),
    };
    let most_nodes = match effort {
        Effort::Default if size.cells() <= SMALL_CELLS => DEFAULT_NODES / 8.0,
        // Larger boards take longer to copy.
        Effort::Default => DEFAULT_NODES / (1.0 + size.cells() as f64 / 1000.0),
        Effort::Nodes(nodes) => nodes as f64,
        Effort::Time => f64::INFINITY,
    };
    // A beam that cannot cover the blank's cells does no better than the constructive solver.
    let manhattan: u64 = layout.manhattan().iter().sum();
    let mut width = (size.cells().min(manhattan as usize) / 8).max(8);
    if (4 * width as u64 * length(best).min(3 * manhattan + 100)) as f64 > most_nodes {
        return Ok(());
    }
    let mut widest_yet = 0;
    while length(best) > best.lower_bound && within.and_then(|moves| best.is_within(moves.into())).is_none() {
        let (began, limit) = (Instant::now(), length(best));
        let widest = beam::widest(size, metric, limit, memory / 2);
        width = width.min(widest);
        if width <= widest_yet / 8 || width == widest_yet {
            break;
        }
        let detail = format!("{limit} moves so far, at least {}; beam width {width}", best.lower_bound);
        control.report(Progress::new(stage, 0, 0).detail(detail));
        let run = |layout| pass::run(layout, metric, (width, limit), &proceed);
        let (forward, backward) = rayon::join(|| run(&layout), || run(&reversed));
        let backward = backward.map(|pass| pass::Pass { moves: pass.moves.map(undone), ..pass });
        let (nodes_before, mut fault) = (best.generated, None);
        for pass in [forward, backward] {
            match pass {
                // What a cropped board needs is no bound for the whole.
                Ok(pass) => absorb(best, pass, size == whole.size),
                Err(stop) => fault = Some(stop),
            }
        }
        fault.map_or(Ok(()), Err)?;
        let nodes = best.generated - nodes_before;
        control.add_nodes(nodes);
        // How many such rounds are left. Time leaves a margin, as a wider beam misses the cache more.
        let rounds = match deadline.filter(|_| effort == Effort::Time) {
            Some(deadline) => {
                0.75 * deadline.saturating_duration_since(Instant::now()).div_duration_f64(began.elapsed())
            }
            None => (most_nodes - best.generated as f64) / nodes.max(1) as f64,
        };
        widest_yet = widest_yet.max(width);
        if width == widest {
            break;
        }
        width = (width as f64 * if rounds > GROWTH * GROWTH { GROWTH } else { rounds }) as usize;
    }
    Ok(())
}

fn undone(moves: Vec<Move>) -> Vec<Move> {
    moves.into_iter().rev().map(Move::opposite).collect()
}

fn absorb(best: &mut Answer, pass: pass::Pass, trusts_floor: bool) {
    best.expanded += pass.expanded;
    best.generated += pass.generated;
    if trusts_floor {
        best.lower_bound = best.lower_bound.max(pass.floor);
    }
    if let Some(moves) = pass.moves.filter(|moves| Some(best.metric.length(moves) as u64) < best.length()) {
        best.moves = Some(moves);
    }
}
