//! The state of one pattern, in one machine word.

use super::{MAX_CELLS, ORDERED_TILES};

const ORDER_AT: usize = Word::ORDER_AT;
const VALUE_AT: usize = Word::VALUE_AT;

/// Takes a tile's id out of one slot and puts it into another: two rotations, each kept under a mask.
#[derive(Clone, Copy)]
struct Reorder {
    unmoved: u64,
    passed: u64,
    mover: u64,
    passed_by: u32,
    mover_by: u32,
}

/// Indexed by `8 * from + to`. A ninth tile goes from slot 8 to slot 8, which changes nothing.
static REORDERS: [Reorder; 128] = {
    const fn fields(first: usize, end: usize) -> u64 {
        (1 << (ORDER_AT + 3 * end)) - (1 << (ORDER_AT + 3 * first))
    }
    let mut all = [Reorder { unmoved: u64::MAX, passed: 0, mover: 0, passed_by: 0, mover_by: 0 }; 128];
    let mut pair = 0;
    while pair < 64 {
        let (from, to) = (pair / 8, pair % 8);
        let (passed, passed_by) = if from < to { (fields(from, to), 64 - 3) } else { (fields(to + 1, from + 1), 3) };
        let (mover, mover_by) = (fields(to, to + 1), ((64 + 3 * to - 3 * from) % 64) as u32);
        all[pair] = Reorder { unmoved: !(passed | mover), passed, mover, passed_by, mover_by };
        pair += 1;
    }
    all
};

/// | Bits | Content |
/// |---|---|
/// | 0..36 | The cells that the pattern's tiles occupy. A ninth tile's bit is its cell plus [`Word::NINTH_AT`] |
/// | 36..60 | For each *slot* (occupied cell, lowest first), the id of its tile. Spare slots hold their own number |
/// | 62..64 | The table's value modulo 4, where a search keeps it |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Word(pub u64);

impl Word {
    pub(crate) const OCCUPIED: u64 = (1 << MAX_CELLS) - 1;
    pub(crate) const ORDER_AT: usize = MAX_CELLS;
    pub(crate) const VALUE_AT: usize = 62;
    /// Also the most cells of a board on which a pattern can have a ninth tile.
    pub(crate) const NINTH_AT: u8 = 16;

    /// From the cell of each tile, by id.
    #[inline(always)]
    pub(crate) fn new(cells: &[u8]) -> Self {
        let (cells, ninth) = cells.split_at(cells.len().min(ORDERED_TILES));
        let occupied: u64 = cells.iter().map(|&cell| 1 << cell).sum();
        let occupied = occupied + ninth.first().map_or(0, |cell| 1 << (cell + Self::NINTH_AT));
        let slot = |id: usize| cells.get(id).map_or(id, |&cell| (occupied & ((1 << cell) - 1)).count_ones() as usize);
        Self(occupied + (0..ORDERED_TILES).map(|id| (id as u64) << (ORDER_AT + 3 * slot(id))).sum::<u64>())
    }

    /// The first 36 bits. [`Table::holds`](super::Table::holds) says whether a tile is on a cell.
    #[inline(always)]
    pub(crate) fn placement(self) -> u64 {
        self.0 & Self::OCCUPIED
    }

    /// The same order on other cells.
    pub(super) fn with_placement(self, placement: u64) -> Self {
        Self(self.0 & !Self::OCCUPIED | placement)
    }

    /// The ids in the first four slots, and those in the last four.
    #[inline(always)]
    pub(crate) fn order(self) -> (usize, usize) {
        ((self.0 >> ORDER_AT & 0xfff) as usize, (self.0 >> (ORDER_AT + 12) & 0xfff) as usize)
    }

    /// After the tile on `from` moves to the free cell `to`. The value goes up by one, until [`Word::settle`].
    #[inline(always)]
    pub(crate) fn moved(self, from: u8, to: u8) -> Self {
        // The tile is the ninth if none of the first eight is on its cell.
        let lift = Self::NINTH_AT * (!self.0 >> from & 1) as u8;
        let (from, to) = (from + lift, to + lift);
        let slot = |word: u64, cell: u8| (word & ((1 << cell) - 1)).count_ones() as usize;
        let word = (self.0 ^ 1 << from ^ 1 << to).wrapping_add(1 << VALUE_AT);
        let Reorder { unmoved, passed, mover, passed_by, mover_by } =
            REORDERS[(8 * slot(self.0, from) + slot(word, to)) % 128];
        Self(word & unmoved | word.rotate_left(passed_by) & passed | word.rotate_left(mover_by) & mover)
    }

    pub(crate) fn with_value(self, value: u32) -> Self {
        Self(self.0 & ((1 << VALUE_AT) - 1) | u64::from(value & 3) << VALUE_AT)
    }

    /// Corrects the value after a move, given bit 1 of the true value. Also gives 1 if it fell, 0 if it rose.
    #[inline(always)]
    pub(crate) fn settle(self, table_bit: u64) -> (Self, u64) {
        let error = (self.0 ^ table_bit << 63) & 1 << 63;
        (Self(self.0 ^ error), error >> 63)
    }
}
