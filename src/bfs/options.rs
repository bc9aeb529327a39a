//! A search's settings.

use crate::{Control, runtime::Shard};
use std::path::PathBuf;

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

    /// Ends with [`End::OutOfRoom`](super::End::OutOfRoom) before the layers take more than this many bytes of disk.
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

    /// Puts every layer on disk, even those that fit in memory.
    pub fn on_disk(self, on_disk: bool) -> Self {
        Self { on_disk, ..self }
    }
}
