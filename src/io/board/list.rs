//! Research lists, which have a board a line between other fields.

use super::{
    Goal, Layout, ListedBoard,
    assemble::{self, Fault, first_stray, is_square},
    lines::{Line, LineQueue},
    row::{Cell, Row},
};
use crate::{Board, Size, io::tokens::quoted};

/// One more could be a second board.
const MAX_TRAILING_FIELDS: usize = 8;
/// How far to look for a line that can be read in only one way.
const LINES_AHEAD: usize = 8;

pub(super) struct List {
    layout: Layout,
    /// The number of fields in the last entry, and where its tiles start. A line with as many is an entry too, even a
    /// faulty one.
    last: Option<(usize, usize)>,
    /// The first line from which fields after the tiles were left out on no one's word.
    pub guessed_at: Option<usize>,
}

/// A line's fields, and the size that its board must have if it is an entry.
struct Fields<'a> {
    cells: Vec<&'a Cell>,
    size: Size,
    size_is_given: bool,
}

impl<'a> Fields<'a> {
    fn new(row: &'a Row, given: Option<Size>) -> Option<Self> {
        let cells: Vec<&Cell> = row.cells.iter().filter(|cell| **cell != Cell::Empty).collect();
        let side = cells.len().checked_sub(1)?.isqrt();
        let size = given.or(Size::new(side, side).ok().filter(|_| side > 2 && !is_square(cells.len())))?;
        (cells.len() > size.cells()).then_some(Self { cells, size, size_is_given: given.is_some() })
    }

    /// Where the tiles start if an id comes first. It may be several words.
    fn after_id(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.number().is_none()).count().max(1)
    }

    fn has_room_at(&self, start: usize) -> bool {
        self.cells.len().checked_sub(start + self.size.cells()).is_some_and(|rest| rest <= MAX_TRAILING_FIELDS)
    }

    fn holds_board_at(&self, start: usize) -> bool {
        self.has_room_at(start) && holds_board(&self.cells[start..start + self.size.cells()])
    }

    /// Whether the other fields carry on from the tiles, so that the line may be a board of another shape.
    fn may_be_all_tiles(&self, start: usize) -> bool {
        let (cells, count) = (self.size.cells(), self.cells.len());
        let mut others = self.cells[..start].iter().chain(&self.cells[start + cells..]);
        let has_shape = (2..=count.isqrt()).any(|side| count.is_multiple_of(side));
        let largest = if count > cells + 1 { count } else { cells };
        !self.size_is_given
            && (has_shape || count > cells + 1)
            && others.all(|cell| cell.number().is_some_and(|number| (cells as u64..=largest as u64).contains(&number)))
    }

    /// The places at which the tiles can start.
    fn starts(&self) -> Vec<usize> {
        [self.after_id(), 0].into_iter().filter(|&start| self.holds_board_at(start)).collect()
    }

    fn only_start(&self) -> Option<usize> {
        if let [start] = self.starts()[..] { Some(start).filter(|&start| !self.may_be_all_tiles(start)) } else { None }
    }

    fn board(&self, start: usize, line: usize) -> Result<Board, Fault> {
        let cells = self.cells[start..start + self.size.cells()].iter().map(|&cell| cell.clone()).collect();
        assemble::board(vec![Row { line, cells }], Some(self.size))
    }

    /// Whether the field after leading tiles is large enough to be their distance from a goal.
    fn may_end_in_length(&self, goal: Option<&Goal>) -> bool {
        let (Ok(board), Some(length)) = (self.board(0, 0), self.cells[self.size.cells()].number()) else {
            return false;
        };
        let goals = Goal::NAMED.iter().chain(goal).filter_map(|goal| goal.board(self.size).ok());
        goals.filter(|goal| board.can_reach(goal)).any(|goal| {
            let (here, home) = (board.cells_by_tile(), goal.cells_by_tile());
            let distances =
                here.iter().zip(home).skip(1).map(|(&here, home)| self.size.distance(here as usize, home as usize));
            distances.sum::<usize>() as u64 <= length
        })
    }

    fn listed(&self, start: usize, length_at: usize, line: usize) -> Result<ListedBoard, Fault> {
        let mut listed = ListedBoard::from(self.board(start, line)?);
        let id: Vec<String> = self.cells[..start.min(self.after_id())].iter().map(ToString::to_string).collect();
        listed.id = (start > 0).then(|| id.join(" ").trim_end_matches(':').into());
        listed.length = self.cells.get(length_at).and_then(|cell| cell.number());
        for word in self.cells[start + self.size.cells()..].iter().filter(|cell| cell.number().is_none()) {
            let word = word.to_string();
            match Goal::named(word.rsplit(['=', ':']).next().unwrap_or_default()) {
                Some(goal) => listed.goal = Some(goal),
                None if word.to_lowercase().contains("goal") => {
                    return Err((line, format!("{} after the tiles names no goal; use option `goal`", quoted(&word))));
                }
                None => {}
            }
        }
        Ok(listed)
    }
}

