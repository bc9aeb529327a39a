//! Solves the positions that the cover leaves, one at a time.

use super::{
    beam::{Beam, score},
    order::ShortOrder,
    puzzle::{Puzzle, Solved},
    tables::Tables,
};
use crate::{Board, Control, Error, Move, Result, Solver, Status};
use parking_lot::Mutex;
use std::path::Path;

pub(super) struct Singles<'a> {
    puzzle: &'a Puzzle,
    beam: Beam<'a, ShortOrder>,
    widest: usize,
    solver: Mutex<Solver>,
    control: &'a Control,
}

impl<'a> Singles<'a> {
    /// The exact solver's tables stay within `memory`.
    pub fn new(
        puzzle: &'a Puzzle,
        tables: &'a Tables<ShortOrder>,
        memory: u64,
        cache_dir: Option<&Path>,
        control: &'a Control,
    ) -> Self {
        let solver = Solver::new(&puzzle.goal).memory(memory).control(control.clone());
        let solver = cache_dir.into_iter().fold(solver, Solver::cache_dir).into();
        Singles { puzzle, beam: Beam::new(tables), widest: tables.widest_beam() as usize, solver, control }
    }

    /// How far a position in a coset of this depth looks.
    pub fn score(&self, depth: u32, position: &[u8]) -> u32 {
        score(&self.puzzle.split, depth, position) as u32
    }

    /// A solution of at most `bound` moves if there is one, and else an optimal one.
    ///
    /// Do not call it on a thread of the rayon pool: see `workers`.
    pub fn settle(&self, position: &[u8], bound: u32) -> Result<Solved> {
        let board = self.puzzle.board(position);
        let found = self.beam.widening(position, bound, self.widest, self.control)?;
        let moves = found.map_or_else(|| self.optimal(&board), Ok)?;
        self.puzzle.confirmed(position, &moves)
    }

    fn optimal(&self, board: &Board) -> Result<Vec<Move>> {
        let answer = self.solver.lock().solve(board)?;
        match (answer.status, answer.moves) {
            (Status::Optimal, Some(moves)) => Ok(moves),
            (Status::Stopped(reason), _) => Err(Error::Stopped(reason)),
            _ => Err(Error::damaged("the proof", format!("it reached {board}, which has no optimal solution"))),
        }
    }
}
