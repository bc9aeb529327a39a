//! The positions met so far, the moves between them, and the bounds that each lends its neighbours.

use crate::{Board, Move, tiles::Metric};
use hashbrown::HashMap;
use std::collections::VecDeque;

/// One move, as a direction of the blank and a number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide(pub Move, pub usize);

impl Slide {
    pub(super) fn all_of(steps: &[Move], metric: Metric) -> impl Iterator<Item = Self> {
        metric.split(steps).map(|run| Self(run[0], run.len()))
    }

    pub(crate) fn steps(self) -> Vec<Move> {
        vec![self.0; self.1]
    }
}

/// What is proved of a distance to the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: u32,
    /// The length of a known solution.
    pub upper: Option<u32>,
}

impl Bounds {
    pub(crate) fn exact(self) -> Option<u32> {
        self.upper.filter(|&upper| upper == self.lower)
    }
}

pub(super) struct Position {
    pub board: Board,
    pub bounds: Bounds,
    /// The first move of the best known solution, and where it leads.
    pub onward: Option<(Slide, usize)>,
    neighbours: Vec<(Slide, usize)>,
}

pub(super) struct PositionGraph {
    pub positions: Vec<Position>,
    numbers: HashMap<Board, usize>,
}

impl PositionGraph {
    pub(super) fn new(goal: &Board) -> Self {
        let mut atlas = Self { positions: Vec::new(), numbers: HashMap::new() };
        let goal = atlas.number(goal.clone());
        atlas.positions[goal].bounds.upper = Some(0);
        atlas
    }

    pub(super) fn number(&mut self, board: Board) -> usize {
        *self.numbers.entry(board).or_insert_with_key(|board| {
            let (board, bounds) = (board.clone(), Bounds::default());
            self.positions.push(Position { board, bounds, onward: None, neighbours: Vec::new() });
            self.positions.len() - 1
        })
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

    pub(super) fn raise(&mut self, position: usize, lower: u32) {
        let bounds = &mut self.positions[position].bounds;
        bounds.lower = bounds.lower.max(lower);
        self.spread([position]);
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
                    (next.bounds.upper, next.onward) = (Some(upper + 1), Some((Slide(step.opposite(), count), from)));
                }
                changed.extend((next.bounds != before).then_some(to));
            }
        }
    }

    /// The steps of the best known solution, without any that the next one undoes.
    pub(super) fn solution(&self, mut position: usize) -> Option<Vec<Move>> {
        let mut steps = self.bounds(position).upper.map(|_| Vec::new())?;
        while let Some((slide, next)) = self.positions[position].onward {
            for step in slide.steps() {
                if steps.pop_if(|last| *last == step.opposite()).is_none() {
                    steps.push(step);
                }
            }
            position = next;
        }
        Some(steps)
    }
}
