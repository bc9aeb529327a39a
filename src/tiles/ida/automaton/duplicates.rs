//! Finds the duplicate sequences, one length at a time.
//!
//! A sequence that contains no shorter duplicate is one itself if an earlier sequence of its length has the same effect,
//! or one that is two moves shorter. So all of those two lengths are entered in a hash table by their effects.

use super::matcher::{Matcher, Neighbours, REJECT, Sequence, steps};
use crate::{
    Control, Result, Size,
    runtime::{
        Progress, cpu,
        store::{Buffer, checksum},
    },
    tiles::pdb::MAX_CELLS,
};
use rayon::prelude::*;

/// Sequences are listed through the automaton of the duplicates up to this length. It is small enough to stay in the cache.
const LISTING_DEPTH: usize = 12;
/// Each has a hash table, so this bounds the memory whatever the number of threads.
const STARTS_AT_ONCE: usize = 4;
/// The sequences whose places in the hash table are fetched together.
const BATCH: usize = 256;
/// A search looks at its limits whenever it has this many moves left to add.
const MOVES_BETWEEN_CHECKS: usize = 10;

/// The automaton that rejects the duplicates of up to `depth` moves.
///
/// Past `complete_depth`, it leaves out those that move tiles back toward their starting cells more than once. They are
/// the majority, but such moves use up a search's slack, so it seldom gets to them.
pub(super) fn matcher(
    size: Size,
    neighbours: &Neighbours,
    (depth, complete_depth): (usize, usize),
    control: &Control,
) -> Result<Matcher> {
    let legal = |cell: usize| (0..4).filter(move |&step| neighbours[cell][step].is_some());
    let undone = |cell| legal(cell).map(|step| (16 | step << 2 | (3 - step)) as Sequence).collect();
    let mut minimal: Vec<Vec<Sequence>> = (0..size.cells()).map(undone).collect();
    let mut listing = Matcher::new(neighbours, &minimal);
    // For each cell, the duplicates found of the last length, in rising order.
    let mut last: Vec<Vec<Sequence>> = vec![Vec::new(); size.cells()];
    let place =
        |tile: usize, cell: usize| (checksum(&[tile as u8, cell as u8]), size.distance(tile, cell % size.cells()));
    let places: Vec<_> = (0..size.cells()).map(|tile| std::array::from_fn(|cell| place(tile, cell))).collect();
    for length in 3..=depth {
        control.report(
            Progress::new("finding duplicate move sequences", 0, 0).detail(format!("{length} of {depth} moves")),
        );
        let counts = [length - 2, length].map(|length| listing.accepted(length));
        let search = |start: usize| {
            let mut search = Search {
                neighbours,
                listing: &listing,
                places: &places,
                start,
                board: std::array::from_fn(|cell| cell as u8),
                slots: Buffer::zeroed((counts[0][start] + counts[1][start]) * 5 / 4 + 1)?,
                sequence_mask: (2 << (2 * length)) - 1,
                waiting: Vec::with_capacity(BATCH + 4),
                duplicates: Vec::new(),
                control,
            };
            let returns = if length <= complete_depth { length } else { 1 };
            search.list(length - 2, returns)?;
            search.list(length, returns)
        };
        let mut found = Vec::new();
        for first in (0..size.cells()).step_by(STARTS_AT_ONCE) {
            let starts = (first..size.cells().min(first + STARTS_AT_ONCE)).into_par_iter();
            found.extend(starts.map(search).collect::<Result<Vec<_>>>()?);
        }
        let is_shorter_duplicate = |start: usize, sequence| last[start].binary_search(&sequence).is_ok();
        let (mut added, tail_bits) = (false, 2 * (length - 1));
        for (start, (minimal, duplicates)) in minimal.iter_mut().zip(&found).enumerate() {
            // One that contains another adds nothing to the automaton but the work of making it.
            let is_minimal = |&sequence: &Sequence| {
                let second = neighbours[start][(sequence >> tail_bits & 3) as usize].expect("it stays on the board");
                let tail = sequence & ((1 << tail_bits) - 1) | 1 << tail_bits;
                !is_shorter_duplicate(start, sequence >> 2) && !is_shorter_duplicate(second, tail)
            };
            minimal.extend(duplicates.iter().copied().filter(is_minimal));
            added |= !duplicates.is_empty();
        }
        if added && length <= LISTING_DEPTH || length == depth {
            listing = Matcher::new(neighbours, &minimal);
        }
        last = found;
    }
    Ok(listing)
}

