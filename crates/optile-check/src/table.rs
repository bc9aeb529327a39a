//! Proves a pattern table right, from the documented format and the rules of the puzzle alone.
//!
//! The proof needs a *witness*: a byte for every block and order, from any source. Three local invariants hold of it:
//!
//! 1. The goal has the value 0.
//! 2. A move joins two entries whose values differ by exactly 1, or two that are both marked unreachable.
//! 3. Every other reachable entry has a move to a lower value.
//!
//! By 1 and 2 no value exceeds the true distance. By 3 a path of that length exists. The table is then compared
//! with the witness, entry by entry.

use rayon::prelude::*;
use serde::Deserialize;
use std::collections::HashMap;

const UNREACHABLE: u8 = 255;
const HISTOGRAM_BYTES: usize = 2048;
const ORDERED_TILES: usize = 8;
const BLOCKS_AT_ONCE: usize = 512;

#[derive(Deserialize)]
struct About {
    size: String,
    goal_cells: Vec<usize>,
    blank: usize,
    entries: String,
}

/// A set of occupied cells, and the free cells where the blank may be.
#[derive(Clone, Copy)]
struct Block {
    /// The cells of the tiles that an order covers.
    occupied: u64,
    /// The cell of a ninth tile as a mask, or 0.
    ninth: u64,
    region: u64,
}

struct Space {
    neighbours: Vec<Vec<usize>>,
    blocks: Vec<Block>,
    /// Each placement: the cells of a ninth tile and of the others, in rising order.
    placements: Vec<(u64, u64)>,
    first_block: HashMap<(u64, u64), usize>,
    /// The entries in a block.
    room: usize,
    /// The number of each order that the tiles can have.
    orders: Vec<usize>,
    /// For a tile that goes from one slot to another, what each of those orders becomes.
    reordered: Vec<Vec<Vec<u16>>>,
}

