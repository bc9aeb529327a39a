//! A start or a goal as an option gives it.

use super::{parse_peg, parse_position};
use crate::{
    Error, Result,
    hanoi::{Position, peg_name},
    io::Source,
};

const MAX_BYTES: usize = 4 << 20;

/// One end of a Tower of Hanoi's solution, before the size of the puzzle is known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HanoiEnd {
    /// A tower on this peg, counted from 0.
    Peg(u8),
    /// A tower on the last peg.
    LastPeg,
    /// Any position.
    Position(Position),
}

impl HanoiEnd {
    /// Reads a peg's letter or number, `first`, `last`, or a position. Messages call it `place`.
    ///
    /// # Errors
    /// [`Error::Input`] for any other text, and [`Error::Io`].
    pub fn read(source: &Source, place: &str) -> Result<Self> {
        let text = source.read_to_string(MAX_BYTES)?;
        match (text.trim().to_lowercase().as_str(), parse_peg(text.trim())) {
            (_, Some(peg)) => Ok(Self::Peg(peg)),
            ("first", _) => Ok(Self::Peg(0)),
            ("last", _) => Ok(Self::LastPeg),
            _ => parse_position(&text, place).map(Self::Position),
        }
    }

    /// The start and the goal, by default towers on the first and the last of three pegs. An end that is a position
    /// gives the numbers of pegs and discs.
    ///
    /// # Errors
    /// [`Error::Input`] if nothing gives the number of discs, or the arguments disagree. Those of [`Position::tower`].
    pub fn positions(
        from: Option<Self>,
        to: Option<Self>,
        pegs: Option<usize>,
        discs: Option<usize>,
    ) -> Result<(Position, Position)> {
        let (from, to) = (from.unwrap_or(Self::Peg(0)), to.unwrap_or(Self::LastPeg));
        let given = [&from, &to].into_iter().find_map(|end| if let Self::Position(it) = end { Some(it) } else { None });
        let pegs = pegs.or(given.map(Position::pegs)).unwrap_or(3);
        let discs = discs.or(given.map(Position::discs)).ok_or_else(|| {
            Error::input("option `discs`", "it is needed unless option `from` or option `to` is a position")
        })?;
        Ok((from.position(pegs, discs, "option `from`")?, to.position(pegs, discs, "option `to`")?))
    }

    pub(in crate::io) fn position(self, pegs: usize, discs: usize, place: &str) -> Result<Position> {
        let last = (pegs as u8).saturating_sub(1);
        match self {
            Self::LastPeg => Position::tower(pegs, discs, last),
            Self::Peg(peg) if peg <= last => Position::tower(pegs, discs, peg),
            Self::Peg(_) => {
                // The number of pegs may be the fault, and then the last one has no letter.
                Position::tower(pegs, 0, 0)?;
                Err(Error::input(place, format!("the pegs are A to {}, or 0 to {last}", peg_name(last))))
            }
            Self::Position(given) if (given.pegs(), given.discs()) == (pegs, discs) => Ok(given),
            Self::Position(given) => {
                let found = format!("{} discs on {} pegs", given.discs(), given.pegs());
                Err(Error::input(place, format!("expected {discs} discs on {pegs} pegs, found {found}")))
            }
        }
    }
}
