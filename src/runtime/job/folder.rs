//! A work folder: `job.json` says which job it belongs to, and each shard keeps a journal beside it.
//!
//! Reading one writes nothing, so it may be on a read-only mount.

use super::{
    Shard,
    builds::Runs,
    difference, line,
    records::{Records, Versions},
    status::ShardStatus,
};
use crate::{
    Control, Error, Result,
    runtime::store::{self, Format, JobUpgrade},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

/// The folder's layout, and that of a journal's lines.
const LAYOUT: Format = Format { kind: "work folder", version: 1 };

/// The one field that `job.json` has in every layout.
#[derive(Deserialize)]
struct Layout {
    folder_version: u32,
}

#[derive(Serialize, Deserialize)]
struct Description {
    folder_version: u32,
    kind: String,
    /// The version of this kind's units and records.
    version: u32,
    spec: Value,
}

impl Description {
    /// The checksum of `[kind, version, spec]` as compact JSON with sorted keys.
    fn identity(&self) -> u64 {
        store::checksum(store::canonical_json(json!([self.kind, self.version, self.spec])).as_bytes())
    }
}

/// A work folder, opened for reading.
pub(crate) struct JobFolder {
    dir: PathBuf,
    /// Brought up to the latest version of its kind.
    description: Description,
    versions: Versions,
}

impl JobFolder {
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let path = dir.join("job.json");
        let text = fs::read(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::input(dir.display(), "this is not a work folder: it has no job.json"),
            _ => Error::io("read", &path)(cause),
        })?;
        let damaged = |cause| Error::damaged(&path, cause);
        let mut description: Description = match serde_json::from_slice(&text).map_err(damaged)? {
            Layout { folder_version: 1 } => serde_json::from_slice(&text).map_err(damaged)?,
            Layout { folder_version } => return Err(LAYOUT.unreadable(dir, folder_version)),
        };
        let upgrades = JobUpgrade::of_job(&description.kind, description.version);
        let mut identities = vec![description.identity()];
        for step in &upgrades {
            (step.description)(&mut description.spec);
            description.version += 1;
            identities.push(description.identity());
        }
        Ok(Self { dir: dir.into(), description, versions: Versions { identities, upgrades } })
    }

    /// Opens the folder of this job, which it makes unless it is there. Of several processes, the first one wins.
    pub(super) fn open_as(dir: &Path, format: Format, spec: &Value) -> Result<Self> {
        fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
        let (path, _lock) = (dir.join("job.json"), store::lock(&dir.join("job.lock"))?);
        if !path.try_exists().map_err(Error::io("read", &path))? {
            if !shards(dir)?.is_empty() {
                return Err(different(dir, "it holds journals, but no job.json to say whose"));
            }
            let (kind, version, spec) = (format.kind.into(), format.version, spec.clone());
            let description = Description { folder_version: LAYOUT.version, kind, version, spec };
            store::write_atomic(&path, |file| Ok(serde_json::to_writer_pretty(file, &description)?))?;
        }
        let folder = Self::open(dir)?;
        match difference::between(folder.spec(format)?, spec) {
            Some(difference) => Err(different(dir, &difference)),
            None => Ok(folder),
        }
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
            return Err(different(&self.dir, &format!("it holds a {kind} job, not a {} job", format.kind)));
        }
        if *version != format.version {
            return Err(format.unreadable(&self.dir, *version));
        }
        Ok(spec)
    }

    /// What all shards have committed so far.
    pub(crate) fn records(&self, control: &Control) -> Result<Records> {
        let mut records = Records::new(self.versions.clone());
        self.refresh(&mut records, control)?;
        Ok(records)
    }

    /// Adds what has been committed since `records` was made.
    pub(crate) fn refresh(&self, records: &mut Records, control: &Control) -> Result<()> {
        let mut journals = shards(&self.dir)?.into_iter().map(|shard| shard.file(&self.dir, "journal", "log"));
        journals.try_for_each(|journal| records.scan(&journal, control))
    }

    /// Each shard that has ever started here, and the last word from it.
    pub(crate) fn statuses(&self) -> Result<Vec<(Shard, ShardStatus)>> {
        Ok(shards(&self.dir)?.into_iter().map(|shard| (shard, ShardStatus::read(&self.dir, shard))).collect())
    }

    /// How many sound records each build has written. `None` stands for builds that did not say.
    pub(crate) fn builds(&self) -> Result<BTreeMap<Option<String>, u64>> {
        let mut builds = BTreeMap::new();
        for shard in shards(&self.dir)? {
            let [journal, claims] = ["journal", "builds"].map(|name| shard.file(&self.dir, name, "log"));
            // A running shard claims bytes before it writes them, so the claims cover the length read before them.
            let length = fs::metadata(&journal).map_err(Error::io("read", &journal))?.len();
            let runs = Runs::read(&claims).map_err(Error::io("read", &claims))?;
            let mut counts = BTreeMap::new();
            let count = |line: &[u8], bytes: std::ops::Range<u64>| {
                if bytes.end <= length && self.versions.split(line).is_some() {
                    *counts.entry(runs.build_at(bytes.start)).or_insert(0) += 1;
                }
            };
            line::for_each(&journal, 0, count).map_err(Error::io("read", &journal))?;
            for (build, count) in counts {
                *builds.entry(build.map(String::from)).or_insert(0) += count;
            }
        }
        Ok(builds)
    }

    /// What seeds the checksums of the records that this build writes.
    pub(super) fn identity(&self) -> u64 {
        self.description.identity()
    }
}

fn shards(dir: &Path) -> Result<BTreeSet<Shard>> {
    let mut shards = BTreeSet::new();
    for entry in fs::read_dir(dir).map_err(Error::io("list", dir))? {
        let name = entry.map_err(Error::io("list", dir))?.file_name();
        let middle = name.to_str().and_then(|name| name.strip_prefix("journal-")?.strip_suffix(".log"));
        shards.extend(middle.and_then(|middle| middle.replace("-of-", "/").parse::<Shard>().ok()));
    }
    Ok(shards)
}

fn different(dir: &Path, difference: &str) -> Error {
    let cause = format!("this folder belongs to a different job: {difference}; name another in option `work_dir`");
    Error::input(dir.display(), cause)
}
