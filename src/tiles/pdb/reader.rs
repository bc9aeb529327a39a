//! A heuristic's values for many unrelated boards.

use super::{
    Entries, MAX_CELLS, MAX_TILES, Part, TableSet, Word,
    anchors::{Anchors, UNREACHABLE},
    descent,
};
use crate::{Control, Result, runtime::cpu};

/// A board, as the cell of each label.
pub(crate) type CellsByLabel = [u8; MAX_CELLS];

/// Working out this many of the anchors' values takes about as long as fewer anchors would add to one look-up.
const ANCHORED_VALUES_PER_LOOK_UP: u64 = 8;
/// More than this falls out of the processor's cache, and gains nothing.
const MOST_ANCHORED_VALUES: u64 = 32 << 20;
/// Anchors are planned for at least this many times the boards of the last plan.
const GROWTH: u64 = 8;

/// Reads tables of bits or of plain bytes, a few hundred boards at a time, so that the waits for memory overlap.
pub(crate) struct BatchReader {
    tables: TableSet,
    /// By table. Without them, each value takes a descent.
    anchors: Vec<Option<Anchors>>,
    /// The boards announced so far, and those that the anchors were planned for.
    boards: u64,
    planned: u64,
}

impl BatchReader {
    pub(crate) fn new(tables: TableSet) -> Self {
        let anchors = tables.plan().patterns().iter().map(|_| None).collect();
        Self { tables, anchors, boards: 0, planned: 0 }
    }

    /// Hears that more boards are coming, and makes the anchors that will repay their cost, within `spare_bytes`.
    pub(crate) fn expect(&mut self, boards: u64, spare_bytes: u64, control: &Control) -> Result<()> {
        self.boards += boards;
        if self.boards <= GROWTH * self.planned {
            return Ok(());
        }
        let (plan, share) = (self.tables.plan(), spare_bytes / self.anchors.len() as u64);
        for (at, anchors) in self.anchors.iter_mut().enumerate() {
            let mut parts = plan.parts().iter().filter(|part| part.table == at).peekable();
            let Some(table) = parts.peek().map(|part| self.tables.table(part)) else { continue };
            let (look_ups, orders) = (self.boards * parts.count() as u64, table.orders.count() as u64);
            let values = (look_ups * ANCHORED_VALUES_PER_LOOK_UP).min(MOST_ANCHORED_VALUES).min(share / 2);
            let count = (values / orders).max(1) as usize;
            // Making them takes a descent for each order, and about half as long for each block.
            let pays = look_ups > orders + table.blocks.count() as u64 / 2;
            if pays && table.pattern.entries.is_bits() && Anchors::bytes(table.pattern, count) <= share {
                *anchors = None;
                *anchors = Some(Anchors::new(table, count, control)?);
                self.planned = self.boards;
            }
        }
        Ok(())
    }

    /// For each solvable board, the greatest of the partitions' sums.
    pub(crate) fn estimates(&self, boards: &[CellsByLabel]) -> Result<Vec<u32>> {
        let mut greatest = vec![0; boards.len()];
        for parts in self.tables.plan().parts().chunk_by(|a, b| a.view == b.view) {
            let mut sums = vec![0; boards.len()];
            for part in parts {
                let values = cpu::accelerated(
                    cpu::level(),
                    #[inline(always)]
                    || self.values(part, boards),
                );
                if values.contains(&UNREACHABLE) {
                    return Err(self.tables.table(part).contradiction());
                }
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += u32::from(value));
            }
            greatest.iter_mut().zip(sums).for_each(|(greatest, sum)| *greatest = sum.max(*greatest));
        }
        Ok(greatest)
    }

    #[inline(always)]
    fn values(&self, part: &Part, boards: &[CellsByLabel]) -> Vec<u8> {
        let (table, home) = (self.tables.table(part), self.tables.plan().home());
        let blank = |board: &CellsByLabel| part.cell_of[usize::from(board[home])];
        if table.pattern.entries.is_bits() && self.anchors[part.table].is_none() {
            return descent::values(
                table,
                &boards.iter().map(|board| (part.cells(board), blank(board))).collect::<Vec<_>>(),
            );
        }
        // A constant number of tiles lets the compiler unroll the loops over them.
        let entries = match part.labels.len() {
            6 => entries(part, 6, home, boards),
            7 => entries(part, 7, home, boards),
            8 => entries(part, 8, home, boards),
            tiles => entries(part, tiles, home, boards),
        };
        if let Some(anchors) = &self.anchors[part.table] {
            return anchors.values(table, &entries);
        }
        debug_assert_eq!(table.pattern.entries, Entries::PlainBytes);
        entries.iter().for_each(|&(word, _)| table.prefetch_plain(word));
        entries.iter().map(|&(word, _)| table.plain_value(word)).collect()
    }
}

/// Each board's word for a part that has this many tiles, and the blank's cell.
#[inline(always)]
fn entries(part: &Part, tiles: usize, home: usize, boards: &[CellsByLabel]) -> Vec<(Word, u8)> {
    let (labels, mut entries) = (&part.labels[..tiles], Vec::with_capacity(boards.len()));
    for board in boards {
        let (mut cells, cell) = ([0; MAX_TILES], |label: usize| part.cell_of[usize::from(board[label])]);
        for id in 0..tiles {
            cells[id] = cell(labels[id].into());
        }
        entries.push((Word::new(&cells[..tiles]), cell(home)));
    }
    entries
}
