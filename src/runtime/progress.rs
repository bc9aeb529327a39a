//! How far the work has come.

use serde::{Deserialize, Serialize};
use std::time::Instant;

/// A snapshot of the running work, for a progress bar or `job status`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done. A new name restarts the estimate.
    pub stage: String,
    /// How much of the stage is done, in its own unit.
    pub done: u64,
    /// Zero when unknown.
    pub total: u64,
    /// Anything else worth showing, such as the current bound.
    pub detail: String,
    /// When not given, it is worked out from how fast `done` has grown in this stage.
    pub seconds_left: Option<f64>,
}

impl Progress {
    /// A report with no detail.
    pub fn new(stage: impl Into<String>, done: u64, total: u64) -> Self {
        Self { stage: stage.into(), done, total, ..Self::default() }
    }

    /// Adds the detail.
    #[must_use]
    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}

/// The latest report, and where its stage began.
pub(super) struct Tracker {
    latest: Progress,
    began: Instant,
    done_at_start: u64,
}

impl Tracker {
    pub(super) fn new(first: Progress) -> Self {
        Self { done_at_start: first.done, latest: first, began: Instant::now() }
    }

    pub(super) fn update(&mut self, progress: Progress) {
        if progress.stage == self.latest.stage {
            self.latest = progress;
        } else {
            *self = Self::new(progress);
        }
    }

    pub(super) fn snapshot(&self) -> Progress {
        let Progress { done, total, seconds_left, .. } = self.latest;
        let by_rate = (done > self.done_at_start && total >= done)
            .then(|| self.began.elapsed().as_secs_f64() * (total - done) as f64 / (done - self.done_at_start) as f64);
        Progress { seconds_left: seconds_left.or(by_rate), ..self.latest.clone() }
    }
}
