//! Searching from the goal to the board.
//!
//! With each tile labelled by its cell on the board, that is an ordinary search toward a goal whose blank is elsewhere.
//! The distance is the same, but the tree can be several times smaller or larger.

use crate::{
    Size,
    tiles::{Symmetry, ida::slice::Path},
};

/// A board's backward search, mirrored so that few cells ever serve as the blank's goal.
pub(super) struct Reversal {
    /// Where the search starts.
    pub labels: Vec<u32>,
    /// The blank's goal cell and label.
    pub home: usize,
    symmetry: Symmetry,
}

impl Reversal {
    /// For the board with these labels, whose blank has the label `home`.
    pub(super) fn new(size: Size, home: usize, labels: &[u32]) -> Self {
        let blank = labels.iter().position(|&label| label as usize == home).expect("a board has a blank");
        let symmetry = Symmetry::to_lowest(size, blank);
        let mut inverse = vec![0; labels.len()];
        for (cell, &label) in labels.iter().enumerate() {
            inverse[symmetry.cell(size, label as usize)] = symmetry.cell(size, cell) as u32;
        }
        Self { labels: inverse, home: symmetry.cell(size, blank), symmetry }
    }

    /// The board's solution, from one of the backward search.
    pub(super) fn forward(&self, solution: &Path) -> Path {
        let undo = self.symmetry.inverse();
        Path(solution.0.iter().rev().map(|&step| undo.step(step).opposite()).collect())
    }
}
