//! The checker's own searches: it covers a coset again, and looks for a shorter solution of the witness and the antipodes.

use super::{
    board::{Position, Puzzle},
    table::Table,
};
use hashbrown::{HashMap, HashSet};

/// Several times what the prover allows itself, so that a false certificate cannot exhaust memory.
const MAX_LAYER: usize = 1 << 25;

/// Gives each tile a new name; it turns a coset's example into one of its members.
type Renaming = [u8; 16];

fn renamed(position: &Position, renaming: &Renaming, cells: usize) -> Position {
    std::array::from_fn(|cell| if cell < cells { renaming[usize::from(position[cell])] } else { 0 })
}

pub(super) struct Cover<'a> {
    pub puzzle: &'a Puzzle,
    pub table: &'a Table<'a>,
    pub region_distances: &'a HashMap<Position, u32>,
    /// The region's positions, by the blank's cell.
    pub by_blank: &'a [Vec<Position>],
    /// The positions that have a solution of their own.
    pub listed: &'a HashSet<Position>,
    pub bound: u32,
}

impl Cover<'_> {
    /// Shows that each member is listed, or is solved within the bound after a phase one of at most
    /// `longest` moves. Returns the steps that this took.
    pub fn derive(&self, coset: usize, longest: u32) -> Result<usize, String> {
        let (start, cells) = (self.table.example(coset), self.puzzle.cells);
        let mut steps = 0;
        let mut open: Option<Vec<Renaming>> = None;
        for limit in (self.table.depth(&start)..=longest + 1).step_by(2) {
            for (end, length) in self.phase_one_solutions(start, limit, &mut steps)? {
                let members = open.get_or_insert_with(|| self.members(&end));
                steps += members.len();
                members.retain(|member| {
                    let rest = self.region_distances.get(&renamed(&end, member, cells));
                    rest.is_none_or(|rest| length + rest > self.bound)
                        && !self.listed.contains(&renamed(&start, member, cells))
                });
            }
            if open.as_ref().is_some_and(Vec::is_empty) {
                return Ok(steps);
            }
        }
        Err(match open {
            Some(members) => {
                let tiles = self.puzzle.tiles(&renamed(&start, &members[0], cells));
                format!("{tiles:?} has no solution listed, and the cover does not reach it within {}", self.bound)
            }
            None => format!("coset {coset} has no phase-one solution of at most {longest} moves"),
        })
    }

    /// The moves that take the example to `end` take the members to the region's positions with that blank.
    fn members(&self, end: &Position) -> Vec<Renaming> {
        let renaming = |target: &Position| {
            let mut renaming = [0; 16];
            (0..self.puzzle.cells).for_each(|cell| renaming[usize::from(end[cell])] = target[cell]);
            renaming
        };
        self.by_blank[self.puzzle.blank(end)].iter().map(renaming).collect()
    }

    /// Where each path ends, and its length, if it first has the fringe home within `limit` moves.
    fn phase_one_solutions(
        &self,
        start: Position,
        limit: u32,
        steps: &mut usize,
    ) -> Result<Vec<(Position, u32)>, String> {
        let mut solutions = Vec::new();
        let mut layer = vec![start];
        for length in 0..=limit {
            let mut next = Vec::new();
            for position in layer {
                if self.puzzle.fringe_is_home(&position) {
                    solutions.push((position, length));
                } else {
                    next.extend(
                        self.puzzle.neighbours(position).filter(|next| length + self.table.depth(next) < limit),
                    );
                }
            }
            next.sort_unstable_by_key(|position| u128::from_le_bytes(*position));
            next.dedup();
            ensure!(
                next.len() <= MAX_LAYER,
                "coset {} is not covered by any search of a sane size",
                self.table.coset(&start)
            );
            *steps += 4 * next.len();
            layer = next;
        }
        Ok(solutions)
    }
}

/// Whether `position` has a solution of fewer than `length` moves; `None` if `budget` nodes do not tell.
pub(super) fn shorter_than(
    puzzle: &Puzzle,
    table: &Table,
    position: Position,
    length: u32,
    budget: &mut u64,
) -> Option<bool> {
    // The blank's cell fixes the parity of every solution.
    let same_parity = puzzle.apart(puzzle.blank(&position), puzzle.home) as u32 % 2 == length % 2;
    let longest = length.checked_sub(1 + u32::from(same_parity));
    longest.map_or(Some(false), |moves| solvable_within(puzzle, table, position, moves, budget))
}

/// Whether `position` has a solution of at most `moves` moves; `None` if `budget` nodes do not tell.
/// The nodes used are taken from `budget`.
fn solvable_within(puzzle: &Puzzle, table: &Table, position: Position, moves: u32, budget: &mut u64) -> Option<bool> {
    let manhattan = |position: &Position| -> u32 {
        let tiles = (0..puzzle.cells).filter(|&cell| usize::from(position[cell]) != puzzle.home);
        tiles.map(|cell| puzzle.apart(cell, position[cell].into()) as u32).sum()
    };
    let mut stack = vec![(position, position, moves)];
    while let Some((position, parent, moves)) = stack.pop() {
        *budget = budget.checked_sub(1)?;
        if position == puzzle.solved() {
            return Some(true);
        }
        if manhattan(&position) <= moves && table.depth(&position) <= moves {
            stack.extend(
                puzzle.neighbours(position).filter(|&next| next != parent).map(|next| (next, position, moves - 1)),
            );
        }
    }
    Some(false)
}
