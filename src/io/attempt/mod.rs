//! A start and the moves that are meant to solve it, read and replayed.

mod hanoi;
mod tiles;

pub use hanoi::{HanoiAttempt, HanoiVerdict};
pub use tiles::{TileAttempt, TileVerdict};

use super::{BoardReader, Goal, Layout, Source, hanoi::is_position};
use crate::{Error, Metric, Notation, Result, Size};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The longest text that holds one start or one list of moves.
const MAX_BYTES: usize = 512 << 20;

/// Reads a start, of either puzzle, and plays moves on it.
#[derive(Clone, Debug, Default)]
pub struct AttemptReader {
    size: Option<Size>,
    goal: Option<Source>,
    notation: Notation,
    layout: Layout,
    moves_optional: bool,
}

impl AttemptReader {
    /// A reader that takes letters as the tiles' directions.
    pub fn new() -> Self {
        Self::default()
    }

    /// The size of the board. It is needed for a flat list that is not square, and it rules out a Hanoi position.
    #[must_use]
    pub fn size(self, size: impl Into<Option<Size>>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// The goal, as [`Goal::read`] or [`HanoiEnd::read`](super::HanoiEnd::read) takes it. It overrides one that the
    /// start's text names.
    #[must_use]
    pub fn goal(self, goal: impl Into<Option<Source>>) -> Self {
        Self { goal: goal.into(), ..self }
    }

    /// Whose direction the letters name.
    #[must_use]
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// How to read a start's text that can be read in two ways.
    #[must_use]
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Takes a start that comes with no moves as an attempt of none, and not as an error.
    #[must_use]
    pub fn moves_optional(self, moves_optional: bool) -> Self {
        Self { moves_optional, ..self }
    }

    /// Reads a board or a Hanoi position, and plays the moves up to the first illegal one.
    ///
    /// A board may be a scramble. Without `moves`, those beside it are played, as in a block with `Scramble:` and
    /// `Solution:` lines.
    ///
    /// # Errors
    /// [`Error::Input`] or [`Error::Io`] if the start, the goal or the moves cannot be read. An illegal move is no
    /// error: the attempt names it.
    pub fn read(&self, start: &Source, moves: Option<&Source>) -> Result<Attempt> {
        let (text, start, moves) = load(start, moves)?;
        if self.size.is_some() || !is_position(&text) {
            return self.tiles(&start, moves).map(Attempt::Tiles);
        }
        HanoiAttempt::read(&text, self.goal.as_ref(), &self.required(moves)?).map(Attempt::Hanoi)
    }

    /// As [`AttemptReader::read`], where the start can only be a board.
    ///
    /// # Errors
    /// Those of [`AttemptReader::read`].
    pub fn read_tiles(&self, start: &Source, moves: Option<&Source>) -> Result<TileAttempt> {
        let (_, start, moves) = load(start, moves)?;
        self.tiles(&start, moves)
    }

    fn tiles(&self, start: &Source, moves: Option<String>) -> Result<TileAttempt> {
        let goal = self.goal.as_ref().map(|goal| Goal::read(goal, self.size)).transpose()?;
        let reader = BoardReader::new().size(self.size).goal(goal).notation(self.notation).layout(self.layout);
        let mut boards = reader.for_one_attempt().open(start)?;
        let mut listed = boards.only()?;
        if moves.is_none() && listed.solutions.len() > 1 {
            return Err(Error::input(start.name(), "expected one solution, and found more"));
        }
        let moves = self.required(moves.or(listed.solutions.pop()))?;
        let mut attempt = TileAttempt::play(listed.board, &listed.goal.unwrap_or_default(), &moves, self.notation)?;
        attempt.notes = boards.take_notes();
        Ok(attempt)
    }

    fn required(&self, moves: Option<String>) -> Result<String> {
        let none = self.moves_optional.then(String::new);
        moves
            .or(none)
            .ok_or_else(|| Error::input("moves", "none were given, and no \"Solution:\" line follows the start"))
    }
}

/// The start as text and as a source that can be read again, and the text of the moves.
fn load(start: &Source, moves: Option<&Source>) -> Result<(std::sync::Arc<str>, Source, Option<String>)> {
    if start.is_standard_input() && moves.is_some_and(Source::is_standard_input) {
        return Err(Error::input("standard input", "it can hold the board or the moves, but not both"));
    }
    let (text, start) = start.load(MAX_BYTES)?;
    Ok((text, start, moves.map(|moves| moves.read_to_string(MAX_BYTES)).transpose()?))
}

/// A start, a goal, and the moves that were played.
#[derive(Clone, Debug)]
pub enum Attempt {
    /// On a sliding-tile board.
    Tiles(TileAttempt),
    /// On the Tower of Hanoi.
    Hanoi(HanoiAttempt),
}

impl Attempt {
    /// What the user should be told about how the start was read.
    pub fn notes(&self) -> &[String] {
        match self {
            Self::Tiles(attempt) => &attempt.notes,
            Self::Hanoi(_) => &[],
        }
    }

    /// Says whether the moves reach the goal. `metric` counts the moves of tiles.
    pub fn verify(&self, metric: Metric) -> Verdict {
        match self {
            Self::Tiles(attempt) => Verdict::Tiles(attempt.verify(metric)),
            Self::Hanoi(attempt) => Verdict::Hanoi(attempt.verify()),
        }
    }
}

/// Whether an attempt reaches its goal. It prints as a few lines for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Verdict {
    /// On a sliding-tile board.
    Tiles(TileVerdict),
    /// On the Tower of Hanoi.
    Hanoi(HanoiVerdict),
}

impl Verdict {
    /// Whether every move is legal, and the last one reaches the goal.
    pub fn is_valid(&self) -> bool {
        match self {
            Self::Tiles(verdict) => verdict.valid,
            Self::Hanoi(verdict) => verdict.valid,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tiles(verdict) => verdict.fmt(f),
            Self::Hanoi(verdict) => verdict.fmt(f),
        }
    }
}
