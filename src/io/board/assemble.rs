//! From rows of cells to a board, with errors that name the line and the token.

use super::row::{Cell, Row};
use crate::{Board, Size, io::tokens::quoted};
use bitvec::bitvec;

const BLANK_WORDS: [&str; 12] =
    ["-1", "blank", "empty", "space", "gap", "hole", "none", "null", "nil", "nan", "xx", "[]"];

/// A line number, and what is wrong there.
pub(super) type Fault = (usize, String);

/// A board from its rows. A single row or column is a flat list, whose shape is `size` or else a square.
pub(super) fn board(mut rows: Vec<Row>, size: Option<Size>) -> Result<Board, Fault> {
    let line = rows[0].line;
    drop_padding(&mut rows, size);
    let numbers = numbers(&rows)?;
    let shape = shape(&rows, size, numbers.contains(&0))?;
    let (numbers, width) = (with_blank(numbers), rows[0].cells.len());
    let tiles = numbers.iter().map(|&number| number as u32).collect();
    Board::new(shape, tiles)
        .map_err(|fault| (first_stray(&numbers).map_or(line, |at| rows[at / width].line), fault.cause()))
}

/// The size of the board that these rows make.
pub(super) fn shape(rows: &[Row], size: Option<Size>, has_blank: bool) -> Result<Size, Fault> {
    let (line, width) = (rows[0].line, rows[0].cells.len());
    let count = rows.iter().map(|row| row.cells.len()).sum::<usize>();
    let is_column = width == 1 && rows.len() == count;
    let is_flat = rows.len() == 1 || is_column && rows[1].line != line;
    if let Some((at, row)) = rows.iter().enumerate().find(|(_, row)| row.cells.len() != width) {
        let hint = if row.cells.len().abs_diff(width) == 1 && !has_blank {
            "; if the blank is left out, write it as 0"
        } else {
            ""
        };
        return Err((row.line, format!("row {} has {} cells, and row 1 has {width}{hint}", at + 1, row.cells.len())));
    }
    let drawn = Size::new(width, rows.len()).map_err(|fault| (line, fault.to_string()))?;
    Ok(match size {
        Some(size) if is_flat && size.cells() == count || size == drawn => size,
        Some(size) if is_flat => {
            return Err((line, format!("a {size} board has {} cells, and this has {count}", size.cells())));
        }
        Some(size) => return Err((line, format!("this board is {drawn}, and {size} was expected"))),
        None if !is_flat => drawn,
        None if is_square(count) && count > 1 => Size::new(count.isqrt(), count.isqrt()).unwrap_or(drawn),
        None if count == 1 => return Err((line, "a lone number is neither a board nor the size of the next".into())),
        None => return Err((line, not_square(count))),
    })
}

/// The number in each cell, or the first cell that holds none.
fn numbers(rows: &[Row]) -> Result<Vec<u64>, Fault> {
    let cells = || rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row.line, cell)));
    if cells().any(|(_, cell)| matches!(cell, Cell::Symbol(_) | Cell::Word(_))) {
        let cells = cells().map(|(_, cell)| cell);
        let is_lettered = || 2 * cells.clone().filter_map(Cell::letter).count() > cells.clone().count();
        if let Some(numbers) =
            permutation(cells.clone()).or_else(|| as_letters(cells.clone()).filter(|_| is_lettered()))
        {
            return Ok(numbers);
        }
    }
    let number = |(line, cell): (usize, &Cell)| match cell.number() {
        Some(number) if number > Size::MAX_CELLS as u64 => Err((line, format!("{number} is too large to be a tile"))),
        None if *cell != Cell::Empty => Err((line, format!("{} is not a tile", quoted(&cell.to_string())))),
        number => Ok(number.unwrap_or(0)),
    };
    cells().map(number).collect()
}

/// The tiles, if some reading of the cells gives each tile once and one blank.
pub(super) fn permutation<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> Option<Vec<u64>> {
    // Where every tile is there, the one cell left can only be the blank.
    let with_any_blank = |cell: &Cell| match cell {
        Cell::Word(word) => BLANK_WORDS.contains(&word.to_lowercase().as_str()).then_some(0),
        other => Some(other.number().unwrap_or(0)),
    };
    let sound = |numbers: Vec<u64>| Some(with_blank(numbers)).filter(|numbers| first_stray(numbers).is_none());
    cells.clone().map(with_any_blank).collect::<Option<_>>().and_then(sound).or_else(|| sound(as_letters(cells)?))
}

/// Letters as tiles. They carry on from 9 as hex digits do, or start from 1 where no tile is a number.
fn as_letters<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> Option<Vec<u64>> {
    let before_a = if cells.clone().any(|cell| matches!(cell, Cell::Number(1..))) { 9 } else { 0 };
    let has_blank = cells.clone().any(|cell| cell.letter().is_none() && cell.number().unwrap_or(0) == 0);
    let number = |cell: &Cell| match (cell, cell.letter()) {
        (Cell::Word(_), _) => None,
        (Cell::Symbol('x' | 'X'), _) if !has_blank => Some(0),
        (_, Some(letter)) => Some(before_a + letter),
        _ => Some(cell.number().unwrap_or(0)),
    };
    // Columns headed `a,b,c` above a board whose largest tile is its blank would otherwise make a larger board.
    cells.map(number).collect::<Option<Vec<u64>>>().filter(|numbers| before_a == 0 || numbers.contains(&0))
}

/// Where there is no 0, the number of cells is the blank.
fn with_blank(mut numbers: Vec<u64>) -> Vec<u64> {
    let count = numbers.len() as u64;
    if !numbers.contains(&0) {
        numbers.iter_mut().filter(|number| **number == count).for_each(|number| *number = 0);
    }
    numbers
}

/// Removes the empty cells that a spreadsheet puts around a table, but not one that stands for the blank.
pub(super) fn drop_padding(rows: &mut [Row], size: Option<Size>) {
    let is_filled = |cell: &Cell| *cell != Cell::Empty;
    let mut start = rows.iter().filter_map(|row| row.cells.iter().position(is_filled)).min().unwrap_or(0);
    let mut end = rows.iter().filter_map(|row| row.cells.iter().rposition(is_filled)).max().map_or(0, |last| last + 1);
    if let [row] = rows {
        let lacks_a_cell = size.map_or(!is_square(end - start), |size| end - start < size.cells());
        if lacks_a_cell && !row.cells[start..end].iter().any(|cell| cell.number().unwrap_or(0) == 0) {
            if start > 0 { start -= 1 } else { end += 1 }
        }
    }
    for row in rows {
        row.cells.truncate(end);
        row.cells.drain(..start.min(row.cells.len()));
    }
}

pub(super) fn is_square(count: usize) -> bool {
    count.isqrt().pow(2) == count
}

/// The place of the first number that is repeated or too large. `None` for a permutation.
pub(super) fn first_stray(numbers: &[u64]) -> Option<usize> {
    let mut seen = bitvec![0; numbers.len()];
    numbers.iter().position(|&number| number >= numbers.len() as u64 || seen.replace(number as usize, true))
}

pub(super) fn not_square(count: usize) -> String {
    let height = (1..=count.isqrt()).rev().find(|&height| count.is_multiple_of(height)).unwrap_or(1);
    let width = count / height;
    format!(
        "a list of {count} is not a square board; if none is missing or extra, give its shape with option `size={width}x{height}` \
         or option `size={height}x{width}`"
    )
}
