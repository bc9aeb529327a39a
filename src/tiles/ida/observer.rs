//! A search's view of the job that it is part of: its limits, its journal and its progress report.

use super::state::Entry;
use crate::{Control, Error, Result, StopReason};
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

/// Where searches save their progress and hear of other shards'. The defaults keep nothing.
///
/// `instance` is the caller's number for a board.
pub(crate) trait SearchObserver: Sync {
    fn save(&self, _instance: u64, _entry: &dyn Fn() -> Entry) -> Result<()> {
        Ok(())
    }

    /// Whatever other processes may have saved of a board since it was last asked.
    fn fetch(&self, _instance: u64) -> Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn report(&self, _instance: u64, _bound: u32, _units_done: usize, _units: usize) {}
}

impl SearchObserver for () {}

/// Holds one board's search to its limits, and connects it to an observer.
pub(crate) struct Monitor<'a> {
    pub instance: u64,
    pub observer: &'a dyn SearchObserver,
    pub control: &'a Control,
    /// The board's own limits, beside the control's.
    pub time_limit: Option<Duration>,
    pub node_limit: Option<u64>,
    pub began: Instant,
    pub nodes: AtomicU64,
}

impl<'a> Monitor<'a> {
    /// With no limits but the control's, and no observer.
    pub(crate) fn new(control: &'a Control) -> Self {
        let (began, nodes) = (Instant::now(), 0.into());
        Self { instance: 0, observer: &(), control, time_limit: None, node_limit: None, began, nodes }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.control.check()?;
        if self.node_limit.is_some_and(|limit| self.nodes.load(Relaxed) >= limit) {
            Err(Error::Stopped(StopReason::NodeLimit))
        } else if self.time_limit.is_some_and(|limit| self.began.elapsed() >= limit) {
            Err(Error::Stopped(StopReason::TimeLimit))
        } else {
            Ok(())
        }
    }

    /// Hears of newly generated nodes, and says whether to go on.
    pub(super) fn proceed(&self, generated: u64) -> bool {
        self.control.add_nodes(generated);
        self.nodes.fetch_add(generated, Relaxed);
        self.check().is_ok()
    }

    pub(crate) fn save(&self, entry: &dyn Fn() -> Entry) -> Result<()> {
        self.observer.save(self.instance, entry)
    }

    pub(super) fn fetch(&self) -> Result<Vec<Entry>> {
        self.observer.fetch(self.instance)
    }
}
