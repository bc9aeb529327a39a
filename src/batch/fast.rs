//! Good solutions at once: shares the limits out among the boards.

use super::{
    Batch, Boards,
    row::{Reporter, shown_id},
};
use crate::{
    Error, Result,
    runtime::Shard,
    tiles::fast::{self, Effort, Request},
};
use std::time::{Duration, Instant};

/// After a stop, the boards that are already read get their constructed solutions for this long.
const GRACE: Duration = Duration::from_millis(400);

impl Batch {
    pub(super) fn solve_fast(&self, mut boards: Boards, reporter: &mut Reporter) -> Result<()> {
        let Self { control, limits, .. } = self;
        let (mut stopped_at, mut ahead) = (None, None);
        loop {
            let mut window: Vec<_> = ahead.take().into_iter().collect();
            if window.is_empty() || !boards.would_wait() {
                window.extend(boards.window(Shard::WHOLE, control)?);
            }
            let Some(last) = window.last().map(|entry| entry.number) else { return Ok(()) };
            // A limit can be shared out only among a known number of boards. One more read tells whether there are more.
            let is_open = boards.would_wait();
            ahead = if is_open { None } else { boards.next(control)? };
            let total = match ahead {
                None if !is_open => Some(last + 1),
                _ => boards.total().map(|total| total.max(last + 2)),
            };
            for entry in &window {
                let id = shown_id(&entry.id);
                if let Some(reason) = control.stopped()
                    && stopped_at.get_or_insert_with(Instant::now).elapsed() > GRACE
                {
                    return reporter
                        .cut_short(&format!("stopped by {reason}; board {id} and those after it were not solved"));
                }
                let problem = match &entry.problem {
                    Ok(problem) => problem,
                    Err(fault) => {
                        reporter.invalid(&entry.id, fault)?;
                        continue;
                    }
                };
                let boards_left = total.unwrap_or(last + 1) - entry.number;
                let time_share = Duration::try_from_secs_f64(control.seconds_left() / boards_left as f64).ok();
                let nodes_left = Some(control.nodes_left()).filter(|&left| left < u64::MAX);
                let effort = match limits.nodes_each.into_iter().chain(nodes_left.map(|left| left / boards_left)).min()
                {
                    Some(nodes) => Effort::Nodes(nodes),
                    None if limits.time_each.is_some() || time_share.is_some() && total.is_some() => Effort::Time,
                    None => Effort::Default,
                };
                let time = limits.time_each.into_iter().chain(time_share).min();
                let request = Request {
                    metric: self.question.metric,
                    within: limits.within,
                    effort,
                    deadline: time.and_then(|time| Instant::now().checked_add(time)),
                    memory: self.settings.memory,
                    stage: &format!("improving board {id}"),
                    control,
                };
                match fast::solve(&problem.board, &problem.goal.board(problem.board.size())?, &request) {
                    Err(Error::Limit(cause)) => reporter.invalid(&entry.id, &format!("board {id}: {cause}"))?,
                    answer => reporter.answer(&entry.id, problem, answer?)?,
                }
                reporter.flush()?;
            }
            if let Some(reason) = control.stopped().filter(|_| is_open) {
                return reporter.cut_short(&format!("stopped by {reason}; no more boards were read"));
            }
        }
    }
}
