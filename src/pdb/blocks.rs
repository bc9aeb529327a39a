//! The numbering of blocks: sets of occupied cells in rising order, and within each its free regions,
//! the largest first and then by lowest cell.

use crate::{Size, tiles::Packed};
use hashbrown::HashMap;

/// Sets of cells as bit masks.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    width: usize,
    all: u64,
    first_column: u64,
}

impl Grid {
    pub(super) fn new(size: Size) -> Self {
        let first_column = (0..size.height()).map(|row| 1 << (row * size.width())).sum();
        Self { width: size.width(), all: (1 << size.cells()) - 1, first_column }
    }

    /// The cells next to any of `cells`.
    #[inline(always)]
    pub(super) fn around(self, cells: u64) -> u64 {
        let sideways = cells << 1 & !self.first_column | (cells & !self.first_column) >> 1;
        (sideways | cells << self.width | cells >> self.width) & self.all
    }

    /// The free cells that the blank can reach from `cell` without moving an occupied one.
    #[inline(always)]
    pub(super) fn region(self, occupied: u64, cell: usize) -> u64 {
        let mut region = 1 << cell;
        loop {
            let grown = region | self.around(region) & !occupied;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// Puts the free regions into `regions`, in block order.
    pub(super) fn regions(self, occupied: u64, regions: &mut Vec<u64>) {
        regions.clear();
        let mut left = self.all & !occupied;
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
pub(super) fn cells_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        cell
    })
}

/// Every set of `tiles` cells out of `cells`, in rising order.
pub(super) fn placements(cells: usize, tiles: usize) -> impl Iterator<Item = u64> {
    let next = |&mask: &u64| {
        let carried = mask + (mask & mask.wrapping_neg());
        Some(carried | (mask ^ carried) >> 2 >> mask.trailing_zeros())
    };
    std::iter::successors(Some((1 << tiles) - 1), next).take_while(move |&mask| mask < 1 << cells)
}

#[derive(Clone, Copy)]
struct Placement {
    first_block: u32,
    /// Where `region_maps` gives the region of each cell.
    region_map: u32,
}

/// The blocks of all patterns with one number of tiles on one board.
pub(crate) struct Blocks {
    pub(super) grid: Grid,
    /// A placement's rank is the sum of a term for the cells below `half` and one for the rest.
    half: usize,
    low_ranks: Vec<u32>,
    high_ranks: Vec<u32>,
    /// Ends with one spare, whose first block is the number of blocks.
    placements: Vec<Placement>,
    /// Only the small regions show in a map, so few maps serve all placements and they stay in the cache.
    region_maps: Vec<u8>,
    /// On boards of up to 16 cells, the block at `16 * occupied + blank`. Otherwise empty.
    pub direct: Vec<u16>,
}

impl Blocks {
    pub(super) fn new(size: Size, tiles: usize) -> Self {
        let (grid, cells) = (Grid::new(size), size.cells());
        let half = cells / 2;
        let mut blocks = Self {
            grid,
            half,
            low_ranks: vec![0; 1 << half],
            high_ranks: vec![u32::MAX; 1 << (cells - half)],
            placements: Vec::new(),
            region_maps: vec![0; cells],
            direct: vec![0; if cells <= Packed::MAX_CELLS { 16 << cells } else { 0 }],
        };
        let (mut regions, mut known_maps) = (Vec::new(), HashMap::new());
        let mut first_block = 0;
        for (rank, occupied) in (0..).zip(placements(cells, tiles)) {
            let first_rank = &mut blocks.high_ranks[(occupied >> half) as usize];
            *first_rank = rank.min(*first_rank);
            blocks.low_ranks[occupied as usize & ((1 << half) - 1)] = rank - *first_rank;
            grid.regions(occupied, &mut regions);
            let numbered =
                || (0..).zip(&regions).flat_map(|(number, &region)| cells_of(region).map(move |cell| (cell, number)));
            let pockets = regions[1..].iter().fold(0, |all, region| all | region);
            let region_map = *known_maps.entry(pockets).or_insert_with(|| {
                let at = blocks.region_maps.len();
                blocks.region_maps.resize(at + cells, 0);
                numbered().for_each(|(cell, number)| blocks.region_maps[at + cell] = number);
                at as u32
            });
            if !blocks.direct.is_empty() {
                let row = &mut blocks.direct[16 * occupied as usize..];
                numbered().for_each(|(cell, number)| row[cell] = first_block as u16 + u16::from(number));
            }
            blocks.placements.push(Placement { first_block, region_map });
            first_block += regions.len() as u32;
        }
        blocks.placements.push(Placement { first_block, region_map: 0 });
        assert!(blocks.direct.is_empty() || first_block <= 1 << 16, "block numbers of small boards fit 16 bits");
        blocks
    }

    pub(crate) fn count(&self) -> usize {
        self.first_block(self.placement_count())
    }

    pub(super) fn placement_count(&self) -> usize {
        self.placements.len() - 1
    }

    pub(super) fn first_block(&self, placement: usize) -> usize {
        self.placements[placement].first_block as usize
    }

    #[inline(always)]
    pub(super) fn placement(&self, occupied: u64) -> usize {
        let (high, low) = (occupied >> self.half, occupied & ((1 << self.half) - 1));
        self.high_ranks[high as usize] as usize + self.low_ranks[low as usize] as usize
    }

    /// Less than [`Blocks::count`], when `occupied` has the right number of cells and `blank` is free.
    #[inline(always)]
    pub(crate) fn block(&self, occupied: u64, blank: usize) -> usize {
        let Placement { first_block, region_map } = self.placements[self.placement(occupied)];
        first_block as usize + usize::from(self.region_maps[region_map as usize + blank])
    }
}
