//! Takes a search from layer to layer, and decides for each whether it goes in memory or on disk.

use super::{
    End, Estimate, LayerCounts, Search, Shape, Space, budget::Budget, expand::Workers, folder::Folder,
    frontier::Frontier, in_memory, on_disk::DiskStep, step::Step, work_dir::WorkDir,
};
use crate::{
    Error, Result, StopReason,
    runtime::{
        Progress, system,
        units::{show_bytes, show_count},
    },
};
use std::time::{Duration, Instant};

/// A layer this large shows the growth and the packing well enough for an estimate.
const PROBE_BYTES: u64 = 4 << 20;
/// With no cap given, a search is not begun on disk if it is expected to need this many times what is free.
const HOPELESS: f64 = 8.0;
/// Layers in memory are saved to a work folder this often, or less often if that would take over a tenth of the time.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// After a signal there is time to save only this much. Beyond it, the last regular save stands.
const QUICK_SAVE_BYTES: u64 = 256 << 20;
/// The memory that each depth's count takes, with its copies in a checkpoint and in the output.
const BYTES_PER_DEPTH: u64 = 96;

pub(super) struct Driver<'a> {
    search: &'a Search,
    space: &'a dyn Space,
    shape: &'a Shape,
    budget: &'a Budget,
    workers: Workers,
    frontier: Frontier,
    work_dir: Option<WorkDir>,
    next_save: Instant,
    next_report: Instant,
    estimated: bool,
    gone_to_disk: bool,
}

impl<'a> Driver<'a> {
    pub(super) fn new(search: &'a Search, space: &'a dyn Space, shape: &'a Shape, budget: &'a Budget) -> Self {
        Self {
            search,
            space,
            shape,
            budget,
            workers: Workers::new(budget.workers),
            frontier: Frontier::start(space, shape),
            work_dir: None,
            next_save: Instant::now() + SAVE_INTERVAL,
            next_report: Instant::now(),
            estimated: false,
            gone_to_disk: false,
        }
    }

    pub(super) fn run(mut self) -> Result<LayerCounts> {
        let end = match self.advance_to_end() {
            Err(Error::Stopped(reason)) => Ok(End::Stopped(reason)),
            Err(Error::Limit(cause)) => Ok(End::OutOfRoom(cause)),
            other => other,
        };
        if let Ok(end) = &end {
            self.save_last(end);
        }
        self.report(0, 0);
        let (peak_disk, written) = self.folder().map_or((0, 0), Folder::peak_and_written);
        let counts = end.and_then(|end| self.frontier.into_counts(self.search, self.shape, end));
        if let Some(work_dir) = self.work_dir {
            work_dir.close(self.search, counts.as_ref().ok().map(|counts| &counts.end));
        }
        Ok(LayerCounts { peak_disk, written, ..counts? })
    }

    /// Steps in memory until there is enough to extrapolate from.
    pub(super) fn probe(mut self) -> Result<Option<Estimate>> {
        while self.frontier.end(self.search, self.shape)?.is_none() && self.frontier.current.bytes() < PROBE_BYTES {
            self.check_room()?;
            self.report(0, 0);
            if !self.step_in_memory(self.keeps_next())? {
                break;
            }
        }
        Ok(self.estimate())
    }

    fn folder(&self) -> Option<&Folder> {
        self.work_dir.as_ref().map(|work_dir| &work_dir.folder)
    }

    fn advance_to_end(&mut self) -> Result<End> {
        if WorkDir::is_wanted_at_once(self.search, self.space) {
            self.work_dir = Some(WorkDir::open(self.search, self.space)?);
            self.load()?;
        }
        loop {
            if let Some(end) = self.frontier.end(self.search, self.shape)? {
                return Ok(end);
            }
            self.search.control.check()?;
            match self.advance() {
                Ok(()) => {}
                // Another process got ahead, and deleted a layer that this one was using.
                Err(Error::Io { .. } | Error::Damaged { .. }) if self.is_behind() => self.load()?,
                Err(error) => return Err(error),
            }
        }
    }

