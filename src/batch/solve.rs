//! Solves a list, a window of boards at a time.

use super::{
    Batch, Boards, Sink, SolveRow, Summary,
    boards::Entry,
    fallback::{Fallback, Held},
    queue::WorkQueue,
    row::{Reporter, shown_id},
    solvers::Solvers,
};
use crate::{
    Result,
    runtime::Shard,
    tiles::solve::{Heuristic, Limits, journal},
};
use serde_json::json;

impl Batch {
    /// Solves each board, and gives one row for each, in order. Easy boards are searched side by side.
    ///
    /// A stop is no error: the boards already read get their rows, with the bounds proved so far. Unless this is a
    /// shard, each stopped board also gets the best solution that [`Batch::fast`] finds in a twentieth of the time limit.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) if options contradict each other, or the work folder is another job's.
    /// [`Error::Limit`](crate::Error::Limit) if the chosen heuristic does not fit a board or the memory.
    /// [`Error::Io`](crate::Error::Io) or [`Error::Damaged`](crate::Error::Damaged) for the work folder and the cache.
    /// [`Error::Stopped`](crate::Error::Stopped) if a stop comes while the list is copied into the work folder.
    /// Any error of `sink`.
    pub fn solve(&self, boards: Boards, sink: &mut impl Sink<SolveRow>) -> Result<Summary> {
        let batch = &self.checked(Heuristic::Auto)?;
        let mut reporter = Reporter::new(batch, sink);
        if batch.fast || batch.weight.is_some() {
            batch.solve_fast(boards, &mut reporter)
        } else {
            let searching = batch.leaving_time();
            searching.search(boards, Fallback::new(batch, &searching.control), &mut reporter)
        }?;
        reporter.flush()?;
        Ok(reporter.summary)
    }

    fn search(&self, boards: Boards, mut fallback: Fallback, reporter: &mut Reporter) -> Result<()> {
        let (control, most_listed) = (&self.control, self.question.most_listed);
        let spec = json!({ "within": self.limits.within, "max_solutions": most_listed });
        let (mut boards, job) = self.open_job(boards, journal::FORMAT, spec)?;
        // With fewer boards than shards, each board's subtrees are shared out. Otherwise, and for counts, boards are.
        let by_subtrees =
            job.is_some() && most_listed.is_none() && boards.total().is_some_and(|total| total < self.shard.count());
        let (of_boards, of_subtrees) =
            if by_subtrees { (Shard::WHOLE, self.shard) } else { (self.shard, Shard::WHOLE) };
        let queue = WorkQueue::new("solving", job.as_ref(), by_subtrees, control)?;
        let mut solvers = Solvers::new(self);
        loop {
            let window = boards.window(of_boards, control)?;
            let Some(last) = window.last() else { break };
            self.admit(&window)?;
            let later = boards.after(&window, of_boards);
            queue.expect(&window, later);
            let limits = Limits { shard: of_subtrees, boards_to_come: later.unwrap_or(0), ..self.limits };
            let mut held = Held::new();
            for alike in window.chunk_by(Entry::shares_goal) {
                solve_alike(alike, (&mut solvers, limits), &queue, (&mut fallback, &mut held), reporter)?;
            }
            if !held.is_empty() {
                // The search is over: its work is made safe, and its tables make room for the beams.
                job.as_ref().map_or(Ok(()), |job| job.commit())?;
                reporter.flush()?;
                solvers.clear();
                fallback.spare_bytes = self.settings.memory / 2;
                fallback.release(held, reporter)?;
            }
            reporter.flush()?;
            if let Some(reason) = control.stopped() {
                if boards.would_wait() || !matches!(boards.next(control), Ok(None)) {
                    let id = shown_id(&last.id);
                    reporter.cut_short(&format!("stopped by {reason}; the boards after {id} were not read"))?;
                }
                break;
            }
        }
        reporter.summary.awaits_shards =
            by_subtrees && reporter.summary.open > 0 && !reporter.has_met_limit && control.stopped().is_none();
        job.iter().filter(|_| reporter.summary.awaits_shards).for_each(|job| job.mark_share_done());
        job.as_ref().map_or(Ok(()), |job| job.commit())
    }
}

/// Solves boards that share a goal, or reports one that could not be read.
fn solve_alike<'w>(
    alike: &'w [Entry],
    (solvers, limits): (&mut Solvers, Limits),
    queue: &WorkQueue,
    (fallback, held): (&mut Fallback, &mut Held<'w>),
    reporter: &mut Reporter,
) -> Result<()> {
    let Ok(first) = &alike[0].problem else {
        queue.advance(None);
        return fallback.take((&alike[0], None), held, reporter);
    };
    solvers.of(first)?;
    fallback.spare_bytes = solvers.spare_bytes();
    let solver = solvers.of(first)?;
    let boards = || alike.iter().filter_map(|entry| Some((entry, entry.problem.as_ref().ok()?)));
    let mut instances =
        boards().map(|(entry, problem)| solver.instance(entry.number, &problem.board)).collect::<Result<Vec<_>>>()?;
    instances.iter_mut().try_for_each(|instance| queue.restore(instance))?;
    let was_open: Vec<bool> = instances.iter().map(|instance| !instance.is_decided(limits.within)).collect();
    let mut waiting = boards().zip(was_open);
    solver.run(&mut instances, limits, queue, |answer, pause_follows| {
        let ((entry, _), was_open) = waiting.next().expect("one answer for each instance");
        queue.advance(was_open.then_some(answer.generated));
        fallback.take((entry, Some(answer)), held, reporter)?;
        if pause_follows { reporter.flush() } else { Ok(()) }
    })
}
