//! Joins each board of a stream with what the lines around it say: its id, its goal, its size and its solution.

mod sequel;

use super::{
    BoardReader, Goal, Layout, ListedBoard,
    assemble::Fault,
    finder::{Expected, Finder, Found},
    label::Label,
    lines::{Line, LineQueue},
    names::Role,
    preamble::Preamble,
    record::{Context, Record},
};
use crate::{
    Error, Result,
    io::{moves::count_directions, text::Lines, tokens::quoted},
};
use sequel::{Part, Sequel};
use std::{collections::VecDeque, iter::Enumerate, vec};

type Reading<T> = std::result::Result<T, Fault>;

/// Yields each board, or the fault in it, and goes on to the next. A fault in reading the stream ends it.
pub struct ListedBoards {
    finder: Finder,
    options: BoardReader,
    preamble: Preamble,
    /// A line's number, and its records that are yet to be read.
    records: (usize, Enumerate<vec::IntoIter<Record>>),
    ready: VecDeque<ListedBoard>,
    boards_found: usize,
    /// The line on which the last board began.
    last_start: usize,
    /// Whether goals stand before their boards or after them, once one has been met.
    goals_lead: Option<bool>,
    /// Boards since the last goal that came with none.
    without_goal: usize,
    first_title: Option<(usize, String)>,
}

/// A start as its lines give it.
enum Start {
    Board(ListedBoard),
    Scramble(String),
}

impl ListedBoards {
    pub(crate) fn new(lines: Lines, options: BoardReader) -> Self {
        Self {
            preamble: Preamble::new(lines.name(), &options),
            finder: Finder::new(LineQueue::new(lines, options.size), options.layout),
            options,
            records: Default::default(),
            ready: VecDeque::new(),
            boards_found: 0,
            last_start: 0,
            goals_lead: None,
            without_goal: 0,
            first_title: None,
        }
    }

    /// Whether the next board has yet to be typed or sent.
    pub fn would_wait(&self) -> bool {
        self.ready.is_empty() && self.records.1.len() == 0 && self.finder.queue.would_wait()
    }

    /// Roughly how much of a file has been read, from 0 to 1.
    pub fn fraction_read(&self) -> Option<f64> {
        self.finder.queue.feed.lines.fraction_read()
    }

    /// What the user should be told about the text read since the last call, though it stops nothing.
    pub fn take_notes(&mut self) -> Vec<String> {
        if let Some(line) = self.finder.list.guessed_at.take() {
            self.preamble
                .note(line, "this is read as the tiles and then other fields, as with option `layout=tiles-first`");
        }
        self.finder.queue.table.notes.drain(..).for_each(|(line, note)| self.preamble.note(line, &note));
        std::mem::take(&mut self.preamble.notes)
    }

    /// The one board of the stream.
    pub(in crate::io) fn only(&mut self) -> Result<ListedBoard> {
        let first = self.next().unwrap_or_else(|| Err(self.nothing_found()))?;
        let Some(second) = self.next().transpose()? else { return Ok(first) };
        let may_be_goal = self.options.layout == Layout::Auto && second.board.size() == first.board.size();
        let hint = if may_be_goal && self.next().is_none() {
            "; if the second is the goal, give option `layout=pairs`"
        } else {
            ""
        };
        Err(Error::input(&self.preamble.name, format!("expected one board, and found more{hint}")))
    }

    fn nothing_found(&self) -> Error {
        match &self.first_title {
            Some(_) if self.is_one_line_of_text() => {
                Error::input(&self.preamble.name, "this is neither a board nor a file")
            }
            Some((line, text)) => self.error((*line, format!("{text} is not a board, and none follows"))),
            None => Error::input(&self.preamble.name, "it holds no board"),
        }
    }

    fn is_one_line_of_text(&self) -> bool {
        self.preamble.name.starts_with('"') && self.finder.queue.feed.lines_read == 1
    }

    fn error(&self, (line, cause): Fault) -> Error {
        let name = &self.preamble.name;
        Error::input(if self.is_one_line_of_text() { name.into() } else { format!("{name}, line {line}") }, cause)
    }

