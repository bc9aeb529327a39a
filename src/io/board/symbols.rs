//! Boards whose cells are not all numbers: letters, hex digits, or any sign for the blank, a space and `#` included.
//!
//! A title, a header or a comment can look like a row of these, so such a reading counts only if it makes a board.

use super::{
    assemble::{self, Fault, is_square},
    lines::{Line, LineQueue},
    row::{self, Cell, Row},
};
use crate::{Board, Size};
use std::ops::Range;

/// Wider grids are written by programs, in numbers.
const MAX_WIDTH: usize = 64;
/// The longest line that is tried.
pub(super) const MAX_BYTES: usize = 8 * MAX_WIDTH;

/// The rows of a whole board that is written on one line in this way, in numbers.
pub(super) fn on_one_line(text: &str, line: usize, size: Option<Size>) -> Option<Vec<Row>> {
    let text = Some(text.trim().trim_matches(['"', '\'', ',', ';'])).filter(|text| text.len() <= MAX_BYTES)?;
    let packed = |parts: &mut dyn Iterator<Item = &str>| parts.map(|part| characters(part, line)).collect();
    // `123 456 780` has rows, and `1234 5678` a blank.
    let readings: [&dyn Fn() -> Vec<Row>; 3] =
        [&|| row::split(text, line), &|| packed(&mut text.split('/')), &|| packed(&mut text.split_whitespace())];
    readings.into_iter().find_map(|reading| {
        let rows = reading();
        let (width, cells) = (rows.first()?.cells.len(), rows.iter().flat_map(|row| &row.cells));
        let count = cells.clone().count();
        // Anything shorter may be the first row of a grid, and letters with no blank may be a header.
        let is_whole = count >= 9 || rows.len() > 1 && width > 1 || size.is_some_and(|size| size.cells() == count);
        let has_blank = cells.clone().any(|cell| cell.letter().is_none() || cell.number() == Some(0));
        let is_even = rows.iter().all(|row| row.cells.len() == width);
        let numbers = assemble::permutation(cells).filter(|_| is_whole && has_blank && is_even)?;
        Some(
            numbers
                .chunks(width)
                .map(|row| Row { line, cells: row.iter().copied().map(Cell::Number).collect() })
                .collect(),
        )
    })
}

/// A cell for each character.
pub(super) fn characters(text: &str, line: usize) -> Row {
    let cell = |mark: char| if mark == ' ' { Cell::Empty } else { Cell::new(mark.encode_utf8(&mut [0; 4])) };
    Row { line, cells: text.chars().map(cell).collect() }
}

/// The grid at the front of the queue, if it is written in this way, and the number of lines that it takes.
pub(super) fn grid(queue: &mut LineQueue, size: Option<Size>) -> Option<(Result<Board, Fault>, usize)> {
    let is_one_token =
        |line: &Line| (3..=6).contains(&line.text.trim().len()) && line.rows.iter().all(|row| row.filled() == 1);
    let is_packed = (0..2).any(|at| queue.peek(at).is_some_and(is_one_token));
    let modes = [(false, true), (false, false), (true, true), (true, false)];
    let mut modes = modes.into_iter().filter(|&(packed, _)| is_packed || !packed);
    modes.find_map(|(packed, hash_is_blank)| Trial { packed, hash_is_blank }.read(queue, size))
}

/// One way to read the lines.
#[derive(Clone, Copy)]
struct Trial {
    /// Each character is a cell.
    packed: bool,
    hash_is_blank: bool,
}

