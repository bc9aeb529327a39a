//! The phase-one table: each coset's *depth*, the fewest moves that put the fringe home and the
//! blank on a cell of the region that is an even distance from its own home.
//!
//! Ending on even cells alone makes every move change the depth by exactly one.

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::cosets::{Coset, Cosets};
use super::split::{cells_of, ones};
use crate::{
    Control, Result,
    runtime::{cpu, job::Progress, store::Buffer},
};

/// Each bit of a byte, moved to the bottom of a byte of its own.
pub(super) static SPREAD: [u64; 256] = {
    let mut spread = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        spread[byte] = spread[byte / 2] << 8 | byte as u64 & 1;
        byte += 1;
    }
    spread
};

pub(super) struct PhaseOne {
    /// Words per block in each plane.
    pub words: usize,
    /// Plane `k` holds bit `k + 1` of every depth; bit 0 is the block's parity.
    planes: Vec<Buffer>,
    /// How many cosets have each depth.
    pub layers: Vec<u64>,
}

impl PhaseOne {
    /// A breadth-first search on one bitset per block.
    pub fn build(cosets: &Cosets, control: &Control) -> Result<PhaseOne> {
        let split = &cosets.split;
        let words = cosets.per_block().div_ceil(64);
        let length = words * cosets.blocks.len();
        let mut seen = Buffer::zeroed(length)?;
        // A layer lies in the blocks of one parity, and pulls from those of the other.
        let mut frontiers = [Buffer::zeroed(length)?, Buffer::zeroed(length)?];
        let mut counts = vec![0; cosets.blocks.len()];
        for cell in cells_of(split.region).filter(|&cell| split.parity(cell) == 0) {
            let block = cosets.block_of(split.fringe(), cell);
            (seen[block * words], frontiers[0][block * words], counts[block]) = (1, 1, 1);
        }
        let mut table = PhaseOne { words, planes: vec![Buffer::zeroed(length)?], layers: Vec::new() };
        loop {
            let layer = counts.iter().map(|&count| u64::from(count)).sum();
            if layer == 0 {
                return Ok(table);
            }
            table.layers.push(layer);
            control.check()?;
            let total = (cosets.blocks.len() * cosets.per_block()) as u64;
            control.report(Progress::new("building the phase-one table", table.layers.iter().sum(), total));
            let depth = table.layers.len();
            if depth.is_multiple_of(2) {
                table.count_up(depth / 2, &seen)?;
            }
            let [last, next] = &mut frontiers;
            counts = (next.par_chunks_mut(words).zip(seen.par_chunks_mut(words)).enumerate())
                .map(|(block, (next, seen))| {
                    cpu::accelerated(
                        cpu::level(),
                        #[inline(always)]
                        || pull(cosets, block, last, &counts, next, seen),
                    )
                })
                .collect();
            frontiers.swap(0, 1);
        }
    }

    /// Raises the stored half-depth of every unseen coset from `half - 1` to `half`.
    fn count_up(&mut self, half: usize, seen: &[u64]) -> Result<()> {
        let changed = half.trailing_zeros() as usize + 1;
        if self.planes.len() < changed {
            self.planes.push(Buffer::zeroed(seen.len())?);
        }
        for plane in &mut self.planes[..changed] {
            plane.par_chunks_mut(1 << 12).zip(seen.par_chunks(1 << 12)).for_each(|(plane, seen)| {
                plane.iter_mut().zip(seen).for_each(|(word, seen)| *word ^= !seen);
            });
        }
        Ok(())
    }

    /// Bit 1 of each depth in a block, as a bitset by rank.
    pub fn low_bits(&self, block: usize) -> &[u8] {
        bytemuck::cast_slice(&self.planes[0][block * self.words..][..self.words])
    }

    pub fn deepest(&self) -> u32 {
        self.layers.len() as u32 - 1
    }

