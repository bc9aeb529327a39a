//! What is known of one board's search, in a form that can be saved and merged.

use super::Census;
use crate::{Move, tiles::Metric};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, ops::AddAssign};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub(crate) struct Counts {
    /// Nodes whose children were generated.
    pub expanded: u64,
    /// Children whose estimate was computed.
    pub generated: u64,
}

impl From<[u64; 2]> for Counts {
    fn from([expanded, generated]: [u64; 2]) -> Self {
        Self { expanded, generated }
    }
}

impl From<Counts> for [u64; 2] {
    fn from(counts: Counts) -> Self {
        [counts.expanded, counts.generated]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
    }
}

/// A bound, and the nodes searched under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Iteration(pub u32, pub Counts);

/// Moves from the root, saved as letters.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Path(pub Vec<Move>);

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.0.iter().map(|step| step.letter()).collect()
    }
}

impl TryFrom<String> for Path {
    type Error = &'static str;

    fn try_from(letters: String) -> Result<Self, Self::Error> {
        letters.chars().map(Move::from_letter).collect::<Option<_>>().map(Self).ok_or("a move is not one of u, l, r, d")
    }
}

/// How a slice ended. Of two ends for one unit, the greater knows more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum End {
    /// Everything before this node, in move order, has been searched.
    Paused(Path),
    Exhausted,
    /// The unit's first solution.
    Found(Path),
}

/// The work done on a unit, and how far it got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slice(pub Counts, pub End);

/// A fact about a search. Entries may be applied in any order, and any number of times.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    /// No solution is shorter than the bound. With moves, they are the first solution of that length.
    Proved(u32, Vec<Iteration>, Option<Path>),
    /// Progress on some of the `of` units of an iteration.
    Units { bound: u32, of: usize, slices: Vec<(usize, Slice)> },
    /// All the shortest solutions.
    Census(Census),
}

/// The units of one split iteration.
#[derive(Clone, Debug, Default)]
pub(super) struct Round {
    pub units: Vec<Option<Slice>>,
    /// The earliest unit known to hold a solution.
    pub first_found: Option<usize>,
}

impl Round {
    pub(super) fn is_finished(&self, unit: usize) -> bool {
        !matches!(self.units[unit], None | Some(Slice(_, End::Paused(_))))
    }

    /// The units that decide the iteration: none after a solution matters.
    fn deciding(&self) -> std::ops::Range<usize> {
        0..self.first_found.map_or(self.units.len(), |unit| unit + 1)
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.units[self.deciding()].iter().flatten().for_each(|slice| counts += slice.0);
        counts
    }

    fn solution(&self) -> Option<&Path> {
        match &self.units[self.first_found?] {
            Some(Slice(_, End::Found(path))) => Some(path),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub metric: Metric,
    /// A lower bound that is all the caller needs, such as the length of a solution that it already has.
    pub enough: Option<u32>,
    /// What is known of all the shortest solutions, once they have been looked for.
    pub census: Option<Census>,
    /// Proved. In single-tile moves, it has the parity of every solution's length.
    pub lower_bound: u32,
    /// The finished iterations.
    pub iterations: Vec<Iteration>,
    /// The first shortest solution, once it is proved to be that.
    pub solution: Option<Path>,
    /// Unfinished iterations by bound. A shard works ahead of the lower bound while other shards lag.
    pub(super) rounds: BTreeMap<u32, Round>,
}

impl Ledger {
    pub(crate) fn new(metric: Metric) -> Self {
        Self { metric, ..Self::default() }
    }

    pub(crate) fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Proved(bound, iterations, solution) => {
                if self.solution.is_none() && (bound > self.lower_bound || solution.is_some()) {
                    (self.lower_bound, self.iterations, self.solution) = (bound, iterations, solution);
                }
            }
            Entry::Units { bound, of, slices } => {
                slices.into_iter().for_each(|(unit, slice)| self.record(bound, of, unit, slice));
            }
            Entry::Census(census) => self.census = Some(census),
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

    pub(super) fn round(&mut self, bound: u32, units: usize) -> &mut Round {
        self.rounds.entry(bound).or_insert_with(|| Round { units: vec![None; units], first_found: None })
    }

    pub(super) fn record(&mut self, bound: u32, of: usize, unit: usize, slice: Slice) {
        let round = self.round(bound, of);
        let Some(known) =
            round.units.get_mut(unit).filter(|known| known.as_ref().is_none_or(|known| known.1 < slice.1))
        else {
            return;
        };
        if matches!(slice.1, End::Found(_)) {
            round.first_found = Some(round.first_found.map_or(unit, |first| first.min(unit)));
        }
        *known = Some(slice);
    }

    /// Closes each iteration, from the lower bound up, whose deciding units are all finished.
    pub(super) fn settle(&mut self) {
        while self.solution.is_none()
            && let Some(round) = self.rounds.get(&self.lower_bound)
            && round.deciding().all(|unit| round.is_finished(unit))
        {
            self.close(round.counts(), round.solution().cloned());
        }
        let (lowest, solved) = (self.lower_bound, self.solution.is_some());
        self.rounds.retain(|&bound, _| bound >= lowest && !solved);
    }

    /// Ends the iteration at the lower bound.
    pub(super) fn close(&mut self, counts: Counts, solution: Option<Path>) {
        self.iterations.push(Iteration(self.lower_bound, counts));
        self.lower_bound += if solution.is_some() { 0 } else { self.metric.stride() };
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

    /// The finished iterations, then the work so far on unfinished ones.
    pub(crate) fn all_iterations(&self) -> impl Iterator<Item = Iteration> {
        self.iterations
            .iter()
            .copied()
            .chain(self.rounds.iter().map(|(&bound, round)| Iteration(bound, round.counts())))
    }

    /// How many units of the iteration at the lower bound are still needed, and how many it has.
    pub(crate) fn missing_units(&self) -> Option<(usize, usize)> {
        let round = self.rounds.get(&self.lower_bound)?;
        Some((round.deciding().filter(|&unit| !round.is_finished(unit)).count(), round.units.len()))
    }
}