    /// Heeds the comments up to the last line taken or, with `to_next`, up to the next one.
    fn heed_comments(&mut self, to_next: bool) {
        while let Some(comment) = self.finder.queue.comment(to_next) {
            self.preamble.heed_comment(&comment);
        }
    }

    /// The next board, with its own goal if it has one.
    fn read(&mut self) -> Option<Reading<ListedBoard>> {
        loop {
            if let Some(listed) = self.ready.pop_front() {
                return Some(Ok(listed));
            }
            let step = match self.records.1.next() {
                Some((index, record)) => self.record(index, &record),
                None => {
                    self.heed_comments(true);
                    self.finder.queue.peek(0)?;
                    self.item()
                }
            };
            if let Err(fault) = step {
                return Some(Err(fault));
            }
        }
    }

    fn record(&mut self, index: usize, record: &Record) -> Reading<()> {
        let line = self.records.0;
        self.last_start = line;
        if let Some(goal) = record.goal_alone(self.options.size) {
            return self.lead_with(line, goal.map_err(|cause| (line, cause)));
        }
        let preamble = &mut self.preamble;
        if record.names_other_metric() {
            preamble.note_metric(line);
        }
        let context = Context { options: &self.options, flat_size: preamble.flat_size(), goal: preamble.goal.as_ref() };
        let entry = if index + self.records.1.len() > 0 { format!("in entry {}, ", index + 1) } else { String::new() };
        self.ready.extend(record.listed(&context).map_err(|cause| (line, entry + &cause))?);
        Ok(())
    }

    /// Reads what starts at the next line, and adds it to `ready` if it is a board.
    fn item(&mut self) -> Reading<()> {
        let next = self.finder.queue.peek(0).expect("the caller has seen a line");
        let (line, label, has_records) = (next.number, next.label.clone(), next.records.is_some());
        let role = label.as_ref().map(|label| label.role);
        if role == Some(Role::Goal) && self.options.layout != Layout::Separate {
            let goal = self.goal_lines(self.options.size);
            return self.lead_with(line, goal);
        }
        if has_records {
            let records = self.finder.queue.take().and_then(|line| line.records).expect("they were seen");
            self.records = (line, records.map_err(|cause| (line, cause))?.into_iter().enumerate());
            return Ok(());
        }
        if role.is_some_and(|role| role.is_shape() || matches!(role, Role::Blank | Role::Metric | Role::Solution)) {
            let line = self.finder.queue.take().expect("it was seen");
            return self.preamble.heed_line(&line);
        }
        let start = self.start(label.as_ref());
        self.heed_comments(false);
        let start = match start {
            Ok(None) => return Ok(()),
            Ok(Some(Start::Board(listed))) if role == Some(Role::End) && self.is_before_start() => {
                return self.lead_with(line, Ok(listed.board.into()));
            }
            Ok(Some(start)) => Ok(start),
            Err(fault) => Err(fault),
        };
        // The goal of a faulty board is read too, so that it is not taken for the next board's.
        let sequel = self.sequel(line, label.as_ref(), start.as_ref().ok());
        let (start, Sequel { goal, solutions }) = (start?, sequel?);
        let mut listed = match start {
            Start::Board(listed) => listed,
            Start::Scramble(moves) => {
                let size = goal.as_ref().and_then(Goal::size).or(self.preamble.scramble_size(label.as_ref()));
                let goal = goal.as_ref().or(self.preamble.goal.as_ref());
                self.options.scrambled(&moves, size, goal).map_err(|cause| (line, cause))?.into()
            }
        };
        listed.id = label.filter(|label| !label.is_heading).map(|label| label.name).or(listed.id);
        self.without_goal = if goal.is_some() || listed.goal.is_some() { 0 } else { self.without_goal + 1 };
        if self.without_goal == 1 && self.goals_lead == Some(false) {
            self.preamble.note_on_goal(Some(line), "no goal follows this board, and the one above is not taken for it");
        }
        self.ready.push_back(ListedBoard { goal: goal.or(listed.goal), solutions, ..listed });
        self.last_start = line;
        Ok(())
    }

