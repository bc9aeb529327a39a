//! The phase-two table: exact distances within the region, with the fringe left at home.

use std::collections::VecDeque;

use xxhash_rust::xxh3::Xxh3;

use super::order::{Order, Rotation};
use super::split::{Split, cells_of, slot};

const KEY_WORDS: usize = (1 << Order::KEY_BITS) / 64;

/// A set of orders of one parity, by `Order::key`.
pub(super) type KeySet = [u64; KEY_WORDS];

/// The region's positions with the blank on one cell.
#[derive(Default)]
struct Entry {
    /// Nearest first.
    orders: Vec<Order>,
    distances: Vec<u8>,
    /// For each number of moves, the orders that need more.
    beyond: Vec<Box<KeySet>>,
}

pub(super) struct PhaseTwo {
    /// By the blank's cell; empty outside the region.
    entries: Vec<Entry>,
    /// Positions in a coset.
    pub members: u64,
    /// The most moves needed after phase one, which leaves the blank on an even cell.
    pub longest: u32,
}

impl PhaseTwo {
    pub fn build(split: &Split) -> PhaseTwo {
        let mut entries: Vec<Entry> = (0..split.cell_count()).map(|_| Entry::default()).collect();
        let mut seen = vec![false; split.cell_count() << Order::KEY_BITS];
        let mut queue = VecDeque::from([(split.goal, Order::IDENTITY, 0)]);
        while let Some((blank, order, distance)) = queue.pop_front() {
            if std::mem::replace(&mut seen[blank << Order::KEY_BITS | order.key() as usize], true) {
                continue;
            }
            entries[blank].orders.push(order);
            entries[blank].distances.push(distance);
            queue.extend(moves(split, blank, order).map(|(_, cell, next)| (cell, next, distance + 1)));
        }
        let longest = cells_of(split.region)
            .filter(|&cell| split.parity(cell) == 0)
            .flat_map(|cell| entries[cell].distances.last())
            .fold(0, |longest, &distance| longest.max(distance.into()));
        entries.iter_mut().for_each(Entry::fill_sets);
        PhaseTwo { members: entries[split.goal].orders.len() as u64, longest, entries }
    }

    /// The orders that `moves` moves cannot finish. `None`, a bound already passed, finishes none.
    pub fn unfinished(&self, blank: usize, moves: Option<u32>) -> &[Order] {
        let entry = &self.entries[blank];
        &entry.orders[entry.distances.partition_point(|&distance| Some(distance.into()) <= moves)..]
    }

    /// The same orders as a set.
    pub fn unfinished_set(&self, blank: usize, moves: u32) -> &KeySet {
        let sets = &self.entries[blank].beyond;
        &sets[(moves as usize).min(sets.len() - 1)]
    }

    /// The directions of a shortest solution within the region, if it has at most `spare` moves.
    pub fn solve(&self, split: &Split, mut blank: usize, mut order: Order, spare: u32) -> Option<Vec<usize>> {
        let within = |blank, order: Order, moves| {
            self.unfinished_set(blank, moves)[order.key() as usize / 64] >> (order.key() % 64) & 1 == 0
        };
        let distance = (0..=spare).rev().take_while(|&moves| within(blank, order, moves)).last()?;
        let step = |left| {
            let direction;
            (direction, blank, order) = moves(split, blank, order).find(|&(_, cell, next)| within(cell, next, left))?;
            Some(direction)
        };
        (0..distance).rev().map(step).collect()
    }

    /// XXH3-64 of the distances as one byte each, by the blank's cell and then by the tiles' order,
    /// lexicographically.
    pub fn checksum(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for entry in &self.entries {
            let mut rows: Vec<_> = entry.orders.iter().zip(&entry.distances).collect();
            rows.sort_by_cached_key(|(order, _)| std::array::from_fn::<_, 8, _>(|i| order.get(i)));
            hasher.update(&rows.iter().map(|&(_, &distance)| distance).collect::<Vec<u8>>());
        }
        hasher.digest()
    }
}

/// The moves within the region: the direction, the blank's new cell, and the new order.
fn moves(split: &Split, blank: usize, order: Order) -> impl Iterator<Item = (usize, usize, Order)> {
    (0..4).filter_map(move |direction| {
        let cell = split.step(blank, direction).filter(|cell| split.region >> cell & 1 == 1)?;
        let rotation = Rotation::new(slot(split.region ^ 1 << blank, cell), slot(split.region ^ 1 << cell, blank));
        Some((direction, cell, rotation.apply(order)))
    })
}

impl Entry {
    fn fill_sets(&mut self) {
        for moves in 0..=self.distances.last().copied().unwrap_or(0) {
            let mut set = Box::new([0; KEY_WORDS]);
            for order in &self.orders[self.distances.partition_point(|&d| d <= moves)..] {
                set[order.key() as usize / 64] |= 1 << (order.key() % 64);
            }
            self.beyond.push(set);
        }
    }
}
