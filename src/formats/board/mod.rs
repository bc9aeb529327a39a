//! Boards as users write them. docs/input.md lists the forms.

mod assemble;
mod goal;
mod reader;
mod row;
#[cfg(test)]
mod tests;

pub(crate) use goal::Goal;
pub(crate) use reader::{BoardReader, Listed};

use super::text::{self, Lines};
use crate::{Board, Error, Result, Size};
use std::{path::Path, str::FromStr};

/// A command-line argument: `-` for standard input, the name of a file, or else the text itself.
pub(crate) fn open_argument(argument: &str, size: Option<Size>) -> Result<BoardReader> {
    if text::names_file(argument) {
        return Ok(BoardReader::new(Lines::open(Path::new(argument))?, size));
    }
    in_text(argument, size)
}

fn in_text(text: &str, size: Option<Size>) -> Result<BoardReader> {
    let name = format!("{:?}", row::shortened(text));
    Ok(BoardReader::new(Lines::new(&name, std::io::Cursor::new(text.to_owned()))?, size))
}

/// The one board that an argument holds or names.
fn read_one(argument: &str, size: Option<Size>) -> Result<Listed> {
    open_argument(argument, size)?.only()
}

/// As [`read_one`], for an argument whose text has been read already.
pub(crate) fn from_read_argument(argument: &str, text: String, size: Option<Size>) -> Result<Listed> {
    if text == argument {
        return in_text(argument, size)?.only();
    }
    let name = if argument == "-" { "standard input" } else { argument };
    BoardReader::new(Lines::new(name, std::io::Cursor::new(text))?, size).only()
}

impl FromStr for Board {
    type Err = Error;

    /// Reads slash rows, a grid, a square flat list, JSON, or hex.
    fn from_str(text: &str) -> Result<Self> {
        Ok(in_text(text, None)?.only()?.board)
    }
}