    fn is_before_start(&mut self) -> bool {
        let is_start = |role| matches!(role, Role::Start | Role::Scramble);
        self.options.layout != Layout::Separate && self.finder.queue.peek(0).and_then(Line::role).is_some_and(is_start)
    }

    /// Makes this the goal of the boards that follow.
    fn lead_with(&mut self, line: usize, goal: Reading<Goal>) -> Reading<()> {
        let is_late = self.boards_found > 0 && self.goals_lead != Some(true) && self.options.goal.is_none();
        match goal {
            Ok(goal) if !is_late => {
                self.goals_lead = Some(true);
                self.preamble.set_goal(goal);
                Ok(())
            }
            // Read on, the boards would be solved for the wrong goal.
            _ => {
                self.finder.queue.end();
                goal.and(Err((line, LATE_GOAL.into())))
            }
        }
    }

    /// Reads a board or a scramble. Gives `None` for a title, a count or a size.
    fn start(&mut self, label: Option<&Label>) -> Reading<Option<Start>> {
        if let Some(tiles) = self.tiles_moved(label) {
            return Ok(Some(Start::Scramble(tiles)));
        }
        let preamble = &self.preamble;
        let goal = self.options.goal.as_ref().or(preamble.goal.as_ref());
        let line = self.finder.queue.peek(0).map_or(0, |line| line.number);
        // Where the goal may be still to come, `next` refuses a board that repeats a label for a whole one.
        let may_be_partial = goal.is_some_and(Goal::is_partial)
            || self.options.reads_goals
            || self.options.goal.is_none()
                && (self.options.layout == Layout::Pairs
                    || label.is_some_and(|label| matches!(label.role, Role::Start | Role::End)));
        match self.finder.find(Expected {
            size: self.options.size,
            flat_size: preamble.flat_size(),
            goal,
            may_be_partial,
        })? {
            Found::Board(listed) => Ok(Some(Start::Board(listed))),
            Found::Size(size) => {
                self.preamble.size = Some(size);
                Ok(None)
            }
            Found::Number(number) => {
                self.preamble.announce(line, number);
                Ok(None)
            }
            Found::Prose(line) => self.prose(line, label),
        }
    }

    /// A scramble that lists the tiles moved. A mistyped board does not make legal moves by chance.
    fn tiles_moved(&mut self, label: Option<&Label>) -> Option<String> {
        label.filter(|label| label.role == Role::Scramble && !label.is_heading)?;
        let (size, next) = (self.preamble.scramble_size(label)?, self.finder.queue.peek(0)?);
        next.plain_row().filter(|row| row.filled() != size.cells())?;
        self.options.scrambled(&next.text, Some(size), self.preamble.goal.as_ref()).ok()?;
        // The first row of a grid could.
        let is_grid = self.finder.queue.peek(1).is_some_and(|next| next.label.is_none() && next.plain_row().is_some());
        (!is_grid).then(|| self.finder.queue.take().map(|line| line.text))?
    }

