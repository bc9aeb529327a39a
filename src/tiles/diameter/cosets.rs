//! The graph of cosets: placements of the fringe tiles and the blank.
//!
//! A *block* fixes the set of cells under fringe tiles, and the blank's cell. Blocks are numbered
//! by that set as a mask, then by the blank. Within a block, a coset is the lexicographic rank of
//! the fringe tiles' order along the rows.

use super::order::{MAX_SLOTS, Order, ShortOrder};
use super::split::{Cells, Split, cells_of, slot};
use itertools::Itertools;

/// A block number above a 13-bit rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Coset(pub u32);

impl Coset {
    pub const RANK_BITS: u32 = 13;

    #[inline(always)]
    pub fn new(block: usize, rank: usize) -> Coset {
        Coset((block << Self::RANK_BITS | rank) as u32)
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        (self.0 >> Self::RANK_BITS) as usize
    }

    #[inline(always)]
    pub fn rank(self) -> usize {
        (self.0 & ((1 << Self::RANK_BITS) - 1)) as usize
    }
}

/// A move out of a block. From the top: the next block, then 6 bits for the shift of the fringe's order, as
/// `8 * from + to` in slots, and 7 for that of the region's, as `11 * from + to`. A shift of 0 is none.
#[derive(Clone, Copy)]
pub(super) struct Edge(u32);

impl Edge {
    #[inline(always)]
    pub fn block(self) -> usize {
        (self.0 >> 13) as usize
    }

    #[inline(always)]
    pub fn fringe_shift(self) -> usize {
        (self.0 >> 7 & 63) as usize
    }

    #[inline(always)]
    pub fn region_shift(self) -> usize {
        (self.0 & 127) as usize
    }
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub occupied: u32,
    pub blank: u8,
}

pub(super) struct Cosets {
    pub split: Split,
    pub blocks: Vec<Block>,
    /// By block and direction; `None` is off the board.
    edges: Vec<[Option<Edge>; 4]>,
    /// By mask of fringe cells.
    first_block: Vec<u32>,
    /// The fringe's orders by rank; a tile is named by its slot at home.
    orders: Vec<Vec<u8>>,
    /// The rank after a shift, at `shift << RANK_BITS | rank`.
    pub shifted: Vec<u16>,
}

impl Cosets {
    pub fn new(split: Split) -> Cosets {
        let tiles = split.fringe().count_ones() as usize;
        let mut blocks = Vec::new();
        let mut first_block = Vec::new();
        for mask in 0..=split.all_cells() {
            first_block.push(blocks.len() as u32);
            if mask.count_ones() as usize == tiles {
                let free = cells_of(split.all_cells() & !mask);
                blocks.extend(free.map(|blank| Block { occupied: mask, blank: blank as u8 }));
            }
        }
        let orders = (0..tiles as u8).permutations(tiles).collect::<Vec<_>>();
        let mut shifted = vec![0; 64 << Coset::RANK_BITS];
        for (rank, order) in orders.iter().enumerate() {
            shifted[rank] = rank as u16;
            for (from, to) in (0..tiles).cartesian_product(0..tiles) {
                let mut moved = order.clone();
                let tile = moved.remove(from);
                moved.insert(to, tile);
                shifted[(8 * from + to) << Coset::RANK_BITS | rank] = rank_of(&moved) as u16;
            }
        }
        let mut cosets = Cosets { split, blocks, edges: Vec::new(), first_block, orders, shifted };
        let edges = |&block| std::array::from_fn(|direction| cosets.find_edge(block, direction));
        cosets.edges = cosets.blocks.iter().map(edges).collect();
        cosets
    }

    fn find_edge(&self, block: Block, direction: usize) -> Option<Edge> {
        let (occupied, blank) = (block.occupied, usize::from(block.blank));
        let cell = self.split.step(blank, direction)?;
        let both = 1 << cell | 1 << blank;
        let shift = |before: u32, slots: usize| {
            let (from, to) = (slot(before, cell), slot(before ^ both, blank));
            if from == to { 0 } else { slots * from + to }
        };
        let bits = if occupied >> cell & 1 == 1 {
            self.block_of(occupied ^ both, cell) << 13 | shift(occupied, 8) << 7
        } else {
            self.block_of(occupied, cell) << 13 | shift(!occupied ^ 1 << blank, MAX_SLOTS)
        };
        Some(Edge(bits as u32))
    }

    pub fn edge(&self, block: usize, direction: usize) -> Option<Edge> {
        self.edges[block][direction]
    }

    pub fn block_of(&self, occupied: u32, blank: usize) -> usize {
        self.first_block[occupied as usize] as usize + slot(!occupied, blank)
    }

    /// How many consecutive blocks share a set of fringe cells.
    pub fn blanks(&self) -> usize {
        self.split.region.count_ones() as usize
    }

    pub fn per_block(&self) -> usize {
        self.orders.len()
    }

    /// The coset's number in a certificate.
    pub fn serial(&self, coset: Coset) -> u32 {
        (coset.block() * self.per_block() + coset.rank()) as u32
    }

    /// The parity of the distance of every position in a block.
    pub fn parity(&self, block: usize) -> u32 {
        self.split.parity(self.blocks[block].blank.into())
    }

    /// The member of `coset` whose region tiles are in the given order.
    pub fn position(&self, coset: Coset, member: impl Order) -> Cells {
        let split = &self.split;
        let block = self.blocks[coset.block()];
        let mut position = vec![split.goal as u8; split.cell_count()];
        let homes: Vec<usize> = cells_of(split.fringe()).collect();
        for (cell, &tile) in cells_of(block.occupied).zip(&self.orders[coset.rank()]) {
            position[cell] = homes[usize::from(tile)] as u8;
        }
        let homes: Vec<usize> = cells_of(split.region_homes()).collect();
        let rest = split.all_cells() ^ block.occupied ^ 1 << block.blank;
        for (slot, cell) in cells_of(rest).enumerate() {
            position[cell] = homes[member.get(slot)] as u8;
        }
        position
    }

    pub fn coset_of(&self, position: &[u8]) -> Coset {
        let in_fringe = |home: u8| self.split.region >> home & 1 == 0;
        let cells = position.iter().enumerate();
        let occupied = cells.map(|(cell, &home)| u32::from(in_fringe(home)) << cell).sum();
        let order: Vec<u8> = position.iter().copied().filter(|&home| in_fringe(home)).collect();
        Coset::new(self.block_of(occupied, self.split.blank_of(position)), rank_of(&order))
    }

    /// Of a coset and its mirror image, only the one with the lower number is covered.
    pub fn stands_for_itself(&self, coset: Coset) -> bool {
        let image =
            self.split.mirror.as_ref().and_then(|_| self.split.mirrored(&self.position(coset, ShortOrder::IDENTITY)));
        image.is_none_or(|image| coset <= self.coset_of(&image))
    }
}

fn rank_of(order: &[u8]) -> usize {
    (0..order.len())
        .fold(0, |rank, i| rank * (order.len() - i) + order[i..].iter().filter(|&&later| later < order[i]).count())
}
