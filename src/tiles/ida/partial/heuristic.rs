//! A partial goal's tables, loaded, and their values on one board.

use super::{formula::Formula, placement::Numbering};
use crate::{
    runtime::store::Stored,
    tiles::{
        Metric,
        partial::{BLANK, Classes},
        pdb::cells_of,
    },
};
use std::sync::Arc;

pub(super) const MOST_READINGS: usize = 12;

/// How a group of classes maps onto its table.
#[derive(Clone)]
pub(super) struct Reading {
    pub table: usize,
    pub adds_up: bool,
    pub numbering: Numbering,
    /// In the table's order.
    pub classes: Vec<u32>,
    /// The table's cell for each of the board's.
    pub cell_of: [u8; Numbering::MAX_CELLS],
}

pub(crate) struct PartialHeuristic {
    pub(super) classes: Arc<Classes>,
    pub metric: Metric,
    pub(super) tables: Vec<Stored>,
    pub(super) readings: Vec<Reading>,
}

/// For each reading, the first entry of the board's placement.
pub(super) type Rows = [u32; MOST_READINGS];

/// The heuristic for the boards that have the same tiles as one board, with the cells that each class is on now.
pub(super) struct Reader<'a> {
    pub formula: Formula,
    /// By class. They are empty past 64 cells.
    pub masks: Vec<u64>,
    cells: usize,
    /// A table holds as many tiles of a class as it has homes, so it does not serve a board with more.
    readings: Vec<(&'a Reading, &'a [u8])>,
    /// By class: a bit for each reading that has it.
    readers: Vec<u64>,
}

impl PartialHeuristic {
    /// A board's estimate without tables and with them.
    pub(in crate::tiles::ida) fn estimates(&self, on_board: &[u32]) -> [u32; 2] {
        let reader = self.reader(on_board);
        let blank = on_board.iter().position(|&class| class == BLANK).expect("a board has a blank");
        [0, reader.value(&reader.rows(), blank)].map(|from_tables| reader.formula.lower_bound(on_board, from_tables))
    }

    pub(super) fn reader(&self, on_board: &[u32]) -> Reader<'_> {
        let formula = Formula::new(&self.classes, self.metric, on_board);
        let serves = |reading: &&Reading| reading.classes.iter().all(|&class| formula.surplus[class as usize] == 0);
        let readings: Vec<_> =
            self.readings.iter().filter(serves).map(|reading| (reading, self.tables[reading.table].bytes())).collect();
        let (mut masks, mut readers) = (vec![0; self.classes.homes.len()], vec![0; self.classes.homes.len()]);
        for (at, (reading, _)) in readings.iter().enumerate() {
            reading.classes.iter().for_each(|&class| readers[class as usize] |= 1 << at);
        }
        if on_board.len() <= Numbering::MAX_CELLS {
            on_board.iter().enumerate().for_each(|(cell, &class)| masks[class as usize] |= 1 << cell);
        }
        Reader { formula, masks, cells: on_board.len(), readings, readers }
    }
}

impl Reader<'_> {
    pub(super) fn rows(&self) -> Rows {
        std::array::from_fn(|at| self.readings.get(at).map_or(0, |(reading, _)| self.row(reading)))
    }

    #[inline(always)]
    fn row(&self, reading: &Reading) -> u32 {
        let image = |mask: u64| cells_of(mask).fold(0, |image, cell| image | 1 << reading.cell_of[cell % 64]);
        (reading.numbering.number(reading.classes.iter().map(|&class| image(self.masks[class as usize]))) * self.cells)
            as u32
    }

    /// Brings the rows up to date after a tile of this class has moved.
    #[inline(always)]
    pub(super) fn update(&self, rows: &mut Rows, class: u32) {
        for at in cells_of(self.readers[class as usize]) {
            rows[at] = self.row(self.readings[at].0);
        }
    }

    /// Every table is read, with no branch between, so that the waits for memory overlap.
    #[inline(always)]
    pub(super) fn value(&self, rows: &Rows, blank: usize) -> u32 {
        let (mut greatest, mut sum) = (0, 0);
        for (&(reading, table), &row) in self.readings.iter().zip(rows) {
            let value = u32::from(table[row as usize + usize::from(reading.cell_of[blank % 64])]);
            (greatest, sum) = (greatest.max(value), sum + value * u32::from(reading.adds_up));
        }
        greatest.max(sum)
    }
}
