//! What a work folder holds, from all its shards. These calls read the journals, and search nothing.

use super::{
    Batch, Boards, Sink, SolveRow, Summary, bench,
    boards::Entry,
    row::{Reporter, shown_id},
    solvers::Solvers,
    stored::StoredList,
};
use crate::{
    Control, Result, Solver, StopReason,
    runtime::job::JobFolder,
    tiles::{
        Metric,
        solve::{
            Instance,
            journal::{FORMAT, Saved},
        },
    },
};
use std::path::Path;

/// Where a job stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The boards of its list.
    pub boards: u64,
    /// The boards that need no more work. Invalid ones are among them.
    pub answered: u64,
    /// What the first of the others lacks.
    pub first_gap: Option<String>,
}

/// How far the [`Batch::solve`] or [`Batch::bench`] job in a work folder has come.
///
/// # Errors
/// As for [`Batch::merge_solve`].
pub fn tally(dir: &Path, control: &Control) -> Result<Tally> {
    let folder = &JobFolder::open(dir)?;
    if folder.kind() == bench::FORMAT.kind {
        return bench::each_saved(folder, control, |_| Ok(()));
    }
    Batch::new().control(control.clone()).asking_as(folder)?.each_instance(folder, |_, _| Ok(()))
}

impl Tally {
    pub(super) fn add(&mut self, gap: Option<impl FnOnce() -> String>) {
        self.boards += 1;
        match gap {
            Some(gap) if self.first_gap.is_none() => self.first_gap = Some(gap()),
            Some(_) => {}
            None => self.answered += 1,
        }
    }

    /// What to tell a user who asked for the whole result, unless the job is finished.
    pub(super) fn shortfall(&self) -> Option<String> {
        let Self { boards, answered, first_gap } = self;
        Some(format!("the job is not finished: {answered} of {boards} boards are answered; {}", first_gap.as_ref()?))
    }
}

impl Batch {
    /// The rows that one process would give for the [`Batch::solve`] job in a work folder. A board whose work is not
    /// all there is stopped, with the bounds that the rest proves.
    ///
    /// The question is the folder's. Of these options, only the notation and the control count.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) if the folder holds no such job. [`Error::Io`](crate::Error::Io) or
    /// [`Error::Damaged`](crate::Error::Damaged) if it cannot be read. Any error of `sink`.
    pub fn merge_solve(&self, dir: &Path, sink: &mut impl Sink<SolveRow>) -> Result<Summary> {
        let folder = JobFolder::open(dir)?;
        let batch = &Self::new().notation(self.notation).control(self.control.clone()).asking_as(&folder)?;
        let mut reporter = Reporter::new(batch, sink);
        let job = batch.each_instance(&folder, |entry, instance| match (&entry.problem, instance) {
            (Ok(problem), Some((instance, solver))) => {
                let answer = instance.answer(solver.frame(), batch.limits.within, StopReason::OtherShards)?;
                reporter.answer(&entry.id, problem, answer)
            }
            (problem, _) => reporter.invalid(&entry.id, problem.as_ref().err().map_or("", String::as_str)),
        })?;
        match job.shortfall() {
            Some(shortfall) => reporter.cut_short(&shortfall)?,
            None => reporter.flush()?,
        }
        Ok(reporter.summary)
    }

    /// Takes the question from a solve job's description.
    fn asking_as(mut self, folder: &JobFolder) -> Result<Self> {
        let spec = folder.spec(FORMAT)?;
        let is_multi_tile = spec["metric"] == Metric::MultiTile.name();
        self.question.metric = if is_multi_tile { Metric::MultiTile } else { Metric::SingleTile };
        self.question.most_listed = spec["max_solutions"].as_u64().map(|most| most as usize);
        self.limits.within = spec["within"].as_u64().map(|limit| limit as u32);
        Ok(self)
    }

    /// Visits each board, with its search as the journals have it unless it is invalid.
    fn each_instance(
        &self,
        folder: &JobFolder,
        mut visit: impl FnMut(&Entry, Option<(&Instance, &Solver)>) -> Result<()>,
    ) -> Result<Tally> {
        let (mut saved, mut solvers) = (Saved::new(folder, &self.control)?, Solvers::new(self));
        let mut boards = Boards::stored(StoredList::open(folder, folder.spec(FORMAT)?)?);
        let mut summary = Tally::default();
        while let Some(entry) = boards.next(&self.control)? {
            self.control.check()?;
            let Ok(problem) = &entry.problem else {
                summary.add(None::<fn() -> String>);
                visit(&entry, None)?;
                continue;
            };
            let solver = solvers.of(problem)?;
            let mut instance = solver.instance(entry.number, &problem.board)?;
            saved.take(entry.number)?.into_iter().for_each(|saved| instance.state.apply(saved));
            summary.add((!instance.is_decided(self.limits.within)).then_some(|| gap(&entry.id, &instance)));
            visit(&entry, Some((&instance, solver)))?;
        }
        Ok(summary)
    }
}

/// What an undecided board lacks.
fn gap(id: &str, instance: &Instance) -> String {
    let (id, bound) = (shown_id(id), instance.state.lower_bound);
    if instance.awaits_count() {
        return format!("board {id} needs {bound} moves, and its solutions are not counted");
    }
    match instance.state.missing_units() {
        Some((missing, of)) => {
            let percent = 100 * (of - missing) / of.max(1);
            format!("board {id} needs at least {bound} moves, and the search for that length is {percent}% done")
        }
        None => format!("board {id} needs at least {bound} moves, and the search for that length has not begun"),
    }
}
