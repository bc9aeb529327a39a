//! Proves the greatest distance from a goal by a two-phase coset cover. docs/diameter.md gives the argument.
//!
//! A [`probe`] finds a distant position and solves it optimally, which gives the lower bound. One
//! [`pass`] then takes every position of one parity, [`cover`]s nearly all within a bound, and
//! solves the rest singly. The [`certificate`] adds the pass up.

mod beam;
mod certificate;
mod cosets;
mod cover;
mod descents;
mod move_tables;
mod order;
mod pass;
mod phase_one;
mod phase_two;
mod probe;
mod puzzle;
mod single;
mod split;
mod tables;
#[cfg(test)]
mod tests;
mod walk;
mod work;
mod workers;

pub(crate) use certificate::{Accounting, Certificate};
pub(crate) use puzzle::{Puzzle, Solved};
pub(crate) use work::{FORMAT, merge, prove};

use crate::{Board, Error, Result, Size, StopReason, runtime::job::JobFolder};
use serde::Deserialize;
use serde_json::{Value, json};

/// What is to be proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// The greatest distance.
    Exact,
    /// The greatest distance, and every position at it.
    Antipodes,
    /// That no position needs more moves than this.
    AtMost(u32),
}

#[derive(Clone)]
pub(crate) struct Question {
    pub puzzle: Puzzle,
    pub claim: Claim,
}

impl Question {
    pub fn at_most(&self) -> Option<u32> {
        if let Claim::AtMost(moves) = self.claim { Some(moves) } else { None }
    }

    /// The identity of the job.
    pub fn spec(&self) -> Value {
        let goal = &self.puzzle.goal;
        json!({
            "size": goal.size().to_string(),
            "goal": goal.tiles(),
            "at_most": self.at_most(),
            "antipodes": self.claim == Claim::Antipodes,
        })
    }

    /// The question that a work folder was opened with.
    pub fn of(folder: &JobFolder) -> Result<Question> {
        #[derive(Deserialize)]
        struct Spec {
            size: String,
            goal: Vec<u32>,
            at_most: Option<u32>,
            antipodes: bool,
        }
        let path = folder.dir().join("job.json");
        let spec = Spec::deserialize(folder.spec(FORMAT)?).map_err(|cause| Error::damaged(&path, cause))?;
        let goal = spec.size.parse().and_then(|size: Size| Board::new(size, spec.goal));
        let puzzle = goal.and_then(Puzzle::new).map_err(|cause| Error::damaged(&path, cause))?;
        let unbounded = if spec.antipodes { Claim::Antipodes } else { Claim::Exact };
        Ok(Question { puzzle, claim: spec.at_most.map_or(unbounded, Claim::AtMost) })
    }
}

/// What is known when the work ends, whether or not it was finished.
#[derive(Default)]
pub(crate) struct Findings {
    /// The farthest position known, with an optimal solution. Its length is the lower bound.
    pub witness: Option<Solved>,
    pub upper_bound: Option<u32>,
    /// Positions that break an [`Claim::AtMost`] claim, each with its distance.
    pub counterexamples: Vec<(Vec<u32>, u32)>,
    /// There is one once the pass is complete.
    pub certificate: Option<Certificate>,
    /// The number of units in the pass, once that is known.
    pub units: Option<u64>,
    pub missing_units: Vec<u64>,
    /// Why the question is still open, if it is.
    pub stopped: Option<StopReason>,
}
