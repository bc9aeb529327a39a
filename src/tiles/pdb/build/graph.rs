//! The moves between blocks, and the step that adds a layer to some of them.

use super::shift::{Shift, or_into};
use crate::{
    Control, Result,
    runtime::cpu,
    tiles::pdb::{Blocks, Orders, Pattern, cells_of, lanes::Packing, orders::LANE_BITS},
};
use std::ops::Range;

/// A move into a block: the shift's index in the top six bits, and the block that it comes from below.
type Edge = u32;
const SOURCE_BITS: u32 = 26;
pub(crate) const MOST_BLOCKS: u64 = 1 << SOURCE_BITS;
/// Marks a block that the last layer did not add to.
pub(super) const IDLE: u32 = u32::MAX;
/// Longer blocks start the processor's own prefetcher.
const PREFETCHED_WORDS: usize = 160;

/// The blocks whose values have one parity. Each is known by its rank among them.
#[derive(Default)]
struct Side {
    edges: Vec<Edge>,
    first_edge: Vec<u32>,
}

pub(super) struct Graph {
    /// For each block, twice its rank on its side, plus the side.
    pub places: Vec<u32>,
    pub packing: Packing,
    sides: [Side; 2],
    lanes: usize,
    shifts: Vec<Shift>,
    /// A block with every order.
    full: Vec<u32>,
}

/// The side that a layer reads.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub words: &'a [u32],
    /// For each block, which block of `words` it is, or [`IDLE`].
    pub slots: &'a [u32],
}

/// Consecutive blocks of the side that a layer adds to.
pub(super) struct Targets<'a> {
    pub first: usize,
    pub seen: &'a mut [u32],
    /// Set to the block's own rank if it grew, else to [`IDLE`].
    pub grown: &'a mut [u32],
    pub values: Values<'a>,
}

