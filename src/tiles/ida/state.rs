//! What is known of one board's search, in a form that can be saved and merged.

use super::{
    round::{AllSolutions, Pass, Round, UnitSolutions},
    slice::{Counts, Iteration, Path, Slice},
};
use crate::{runtime::job::Shard, tiles::Metric};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A fact about a search. Entries may be applied in any order, and any number of times.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    /// No solution is shorter than the bound. With moves, they are the answer.
    Proved(u32, Vec<Iteration>, Option<Path>),
    /// Progress on some of the `of` units of [`Pass::First`].
    Units { bound: u32, of: usize, slices: Vec<(usize, Slice)> },
    /// The same for any other pass. Under a name of its own, no older reader can take it for that one.
    Pass {
        bound: u32,
        pass: Pass,
        of: usize,
        slices: Vec<(usize, Slice)>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        solutions: Vec<(usize, UnitSolutions)>,
    },
    /// All the shortest solutions.
    #[serde(rename = "census")]
    AllSolutions(AllSolutions),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SearchState {
    pub metric: Metric,
    /// Whether solutions may have either parity even in single-tile moves, as they may if the goal leaves the blank free.
    pub lacks_parity: bool,
    /// A lower bound that is all the caller needs, such as the length of a solution that it already has.
    pub enough: Option<u32>,
    /// Proved. If all solutions' lengths have one parity, so has this.
    pub lower_bound: u32,
    /// The finished iterations.
    pub iterations: Vec<Iteration>,
    /// The answer, once it is proved shortest.
    pub solution: Option<Path>,
    /// All the shortest solutions, once they are all counted.
    pub all: Option<AllSolutions>,
    /// Unfinished passes by bound. A shard works ahead of the lower bound while other shards lag.
    pub(super) rounds: BTreeMap<(u32, Pass), Round>,
}

impl SearchState {
    pub(crate) fn new(metric: Metric) -> Self {
        Self { metric, ..Self::default() }
    }

    /// What one iteration raises the bound by.
    pub(crate) fn stride(&self) -> u32 {
        if self.lacks_parity { 1 } else { self.metric.stride() }
    }