fn holds_board(cells: &[&Cell]) -> bool {
    cells
        .iter()
        .map(|cell| cell.number())
        .collect::<Option<Vec<u64>>>()
        .is_some_and(|tiles| first_stray(&tiles).is_none())
}

impl List {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, last: None, guessed_at: None }
    }

    /// The entry on a line that has more fields than tiles, if it is one. With `has_id`, a label gave the id.
    pub(super) fn entry(
        &mut self,
        row: &Row,
        (size, goal, has_id): (Option<Size>, Option<&Goal>, bool),
        queue: &mut LineQueue,
    ) -> Option<Result<ListedBoard, Fault>> {
        let count = row.filled();
        if let Some(fields) =
            own_size(row).filter(|_| size.is_none_or(|size| count > size.cells()) && self.layout != Layout::TilesFirst)
        {
            return Some(fields.listed(4, 3, row.line));
        }
        let fields = Fields::new(row, size)?;
        let starts = fields.starts();
        let start = match (self.layout, self.last) {
            _ if has_id => starts.into_iter().find(|&start| start == 0 && !fields.may_be_all_tiles(0))?,
            (Layout::IdFirst, _) => fields.after_id(),
            (Layout::TilesFirst, _) => 0,
            (_, Some((fields, start))) if fields == count || starts.len() > 1 && starts.contains(&start) => start,
            _ if starts.is_empty() => return None,
            _ => match fields
                .only_start()
                .or_else(|| start_of_next(count, size, queue).filter(|start| starts.contains(start)))
            {
                Some(start) => start,
                None if fields.may_be_all_tiles(starts[0]) => {
                    let layout = if starts[0] == 0 { Layout::TilesFirst } else { Layout::IdFirst };
                    let other = format!(
                        "or, if it is a {} board with other fields, give option `layout={layout}`",
                        fields.size
                    );
                    return Some(Err((row.line, format!("{}; {other}", assemble::not_square(count)))));
                }
                None if fields.may_end_in_length(goal) => {
                    let cause = "this may be an id and then the tiles, or the tiles and then a length; give option \
                                 `layout=id-first` or option `layout=tiles-first`";
                    return Some(Err((row.line, cause.into())));
                }
                None => starts[0],
            },
        };
        if !fields.has_room_at(start) {
            return None;
        }
        if start == 0 && !has_id && self.layout != Layout::TilesFirst && self.last.is_none_or(|(_, start)| start > 0) {
            self.guessed_at = Some(row.line);
        }
        self.last = Some((count, start));
        Some(fields.listed(start, start + fields.size.cells(), row.line))
    }
}

/// Where the tiles start in the first of the next lines that has as many fields and leaves no doubt.
fn start_of_next(count: usize, size: Option<Size>, queue: &mut LineQueue) -> Option<usize> {
    (0..LINES_AHEAD).find_map(|at| {
        let row = queue.peek_mut(at, false).map(|line| &*line).and_then(Line::plain_row)?;
        Fields::new(row, size).filter(|_| row.filled() == count)?.only_start()
    })
}

/// Lists of several sizes give each board's id, width, height and length before its tiles.
fn own_size(row: &Row) -> Option<Fields<'_>> {
    let cells: Vec<&Cell> = row.cells.iter().filter(|cell| **cell != Cell::Empty).collect();
    let size = Size::new(cells.get(1)?.number()? as usize, cells.get(2)?.number()? as usize).ok()?;
    let is_entry =
        size.cells() > 1 && size.cells() + 4 == cells.len() && holds_board(&cells[4..]) && !holds_board(&cells);
    is_entry.then_some(Fields { cells, size, size_is_given: true })
}
