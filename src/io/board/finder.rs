//! Finds the board that starts at the front of a queue of lines.

use super::{
    Goal, Layout, ListedBoard,
    assemble::{self, Fault, is_square},
    grid::Grid,
    labelled,
    lines::{Line, LineQueue},
    list::List,
    row::Row,
    symbols,
};
use crate::{Board, Size};

/// What the next lines turned out to be.
pub(super) enum Found {
    Board(ListedBoard),
    /// A size that stands before a labelled line or a record.
    Size(Size),
    /// A number that is no size: a count of boards, or an id.
    Number(u64),
    /// A line of words.
    Prose(Line),
}

/// What is known of a board before it is read.
#[derive(Clone, Copy)]
pub(super) struct Expected<'a> {
    /// The size that it must have.
    pub size: Option<Size>,
    /// The shape of a flat list.
    pub flat_size: Option<Size>,
    pub goal: Option<&'a Goal>,
    /// Whether it may repeat labels or have free cells.
    pub may_be_partial: bool,
}

pub(super) struct Finder {
    pub queue: LineQueue,
    pub list: List,
}

impl Finder {
    pub(super) fn new(queue: LineQueue, layout: Layout) -> Self {
        Self { queue, list: List::new(layout) }
    }

    /// Reads at least one line. There must be one.
    pub(super) fn find(&mut self, expected: Expected) -> Result<Found, Fault> {
        let Expected { size, flat_size, goal, may_be_partial } = expected;
        let labelled = may_be_partial.then(|| labelled::take(&mut self.queue, flat_size)).flatten();
        if let Some(board) = labelled.or_else(|| self.in_symbols(size, flat_size)) {
            return board.map(|board| Found::Board(board.into()));
        }
        let mut line = self.queue.take().expect("the caller has seen a line");
        if let Some(stated) = self.size_line(&line, size)? {
            return self.after_size_line(line.number, stated, may_be_partial);
        }
        if let Some(number) = self.lone_number(&line) {
            return Ok(Found::Number(number));
        }
        line.unpack(flat_size);
        // A title may hold a date.
        let is_dated = |row: &Row| row.words() > 1 || line.text.contains(": ") && row.numbers().count() < 2;
        if line.rows.len() > 1 && !is_dated(&line.rows[0]) && line.rows.iter().any(|row| !row.is_prose()) {
            return with_fields(&line.rows, size)
                .map_or_else(|| assemble::board(line.rows, size).map(Into::into), Ok)
                .map(Found::Board);
        }
        if line.plain_row().is_none() {
            return Ok(Found::Prose(line));
        }
        let has_id = line.label.is_some_and(|label| !label.is_heading);
        let mut grid = Grid::default();
        grid.push(line.rows.into_iter().next().expect("a plain row"));
        if !self.extend(&mut grid, flat_size, false)
            && let Some(listed) = self.list.entry(&grid.rows[0], (flat_size, goal, has_id), &mut self.queue)
        {
            return listed.map(Found::Board);
        }
        while self.extend(&mut grid, flat_size, true) {}
        let size = if grid.rows.len() == 1 { flat_size } else { size };
        assemble::board(grid.rows, size).map(|board| Found::Board(board.into()))
    }

    fn in_symbols(&mut self, size: Option<Size>, flat_size: Option<Size>) -> Option<Result<Board, Fault>> {
        let line = self.queue.peek(0)?;
        let [row] = &line.rows[..] else { return None };
        let is_packed_board = line.text.trim().len() >= 9 && row.filled() == 1;
        if is_packed_board || stands_alone(row, flat_size) {
            return None;
        }
        let (board, lines) = symbols::grid(&mut self.queue, size)?;
        self.queue.skip(lines);
        Some(board)
    }

