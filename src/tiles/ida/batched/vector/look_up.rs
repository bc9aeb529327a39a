//! The middle of a step: each view moves one word of each child, looks it up, and squeezes out the children that it prunes.
//!
//! Each stage works on one register of children, and leaves what the next one needs in the columns. The last register is
//! filled up with copies of the last child, so that every place in it names memory that can be read.

use super::{
    columns::{Column, Columns, load, store, store_one},
    registers::{Register, WIDEST},
    view::{ByPart, View},
    word::Words,
};
use crate::{runtime::cpu, tiles::pdb::Word};
use std::marker::PhantomData;

/// What the look-ups read, apart from the tables.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub views: &'a [View],
    /// The nodes that the step has taken off the stacks.
    pub parents: *const u8,
    /// The set's [`Index`](crate::tiles::pdb::Index).
    pub index: *const u8,
    pub width: u32,
}

/// Keeps the children that no view prunes, with their new words, and gives their number.
///
/// # Safety
/// The processor has `R`'s instructions. The first `count` places hold children of sound nodes in `parents`. The board has
/// at most `CELLS` cells. `LARGE` says whether it has more than 32, and
/// `NINTH` is set if any pattern has a ninth tile.
#[inline(always)]
pub(super) unsafe fn look_up<R: Register, const CELLS: usize, const LARGE: bool, const NINTH: bool>(
    sources: Sources,
    columns: &mut Columns,
    mut count: usize,
) -> usize {
    // SAFETY: each stage runs on a register after the one before it has, and the columns have a register to spare.
    unsafe {
        find_coordinates::<R>(columns, count, sources.width);
        for (number, view) in sources.views.iter().enumerate() {
            let Some(last) = count.checked_sub(1) else { break };
            for column in [&mut columns.origins, &mut columns.coordinates] {
                store(column, count, load::<R>(column, 0).all(column[last]));
            }
            let mut stages =
                Stages::<R, LARGE> { sources, view, number, columns, count, kept: 0, register: PhantomData };
            let registers = count.div_ceil(R::VALUES);
            /// Runs stages side by side, each one register behind the one before.
            macro_rules! pass {
                ($($stage:ident $(::<$kind:ident>)?),*) => {
                    for first in 0..registers + [$(stringify!($stage)),*].len() - 1 {
                        let mut next = first + 1;
                        $(
                            next = next.wrapping_sub(1);
                            if next < registers {
                                stages.$stage $(::<$kind>)? (next * R::VALUES);
                            }
                        )*
                    }
                };
            }
            pass!(find_words::<CELLS>);
            // Arithmetic can fill the waits for memory. With narrow registers that gains nothing, since there is so much
            // of it between two reads that few are in flight together.
            if R::VALUES == WIDEST {
                pass!(move_tiles::<NINTH>, rank_placements);
                pass!(find_blocks, find_entries, prefetch);
            } else {
                pass!(move_tiles::<NINTH>);
                pass!(rank_placements);
                pass!(find_blocks);
                pass!(find_entries);
                pass!(prefetch);
            }
            pass!(prune);
            count = stages.kept;
        }
    }
    count
}

/// # Safety
/// The processor has `R`'s instructions, and `count` is at most the number of children that a step can have.
#[inline(always)]
unsafe fn find_coordinates<R: Register>(columns: &mut Columns, count: usize, width: u32) {
    // What takes the second cell back against each move of the blank: a row down, a column right, and so on.
    let mut back: ByPart = Default::default();
    back[..4].copy_from_slice(&[1 << 24, 1 << 16, u32::MAX << 16, u32::MAX << 24]);
    // SAFETY: as the caller promises.
    unsafe {
        for at in (0..count).step_by(R::VALUES) {
            let edges: R = load(&columns.edges, at);
            let row = (edges & 63).weigh_halves(edges.all((1 << 14) / width + 1)) >> 14;
            let place = (edges & 63) + row.weigh_halves(edges.all(256 - width));
            store(&mut columns.coordinates, at, (place | place << 16) + pick(&back, edges >> 6 & 3));
        }
    }
}

