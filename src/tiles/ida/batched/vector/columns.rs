//! The children of one step, a column for each thing known of them, and the squeezing out of those that are pruned.

use super::arithmetic::{SURVIVORS, Vector, add, all, and, joined, xor};
use crate::tiles::ida::batched::stacks::{MOST_CHILDREN, MOST_VECTOR_VIEWS};
use std::arch::x86_64::*;

pub(super) const MOST_TAKEN: usize = 256;
/// Room for every child and a register more, padded so that columns do not share cache sets.
const PLACES: usize = MOST_CHILDREN * MOST_TAKEN + 80;

pub(super) type Column<T = u32> = [T; PLACES];

#[repr(C)]
pub(super) struct Columns {
    // These are squeezed after each view.
    /// The parent's byte offset in the step's parents times 256, plus the label of the tile that moves.
    pub origins: Column,
    pub edges: Column,
    /// A byte each: the column and row that the tile leaves, and those that it enters.
    pub coordinates: Column,
    /// A byte a view.
    pub slacks: [Column; MOST_VECTOR_VIEWS / 4],
    // These carry one view's look-ups from loop to loop.
    pub occupied: Column,
    /// The word's high half, as it is if the value rose.
    pub orders: Column,
    /// The offset of the entry's row in its table, in 32-bit words.
    pub rows: Column,
    /// Offsets in the [`Index`](crate::tiles::pdb::Index), and then the entry's block and its word of the table.
    pub lows: Column,
    pub highs: Column,
    pub blanks: Column,
    pub addresses: Column<u64>,
    /// What each view found, left in the places that the children then had.
    pub moves: [Moves; MOST_VECTOR_VIEWS],
}

#[repr(C)]
pub(super) struct Moves {
    pub words: Column<u64>,
    pub parts: Column,
    /// For each survivor, its place before the squeeze.
    pub places: Column,
}

/// # Safety
/// The column has a register's worth of places from `at`.
#[inline(always)]
pub(super) unsafe fn load(column: &Column, at: usize) -> Vector {
    debug_assert!(at + 8 <= PLACES);
    // SAFETY: as the caller promises.
    unsafe { column.as_ptr().add(at).cast::<Vector>().read_unaligned() }
}

/// # Safety
/// The column has a register's worth of places from `at`.
#[inline(always)]
pub(super) unsafe fn store<T>(column: &mut Column<T>, at: usize, values: Vector) {
    debug_assert!(at + 8 <= PLACES);
    // SAFETY: as the caller promises.
    unsafe { column.as_mut_ptr().add(at).cast::<Vector>().write_unaligned(values) }
}

/// Settles one view's words, and keeps the children that have slack left. Gives their number.
///
/// # Safety
/// The view has just been looked up for the first `count` places.
#[inline(always)]
pub(super) unsafe fn prune(columns: &mut Columns, count: usize, number: usize, views: usize) -> usize {
    let (mut kept, one_slack, moves) = (0, 1 << (number % 4 * 8), &mut columns.moves[number]);
    // SAFETY: `kept` is at most `at`, so a store only overwrites places already read.
    unsafe {
        for at in (0..count).step_by(8) {
            let shift = _mm256_andnot_si256(load(&columns.lows, at), all(31));
            let order = load(&columns.orders, at);
            let error = and(xor(order, _mm256_sllv_epi32(load(&columns.highs, at), shift)), 1 << 31);
            for (half, words) in joined(load(&columns.occupied, at), xor(order, error)).into_iter().enumerate() {
                store(&mut moves.words, at + 4 * half, words);
            }
            // The depth rose by one, so a rising value takes two from what is left and a falling one nothing.
            let (rose, slacks) = (_mm256_cmpeq_epi32(error, all(0)), load(&columns.slacks[number / 4], at));
            let is_pruned = _mm256_and_si256(rose, _mm256_cmpeq_epi32(and(slacks, 255 * one_slack), all(0)));
            let alive =
                _bzhi_u32(!_mm256_movemask_ps(_mm256_castsi256_ps(is_pruned)) as u32, (count - at).min(8) as u32);
            let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(SURVIVORS[alive as usize % 256])));
            let squeeze = |column: &mut Column, values| store(column, kept, _mm256_permutevar8x32_epi32(values, lanes));
            squeeze(&mut columns.slacks[number / 4], _mm256_sub_epi32(slacks, and(rose, one_slack)));
            let other_slacks = Some(&mut columns.slacks[1 - number / 4]).filter(|_| views > 4);
            let coordinates = Some(&mut columns.coordinates).filter(|_| number + 1 < views);
            for column in
                [Some(&mut columns.origins), Some(&mut columns.edges), coordinates, other_slacks].into_iter().flatten()
            {
                squeeze(column, load(column, at));
            }
            store(&mut moves.places, kept, add(lanes, all(at as u32)));
            kept += alive.count_ones() as usize;
        }
    }
    kept
}
