//! A lossy table of the positions in a beam's recent layers, which threads fill together.
//!
//! A slot holds a depth (16 bits), a part of the key (24) and an index in that layer (24). It keeps the greatest entry
//! offered, so its content does not depend on the order in which threads come.

use crate::runtime::cpu;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) const MOST_DEPTH: u64 = (1 << 16) - 1;
/// It leaves room for a layer that comes out wider than was asked.
pub(super) const MOST_WIDTH: usize = 1 << 23;
const SLOTS_PER_NODE: usize = 4;
pub(super) const BYTES_PER_NODE: usize = 2 * SLOTS_PER_NODE * size_of::<u64>();
const FIELD: u64 = (1 << 24) - 1;

pub(super) struct Seen {
    slots: Vec<AtomicU64>,
    shift: u32,
}

/// A position's key is the XOR of this over its tiles.
#[inline(always)]
pub(crate) fn tile_key(label: u32, cell: usize) -> u64 {
    let mix = |bits: u64, factor: u64| {
        let product = bits.wrapping_mul(factor);
        product ^ product >> 32
    };
    mix(mix((u64::from(label) + 1) << 24 | cell as u64, 0x9e37_79b9_7f4a_7c15), 0xbf58_476d_1ce4_e5b9)
}

impl Seen {
    pub(super) fn new(width: usize) -> Self {
        let slots = (SLOTS_PER_NODE * width).next_power_of_two().max(1 << 12);
        Self { slots: (0..slots).map(|_| AtomicU64::new(0)).collect(), shift: 64 - slots.ilog2() }
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.slots[(key >> self.shift) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        cpu::prefetch(self.slot(key).as_ptr().cast());
    }

    #[inline(always)]
    pub(super) fn insert(&self, key: u64, depth: u64, index: usize) {
        self.slot(key).fetch_max(depth << 48 | (key >> 12 & FIELD) << 24 | index as u64 & FIELD, Relaxed);
    }

    /// The index, in its own layer, of a node that most likely has this key.
    #[inline(always)]
    pub(super) fn find(&self, key: u64) -> Option<usize> {
        let entry = self.slot(key).load(Relaxed);
        (entry >> 24 & FIELD == key >> 12 & FIELD).then_some((entry & FIELD) as usize)
    }
}
