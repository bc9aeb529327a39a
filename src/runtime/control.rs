//! The handle through which running work is limited, stopped and watched.

use super::{
    progress::{Progress, Tracker},
    signals,
};
use crate::{Error, Result, StopReason};
use parking_lot::Mutex;
use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// Limits on a piece of work, and a way to stop it from another thread. Clones share their state.
///
/// The default has no limits and drops notices.
#[derive(Clone, Default)]
pub struct Control {
    deadline: Option<Instant>,
    node_limit: Option<u64>,
    listener: Option<Listener>,
    signalled: Arc<AtomicBool>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    nodes: AtomicU64,
    advanced: AtomicBool,
    tracker: Mutex<Option<Tracker>>,
}

impl Control {
    /// Stops the work once `limit` has passed, counted from now.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(limit), ..self }
    }

    /// Stops searches soon after they have generated this many nodes in all.
    #[must_use]
    pub fn node_limit(self, nodes: u64) -> Self {
        Self { node_limit: Some(nodes), ..self }
    }

    /// Hears of faults that the work got past, such as a damaged table that was rebuilt.
    #[must_use]
    pub fn on_notice(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Why the work should stop, if it should. It reads the clock, so ask every millisecond or so, not every node.
    pub fn stopped(&self) -> Option<StopReason> {
        if self.signalled.load(Relaxed) {
            Some(StopReason::Signal)
        } else if self.shared.cancelled.load(Relaxed) {
            Some(StopReason::Cancelled)
        } else if self.node_limit.is_some_and(|limit| self.nodes() >= limit) {
            Some(StopReason::NodeLimit)
        } else {
            self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| StopReason::TimeLimit)
        }
    }

    /// [`Control::stopped`] as an error, for `?`.
    ///
    /// # Errors
    /// [`Error::Stopped`].
    pub fn check(&self) -> Result<()> {
        self.stopped().map_or(Ok(()), |reason| Err(Error::Stopped(reason)))
    }

    /// Turns SIGINT, SIGTERM, SIGUSR1, SIGXCPU and SIGHUP into a stop. SIGHUP stays ignored under `nohup`.
    ///
    /// # Errors
    /// [`Error::Io`] if the system refuses a handler.
    pub fn stop_on_signals(&self) -> Result<()> {
        signals::catch(&self.signalled).map_err(Error::io("handle", "signals"))
    }

    /// Notes that work was saved which a later run need not repeat: a record in a journal, or a table.
    pub(super) fn mark_advanced(&self) {
        self.shared.advanced.store(true, Relaxed);
    }

    pub(super) fn has_advanced(&self) -> bool {
        self.shared.advanced.load(Relaxed)
    }

    pub(crate) fn add_nodes(&self, nodes: u64) {
        self.shared.nodes.fetch_add(nodes, Relaxed);
    }

    /// The nodes generated so far by all the work under this control.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    pub(crate) fn seconds_left(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        self.node_limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.nodes()))
    }

    pub(crate) fn notice(&self, text: &str) {
        if let Some(listener) = &self.listener {
            listener(text);
        }
    }

    /// Replaces the progress on show. It takes a lock, so report up to a few thousand times a second.
    pub fn report(&self, progress: Progress) {
        match &mut *self.shared.tracker.lock() {
            Some(tracker) => tracker.update(progress),
            none => *none = Some(Tracker::new(progress)),
        }
    }

    /// The latest report of the running work. Any thread may ask.
    pub fn progress(&self) -> Option<Progress> {
        self.shared.tracker.lock().as_ref().map(Tracker::snapshot)
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("stopped", &self.stopped()).finish_non_exhaustive()
    }
}
