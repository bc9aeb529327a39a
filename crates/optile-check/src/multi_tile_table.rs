//! Proves a table of the multi-tile metric right, from the documented format and the rules of the puzzle alone.
//!
//! Tiles are told apart only by colour. A *class* is the set of boards that one move along the blank's row joins, or one
//! along its column. Two classes *cross* if they share a board. A class's value is the fewest moves that solve it, the
//! last of them along a row. Only those values satisfy these invariants:
//!
//! 1. The goal's row class has the value 1.
//! 2. Classes that cross have values that differ by exactly 1, or both have none.
//! 3. Every other class that has a value crosses one with a lower value.
//!
//! The table keeps only bit 1 of each value, and 0 for a class with none. So the proof gives out values that satisfy the
//! invariants, in rising order, and compares each with its bit.

use rayon::prelude::*;
use serde::Deserialize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The memory that a proof takes, the table included, in multiples of the table's length.
pub const MEMORY_FACTOR: u64 = 3;
const MOST_CELLS: usize = 16;
const COLOURS: usize = 4;
const BLANK: u8 = COLOURS as u8;
/// The words of 64 classes that are looked through between two calls of `proceed`.
const WORDS_AT_ONCE: usize = 1 << 14;

/// The colour on each cell.
type Board = [u8; MOST_CELLS];

#[derive(Deserialize)]
struct About {
    size: String,
    /// The goal, a letter for each colour and `_` for the blank.
    colours: String,
}

struct Classes {
    width: usize,
    height: usize,
    /// The cells of each row, and then of each column.
    lines: Vec<Vec<usize>>,
    /// How many tiles have each colour, in four bits each.
    mix: usize,
    /// For each mix and colour: the sequences of that mix that end on a lower colour. The last place counts them all.
    below: Vec<[usize; COLOURS + 1]>,
    /// The bits that the table has for each line.
    line_bits: usize,
}

impl Classes {
    fn new(width: usize, height: usize, goal: &[u8]) -> Self {
        let rows = (0..height).map(|y| (0..width).map(|x| y * width + x).collect());
        let columns = (0..width).map(|x| (0..height).map(|y| y * width + x).collect());
        let mix: usize = goal.iter().filter(|&&colour| colour != BLANK).map(|colour| 1 << (4 * colour)).sum();
        let mut below = vec![[0usize, 0, 0, 0, 1]; mix + 1];
        for part in 1..=mix {
            let count = |mix: usize, colour: usize| mix >> (4 * colour) & 15;
            for colour in 0..COLOURS {
                let is_present = (1..=count(mix, colour)).contains(&count(part, colour));
                let ending_here = if is_present { below[part - (1 << (4 * colour))][COLOURS] } else { 0 };
                below[part][colour + 1] = below[part][colour] + ending_here;
            }
        }
        let line_bits = below[mix][COLOURS].next_multiple_of(64);
        Self { width, height, lines: rows.chain(columns).collect(), mix, below, line_bits }
    }

    /// The bit of the class that a board has along a line through its blank.
    ///
    /// It is the rank of the tiles' sequence, the last tile most significant, once the blank is on the line's first cell.
    fn number(&self, mut board: Board, line: usize) -> usize {
        for pair in self.lines[line].windows(2).rev() {
            if board[pair[1]] == BLANK {
                board.swap(pair[0], pair[1]);
            }
        }
        let (mut mix, mut rank) = (0, 0);
        for &colour in board[..self.width * self.height].iter().filter(|&&colour| colour != BLANK) {
            mix += 1 << (4 * colour);
            rank += self.below[mix][usize::from(colour)];
        }
        line * self.line_bits + rank
    }

    /// Visits each class that crosses this one.
    fn for_each_crossing(&self, class: usize, mut visit: impl FnMut(usize)) {
        let (line, mut rank) = (class / self.line_bits, class % self.line_bits);
        let (cells, mut mix, mut board) = (&self.lines[line], self.mix, [BLANK; MOST_CELLS]);
        for cell in (0..self.width * self.height).rev().filter(|&cell| cell != cells[0]) {
            let colour = self.below[mix][1..COLOURS].iter().filter(|&&below| below <= rank).count();
            (board[cell], rank, mix) = (colour as u8, rank - self.below[mix][colour], mix - (1 << (4 * colour)));
        }
        for (along, &cell) in cells.iter().enumerate() {
            board.swap(cell, cells[along.saturating_sub(1)]);
            visit(self.number(board, if line < self.height { self.height + along } else { along }));
        }
    }
}

