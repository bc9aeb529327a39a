//! The finished work of a proof, and its records in a work folder.

use super::{
    pass::{Plan, Unit},
    puzzle::{Puzzle, Witness},
};
use crate::{
    Error, Result,
    runtime::{
        job::{Job, Records},
        store::Format,
    },
};
use base64::{Engine, engine::general_purpose::STANDARD};
use std::{collections::BTreeMap, path::Path};

pub(super) const FORMAT: Format = Format { kind: "diameter", version: 1 };
/// The journal's groups. Each unit's paths have a group of their own, so that they can be read one unit at a time.
pub(super) const PLANS: u64 = 0;
pub(super) const UNITS: u64 = 1;

pub(super) fn paths_group(bound: u32, unit: u64) -> u64 {
    (u64::from(bound) + 1) << 16 | unit
}

pub(super) fn append_paths(job: &Job, group: u64, records: &[u8]) -> Result<()> {
    job.append(group, &STANDARD.encode(records))
}

pub(super) fn read_paths(records: &Records, dir: &Path, group: u64) -> Result<Vec<u8>> {
    let text = records.read::<String>(group)?.pop().ok_or_else(|| Error::damaged(dir, "a unit's paths are gone"))?;
    STANDARD.decode(text).map_err(|cause| Error::damaged(dir, cause))
}

/// A pass, and its finished units by number.
pub(super) struct PassState {
    pub plan: Plan,
    pub units: BTreeMap<u64, Unit>,
}

impl PassState {
    pub fn missing_units(&self) -> impl Iterator<Item = u64> {
        (0..self.plan.units).filter(|unit| !self.units.contains_key(unit))
    }

    pub fn is_complete(&self) -> bool {
        self.missing_units().next().is_none()
    }
}

/// The finished work: each pass by its bound.
#[derive(Default)]
pub(super) struct ProofState {
    pub passes: BTreeMap<u32, PassState>,
}

impl ProofState {
    /// With `needs_paths`, a unit counts only if its paths were recorded too.
    pub fn read(puzzle: &Puzzle, records: &Records, dir: &Path, needs_paths: bool) -> Result<Self> {
        let (mut plans, units) = (records.read::<Plan>(PLANS)?, records.read::<Unit>(UNITS)?);
        if plans.iter().any(|plan| plan.tables != plans[0].tables) {
            return Err(Error::damaged(dir, "its shards built different tables; start again in a new work folder"));
        }
        let mut solutions =
            plans.iter().map(|plan| &plan.witness.solved).chain(units.iter().flat_map(|unit| &unit.solutions));
        if let Some(solved) = solutions.find(|solved| !puzzle.is_solved_by(solved)) {
            let cause = format!("the recorded solution of {:?} does not reach the goal", solved.tiles);
            return Err(Error::damaged(dir, cause));
        }
        if !puzzle.narrows {
            // Shards that start together each record a plan. The plans agree, but only the best one's units count.
            plans = plans.into_iter().max_by_key(|plan| plan.witness.bound()).into_iter().collect();
        }
        let mut state = Self::default();
        plans.into_iter().for_each(|plan| state.add(plan));
        for unit in units.into_iter().filter(|unit| !needs_paths || records.has(paths_group(unit.bound, unit.number))) {
            if let Some(pass) = state.passes.get_mut(&unit.bound).filter(|pass| unit.number < pass.plan.units) {
                pass.units.insert(unit.number, unit);
            }
        }
        Ok(state)
    }

    /// A plan for a bound that has one already brings only its witness.
    pub fn add(&mut self, plan: Plan) {
        let known = self.passes.entry(plan.bound).or_insert(PassState { plan: plan.clone(), units: BTreeMap::new() });
        if plan.witness.bound() > known.plan.witness.bound() {
            known.plan.witness = plan.witness;
        }
    }

    /// Every position with a proved lower bound.
    pub fn witnesses(&self) -> impl Iterator<Item = Witness> {
        self.passes.values().flat_map(|PassState { plan, units }| {
            let solutions = units.values().flat_map(|unit| &unit.solutions);
            let optimal = solutions.filter(|solved| solved.length() > plan.bound).cloned().map(Witness::optimal);
            optimal.chain([plan.witness.clone()])
        })
    }

    /// The one with the greatest.
    pub fn witness(&self) -> Option<Witness> {
        self.witnesses().max_by_key(Witness::bound)
    }

    /// The complete pass with the lowest bound.
    pub fn best_pass(&self) -> Option<&PassState> {
        self.passes.values().find(|pass| pass.is_complete())
    }
}