    pub(crate) fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Proved(bound, iterations, solution) => {
                if self.solution.is_none() && (bound > self.lower_bound || solution.is_some()) {
                    (self.lower_bound, self.iterations, self.solution) = (bound, iterations, solution);
                }
            }
            Entry::Units { bound, of, slices } => {
                return self.apply(Entry::Pass { bound, pass: Pass::First, of, slices, solutions: Vec::new() });
            }
            Entry::Pass { bound, pass, of, slices, solutions } => {
                let (round, mut solutions) = (self.round(bound, pass, of), BTreeMap::from_iter(solutions));
                for (unit, slice) in slices {
                    if round.record(unit, slice)
                        && let Some(solutions) = solutions.remove(&unit)
                    {
                        round.record_solutions(unit, solutions);
                    }
                }
            }
            Entry::AllSolutions(all) => self.all = Some(all),
        }
        self.settle();
    }

    /// Takes a heuristic's estimate of the board as a lower bound. Only the goal has the estimate 0.
    pub(crate) fn raise(&mut self, estimate: u32) {
        self.lower_bound = self.lower_bound.max(estimate);
        if estimate == 0 {
            self.solution = Some(Path::default());
        }
        self.settle();
    }

    /// All that is proved, as one entry.
    pub(crate) fn proved(&self) -> Entry {
        Entry::Proved(self.lower_bound, self.iterations.clone(), self.solution.clone())
    }

    /// The progress on these units of an unfinished pass, as one entry.
    pub(super) fn progress(&self, bound: u32, pass: Pass, units: impl Iterator<Item = usize> + Clone) -> Entry {
        let round = &self.rounds[&(bound, pass)];
        let (of, slice) = (round.units.len(), |unit: usize| Some((unit, round.units[unit].clone()?)));
        let slices = units.clone().filter_map(slice).collect();
        if pass == Pass::First {
            return Entry::Units { bound, of, slices };
        }
        let solutions = units.filter_map(|unit| Some((unit, round.solutions.get(&unit)?.clone()))).collect();
        Entry::Pass { bound, pass, of, slices, solutions }
    }

    pub(super) fn round(&mut self, bound: u32, pass: Pass, units: usize) -> &mut Round {
        self.rounds.entry((bound, pass)).or_insert_with(|| Round::new(units))
    }

    /// Draws the conclusions of the passes that are decided, and forgets those that no longer matter.
    pub(super) fn settle(&mut self) {
        while self.solution.is_none()
            && let Some(solution) = self.verdict()
        {
            let counts = self.passes(self.lower_bound).map(|(_, round)| round.counts()).sum();
            self.close(counts, solution.cloned());
        }
        if self.all.is_none() {
            self.all = self.counting().filter(|round| round.is_decided()).map(Round::all_solutions);
        }
        let (lowest, is_solved, is_counted) = (self.lower_bound, self.solution.is_some(), self.all.is_some());
        self.rounds
            .retain(|&(bound, pass), _| bound >= lowest && !if pass == Pass::All { is_counted } else { is_solved });
    }

    /// The unfinished passes that look for one solution under a bound, in the order that they are run.
    fn passes(&self, bound: u32) -> impl Iterator<Item = (Pass, &Round)> + Clone {
        let under_bound = self.rounds.range((bound, Pass::First)..(bound + 1, Pass::First));
        under_bound.map(|(&(_, pass), round)| (pass, round)).filter(|&(pass, _)| pass != Pass::All)
    }

    /// Whether a pass is decided in either direction.
    fn has_decided(&self, bound: u32, pass: Pass) -> bool {
        self.passes(bound).any(|(known, round)| known.forward() == pass.forward() && round.is_decided())
    }

    /// The answer at the lower bound, or that there is none, if its passes settle that.
    fn verdict(&self) -> Option<Option<&Path>> {
        let (bound, passes) = (self.lower_bound, self.passes(self.lower_bound));
        match passes.clone().find_map(|(pass, round)| Some((pass, round.solution()?))) {
            // Any solution would do. Waiting for all that comes before it makes the answer independent of timing.
            Some((found_in, solution)) => {
                let mut earlier = passes.take_while(|&(pass, _)| pass <= found_in);
                earlier.all(|(pass, _)| self.has_decided(bound, pass)).then_some(Some(solution))
            }
            // Only a pass over the whole tree proves anything.
            None => {
                let mut whole = passes.filter(|(pass, _)| matches!(pass, Pass::First | Pass::Any(_)));
                whole.any(|(_, round)| round.is_decided()).then_some(None)
            }
        }
    }

    /// Whether the bound is ruled out, or a solution is known that comes before any which this pass could find.
    pub(super) fn is_superseded(&self, bound: u32, pass: Pass) -> bool {
        let mut earlier = self.passes(bound).take_while(|&(known, _)| known < pass.forward());
        bound < self.lower_bound
            || self.has_solution_below(bound)
            || earlier.any(|(_, round)| round.solution().is_some())
    }

    /// Whether a shard has work to do on a pass, in one direction or the other. Shards only search forward.
    pub(super) fn needs(&self, bound: u32, pass: Pass, shard: Shard) -> bool {
        let has_done_share =
            |round: &Round| round.deciding().all(|unit| round.is_finished(unit) || !shard.owns(unit as u64));
        !(self.is_superseded(bound, pass)
            || self.has_decided(bound, pass)
            || self.rounds.get(&(bound, pass.forward())).is_some_and(has_done_share))
    }

    /// Ends the iteration at the lower bound.
    pub(super) fn close(&mut self, counts: Counts, solution: Option<Path>) {
        self.iterations.push(Iteration(self.lower_bound, counts));
        self.lower_bound += if solution.is_some() { 0 } else { self.stride() };
        self.solution = solution;
    }

    /// The shortest solution seen, proved shortest or not.
    pub(crate) fn best(&self) -> Option<&Path> {
        self.solution.as_ref().or_else(|| self.rounds.values().find_map(Round::solution))
    }

    pub(crate) fn has_solution_below(&self, bound: u32) -> bool {
        self.best().is_some_and(|path| self.metric.length(&path.0) < bound as usize)
    }

    /// Whether the question is answered: by a solution, or by a lower bound that is enough or past `within`.
    pub(crate) fn is_decided(&self, within: Option<u32>) -> bool {
        self.solution.is_some()
            || within.is_some_and(|limit| self.lower_bound > limit)
            || self.enough.is_some_and(|enough| self.lower_bound >= enough)
    }

    fn counting(&self) -> Option<&Round> {
        self.solution.as_ref().and(self.rounds.get(&(self.lower_bound, Pass::All)))
    }

    /// The shortest solutions that have been counted, if that has begun.
    pub(crate) fn solutions_so_far(&self) -> Option<AllSolutions> {
        self.all.clone().or_else(|| self.counting().map(Round::all_solutions))
    }

    /// The finished iterations, then the work so far on unfinished ones. The counting of solutions is not among them.
    pub(crate) fn all_iterations(&self) -> impl Iterator<Item = Iteration> {
        let unfinished = self.rounds.keys().filter(|key| key.1 != Pass::All).map(|key| key.0).dedup();
        let so_far = |bound| Iteration(bound, self.passes(bound).map(|(_, round)| round.counts()).sum());
        self.iterations.iter().copied().chain(unfinished.map(so_far))
    }

    pub(crate) fn generated(&self) -> u64 {
        self.all_iterations().map(|iteration| iteration.1.generated).sum()
    }

    /// How many units of the work at the lower bound are still needed, and how many it has.
    pub(crate) fn missing_units(&self) -> Option<(usize, usize)> {
        let open = self.passes(self.lower_bound).filter(|&(pass, _)| !self.has_decided(self.lower_bound, pass));
        let round = self.counting().or(open.last().map(|(_, round)| round))?;
        Some((round.deciding().filter(|&unit| !round.is_finished(unit)).count(), round.units.len()))
    }
}
