//! Coloured boards as words, and the turn from one line class to the next.
//!
//! A *line class* is the set of boards that differ by one move along the blank's row, or along its column. Its
//! *word* is its member whose blank is on the line's first cell: two bits of colour a cell, cell 0 lowest, and 0 for
//! the blank. Lines are numbered rows first.

use super::axis::Axis;
use crate::Size;
use std::ops::Range;

pub(super) const MAX_CELLS: usize = 16;

/// From the class of one line through a cell, to that of the other line through it.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    /// The tiles that slide as the blank goes out to the cell, and by how many bits.
    out: (u32, u32),
    /// Those that slide as it goes on to the start of the new line.
    back: (u32, u32),
    /// The bits below the blank's, once it is there.
    below_blank: u32,
    pub line: usize,
}

impl Turn {
    #[inline(always)]
    pub(super) fn apply(&self, word: u32) -> u32 {
        let (tiles, shift) = self.out;
        self.class_of(word & !tiles | (word & tiles) >> shift)
    }

    /// The word of the new line's class, from a board whose blank is on the cell.
    #[inline(always)]
    pub(super) fn class_of(&self, board: u32) -> u32 {
        let (tiles, shift) = self.back;
        board & !tiles | (board & tiles) << shift
    }

    /// A word of the new line, without its blank.
    #[inline(always)]
    pub(super) fn tiles(&self, word: u32) -> u32 {
        word & self.below_blank | word >> 2 & !self.below_blank
    }
}

pub(super) struct Lines {
    pub size: Size,
    /// For each axis and cell, the turn onto that axis.
    turns: [[Turn; MAX_CELLS]; 2],
}

impl Lines {
    pub(super) fn new(size: Size) -> Self {
        let (width, height) = (size.width(), size.height());
        let mut turns = [[Turn::default(); MAX_CELLS]; 2];
        let [onto_row, onto_column] = &mut turns;
        for cell in 0..size.cells() {
            let (x, y) = size.xy(cell);
            let in_row = |xs: Range<usize>| (xs.map(|x| 3 << (2 * (y * width + x))).sum(), 2);
            let in_column = |ys: Range<usize>| (ys.map(|y| 3 << (2 * (y * width + x))).sum(), 2 * width as u32);
            let below = |cell: usize| (1 << (2 * cell)) - 1;
            onto_row[cell] =
                Turn { out: in_column(1..y + 1), back: in_row(0..x), below_blank: below(y * width), line: y };
            onto_column[cell] =
                Turn { out: in_row(1..x + 1), back: in_column(0..y), below_blank: below(x), line: height + x };
        }
        Self { size, turns }
    }

    #[inline(always)]
    pub(super) fn onto(&self, axis: Axis, cell: usize) -> &Turn {
        &self.turns[axis as usize][cell]
    }

    pub(super) fn along(&self, axis: Axis) -> Range<usize> {
        let (width, height) = (self.size.width(), self.size.height());
        if axis == Axis::Row { 0..height } else { height..height + width }
    }

    /// The turns off a line, one for each of its cells.
    pub(super) fn off(&self, line: usize) -> Vec<Turn> {
        let (width, height) = (self.size.width(), self.size.height());
        match line.checked_sub(height) {
            None => (0..width).map(|x| *self.onto(Axis::Column, line * width + x)).collect(),
            Some(x) => (0..height).map(|y| *self.onto(Axis::Row, y * width + x)).collect(),
        }
    }

    /// The word of a line's class, from its tiles alone.
    #[inline(always)]
    pub(super) fn word(&self, line: usize, tiles: u32) -> u32 {
        let blank = line.checked_sub(self.size.height()).unwrap_or(line * self.size.width());
        let below = (1 << (2 * blank)) - 1;
        tiles & below | (tiles & !below) << 2
    }
}
