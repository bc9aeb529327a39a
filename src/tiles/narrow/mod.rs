//! A heuristic for narrow boards of up to 18 cells, from three tables of six tiles.
//!
//! On a board two cells across, list the tiles pair by pair along it. A move across keeps that list, and a move along
//! swaps two neighbours in it. A table counts every move except the swaps of two tiles outside its group, and there are
//! at least as many of those as there are inversions among them. So each table plus those inversions is a lower bound.
//!
//! On a wider board each table counts the moves of its own tiles, and the tables add up.

mod table;

use crate::{Control, Result, Size, runtime::Progress};
use itertools::Itertools;
use rayon::prelude::*;
use table::{TILES, Table};

pub(crate) const MAX_CELLS: usize = 18;
const GROUPS: usize = 3;

pub(crate) struct NarrowTables {
    /// The blank's home.
    home: usize,
    tables: Vec<Table>,
    /// For each table, the homes of the tiles whose inversions add to it, as a mask. Empty when the tables add up.
    outsiders: Vec<u32>,
    /// Each cell's place in the list along the board, and the cells in that order.
    place: [u8; MAX_CELLS],
    along: Vec<usize>,
}

/// A position, as the tables read it.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// The cell of each tile, by its home.
    pub cell_of: [u8; MAX_CELLS],
    inversions: [u8; GROUPS],
}

/// A position's entry in each table. Finding them is apart from reading them, so that reads can overlap.
pub(crate) type Entries<'a> = [&'a u8; GROUPS];

impl NarrowTables {
    fn is_two_across(size: Size) -> bool {
        size.width().min(size.height()) == 2
    }

    fn along(size: Size) -> Vec<usize> {
        let by_columns = size.width() > size.height();
        (0..size.cells()).sorted_by_key(|cell| if by_columns { cell % size.width() } else { 0 }).collect()
    }

    fn groups(size: Size, home: usize) -> Vec<Vec<usize>> {
        let mut tiles = Self::along(size);
        tiles.retain(|&cell| cell != home);
        // Two tiles stay outside each table, so that every placement can be solved.
        let count = TILES.min(tiles.len() - 2);
        if Self::is_two_across(size) {
            (0..GROUPS).map(|group| tiles[group * (tiles.len() - count) / (GROUPS - 1)..][..count].to_vec()).collect()
        } else {
            // Tiles that share a long line hinder each other most.
            tiles.sort_by_key(
                |cell| if size.width() > size.height() { cell / size.width() } else { cell % size.width() },
            );
            tiles.chunks(count).map(Vec::from).collect()
        }
    }

    /// The memory that the tables take, with what building them needs.
    pub(crate) fn bytes(size: Size) -> u64 {
        let entries: u64 = Self::groups(size, 0).iter().map(|group| Table::entries(size.cells(), group.len())).sum();
        entries + entries / 4
    }

    /// For a board of 6 to [`MAX_CELLS`] cells, at least two across, whose blank belongs on `home`.
    pub(crate) fn build(size: Size, home: usize, control: &Control) -> Result<Self> {
        control.report(Progress::new("building the tables for narrow boards", 0, 0));
        let (along, mut place) = (Self::along(size), [0u8; MAX_CELLS]);
        along.iter().zip(0..).for_each(|(&cell, at)| place[cell] = at);
        let counts = |mask: u32, a: usize, b: usize| match Self::is_two_across(size) {
            true if place[a].abs_diff(place[b]) == 1 => true,
            true => mask & (1 << a | 1 << b | 1 << along[usize::from(place[a] + place[b]) / 2]) != 0,
            false => mask & (1 << a | 1 << b) != 0,
        };
        let groups = Self::groups(size, home);
        let tables = groups.par_iter().map(|homes| Table::build((size, home), homes, counts, control));
        let tables = tables.collect::<Result<_>>()?;
        let outside = |homes: &Vec<usize>| homes.iter().fold(!(1 << home), |mask: u32, tile| mask ^ 1 << tile);
        let outsiders = groups.iter().filter(|_| Self::is_two_across(size)).map(outside).collect();
        Ok(Self { home, tables, outsiders, place, along })
    }

