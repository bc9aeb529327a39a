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

/// How much of a coset's solutions one walk lists.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub slack: usize,
    /// A coset's nodes of one length and slack are thinned out to this many.
    pub width: usize,
}

/// A phase-one solution, by its effect.
#[derive(Clone, Copy)]
pub(super) struct Arrival<O> {
    /// Which coset of the batch it solves.
    pub index: usize,
    pub length: u32,
    /// The cell on which the blank enters the region.
    pub blank: usize,
    /// What it does to the order of the region's tiles.
    pub moves: O,
    /// Its node's place in its layer.
    at: usize,
}

impl<O> Arrival<O> {
    /// One that no walk found.
    pub fn new(length: u32, blank: usize, moves: O) -> Self {
        Arrival { index: 0, length, blank, moves, at: 0 }
    }
}

/// How each node was reached, by length, slack and place in the layer. From the top, a link holds the parent's place, a
/// bit for whether the parent had more slack, and two for the direction.
#[derive(Default)]
pub(super) struct Links(Vec<Vec<Vec<u32>>>);

impl Links {
    pub fn directions<O>(&self, arrival: &Arrival<O>) -> Vec<u8> {
        let (mut at, mut slack, mut directions) = (arrival.at, 0, vec![0; arrival.length as usize]);
        for (length, direction) in directions.iter_mut().enumerate().rev() {
            let link = self.0[length + 1][slack][at] as usize;
            (at, slack, *direction) = (link >> 3, slack + (link >> 2 & 1), link as u8 & 3);
        }
        directions
    }
}

/// A lossy memory of the nodes of a layer. A node that it forgets is only walked twice.
struct Filter {
    hashes: Vec<u64>,
    bits: u32,
    /// Changes with each layer, which saves clearing.
    salt: u64,
}

/// Moves that are about to be made: a node with a direction in its low bits, and its link.
struct Moves<O: Order> {
    nodes: [Node<O>; 8 * CHUNK],
    links: [u32; 8 * CHUNK],
}

/// One thread's buffers.
pub(super) struct Walk<'a, O: Order> {
    moves: View<'a, O>,
    control: &'a Control,
    /// The current and next layers, each by slack.
    layers: [Vec<Vec<Node<O>>>; 2],
    /// Kept only for a certificate.
    links: Option<Links>,
    filter: Filter,
    /// The moves that lower the depth, and those that raise it.
    pending: Box<[Moves<O>; 2]>,
    /// An estimate of the nodes that each coset took in the last run.
    pub effort: [u64; BATCH],
}

impl<'a, O: Order> Walk<'a, O> {
    pub fn new(moves: View<'a, O>, keeps_links: bool, control: &'a Control) -> Self {
        Walk {
            moves,
            control,
            layers: [Vec::new(), Vec::new()],
            links: keeps_links.then(Links::default),
            filter: Filter { hashes: vec![0; 1 << MAX_FILTER_BITS], bits: 0, salt: 0 },
            pending: Box::new([(); 2].map(|()| Moves { nodes: [Node::default(); 8 * CHUNK], links: [0; 8 * CHUNK] })),
            effort: [0; BATCH],
        }
    }