    pub fn depth(&self, cosets: &Cosets, coset: Coset) -> u32 {
        let word = coset.block() * self.words + coset.rank() / 64;
        let bit = |plane: &[u64]| (plane[word] >> (coset.rank() % 64) & 1) as u32;
        let half = self.planes.iter().rev().fold(0, |half, plane| 2 * half + bit(plane));
        2 * half + cosets.parity(coset.block())
    }

    /// The cosets of one depth, in rising order.
    pub fn layer(&self, cosets: &Cosets, depth: u32) -> Vec<Coset> {
        let in_word = |block: usize, word: usize| {
            let bits = self.planes.iter().enumerate().fold(!0, |bits, (k, plane)| {
                let stored = plane[block * self.words + word];
                bits & if depth >> (k + 1) & 1 == 1 { stored } else { !stored }
            });
            let ranks = ones(bits).map(move |bit| 64 * word + bit);
            ranks.filter(|&rank| rank < cosets.per_block()).map(move |rank| Coset::new(block, rank))
        };
        (0..cosets.blocks.len())
            .into_par_iter()
            .filter(|&block| cosets.parity(block) == depth % 2)
            .flat_map_iter(|block| (0..self.words).flat_map(move |word| in_word(block, word)))
            .collect()
    }

    /// Stores a wrong depth of the same parity.
    #[cfg(test)]
    pub fn overwrite(&mut self, cosets: &Cosets, coset: Coset, depth: u32) {
        let old = self.depth(cosets, coset);
        for k in ones(u64::from(old ^ depth) >> 1) {
            self.planes[k][coset.block() * self.words + coset.rank() / 64] ^= 1 << (coset.rank() % 64);
        }
        self.layers[old as usize] -= 1;
        self.layers[depth as usize] += 1;
    }

    /// XXH3-64 of the depths as one byte each, by block and then by rank.
    pub fn checksum(&self, cosets: &Cosets) -> u64 {
        let mut hasher = Xxh3::new();
        let mut bytes = vec![0; 64 * self.words];
        for block in 0..cosets.blocks.len() {
            let parity = SPREAD[255] * u64::from(cosets.parity(block));
            for (word, bytes) in bytes.chunks_exact_mut(64).enumerate() {
                let mut depths = [parity; 8];
                for (k, plane) in self.planes.iter().enumerate() {
                    let bits = plane[block * self.words + word].to_le_bytes();
                    for (depths, bits) in depths.iter_mut().zip(bits) {
                        *depths |= SPREAD[usize::from(bits)] << (k + 1);
                    }
                }
                bytes.copy_from_slice(depths.map(u64::to_le_bytes).as_flattened());
            }
            hasher.update(&bytes[..cosets.per_block()]);
        }
        hasher.digest()
    }
}

/// Fills one block of the next layer and returns its size. A block of size 0 is left stale.
#[inline(always)]
fn pull(cosets: &Cosets, block: usize, last: &[u64], last_counts: &[u32], next: &mut [u64], seen: &mut [u64]) -> u32 {
    let edges = (0..4).filter_map(|direction| Some((direction, cosets.edge(block, direction ^ 1)?)));
    let mut sources = edges.filter(|(_, edge)| last_counts[edge.block()] > 0).peekable();
    if sources.peek().is_none() {
        return 0;
    }
    next.fill(0);
    for (direction, edge) in sources {
        let source = &last[edge.block() * next.len()..][..next.len()];
        let inward = cosets.edge(edge.block(), direction).expect("moves are reversible");
        if inward.fringe_shift() == 0 {
            next.iter_mut().zip(source).for_each(|(next, source)| *next |= source);
            continue;
        }
        let shifted = &cosets.shifted[inward.fringe_shift() << Coset::RANK_BITS..];
        for (&word, shifted) in source.iter().zip(shifted.chunks_exact(64)) {
            for rank in ones(word).map(|bit| usize::from(shifted[bit % 64])) {
                next[rank / 64] |= 1 << (rank % 64);
            }
        }
    }
    let mut count = 0;
    for (next, seen) in next.iter_mut().zip(seen) {
        *next &= !*seen;
        *seen |= *next;
        count += next.count_ones();
    }
    count
}
