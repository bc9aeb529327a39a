//! Builds a table by breadth-first search over blocks, each a bitset of orders.
//!
//! A move flips the parity of the occupied cells' colours on a chessboard. So each layer reads only the
//! blocks of one parity and writes only the others, and threads need no locks: a block pulls from its neighbours.

use super::{
    Blocks, Entries, Orders, Pattern,
    blocks::{cells_of, placements},
    orders::LANE_BITS,
    shift::{Shift, or_into},
};
use crate::{
    Control, Result,
    cpu::{self, Level},
    job::Progress,
    store::Buffer,
};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A move into a block: the shift's index in the top six bits, and the block that it comes from below.
type Edge = u32;
const SOURCE_BITS: u32 = 26;
/// Roughly the entries that one task handles between looks at the clock.
const TASK_ENTRIES: usize = 1 << 20;

pub(super) fn payload_bytes(pattern: Pattern, blocks: &Blocks) -> usize {
    let orders = Orders::count_for(pattern.tiles());
    let bytes = match pattern.entries {
        Entries::ZeroAwareBits => blocks.row_bytes() * orders,
        Entries::PlainBytes => blocks.placement_count() * orders,
    };
    bytes.next_multiple_of(8)
}

/// One set of occupied cells, with the blocks and the part of the table that belong to it.
struct Target<'a> {
    first_block: usize,
    seen: &'a mut [u32],
    grew: &'a mut [bool],
    /// A byte an order, or for a table of bits the same layout as `seen`.
    values: &'a mut [u8],
}

struct Graph {
    entries: Entries,
    lanes: usize,
    shifts: Vec<Shift>,
    edges: Vec<Edge>,
    first_edge: Vec<u32>,
}

pub(super) fn build(pattern: Pattern, blocks: &Blocks, level: Level, control: &Control) -> Result<Buffer> {
    let orders = Orders::of(pattern.tiles());
    let graph = Graph::new(pattern, blocks, control)?;
    let bitset_words = (blocks.count() * orders.lanes).div_ceil(2);
    let is_plain = pattern.entries == Entries::PlainBytes;
    let mut values = Buffer::zeroed(if is_plain { payload_bytes(pattern, blocks) / 8 } else { bitset_words })?;
    let mut seen_buffer = Buffer::zeroed(bitset_words)?;
    let seen: &mut [u32] = bytemuck::cast_slice_mut(&mut seen_buffer);
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
    let mut grew = vec![false; blocks.count()];

    // The tiles are in order in the goal, which is rank 0.
    let goal = blocks.block(pattern.goal_cells, pattern.blank);
    (seen[goal * orders.lanes], grew[goal]) = (1, true);
    if is_plain {
        bytes.par_chunks_mut(TASK_ENTRIES).for_each(|chunk| chunk.fill(u8::MAX));
        bytes[blocks.placement(pattern.goal_cells) * orders.count()] = 0;
    }
    let (size, dark) = (pattern.size, pattern.dark_cells());
    let parity = |occupied: u64| ((occupied ^ pattern.goal_cells) & dark).count_ones() & 1;
    let stage = format!("building the table of {} tiles ({})", pattern.tiles(), pattern.file_name());
    let (reached, total) = (AtomicU64::new(1), (blocks.count() * orders.count()) as u64);

    for depth in 1.. {
        let (mut seen, mut grew, mut bytes) = (&mut *seen, &mut *grew, &mut *bytes);
        // For each block that the last layer added to, all that it holds.
        let mut sources: Vec<&[u32]> = vec![&[]; blocks.count()];
        let mut targets = Vec::new();
        for (placement, occupied) in placements(size.cells(), pattern.tiles()).enumerate() {
            let first_block = blocks.first_block(placement);
            let regions = blocks.first_block(placement + 1) - first_block;
            let length = if is_plain { orders.count() } else { regions * orders.lanes * 4 };
            let target = Target {
                first_block,
                seen: take(&mut seen, regions * orders.lanes),
                grew: take(&mut grew, regions),
                values: take(&mut bytes, length),
            };
            if parity(occupied) == depth & 1 {
                targets.push(target);
            } else {
                for (region, orders) in target.seen.chunks(orders.lanes).enumerate().filter(|(at, _)| target.grew[*at])
                {
                    sources[first_block + region] = orders;
                }
            }
        }
        let before = reached.load(Relaxed);
        targets.par_chunks_mut((TASK_ENTRIES / orders.count()).min(1024)).try_for_each(|targets| {
            let added = cpu::accelerated(
                level,
                #[inline(always)]
                || graph.pull(targets, &sources, depth),
            );
            control.report(Progress::new(&stage, reached.fetch_add(added, Relaxed) + added, total));
            control.check()
        })?;
        if reached.load(Relaxed) == before {
            break;
        }
    }
    if is_plain {
        return Ok(values);
    }
    drop((seen_buffer, graph));
    rows_by_order(bytemuck::cast_slice(&values), pattern, blocks)
}

