//! Finds the boards in a stream of lines.

use super::{
    BoardReader, Goal, ListedBoard,
    assemble::{self, Fault},
    grid::Grid,
    list::List,
    record::Record,
    row::Row,
    source::{Line, Source},
};
use crate::{
    Board, Error, Result, Size,
    io::{text::Lines, tokens::quoted},
};
use std::{iter::Enumerate, vec};

/// Yields each board, or the fault in it, and goes on to the next. A fault in reading the stream ends it.
pub struct ListedBoards {
    source: Source,
    /// The size that every board must have.
    size: Option<Size>,
    /// What comments have said of the boards after them.
    goal: Option<Goal>,
    stated_size: Option<Size>,
    list: List,
    /// A line's number, and its records that are yet to be yielded.
    records: (usize, Enumerate<vec::IntoIter<Record>>),
    boards_found: usize,
    first_title: Option<(usize, String)>,
    given_goal: Option<Goal>,
    notes: Vec<String>,
}

impl ListedBoards {
    pub(crate) fn new(lines: Lines, BoardReader { size, goal: given_goal, .. }: BoardReader) -> Self {
        Self {
            source: Source::new(lines),
            size,
            goal: None,
            stated_size: None,
            list: List::default(),
            records: Default::default(),
            boards_found: 0,
            first_title: None,
            given_goal,
            notes: Vec::new(),
        }
    }

    /// Whether the next board has yet to be typed or sent.
    pub fn would_wait(&self) -> bool {
        self.source.lines.would_wait()
    }

    /// Roughly how much of a file has been read, from 0 to 1.
    pub fn fraction_read(&self) -> Option<f64> {
        self.source.lines.fraction_read()
    }

    /// What the user should be told about the text read since the last call, though it stops nothing.
    pub fn take_notes(&mut self) -> Vec<String> {
        self.notes.drain(..).filter(|_| self.given_goal.is_none()).collect()
    }

    pub(crate) fn only(mut self) -> Result<ListedBoard> {
        let first = self.next().unwrap_or_else(|| Err(self.nothing_found()))?;
        match self.next().transpose()? {
            None => Ok(first),
            Some(_) => Err(Error::input(self.source.lines.name(), "expected one board, and found more")),
        }
    }

    fn nothing_found(&self) -> Error {
        match &self.first_title {
            Some(_) if self.is_one_line_of_text() => {
                Error::input(self.source.lines.name(), "this is neither a board nor a file")
            }
            Some((line, text)) => self.error((*line, format!("{text} is not a board, and none follows"))),
            None => Error::input(self.source.lines.name(), "it holds no board"),
        }
    }

    fn is_one_line_of_text(&self) -> bool {
        self.source.lines.name().starts_with('"') && self.source.lines_read == 1
    }

    fn error(&self, (line, cause): Fault) -> Error {
        let name = self.source.lines.name();
        Error::input(if self.is_one_line_of_text() { name.into() } else { format!("{name}, line {line}") }, cause)
    }

    fn peek(&mut self) -> Option<&Line> {
        self.source.peek().map(|line| &*line)
    }

    fn take(&mut self) -> Option<Line> {
        let (line, comments) = self.source.take();
        comments.iter().for_each(|comment| self.heed(comment));
        line
    }

    /// The shape of a flat list.
    fn flat_size(&self) -> Option<Size> {
        self.size.or(self.stated_size).or(self.goal.as_ref().and_then(Goal::size))
    }

    fn heed(&mut self, comment: &str) {
        let name = self.source.lines.name();
        if let Some(size) = comment.strip_prefix("size") {
            self.stated_size = size.trim_start_matches([':', '=', ' ']).parse().ok().or(self.stated_size);
            return;
        }
        if !comment.starts_with("goal") {
            return self.notes.push(format!("{name} looks like a 42-school file, whose goal is option `goal=snail`"));
        }
        let after_label = comment.split_once([':', '=']).map(|(_, text)| text);
        let Some(text) = after_label.or_else(|| Some(&comment[comment.find(|mark: char| mark.is_ascii_digit())?..]))
        else {
            return;
        };
        match Goal::from_comment(text, self.size.or(self.stated_size)) {
            Some(goal) => self.goal = Some(goal),
            None => self.notes.push(format!("{name}: the comment on the goal was not understood; use option `goal`")),
        }
    }

