//! Partitions of a board's tiles into patterns.

use super::grid::{Grid, cells_of};
use crate::{Size, tiles::Symmetry};

/// Disjoint sets of goal cells that cover every tile, each as a mask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partition(Vec<u64>);

impl Partition {
    pub(crate) fn new(masks: impl IntoIterator<Item = u64>) -> Self {
        let mut masks: Vec<u64> = masks.into_iter().filter(|&mask| mask != 0).collect();
        masks.sort_unstable();
        Self(masks)
    }

    /// Compact patterns of nearly equal size, for a blank on cell 0: equal stretches of a path that snakes through
    /// bands of two or three rows.
    pub(crate) fn banded(size: Size, count: usize) -> Self {
        let mut path: Vec<usize> = (1..size.cells()).collect();
        path.sort_by_key(|&cell| {
            let (x, y) = size.xy(cell);
            let band = (y / 2).min(size.height() / 2 - 1);
            (band, if band.is_multiple_of(2) { x } else { size.width() - 1 - x }, y)
        });
        let mut masks = vec![0; count];
        for (from_end, cell) in path.iter().rev().enumerate() {
            masks[from_end * count / path.len()] |= 1 << cell;
        }
        Self::new(masks)
    }

    pub(crate) fn patterns(&self) -> &[u64] {
        &self.0
    }

    /// Whether each cell but `home` is in exactly one pattern, and nothing else is in any.
    pub(super) fn covers_once(&self, size: Size, home: usize) -> bool {
        let disjoint_union = self.0.iter().try_fold(1 << home, |all, mask| (all & mask == 0).then_some(all | mask));
        disjoint_union == Some((1 << size.cells()) - 1)
    }

    pub(crate) fn largest(&self) -> usize {
        self.0.iter().map(|mask| mask.count_ones() as usize).max().unwrap_or(0)
    }

    pub(crate) fn image(&self, size: Size, symmetry: Symmetry) -> Self {
        Self::new(self.0.iter().map(|&mask| image_of(mask, size, symmetry)))
    }

    /// For a blank on `new` in place of `old`. A pattern next to `old` takes that cell if it has room.
    pub(crate) fn rehomed(&self, size: Size, old: usize, new: usize) -> Self {
        let Some(loser) = self.0.iter().position(|mask| mask >> new & 1 == 1) else { return self.clone() };
        let mut masks = self.0.clone();
        masks[loser] ^= 1 << new;
        let beside = Grid::new(size).around(1 << old);
        let has_room = |mask: &u64| mask & beside != 0 && (mask.count_ones() as usize) < self.largest();
        let taker = masks.iter().position(has_room).unwrap_or(loser);
        masks[taker] |= 1 << old;
        Self::new(masks)
    }
}

pub(crate) fn image_of(mask: u64, size: Size, symmetry: Symmetry) -> u64 {
    cells_of(mask).map(|cell| 1 << symmetry.cell(size, cell)).sum()
}
