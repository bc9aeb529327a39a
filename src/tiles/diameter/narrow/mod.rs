//! The heuristic for a large split: the greatest of the solver's [`Inversions`] and some tables of six tiles.
//!
//! On a board two cells across, a move along swaps two neighbours in a [`CellList`]. A table counts every move except
//! the swaps of two tiles outside its group, and there are at least as many of those as there are inversions among them.
//! So each table plus those inversions is a lower bound. There is one for each end of the board and each list.
//!
//! On a wider board each table counts the moves of its own tiles, and the tables add up.

mod table;

use super::split::MAX_CELLS;
use crate::{
    Control, Result, Size,
    runtime::Progress,
    tiles::ida::{CellList, Heuristic, InversionCounts, Inversions},
};
use itertools::Itertools;
use rayon::prelude::*;
use table::{TILES, Table};

const MAX_GROUPS: usize = 4;

/// The tiles of one table.
struct Group {
    homes: Vec<usize>,
    /// Unless the tables add up: the list, and a mask of the tiles whose inversions in it add to the table.
    outside: Option<(CellList, u64)>,
}

pub(super) struct NarrowTables {
    /// The blank's home.
    home: usize,
    formula: Inversions,
    groups: Vec<Group>,
    tables: Vec<Table>,
}

/// A position, as the tables read it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The cell of each tile, by its home.
    pub cell_of: [u8; MAX_CELLS],
    outside: [u8; MAX_GROUPS],
    /// Without them, the formula is left out.
    counts: Option<InversionCounts>,
}

/// A position's entry in each table. Finding them is apart from reading them, so that reads can overlap.
pub(super) type Entries<'a> = [&'a u8; MAX_GROUPS];

fn groups(size: Size, home: usize) -> Vec<Group> {
    // Two tiles stay outside each table, so that every placement can be solved.
    let (cells, count) = (size.cells(), TILES.min(size.cells() - 3));
    if size.width().min(size.height()) > 2 {
        // Tiles that share a long line hinder each other most.
        let line = |&cell: &usize| if size.width() > size.height() { size.xy(cell).1 } else { size.xy(cell).0 };
        let tiles = (0..cells).filter(|&cell| cell != home).sorted_by_key(line).collect_vec();
        return tiles.chunks(count).map(|homes| Group { homes: homes.into(), outside: None }).collect();
    }
    // A group that parts the two tiles of a short line is far weaker.
    let ends = [0..count / 2 * 2, cells - count / 2 * 2..cells];
    let group = |(end, list): (std::ops::Range<usize>, CellList)| {
        let homes = list.cells[end].iter().map(|&cell| cell.into()).filter(|&cell| cell != home).collect_vec();
        let others = homes.iter().fold(!(1 << home), |mask: u64, &tile: &usize| mask ^ 1u64 << tile);
        Group { homes, outside: Some((list, others)) }
    };
    ends.into_iter().cartesian_product(CellList::both(size)).map(group).collect()
}

impl NarrowTables {
    /// The memory that the tables take, with what building them needs.
    pub fn bytes(size: Size, home: usize) -> u64 {
        let entries: u64 = groups(size, home).iter().map(|group| Table::entries(size.cells(), group.homes.len())).sum();
        entries + entries / 4
    }

    /// For a board of 6 to [`MAX_CELLS`] cells, at least two across, whose blank belongs on `home`.
    pub fn build(size: Size, home: usize, control: &Control) -> Result<Self> {
        control.report(Progress::new("building the tables for narrow boards", 0, 0));
        let groups = groups(size, home);
        let table = |group: &Group| {
            let counts = |mask: u32, a: usize, b: usize| match &group.outside {
                None => mask & (1 << a | 1 << b) != 0,
                Some((list, _)) if list.places[a].abs_diff(list.places[b]) == 1 => true,
                Some((list, _)) => {
                    let passed = list.cells[usize::from(list.places[a] + list.places[b]) / 2];
                    mask & (1 << a | 1 << b | 1 << passed) != 0
                }
            };
            Table::build((size, home), &group.homes, counts, control)
        };
        let tables = groups.par_iter().map(table).collect::<Result<_>>()?;
        Ok(Self { home, formula: Inversions::new(size, home), groups, tables })
    }

    /// `labels` gives the home of the tile on each cell.
    pub fn placement(&self, labels: &[u32]) -> Placement {
        let mut placement =
            Placement { cell_of: [0; MAX_CELLS], outside: [0; MAX_GROUPS], counts: Some(self.formula.start(labels)) };
        labels.iter().zip(0..).for_each(|(&tile, cell)| placement.cell_of[tile as usize] = cell);
        for (count, group) in placement.outside.iter_mut().zip(&self.groups) {
            *count = group.outside.as_ref().map_or(0, |(list, others)| list.inversions(labels, *others) as u8);
        }
        placement
    }

