//! Decides which rows make one board.
//!
//! A board's tiles are all different. That alone tells a grid's next row from the next board of a list,
//! so blank lines between boards are optional and blank lines within them are harmless.

use super::row::Row;
use hashbrown::HashSet;

/// The rows of a board so far.
#[derive(Default)]
pub(super) struct Grid {
    pub rows: Vec<Row>,
    pub cells: usize,
    numbers: HashSet<u64>,
    largest: u64,
}

impl Grid {
    pub(super) fn push(&mut self, row: Row) {
        self.cells += row.filled();
        self.numbers.extend(row.numbers());
        self.largest = row.numbers().fold(self.largest, u64::max);
        self.rows.push(row);
    }

    /// A next row brings new tiles. While tiles are still missing, so does a `faulty` one, for the most part.
    pub(super) fn takes(&self, row: &Row, faulty: bool) -> bool {
        if row.is_prose() {
            // Without it, a board whose last row is mangled could pass for a smaller one whose largest tile is the blank.
            let is_cut_short =
                self.rows.len() > 1 && self.rows.len() < self.rows[0].filled() && !self.numbers.contains(&0);
            return faulty && is_cut_short && row.cells.len() == self.rows[0].cells.len();
        }
        let repeats = row.numbers().filter(|number| self.numbers.contains(number)).count();
        let is_as_wide = row.cells.len() == self.rows[0].cells.len();
        let is_unfinished =
            (self.cells as u64) < self.largest || !self.numbers.contains(&0) && self.rows.len() < self.rows[0].filled();
        let is_too_short = self.rows.len() < self.rows[0].filled() && is_as_wide;
        // A line of quite another length is the next board, which a stub before it must not spoil.
        let (own, other) = (self.rows[0].filled(), row.filled());
        let is_near = own.abs_diff(other) <= (own.max(other) / 2).max(1) || other < own;
        is_as_wide && repeats == 0
            || faulty && is_near && (is_unfinished || is_too_short) && 2 * repeats <= row.filled()
    }
}
