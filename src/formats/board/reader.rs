//! Finds the boards in a stream of lines.
//!
//! A board's tiles are all different. That alone tells a grid's next row from the next board of a list,
//! so blank lines between boards are optional and blank lines within them are harmless.

use super::{
    Goal,
    assemble::{self, Fault, first_stray, is_square},
    row::{self, Cell, Row},
};
use crate::{Board, Error, Result, Size, formats::text::Lines};
use hashbrown::HashSet;

/// JSON that spans lines is joined up to this length.
const MAX_BRACKETED_BYTES: usize = 192 << 20;

/// A board, and what its file says about it.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub board: Board,
    pub id: Option<String>,
    pub goal: Option<Goal>,
    pub length: Option<u64>,
}

/// A line that is not blank or a comment.
struct Line {
    number: usize,
    text: String,
    rows: Vec<Row>,
    follows_gap: bool,
}

impl Line {
    /// Its only row, unless it is a whole board or prose.
    fn plain_row(&self) -> Option<&Row> {
        self.rows.first().filter(|row| self.rows.len() == 1 && !row.is_prose())
    }

    fn opens(&self, heading: &str) -> bool {
        self.text.trim_start().get(..heading.len()).is_some_and(|start| start.eq_ignore_ascii_case(heading))
    }
}

/// Yields each board, or the fault in it, and goes on to the next. A fault in reading the stream ends it.
pub(crate) struct BoardReader {
    lines: Lines,
    lines_read: usize,
    size: Option<Size>,
    /// The next line, once it has been looked at, with the comments before it.
    ahead: Option<(Option<Line>, Vec<String>)>,
    failure: Option<Error>,
    ended: bool,
    goal: Option<Goal>,
    /// The number of fields in the last line of a research list.
    list_fields: Option<usize>,
    boards_found: usize,
    first_title: Option<(usize, String)>,
    /// Things that the user should know, though they stop nothing. The caller takes them.
    pub notes: Vec<String>,
}

impl BoardReader {
    pub(super) fn new(lines: Lines, size: Option<Size>) -> Self {
        let (ahead, failure, goal, list_fields, first_title) = (None, None, None, None, None);
        Self {
            lines,
            lines_read: 0,
            size,
            ahead,
            failure,
            ended: false,
            goal,
            list_fields,
            boards_found: 0,
            first_title,
            notes: Vec::new(),
        }
    }

    pub(crate) fn lines(&self) -> &Lines {
        &self.lines
    }

    pub(crate) fn only(mut self) -> Result<Listed> {
        let first = self.next().unwrap_or_else(|| Err(self.nothing_found()))?;
        match self.next().transpose()? {
            None => Ok(first),
            Some(_) => Err(Error::input(self.lines.name(), "expected one board, and found more")),
        }
    }

    fn nothing_found(&self) -> Error {
        match &self.first_title {
            Some(_) if self.is_one_line_of_text() => {
                Error::input(self.lines.name(), "this is neither a board nor a file")
            }
            Some((line, text)) => self.error((*line, format!("{text:?} is not a board, and none follows"))),
            None => Error::input(self.lines.name(), "it holds no board"),
        }
    }

    fn is_one_line_of_text(&self) -> bool {
        self.lines.name().starts_with('"') && self.lines_read == 1
    }

    fn error(&self, (line, cause): Fault) -> Error {
        let name = self.lines.name();
        Error::input(if self.is_one_line_of_text() { name.into() } else { format!("{name}, line {line}") }, cause)
    }

    /// The next line without its comment, which goes into `comments`.
    fn read_text(&mut self, comments: &mut Vec<String>) -> Option<String> {
        let line = if self.ended { None } else { self.lines.next() };
        let mut text = line.and_then(|line| line.map_err(|fault| self.failure = Some(fault)).ok());
        self.ended = text.is_none();
        self.lines_read += usize::from(!self.ended);
        if let Some(text) = &mut text
            && let Some(at) = text.find('#')
        {
            let comment = text.split_off(at).trim_start_matches(['#', ' ', '\t']).to_lowercase();
            if comment.starts_with("goal") || comment.starts_with("this puzzle is") {
                comments.push(comment);
            }
        }
        text
    }

    fn read_line(&mut self, comments: &mut Vec<String>) -> Option<Line> {
        let mut follows_gap = false;
        loop {
            let mut text = self.read_text(comments)?;
            let number = self.lines_read;
            let unclosed = |text: &str| text.matches('[').count() as isize - text.matches(']').count() as isize;
            let mut depth = if text.trim_start().starts_with('[') { unclosed(&text) } else { 0 };
            while depth > 0 && text.len() <= MAX_BRACKETED_BYTES {
                let Some(more) = self.read_text(comments) else { break };
                depth += unclosed(&more);
                text.extend([" ", &more]);
            }
            // A fence comes along when a board is pasted from Markdown.
            let text = if text.starts_with("```") { String::new() } else { text };
            let rows = if depth == 0 { row::split(&text, number) } else { unbalanced(number) };
            if !rows.is_empty() {
                return Some(Line { number, text, rows, follows_gap });
            }
            follows_gap = true;
        }
    }

