//! Reads the journals of a work folder.

use super::line;
use crate::{
    Control, Error, Result,
    runtime::store::{FileExt, JobUpgrade},
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs::File,
    ops::Range,
    path::{Path, PathBuf},
};

/// The versions that a job's records may have, since a later release may have resumed it.
#[derive(Clone, Default)]
pub(super) struct Versions {
    /// The job's identity under each version, from the one that it began with. A line's checksum tells which it has.
    pub identities: Vec<u64>,
    /// The steps from each of those versions to the next.
    pub upgrades: Vec<&'static JobUpgrade>,
}

impl Versions {
    /// A sound line's group and JSON, and the steps that bring it up to date.
    pub(super) fn split<'a>(&self, line: &'a [u8]) -> Option<(u64, &'a [u8], &[&'static JobUpgrade])> {
        self.identities.iter().enumerate().rev().find_map(|(version, &identity)| {
            line::split(line, identity).map(|(group, json)| (group, json, &self.upgrades[version..]))
        })
    }
}

/// An index of the sound records in a folder's journals. It holds their places, not their contents.
#[derive(Default)]
pub(crate) struct Records {
    versions: Versions,
    /// Each journal, and how far it has been read.
    journals: Vec<(PathBuf, u64)>,
    /// For each group, the runs of lines that belong to it, as (journal, bytes).
    runs: BTreeMap<u64, Vec<(usize, Range<u64>)>>,
}

impl Records {
    pub(super) fn new(versions: Versions) -> Self {
        Self { versions, ..Self::default() }
    }

    /// Indexes what has been added to a journal since the last scan. Damaged records are named and left out.
    pub(super) fn scan(&mut self, path: &Path, control: &Control) -> Result<()> {
        let journal = self.journals.iter().position(|(known, _)| known == path).unwrap_or_else(|| {
            self.journals.push((path.into(), 0));
            self.journals.len() - 1
        });
        let (mut damaged, mut first_damaged) = (0, None);
        let end = line::for_each(path, self.journals[journal].1, |line, bytes| {
            let Some((group, ..)) = self.versions.split(line) else {
                damaged += 1;
                first_damaged.get_or_insert(bytes.start);
                return;
            };
            let runs = self.runs.entry(group).or_default();
            match runs.last_mut() {
                Some((last, run)) if *last == journal && run.end == bytes.start => run.end = bytes.end,
                _ => runs.push((journal, bytes)),
            }
        });
        self.journals[journal].1 = end.map_err(Error::io("read", path))?;
        if let Some(at) = first_damaged {
            let others = if damaged > 1 { format!(", like {} more after it", damaged - 1) } else { String::new() };
            let fault = format!("the record at byte {at} is damaged or from another job{others}");
            control.notice(&format!("{}: {fault}; that work does not count", path.display()));
        }
        Ok(())
    }

    pub(crate) fn has(&self, group: u64) -> bool {
        self.runs.contains_key(&group)
    }

    /// As [`Records::read`], but forgets them, so that the next call gives only what is new.
    pub(crate) fn take<T: DeserializeOwned>(&mut self, group: u64) -> Result<Vec<T>> {
        let records = self.read(group);
        self.runs.remove(&group);
        records
    }

    /// Every record of a group, from all shards. Those of one shard come in the order written.
    pub(crate) fn read<T: DeserializeOwned>(&self, group: u64) -> Result<Vec<T>> {
        let mut records = Vec::new();
        for (journal, run) in self.runs.get(&group).into_iter().flatten() {
            let path = &self.journals[*journal].0;
            let mut bytes = vec![0; (run.end - run.start) as usize];
            File::open(path)
                .and_then(|file| file.read_exact_at(&mut bytes, run.start))
                .map_err(Error::io("read", path))?;
            for line in bytes.split_inclusive(|&byte| byte == b'\n') {
                let (_, json, upgrades) =
                    self.versions.split(line).ok_or_else(|| Error::damaged(path, "it changed while it was read"))?;
                records.push(parse(group, json, upgrades).map_err(|cause| Error::damaged(path, cause))?);
            }
        }
        Ok(records)
    }
}

fn parse<T: DeserializeOwned>(group: u64, json: &[u8], upgrades: &[&JobUpgrade]) -> serde_json::Result<T> {
    if upgrades.is_empty() {
        return serde_json::from_slice(json);
    }
    let mut record: Value = serde_json::from_slice(json)?;
    upgrades.iter().for_each(|step| (step.content)(group, &mut record));
    serde_json::from_slice(record.to_string().as_bytes())
}
