//! Gives a stopped search a good solution too, in a small share of the limit that stopped it.

use super::{
    Batch,
    boards::{Entry, Problem},
    row::{Reporter, shown_id},
};
use crate::{
    Answer, Control, Error, Result, Status, StopReason,
    runtime::Shard,
    tiles::fast::{self, Effort, Request},
};
use std::time::{Duration, Instant};

/// The part of a time limit that the search leaves for this.
const TIME_SHARE: f64 = 0.05;
const LONGEST_TIME: Duration = Duration::from_secs(10);
/// The part of a node limit that is added for this. A beam's node costs many of the search's.
const NODE_SHARE: u64 = 50;
const MOST_NODES: u64 = 20_000_000;
/// A whole run gets at least this many. They halve the constructed solution of a 6x6 board.
const LEAST_NODES: u64 = 50_000;
/// The time that it gets after a signal.
const TIME_AFTER_SIGNAL: Duration = Duration::from_millis(150);
/// Once its time is up, boards still get their constructed solutions for this long.
const GRACE: Duration = Duration::from_millis(250);
/// What the beams take to be in use beside them.
const BASE_BYTES: u64 = 16 << 20;

fn share_of(time: Duration) -> Duration {
    time.mul_f64(TIME_SHARE).min(LONGEST_TIME)
}

/// Stands between the searches and the reporter. It keeps the rows in order.
pub(super) struct Fallback<'a> {
    /// The options as they were given.
    batch: &'a Batch,
    /// The control of the searches, whose time ends earlier.
    searching: &'a Control,
    /// The memory that the solvers leave.
    pub spare_bytes: u64,
}

/// The boards that came after the whole run was stopped, each with its answer unless it is invalid.
pub(super) type Held<'w> = Vec<(&'w Entry, Option<Answer>)>;

impl Batch {
    /// These options, less the share of each time limit that a [`Fallback`] needs.
    pub(super) fn leaving_time(&self) -> Self {
        let mut batch = self.clone();
        if self.has_fallback() {
            if let Ok(time) = Duration::try_from_secs_f64(self.control.seconds_left()) {
                batch.control = batch.control.time_limit(time - share_of(time));
            }
            batch.limits.time_each = self.limits.time_each.map(|time| time - share_of(time));
        }
        batch
    }

    /// A shard's rows are not the job's answer. The merge gives that, from the journals alone.
    fn has_fallback(&self) -> bool {
        self.shard == Shard::WHOLE
    }
}

impl<'a> Fallback<'a> {
    pub(super) fn new(batch: &'a Batch, searching: &'a Control) -> Self {
        Self { batch, searching, spare_bytes: 0 }
    }

    /// Reports a board, or adds it to `held` if the run is over: what is left is shared among all the open boards.
    pub(super) fn take<'w>(
        &self,
        (entry, answer): (&'w Entry, Option<Answer>),
        held: &mut Held<'w>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let reason = answer.as_ref().and_then(|answer| self.lacks_solution(answer));
        if !held.is_empty() || reason.is_some() && self.searching.stopped().is_some() {
            held.push((entry, answer));
            return Ok(());
        }
        let Batch { limits, control, .. } = self.batch;
        let deadline = limits.time_each.and_then(|time| Instant::now().checked_add(share_of(time)));
        let effort = match limits.nodes_each {
            Some(nodes) if reason == Some(StopReason::NodeLimit) => Effort::Nodes((nodes / NODE_SHARE).min(MOST_NODES)),
            _ => Effort::Time,
        };
        self.report(entry, answer, reason.map(|_| (effort, deadline, control)), reporter)
    }

    /// Reports the boards that were held.
    pub(super) fn release(&self, held: Held, reporter: &mut Reporter) -> Result<()> {
        let Some(reason) = self.searching.stopped().filter(|_| !held.is_empty()) else { return Ok(()) };
        let is_open = |answer: &Option<Answer>| answer.iter().any(|answer| self.lacks_solution(answer).is_some());
        let mut open = held.iter().filter(|(_, answer)| is_open(answer)).count() as u32;
        let nodes_each = (self.searching.nodes() / NODE_SHARE).clamp(LEAST_NODES, MOST_NODES) / u64::from(open.max(1));
        let (effort, control) = match reason {
            StopReason::TimeLimit => (Effort::Time, self.batch.control.clone().node_limit(u64::MAX)),
            StopReason::NodeLimit => (Effort::Nodes(nodes_each), self.batch.control.clone().node_limit(u64::MAX)),
            _ => (Effort::Time, Control::default().time_limit(TIME_AFTER_SIGNAL)),
        };
        let mut ended_at = None;
        for (entry, answer) in held {
            let is_late = control.stopped().is_some() && ended_at.get_or_insert_with(Instant::now).elapsed() > GRACE;
            let mut work = None;
            if is_open(&answer) && !is_late {
                let time = Duration::try_from_secs_f64(control.seconds_left() / f64::from(open)).ok();
                work = Some((effort, time.and_then(|time| Instant::now().checked_add(time)), &control));
                open -= 1;
            }
            self.report(entry, answer, work, reporter)?;
        }
        Ok(())
    }

    /// Why the search was stopped, if it was and a shorter solution than it has may exist.
    fn lacks_solution(&self, answer: &Answer) -> Option<StopReason> {
        let is_wanted = self.batch.has_fallback() && answer.length() != Some(answer.lower_bound);
        match answer.status {
            Status::Stopped(reason) if is_wanted => Some(reason),
            _ => None,
        }
    }

    fn report(
        &self,
        entry: &Entry,
        answer: Option<Answer>,
        work: Option<(Effort, Option<Instant>, &Control)>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let (problem, mut answer) = match (&entry.problem, answer) {
            (Ok(problem), Some(answer)) => (problem, answer),
            (problem, _) => return reporter.invalid(&entry.id, problem.as_ref().err().map_or("", String::as_str)),
        };
        if let Some((effort, deadline, control)) = work {
            let (metric, within) = (self.batch.question.metric, self.batch.limits.within);
            let (memory, stage) = (BASE_BYTES + self.spare_bytes, &format!("improving board {}", shown_id(&entry.id)));
            self.improve(problem, &mut answer, &Request { metric, within, effort, deadline, memory, stage, control })?;
        }
        reporter.answer(&entry.id, problem, answer)
    }

    /// The node counts stay the search's. So does the status, even if the length meets the bound: `optimal` promises
    /// the same moves on every run.
    fn improve(&self, problem: &Problem, answer: &mut Answer, request: &Request) -> Result<()> {
        let goal = problem.goal.board(problem.board.size())?;
        let known = Answer::without_search(Status::Bounded, answer.moves.clone(), answer.lower_bound);
        match fast::improved(&problem.board, &goal, known, 1.0, request) {
            Ok(better) => (answer.moves, answer.lower_bound) = (better.moves, better.lower_bound),
            // The bound is still worth having.
            Err(Error::Limit(_) | Error::Stopped(_)) => {}
            Err(fault) => return Err(fault),
        }
        let is_settled = request.within.is_some_and(|moves| answer.is_within(moves.into()).is_some());
        if is_settled && self.batch.question.most_listed.is_none() {
            answer.status = Status::Bounded;
        }
        Ok(())
    }
}
