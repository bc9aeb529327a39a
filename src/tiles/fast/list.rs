//! Boards with one goal: the exact solver's first try at small ones, and the sharing of limits among the rest.

use super::{
    board::improved,
    exact::{Open, search_until_enough},
    rounds::{Effort, Request},
    weighted,
};
use crate::{
    Answer, Board, Control, Error, Result, Solver, Status,
    tiles::{Metric, solve::Limits},
};
use std::time::{Duration, Instant};

/// Up to this many cells and for a partial goal, the exact solver has the first try.
const SMALL_CELLS: usize = 16;
/// With tables of this size, it is quick on every such board that is not narrow.
const STRONG_TABLE_BYTES: u64 = 28 << 20;
/// Otherwise it gets this many nodes a board. With a weight, or a larger board's partial goal, it gets as many as a first turn
/// of beams would cost.
const EXACT_NODES: u64 = 20_000_000;
const FEW_EXACT_NODES: u64 = 300_000;
/// The part of a limit that it may use.
const EXACT_SHARE: f64 = 0.8;

/// The boards that are still to be worked on, and whether that number is certain.
type BoardsLeft = (u64, bool);

/// What is asked of each board, and what it may cost.
pub(crate) struct Terms {
    pub metric: Metric,
    pub weight: Option<f64>,
    pub limits: Limits,
    pub memory: u64,
    pub control: Control,
}

impl Terms {
    /// Refuses options that contradict each other.
    pub(crate) fn check(&self) -> Result<()> {
        let cause = match self.weight {
            Some(weight) if !(weight >= 1.0 && weight.is_finite()) => {
                format!("expected a number of at least 1, found {weight}")
            }
            Some(_) if self.limits.within.is_some() => "it cannot be used with option `within`".into(),
            _ => return Ok(()),
        };
        Err(Error::input("option `weight`", cause))
    }

    /// Hands over each board's index and answer, in order, and whether a wait may follow. `exact` is a solver for their
    /// goal and this metric, with the same control. `later` counts the boards after these.
    pub(crate) fn solve(
        &self,
        exact: &mut Solver,
        boards: &[&Board],
        later: BoardsLeft,
        name: &dyn Fn(usize) -> String,
        mut take: impl FnMut(usize, Result<Answer>, bool) -> Result<()>,
    ) -> Result<()> {
        let goal = &exact.frame().goal().clone();
        boards.iter().try_for_each(|board| board.check_goal(goal))?;
        let within = |answer: &Answer| self.limits.within.and_then(|moves| answer.is_within(moves.into()));
        let is_final = |answer: &Answer| {
            matches!(answer.status, Status::Optimal | Status::Unsolvable)
                || answer.moves.is_some() && within(answer).is_some()
        };
        let known = self.first_tries(exact, boards, later.0)?;
        let mut open = known.iter().filter(|answer| !is_final(answer)).count() as u64;
        let mut known = known.into_iter().enumerate().peekable();
        while let Some((at, answer)) = known.next() {
            let answer = if is_final(&answer) {
                Ok(answer)
            } else {
                open -= 1;
                self.finish(exact, (boards[at], goal), answer, (open + later.0, later.1), &name(at))
            };
            take(at, answer, known.peek().is_none_or(|next| !is_final(&next.1)))?;
        }
        Ok(())
    }

    /// What the exact solver makes of small boards. Of other boards, nothing is known.
    fn first_tries(&self, exact: &mut Solver, boards: &[&Board], boards_to_come: u64) -> Result<Vec<Answer>> {
        let nothing = || vec![Answer::without_search(Status::Bounded, None, 0); boards.len()];
        let (size, Limits { within, time_each, nodes_each, .. }) = (exact.frame().goal().size(), self.limits);
        let is_partial = exact.frame().classes().is_some();
        if size.cells() > SMALL_CELLS && !is_partial {
            return Ok(nothing());
        }
        let (mut control, share) = (self.control.clone(), |nodes: u64| (nodes as f64 * EXACT_SHARE) as u64);
        // Later boards keep their part of the limits.
        let part = boards.len() as f64 / (boards.len() as u64 + boards_to_come) as f64;
        if let Ok(time) = Duration::try_from_secs_f64(control.seconds_left() * EXACT_SHARE * part) {
            control = control.time_limit(time);
        }
        if control.nodes_left() < u64::MAX {
            let nodes = control.nodes() + share((control.nodes_left() as f64 * part) as u64);
            control = control.node_limit(nodes);
        }
        exact.set_control(control);
        let answers = exact.prepare().and_then(|()| {
            let is_quick =
                exact.resident_bytes() >= STRONG_TABLE_BYTES && size.width().min(size.height()) > 2 && !is_partial;
            let most = if self.weight.is_some() || size.cells() > SMALL_CELLS {
                Some(FEW_EXACT_NODES)
            } else {
                (!is_quick).then_some(EXACT_NODES)
            };
            let nodes_each = nodes_each.map(share).into_iter().chain(most).min();
            let time_each = time_each.map(|time| time.mul_f64(EXACT_SHARE));
            let open: Vec<Open> = boards.iter().map(|board| Open { board, lower_bound: 0, enough: None }).collect();
            search_until_enough(
                exact,
                &open,
                Limits { within, time_each, nodes_each, boards_to_come, ..Limits::default() },
            )
        });
        exact.set_control(self.control.clone());
        match answers {
            // The beams need no tables.
            Err(Error::Stopped(_) | Error::Limit(_) | Error::Io { .. }) => Ok(nothing()),
            answers => answers,
        }
    }

    fn finish(
        &self,
        exact: &mut Solver,
        (board, goal): (&Board, &Board),
        known: Answer,
        later: BoardsLeft,
        name: &str,
    ) -> Result<Answer> {
        let Self { metric, weight, limits: Limits { within, time_each, nodes_each, .. }, memory, ref control } = *self;
        let rest = if known.generated > 0 && weight.is_none() { 1.0 - EXACT_SHARE } else { 1.0 };
        let (time_each, stage) = (time_each.map(|time| time.mul_f64(rest)), &format!("improving board {name}"));
        let after = |time: Option<Duration>| Instant::now().checked_add(time?);
        let request =
            Request { metric, within, effort: Effort::Default, deadline: after(time_each), memory, stage, control };
        if let Some(weight) = weight {
            return weighted::solve(exact, (board, goal), known, (weight, nodes_each.unwrap_or(u64::MAX)), &request);
        }
        let time_share = Duration::try_from_secs_f64(control.seconds_left() / (later.0 + 1) as f64).ok();
        let node_share = Some(control.nodes_left()).filter(|&left| left < u64::MAX).map(|left| left / (later.0 + 1));
        let nodes_each = nodes_each.map(|nodes| nodes.saturating_sub(known.generated).max(nodes / 8));
        let effort = match nodes_each.into_iter().chain(node_share).min() {
            Some(nodes) => Effort::Nodes(nodes),
            None if time_each.is_some() || time_share.is_some() && later.1 => Effort::Time,
            None => Effort::Default,
        };
        let deadline = after(time_each.into_iter().chain(time_share).min());
        let memory = memory.saturating_sub(exact.resident_bytes());
        improved(board, goal, known, 1.0, &Request { effort, deadline, memory, ..request })
    }
}
