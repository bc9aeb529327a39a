//! Weighted A\* and beam search, guided by a function that takes many boards at once.

use super::graph::{Evaluate, Graph};
use crate::{
    Answer, Board, Control, Error, Result, Status,
    runtime::{Progress, system},
    tiles::{estimate::Estimator, ida::LinearConflict, solve::Heuristic},
};
use std::{cmp::Ordering, collections::BinaryHeap};

/// A tile is a byte.
const MAX_CELLS: usize = 256;

/// Which boards a [`GuidedSearch`] expands next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Strategy {
    /// Those with the least depth plus `weight` times value. A board that is reached by a shorter way is opened again.
    /// It ends when no open board's sum is below the length of a solution.
    WeightedAStar {
        /// A finite number above 0.
        weight: f64,
        /// How many boards are expanded in each step.
        batch_size: usize,
    },
    /// At each depth, those with the least values among the boards not seen before. It ends at the first solution.
    Beam {
        /// How many boards are kept at each depth.
        width: usize,
    },
}

/// Searches in single-tile moves, on boards of up to 256 cells, with the caller's estimate of the moves left.
///
/// That estimate is never trusted. An answer's lower bound comes from a built-in heuristic, and it is
/// [`Optimal`](Status::Optimal) only if its length meets that bound.
#[derive(Debug)]
#[must_use]
pub struct GuidedSearch {
    goal: Board,
    strategy: Strategy,
    bound: Estimator,
    memory: u64,
    control: Control,
}

impl GuidedSearch {
    /// A search with the default memory budget and no limits. Its lower bounds need no tables.
    pub fn new(goal: &Board, strategy: Strategy) -> Self {
        let has_conflicts = goal.size().width().max(goal.size().height()) <= LinearConflict::LONGEST_SIDE;
        let heuristic = if has_conflicts { Heuristic::LinearConflict } else { Heuristic::Manhattan };
        let (bound, memory) = (Estimator::new(goal).heuristic(heuristic), system::default_memory());
        Self { goal: goal.clone(), strategy, bound, memory, control: Control::default() }
    }

    /// Takes the lower bounds from this heuristic. Its tables are loaded or built on the first call.
    pub fn bound(self, heuristic: Heuristic) -> Self {
        Self { bound: self.bound.heuristic(heuristic), ..self }
    }

