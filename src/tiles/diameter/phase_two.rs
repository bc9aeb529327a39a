//! The phase-two table: exact distances within the region, with the fringe left at home.

use super::{
    order::{Order, Rotation},
    split::{Split, cells_of, slot},
};
use crate::{
    Control, Result,
    runtime::{Progress, cpu, store::Buffer},
};
use bitvec::prelude::{BitBox, bitbox};
use rayon::prelude::*;
use std::sync::OnceLock;
use xxhash_rust::xxh3::Xxh3;

/// A set of orders of one parity, by key.
pub(super) type KeySet = BitBox<u32>;

/// The region's positions with the blank on one cell.
struct Entry<O> {
    /// By key, a byte each: one more than the distance, or 0 for a key that no order has.
    distances: Buffer,
    /// The parity that all these orders have.
    is_odd: bool,
    /// By distance.
    layers: Vec<Layer<O>>,
}

/// The lists are made when first asked for. A large region needs only those of its last layers.
#[derive(Default)]
struct Layer<O> {
    count: u64,
    orders: OnceLock<Vec<O>>,
    /// The orders of this layer and all later ones.
    onward: OnceLock<KeySet>,
}

pub(super) struct PhaseTwo<O> {
    /// By the blank's cell; empty outside the region.
    entries: Vec<Entry<O>>,
    /// Tiles in the region.
    pub tiles: usize,
    /// Positions in a coset.
    pub members: u64,
    /// The most moves needed after phase one, which leaves the blank on an even cell.
    pub longest: u32,
}

impl<O: Order> PhaseTwo<O> {
    /// A breadth-first search, in which each cell of the blank takes its next layer from its neighbours' last.
    pub fn build(split: &Split, control: &Control) -> Result<Self> {
        let (tiles, members) = (split.region_tiles(), split.members());
        let entry = |cell: usize| {
            let keys = if split.region >> cell & 1 == 1 { O::keys(tiles) } else { 0 };
            Ok(Entry { distances: Buffer::zeroed(keys.div_ceil(8))?, is_odd: false, layers: Vec::new() })
        };
        let mut entries: Vec<Entry<O>> = (0..split.cell_count()).map(entry).collect::<Result<_>>()?;
        let mut last = vec![Vec::new(); entries.len()];
        last[split.goal] = entries[split.goal].add_layer(0, tiles, &[(&[O::IDENTITY], Rotation::default())]);
        let (mut distance, mut done) = (0, 0);
        while last.iter().any(|layer| !layer.is_empty()) {
            control.check()?;
            (distance, done) = (distance + 1, done + last.iter().map(Vec::len).sum::<usize>() as u64);
            control.report(Progress::new("building the phase-two table", done, members * (tiles as u64 + 1)));
            let next = |(blank, entry): (usize, &mut Entry<O>)| {
                let sources = moves(split, blank).map(|(_, cell)| (&last[cell][..], rotation::<O>(split, cell, blank)));
                entry.add_layer(distance, tiles, &sources.collect::<Vec<_>>())
            };
            last = entries.par_iter_mut().enumerate().map(next).collect();
        }
        let even = cells_of(split.region).filter(|&cell| split.parity(cell) == 0);
        let longest = even.map(|cell| entries[cell].layers.len() as u32 - 1).max().unwrap_or(0);
        Ok(PhaseTwo { entries, tiles, members, longest })
    }

    /// The orders that need `moves` moves or more, in lists.
    pub fn at_least(&self, blank: usize, moves: u32) -> impl Iterator<Item = &[O]> {
        let entry = &self.entries[blank];
        let layers = entry.layers.iter().zip(1..=u8::MAX).skip(moves as usize).filter(|(layer, _)| layer.count > 0);
        layers.map(|(layer, stored)| &layer.orders.get_or_init(|| entry.orders_with(stored, self.tiles))[..])
    }

    /// The same orders as a set, unless there are none.
    pub fn set_at_least(&self, blank: usize, moves: u32) -> Option<&KeySet> {
        let fill = || {
            let mut set = bitbox![u32, bitvec::order::Lsb0; 0; O::keys(self.tiles)];
            self.at_least(blank, moves).flatten().for_each(|order| set.set(order.key(self.tiles), true));
            set
        };
        Some(self.entries[blank].layers.get(moves as usize)?.onward.get_or_init(fill))
    }

