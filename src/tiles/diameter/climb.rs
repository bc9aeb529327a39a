//! Finds distant positions of a large split. Simulated annealing on the heuristic proposes them, and exhaustive searches
//! prove their lower bounds.

use super::{
    breadth::BreadthSearch,
    puzzle::{Puzzle, Witness},
    split::Cells,
};
use crate::{Control, Move, Result, runtime::Progress};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::HashSet;

/// Each round of proposals anneals this often, for this many swaps, and keeps this many of the best positions of each.
const RUNS: u64 = 16;
const SWAPS: u32 = 40_000;
const KEPT: usize = 8;

/// Gives some solution of a position, quickly.
type Solve<'a> = dyn Fn(&[u8]) -> Result<Vec<Move>> + Sync + 'a;

struct Candidate {
    position: Cells,
    score: u32,
    /// The shortest solution known.
    moves: Vec<Move>,
}

pub(super) struct Climb<'a> {
    puzzle: &'a Puzzle,
    search: &'a BreadthSearch<'a>,
    solve: &'a Solve<'a>,
    control: &'a Control,
    candidates: Vec<Candidate>,
    proposed: HashSet<Cells>,
    rounds: u64,
}

impl<'a> Climb<'a> {
    pub fn new(puzzle: &'a Puzzle, search: &'a BreadthSearch<'a>, solve: &'a Solve<'a>, control: &'a Control) -> Self {
        Climb { puzzle, search, solve, control, candidates: Vec::new(), proposed: HashSet::new(), rounds: 0 }
    }

    /// One search toward a lower bound above `known`, on the position that looks farthest, where a proof is cheapest.
    pub fn raise(&mut self, known: u32) -> Result<Option<Witness>> {
        self.candidates.retain(|candidate| candidate.moves.len() as u32 > known);
        let Some(best) = self.candidates.iter().position_max_by_key(|candidate| candidate.score) else {
            return self.propose().map(|()| None);
        };
        let candidate = &mut self.candidates[best];
        let least = self.search.estimate(&candidate.position).0.max(known + 1);
        let length = least + (least + self.puzzle.split.parity_of(&candidate.position)) % 2;
        self.control
            .report(Progress::new("seeking a distant position", 0, 0).detail(format!("trying for {length} moves")));
        let shorter = length.checked_sub(2).map_or(Ok(None), |bound| self.search.within(&candidate.position, bound))?;
        if let Some(moves) = shorter {
            candidate.moves = moves;
            return Ok(None);
        }
        let solved = self.puzzle.confirmed(&candidate.position, &candidate.moves)?;
        Ok(Some(Witness { at_least: (length < solved.length()).then_some(length), solved }))
    }

    fn propose(&mut self) -> Result<()> {
        self.rounds += 1;
        let seeds = (self.rounds * RUNS..(self.rounds + 1) * RUNS).into_par_iter();
        let mut found: Vec<(u32, Cells)> = seeds.map(|seed| self.anneal(seed)).collect::<Result<Vec<_>>>()?.concat();
        found.retain(|(_, position)| self.proposed.insert(position.clone()));
        let solve =
            |(score, position): (u32, Cells)| Ok(Candidate { moves: (self.solve)(&position)?, position, score });
        self.candidates = found.into_par_iter().map(solve).collect::<Result<_>>()?;
        Ok(())
    }

    /// The solvable positions with the highest scores that one run meets. It starts from a reflection of the goal.
    fn anneal(&self, seed: u64) -> Result<Vec<(u32, Cells)>> {
        self.control.check()?;
        let (split, mut rng) = (&self.puzzle.split, ChaCha8Rng::seed_from_u64(seed));
        let flip = |at: usize, side: usize, bit: u64| if seed & bit == 0 { side - 1 - at } else { at };
        let image =
            |cell| flip(cell / split.width, split.height, 1) * split.width + flip(cell % split.width, split.width, 2);
        let mut position: Cells = (0..split.cell_count()).map(|cell| image(cell) as u8).collect();
        let (mut score, mut best) = (self.search.estimate(&position).1, Vec::<(u32, Cells)>::new());
        for turn in 0..SWAPS {
            if best.get(KEPT - 1).is_none_or(|&(least, _)| score > least) && split.is_solvable(&position) {
                best.push((score, position.clone()));
                best = best.into_iter().sorted_by(|a, b| b.cmp(a)).dedup().take(KEPT).collect();
            }
            let [a, b] = [(); 2].map(|()| rng.random_range(0..position.len()));
            position.swap(a, b);
            let (next, temperature) =
                (self.search.estimate(&position).1, 6.0 - 5.0 * f64::from(turn) / f64::from(SWAPS));
            if rng.random::<f64>() < ((f64::from(next) - f64::from(score)) / temperature).exp() {
                score = next;
            } else {
                position.swap(a, b);
            }
        }
        Ok(best)
    }
}
