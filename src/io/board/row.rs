//! One line of text, cut into cells.

use crate::{Size, io::tokens::whole_number};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    /// 0 for the usual ways of writing the blank.
    Number(u64),
    /// Nothing between two separators: the blank, or a spreadsheet's padding.
    Empty,
    /// Any other single character. The rest of the board shows whether it is a tile or the blank.
    Symbol(char),
    Word(Box<str>),
}

impl Cell {
    pub(super) fn new(token: &str) -> Self {
        let mut marks = token.chars();
        match (whole_number(token), token, marks.next().filter(|_| marks.next().is_none())) {
            (Some(number), ..) => Self::Number(number),
            (_, "", _) => Self::Empty,
            (_, "_" | "__" | "-" | "--" | "." | ".." | "*" | "**" | "null" | "None", _) => Self::Number(0),
            (_, _, Some(symbol)) => Self::Symbol(symbol),
            _ => Self::Word(token.into()),
        }
    }

    pub(super) fn number(&self) -> Option<u64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Symbol('x' | 'X') => Some(0),
            _ => None,
        }
    }

    /// A letter's place in the alphabet, from 1.
    pub(super) fn letter(&self) -> Option<u64> {
        if let Self::Symbol(symbol) = self { Some(u64::from(symbol.to_digit(36)?) - 9) } else { None }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Empty => Ok(()),
            Self::Symbol(symbol) => symbol.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
}

impl Row {
    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> + Clone {
        self.cells.iter().filter_map(Cell::number)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| **cell != Cell::Empty).count()
    }

    pub(super) fn words(&self) -> usize {
        self.filled() - self.numbers().count()
    }

    /// Mostly words: a title, a header, or nonsense.
    pub(super) fn is_prose(&self) -> bool {
        2 * self.numbers().count() <= self.filled()
    }
}

/// Whether a text has only numbers, spaces and slashes, as nearly every line of a long list has.
pub(super) fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'/'))
}

/// Whether a short text has a number of three digits or more, which may be cells without separators.
pub(super) fn may_be_packed(text: &str) -> bool {
    text.len() <= 40 && text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_digit))
}

/// The rows on a line: several if it is a whole board in slash or semicolon form.
pub(super) fn split(text: &str, line: usize) -> Vec<Row> {
    let cleaned;
    let mut text = text;
    if !is_plain(text) || text.contains("//") {
        let unquoted = text.replace(['"', '\'', '`', '\u{feff}', '\u{200b}'], "");
        cleaned = unquoted.replace(['│', '┃', '║'], "|").replace("//", "/");
        text = &cleaned;
    }
    let semicolons_end_rows = text.split(';').any(|part| part.trim().contains([',', ' ', '\t']));
    // The slash in a missing value, `n/a` or `#DIV/0!`, ends no row.
    let slashes_end_rows = !["n/a", "N/A", "#DIV/"].iter().any(|missing| text.contains(missing));
    let ends_row = |mark| mark == '/' && slashes_end_rows || mark == ';' && semicolons_end_rows;
    let parts = text.trim_end_matches([' ', '/']).split(ends_row);
    let mut rows: Vec<Row> = parts.map(|part| Row { line, cells: cells(part) }).collect();
    rows.pop_if(|row| row.filled() == 0);
    rows
}

fn cells(text: &str) -> Vec<Cell> {
    let text = text.trim_matches(' ');
    let text = text.strip_prefix('|').map_or(text, |framed| framed.strip_suffix('|').unwrap_or(framed));
    if let Some(separator) = [',', ';', '\t', '|'].into_iter().find(|&separator| text.contains(separator)) {
        let field = |field: &str| match field.trim() {
            "" => vec![Cell::Empty],
            field => field.split_whitespace().map(Cell::new).collect(),
        };
        return text.split(separator).flat_map(field).collect();
    }
    let is_dashed = text.contains('-') && text.split('-').all(|part| Cell::new(part).number().is_some());
    if is_dashed { text.split('-').map(Cell::new).collect() } else { text.split_whitespace().map(Cell::new).collect() }
}

/// Whether a line only draws the frame of a table, as `+---+---+` and `|---|:-:|` do.
pub(super) fn is_rule(text: &str) -> bool {
    let is_stroke = |mark: char| "-+=|: ".contains(mark) || ('\u{2500}'..='\u{257f}').contains(&mark);
    text.chars().all(is_stroke)
        && ["--", "==", "─", "━", "═", ":-"].iter().any(|stroke| text.contains(stroke))
        && text.trim().len() > 2
}

/// Whether a line has more cells than any board. Cutting it up would take many times its length in memory.
pub(super) fn is_past_the_limit(text: &str) -> bool {
    // A research list has a few fields beside the tiles.
    const MOST_FIELDS: usize = Size::MAX_CELLS + 4;
    text.len() > MOST_FIELDS && {
        let marks = text.bytes().filter(|byte| b",;|/\t-".contains(byte)).count();
        let mut words = text
            .split(|mark: char| mark.is_whitespace() || ",;|/[](){}".contains(mark))
            .filter(|word| !word.is_empty());
        marks > MOST_FIELDS || words.nth(MOST_FIELDS).is_some()
    }
}

/// Cuts the separator-free rows of `text`, if that is what they are, into cells.
pub(super) fn unpack_rows(rows: &mut Vec<Row>, text: &str, size: Option<Size>) {
    let Some(line) = rows.first().map(|row| row.line).filter(|_| rows.iter().all(|row| row.filled() == 1)) else {
        return;
    };
    let tokens = text.split('/').map(|token| token.trim_matches([' ', '\t', '"', ',', ';']));
    if let Some(unpacked) = tokens.map(|token| unpack(token, size.map(Size::cells))).collect::<Option<Vec<_>>>() {
        *rows = unpacked.into_iter().map(|cells| Row { line, cells }).collect();
    }
}

/// A board or row written without separators, a character a cell: `123_56478` or `0x123456789abc0def`.
fn unpack(token: &str, cells: Option<usize>) -> Option<Vec<Cell>> {
    let hex = token.strip_prefix("0x").or(token.strip_prefix("0X")).filter(|digits| digits.len() <= 16);
    let digits = hex.unwrap_or(token);
    let radix = if hex.is_some() || digits.len() > 10 { 16 } else { 10 };
    let cell =
        |mark: char| mark.to_digit(radix).map(u64::from).or("_xX-.*".contains(mark).then_some(0)).map(Cell::Number);
    let mut unpacked: Vec<Cell> =
        digits.chars().map(cell).collect::<Option<_>>().filter(|_| (3..=16).contains(&digits.len()))?;
    // As a number, it loses a leading blank.
    let short_by_one = cells.map_or([8, 15].contains(&digits.len()), |cells| cells == digits.len() + 1);
    if hex.is_some() && short_by_one && !unpacked.contains(&Cell::Number(0)) {
        unpacked.insert(0, Cell::Number(0));
    }
    Some(unpacked)
}
