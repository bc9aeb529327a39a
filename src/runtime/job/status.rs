//! The small file in which each shard tells `job status` and the Slurm script how it is doing. No result depends on it.

use super::Shard;
use crate::runtime::Progress;
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    path::Path,
    time::Duration,
};

/// A shard rewrites its status about once a second, so an older one belongs to a process that is gone.
const STALE_AFTER: Duration = Duration::from_secs(10);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShardStatus {
    pub running: bool,
    /// Whether its latest run saved any work.
    pub advanced: bool,
    /// Whether that run left nothing for the shard to do.
    pub share_done: bool,
    pub progress: Option<Progress>,
}

impl ShardStatus {
    pub(super) fn write(&self, dir: &Path, shard: Shard) {
        let (path, partial) = (shard.file(dir, "status", "json"), shard.file(dir, "status", "partial"));
        // Not synced, and a failure is not reported: the journal's own writes report a full disk.
        let _ =
            serde_json::to_vec(self).map(|json| fs::write(&partial, json).and_then(|()| fs::rename(&partial, path)));
    }

    pub(super) fn read(dir: &Path, shard: Shard) -> Self {
        let read = || {
            let file = File::open(shard.file(dir, "status", "json")).ok()?;
            let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            let status: Self = serde_json::from_reader(std::io::BufReader::new(file)).ok()?;
            Some(Self { running: status.running && age < STALE_AFTER, ..status })
        };
        read().unwrap_or_default()
    }
}
