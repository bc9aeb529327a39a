//! A pattern database for part of a partial goal: a byte for each placement of some classes and each cell of the blank.
//! docs/partial-goals.md gives the format.

use super::{build, placement::Numbering};
use crate::{
    Control, Error, Result, Size,
    runtime::store::{Cache, Format, Stored, checksum},
    tiles::Symmetry,
};
use itertools::Itertools;
use serde_json::json;

const FORMAT: Format = Format { kind: "partial-goal-table", version: 1 };
/// A smaller table is built faster than a file is synced.
const LEAST_STORED_BYTES: u64 = 32 << 10;

/// Which moves a table counts.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub(super) enum Counted {
    #[strum(to_string = "stm")]
    SingleTile,
    #[strum(to_string = "mtm")]
    MultiTile,
    /// The single-tile moves of its own tiles. Such tables add up.
    #[strum(to_string = "additive")]
    OwnTiles,
}

/// What a table's distances lead to.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Pattern {
    pub size: Size,
    pub counted: Counted,
    /// The homes of each class, in the order of their lowest cells.
    pub homes: Vec<u64>,
    /// The cells on which the blank may end.
    pub blanks: u64,
}

impl Pattern {
    /// The image under a symmetry, and which of these classes each of the image's is.
    pub(super) fn image(&self, symmetry: Symmetry) -> (Self, Vec<usize>) {
        let image = |mask: u64| crate::tiles::pdb::image_of(mask, self.size, symmetry);
        let homes = self.homes.iter().map(|&homes| image(homes)).enumerate();
        let (order, homes) = homes.sorted_by_key(|(_, homes)| homes.trailing_zeros()).unzip();
        (Self { homes, blanks: image(self.blanks), ..*self }, order)
    }

    pub(super) fn numbering(&self) -> Numbering {
        Numbering::new(self.size.cells(), self.homes.iter().map(|homes| homes.count_ones() as usize))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.numbering().count().saturating_mul(self.size.cells() as u64)
    }

    /// A character a cell: a letter for each class, `_` where the blank may end, and else `.`.
    pub(super) fn drawing(&self) -> String {
        let mark = |cell: usize| match self.homes.iter().position(|homes| homes >> cell & 1 == 1) {
            Some(class) => char::from(b'a' + class as u8),
            None => ['.', '_'][(self.blanks >> cell & 1) as usize],
        };
        (0..self.size.cells()).map(mark).collect()
    }

    /// Its name in the cache, unless it is too small to keep.
    pub(super) fn file_name(&self) -> Option<String> {
        let (Self { size, counted, .. }, sum) = (self, checksum(self.drawing().as_bytes()));
        (self.bytes() >= LEAST_STORED_BYTES)
            .then(|| format!("partial-{size}-{counted}-{sum:016x}.v{}.table", FORMAT.version))
    }

    /// Loads its table, or builds it.
    pub(super) fn open(&self, cache: &Cache, control: &Control) -> Result<Stored> {
        let Some(name) = self.file_name() else { return build::distances(self, control).map(Stored::Unsaved) };
        let about = json!({ "size": self.size, "counted": self.counted.to_string(), "goal": self.drawing() });
        let stored = cache.load_or_build(&name, FORMAT, &about, control, || build::distances(self, control))?;
        if stored.bytes().len() as u64 != self.bytes().next_multiple_of(8) {
            return Err(Error::damaged(cache.dir().join(name), "its length does not fit its pattern; remove it"));
        }
        Ok(stored)
    }
}

/// The cells of a board of up to 64, for moving whole sets of them.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    width: usize,
    pub all: u64,
    /// The cells that are not in the first column, and those that are not in the last.
    inner: [u64; 2],
}

impl Grid {
    pub(super) fn new(size: Size) -> Self {
        let outside =
            |column: usize| (0..size.cells()).filter(|cell| cell % size.width() != column).map(|cell| 1 << cell).sum();
        Self { width: size.width(), all: u64::MAX >> (64 - size.cells()), inner: [0, size.width() - 1].map(outside) }
    }

    /// The cells that are next to one of these.
    #[inline(always)]
    pub(super) fn around(self, cells: u64) -> u64 {
        let vertical = cells.unbounded_shr(self.width as u32) | cells.unbounded_shl(self.width as u32);
        ((cells & self.inner[0]) >> 1 | (cells & self.inner[1]) << 1 | vertical) & self.all
    }
}
