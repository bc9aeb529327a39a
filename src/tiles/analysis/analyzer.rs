//! The options of an analysis, and its public calls.

use super::{
    game::{Game, check_size},
    graph::Bounds,
    result::{Analysis, AnalysisStatus, Hint},
    review::{Review, is_small},
};
use crate::{
    Board, Control, Move, Result, Solver,
    runtime::store::Cache,
    tiles::{Metric, solve::Settings},
};
use std::path::PathBuf;

/// What the exact search gets on a board that is not small, if no limit is given.
const DEFAULT_NODES: u64 = 80_000_000;

/// Reviews solutions and gives hints for one goal, on the threads of the current rayon pool.
///
/// On boards of up to 4x4 it proves everything. On larger ones it works until the limit of its [`Control`], or for a
/// few seconds if there is none, and says what it has proved.
#[must_use]
pub struct Analyzer {
    goal: Board,
    metric: Metric,
    settings: Settings,
    control: Control,
    proves: bool,
    /// The exact solver keeps its tables from call to call. It leaves this much memory to the game.
    solver: Option<(Solver, u64)>,
}

impl Analyzer {
    /// An analyzer for single-tile moves, with the default cache folder and memory budget, and no limits.
    pub fn new(goal: &Board) -> Self {
        let (metric, settings, control) = Default::default();
        Self { goal: goal.clone(), metric, settings, control, proves: true, solver: None }
    }

    /// What counts as a move.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, solver: None, ..self }
    }

    /// Keeps the work within this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { settings: Settings { memory: bytes, ..self.settings }, solver: None, ..self }
    }

    /// Keeps tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { settings: Settings { cache: Cache::at(dir), ..self.settings }, solver: None, ..self }
    }

    /// Obeys these limits, and reports progress and notices through them.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// With `false`, runs no exact search and so needs no tables. Losses, stages and a short solution are still found.
    pub fn exact_search(self, proves: bool) -> Self {
        Self { proves, ..self }
    }

    /// Holds the blank's `moves` against the optimum. They need not reach the goal. A stop is no error.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) if a move is illegal, or the board has not the goal's size or labels.
    /// [`Error::Limit`](crate::Error::Limit) if the game is too large. Also those of [`Solver::solve_many`].
    pub fn analyze(&mut self, start: &Board, moves: &[Move]) -> Result<Analysis> {
        let reserved = check_size(start.size().cells(), moves.len(), self.settings.memory)?;
        let (game, control) = (Game::new(start, &self.goal, moves, self.metric)?, &self.control);
        if !start.can_reach(&self.goal) {
            return Ok(self.unsolvable(start));
        }
        let memory = self.settings.memory - reserved;
        let has_limits = control.seconds_left().is_finite() || control.nodes_left() < u64::MAX;
        let kept = self.solver.take().filter(|kept| kept.1 == reserved).map(|kept| kept.0);
        let beam_memory = memory.saturating_sub(kept.as_ref().map_or(0, Solver::resident_bytes));
        let mut review = Review::with_beams(game, beam_memory, control, has_limits)?;
        if self.proves {
            review.prove_stages(beam_memory, control);
            let limited = match has_limits || is_small(start.size()) {
                true => control.clone(),
                false => control.clone().node_limit(control.nodes() + DEFAULT_NODES),
            };
            let settings = Settings { memory, ..self.settings.clone() };
            let solver =
                kept.unwrap_or_else(|| Solver::with(&self.goal, settings, Control::default()).metric(self.metric));
            review.prove(&mut self.solver.insert((solver.control(limited.clone()), reserved)).0, &limited)?;
        }
        Ok(review.finish(control.stopped().map_or(AnalysisStatus::Bounded, AnalysisStatus::Stopped)))
    }

    /// The optimal next moves, or a good one where the board is too hard.
    ///
    /// # Errors
    /// As for [`Analyzer::analyze`].
    pub fn hint(&mut self, board: &Board) -> Result<Hint> {
        self.analyze(board, &[]).map(Hint::from)
    }

    fn unsolvable(&self, start: &Board) -> Analysis {
        Analysis {
            status: AnalysisStatus::Unsolvable,
            metric: self.metric,
            start: start.clone(),
            goal: self.goal.clone(),
            optimum: Bounds::default(),
            shortened: None,
            losses: Vec::new(),
            stages: Vec::new(),
            played: Vec::new(),
            first_moves: Vec::new(),
            left: Bounds::default(),
            finish: None,
        }
    }
}
