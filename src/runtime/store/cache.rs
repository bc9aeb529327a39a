//! The folder of built tables, which any number of processes can share.

use super::{Buffer, Format, Payload, Sealed, files::is_refused_lock, remove_partials, try_lock};
use crate::{
    Control, Error, Result,
    runtime::{Progress, system},
};
use serde_json::Value;
use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Duration,
};

const UNFINISHED: &str = ".unfinished";
/// How the cache's own names begin. It never lists or removes anything else.
const KINDS: [&str; 5] = ["tiles-", "slides-", "partial-", "moves-", "hanoi-"];

/// A table's bytes: checked and mapped from the cache, or only in memory when the cache could not take them.
pub(crate) enum Stored {
    Mapped(Sealed),
    Unsaved(Buffer),
}

impl Stored {
    /// Aligned to 64 bytes.
    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Self::Mapped(sealed) => sealed.payload(),
            Self::Unsaved(buffer) => buffer.bytes(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cache {
    dir: PathBuf,
}

impl Default for Cache {
    /// `OPTILE_CACHE_DIR`, or else the platform's cache folder.
    fn default() -> Self {
        if cfg!(test) {
            // Unit tests keep out of the user's cache.
            return Self::at(std::env::current_exe().unwrap_or_default().with_file_name("unit-test-cache"));
        }
        let chosen = std::env::var_os("OPTILE_CACHE_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let platform = || directories::ProjectDirs::from("", "", "optile").map(|dirs| dirs.cache_dir().into());
        Self::at(chosen.or_else(platform).unwrap_or_else(|| ".optile-cache".into()))
    }
}

impl Cache {
    pub(crate) fn at(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    /// Whether a file of this name is there, sound or not.
    pub(crate) fn holds(&self, name: &str) -> bool {
        self.dir.join(name).is_file()
    }

    /// The folder that holds a table's unfinished build.
    pub(crate) fn work_name(table: &str) -> String {
        format!("{table}{UNFINISHED}")
    }

    pub(crate) fn is_unfinished(name: &str) -> bool {
        name.ends_with(UNFINISHED)
    }

    /// The name and length of each table and unfinished build, by name. Other files are not the cache's business.
    pub(crate) fn contents(&self) -> Result<Vec<(String, u64)>> {
        let entries = match fs::read_dir(&self.dir) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(Error::io("list", &self.dir))?,
        };
        let bytes = |path: &Path| match fs::read_dir(path) {
            Ok(files) => files.flatten().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum(),
            Err(_) => fs::metadata(path).map_or(0, |file| file.len()),
        };
        let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let names = names.filter(|name| {
            KINDS.iter().any(|kind| name.starts_with(kind))
                && name.strip_suffix(UNFINISHED).unwrap_or(name).ends_with(".table")
        });
        let mut tables: Vec<_> = names.map(|name| (name.clone(), bytes(&self.dir.join(name)))).collect();
        tables.sort();
        Ok(tables)
    }

    /// Processes that have the table open go on with it.
    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        let path = self.dir.join(name);
        let Some(table) = name.strip_suffix(UNFINISHED) else {
            return fs::remove_file(&path).map_err(Error::io("remove", path));
        };
        let lock = try_lock(&self.dir.join(format!("{table}.lock")))?;
        let _lock = lock.ok_or_else(|| Error::input(path.display(), "another process is building this table"))?;
        fs::remove_dir_all(&path).map_err(Error::io("remove", path))
    }

    /// The named table, checked in full. One that is missing or damaged is built, by one process only.
    ///
    /// `about` identifies the content: a file that says anything else of itself counts as damaged.
    pub(crate) fn load_or_build<P: Payload>(
        &self,
        name: &str,
        format: Format,
        about: &Value,
        control: &Control,
        build: impl FnOnce() -> Result<P> + Send,
    ) -> Result<Stored> {
        let path = self.dir.join(name);
        let identified = |sealed: Sealed| match sealed.about() {
            found if found == about => Ok(Stored::Mapped(sealed)),
            found => Err(Error::damaged(&path, format!("expected the table {about}, found {found}"))),
        };
        let load = || Sealed::open(&path, format).and_then(identified);
        match load() {
            Ok(stored) => return Ok(stored),
            Err(Error::Io { source, .. })
                if matches!(source.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(fault @ Error::Damaged { .. }) => control.notice(&format!("{fault}; rebuilding it")),
            Err(other) => return Err(other),
        }
        let lock = match self.lock(name, control) {
            Err(stopped @ Error::Stopped(_)) => return Err(stopped),
            // Without locks, processes may build the same table side by side. Each renames a whole file into place.
            Err(error) if is_refused_lock(&error) => Ok(None),
            lock => lock.map(Some),
        };
        system::on_private_pool(|| {
            if let Ok(built_meanwhile) = load() {
                return Ok(built_meanwhile);
            }
            let payload = build()?;
            let saved = lock.and_then(|lock| {
                if lock.is_some() {
                    remove_partials(&path);
                }
                Sealed::write_from(&path, format, about, &payload)
            });
            match saved {
                Ok(file) => {
                    control.mark_advanced();
                    // The mapped copy is shared with other processes, and the system can evict it.
                    drop(payload);
                    Sealed::of_file(file, &path, format).and_then(identified)
                }
                Err(cause @ Error::Io { .. }) if payload.fits_in_memory() => {
                    control.notice(&format!("{cause}; the table stays in memory for this run only"));
                    Ok(Stored::Unsaved(payload.into_buffer()?))
                }
                Err(other) => Err(other),
            }
        })
    }

    fn lock(&self, name: &str, control: &Control) -> Result<File> {
        fs::create_dir_all(&self.dir).map_err(Error::io("create", &self.dir))?;
        loop {
            if let Some(lock) = try_lock(&self.dir.join(format!("{name}.lock")))? {
                return Ok(lock);
            }
            control.report(Progress::new(format!("waiting for another process to build {name}"), 0, 0));
            // The other process's build is this run's progress too.
            control.mark_advanced();
            control.check()?;
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}
