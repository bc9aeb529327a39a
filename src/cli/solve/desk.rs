//! Connects a batch's searches to the journal and to the progress display.

use optile::{
    Control, Result,
    runtime::{
        job::{Job, Progress},
        units::show_seconds,
    },
    tiles::{
        ida::{Entry, SearchObserver},
        solve::{
            Instance as Case,
            journal::{self, Saved},
        },
    },
};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_millis(50);
const LONG_SEARCH: Duration = Duration::from_secs(4);

pub(super) struct Desk<'a> {
    job: Option<(&'a Job, Mutex<Saved<'a>>)>,
    /// Whether other shards work on the same boards.
    shares_boards: bool,
    control: &'a Control,
    tally: Mutex<Tally>,
}

struct Tally {
    began: Instant,
    reported: Instant,
    done: u64,
    /// Those of `done` that this run had to search.
    searched: u64,
    /// Zero when unknown.
    total: u64,
    /// The iteration under way as (board, bound), when it was first seen, and its units done by then.
    iteration: ((u64, u32), Instant, usize),
}

impl Tally {
    fn progress(&self) -> Progress {
        let left = self.total.saturating_sub(self.done) as f64;
        let seconds_left =
            (self.searched > 0).then(|| self.began.elapsed().as_secs_f64() / self.searched as f64 * left);
        let of_total = if self.total > 0 { format!(" of {}", self.total) } else { String::new() };
        Progress {
            seconds_left,
            ..Progress::new("solving", self.done, self.total).detail(format!("{}{of_total} boards", self.done))
        }
    }
}

impl<'a> Desk<'a> {
    pub(super) fn new(job: Option<&'a Job>, shares_boards: bool, control: &'a Control) -> Result<Self> {
        let job = job.map(|job| Saved::new(job.folder(), control).map(|saved| (job, saved.into()))).transpose()?;
        let now = Instant::now();
        let tally = Tally { began: now, reported: now, done: 0, searched: 0, total: 0, iteration: ((0, 0), now, 0) };
        Ok(Self { job, shares_boards, control, tally: tally.into() })
    }

    pub(super) fn restore(&self, case: &mut Case) -> Result<()> {
        if let Some((_, saved)) = &self.job {
            saved.lock().take(case.number)?.into_iter().for_each(|entry| case.state.apply(entry));
        }
        Ok(())
    }

    /// Hears that some boards are next, and how many come after them, if that is known.
    pub(super) fn expect(&self, boards: u64, later: Option<u64>) {
        let mut tally = self.tally.lock();
        tally.total = later.map_or(0, |later| tally.done + boards + later);
        self.control.report(tally.progress());
    }

    pub(super) fn advance(&self, was_searched: bool) {
        let mut tally = self.tally.lock();
        tally.done += 1;
        tally.searched += u64::from(was_searched);
        if tally.done == tally.total || tally.reported.elapsed() >= REPORT_INTERVAL {
            tally.reported = Instant::now();
            self.control.report(tally.progress());
        }
    }
}

impl SearchObserver for Desk<'_> {
    fn save(&self, case: u64, entry: &dyn Fn() -> Entry) -> Result<()> {
        self.job.as_ref().map_or(Ok(()), |(job, _)| job.append(journal::group(case), &(case, entry())))
    }

    fn fetch(&self, case: u64) -> Result<Vec<Entry>> {
        self.job
            .as_ref()
            .filter(|_| self.shares_boards)
            .map_or(Ok(Vec::new()), |(_, saved)| saved.lock().news(case, self.control))
    }

    fn report(&self, case: u64, bound: u32, units_done: usize, units: usize) {
        let mut tally = self.tally.lock();
        if tally.iteration.0 != (case, bound) {
            tally.iteration = ((case, bound), Instant::now(), units_done);
        }
        let (_, since, done_then) = tally.iteration;
        let seconds_left = (units_done > done_then)
            .then(|| since.elapsed().as_secs_f64() * (units - units_done) as f64 / (units_done - done_then) as f64);
        self.control.report(if tally.total == 1 {
            Progress {
                seconds_left,
                detail: if tally.began.elapsed() > LONG_SEARCH {
                    "--fast answers at once".into()
                } else {
                    String::new()
                },
                ..Progress::new(format!("searching bound {bound}"), units_done as u64, units as u64)
            }
        } else {
            let ends =
                seconds_left.map_or(String::new(), |seconds| format!(" for up to {} more", show_seconds(seconds)));
            let batch = tally.progress();
            Progress { detail: format!("{}, the next at bound {bound}{ends}", batch.detail), ..batch }
        });
    }
}
