//! What a table will cost, worked out before any of it is built.

use super::{Blocks, Entries, ORDERED_TILES, Orders, Pattern, lanes::Packing, orders::LANE_BITS};
use parking_lot::Mutex;
use std::collections::BTreeMap;

pub(super) const DISK_BYTES_PER_SECOND: f64 = 4e8;

/// The bytes of one block in an array of what is seen, and in an array of values.
pub(super) fn block_bytes(pattern: Pattern) -> [u64; 2] {
    let orders = Orders::count_for(pattern.tiles());
    let seen = 4 * Packing::new(orders / LANE_BITS).words();
    [seen, if pattern.entries.is_bits() { seen } else { orders }].map(|bytes| bytes as u64)
}

/// How many of the four arrays stay in memory, given their sizes, and the bytes that are then left.
pub(super) fn residency(array_bytes: [u64; 4], room: u64) -> (usize, u64) {
    let first = |count: usize| array_bytes[..count].iter().sum::<u64>();
    let reserve = (room / 4).min(256 << 20);
    let count = (0..=4).rfind(|&count| first(count) + if count == 4 { 0 } else { reserve } <= room).unwrap_or(0);
    (count, room - first(count))
}

/// Estimates for one table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub blocks: u64,
    pub entries: u64,
    pub file_bytes: u64,
    /// The numbering of blocks, which tables with as many tiles share.
    pub index_bytes: u64,
    /// The memory of a build that never touches the disk.
    pub build_bytes: u64,
    /// The memory of a build that spills all it can.
    pub least_build_bytes: u64,
    /// Processor time.
    pub build_seconds: f64,
    array_bytes: [u64; 4],
    layers: u64,
}

impl Cost {
    /// The sizes of the arrays that a build within `memory` keeps on disk, each with its index.
    fn spilled(&self, memory: u64) -> impl Iterator<Item = (usize, u64)> {
        let (resident, _) = residency(self.array_bytes, memory.saturating_sub(self.least_build_bytes));
        self.array_bytes.into_iter().enumerate().skip(if self.build_bytes <= memory { 4 } else { resident })
    }

    /// The most that a work folder holds: a checkpoint, the next one, and one array of each kind being rewritten.
    pub(crate) fn work_disk_bytes(&self, memory: u64) -> u64 {
        let rewritten: u64 = self.spilled(memory).filter(|(array, _)| array % 2 == 1).map(|(_, bytes)| bytes).sum();
        2 * self.array_bytes.iter().sum::<u64>() + rewritten
    }

    /// On the threads of the current pool.
    pub(crate) fn wall_seconds(&self, memory: u64) -> f64 {
        self.build_seconds / rayon::current_num_threads() as f64 + self.spill_seconds(memory)
    }

    /// The wait for the disk that spilling adds.
    pub(crate) fn spill_seconds(&self, memory: u64) -> f64 {
        // Passes in every four layers: what is seen is rewritten twice and pulled from several times over.
        let traffic: u64 = self.spilled(memory).map(|(array, bytes)| bytes * if array < 2 { 12 } else { 1 }).sum();
        (traffic * self.layers / 4) as f64 / DISK_BYTES_PER_SECOND
    }
}

impl Pattern {
    fn placement_count(self) -> u64 {
        self.subset_count(self.tiles().min(ORDERED_TILES)) * if self.has_ninth() { self.size.cells() as u64 } else { 1 }
    }

    fn subset_count(self, tiles: usize) -> u64 {
        (0..tiles as u64).fold(1, |count, taken| count * (self.size.cells() as u64 - taken) / (taken + 1))
    }

    fn block_estimate(self) -> u64 {
        // A catalogue asks for the same few numbers hundreds of times.
        static KNOWN: Mutex<BTreeMap<(usize, usize, usize, bool), u64>> = Mutex::new(BTreeMap::new());
        let key = (self.size.width(), self.size.height(), self.tiles(), self.entries.ignores_blank());
        *KNOWN.lock().entry(key).or_insert_with(|| self.sample_blocks())
    }

    /// The number of blocks, or slightly more: exact for small patterns, else from an even sample.
    fn sample_blocks(self) -> u64 {
        const SAMPLE: u64 = 500;
        let (cells, tiles, count) = (self.size.cells(), self.tiles(), self.subset_count(self.tiles()));
        let (grid, mut regions) = (self.grid(), Vec::new());
        let regions_of = |occupied| {
            grid.regions(occupied, &mut regions);
            regions.len() as u64
        };
        if count <= SAMPLE {
            return grid.placements(tiles).map(regions_of).sum();
        }
        let draw = |seed: u64| {
            let mut draws =
                (0u64..).map(|turn| crate::runtime::store::checksum(bytemuck::bytes_of(&[seed, turn])) % cells as u64);
            let mut occupied = 0u64;
            while (occupied.count_ones() as usize) < tiles {
                occupied |= draws.next().map_or(0, |cell| 1 << cell);
            }
            occupied
        };
        // Any of nine occupied cells may hold the ninth tile.
        let placements = if self.has_ninth() { count * tiles as u64 } else { count };
        (0..SAMPLE).map(draw).map(regions_of).sum::<u64>() * placements / SAMPLE * 21 / 20
    }

    pub(crate) fn cost(self) -> Cost {
        let (blocks, orders, tiles) =
            (self.block_estimate(), Orders::count_for(self.tiles()) as u64, self.tiles() as u64);
        let entries = orders * if self.entries == Entries::PlainBytes { self.placement_count() } else { blocks };
        let index_bytes = 18 * self.placement_count() + (16 << Blocks::half(self)) + (256 << 10);
        let [seen, values] = block_bytes(self).map(|bytes| bytes * blocks.div_ceil(2));
        // The edges and what is kept of each block, the shifts, and the least buffers.
        let least_build_bytes =
            index_bytes + blocks * (8 * tiles + 20) + orders * 100 + 24 * blocks.div_ceil(8) + (1 << 20);
        // Nanoseconds an entry and a block, fitted to builds of 4x4 and 5x5 tables.
        let per_entry = if self.entries.is_bits() { 3.0 } else { 6.0 };
        Cost {
            blocks,
            entries,
            file_bytes: if self.entries.is_bits() { blocks.next_multiple_of(32) * orders / 8 } else { entries },
            index_bytes,
            build_bytes: least_build_bytes + 2 * (seen + values),
            least_build_bytes,
            build_seconds: blocks as f64 * (orders as f64 * per_entry + 4000.0) * 1e-9,
            array_bytes: [seen, seen, values, values],
            layers: tiles * (self.size.width() + self.size.height()) as u64 * 7 / 8,
        }
    }
}
