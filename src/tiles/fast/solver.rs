//! The options of a fast solve, and its public calls.

use super::list::Terms;
use crate::{
    Answer, Board, Control, Result, Solver,
    runtime::system,
    tiles::{Metric, solve::Limits},
};
use std::{path::PathBuf, time::Duration};

/// The boards whose searches are held in memory at once.
const WINDOW_BOARDS: usize = 4096;

/// Finds short solutions for one goal, on boards of any size, with a proved lower bound for each.
///
/// The status is [`Optimal`](crate::Status::Optimal) only where the two meet, and else
/// [`Bounded`](crate::Status::Bounded). With no limit, each board gets a fixed effort. With one, the solutions
/// improve until it is reached. The work is done on the threads of the current rayon pool.
///
/// ```
/// use optile::{Board, FastSolver};
///
/// # let cache = tempfile::tempdir().unwrap();
/// let board: Board = "14 5 9 2 18/8 23 19 12 17/15 0 10 20 4/6 11 21 1 7/24 3 16 22 13".parse()?;
/// let mut solver = FastSolver::new(&Board::blank_first(board.size())).weight(1.5);
/// # let mut solver = solver.cache_dir(cache.path());
/// let answer = solver.solve(&board)?;
/// assert!(answer.length().unwrap() as f64 <= 1.5 * answer.lower_bound as f64);
/// # Ok::<(), optile::Error>(())
/// ```
#[must_use]
pub struct FastSolver {
    terms: Terms,
    /// It keeps its tables from call to call.
    exact: Solver,
}

impl FastSolver {
    /// A solver for single-tile moves, with the default cache folder and memory budget, and no limits.
    pub fn new(goal: &Board) -> Self {
        let (metric, limits, control): (Metric, Limits, Control) = Default::default();
        let terms = Terms { metric, weight: None, limits, memory: system::default_memory(), control };
        Self { exact: Solver::new(goal).control(terms.control.clone()), terms }
    }

    /// What counts as a move.
    pub fn metric(self, metric: Metric) -> Self {
        Self { terms: Terms { metric, ..self.terms }, exact: self.exact.metric(metric) }
    }

    /// Works on each board until its solution is at most `weight` times its lower bound, and no longer. The weight is at
    /// least 1. A board that a limit cuts short is [stopped](crate::Status::Stopped), with the best moves and bound so far.
    pub fn weight(mut self, weight: impl Into<Option<f64>>) -> Self {
        self.terms.weight = weight.into();
        self
    }

    /// Ends the work on a board once it is known whether this many moves suffice. See [`Answer::is_within`].
    pub fn within(mut self, moves: u32) -> Self {
        self.terms.limits.within = Some(moves);
        self
    }

    /// Keeps the work within this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { terms: Terms { memory: bytes, ..self.terms }, exact: self.exact.memory(bytes) }
    }

    /// Keeps tables here. They serve boards of up to 16 cells, and the proof of a weight.
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { exact: self.exact.cache_dir(dir), ..self }
    }

    /// Obeys these limits. Without a weight, they are shared evenly among the boards of a call.
    pub fn control(self, control: Control) -> Self {
        Self { exact: self.exact.control(control.clone()), terms: Terms { control, ..self.terms } }
    }

    /// Gives each board this long.
    pub fn instance_time_limit(mut self, limit: Duration) -> Self {
        self.terms.limits.time_each = Some(limit);
        self
    }

    /// Gives each board about this many generated nodes.
    pub fn instance_node_limit(mut self, nodes: u64) -> Self {
        self.terms.limits.nodes_each = Some(nodes);
        self
    }

    /// A short solution.
    ///
    /// # Errors
    /// As for [`FastSolver::solve_many`].
    pub fn solve(&mut self, board: &Board) -> Result<Answer> {
        Ok(self.solve_many(std::slice::from_ref(board))?.remove(0))
    }

    /// A short solution of each board, in order. A stop is no error.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) if a board has not the goal's size, or the weight is below 1 or is given
    /// with [`FastSolver::within`]. [`Error::Limit`](crate::Error::Limit) if a solution is too long for the memory.
    /// [`Error::Damaged`](crate::Error::Damaged) or, with a weight, [`Error::Io`](crate::Error::Io) for the cache.
    pub fn solve_many(&mut self, boards: &[Board]) -> Result<Vec<Answer>> {
        self.terms.check()?;
        let mut answers = Vec::with_capacity(boards.len());
        for window in boards.chunks(WINDOW_BOARDS) {
            let (first, window) = (answers.len(), window.iter().collect::<Vec<_>>());
            let (name, to_come) = (|at: usize| (first + at + 1).to_string(), boards.len() - first - window.len());
            let take = |_, answer: Result<Answer>, _| answer.map(|answer| answers.push(answer));
            self.terms.solve(&mut self.exact, &window, (to_come as u64, true), &name, take)?;
        }
        Ok(answers)
    }
}
