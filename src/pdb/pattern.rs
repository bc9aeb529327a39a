//! What a table is a table of, and what it will cost.

use super::{
    Blocks, Orders,
    blocks::{Grid, cells_of, placements},
};
use crate::{Size, tiles::Symmetry};
use serde_json::{Value, json};

/// How a table stores its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entries {
    /// Bit 1 of the value, for each blank region.
    ZeroAwareBits,
    /// One byte: the least value over all blank regions, as Korf and Felner stored it.
    PlainBytes,
}

/// A set of tiles, named by their goal cells. A tile's id is its rank in the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub size: Size,
    pub goal_cells: u64,
    /// The lowest cell of the free region that holds the blank in the goal.
    pub blank: usize,
    pub entries: Entries,
}

impl Pattern {
    /// The least of the pattern's symmetric images, so that they all share a table, and the symmetry that leads to it.
    pub(crate) fn canonical(size: Size, goal_cells: u64, home: usize, entries: Entries) -> (Self, Symmetry) {
        let image = |symmetry: Symmetry| {
            let goal_cells = cells_of(goal_cells).map(|cell| 1 << symmetry.cell(size, cell)).sum();
            let blank = Grid::new(size).region(goal_cells, symmetry.cell(size, home)).trailing_zeros() as usize;
            (Self { size, goal_cells, blank, entries }, symmetry)
        };
        let least = Symmetry::of(size).map(image).min_by_key(|(pattern, _)| (pattern.goal_cells, pattern.blank));
        least.expect("the identity is a symmetry")
    }

    pub(crate) fn tiles(self) -> usize {
        self.goal_cells.count_ones() as usize
    }

    /// The cells at an odd distance from cell 0. A value's parity is that of the tiles that enter or leave them.
    pub(super) fn dark_cells(self) -> u64 {
        (0..self.size.cells()).map(|cell| ((self.size.distance(0, cell) & 1) as u64) << cell).sum()
    }

    pub(crate) fn file_name(self) -> String {
        let kind = if self.entries == Entries::ZeroAwareBits { "bits" } else { "bytes" };
        format!("tiles-{}-{:x}-{}-{kind}.v1.table", self.size, self.goal_cells, self.blank)
    }

    /// The description in the file's header.
    pub(super) fn about(self) -> Value {
        json!({
                   "size": self.size.to_string(),
                   "goal_cells": cells_of(self.goal_cells).collect::<Vec<_>>(),
                   "blank": self.blank,
        "rows": if self.entries == Entries::ZeroAwareBits { "orders" } else { "placements" },
                   "entries": if self.entries == Entries::ZeroAwareBits { "zero-aware bits" } else { "plain bytes" },
               })
    }

    pub(super) fn placement_count(self) -> u64 {
        (0..self.tiles() as u64).fold(1, |count, taken| count * (self.size.cells() as u64 - taken) / (taken + 1))
    }

    /// The number of blocks, or slightly more: exact for small patterns, else from an even sample.
    fn block_estimate(self) -> u64 {
        const SAMPLE: u64 = 500;
        let (cells, tiles, count) = (self.size.cells(), self.tiles(), self.placement_count());
        let (grid, mut regions) = (Grid::new(self.size), Vec::new());
        let regions_of = |occupied| {
            grid.regions(occupied, &mut regions);
            regions.len() as u64
        };
        if count <= SAMPLE {
            return placements(cells, tiles).map(regions_of).sum();
        }
        let draw = |seed: u64| {
            let mut draws =
                (0u64..).map(|turn| crate::store::checksum(bytemuck::bytes_of(&[seed, turn])) % cells as u64);
            let mut occupied = 0u64;
            while (occupied.count_ones() as usize) < tiles {
                occupied |= draws.next().map_or(0, |cell| 1 << cell);
            }
            occupied
        };
        (0..SAMPLE).map(draw).map(regions_of).sum::<u64>() * count / SAMPLE * 21 / 20
    }

    pub(crate) fn cost(self) -> Cost {
        let (blocks, orders) = (self.block_estimate(), Orders::count_for(self.tiles()) as u64);
        let file_bytes = match self.entries {
            Entries::ZeroAwareBits => blocks.next_multiple_of(32) * orders / 8,
            Entries::PlainBytes => self.placement_count() * orders,
        };
        // Nanoseconds an entry and a block, fitted to builds of 4x4 and 5x5 tables.
        let per_entry = if self.entries == Entries::ZeroAwareBits { 3.0 } else { 6.0 };
        Cost {
            file_bytes,
            index_bytes: 10 * self.placement_count() + (8 << Blocks::half(self.size.cells())) + (256 << 10),
            // Two bitsets at 32 bits a lane, less the table that replaces one; the edges; and one layer's slices.
            build_bytes: blocks * (orders * 5 / 24 + 16 * self.tiles() as u64 + 64),
            build_seconds: blocks as f64 * (orders as f64 * per_entry + 4000.0) * 1e-9,
        }
    }
}

/// Estimates for one table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub file_bytes: u64,
    /// The numbering of blocks, which tables with as many tiles share.
    pub index_bytes: u64,
    /// Needed on top of the others while it is built.
    pub build_bytes: u64,
    /// Processor time.
    pub build_seconds: f64,
}
