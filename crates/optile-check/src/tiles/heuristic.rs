//! Lower bounds on the moves that a position needs. Each variant of [`Kind`] says why it is never too high.

use super::{Board, Metric, Table};
use crate::{Failure, Limits};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A move takes one tile one cell nearer to its home, at best.
    Manhattan,
    /// Each table counts the moves of its own tiles, and no tile is in two. So their values add up.
    Additive,
    /// On a board two cells across, list the tiles pair by pair along it. A move across keeps that list, and a move
    /// along swaps two neighbours in it. A table counts every move but the swaps of two other tiles, and there are at
    /// least as many of those as there are inversions among the other tiles.
    Inversions,
    /// A multi-tile move carries at most one tile over each line of the grid, all the same way. So each direction needs
    /// as many moves as its busiest line has tiles to carry. A table counts every move, and is a bound by itself.
    Crossings,
}

pub(super) struct Heuristic<'a> {
    board: &'a Board,
    kind: Kind,
    tables: Vec<Table<'a>>,
    /// A position is as far from the goal as its image, so either one's bound holds.
    mirror: Option<Vec<usize>>,
    /// Each cell's place in the list along the board's longer side, and the cells in that order.
    place: Vec<usize>,
    along: Vec<usize>,
    /// The column and the row of each cell.
    coordinates: Vec<[usize; 2]>,
}

impl<'a> Heuristic<'a> {
    /// The groups of at most `size` tiles that get a table each.
    pub fn groups(board: &Board, metric: Metric, size: usize) -> Vec<Vec<usize>> {
        let kind = Self::kind(board, metric, size);
        let mut tiles: Vec<usize> = (0..board.cells).filter(|&home| home != board.home).collect();
        // Tiles that share a long line hinder each other most, but a table of two rows needs both.
        if (kind == Kind::Inversions) == (board.width >= board.height) {
            tiles.sort_by_key(|home| home % board.width);
        }
        if tiles.iter().position(|&home| board.apart(home, board.home) == 1) < Some(tiles.len() / 4) {
            // The last group is the smallest, and is best placed beside the blank.
            tiles.reverse();
        }
        match size {
            0 => Vec::new(),
            _ if kind == Kind::Additive => tiles.chunks(size).map(Vec::from).collect(),
            _ => (0..tiles.len()).step_by(size).map(|at| tiles[at.min(tiles.len() - size)..][..size].into()).collect(),
        }
    }

    fn kind(board: &Board, metric: Metric, size: usize) -> Kind {
        match metric {
            Metric::MultiTile => Kind::Crossings,
            Metric::SingleTile if size == 0 => Kind::Manhattan,
            Metric::SingleTile if board.width.min(board.height) == 2 => Kind::Inversions,
            Metric::SingleTile => Kind::Additive,
        }
    }

    /// Builds tables of `size` tiles. With 0 there are none.
    pub fn new(board: &'a Board, metric: Metric, size: usize, limits: &Limits) -> Result<Self, Failure> {
        let kind = Self::kind(board, metric, size);
        let coordinates: Vec<_> = (0..board.cells).map(|cell| [cell % board.width, cell / board.width]).collect();
        let mut along: Vec<usize> = (0..board.cells).collect();
        if board.width > board.height {
            along.sort_by_key(|&cell| coordinates[cell]);
        }
        let mut place = vec![0; board.cells];
        along.iter().enumerate().for_each(|(at, &cell)| place[cell] = at);
        let counts = |mask: u32, blank: usize, cell: usize| match kind {
            Kind::Additive => mask >> cell & 1 == 1,
            Kind::Inversions if place[blank].abs_diff(place[cell]) == 2 => {
                let passed = along[(place[blank] + place[cell]) / 2];
                mask & (1 << cell | 1 << passed) != 0
            }
            _ => true,
        };
        let table = |group: &Vec<usize>| Table::new(board, group, &[board.home])?.fill(metric, counts, limits);
        let tables = Self::groups(board, metric, size).par_iter().map(table).collect::<Result<_, _>>()?;
        let mirror = board.diagonal_mirror().filter(|_| size > 0);
        Ok(Heuristic { board, kind, tables, mirror, place, along, coordinates })
    }

    /// Whether the position is sure to need more than `moves` moves.
    pub fn exceeds(&self, position: &[u8], blank: usize, moves: u32) -> bool {
        let image_exceeds = |map: &Vec<usize>| {
            let image = &mut [0; Table::MAX_CELLS][..position.len()];
            Board::reflect(map, position, image);
            self.exceeds_as_it_stands(image, map[blank], moves)
        };
        self.exceeds_as_it_stands(position, blank, moves) || self.mirror.as_ref().is_some_and(image_exceeds)
    }

    fn exceeds_as_it_stands(&self, position: &[u8], blank: usize, moves: u32) -> bool {
        let (mut tables, value) = (self.tables.iter(), |table: &Table| table.value(position, blank));
        match self.kind {
            Kind::Manhattan => {
                let distance = |[from, to]: [[usize; 2]; 2]| from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]);
                self.journeys(position, blank).map(distance).sum::<usize>() > moves as usize
            }
            Kind::Additive => tables.map(value).sum::<u32>() > moves,
            Kind::Inversions => tables.any(|table| value(table) + self.inversions(position, blank, table) > moves),
            Kind::Crossings => self.crossings(position, blank) > moves || tables.any(|table| value(table) > moves),
        }
    }

    /// Where each tile is, and where it belongs.
    fn journeys(&self, position: &[u8], blank: usize) -> impl Iterator<Item = [[usize; 2]; 2]> {
        let tiles = position.iter().enumerate().filter(move |&(cell, _)| cell != blank);
        tiles.map(|(cell, &home)| [self.coordinates[cell], self.coordinates[usize::from(home)]])
    }

    /// The pairs of tiles outside the table that are in the wrong order along the board.
    fn inversions(&self, position: &[u8], blank: usize, table: &Table) -> u32 {
        let (mut seen, mut count) = (0u32, 0);
        for &cell in &self.along {
            let (place, counted) =
                (self.place[usize::from(position[cell])], cell != blank && !table.holds(position[cell]));
            count += u32::from(counted) * (seen >> place).count_ones();
            seen |= u32::from(counted) << place;
        }
        count
    }

    fn crossings(&self, position: &[u8], blank: usize) -> u32 {
        let busiest = |axis: usize, side: usize| {
            let loads = (1..side).map(|line| {
                let crosses = |[from, to]: [[usize; 2]; 2]| [from[axis] < line, to[axis] < line];
                self.journeys(position, blank).map(crosses).fold([0, 0], |[on, back], [starts_before, ends_before]| {
                    [on + u32::from(starts_before && !ends_before), back + u32::from(ends_before && !starts_before)]
                })
            });
            loads.fold([0, 0], |most, load| [most[0].max(load[0]), most[1].max(load[1])]).iter().sum::<u32>()
        };
        busiest(0, self.board.width) + busiest(1, self.board.height)
    }
}
