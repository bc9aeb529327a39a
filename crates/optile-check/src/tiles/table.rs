//! The exact distance of every *placement* of a few tiles and the blank, when the other tiles are all alike.
//!
//! Placements are numbered by the bit mask of the tiles' cells, then by the blank's cell, then by the lexicographic rank
//! of the tiles as the rows list them. A *block* is all those with one mask and one blank.

use super::{Board, Metric};
use crate::{Failure, Limits};

/// The value of a placement that needs at least this many moves, or cannot be solved.
pub(crate) const UNREACHED: u8 = u8::MAX;
const MAX_TILES: usize = 7;

pub(crate) struct Table<'a> {
    board: &'a Board,
    /// The tiles' homes, rising.
    tiles: Vec<u8>,
    /// By home: one more than its index in `tiles`, or 0 for any other tile.
    names: [u8; 256],
    /// `choose[n][k]` is the binomial coefficient.
    choose: [[usize; MAX_TILES + 2]; Table::MAX_CELLS],
    /// The mask and the blank of each block.
    blocks: Vec<(u32, usize)>,
    /// Every order of the indices of `tiles`, sorted.
    orders: Vec<Vec<u8>>,
    /// The index in `orders`, by the order read as an octal number.
    ranks: Vec<u16>,
    pub values: Vec<u8>,
}

impl<'a> Table<'a> {
    pub const MAX_CELLS: usize = 32;
    pub const MAX_TILES: usize = MAX_TILES;

    /// The number of placements.
    pub fn entries(board: &Board, tiles: usize) -> u64 {
        (board.cells - tiles..=board.cells).map(|choices| choices as u64).product()
    }

    /// The memory that a table takes.
    pub fn bytes(board: &Board, tiles: usize) -> u64 {
        let (entries, orders) = (Self::entries(board, tiles), (1..=tiles as u64).product::<u64>());
        entries + 17 * (entries / orders) + (4 << (3 * tiles))
    }

    /// A table in which only the goals have a value, 0: the tiles are home, and the blank is on one of `blanks`.
    pub fn new(board: &'a Board, tiles: &[usize], blanks: &[usize]) -> Result<Self, Failure> {
        let mut tiles: Vec<u8> = tiles.iter().map(|&home| home as u8).collect();
        tiles.sort_unstable();
        let mut names = [0; 256];
        tiles.iter().zip(1..).for_each(|(&home, name)| names[usize::from(home)] = name);
        let choose = std::array::from_fn(|n| {
            std::array::from_fn(|k| (0..k).fold(1, |product, i| product * n.saturating_sub(i) / (i + 1)))
        });
        let with_blanks =
            |mask: u32| (0..board.cells).filter(move |cell| mask >> cell & 1 == 0).map(move |c| (mask, c));
        let blocks: Vec<_> = sorted_masks(board.cells, tiles.len()).into_iter().flat_map(with_blanks).collect();
        let orders = sorted_orders(&(0..tiles.len() as u8).collect::<Vec<_>>());
        let mut ranks = vec![0; 1 << (3 * tiles.len())];
        orders.iter().zip(0..).for_each(|(order, rank)| ranks[octal(order)] = rank);
        let (mut values, count) = (Vec::new(), blocks.len() * orders.len());
        values.try_reserve_exact(count).map_err(|_| Failure::Memory(count as u64))?;
        values.resize(count, UNREACHED);
        let mut table = Table { board, tiles, names, choose, blocks, orders, ranks, values };
        let homes = table.tiles.iter().map(|home| 1 << home).sum();
        for &blank in blanks {
            let goal = table.block(homes, blank) * table.orders.len();
            table.values[goal] = 0;
        }
        Ok(table)
    }

    /// Gives every placement its distance. `counts(mask, blank, cell)` says whether the blank's step to `cell` costs a
    /// move.
    ///
    /// Each value is always the cost of a real path. The sweeps end when no move lowers any, so none is too high.
    pub fn fill(
        mut self,
        metric: Metric,
        counts: impl Fn(u32, usize, usize) -> bool,
        limits: &Limits,
    ) -> Result<Self, Failure> {
        let (size, steps) = (self.orders.len(), &self.board.steps);
        let shifts: Vec<Vec<u16>> = (0..64).map(|slots| self.ranks_after_shift(slots / 8, slots % 8)).collect();
        let mut changed: Vec<bool> = self.values.chunks(size).map(|block| block.contains(&0)).collect();
        let (mut carried, mut spare) = (vec![0; size], vec![0; size]);
        let mut backward = false;
        while changed.contains(&true) {
            backward = !backward;
            for turn in 0..self.blocks.len() {
                let block = if backward { self.blocks.len() - 1 - turn } else { turn };
                if turn % 4096 == 0 {
                    limits.step("building the checker's tables", 0, 0)?;
                }
                if !std::mem::take(&mut changed[block]) {
                    continue;
                }
                for direction in [0, 1, 2, 3] {
                    let (mut mask, mut blank) = self.blocks[block];
                    carried.copy_from_slice(&self.values[block * size..][..size]);
                    while let Some(cell) = steps[blank][direction] {
                        let cost = u8::from(counts(mask, blank, cell));
                        if mask >> cell & 1 == 1 {
                            let from = before(mask, cell);
                            mask ^= 1 << cell | 1 << blank;
                            if from != before(mask, blank) {
                                // Each new order comes from the one that the opposite shift makes of it.
                                let sources = &shifts[8 * before(mask, blank) + from];
                                spare.iter_mut().zip(sources).for_each(|(to, &rank)| *to = carried[usize::from(rank)]);
                                std::mem::swap(&mut carried, &mut spare);
                            }
                        }
                        blank = cell;
                        let next = self.block(mask, blank);
                        changed[next] |= lower(&mut self.values[next * size..][..size], &carried, cost);
                        if metric == Metric::SingleTile {
                            break;
                        }
                    }
                }
            }
        }
        Ok(self)
    }

