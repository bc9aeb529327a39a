//! One call for each question about the Tower of Hanoi, which chooses between a formula and a search.

use super::{
    BigUint, MAX_DISCS, Position, Proof, Solution, frame_stewart,
    search::{self, Resources},
};
use crate::{
    Control, Error, Result,
    runtime::{Shard, store::Cache, system},
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The most discs that [`Solver::count`] takes.
pub const MAX_COUNTED_DISCS: usize = 10_000_000;

/// Solves the Tower of Hanoi by a formula where one is known, and otherwise by search.
#[derive(Clone, Debug)]
pub struct Solver {
    search: bool,
    hamiltonian: bool,
    cache: Cache,
    memory: u64,
    control: Control,
    work_dir: Option<PathBuf>,
    shard: Shard,
}

impl Default for Solver {
    fn default() -> Self {
        let (cache, memory, control) = (Cache::default(), system::default_memory(), Control::default());
        Self { search: false, hamiltonian: false, cache, memory, control, work_dir: None, shard: Shard::WHOLE }
    }
}

impl Solver {
    /// A solver that searches a tower only when that takes no time to speak of.
    pub fn new() -> Self {
        Self::default()
    }

    /// Proves by search that no solution is shorter, even where a theorem says so.
    #[must_use]
    pub fn search(self, search: bool) -> Self {
        Self { search, ..self }
    }

    /// Gives the path through every position of three pegs, in place of a shortest one.
    #[must_use]
    pub fn hamiltonian(self, hamiltonian: bool) -> Self {
        Self { hamiltonian, ..self }
    }

    /// Where large tables are kept. The default is `OPTILE_CACHE_DIR`, or else the platform's cache folder.
    #[must_use]
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { cache: Cache::at(dir.into()), ..self }
    }

    /// The bytes to stay within. The default is three quarters of what the process may use.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Keeps the [search](Self::search) for a tower in this folder, and resumes what is there. Other work refuses one.
    #[must_use]
    pub fn work_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(dir.into()), ..self }
    }

    /// Runs as one of several processes that share the work folder. Each ends with the whole answer.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Limits, stops and watches the work.
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Moves from `start` to `goal`. [`Solution::proof`] says whether they are proved shortest, and by what.
    ///
    /// # Errors
    /// [`Error::Input`] if the positions are of different puzzles, or have no Hamiltonian path that was asked for.
    /// [`Error::Limit`] if a search has too many pegs or discs, or does not fit in memory. [`Error::Stopped`].
    pub fn solve(&self, start: &Position, goal: &Position) -> Result<Solution> {
        start.check_same_puzzle(goal)?;
        self.check_options()?;
        if self.hamiltonian {
            return Solution::hamiltonian(start, goal);
        }
        let is_worth_a_search = |solution: &Solution| {
            self.search || !solution.is_proven() && search::is_quick(start.pegs(), start.largest_misplaced(goal))
        };
        let resources = Resources {
            work_dir: self.work_dir.as_deref(),
            shard: self.shard,
            ..Resources::new(self.cache.clone(), self.memory, &self.control)
        };
        match Solution::by_formula(start, goal) {
            Some(solution) if !is_worth_a_search(&solution) => Ok(solution),
            _ => search::search(start, goal, &resources),
        }
    }

    /// The moves that take a tower to another peg. It may have more discs than a [`Position`] can.
    ///
    /// # Errors
    /// Those of [`Solver::solve`] and [`Position::tower`], and [`Error::Limit`] past [`MAX_COUNTED_DISCS`].
    pub fn count(&self, pegs: usize, discs: usize) -> Result<Count> {
        if discs > MAX_COUNTED_DISCS {
            return Err(Error::Limit(format!("{discs} discs are past the limit of {MAX_COUNTED_DISCS} for a count")));
        }
        if discs <= MAX_DISCS || self.search {
            let start = Position::tower(pegs, discs, 0)?;
            return Ok(self.solve(&start, &Position::tower(pegs, discs, pegs as u8 - 1)?)?.count());
        }
        self.check_options()?;
        // The smallest position is enough to check the number of pegs.
        Position::tower(pegs, 0, 0)?;
        let (length, proof) = match (self.hamiltonian, pegs) {
            (false, _) => (frame_stewart::length(pegs, discs), Proof::for_tower(pegs, discs)),
            (true, 3) => (BigUint::from(3u8).pow(discs as u32) - 1u8, None),
            (true, _) => return Err(Error::input("option `hamiltonian`", "it needs three pegs")),
        };
        Ok(Count::new(pegs, discs, length, proof))
    }

    fn check_options(&self) -> Result<()> {
        if self.search && self.hamiltonian {
            return Err(Error::input("option `hamiltonian`", "such a path is not shortest, so drop option `search`"));
        }
        if !self.search && self.work_dir.is_some() {
            return Err(Error::input("option `work_dir`", "only a search has work to keep, so add option `search`"));
        }
        Ok(())
    }
}

/// The length of a solution, and what is proved about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// The number of pegs.
    pub pegs: usize,
    /// The number of discs.
    pub discs: usize,
    /// The number of moves. It can be huge, so in JSON it is a string of digits.
    #[serde(with = "digits")]
    pub length: BigUint,
    /// Whether it is proved that no solution is shorter.
    pub proven: bool,
    /// What proves that.
    pub proof: Option<Proof>,
}

impl Count {
    pub(super) fn new(pegs: usize, discs: usize, length: BigUint, proof: Option<Proof>) -> Self {
        Self { pegs, discs, length, proven: proof.is_some(), proof }
    }
}

mod digits {
    use super::BigUint;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(super) fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
