//! Ranks of the orders of a pattern's tiles.
//!
//! The digit of slot `s` is the number of earlier slots with a greater id, from 0 to `s`. The digits of
//! slots 1 to 3 pick one of the 24 bits of a *lane*. The rest pick the lane, slot 4's being the most
//! significant, so that lanes with the same fourth digit form a contiguous *plane*.

use super::{ORDERED_TILES, Word};
use std::sync::OnceLock;

pub(super) const LANE_BITS: usize = 24;

/// The bit within a lane, by the ids in the first four slots.
static LOW_RANKS: [u8; 4096] = {
    let mut ranks = [0; 4096];
    let mut ids = 0;
    while ids < 4096 {
        let (a, b, c, d) = (ids & 7, ids >> 3 & 7, ids >> 6 & 7, ids >> 9);
        let digits = [(a > b) as u8, (a > c) as u8 + (b > c) as u8, (a > d) as u8 + (b > d) as u8 + (c > d) as u8];
        ranks[ids] = digits[0] + 2 * digits[1] + 6 * digits[2];
        ids += 1;
    }
    ranks
};

pub(crate) struct Orders {
    /// The first bit of the lane, by the ids in the last four slots.
    high_ranks: [u16; 4096],
    /// A ninth tile is not counted.
    pub(super) tiles: usize,
    pub(super) lanes: usize,
}

impl Orders {
    pub(crate) fn of(tiles: usize) -> &'static Self {
        static ALL: [OnceLock<Orders>; ORDERED_TILES + 1] = [const { OnceLock::new() }; ORDERED_TILES + 1];
        let tiles = tiles.min(ORDERED_TILES);
        ALL[tiles].get_or_init(|| Self::new(tiles))
    }

    fn new(tiles: usize) -> Self {
        let lanes = Self::count_for(tiles) / LANE_BITS;
        let weights = [lanes / 5, 1, 6, 42];
        let high_ranks = std::array::from_fn(|packed| {
            let ids = [0, 1, 2, 3].map(|at| packed >> (3 * at) & 7);
            // The greater ids that are not in a later slot are in an earlier one.
            let digit = |at: usize| (7 - ids[at]).saturating_sub(ids[at..].iter().filter(|&&id| id > ids[at]).count());
            let lane: usize = (0..4).map(|at| digit(at) * weights[at]).sum();
            (lane.min(lanes - 1) * LANE_BITS) as u16
        });
        Self { high_ranks, tiles, lanes }
    }

    /// The entries in a block: the number of orders, but at least one lane.
    pub(crate) fn count_for(tiles: usize) -> usize {
        (1..=tiles.clamp(4, ORDERED_TILES)).product()
    }

    pub(crate) fn count(&self) -> usize {
        self.lanes * LANE_BITS
    }

    /// What slot 4's digit is worth.
    #[cfg(any(target_arch = "x86_64", feature = "gpu"))]
    pub(crate) fn plane_orders(&self) -> usize {
        self.lanes / 5 * LANE_BITS
    }

    /// Less than [`Orders::count`], for any word.
    #[inline(always)]
    pub(crate) fn rank(&self, word: Word) -> usize {
        let (low, high) = word.order();
        usize::from(LOW_RANKS[low]) + usize::from(self.high_ranks[high])
    }
}
