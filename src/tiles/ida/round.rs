//! The progress of one pass over an iteration's tree, unit by unit.

use super::slice::{Counts, End, Path, Slice};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, ops::Range};

/// What a pass over the tree of some bound is looking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pass {
    /// The first solution in move order.
    First,
    /// Every solution. The bound is the optimum, and the engine rejects no duplicate move sequences.
    All,
    /// A solution, by a beam search. It proves nothing. The beams under one bound are numbered in order.
    Beam(u8),
    /// A solution, in a part of the tree alone. It proves nothing. The dives under one bound are numbered in order.
    Dive(u8, Direction),
    /// Any solution, in the whole tree.
    Any(Direction),
}

impl Pass {
    /// The same pass from the board to the goal. Either of the two can stand in for the other.
    pub(super) fn forward(self) -> Self {
        match self {
            Self::Dive(number, _) => Self::Dive(number, Direction::Forward),
            Self::Any(_) => Self::Any(Direction::Forward),
            Self::First | Self::All | Self::Beam(_) => self,
        }
    }
}

/// Where a tree has its root. A solution is always recorded from the board to the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    /// At the board.
    Forward,
    /// At the goal.
    Backward,
}

/// The solutions of one length.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AllSolutions {
    /// How many were found.
    pub count: u64,
    /// The first few of those, in move order.
    pub listed: Vec<Path>,
    pub counts: Counts,
    /// Whether there are no others.
    pub is_complete: bool,
}

/// The solutions in the searched part of one unit: their number, and the first few.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct UnitSolutions(u64, Vec<Path>);

#[derive(Clone, Debug)]
pub(super) struct Round {
    /// Each unit's work so far.
    pub units: Vec<Option<Slice>>,
    /// The earliest unit known to hold a solution. No unit of [`Pass::All`] ends with one.
    pub first_found: Option<usize>,
    /// In [`Pass::All`], by unit.
    pub solutions: BTreeMap<usize, UnitSolutions>,
    /// At least the number of solutions that are listed there.
    listed: usize,
}

impl Round {
    pub(super) fn new(units: usize) -> Self {
        Self { units: vec![None; units], first_found: None, solutions: BTreeMap::new(), listed: 0 }
    }

    pub(super) fn is_finished(&self, unit: usize) -> bool {
        !matches!(self.units[unit], None | Some(Slice(_, End::Paused(_))))
    }

    /// The node at which an unfinished unit goes on, unless it has not begun.
    pub(super) fn resume_at(&self, unit: usize) -> Option<&Path> {
        match &self.units[unit] {
            Some(Slice(_, End::Paused(path))) => Some(path),
            _ => None,
        }
    }

    /// Takes a unit's work from its beginning, unless more is known already. Says whether it took it.
    pub(super) fn record(&mut self, unit: usize, slice: Slice) -> bool {
        let is_less = |known: &&mut Option<Slice>| known.as_ref().is_none_or(|known| known.1 < slice.1);
        let Some(known) = self.units.get_mut(unit).filter(is_less) else { return false };
        if matches!(slice.1, End::Found(_)) {
            self.first_found = Some(self.first_found.map_or(unit, |first| first.min(unit)));
        }
        *known = Some(slice);
        true
    }

    /// Takes the solutions that go with the work just recorded.
    pub(super) fn record_solutions(&mut self, unit: usize, solutions: UnitSolutions) {
        self.listed += solutions.1.len();
        self.solutions.insert(unit, solutions);
    }

    /// Counts a unit's next solution, and lists it while it may be among the first `most_listed` of all.
    pub(super) fn add_solution(&mut self, unit: usize, solution: Path, most_listed: usize) {
        let UnitSolutions(count, listed) = self.solutions.entry(unit).or_default();
        if *count == listed.len() as u64 && listed.len() < most_listed {
            listed.push(solution);
            self.listed += 1;
        }
        *count += 1;
        if self.listed > most_listed.saturating_add(self.units.len()) {
            self.trim(most_listed);
        }
    }

    /// Forgets the listed solutions that come after the first `most_listed`.
    pub(super) fn trim(&mut self, most_listed: usize) {
        self.listed = 0;
        for UnitSolutions(_, listed) in self.solutions.values_mut() {
            if listed.len() > most_listed - self.listed {
                listed.truncate(most_listed - self.listed);
                listed.shrink_to_fit();
            }
            self.listed += listed.len();
        }
    }

    pub(super) fn all_solutions(&self) -> AllSolutions {
        let mut all = AllSolutions { counts: self.counts(), is_complete: self.is_decided(), ..AllSolutions::default() };
        for UnitSolutions(count, listed) in self.solutions.values() {
            // A run with less memory may have listed fewer, and the list must have no gap.
            if all.count == all.listed.len() as u64 {
                all.listed.extend_from_slice(listed);
            }
            all.count += count;
        }
        all
    }

    /// The units that decide the pass: none after a solution matters.
    pub(super) fn deciding(&self) -> Range<usize> {
        0..self.first_found.map_or(self.units.len(), |unit| unit + 1)
    }

    pub(super) fn is_decided(&self) -> bool {
        self.deciding().all(|unit| self.is_finished(unit))
    }

    pub(super) fn counts(&self) -> Counts {
        self.units[self.deciding()].iter().flatten().map(|slice| slice.0).sum()
    }

    pub(super) fn solution(&self) -> Option<&Path> {
        match &self.units[self.first_found?] {
            Some(Slice(_, End::Found(path))) => Some(path),
            _ => None,
        }
    }
}