/// Turns a bitset of orders for each block into a bitset of blocks for each order.
fn rows_by_order(by_block: &[u32], pattern: Pattern, blocks: &Blocks) -> Result<Buffer> {
    let mut table = Buffer::zeroed(payload_bytes(pattern, blocks) / 8)?;
    let (lanes, row) = (Orders::of(pattern.tiles()).lanes, blocks.row_bytes() / 4);
    // Neighbouring lanes share cache lines, so a task takes several.
    let lanes_per_task = (lanes / 8).clamp(1, 16);
    let tasks = bytemuck::cast_slice_mut::<_, u32>(&mut table).par_chunks_mut(lanes_per_task * LANE_BITS * row);
    tasks.enumerate().for_each(|(task, rows)| {
        for column in 0..row {
            for (lane, rows) in (task * lanes_per_task..).zip(rows.chunks_exact_mut(LANE_BITS * row)) {
                let square =
                    std::array::from_fn(|at| by_block.get((32 * column + at) * lanes + lane).copied().unwrap_or(0));
                rows.chunks_exact_mut(row).zip(transposed(square)).for_each(|(row, bits)| row[column] = bits.to_le());
            }
        }
    });
    Ok(table)
}

fn transposed(mut square: [u32; 32]) -> [u32; 32] {
    for (width, mask) in [(16, 0xffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        for pair in square.chunks_exact_mut(2 * width) {
            let (upper, lower) = pair.split_at_mut(width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> width ^ *lower) & mask;
                *upper ^= swapped << width;
                *lower ^= swapped;
            }
        }
    }
    square
}

fn take<'a, T>(slice: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    slice.split_off_mut(..length).expect("the placements' parts add up to the whole")
}

impl Graph {
    fn new(pattern: Pattern, blocks: &Blocks, control: &Control) -> Result<Self> {
        assert!(blocks.count() <= 1 << SOURCE_BITS, "the cost limits keep patterns smaller than this");
        let slot = |occupied: u64, cell: usize| (occupied & ((1 << cell) - 1)).count_ones();
        let (mut edges, mut first_edge, mut regions) = (Vec::new(), vec![0], Vec::new());
        for (placement, occupied) in placements(pattern.size.cells(), pattern.tiles()).enumerate() {
            if placement.is_multiple_of(4096) {
                control.check()?;
            }
            blocks.grid.regions(occupied, &mut regions);
            for &region in &regions {
                let start = edges.len();
                for to in cells_of(occupied) {
                    for from in cells_of(blocks.grid.around(1 << to) & region) {
                        let before = occupied ^ 1 << to ^ 1 << from;
                        let (old, new) = (slot(before, from), slot(occupied, to));
                        let shift = if old == new { 0 } else { 8 * old + new };
                        edges.push(shift << SOURCE_BITS | blocks.block(before, to) as u32);
                    }
                }
                edges[start..].sort_unstable();
                first_edge.push(edges.len() as u32);
            }
        }
        let orders = Orders::of(pattern.tiles());
        let shifts = Shift::all(orders, pattern.size.width() - 1);
        Ok(Self { entries: pattern.entries, lanes: orders.lanes, shifts, edges, first_edge })
    }

    /// Adds the layer `depth` to some blocks, and counts its entries.
    #[inline(always)]
    fn pull(&self, targets: &mut [Target], sources: &[&[u32]], depth: u32) -> u64 {
        let [mut fresh, mut merged, mut scratch] = [(); 3].map(|()| vec![0u32; self.lanes]);
        let mut added = 0;
        for target in targets {
            for (region, seen) in target.seen.chunks_mut(self.lanes).enumerate() {
                let block = target.first_block + region;
                let edges = &self.edges[self.first_edge[block] as usize..self.first_edge[block + 1] as usize];
                let source = |edge: &Edge| sources[(edge & ((1 << SOURCE_BITS) - 1)) as usize];
                target.grew[region] = false;
                if edges.iter().all(|edge| source(edge).is_empty())
                    || seen.iter().all(|&lane| lane == (1 << LANE_BITS) - 1)
                {
                    continue;
                }
                fresh.fill(0);
                // Moves with the same shift are merged first, since the shift is the costly part.
                for alike in edges.chunk_by(|a, b| a >> SOURCE_BITS == b >> SOURCE_BITS) {
                    let mut live = alike.iter().map(source).filter(|orders| !orders.is_empty());
                    let Some(mut orders) = live.next() else { continue };
                    if let Some(second) = live.next() {
                        merged.copy_from_slice(orders);
                        or_into(second, &mut merged);
                        for more in live {
                            or_into(more, &mut merged);
                        }
                        orders = &merged;
                    }
                    self.shifts[(alike[0] >> SOURCE_BITS) as usize].apply(orders, &mut fresh, &mut scratch);
                }
                let mut count = 0;
                for (fresh, seen) in fresh.iter_mut().zip(seen) {
                    *fresh &= !*seen;
                    *seen |= *fresh;
                    count = u32::wrapping_add(count, fresh.count_ones());
                }
                if count > 0 {
                    target.grew[region] = true;
                    self.record(&fresh, depth, region, target.values);
                    added += u64::from(count);
                }
            }
        }
        added
    }

    #[inline(always)]
    fn record(&self, fresh: &[u32], depth: u32, region: usize, table: &mut [u8]) {
        match self.entries {
            Entries::ZeroAwareBits if depth & 2 == 0 => {}
            Entries::ZeroAwareBits => or_into(fresh, &mut bytemuck::cast_slice_mut(table)[region * self.lanes..]),
            Entries::PlainBytes => {
                // A value too large for a byte is stored lower, with its parity kept.
                let value = depth.min(252 + (depth & 1)) as u8;
                for (bytes, &lane) in table.chunks_exact_mut(LANE_BITS).zip(fresh) {
                    cells_of(lane.into()).for_each(|order| bytes[order] = bytes[order].min(value));
                }
            }
        }
    }
}
