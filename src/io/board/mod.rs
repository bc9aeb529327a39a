//! Boards as users write them. docs/input.md lists the forms.

mod assemble;
mod goal;
mod grid;
mod list;
mod reader;
mod record;
mod row;
mod source;
#[cfg(test)]
mod tests;

pub(crate) use goal::Goal;
pub(crate) use reader::BoardReader;

use super::{
    text::{self, Lines},
    tokens::quoted,
};
use crate::{Board, Error, Result, Size};
use std::{path::Path, str::FromStr};

/// A board, and what its file says about it.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub board: Board,
    pub id: Option<String>,
    pub goal: Option<Goal>,
    pub length: Option<u64>,
}

/// A command-line argument: `-` for standard input, the name of a file, or else the text itself.
pub(crate) fn open_argument(argument: &str, size: Option<Size>) -> Result<BoardReader> {
    if text::names_file(argument) {
        return Ok(BoardReader::new(Lines::open(Path::new(argument))?, size));
    }
    in_text(argument, size)
}

fn in_text(text: &str, size: Option<Size>) -> Result<BoardReader> {
    Ok(BoardReader::new(Lines::new(&quoted(text), std::io::Cursor::new(text.to_owned()))?, size))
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
