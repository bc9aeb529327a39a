//! A work folder: `job.json` says which job it belongs to, and each shard keeps a journal beside it.

use super::{Records, Shard, journal::Journal, status::ShardStatus};
use crate::{
    Control, Error, Result,
    runtime::store::{self, Format},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::BTreeSet,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

/// The version of the folder's layout and of the journal's lines.
const FOLDER_VERSION: u32 = 1;
/// Commits start this often and slow down, so that a short run keeps its work too.
const FIRST_COMMIT_INTERVAL: Duration = Duration::from_millis(50);
const COMMIT_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
struct Description {
    folder_version: u32,
    kind: String,
    /// The version of this kind's units and records.
    version: u32,
    spec: Value,
}

/// A work folder, opened for reading.
pub(crate) struct JobFolder {
    dir: PathBuf,
    description: Description,
}

impl JobFolder {
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let path = dir.join("job.json");
        let text = fs::read(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::input(dir.display(), "this is not a work folder: it has no job.json"),
            _ => Error::io("read", &path)(cause),
        })?;
        let description: Description = serde_json::from_slice(&text).map_err(|cause| Error::damaged(&path, cause))?;
        if description.folder_version != FOLDER_VERSION {
            return Err(unknown_version(dir, description.folder_version, FOLDER_VERSION));
        }
        Ok(Self { dir: dir.into(), description })
    }

    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    /// The command that the folder belongs to.
    pub(crate) fn kind(&self) -> &str {
        &self.description.kind
    }

    /// The description that the job was opened with, once its kind and version are known to be `format`'s.
    pub(crate) fn spec(&self, format: Format) -> Result<&Value> {
        let Description { kind, version, spec, .. } = &self.description;
        if kind != format.kind {
            return Err(self.different(&format!("it holds a {kind} job, not a {} job", format.kind)));
        }
        if *version != format.version {
            return Err(unknown_version(&self.dir, *version, format.version));
        }
        Ok(spec)
    }

    /// What all shards have committed so far.
    pub(crate) fn records(&self, control: &Control) -> Result<Records> {
        let mut records = Records::new(self.identity());
        self.refresh(&mut records, control)?;
        Ok(records)
    }

    /// Adds what has been committed since `records` was made.
    pub(crate) fn refresh(&self, records: &mut Records, control: &Control) -> Result<()> {
        self.shards()?.into_iter().try_for_each(|shard| records.scan(&journal_path(&self.dir, shard), control))
    }

    /// Each shard that has ever started here, and the last word from it.
    pub(crate) fn statuses(&self) -> Result<Vec<(Shard, ShardStatus)>> {
        Ok(self.shards()?.into_iter().map(|shard| (shard, ShardStatus::read(&self.dir, shard))).collect())
    }

    /// The checksum of `[kind, version, spec]` as compact JSON with sorted keys.
    pub(super) fn identity(&self) -> u64 {
        let Description { kind, version, spec, .. } = &self.description;
        store::checksum(serde_json::json!([kind, version, spec]).to_string().as_bytes())
    }

    fn shards(&self) -> Result<BTreeSet<Shard>> {
        let mut shards = BTreeSet::new();
        for entry in fs::read_dir(&self.dir).map_err(Error::io("list", &self.dir))? {
            let name = entry.map_err(Error::io("list", &self.dir))?.file_name();
            let middle = name.to_str().and_then(|name| name.strip_prefix("journal-")?.strip_suffix(".log"));
            shards.extend(middle.and_then(|middle| middle.replace("-of-", "/").parse::<Shard>().ok()));
        }
        Ok(shards)
    }

    fn different(&self, difference: &str) -> Error {
        let cause = format!("this folder belongs to a different job: {difference}; name another in option `work_dir`");
        Error::input(self.dir.display(), cause)
    }
}

