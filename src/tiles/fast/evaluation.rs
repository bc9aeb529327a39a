//! What a beam needs of the score that guides it, and the network as such a score.

use super::network::{self, Network};
use crate::{Size, runtime::cpu};
use std::sync::LazyLock;

/// Little-endian 16-bit numbers, as `examples/fit_network` writes them.
static WEIGHTS: LazyLock<Vec<i16>> = LazyLock::new(|| {
    let bytes: &[u8; 2 * network::WEIGHTS] = include_bytes!("../../../data/network.bin");
    bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
});

/// Scores one position after another. A lower score looks nearer the goal. It is no bound.
pub(super) trait Evaluator: Send {
    /// Whether a position's row must give the cell of each label, in a second half.
    const NEEDS_CELLS: bool;

    /// Goes to a position. Its row has the label on each cell, padded to a multiple of [`network::BLOCK`].
    fn load(&mut self, row: &[u16]);

    /// What the score of the loaded position gains if the tile on `from` slides to the blank's cell, `to`.
    fn change(&self, row: &[u16], from: usize, to: usize) -> i32;
}

pub(super) fn network_for(size: Size) -> Network {
    cpu::accelerated(
        cpu::level(),
        #[inline(always)]
        || Network::new(&WEIGHTS, size.width(), size.height()),
    )
}

impl Evaluator for network::Cursor<'_> {
    const NEEDS_CELLS: bool = false;

    #[inline(always)]
    fn load(&mut self, row: &[u16]) {
        self.load(row);
    }

    #[inline(always)]
    fn change(&self, _: &[u16], from: usize, to: usize) -> i32 {
        self.change(from, to)
    }
}