#[inline(always)]
fn pick<R: Register>(values: &ByPart, places: R) -> R {
    // SAFETY: there is a register, and the array is as long as the widest.
    unsafe { R::load(values.as_ptr()) }.permuted(places)
}

/// One view's look-ups.
struct Stages<'a, R, const LARGE: bool> {
    sources: Sources<'a>,
    view: &'a View,
    /// The view's place among the views.
    number: usize,
    columns: &'a mut Columns,
    count: usize,
    /// The children that have survived so far.
    kept: usize,
    register: PhantomData<R>,
}

/// # Safety
/// For each stage, [`look_up`]'s conditions hold, `at` starts a register of children, and the earlier stages have run on it.
impl<R: Register, const LARGE: bool> Stages<'_, R, LARGE> {
    /// Finds the word of the tile that moves.
    #[inline(always)]
    unsafe fn find_words<const CELLS: usize>(&mut self, at: usize) {
        // SAFETY: the places are within the columns.
        unsafe {
            let origins: R = load(&self.columns.origins, at);
            let parts = (origins & 63).look_up::<CELLS>(&self.view.part_of);
            store(&mut self.columns.moves[self.number].parts, at, parts);
            store(&mut self.columns.offsets[0], at, (origins >> 8) + (parts << 3));
        }
    }

    /// Moves the tile, and finds the two terms of its placement's rank.
    #[inline(always)]
    unsafe fn move_tiles<const NINTH: bool>(&mut self, at: usize) {
        let (view, Columns { moves, offsets, coordinates, blanks, .. }) = (self.view, &mut *self.columns);
        let moves = &mut moves[self.number];
        // SAFETY: every origin names a node in `parents`, and every pattern's number a word of this view.
        unsafe {
            let [low, high] = R::gather_halves(self.sources.parents.add(view.words_at), offsets[0].as_ptr().add(at));
            let parts: R = load(&moves.parts, at);
            let cells = load::<R>(coordinates, at).weigh_bytes(pick(&view.steps, parts));
            let cells = cells.add_halves(pick(&view.origins, parts));
            let (mut from, mut to) = (cells & 0xffff, cells >> 16);
            store(blanks, at, from);
            if NINTH {
                // The tile is the ninth if none of the first eight is on its cell.
                let lift = from.all(Word::NINTH_AT.into()).without(low >> from << 4);
                (from, to) = (from + lift, to + lift);
            }
            let (after, half) = (Words::<R, LARGE> { low, high }.moved(from, to), pick(&view.halves, parts));
            store(&mut moves.lows, at, after.low);
            store(&mut moves.highs, at, after.high);
            let below = after.low.without(half.all(u32::MAX) << half);
            store(&mut offsets[0], at, (below << 2) + pick(&view.low_ranks, parts));
            store(&mut offsets[1], at, (after.occupied_from(half) << 2) + pick(&view.high_ranks, parts));
        }
    }

    /// Adds the two terms, and starts to fetch the placement.
    #[inline(always)]
    unsafe fn rank_placements(&mut self, at: usize) {
        let (index, [lows, highs]) = (self.sources.index, &mut self.columns.offsets);
        for at in at..at + R::VALUES {
            // SAFETY: the tile's own word held its cell and not the blank's, so it still has its pattern's number of cells,
            // and its halves are within that pattern's part of the index.
            unsafe {
                let term = |column: &Column| index.add(*column.get_unchecked(at) as usize).cast::<u32>().read();
                let rank = term(lows) + term(highs);
                cpu::prefetch(index.wrapping_add(8 * rank as usize));
                store_one(lows, at, rank);
            }
        }
    }

    /// Adds the number of the blank's region to the placement's first block.
    #[inline(always)]
    unsafe fn find_blocks(&mut self, at: usize) {
        let (index, Columns { offsets: [blocks, _], blanks, .. }) = (self.sources.index, &mut *self.columns);
        for at in at..at + R::VALUES {
            // SAFETY: the index has a placement for each rank, whose map has a byte for each cell.
            unsafe {
                let [first, map] = index.cast::<[u32; 2]>().add(*blocks.get_unchecked(at) as usize).read();
                let region = index.add((map + *blanks.get_unchecked(at)) as usize).read();
                store_one(blocks, at, first + u32::from(region));
            }
        }
    }

    /// Finds the address of each entry's word in its table.
    #[inline(always)]
    unsafe fn find_entries(&mut self, at: usize) {
        let (view, Columns { moves, offsets: [blocks, _], addresses, .. }) = (self.view, &mut *self.columns);
        let moves = &moves[self.number];
        // SAFETY: the places are within the columns.
        unsafe {
            let block: R = load(blocks, at);
            let words = Words::<R, LARGE> { low: load(&moves.lows, at), high: load(&moves.highs, at) };
            let parts: R = load(&moves.parts, at);
            let word = words.order_rank(pick(&view.plane_orders, parts)) * pick(&view.row_words, parts) + (block >> 5);
            // The address is the table's plus four times that. Counted in words, its low part has room for the carry.
            let (table_low, table_high) = (pick(&view.tables[0], parts), pick(&view.tables[1], parts));
            let low = (table_low >> 2) + (word & u32::MAX >> 2);
            let [first, second] = (low << 2).joined(table_high + (word >> 30) + (low >> 30));
            store(addresses, at, first);
            store(addresses, at + R::VALUES / 2, second);
        }
    }

    #[inline(always)]
    unsafe fn prefetch(&mut self, at: usize) {
        // SAFETY: the places are within the column.
        for &address in unsafe { self.columns.addresses.get_unchecked(at..at + R::VALUES) } {
            cpu::prefetch(std::ptr::without_provenance(address as usize));
        }
    }

    /// Reads the entries, settles the words' values, and keeps the children that have slack left.
    #[inline(always)]
    unsafe fn prune(&mut self, at: usize) {
        let (number, views, kept) = (self.number, self.sources.views.len(), self.kept);
        let Columns { origins, edges, coordinates, slacks, moves, offsets, addresses, .. } = &mut *self.columns;
        let (earlier, own) = moves.split_at_mut(number);
        // SAFETY: each block is within its row, and each order below the rows. `kept` is at most `at`, so a store only
        // overwrites places that have been read.
        unsafe {
            let (entries, blocks) = (R::gather_at(addresses.as_ptr().add(at)), load::<R>(&offsets[0], at));
            let high: R = load(&own[0].highs, at);
            let error = (high ^ entries << blocks.all(31).without(blocks)) & 1 << 31;
            // The depth rose by one, so a rising value takes two from what is left and a falling one nothing.
            let (rose, shift) = (error >> 31 ^ 1, number as u32 % 4 * 8);
            let slack: R = load(&slacks[number / 4], at);
            let children = u32::MAX >> (32 - (self.count - at).min(R::VALUES));
            let alive = !((slack >> shift & 255) - rose).signs() & children;
            let places = rose.places(alive);
            store(&mut own[0].highs, kept, (high ^ error).permuted(places));
            store(&mut slacks[number / 4], kept, (slack - (rose << shift)).permuted(places));
            for column in [origins, edges, &mut own[0].parts, &mut own[0].lows] {
                squeeze(column, at, kept, places);
            }
            if number + 1 < views {
                squeeze(coordinates, at, kept, places);
            }
            if views > 4 {
                squeeze(&mut slacks[1 - number / 4], at, kept, places);
            }
            for moves in earlier {
                squeeze(&mut moves.parts, at, kept, places);
                squeeze(&mut moves.lows, at, kept, places);
                squeeze(&mut moves.highs, at, kept, places);
            }
            self.kept += alive.count_ones() as usize;
        }
    }
}

/// Moves these places of one register down to `to`.
///
/// # Safety
/// The column has a register's worth of places from `at`, and `to` is no greater.
#[inline(always)]
unsafe fn squeeze<R: Register>(column: &mut Column, at: usize, to: usize, places: R) {
    // SAFETY: as the caller promises.
    unsafe { store(column, to, load::<R>(column, at).permuted(places)) }
}