    fn peek(&mut self) -> Option<&Line> {
        if self.ahead.is_none() {
            let mut comments = Vec::new();
            self.ahead = Some((self.read_line(&mut comments), comments));
        }
        self.ahead.as_ref()?.0.as_ref()
    }

    fn take(&mut self) -> Option<Line> {
        self.peek();
        let (line, comments) = self.ahead.take()?;
        comments.iter().for_each(|comment| self.heed(comment));
        line
    }

    fn heed(&mut self, comment: &str) {
        let name = self.lines.name();
        if !comment.starts_with("goal") {
            return self.notes.push(format!("{name} looks like a 42-school file, whose goal is --goal snail"));
        }
        let after_label = comment.split_once([':', '=']).map(|(_, text)| text);
        let Some(text) = after_label.or_else(|| Some(&comment[comment.find(|mark: char| mark.is_ascii_digit())?..]))
        else {
            return;
        };
        match Goal::from_comment(text, self.size) {
            Some(goal) => self.goal = Some(goal),
            None => self.notes.push(format!("{name}: the comment on the goal was not understood; use --goal")),
        }
    }

    /// Reads what starts at `line`. Gives `None` for a title.
    fn item(&mut self, line: Line) -> std::result::Result<Option<Listed>, Fault> {
        let plain = |board| Some(Listed { board, id: None, goal: None, length: None });
        if line.opens("goal") || line.opens("target") {
            // Skipped, it would leave the boards to be solved for the wrong goal, and itself solved as a board.
            self.ended = true;
            self.ahead = None;
            return Err((
                line.number,
                "a goal cannot stand among the boards; give it with --goal or a \"# Goal:\" comment".into(),
            ));
        }
        if let Some(size) = self.size_line(&line)? {
            let first = self.take().ok_or((line.number, "no board follows this size".to_owned()))?;
            return if first.opens("starting positions") {
                self.by_positions(first.number, size)
            } else {
                self.grid(first, size).map(plain)
            };
        }
        let size = self.size.or(self.goal.as_ref().and_then(Goal::size));
        let line = unpacked(line, size);
        if line.rows.len() > 1 && line.rows.iter().any(|row| !row.is_prose()) {
            return assemble::board(line.rows, self.size).map(plain);
        }
        if line.plain_row().is_none() {
            // A title heads the file or a grid. Elsewhere, words are a mistake to report.
            let heads_grid = |next: &Line| next.plain_row().is_some_and(|row| row.cells.len() < 9);
            if self.boards_found > 0 && !self.peek().is_some_and(heads_grid) {
                return Err((line.number, format!("{:?} is not a board", row::shortened(line.text.trim()))));
            }
            self.first_title.get_or_insert((line.number, row::shortened(line.text.trim())));
            return Ok(None);
        }
        let mut grid = Grid::default();
        grid.push(line.rows.into_iter().next().expect("a plain row"));
        if !self.extend(&mut grid, size, false)
            && let Some(listed) = self.list_entry(&grid.rows[0], size)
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
                        format!("give this list's shape with --size {first}x{second} or --size {second}x{first}"),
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
        self.peek();
        if let Some((line, _)) = &mut self.ahead {
            *line = line.take().map(|line| if grid.rows[0].cells.len() > 1 { unpacked(line, size) } else { line });
        }
        let belongs = self
            .peek()
            .is_some_and(|next| next.plain_row().is_some_and(|row| grid.takes(row, faulty && !next.follows_gap)));
        if belongs {
            self.take().into_iter().flat_map(|line| line.rows).for_each(|row| grid.push(row));
        }
        belongs
    }