    /// `label_on` gives the home of the tile on a cell.
    pub(crate) fn placement(&self, label_on: impl Fn(usize) -> usize) -> Placement {
        let mut placement = Placement { cell_of: [0; MAX_CELLS], inversions: [0; GROUPS] };
        self.along.iter().for_each(|&cell| placement.cell_of[label_on(cell)] = cell as u8);
        for (inversions, outsiders) in placement.inversions.iter_mut().zip(&self.outsiders) {
            let tiles = self.along.iter().map(|&cell| label_on(cell)).filter(|tile| outsiders >> tile & 1 == 1);
            let mut seen = 0u32;
            for place in tiles.map(|tile| self.place[tile]) {
                *inversions += (seen >> place).count_ones() as u8;
                seen |= 1 << place;
            }
        }
        placement
    }

    /// The placement once a tile has slid between two cells. `label_on` already shows the move.
    #[inline(always)]
    pub(crate) fn after(
        &self,
        before: &Placement,
        label_on: impl Fn(usize) -> usize,
        from: usize,
        to: usize,
    ) -> Placement {
        let (mut placement, tile, [start, end]) = (*before, label_on(to), [self.place[from], self.place[to]]);
        (placement.cell_of[tile], placement.cell_of[self.home]) = (to as u8, from as u8);
        if !self.outsiders.is_empty() && start.abs_diff(end) == 2 {
            let passed = label_on(self.along[usize::from(start + end) / 2]);
            let change = if (start < end) == (self.place[tile] < self.place[passed]) { 1 } else { -1 };
            for (inversions, outsiders) in placement.inversions.iter_mut().zip(&self.outsiders) {
                *inversions =
                    inversions.wrapping_add_signed(change * (outsiders >> tile & outsiders >> passed & 1) as i8);
            }
        }
        placement
    }

    #[inline(always)]
    pub(crate) fn entries(&self, placement: &Placement) -> Entries<'_> {
        let (mut entries, blank) = ([&0; GROUPS], placement.cell_of[self.home].into());
        for (entry, table) in entries.iter_mut().zip(&self.tables) {
            *entry = table.entry(&placement.cell_of, blank);
        }
        entries
    }

    /// A lower bound that is 0 only at the goal, and a finer score of how far the position looks.
    #[inline(always)]
    pub(crate) fn evaluate(&self, placement: &Placement, entries: Entries) -> (u32, u32) {
        let [a, b, c] = [0, 1, 2].map(|group| u32::from(*entries[group]) + u32::from(placement.inversions[group]));
        (if self.outsiders.is_empty() { a + b + c } else { a.max(b).max(c) }, a + b + c)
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
            let swapped = |number: usize| {
                if number == 0 {
                    home
                } else if number == home {
                    0
                } else {
                    number
                }
            };
            let goal = Board::new(size, (0..size.cells()).map(|cell| swapped(cell) as u32).collect()).unwrap();
            let label_on = |board: &Board, cell: usize| swapped(board.tiles()[cell] as usize);
            let mut queue = VecDeque::from([(goal.clone(), tables.placement(|cell| cell), 0)]);
            let (mut seen, mut bounds, mut distances) = (HashSet::from([goal]), 0, 0);
            while let Some((board, placement, distance)) = queue.pop_front() {
                assert_eq!(placement.inversions, tables.placement(|cell| label_on(&board, cell)).inversions);
                let bound = tables.evaluate(&placement, tables.entries(&placement)).0;
                assert!(bound <= distance && (bound == 0) == (distance == 0), "{board}");
                (bounds, distances) = (bounds + bound, distances + distance);
                for step in Move::ALL {
                    let mut next = board.clone();
                    if next.slide(step) && seen.insert(next.clone()) {
                        let after = tables.after(&placement, |cell| label_on(&next, cell), next.blank(), board.blank());
                        queue.push_back((next, after, distance + 1));
                    }
                }
            }
            assert!(4 * bounds > 3 * distances, "{size}: {bounds} of {distances}");
        }
    }
}
