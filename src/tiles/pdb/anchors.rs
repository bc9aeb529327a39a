//! Whole values from a table of bits in a few independent look-ups, where a [descent](super::descent) takes dozens.
//!
//! Neighbouring entries differ by exactly 1, and an entry's bit tells which way. So *any* path to an entry of known value
//! gives a value, whether or not it leads toward the goal. Some blocks, the *anchors*, have their values worked out for
//! every order. Each other block has a fixed move toward the nearest anchor. The path does not depend on what the table
//! holds, so all its reads can be in flight at once.

use super::{MAX_TILES, Pattern, Table, Word, cells_of, descent};
use crate::{
    Control, Result,
    runtime::{cpu, store::Buffer},
};
use hashbrown::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

/// The value of an entry that no solvable board has.
pub(super) const UNREACHABLE: u8 = u8::MAX;
/// The rows of the table that are read side by side.
const ROWS_AT_ONCE: usize = 24;

/// What to do on one block.
#[derive(Clone, Copy, Default)]
struct Hop {
    /// The block that the move leads to, or for an anchor, its number.
    next: u32,
    from: u8,
    to: u8,
    /// False for an anchor.
    moves: bool,
}

/// One board on its way to an anchor.
#[derive(Clone, Copy, Default)]
struct Walker {
    word: Word,
    block: u32,
    board: u32,
}

pub(super) struct Anchors {
    /// By block.
    hops: Vec<Hop>,
    /// A byte for each anchor and order. Anchor 0 is all [`UNREACHABLE`], for the blocks that lead to no other.
    values: Buffer,
}

impl Anchors {
    /// The memory that this many anchors take while they are made.
    pub(super) fn bytes(pattern: Pattern, count: usize) -> u64 {
        let cost = pattern.cost();
        40 * cost.blocks + (count as u64 + 512) * (cost.entries / cost.blocks)
    }

    /// About `count` anchors, spread over the blocks.
    pub(super) fn new(table: &Table, count: usize, control: &Control) -> Result<Self> {
        let (blocks, orders) = (&*table.blocks, table.orders.count());
        let states: Vec<(u64, u64)> = blocks.states().collect();
        let goal = blocks.block(table.goal, table.pattern.blank);
        let to_goal = hops_toward(table, &states, &[goal]);
        control.check()?;

        // The anchors form a tree, each after its parent, so that each one's values follow from its parent's.
        let (mut anchors, mut numbers): (_, HashMap<usize, usize>) = (vec![goal], HashMap::from([(goal, 1)]));
        for turn in (0..states.len() as u64).take(4 * count) {
            let mut block = (turn.wrapping_mul(0x9e37_79b1) % states.len() as u64) as usize;
            let mut path = Vec::new();
            while anchors.len() < count && to_goal[block].moves && !numbers.contains_key(&block) {
                path.push(block);
                block = to_goal[block].next as usize;
            }
            for block in path.into_iter().rev().take(count.saturating_sub(anchors.len())) {
                anchors.push(block);
                numbers.insert(block, anchors.len());
            }
        }
        let mut buffer = Buffer::zeroed((anchors.len() + 1) * orders / 8)?;
        let values: &mut [u8] = bytemuck::cast_slice_mut(&mut buffer);
        values[..orders].fill(UNREACHABLE);
        copy_bits(table, &anchors, &mut values[orders..]);
        let goal_words = descend_goal_block(table, &mut values[orders..2 * orders]);

        // Moves between the same two slots change every order in the same way.
        let mut reorderings: HashMap<(usize, usize), Vec<u16>> = HashMap::new();
        for (number, &block) in anchors.iter().enumerate().skip(1) {
            control.check()?;
            let Hop { next, from, to, .. } = to_goal[block];
            let moved = |word: &Word| word.with_placement(states[block].0).moved(from, to);
            let reordering = reorderings
                .entry(moved(&goal_words[0]).order())
                .or_insert_with(|| goal_words.iter().map(|word| table.orders.rank(moved(word)) as u16).collect());
            let (earlier, own) = values.split_at_mut((number + 1) * orders);
            let parent = &earlier[numbers[&(next as usize)] * orders..][..orders];
            for (value, &order) in own.iter_mut().zip(&*reordering) {
                *value = beside(parent[usize::from(order)], *value);
            }
        }
        Ok(Self { hops: hops_toward(table, &states, &anchors), values: buffer })
    }