/// One shard's hold on a work folder. Appended records reach the disk within about a second.
pub(crate) struct Job {
    folder: JobFolder,
    shard: Shard,
    journal: Arc<Journal>,
    committer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Job {
    /// Starts or resumes a job. `spec` is a JSON object of everything that the units and results depend on.
    ///
    /// The number of shards is no part of a job's identity: it may change between runs.
    pub(crate) fn open(dir: &Path, format: Format, spec: &Value, shard: Shard, control: &Control) -> Result<Self> {
        describe_once(dir, format, spec)?;
        let folder = JobFolder::open(dir)?;
        if let Some(difference) = difference(folder.spec(format)?, spec) {
            return Err(folder.different(&difference));
        }
        let busy = || Error::input(dir.display(), format!("another process is running shard {shard} of this job"));
        let journal = Arc::new(Journal::open(&journal_path(dir, shard), folder.identity())?.ok_or_else(busy)?);
        let (stop, stopped) = mpsc::channel();
        let commit_regularly = {
            let (journal, control, dir) = (journal.clone(), control.clone(), dir.to_owned());
            move || {
                let (mut running, mut interval) = (true, FIRST_COMMIT_INTERVAL);
                while running {
                    running = stopped.recv_timeout(interval) == Err(mpsc::RecvTimeoutError::Timeout);
                    interval = (interval * 3 / 2).min(COMMIT_INTERVAL);
                    // The journal keeps a failure, and the next `append` or `commit` returns it.
                    let _ = journal.commit();
                    ShardStatus { running, progress: control.progress() }.write(&dir, shard);
                }
            }
        };
        let thread = thread::Builder::new().spawn(commit_regularly).map_err(Error::io("start a thread for", dir))?;
        Ok(Self { folder, shard, journal, committer: Some((stop, thread)) })
    }

    pub(crate) fn folder(&self) -> &JobFolder {
        &self.folder
    }

    pub(crate) fn shard(&self) -> Shard {
        self.shard
    }

    /// Records finished work. Any thread may call it, and it does not wait for the disk.
    pub(crate) fn append(&self, group: u64, record: &impl Serialize) -> Result<()> {
        self.journal.append(group, record)
    }

    /// Returns once all appended records are on disk. Call it at the end, since a drop cannot report a failure.
    pub(crate) fn commit(&self) -> Result<()> {
        self.journal.commit()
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

/// Writes `job.json` unless it is there. Of several processes that start together, the first one wins.
fn describe_once(dir: &Path, format: Format, spec: &Value) -> Result<()> {
    fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
    let (path, lock_path) = (dir.join("job.json"), dir.join("job.lock"));
    let lock = fs::File::create(&lock_path).map_err(Error::io("create", &lock_path))?;
    lock.lock().map_err(Error::io("lock", &lock_path))?;
    if path.exists() {
        return Ok(());
    }
    let description = Description {
        folder_version: FOLDER_VERSION,
        kind: format.kind.into(),
        version: format.version,
        spec: spec.clone(),
    };
    let folder = JobFolder { dir: dir.into(), description };
    if !folder.shards()?.is_empty() {
        return Err(folder.different("it holds journals, but no job.json to say whose"));
    }
    store::write_atomic(&path, |file| Ok(serde_json::to_writer_pretty(file, &folder.description)?))
}

fn difference(stored: &Value, wanted: &Value) -> Option<String> {
    let keys: BTreeSet<&String> =
        [stored, wanted].into_iter().filter_map(Value::as_object).flat_map(|o| o.keys()).collect();
    let show = |value: &Value| if value.is_null() { "not set".into() } else { value.to_string() };
    let changed = keys.into_iter().filter(|&key| stored[key] != wanted[key]);
    let changes: Vec<String> =
        changed.map(|key| format!("{key} is {} there and {} here", show(&stored[key]), show(&wanted[key]))).collect();
    (stored != wanted).then(|| changes.join(", "))
}

fn journal_path(dir: &Path, shard: Shard) -> PathBuf {
    dir.join(format!("journal-{}-of-{}.log", shard.index, shard.count))
}

fn unknown_version(dir: &Path, found: u32, known: u32) -> Error {
    let cause = format!("the work folder has version {found}, and this optile reads version {known}; upgrade optile");
    Error::input(dir.display(), cause)
}