    fn after_size_line(&mut self, line: usize, size: Size, may_be_partial: bool) -> Result<Found, Fault> {
        let next = self.queue.peek(0).ok_or((line, "no board follows this size".to_owned()))?;
        if next.opens("starting positions") {
            let heading = next.number;
            self.queue.take();
            return self.by_positions(heading, size).map(Found::Board);
        }
        let is_tiles = next.records.is_none() && next.label.is_none();
        let is_prose = next.rows.iter().all(Row::is_prose);
        let labelled = (may_be_partial && is_tiles).then(|| labelled::take(&mut self.queue, Some(size))).flatten();
        let board = match labelled.or_else(|| self.in_symbols(Some(size), Some(size)).filter(|_| is_tiles)) {
            Some(board) => board,
            None if !is_tiles || is_prose => return Ok(Found::Size(size)),
            None => {
                let mut grid = Grid::default();
                let mut first = self.queue.take().expect("it was seen");
                first.unpack(Some(size));
                first.rows.into_iter().for_each(|row| grid.push(row));
                while self.extend(&mut grid, Some(size), true) {}
                assemble::board(grid.rows, Some(size))
            }
        };
        board.map(|board| Found::Board(board.into()))
    }

    /// The number on a line, if it is alone and starts no board that is written a tile or a row of digits a line.
    fn lone_number(&mut self, line: &Line) -> Option<u64> {
        let is_lone =
            |line: &Line| line.plain_row().is_some_and(|row| row.filled() == 1 && row.cells[0].number().is_some());
        let number = line.rows.first().filter(|_| is_lone(line) && line.label.is_none())?.numbers().next()?;
        let digits = line.text.trim().len();
        let is_like_it = |next: &Line| match digits {
            ..=2 => is_lone(next) && next.text.trim().len() <= 3,
            _ => is_lone(next) && next.text.trim().len() <= digits,
        };
        let follows = |queue: &mut LineQueue, at| queue.peek(at).map(is_like_it);
        if digits > 7 || number == 0 {
            return None;
        }
        // A count may stand above a size line.
        let is_apart = !follows(&mut self.queue, 0)? || digits <= 2 && follows(&mut self.queue, 1) == Some(false);
        let next_is_row = digits > 2 && self.queue.peek(0).is_some_and(|next| next.text.trim().len() == digits);
        (is_apart && !next_is_row).then_some(number)
    }

    /// The size that a line such as `3` or `4 3` announces, if it is one.
    fn size_line(&mut self, line: &Line, wanted: Option<Size>) -> Result<Option<Size>, Fault> {
        if let Some(size) = line.text.trim().parse::<Size>().ok().filter(|size| size.width().min(size.height()) > 1) {
            let is_turned =
                self.queue.peek(0).and_then(Line::plain_row).is_some_and(|row| row.filled() == size.height());
            return Ok(Some(if is_turned { size.transposed() } else { size }));
        }
        let Some(row) = line
            .plain_row()
            .filter(|row| row.filled() <= 2 && row.cells[..row.filled()].iter().all(|cell| cell.number().is_some()))
            .filter(|row| row.numbers().all(|side| side <= Size::MAX_CELLS as u64 / 2))
        else {
            return Ok(None);
        };
        let sides: Vec<usize> = row.numbers().map(|side| side as usize).collect();
        let (first, second) = (sides[0], sides[sides.len() - 1]);
        if first.min(second) < 2 {
            return Ok(None);
        }
        let Some(next) = self.queue.peek(0) else { return Ok(None) };
        let width = next.plain_row().map_or(0, Row::filled);
        let fits = |side: usize| {
            width > sides.len() && (width == side || width + 1 == side && next.rows[0].cells.len() > width)
        };
        let (is_upright, is_turned) = (next.opens("starting positions") || fits(first), fits(second));
        let is_flat = Some(width) == first.checked_mul(second) && !self.starts_grid();
        let (width, height) = if is_upright || is_flat && first == second {
            (first, second)
        } else if is_turned {
            (second, first)
        } else if is_flat {
            // The line does not say which number is the width, and the list cannot show it.
            if wanted.is_some() {
                return Ok(wanted);
            }
            self.queue.take();
            let options = format!("option `size={first}x{second}` or option `size={second}x{first}`");
            return Err((line.number, format!("give this list's shape with {options}")));
        } else {
            return Ok(None);
        };
        let size = Size::new(width, height).map_err(|fault| (line.number, fault.to_string()))?;
        match wanted {
            Some(wanted) if wanted != size => {
                Err((line.number, format!("this board is {size}, and {wanted} was expected")))
            }
            _ => Ok(Some(size)),
        }
    }