    /// The most orders that need `moves` moves or more, over the cells of the blank.
    pub fn most_at_least(&self, moves: u32) -> u64 {
        let count = |entry: &Entry<O>| entry.layers.iter().skip(moves as usize).map(|layer| layer.count).sum();
        self.entries.iter().map(count).max().unwrap_or(0)
    }

    /// The directions of a shortest solution within the region, if it has at most `spare` moves.
    pub fn solve(&self, split: &Split, mut blank: usize, mut order: O, spare: u32) -> Option<Vec<usize>> {
        let distance = |blank: usize, order: O| self.entries[blank].distances.bytes()[order.key(self.tiles)] - 1;
        let length = Some(distance(blank, order)).filter(|&length| u32::from(length) <= spare)?;
        let step = |left| {
            let after = |(direction, cell)| (direction, cell, rotation::<O>(split, blank, cell).apply(order));
            let direction;
            (direction, blank, order) = moves(split, blank).map(after).find(|next| distance(next.1, next.2) == left)?;
            Some(direction)
        };
        (0..length).rev().map(step).collect()
    }

    /// Plants a bug: the cover takes every order to be this many moves nearer than it is.
    #[cfg(test)]
    pub fn understate(&mut self, moves: usize) {
        for entry in self.entries.iter_mut().filter(|entry| !entry.layers.is_empty()) {
            for distance in 0..entry.layers.len() {
                entry.layers[distance].orders = entry.orders_with(distance as u8 + 1, self.tiles).into();
            }
            entry.layers.drain(..moves);
        }
    }

    /// XXH3-64 of the distances as one byte each, by the blank's cell and then by the tiles' order, lexicographically.
    pub fn checksum(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for stored in self.entries.iter().flat_map(|entry| entry.distances.bytes().chunks(1 << 16)) {
            hasher.update(&stored.iter().filter_map(|stored| stored.checked_sub(1)).collect::<Vec<u8>>());
        }
        hasher.digest()
    }
}

impl<O: Order> Entry<O> {
    /// Records the new orders among these, each after its rotation, and returns them.
    fn add_layer(&mut self, distance: u8, tiles: usize, sources: &[(&[O], Rotation)]) -> Vec<O> {
        let (distances, mut found): (&mut [u8], _) = (bytemuck::cast_slice_mut(&mut self.distances), Vec::new());
        cpu::accelerated(
            cpu::level(),
            #[inline(always)]
            || {
                let mut batch = [(O::IDENTITY, 0); 64];
                for &(orders, rotation) in sources {
                    for chunk in orders.chunks(batch.len()) {
                        for (slot, &order) in batch.iter_mut().zip(chunk) {
                            *slot = (rotation.apply(order), rotation.apply(order).key(tiles));
                            cpu::prefetch(&distances[slot.1]);
                        }
                        for &(order, key) in &batch[..chunk.len()] {
                            if distances[key] == 0 {
                                distances[key] = distance + 1;
                                found.push(order);
                            }
                        }
                    }
                }
            },
        );
        if let Some(first) = found.first() {
            self.is_odd = first.is_odd();
            self.layers.resize_with(distance.into(), Layer::default);
            self.layers.push(Layer { count: found.len() as u64, ..Layer::default() });
        }
        found
    }

    fn orders_with(&self, stored: u8, tiles: usize) -> Vec<O> {
        let swap = Rotation::new::<O>(O::key_slots(tiles), O::key_slots(tiles) + 1);
        let keys = self.distances.bytes().iter().enumerate().filter(|&(_, &value)| value == stored);
        let orders = keys.map(|(key, _)| O::with_key(key, tiles));
        orders.map(|order| if order.is_odd() == self.is_odd { order } else { swap.apply(order) }).collect()
    }
}

/// The blank's moves within the region: the direction, and its new cell.
fn moves(split: &Split, blank: usize) -> impl Iterator<Item = (usize, usize)> {
    let inside = move |cell: &usize| split.region >> cell & split.region >> blank & 1 == 1;
    (0..4).filter_map(move |direction| Some((direction, split.step(blank, direction).filter(inside)?)))
}

/// What the blank's step to `cell` does to the order.
fn rotation<O: Order>(split: &Split, blank: usize, cell: usize) -> Rotation {
    Rotation::new::<O>(slot(split.region ^ 1 << blank, cell), slot(split.region ^ 1 << cell, blank))
}
