//! The layout of one table.

use super::{
    axis::Axis,
    colouring::{Colouring, Ranks},
    lines::{Lines, Turn},
};

/// Where each class has its bit: line by line, and within a line by rank.
pub(super) struct Index {
    pub colouring: Colouring,
    pub lines: Lines,
    pub ranks: Ranks,
    /// A whole number of words.
    pub line_bits: usize,
}

impl Index {
    #[inline(always)]
    pub(super) fn of(&self, turn: &Turn, word: u32) -> usize {
        turn.line * self.line_bits + self.ranks.of(turn.tiles(word))
    }

    pub(super) fn of_goal(&self) -> usize {
        let turn = self.lines.onto(Axis::Row, self.colouring.home);
        self.of(turn, turn.class_of(self.colouring.paint(0..self.lines.size.cells())))
    }
}
