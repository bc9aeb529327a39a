//! Searches for the Tower of Hanoi on four or more pegs, guided by additive pattern databases.
//!
//! A move shifts one disc, and taking discs away only makes more moves legal. So the distances of disjoint
//! groups of discs, each alone on the pegs, add up to a lower bound, which one move changes by at most 1.

mod clearing;
mod layer;
mod pair;
mod pruned;
mod state;
mod table;
mod tower;

pub(crate) use tower::is_tower_job;
pub use tower::merge;

use crate::{
    Control, Error, Result,
    hanoi::{Position, Proof, Solution, Stretch, space},
    runtime::{Shard, store::Cache, system, units::show_bytes},
};
use std::path::Path;

const MAX_PEGS: usize = 10;
/// Each further disc doubles the layers of a search on three pegs.
const MAX_DISCS_ON_THREE_PEGS: usize = 33;
/// Towers with no more positions than this are confirmed in a few milliseconds.
const QUICK_POSITIONS: u64 = 1 << 25;

/// Calls a function that is generic over the number of pegs, which [`check_limits`] has passed.
macro_rules! for_pegs {
    ($pegs:expr, $module:ident::$function:ident $arguments:tt) => {
        match $pegs {
            3 => $module::$function::<3> $arguments,
            4 => $module::$function::<4> $arguments,
            5 => $module::$function::<5> $arguments,
            6 => $module::$function::<6> $arguments,
            7 => $module::$function::<7> $arguments,
            8 => $module::$function::<8> $arguments,
            9 => $module::$function::<9> $arguments,
            _ => $module::$function::<MAX_PEGS> $arguments,
        }
    };
}

/// What a search may use.
pub(crate) struct Resources<'a> {
    pub cache: Cache,
    /// In bytes.
    pub memory: u64,
    pub control: &'a Control,
    pub work_dir: Option<&'a Path>,
    pub shard: Shard,
}

impl<'a> Resources<'a> {
    pub(crate) fn new(cache: Cache, memory: u64, control: &'a Control) -> Self {
        Self { cache, memory, control, work_dir: None, shard: Shard::WHOLE }
    }

    fn check_memory(&self, bytes: usize) -> Result<()> {
        if bytes as u64 <= self.memory { Ok(()) } else { Err(self.out_of_memory()) }
    }

    fn out_of_memory(&self) -> Error {
        Error::Limit(format!("the search needs more than {} of memory; raise option `memory`", show_bytes(self.memory)))
    }
}

fn check_limits(pegs: usize, discs: usize, most: usize) -> Result<()> {
    if pegs > MAX_PEGS {
        Err(Error::Limit(format!("a search takes up to {MAX_PEGS} pegs, not {pegs}")))
    } else if discs > most {
        Err(Error::Limit(format!("a search on {pegs} pegs moves up to {most} discs, not {discs}")))
    } else {
        Ok(())
    }
}

/// Whether a search for this tower is too short to notice.
pub(crate) fn is_quick(pegs: usize, discs: usize) -> bool {
    let positions = u32::try_from(discs).ok().and_then(|discs| (pegs as u64).checked_pow(discs));
    pegs <= MAX_PEGS && positions.is_some_and(|positions| positions <= QUICK_POSITIONS)
}

/// A solution that a search has proved shortest, whether or not a theorem covers it.
pub(crate) fn search(start: &Position, goal: &Position, resources: &Resources) -> Result<Solution> {
    start.check_same_puzzle(goal)?;
    let (pegs, discs) = (start.pegs(), start.largest_misplaced(goal));
    let mut by_formula = Solution::by_formula(start, goal);
    if let Some(nothing_to_move) = by_formula.take_if(|_| discs == 0) {
        return Ok(nothing_to_move);
    }
    if let Some(mut tower) = by_formula.filter(|_| start.tower_peg(discs).and(goal.tower_peg(discs)).is_some()) {
        check_limits(pegs, discs, if pegs == 3 { MAX_DISCS_ON_THREE_PEGS } else { space::MAX_DISCS })?;
        let half = u64::try_from(tower.length() >> 1u8).expect("64 discs take fewer than 2^64 moves");
        if half == 0 || tower::moves_to_clear(pegs, discs - 1, half - 1, resources)?.is_none() {
            tower.proof = Some(Proof::Search);
            return Ok(tower);
        }
    } else if resources.work_dir.is_some() {
        return Err(Error::input("option `work_dir`", "only the search for a tower can resume"));
    }
    check_limits(pegs, discs, state::max_discs(pegs))?;
    let moves = for_pegs!(pegs, pair::shortest_path(&start.peg_of()[..discs], &goal.peg_of()[..discs], resources))?;
    Ok(Solution::from_stretches(start, moves.into_iter().map(Stretch::from).collect(), Some(Proof::Search)))
}

impl Solution {
    /// A shortest solution between any two positions, proved by search on up to 10 pegs.
    ///
    /// Large tables are kept in the cache folder, which `OPTILE_CACHE_DIR` overrides.
    ///
    /// # Errors
    /// Those of [`Solver::solve`](crate::hanoi::Solver::solve).
    pub fn search(start: &Position, goal: &Position, control: &Control) -> Result<Self> {
        search(start, goal, &Resources::new(Cache::default(), system::default_memory(), control))
    }
}

#[cfg(test)]
mod tests;
