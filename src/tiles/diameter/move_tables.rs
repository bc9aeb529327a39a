//! The nodes of a phase-one walk, and the tables that move them.

use super::cosets::{Coset, Cosets};
use super::descents::{Descents, DescentsView};
use super::order::{MAX_SLOTS, Order, Rotation};
use super::phase_one::PhaseOne;
use super::split::cells_of;
use crate::{
    Result,
    runtime::{cpu, store::Buffer},
};
use std::marker::PhantomData;

const PLACES: usize = 1 << 19;
const SHIFTED: usize = 64 << Coset::RANK_BITS;
/// Where each small table ends, in words. They share a buffer to share its huge pages.
const EDGES_END: usize = 2 * PLACES;
const SHIFTED_END: usize = EDGES_END + SHIFTED / 4;

/// From the top of its word: 5 bits for the coset's index in the batch, then its place, 13 bits of rank, a short order,
/// and one bit for each direction that is closed because it undoes the last move. A long order has a word of its own.
/// A *place* is a block, renumbered to 16 times its set of fringe cells plus its blank's slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Node<O: Order> {
    word: u64,
    spill: O::Spill,
}

impl<O: Order> Node<O> {
    const INDEX: u64 = !0 << 59;
    const PLACE_SHIFT: u32 = 59 - O::PLACE_BITS;
    const RANK_SHIFT: u32 = Self::PLACE_SHIFT - Coset::RANK_BITS;

    #[inline(always)]
    fn new(index_bits: u64, place: usize, rank: usize, order: O, closed: u64) -> Self {
        let (order, spill) = order.split();
        let coset = (place as u64) << Self::PLACE_SHIFT | (rank as u64) << Self::RANK_SHIFT;
        Node { word: index_bits | coset | order << 4 | closed, spill }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.word >> 59) as usize
    }

    #[inline(always)]
    fn place(self) -> usize {
        (self.word >> Self::PLACE_SHIFT) as usize % (1 << O::PLACE_BITS)
    }

    #[inline(always)]
    fn rank(self) -> usize {
        (self.word >> Self::RANK_SHIFT) as usize % (1 << Coset::RANK_BITS)
    }

    #[inline(always)]
    pub fn order(self) -> O {
        O::join(self.word >> 4, self.spill)
    }

    /// Those of the directions in the low four bits that are not closed.
    #[inline(always)]
    pub fn open(self, directions: u64) -> u64 {
        directions & !self.word
    }

    #[inline(always)]
    pub fn with_low_bits(self, bits: u64) -> Self {
        Node { word: self.word & !15 | bits, ..self }
    }

    /// Equal for nodes that differ only in their closed directions.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        let spilled = O::join(0, self.spill).bits().wrapping_mul(0xd6e8_feb8_6659_fd93);
        (self.word >> 4 ^ spilled).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

pub(super) struct MoveTables<O> {
    descents: Descents,
    small: Buffer,
    rotations: [Rotation; 128],
    packing: PhantomData<O>,
    /// The cells of the region.
    region: Vec<usize>,
    /// The first place with the fringe on its home cells.
    home: usize,
}

impl<O: Order> MoveTables<O> {
    pub fn build(cosets: &Cosets, table: &PhaseOne) -> Result<Self> {
        let region: Vec<usize> = cells_of(cosets.split.region).collect();
        let mut small = Buffer::zeroed(SHIFTED_END + PLACES / 8)?;
        let (edges, rest) = small.split_at_mut(EDGES_END);
        let (shifted, exits) = rest.split_at_mut(SHIFTED_END - EDGES_END);
        let edges: &mut [[u32; 4]] = bytemuck::cast_slice_mut(edges);
        let exits: &mut [u8] = bytemuck::cast_slice_mut(exits);
        bytemuck::cast_slice_mut(shifted).copy_from_slice(&cosets.shifted);
        for block in 0..cosets.blocks.len() {
            let place = place_of(block, region.len());
            for (direction, packed) in edges[place].iter_mut().enumerate() {
                let Some(edge) = cosets.edge(block, direction) else { continue };
                let next = place_of(edge.block(), region.len());
                *packed = (next << 13 | edge.fringe_shift() << 7 | edge.region_shift()) as u32;
                exits[place] |= 1 << direction;
            }
        }
        Ok(MoveTables {
            descents: Descents::build(cosets, table)?,
            small,
            rotations: std::array::from_fn(|shift| Rotation::new::<O>(shift / MAX_SLOTS, shift % MAX_SLOTS)),
            packing: PhantomData,
            home: place_of(cosets.block_of(cosets.split.fringe(), region[0]), region.len()),
            region,
        })
    }

    pub fn view(&self) -> View<'_, O> {
        fn array<T: bytemuck::Pod, const N: usize>(words: &[u64]) -> &[T; N] {
            bytemuck::cast_slice(words).first_chunk().expect("the buffer holds each table")
        }
        View {
            descents: self.descents.view(),
            edges: array(&self.small[..EDGES_END]),
            shifted: array(&self.small[EDGES_END..]),
            exits: array(&self.small[SHIFTED_END..]),
            tables: self,
        }
    }
}

/// The tables, with lengths that let the compiler drop its bounds checks.
#[derive(Clone, Copy)]
pub(super) struct View<'a, O> {
    descents: DescentsView<'a>,
    /// By place and direction: the next place, then the two shifts as an edge has them.
    edges: &'a [[u32; 4]; PLACES],
    shifted: &'a [u16; SHIFTED],
    exits: &'a [u8; PLACES],
    tables: &'a MoveTables<O>,
}

impl<'a, O: Order> View<'a, O> {
    pub fn root(self, index: usize, coset: Coset, order: O) -> Node<O> {
        let place = place_of(coset.block(), self.tables.region.len());
        Node::new((index as u64) << 59, place, coset.rank(), order, 0)
    }

    #[inline(always)]
    fn descent_byte(self, node: Node<O>) -> &'a u8 {
        self.descents.byte(node.place() / 16, node.place() % 16, node.rank())
    }

    /// A bit for each direction that lowers the depth, in the low four bits.
    #[inline(always)]
    pub fn descents(self, node: Node<O>) -> u64 {
        u64::from(*self.descent_byte(node)) >> (node.place() % 2 * 4)
    }

    /// A bit for each direction that stays on the board.
    #[inline(always)]
    pub fn exits(self, node: Node<O>) -> u64 {
        self.exits[node.place()].into()
    }

    /// Starts to fetch what expanding the node will read.
    #[inline(always)]
    pub fn prefetch(self, node: Node<O>) {
        cpu::prefetch(self.descent_byte(node));
        cpu::prefetch(self.edges[node.place()].as_ptr().cast());
    }

    /// The child of a node whose low bits hold a direction.
    #[inline(always)]
    pub fn child(self, node: Node<O>) -> Node<O> {
        let direction = node.word as usize % 4;
        let edge = self.edges[node.place()][direction] as usize;
        let rank = self.shifted[(edge >> 7 & 63) << Coset::RANK_BITS | node.rank()];
        let order = self.tables.rotations[edge % 128].apply(node.order());
        Node::new(node.word & Node::<O>::INDEX, edge >> 13, rank.into(), order, 1 << (direction ^ 1))
    }

    /// The blank's cell, if the fringe is home.
    pub fn entry(self, node: Node<O>) -> Option<usize> {
        let blank = self.tables.region.get(node.place().wrapping_sub(self.tables.home))?;
        (node.rank() == 0).then_some(*blank)
    }
}

fn place_of(block: usize, blanks: usize) -> usize {
    16 * (block / blanks) + block % blanks
}
