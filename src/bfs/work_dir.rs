//! Opens a search's work folder as a job: the one that the user named, or else one in the cache.

use super::{End, FORMAT, Search, Shape, Space, State, folder::Folder, frontier::Frontier};
use crate::{
    Control, Error, Result,
    runtime::{
        job::{Job, JobFolder},
        store::{self, Cache, sync_dir},
    },
};
use serde_json::{Value, json};
use std::{
    cmp::Reverse,
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};

/// The journal group of the depths that runs have asked for.
const REQUESTS: u64 = 0;
/// The journal group that says what each run computed, and so by which build. The search never reads it.
const WRITTEN: u64 = 1;
/// The extension that a folder in the cache has while it is being deleted.
const TRASH: &str = "trash";

pub(super) struct WorkDir {
    pub(super) folder: Folder,
    job: Job,
    /// Held on a folder in the cache, which belongs to one process and goes once there is an answer.
    scratch_lock: Option<File>,
}

fn spec(search: &Search, space: &dyn Space) -> Value {
    let Shape { name, key_len, slots, bipartite, states, degree: _ } = space.shape();
    let State { key, slot, lane } = space.start();
    let mut spec = search.spec.clone();
    let fields = [
        ("space", json!(name)),
        ("key_len", json!(key_len)),
        ("slots", json!(slots)),
        ("bipartite", json!(bipartite)),
        // As text, since it may not fit in 64 bits.
        ("states", json!(states.map(|states| states.to_string()))),
        ("start", json!([key, slot, lane])),
    ];
    spec.extend(fields.map(|(field, value)| (field.into(), value)));
    spec.into()
}

impl WorkDir {
    /// Whether to open one before the search needs it: the user named it, or an earlier run left it.
    pub(super) fn is_wanted_at_once(search: &Search, space: &dyn Space) -> bool {
        search.work_dir.is_some() || !Scratch::new(&spec(search, space)).leftovers().is_empty()
    }

    pub(super) fn open(search: &Search, space: &dyn Space) -> Result<Self> {
        let (spec, shape) = (spec(search, space), space.shape());
        let (dir, scratch_lock) = match &search.work_dir {
            Some(dir) => (dir.clone(), None),
            None => Scratch::new(&spec).claim(&shape).map(|(dir, lock)| (dir, Some(lock)))?,
        };
        let folder = Folder::new(&dir, &shape, search.disk_cap);
        folder.check_no_strangers()?;
        let job = Job::open(&dir, FORMAT, &spec, search.shard, &search.control)?;
        // A run that only repeats a request has not advanced the job.
        if !job.folder().records(&search.control)?.read::<Option<usize>>(REQUESTS)?.contains(&search.max_depth) {
            job.append(REQUESTS, &search.max_depth)?;
            job.commit()?;
        }
        folder.tidy()?;
        Ok(Self { folder, job, scratch_lock })
    }

    /// Deletes a folder in the cache, unless it holds work that a later run can resume. A failed search has no `end`.
    pub(super) fn close(self, search: &Search, end: Option<&End>) {
        if self.scratch_lock.is_none() {
            return;
        }
        let unfinished = match end {
            Some(End::Complete) => None,
            Some(End::MaxDepth) => self.was_asked_deeper(search).unwrap_or(true).then_some("a deeper"),
            _ => Some("the same"),
        };
        // An error in reading may pass, so it is no proof that there is nothing to resume.
        let unfinished = unfinished.filter(|_| matches!(self.folder.stage(), Ok(Some(_)) | Err(Error::Io { .. })));
        drop(self.job);
        let dir = self.folder.dir();
        if let Some(which) = unfinished {
            search
                .control
                .notice(&format!("{which} search resumes from {}; delete it to free the disk", dir.display()));
        } else if let Err(error) = discard(dir) {
            search.control.notice(&error.to_string());
        }
    }

