//! One table, loaded, and the reading of its values.

use super::{Blocks, Entries, MAX_CELLS, MAX_TILES, Orders, Pattern, PdbBuilder, Word, cells_of};
use crate::{
    Control, Error, Result,
    runtime::{cpu, store::Stored},
};
use std::sync::Arc;

pub(crate) struct Table {
    pub pattern: Pattern,
    pub blocks: Arc<Blocks>,
    pub orders: &'static Orders,
    stored: Stored,
    /// For each tile and cell, the neighbouring cells that are nearer to the tile's goal.
    pub(super) nearer: [[u64; MAX_CELLS]; MAX_TILES],
    /// The pattern's placement in the goal, and its dark cells.
    pub(super) goal: u64,
    pub(super) dark_cells: u64,
    row_bits: usize,
}

impl Table {
    /// Loads the table, or builds it. Its payload then holds an entry for every block and order.
    pub(super) fn open(pattern: Pattern, blocks: Arc<Blocks>, builder: &PdbBuilder, control: &Control) -> Result<Self> {
        let stored = builder.load_or_build(pattern, &blocks, control)?;
        Self::new(pattern, blocks, stored)
    }

    /// Builds the table for this process alone, and leaves the cache as it is.
    pub(crate) fn scratch(pattern: Pattern, builder: &PdbBuilder, control: &Control) -> Result<Self> {
        let blocks = Arc::new(Blocks::of(pattern));
        let stored = match builder.cache.holds(&pattern.file_name()) {
            true => builder.load_or_build(pattern, &blocks, control)?,
            false => Stored::Unsaved(builder.derive(pattern, &blocks, control, |payload| payload.to_buffer())?),
        };
        Self::new(pattern, blocks, stored)
    }

    fn new(pattern: Pattern, blocks: Arc<Blocks>, stored: Stored) -> Result<Self> {
        let size = pattern.size;
        if stored.bytes().len() != blocks.payload_bytes(pattern) {
            return Err(Error::damaged(pattern.file_name(), "its length does not fit its pattern; remove it"));
        }
        let mut nearer = [[0; MAX_CELLS]; MAX_TILES];
        for (nearer, goal) in nearer.iter_mut().zip(cells_of(pattern.goal_cells)) {
            for (cell, nearer) in nearer.iter_mut().enumerate().take(size.cells()) {
                let is_nearer = |&next: &usize| size.distance(next, goal) < size.distance(cell, goal);
                *nearer = size.neighbours(cell).filter(is_nearer).map(|next| 1 << next).sum();
            }
        }
        let (dark_cells, row_bits) = (pattern.dark_cells(), 8 * blocks.row_bytes());
        let (orders, goal) = (Orders::of(pattern.tiles()), pattern.goal());
        Ok(Self { pattern, orders, blocks, stored, nearer, goal, dark_cells, row_bits })
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.stored.bytes()
    }

    /// The rows of a table of bits: one for each order, aligned to four bytes.
    pub(crate) fn bit_rows(&self) -> &[u8] {
        assert!(self.pattern.entries.is_bits());
        &self.bytes()[..self.blocks.row_bytes() * self.orders.count()]
    }

    /// Whether one of the pattern's tiles is on this cell.
    #[inline(always)]
    pub(crate) fn holds(&self, word: Word, cell: u8) -> bool {
        self.blocks.grid.occupied(word.placement()) >> (cell % 64) & 1 == 1
    }

    /// The value in a table of plain bytes.
    pub(crate) fn plain_value(&self, word: Word) -> u8 {
        debug_assert_eq!(self.pattern.entries, Entries::PlainBytes);
        self.bytes()[self.plain_index(word)]
    }

    #[inline(always)]
    pub(super) fn prefetch_plain(&self, word: Word) {
        cpu::prefetch(self.bytes().as_ptr().wrapping_add(self.plain_index(word)));
    }

    #[inline(always)]
    fn plain_index(&self, word: Word) -> usize {
        self.blocks.placement(word.placement()) * self.orders.count() + self.orders.rank(word)
    }

    /// The index of an entry in a table of bits. It starts to fetch the entry too.
    #[inline(always)]
    pub(crate) fn locate(&self, word: Word, blank: usize) -> usize {
        let index = self.index(word, blank);
        cpu::prefetch(self.bit_address(index));
        index
    }

    /// The error for a descent that fails.
    pub(super) fn contradiction(&self) -> Error {
        Error::damaged(self.pattern.file_name(), "its values contradict each other; remove it")
    }

    #[inline(always)]
    pub(super) fn index(&self, word: Word, blank: usize) -> usize {
        self.bit_index(self.orders.rank(word), self.blocks.block(word.placement(), blank))
    }

    #[inline(always)]
    pub(super) fn bit_index(&self, order: usize, block: usize) -> usize {
        order * self.row_bits + block
    }

    /// For a prefetch.
    #[inline(always)]
    pub(super) fn bit_address(&self, index: usize) -> *const u8 {
        self.bytes().as_ptr().wrapping_add(index / 8)
    }

    #[inline(always)]
    pub(crate) fn bit(&self, index: usize) -> u64 {
        u64::from(self.bytes()[index / 8] >> (index % 8) & 1)
    }
}
