//! `optile solve --fast`: shares the limits out among the boards.

use super::{read_window, report::Report};
use crate::cli::{Exit, output::warn, run::Run, search::SearchArgs};
use optile::{
    Error, Result,
    runtime::Shard,
    tiles::fast::{self, Effort, Request},
};
use std::time::{Duration, Instant};

/// After a stop, the boards that are already read get their constructed solutions for this long.
const GRACE: Duration = Duration::from_millis(400);

pub(super) fn run(search: &SearchArgs, within: Option<u32>, run: &Run, mut report: Report) -> Result<Exit> {
    let (control, terms) = (&run.control, search.terms());
    let mut instances = search.instances()?;
    let (mut stopped_at, mut ahead) = (None, None);
    loop {
        let mut window: Vec<_> = ahead.take().into_iter().collect();
        if window.is_empty() || !instances.would_wait() {
            window.extend(read_window(&mut instances, Shard::WHOLE, control)?);
        }
        let Some(last) = window.last().map(|instance| instance.number) else { return Ok(report.exit) };
        // A limit can be shared out only among a known number of boards. One more read tells whether there are more.
        let is_open = instances.would_wait();
        ahead = if is_open { None } else { instances.next().transpose()? };
        let total = match ahead {
            None if !is_open => Some(last + 1),
            _ => instances.total().map(|total| total.max(last + 2)),
        };
        for instance in &window {
            if let Some(reason) = control.stopped()
                && stopped_at.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                report.flush()?;
                warn(&format!("stopped by {reason}; board {} and those after it were not solved", instance.id));
                return Ok(Exit::Stopped);
            }
            let problem = match &instance.problem {
                Ok(problem) => problem,
                Err(fault) => {
                    report.invalid(&instance.id, fault)?;
                    continue;
                }
            };
            let boards_left = total.unwrap_or(last + 1) - instance.number;
            let time_share = Duration::try_from_secs_f64(control.seconds_left() / boards_left as f64).ok();
            let node_share = Some(control.nodes_left()).filter(|&left| left < u64::MAX).map(|left| left / boards_left);
            let effort = match terms.nodes_each.into_iter().chain(node_share).min() {
                Some(nodes) => Effort::Nodes(nodes),
                None if terms.time_each.is_some() || time_share.is_some() && total.is_some() => Effort::Time,
                None => Effort::Default,
            };
            let time = terms.time_each.into_iter().chain(time_share).min();
            let deadline = time.and_then(|time| Instant::now().checked_add(time));
            let stage = &format!("improving board {}", instance.id);
            let request =
                Request { metric: search.metric, within, effort, deadline, memory: run.memory, stage, control };
            match fast::solve(&problem.board, &problem.goal.board(problem.board.size())?, &request) {
                Err(Error::Limit(cause)) => report.invalid(&instance.id, &format!("board {}: {cause}", instance.id))?,
                answer => report.answer(&instance.id, problem, &answer?)?,
            }
            report.flush()?;
        }
        if let Some(reason) = control.stopped().filter(|_| is_open) {
            warn(&format!("stopped by {reason}; no more boards were read"));
            return Ok(Exit::Stopped);
        }
    }
}
