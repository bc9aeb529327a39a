//! Moves as text: letters with run lengths, direction words, or the numbers of the tiles moved.

use crate::{Error, Move, Result, check::replay::Step};
use std::fmt::Write;

/// The most moves that a text may stand for.
const MAX_MOVES: usize = 1 << 27;

/// Whose direction a letter names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `R2DL3`, as speed-solvers write.
    #[default]
    Tile,
    /// `llurrr`, as papers write.
    Blank,
}

impl Notation {
    pub(crate) fn name(self) -> &'static str {
        ["tile", "blank"][self as usize]
    }

    pub(crate) fn other(self) -> Self {
        [Self::Blank, Self::Tile][self as usize]
    }

    pub(crate) fn write(self, moves: &[Move]) -> String {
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

    /// Reads moves for the checker to replay. `#` starts a comment.
    pub(crate) fn read(self, text: &str) -> Result<Vec<Step>> {
        let is_separator = |mark: char| mark.is_whitespace() || ",;[]\"'".contains(mark);
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or(""));
        let words = lines.flat_map(|line| line.split(is_separator)).filter(|word| !word.is_empty());
        if let Some(tiles) = words.clone().map(|word| word.parse().ok().map(Step::Tile)).collect() {
            return Ok(tiles);
        }
        let mut steps = Vec::new();
        for word in words {
            let is_name = ["up", "down", "left", "right"].iter().any(|name| name.eq_ignore_ascii_case(word));
            let mut rest = if is_name { &word[..1] } else { word };
            while let Some(letter) = rest.chars().next() {
                let fault = |cause: String| Error::input(format!("move {}", steps.len() + 1), cause);
                let step = Move::from_letter(letter)
                    .ok_or_else(|| fault(format!("{letter:?} is not one of U, D, L and R")))?;
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                let count = if digits == 0 { Ok(1) } else { rest[1..=digits].parse::<usize>() };
                let count = count.ok().filter(|count| (1..=MAX_MOVES - steps.len()).contains(count));
                let count = count
                    .ok_or_else(|| fault(format!("a run must be at least 1, and all moves at most {MAX_MOVES}")))?;
                let step = if self == Self::Tile { step.opposite() } else { step };
                steps.resize(steps.len() + count, Step::Blank(step.letter()));
                rest = &rest[1 + digits..];
            }
        }
        Ok(steps)
    }
}
