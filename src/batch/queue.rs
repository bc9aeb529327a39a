//! Connects a batch's searches to the journal and to the progress report.

use super::{
    boards::Entry,
    forecast::{self, Forecast},
};
use crate::{
    Control, Result,
    runtime::{Progress, job::Job, units::show_seconds},
    tiles::{
        ida::{self, SearchObserver},
        solve::{Instance, Recorder},
    },
};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_millis(50);
const LONG_SEARCH: Duration = Duration::from_secs(4);

/// The boards of one run: what is saved of them, how many are done, and how long the rest may take.
pub(super) struct WorkQueue<'a> {
    journal: Recorder<'a>,
    control: &'a Control,
    state: Mutex<State>,
}

struct State {
    stage: &'static str,
    began: Instant,
    /// When the latest board was done.
    advanced: Instant,
    reported: Instant,
    done: u64,
    /// Zero when unknown.
    total: u64,
    forecast: Forecast,
    /// What the forecast said at `reported`.
    seconds_left: Option<f64>,
    /// The iteration under way as (board, bound), when it was first seen, and its units done by then.
    iteration: ((u64, u32), Instant, usize),
}

impl State {
    fn update_forecast(&mut self) {
        self.reported = Instant::now();
        self.seconds_left = self.forecast.seconds_left((self.advanced - self.began).as_secs_f64());
    }

    /// The iteration under way has `iteration_seconds` left, if that is known.
    fn progress(&self, iteration_seconds: Option<f64>) -> Progress {
        let of_total = if self.total > 0 { format!(" of {}", self.total) } else { String::new() };
        let seconds_left = self.seconds_left.map(|left| left.max(iteration_seconds.unwrap_or(0.0)));
        let progress = Progress::new(self.stage, self.done, self.total);
        // With no estimate given, one would be made from the count of boards, as if they were equal.
        let seconds_left = seconds_left.or((self.total > 0 && self.done > 0).then_some(0.0));
        Progress { seconds_left, ..progress.detail(format!("{}{of_total} boards", self.done)) }
    }
}

impl<'a> WorkQueue<'a> {
    /// Searches are saved in `job`, and resumed from it. `shares_boards` says that other shards search the same ones.
    pub(super) fn new(
        stage: &'static str,
        job: Option<&'a Job>,
        shares_boards: bool,
        control: &'a Control,
    ) -> Result<Self> {
        let journal = Recorder::new(job, shares_boards, 0, control)?;
        let now = Instant::now();
        let state = State {
            stage,
            began: now,
            advanced: now,
            reported: now,
            done: 0,
            total: 0,
            forecast: Forecast::default(),
            seconds_left: None,
            iteration: ((0, 0), now, 0),
        };
        Ok(Self { journal, control, state: state.into() })
    }

    pub(super) fn restore(&self, instance: &mut Instance) -> Result<()> {
        self.journal.restore(instance)
    }

    /// Hears that some boards are next, and how many come after them, if that is known.
    pub(super) fn expect(&self, window: &[Entry], later: Option<u64>) {
        let mut state = self.state.lock();
        state.total = later.map_or(0, |later| (state.done + window.len() as u64).saturating_add(later));
        match later {
            Some(later) => state.forecast.expect(forecast::distances(window), later),
            None => state.forecast = Forecast::default(),
        }
        state.update_forecast();
        self.control.report(state.progress(None));
    }

    /// Hears that the next board is done, and of its nodes if this run had to search it.
    pub(super) fn advance(&self, nodes: Option<u64>) {
        let mut state = self.state.lock();
        state.done += 1;
        state.forecast.advance(nodes);
        state.advanced = Instant::now();
        if state.done == state.total || state.advanced - state.reported >= REPORT_INTERVAL {
            state.update_forecast();
            self.control.report(state.progress(None));
        }
    }
}

impl SearchObserver for WorkQueue<'_> {
    fn save(&self, instance: u64, entry: &dyn Fn() -> ida::Entry) -> Result<()> {
        self.journal.save(instance, entry)
    }

    fn fetch(&self, instance: u64) -> Result<Vec<ida::Entry>> {
        self.journal.fetch(instance)
    }

    fn report(&self, instance: u64, bound: u32, units_done: usize, units: usize) {
        let mut state = self.state.lock();
        if state.iteration.0 != (instance, bound) {
            state.iteration = ((instance, bound), Instant::now(), units_done);
        }
        let (_, since, done_then) = state.iteration;
        let seconds_left = (units_done > done_then)
            .then(|| since.elapsed().as_secs_f64() * (units - units_done) as f64 / (units_done - done_then) as f64);
        self.control.report(if state.total == 1 {
            let is_long = state.stage == "solving" && state.began.elapsed() > LONG_SEARCH;
            let progress = Progress::new(format!("searching bound {bound}"), units_done as u64, units as u64);
            Progress { seconds_left, ..progress.detail(if is_long { "option `fast` answers at once" } else { "" }) }
        } else {
            if state.advanced > state.reported {
                state.update_forecast();
            }
            let ends =
                seconds_left.map_or(String::new(), |seconds| format!(" for up to {} more", show_seconds(seconds)));
            let batch = state.progress(seconds_left);
            Progress { detail: format!("{}, the next at bound {bound}{ends}", batch.detail), ..batch }
        });
    }
}