    fn prose(&mut self, line: Line, label: Option<&Label>) -> Reading<Option<Start>> {
        let is_labelled = label.is_some_and(|label| !label.is_heading || label.role == Role::Scramble);
        let is_named_scramble = label.is_some_and(|label| label.role == Role::Scramble && !label.is_heading);
        let is_board = |next: &Line| next.label.is_none() && next.rows.iter().any(|row| !row.is_prose());
        let least = match is_labelled || self.preamble.scramble_size(None).is_some() {
            true => 1,
            // A title may happen to be all directions.
            false if self.boards_found == 0 && self.finder.queue.peek(0).is_some_and(is_board) => usize::MAX,
            false => 3,
        };
        if count_directions(&line.text).is_some_and(|moves| moves >= least) || is_named_scramble {
            let more = if is_labelled { self.more_moves(Part::Scramble) } else { String::new() };
            return Ok(Some(Start::Scramble(line.text + &more)));
        }
        let is_header = line.text.contains([',', ';', '\t']) && self.finder.queue.table.has_header();
        let names_end = label.is_some_and(|label| label.role == Role::End) && Goal::named(&line.text).is_some();
        if !is_header && (line.opens("goal") || line.opens("target")) || names_end {
            let goal = Goal::from_words(&line.text, self.preamble.flat_size());
            return self.lead_with(line.number, goal.ok_or((line.number, UNCLEAR_GOAL.into()))).map(|()| None);
        }
        if ["end", "eof"].iter().any(|word| word.eq_ignore_ascii_case(line.text.trim())) {
            return Ok(None);
        }
        // A title heads the file or a grid. Elsewhere, words are a mistake to report.
        let heads_board = |next: &Line| {
            next.label.is_some()
                || next.records.is_some() && line.text.contains([',', ';', '\t'])
                || next.plain_row().is_some_and(|row| row.cells.len() < 9)
        };
        let is_mistyped = is_mistyped_board(&line.text) || label.is_some_and(|label| !label.is_heading);
        if is_mistyped || self.boards_found > 0 && !self.finder.queue.peek(0).is_some_and(heads_board) {
            return Err((line.number, format!("{} is not a board", quoted(line.text.trim()))));
        }
        self.preamble.heed_title(&line.text);
        self.first_title.get_or_insert((line.number, quoted(line.text.trim())));
        Ok(None)
    }

    /// The next board, with the one after it as its goal if the layout says so.
    fn read_in_layout(&mut self) -> Option<Reading<ListedBoard>> {
        let first = self.read()?;
        if self.options.layout != Layout::Pairs || first.as_ref().is_ok_and(|listed| listed.goal.is_some()) {
            return Some(first);
        }
        let last_line =
            |reader: &Self| (reader.finder.queue.feed.lines_read, "the last board has no goal after it".into());
        let second = self.read().unwrap_or_else(|| Err(last_line(self)));
        Some(first.and_then(|first| {
            let ListedBoard { board, solutions, .. } = second?;
            Ok(ListedBoard { goal: Some(board.into()), solutions: [first.solutions, solutions].concat(), ..first })
        }))
    }
}

const LATE_GOAL: &str =
    "this goal follows boards that were read without it; put it above them, or give it with option `goal`";
const UNCLEAR_GOAL: &str = "this goal was not understood; write it as a board, or give it with option `goal`";

impl Iterator for ListedBoards {
    type Item = Result<ListedBoard>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(item) = self.read_in_layout() else {
            let is_first = std::mem::replace(&mut self.boards_found, 1) == 0;
            let miscount = self.preamble.finish().map(|fault| self.error(fault));
            let failure = self.finder.queue.feed.failure.take();
            return failure.or_else(|| is_first.then(|| self.nothing_found())).or(miscount).map(Err);
        };
        self.boards_found += 1;
        self.preamble.count(item.as_ref().ok().map(|listed| listed.board.size()));
        let with_goal = |listed: ListedBoard| {
            let goal = self.options.goal.clone().or(listed.goal).or_else(|| self.preamble.goal.clone());
            let has_partial_goal = self.options.goal.is_none() && goal.as_ref().is_some_and(Goal::is_partial);
            if (has_partial_goal || !listed.board.is_permutation()) && !self.options.reads_goals {
                let admitted = goal.clone().unwrap_or_default().admit(&listed.board);
                admitted.map_err(|fault| (self.last_start, fault.cause()))?;
            }
            Ok(ListedBoard { goal, ..listed })
        };
        Some(item.and_then(with_goal).map_err(|fault| self.error(fault)))
    }
}

/// Whether a line that reads as words is rather a board with a slip in it, such as `123o5647o`.
fn is_mistyped_board(text: &str) -> bool {
    let count = |is_kind: fn(char) -> bool| text.chars().filter(|&mark| is_kind(mark)).count();
    let (digits, letters) = (count(|mark| mark.is_ascii_digit()), count(char::is_alphabetic));
    let text = text.trim();
    text.starts_with("0x") || digits > 2 * letters + 2 && !text.contains([' ', ':', '-', '.'])
}
