//! Boards and goals that repeat a label or have free cells.
//!
//! The other readers tell where a board ends by its tiles being all different. These are told by their shape alone, and
//! are tried only where the goal may be partial.

use super::{
    assemble::{self, Fault, is_square},
    lines::{Line, LineQueue},
    literal,
    row::{self, Cell, Row},
    symbols,
};
use crate::{Board, Size, io::tokens::quoted};

/// Stands in for the star, which the other readers take for the blank.
const FREE_MARK: char = '?';

fn rows_of(text: &str, line: usize) -> Vec<Row> {
    let text = text.trim().replace('*', &FREE_MARK.to_string());
    let list = literal::opens(&text).then(|| literal::parse(&text.replace('\n', " "))).flatten();
    let text = list.map_or_else(|| text.replace('\n', "/"), |list| literal::as_line(&list));
    let tokens: Vec<&str> = text.split('/').map(|token| token.trim_matches([' ', '\t', '"', ',', ';'])).collect();
    let is_like_first = |token: &&str| token.len() == tokens[0].len() && !token.contains([' ', '\t', ',', ';', '|']);
    match tokens.iter().all(is_like_first) && tokens[0].len() > 1 {
        true => tokens.iter().map(|token| symbols::characters(token, line)).collect(),
        false => row::split(&text, line),
    }
}

/// The board in a text, if it repeats a label or has free cells. A fault counts only where the text has several stars.
pub(super) fn in_text(text: &str, line: usize, size: Option<Size>) -> Option<Result<Board, Fault>> {
    let mut rows = rows_of(text, line);
    let has_stars = rows.iter().flat_map(|row| &row.cells).filter(|cell| is_free(cell)).nth(1).is_some();
    rows.first()?;
    assemble::drop_padding(&mut rows, size);
    let board = labels(&rows).and_then(|labels| {
        let shape = assemble::shape(&rows, size, labels.contains(&0))?;
        Board::with_labels(shape, labels).map_err(|fault| (line, fault.cause()))
    });
    Some(board).filter(|board| board.as_ref().map_or(has_stars, |board| !board.is_permutation()))
}

fn is_free(cell: &Cell) -> bool {
    matches!(cell, Cell::Symbol(FREE_MARK))
        || matches!(cell, Cell::Word(word) if word.chars().all(|mark| mark == FREE_MARK))
}

/// A digit or a letter of another script is none: it was meant as a label.
fn is_sign(cell: &Cell) -> bool {
    matches!(cell, Cell::Empty) || matches!(cell, Cell::Symbol(mark) if !mark.is_alphanumeric())
}

/// Whether a grid goes on after an empty line: it has no cell for the blank yet, or it and the next row are a goal's.
fn crosses_gap(texts: &[String], next: &str) -> bool {
    let rows = rows_of(&texts.join("/"), 0);
    let cells = || rows.iter().flat_map(|row| &row.cells);
    cells().all(|cell| matches!(cell, Cell::Number(1..)))
        || cells().filter(|cell| is_free(cell)).count() > 1 && next.contains('*')
}

/// Whether the first line is letters above numbers, as a spreadsheet names its columns.
fn has_header(texts: &[String]) -> bool {
    let cells = |texts: &[String]| rows_of(&texts.join("/"), 0).into_iter().flat_map(|row| row.cells);
    cells(&texts[..1]).all(|cell| cell.letter().is_some())
        && cells(&texts[1..]).all(|cell| cell.letter().is_none())
        && cells(&texts[1..]).any(|cell| cell.number() > Some(0))
}

/// Letters count as they do on any board: on from 9 beside numbers, and else from 1. Any other sign is the blank.
fn labels(rows: &[Row]) -> Result<Vec<u32>, Fault> {
    let cells = || rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row.line, cell)));
    let before_a = if cells().any(|(_, cell)| matches!(cell, Cell::Number(1..))) { 9 } else { 0 };
    let label = |(line, cell): (usize, &Cell)| match cell.number().or(cell.letter().map(|letter| before_a + letter)) {
        _ if is_free(cell) => Ok(Board::ANY),
        Some(number) if number <= Size::MAX_CELLS as u64 => Ok(number as u32),
        None if is_sign(cell) => Ok(0),
        _ => Err((line, format!("{} is not a label", quoted(&cell.to_string())))),
    };
    cells().map(label).collect()
}

/// Takes the board at the front of the queue, if it is of this kind. `size` is also the shape of a flat list.
pub(super) fn take(queue: &mut LineQueue, size: Option<Size>) -> Option<Result<Board, Fault>> {
    let is_tiles = |line: &&Line| line.records.is_none() && !line.rows.is_empty();
    let first = queue.peek(0).filter(is_tiles)?;
    let (line, mut texts) = (first.number, vec![first.text.clone()]);
    if let [row] = &rows_of(&first.text, line)[..] {
        let (width, has_blank) = (row.filled(), row.numbers().any(|number| number == 0));
        let is_flat = size.map_or(has_blank && width >= 9 && is_square(width), |size| width >= size.cells());
        let height = if is_flat { 1 } else { size.map_or(Board::MAX_PARTIAL_CELLS, Size::height) };
        while texts.len() < height
            && let Some(next) =
                queue.peek_mut(texts.len(), size.is_some() || width < 9).map(|line| &*line).filter(is_tiles)
            && next.label.is_none()
            && (size.is_some() || !next.follows_gap || crosses_gap(&texts, &next.text))
            && matches!(&rows_of(&next.text, line)[..], [next] if next.cells.len() == row.cells.len())
        {
            texts.push(next.text.clone());
        }
    }
    let board = in_text(&texts[usize::from(has_header(&texts))..].join("/"), line, size)?;
    texts.iter().for_each(|_| drop(queue.take()));
    Some(board)
}
