//! The boards that a command is to work on, streamed from its arguments or from a work folder's copy.

use super::output::warn;
use optile::{
    Board, Control, Error, Result, Size,
    io::{self as read, BoardReader, Goal, ListedBoards},
    runtime::{
        job::{Job, JobFolder, Shard},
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

/// A work folder's copy of its input, one JSON array a line. `job.json` has its checksum.
const COPY_NAME: &str = "boards.jsonl";

/// A problem, or why it cannot be read.
type Parsed = std::result::Result<Problem, String>;

pub(super) struct Instance {
    /// Its place in the input, from 0.
    pub number: u64,
    pub id: String,

    pub problem: Parsed,
}

pub(super) struct Problem {
    pub board: Board,
    pub goal: Goal,
    /// The optimal length that its list claims.
    pub listed_length: Option<u64>,
}

/// Id, width, tiles, goal, listed length, fault.
#[derive(Serialize, Deserialize)]
struct Copied<Id, Tiles, G>(Id, usize, Tiles, G, Option<u64>, Option<Id>);

enum Source {
    Arguments {
        left: std::vec::IntoIter<String>,
        reader: Option<Box<ListedBoards>>,
        size: Option<Size>,
        goal: Option<Goal>,
    },
    Copy {
        path: PathBuf,
        reader: BufReader<File>,
        line: String,
        count: u64,
    },
}

pub(super) struct Instances {
    source: Source,
    taken: u64,
}

impl Instances {
    /// Each argument is a board, a file or `-`. A `goal` overrides any that the files name.
    pub(super) fn new(mut arguments: Vec<String>, size: Option<Size>, goal: Option<Goal>) -> Self {
        let is_tile = |word: &String| word.len() <= 2 && word.parse::<u8>().is_ok() && !Path::new(word).exists();
        if arguments.is_empty() {
            arguments.push("-".into());
        } else if is_tile(&arguments[0]) {
            // A board typed without quotes.
            arguments = vec![arguments.join(" ")];
        }
        let size = size.or(goal.as_ref().and_then(Goal::size));
        Self { source: Source::Arguments { left: arguments.into_iter(), reader: None, size, goal }, taken: 0 }
    }

    /// Copies the input into a work folder, and opens the job that it and `spec` describe.
    pub(super) fn into_job(
        self,
        dir: &Path,
        format: Format,
        mut spec: Value,
        shard: Shard,
        control: &Control,
    ) -> Result<(Self, Job)> {
        if let Source::Arguments { left, .. } = &self.source {
            // A mistyped name must not become the folder's job.
            for source in left.as_slice().iter().map(|argument| read::Source::argument(argument)) {
                source.path().map(|file| fs::metadata(file).map_err(Error::io("read", file))).transpose()?;
            }
        }
        fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
        let path = dir.join(COPY_NAME);
        let failed = |cause: io::Error| Error::io("write", &path)(cause);
        let mut copy = BufWriter::new(tempfile::tempfile_in(dir).map_err(failed)?);
        let (mut hasher, mut count, mut line) = (Xxh3::new(), 0u64, Vec::new());
        for instance in self {
            let Instance { id, problem, .. } = instance?;
            let copied = match &problem {
                Ok(Problem { board, goal, listed_length }) => {
                    Copied(&id, board.size().width(), board.tiles(), goal, *listed_length, None)
                }
                Err(fault) => Copied(&id, 0, &[][..], &Goal::Last, None, Some(fault)),
            };
            if count.is_multiple_of(1024) {
                control.check()?;
                spec["first_goal"] = spec.get("first_goal").cloned().unwrap_or_else(|| copied.3.short_name().into());
            }
            line.clear();
            serde_json::to_writer(&mut line, &copied).map_err(|cause| failed(cause.into()))?;
            line.push(b'\n');
            hasher.update(&line);
            copy.write_all(&line).map_err(failed)?;
            count += 1;
        }
        (spec["boards"], spec["input_checksum"]) = (json!(count), json!(format!("{:016x}", hasher.digest())));
        let job = Job::open(dir, format, &spec, shard, control)?;
        if Self::of_job(job.folder(), &spec).is_err() {
            let mut copy = copy.into_inner().map_err(|cause| failed(cause.into_error()))?;
            copy.rewind().map_err(failed)?;
            write_atomic(&path, |file| io::copy(&mut copy, file).map(drop))?;
        }
        Ok((Self::of_job(job.folder(), &spec)?, job))
    }

    /// The input that a work folder holds, once it has passed its checksum.
    pub(super) fn of_job(folder: &JobFolder, spec: &Value) -> Result<Self> {
        let path = folder.dir().join(COPY_NAME);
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
        let count = spec["boards"].as_u64().unwrap_or(0);
        Ok(Self { source: Source::Copy { path, reader, line: String::new(), count }, taken: 0 })
    }

    /// Whether the next board has yet to be typed or sent.
    pub(super) fn would_wait(&self) -> bool {
        matches!(&self.source, Source::Arguments { reader: Some(reader), .. } if reader.would_wait())
    }

    /// How many boards there are in all: exact in a work folder, and otherwise a guess from the length of the file.
    pub(super) fn total(&self) -> Option<u64> {
        match &self.source {
            Source::Copy { count, .. } => Some(*count),
            Source::Arguments { reader: None, left, .. } => Some(self.taken + left.len() as u64),
            Source::Arguments { reader: Some(reader), .. } => {
                Some((self.taken as f64 / reader.fraction_read()?) as u64)
            }
        }
    }

    /// The next board's id, if it has one, and its problem.
    fn read(&mut self) -> Result<Option<(Option<String>, Parsed)>> {
        match &mut self.source {
            Source::Arguments { left, reader, size, goal } => loop {
                let Some(open) = reader else {
                    let options = BoardReader::new().size(*size).goal(goal.clone());
                    match left.next().map(|argument| options.open(&read::Source::argument(&argument))) {
                        None => return Ok(None),
                        Some(Ok(opened)) => *reader = Some(Box::new(opened)),
                        Some(Err(fault)) => {
                            return Ok(Some((None, Err(super::output::with_flags(&fault.to_string())))));
                        }
                    }
                    continue;
                };
                let listed = open.next();
                open.take_notes().iter().for_each(|note| warn(note));
                match listed {
                    None => *reader = None,
                    Some(Err(fault)) => return Ok(Some((None, Err(super::output::with_flags(&fault.to_string()))))),
                    Some(Ok(listed)) => {
                        let goal = listed.goal.unwrap_or_default();
                        return Ok(Some((
                            listed.id,
                            Ok(Problem { board: listed.board, goal, listed_length: listed.length }),
                        )));
                    }
                }
            },
            Source::Copy { path, reader, line, .. } => {
                line.clear();
                if reader.read_line(line).map_err(|cause| Error::io("read", &*path)(cause))? == 0 {
                    return Ok(None);
                }
                let Copied::<String, Vec<u32>, Goal>(id, width, tiles, goal, listed_length, fault) =
                    serde_json::from_str(line).map_err(|cause| Error::damaged(&*path, cause))?;
                let problem = match fault {
                    Some(fault) => Err(fault),
                    None => Ok(Problem {
                        board: Board::new(Size::new(width, tiles.len() / width.max(1))?, tiles)?,
                        goal,
                        listed_length,
                    }),
                };
                Ok(Some((Some(id), problem)))
            }
        }
    }
}

impl Iterator for Instances {
    type Item = Result<Instance>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = self.read().transpose()?;
        let number = self.taken;
        self.taken += 1;
        Some(read.map(|(id, problem)| {
            let fits = |problem: Problem| {
                problem
                    .goal
                    .fits(problem.board.size())
                    .map(|()| problem)
                    .map_err(|fault| super::output::with_flags(&fault.cause()))
            };
            Instance { number, id: id.unwrap_or_else(|| (number + 1).to_string()), problem: problem.and_then(fits) }
        }))
    }
}
