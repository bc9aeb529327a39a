//! What both kinds of diameter certificate claim, and how that follows from a cover.

use super::region::Region;
use crate::{
    Failure, Limits,
    tiles::{Board, Bound, Metric, Table, lower_bounds},
};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const MAX_CELLS: usize = 18;
/// More moves than any such board needs.
pub(super) const MAX_MOVES: u32 = 1000;

#[derive(Serialize, Deserialize)]
pub(super) struct Claim {
    kind: String,
    version: u32,
    width: usize,
    height: usize,
    goal: Vec<u32>,
    pub lower_bound: u32,
    pub upper_bound: u32,
    witness: Witness,
    pub antipodes: Option<Vec<Vec<u32>>>,
    region: Vec<usize>,
    mirror: Option<Vec<usize>>,
    /// Every position of this parity is solved within it, or is in `solutions`, or is the mirror image of one there.
    pub bound: u32,
    solutions: Vec<Solution>,
}

#[derive(Serialize, Deserialize)]
struct Solution {
    tiles: Vec<u32>,
    blank_moves: String,
}

#[derive(Serialize, Deserialize)]
struct Witness {
    tiles: Vec<u32>,
    blank_moves: String,
    /// The lower bound, if it is less than the solution's length.
    at_least: Option<u32>,
}

/// The length of each listed position's solution.
pub(super) type Listed = HashMap<Vec<u8>, u32>;

/// A board, cut into a region and the fringe around it.
pub(super) struct Puzzle {
    pub board: Board,
    /// Sorted.
    pub region: Vec<usize>,
    mirror: Option<Vec<usize>>,
}

impl Puzzle {
    /// The mirror image, or the position itself when there is no mirror.
    pub fn mirrored(&self, position: &[u8]) -> Vec<u8> {
        let mut image = position.to_vec();
        self.mirror.iter().for_each(|map| Board::reflect(map, position, &mut image));
        image
    }
}

impl Claim {
    pub fn puzzle(&self) -> Result<Puzzle, String> {
        let Claim { width, height, bound, .. } = *self;
        let fits = width >= 2 && height >= 2 && width.saturating_mul(height) <= MAX_CELLS;
        ensure!(fits, "a {width}x{height} board is not one of 2x2 to {MAX_CELLS} cells");
        ensure!(bound <= MAX_MOVES, "the bound {bound} is out of range");
        let board = Board::new(width, height, &self.goal)?;
        let region: Vec<usize> = (0..board.cells).filter(|cell| self.region.contains(cell)).collect();
        let is_set = region.len() == self.region.len() && region.contains(&board.home);
        ensure!(is_set, "the region is not a set of cells with the goal's blank");
        let (most, most_left) = (Region::MAX_CELLS, Table::MAX_TILES);
        let fits = region.len() <= most && board.cells - region.len() <= most_left;
        ensure!(fits, "the region must have at most {most} cells, and leave at most {most_left}");
        let keeps = |map: &Vec<usize>| board.is_mirror(map) && region.iter().all(|&cell| region.contains(&map[cell]));
        ensure!(self.mirror.as_ref().is_none_or(keeps), "the mirror does not keep the board, goal and region");
        Ok(Puzzle { board, region, mirror: self.mirror.clone() })
    }

    /// Replays the witness and every listed solution.
    pub fn replay(&self, board: &Board) -> Result<Listed, String> {
        let mut listed = Listed::new();
        for Solution { tiles, blank_moves } in &self.solutions {
            let repeated = listed.insert(board.replay(tiles, blank_moves)?, blank_moves.len() as u32).is_some();
            ensure!(!repeated, "{tiles:?} is listed twice");
        }
        board.replay(&self.witness.tiles, &self.witness.blank_moves)?;
        let (lower_bound, length) = (self.lower_bound, self.witness.blank_moves.len() as u32);
        let length = self.witness.at_least.map_or(length, |least| least.min(length));
        let agrees = lower_bound == length && self.witness.at_least.is_none_or(|least| least == length);
        ensure!(agrees, "the lower bound is {lower_bound}, but the witness takes {length} moves");
        Ok(listed)
    }