    /// Reads what starts at `line`. Gives `None` for a title.
    fn item(&mut self, mut line: Line) -> std::result::Result<Option<ListedBoard>, Fault> {
        let plain = |board| Some(ListedBoard { board, id: None, goal: None, length: None });
        if let Some(records) = line.records.take() {
            self.records = (line.number, records.map_err(|cause| (line.number, cause))?.into_iter().enumerate());
            return self.next_record().transpose();
        }
        if line.opens("goal") || line.opens("target") {
            // Skipped, it would leave the boards to be solved for the wrong goal, and itself solved as a board.
            self.source.end();
            return Err((
                line.number,
                "a goal cannot stand among the boards; give it with option `goal` or a \"# Goal:\" comment".into(),
            ));
        }
        if let Some(size) = self.size_line(&line)? {
            if self.peek().is_some_and(|next| next.records.is_some()) {
                self.stated_size = Some(size);
                return Ok(None);
            }
            let first = self.take().ok_or((line.number, "no board follows this size".to_owned()))?;
            return if first.opens("starting positions") {
                self.by_positions(first.number, size)
            } else {
                self.grid(first, size).map(plain)
            };
        }
        let size = self.flat_size();
        line.unpack(size);
        // A title may hold a date.
        if line.rows.len() > 1 && line.rows[0].words() < 2 && line.rows.iter().any(|row| !row.is_prose()) {
            return assemble::board(line.rows, self.size).map(plain);
        }
        if line.plain_row().is_none() {
            // A title heads the file or a grid. Elsewhere, words are a mistake to report.
            let heads_grid = |next: &Line| next.plain_row().is_some_and(|row| row.cells.len() < 9);
            if is_mistyped_board(&line.text) || self.boards_found > 0 && !self.peek().is_some_and(heads_grid) {
                return Err((line.number, format!("{} is not a board", quoted(line.text.trim()))));
            }
            self.first_title.get_or_insert((line.number, quoted(line.text.trim())));
            return Ok(None);
        }
        let mut grid = Grid::default();
        grid.push(line.rows.into_iter().next().expect("a plain row"));
        if !self.extend(&mut grid, size, false)
            && let Some(listed) = self.list.entry(&grid.rows[0], size)
        {
            return listed.map(Some);
        }
        while self.extend(&mut grid, size, true) {}
        let size = if grid.rows.len() == 1 { size } else { self.size };
        assemble::board(grid.rows, size).map(plain)
    }

    /// The size that a line such as `3` or `4 3` announces, if it is one.
    fn size_line(&mut self, line: &Line) -> std::result::Result<Option<Size>, Fault> {
        if let Some(size) = line.text.trim().parse::<Size>().ok().filter(|size| size.width().min(size.height()) > 1) {
            let is_turned = self.peek().and_then(Line::plain_row).is_some_and(|row| row.filled() == size.height());
            return Ok(Some(if is_turned { size.transposed() } else { size }));
        }
        let Some(row) = line
            .plain_row()
            .filter(|row| row.filled() <= 2 && row.cells[..row.filled()].iter().all(|cell| cell.number().is_some()))
        else {
            return Ok(None);
        };
        let sides: Vec<usize> = row.numbers().map(|side| side as usize).collect();
        let (first, second) = (sides[0], sides[sides.len() - 1]);
        let Some(next) = self.peek().filter(|_| first.min(second) > 1) else { return Ok(None) };
        let width = next.plain_row().map_or(0, Row::filled);
        let fits = |side: usize| {
            width > sides.len() && (width == side || width + 1 == side && next.rows[0].cells.len() > width)
        };
        let is_flat = Some(width) == first.checked_mul(second);
        let (width, height) = if next.opens("starting positions") || fits(first) || is_flat && first == second {
            (first, second)
        } else if fits(second) {
            (second, first)
        } else if is_flat {
            // The line does not say which number is the width, and the list cannot show it.
            return match self.size {
                None => {
                    self.take();
                    Err((
                        line.number,
                        format!(
                            "give this list's shape with option `size={first}x{second}` or option `size={second}x{first}`"
                        ),
                    ))
                }
                given => Ok(given),
            };
        } else {
            return Ok(None);
        };
        let size = Size::new(width, height).map_err(|fault| (line.number, fault.to_string()))?;
        match self.size {
            Some(wanted) if wanted != size => {
                Err((line.number, format!("this board is {size}, and {wanted} was expected")))
            }
            _ => Ok(Some(size)),
        }
    }

