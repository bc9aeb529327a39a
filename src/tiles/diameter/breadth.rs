//! Searches one position of a large split, layer by layer, by the tables for narrow boards.
//!
//! With a limited width it is a beam. With none it is exhaustive, and far cheaper than IDA* on these boards, where very
//! many paths lead to each position.

use super::{
    narrow::{Entries, NarrowTables, Placement},
    split::{MAX_CELLS, MOVES, Split},
};
use crate::{Control, Error, Move, Result, runtime::cpu};

/// The longest solution that a node can hold.
const MAX_MOVES: u32 = 255;
/// The first beam's width. Each later one is four times as wide.
const NARROWEST: usize = 8;
/// The width past which an exhaustive search is cheaper than more beams, on up to 16 cells and on more.
const WIDEST: [usize; 2] = [1 << 15, 1 << 21];
/// Parents whose children's table reads overlap.
const CHUNK: usize = 32;

enum Outcome {
    Solved(Vec<Move>),
    /// There is no solution within the bound.
    Exhausted,
    /// The beam found none.
    Unknown,
}

#[derive(Clone, Copy)]
struct Node {
    placement: Placement,
    labels: [u8; MAX_CELLS],
    /// A bit for each direction that leads back to the last layer.
    closed: u8,
    score: u16,
    /// Two bits a move.
    path: [u8; 64],
}

pub(super) struct BreadthSearch<'a> {
    split: &'a Split,
    tables: NarrowTables,
    steps: Vec<[Option<usize>; 4]>,
    /// The nodes that one search may hold.
    room: usize,
    control: &'a Control,
}

impl<'a> BreadthSearch<'a> {
    /// The searches of all threads together stay within `memory`.
    pub fn new(split: &'a Split, memory: u64, control: &'a Control) -> Result<Self> {
        let tables = NarrowTables::build(split.size(), split.goal, control)?;
        let steps = (0..split.cell_count()).map(|cell| std::array::from_fn(|way| split.step(cell, way))).collect();
        let room = (memory / (rayon::current_num_threads() * size_of::<Node>()) as u64).min(1 << 26) as usize;
        Ok(BreadthSearch { split, tables, steps, room, control })
    }

    fn placement(&self, position: &[u8]) -> Placement {
        let labels: [u32; MAX_CELLS] = std::array::from_fn(|cell| position.get(cell).map_or(0, |&home| home.into()));
        self.tables.placement(&labels[..position.len()])
    }

    /// A lower bound, and a finer score of how far the position looks.
    pub fn estimate(&self, position: &[u8]) -> (u32, u32) {
        let placement = self.placement(position);
        self.tables.evaluate(&placement, self.tables.entries(&placement))
    }

    /// A solution of at most `bound` moves if there is one, and else an optimal one. The bound has the position's parity.
    pub fn settle(&self, position: &[u8], mut bound: u32) -> Result<Vec<Move>> {
        loop {
            match self.within(position, bound)? {
                Some(moves) => return Ok(moves),
                None => bound += 2,
            }
        }
    }

    /// A solution of at most `bound` moves, unless there is none. Ever wider beams come before the exhaustive search.
    pub fn within(&self, position: &[u8], bound: u32) -> Result<Option<Vec<Move>>> {
        let widest = WIDEST[usize::from(position.len() > 16)].min(self.room / 8);
        let widths =
            std::iter::successors(Some(NARROWEST), |width| Some(4 * width)).take_while(|&width| width <= widest);
        for width in widths.chain([usize::MAX]) {
            match self.search(position, bound, width)? {
                Outcome::Solved(moves) => return Ok(Some(moves)),
                Outcome::Exhausted => return Ok(None),
                Outcome::Unknown => {}
            }
        }
        Err(Error::Limit(format!("a position of this proof needs more than {MAX_MOVES} moves")))
    }