    /// Keeps the boards seen within this many bytes, and the bound's tables within as many again.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, bound: self.bound.memory(bytes), ..self }
    }

    /// Keeps the bound's tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    pub fn cache_dir(self, dir: impl Into<std::path::PathBuf>) -> Self {
        Self { bound: self.bound.cache_dir(dir), ..self }
    }

    /// Obeys these limits, and reports progress to them. A node is a board that is evaluated.
    pub fn control(self, control: Control) -> Self {
        Self { bound: self.bound.control(control.clone()), control, ..self }
    }

    /// Looks for a solution. `heuristic` gets boards end to end, each row by row with 0 for the blank, and gives one
    /// value for each. It sees no board twice.
    ///
    /// A stopped search is no error, and has the best solution so far. A beam that dies out has none.
    ///
    /// # Errors
    /// [`Error::Input`] if the board has not the goal's size, the strategy is out of range, or `heuristic` gives NaN or
    /// the wrong number of values. [`Error::Limit`] if the board is too large or the memory is full. Any error of
    /// `heuristic`, and those of [`Estimator::estimate`].
    pub fn solve(&mut self, board: &Board, mut heuristic: impl FnMut(&[u8]) -> Result<Vec<f64>>) -> Result<Answer> {
        self.check(board)?;
        let Some(lower_bound) = self.bound.estimate(board)? else {
            return Ok(Answer::without_search(Status::Unsolvable, None, 0));
        };
        let mut graph = Graph::new(board, &self.goal, self.memory, &self.control);
        let outcome = match self.strategy {
            Strategy::WeightedAStar { weight, batch_size } => {
                self.weighted_a_star(&mut graph, (weight, batch_size), lower_bound, &mut heuristic)
            }
            Strategy::Beam { width } => self.beam(&mut graph, width, &mut heuristic),
        };
        let moves = graph.solution();
        let mut end = board.clone();
        assert!(moves.iter().all(|moves| moves.iter().all(|&step| end.slide(step)) && end == self.goal));
        let status = match outcome {
            Ok(()) if moves.as_ref().is_some_and(|moves| moves.len() == lower_bound as usize) => Status::Optimal,
            Ok(()) => Status::Bounded,
            Err(Error::Stopped(reason)) => Status::Stopped(reason),
            Err(Error::Limit(_)) if moves.is_some() => Status::Bounded,
            Err(fault) => return Err(fault),
        };
        let (expanded, generated) = (graph.expanded, graph.nodes.len() as u64);
        Ok(Answer { expanded, generated, ..Answer::without_search(status, moves, lower_bound.into()) })
    }

    fn check(&self, board: &Board) -> Result<()> {
        let (size, at_least_one) = (self.goal.size(), "expected at least 1, found 0");
        self.goal.require_every_tile("a guided search")?;
        match self.strategy {
            _ if board.size() != size => {
                Err(Error::input("board", format!("it is {}, and the goal is {size}", board.size())))
            }
            _ if size.cells() > MAX_CELLS => {
                Err(Error::Limit(format!("a guided search takes up to {MAX_CELLS} cells, and this board is {size}")))
            }
            Strategy::WeightedAStar { weight, .. } if !(weight > 0.0 && weight.is_finite()) => {
                Err(Error::input("option `weight`", format!("expected a number above 0, found {weight}")))
            }
            Strategy::WeightedAStar { batch_size: 0, .. } => Err(Error::input("option `batch_size`", at_least_one)),
            Strategy::Beam { width: 0 } => Err(Error::input("the beam's width", at_least_one)),
            _ => Ok(()),
        }
    }

    fn weighted_a_star(
        &self,
        graph: &mut Graph,
        (weight, batch_size): (f64, usize),
        lower_bound: u32,
        heuristic: &mut Evaluate,
    ) -> Result<()> {
        let mut open = BinaryHeap::from([Open { cost: 0.0, depth: 0, node: 0 }]);
        loop {
            let length = graph.goal.map(|goal| graph.nodes[goal as usize].depth);
            let promises = |next: &Open| length.is_none_or(|length| length > lower_bound && next.cost < length.into());
            let mut parents = Vec::new();
            while parents.len() < batch_size
                && let Some(next) = open.pop().filter(promises)
            {
                // A node that was opened again leaves a stale entry behind.
                if next.depth == graph.nodes[next.node as usize].depth && Some(next.node) != graph.goal {
                    parents.push(next.node);
                }
            }
            if parents.is_empty() {
                return Ok(());
            }
            for node in graph.expand(&parents, heuristic)? {
                let child = graph.nodes[node as usize];
                open.push(Open { cost: f64::from(child.depth) + weight * child.value, depth: child.depth, node });
            }
            self.report(graph);
        }
    }

    fn beam(&self, graph: &mut Graph, width: usize, heuristic: &mut Evaluate) -> Result<()> {
        let mut layer = vec![0];
        while graph.goal.is_none() && !layer.is_empty() {
            layer = graph.expand(&layer, heuristic)?;
            layer.sort_by(|&a, &b| graph.nodes[a as usize].value.total_cmp(&graph.nodes[b as usize].value));
            layer.truncate(width);
            self.report(graph);
        }
        Ok(())
    }

    fn report(&self, graph: &Graph) {
        self.control.report(Progress::new("searching", 0, 0).detail(format!("{} boards seen", graph.nodes.len())));
    }
}

/// An entry of the open list. The greatest is expanded first: the cheapest, then the deepest, then the oldest.
struct Open {
    cost: f64,
    depth: u32,
    node: u32,
}

impl Ord for Open {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost).then(self.depth.cmp(&other.depth)).then(other.node.cmp(&self.node))
    }
}

impl PartialOrd for Open {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Open {}
