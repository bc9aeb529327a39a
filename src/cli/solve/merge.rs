//! `job merge` and `job status` for a solve job. They read the journals, and search nothing.

use super::report::Report;
use crate::cli::{
    Exit,
    instances::{Instance, Instances},
    options::MergeArgs,
    output::{Output, warn},
    search::Solvers,
};
use optile::{
    Control, Result, Solver, StopReason,
    runtime::job::JobFolder,
    tiles::{
        Metric,
        solve::{
            Instance as Case, Question, Settings,
            journal::{FORMAT, Saved},
        },
    },
};

/// Where a job stands.
#[derive(Default)]
pub(crate) struct Summary {
    pub boards: u64,
    pub answered: u64,
    /// What the first unanswered board lacks.
    pub first_gap: Option<String>,
}

fn within(folder: &JobFolder) -> Result<Option<u32>> {
    Ok(folder.spec(FORMAT)?["within"].as_u64().map(|limit| limit as u32))
}

fn question(folder: &JobFolder) -> Result<Question> {
    let spec = folder.spec(FORMAT)?;
    let metric = if spec["metric"] == Metric::MultiTile.name() { Metric::MultiTile } else { Metric::SingleTile };
    Ok(Question { metric, most_listed: spec["max_solutions"].as_u64().map(|most| most as usize) })
}

/// Visits each board, with its case as the journals have it unless it could not be read.
fn each_case(
    folder: &JobFolder,
    control: &Control,
    mut visit: impl FnMut(&Instance, Option<(&Case, &Solver)>) -> Result<()>,
) -> Result<()> {
    let (mut saved, mut solvers) =
        (Saved::new(folder, control)?, Solvers::new(Settings::default(), question(folder)?, control));
    for instance in Instances::of_job(folder, folder.spec(FORMAT)?)? {
        let instance = instance?;
        control.check()?;
        let Ok(problem) = &instance.problem else {
            visit(&instance, None)?;
            continue;
        };
        let solver = solvers.of(problem)?;
        let mut case = solver.instance(instance.number, &problem.board)?;
        saved.take(instance.number)?.into_iter().for_each(|entry| case.state.apply(entry));
        visit(&instance, Some((&case, solver)))?;
    }
    Ok(())
}

impl Summary {
    fn add(&mut self, id: &str, case: Option<&Case>, within: Option<u32>) {
        self.boards += 1;
        let Some(open) = case.filter(|case| !case.is_decided(within)) else {
            self.answered += 1;
            return;
        };
        self.first_gap.get_or_insert_with(|| {
            if open.awaits_count() {
                return format!("board {id} needs {} moves, and its solutions are not counted", open.state.lower_bound);
            }
            let units =
                open.state.missing_units().map_or("all".into(), |(missing, of)| format!("{missing} of the {of}"));
            format!(
                "board {id} needs at least {} moves, and {units} units of that bound are missing",
                open.state.lower_bound
            )
        });
    }
}

pub(crate) fn summary(folder: &JobFolder, control: &Control) -> Result<Summary> {
    let (mut summary, within) = (Summary::default(), within(folder)?);
    each_case(folder, control, |instance, case| {
        summary.add(&instance.id, case.map(|(case, _)| case), within);
        Ok(())
    })?;
    Ok(summary)
}

pub(crate) fn merge(folder: &JobFolder, args: &MergeArgs) -> Result<Exit> {
    let (run, within) = (args.run.start()?, within(folder)?);
    let mut report = Report::new(Output::to(args.out.as_deref())?, args.json, args.notation, within, question(folder)?);
    let mut summary = Summary::default();
    each_case(folder, &run.control, |instance, case| {
        summary.add(&instance.id, case.map(|(case, _)| case), within);
        match (&instance.problem, case) {
            (Ok(problem), Some((case, solver))) => {
                report.answer(&instance.id, problem, &case.answer(solver.frame(), within, StopReason::OtherShards)?)
            }
            (problem, _) => report.invalid(&instance.id, problem.as_ref().err().map_or("", String::as_str)),
        }
    })?;
    report.flush()?;
    let Some(gap) = summary.first_gap else { return Ok(report.exit) };
    warn(&format!("the job is not finished: {} of {} boards are answered; {gap}", summary.answered, summary.boards));
    Ok(Exit::Stopped)
}
