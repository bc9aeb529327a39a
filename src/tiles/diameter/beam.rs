//! Looks for a solution of one position within a bound, by a beam search through phase one.
//!
//! The cover is blind to where the region's tiles go. The beam also steers them toward home, so it
//! finds in milliseconds most solutions that the cover missed. Its failure proves nothing.

use super::{
    move_tables::{Node, View},
    order::Order,
    split::{MOVES, Split, cells_of},
    tables::Tables,
};
use crate::{Control, Move, Result, runtime::cpu};

/// A node's score is this much for each move of depth, plus `tile_score` for each region tile.
const DEPTH_SCORE: i16 = 10;

const NARROWEST: usize = 256;

/// The widest beam that fits in this many bytes, with its links for up to 200 moves.
pub(super) fn widest_in(bytes: u64) -> usize {
    (bytes / 1024).min(1 << 22) as usize
}

/// Slightly convex, since a far tile holds up more moves than two near ones. Fitted on 4x4.
fn tile_score(distance: i16) -> i16 {
    distance * (6 + distance)
}

/// How far from solved a position of this depth looks.
pub(super) fn score(split: &Split, depth: u32, position: &[u8]) -> i16 {
    let tiles = position.iter().enumerate().filter(|&(_, &home)| split.region_homes() >> home & 1 == 1);
    DEPTH_SCORE * depth as i16
        + tiles.map(|(cell, &home)| tile_score(split.apart(cell, home.into()) as i16)).sum::<i16>()
}

#[derive(Clone, Copy)]
struct Item<O: Order> {
    node: Node<O>,
    cells: O::Position,
    /// Relative to the start.
    score: i16,
    depth: i16,
    manhattan: i16,
    blank: u8,
}

impl<O: Order> Item<O> {
    #[inline(always)]
    fn tile(&self, cell: u8) -> usize {
        (self.cells >> (O::CELL_BITS * cell)).into() as usize % (1 << O::CELL_BITS)
    }

    /// Equal for equal positions, and seldom for others.
    #[inline(always)]
    fn key(&self) -> u64 {
        let cells: u128 = self.cells.into();
        cells as u64 ^ ((cells >> 64) as u64).wrapping_mul(0xd1b5_4a32_d192_ed03)
    }
}

/// The effect of one direction from one cell of the blank, by the tile that slides.
#[derive(Clone, Copy, Default)]
struct Slide {
    cell: u8,
    score: [i8; 32],
    manhattan: [i8; 32],
}

pub(super) struct Beam<'a, O> {
    tables: &'a Tables<O>,
    moves: View<'a, O>,
    slides: [[Slide; 4]; 32],
}

impl<'a, O: Order> Beam<'a, O> {
    pub fn new(tables: &'a Tables<O>) -> Self {
        let slides =
            std::array::from_fn(|blank| std::array::from_fn(|direction| slide(&tables.cosets.split, blank, direction)));
        Beam { tables, moves: tables.moves.view(), slides }
    }

    /// Tries beams up to the width `widest`, each four times as wide as the last.
    pub fn widening(&self, position: &[u8], bound: u32, widest: usize, control: &Control) -> Result<Option<Vec<Move>>> {
        let wider = std::iter::successors(Some(NARROWEST), |width| Some(4 * width));
        wider
            .take_while(|&width| width <= widest)
            .find_map(|width| self.search(position, bound, width, control).transpose())
            .transpose()
    }

    /// Keeps the best `width` nodes of each layer.
    pub fn search(&self, position: &[u8], bound: u32, width: usize, control: &Control) -> Result<Option<Vec<Move>>> {
        cpu::accelerated(
            cpu::level(),
            #[inline(always)]
            || self.sweep(position, bound, width, control),
        )
    }