    /// Reports the solutions that use all the slack. A solution ends when the fringe is first
    /// home, after `depth + 2 * slack` moves, or one fewer if the blank is then on an odd cell.
    pub fn run(
        &mut self,
        batch: &[Coset],
        depth: u32,
        Reach { slack, width }: Reach,
        mut arrive: impl FnMut(&Arrival<O>, Option<&Links>) -> Result<()>,
    ) -> Result<()> {
        let (moves, total) = (self.moves, depth + 2 * slack as u32);
        self.layers.iter_mut().for_each(|layer| reset(layer, slack));
        if let Some(Links(links)) = &mut self.links {
            links.resize(total as usize + 2, Vec::new());
            links.iter_mut().for_each(|layer| reset(layer, slack));
        }
        let roots = batch.iter().enumerate().map(|(index, &coset)| moves.root(index, coset, O::IDENTITY));
        self.layers[0][slack].extend(roots);
        self.effort = [0; BATCH];
        for length in 0..=total {
            self.filter.salt = self.filter.salt.wrapping_add(0xd1b5_4a32_d192_ed03);
            let count: usize = self.layers[0].iter().map(Vec::len).sum();
            self.filter.bits = (8 * count + 64).ilog2().min(MAX_FILTER_BITS);
            for slack in 0..=slack {
                let mut nodes = std::mem::take(&mut self.layers[0][slack]);
                if length > 0 && nodes.len() > width {
                    thin(&mut nodes, self.links.as_mut().map(|links| &mut links.0[length as usize][slack]), width);
                }
                if length % 8 == 0 {
                    nodes.iter().for_each(|node| self.effort[node.index()] += 8);
                }
                if length + 2 * slack as u32 + 1 >= total {
                    // Neighbours in a layer finish much the same members, so they arrive in a scrambled order.
                    let span = nodes.len().next_power_of_two();
                    for at in (0..span).map(|turn| turn.wrapping_mul((span * 5 / 8) | 1) % span) {
                        let Some(node) = nodes.get_mut(at) else { continue };
                        let Some(blank) = moves.entry(*node) else { continue };
                        if slack == 0 {
                            let arrival = Arrival { index: node.index(), length, blank, moves: node.order(), at };
                            arrive(&arrival, self.links.as_ref())?;
                        }
                        *node = node.with_low_bits(15);
                    }
                }
                cpu::accelerated(
                    cpu::level(),
                    #[inline(always)]
                    || match self.links {
                        Some(_) => self.expand::<true>(&nodes, length as usize, slack),
                        None => self.expand::<false>(&nodes, length as usize, slack),
                    },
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
    fn expand<const LINKED: bool>(&mut self, nodes: &[Node<O>], length: usize, slack: usize) {
        let moves = self.moves;
        for (number, chunk) in nodes.chunks(CHUNK).enumerate() {
            let ([down, up], mut counts) = (&mut *self.pending, [0, 0]);
            for (&node, at) in chunk.iter().zip((number * CHUNK) as u32..) {
                let descents = moves.descents(node);
                down.fan_out::<LINKED>(node, at << 3, descents, &mut counts[0]);
                if slack > 0 {
                    up.fan_out::<LINKED>(node, at << 3 | 4, moves.exits(node) & !descents, &mut counts[1]);
                }
            }
            for (rise, count) in counts.into_iter().enumerate().take(slack + 1) {
                let pending = &mut self.pending[rise];
                let kept = pending.advance::<LINKED>(count, moves, &mut self.filter);
                self.layers[1][slack - rise].extend_from_slice(&pending.nodes[..kept]);
                if let (true, Some(links)) = (LINKED, &mut self.links) {
                    links.0[length + 1][slack - rise].extend_from_slice(&pending.links[..kept]);
                }
            }
        }
    }
}

impl<O: Order> Moves<O> {
    /// Appends a copy of `node` for each of its open `directions`, without a branch.
    #[inline(always)]
    fn fan_out<const LINKED: bool>(&mut self, node: Node<O>, link: u32, directions: u64, count: &mut usize) {
        let open = node.open(directions);
        for direction in 0..4 {
            self.nodes[*count % (8 * CHUNK)] = node.with_low_bits(direction);
            if LINKED {
                self.links[*count % (8 * CHUNK)] = link | direction as u32;
            }
            *count += (open >> direction & 1) as usize;
        }
    }

    /// Makes the first `count` moves, keeps the children that are new, and says how many those are.
    #[inline(always)]
    fn advance<const LINKED: bool>(&mut self, count: usize, moves: View<O>, filter: &mut Filter) -> usize {
        let (nodes, hashes, shift, salt) =
            (&mut self.nodes[..count], &mut filter.hashes[..], 64 - filter.bits, filter.salt);
        for node in nodes.iter_mut() {
            *node = moves.child(*node);
        }
        let mut kept = 0;
        for i in 0..count {
            let node = nodes[i];
            moves.prefetch(node);
            nodes[kept] = node;
            if LINKED {
                self.links[kept] = self.links[i];
            }
            let hash = node.hash();
            kept += usize::from(std::mem::replace(&mut hashes[(hash >> shift) as usize], hash ^ salt) != hash ^ salt);
        }
        kept
    }
}

/// Leaves an empty list for each slack up to `slack`.
fn reset<T: Clone>(layer: &mut Vec<Vec<T>>, slack: usize) {
    layer.iter_mut().for_each(Vec::clear);
    layer.resize(slack + 1, Vec::new());
}

/// Keeps at most `width` nodes of each coset, evenly spaced.
fn thin<O: Order>(nodes: &mut Vec<Node<O>>, mut links: Option<&mut Vec<u32>>, width: usize) {
    let (mut counts, mut credit, mut kept) = ([0; BATCH], [0; BATCH], 0);
    nodes.iter().for_each(|node| counts[node.index()] += 1);
    for at in 0..nodes.len() {
        let index = nodes[at].index();
        credit[index] += width.min(counts[index]);
        if credit[index] >= counts[index] {
            credit[index] -= counts[index];
            nodes[kept] = nodes[at];
            links.iter_mut().for_each(|links| links[kept] = links[at]);
            kept += 1;
        }
    }
    nodes.truncate(kept);
}
