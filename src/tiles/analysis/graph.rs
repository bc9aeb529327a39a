//! The positions of a game, the moves between them, and the bounds that each lends its neighbours.

use crate::{
    Board, Move,
    tiles::{Metric, Slide, fast::tile_key},
};
use hashbrown::HashTable;
use serde::Serialize;
use std::{collections::VecDeque, fmt, sync::Arc};

/// What is proved of a distance to the goal. It prints as `52`, `from 50 to 54` or `at least 50`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Bounds {
    /// No solution is shorter.
    pub lower: u64,
    /// The length of a known solution.
    pub upper: Option<u64>,
}

impl Bounds {
    /// The distance, if the bounds meet.
    pub fn exact(self) -> Option<u64> {
        self.upper.filter(|&upper| upper == self.lower)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.exact(), self.upper) {
            (Some(exact), _) => write!(f, "{exact}"),
            (None, Some(upper)) => write!(f, "from {} to {upper}", self.lower),
            (None, None) => write!(f, "at least {}", self.lower),
        }
    }
}

/// How the best known solution goes on from a position.
#[derive(Clone)]
enum Onward {
    /// By one move, to another position.
    Move(Slide, usize),
    /// By these steps, from this index to the goal.
    Steps(Arc<[Move]>, usize),
}

struct Position {
    board: Board,
    key: u64,
    bounds: Bounds,
    onward: Option<Onward>,
    neighbours: Vec<(Slide, usize)>,
}

/// A known position that some steps pass through.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub position: usize,
    /// How many moves and steps lead to it.
    pub moves: usize,
    pub steps: usize,
}

pub(super) struct PositionGraph {
    pub metric: Metric,
    goal: Board,
    positions: Vec<Position>,
    numbers: HashTable<usize>,
}

impl PositionGraph {
    pub(super) fn new(goal: &Board, metric: Metric) -> Self {
        Self { metric, goal: goal.clone(), positions: Vec::new(), numbers: HashTable::new() }
    }

    /// The board is [reduced](Board::reduced_for), so that positions are equal if the goal cannot tell them apart.
    pub(super) fn number(&mut self, board: Board) -> usize {
        let tiles = board.tiles().iter().enumerate().filter(|&(cell, _)| cell != board.blank());
        let key = tiles.fold(0, |key, (cell, &tile)| key ^ tile_key(tile, cell));
        self.find(&board, key).unwrap_or_else(|| {
            let (number, upper) = (self.positions.len(), board.satisfies(&self.goal).then_some(0));
            self.positions.push(Position {
                board,
                key,
                bounds: Bounds { lower: 0, upper },
                onward: None,
                neighbours: Vec::new(),
            });
            self.numbers.insert_unique(key, number, |&other| self.positions[other].key);
            number
        })
    }

    fn find(&self, board: &Board, key: u64) -> Option<usize> {
        self.numbers
            .find(key, |&other| self.positions[other].key == key && self.positions[other].board == *board)
            .copied()
    }

    pub(super) fn board(&self, position: usize) -> &Board {
        &self.positions[position].board
    }

    pub(super) fn bounds(&self, position: usize) -> Bounds {
        self.positions[position].bounds
    }

    /// Records a move, and gives the position after it. `None` if the move is illegal.
    pub(super) fn play(&mut self, from: usize, slide: Slide) -> Option<usize> {
        if let Some(&(_, to)) = self.positions[from].neighbours.iter().find(|known| known.0 == slide) {
            return Some(to);
        }
        let mut board = self.positions[from].board.clone();
        let to = (0..slide.1).all(|_| board.slide(slide.0)).then(|| self.number(board))?;
        self.positions[from].neighbours.push((slide, to));
        self.positions[to].neighbours.push((Slide(slide.0.opposite(), slide.1), from));
        self.spread([from, to]);
        Some(to)
    }

    /// The known positions on the way of legal steps, the first included.
    pub(super) fn visits(&self, position: usize, steps: &[Move]) -> Vec<Visit> {
        let (mut board, mut key) = (self.board(position).clone(), self.positions[position].key);
        let mut at = Visit { position, moves: 0, steps: 0 };
        let mut visits = vec![at];
        for run in self.metric.split(steps) {
            for &step in run {
                let to = board.blank();
                assert!(board.slide(step), "the steps are legal");
                key ^= tile_key(board.tiles()[to], to) ^ tile_key(board.tiles()[to], board.blank());
            }
            (at.moves, at.steps) = (at.moves + 1, at.steps + run.len());
            visits.extend(self.find(&board, key).map(|position| Visit { position, ..at }));
        }
        visits
    }

    /// Records a proved lower bound of a position, and a solution of it if there is one.
    pub(super) fn learn(&mut self, position: usize, lower: u64, solution: Option<&[Move]>) {
        let mut end = self.board(position).clone();
        if solution.is_some_and(|steps| steps.iter().all(|&step| end.slide(step))) {
            self.number(end);
        }
        let visits = self.visits(position, solution.unwrap_or_default());
        let solution = solution.map(|steps| (Arc::<[Move]>::from(steps), self.metric.length(steps)));
        for visit in &visits {
            let Position { bounds, onward, .. } = &mut self.positions[visit.position];
            bounds.lower = bounds.lower.max(lower.saturating_sub(visit.moves as u64));
            if let Some((steps, length)) = &solution
                && bounds.upper.is_none_or(|upper| ((length - visit.moves) as u64) < upper)
            {
                (bounds.upper, *onward) =
                    (Some((length - visit.moves) as u64), Some(Onward::Steps(steps.clone(), visit.steps)));
            }
        }
        self.spread(visits.iter().map(|visit| visit.position).collect::<Vec<_>>());
    }

    /// A move changes a distance by at most 1.
    fn spread(&mut self, changed: impl Into<VecDeque<usize>>) {
        let mut changed = changed.into();
        while let Some(from) = changed.pop_front() {
            let Bounds { lower, upper } = self.bounds(from);
            for at in 0..self.positions[from].neighbours.len() {
                let (Slide(step, count), to) = self.positions[from].neighbours[at];
                let next = &mut self.positions[to];
                let before = next.bounds;
                next.bounds.lower = before.lower.max(lower.saturating_sub(1));
                if let Some(upper) = upper.filter(|upper| before.upper.is_none_or(|known| upper + 1 < known)) {
                    (next.bounds.upper, next.onward) =
                        (Some(upper + 1), Some(Onward::Move(Slide(step.opposite(), count), from)));
                }
                changed.extend((next.bounds != before).then_some(to));
            }
        }
    }

    /// The first move of the best known solution.
    pub(super) fn next_move(&self, position: usize) -> Option<Slide> {
        match self.positions[position].onward.as_ref()? {
            Onward::Move(slide, _) => Some(*slide),
            Onward::Steps(steps, first) => Slide::all_of(&steps[*first..], self.metric).next(),
        }
    }

    /// The steps of the best known solution, without any that the next one undoes.
    pub(super) fn solution(&self, position: usize) -> Option<Vec<Move>> {
        let mut solution = self.bounds(position).upper.map(|_| Vec::new())?;
        let mut onward = self.positions[position].onward.as_ref();
        while let Some(way) = onward {
            let steps;
            (steps, onward) = match way {
                Onward::Move(slide, next) => (slide.steps(), self.positions[*next].onward.as_ref()),
                Onward::Steps(steps, first) => (steps[*first..].to_vec(), None),
            };
            for step in steps {
                if solution.pop_if(|last| *last == step.opposite()).is_none() {
                    solution.push(step);
                }
            }
        }
        Some(solution)
    }
}
