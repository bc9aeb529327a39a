//! The nodes of a phase-one walk, and the tables that move them.

use super::cosets::{Coset, Cosets};
use super::descents::{Descents, DescentsView};
use super::order::{Order, Rotation};
use super::phase_one::PhaseOne;
use super::split::cells_of;
use crate::{
    Result,
    runtime::{cpu, store::Buffer},
};

const PLACES: usize = 1 << 18;
const SHIFTED: usize = 64 << Coset::RANK_BITS;
/// Where each small table ends, in words. They share a buffer to share its huge pages.
const EDGES_END: usize = 2 * PLACES;
const SHIFTED_END: usize = EDGES_END + SHIFTED / 4;

/// From the top: 5 bits for the coset's index in the batch, 18 of place, 13 of rank, 24 for the
/// region's order, and one for each direction that is closed because it undoes the last move.
/// A *place* is a block, renumbered to 16 times its set of fringe cells plus its blank's slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Node(pub u64);

impl Node {
    const INDEX: u64 = !0 << 59;

    #[inline(always)]
    fn new(index_bits: u64, place: usize, rank: usize, order: Order, closed: u64) -> Node {
        Node(index_bits | (place as u64) << 41 | (rank as u64) << 28 | u64::from(order.0) << 4 | closed)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 >> 59) as usize
    }

    #[inline(always)]
    fn place(self) -> usize {
        (self.0 >> 41) as usize % (1 << 18)
    }

    #[inline(always)]
    fn rank(self) -> usize {
        (self.0 >> 28) as usize % (1 << Coset::RANK_BITS)
    }

    #[inline(always)]
    pub fn order(self) -> Order {
        Order((self.0 >> 4) as u32 % (1 << Order::BITS))
    }
}

pub(super) struct MoveTables {
    descents: Descents,
    small: Buffer,
    rotations: [Rotation; 64],
    /// The cells of the region.
    region: Vec<usize>,
    /// The first place with the fringe on its home cells.
    home: usize,
}

impl MoveTables {
    pub fn build(cosets: &Cosets, table: &PhaseOne) -> Result<MoveTables> {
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
                *packed = (next << 12 | edge.fringe_shift() << 6 | edge.region_shift()) as u32;
                exits[place] |= 1 << direction;
            }
        }
        Ok(MoveTables {
            descents: Descents::build(cosets, table)?,
            small,
            rotations: std::array::from_fn(|shift| Rotation::new(shift / 8, shift % 8)),
            home: place_of(cosets.block_of(cosets.split.fringe(), region[0]), region.len()),
            region,
        })
    }

    pub fn view(&self) -> View<'_> {
        fn array<T: bytemuck::Pod, const N: usize>(words: &[u64]) -> &[T; N] {
            bytemuck::cast_slice(words).first_chunk().expect("the buffer holds each table")
        }
        View {
            descents: self.descents.view(),
            edges: array(&self.small[..EDGES_END]),
            shifted: array(&self.small[EDGES_END..]),
            exits: array(&self.small[SHIFTED_END..]),
            terrain: self,
        }
    }
}

/// The tables, with lengths that let the compiler drop its bounds checks.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    descents: DescentsView<'a>,
    /// By place and direction: the next place, then 6 bits for each of the two shifts.
    edges: &'a [[u32; 4]; PLACES],
    shifted: &'a [u16; SHIFTED],
    exits: &'a [u8; PLACES],
    terrain: &'a MoveTables,
}

impl<'a> View<'a> {
    pub fn root(self, index: usize, coset: Coset, order: Order) -> Node {
        let place = place_of(coset.block(), self.terrain.region.len());
        Node::new((index as u64) << 59, place, coset.rank(), order, 0)
    }

    #[inline(always)]
    fn descent_byte(self, node: Node) -> &'a u8 {
        self.descents.byte(node.place() / 16, node.place() % 16, node.rank())
    }

    /// A bit for each direction that lowers the depth, in the low four bits.
    #[inline(always)]
    pub fn descents(self, node: Node) -> u64 {
        u64::from(*self.descent_byte(node)) >> (node.place() % 2 * 4)
    }

    /// A bit for each direction that stays on the board.
    #[inline(always)]
    pub fn exits(self, node: Node) -> u64 {
        self.exits[node.place()].into()
    }

    /// Starts to fetch what expanding the node will read.
    #[inline(always)]
    pub fn prefetch(self, node: Node) {
        cpu::prefetch(self.descent_byte(node));
        cpu::prefetch(self.edges[node.place()].as_ptr().cast());
    }

    /// The child of a node whose low bits hold a direction.
    #[inline(always)]
    pub fn child(self, node: Node) -> Node {
        let direction = node.0 as usize % 4;
        let edge = self.edges[node.place()][direction] as usize;
        let rank = self.shifted[(edge >> 6 & 63) << Coset::RANK_BITS | node.rank()];
        let order = self.terrain.rotations[edge % 64].apply(node.order());
        Node::new(node.0 & Node::INDEX, edge >> 12, rank.into(), order, 1 << (direction ^ 1))
    }

    /// The blank's cell, if the fringe is home.
    pub fn entry(self, node: Node) -> Option<usize> {
        let blank = self.terrain.region.get(node.place().wrapping_sub(self.terrain.home))?;
        (node.rank() == 0).then_some(*blank)
    }
}

fn place_of(block: usize, blanks: usize) -> usize {
    16 * (block / blanks) + block % blanks
}
