//! Opens a search's work folder as a job: the one that the user named, or else one in the cache.

use super::{FORMAT, Search, Shape, folder::Folder, search::REQUESTS};
use crate::{
    Error, Result,
    job::Job,
    store::{self, Cache},
};
use std::{
    fs::{self, File},
    path::PathBuf,
};

pub(super) struct Workplace {
    pub(super) folder: Folder,
    job: Job,
    /// Held on a folder in the cache, which belongs to one process and goes once there is an answer.
    scratch_lock: Option<File>,
}

/// Identical searches that run at once take the next `copy`.
fn scratch_dir(search: &Search, shape: &Shape, copy: usize) -> PathBuf {
    let identity = store::checksum(format!("{} {}", FORMAT.version, spec(search, shape)).as_bytes());
    Cache::default().dir().join("bfs").join(format!("{identity:016x}-{copy}"))
}

fn spec(search: &Search, shape: &Shape) -> serde_json::Value {
    let mut spec = search.spec.clone();
    spec.insert("space".into(), shape.name.as_str().into());
    spec.into()
}

impl Workplace {
    /// Whether to open one before the search needs it: the user named it, or an earlier run left it.
    pub(super) fn is_wanted_at_once(search: &Search, shape: &Shape) -> bool {
        search.work_dir.is_some() || scratch_dir(search, shape, 0).exists()
    }

    pub(super) fn open(search: &Search, shape: &Shape) -> Result<Self> {
        let (dir, scratch_lock) = match &search.work_dir {
            Some(dir) => (dir.clone(), None),
            None => claim_scratch(search, shape)?,
        };
        let job = Job::open(&dir, FORMAT, &spec(search, shape), search.shard, &search.control)?;
        job.append(REQUESTS, &search.max_depth)?;
        job.commit()?;
        let folder = Folder::new(&dir, shape, search.disk_cap);
        folder.tidy()?;
        Ok(Self { folder, job, scratch_lock })
    }

    /// Deletes a folder in the cache, unless it holds work that a later run can resume.
    pub(super) fn close(self, search: &Search, answered: bool) {
        let Self { folder, job, scratch_lock } = self;
        drop(job);
        if scratch_lock.is_none() {
            return;
        }
        let dir = folder.dir();
        if !answered && matches!(folder.stage(), Ok(Some(_))) {
            search
                .control
                .notice(&format!("the same search resumes from {}; delete it to free the disk", dir.display()));
        } else if let Err(cause) = fs::remove_dir_all(dir) {
            search.control.notice(&Error::io("delete", dir)(cause).to_string());
        }
    }
}

fn claim_scratch(search: &Search, shape: &Shape) -> Result<(PathBuf, Option<File>)> {
    let mut copy = 0;
    loop {
        let dir = scratch_dir(search, shape, copy);
        let parent = dir.parent().unwrap_or(&dir);
        fs::create_dir_all(parent).map_err(Error::io("create", parent))?;
        if let Some(lock) = store::try_lock(&dir.with_extension("lock"))? {
            return Ok((dir, Some(lock)));
        }
        copy += 1;
    }
}
