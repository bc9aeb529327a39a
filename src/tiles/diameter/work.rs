//! Runs a proof on the job layer, and turns what has been recorded into findings.

use super::{
    Certificate, Claim, Findings, Puzzle, Question,
    pass::{Pass, Plan, TableFacts, Unit},
    probe::probe,
    single::Singles,
    tables::Tables,
    workers,
};
use crate::{
    Control, Error, Result, StopReason,
    runtime::{
        job::{Job, JobFolder, Progress, Shard},
        store::Format,
    },
};
use parking_lot::Mutex;
use std::collections::BTreeMap;

pub(crate) const FORMAT: Format = Format { kind: "diameter", version: 1 };
/// The journal's groups.
pub(super) const PLANS: u64 = 0;
pub(super) const UNITS: u64 = 1;

/// The finished work.
#[derive(Default)]
struct Ledger {
    plan: Option<Plan>,
    units: BTreeMap<u64, Unit>,
}

/// Does this shard's share of what is not yet recorded. A stop is no error: the findings name it.
pub(crate) fn prove(question: &Question, job: Option<&Job>, memory: u64, control: &Control) -> Result<Findings> {
    let mut ledger =
        job.map_or_else(|| Ok(Ledger::default()), |job| Ledger::read(&question.puzzle, job.folder(), control))?;
    let outcome = work(question, &mut ledger, job, memory, control);
    let committed = job.map_or(Ok(()), Job::commit);
    let reason = match outcome {
        Ok(()) => StopReason::OtherShards,
        Err(Error::Stopped(reason)) => reason,
        Err(fault) => return Err(fault),
    };
    committed?;
    if let Some(job) = job {
        ledger = Ledger::read(&question.puzzle, job.folder(), control)?;
    }
    ledger.findings(question, reason)
}

/// The findings of all the shards in a folder.
pub(crate) fn merge(question: &Question, folder: &JobFolder, control: &Control) -> Result<Findings> {
    Ledger::read(&question.puzzle, folder, control)?.findings(question, StopReason::OtherShards)
}

fn work(question: &Question, ledger: &mut Ledger, job: Option<&Job>, memory: u64, control: &Control) -> Result<()> {
    let shard = job.map_or(Shard::WHOLE, Job::shard);
    if ledger.plan.is_some() && !ledger.missing_units(question).into_iter().any(|unit| shard.owns(unit)) {
        return Ok(());
    }
    let puzzle = &question.puzzle;
    let spare_memory = Tables::spare_memory(&puzzle.split, memory)?;
    let tables = Tables::build(puzzle.split.clone(), control)?;
    let singles = Singles::new(puzzle, &tables, spare_memory, control);
    let plan = match &ledger.plan {
        Some(plan) if plan.tables == TableFacts::of(&tables) => plan.clone(),
        Some(_) => {
            let cause = "they differ from those that this job began with; start again in a new work folder";
            return Err(Error::damaged("the rebuilt tables", cause));
        }
        None => {
            let plan = make_plan(question, &tables, &singles, control)?;
            job.map_or(Ok(()), |job| job.append(PLANS, &plan))?;
            ledger.plan.insert(plan).clone()
        }
    };
    let to_do: Vec<u64> = ledger.missing_units(question).into_iter().filter(|&unit| shard.owns(unit)).collect();
    if to_do.is_empty() {
        return Ok(());
    }
    let pass = Pass::new(&tables, &plan);
    let share = (0..plan.units).filter(|&unit| shard.owns(unit)).count() as u64;
    let report = |done| {
        let detail = format!("at least {} moves; covering within {}", plan.witness.length(), plan.bound);
        control.report(Progress { detail, ..Progress::new("covering cosets", done, share) });
    };
    let state = Mutex::new((share - to_do.len() as u64, ledger));
    report(share - to_do.len() as u64);
    let run_unit = |&number: &u64| {
        control.check()?;
        let unit = pass.run_unit(number, &singles, control)?;
        job.map_or(Ok(()), |job| job.append(UNITS, &unit))?;
        let (done, ledger) = &mut *state.lock();
        ledger.units.insert(number, unit);
        *done += 1;
        report(*done);
        Ok(None::<()>)
    };
    workers::find_first(&to_do, run_unit).map(drop)
}