    fn grid(&mut self, first: Line, size: Size) -> std::result::Result<Board, Fault> {
        let mut grid = Grid::default();
        first.rows.into_iter().for_each(|row| grid.push(row));
        while self.extend(&mut grid, Some(size), true) {}
        assemble::board(grid.rows, Some(size))
    }

    /// Adds the next line to the grid if it belongs there. With `faulty`, also if it seems meant to.
    fn extend(&mut self, grid: &mut Grid, size: Option<Size>, faulty: bool) -> bool {
        // Not looking ahead lets a program write one board and wait for its answer.
        if grid.cells > Size::MAX_CELLS || size.is_some_and(|size| grid.cells == size.cells() && grid.rows.len() == 1) {
            return false;
        }
        if let Some(line) = self.source.peek().filter(|_| grid.rows[0].cells.len() > 1) {
            line.unpack(size);
        }
        let belongs = self
            .peek()
            .is_some_and(|next| next.plain_row().is_some_and(|row| grid.takes(row, faulty && !next.follows_gap)));
        if belongs {
            self.take().into_iter().flat_map(|line| line.rows).for_each(|row| grid.push(row));
        }
        belongs
    }

    fn next_record(&mut self) -> Option<std::result::Result<ListedBoard, Fault>> {
        let (index, record) = self.records.1.next()?;
        let entry = if index + self.records.1.len() > 0 { format!("in entry {}, ", index + 1) } else { String::new() };
        Some(record.listed(self.size, self.flat_size()).map_err(|cause| (self.records.0, entry + &cause)))
    }

    /// Ruml and Burns's form, which gives each tile's cell and not each cell's tile.
    fn by_positions(&mut self, heading: usize, size: Size) -> std::result::Result<Option<ListedBoard>, Fault> {
        let board = self.positions(heading, size);
        let goal = match self.peek().filter(|line| line.opens("goal positions")).map(|line| line.number) {
            Some(heading) => self.take().map_or(Ok(None), |_| self.positions(heading, size).map(Some)),
            None => Err((heading, "the line \"goal positions:\" does not follow these positions".into())),
        };
        Ok(Some(ListedBoard {
            board: board?,
            id: None,
            length: None,
            goal: goal?.map(|goal| Goal::Given(goal.into())),
        }))
    }

    fn positions(&mut self, heading: usize, size: Size) -> std::result::Result<Board, Fault> {
        let mut cells = Vec::new();
        while cells.len() < size.cells() && self.peek().is_some_and(|line| line.plain_row().is_some()) {
            cells.extend(self.take().into_iter().flat_map(|line| line.rows).flat_map(|row| row.cells));
        }
        let inverse = assemble::board(vec![Row { line: heading, cells }], Some(size))?;
        Board::new(size, inverse.cells_by_tile()).map_err(|fault| (heading, fault.cause()))
    }
}

impl Iterator for ListedBoards {
    type Item = Result<ListedBoard>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let goal = self.goal.clone();
            let item = if let Some(item) = self.next_record() {
                item
            } else if let Some(line) = self.take() {
                let Some(item) = self.item(line).transpose() else { continue };
                item
            } else {
                if self.goal != goal {
                    let name = self.source.lines.name();
                    self.notes
                        .push(format!("{name}: a goal named after the last board applies to none; use option `goal`"));
                }
                break;
            };
            self.boards_found += 1;
            return Some(
                item.map(|listed| ListedBoard {
                    goal: self.given_goal.clone().or(listed.goal).or_else(|| self.goal.clone()),
                    ..listed
                })
                .map_err(|fault| self.error(fault)),
            );
        }
        let is_first = std::mem::replace(&mut self.boards_found, 1) == 0;
        self.source.failure.take().or_else(|| is_first.then(|| self.nothing_found())).map(Err)
    }
}

/// Whether a line that reads as words is rather a board with a slip in it, such as `123o56478`.
fn is_mistyped_board(text: &str) -> bool {
    let count = |is_kind: fn(char) -> bool| text.chars().filter(|&mark| is_kind(mark)).count();
    let (digits, letters) = (count(|mark| mark.is_ascii_digit()), count(char::is_alphabetic));
    let text = text.trim();
    text.starts_with("0x") || digits > 2 * letters + 2 && !text.contains([' ', ':', '-', '.'])
}