/// Gives the number of values proved, or `None` once `proceed`, which hears of the work done and in all, says no.
///
/// # Errors
/// The first fault in the table or in its description.
pub fn prove(
    about: &serde_json::Value,
    table: &[u8],
    proceed: &(dyn Fn(usize, usize) -> bool + Sync),
) -> Result<Option<u64>, String> {
    let (classes, goal) = read_header(about)?;
    ensure!(classes.lines.len() * classes.line_bits == 8 * table.len(), "its header describes no table of this length");
    let stored = |word: usize| u64::from_le_bytes(table.as_chunks().0[word]);
    let words = table.len() / 8;
    let (reached, mut valued) = ((0..words).map(|_| AtomicU64::new(0)).collect::<Vec<_>>(), vec![0u64; words]);
    reached[goal / 64].store(1 << (goal % 64), Relaxed);

    // Rows cross only columns, so odd values lie in the first part of the table and even ones in the second.
    let (row_words, mut proved) = (classes.height * classes.line_bits / 64, 0);
    for value in 1usize.. {
        let (part, before) = (if value % 2 == 1 { 0..row_words } else { row_words..words }, proved);
        for (first, valued) in part.clone().step_by(WORDS_AT_ONCE).zip(valued[part].chunks_mut(WORDS_AT_ONCE)) {
            if !proceed(proved, 8 * table.len()) {
                return Ok(None);
            }
            let give_value = |(at, valued): (usize, &mut u64)| -> Result<usize, String> {
                let (word, mut newest) = (first + at, reached[first + at].load(Relaxed) & !*valued);
                let wrong = newest & if value & 2 == 0 { stored(word) } else { !stored(word) };
                let lowest = |bits: u64| 64 * word + bits.trailing_zeros() as usize;
                ensure!(wrong == 0, "class {} has the wrong bit for its value, {value}", lowest(wrong));
                *valued |= newest;
                let count = newest.count_ones() as usize;
                while newest != 0 {
                    classes.for_each_crossing(lowest(newest), |next| {
                        if reached[next / 64].load(Relaxed) >> (next % 64) & 1 == 0 {
                            reached[next / 64].fetch_or(1 << (next % 64), Relaxed);
                        }
                    });
                    newest &= newest - 1;
                }
                Ok(count)
            };
            proved += valued.par_iter_mut().enumerate().map(give_value).sum::<Result<usize, String>>()?;
        }
        if proved == before {
            break;
        }
    }
    ensure!((0..words).all(|word| stored(word) & !valued[word] == 0), "a bit is set for a class that has no value");
    Ok(Some(proved as u64))
}

/// The classes that a header describes, and the goal's row class.
fn read_header(about: &serde_json::Value) -> Result<(Classes, usize), String> {
    let About { size, colours } = About::deserialize(about).map_err(|cause| cause.to_string())?;
    let sides =
        size.split_once('x').and_then(|(width, height)| width.parse::<u8>().ok().zip(height.parse::<u8>().ok()));
    let (width, height) = sides.map(|(width, height)| (width.into(), height.into())).ok_or("the size is not WxH")?;
    let goal: Option<Vec<u8>> = colours.chars().map(|mark| "abcd_".find(mark).map(|colour| colour as u8)).collect();
    let goal = goal.filter(|goal| goal.len() == width * height && goal.len() <= MOST_CELLS);
    let goal = goal.filter(|_| colours.matches('_').count() == 1).ok_or("its colours draw no goal of its size")?;
    let mut board = [BLANK; MOST_CELLS];
    board[..goal.len()].copy_from_slice(&goal);
    let classes = Classes::new(width, height, &goal);
    let goal_class = classes.number(board, goal.iter().take_while(|&&colour| colour != BLANK).count() / width);
    Ok((classes, goal_class))
}
