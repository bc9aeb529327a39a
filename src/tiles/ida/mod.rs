//! Iterative-deepening A*.
//!
//! The search returns the **first shortest solution in move order** (up, left, right, down). No heuristic,
//! thread count, shard or interruption can change which one that is, so answers are reproducible.
//!
//! All work is cut into *slices* of a few million nodes, each of which can start from a move sequence
//! alone. [`quick`] runs the small iterations of many boards side by side. [`split`] shares one large
//! iteration among threads and shards. Both drive a [`Worker`], as does [`census`], which finds every
//! solution. There are three: [`batched`] for zero-aware tables, [`slides`] for the multi-tile metric, and [`plain`],
//! the textbook loop, for every other heuristic.

mod automaton;
mod batched;
mod census;
mod engine;
mod estimators;
mod ledger;
mod plain;
mod quick;
mod sample;
mod slides;
mod split;
mod tailor;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use automaton::Automaton;
pub(crate) use census::{Census, take_census};
pub(crate) use engine::{Engine, Guide, Root};
pub(crate) use estimators::{Custom, KorfFelner, LinearConflict, Manhattan, WalkingDistance};
pub(crate) use ledger::{Counts, Entry, Iteration, Ledger, Path};
pub(crate) use quick::quick_iterations;
pub(crate) use sample::Sample;
pub(crate) use slides::{Crossings, SlidePlan};
pub(crate) use split::{Overseer, split_iteration};

use crate::Move;
use ledger::Slice;
use std::sync::Arc;

/// The largest bound that is searched. A slice must be able to reach the bottom of the tree and back.
pub(crate) const LONGEST_BOUND: u32 = 1 << 24;

/// What became of the child that [`Worker::descend`] went to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Arrival {
    /// The move is illegal or a duplicate, so the child was not generated.
    Forbidden,
    /// Its estimate is past the bound.
    Pruned,
    Kept,
}

/// One thread's depth-first searches, each in a numbered *lane*.
///
/// A goal counts only at depth `bound` exactly: the iterations before have ruled out anything shorter.
trait Worker {
    fn lanes(&self) -> usize;

    /// Starts a search in a free lane. `bound` is positive, at least the root's estimate, and in single-tile
    /// moves of the same parity.
    fn open(&mut self, lane: usize, root: &Arc<Root>, bound: u32);

    /// Skips ahead to a child of the lane's next node, and its later siblings too if `keep_later`.
    ///
    /// Only for a lane that has just been opened or has just kept a child, and only above depth `bound`.
    fn descend(&mut self, lane: usize, step: Move, keep_later: bool) -> Arrival;

    /// Searches until some lane ends its slice, and frees that lane. `None` when no lane is open.
    fn run(&mut self) -> Option<(usize, Slice)>;
}

/// Runs `work` once for each thread of the pool, or fewer times if there are fewer `tasks`.
fn on_each_thread(tasks: usize, work: impl Fn() -> crate::Result<()> + Sync) -> crate::Result<()> {
    use rayon::prelude::*;
    match rayon::current_num_threads().min(tasks) {
        0 | 1 => work(),
        threads => (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| work()),
    }
}