    #[inline(always)]
    fn sweep(&self, position: &[u8], bound: u32, width: usize, control: &Control) -> Result<Option<Vec<Move>>> {
        let (moves, split) = (self.moves, &self.tables.cosets.split);
        let (mut layer, mut next) = (vec![self.root(position)], Vec::new());
        let mut seen = vec![0; (4 * width).next_power_of_two()];
        let hash_shift = 64 - seen.len().ilog2();
        // For each layer after the first: four times each node's parent, plus its direction.
        let mut links: Vec<Vec<u32>> = Vec::new();
        let mut choices = Vec::new();
        for spare in (0..=bound).rev() {
            control.check()?;
            for (index, item) in layer.iter().enumerate().filter(|(_, item)| item.depth <= 1) {
                let ending = moves
                    .entry(item.node)
                    .and_then(|blank| self.tables.two.solve(split, blank, item.node.order(), spare));
                if let Some(ending) = ending {
                    return Ok(Some(
                        trace(&links, index).into_iter().chain(ending).map(|direction| MOVES[direction]).collect(),
                    ));
                }
            }
            let mut made = Vec::with_capacity(width.min(4 * layer.len()));
            for &choice in self.choose(&layer, spare.min(i16::MAX as u32) as i16, width, &mut choices) {
                let link = choice as u32;
                let child = self.child(&layer[link as usize / 4], link as usize % 4);
                let slot = &mut seen[(child.key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> hash_shift) as usize];
                if std::mem::replace(slot, child.key()) != child.key() {
                    moves.prefetch(child.node);
                    next.push(child);
                    made.push(link);
                }
            }
            links.push(made);
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Ok(None)
    }

    fn root(&self, position: &[u8]) -> Item<O> {
        let Tables { cosets, one, .. } = self.tables;
        let homes: Vec<usize> = cells_of(cosets.split.region_homes()).collect();
        let tiles =
            position.iter().filter_map(|&home| homes.binary_search(&home.into()).ok()).chain(homes.len()..O::SLOTS);
        let order = O::from_bits(tiles.enumerate().map(|(slot, tile)| (tile as u64) << (O::SLOT_BITS * slot)).sum());
        let coset = cosets.coset_of(position);
        Item {
            node: self.moves.root(0, coset, order),
            cells: position
                .iter()
                .rev()
                .fold(0.into(), |cells: O::Position, &home| cells << O::CELL_BITS ^ home.into()),
            score: 0,
            depth: one.depth(cosets, coset) as i16,
            manhattan: cosets.split.manhattan(position) as i16,
            blank: cosets.split.blank_of(position) as u8,
        }
    }

    /// The best moves out of a layer that can still end within `spare` moves, as a score above a link.
    #[inline(always)]
    fn choose<'b>(&self, layer: &[Item<O>], spare: i16, width: usize, choices: &'b mut Vec<i64>) -> &'b [i64] {
        choices.resize(choices.len().max(4 * layer.len()), 0);
        let moves = self.moves;
        let mut count = 0;
        for (index, item) in layer.iter().enumerate() {
            let (descents, open) = (moves.descents(item.node), item.node.open(moves.exits(item.node)));
            for (direction, slide) in self.slides[usize::from(item.blank % 32)].iter().enumerate() {
                let tile = item.tile(slide.cell);
                let rise = 1 - 2 * (descents >> direction & 1) as i16;
                let score = item.score + DEPTH_SCORE * rise + i16::from(slide.score[tile]);
                let needed = (item.depth + rise).max(item.manhattan + i16::from(slide.manhattan[tile]));
                choices[count] = i64::from(score) << 32 | (4 * index + direction) as i64;
                count += usize::from(needed < spare) & (open >> direction) as usize;
            }
        }
        if count > width {
            choices[..count].select_nth_unstable(width);
        }
        &choices[..count.min(width)]
    }

    #[inline(always)]
    fn child(&self, item: &Item<O>, direction: usize) -> Item<O> {
        let moves = self.moves;
        let slide = &self.slides[usize::from(item.blank % 32)][direction];
        let tile = item.tile(slide.cell);
        let change = O::Position::from((tile ^ self.tables.cosets.split.goal) as u8);
        let rise = 1 - 2 * (moves.descents(item.node) >> direction & 1) as i16;
        Item {
            node: moves.child(item.node.with_low_bits(direction as u64)),
            cells: item.cells ^ change << (O::CELL_BITS * slide.cell) ^ change << (O::CELL_BITS * item.blank),
            score: item.score + DEPTH_SCORE * rise + i16::from(slide.score[tile]),
            depth: item.depth + rise,
            manhattan: item.manhattan + i16::from(slide.manhattan[tile]),
            blank: slide.cell,
        }
    }
}

fn slide(split: &Split, blank: usize, direction: usize) -> Slide {
    let Some(cell) = split.step(blank, direction).filter(|_| blank < split.cell_count()) else {
        return Slide::default();
    };
    let mut slide = Slide { cell: cell as u8, ..Slide::default() };
    for home in 0..split.cell_count() {
        let (before, after) = (split.apart(cell, home) as i16, split.apart(blank, home) as i16);
        slide.manhattan[home] = (after - before) as i8;
        if split.region >> home & 1 == 1 {
            slide.score[home] = (tile_score(after) - tile_score(before)) as i8;
        }
    }
    slide
}

/// The directions that lead to a node of the last layer.
fn trace(links: &[Vec<u32>], mut index: usize) -> Vec<usize> {
    let mut directions = vec![0; links.len()];
    for (direction, layer) in directions.iter_mut().zip(links).rev() {
        (index, *direction) = (layer[index] as usize / 4, layer[index] as usize % 4);
    }
    directions
}
