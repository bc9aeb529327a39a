//! Moves, and the ways to write and count them.

use serde::{Deserialize, Serialize};
use std::{
    fmt::{self, Write},
    ops::Deref,
};

/// One step of the **blank**. Up is toward the first printed row. It prints as, and parses from, its letter.
///
/// The variants are in the order in which searches try them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Move {
    /// The blank goes up, so a tile slides down.
    #[serde(rename = "u")]
    Up,
    /// The blank goes left, so a tile slides right.
    #[serde(rename = "l")]
    Left,
    /// The blank goes right, so a tile slides left.
    #[serde(rename = "r")]
    Right,
    /// The blank goes down, so a tile slides up.
    #[serde(rename = "d")]
    Down,
}

impl Move {
    /// Every move, in the order in which searches try them.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The move that undoes this one. It is also the direction in which the tile slides.
    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// One of `u`, `l`, `r` and `d`.
    pub fn letter(self) -> char {
        ['u', 'l', 'r', 'd'][self as usize]
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|step| step.letter() == letter.to_ascii_lowercase())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}

/// One move, as a direction of the blank and a number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide(pub Move, pub usize);

impl Slide {
    pub(crate) fn all_of(steps: &[Move], metric: Metric) -> impl Iterator<Item = Self> {
        metric.split(steps).map(|run| Self(run[0], run.len()))
    }

    pub(crate) fn steps(self) -> Vec<Move> {
        vec![self.0; self.1]
    }
}

/// A sequence of moves. It prints as, parses from and is serialised as the **blank's** letters.
///
/// ```
/// use optile::{Metric, Moves, Notation};
///
/// let moves = Moves::parse("U L2", Notation::Tile)?;
/// assert_eq!(moves, "drr".parse()?);
/// assert_eq!((moves.to_string(), Notation::Tile.write(&moves)), ("drr".into(), "UL2".into()));
/// assert_eq!((moves.len(), Metric::MultiTile.length(&moves)), (3, 2));
/// # Ok::<(), optile::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moves(Vec<Move>);

impl Deref for Moves {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl From<Vec<Move>> for Moves {
    fn from(moves: Vec<Move>) -> Self {
        Self(moves)
    }
}

impl From<Moves> for Vec<Move> {
    fn from(moves: Moves) -> Self {
        moves.0
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl IntoIterator for Moves {
    type Item = Move;
    type IntoIter = std::vec::IntoIter<Move>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Notation::Blank.write(self))
    }
}

impl Serialize for Moves {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whose direction a letter names.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Notation {
    /// The tile's: `R2DL3`, as speed-solvers write.
    #[default]
    Tile,
    /// The blank's: `llurrr`, as papers write.
    Blank,
}

impl Notation {
    /// `tile` or `blank`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The notation in which each letter means the opposite.
    pub fn other(self) -> Self {
        [Self::Blank, Self::Tile][self as usize]
    }

    /// The moves as text.
    pub fn write(self, moves: &[Move]) -> String {
        if self == Self::Blank {
            return moves.iter().map(|step| step.letter()).collect();
        }
        let mut text = String::with_capacity(moves.len());
        for run in moves.chunk_by(|a, b| a == b) {
            text.push(run[0].opposite().letter().to_ascii_uppercase());
            if run.len() > 1 {
                let _ = write!(text, "{}", run.len());
            }
        }
        text
    }
}

/// What counts as one move.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(ascii_case_insensitive)]
pub enum Metric {
    /// One tile slides one cell: `stm`.
    #[default]
    #[serde(rename = "stm")]
    #[strum(serialize = "stm")]
    SingleTile,
    /// Any number of tiles of one row or column slide one cell: `mtm`.
    #[serde(rename = "mtm")]
    #[strum(serialize = "mtm")]
    MultiTile,
}

impl Metric {
    /// `stm` or `mtm`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The steps of each move.
    pub fn split(self, steps: &[Move]) -> impl Iterator<Item = &[Move]> {
        steps.chunk_by(move |a, b| self == Self::MultiTile && a == b)
    }

    /// The number of moves that these steps make.
    pub fn length(self, steps: &[Move]) -> usize {
        self.split(steps).count()
    }

    /// The least by which the lengths of two solutions of a board can differ.
    pub(crate) fn stride(self) -> u32 {
        if self == Self::SingleTile { 2 } else { 1 }
    }
}