/// The sequences from one cell.
struct Search<'a> {
    neighbours: &'a Neighbours,
    listing: &'a Matcher,
    /// For each tile and cell: what the tile there adds to the hash of an effect, and its distance from where it started.
    places: &'a [[(u64, usize); MAX_CELLS]],
    start: usize,
    /// The cell that each tile started on. The blank's own cell is stale.
    board: [u8; MAX_CELLS],
    /// Open addressing. A slot has a sequence in the bits of `sequence_mask` and part of its hash in the rest, or is 0.
    slots: Buffer,
    sequence_mask: u64,
    /// Hashes and sequences that have yet to be entered.
    waiting: Vec<(u64, Sequence)>,
    duplicates: Vec<Sequence>,
    control: &'a Control,
}

impl Search<'_> {
    /// Enters, in move order, the sequences of one length that move a tile back at most `returns` times.
    ///
    /// Gives those whose effect had been entered before.
    fn list(&mut self, length: usize, returns: usize) -> Result<Vec<Sequence>> {
        self.extend(self.start as u32, (0, 1), length, returns);
        self.control.check()?;
        self.enter_waiting();
        Ok(std::mem::take(&mut self.duplicates))
    }

    fn extend(&mut self, state: u32, (hash, sequence): (u64, Sequence), moves: usize, returns: usize) {
        if moves == MOVES_BETWEEN_CHECKS && self.control.stopped().is_some() {
            return;
        }
        let (blank, next) = (usize::from(self.listing.cells[state as usize]), self.listing.next[state as usize]);
        let mut allowed = (0..4).fold(0u32, |allowed, step| allowed | u32::from(next[step] != REJECT) << step);
        while allowed != 0 {
            let step = allowed.trailing_zeros() as usize % 4;
            allowed &= allowed - 1;
            let from = self.neighbours[blank][step].unwrap_or(blank);
            let tile = self.board[from];
            let [before, after] = [from, blank].map(|cell| self.places[usize::from(tile)][cell]);
            let Some(returns) = returns.checked_sub(usize::from(after.1 < before.1)) else { continue };
            let longer = (hash ^ before.0 ^ after.0, sequence << 2 | step as Sequence);
            if moves == 1 {
                self.waiting.push(longer);
            } else {
                self.board[blank] = tile;
                self.extend(next[step], longer, moves - 1, returns);
                self.board[from] = tile;
            }
        }
        if self.waiting.len() >= BATCH {
            self.enter_waiting();
        }
    }

    fn enter_waiting(&mut self) {
        let (slots, mask): (&mut [u64], _) = (&mut self.slots, self.sequence_mask);
        let length = slots.len();
        let home = |hash: u64| ((u64::from(hash as u32) * length as u64) >> 32) as usize;
        self.waiting.iter().for_each(|&(hash, _)| cpu::prefetch(slots.as_ptr().wrapping_add(home(hash)).cast()));
        for (hash, sequence) in self.waiting.drain(..) {
            let effect = |sequence| effect(self.neighbours, self.start, sequence);
            let mut at = home(hash);
            // The hash only finds candidates. A duplicate is always confirmed by playing both sequences.
            while slots[at] != 0 && ((slots[at] ^ hash) & !mask != 0 || effect(slots[at] & mask) != effect(sequence)) {
                at = if at + 1 == length { 0 } else { at + 1 };
            }
            if slots[at] == 0 {
                slots[at] = hash & !mask | sequence;
            } else {
                self.duplicates.push(sequence);
            }
        }
    }
}

/// Where a sequence takes the tiles.
fn effect(neighbours: &Neighbours, mut blank: usize, sequence: Sequence) -> [u8; MAX_CELLS] {
    let mut board = std::array::from_fn(|cell| cell as u8);
    for step in steps(sequence) {
        let from = neighbours[blank][step].expect("it stays on the board");
        board.swap(std::mem::replace(&mut blank, from), from);
    }
    board
}
