//! A work folder's copy of its list, one JSON array a line. `job.json` has its checksum.

use super::{
    Batch, Boards,
    boards::{Entry, Parsed, Problem},
};
use crate::{
    Board, Error, Result, Size,
    io::Goal,
    runtime::{
        job::{Job, JobFolder},
        store::Format,
        write_atomic,
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::Xxh3;

const FILE_NAME: &str = "boards.jsonl";

/// Id, width, tiles, goal, listed length, fault.
#[derive(Serialize, Deserialize)]
struct Line<Id, Tiles, G>(Id, usize, Tiles, G, Option<u64>, Option<Id>);

pub(super) struct StoredList {
    path: PathBuf,
    reader: BufReader<File>,
    line: String,
    pub count: u64,
}

impl StoredList {
    /// The list that a work folder holds, once it has passed its checksum.
    pub(super) fn open(folder: &JobFolder, spec: &Value) -> Result<Self> {
        let path = folder.dir().join(FILE_NAME);
        let checked = || -> io::Result<_> {
            let (mut reader, mut hasher) = (BufReader::with_capacity(64 << 10, File::open(&path)?), Xxh3::new());
            while let bytes @ [_, ..] = reader.fill_buf()? {
                hasher.update(bytes);
                let length = bytes.len();
                reader.consume(length);
            }
            reader.rewind().map(|()| (reader, format!("{:016x}", hasher.digest())))
        };
        let (reader, checksum) = checked().map_err(Error::io("read", &path))?;
        if spec["input_checksum"] != checksum {
            return Err(Error::damaged(path, "it fails its checksum; run the job's command again to restore it"));
        }
        Ok(Self { path, reader, line: String::new(), count: spec["boards"].as_u64().unwrap_or(0) })
    }

    /// The next board's id and problem.
    pub(super) fn next(&mut self) -> Result<Option<(String, Parsed)>> {
        self.line.clear();
        if self.reader.read_line(&mut self.line).map_err(|cause| Error::io("read", &self.path)(cause))? == 0 {
            return Ok(None);
        }
        let Line::<String, Vec<u32>, Goal>(id, width, tiles, goal, listed_length, fault) =
            serde_json::from_str(&self.line).map_err(|cause| Error::damaged(&self.path, cause))?;
        if let Some(fault) = fault {
            return Ok(Some((id, Err(fault))));
        }
        let board = Board::with_labels(Size::new(width, tiles.len() / width.max(1))?, tiles)?;
        Ok(Some((id, Ok(Problem { board, goal, listed_length }))))
    }
}

impl Batch {
    /// With a work folder, copies the list into it and opens the job. `spec` is what else the results depend on.
    pub(super) fn open_job(
        &self,
        mut boards: Boards,
        format: Format,
        mut spec: Value,
    ) -> Result<(Boards, Option<Job>)> {
        let Some(dir) = &self.work_dir else { return Ok((boards, None)) };
        self.settings.describe(self.question, &mut spec);
        // A mistyped name must not become the folder's job.
        boards.check_files()?;
        fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
        let path = dir.join(FILE_NAME);
        let failed = |cause: io::Error| Error::io("write", &path)(cause);
        let mut copy = BufWriter::new(tempfile::tempfile_in(dir).map_err(failed)?);
        let (mut hasher, mut count, mut bytes) = (Xxh3::new(), 0u64, Vec::new());
        while let Some(Entry { id, problem, .. }) = boards.next(&self.control)? {
            let line = match &problem {
                Ok(Problem { board, goal, listed_length }) => {
                    Line(&id, board.size().width(), board.tiles(), goal, *listed_length, None)
                }
                Err(fault) => Line(&id, 0, &[][..], &Goal::Last, None, Some(fault)),
            };
            if count == 0 {
                spec["first_goal"] = line.3.short_name().into();
            }
            if count.is_multiple_of(1024) {
                self.control.check()?;
            }
            bytes.clear();
            serde_json::to_writer(&mut bytes, &line).map_err(|cause| failed(cause.into()))?;
            bytes.push(b'\n');
            hasher.update(&bytes);
            copy.write_all(&bytes).map_err(failed)?;
            count += 1;
        }
        let mut copy = copy.into_inner().map_err(|cause| failed(cause.into_error()))?;
        let checksum = json!(format!("{:016x}", hasher.digest()));
        let checksum = checksum_of_same_list(dir, format, &checksum, &mut copy).unwrap_or(checksum);
        (spec["boards"], spec["input_checksum"]) = (json!(count), checksum);
        let job = Job::open(dir, format, &spec, self.shard, &self.control)?;
        if StoredList::open(job.folder(), &spec).is_err() {
            copy.rewind().map_err(failed)?;
            write_atomic(&path, |file| io::copy(&mut copy, file).map(drop))?;
        }
        Ok((Boards::stored(StoredList::open(job.folder(), &spec)?), Some(job)))
    }
}

/// The checksum of the folder's list, if it differs from `copy` only in how the faults of invalid boards are worded.
///
/// The wording changes with the version and with the name of the file, and neither makes it another job.
fn checksum_of_same_list(dir: &Path, format: Format, checksum: &Value, copy: &mut File) -> Option<Value> {
    let folder = JobFolder::open(dir).ok()?;
    let spec = folder.spec(format).ok().filter(|spec| spec["input_checksum"] != *checksum)?;
    let stored = StoredList::open(&folder, spec).ok()?;
    copy.rewind().ok()?;
    let is_invalid = |line: &str| serde_json::from_str::<Value>(line).is_ok_and(|line| !line[5].is_null());
    let (mut old, mut new) = (stored.reader.lines(), BufReader::new(copy).lines());
    loop {
        match (old.next().transpose().ok()?, new.next().transpose().ok()?) {
            (None, None) => return Some(spec["input_checksum"].clone()),
            (Some(old), Some(new)) if old == new || is_invalid(&old) && is_invalid(&new) => {}
            _ => return None,
        }
    }
}