    /// Derives the upper bound and the antipodes, given the cover and the bound of the tables alone.
    ///
    /// A position of the other parity is within `bound + 1` unless all its neighbours are beyond `bound`.
    pub fn follows_from_the_cover(&self, puzzle: &Puzzle, listed: &Listed, by_tables: u32) -> Result<(), String> {
        let board = &puzzle.board;
        let mut far = Listed::new();
        for (position, &length) in listed.iter().filter(|&(_, &length)| length > self.bound) {
            for image in [position.clone(), puzzle.mirrored(position)] {
                let known = far.entry(image).or_insert(length);
                *known = length.min(*known);
            }
        }
        let beyond = |position: Vec<u8>| {
            let around: Option<Vec<u32>> = board.neighbours(&position).map(|next| far.get(&next).copied()).collect();
            Some((position, around?.into_iter().min()? + 1))
        };
        let others: Vec<_> = far.keys().flat_map(|position| board.neighbours(position)).filter_map(beyond).collect();
        let by_cover = far.values().chain(others.iter().map(|(_, length)| length)).copied().max();
        let upper_bound = by_cover.unwrap_or(self.bound + 1).min(by_tables);
        ensure!(self.upper_bound == upper_bound, "it shows the upper bound {upper_bound}, not {}", self.upper_bound);
        let lower_bound = self.lower_bound;
        ensure!(lower_bound <= upper_bound, "the lower bound {lower_bound} is above the upper bound {upper_bound}");
        if let Some(antipodes) = &self.antipodes {
            let nearest_listed = self.bound + 2;
            ensure!(upper_bound >= nearest_listed, "its pass cannot list antipodes nearer than {nearest_listed} moves");
            // A listed solution may be longer than the tables' bound, and its position still be an antipode.
            let farthest = far.into_iter().chain(others).filter(|&(_, length)| length >= upper_bound);
            let derived: BTreeSet<Vec<u32>> = farthest.map(|(position, _)| board.tiles(&position)).collect();
            let agrees =
                derived.contains(&self.witness.tiles) && lower_bound == upper_bound && derived.iter().eq(antipodes);
            ensure!(agrees, "its antipodes are not the {} that its solutions give, or lack the witness", derived.len());
        }
        Ok(())
    }

    /// Looks for a shorter solution of the witness and of each other antipode, and says for which that was settled, in
    /// that order. With no `budget` of nodes it is settled for all.
    pub fn prove_lower_bound(
        &self,
        puzzle: &Puzzle,
        budget: Option<u64>,
        limits: &Limits,
    ) -> Result<Vec<bool>, Failure> {
        let (board, length) = (&puzzle.board, self.lower_bound);
        let others = self.antipodes.iter().flatten().filter(|&tiles| *tiles != self.witness.tiles);
        let all: Vec<&Vec<u32>> = [&self.witness.tiles].into_iter().chain(others).collect();
        // A position and its mirror image share one search.
        let (mut searched, mut numbers, mut search_of) = (Vec::new(), HashMap::new(), Vec::new());
        for tiles in &all {
            let position = board.position(tiles)?;
            search_of.push(*numbers.entry(puzzle.mirrored(&position).min(position)).or_insert_with_key(|position| {
                searched.push(position.clone());
                searched.len() - 1
            }));
        }
        let outcomes = lower_bounds((board, Metric::SingleTile), &searched, length, budget, limits)?;
        ensure!(outcomes[0] != Bound::Fails, "the witness has a solution shorter than {length} moves");
        for (tiles, &search) in all.iter().zip(&search_of) {
            ensure!(
                outcomes[search] != Bound::Fails,
                "the antipode {tiles:?} has a solution shorter than {length} moves"
            );
        }
        Ok(search_of.into_iter().map(|search| outcomes[search] == Bound::Holds).collect())
    }

    /// The claim in words.
    pub fn sentence(&self) -> String {
        let Claim { width, height, goal, lower_bound, upper_bound, .. } = self;
        let from = if lower_bound == upper_bound { String::new() } else { format!("from {lower_bound} to ") };
        format!("Claim: on {width}x{height}, the greatest distance from the goal {goal:?} is {from}{upper_bound}.")
    }
}