/// Gives the number of entries proved, or the first fault. It gives up, with `Ok(None)`, once `proceed` says no.
///
/// The caller has checked that `about` names a board of at most 36 cells and from 1 to 9 of its cells.
pub fn prove(
    about: &serde_json::Value,
    table: &[u8],
    witness: &[u8],
    proceed: &(dyn Fn(usize, usize) -> bool + Sync),
) -> Result<Option<u64>, String> {
    let about = About::deserialize(about).map_err(|cause| cause.to_string())?;
    let sides = about.size.split_once('x').and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    let (width, height) = sides.ok_or("the size is not WxH")?;
    let ignores_blank = about.entries == "plain bits" || about.entries == "blankless bytes";
    let space = Space::new(width, height, about.goal_cells.len(), ignores_blank);
    let mask = |cells: &[usize]| cells.iter().map(|cell| 1 << cell).sum();
    let (ordered, ninth) = about.goal_cells.split_at(about.goal_cells.len().min(ORDERED_TILES));
    let goal = space.block((mask(ninth), mask(ordered)), about.blank);
    let (count, room) = (space.blocks.len(), space.room);
    if witness.len() != count * room || witness[goal * room] != 0 {
        return Err("the goal's value is not 0".into());
    }
    let mut histogram = [0u64; 256];
    let firsts: Vec<usize> = (0..count).step_by(BLOCKS_AT_ONCE).collect();
    for firsts in firsts.chunks(((1 << 16) / room).max(rayon::current_num_threads())) {
        if !proceed(firsts[0], count) {
            return Ok(None);
        }
        let check = |&first: &usize| {
            let (blocks, mut counts) = (first..count.min(first + BLOCKS_AT_ONCE), [0u64; 256]);
            for block in blocks.clone() {
                space.check_moves(witness, block, goal)?;
                space.orders.iter().for_each(|order| counts[usize::from(witness[block * room + order])] += 1);
            }
            if about.entries.ends_with("bits") {
                space.check_bits(table, witness, blocks)?;
            }
            Ok(counts)
        };
        for counts in firsts.par_iter().map(check).collect::<Result<Vec<_>, String>>()? {
            histogram.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
    }
    histogram[usize::from(UNREACHABLE)] = 0;
    let agrees = match about.entries.as_str() {
        "plain bytes" => space.least_over_regions(witness).eq(table.iter().copied()),
        bits if bits.ends_with("bits") => histogram
            .iter()
            .flat_map(|count| count.to_le_bytes())
            .eq(table[table.len() - HISTOGRAM_BYTES..].iter().copied()),
        _ => table == witness,
    };
    agrees.then(|| Some(histogram.iter().sum())).ok_or("its bytes differ from the proved values".into())
}

fn cells(mask: u64) -> impl Iterator<Item = usize> {
    (0..64 - mask.leading_zeros() as usize).filter(move |cell| mask >> cell & 1 == 1)
}

/// The number of an order, given the id in each slot.
fn order_number(ids: &[usize], room: usize) -> usize {
    let digit = |slot: usize| ids[..slot].iter().filter(|&&id| id > ids[slot]).count();
    (0..ids.len()).map(|slot| digit(slot) * [0, 1, 2, 6, room / 5, 24, 144, 1008][slot]).sum()
}

impl Space {
    fn new(width: usize, height: usize, tiles: usize, ignores_blank: bool) -> Self {
        let touch = |a: usize, b: usize| (a % width).abs_diff(b % width) + (a / width).abs_diff(b / width) == 1;
        let all = 0..width * height;
        let neighbours: Vec<Vec<usize>> = all.clone().map(|a| all.clone().filter(|&b| touch(a, b)).collect()).collect();
        let ninths: Vec<u64> =
            if tiles > ORDERED_TILES { all.clone().map(|cell| 1 << cell).collect() } else { vec![0] };
        let (tiles, mut placements) = (tiles.min(ORDERED_TILES), vec![0u64]);
        for _ in 0..tiles {
            let above = |&mask: &u64| (64 - mask.leading_zeros() as usize..all.end).map(move |cell| mask | 1 << cell);
            placements = placements.iter().flat_map(above).collect();
        }
        placements.sort_unstable();
        let (mut blocks, mut first_block) = (Vec::new(), HashMap::new());
        let placements: Vec<(u64, u64)> =
            ninths.iter().flat_map(|&ninth| placements.iter().map(move |&occupied| (ninth, occupied))).collect();
        for &(ninth, occupied) in placements.iter().filter(|(ninth, occupied)| ninth & occupied == 0) {
            let first = *first_block.entry((ninth, occupied)).or_insert(blocks.len());
            let mut free = ((1 << all.end) - 1) & !occupied & !ninth;
            while let Some(start) = cells(free).next() {
                let (mut region, mut waiting) = (if ignores_blank { free } else { 0 }, vec![start]);
                while let Some(cell) = waiting.pop() {
                    if (free & !region) >> cell & 1 == 1 {
                        region |= 1 << cell;
                        waiting.extend(&neighbours[cell]);
                    }
                }
                free &= !region;
                blocks.push(Block { occupied, ninth, region });
            }
            blocks[first..].sort_by_key(|block| std::cmp::Reverse(block.region.count_ones()));
        }

        let room = (1..=tiles).product::<usize>().max(24);
        let mut lists: Vec<Vec<usize>> = vec![Vec::new()];
        for id in 0..tiles {
            let insertions =
                |list: &Vec<usize>| (0..=id).map(|at| [&list[..at], &[id], &list[at..]].concat()).collect::<Vec<_>>();
            lists = lists.iter().flat_map(insertions).collect();
        }
        lists.sort_by_cached_key(|list| order_number(list, room));
        let reorder = |from: usize, to: usize| {
            let moved = |list: &Vec<usize>| {
                let mut list = list.clone();
                let id = list.remove(from);
                list.insert(to, id);
                order_number(&list, room) as u16
            };
            lists.iter().map(moved).collect()
        };
        let reordered = (0..tiles).map(|from| (0..tiles).map(|to| reorder(from, to)).collect()).collect();
        let orders: Vec<usize> = lists.iter().map(|list| order_number(list, room)).collect();
        assert!(orders.iter().copied().eq(0..orders.len()), "the orders are numbered from 0 without a gap");
        Self { neighbours, blocks, placements, first_block, room, orders, reordered }
    }

    fn block(&self, placement: (u64, u64), blank: usize) -> usize {
        let first = self.first_block[&placement];
        first + self.blocks[first..].iter().take_while(|block| block.region >> blank & 1 == 0).count()
    }

    /// Invariants 2 and 3, for one block.
    fn check_moves(&self, witness: &[u8], block: usize, goal: usize) -> Result<(), String> {
        let Block { occupied, ninth, region } = self.blocks[block];
        let values = &witness[block * self.room..][..self.orders.len()];
        let slot = |occupied: u64, cell: usize| cells(occupied).take_while(|&lower| lower < cell).count();
        let (mut least, mut after) = (vec![UNREACHABLE; values.len()], vec![0; values.len()]);
        for from in cells(occupied | ninth) {
            for &to in self.neighbours[from].iter().filter(|&&to| region >> to & 1 == 1) {
                let (is_ninth, moved) = (ninth == 1 << from, occupied ^ 1 << from ^ 1 << to);
                let placement = if is_ninth { (1 << to, occupied) } else { (ninth, moved) };
                let theirs = &witness[self.block(placement, from) * self.room..][..self.room];
                let orders = if is_ninth {
                    &self.reordered[0][0]
                } else {
                    &self.reordered[slot(occupied, from)][slot(moved, to)]
                };
                after.iter_mut().zip(orders).for_each(|(value, &order)| *value = theirs[usize::from(order)]);
                let steps = |(&a, &b): (&u8, &u8)| a.abs_diff(b) == u8::from(a.max(b) != UNREACHABLE);
                if !values.iter().zip(&after).fold(true, |all, pair| all & steps(pair)) {
                    return Err(format!(
                        "in block {block}, the move from cell {from} to {to} changes a value by other than 1"
                    ));
                }
                least.iter_mut().zip(&after).for_each(|(least, &value)| *least = value.min(*least));
            }
        }
        let is_stuck = |&order: &usize| values[order] != UNREACHABLE && least[order] >= values[order];
        match (usize::from(block == goal)..values.len()).find(is_stuck) {
            Some(order) => Err(format!("block {block}, order {order} has no move to a lower value")),
            None => Ok(()),
        }
    }

    fn check_bits(&self, table: &[u8], witness: &[u8], blocks: std::ops::Range<usize>) -> Result<(), String> {
        let row_bytes = self.blocks.len().div_ceil(32) * 4;
        for orders in self.orders.chunks(64) {
            for block in blocks.clone() {
                for &order in orders {
                    let (value, bit) =
                        (witness[block * self.room + order], table[order * row_bytes + block / 8] >> (block % 8) & 1);
                    if value != UNREACHABLE && bit != value >> 1 & 1 {
                        return Err(format!(
                            "block {block}, order {order} has the bit {bit}, and its value is {value}"
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    fn least_over_regions(&self, witness: &[u8]) -> impl Iterator<Item = u8> {
        self.placements.iter().flat_map(move |placement| {
            let first = self.first_block.get(placement).copied().unwrap_or(0);
            let regions = self.blocks[first..].iter().take_while(|block| (block.ninth, block.occupied) == *placement);
            let values = &witness[first * self.room..][..regions.count() * self.room];
            (0..self.room)
                .map(move |order| values.iter().skip(order).step_by(self.room).fold(UNREACHABLE, |a, &b| a.min(b)))
        })
    }
}