impl Trial {
    fn read(self, queue: &mut LineQueue, size: Option<Size>) -> Option<(Result<Board, Fault>, usize)> {
        let mut width_at =
            |at| queue.peek(at).and_then(|line| self.row(line, self.hash_is_blank)).map(|row| row.1.cells.len());
        let first = width_at(0)?;
        let width = if !self.hash_is_blank && width_at(1) == Some(first + 1) { first + 1 } else { first };
        let (mut rows, mut texts, mut lines, mut has_hash) = (Vec::<Row>::new(), Vec::new(), 0, false);
        let mut has_short_row = self.hash_is_blank;
        for at in 0..2 * MAX_WIDTH {
            let is_whole = size.is_some_and(|size| size.height() == rows.len());
            let Some(line) = queue.peek_any(at, !is_whole) else { break };
            let repeats = |row: &Row| {
                let is_known = |cell: &&Cell| rows.iter().any(|earlier| earlier.cells.contains(cell));
                row.cells.iter().filter(is_known).count()
            };
            let hashed = self.row(line, true).filter(|_| self.hash_is_blank && !has_hash && line.with_hash.is_some());
            let hashed = hashed.filter(|(_, row)| row.cells.len() == width && repeats(row) == 0);
            if hashed.is_none() && line.is_comment() {
                continue;
            }
            has_hash |= hashed.is_some();
            let Some((text, row)) = hashed.or_else(|| self.row(line, false)) else { break };
            let is_short = row.cells.len() + 1 == width && !std::mem::replace(&mut has_short_row, true);
            // A row with a slip in it must not leave the rows above to pass for a smaller board.
            let may_repeat = if rows.len() < width && !line.follows_gap { width / 2 } else { 0 };
            if row.cells.len() != width && !is_short || repeats(&row) > may_repeat {
                break;
            }
            rows.push(row);
            texts.push(text);
            lines = at + 1;
        }
        if rows.len() < 2 || width < 2 || has_hash != self.hash_is_blank {
            return None;
        }
        let short = rows.iter().position(|row| row.cells.len() < width);
        if let Some(short) = short {
            let column = self.missing_column(&texts, short).filter(|&column| column < width)?;
            rows[short].cells.insert(column, Cell::Number(0));
        }
        let cells = || rows.iter().flat_map(|row| &row.cells);
        let letters = cells().filter_map(Cell::letter).count();
        let has_blank = cells().any(|cell| cell.number() == Some(0) || *cell == Cell::Empty);
        let has_symbol = cells().any(|cell| matches!(cell, Cell::Symbol(_)));
        let is_alphabet = rows[0].cells.iter().map(Cell::letter).eq((1..=width as u64).map(Some));
        let is_header = is_alphabet && letters == width && cells().any(|cell| cell.number() > Some(0));
        let all_letters_fill_a_square = is_square(letters) && letters == cells().count();
        if is_header
            || !has_symbol && short.is_none()
            || letters == cells().count() && !has_blank && !all_letters_fill_a_square
        {
            return None;
        }
        let is_meant = has_blank && rows.len() == width && 2 * letters > cells().count();
        Some(assemble::board(rows, size)).filter(|board| board.is_ok() || is_meant).map(|board| (board, lines))
    }

    fn row(self, line: &Line, with_hash: bool) -> Option<(String, Row)> {
        let text = line.with_hash.as_ref().filter(|_| with_hash).unwrap_or(&line.text);
        if text.len() > MAX_BYTES || line.records.is_some() {
            return None;
        }
        let mut rows = match self.packed {
            true => vec![characters(&text.replace(' ', ""), line.number)],
            false => row::split(text, line.number),
        };
        let row = rows.pop().filter(|row| rows.is_empty() && row.cells.len() <= MAX_WIDTH)?;
        Some((text.clone(), row))
    }

    /// The column in which the row `short` has only spaces, where the layout shows that for certain.
    fn missing_column(self, texts: &[String], short: usize) -> Option<usize> {
        let spans = |text: &str| {
            let mut spans: Vec<Range<usize>> = Vec::new();
            for (at, _) in text.chars().enumerate().filter(|(_, mark)| !mark.is_whitespace()) {
                match spans.last_mut() {
                    Some(span) if span.end == at && !self.packed => span.end += 1,
                    _ => spans.push(at..at + 1),
                }
            }
            spans
        };
        let own = spans(&texts[short]);
        let full = || texts.iter().enumerate().filter(|&(at, _)| at != short).map(|(_, text)| spans(text));
        let merge = |a: Vec<Range<usize>>, b: Vec<Range<usize>>| {
            a.iter().zip(b).map(|(a, b)| a.start.min(b.start)..a.end.max(b.end)).collect()
        };
        let columns = full().reduce(merge).filter(|columns| columns.len() == own.len() + 1)?;
        let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        let missing = (0..columns.len()).find(|&at| !own.iter().any(|span| overlap(span, &columns[at])))?;
        let others = columns.iter().enumerate().filter(|&(at, _)| at != missing);
        let is_aligned = others.zip(&own).all(|((_, column), span)| overlap(column, span));
        // A web page runs spaces together, and so makes a blank anywhere look like one at the end of its row.
        let spaces_are_kept =
            texts.iter().any(|text| text.trim_end().starts_with(' ') || text.trim_end().contains("  "));
        let is_written = texts[short].chars().count() >= columns[missing].end;
        (is_aligned && (is_written || spaces_are_kept)).then_some(missing)
    }
}
