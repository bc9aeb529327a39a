//! For each coset, the moves that lower its depth: the phase-one table in the form that a search
//! reads fastest.
//!
//! A search reads one entry for each node that it keeps and none for those that it prunes. The
//! entries of one placement of the fringe are adjacent, so the half of all moves that shift a
//! region tile stay on the same cache line.

use rayon::prelude::*;

use super::cosets::{Coset, Cosets};
use super::phase_one::{PhaseOne, SPREAD};
use crate::{Result, runtime::store::Buffer};

/// Four bits a coset, one per direction; ordered by the fringe's cells, then rank, then blank.
pub(super) struct Descents {
    words: Buffer,
    /// Bytes for one placement of the fringe.
    stride: usize,
    per_block: usize,
}

impl Descents {
    pub fn build(cosets: &Cosets, table: &PhaseOne) -> Result<Descents> {
        let (per_block, blanks) = (cosets.per_block(), cosets.blanks());
        let stride = blanks.div_ceil(2);
        let length = cosets.blocks.len() / blanks * per_block * stride;
        let mut words = Buffer::zeroed(length.div_ceil(8))?;
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        bytes[..length].par_chunks_mut(per_block * stride).enumerate().for_each(|(mask, bytes)| {
            for pair in 0..stride {
                let mut nibbles = vec![0; 64 * table.words];
                for blank in 2 * pair..blanks.min(2 * pair + 2) {
                    mark(cosets, table, mask * blanks + blank, 4 * (blank % 2), &mut nibbles);
                }
                bytes.chunks_exact_mut(stride).zip(nibbles).for_each(|(out, both)| out[pair] = both);
            }
        });
        Ok(Descents { words, stride, per_block })
    }

    pub fn view(&self) -> DescentsView<'_> {
        DescentsView { bytes: self.words.bytes(), stride: self.stride, per_block: self.per_block }
    }
}

/// The table as a hot loop wants it: by value, with no pointer to chase.
#[derive(Clone, Copy)]
pub(super) struct DescentsView<'a> {
    bytes: &'a [u8],
    stride: usize,
    per_block: usize,
}

impl<'a> DescentsView<'a> {
    /// The byte that holds a coset's entry: the low half for an even `blank`, else the high half.
    /// `mask` and `blank` are the quotient and remainder of its block by `Cosets::blanks`.
    #[inline(always)]
    pub fn byte(self, mask: usize, blank: usize, rank: usize) -> &'a u8 {
        &self.bytes[(mask * self.per_block + rank) * self.stride + blank / 2]
    }
}

/// Sets bit `first_bit + direction` of `out[rank]` for each descending move of a block.
fn mark(cosets: &Cosets, table: &PhaseOne, block: usize, first_bit: usize, out: &mut [u8]) {
    // Going down from an even depth flips bit 1 of the depth; from an odd depth it does not.
    let flip = if cosets.parity(block) == 1 { 0xff } else { 0 };
    let own = table.low_bits(block);
    let mut moved = vec![0; own.len()];
    for direction in 0..4 {
        let Some(edge) = cosets.edge(block, direction) else { continue };
        let mut theirs = table.low_bits(edge.block());
        if edge.fringe_shift() != 0 {
            let mut flags = [0; 1 << Coset::RANK_BITS];
            for (flags, &bits) in flags.chunks_exact_mut(8).zip(theirs) {
                flags.copy_from_slice(&SPREAD[usize::from(bits)].to_le_bytes());
            }
            let shifted = &cosets.shifted[edge.fringe_shift() << Coset::RANK_BITS..];
            for (moved, ranks) in moved.iter_mut().zip(shifted.chunks_exact(8)) {
                let flag = |rank: u16| flags[usize::from(rank) % flags.len()];
                *moved = ranks.iter().rev().fold(0, |bits, &rank| 2 * bits + flag(rank));
            }
            theirs = &moved;
        }
        for (out, (own, theirs)) in out.as_chunks_mut().0.iter_mut().zip(own.iter().zip(theirs)) {
            let descending = SPREAD[usize::from(own ^ theirs ^ flip)] << (first_bit + direction);
            *out = (u64::from_le_bytes(*out) | descending).to_le_bytes();
        }
    }
}
