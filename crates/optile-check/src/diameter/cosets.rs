//! The two phases together. A *coset* is a placement of the fringe tiles and the blank, and its *members* are the
//! solvable positions that have it. Moves do the same to every member, since they do not look at the tiles.

use super::{
    claim::Puzzle,
    region::{Region, tile_at},
};
use crate::{
    Failure, Limits,
    tiles::{Metric, Table, UNREACHED},
};
use rayon::prelude::*;

pub(super) struct Cosets<'a> {
    pub puzzle: &'a Puzzle,
    /// Each coset's *depth*: the fewest moves that bring the fringe home, with the blank on a cell of even parity.
    pub depths: Table<'a>,
    pub region: Region,
    /// The most moves that phase two needs from such a cell.
    pub longest: u32,
    pub deepest: u32,
    /// The homes of the region's tiles, rising; and by home, the index among them.
    homes: Vec<u8>,
    names: Vec<Option<u8>>,
}

impl<'a> Cosets<'a> {
    pub fn bytes(puzzle: &Puzzle) -> u64 {
        Table::bytes(&puzzle.board, puzzle.board.cells - puzzle.region.len()) + Region::bytes(puzzle.region.len())
    }

    pub fn build(puzzle: &'a Puzzle, limits: &Limits) -> Result<Self, Failure> {
        let Puzzle { board, region: cells, .. } = puzzle;
        let fringe: Vec<usize> = (0..board.cells).filter(|cell| !cells.contains(cell)).collect();
        let even: Vec<usize> = cells.iter().copied().filter(|&cell| board.parity(cell) == 0).collect();
        let phase_one = || Table::new(board, &fringe, &even)?.fill(Metric::SingleTile, |_, _, _| true, limits);
        let (region, depths) = rayon::join(|| Region::build(board, cells, limits), phase_one);
        let (region, depths) = (region?, depths?);
        let deepest = depths.values.iter().copied().max().unwrap_or(0);
        ensure!(deepest < UNREACHED, "with this region, some cosets have no solution");
        let longest = even.iter().map(|&cell| region.longest(cell)).max().unwrap_or(0);
        let homes: Vec<u8> = cells.iter().filter(|&&cell| cell != board.home).map(|&cell| cell as u8).collect();
        let name = |home: u8| homes.binary_search(&home).ok().map(|name| name as u8);
        let names = board.solved().into_iter().map(name).collect();
        Ok(Cosets { puzzle, depths, region, longest, deepest: deepest.into(), homes, names })
    }

    /// The bound that the tables prove alone.
    pub fn upper_bound(&self) -> u32 {
        self.deepest + self.longest
    }

    /// Whether cosets of this depth need a cover. Those of the other parity follow from their neighbours.
    pub fn is_hard(&self, depth: u32, bound: u32) -> bool {
        depth % 2 == bound % 2 && depth + self.longest > bound
    }

    /// The cosets whose depth passes the test, rising.
    pub fn with_depth(&self, test: impl Fn(u32) -> bool + Sync) -> impl ParallelIterator<Item = usize> {
        let passes: Vec<bool> = (0..256).map(test).collect();
        let depths = self.depths.values.par_iter().enumerate();
        depths.filter_map(move |(coset, &depth)| passes[usize::from(depth)].then_some(coset))
    }

    pub fn mirrored(&self, coset: usize) -> usize {
        let image = self.puzzle.mirrored(&self.depths.example(coset));
        self.depths.index(&image, self.puzzle.board.blank(&image))
    }

    pub fn fringe_is_home(&self, position: &[u8]) -> bool {
        position.iter().zip(0..).all(|(&home, cell)| home == cell || !self.depths.holds(home))
    }
}

/// The members of one coset that no path has solved yet.
pub(super) struct Unsolved<'a> {
    cosets: &'a Cosets<'a>,
    /// The coset's example, on which paths are played. Its region tiles rise, so each is named for its slot.
    pub start: Vec<u8>,
    /// Each as the order of its region tiles. `None`, before the first path, is every member.
    members: Option<Vec<u64>>,
}

impl<'a> Unsolved<'a> {
    pub fn all(cosets: &'a Cosets<'a>, coset: usize) -> Self {
        Unsolved { cosets, start: cosets.depths.example(coset), members: None }
    }

    /// Takes a path of `length` moves that turns `start` into `end`, which has the fringe home. Strikes off the
    /// members that phase two then finishes within `bound`, and says how many it looked at.
    pub fn strike(&mut self, end: &[u8], length: u32, bound: u32) -> usize {
        let Cosets { region, names, puzzle, .. } = self.cosets;
        let blank = puzzle.board.blank(end);
        // For each slot at the end, the slot that its tile started in.
        let mut sources = [0; Region::MAX_CELLS];
        let tiles = end.iter().filter_map(|&home| names[usize::from(home)]);
        sources.iter_mut().zip(tiles).for_each(|(source, name)| *source = usize::from(name));
        let sources = || sources[..region.tiles].iter().copied().enumerate();
        let too_many = (bound + 1).saturating_sub(length);
        let Some(members) = &mut self.members else {
            let before = |after| sources().map(|(slot, source)| tile_at(after, slot) << (4 * source)).sum();
            return self.members.insert(region.at_least(blank, too_many).map(before).collect()).len();
        };
        let after = |before| sources().map(|(slot, source)| tile_at(before, source) << (4 * slot)).sum();
        let (count, mut kept) = (members.len(), 0);
        // With no branch on the outcome, the table's reads overlap.
        for at in 0..count {
            members[kept] = members[at];
            kept += usize::from(region.distance(blank, after(members[at])) >= too_many);
        }
        members.truncate(kept);
        count
    }

    /// The members that are left, as positions. `None` if there has been no path.
    pub fn positions(&self) -> Option<impl Iterator<Item = Vec<u8>>> {
        let Cosets { homes, names, .. } = self.cosets;
        let tile = move |order, home: u8| {
            names[usize::from(home)].map_or(home, |slot| homes[tile_at(order, slot.into()) as usize])
        };
        Some(
            self.members.as_ref()?.iter().map(move |&order| self.start.iter().map(|&home| tile(order, home)).collect()),
        )
    }
}