    fn was_asked_deeper(&self, search: &Search) -> Result<bool> {
        let depth = |request: Option<usize>| request.unwrap_or(usize::MAX);
        Ok(depth(deepest_request(self.job.folder(), &search.control)?) > depth(search.max_depth))
    }

    /// Makes the checkpoint at least as far on as `frontier`.
    pub(super) fn save(&self, frontier: &Frontier) -> Result<()> {
        if self.folder.save(frontier)? {
            self.job.append(WRITTEN, &json!({ "through_depth": frontier.counts.len() - 1 }))?;
        }
        Ok(())
    }

    pub(super) fn record_segment(&self, depth: usize, segment: usize) -> Result<()> {
        self.job.append(WRITTEN, &json!({ "depth": depth, "segment": segment }))
    }
}

/// The greatest depth that any run has asked for, or `None` for the whole space.
pub(super) fn deepest_request(job: &JobFolder, control: &Control) -> Result<Option<usize>> {
    let requests = job.records(control)?.read::<Option<usize>>(REQUESTS)?;
    Ok(requests.into_iter().max_by_key(|depth| depth.unwrap_or(usize::MAX)).flatten())
}

/// One search's folders in the cache, `{identity}-{copy}`. Identical searches that run at once take different copies.
struct Scratch {
    parent: PathBuf,
    prefix: String,
}

impl Scratch {
    fn new(spec: &Value) -> Self {
        let identity =
            store::checksum(format!("{} {}", FORMAT.version, store::canonical_json(spec.clone())).as_bytes());
        Self { parent: Cache::default().dir().join("bfs"), prefix: format!("{identity:016x}-") }
    }

    fn dir(&self, copy: usize) -> PathBuf {
        self.parent.join(format!("{}{copy}", self.prefix))
    }

    /// The copies that have a folder, whole or half deleted.
    fn leftovers(&self) -> Vec<usize> {
        let copy = |entry: fs::DirEntry| {
            let name = entry.file_name();
            let rest = name.to_str()?.strip_prefix(&self.prefix)?;
            rest.strip_suffix(&format!(".{TRASH}")).unwrap_or(rest).parse().ok()
        };
        fs::read_dir(&self.parent).into_iter().flatten().flatten().filter_map(copy).collect()
    }

    /// Locks the free copy that is furthest on, or else a new one.
    fn claim(&self, shape: &Shape) -> Result<(PathBuf, File)> {
        fs::create_dir_all(&self.parent).map_err(Error::io("create", &self.parent))?;
        let mut copies = self.leftovers();
        copies.sort_by_cached_key(|&copy| Reverse(Folder::new(&self.dir(copy), shape, None).stage().ok().flatten()));
        let mut claimed = None;
        for copy in copies {
            // Each is locked in turn, so that the trash of all of them goes.
            claimed = claimed.or(self.try_claim(copy)?);
        }
        let mut copy = 0;
        loop {
            if let Some(claimed) = claimed {
                return Ok(claimed);
            }
            claimed = self.try_claim(copy)?;
            copy += 1;
        }
    }

    fn try_claim(&self, copy: usize) -> Result<Option<(PathBuf, File)>> {
        let dir = self.dir(copy);
        let Some(lock) = store::try_lock(&dir.with_extension("lock"))? else { return Ok(None) };
        empty_trash(&dir)?;
        Ok(Some((dir, lock)))
    }
}

/// Renames a folder before deleting it, so that a kill never leaves half of one under its name.
fn discard(dir: &Path) -> Result<()> {
    fs::rename(dir, dir.with_extension(TRASH)).map_err(Error::io("delete", dir))?;
    dir.parent().map_or(Ok(()), sync_dir)?;
    empty_trash(dir)
}

fn empty_trash(dir: &Path) -> Result<()> {
    let trash = dir.with_extension(TRASH);
    match fs::remove_dir_all(&trash) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("delete", trash)(cause)),
        _ => Ok(()),
    }
}
