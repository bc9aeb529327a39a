//! Sets of cells as bit masks: their neighbours, and the regions that they leave free.

use super::{ORDERED_TILES, Word};
use crate::Size;

/// The shape of a board, for work on masks of its cells.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    width: usize,
    all: u64,
    first_column: u64,
    /// Makes all free cells one region.
    ignores_blank: bool,
    /// How far above its cell a placement has a ninth tile's bit, or 0 if it has no such tile.
    lift: u8,
}

impl Grid {
    pub(crate) fn new(size: Size) -> Self {
        let first_column = (0..size.height()).map(|row| 1 << (row * size.width())).sum();
        Self { width: size.width(), all: (1 << size.cells()) - 1, first_column, ignores_blank: false, lift: 0 }
    }

    /// For the placements of this many tiles. A *placement* is a set of occupied cells, as a [`Word`] has it.
    pub(super) fn for_pattern(self, tiles: usize, ignores_blank: bool) -> Self {
        Self { ignores_blank, lift: if tiles > ORDERED_TILES { Word::NINTH_AT } else { 0 }, ..self }
    }

    /// The cells that a placement occupies.
    #[inline(always)]
    pub(super) fn occupied(self, placement: u64) -> u64 {
        (placement | placement >> self.lift) & self.all
    }

    /// Every placement of this many tiles, in rising order. Some put a ninth tile on an occupied cell, and have no regions.
    pub(super) fn placements(self, tiles: usize) -> impl Iterator<Item = u64> {
        let cells = self.all.count_ones() as usize;
        let ninths = (0..if self.lift == 0 { 1 } else { cells })
            .map(move |cell| u64::from(self.lift > 0) << (cell + usize::from(self.lift)));
        ninths
            .flat_map(move |ninth| subsets(cells, tiles.min(ORDERED_TILES)).map(move |first_eight| first_eight | ninth))
    }

    /// The cells next to any of `cells`.
    #[inline(always)]
    pub(crate) fn around(self, cells: u64) -> u64 {
        let sideways = cells << 1 & !self.first_column | (cells & !self.first_column) >> 1;
        (sideways | cells << self.width | cells >> self.width) & self.all
    }

    /// The free cells that the blank can reach from `cell` without moving an occupied one.
    #[inline(always)]
    pub(crate) fn region(self, placement: u64, cell: usize) -> u64 {
        let occupied = self.occupied(placement);
        let mut region = if self.ignores_blank { self.all & !occupied } else { 1 << cell };
        loop {
            let grown = region | self.around(region) & !occupied;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// Each move of a tile into `region`: the cell that it leaves, the one that it enters, and the placement after it.
    pub(super) fn moves(self, placement: u64, region: u64) -> impl Iterator<Item = (usize, usize, u64)> {
        cells_of(self.occupied(placement) & self.around(region)).flat_map(move |from| {
            let lift = if placement >> from & 1 == 1 { 0 } else { self.lift };
            cells_of(self.around(1 << from) & region)
                .map(move |to| (from, to, placement ^ (1 << from | 1 << to) << lift))
        })
    }

    /// Puts the free regions into `regions`, in block order.
    pub(super) fn regions(self, placement: u64, regions: &mut Vec<u64>) {
        regions.clear();
        let occupied = self.occupied(placement);
        let mut left = if occupied.count_ones() == placement.count_ones() { self.all & !occupied } else { 0 };
        while left != 0 {
            let region = self.region(occupied, left.trailing_zeros() as usize);
            regions.push(region);
            left &= !region;
        }
        regions.sort_by_key(|region| region.count_zeros());
    }
}

/// The cells of a mask, lowest first.
#[inline(always)]
pub(crate) fn cells_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        cell
    })
}

/// Every set of `tiles` cells out of `cells`, in rising order.
fn subsets(cells: usize, tiles: usize) -> impl Iterator<Item = u64> {
    let next = |&mask: &u64| {
        let carried = mask + (mask & mask.wrapping_neg());
        Some(carried | (mask ^ carried) >> 2 >> mask.trailing_zeros())
    };
    std::iter::successors(Some((1 << tiles) - 1), next).take_while(move |&mask| mask < 1 << cells)
}