    /// A line of a research list: an id, the tiles, then perhaps a length and more.
    fn list_entry(&mut self, row: &Row, size: Option<Size>) -> Option<std::result::Result<Listed, Fault>> {
        let fields: Vec<&Cell> = row.cells.iter().filter(|cell| **cell != Cell::Empty).collect();
        let numbers = |range: std::ops::Range<usize>| {
            fields.get(range)?.iter().map(|cell| cell.number()).collect::<Option<Vec<u64>>>()
        };
        let holds_board = |start: usize, cells: usize| {
            numbers(start..start + cells).is_some_and(|tiles| first_stray(&tiles).is_none())
        };
        let count = fields.len();
        let in_list = self.list_fields == Some(count);
        let is_flat = match size {
            Some(size) => count <= size.cells(),
            None => !in_list && (is_square(count) || holds_board(0, count) && count != 17),
        };
        if is_flat {
            return None;
        }
        // Lists of several sizes give each board's width, height and length before its tiles.
        let own_size = numbers(1..3).and_then(|sides| Size::new(sides[0] as usize, sides[1] as usize).ok());
        let (size, start, length_at) =
            match own_size.filter(|own| own.cells() + 4 == count && holds_board(4, own.cells())) {
                Some(own) => (own, 4, 3),
                None => {
                    let side = (count - 1).isqrt();
                    let size = size.or(Size::new(side, side).ok().filter(|_| side > 2))?;
                    (size, 1, 1 + size.cells())
                }
            };
        if count > start + size.cells() + 3 || !(in_list || holds_board(start, size.cells())) {
            return None;
        }
        self.list_fields = Some(count);
        let tiles = Row {
            line: row.line,
            cells: fields[start..start + size.cells()].iter().map(|&cell| cell.clone()).collect(),
        };
        let id = Some(if let Cell::Word(word) = fields[0] {
            word.trim_end_matches(':').into()
        } else {
            fields[0].number()?.to_string()
        });
        let length = fields.get(length_at).and_then(|cell| cell.number());
        Some(assemble::board(vec![tiles], Some(size)).map(|board| Listed { board, id, goal: None, length }))
    }

    /// Ruml and Burns's form, which gives each tile's cell and not each cell's tile.
    fn by_positions(&mut self, heading: usize, size: Size) -> std::result::Result<Option<Listed>, Fault> {
        let board = self.positions(heading, size);
        let goal = match self.peek().filter(|line| line.opens("goal positions")).map(|line| line.number) {
            Some(heading) => self.take().map_or(Ok(None), |_| self.positions(heading, size).map(Some)),
            None => Err((heading, "the line \"goal positions:\" does not follow these positions".into())),
        };
        Ok(Some(Listed { board: board?, id: None, length: None, goal: goal?.map(|goal| Goal::Given(goal.into())) }))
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

impl Iterator for BoardReader {
    type Item = Result<Listed>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let goal = self.goal.clone();
            let Some(line) = self.take() else {
                if self.goal != goal {
                    self.notes.push(format!(
                        "{}: a goal named after the last board applies to none; use --goal",
                        self.lines.name()
                    ));
                }
                break;
            };
            let Some(item) = self.item(line).transpose() else { continue };
            self.boards_found += 1;
            return Some(
                item.map(|listed| Listed { goal: listed.goal.or_else(|| self.goal.clone()), ..listed })
                    .map_err(|fault| self.error(fault)),
            );
        }
        let is_first = std::mem::replace(&mut self.boards_found, 1) == 0;
        self.failure.take().or_else(|| is_first.then(|| self.nothing_found())).map(Err)
    }
}

fn unbalanced(line: usize) -> Vec<Row> {
    vec![
        Row { line, cells: vec![Cell::Number(0)] },
        Row { line, cells: vec![Cell::Word("an unmatched bracket".into())] },
    ]
}

/// The line with its separator-free rows, if that is what they are, cut into cells.
fn unpacked(mut line: Line, size: Option<Size>) -> Line {
    if line.rows.iter().all(|row| row.filled() == 1) {
        let tokens = line.text.split('/').map(|token| token.trim_matches([' ', '\t', '"', ',', ';']));
        if let Some(rows) = tokens.map(|token| row::unpack(token, size.map(Size::cells))).collect::<Option<Vec<_>>>() {
            line.rows = rows.into_iter().map(|cells| Row { line: line.number, cells }).collect();
        }
    }
    line
}

/// The rows of a board so far.
#[derive(Default)]
struct Grid {
    rows: Vec<Row>,
    cells: usize,
    numbers: HashSet<u64>,
    largest: u64,
}

impl Grid {
    fn push(&mut self, row: Row) {
        self.cells += row.filled();
        self.numbers.extend(row.numbers());
        self.largest = row.numbers().fold(self.largest, u64::max);
        self.rows.push(row);
    }

    /// A next row brings new tiles. While tiles are still missing, so does a `faulty` one, for the most part.
    fn takes(&self, row: &Row, faulty: bool) -> bool {
        let repeats = row.numbers().filter(|number| self.numbers.contains(number)).count();
        let is_as_wide = row.cells.len() == self.rows[0].cells.len();
        let is_unfinished =
            (self.cells as u64) < self.largest || !self.numbers.contains(&0) && self.rows.len() < self.rows[0].filled();
        let is_too_short = self.rows.len() < self.rows[0].filled() && is_as_wide;
        is_as_wide && repeats == 0 || faulty && (is_unfinished || is_too_short) && 2 * repeats <= row.filled()
    }
}
