//! Bounds on the shortest solution of an instance, by the theorem of docs/steiner-proof.md.

use super::{
    Instance, ShortestTree, Walk,
    model::{self, FoundPlan, PlanBound},
    paper_solution, plan,
};
use crate::{Control, Error, Result};
use serde::Serialize;

/// The recurrence's time triples with each point. Up to this many it is quicker than an arborescence.
const QUICK_RECURRENCE: usize = 12;
/// Up to this many it stands in for an arborescence that is out of reach, and the checker then repeats it.
const LONGEST_RECURRENCE: usize = 16;

/// The two proofs of a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Argument {
    /// The hole visits a tree's worth of cells, and nearly every tile there moves twice.
    Counting,
    /// No solution beats the shortest walk along a tree with one loop at each gadget.
    Plan,
}

pub(super) struct Bounds {
    pub argument: Argument,
    pub lower: u64,
    /// It has been replayed.
    pub solution: Walk,
    /// What a `Plan` argument rests on, unless that is the recurrence.
    pub cuts: Option<PlanBound>,
}

impl Bounds {
    /// The theorem's first bound, 2cL - 2g, and the paper's solution.
    pub(super) fn by_counting(instance: &Instance, tree: &ShortestTree) -> Result<Self> {
        if tree.points() != instance.points() {
            return Err(Error::input("the tree", "it was found for other points than the instance's"));
        }
        let (lower, solution) = (instance.counting_bound(tree.length()), paper_solution(instance, tree)?);
        Ok(Self { argument: Argument::Counting, lower, solution, cuts: None })
    }

    /// Improves the counting bounds by a shortest plan, as far as the limits allow.
    pub(super) fn by_plan(mut self, instance: &Instance, wants_cuts: bool, memory: u64, control: &Control) -> Self {
        let recurrence = |most_points: usize| {
            let fits = instance.points().len() <= most_points && plan::table_bytes(instance) <= memory;
            fits.then(|| plan::shortest_plan(instance, control).ok()).flatten()
        };
        // Its moves are taken where there are two answers, so that they do not change with the search's tuning.
        let mut shortest = recurrence(QUICK_RECURRENCE);
        if wants_cuts || shortest.is_none() {
            let ended_by = match model::shortest_plan(instance, memory, control) {
                Ok(FoundPlan { walk, bound, ended_by }) => {
                    self.offer(instance, walk);
                    self.cuts = Some(bound);
                    ended_by
                }
                Err(reason) => Some(reason),
            };
            if let Some(reason) = ended_by {
                shortest = shortest.or_else(|| recurrence(LONGEST_RECURRENCE));
                match shortest {
                    Some(_) => self.cuts = None,
                    None => control.notice(&format!("{reason}; giving an interval instead")),
                }
            }
        }
        let plan_bound = self.cuts.as_ref().map(|cuts| cuts.moves).or(shortest.as_ref().map(|walk| walk.len() as u64));
        shortest.into_iter().for_each(|walk| self.offer(instance, walk));
        let reach = match instance.gadgets().len() {
            0 | 1 => u64::MAX,
            2..=4 => self.lower + 2 * (instance.c() - 2),
            _ => self.lower + 2 * (instance.c() / 2),
        };
        match plan_bound.filter(|&moves| moves >= self.lower) {
            Some(moves) => Self { argument: Argument::Plan, lower: reach.min(moves), ..self },
            None => Self { cuts: None, ..self },
        }
    }

    fn offer(&mut self, instance: &Instance, plan: Walk) {
        if plan.len() <= self.solution.len() {
            assert_eq!(instance.fault_in(&plan), None, "every plan is a solution");
            self.solution = plan;
        }
    }
}