    /// The value of each entry, given as a word and the blank's cell. A few hundred at a time keep their reads cached.
    #[inline(always)]
    pub(super) fn values(&self, table: &Table, entries: &[(Word, u8)]) -> Vec<u8> {
        let (orders, anchored) = (table.orders.count(), self.values.bytes());
        let start = |(board, &(word, blank)): (u32, &(Word, u8))| {
            let block = table.blocks.block(word.placement(), blank.into());
            cpu::prefetch(std::ptr::from_ref(&self.hops[block]).cast());
            Walker { word, block: block as u32, board }
        };
        let mut walkers: Vec<Walker> = (0..).zip(entries).map(start).collect();
        // Each board's place in `anchored`, and each bit on the way there.
        let (mut ends, mut trail) = (vec![0; entries.len()], Vec::with_capacity(5 * entries.len()));
        while !walkers.is_empty() {
            let (first, mut kept) = (trail.len(), 0);
            trail.resize(first + walkers.len(), (0, 0));
            // Whether a walker has arrived cannot be predicted, so this loop does not branch on it.
            for at in 0..walkers.len() {
                let Walker { word, block, board } = walkers[at];
                let (Hop { next, from, to, moves }, order) = (self.hops[block as usize], table.orders.rank(word));
                let (bit, end) = (table.bit_index(order, block as usize), next as usize * orders + order);
                let addresses = [anchored.as_ptr().wrapping_add(end), table.bit_address(bit)];
                cpu::prefetch(addresses[usize::from(moves)]);
                (ends[board as usize], trail[first + kept]) = (end, (board, bit));
                walkers[kept] = Walker { word: word.moved(from, to), block: next, board };
                kept += usize::from(moves);
            }
            trail.truncate(first + kept);
            walkers.truncate(kept);
        }
        let mut values: Vec<u8> = ends.into_iter().map(|end| anchored[end]).collect();
        for (board, bit) in trail.into_iter().rev() {
            values[board as usize] = beside(values[board as usize], table.bit(bit) as u8);
        }
        values
    }
}

/// The value of an entry that has this bit, and a neighbour with this value.
#[inline(always)]
fn beside(neighbour: u8, bit: u8) -> u8 {
    let higher = neighbour.wrapping_add(1);
    if neighbour == UNREACHABLE { UNREACHABLE } else { higher.wrapping_sub((higher ^ bit << 1) & 2) }
}

/// For each block, its first move on a shortest way to one of `targets`. Those are numbered from 1.
fn hops_toward(table: &Table, states: &[(u64, u64)], targets: &[usize]) -> Vec<Hop> {
    let mut hops = vec![Hop::default(); states.len()];
    (1..).zip(targets).for_each(|(number, &block)| hops[block].next = number);
    let (mut queue, mut done) = (targets.to_vec(), 0);
    while let Some(&block) = queue.get(done).filter(|_| queue.len() < states.len()) {
        let (occupied, region) = states[block];
        for (from, to, after) in table.blocks.grid.moves(occupied, region) {
            let neighbour = table.blocks.block(after, from);
            if !hops[neighbour].moves && hops[neighbour].next == 0 {
                hops[neighbour] = Hop { next: block as u32, from: to as u8, to: from as u8, moves: true };
                queue.push(neighbour);
            }
        }
        done += 1;
    }
    hops
}

/// Gives each anchor a byte for each order, which holds the table's bit.
fn copy_bits(table: &Table, anchors: &[usize], values: &mut [u8]) {
    let (orders, row_bytes) = (table.orders.count(), table.blocks.row_bytes());
    let mut by_block = anchors.iter().zip(values.chunks_mut(orders)).sorted_by_key(|pair| pair.0).collect_vec();
    // A thread takes a stretch of each row, and reads it from left to right.
    let share = by_block.len().div_ceil(rayon::current_num_threads());
    by_block.par_chunks_mut(share).for_each(|anchors| {
        for (first, rows) in (0..).step_by(ROWS_AT_ONCE).zip(table.bit_rows().chunks(ROWS_AT_ONCE * row_bytes)) {
            for (block, values) in &mut *anchors {
                let bytes: [u8; ROWS_AT_ONCE] = std::array::from_fn(|row| rows[row * row_bytes + **block / 8]);
                values[first..][..ROWS_AT_ONCE].copy_from_slice(&bytes.map(|byte| byte >> (**block % 8) & 1));
            }
        }
    });
}

/// Fills in the value of each order on the goal's block, and gives their words.
fn descend_goal_block(table: &Table, values: &mut [u8]) -> Vec<Word> {
    let (pattern, tiles) = (table.pattern, table.orders.tiles);
    let mut homes = [0; MAX_TILES];
    homes.iter_mut().zip(cells_of(pattern.goal_cells)).for_each(|(home, cell)| *home = cell as u8);
    let arranged =
        |cells: Vec<u8>| (std::array::from_fn(|id| *cells.get(id).unwrap_or(&homes[id])), pattern.blank as u8);
    let word = |(cells, _): &([u8; MAX_TILES], u8)| Word::new(&cells[..pattern.tiles()]);
    let mut starts = homes[..tiles].iter().copied().permutations(tiles).map(arranged).collect_vec();
    starts.sort_by_cached_key(|start| table.orders.rank(word(start)));
    starts.par_chunks(256).zip(values.par_chunks_mut(256)).for_each(|(starts, values)| {
        values[..starts.len()].copy_from_slice(&descent::values(table, starts));
    });
    starts.iter().map(word).collect()
}
