//! Boards as users write them. docs/input.md lists the forms.
//!
//! `lines` makes each line rows of cells or, for JSON and tables, records. `finder` joins rows into a board, and
//! `reader` gives that board the id, goal and solution that stand around it.

mod assemble;
mod columns;
mod finder;
mod goal;
mod grid;
mod label;
mod labelled;
mod lines;
mod list;
mod literal;
mod names;
mod preamble;
mod reader;
mod record;
mod row;
mod symbols;

#[cfg(test)]
mod tests;

pub use goal::Goal;
pub use reader::ListedBoards;

use super::{Source, moves::Replay};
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
    /// The text of each solution that stands beside it.
    #[serde(skip)]
    pub(super) solutions: Vec<String>,
}

impl From<Board> for ListedBoard {
    fn from(board: Board) -> Self {
        Self { board, id: None, goal: None, length: None, solutions: Vec::new() }
    }
}

/// How to read a text that can be read in two ways. The error for such a text names the layouts that fit it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Layout {
    /// Whichever reading makes boards. A text with two such readings is refused.
    #[default]
    Auto,
    /// A line with more fields than tiles starts with an id.
    IdFirst,
    /// Such a line starts with the tiles.
    TilesFirst,
    /// Each board is followed by its goal.
    Pairs,
    /// Each board is a puzzle of its own, whatever its label.
    Separate,
}

/// Reads boards in any form that `docs/input.md` lists.
#[derive(Clone, Debug, Default)]
pub struct BoardReader {
    size: Option<Size>,
    goal: Option<Goal>,
    notation: Notation,
    layout: Layout,
    /// The text holds one start, so moves after it are its solution, and no scramble.
    is_one_attempt: bool,
    /// The boards are goals, so they may be partial.
    reads_goals: bool,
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

    /// The goal of every board. It overrides any that a file names, and one given in full sets the size too. With a
    /// partial goal, boards may repeat labels.
    #[must_use]
    pub fn goal(self, goal: impl Into<Option<Goal>>) -> Self {
        Self { goal: goal.into(), ..self }
    }

    /// Whose direction the letters of a scramble name.
    #[must_use]
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// How to read a text that can be read in two ways.
    #[must_use]
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    pub(super) fn for_one_attempt(self) -> Self {
        Self { is_one_attempt: true, ..self }
    }

    fn for_goals(self) -> Self {
        Self { reads_goals: true, ..self }
    }

    /// The board that a scramble leads to from the goal. `size` and `goal` are those that its file states.
    fn scrambled(&self, moves: &str, size: Option<Size>, goal: Option<&Goal>) -> std::result::Result<Board, String> {
        let goal = self.goal.as_ref().or(goal).unwrap_or(&Goal::Last);
        let size = self.size.or(goal.size()).or(size);
        let size = size.ok_or(
            "a scramble does not show the size of its board; give option `size`, or a line such as \"Size: 4x4\"",
        )?;
        let goal = goal.before_scramble(size).map_err(Error::cause)?;
        let play = |notation| {
            Replay::new(&goal, moves, notation).map_err(|fault| format!("in the scramble, {}", fault.cause()))
        };
        let (played, other) = (play(self.notation)?, self.notation.other());
        match played.illegal {
            None => Ok(played.end),
            Some(illegal) if play(other)?.illegal.is_none() => {
                Err(format!("in the scramble, {illegal}. With option `notation={other}` the moves are legal"))
            }
            Some(illegal) => Err(format!("in the scramble, {illegal}")),
        }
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

/// The same, where it may be a partial goal.
fn goal_in_text(text: &str, size: Option<Size>) -> Result<Board> {
    Ok(BoardReader::new().size(size).for_goals().read_one(&Source::text(text))?.board)
}

impl FromStr for Board {
    type Err = Error;

    /// Reads slash rows, a grid, a square flat list, JSON, hex, or letters.
    fn from_str(text: &str) -> Result<Self> {
        in_text(text, None)
    }
}
