//! The value of one entry in a table of bits, which stores only whether a move raises or lowers it.

use super::{MAX_TILES, Table, Word};
use crate::runtime::cpu;

/// The descents that are under way together.
const AT_ONCE: usize = 32;

/// The value of each entry, given as the cells of the tiles and of the blank. It is 255 if no descent reaches the goal.
pub(super) fn values(table: &Table, entries: &[([u8; MAX_TILES], u8)]) -> Vec<u8> {
    let mut values = vec![u8::MAX; entries.len()];
    cpu::accelerated(
        cpu::level(),
        #[inline(always)]
        || {
            let (mut waiting, mut descents) = (entries.iter().enumerate(), Vec::with_capacity(AT_ONCE));
            loop {
                for (at, &(cells, blank)) in waiting.by_ref().take(AT_ONCE - descents.len()) {
                    descents.push((at, Descent::new(table, cells, blank.into())));
                }
                if descents.is_empty() {
                    break;
                }
                for place in (0..descents.len()).rev() {
                    let (at, descent) = &mut descents[place];
                    match descent.advance() {
                        Some(true) => continue,
                        Some(false) => values[*at] = descent.moves.min(255) as u8,
                        None => {}
                    }
                    descents.swap_remove(place);
                }
            }
        },
    );
    values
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
        let parity = ((word.placement() ^ table.goal) & table.dark_cells).count_ones() & 1;
        let word = word.with_value(2 * table.bit(table.index(word, blank)) as u32 + parity);
        let region = table.blocks.grid.region(word.placement(), blank);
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
            self.region = grid.region(word.placement(), std::mem::replace(&mut self.cells[id], to).into());
            (self.word, self.next_choice, self.targets) = (word, 0, 0);
            self.moves += 1;
        }
        while self.targets == 0 {
            if self.next_choice == 2 * tiles || self.moves > LONGEST_DESCENT {
                // Only the goal has no lower neighbour.
                self.next_choice = 2 * tiles;
                let home = self.word.placement() == table.goal && table.orders.rank(self.word) == 0;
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
