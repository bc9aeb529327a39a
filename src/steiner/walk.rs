//! Walks of the hole, with y pointing up.

use std::fmt;
use std::str::FromStr;

use super::{MAX_MOVES, Point};
use crate::{Error, Move, Result};

/// The cell that `step` leads to. The top row is printed first, so `Move::Up` raises y.
fn after(cell: Point, step: Move) -> Point {
    match step {
        Move::Up => cell.offset(0, 1),
        Move::Down => cell.offset(0, -1),
        Move::Left => cell.offset(-1, 0),
        Move::Right => cell.offset(1, 0),
    }
}

/// The move from `from` toward `to`, which is another cell of its row or column.
pub(super) fn toward(from: Point, to: Point) -> Move {
    debug_assert!((from.x == to.x) != (from.y == to.y));
    match ((to.x - from.x).signum(), to.y > from.y) {
        (1, _) => Move::Right,
        (-1, _) => Move::Left,
        (_, true) => Move::Up,
        (_, false) => Move::Down,
    }
}

/// The moves of the hole, where `Move::Up` raises y. It prints as one of `udlr` a move, and also parses with run lengths (`r36u`).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Walk(pub(super) Vec<Move>);

impl Walk {
    /// Adds the straight run from `from` to `to`.
    pub(super) fn run(&mut self, from: Point, to: Point) {
        self.0.extend(std::iter::repeat_n(toward(from, to), from.distance(to) as usize));
    }

    /// Where the hole is after each move.
    pub fn cells(&self, start: Point) -> impl Iterator<Item = Point> {
        self.0.iter().scan(start, |cell, step| {
            *cell = after(*cell, *step);
            Some(*cell)
        })
    }

    /// The moves with run lengths, such as `r36u2`.
    pub fn compact(&self) -> String {
        let runs = self.0.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => run[0].letter().to_string(),
            count => format!("{}{count}", run[0].letter()),
        });
        runs.collect()
    }
}

impl std::ops::Deref for Walk {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl fmt::Display for Walk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|step| step.letter()).collect::<String>())
    }
}

impl FromStr for Walk {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut steps = Vec::new();
        let mut symbols = text.chars().zip(1u64..).filter(|&(c, _)| !c.is_whitespace() && c != ',').peekable();
        while let Some((letter, place)) = symbols.next() {
            let step = Move::from_letter(letter).ok_or_else(|| {
                Error::input("the moves", format!("character {place} is {letter:?}; expected u, d, l or r"))
            })?;
            let mut count = None;
            while let Some(digit) = symbols.peek().and_then(|(c, _)| c.to_digit(10)) {
                count = Some(count.unwrap_or(0u64).saturating_mul(10).saturating_add(digit.into()));
                symbols.next();
            }
            let count = count.unwrap_or(1);
            if count > MAX_MOVES - steps.len() as u64 {
                return Err(Error::Limit(format!("there are more than {MAX_MOVES} moves, which is the limit")));
            }
            steps.extend(std::iter::repeat_n(step, count as usize));
        }
        Ok(Self(steps))
    }
}

impl serde::Serialize for Walk {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
