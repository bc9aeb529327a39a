//! Covers a coset again by a plain search, for a certificate that gives no paths.

use super::{
    claim::Listed,
    cosets::{Cosets, Unsolved},
    region::Region,
};
use crate::{Failure, Limits};

/// Several times what the prover allows itself, so that a false certificate cannot exhaust memory.
const MAX_LAYER: usize = 1 << 25;

/// A position of up to 18 cells, and zeros after it; then the blank's cell.
type Node = ([u8; 18], u8);

pub(super) struct Cover<'a> {
    pub cosets: &'a Cosets<'a>,
    pub listed: &'a Listed,
    pub bound: u32,
    pub limits: &'a Limits<'a>,
}

impl Cover<'_> {
    /// Shows that each member is listed, or is solved within the bound after a phase one of at most `longest` moves.
    /// Returns the steps that this took.
    pub fn derive(&self, coset: usize, longest: u32) -> Result<usize, Failure> {
        let board = &self.cosets.puzzle.board;
        let mut unsolved = Unsolved::all(self.cosets, coset);
        let mut steps = Region::members(self.cosets.puzzle.region.len()) as usize;
        let mut fault = format!("coset {coset} has no phase-one solution of at most {longest} moves");
        for limit in (u32::from(self.cosets.depths.values[coset])..=longest + 1).step_by(2) {
            for ((end, _), length) in self.phase_one_solutions(&unsolved.start, limit, &mut steps)? {
                steps += unsolved.strike(&end[..board.cells], length, self.bound);
            }
            let Some(mut left) = unsolved.positions() else { continue };
            let Some(position) = left.find(|position| !self.listed.contains_key(position)) else { return Ok(steps) };
            let tiles = board.tiles(&position);
            fault = format!("{tiles:?} has no solution listed, and the cover does not reach it within {}", self.bound);
        }
        Err(fault.into())
    }

    /// Where each path ends, and its length, if it first has the fringe home within `limit` moves.
    fn phase_one_solutions(&self, start: &[u8], limit: u32, steps: &mut usize) -> Result<Vec<(Node, u32)>, Failure> {
        let Cosets { puzzle, depths, .. } = self.cosets;
        let (board, mut solutions) = (&puzzle.board, Vec::new());
        let mut layer = vec![(std::array::from_fn(|cell| *start.get(cell).unwrap_or(&0)), board.blank(start) as u8)];
        for length in 0..=limit {
            self.limits.step("covering a sample of the cosets", 0, 0)?;
            let held = (6 * layer.len() + solutions.len()) * size_of::<Node>() * rayon::current_num_threads();
            self.limits.reserve(Cosets::bytes(puzzle) + held as u64)?;
            let mut next = Vec::new();
            for (position, blank) in layer {
                if self.cosets.fringe_is_home(&position[..board.cells]) {
                    solutions.push(((position, blank), length));
                    continue;
                }
                for cell in board.next_to(blank.into()) {
                    let mut child: [u8; 18] = position;
                    child.swap(blank.into(), cell);
                    if length + depths.value(&child[..board.cells], cell) < limit {
                        next.push((child, cell as u8));
                    }
                }
            }
            next.sort_unstable();
            next.dedup();
            ensure!(next.len() <= MAX_LAYER, "the coset of {start:?} is not covered by any search of a sane size");
            *steps += 4 * next.len();
            layer = next;
        }
        Ok(solutions)
    }
}
