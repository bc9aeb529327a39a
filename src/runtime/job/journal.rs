//! Append-only journals, one a shard.
//!
//! A record is one line: the XXH3-64 of the rest in hex, a space, a group number, a space, and JSON.
//! The hash is seeded with the job's identity, so a journal copied from another job proves nothing.
//! Groups let a reader fetch a few records of a huge job without holding the others.

use crate::{Control, Error, Result, runtime::store};
use parking_lot::Mutex;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    ops::Range,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

const CHECKSUM_DIGITS: usize = 16;

/// The writing end of one journal. It holds the file's lock.
pub(super) struct Journal {
    path: PathBuf,
    identity: u64,
    /// Lines not yet written. Apart from the file, so that appending never waits for the disk.
    pending: Mutex<Vec<u8>>,
    file: Mutex<File>,
    /// The first failed write. Nothing is written after it, so a torn line stays the last.
    failure: Mutex<Option<io::Error>>,
}

impl Journal {
    /// Gives `None` while another process has this journal open.
    pub(super) fn open(path: &Path, identity: u64) -> Result<Option<Self>> {
        let Some(file) = store::try_lock(path)? else { return Ok(None) };
        drop_torn_tail(&file).map_err(Error::io("repair", path))?;
        Ok(Some(Self {
            path: path.into(),
            identity,
            pending: Mutex::default(),
            file: file.into(),
            failure: Mutex::default(),
        }))
    }

    pub(super) fn append(&self, group: u64, record: &impl Serialize) -> Result<()> {
        self.check()?;
        let mut pending = self.pending.lock();
        let start = pending.len();
        let body = start + CHECKSUM_DIGITS + 1;
        pending.resize(body, b' ');
        let written = write!(pending, "{group} ").and_then(|()| Ok(serde_json::to_writer(&mut *pending, record)?));
        if let Err(cause) = written {
            pending.truncate(start);
            return Err(Error::io("write", &self.path)(cause));
        }
        let checksum = xxh3_64_with_seed(&pending[body..], self.identity);
        pending[start..body - 1].copy_from_slice(&hex(checksum));
        pending.push(b'\n');
        Ok(())
    }

    /// Returns once everything appended so far is on disk.
    pub(super) fn commit(&self) -> Result<()> {
        let mut file = self.file.lock();
        self.check()?;
        let lines = std::mem::take(&mut *self.pending.lock());
        if !lines.is_empty() {
            *self.failure.lock() = file.write_all(&lines).and_then(|()| file.sync_data()).err();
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

fn hex(checksum: u64) -> [u8; CHECKSUM_DIGITS] {
    std::array::from_fn(|digit| b"0123456789abcdef"[(checksum >> (60 - 4 * digit) & 15) as usize])
}

/// Cuts off a last line that a crash left unfinished, so that the next record starts a line.
fn drop_torn_tail(file: &File) -> io::Result<()> {
    let mut end = file.metadata()?.len();
    let mut block = [0; 4096];
    while end > 0 {
        let start = end.saturating_sub(block.len() as u64);
        let block = &mut block[..(end - start) as usize];
        file.read_exact_at(block, start)?;
        if let Some(newline) = block.iter().rposition(|&byte| byte == b'\n') {
            return file.set_len(start + newline as u64 + 1);
        }
        end = start;
    }
    file.set_len(0)
}

/// A sound line's group and JSON.
fn split_line(line: &[u8], identity: u64) -> Option<(u64, &[u8])> {
    let (checksum, rest) = line.strip_suffix(b"\n")?.split_at_checked(CHECKSUM_DIGITS)?;
    let body = rest.strip_prefix(b" ").filter(|body| hex(xxh3_64_with_seed(body, identity)) == checksum)?;
    let space = body.iter().position(|&byte| byte == b' ')?;
    Some((str::from_utf8(&body[..space]).ok()?.parse().ok()?, &body[space + 1..]))
}

/// An index of the sound records in a folder's journals. It holds their places, not their contents.
#[derive(Default)]
pub(crate) struct Records {
    identity: u64,
    /// Each journal, and how far it has been read.
    journals: Vec<(PathBuf, u64)>,
    /// For each group, the runs of lines that belong to it, as (journal, bytes).
    runs: BTreeMap<u64, Vec<(usize, Range<u64>)>>,
}

impl Records {
    pub(super) fn new(identity: u64) -> Self {
        Self { identity, ..Self::default() }
    }

    /// Indexes what has been added to a journal since the last scan. Damaged records are named and left out.
    pub(super) fn scan(&mut self, path: &Path, control: &Control) -> Result<()> {
        let journal = self.journals.iter().position(|(known, _)| known == path).unwrap_or_else(|| {
            self.journals.push((path.into(), 0));
            self.journals.len() - 1
        });
        let offset = &mut self.journals[journal].1;
        let mut reader = BufReader::new(File::open(path).map_err(Error::io("read", path))?);
        reader.seek(SeekFrom::Start(*offset)).map_err(Error::io("read", path))?;
        let (mut line, mut damaged, mut first_damaged) = (Vec::new(), 0, None);
        loop {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(Error::io("read", path))?;
            if !line.ends_with(b"\n") {
                // The end, or a line that is torn or still being written.
                break;
            }
            let bytes = *offset..*offset + line.len() as u64;
            *offset = bytes.end;
            let Some((group, _)) = split_line(&line, self.identity) else {
                damaged += 1;
                first_damaged.get_or_insert(bytes.start);
                continue;
            };
            let runs = self.runs.entry(group).or_default();
            match runs.last_mut() {
                Some((last, run)) if *last == journal && run.end == bytes.start => run.end = bytes.end,
                _ => runs.push((journal, bytes)),
            }
        }
        if let Some(at) = first_damaged {
            let others = if damaged > 1 { format!(", like {} more after it", damaged - 1) } else { String::new() };
            let fault = format!("the record at byte {at} is damaged or from another job{others}");
            control.notice(&format!("{}: {fault}; that work does not count", path.display()));
        }
        Ok(())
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
                let (_, json) = split_line(line, self.identity)
                    .ok_or_else(|| Error::damaged(path, "it changed while it was read"))?;
                records.push(serde_json::from_slice(json).map_err(|cause| Error::damaged(path, cause))?);
            }
        }
        Ok(records)
    }
}
