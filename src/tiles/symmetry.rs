//! The eight ways to turn or mirror a board.

use super::{Move, Size};

/// Mirrors left to right, then top to bottom, then swaps rows with columns, each if set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symmetry {
    flip_x: bool,
    flip_y: bool,
    transpose: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { flip_x: bits & 1 != 0, flip_y: bits & 2 != 0, transpose: bits & 4 != 0 })
    }

    /// Those that map a board of this size onto itself.
    pub(crate) fn of(size: Size) -> impl Iterator<Item = Self> {
        Self::all().filter(move |symmetry| symmetry.size(size) == size)
    }

    /// Those that also leave `cell` in place. They keep every distance to a goal whose blank is there.
    pub(crate) fn fixing(size: Size, cell: usize) -> impl Iterator<Item = Self> {
        Self::of(size).filter(move |symmetry| symmetry.cell(size, cell) == cell)
    }

    /// The first of those that map the board onto itself and bring `cell` to its lowest image.
    pub(crate) fn to_lowest(size: Size, cell: usize) -> Self {
        Self::of(size).min_by_key(|symmetry| symmetry.cell(size, cell)).unwrap_or_default()
    }

    pub(crate) fn inverse(self) -> Self {
        if self.transpose { Self { flip_x: self.flip_y, flip_y: self.flip_x, ..self } } else { self }
    }

    /// The size of the image.
    pub(crate) fn size(self, size: Size) -> Size {
        if self.transpose { size.transposed() } else { size }
    }

    /// Where a cell of a board of `size` lands in the image.
    pub(crate) fn cell(self, size: Size, cell: usize) -> usize {
        let (x, y) = size.xy(cell);
        let x = if self.flip_x { size.width() - 1 - x } else { x };
        let y = if self.flip_y { size.height() - 1 - y } else { y };
        if self.transpose { x * size.height() + y } else { y * size.width() + x }
    }

    /// The same move, seen in the image.
    pub(crate) fn step(self, step: Move) -> Move {
        let flipped = if matches!(step, Move::Left | Move::Right) { self.flip_x } else { self.flip_y };
        let step = if flipped { step.opposite() } else { step };
        if self.transpose { Move::ALL[step as usize ^ 1] } else { step }
    }
}
