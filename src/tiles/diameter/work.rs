//! Does one shard's share of a proof: finds a witness, chooses a bound, and runs the pass.

use super::{
    beam::{self, Beam},
    breadth::BreadthSearch,
    climb::Climb,
    findings::is_finished,
    journal::{PLANS, ProofState, UNITS, append_paths, paths_group},
    order::{LongOrder, Order, ShortOrder},
    pass::{Pass, Plan, Settle, TableFacts},
    paths::Spool,
    probe::{Score, probe},
    puzzle::{Claim, Question, Solved, Witness},
    single::Singles,
    tables::{Tables, spare_memory},
    workers,
};
use crate::{
    Control, Error, Result,
    runtime::{Progress, Shard, job::Job},
};
use parking_lot::Mutex;
use std::{
    path::Path,
    time::{Duration, Instant},
};

pub(super) struct Work<'a> {
    pub question: &'a Question,
    pub job: Option<&'a Job>,
    /// There is one if paths are wanted. With a job they go to its journal instead.
    pub spool: Option<&'a Spool>,
    pub memory: u64,
    pub cache_dir: Option<&'a Path>,
    pub control: &'a Control,
}

impl Work<'_> {
    /// Adds to `state` this shard's share of what it lacks.
    pub fn run(&self, state: &mut ProofState) -> Result<()> {
        let (puzzle, control) = (&self.question.puzzle, self.control);
        let is_idle = |bound: &u32| self.to_do(state, *bound).is_empty();
        if is_finished(self.question, state)? || !puzzle.narrows && state.passes.keys().any(is_idle) {
            return Ok(());
        }
        let memory = spare_memory(&puzzle.split, self.spool.is_some(), self.memory)?;
        if puzzle.split.is_large {
            return self.run_large(state, memory);
        }
        let (tables, facts) = self.tables::<ShortOrder>(state)?;
        let singles = Singles::new(puzzle, &tables, memory, self.cache_dir, control);
        let score = |depth, position: &[u8]| singles.score(depth, position);
        self.run_exact(state, (&tables, facts), &score, &|position, bound| singles.settle(position, bound))
    }

    fn run_large(&self, state: &mut ProofState, memory: u64) -> Result<()> {
        let (question, puzzle, began) = (self.question, &self.question.puzzle, Instant::now());
        let (tables, facts) = self.tables::<LongOrder>(state)?;
        let search = BreadthSearch::new(&puzzle.split, memory, self.control)?;
        // Two cells across, the narrow boards' tables guide a beam well. Three across, only the two phases do.
        let (beam, is_narrow) = (Beam::new(&tables), puzzle.split.width.min(puzzle.split.height) == 2);
        let widest = if is_narrow { 0 } else { beam::widest_in(memory / rayon::current_num_threads() as u64) };
        let solve = |position: &[u8], bound| {
            beam.widening(position, bound, widest, self.control)?.map_or_else(|| search.settle(position, bound), Ok)
        };
        let settle = |position: &[u8], bound| puzzle.confirmed(position, &solve(position, bound)?);
        if !puzzle.narrows {
            return self.run_exact(state, (&tables, facts), &|_, position| search.estimate(position).1, &settle);
        }
        let enough = facts.upper_bound();
        let solve_any = |position: &[u8]| solve(position, enough + (enough + puzzle.split.parity_of(position)) % 2);
        let mut climb = Climb::new(puzzle, &search, &solve_any, self.control);
        let plan = |witness: &Witness, bound| Plan::new(facts.clone(), witness.clone(), bound);
        // The passes prove one bound after another, and the lower bound gets as much time as they do. Before the first,
        // it gets half of what the tables took.
        let mut witness = state.witness().unwrap_or_else(|| Witness::optimal(Solved::new(&puzzle.goal, &[])));
        let first = question.at_most().map_or(facts.upper_bound().saturating_sub(2), |_| self.last_bound(0));
        let next = state.best_pass().map_or(first, |pass| pass.plan.bound.saturating_sub(1));
        let (mut climbing, mut covering) = (Duration::ZERO, began.elapsed() / 2);
        for bound in (0..=next.min(facts.upper_bound())).rev() {
            self.record(state, plan(&witness, bound))?;
            while climbing < covering && witness.bound() <= bound + 1 {
                let began = Instant::now();
                if let Some(farther) = climb.raise(witness.bound())? {
                    witness = farther;
                    self.record(state, plan(&witness, bound))?;
                }
                climbing += began.elapsed();
            }
            if is_finished(question, state)? {
                break;
            }
            let began = Instant::now();
            self.run_pass(state, bound, &tables, &settle)?;
            covering += began.elapsed();
            witness = state.witness().unwrap_or(witness);
            if bound <= self.last_bound(witness.bound()) {
                break;
            }
        }
        Ok(())
    }

    fn tables<O: Order>(&self, state: &ProofState) -> Result<(Tables<O>, TableFacts)> {
        let tables = Tables::build(self.question.puzzle.split.clone(), self.control)?;
        let facts = TableFacts::of(&tables);
        if state.passes.values().any(|pass| pass.plan.tables != facts) {
            let cause = "they differ from those that this job began with; start again in a new work folder";
            return Err(Error::damaged("the rebuilt tables", cause));
        }
        Ok((tables, facts))
    }

    /// The bound that settles the question. A pass proves its bound plus one, and lists all that lie beyond that.
    fn last_bound(&self, lower_bound: u32) -> u32 {
        match self.question.claim {
            Claim::Exact => lower_bound.saturating_sub(1),
            Claim::Antipodes => lower_bound.saturating_sub(2),
            Claim::AtMost(moves) => moves.saturating_sub(1),
        }
    }

    fn record(&self, state: &mut ProofState, plan: Plan) -> Result<()> {
        self.job.map_or(Ok(()), |job| job.append(PLANS, &plan))?;
        state.add(plan);
        Ok(())
    }

    fn shard(&self) -> Shard {
        self.job.map_or(Shard::WHOLE, Job::shard)
    }

    fn to_do(&self, state: &ProofState, bound: u32) -> Vec<u64> {
        state.passes[&bound].missing_units().filter(|&unit| self.shard().owns(unit)).collect()
    }

    /// A probe, and then the one pass that settles the question.
    fn run_exact<O: Order>(
        &self,
        state: &mut ProofState,
        (tables, facts): (&Tables<O>, TableFacts),
        score: &Score,
        settle: &Settle,
    ) -> Result<()> {
        if state.passes.is_empty() {
            let witness = Witness::optimal(probe(tables, score, settle, self.control)?);
            self.record(state, Plan::new(facts, witness.clone(), self.last_bound(witness.bound())))?;
        }
        match state.passes.keys().next() {
            Some(&bound) if !is_finished(self.question, state)? => self.run_pass(state, bound, tables, settle),
            _ => Ok(()),
        }
    }

    fn run_pass<O: Order>(
        &self,
        state: &mut ProofState,
        bound: u32,
        tables: &Tables<O>,
        settle: &Settle,
    ) -> Result<()> {
        let (to_do, plan) = (self.to_do(state, bound), state.passes[&bound].plan.clone());
        if to_do.is_empty() {
            return Ok(());
        }
        let pass = Pass::new(tables, &plan, self.spool.is_some());
        let share = (0..plan.units).filter(|&unit| self.shard().owns(unit)).count() as u64;
        let stage = if self.question.puzzle.narrows {
            format!("covering cosets for {}", bound + 1)
        } else {
            "covering cosets".into()
        };
        let detail = format!("at least {} moves; covering within {bound}", plan.witness.bound());
        let report = |done| self.control.report(Progress::new(&stage, done, share).detail(&detail));
        let finished = Mutex::new(Vec::new());
        report(share - to_do.len() as u64);
        let run_unit = |&number: &u64| {
            self.control.check()?;
            let (unit, records) = pass.run_unit(number, settle, self.control)?;
            match (self.job, self.spool) {
                (Some(job), Some(_)) => append_paths(job, paths_group(bound, number), &records)?,
                (None, Some(spool)) => spool.put(paths_group(bound, number), &records)?,
                (_, None) => {}
            }
            self.job.map_or(Ok(()), |job| job.append(UNITS, &unit))?;
            let mut finished = finished.lock();
            finished.push((number, unit));
            report(share - (to_do.len() - finished.len()) as u64);
            Ok(None::<()>)
        };
        let outcome = workers::find_first(&to_do, run_unit);
        state.passes.entry(bound).and_modify(|pass| pass.units.extend(finished.into_inner()));
        outcome.map(drop)
    }
}
