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

pub use goal::Goal;
pub use reader::ListedBoards;

use super::Source;
use crate::{Board, Error, Notation, Result, Size};
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// A board, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ListedBoard {
    /// The board.
    pub board: Board,
    /// Its name or number, if the file gives one.
    pub id: Option<String>,
    /// The reader's goal, or else the one that the file names.
    pub goal: Option<Goal>,
    /// The optimal length that the file claims.
    pub length: Option<u64>,
}

/// Reads boards in any form that `docs/input.md` lists.
#[derive(Clone, Debug, Default)]
pub struct BoardReader {
    size: Option<Size>,
    goal: Option<Goal>,
    notation: Notation,
}

impl BoardReader {
    /// A reader for boards of any size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The size that every board must have. It is needed for a flat list that is not square.
    #[must_use]
    pub fn size(self, size: impl Into<Option<Size>>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// The goal of every board. It overrides any that a file names, and one given in full sets the size too.
    #[must_use]
    pub fn goal(self, goal: impl Into<Option<Goal>>) -> Self {
        Self { goal: goal.into(), ..self }
    }

    /// Whose direction the letters of a scramble name.
    #[must_use]
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// The boards of a source, read one at a time.
    ///
    /// # Errors
    /// [`Error::Io`] if a file cannot be opened.
    pub fn open(&self, source: &Source) -> Result<ListedBoards> {
        let size = self.size.or(self.goal.as_ref().and_then(Goal::size));
        Ok(ListedBoards::new(source.lines()?, Self { size, ..self.clone() }))
    }

    /// The one board of a source.
    ///
    /// # Errors
    /// [`Error::Input`] if there is none, a faulty one or more than one, and [`Error::Io`].
    pub fn read_one(&self, source: &Source) -> Result<ListedBoard> {
        self.open(source)?.only()
    }
}

/// The one board in a text.
fn in_text(text: &str, size: Option<Size>) -> Result<Board> {
    Ok(BoardReader::new().size(size).read_one(&Source::text(text))?.board)
}

impl FromStr for Board {
    type Err = Error;

    /// Reads slash rows, a grid, a square flat list, JSON, or hex.
    fn from_str(text: &str) -> Result<Self> {
        in_text(text, None)
    }
}
