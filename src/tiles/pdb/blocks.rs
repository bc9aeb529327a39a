//! The numbering of blocks: sets of occupied cells in rising order, and within each its free regions,
//! the largest first and then by lowest cell.

use super::{
    Entries, HISTOGRAM_BYTES, MAX_TILES, Orders, Pattern, Word,
    grid::{Grid, cells_of},
};
use crate::tiles::Packed;
use hashbrown::HashMap;
use std::sync::Arc;

/// A set of occupied cells: the number of its first block in the low bits, and above that its regions.
///
/// On boards of up to 16 cells, 16 bits of block are followed by three bits of region for each cell.
/// On larger ones, and with a ninth tile, 32 bits of block are followed by the offset of a map from cell to region.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Placement(u64);

impl Placement {
    #[inline(always)]
    pub(crate) fn small_block(self, blank: u8) -> usize {
        usize::from(self.0 as u16) + (self.0 >> (16 + 3 * blank) & 7) as usize
    }

    pub(super) fn small_regions(self) -> u64 {
        self.0 >> 16
    }

    #[inline(always)]
    pub(crate) fn first_and_map(self) -> (usize, usize) {
        (self.0 as u32 as usize, (self.0 >> 32) as usize)
    }
}

/// The blocks of all patterns with one number of tiles on one board.
pub(crate) struct Blocks {
    pub(super) grid: Grid,
    tiles: usize,
    pub is_small: bool,
    /// A placement's rank is the sum of a term for the cells below `half` and one for the rest.
    pub half: usize,
    pub low_ranks: Vec<u32>,
    pub high_ranks: Vec<u32>,
    /// Ends with one spare, whose first block is the number of blocks.
    pub placements: Vec<Placement>,
    /// Only the small regions show in a map, so few maps serve all placements and they stay in the cache.
    pub region_maps: Vec<u8>,
}

impl Blocks {
    pub(super) fn of(pattern: Pattern) -> Self {
        let (grid, cells, tiles) = (pattern.grid(), pattern.size.cells(), pattern.tiles());
        let (is_small, half) = (cells <= Packed::MAX_CELLS && !pattern.has_ninth(), Self::half(pattern));
        let high_bits = if pattern.has_ninth() { cells } else { cells.saturating_sub(half) };
        let mut blocks = Self {
            grid,
            tiles,
            is_small,
            half,
            low_ranks: vec![0; 1 << half],
            high_ranks: vec![u32::MAX; 1 << high_bits],
            placements: Vec::new(),
            region_maps: Vec::new(),
        };
        let (mut regions, mut known_maps) = (Vec::new(), HashMap::new());
        let mut first_block = 0;
        for (rank, occupied) in (0..).zip(grid.placements(tiles)) {
            let first_rank = &mut blocks.high_ranks[(occupied >> half) as usize];
            *first_rank = rank.min(*first_rank);
            blocks.low_ranks[occupied as usize & ((1 << half) - 1)] = rank - *first_rank;
            grid.regions(occupied, &mut regions);
            let smaller = regions.get(1..).unwrap_or_default();
            let numbered =
                || (1u8..).zip(smaller).flat_map(|(number, &region)| cells_of(region).map(move |cell| (cell, number)));
            let above = if is_small {
                numbered().map(|(cell, number)| u64::from(number) << (16 + 3 * cell)).sum()
            } else {
                *known_maps.entry(smaller.iter().sum::<u64>()).or_insert_with(|| {
                    let at = blocks.region_maps.len();
                    blocks.region_maps.resize(at + cells, 0);
                    numbered().for_each(|(cell, number)| blocks.region_maps[at + cell] = number);
                    (at as u64) << 32
                })
            };
            blocks.placements.push(Placement(first_block | above));

            first_block += regions.len() as u64;
        }
        blocks.placements.push(Placement(first_block));
        blocks.region_maps.resize(blocks.region_maps.len().next_multiple_of(4), 0);
        assert!(first_block < 1 << if is_small { 16 } else { 32 }, "block numbers fit their field");
        blocks
    }

    /// The `half` of blocks that are small.
    pub(crate) const SMALL_HALF: usize = Packed::MAX_CELLS / 2;

    pub(super) fn half(pattern: Pattern) -> usize {
        if pattern.has_ninth() { Word::NINTH_AT.into() } else { Self::SMALL_HALF.max(pattern.size.cells() / 2) }
    }

    pub(crate) fn count(&self) -> usize {
        self.first_block(self.placement_count())
    }

    /// The placement and the blank's region of each block.
    pub(super) fn states(&self) -> impl Iterator<Item = (u64, u64)> {
        self.grid.placements(self.tiles).flat_map(|occupied| {
            let mut regions = Vec::new();
            self.grid.regions(occupied, &mut regions);
            regions.into_iter().map(move |region| (occupied, region))
        })
    }

    /// The bytes of one order's row in a table of bits.
    pub(crate) fn row_bytes(&self) -> usize {
        self.count().div_ceil(32) * 4
    }

    /// The length of the table of a pattern that has these blocks.
    pub(super) fn payload_bytes(&self, pattern: Pattern) -> usize {
        let orders = Orders::count_for(pattern.tiles());
        match pattern.entries {
            Entries::ZeroAwareBits | Entries::PlainBits => self.row_bytes() * orders + HISTOGRAM_BYTES,
            Entries::ZeroAwareBytes | Entries::BlanklessBytes => self.count() * orders,
            Entries::PlainBytes => self.placement_count() * orders,
        }
    }

    pub(super) fn placement_count(&self) -> usize {
        self.placements.len() - 1
    }

    pub(super) fn first_block(&self, placement: usize) -> usize {
        let (first, _) = self.placements[placement].first_and_map();
        if self.is_small { first & 0xffff } else { first }
    }

    #[inline(always)]
    pub(super) fn placement(&self, occupied: u64) -> usize {
        let (high, low) = (occupied >> self.half, occupied & ((1 << self.half) - 1));
        self.high_ranks[high as usize] as usize + self.low_ranks[low as usize] as usize
    }

    /// Less than [`Blocks::count`], when `occupied` has the right number of cells and `blank` is free.
    #[inline(always)]
    pub(crate) fn block(&self, occupied: u64, blank: usize) -> usize {
        let placement = self.placements[self.placement(occupied)];
        let (first, map) = placement.first_and_map();
        if self.is_small {
            placement.small_block(blank as u8)
        } else {
            first + usize::from(self.region_maps[map + blank])
        }
    }
}

/// The numberings met so far among patterns of one board and one kind of entry, which differ only by the number of tiles.
#[derive(Default)]
pub(super) struct SharedBlocks([Option<Arc<Blocks>>; MAX_TILES + 1]);

impl SharedBlocks {
    pub(super) fn of(&mut self, pattern: Pattern) -> Arc<Blocks> {
        self.0[pattern.tiles()].get_or_insert_with(|| Arc::new(Blocks::of(pattern))).clone()
    }
}
