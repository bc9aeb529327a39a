//! Lower bounds on the moves that a position needs. Each variant of [`Kind`] says why it is never too high.

use super::{
    Board, Metric, Table,
    narrow::{List, Narrow},
    partial::Partial,
};
use crate::{Failure, Limits};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A move takes one tile one cell nearer to its home, at best.
    Manhattan,
    /// Each table counts the moves of its own tiles, and no tile is in two. So their values add up.
    Additive,
    /// On a board two cells across, a move along it swaps two neighbours in a [`List`]. A table counts every move but
    /// the swaps of two other tiles, and there are at least as many of those as there are inversions among the others.
    Swaps,
    /// A multi-tile move carries at most one tile over each line of the grid, all the same way. So each direction needs
    /// as many moves as its busiest line has tiles to carry. A table counts every move, and is a bound by itself.
    Crossings,
    /// For a partial goal. A table counts every move, and is a bound by itself.
    Overlapping,
}

pub(super) struct Heuristic<'a> {
    board: &'a Board,
    kind: Kind,
    /// The most tiles that one move shifts.
    longest_slide: u32,
    /// For [`Kind::Swaps`], they go with each of the `lists` in turn.
    tables: Vec<Table<'a>>,
    /// A position is as far from the goal as its image, so either one's bound holds.
    mirror: Option<Vec<usize>>,
    /// The column and the row of each cell.
    coordinates: Vec<[usize; 2]>,
    /// For single-tile moves on a narrow board.
    narrow: Option<Narrow>,
}

impl<'a> Heuristic<'a> {
    /// The groups of at most `size` tiles that get a table each.
    pub fn groups(board: &Board, metric: Metric, size: usize) -> Vec<Vec<usize>> {
        let (kind, is_tile) = (Self::kind(board, metric, size), |home: &usize| *home != board.home);
        if let Some(Partial { singles, .. }) = &board.partial {
            // Up the first column and along the rows, so that a fringe's neighbours stay together.
            let (column, rest): (Vec<usize>, Vec<usize>) = singles.iter().partition(|&&home| home % board.width == 0);
            let tiles: Vec<usize> = column.into_iter().rev().chain(rest).collect();
            return match size.min(tiles.len()) {
                0 => Vec::new(),
                size if kind == Kind::Additive => singles.chunks(size).map(Vec::from).collect(),
                size => (0..tiles.len() - size + 2)
                    .step_by(2)
                    .map(|at| tiles[at.min(tiles.len() - size)..][..size].into())
                    .collect(),
            };
        }
        if kind == Kind::Swaps {
            // The whole short lines at each end, once for each list.
            let (cells, count) = (List::new(board, false).cells, size / 2 * 2);
            let ends = [&cells[..count], &cells[..count], &cells[cells.len() - count..], &cells[cells.len() - count..]];
            return ends.map(|end| end.iter().copied().filter(is_tile).collect()).into();
        }
        let mut tiles: Vec<usize> = (0..board.cells).filter(is_tile).collect();
        // Tiles that share a long line hinder each other most.
        if board.width < board.height {
            tiles.sort_by_key(|home| home % board.width);
        }
        if tiles.iter().take(tiles.len() / 4).any(|&home| board.apart(home, board.home) == 1) {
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
        if let Some(Partial { singles, .. }) = &board.partial {
            let adds_up = metric == Metric::SingleTile && 3 * singles.len() > 2 * board.cells;
            return if adds_up { Kind::Additive } else { Kind::Overlapping };
        }
        match metric {
            Metric::MultiTile => Kind::Crossings,
            Metric::SingleTile if size == 0 => Kind::Manhattan,
            Metric::SingleTile if board.width.min(board.height) == 2 && Narrow::suits(board) => Kind::Swaps,
            Metric::SingleTile => Kind::Additive,
        }
    }

    /// Builds tables of `size` tiles. With 0 there are none.
    pub fn new(board: &'a Board, metric: Metric, size: usize, limits: &Limits) -> Result<Self, Failure> {
        let (kind, is_whole) = (Self::kind(board, metric, size), board.partial.is_none());
        let narrow = (metric == Metric::SingleTile && is_whole && Narrow::suits(board)).then(|| Narrow::new(board));
        let table = |(number, group): (usize, &Vec<usize>)| {
            let counts = |mask: u32, blank: usize, cell: usize| match (kind, &narrow) {
                (Kind::Additive, _) => mask >> cell & 1 == 1,
                (Kind::Swaps, Some(narrow)) => narrow.lists[number % 2]
                    .between(blank, cell)
                    .is_none_or(|passed| mask & (1 << cell | 1 << passed) != 0),
                _ => true,
            };
            Table::new(board, group, board.blanks())?.fill(metric, counts, limits)
        };
        let tables = Self::groups(board, metric, size).par_iter().enumerate().map(table).collect::<Result<_, _>>()?;
        let mirror = board.diagonal_mirror().filter(|_| size > 0 && is_whole);
        let coordinates = (0..board.cells).map(|cell| [cell % board.width, cell / board.width]).collect();
        let longest_slide = if metric == Metric::SingleTile { 1 } else { board.width.max(board.height) as u32 - 1 };
        Ok(Heuristic { board, kind, longest_slide, tables, mirror, coordinates, narrow })
    }

    /// Whether the position is sure to need more than `moves` moves.
    pub fn exceeds(&self, position: &[u8], blank: usize, moves: u32) -> bool {
        let image_exceeds = |map: &Vec<usize>| {
            let image = &mut [0; Table::MAX_CELLS][..position.len()];
            Board::reflect(map, position, image);
            self.exceeds_as_it_stands(image, map[blank], moves)
        };
        self.narrow.as_ref().is_some_and(|narrow| narrow.moves(position) > moves)
            || self.board.partial.as_ref().is_some_and(|partial| partial.steps(position) > moves * self.longest_slide)
            || self.exceeds_as_it_stands(position, blank, moves)
            || self.mirror.as_ref().is_some_and(image_exceeds)
    }

    fn exceeds_as_it_stands(&self, position: &[u8], blank: usize, moves: u32) -> bool {
        let (mut tables, value) = (self.tables.iter(), |table: &Table| table.value(position, blank));
        match self.kind {
            Kind::Manhattan => {
                let distance = |[from, to]: [[usize; 2]; 2]| from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]);
                self.journeys(position, blank).map(distance).sum::<usize>() > moves as usize
            }
            Kind::Additive => tables.map(value).sum::<u32>() > moves,
            Kind::Swaps => {
                let lists = self.narrow.iter().flat_map(|narrow| narrow.lists.iter().cycle());
                let others = |table: &Table| table.outsiders() & !(1 << self.board.home);
                tables.zip(lists).any(|(table, list)| value(table) + list.inversions(position, others(table)) > moves)
            }
            Kind::Crossings => self.crossings(position, blank) > moves || tables.any(|table| value(table) > moves),
            Kind::Overlapping => tables.any(|table| value(table) > moves),
        }
    }

    /// Where each tile is, and where it belongs.
    fn journeys(&self, position: &[u8], blank: usize) -> impl Iterator<Item = [[usize; 2]; 2]> {
        let tiles = position.iter().enumerate().filter(move |&(cell, _)| cell != blank);
        tiles.map(|(cell, &home)| [self.coordinates[cell], self.coordinates[usize::from(home)]])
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
