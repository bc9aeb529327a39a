//! A build's work folder: its arrays' files, and a journal of checkpoints.

use super::spill::{EXTENSION, Snapshot, SpillArray};
use crate::{
    Control, Error, Result,
    runtime::{
        job::{Job, Shard},
        store::{Format, sync_dir},
    },
    tiles::pdb::{Pattern, cost::DISK_BYTES_PER_SECOND},
};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

const FORMAT: Format = Format { kind: "pdb-build", version: 1 };
/// The work between checkpoints, as a multiple of what one costs.
const WORK_PER_CHECKPOINT: f64 = 6.0;

/// The state after a whole layer.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// The entries at each depth so far.
    layers: Vec<u64>,
    #[serde(rename = "shelves")]
    arrays: Vec<Option<Snapshot>>,
}

pub(super) struct Folder {
    job: Job,
    interval: Duration,
    last_saved: Instant,
}

impl Folder {
    pub(super) fn open(dir: &Path, pattern: Pattern, array_bytes: u64, control: &Control) -> Result<Self> {
        let job = Job::open(dir, FORMAT, &pattern.about(), Shard::WHOLE, control)?;
        let interval = Duration::from_secs_f64(WORK_PER_CHECKPOINT * array_bytes as f64 / DISK_BYTES_PER_SECOND);
        Ok(Self { job, interval, last_saved: Instant::now() })
    }

    /// Fills the arrays from the last checkpoint, and gives its layers. There are none if there is no checkpoint.
    pub(super) fn restore(&self, arrays: &mut [SpillArray], control: &Control) -> Result<Vec<u64>> {
        let checkpoints: Vec<Checkpoint> = self.job.folder().records(control)?.read(0)?;
        let Some(last) = checkpoints.into_iter().next_back() else { return Ok(Vec::new()) };
        for (array, snapshot) in arrays.iter_mut().zip(last.arrays) {
            snapshot.map(|snapshot| array.restore(snapshot)).transpose()?;
        }
        self.remove_stale_files(arrays)?;
        Ok(last.layers)
    }

    pub(super) fn save_if_due(&mut self, layers: &[u64], arrays: &mut [SpillArray]) -> Result<()> {
        if self.last_saved.elapsed() < self.interval {
            return Ok(());
        }
        let saved = arrays.iter_mut().map(|array| array.save(layers.len() as u32 - 1)).collect::<Result<_>>()?;
        sync_dir(self.job.folder().dir())?;
        self.job.append(0, &Checkpoint { layers: layers.into(), arrays: saved })?;
        self.job.commit()?;
        arrays.iter_mut().for_each(SpillArray::mark_checkpointed);
        self.last_saved = Instant::now();
        self.remove_stale_files(arrays)
    }

    /// Removes every array file that the last checkpoint does not need.
    pub(super) fn remove_stale_files(&self, arrays: &[SpillArray]) -> Result<()> {
        let dir = self.job.folder().dir();
        let needed: Vec<_> = arrays.iter().filter_map(SpillArray::checkpointed_path).collect();
        for path in fs::read_dir(dir).map_err(Error::io("list", dir))?.flatten().map(|entry| entry.path()) {
            if path.extension().is_some_and(|extension| extension == EXTENSION) && !needed.contains(&path) {
                fs::remove_file(&path).map_err(Error::io("remove", &path))?;
            }
        }
        Ok(())
    }
}