    /// Whether the next two lines are rows of one board, so that a `2` above four numbers is a count and no size.
    fn starts_grid(&mut self) -> bool {
        let Some(first) = self.queue.peek(0).and_then(Line::plain_row).cloned() else { return false };
        let (wait, mut grid) = (!stands_alone(&first, None), Grid::default());
        grid.push(first);
        self.queue.peek_mut(1, wait).and_then(|line| line.plain_row()).is_some_and(|row| grid.takes(row, false))
    }

    /// Adds the next line to the grid if it belongs there. With `faulty`, also if it seems meant to.
    fn extend(&mut self, grid: &mut Grid, size: Option<Size>, faulty: bool) -> bool {
        let is_full = size.is_some_and(|size| grid.cells == size.cells());
        if grid.cells > Size::MAX_CELLS || is_full && grid.rows.len() == 1 {
            return false;
        }
        // Not waiting lets a program write one board and then read its answer.
        let may_be_whole = is_full || grid.rows.len() == 1 && stands_alone(&grid.rows[0], size);
        let Some(next) = self.queue.peek_mut(0, !may_be_whole) else { return false };
        if grid.rows[0].cells.len() > 1 {
            next.unpack(size);
        }
        let is_own = next.role().is_none_or(|role| !role.is_goal() && !role.is_start());
        let row = next.rows.first().filter(|_| next.rows.len() == 1 && is_own);
        let belongs = row.is_some_and(|row| grid.takes(row, faulty && !next.follows_gap && next.label.is_none()));
        if belongs {
            self.queue.take().into_iter().flat_map(|line| line.rows).for_each(|row| grid.push(row));
        }
        belongs
    }

    /// Ruml and Burns's form, which gives each tile's cell and not each cell's tile.
    fn by_positions(&mut self, heading: usize, size: Size) -> Result<ListedBoard, Fault> {
        let board = self.positions(heading, size);
        let goal = match self.queue.peek(0).filter(|line| line.opens("goal positions")).map(|line| line.number) {
            Some(heading) => {
                self.queue.take();
                self.positions(heading, size)
            }
            None => Err((heading, "the line \"goal positions:\" does not follow these positions".into())),
        };
        let listed = ListedBoard::from(board?);
        Ok(ListedBoard { goal: Some(goal?.into()), ..listed })
    }

    fn positions(&mut self, heading: usize, size: Size) -> Result<Board, Fault> {
        let mut cells = Vec::new();
        while cells.len() < size.cells() && self.queue.peek(0).is_some_and(|line| line.plain_row().is_some()) {
            cells.extend(self.queue.take().into_iter().flat_map(|line| line.rows).flat_map(|row| row.cells));
        }
        let inverse = assemble::board(vec![Row { line: heading, cells }], Some(size))?;
        Board::new(size, inverse.cells_by_tile()).map_err(|fault| (heading, fault.cause()))
    }
}

/// Rows on one line with an id before the first or a length after the last, as in `7 1 2 3/0 5 6/4 7 8 3`.
fn with_fields(rows: &[Row], size: Option<Size>) -> Option<ListedBoard> {
    let width = rows.iter().map(|row| row.cells.len()).min()?;
    let (has_id, has_length) = (rows[0].cells.len() > width, rows.last()?.cells.len() > width);
    // Of two rows, either may be the one that is mistyped.
    let mut rows = (rows.len() > 2 && (has_id || has_length)).then(|| rows.to_vec())?;
    let id = has_id.then(|| rows[0].cells.remove(0).to_string().trim_end_matches(')').into());
    let length = if has_length { Some(rows.last_mut()?.cells.pop()?.number()?) } else { None };
    let has_blank = rows.iter().flat_map(Row::numbers).any(|number| number == 0);
    Some(ListedBoard { id, length, ..assemble::board(rows, size).ok().filter(|_| has_blank)?.into() })
}

/// Whether a row is far more likely a flat board, perhaps with a few other fields, than the first row of a grid.
fn stands_alone(row: &Row, size: Option<Size>) -> bool {
    let count = row.cells.len();
    let is_compact = || row.numbers().filter(|&number| number <= count as u64).count() >= count.isqrt().pow(2) - 1;
    let has_blank = || row.numbers().any(|number| number == 0) || row.filled() < count;
    let is_shuffled_square = || is_square(count) && !row.numbers().is_sorted();
    size.is_some_and(|size| count >= size.cells())
        || count >= 9 && is_compact() && (has_blank() || is_shuffled_square())
}
