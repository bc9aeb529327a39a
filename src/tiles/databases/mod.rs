//! Building, inspecting and choosing pattern databases: all that `optile pdb` does.
//!
//! A [`Solver`](crate::Solver) builds the tables that it needs, so none of this is a required step.
//!
//! ```
//! use optile::{Board, Size};
//! use optile::tiles::databases::{Build, PatternDatabases, Proof};
//!
//! # let cache = tempfile::tempdir().unwrap();
//! let databases = PatternDatabases::default();
//! # let databases = databases.cache_dir(cache.path());
//! let goal = Board::blank_last(Size::new(3, 2)?);
//! let built = databases.build(&Build::new(&goal).tiles([1, 2, 3, 4, 5]))?;
//!
//! // With every tile in the pattern, the values are the puzzle's own distances.
//! let stats = databases.stats(&built.files)?.remove(0);
//! assert_eq!((stats.entries, stats.max), (360, 21));
//! for verdict in databases.verify(&built.files, false)? {
//!     assert_eq!(verdict?.proof, Some(Proof::Invariants));
//! }
//! # Ok::<(), optile::Error>(())
//! ```

mod build;
mod climb;
mod compare;
mod search;
mod stats;
mod trial;
mod verify;

pub use build::{Build, BuildPlan, Built, TableCost};
pub use compare::{Comparison, Measured};
pub use search::{PartitionSearch, Partitions};
pub use stats::TableStats;
pub use trial::Trial;
pub use verify::{Proof, Verdict};

use crate::{
    Board, Control, Error, Result,
    runtime::store::Cache,
    tiles::{
        Frame,
        pdb::{MAX_CELLS, PdbBuilder},
        solve::Settings,
    },
};
use serde::{Deserialize, Serialize};
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// A cache of tables, and the resources that work on it may use. Work runs on the current rayon pool.
///
/// The default has the [`Solver`](crate::Solver)'s cache folder and memory budget, and no limits.
#[derive(Clone, Default)]
pub struct PatternDatabases {
    settings: Settings,
    work_dir: Option<PathBuf>,
    control: Control,
}

/// A table in the cache, or the folder of an unfinished build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CacheEntry {
    /// Its name in the cache folder.
    pub name: String,
    /// Its length on disk.
    pub bytes: u64,
}

impl PatternDatabases {
    /// Keeps tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    #[must_use]
    pub fn cache_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.settings.cache = Cache::at(dir);
        self
    }

    /// Stays within this many bytes, or refuses the work at once.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.memory = bytes;
        self
    }

    /// Makes every [build](Self::build) keep checkpoints, here and not in the cache. The same call resumes from them.
    #[must_use]
    pub fn work_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(dir.into()), ..self }
    }

    /// Obeys these limits, and reports progress to them.
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The cache folder.
    pub fn dir(&self) -> &Path {
        self.settings.cache.dir()
    }

    /// The named entries of the cache, or all of them if `names` is empty, in the order of their names.
    ///
    /// # Errors
    /// [`Error::Input`] for a name that the cache does not hold, and [`Error::Io`] if it cannot be listed.
    pub fn list(&self, names: &[String]) -> Result<Vec<CacheEntry>> {
        let present = self.settings.cache.contents()?;
        if let Some(unknown) = names.iter().find(|&name| present.iter().all(|entry| entry.0 != *name)) {
            return Err(Error::input(unknown, format!("{} holds no such table", self.dir().display())));
        }
        let chosen = present.into_iter().filter(|(name, _)| names.is_empty() || names.contains(name));
        Ok(chosen.map(|(name, bytes)| CacheEntry { name, bytes }).collect())
    }

    /// Deletes an entry that [`list`](Self::list) gave. Searches that have the table open go on with it.
    ///
    /// # Errors
    /// [`Error::Input`] if another process is building it, and [`Error::Io`] if it cannot be deleted.
    pub fn remove(&self, entry: &CacheEntry) -> Result<()> {
        // The name is a public field, so it may have been changed to that of a file that is no table.
        let is_listed = self.list(&[])?.iter().any(|listed| listed.name == entry.name);
        if is_listed { self.settings.cache.remove(&entry.name) } else { Ok(()) }
    }

    fn builder(&self) -> PdbBuilder {
        PdbBuilder { work_dir: self.work_dir.clone(), ..self.settings.builder() }
    }

    /// The settings for tables, where other things take `bytes` of the memory.
    fn settings_beside(&self, bytes: u64) -> Settings {
        Settings { memory: self.settings.memory.saturating_sub(bytes), ..self.settings.clone() }
    }
}

impl fmt::Debug for PatternDatabases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dir, memory) = (self.dir(), self.settings.memory);
        f.debug_struct("PatternDatabases").field("dir", &dir).field("memory", &memory).finish_non_exhaustive()
    }
}

/// The frame of a goal whose size has tables.
fn frame_of(goal: &Board) -> Result<Frame> {
    goal.require_every_tile("a partition")?;
    let size = goal.size();
    if size.cells() > MAX_CELLS || size.width().min(size.height()) < 2 {
        let cause = format!("tables need 2 rows and columns and at most {MAX_CELLS} cells, and this is {size}");
        return Err(Error::input("option `size`", cause));
    }
    Ok(Frame::new(goal))
}

/// Whether a fault only says that another process removed the table after it was listed.
fn is_gone(fault: &Error, table: &Path) -> bool {
    matches!(fault, Error::Io { path, source, .. } if path == table && source.kind() == std::io::ErrorKind::NotFound)
}
