//! What a search says of a board.

use crate::{Device, Move, Moves, StopReason, tiles::Metric};
use serde::{Serialize, Serializer};

/// How much is proved of a board.
///
/// It serialises as `optimal`, `optimal_if_admissible`, `bounded`, `unsolvable` or `stopped`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The moves are proved to be a shortest solution.
    Optimal,
    /// The moves are a shortest solution, provided that the caller's [own heuristic](crate::Solver::heuristic)
    /// never overestimates.
    OptimalIfAdmissible,
    /// The work is done, and gave a lower bound but no proof that any solution is shortest.
    Bounded,
    /// No sequence of moves reaches the goal.
    Unsolvable,
    /// A limit or a signal came first.
    Stopped(StopReason),
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The work done under one bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Iteration {
    /// The length of the solutions that were looked for.
    pub bound: u32,
    /// Nodes whose children were generated.
    pub expanded: u64,
    /// Nodes whose estimate was computed.
    pub generated: u64,
}

/// The shortest solutions of a board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AllSolutions {
    /// How many were found.
    pub count: u64,
    /// The blank's moves in the first of those, as many as were asked for and fit in memory. Each has been replayed.
    pub listed: Vec<Moves>,
    /// Whether there are no others. It is false after a stop.
    pub is_complete: bool,
}

/// The result for one board. Its moves serialise as `blank_moves`, one of `udlr` for each step.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// How much is proved.
    pub status: Status,
    /// The blank's moves in the best solution found. They have been replayed to the goal.
    #[serde(rename = "blank_moves", serialize_with = "in_letters")]
    pub moves: Option<Vec<Move>>,
    /// No solution is shorter than this. It is 0 for an unsolvable board.
    pub lower_bound: u64,
    /// Nodes whose children were generated, over all iterations.
    pub expanded: u64,
    /// Nodes whose estimate was computed, over all iterations. The start counts once.
    pub generated: u64,
    /// The work by bound, lowest first. The counting of all solutions is not in it.
    pub iterations: Vec<Iteration>,
    /// What [`Answer::length`] and the lower bound count.
    pub metric: Metric,
    /// All the shortest solutions, if they were [asked for](crate::Solver::all) and their length is known.
    pub all: Option<AllSolutions>,
    /// The name of the [graphics adapter](crate::devices) that did any of the search in this call, or else `cpu`.
    pub device: String,
}

impl Answer {
    pub(crate) fn without_search(status: Status, moves: Option<Vec<Move>>, lower_bound: u64) -> Self {
        let (iterations, metric, device) = (Vec::new(), Metric::SingleTile, Device::Cpu.to_string());
        Self { status, moves, lower_bound, expanded: 0, generated: 0, iterations, metric, all: None, device }
    }

    /// The length of the best solution found, in the metric that was asked for.
    pub fn length(&self) -> Option<u64> {
        self.moves.as_ref().map(|moves| self.metric.length(moves) as u64)
    }

    /// Whether the goal can be reached in at most `moves` moves, if this answer settles that.
    pub fn is_within(&self, moves: u64) -> Option<bool> {
        if self.status == Status::Unsolvable || self.lower_bound > moves {
            return Some(false);
        }
        self.length().is_some_and(|length| length <= moves).then_some(true)
    }
}

fn in_letters<S: Serializer>(moves: &Option<Vec<Move>>, serializer: S) -> Result<S::Ok, S::Error> {
    moves.clone().map(Moves::from).serialize(serializer)
}
