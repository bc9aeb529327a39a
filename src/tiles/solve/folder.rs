//! A [`Solver`](crate::Solver)'s own observer: it reports progress, and keeps the work in a folder if there is one.

use super::{
    instance::Instance,
    journal::{self, Saved},
};
use crate::{
    Board, Control, Result,
    runtime::{
        Progress,
        job::Job,
        store::{Format, checksum},
    },
    tiles::ida::{Entry, SearchObserver},
};
use parking_lot::Mutex;

/// Its records are those of `optile solve`. It holds no copy of the boards, since the caller brings them each time.
pub(super) const FORMAT: Format = Format { kind: "solver", version: 1 };

/// Tells one list of boards from another in a job's description.
pub(super) fn fingerprint(boards: &[Board]) -> String {
    let add = |sum: u64, board: &Board| {
        let numbers =
            [sum, board.size().width() as u64].into_iter().chain(board.tiles().iter().map(|&tile| tile.into()));
        checksum(&numbers.flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
    };
    format!("{:016x}", boards.iter().fold(0, add))
}

pub(crate) struct Recorder<'a> {
    job: Option<(&'a Job, Mutex<Saved<'a>>)>,
    /// Whether other shards work on the same boards.
    shares_boards: bool,
    boards: usize,
    control: &'a Control,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(job: Option<&'a Job>, shares_boards: bool, boards: usize, control: &'a Control) -> Result<Self> {
        let job = job.map(|job| Saved::new(job.folder(), control).map(|saved| (job, saved.into()))).transpose()?;
        Ok(Self { job, shares_boards, boards, control })
    }

    /// Gives an instance all that is saved of it. Ask for instances in rising order.
    pub(crate) fn restore(&self, instance: &mut Instance) -> Result<()> {
        if let Some((_, saved)) = &self.job {
            saved.lock().take(instance.number)?.into_iter().for_each(|entry| instance.state.apply(entry));
        }
        Ok(())
    }
}

impl SearchObserver for Recorder<'_> {
    fn save(&self, instance: u64, entry: &dyn Fn() -> Entry) -> Result<()> {
        self.job.as_ref().map_or(Ok(()), |(job, _)| job.append(journal::group(instance), &(instance, entry())))
    }

    fn fetch(&self, instance: u64) -> Result<Vec<Entry>> {
        let shared = self.job.as_ref().filter(|_| self.shares_boards);
        shared.map_or(Ok(Vec::new()), |(_, saved)| saved.lock().news(instance, self.control))
    }

    fn report(&self, instance: u64, bound: u32, units_done: usize, units: usize) {
        let progress = Progress::new(format!("searching bound {bound}"), units_done as u64, units as u64);
        self.control.report(progress.detail(format!("board {} of {}", instance + 1, self.boards)));
    }
}
