//! What a run has proved.

use super::{
    certificate::{Accounting, Summary},
    journal::{PassState, ProofState},
    puzzle::{Claim, Question, Solved, Witness},
};
use crate::{Result, Size, StopReason};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Whether the question was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// The greatest distance is known, or the number of moves asked about is enough.
    Proved,
    /// That number is not enough.
    Refuted,
    /// The work is unfinished. The bounds so far still hold.
    Stopped,
}

/// What is known when the work ends, whether or not it was finished. Positions are lists of tiles, row by row.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// The board's size.
    pub size: Size,
    /// The goal.
    pub goal: Vec<u32>,
    /// The number of moves asked about, if one was.
    pub at_most: Option<u32>,
    /// Whether the question was settled.
    pub status: Status,
    /// Some position needs this many moves.
    pub lower_bound: u32,
    /// That position, with a solution. It is optimal unless it is longer, which happens only on a board of 18 cells.
    pub witness: Option<Solved>,
    /// No position needs more moves.
    pub upper_bound: Option<u32>,
    /// Every position at the greatest distance, or none.
    pub antipodes: Vec<Vec<u32>>,
    /// Whether the proof found them.
    pub antipodes_complete: bool,
    /// Positions that need more than `at_most` moves. The list need not be complete.
    pub counterexamples: Vec<Vec<u32>>,
    /// The moves that each of those is proved to need.
    pub counterexample_distances: Vec<u32>,
    /// How each position was settled. There is one, and so a certificate, once a pass is complete.
    pub accounting: Option<Accounting>,
    /// The number of units in the pass under way, once that is known.
    pub units: Option<u64>,
    /// Those that are not done.
    pub missing_units: Vec<u64>,
    /// Why the question is still open, if it is.
    #[serde(skip)]
    pub stopped: Option<StopReason>,
    /// The short certificate, to be written as JSON.
    #[serde(skip)]
    pub summary: Option<Summary>,
}

impl Findings {
    /// `reason` is why any missing work was not done.
    pub(super) fn new(question: &Question, state: &ProofState, reason: StopReason) -> Result<Self> {
        let (goal, limit) = (&question.puzzle.goal, question.at_most().unwrap_or(u32::MAX));
        let mut witness = state.witness();
        let mut beyond: Vec<_> =
            state.witnesses().map(|far| (far.solved.tiles.clone(), far.bound())).unique().collect();
        let summary = summarise(question, state)?;
        let is_settled = summary.as_ref().is_some_and(|summary| summary.settles(question.claim).is_ok());
        if let Some(summary) = &summary {
            witness = Some(summary.header.witness.clone());
            if is_settled {
                beyond = summary.far.clone().into_iter().collect();
            } else if !question.puzzle.narrows {
                summary.settles(question.claim)?;
            }
        }
        let (counterexamples, distances): (Vec<_>, _) = beyond.into_iter().filter(|far| far.1 > limit).unzip();
        let status = match (counterexamples.is_empty(), is_settled) {
            (false, _) => Status::Refuted,
            (true, true) => Status::Proved,
            (true, false) => Status::Stopped,
        };
        // The pass that would improve on the best one next.
        let best = summary.as_ref().map_or(u32::MAX, |summary| summary.header.bound);
        let current =
            state.passes.range(..best).next_back().map(|(_, pass)| pass).filter(|_| status == Status::Stopped);
        let by_tables = state.passes.values().next().map(|pass| pass.plan.tables.upper_bound());
        let antipodes = summary.as_ref().and_then(|summary| summary.header.antipodes.clone());
        Ok(Findings {
            size: goal.size(),
            goal: goal.tiles().to_vec(),
            at_most: question.at_most(),
            status,
            lower_bound: witness.as_ref().map_or(0, Witness::bound),
            witness: witness.map(|witness| witness.solved),
            upper_bound: summary.as_ref().map(|summary| summary.header.upper_bound).or(by_tables),
            antipodes_complete: antipodes.is_some(),
            antipodes: antipodes.unwrap_or_default(),
            counterexamples,
            counterexample_distances: distances,
            accounting: summary.as_ref().map(|summary| summary.accounting.clone()),
            units: current.map(|pass| pass.plan.units),
            missing_units: current.into_iter().flat_map(PassState::missing_units).collect(),
            stopped: (status == Status::Stopped).then_some(reason),
            summary,
        })
    }
}

/// Adds up the best complete pass.
fn summarise(question: &Question, state: &ProofState) -> Result<Option<Summary>> {
    let Some((pass, witness)) = state.best_pass().zip(state.witness()) else { return Ok(None) };
    Summary::new(&question.puzzle, &pass.plan, &witness, pass.units.values()).map(Some)
}

/// Whether nothing is left to do.
pub(super) fn is_finished(question: &Question, state: &ProofState) -> Result<bool> {
    // A counterexample that the pass meets does not end it, so that the list is the same for any shards and threads.
    let refutes =
        |pass: &PassState| matches!(question.claim, Claim::AtMost(moves) if pass.plan.witness.bound() > moves);
    let settles = |summary: Summary| !question.puzzle.narrows || summary.settles(question.claim).is_ok();
    Ok(state.passes.values().any(refutes) || summarise(question, state)?.is_some_and(settles))
}
