//! A search's settings, and the ways to run it.

use super::{
    Census, End, Estimate, Shape, Space, block::MAX_SLOTS, budget::Budget, driver, driver::Driver, folder::Folder,
    on_disk::missing_segments, page::MAX_KEY_LEN,
};
use crate::{
    Control, Error, Result, StopReason,
    runtime::{
        job::{JobFolder, Shard},
        system,
    },
};
use std::path::PathBuf;

/// The journal group in which each run records the depth that it was asked for.
pub(super) const REQUESTS: u64 = 0;

/// The settings of a breadth-first search. It runs on as many threads as the current rayon pool has.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    pub(crate) max_depth: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) disk_cap: Option<u64>,
    pub(crate) work_dir: Option<PathBuf>,
    pub(crate) shard: Shard,
    pub(crate) on_disk: bool,
    pub(crate) deepest: usize,
    pub(crate) control: Control,
    /// More fields for the job's description, from which `optile job merge` rebuilds the space.
    pub(crate) spec: serde_json::Map<String, serde_json::Value>,
}

impl Default for Search {
    fn default() -> Self {
        Self::new()
    }
}

impl Search {
    /// A complete search, within three quarters of the memory that this process may use.
    pub fn new() -> Self {
        Self {
            max_depth: None,
            memory: None,
            disk_cap: None,
            work_dir: None,
            shard: Shard::WHOLE,
            on_disk: false,
            deepest: 100,
            control: Control::default(),
            spec: serde_json::Map::new(),
        }
    }

    /// Stops after counting this depth.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { max_depth: Some(depth), ..self }
    }

    /// Stays within this many bytes of memory, at least 24 MiB, and puts the layers on disk beyond that.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Ends with [`End::OutOfRoom`] before the layers take more than this many bytes of disk.
    pub fn disk_cap(self, bytes: u64) -> Self {
        Self { disk_cap: Some(bytes), ..self }
    }

    /// Keeps the search in this folder, and resumes what is there.
    ///
    /// Without one, a search that outgrows its memory uses a folder in the cache, and deletes it once it has an answer.
    pub fn work_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(dir.into()), ..self }
    }

    /// Runs as process `index`, from 0, of up to `count` that share the work folder.
    ///
    /// # Panics
    /// If `index` is not below `count`.
    pub fn shard(self, index: u64, count: u64) -> Self {
        assert!(index < count, "shard {index} of {count} does not exist");
        Self { shard: Shard { index, count }, ..self }
    }

    /// Returns up to this many of the deepest states, instead of 100.
    pub fn deepest(self, limit: usize) -> Self {
        Self { deepest: limit, ..self }
    }

    /// Obeys these limits, and sends notices there.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Counts the states at each depth. A search that a limit stops still returns the layers that it finished.
    pub fn run(&self, space: &impl Space) -> Result<Census> {
        self.run_dyn(space)
    }

    /// Searches the first few megabytes of layers, in memory, and extrapolates.
    /// Gives `None` if the space has no known size and the search no greatest depth.
    pub fn estimate(&self, space: &impl Space) -> Result<Option<Estimate>> {
        self.estimate_dyn(space)
    }

    pub(crate) fn run_dyn(&self, space: &dyn Space) -> Result<Census> {
        let (shape, budget) = self.prepare(space)?;
        Driver::new(self, space, &shape, &budget).run()
    }

    pub(crate) fn estimate_dyn(&self, space: &dyn Space) -> Result<Option<Estimate>> {
        let (shape, budget) = self.prepare(space)?;
        if shape.states.is_none() && self.max_depth.is_none() {
            return Ok(None);
        }
        Driver::new(self, space, &shape, &budget).probe()
    }

    pub(super) fn prepare(&self, space: &dyn Space) -> Result<(Shape, Budget)> {
        let (shape, start) = (space.shape(), space.start());
        if shape.key_len > MAX_KEY_LEN || !(1..=MAX_SLOTS).contains(&shape.slots) {
            let cause = format!("a block has up to {MAX_KEY_LEN} key digits, and 1 to {MAX_SLOTS} slots");
            return Err(Error::input(&shape.name, cause));
        }
        if start.key.len() != shape.key_len || usize::from(start.slot) >= shape.slots || start.lane >= 64 {
            return Err(Error::input(&shape.name, format!("the start, {start:?}, does not fit the shape")));
        }
        let memory = self.memory.unwrap_or_else(system::default_memory);
        let budget = Budget::new(memory, rayon::current_num_threads(), self.shard.count, &shape)?;
        Ok((shape, budget))
    }

    /// What the processes that shared a folder have found, to the greatest depth that any was asked for.
    /// If that is not yet an answer, a notice says what is missing.
    pub(crate) fn merge(mut self, job: &JobFolder, space: &dyn Space) -> Result<Census> {
        let (shape, requests) = (space.shape(), job.records(&self.control)?.read::<Option<usize>>(REQUESTS)?);
        self.max_depth = requests.into_iter().max_by_key(|depth| depth.unwrap_or(usize::MAX)).flatten();
        let folder = Folder::new(job.dir(), &shape, None);
        let frontier = folder.load()?.unwrap_or_else(|| driver::first_frontier(space, &shape));
        let end = driver::answer(&self, &shape, &frontier)?;
        if end.is_none() {
            let depth = frontier.counts.len();
            self.control.notice(&match missing_segments(&folder, depth)?.filter(|(missing, _)| !missing.is_empty()) {
                Some((missing, all)) => {
                    let (count, first) = (missing.len(), missing[0]);
                    format!(
                        "depth {depth} lacks {count} of its {all} segments, from segment {first}; run any shard again"
                    )
                }
                None => format!("depth {depth} is not counted yet; run any shard again"),
            });
        }
        driver::census(&self, &shape, frontier, end.unwrap_or(End::Stopped(StopReason::OtherShards)))
    }
}
