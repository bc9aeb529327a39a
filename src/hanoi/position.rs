//! Discs on pegs, and the move of one disc.

use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The most pegs: one for each letter.
pub const MAX_PEGS: usize = 26;
/// The most discs in a [`Position`].
pub const MAX_DISCS: usize = 100_000;

pub(crate) fn peg_name(peg: u8) -> char {
    char::from(b'A' + peg)
}

/// The move of one disc. It prints as `A->C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// The disc, 1 being the smallest.
    pub disc: u32,
    /// The peg that it leaves, from 0.
    pub from: u8,
    /// The peg that it lands on.
    pub to: u8,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}->{}", peg_name(self.from), peg_name(self.to))
    }
}

/// A legal arrangement of discs. It prints as, and parses from, lists of discs from the bottom up: `[[3,2],[1],[]]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pegs: usize,
    pub(super) peg_of: Vec<u8>,
}

impl Position {
    /// The position that has disc `i + 1` on peg `peg_of[i]`. There may be 3 to 26 pegs and up to 100,000 discs.
    ///
    /// # Errors
    /// [`Error::Input`] for a peg or a number of pegs out of range, and [`Error::Limit`] for too many discs.
    pub fn new(pegs: usize, peg_of: Vec<u8>) -> Result<Self> {
        check_limits(pegs, peg_of.len())?;
        if let Some(index) = peg_of.iter().position(|&peg| usize::from(peg) >= pegs) {
            let cause = format!("disc {} is on peg {}, but the pegs are 0 to {}", index + 1, peg_of[index], pegs - 1);
            return Err(Error::input("position", cause));
        }
        Ok(Self { pegs, peg_of })
    }

    /// Every disc on one peg.
    ///
    /// # Errors
    /// Those of [`Position::new`].
    pub fn tower(pegs: usize, discs: usize, peg: u8) -> Result<Self> {
        check_limits(pegs, discs)?;
        Self::new(pegs, vec![peg; discs])
    }

    /// The number of pegs.
    pub fn pegs(&self) -> usize {
        self.pegs
    }

    /// The peg of each disc, the smallest first.
    pub fn peg_of(&self) -> &[u8] {
        &self.peg_of
    }

    /// The number of discs.
    pub fn discs(&self) -> usize {
        self.peg_of.len()
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn apply(&mut self, step: Move) {
        self.peg_of[step.disc as usize - 1] = step.to;
    }

    /// The discs of each peg, from the bottom up.
    pub fn stacks(&self) -> Vec<Vec<u32>> {
        let mut stacks = vec![Vec::new(); self.pegs];
        for (index, &peg) in self.peg_of.iter().enumerate().rev() {
            stacks[usize::from(peg)].push(index as u32 + 1);
        }
        stacks
    }

    /// The largest disc that is elsewhere in `goal`, or 0. No shortest solution moves a larger one.
    pub(crate) fn largest_misplaced(&self, goal: &Self) -> usize {
        self.peg_of.iter().zip(&goal.peg_of).rposition(|(here, there)| here != there).map_or(0, |index| index + 1)
    }

    /// The peg that holds all of the smallest `discs` discs, if there are some and one peg does.
    pub(crate) fn tower_peg(&self, discs: usize) -> Option<u8> {
        let (&peg, rest) = self.peg_of[..discs].split_first()?;
        rest.iter().all(|&other| other == peg).then_some(peg)
    }

    pub(crate) fn check_same_puzzle(&self, goal: &Self) -> Result<()> {
        if (self.pegs, self.discs()) == (goal.pegs, goal.discs()) {
            return Ok(());
        }
        let size = |position: &Self| format!("{} discs on {} pegs", position.discs(), position.pegs);
        Err(Error::input("goal", format!("it has {}, but the start has {}", size(goal), size(self))))
    }
}

fn check_limits(pegs: usize, discs: usize) -> Result<()> {
    if !(3..=MAX_PEGS).contains(&pegs) {
        return Err(Error::input("position", format!("expected 3 to {MAX_PEGS} pegs, found {pegs}")));
    }
    if discs > MAX_DISCS {
        return Err(Error::Limit(format!("{discs} discs are past the limit of {MAX_DISCS}")));
    }
    Ok(())
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.stacks()).replace(' ', ""))
    }
}
