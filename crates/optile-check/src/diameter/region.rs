//! Phase two: the exact distance of each position that has the fringe home, by moves within the region.
//!
//! Such a position is the blank's cell and an *order*: the region's tiles along the rows, four bits each, the first
//! lowest. A tile is named by its place in the goal's order.

use crate::{
    Failure, Limits,
    tiles::{Board, UNREACHED},
};
use rayon::prelude::*;
use std::sync::OnceLock;

pub(super) struct Region {
    /// The number of tiles.
    pub tiles: usize,
    /// By the blank's cell, then the order's lexicographic rank. It is empty for a cell of the fringe.
    pub distances: Vec<Vec<u8>>,
    /// By the blank's cell, then the distance: the orders, once they have been asked for.
    layers: Vec<Vec<OnceLock<Vec<u64>>>>,
}

impl Region {
    pub const MAX_CELLS: usize = 12;

    /// The solvable orders with the blank on any one cell: half of all orders.
    pub fn members(cells: usize) -> u64 {
        (1..cells as u64).product::<u64>() / 2
    }

    /// The table, the lists of all orders, which outweigh the search's layers, and a list for each thread.
    pub fn bytes(cells: usize) -> u64 {
        Self::members(cells) * (10 * cells + 8 * rayon::current_num_threads()) as u64
    }

    /// A breadth-first search from the goal. `cells` are sorted.
    pub fn build(board: &Board, cells: &[usize], limits: &Limits) -> Result<Self, Failure> {
        let (tiles, members) = (cells.len() - 1, Self::members(cells.len()));
        ensure!(members > 1, "the region cannot solve every solvable arrangement of its tiles");
        let table = |cell| vec![UNREACHED; if cells.contains(&cell) { 2 * members as usize } else { 0 }];
        let mut distances: Vec<Vec<u8>> = (0..board.cells).map(table).collect();
        let mut last = vec![Vec::new(); board.cells];
        last[board.home].push(unrank(0, tiles));
        distances[board.home][0] = 0;
        let mut layers: Vec<Vec<_>> = (0..board.cells).map(|cell| vec![OnceLock::new(); last[cell].len()]).collect();
        for distance in 1..UNREACHED {
            limits.step("building the checker's tables", 0, 0)?;
            let arrive = |(blank, distances): (usize, &mut Vec<u8>)| {
                let mut found = Vec::new();
                for cell in board.next_to(blank).filter(|_| cells.contains(&blank)) {
                    // The blank comes from `cell`, so the tile on `blank` goes there.
                    let slot = |of: usize, without: usize| cells.iter().filter(|&&c| c < of && c != without).count();
                    let (from, to) = (slot(blank, cell), slot(cell, blank));
                    for order in last[cell].iter().map(|&order| shifted(order, from, to)) {
                        let known = &mut distances[rank(order, tiles)];
                        if *known == UNREACHED {
                            *known = distance;
                            found.push(order);
                        }
                    }
                }
                found
            };
            last = distances.par_iter_mut().enumerate().map(arrive).collect();
            for (layers, _) in layers.iter_mut().zip(&last).filter(|(_, found)| !found.is_empty()) {
                layers.resize(usize::from(distance) + 1, OnceLock::new());
            }
        }
        // At most half of all orders are solvable, so a cell at which half were reached has every solvable one.
        let reached = |cell: usize| distances[cell].iter().filter(|&&distance| distance != UNREACHED).count() as u64;
        let complete = cells.iter().all(|&cell| reached(cell) == members);
        ensure!(complete, "the region cannot solve every solvable arrangement of its tiles");
        Ok(Region { tiles, distances, layers })
    }

    /// The greatest distance with the blank on this cell.
    pub fn longest(&self, blank: usize) -> u32 {
        self.layers[blank].len() as u32 - 1
    }

    pub fn distance(&self, blank: usize, order: u64) -> u32 {
        self.distances[blank][rank(order, self.tiles)].into()
    }

    /// Every solvable order that needs `moves` moves or more.
    pub fn at_least(&self, blank: usize, moves: u32) -> impl Iterator<Item = u64> {
        let layers = self.layers[blank].iter().zip(0..).skip(moves as usize);
        layers.flat_map(move |(layer, distance)| {
            let ranks = self.distances[blank].iter().enumerate().filter(move |&(_, &found)| found == distance);
            layer.get_or_init(|| ranks.map(|(rank, _)| unrank(rank, self.tiles)).collect()).iter().copied()
        })
    }
}

pub(super) fn tile_at(order: u64, slot: usize) -> u64 {
    order >> (4 * slot) & 15
}

/// The order once the tile in slot `from` has been taken out, and put back so that it is in slot `to`.
fn shifted(order: u64, from: usize, to: usize) -> u64 {
    let below = |slot: usize| (1 << (4 * slot)) - 1;
    let rest = order & below(from) | order >> 4 & !below(from);
    rest & below(to) | tile_at(order, from) << (4 * to) | (rest & !below(to)) << 4
}

fn rank(order: u64, tiles: usize) -> usize {
    // Slot `t` of `unused` counts the tiles below `t` that have not been met.
    let (mut rank, mut unused) = (0, 0xfedc_ba98_7654_3210);
    for slot in 0..tiles - 1 {
        let tile = tile_at(order, slot) as usize;
        rank = rank * (tiles - slot) + tile_at(unused, tile) as usize;
        unused -= 0x1111_1111_1111_1110 << (4 * tile);
    }
    rank
}

fn unrank(mut rank: usize, tiles: usize) -> u64 {
    let (mut order, mut weight) =
        ((0..tiles as u64).map(|tile| tile << (4 * tile)).sum(), (1..=tiles).product::<usize>());
    for slot in 0..tiles {
        weight /= tiles - slot;
        order = shifted(order, slot + rank / weight, slot);
        rank %= weight;
    }
    order
}
