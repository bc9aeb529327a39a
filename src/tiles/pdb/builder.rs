//! Where tables are built and kept, and what a build may use.

use super::{Blocks, Pattern, blocks::SharedBlocks, build};
use crate::{
    Control, Error, Result,
    runtime::{
        cpu,
        job::JobFolder,
        store::{Cache, Format, Payload, Stored},
        system,
        units::show_bytes,
    },
};
use std::path::{Path, PathBuf};

pub(crate) const FORMAT: Format = Format { kind: "tile-pattern", version: 1 };
/// A build that takes more processor time than this keeps checkpoints, even if it fits in memory.
const LONG_BUILD_SECONDS: f64 = 120.0;

/// Loads tables from a cache, and builds those that it lacks.
#[derive(Clone)]
pub(crate) struct PdbBuilder {
    pub cache: Cache,
    /// For the tables and the building of them.
    pub memory: u64,
    /// Takes the builds' work folders in place of the cache, and makes every build resumable.
    pub work_dir: Option<PathBuf>,
    pub level: cpu::Level,
}

impl PdbBuilder {
    pub(crate) fn new(cache: Cache, memory: u64) -> Self {
        Self { cache, memory, work_dir: None, level: cpu::level() }
    }

    /// The folder that this pattern's build would spill to and resume from, if it needs one.
    pub(crate) fn folder(&self, pattern: Pattern) -> Option<PathBuf> {
        let cost = pattern.cost();
        let dir = self.folder_path(pattern);
        let is_large = cost.build_bytes > self.memory || cost.build_seconds > LONG_BUILD_SECONDS;
        (is_large || self.work_dir.is_some() || dir.is_dir()).then_some(dir)
    }

    fn folder_path(&self, pattern: Pattern) -> PathBuf {
        self.work_dir.as_deref().unwrap_or(self.cache.dir()).join(Cache::work_name(&pattern.file_name()))
    }

    /// Refuses, from its estimates alone, a table that cannot be built here.
    fn admit(&self, pattern: Pattern) -> Result<()> {
        let (cost, tiles, size) = (pattern.cost(), pattern.tiles(), pattern.size);
        let refuse = |need: String| Err(Error::Limit(format!("a table of {tiles} tiles on {size} needs {need}")));
        if cost.blocks > build::MOST_BLOCKS {
            return refuse(format!("{} on disk, and more blocks than a build can number", show_bytes(cost.file_bytes)));
        }
        if cost.least_build_bytes > self.memory {
            let (least, given) = (show_bytes(cost.least_build_bytes), show_bytes(self.memory));
            return refuse(format!("{least} of memory even if it spills to disk, and option `memory` leaves {given}"));
        }
        let Some(dir) = self.folder(pattern) else { return Ok(()) };
        // A folder that is there already holds part of what it needs.
        let held = dir.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.metadata().ok());
        let work = cost.work_disk_bytes(self.memory).saturating_sub(held.map(|file| file.len()).sum());
        let shared = if self.work_dir.is_none() { cost.file_bytes } else { 0 };
        let task = format!("a table of {tiles} tiles on {size}");
        require_disk(&task, &dir, work + shared)?;
        require_disk(&task, self.cache.dir(), cost.file_bytes)
    }

    /// Refuses tables that the cache's disk cannot hold together.
    pub(crate) fn admit_all(&self, patterns: &[Pattern]) -> Result<()> {
        let missing: Vec<_> = patterns.iter().filter(|pattern| !self.cache.holds(&pattern.file_name())).collect();
        missing.iter().try_for_each(|&&pattern| self.admit(pattern))?;
        require_disk("the build", self.cache.dir(), missing.iter().map(|pattern| pattern.cost().file_bytes).sum())
    }

    /// Searches the pattern afresh, whatever the cache holds, and hands its payload to `take`.
    pub(super) fn derive<T>(
        &self,
        pattern: Pattern,
        blocks: &Blocks,
        control: &Control,
        take: impl FnOnce(&dyn Payload) -> Result<T>,
    ) -> Result<T> {
        self.admit(pattern)?;
        // A checkpoint of the table's own build would only confirm itself, so this spills to a folder of its own.
        let scratch = || {
            tempfile::Builder::new().prefix("tiles-").suffix(&Cache::work_name(".table")).tempdir_in(self.cache.dir())
        };
        let dir = (pattern.cost().build_bytes > self.memory)
            .then(scratch)
            .transpose()
            .map_err(Error::io("work in", self.cache.dir()))?;
        take(&build::build(pattern, blocks, self.resources(dir.as_ref().map(|dir| dir.path())), control)?)
    }

    /// The table's payload from the cache, built first if need be.
    pub(super) fn load_or_build(&self, pattern: Pattern, blocks: &Blocks, control: &Control) -> Result<Stored> {
        let stored = self.cache.load_or_build(&pattern.file_name(), FORMAT, &pattern.about(), control, || {
            build::build(pattern, blocks, self.resources(self.prepare(pattern)?.as_deref()), control)
        })?;
        // A folder that stays only wastes space, and the next load clears it.
        let _ = std::fs::remove_dir_all(self.folder_path(pattern));
        Ok(stored)
    }

    /// Makes sure that the cache has a sound copy of each table. They are of one board and one kind of entry.
    pub(crate) fn ensure_cached(&self, patterns: &[Pattern], control: &Control) -> Result<()> {
        let mut blocks = SharedBlocks::default();
        for &pattern in patterns {
            if let Stored::Unsaved(_) = self.load_or_build(pattern, &blocks.of(pattern), control)? {
                let cause = format!("{} could not be saved; set OPTILE_CACHE_DIR", pattern.file_name());
                return Err(Error::input(self.cache.dir().display(), cause));
            }
        }
        Ok(())
    }

    fn resources<'a>(&self, dir: Option<&'a Path>) -> build::Resources<'a> {
        build::Resources { memory: self.memory, level: self.level, dir }
    }

    fn prepare(&self, pattern: Pattern) -> Result<Option<PathBuf>> {
        self.admit(pattern)?;
        let Some(dir) = self.folder(pattern) else { return Ok(None) };
        // What a kill left half cleared, or what cannot be read, holds nothing to resume from.
        if !dir.join("job.json").exists() || matches!(JobFolder::open(&dir), Err(Error::Damaged { .. })) {
            let _ = std::fs::remove_dir_all(&dir);
        }
        match std::fs::create_dir_all(&dir) {
            Ok(()) => Ok(Some(dir)),
            Err(_) if self.work_dir.is_none() && pattern.cost().build_bytes <= self.memory => Ok(None),
            Err(cause) => Err(Error::Limit(format!("the build cannot work in {}: {cause}", dir.display()))),
        }
    }
}

fn require_disk(task: &str, dir: &Path, bytes: u64) -> Result<()> {
    let existing = dir.ancestors().find(|dir| dir.is_dir()).unwrap_or(Path::new("."));
    let free = system::free_disk(existing)?;
    if bytes > free {
        let (need, dir, free) = (show_bytes(bytes), existing.display(), show_bytes(free));
        return Err(Error::Limit(format!("{task} needs {need} of disk in {dir}, which has {free} free")));
    }
    Ok(())
}
