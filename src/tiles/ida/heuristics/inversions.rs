//! Linear conflicts, with a stronger count of the moves along a narrow board.
//!
//! List the tiles line by line along the board, reading each short line the same way. A move across the board keeps that
//! list, and a move along it carries one tile past `across - 1` others. So the moves along number at least the list's
//! inversions over `across - 1`. The short lines can be read either way, which gives two lists.
//!
//! Linear conflicts bound the moves along and the moves across apart. The former are raised to what the lists need.

use super::{heuristic::Heuristic, linear_conflict::LinearConflict};
use crate::Size;

pub(crate) struct Inversions {
    conflicts: LinearConflict,
    home: usize,
    /// The axis of the long side, and the length of the short one.
    axis: usize,
    across: usize,
    lists: [CellList; 2],
}

/// The cells of a board, line by line along its long side.
#[derive(Clone)]
pub(crate) struct CellList {
    pub cells: [u8; Inversions::MAX_CELLS],
    /// Each cell's index in `cells`.
    pub places: [u8; Inversions::MAX_CELLS],
}

impl CellList {
    /// The short lines are read forward in the first, and backward in the second.
    pub(crate) fn both(size: Size) -> [Self; 2] {
        let (axis, across) = sides(size);
        [false, true].map(|backward| {
            let mut list = Self { cells: [0; Inversions::MAX_CELLS], places: [0; Inversions::MAX_CELLS] };
            for cell in 0..size.cells() {
                let xy: [usize; 2] = size.xy(cell).into();
                let place = xy[axis] * across + if backward { across - 1 - xy[1 - axis] } else { xy[1 - axis] };
                (list.cells[place], list.places[cell]) = (cell as u8, place as u8);
            }
            list
        })
    }

    /// The pairs in the wrong order, among the tiles whose labels are in the mask.
    pub(crate) fn inversions(&self, labels: &[u32], among: u64) -> u16 {
        let tiles = self.cells[..labels.len()].iter().map(|&cell| labels[usize::from(cell)]);
        let places = tiles.filter(|tile| among >> tile & 1 == 1).map(|tile| self.places[tile as usize]);
        places.fold((0u64, 0), |(seen, sum), place| (seen | 1 << place, sum + (seen >> place).count_ones() as u16)).1
    }

    /// What the slide of a tile did to that count. `labels` already shows the move.
    #[inline(always)]
    pub(crate) fn change(&self, labels: &[u32], among: u64, from: usize, to: usize) -> i16 {
        let (tile, start, end) = (labels[to], self.places[from], self.places[to]);
        let mut change = 0;
        for place in start.min(end) + 1..start.max(end) {
            let passed = labels[usize::from(self.cells[usize::from(place)])];
            let rises = (start < end) == (self.places[tile as usize] < self.places[passed as usize]);
            change += (2 * i16::from(rises) - 1) * (among >> tile & among >> passed & 1) as i16;
        }
        change
    }
}

/// The axis of the long side, and the length of the short one.
fn sides(size: Size) -> (usize, usize) {
    (usize::from(size.width() < size.height()), size.width().min(size.height()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InversionCounts {
    /// The bound from linear conflicts, and the part of it that is moves along.
    conflicts: u16,
    along: u16,
    inversions: [u16; 2],
}

impl Inversions {
    pub(crate) const MAX_CELLS: usize = 64;

    pub(crate) fn fits(size: Size) -> bool {
        size.cells() <= Self::MAX_CELLS && sides(size).1 >= 2
    }

    /// The size must [fit](Inversions::fits).
    pub(crate) fn new(size: Size, home: usize) -> Self {
        let (axis, across) = sides(size);
        Self { conflicts: LinearConflict::new(size, home), home, axis, across, lists: CellList::both(size) }
    }
}

impl Heuristic for Inversions {
    type State = InversionCounts;

    fn start(&self, labels: &[u32]) -> InversionCounts {
        InversionCounts {
            conflicts: self.conflicts.start(labels) as u16,
            along: self.conflicts.on_axis(self.axis, labels) as u16,
            inversions: self.lists.each_ref().map(|list| list.inversions(labels, !(1 << self.home))),
        }
    }

    #[inline(always)]
    fn after(&self, before: &InversionCounts, labels: &[u32], from: usize, to: usize) -> InversionCounts {
        let conflicts = self.conflicts.after(&before.conflicts.into(), labels, from, to) as u16;
        let mut counts = InversionCounts { conflicts, ..*before };
        if self.lists[0].places[from].abs_diff(self.lists[0].places[to]) > 1 {
            counts.along = before.along + conflicts - before.conflicts;
            for (count, list) in counts.inversions.iter_mut().zip(&self.lists) {
                *count = count.wrapping_add_signed(list.change(labels, !(1 << self.home), from, to));
            }
        }
        counts
    }

    #[inline(always)]
    fn value(&self, counts: &InversionCounts) -> u32 {
        let inversions = counts.inversions[0].max(counts.inversions[1]);
        let along = if self.across == 2 { inversions } else { inversions.div_ceil(self.across as u16 - 1) };
        // The moves along have the parity of their bound from linear conflicts.
        (counts.conflicts + along.saturating_sub(counts.along).next_multiple_of(2)).into()
    }
}
