//! A pattern's word in the form that suits registers, and its arithmetic.
//!
//! | Half | Bits | Content |
//! |---|---|---|
//! | Low | All | The first 32 bits of the occupied cells |
//! | High | The low three of each nibble | For each slot, the id of its tile |
//! | High | 23 and 31 | The table's value modulo 4 |
//! | High | 27..31 | On a board of more than 32 cells, the last four of them. A pattern there has no eighth tile |

use super::registers::Register;
use crate::tiles::pdb::Word;

/// The cells that the low half has room for.
pub(super) const LOW_CELLS: usize = 32;
/// The most tiles in a pattern, on a board with more cells than that.
pub(super) const MOST_TILES_WHEN_LARGE: usize = 7;

const IDS: u32 = 0x7777_7777;
const VALUE: u32 = 0x8080_0000;
/// Adds 1 to the value, by carrying through the bits between its two.
const ONE_MOVE: u32 = 0x7f80_0000;
const LAST_CELLS_AT: u32 = 27;
const EIGHTH_ID: u32 = 0x7000_0000;

/// A word with its value, in this form, on a board of `cells` cells.
pub(crate) fn split_word(word: Word, value: u32, cells: usize) -> u64 {
    let mut high: u32 = (0..8).map(|slot| ((word.0 >> (Word::ORDER_AT + 3 * slot) & 7) as u32) << (4 * slot)).sum();
    if cells > LOW_CELLS {
        high = high & !EIGHTH_ID | ((word.placement() >> LOW_CELLS) as u32) << LAST_CELLS_AT;
    }
    u64::from(word.0 as u32) | u64::from(high | (value & 1) << 23 | (value & 2) << 30) << 32
}

/// A word in each place. `LARGE` says whether the board has more than [`LOW_CELLS`] cells.
#[derive(Clone, Copy)]
pub(super) struct Words<R, const LARGE: bool> {
    pub low: R,
    pub high: R,
}

impl<R: Register, const LARGE: bool> Words<R, LARGE> {
    #[inline(always)]
    fn ids(self) -> R {
        if LARGE { self.high & IDS | EIGHTH_ID } else { self.high & IDS }
    }

    #[inline(always)]
    fn last_cells(self) -> R {
        self.high >> LAST_CELLS_AT & 15
    }

    /// The occupied cells from `first` up, counted from there.
    #[inline(always)]
    pub(super) fn occupied_from(self, first: R) -> R {
        let low = self.low >> first;
        if LARGE { low | self.last_cells() << (first.all(LOW_CELLS as u32) - first) } else { low }
    }

    /// Four times the number of tiles below a cell, which is where a tile on it has its id.
    #[inline(always)]
    fn id_offset(self, cell: R) -> R {
        let low = self.low.without(cell.all(u32::MAX) << cell).nibble_offset();
        let last_below = cell.all(15) >> (cell.all(LOW_CELLS as u32 + 4) - cell);
        if LARGE { low + (self.last_cells() & last_below).nibble_offset() } else { low }
    }

    /// After the tile on `from` moves to `to`, with the value as it is if it rose.
    #[inline(always)]
    pub(super) fn moved(self, from: R, to: R) -> Self {
        let (one, full) = (from.all(1), from.all(u32::MAX));
        let mut after =
            Self { low: self.low ^ (one << from | one << to), high: ((self.high & VALUE) + ONE_MOVE) & VALUE };
        if LARGE {
            let changed = one << (from - LOW_CELLS as u32) | one << (to - LOW_CELLS as u32);
            after.high = after.high | (self.last_cells() ^ changed) << LAST_CELLS_AT;
        }
        // A ninth tile has no slot. Both its offsets are 32, which leaves the ids as they are.
        let (old, new, ids) = (self.id_offset(from), after.id_offset(to), self.ids());
        let without = ids ^ (ids ^ ids >> 4) & full << old;
        let above = without & full << new;
        let ids = without ^ above | above << 4 | (ids >> old & 7) << new;
        after.high = after.high | if LARGE { ids & !EIGHTH_ID } else { ids };
        after
    }

    /// [`Orders::rank`](crate::tiles::pdb::Orders::rank), given the orders in a plane of each word's pattern.
    #[inline(always)]
    pub(super) fn order_rank(self, plane_orders: R) -> R {
        // An id plus 7 less another reaches 8 exactly when it is the greater. The last slot follows all greater ids.
        let (ids, weights) = (self.ids(), u32::from_le_bytes);
        let (complements, mut eights) = (ids ^ IDS, ids.all(0));
        for slots in 1..7 {
            eights = eights + (((ids << (4 * slots)) + complements) & 0x0888_8888);
        }
        let digits = eights >> 3 | complements & 0xf000_0000;
        let even = (digits & 0x0f0f_0f0f).weigh_bytes(ids.all(weights([0, 2, 0, 6])));
        let odd = (digits >> 4 & 0x0f0f_0f0f).weigh_bytes(ids.all(weights([1, 6, 1, 42])));
        (even + odd).weigh_halves(ids.all(0x0018_0001)) + (digits >> 16 & 15).weigh_halves(plane_orders)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::registers::*, *};
    use crate::{
        runtime::cpu::{self, Level},
        tiles::{pdb::Orders, tests::rng},
    };
    use rand::{RngExt, seq::SliceRandom};

    fn agrees_with_the_scalar_word<R: Register, const LARGE: bool>(any: R) {
        let (mut rng, cell_count, most) = (rng(1), if LARGE { 36 } else { 32 }, if LARGE { 7 } else { 8 });
        // SAFETY: a register begins with a value.
        let first = |register: R| unsafe { std::mem::transmute_copy::<R, u32>(&register) };
        for value in 0..5000 {
            let (mut cells, tiles): (Vec<u8>, _) = ((0..cell_count as u8).collect(), rng.random_range(1..=most));
            cells.shuffle(&mut rng);
            let (word, from, to) = (Word::new(&cells[..tiles]), cells[rng.random_range(0..tiles)], cells[tiles]);
            let (split, moved, orders) = (split_word(word, value, cell_count), word.moved(from, to), Orders::of(tiles));
            let words = Words::<R, LARGE> { low: any.all(split as u32), high: any.all((split >> 32) as u32) };
            let after = words.moved(any.all(from.into()), any.all(to.into()));
            let joined = u64::from(first(after.low)) | u64::from(first(after.high)) << 32;
            assert_eq!(joined, split_word(moved, value + 1, cell_count));
            assert_eq!(u64::from(first(after.occupied_from(any.all(18)))), moved.placement() >> 18);
            assert_eq!(first(after.order_rank(any.all(orders.plane_orders() as u32))) as usize, orders.rank(moved));
        }
    }

    #[test]
    fn a_word_in_a_register_moves_and_ranks_as_a_scalar_one_does() {
        let zeros = [0; WIDEST];
        if cpu::detect() >= Level::Avx2 {
            // SAFETY: the processor has the instructions, and the array is as long as the widest register.
            let any = unsafe { Avx2::load(zeros.as_ptr()) };
            agrees_with_the_scalar_word::<_, false>(any);
            agrees_with_the_scalar_word::<_, true>(any);
        }
        if cpu::detect() >= Level::Avx512 {
            // SAFETY: as above.
            let any = unsafe { Avx512::load(zeros.as_ptr()) };
            agrees_with_the_scalar_word::<_, false>(any);
            agrees_with_the_scalar_word::<_, true>(any);
        }
    }
}
