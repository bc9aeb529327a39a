//! One process's run of one shard.

use super::{JobFolder, Shard, journal::Journal, status::ShardStatus};
use crate::{Control, Error, Result, runtime::store::Format};
use serde::Serialize;
use serde_json::Value;
use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::Duration,
};

/// Commits start this often and slow down, so that a short run keeps its work too.
const FIRST_COMMIT_INTERVAL: Duration = Duration::from_millis(50);
const COMMIT_INTERVAL: Duration = Duration::from_secs(1);

/// One shard's hold on a work folder. Appended records reach the disk within about a second.
pub(crate) struct Job {
    folder: JobFolder,
    shard: Shard,
    shared: Arc<Shared>,
    committer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

/// What the committing thread sees too.
struct Shared {
    journal: Journal,
    control: Control,
    share_done: AtomicBool,
}

impl Job {
    /// Starts or resumes a job. `spec` is a JSON object of everything that the units and results depend on, with each
    /// field named after its option.
    ///
    /// The number of shards is no part of a job's identity: it may change between runs.
    pub(crate) fn open(dir: &Path, format: Format, spec: &Value, shard: Shard, control: &Control) -> Result<Self> {
        let folder = JobFolder::open_as(dir, format, spec)?;
        let busy = || Error::input(dir.display(), format!("another process is running shard {shard} of this job"));
        let journal = Journal::open(dir, shard, folder.identity())?.ok_or_else(busy)?;
        let shared = Arc::new(Shared { journal, control: control.clone(), share_done: false.into() });
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().spawn({
            let (shared, dir) = (shared.clone(), dir.to_owned());
            move || shared.commit_until(&stopped, &dir, shard)
        });
        let thread = thread.map_err(Error::io("start a thread for", dir))?;
        Ok(Self { folder, shard, shared, committer: Some((stop, thread)) })
    }

    pub(crate) fn folder(&self) -> &JobFolder {
        &self.folder
    }

    pub(crate) fn shard(&self) -> Shard {
        self.shard
    }

    /// Records finished work. Any thread may call it, and it does not wait for the disk.
    pub(crate) fn append(&self, group: u64, record: &impl Serialize) -> Result<()> {
        self.shared.control.mark_advanced();
        self.shared.journal.append(group, record)
    }

    /// Returns once all appended records are on disk. Call it at the end, since a drop cannot report a failure.
    pub(crate) fn commit(&self) -> Result<()> {
        self.shared.journal.commit()
    }

    /// Says that this shard has nothing left to do. Its exit code cannot tell that from a stop while the answer waits
    /// for other shards.
    pub(crate) fn mark_share_done(&self) {
        self.shared.share_done.store(true, Relaxed);
    }
}

impl Shared {
    fn commit_until(&self, stopped: &mpsc::Receiver<()>, dir: &Path, shard: Shard) {
        let (mut running, mut interval, mut progress) = (true, FIRST_COMMIT_INTERVAL, None);
        while running {
            running = stopped.recv_timeout(interval) == Err(mpsc::RecvTimeoutError::Timeout);
            interval = (interval * 3 / 2).min(COMMIT_INTERVAL);
            // The journal keeps a failure, and the next `append` or `commit` returns it.
            let share_done = self.share_done.load(Relaxed) & self.journal.commit().is_ok();
            // Stopped work runs through what is left only to report it, which is no progress.
            if self.control.stopped().is_none() {
                progress = self.control.progress();
            }
            let (advanced, progress) = (self.control.has_advanced(), progress.clone());
            ShardStatus { running, advanced, share_done, progress }.write(dir, shard);
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.committer.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
