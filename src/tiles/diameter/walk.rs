//! Lists the phase-one solutions of one length, for a batch of cosets of one depth.
//!
//! The walk is breadth-first, so that the table reads of a whole layer overlap, and paths that
//! reach the same position merge. A node's *slack* is how many more moves may raise the depth.

use super::cosets::Coset;
use super::move_tables::{Node, View};
use super::order::Order;
use crate::{Control, Result, runtime::cpu};

/// Most cosets in a batch.
pub(super) const BATCH: usize = 32;
/// Nodes expanded at a time; their children stay in the first-level cache.
const CHUNK: usize = 256;
const MAX_FILTER_BITS: u32 = 17;

/// A phase-one solution, by its effect.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// Which coset of the batch it solves.
    pub index: usize,
    pub length: u32,
    /// The cell on which the blank enters the region.
    pub blank: usize,
    /// What it does to the order of the region's tiles.
    pub moves: Order,
}

/// A lossy memory of the nodes of a layer. A node that it forgets is only walked twice.
struct Filter {
    hashes: Vec<u64>,
    /// Changes with each layer, which saves clearing.
    salt: u64,
}

/// One thread's buffers.
pub(super) struct Walk<'a> {
    terrain: View<'a>,
    control: &'a Control,
    /// The current and next layers, each by slack.
    layers: [Vec<Vec<Node>>; 2],
    filter: Filter,
    down: Box<[Node; 8 * CHUNK]>,
    up: Box<[Node; 8 * CHUNK]>,
    /// An estimate of the nodes that each coset took in the last run.
    pub effort: [u64; BATCH],
}

impl<'a> Walk<'a> {
    pub fn new(terrain: View<'a>, control: &'a Control) -> Self {
        Walk {
            terrain,
            control,
            layers: [Vec::new(), Vec::new()],
            filter: Filter { hashes: vec![0; 1 << MAX_FILTER_BITS], salt: 0 },
            down: Box::new([Node::default(); 8 * CHUNK]),
            up: Box::new([Node::default(); 8 * CHUNK]),
            effort: [0; BATCH],
        }
    }

    /// Reports the solutions that use all of `slack`. A solution ends when the fringe is first
    /// home, after `depth + 2 * slack` moves, or one fewer if the blank is then on an odd cell.
    pub fn run(&mut self, batch: &[Coset], depth: u32, slack: usize, mut arrive: impl FnMut(Arrival)) -> Result<()> {
        let terrain = self.terrain;
        for layer in &mut self.layers {
            layer.iter_mut().for_each(Vec::clear);
            layer.resize(layer.len().max(slack + 1), Vec::new());
        }
        self.layers[0][slack]
            .extend(batch.iter().enumerate().map(|(index, &coset)| terrain.root(index, coset, Order::IDENTITY)));
        self.effort = [0; BATCH];
        let total = depth + 2 * slack as u32;
        for length in 0..=total {
            self.filter.salt = self.filter.salt.wrapping_add(0xd1b5_4a32_d192_ed03);
            let width: usize = self.layers[0].iter().map(Vec::len).sum();
            let filter_bits = (8 * width + 64).ilog2().min(MAX_FILTER_BITS);
            for slack in 0..=slack {
                let mut nodes = std::mem::take(&mut self.layers[0][slack]);
                if length % 8 == 0 {
                    nodes.iter().for_each(|node| self.effort[node.index()] += 8);
                }
                if length + 2 * slack as u32 + 1 >= total {
                    nodes.retain(|&node| {
                        let Some(blank) = terrain.entry(node) else { return true };
                        if slack == 0 {
                            arrive(Arrival { index: node.index(), length, blank, moves: node.order() });
                        }
                        false
                    });
                }
                cpu::accelerated(
                    cpu::level(),
                    #[inline(always)]
                    || self.expand(&nodes, slack, filter_bits),
                );
                nodes.clear();
                self.layers[0][slack] = nodes;
            }
            self.layers.swap(0, 1);
            if length % 16 == 0 {
                self.control.check()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, nodes: &[Node], slack: usize, filter_bits: u32) {
        let terrain = self.terrain;
        for chunk in nodes.chunks(CHUNK) {
            let (mut downs, mut ups) = (0, 0);
            for &node in chunk {
                let descents = terrain.descents(node);
                fan_out(node, descents, &mut self.down, &mut downs);
                if slack > 0 {
                    let ascents = terrain.exits(node) & !descents;
                    fan_out(node, ascents, &mut self.up, &mut ups);
                }
            }
            let next = &mut self.layers[1];
            advance(terrain, &mut self.filter, filter_bits, &mut self.down[..downs], &mut next[slack]);
            if slack > 0 {
                advance(terrain, &mut self.filter, filter_bits, &mut self.up[..ups], &mut next[slack - 1]);
            }
        }
    }
}

/// Appends a copy of `node` for each of its open `directions`, without a branch.
#[inline(always)]
fn fan_out(node: Node, directions: u64, out: &mut [Node; 8 * CHUNK], count: &mut usize) {
    let open = directions & !node.0;
    for direction in 0..4 {
        out[*count % out.len()] = Node(node.0 & !15 | direction);
        *count += (open >> direction & 1) as usize;
    }
}

/// Makes the moves that `fan_out` listed, and keeps the children that are new.
#[inline(always)]
fn advance(terrain: View, filter: &mut Filter, bits: u32, moves: &mut [Node], out: &mut Vec<Node>) {
    for node in moves.iter_mut() {
        *node = terrain.child(*node);
    }
    let mut kept = 0;
    for i in 0..moves.len() {
        let node = moves[i];
        terrain.prefetch(node);
        let hash = (node.0 >> 4).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let seen = &mut filter.hashes[(hash >> (64 - bits)) as usize];
        moves[kept] = node;
        kept += usize::from(std::mem::replace(seen, hash ^ filter.salt) != hash ^ filter.salt);
    }
    out.extend_from_slice(&moves[..kept]);
}
