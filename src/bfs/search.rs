//! The ways to run a search.

use super::{
    End, Estimate, LayerCounts, Search, Shape, Space, block::MAX_SLOTS, budget::Budget, driver::Driver, folder::Folder,
    frontier::Frontier, on_disk::missing_segments, page::MAX_KEY_LEN, work_dir::deepest_request,
};
use crate::{
    Error, Result, StopReason,
    runtime::{job::JobFolder, system},
};

impl Search {
    /// Counts the states at each depth. A search that a limit stops still returns the layers that it finished.
    ///
    /// # Errors
    /// [`Error::Input`] if the space contradicts its own shape, or the work folder is another job's. [`Error::Limit`]
    /// if option `memory` is too small to start. [`Error::Io`] or [`Error::Damaged`] for a fault in the work folder.
    pub fn run(&self, space: &impl Space) -> Result<LayerCounts> {
        self.run_dyn(space)
    }

    /// Searches the first few megabytes of layers, in memory, and extrapolates.
    /// Gives `None` if the space has no known size and the search no greatest depth.
    ///
    /// # Errors
    /// As for [`Search::run`], and [`Error::Stopped`].
    pub fn estimate(&self, space: &impl Space) -> Result<Option<Estimate>> {
        self.estimate_dyn(space)
    }

    pub(crate) fn run_dyn(&self, space: &dyn Space) -> Result<LayerCounts> {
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
        let fits = |key: &[u8], slot: u16| key.len() == shape.key_len && usize::from(slot) < shape.slots;
        if !fits(&start.key, start.slot) || start.lane >= 64 {
            return Err(Error::input(&shape.name, format!("the start, {start:?}, does not fit the shape")));
        }
        let mut all_fit = None;
        space.starts(&mut |key, slot, lanes| *all_fit.get_or_insert(true) &= fits(key, slot) && lanes != 0);
        if all_fit != Some(true) {
            return Err(Error::input(&shape.name, "its starts are missing, or do not fit the shape"));
        }
        let memory = self.memory.unwrap_or_else(system::default_memory);
        let budget = Budget::new(memory, rayon::current_num_threads(), self.shard.count, &shape)?;
        Ok((shape, budget))
    }

    /// What the processes that shared a folder have found, to the greatest depth that any was asked for.
    /// If that is not yet an answer, a notice says what is missing.
    pub(crate) fn merge(mut self, job: &JobFolder, space: &dyn Space) -> Result<LayerCounts> {
        let shape = space.shape();
        self.max_depth = deepest_request(job, &self.control)?;
        let folder = Folder::new(job.dir(), &shape, None);
        let frontier = folder.load()?.unwrap_or_else(|| Frontier::start(space, &shape));
        let end = frontier.end(&self, &shape)?;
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
        frontier.into_counts(&self, &shape, end.unwrap_or(End::Stopped(StopReason::OtherShards)))
    }
}