fn make_plan(question: &Question, tables: &Tables, singles: &Singles, control: &Control) -> Result<Plan> {
    let witness = probe(tables, singles, control)?;
    // A pass proves its bound plus one, and lists all that lie beyond that.
    let bound = match question.claim {
        Claim::Exact => witness.length().saturating_sub(1),
        Claim::Antipodes => witness.length().saturating_sub(2),
        Claim::AtMost(moves) => moves.saturating_sub(1),
    };
    Ok(Plan::new(tables, witness, bound))
}

impl Ledger {
    /// Shards that start together each record a plan. The plans agree, but only the best one's units count.
    fn read(puzzle: &Puzzle, folder: &JobFolder, control: &Control) -> Result<Ledger> {
        let records = folder.records(control)?;
        let (plans, units) = (records.read::<Plan>(PLANS)?, records.read::<Unit>(UNITS)?);
        if plans.iter().any(|plan| plan.tables != plans[0].tables) {
            let cause = "its shards built different tables; start again in a new work folder";
            return Err(Error::damaged(folder.dir(), cause));
        }
        let mut solutions = plans.iter().map(|plan| &plan.witness).chain(units.iter().flat_map(|unit| &unit.solutions));
        if let Some(solved) = solutions.find(|solved| !puzzle.is_solved_by(solved)) {
            let cause = format!("the recorded solution of {:?} does not reach the goal", solved.tiles);
            return Err(Error::damaged(folder.dir(), cause));
        }
        let plan = plans.into_iter().max_by_key(|plan| plan.witness.length());
        let belongs =
            |unit: &Unit| plan.as_ref().is_some_and(|plan| unit.bound == plan.bound && unit.number < plan.units);
        let units = units.into_iter().filter(belongs).map(|unit| (unit.number, unit)).collect();
        Ok(Ledger { plan, units })
    }

    /// Whether the witness alone breaks the claim, so that no pass is needed.
    fn refuted(&self, question: &Question) -> bool {
        self.plan.as_ref().zip(question.at_most()).is_some_and(|(plan, moves)| plan.witness.length() > moves)
    }

    fn missing_units(&self, question: &Question) -> Vec<u64> {
        let needed = self.plan.as_ref().filter(|_| !self.refuted(question)).map_or(0, |plan| plan.units);
        (0..needed).filter(|unit| !self.units.contains_key(unit)).collect()
    }

    /// `reason` is why any missing work was not done.
    fn findings(self, question: &Question, reason: StopReason) -> Result<Findings> {
        let (missing_units, refuted) = (self.missing_units(question), self.refuted(question));
        let Some(plan) = self.plan else { return Ok(Findings { stopped: Some(reason), ..Findings::default() }) };
        let limit = question.at_most().unwrap_or(u32::MAX);
        let mut findings = Findings { units: Some(plan.units), ..Findings::default() };
        if missing_units.is_empty() && !refuted {
            let certificate = Certificate::new(&question.puzzle, &plan, self.units.into_values().collect())?;
            certificate.settles(question.claim)?;
            findings.witness = Some(certificate.witness.clone());
            findings.upper_bound = Some(certificate.upper_bound);
            findings.counterexamples = certificate.far.clone().into_iter().filter(|far| far.1 > limit).collect();
            findings.certificate = Some(certificate);
            return Ok(findings);
        }
        let solutions = self.units.into_values().flat_map(|unit| unit.solutions);
        let mut optimal: Vec<_> = solutions.filter(|solved| solved.length() > plan.bound).collect();
        optimal.push(plan.witness);
        let beyond = optimal.iter().filter(|solved| solved.length() > limit);
        findings.counterexamples = beyond.map(|solved| (solved.tiles.clone(), solved.length())).collect();
        findings.witness = optimal.into_iter().max_by_key(|solved| solved.length());
        findings.upper_bound = Some(plan.tables.upper_bound());
        findings.stopped = findings.counterexamples.is_empty().then_some(reason);
        findings.missing_units = missing_units;
        Ok(findings)
    }
}