    fn is_behind(&self) -> bool {
        self.folder().is_some_and(|folder| folder.stage().is_ok_and(|stage| stage > Some(self.frontier.stage())))
    }

    fn load(&mut self) -> Result<()> {
        if let Some(frontier) = self.folder().map(Folder::load).transpose()?.flatten() {
            self.frontier = frontier;
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        self.check_room()?;
        if Instant::now() >= self.next_report {
            self.report(0, 0);
            self.next_report = Instant::now() + Duration::from_millis(1);
        }
        if !self.estimated && self.frontier.current.bytes() >= PROBE_BYTES {
            self.estimated = true;
            self.announce_estimate();
        }
        let (keep, Frontier { previous, current, .. }) = (self.keeps_next(), &self.frontier);
        let expected = previous.bytes() + current.bytes() * if keep { 2 } else { 1 };
        if self.search.on_disk || expected > self.budget.layers || !self.step_in_memory(keep)? {
            return self.step_on_disk(keep);
        }
        if Instant::now() >= self.next_save {
            let began = Instant::now();
            self.save_if_named()?;
            self.next_save = Instant::now() + SAVE_INTERVAL.max(10 * began.elapsed());
        }
        Ok(())
    }

    /// The last layer asked for is only counted, unless it has been counted already and turned out to be the deepest.
    fn keeps_next(&self) -> bool {
        let next = self.frontier.depth + 1;
        self.search.max_depth != Some(next) || self.frontier.counts.len() > next
    }

    /// The memory taken by what is always resident.
    fn bookkeeping(&self) -> u64 {
        let Frontier { counts, previous, current, .. } = &self.frontier;
        // A step on disk ends by loading the new indexes beside the old.
        counts.len() as u64 * BYTES_PER_DEPTH + 3 * (previous.index_bytes() + current.index_bytes())
    }

    fn check_room(&self) -> Result<()> {
        // A space whose moves have no way back would otherwise be searched for ever.
        if self.frontier.depth.is_power_of_two() {
            self.frontier.checked_total(self.shape)?;
        }
        if self.bookkeeping() > self.budget.resident {
            return Err(Error::Limit(
                "the counts and the layers' indexes no longer fit in memory; raise option `memory`".into(),
            ));
        }
        Ok(())
    }

    fn step(&self) -> Step<'_> {
        let (&Self { space, shape, budget, .. }, Frontier { previous, current, .. }) = (self, &self.frontier);
        Step { space, shape, depth: self.frontier.depth + 1, previous, current, budget, control: &self.search.control }
    }

    /// Returns false, having changed nothing, if the new layer does not fit.
    fn step_in_memory(&mut self, keep: bool) -> Result<bool> {
        let taken = self.frontier.previous.bytes() + self.frontier.current.bytes() + self.bookkeeping();
        let room = self.budget.layers.saturating_sub(taken);
        let Some(next) = in_memory::next_layer(&self.step(), &self.workers, keep, room)? else { return Ok(false) };
        let frontier = &mut self.frontier;
        if next.count == 0 {
            frontier.complete = true;
            return Ok(true);
        }
        frontier.counts.truncate(frontier.depth + 1);
        frontier.counts.push(next.count);
        if keep {
            frontier.previous = std::mem::replace(&mut frontier.current, next);
            frontier.depth += 1;
        }
        Ok(true)
    }

    fn step_on_disk(&mut self, keep: bool) -> Result<()> {
        let work_dir = match self.work_dir.take() {
            Some(work_dir) => work_dir,
            None => WorkDir::open(self.search, self.space)?,
        };
        let dir = self.work_dir.insert(work_dir).folder.dir().to_owned();
        if !std::mem::replace(&mut self.gone_to_disk, true) {
            self.check_disk(&dir)?;
        }
        let stage = self.frontier.stage();
        self.save()?;
        // Frees the layers in memory. It also makes the pages those that every other process sees.
        self.load()?;
        if let Some(work_dir) = self.work_dir.as_ref().filter(|_| self.frontier.stage() == stage) {
            let (step, workers, shard) = (self.step(), &self.workers, self.search.shard);
            DiskStep { step, workers, work_dir, shard, stage, keep, report: &|done, all| self.report(done, all) }
                .run()?;
            self.load()?;
        }
        Ok(())
    }

