//! The writing end of one shard's journal, which only grows.

use super::{Shard, builds, line};
use crate::{
    Error, Result,
    runtime::store::{self, FileExt},
};
use parking_lot::Mutex;
use serde::Serialize;
use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub(super) struct Journal {
    path: PathBuf,
    identity: u64,
    /// Lines not yet written. Apart from the files, so that appending never waits for the disk.
    pending: Mutex<Vec<u8>>,
    files: Mutex<(File, builds::Writer)>,
    /// The first failed write. Nothing is written after it, so a torn line stays the last.
    failure: Mutex<Option<io::Error>>,
    /// On Windows a lock keeps readers out too, so there it is on a file of its own.
    #[cfg(windows)]
    _lock: File,
}

impl Journal {
    /// Takes the journal's lock. Gives `None` while another process holds it.
    pub(super) fn open(dir: &Path, shard: Shard, identity: u64) -> Result<Option<Self>> {
        let (path, builds_path) = (shard.file(dir, "journal", "log"), shard.file(dir, "builds", "log"));
        let open = |path: &Path| {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
            file.map_err(Error::io("open", path))
        };
        #[cfg(not(windows))]
        let Some(file) = store::try_lock(&path)? else { return Ok(None) };
        #[cfg(windows)]
        let Some(_lock) = store::try_lock(&path.with_extension("lock"))? else { return Ok(None) };
        #[cfg(windows)]
        let file = open(&path)?;
        let length = drop_torn_tail(&file).map_err(Error::io("repair", &path))?;
        let builds = open(&builds_path)?;
        let builds_length = drop_torn_tail(&builds).map_err(Error::io("repair", &builds_path))?;
        store::sync_dir(dir)?;
        Ok(Some(Self {
            path,
            identity,
            pending: Mutex::default(),
            files: Mutex::new((file, builds::Writer::new(builds, builds_length, length))),
            failure: Mutex::default(),
            #[cfg(windows)]
            _lock,
        }))
    }

    pub(super) fn append(&self, group: u64, record: &impl Serialize) -> Result<()> {
        self.check()?;
        line::write(&mut self.pending.lock(), self.identity, group, record)
            .map_err(|cause| Error::io("write", &self.path)(cause))
    }

    /// Returns once everything appended so far is on disk.
    pub(super) fn commit(&self) -> Result<()> {
        let (file, builds) = &mut *self.files.lock();
        self.check()?;
        let lines = std::mem::take(&mut *self.pending.lock());
        if !lines.is_empty() {
            let written = builds.claim(lines.len()).and_then(|()| file.write_all(&lines));
            *self.failure.lock() = written.and_then(|()| file.sync_data()).err();
        }
        self.check()
    }

    fn check(&self) -> Result<()> {
        match &*self.failure.lock() {
            None => Ok(()),
            Some(cause) => Err(Error::io("write", &self.path)(io::Error::new(cause.kind(), cause.to_string()))),
        }
    }
}

/// Cuts off a last line that a crash left unfinished, and goes to the end, which it returns.
fn drop_torn_tail(mut file: &File) -> io::Result<u64> {
    let mut end = file.metadata()?.len();
    let mut block = [0; 4096];
    while end > 0 {
        let start = end.saturating_sub(block.len() as u64);
        let block = &mut block[..(end - start) as usize];
        file.read_exact_at(block, start)?;
        end = start;
        if let Some(newline) = block.iter().rposition(|&byte| byte == b'\n') {
            end += newline as u64 + 1;
            break;
        }
    }
    file.set_len(end)?;
    io::Seek::seek(&mut file, io::SeekFrom::Start(end))
}