/// Where a layer leaves its mark.
pub(super) enum Values<'a> {
    Untouched,
    /// Packed as `seen` is.
    Bits(&'a mut [u32]),
    /// A byte an order: the value plus one, or 0 while it is unreached.
    Bytes(&'a mut [u8]),
}

impl Graph {
    pub(super) fn new(pattern: Pattern, blocks: &Blocks, control: &Control) -> Result<Self> {
        assert!(blocks.count() as u64 <= 2 * MOST_BLOCKS, "larger patterns are refused from their estimates");
        let (goal, tiles, dark) = (pattern.goal(), pattern.tiles(), pattern.dark_cells());
        let side_of = |occupied: u64| ((occupied ^ goal) & dark).count_ones() as usize & 1;
        let (mut places, mut counts) = (Vec::with_capacity(blocks.count()), [0; 2]);
        for (placement, side) in blocks.grid.placements(tiles).map(side_of).enumerate() {
            while places.len() < blocks.first_block(placement + 1) {
                places.push(2 * counts[side] + side as u32);
                counts[side] += 1;
            }
        }
        let slot = |occupied: u64, cell: usize| (occupied & ((1 << cell) - 1)).count_ones();
        let (mut sides, mut regions) = ([(); 2].map(|()| Side { first_edge: vec![0], ..Side::default() }), Vec::new());
        for (placement, occupied) in blocks.grid.placements(tiles).enumerate() {
            if placement.is_multiple_of(4096) {
                control.check()?;
            }
            let Side { edges, first_edge } = &mut sides[side_of(occupied)];
            blocks.grid.regions(occupied, &mut regions);
            for &region in &regions {
                let start = edges.len();
                // Each move into the block is the reverse of a move out of it.
                for (to, from, before) in blocks.grid.moves(occupied, region) {
                    let (old, new) = (slot(before, from), slot(occupied, to));
                    let is_ninth = occupied >> to & 1 == 0;
                    let shift = if old == new || is_ninth { 0 } else { 8 * old + new };
                    edges.push(shift << SOURCE_BITS | places[blocks.block(before, to)] >> 1);
                }
                edges[start..].sort_unstable();
                first_edge.push(edges.len() as u32);
            }
        }
        let orders = Orders::of(tiles);
        let (lanes, packing) = (orders.lanes, Packing::new(orders.lanes));
        let (mut every_order, mut full) = (vec![0; packing.padded_lanes()], vec![0; packing.words()]);
        every_order[..lanes].fill((1 << LANE_BITS) - 1);
        packing.pack_into(&every_order, &mut full);
        Ok(Self { places, packing, sides, lanes, shifts: Shift::all(orders, pattern.size.width() - 1), full })
    }

    pub(super) fn blocks_on(&self, side: usize) -> usize {
        self.sides[side].first_edge.len() - 1
    }

    #[inline(always)]
    fn edges(&self, side: usize, targets: Range<usize>) -> &[Edge] {
        let Side { edges, first_edge } = &self.sides[side];
        &edges[first_edge[targets.start] as usize..first_edge[targets.end] as usize]
    }

    /// The blocks that have a move into these, with repeats.
    pub(super) fn sources_of(&self, side: usize, targets: Range<usize>) -> impl Iterator<Item = usize> {
        self.edges(side, targets).iter().map(|&edge| source_of(edge))
    }

    /// Adds the layer `depth` to some blocks, and counts its entries.
    #[inline(always)]
    pub(super) fn pull(&self, targets: Targets, sources: Sources, depth: u32) -> u64 {
        let Targets { first, seen, grown, mut values } = targets;
        let (side, words, lanes) = (depth as usize & 1, self.packing.words(), self.lanes);
        let [mut fresh, mut merged] = [(); 2].map(|()| vec![0u32; words]);
        let [mut unpacked, mut shifted, mut scratch] = [(); 3].map(|()| vec![0u32; self.packing.padded_lanes()]);
        let source = |&edge: &Edge| {
            let slot = sources.slots[source_of(edge)];
            (slot != IDLE).then(|| &sources.words[slot as usize * words..][..words])
        };
        let (mut added, end) = (0, first + grown.len());
        for (at, (seen, grown)) in seen.chunks_exact_mut(words).zip(grown).enumerate() {
            let block = first + at;
            let edges = self.edges(side, block..block + 1);
            *grown = IDLE;
            if edges.iter().all(|edge| source(edge).is_none()) || *seen == *self.full {
                continue;
            }
            if words <= PREFETCHED_WORDS {
                for orders in self.edges(side, block + 1..end.min(block + 2)).iter().filter_map(source) {
                    orders.chunks(16).for_each(|line| cpu::prefetch(line.as_ptr().cast()));
                }
            }
            fresh.fill(0);
            shifted.fill(0);
            // Moves with the same shift are merged first, since the shift is the costly part.
            for alike in edges.chunk_by(|a, b| a >> SOURCE_BITS == b >> SOURCE_BITS) {
                let (shift, mut live) = ((alike[0] >> SOURCE_BITS) as usize, alike.iter().filter_map(source));
                if shift == 0 {
                    for orders in live {
                        or_into(orders, &mut fresh);
                    }
                    continue;
                }
                let Some(mut orders) = live.next() else { continue };
                if let Some(second) = live.next() {
                    merged.copy_from_slice(orders);
                    or_into(second, &mut merged);
                    for more in live {
                        or_into(more, &mut merged);
                    }
                    orders = &merged;
                }
                self.packing.unpack(orders, &mut unpacked);
                self.shifts[shift].apply(&unpacked[..lanes], &mut shifted[..lanes], &mut scratch[..lanes]);
            }
            self.packing.pack_into(&shifted, &mut fresh);
            let mut count = 0;
            for (fresh, seen) in fresh.iter_mut().zip(seen) {
                *fresh &= !*seen;
                *seen |= *fresh;
                count = u32::wrapping_add(count, fresh.count_ones());
            }
            if count == 0 {
                continue;
            }
            (*grown, added) = (block as u32, added + u64::from(count));
            match &mut values {
                Values::Untouched => {}
                Values::Bits(bits) => or_into(&fresh, &mut bits[at * words..]),
                Values::Bytes(bytes) => {
                    self.packing.unpack(&fresh, &mut unpacked);
                    for (bytes, &lane) in bytes[at * lanes * LANE_BITS..].chunks_mut(LANE_BITS).zip(&unpacked[..lanes])
                    {
                        cells_of(lane.into()).for_each(|order| bytes[order] = depth as u8 + 1);
                    }
                }
            }
        }
        added
    }
}

#[inline(always)]
fn source_of(edge: Edge) -> usize {
    (edge & ((1 << SOURCE_BITS) - 1)) as usize
}
