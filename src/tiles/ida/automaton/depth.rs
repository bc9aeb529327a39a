//! What an automaton of each depth costs, and so how deep to go.

use super::Automaton;
use crate::{Move, Size};

/// Automata up to this depth take less time to build than to save.
pub(super) const UNCACHED_DEPTH: usize = 6;
const DEEPEST: usize = 24;
/// The time that each walk is allowed in an automaton that has every duplicate. It includes a margin.
const SECONDS_PER_WALK: f64 = 1.5e-7;
const SECONDS_PER_DEEP_WALK: f64 = 5e-8;
/// Once it is loaded, and while it is built.
const BYTES_PER_DEEP_WALK: [f64; 2] = [0.1, 2.0];
/// Keeps all the edges within one index.
const MOST_WALKS: f64 = 2e7;
/// Keeps each cell's edges within one index.
const MOST_DEEP_WALKS: f64 = 4e8;
/// On small boards a deeper automaton saves under 5% of the nodes, and falls out of the processor's cache.
const MOST_WALKS_WHEN_SMALL: f64 = 6e5;

/// For each length from 1, the move sequences that undo no move, from all cells together.
fn walks(size: Size) -> impl Iterator<Item = f64> {
    // The walks that end on each cell with each move.
    let mut walks = vec![[0.5; 4]; size.cells()];
    (1..=DEEPEST).map(move |_| {
        let before = walks.clone();
        for (cell, step) in (0..size.cells()).flat_map(|cell| Move::ALL.map(|step| (cell, step))) {
            let from = size.step(cell, step.opposite()).map_or([0.0; 4], |from| before[from]);
            walks[cell][step as usize] = from.iter().sum::<f64>() - from[step.opposite() as usize];
        }
        walks.iter().flatten().sum()
    })
}

/// The greatest even depth that has no more walks than this.
fn depth_within(size: Size, most_walks: f64) -> usize {
    (walks(size).take_while(|&walks| walks <= most_walks).count() / 2 * 2).max(UNCACHED_DEPTH)
}

/// The depth up to which an automaton has every duplicate. The meaning of stored automata depends on it.
pub(super) fn complete_depth(size: Size) -> usize {
    depth_within(size, MOST_WALKS)
}

impl Automaton {
    /// The greatest depth, short of [deep](Self::is_deep), that can be built in about this much processor time.
    pub(crate) fn depth_for(size: Size, seconds: f64) -> usize {
        let most_walks = if size.cells() <= 16 { MOST_WALKS_WHEN_SMALL } else { MOST_WALKS };
        depth_within(size, most_walks.min(seconds / SECONDS_PER_WALK))
    }

    /// The depth of the board's deep automaton, if it has one that can be built in that time. One of less depth would
    /// save fewer nodes than its cache misses cost.
    pub(crate) fn deep_depth_for(size: Size, seconds: f64) -> Option<usize> {
        let depth = depth_within(size, MOST_DEEP_WALKS);
        let is_affordable = Self::deep_cost(size, depth).build_seconds <= seconds;
        // The limits on walks are for boards that branch about as 5x5 does.
        (size.cells() > 16 && size.width().min(size.height()) >= 4 && Self::is_deep(size, depth) && is_affordable)
            .then_some(depth)
    }

    /// Estimates for a deep automaton.
    pub(crate) fn deep_cost(size: Size, depth: usize) -> DeepCost {
        let walks = walks(size).take(depth).last().unwrap_or(0.0);
        let [resident_bytes, build_bytes] = BYTES_PER_DEEP_WALK.map(|bytes| (walks * bytes) as u64);
        DeepCost { build_seconds: walks * SECONDS_PER_DEEP_WALK, resident_bytes, build_bytes }
    }
}

pub(crate) struct DeepCost {
    /// Processor time.
    pub build_seconds: f64,
    pub resident_bytes: u64,
    pub build_bytes: u64,
}
