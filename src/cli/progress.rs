//! Progress on standard error: a bar on a terminal, an occasional plain line in a log.

use indicatif::{ProgressBar, ProgressStyle};
use optile::{
    Control,
    runtime::{
        Progress,
        units::{show_count, show_seconds},
    },
};
use parking_lot::Mutex;
use std::{
    io::{IsTerminal, Write},
    time::{Duration, Instant},
};

/// Quick commands show nothing.
const BAR_DELAY: Duration = Duration::from_millis(400);
const FIRST_LOG_LINE: Duration = Duration::from_secs(5);
const LONGEST_LOG_GAP: Duration = Duration::from_secs(300);
const BAR_STEPS: u64 = 1000;

/// The bar on screen, which other output has to step around.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `print` with the bar off the screen.
pub(super) fn without_bar<T>(print: impl FnOnce() -> T) -> T {
    let bar = BAR.lock().clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub(super) struct Display {
    began: Instant,
    on_terminal: bool,
    next_log_line: Duration,
    /// When the node count was last sampled, and its value then.
    sample: (Instant, u64),
    nodes_per_second: u64,
}

impl Display {
    pub(super) fn new() -> Self {
        let (began, on_terminal) = (Instant::now(), std::io::stderr().is_terminal());
        Self { began, on_terminal, next_log_line: FIRST_LOG_LINE, sample: (began, 0), nodes_per_second: 0 }
    }

    pub(super) fn update(&mut self, control: &Control) {
        let (since, nodes) = (self.sample.0.elapsed(), control.nodes());
        if since >= BAR_DELAY {
            self.nodes_per_second = ((nodes - self.sample.1) as f64 / since.as_secs_f64()) as u64;
            self.sample = (Instant::now(), nodes);
        }
        let (Some(progress), elapsed) = (control.progress(), self.began.elapsed()) else { return };
        let line = describe(&progress, self.nodes_per_second);
        if self.on_terminal && elapsed >= BAR_DELAY {
            let mut bar = BAR.lock();
            let bar = bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{bar:12} {wide_msg}").expect("the template is valid");
                ProgressBar::new(BAR_STEPS).with_style(style)
            });
            bar.set_position((fraction(&progress).unwrap_or(0.0) * BAR_STEPS as f64) as u64);
            bar.set_message(line);
        } else if !self.on_terminal && elapsed >= self.next_log_line {
            self.next_log_line = elapsed + elapsed.min(LONGEST_LOG_GAP);
            let _ = writeln!(std::io::stderr(), "[{}] {line}", show_seconds(elapsed.as_secs_f64()));
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some(bar) = BAR.lock().take() {
            bar.finish_and_clear();
        }
    }
}

fn fraction(progress: &Progress) -> Option<f64> {
    (progress.total > 0).then(|| (progress.done as f64 / progress.total as f64).min(1.0))
}

/// One line, such as `solving, 40%, bound 78, 91.2M nodes/s, about 12 s left`.
pub(super) fn describe(progress: &Progress, nodes_per_second: u64) -> String {
    let parts = [
        Some(progress.stage.clone()),
        fraction(progress).map(|fraction| format!("{:.0}%", (fraction * 100.0).floor())),
        Some(super::output::with_flags(&progress.detail)).filter(|detail| !detail.is_empty()),
        (nodes_per_second > 0).then(|| format!("{} nodes/s", show_count(nodes_per_second))),
        progress
            .seconds_left
            .filter(|&seconds| seconds > 0.0)
            .map(|seconds| format!("about {} left", show_seconds(seconds))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