    /// Two cells across, the formula takes half of a beam's time and guides it no better.
    pub fn for_beam(&self, placement: Placement) -> Placement {
        Placement { counts: placement.counts.filter(|_| self.groups[0].outside.is_none()), ..placement }
    }

    /// The placement once a tile has slid between two cells, unless the formula alone shows that it needs more than
    /// `spare` moves. `labels` already shows the move.
    #[inline(always)]
    pub fn after(
        &self,
        before: &Placement,
        labels: &[u32],
        (from, to): (usize, usize),
        spare: u32,
    ) -> Option<Placement> {
        let mut placement = *before;
        if let Some(counts) = &mut placement.counts {
            *counts = self.formula.after(counts, labels, from, to);
            if self.formula.value(counts) > spare {
                return None;
            }
        }
        (placement.cell_of[labels[to] as usize], placement.cell_of[self.home]) = (to as u8, from as u8);
        for (count, group) in placement.outside.iter_mut().zip(&self.groups) {
            if let Some((list, others)) = &group.outside {
                *count = count.wrapping_add_signed(list.change(labels, *others, from, to) as i8);
            }
        }
        Some(placement)
    }

    #[inline(always)]
    pub fn entries(&self, placement: &Placement) -> Entries<'_> {
        let (mut entries, blank) = ([&0; MAX_GROUPS], placement.cell_of[self.home].into());
        let mut index = 0;
        for (at, (entry, table)) in entries.iter_mut().zip(&self.tables).enumerate() {
            // The two tables of one end have the same tiles.
            if at % 2 == 0 || self.groups[at].outside.is_none() {
                index = table.index(&placement.cell_of, blank);
            }
            *entry = table.entry(index);
        }
        entries
    }

    /// A lower bound that is 0 only at the goal, and a finer score of how far the position looks.
    #[inline(always)]
    pub fn evaluate(&self, placement: &Placement, entries: Entries) -> (u32, u32) {
        let (mut sum, mut greatest) = (0, 0);
        for (&entry, outside) in entries.into_iter().zip(placement.outside) {
            let value = u32::from(entry) + u32::from(outside);
            (sum, greatest) = (sum + value, value.max(greatest));
        }
        let Some(counts) = &placement.counts else { return (greatest, sum + 3 * greatest) };
        let formula = self.formula.value(counts);
        match self.groups[0].outside {
            None => (sum.max(formula), 3 * sum + 3 * formula),
            Some(_) => (greatest.max(formula), sum + 2 * formula),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Move};
    use std::collections::{HashSet, VecDeque};

    #[test]
    fn the_bound_never_passes_the_distance_and_follows_each_move() {
        for (width, height, home) in [(4, 2, 7), (2, 4, 2), (3, 2, 1), (3, 3, 8)] {
            let size = Size::new(width, height).unwrap();
            let tables = NarrowTables::build(size, home, &Control::default()).unwrap();
            // The tiles are numbered from the cell after the blank's home.
            let (cells, home) = (size.cells() as u32, home as u32);
            let goal = Board::new(size, (0..cells).map(|cell| (cell + cells - home) % cells).collect()).unwrap();
            let labels = |board: &Board| board.tiles().iter().map(|tile| (tile + home) % cells).collect_vec();
            let mut queue = VecDeque::from([(goal.clone(), tables.placement(&labels(&goal)), 0)]);
            let (mut seen, mut bounds, mut distances) = (HashSet::from([goal]), 0, 0);
            while let Some((board, placement, distance)) = queue.pop_front() {
                let afresh = tables.placement(&labels(&board));
                assert_eq!((placement.outside, placement.counts), (afresh.outside, afresh.counts));
                let bound = tables.evaluate(&placement, tables.entries(&placement)).0;
                assert!(bound <= distance && (bound == 0) == (distance == 0), "{board}");
                let (weaker, score) = tables.evaluate(&tables.for_beam(placement), tables.entries(&placement));
                assert!(weaker <= bound && (score == 0) == (distance == 0), "{board}");
                (bounds, distances) = (bounds + bound, distances + distance);
                for step in Move::ALL {
                    let mut next = board.clone();
                    if next.slide(step) && seen.insert(next.clone()) {
                        let after =
                            tables.after(&placement, &labels(&next), (next.blank(), board.blank()), distance + 1);
                        queue.push_back((next, after.unwrap(), distance + 1));
                    }
                }
            }
            assert!(4 * bounds > 3 * distances, "{size}: {bounds} of {distances}");
        }
    }
}
