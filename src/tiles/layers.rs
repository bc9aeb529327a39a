//! Plain breadth-first search in either metric, which also counts shortest paths. Tests compare with it.

use super::{Board, Metric, Move};
use std::collections::HashMap;

pub(crate) struct Layers {
    /// Nearest first.
    pub boards: Vec<Board>,
    /// Each board's distance, and its number of shortest solutions.
    facts: HashMap<Board, (u32, u64)>,
}

/// Each move from a board, as its steps, and the board after it.
pub(crate) fn moves_from(board: &Board, metric: Metric) -> Vec<(Vec<Move>, Board)> {
    let mut moves = Vec::new();
    for step in Move::ALL {
        let (mut steps, mut after) = (Vec::new(), board.clone());
        while (steps.is_empty() || metric == Metric::MultiTile) && after.slide(step) {
            steps.push(step);
            moves.push((steps.clone(), after.clone()));
        }
    }
    moves
}

impl Layers {
    pub(crate) fn new(goal: &Board, metric: Metric) -> Self {
        Self::up_to(goal, metric, u32::MAX)
    }

    pub(crate) fn up_to(goal: &Board, metric: Metric, depth: u32) -> Self {
        let (mut boards, mut facts) = (vec![goal.clone()], HashMap::from([(goal.clone(), (0, 1))]));
        let mut visited = 0;
        while let Some(board) = boards.get(visited).filter(|board| facts[board].0 < depth) {
            let (distance, paths) = facts[board];
            for (_, next) in moves_from(board, metric) {
                let known = facts.entry(next).or_insert_with_key(|next| {
                    boards.push(next.clone());
                    (distance + 1, 0)
                });
                known.1 += if known.0 == distance + 1 { paths } else { 0 };
            }
            visited += 1;
        }
        Self { boards, facts }
    }

    pub(crate) fn distance(&self, board: &Board) -> u32 {
        self.facts[board].0
    }

    pub(crate) fn solutions(&self, board: &Board) -> u64 {
        self.facts[board].1
    }

    /// About `count` boards spread over all distances, then the nearest few and the one with most solutions.
    pub(crate) fn sample(&self, count: usize) -> Vec<Board> {
        let spread = self.boards.iter().rev().step_by(self.boards.len().div_ceil(count));
        let richest = self.boards.iter().max_by_key(|board| self.solutions(board));
        spread.chain(self.boards.iter().take(12)).chain(richest).cloned().collect()
    }
}
