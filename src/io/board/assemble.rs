//! From rows of cells to a board, with errors that name the line and the token.

use super::row::{Cell, Row};
use crate::{Board, Size, io::tokens::quoted};

/// A line number, and what is wrong there.
pub(super) type Fault = (usize, String);

/// A board from its rows. A single row or column is a flat list, whose shape is `size` or else a square.
pub(super) fn board(mut rows: Vec<Row>, size: Option<Size>) -> Result<Board, Fault> {
    let line = rows[0].line;
    for row in &rows {
        if let Some(Cell::Word(word)) = row.cells.iter().find(|cell| matches!(cell, Cell::Word(_))) {
            return Err((row.line, format!("{} is not a tile", quoted(word))));
        }
        if let Some(number) = row.numbers().find(|&number| number > Size::MAX_CELLS as u64) {
            return Err((row.line, format!("{number} is too large to be a tile")));
        }
    }
    drop_padding(&mut rows, size);
    let width = rows[0].cells.len();
    let count = rows.iter().map(|row| row.cells.len()).sum::<usize>();
    let is_column = width == 1 && rows.len() == count;
    let is_flat = rows.len() == 1 || is_column && rows[1].line != line;
    if let Some((at, row)) = rows.iter().enumerate().find(|(_, row)| row.cells.len() != width) {
        return Err((row.line, format!("row {} has {} cells, and row 1 has {width}", at + 1, row.cells.len())));
    }
    let drawn = Size::new(width, rows.len()).map_err(|fault| (line, fault.to_string()))?;
    let shape = match size {
        Some(size) if is_flat && size.cells() == count || size == drawn => size,
        Some(size) if is_flat => {
            return Err((line, format!("a {size} board has {} cells, and this has {count}", size.cells())));
        }
        Some(size) => return Err((line, format!("this board is {drawn}, and {size} was expected"))),
        None if !is_flat => drawn,
        None if is_square(count) && count > 1 => Size::new(count.isqrt(), count.isqrt()).unwrap_or(drawn),
        None if count == 1 => return Err((line, "a lone number is neither a board nor the size of the next".into())),
        None => return Err((line, not_square(count))),
    };
    let mut numbers: Vec<u64> = rows.iter().flat_map(|row| &row.cells).map(|cell| cell.number().unwrap_or(0)).collect();
    if !numbers.contains(&0) {
        numbers.iter_mut().filter(|number| **number == count as u64).for_each(|number| *number = 0);
    }
    let tiles = numbers.iter().map(|&number| number as u32).collect();
    Board::new(shape, tiles)
        .map_err(|fault| (first_stray(&numbers).map_or(line, |at| rows[at / width].line), fault.cause()))
}

/// Removes the empty cells that a spreadsheet puts around a table, but not one that stands for the blank.
fn drop_padding(rows: &mut [Row], size: Option<Size>) {
    let is_filled = |cell: &Cell| *cell != Cell::Empty;
    let mut start = rows.iter().filter_map(|row| row.cells.iter().position(is_filled)).min().unwrap_or(0);
    let mut end = rows.iter().filter_map(|row| row.cells.iter().rposition(is_filled)).max().map_or(0, |last| last + 1);
    if let [row] = rows {
        let lacks_a_cell = size.map_or(!is_square(end - start), |size| end - start < size.cells());
        if lacks_a_cell && !row.cells[start..end].iter().any(|cell| matches!(cell, Cell::Empty | Cell::Number(0))) {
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
    let mut seen = vec![false; numbers.len()];
    numbers.iter().position(|&number| seen.get_mut(number as usize).is_none_or(|seen| std::mem::replace(seen, true)))
}

fn not_square(count: usize) -> String {
    let height = (1..=count.isqrt()).rev().find(|&height| count.is_multiple_of(height)).unwrap_or(1);
    let width = count / height;
    format!(
        "a list of {count} is not a square board; if none is missing or extra, give its shape with option `size={width}x{height}` \
         or option `size={height}x{width}`"
    )
}
