//! The children of one step, with a column for each thing known of them.

use super::registers::{Register, WIDEST};
use crate::tiles::ida::batched::stacks::{MOST_CHILDREN, MOST_VECTOR_VIEWS};

pub(super) const MOST_TAKEN: usize = 256;
/// Room for every child and a register more, padded so that columns do not share cache sets.
const PLACES: usize = MOST_CHILDREN * MOST_TAKEN + 5 * WIDEST;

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
    pub moves: [Moves; MOST_VECTOR_VIEWS],
    // These carry one view's look-ups from stage to stage.
    /// Where the next stage reads, and at the end the entry's block.
    pub offsets: [Column; 2],
    /// The blank's cell, as the table sees it.
    pub blanks: Column,
    /// Of the 32-bit word of the table that holds the entry.
    pub addresses: Column<u64>,
}

/// The word that moved in one view.
#[repr(C)]
pub(super) struct Moves {
    /// Its pattern's number in the view.
    pub parts: Column,
    pub lows: Column,
    pub highs: Column,
}

/// # Safety
/// The processor has the instructions, and the column has a register's worth of places from `at`.
#[inline(always)]
pub(super) unsafe fn load<R: Register>(column: &Column, at: usize) -> R {
    debug_assert!(at + R::VALUES <= PLACES);
    // SAFETY: as the caller promises.
    unsafe { R::load(column.as_ptr().add(at)) }
}

/// # Safety
/// The column has a register's worth of places from `at`.
#[inline(always)]
pub(super) unsafe fn store<R: Register, T>(column: &mut Column<T>, at: usize, values: R) {
    debug_assert!(at + R::VALUES <= PLACES);
    // SAFETY: as the caller promises.
    unsafe { column.as_mut_ptr().add(at).cast::<R>().write_unaligned(values) }
}

/// # Safety
/// The column has this place.
#[inline(always)]
pub(super) unsafe fn store_one(column: &mut Column, at: usize, value: u32) {
    debug_assert!(at < PLACES);
    // SAFETY: as the caller promises. The write is volatile so that no loop around it becomes a gather, which is slower.
    unsafe { column.as_mut_ptr().add(at).write_volatile(value) }
}
