//! Good solutions at once, or within a weight, for a list of boards.

use super::{
    Batch, Boards,
    boards::Entry,
    options::refuse,
    row::{Reporter, shown_id},
    solvers::Solvers,
};
use crate::{Board, Error, Result, runtime::Shard, tiles::fast::Terms};
use std::time::{Duration, Instant};

/// After a stop, the boards that are already read get their constructed solutions for this long.
const GRACE: Duration = Duration::from_millis(400);

impl Batch {
    pub(super) fn fast_terms(&self) -> Terms {
        let Self { question, weight, limits, settings, control, .. } = self;
        Terms {
            metric: question.metric,
            weight: *weight,
            limits: *limits,
            memory: settings.memory,
            control: control.clone(),
        }
    }

    pub(super) fn solve_fast(&self, mut boards: Boards, reporter: &mut Reporter) -> Result<()> {
        refuse("option `weight`", [("work_dir", self.work_dir.is_some())])?;
        let (control, terms, mut solvers) = (&self.control, self.fast_terms(), Solvers::new(self));
        let (mut stopped_at, mut ahead) = (None, None);
        let mut go_on = || match control.stopped() {
            Some(reason) if stopped_at.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                Err(Error::Stopped(reason))
            }
            _ => Ok(()),
        };
        loop {
            let mut window: Vec<_> = ahead.take().into_iter().collect();
            if window.is_empty() || !boards.would_wait() {
                window.extend(boards.window(Shard::WHOLE, control)?);
            }
            let Some(last) = window.last().map(|entry| entry.number) else { return Ok(()) };
            self.admit(&window)?;
            // A limit can be shared out only among a known number of boards. One more read tells whether there are more.
            let is_open = boards.would_wait();
            ahead = if is_open { None } else { boards.next(control)? };
            let total = match ahead {
                None if !is_open => Some(last + 1),
                _ => boards.total().map(|total| total.max(last + 2)),
            };
            let reported = reporter.summary.boards;
            let outcome = window.chunk_by(Entry::shares_goal).try_for_each(|alike| {
                let later = total.unwrap_or(last + 1) - alike[alike.len() - 1].number - 1;
                solve_alike(alike, (later, total.is_some()), (&terms, &mut solvers), &mut go_on, reporter)
            });
            if let Err(Error::Stopped(reason)) = outcome
                && let Some(next) = window.get((reporter.summary.boards - reported) as usize)
            {
                let id = shown_id(&next.id);
                return reporter
                    .cut_short(&format!("stopped by {reason}; board {id} and those after it were not solved"));
            }
            outcome.and_then(|()| reporter.flush())?;
            if let Some(reason) = control.stopped().filter(|_| is_open) {
                return reporter.cut_short(&format!("stopped by {reason}; no more boards were read"));
            }
        }
    }
}

/// Solves boards that share a goal, or reports one that could not be read. `go_on` fails only while a board is left.
fn solve_alike(
    alike: &[Entry],
    later: (u64, bool),
    (terms, solvers): (&Terms, &mut Solvers),
    go_on: &mut impl FnMut() -> Result<()>,
    reporter: &mut Reporter,
) -> Result<()> {
    go_on()?;
    let exact = match &alike[0].problem {
        Ok(problem) => solvers.of(problem)?,
        Err(fault) => return reporter.invalid(&alike[0].id, fault),
    };
    reporter.flush()?;
    let problems: Vec<_> = alike.iter().filter_map(|entry| entry.problem.as_ref().ok()).collect();
    let boards: Vec<&Board> = problems.iter().map(|problem| &problem.board).collect();
    let name = |at: usize| shown_id(&alike[at].id).to_string();
    terms.solve(exact, &boards, later, &name, |at, answer, pause_follows| {
        match answer {
            Err(Error::Limit(cause)) => reporter.invalid(&alike[at].id, &format!("board {}: {cause}", name(at)))?,
            answer => reporter.answer(&alike[at].id, problems[at], answer?)?,
        }
        if pause_follows && at + 1 < alike.len() { reporter.flush().and_then(|()| go_on()) } else { Ok(()) }
    })
}
