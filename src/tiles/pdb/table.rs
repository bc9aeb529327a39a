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
    nearer: [[u64; MAX_CELLS]; MAX_TILES],
    dark_cells: u64,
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
        Ok(Self { pattern, orders: Orders::of(pattern.tiles()), blocks, stored, nearer, dark_cells, row_bits })
    }

    fn bytes(&self) -> &[u8] {
        self.stored.bytes()
    }

    /// The rows of a table of bits: one for each order, aligned to four bytes.
    pub(crate) fn bit_rows(&self) -> &[u8] {
        assert!(self.pattern.entries.is_bits());
        &self.bytes()[..self.blocks.row_bytes() * self.orders.count()]
    }

    /// The value in a table of plain bytes.
    pub(crate) fn plain_value(&self, word: Word) -> u8 {
        debug_assert_eq!(self.pattern.entries, Entries::PlainBytes);
        self.bytes()[self.blocks.placement(word.occupied()) * self.orders.count() + self.orders.rank(word)]
    }

    /// The index of an entry in a table of bits. It starts to fetch the entry too.
    #[inline(always)]
    pub(crate) fn locate(&self, word: Word, blank: usize) -> usize {
        let index = self.index(word, blank);
        cpu::prefetch(self.bytes().as_ptr().wrapping_add(index / 8));
        index
    }

    /// The error for a [`Descent`] that fails.
    pub(super) fn contradiction(&self) -> Error {
        Error::damaged(self.pattern.file_name(), "its values contradict each other; remove it")
    }

    #[inline(always)]
    fn index(&self, word: Word, blank: usize) -> usize {
        self.orders.rank(word) * self.row_bits + self.blocks.block(word.occupied(), blank)
    }

    #[inline(always)]
    pub(crate) fn bit(&self, index: usize) -> u64 {
        u64::from(self.bytes()[index / 8] >> (index % 8) & 1)
    }
}

/// Finds a value in a table of bits, by following falling values to the goal and counting the moves.
///
/// Each call makes one look-up and prefetches the next, so that several descents can overlap their waits.
pub(super) struct Descent<'a> {
    table: &'a Table,
    cells: [u8; MAX_TILES],
    word: Word,
    /// The blank's region.
    region: u64,
    /// Counts through the tiles twice: first for their moves toward the goal, which nearly always fall, then the rest.
    next_choice: usize,
    /// The cells that the current tile has yet to try.
    targets: u64,
    /// The move being tried: tile, target cell, word after it, table index.
    trial: Option<(usize, u8, Word, usize)>,
    pub moves: u32,
}

/// No table has values near this. A descent that reaches it is going round in circles.
const LONGEST_DESCENT: u32 = 4096;

impl<'a> Descent<'a> {
    #[inline(always)]
    pub(super) fn new(table: &'a Table, cells: [u8; MAX_TILES], blank: usize) -> Self {
        let word = Word::new(&cells[..table.pattern.tiles()]);
        let parity = ((word.occupied() ^ table.pattern.goal_cells) & table.dark_cells).count_ones() & 1;
        let word = word.with_value(2 * table.bit(table.index(word, blank)) as u32 + parity);
        let region = table.blocks.grid.region(word.occupied(), blank);
        Self { table, cells, word, region, next_choice: 0, targets: 0, trial: None, moves: 0 }
    }

    /// Gives whether there is more to do, or `None` if the table contradicts itself.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Option<bool> {
        let Self { table, .. } = *self;
        let (grid, tiles) = (table.blocks.grid, table.pattern.tiles());
        if let Some((id, to, word, index)) = self.trial.take()
            && let (word, 1) = word.settle(table.bit(index))
        {
            self.region = grid.region(word.occupied(), std::mem::replace(&mut self.cells[id], to).into());
            (self.word, self.next_choice, self.targets) = (word, 0, 0);
            self.moves += 1;
        }
        while self.targets == 0 {
            if self.next_choice == 2 * tiles || self.moves > LONGEST_DESCENT {
                // Only the goal has no lower neighbour.
                self.next_choice = 2 * tiles;
                let home = self.word.occupied() == table.pattern.goal_cells && table.orders.rank(self.word) == 0;
                return (home && self.region >> table.pattern.blank & 1 == 1).then_some(false);
            }
            let away = self.next_choice >= tiles;
            let id = self.next_choice - usize::from(away) * tiles;
            let nearer = table.nearer[id][usize::from(self.cells[id])];
            self.targets = self.region & if away { grid.around(1 << self.cells[id]) & !nearer } else { nearer };
            self.next_choice += 1;
        }
        let id = self.next_choice - 1 - usize::from(self.next_choice > tiles) * tiles;
        let (from, to) = (self.cells[id], self.targets.trailing_zeros() as u8);
        self.targets &= self.targets - 1;
        let word = self.word.moved(from, to);
        self.trial = Some((id, to, word, table.locate(word, from.into())));
        Some(true)
    }
}
