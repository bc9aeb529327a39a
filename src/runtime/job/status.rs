//! The small file in which each shard tells `job status` how it is doing. Results never depend on it.

use super::{Progress, Shard};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

/// A shard rewrites its status about once a second, so an older one belongs to a process that is gone.
const STALE_AFTER: Duration = Duration::from_secs(10);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ShardStatus {
    pub running: bool,
    pub progress: Option<Progress>,
}

impl ShardStatus {
    pub(super) fn write(&self, dir: &Path, shard: Shard) {
        let (path, partial) = (path(dir, shard, "json"), path(dir, shard, "partial"));
        // Not synced, and a failure is not reported: the journal's own writes report a full disk.
        let _ =
            serde_json::to_vec(self).map(|json| fs::write(&partial, json).and_then(|()| fs::rename(&partial, path)));
    }

    pub(super) fn read(dir: &Path, shard: Shard) -> Self {
        let read = || {
            let file = File::open(path(dir, shard, "json")).ok()?;
            let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            let status: Self = serde_json::from_reader(std::io::BufReader::new(file)).ok()?;
            Some(Self { running: status.running && age < STALE_AFTER, ..status })
        };
        read().unwrap_or_default()
    }
}

fn path(dir: &Path, shard: Shard, extension: &str) -> PathBuf {
    dir.join(format!("status-{}-of-{}.{extension}", shard.index, shard.count))
}
