//! The options that every kind of batch shares.

use crate::{
    Control, Device, Error, Notation, Result, Size, Solver,
    io::Goal,
    runtime::{Shard, store::Cache},
    tiles::{
        Metric,
        ida::DeviceSelector,
        pdb::Catalogue,
        solve::{Heuristic, Limits, Question, Settings},
    },
};
use parking_lot::Mutex;
use std::{path::PathBuf, sync::Arc, time::Duration};

/// Solvers with their goals. The latest is last.
pub(super) type Recent = Vec<(Size, Goal, Solver)>;

/// What to find for each board of a list, and what it may cost. It works on the threads of the current rayon pool.
///
/// Notices go to the listener of its [`Control`]: a goal that a file seems to mean, a listed length that is not the
/// optimum, and the boards that a stop left unread.
#[derive(Clone)]
#[must_use]
pub struct Batch {
    pub(super) settings: Settings,
    /// The default depends on the call.
    pub(super) heuristic: Option<Heuristic>,
    pub(super) question: Question,
    pub(super) limits: Limits,
    pub(super) fast: bool,
    pub(super) certify: bool,
    pub(super) weight: Option<f64>,
    pub(super) notation: Notation,
    pub(super) work_dir: Option<PathBuf>,
    pub(super) shard: Shard,
    pub(super) control: Control,
    /// In a [`Session`](super::Session), the solvers of its earlier calls.
    pub(super) kept: Option<Arc<Mutex<Recent>>>,
}

impl Default for Batch {
    fn default() -> Self {
        Self::new()
    }
}

impl Batch {
    /// Shortest solutions in single-tile moves, with the default cache folder and memory budget, and no limits.
    pub fn new() -> Self {
        Self {
            settings: Settings::default(),
            heuristic: None,
            question: Question::default(),
            limits: Limits::default(),
            fast: false,
            certify: false,
            weight: None,
            notation: Notation::default(),
            work_dir: None,
            shard: Shard::WHOLE,
            control: Control::default(),
            kept: None,
        }
    }

    /// What counts as a move.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.question.metric = metric;
        self
    }

    /// Decides whether each goal is at most this many moves away, and searches no further.
    pub fn within(mut self, moves: u32) -> Self {
        self.limits.within = Some(moves);
        self
    }

    /// With `true`, takes [any](crate::Solver::any) shortest solution, not the first in move order.
    pub fn any(mut self, any: bool) -> Self {
        self.settings.any = any;
        self
    }

    /// Where searches run. If it names a card that is not there, each call fails with [`Error::Input`].
    pub fn device(mut self, device: Device) -> Self {
        self.settings.device = DeviceSelector::new(device).into();
        self
    }

    /// Counts all the shortest solutions, and lists the first `max_solutions` of them, or as many as fit in memory.
    pub fn all(mut self, max_solutions: usize) -> Self {
        self.question.most_listed = Some(max_solutions);
        self
    }

    /// Counts all the shortest solutions, and lists none.
    pub fn count(self) -> Self {
        self.all(0)
    }

    /// Gives good solutions and lower bounds at once, for any size. They improve for as long as the limits allow.
    pub fn fast(self, fast: bool) -> Self {
        Self { fast, ..self }
    }

    /// Gives each answer a [certificate](super::SolveRow::certificate). A board too large for one is then an error.
    pub fn certify(self, certify: bool) -> Self {
        Self { certify, ..self }
    }

    /// Refuses, before any search, a board that needs a certificate and can have none.
    pub(super) fn admit(&self, window: &[super::boards::Entry]) -> Result<()> {
        let mut problems = window.iter().filter(|_| self.certify).flat_map(|entry| &entry.problem);
        problems.try_for_each(|problem| crate::tiles::certificate::BoardCertificate::check_size(problem.board.size()))
    }

    /// Gives solutions that are proved to be at most `weight` times the optimum, as
    /// [`FastSolver::weight`](crate::FastSolver::weight) does.
    pub fn weight(self, weight: impl Into<Option<f64>>) -> Self {
        Self { weight: weight.into(), ..self }
    }

    /// The lower bound that guides the search. The answers are the same with any.
    pub fn heuristic(self, heuristic: Heuristic) -> Self {
        Self { heuristic: Some(heuristic), ..self }
    }

    /// Uses the tables of these partitions in place of the default ones.
    pub fn partition(mut self, catalogue: Catalogue) -> Self {
        self.settings.catalogue = Some(catalogue);
        self
    }

    /// With `false`, searches duplicate move sequences too, as textbook IDA\* does.
    pub fn duplicate_pruning(mut self, prunes: bool) -> Self {
        self.settings.duplicate_pruning = prunes;
        self
    }

    /// Whose direction the letters of a row name.
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// Gives up on a board after this long, and goes on to the next.
    pub fn instance_time_limit(mut self, limit: Duration) -> Self {
        self.limits.time_each = Some(limit);
        self
    }

    /// Gives up on a board after about this many generated nodes, and goes on to the next.
    pub fn instance_node_limit(mut self, nodes: u64) -> Self {
        self.limits.nodes_each = Some(nodes);
        self
    }

    /// Keeps the tables, and the building of them, within this many bytes.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.memory = bytes;
        self
    }

    /// Keeps tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    pub fn cache_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.settings.cache = Cache::at(dir);
        self
    }

    /// Keeps finished work in this folder. The same call resumes it.
    pub fn work_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(dir.into()), ..self }
    }

    /// Does one share of the job in [`Batch::work_dir`].
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Obeys these limits, and reports progress and notices through them.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The options for one call, whose heuristic is `default` unless one was chosen. Refuses those that contradict.
    pub(super) fn checked(&self, default: Heuristic) -> Result<Self> {
        let mut checked = self.clone();
        checked.settings.heuristic = self.heuristic.unwrap_or(default);
        checked.settings.check(self.question)?;
        if self.shard != Shard::WHOLE && self.work_dir.is_none() {
            return Err(Error::input("option `shard`", "shards meet in a folder, so it needs option `work_dir`"));
        }
        if self.weight.is_some() {
            self.fast_terms().check()?;
            refuse("option `weight`", [("all", self.question.most_listed.is_some())])?;
        }
        if self.fast {
            refuse(
                "option `fast`",
                [
                    ("all", self.question.most_listed.is_some()),
                    ("heuristic", self.heuristic.is_some()),
                    ("partition", self.settings.catalogue.is_some()),
                    ("work_dir", self.work_dir.is_some()),
                ],
            )?;
        }
        Ok(checked)
    }
}

/// Fails on the first of the named options that is set.
pub(super) fn refuse(place: &str, options: impl IntoIterator<Item = (&'static str, bool)>) -> Result<()> {
    match options.into_iter().find(|&(_, is_set)| is_set) {
        Some((name, _)) => Err(Error::input(place, format!("it cannot be used with option `{name}`"))),
        None => Ok(()),
    }
}
