//! The partial goals that have names. All are parts or colourings of [`Board::blank_last`].

use crate::{Board, Result, Size};

impl Board {
    /// The goal that asks only for the cells whose column and row pass the test.
    pub(crate) fn stage(size: Size, is_asked: impl Fn(usize, usize) -> bool) -> Result<Self> {
        let label = |cell: usize| match size.xy(cell) {
            (x, y) if is_asked(x, y) => ((cell + 1) % size.cells()) as u32,
            _ => Self::ANY,
        };
        Self::check_partial_size(size)?;
        Self::with_labels(size, (0..size.cells()).map(label).collect())
    }

    /// The goal that gives each column and row a colour, from 0, and has the blank last.
    pub(crate) fn colouring(size: Size, colour: impl Fn(usize, usize) -> usize) -> Result<Self> {
        Self::check_partial_size(size)?;
        let label = |(x, y)| 1 + colour(x, y) as u32;
        let labels = (0..size.cells() - 1).map(|cell| label(size.xy(cell))).chain([0]);
        Self::with_labels(size, labels.collect()).map(Self::into_colouring)
    }
}