    /// For each order, its rank once the tile at index `from` has moved to index `to`.
    fn ranks_after_shift(&self, from: usize, to: usize) -> Vec<u16> {
        let shift = |order: &Vec<u8>| {
            let mut order = order.clone();
            let tile = order.remove(from);
            order.insert(to, tile);
            self.ranks[octal(&order)]
        };
        self.orders.iter().filter(|order| from.max(to) < order.len()).map(shift).collect()
    }

    /// The masks below a mask are counted by the combinatorial number system.
    fn block(&self, mask: u32, blank: usize) -> usize {
        let (mut rest, mut smaller_masks) = (mask, 0);
        for count in 1..=self.tiles.len() {
            smaller_masks += self.choose[rest.trailing_zeros() as usize][count];
            rest &= rest - 1;
        }
        smaller_masks * (self.board.cells - self.tiles.len()) + before(!mask, blank)
    }

    /// The number of a position's placement.
    pub fn index(&self, position: &[u8], blank: usize) -> usize {
        let name = |cell: usize| self.names[usize::from(position[cell])];
        let mask = (0..position.len()).rev().fold(0, |mask, cell| 2 * mask + u32::from(name(cell) != 0));
        let (mut rest, mut order) = (mask, 0);
        for _ in &self.tiles {
            order = 8 * order + usize::from(name(rest.trailing_zeros() as usize) - 1);
            rest &= rest - 1;
        }
        self.block(mask, blank) * self.orders.len() + usize::from(self.ranks[order])
    }

    pub fn value(&self, position: &[u8], blank: usize) -> u32 {
        self.values[self.index(position, blank)].into()
    }

    /// A mask of every home but its tiles'.
    pub fn outsiders(&self) -> u64 {
        self.tiles.iter().fold(u64::MAX, |mask, home| mask ^ 1 << home)
    }

    pub fn holds(&self, home: u8) -> bool {
        self.names[usize::from(home)] != 0
    }

    /// The position with this placement in which the other tiles rise along the rows. It may be unsolvable.
    pub fn example(&self, index: usize) -> Vec<u8> {
        let (mask, blank) = self.blocks[index / self.orders.len()];
        let home = self.board.home as u8;
        let mut own = self.orders[index % self.orders.len()].iter().map(|&at| self.tiles[usize::from(at)]);
        let mut others = (0..self.board.cells as u8).filter(|&tile| !self.holds(tile) && tile != home);
        let tile = |cell| match mask >> cell & 1 {
            1 => own.next(),
            _ if cell == blank => Some(home),
            _ => others.next(),
        };
        (0..self.board.cells).filter_map(tile).collect()
    }
}

/// Lowers each value to its source's plus `cost`, and says whether any fell.
fn lower(values: &mut [u8], sources: &[u8], cost: u8) -> bool {
    let mut fall = 0;
    for (value, source) in values.iter_mut().zip(sources) {
        let lowered = source.saturating_add(cost).min(*value);
        fall |= lowered ^ *value;
        *value = lowered;
    }
    fall != 0
}

/// How many cells of `mask` come before `cell`.
fn before(mask: u32, cell: usize) -> usize {
    (mask & ((1 << cell) - 1)).count_ones() as usize
}

fn octal(digits: &[u8]) -> usize {
    digits.iter().fold(0, |number, &digit| 8 * number + usize::from(digit))
}

fn sorted_masks(cells: usize, ones: usize) -> Vec<u32> {
    let with_top = |top: usize| sorted_masks(top, ones - 1).into_iter().map(move |rest| 1 << top | rest);
    if ones == 0 { vec![0] } else { (0..cells).flat_map(with_top).collect() }
}

fn sorted_orders(items: &[u8]) -> Vec<Vec<u8>> {
    let mut orders = if items.is_empty() { vec![Vec::new()] } else { Vec::new() };
    for &first in items {
        let rest: Vec<u8> = items.iter().copied().filter(|&item| item != first).collect();
        orders.extend(sorted_orders(&rest).into_iter().map(|order| [vec![first], order].concat()));
    }
    orders
}