    fn save(&self) -> Result<()> {
        self.work_dir.as_ref().map_or(Ok(()), |work_dir| work_dir.save(&self.frontier))
    }

    fn save_if_named(&self) -> Result<()> {
        if self.search.work_dir.is_some() { self.save() } else { Ok(()) }
    }

    /// Saves where the search ended. A failure is no reason to withhold the counts.
    fn save_last(&self, end: &End) {
        let large = self.frontier.previous.bytes() + self.frontier.current.bytes() > QUICK_SAVE_BYTES;
        if large && *end == End::Stopped(StopReason::Signal) {
            return;
        }
        if let Some(error) = self.save_if_named().err().filter(|_| !matches!(end, End::OutOfRoom(_))) {
            self.search.control.notice(&format!("the latest layers were not saved: {error}"));
        }
    }

    fn estimate(&self) -> Option<Estimate> {
        let Frontier { counts, depth, previous, current, .. } = &self.frontier;
        let bytes_per_state = (previous.bytes() + current.bytes()) as f64 / (previous.count + current.count) as f64;
        Estimate::new(&counts[..=*depth], bytes_per_state, self.shape.states, self.search.max_depth)
    }

    fn announce_estimate(&self) {
        if let Some(Estimate { bytes, .. }) = self.estimate().filter(|needs| needs.bytes > self.budget.resident as f64)
        {
            let cap = self.search.disk_cap.filter(|&cap| bytes > cap as f64);
            let past_cap = cap.map(|cap| format!(", which is past the cap of {}", show_bytes(cap))).unwrap_or_default();
            self.search.control.notice(&format!("this search may need about {} of disk{past_cap}", show_size(bytes)));
        }
    }

    /// Declines to fill the disk with a search that cannot finish, unless a cap says how far to go.
    fn check_disk(&self, dir: &std::path::Path) -> Result<()> {
        if self.search.disk_cap.is_some() || self.frontier.current.bytes() < PROBE_BYTES / 4 {
            return Ok(());
        }
        let free = system::free_disk(dir)? + self.folder().map_or(0, Folder::measure);
        let needs = match self.estimate() {
            Some(needs) if needs.bytes <= HOPELESS * free as f64 => return Ok(()),
            Some(needs) => format!("about {}", show_size(needs.bytes)),
            None => "an unknown amount".into(),
        };
        let (dir, free) = (dir.display(), show_bytes(free));
        Err(Error::Limit(format!(
            "going on needs {needs} of disk, and {dir} has room for {free}; \
             give option `max_depth`, another option `work_dir`, or option `disk` to go as far as that allows"
        )))
    }

    fn report(&self, segments_done: usize, segments: usize) {
        let Frontier { counts, complete, .. } = &self.frontier;
        // Spaces with very many layers are thin, and there the last few thousand tell nothing that the depth does not.
        let total: u128 = if counts.len() < 10_000 { counts.iter().sum() } else { 0 };
        let mut detail = if *complete { "complete".into() } else { format!("depth {} counted", counts.len() - 1) };
        if total > 0 {
            detail += &format!(", {} states", show_count(total.try_into().unwrap_or(u64::MAX)));
        }
        if segments > 0 {
            detail += &format!(", {segments_done} of the next {segments} segments");
        }
        let whole = self.shape.states.filter(|_| self.search.max_depth.is_none() && total > 0);
        let (done, whole) = whole.and_then(|whole| Some((total as u64, whole.try_into().ok()?))).unwrap_or((0, 0));
        self.search.control.report(Progress::new("searching", done, whole).detail(detail));
    }
}

fn show_size(bytes: f64) -> String {
    if bytes < 1e18 { show_bytes(bytes as u64) } else { format!("{bytes:.0e} bytes") }
}