    /// Looks for a solution within `bound`, keeping the best `width` nodes of each layer.
    fn search(&self, position: &[u8], bound: u32, width: usize) -> Result<Outcome> {
        let placement = self.placement(position);
        let placement = if width == usize::MAX { placement } else { self.tables.for_beam(placement) };
        let score = self.estimate(position).1 as u16;
        let mut root = Node { placement, labels: [0; MAX_CELLS], closed: 0, score, path: [0; 64] };
        root.labels[..position.len()].copy_from_slice(position);
        let (mut waiting, mut spare, mut seen, mut is_whole) = (vec![(vec![root], 0)], Vec::new(), Vec::new(), true);
        while let Some((mut layer, length)) = waiting.pop() {
            if layer.len() > width {
                layer.select_nth_unstable_by_key(width, |node| node.score);
                layer.truncate(width);
                is_whole = false;
            }
            // A layer too wide for memory is searched half by half.
            let held: usize = waiting.iter().map(|(layer, _)| layer.capacity()).sum();
            if width == usize::MAX && layer.len() > CHUNK.max(self.room.saturating_sub(held) / 8) {
                layer.sort_unstable_by_key(|node| node.labels);
                let half = layer.split_off(layer.len() / 2);
                layer.shrink_to_fit();
                waiting.extend([(layer, length), (half, length)]);
                continue;
            }
            if let Some(node) = layer.iter().find(|node| node.score == 0) {
                let step = |at: usize| MOVES[usize::from(node.path[at / 4] >> (at % 4 * 2) & 3)];
                return Ok(Outcome::Solved((0..length as usize).map(step).collect()));
            }
            if layer.is_empty() || length == bound.min(MAX_MOVES) {
                continue;
            }
            self.control.add_nodes(layer.len() as u64);
            seen.clear();
            seen.resize((4 * layer.len()).next_power_of_two(), 0);
            spare.clear();
            for parents in layer.chunks(512 * CHUNK) {
                if length % 16 == 0 || layer.len() > 1024 {
                    self.control.check()?;
                }
                cpu::accelerated(
                    cpu::level(),
                    #[inline(always)]
                    || self.expand(parents, (length, bound), &mut seen, &mut spare),
                );
            }
            waiting.push((std::mem::replace(&mut spare, layer), length + 1));
        }
        Ok(if is_whole && bound <= MAX_MOVES { Outcome::Exhausted } else { Outcome::Unknown })
    }

    /// Adds the children that may end within the bound. `seen` finds most repeats, by their place in `next`.
    #[inline(always)]
    fn expand(&self, parents: &[Node], (length, bound): (u32, u32), seen: &mut [u32], next: &mut Vec<Node>) {
        let mut children: Vec<(Node, Entries)> = Vec::with_capacity(4 * CHUNK.min(parents.len()));
        for chunk in parents.chunks(CHUNK) {
            children.clear();
            for parent in chunk {
                let blank = usize::from(parent.placement.cell_of[self.split.goal]);
                for (direction, cell) in self.steps[blank].into_iter().enumerate() {
                    let Some(cell) = cell.filter(|_| parent.closed >> direction & 1 == 0) else { continue };
                    let mut child = Node { closed: 1 << (direction ^ 1), ..*parent };
                    child.labels.swap(blank, cell);
                    let mut labels = [0; MAX_CELLS];
                    for (label, &home) in labels.iter_mut().zip(&child.labels) {
                        *label = home.into();
                    }
                    let after = self.tables.after(&parent.placement, &labels, (cell, blank), bound - length - 1);
                    let Some(placement) = after else { continue };
                    child.placement = placement;
                    child.path[length as usize / 4] |= (direction as u8) << (length % 4 * 2);
                    let entries = self.tables.entries(&child.placement);
                    entries.into_iter().for_each(|entry| cpu::prefetch(entry));
                    children.push((child, entries));
                }
            }
            for (child, entries) in &children {
                let (needed, score) = self.tables.evaluate(&child.placement, *entries);
                if length + 1 + needed > bound {
                    continue;
                }
                let slot = &mut seen[xxhash_rust::xxh3::xxh3_64(&child.labels[..16]) as usize & (seen.len() - 1)];
                match next.get_mut(*slot as usize).filter(|known| known.labels == child.labels) {
                    Some(known) => known.closed |= child.closed,
                    None => {
                        *slot = next.len() as u32;
                        next.push(Node { score: score as u16, ..*child });
                    }
                }
            }
        }
    }
}
