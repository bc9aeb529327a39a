//! Research lists, which have a board a line between other fields.

use super::{
    ListedBoard,
    assemble::{self, Fault, first_stray, is_square},
    row::{Cell, Row},
};
use crate::Size;

#[derive(Default)]
pub(super) struct List {
    /// The number of fields in the last entry. A line with as many is an entry too, even a faulty one.
    fields: Option<usize>,
}

impl List {
    /// A line of a research list: an id, the tiles, then perhaps a length and more.
    pub(super) fn entry(&mut self, row: &Row, size: Option<Size>) -> Option<Result<ListedBoard, Fault>> {
        let fields: Vec<&Cell> = row.cells.iter().filter(|cell| **cell != Cell::Empty).collect();
        let numbers = |range: std::ops::Range<usize>| {
            fields.get(range)?.iter().map(|cell| cell.number()).collect::<Option<Vec<u64>>>()
        };
        let holds_board = |start: usize, cells: usize| {
            numbers(start..start + cells).is_some_and(|tiles| first_stray(&tiles).is_none())
        };
        let count = fields.len();
        let in_list = self.fields == Some(count);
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
        self.fields = Some(count);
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
        Some(assemble::board(vec![tiles], Some(size)).map(|board| ListedBoard { board, id, goal: None, length }))
    }
}
