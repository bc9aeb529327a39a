//! The shape of a board. Cells are numbered row by row from the first printed row.

use super::Move;
use crate::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

/// A board's width and height. It prints as, parses from and is serialised as `4x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    /// The most cells that a board may have.
    pub const MAX_CELLS: usize = 1 << 24;

    /// A size with at least one cell and at most [`Size::MAX_CELLS`].
    ///
    /// # Errors
    /// [`Error::Input`] for fewer cells, and [`Error::Limit`] for more.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        match width.checked_mul(height) {
            Some(0) => Err(Error::input(format!("size {width}x{height}"), "a board needs at least one cell")),
            Some(..=Self::MAX_CELLS) => Ok(Self { width, height }),
            _ => Err(Error::Limit(format!("a {width}x{height} board is past the limit of {} cells", Self::MAX_CELLS))),
        }
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height
    }

    /// The number of cells, the blank's included.
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    pub(crate) fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    /// A cell's column and row.
    pub(crate) fn xy(self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// The cell next to `cell` in a direction, unless that is off the board.
    pub(crate) fn step(self, cell: usize, direction: Move) -> Option<usize> {
        match direction {
            Move::Up => cell.checked_sub(self.width),
            Move::Left => (!cell.is_multiple_of(self.width)).then(|| cell - 1),
            Move::Right => (!(cell + 1).is_multiple_of(self.width)).then_some(cell + 1),
            Move::Down => (cell + self.width < self.cells()).then_some(cell + self.width),
        }
    }

    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        Move::ALL.into_iter().filter_map(move |direction| self.step(cell, direction))
    }

    /// The Manhattan distance between two cells.
    pub(crate) fn distance(self, a: usize, b: usize) -> usize {
        let ((ax, ay), (bx, by)) = (self.xy(a), self.xy(b));
        ax.abs_diff(bx) + ay.abs_diff(by)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text.split_once(['x', 'X', '×']).map(|(w, h)| (w.trim().parse(), h.trim().parse()));
        match sides {
            Some((Ok(width), Ok(height))) => Self::new(width, height),
            _ => Err(Error::input(format!("size {text:?}"), "expected width by height, such as 4x4")),
        }
    }
}
