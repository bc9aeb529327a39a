//! What a back end asks of one thread's depth-first searches.

use super::slice::Slice;
use crate::Move;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The largest bound that is searched. A slice must be able to reach the bottom of the tree and back.
pub(crate) const LONGEST_BOUND: u32 = 1 << 24;

/// A solvable board, as the label on each cell, and what one engine's heuristic says of it.
pub(crate) struct Root {
    pub(super) labels: Vec<u32>,
    pub(super) blank: usize,
    pub manhattan: u32,
    pub estimate: u32,
    /// What the engine has read from its tables. For tables of bits, it is the value of each pattern.
    pub(super) values: Vec<u32>,
}

/// What a worker is for.
#[derive(Clone, Copy)]
pub(crate) enum Load {
    ManyBoards,
    OneBoard { bound: u32 },
}

/// The slack that a node must have left to be expanded. A node's *slack* is half of what the bound exceeds its depth
/// plus its estimate by.
///
/// A search that holds slack in reserve is a *dive*. It is far smaller than the whole iteration and often finds a
/// solution, but proves nothing if it finds none. Only single-tile moves have dives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Reserve {
    /// The last moves, in which nothing is held.
    pub(super) free_moves: u8,
    /// Before those, one more is held for each stretch of this many moves.
    pub(super) stretch: u8,
    /// At most the root's slack.
    pub(super) most: u8,
}

impl Reserve {
    /// That of a complete search.
    pub(super) const NONE: Self = Self { free_moves: 0, stretch: 0, most: 0 };

    /// The slack held at a node that has this many moves left. It is 0 at the goal, and never falls as they rise.
    #[inline(always)]
    pub(super) fn at(self, remaining: u32) -> u32 {
        if self.most == 0 {
            return 0;
        }
        remaining.saturating_sub(self.free_moves.into()).div_ceil(self.stretch.max(1).into()).min(self.most.into())
    }
}

/// What became of the child that [`Worker::descend`] went to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrival {
    /// The move is illegal or a duplicate, so the child was not generated.
    Forbidden,
    /// Its estimate is past the bound.
    Pruned,
    Kept,
}

/// One thread's depth-first searches, each in a numbered *lane*.
///
/// A goal counts only at depth `bound` exactly: the iterations before have ruled out anything shorter.
pub(super) trait Worker {
    fn lanes(&self) -> usize;

    /// Starts a search in a free lane. `bound` is positive, at least the root's estimate, and in single-tile
    /// moves of the same parity.
    fn open(&mut self, lane: usize, root: &Arc<Root>, bound: u32, reserve: Reserve);

    /// Skips ahead to a child of the lane's next node, and its later siblings too if `keep_later`.
    ///
    /// Only for a lane that has just been opened or has just kept a child, and only above depth `bound`.
    fn descend(&mut self, lane: usize, step: Move, keep_later: bool) -> Arrival;

    /// Searches until some lane ends its slice, and frees that lane. `None` when no lane is open.
    fn run(&mut self) -> Option<(usize, Slice)>;
}
