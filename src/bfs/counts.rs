//! What a search found.

use super::State;
use crate::StopReason;

/// The count of states at each depth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerCounts {
    /// The exact count at each depth from 0, with symmetry undone. None is zero.
    pub layers: Vec<u128>,
    /// Why there are no more layers.
    pub end: End,
    /// After a complete search, the first states of the last layer, one for each symmetric family.
    pub deepest: Vec<State>,
    /// The most bytes that the layers took on disk at once, while this process was writing.
    pub peak_disk: u64,
    /// The bytes of layers that this process wrote.
    pub written: u64,
}

/// Why a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// Every state was reached. Where the size of the space is known, the total equals it.
    Complete,
    /// The depth asked for was reached.
    MaxDepth,
    /// A signal or a limit of the [`Control`](crate::Control) came first.
    Stopped(StopReason),
    /// The next layer needs more disk or memory than is allowed. The text says what, and what to change.
    OutOfRoom(String),
}

impl LayerCounts {
    /// The states in all layers.
    pub fn total(&self) -> u128 {
        self.layers.iter().sum()
    }

    /// The greatest distance from the start, if the search was complete.
    pub fn radius(&self) -> Option<usize> {
        (self.end == End::Complete).then(|| self.layers.len() - 1)
    }

    /// The depth and count of the widest layer found, or of the first of several.
    pub fn widest(&self) -> (usize, u128) {
        self.layers.iter().copied().enumerate().rev().max_by_key(|&(_, count)| count).unwrap_or_default()
    }
}
