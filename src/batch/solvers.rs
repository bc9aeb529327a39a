//! A solver for each goal that a list has used lately.

use super::{Batch, boards::Problem, options::Recent};
use crate::{Result, Solver, tiles::solve::Settings};

const MOST_KEPT: usize = 8;
/// The part of the memory budget that solvers not in use may keep.
const IDLE_SHARE: u64 = 16;

pub(super) struct Solvers<'a> {
    batch: &'a Batch,
    recent: Recent,
}

impl<'a> Solvers<'a> {
    pub(super) fn new(batch: &'a Batch) -> Self {
        let mut recent = batch.kept.as_ref().map(|kept| std::mem::take(&mut *kept.lock())).unwrap_or_default();
        recent.iter_mut().for_each(|known| known.2.set_control(batch.control.clone()));
        Self { batch, recent }
    }

    /// Frees all their tables.
    pub(super) fn clear(&mut self) {
        self.recent.clear();
    }

    /// The part of the idle solvers' memory that they do not use.
    pub(super) fn spare_bytes(&self) -> u64 {
        let idle = self.recent.iter().rev().skip(1).map(|known| known.2.resident_bytes());
        (self.batch.settings.memory / IDLE_SHARE).saturating_sub(idle.sum())
    }

    pub(super) fn of(&mut self, problem: &Problem) -> Result<&mut Solver> {
        let Batch { settings, question, control, .. } = self.batch;
        let (size, goal) = (problem.board.size(), &problem.goal);
        let idle_bytes = settings.memory / IDLE_SHARE;
        let solver = match self.recent.iter().position(|known| (known.0, &known.1) == (size, goal)) {
            Some(at) => self.recent.remove(at).2,
            None => {
                let settings = Settings { memory: settings.memory - idle_bytes, ..settings.clone() };
                Solver::with(&goal.board(size)?, settings, control.clone()).asking(*question)
            }
        };
        while self.recent.len() >= MOST_KEPT
            || self.recent.iter().map(|known| known.2.resident_bytes()).sum::<u64>() > idle_bytes
        {
            self.recent.remove(0);
        }
        let last = self.recent.len();
        self.recent.push((size, goal.clone(), solver));
        Ok(&mut self.recent[last].2)
    }
}

impl Drop for Solvers<'_> {
    fn drop(&mut self) {
        if let Some(kept) = &self.batch.kept {
            *kept.lock() = std::mem::take(&mut self.recent);
        }
    }
}
