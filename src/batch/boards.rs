//! The boards of a batch, streamed from arguments, from memory or from a work folder's copy.

use super::stored::StoredList;
use crate::{
    Board, Control, Error, Result,
    io::{self, BoardReader, Goal, ListedBoards},
    runtime::Shard,
};
use std::{fs, path::Path};

/// Boards are read this many at a time, so memory does not grow with the input.
const WINDOW_BOARDS: usize = 4096;
const WINDOW_CELLS: usize = 1 << 20;

/// A problem, or why it cannot be read.
pub(super) type Parsed = std::result::Result<Problem, String>;

/// One entry of a list.
pub(super) struct Entry {
    /// Its place in the list, from 0.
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

impl Entry {
    /// Whether one solver serves both.
    pub(super) fn shares_goal(&self, other: &Self) -> bool {
        match (&self.problem, &other.problem) {
            (Ok(a), Ok(b)) => (a.board.size(), &a.goal) == (b.board.size(), &b.goal),
            _ => false,
        }
    }
}

enum Source {
    Read { left: std::vec::IntoIter<io::Source>, open: Option<Box<ListedBoards>>, reader: BoardReader },
    Given(Box<dyn Iterator<Item = Board> + Send>, Goal),
    Stored(StoredList),
}

/// A list of boards with their goals, read only as it is needed.
///
/// A board's id is the one that its file gives it, or else its number from 1. A board that cannot be read is reported
/// as invalid, and the list goes on.
pub struct Boards {
    source: Source,
    taken: u64,
}

impl Boards {
    /// Boards that share a goal.
    pub fn new(boards: impl IntoIterator<Item = Board, IntoIter: Send + 'static>, goal: Goal) -> Self {
        Self { source: Source::Given(Box::new(boards.into_iter()), goal), taken: 0 }
    }

    /// The boards that `reader` finds in each source, in order.
    pub fn read(sources: Vec<io::Source>, reader: BoardReader) -> Self {
        Self { source: Source::Read { left: sources.into_iter(), open: None, reader }, taken: 0 }
    }

    /// Each argument is a board, a file of boards, or `-` for standard input, which no argument at all means too.
    pub fn from_arguments(mut arguments: Vec<String>, reader: BoardReader) -> Self {
        let is_tile = |word: &String| word.len() <= 2 && word.parse::<u8>().is_ok() && !Path::new(word).exists();
        if arguments.is_empty() {
            arguments.push("-".into());
        } else if is_tile(&arguments[0]) {
            // A board typed without quotes.
            arguments = vec![arguments.join(" ")];
        }
        Self::read(arguments.iter().map(|argument| io::Source::argument(argument)).collect(), reader)
    }

    pub(super) fn stored(list: StoredList) -> Self {
        Self { source: Source::Stored(list), taken: 0 }
    }

    /// Fails if an argument looks like the name of a file, and there is none.
    pub(super) fn check_files(&self) -> Result<()> {
        let Source::Read { left, .. } = &self.source else { return Ok(()) };
        let mut files = left.as_slice().iter().filter_map(io::Source::path);
        files.try_for_each(|file| fs::metadata(file).map(drop).map_err(Error::io("read", file)))
    }

    /// Whether the next board has yet to be typed or sent.
    pub(super) fn would_wait(&self) -> bool {
        matches!(&self.source, Source::Read { open: Some(open), .. } if open.would_wait())
    }

    /// How many boards there are in all. For a file, it is a guess from its length.
    pub(super) fn total(&self) -> Option<u64> {
        match &self.source {
            Source::Stored(list) => Some(list.count),
            Source::Given(boards, _) => boards.size_hint().1.map(|left| self.taken.saturating_add(left as u64)),
            Source::Read { open: None, left, .. } => Some(self.taken + left.len() as u64),
            Source::Read { open: Some(open), .. } => Some((self.taken as f64 / open.fraction_read()?) as u64),
        }
    }

    /// How many of a shard's boards come after a window, if that is known.
    pub(super) fn after(&self, window: &[Entry], shard: Shard) -> Option<u64> {
        let read = window.last().map_or(0, |last| last.number + 1);
        self.total().map(|total| total.saturating_sub(read) / shard.count())
    }

    /// The next few of a shard's boards: as many as are at hand, up to a limit. It is empty at the end.
    pub(super) fn window(&mut self, shard: Shard, control: &Control) -> Result<Vec<Entry>> {
        let (mut window, mut cells) = (Vec::new(), 0);
        while let Some(entry) = self.next(control)? {
            if shard.owns(entry.number) {
                cells += entry.problem.as_ref().map_or(0, |problem| problem.board.size().cells());
                window.push(entry);
                let is_full = window.len() == WINDOW_BOARDS || cells >= WINDOW_CELLS;
                if is_full || self.would_wait() || control.stopped().is_some() {
                    break;
                }
            }
        }
        Ok(window)
    }

    pub(super) fn next(&mut self, control: &Control) -> Result<Option<Entry>> {
        let Some((id, problem)) = self.next_parsed(control)? else { return Ok(None) };
        let number = self.taken;
        self.taken += 1;
        let fits = |problem: Problem| problem.goal.admit(&problem.board).map(|()| problem).map_err(Error::cause);
        Ok(Some(Entry { number, id: id.unwrap_or_else(|| (number + 1).to_string()), problem: problem.and_then(fits) }))
    }

    /// The next board's id, if it has one, and its problem.
    fn next_parsed(&mut self, control: &Control) -> Result<Option<(Option<String>, Parsed)>> {
        match &mut self.source {
            Source::Read { left, open, reader } => loop {
                let Some(boards) = open else {
                    match left.next().map(|source| reader.open(&source)) {
                        None => return Ok(None),
                        Some(Ok(opened)) => *open = Some(Box::new(opened)),
                        Some(Err(fault)) => return Ok(Some((None, Err(fault.to_string())))),
                    }
                    continue;
                };
                let listed = boards.next();
                boards.take_notes().iter().for_each(|note| control.notice(note));
                match listed {
                    None => *open = None,
                    Some(Err(fault)) => return Ok(Some((None, Err(fault.to_string())))),
                    Some(Ok(listed)) => {
                        let goal = listed.goal.unwrap_or_default();
                        let problem = Problem { board: listed.board, goal, listed_length: listed.length };
                        return Ok(Some((listed.id, Ok(problem))));
                    }
                }
            },
            Source::Given(boards, goal) => {
                Ok(boards.next().map(|board| (None, Ok(Problem { board, goal: goal.clone(), listed_length: None }))))
            }
            Source::Stored(list) => Ok(list.next()?.map(|(id, problem)| (Some(id), problem))),
        }
    }
}
