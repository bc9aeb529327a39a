//! What a search says of a board.

use crate::{
    Move, StopReason,
    tiles::{
        Metric,
        ida::{Census, Iteration},
    },
};

/// How much is proved of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        match self {
            Self::Optimal => "optimal",
            Self::OptimalIfAdmissible | Self::Bounded => "bounded",
            Self::Unsolvable => "unsolvable",
            Self::Stopped(_) => "stopped",
        }
    }
}

/// The result for one board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// How much is proved.
    pub status: Status,
    /// The blank's moves in the best solution found. They have been replayed to the goal.
    pub moves: Option<Vec<Move>>,
    /// No solution is shorter than this. It is 0 for an unsolvable board.
    pub lower_bound: u64,
    /// Nodes whose children were generated, over all iterations.
    pub expanded: u64,
    /// Nodes whose estimate was computed, over all iterations. The start counts once.
    pub generated: u64,
    pub(crate) iterations: Vec<Iteration>,
    pub(crate) metric: Metric,
    /// All the shortest solutions, in the user's moves, if they were looked for.
    pub(crate) census: Option<Census>,
}

impl Answer {
    pub(crate) fn without_search(status: Status, moves: Option<Vec<Move>>, lower_bound: u64) -> Self {
        Self {
            status,
            moves,
            lower_bound,
            expanded: 0,
            generated: 0,
            iterations: Vec::new(),
            metric: Metric::SingleTile,
            census: None,
        }
    }

    /// Of the best solution found, in the metric that was asked for.
    pub(crate) fn length(&self) -> Option<u64> {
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
