//! The phase-one table again, by a plain breadth-first search with a byte for each coset.
//!
//! Cosets are numbered by the mask of the cells under fringe tiles, then by the blank's cell, then
//! by the lexicographic rank of the fringe tiles as the rows list them.

use super::board::{Position, Puzzle};

const UNSEEN: u8 = u8::MAX;

pub(super) struct Table<'a> {
    puzzle: &'a Puzzle,
    /// Each mask with each blank cell.
    blocks: Vec<(usize, usize)>,
    /// The index in `blocks`, at `16 * mask + blank`.
    block_numbers: Vec<usize>,
    /// The orders of the fringe tiles, sorted.
    orders: Vec<Vec<u8>>,
    pub depths: Vec<u8>,
    /// The number of cosets of each depth.
    pub layers: Vec<u64>,
}

impl<'a> Table<'a> {
    pub fn build(puzzle: &'a Puzzle) -> Result<Self, String> {
        let fringe: Vec<u8> = (0..puzzle.cells as u8).filter(|&cell| !puzzle.in_region[usize::from(cell)]).collect();
        let masks = (0..1usize << puzzle.cells).filter(|mask| mask.count_ones() as usize == fringe.len());
        let blocks: Vec<(usize, usize)> = masks
            .flat_map(|mask| (0..puzzle.cells).filter(move |cell| mask >> cell & 1 == 0).map(move |cell| (mask, cell)))
            .collect();
        let mut block_numbers = vec![0; 16 << puzzle.cells];
        blocks.iter().enumerate().for_each(|(number, (mask, blank))| block_numbers[16 * mask + blank] = number);
        let orders = sorted_orders(&fringe);
        let (mut depths, count) = (Vec::new(), blocks.len() * orders.len());
        depths.try_reserve_exact(count).map_err(|_| format!("there is no memory for a table of {count} bytes"))?;
        depths.resize(count, UNSEEN);
        let mut table = Table { puzzle, blocks, block_numbers, orders, depths, layers: Vec::new() };
        for cell in (0..puzzle.cells)
            .filter(|&cell| puzzle.in_region[cell] && puzzle.apart(cell, puzzle.home).is_multiple_of(2))
        {
            let mut position = puzzle.solved();
            position.swap(cell, puzzle.home);
            let coset = table.coset(&position);
            table.depths[coset] = 0;
        }
        table.search();
        ensure!(table.layers.iter().sum::<u64>() == count as u64, "with this region, some cosets have no solution");
        Ok(table)
    }

    fn search(&mut self) {
        let per_block = self.orders.len();
        let shifted: Vec<Vec<usize>> = (0..64).map(|slots| self.ranks_after_shift(slots / 8, slots % 8)).collect();
        let mut ranks = Vec::new();
        for depth in 0..UNSEEN - 1 {
            let mut count = 0;
            for (block, &(mask, blank)) in self.blocks.iter().enumerate() {
                if self.puzzle.apart(blank, self.puzzle.home) % 2 != usize::from(depth % 2) {
                    continue;
                }
                find_all(&self.depths[block * per_block..][..per_block], depth, &mut ranks);
                count += ranks.len() as u64;
                for cell in self.puzzle.next_to(blank) {
                    let before = |mask: usize, cell: usize| (mask % (1 << cell)).count_ones() as usize;
                    let (next_mask, shifted) = match mask >> cell & 1 {
                        0 => (mask, &shifted[0]),
                        _ => {
                            let next_mask = mask - (1 << cell) + (1 << blank);
                            (next_mask, &shifted[8 * before(mask, cell) + before(next_mask, blank)])
                        }
                    };
                    let next = &mut self.depths[self.block_numbers[16 * next_mask + cell] * per_block..];
                    ranks.iter().for_each(|&rank| next[shifted[rank]] = next[shifted[rank]].min(depth + 1));
                }
            }
            if count == 0 {
                return;
            }
            self.layers.push(count);
        }
    }

    /// For each order, its rank once the tile at index `from` has moved to index `to`.
    fn ranks_after_shift(&self, from: usize, to: usize) -> Vec<usize> {
        let shift = |order: &Vec<u8>| {
            let mut order = order.clone();
            if from.max(to) < order.len() {
                let tile = order.remove(from);
                order.insert(to, tile);
            }
            self.orders.partition_point(|other| *other < order)
        };
        self.orders.iter().map(shift).collect()
    }

    pub fn coset(&self, position: &Position) -> usize {
        let (mut mask, mut rank, mut passed) = (0, 0, 0u32);
        for cell in (0..self.puzzle.cells).rev().filter(|&cell| !self.puzzle.in_region[usize::from(position[cell])]) {
            let smaller_and_later = (passed % (1 << position[cell])).count_ones() as usize;
            rank += smaller_and_later * [1, 1, 2, 6, 24, 120, 720][passed.count_ones() as usize];
            passed |= 1 << position[cell];
            mask |= 1 << cell;
        }
        self.block_numbers[16 * mask + self.puzzle.blank(position)] * self.orders.len() + rank
    }

    pub fn depth(&self, position: &Position) -> u32 {
        self.depths[self.coset(position)].into()
    }

    /// An arrangement with the coset's fringe and blank. It may be unsolvable.
    pub fn example(&self, coset: usize) -> Position {
        let (mask, blank) = self.blocks[coset / self.orders.len()];
        let puzzle = self.puzzle;
        let mut position = [0; 16];
        let fringe_cells = (0..puzzle.cells).filter(|cell| mask >> cell & 1 == 1);
        fringe_cells.zip(&self.orders[coset % self.orders.len()]).for_each(|(cell, &tile)| position[cell] = tile);
        let other_cells = (0..puzzle.cells).filter(|&cell| mask >> cell & 1 == 0 && cell != blank);
        let other_tiles = (0..puzzle.cells).filter(|&home| puzzle.in_region[home] && home != puzzle.home);
        other_cells.zip(other_tiles).for_each(|(cell, tile)| position[cell] = tile as u8);
        position[blank] = puzzle.home as u8;
        position
    }

    pub fn cosets_at(&self, depth: u32) -> Vec<usize> {
        let mut cosets = Vec::new();
        find_all(&self.depths, depth as u8, &mut cosets);
        cosets
    }
}

/// Lists the indices at which `bytes` holds `wanted`.
fn find_all(bytes: &[u8], wanted: u8, found: &mut Vec<usize>) {
    found.clear();
    for (number, chunk) in bytes.chunks(64).enumerate() {
        // With no early exit, the compiler tests the whole chunk at once.
        if chunk.iter().fold(false, |any, &byte| any | (byte == wanted)) {
            let mut count = found.len();
            found.resize(count + chunk.len(), 0);
            for (offset, &byte) in chunk.iter().enumerate() {
                found[count] = 64 * number + offset;
                count += usize::from(byte == wanted);
            }
            found.truncate(count);
        }
    }
}

fn sorted_orders(tiles: &[u8]) -> Vec<Vec<u8>> {
    let mut orders = if tiles.is_empty() { vec![Vec::new()] } else { Vec::new() };
    for &first in tiles {
        let rest: Vec<u8> = tiles.iter().copied().filter(|&tile| tile != first).collect();
        orders.extend(sorted_orders(&rest).into_iter().map(|order| [vec![first], order].concat()));
    }
    orders
}
