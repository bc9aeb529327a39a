//! What an analysis and a hint say. Their moves serialise as the blank's letters.

use super::{graph::Bounds, losses::Loss, stages::Stage};
use crate::{Board, Moves, Status, StopReason, tiles::Metric};
use serde::{Serialize, Serializer};

/// How far an analysis got. It serialises as `complete`, `bounded`, `unsolvable` or `stopped`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum AnalysisStatus {
    /// The distance of every position is proved.
    Complete,
    /// The default effort is spent, and some distances have only bounds.
    Bounded,
    /// No sequence of moves reaches the goal, so nothing was analysed.
    Unsolvable,
    /// A limit or a signal came first.
    Stopped(StopReason),
}

impl Serialize for AnalysisStatus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.into())
    }
}

/// One move, and what is proved of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// The blank's steps. A multi-tile move can have several.
    pub steps: Moves,
    /// The distance to the goal before it.
    pub before: Bounds,
    /// The distance after it.
    pub after: Bounds,
    /// A move that is proved to leave the goal nearer.
    pub better: Option<Moves>,
}

impl Played {
    /// The moves that it is proved to add to the shortest solution, at least.
    pub fn least_waste(&self) -> u64 {
        self.before.upper.map_or(0, |before| (self.after.lower + 1).saturating_sub(before))
    }

    /// Whether it is proved to begin a shortest solution, or proved not to.
    pub fn is_good(&self) -> Option<bool> {
        match self.after.upper {
            Some(after) if after < self.before.lower => Some(true),
            _ => (self.least_waste() > 0).then_some(false),
        }
    }
}

/// A list of moves, held against the optimum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// How much is proved.
    pub status: AnalysisStatus,
    /// What the lengths count, and how moves are numbered.
    pub metric: Metric,
    /// The board before the first move.
    pub start: Board,
    /// The board to reach.
    pub goal: Board,
    /// The start's distance.
    pub optimum: Bounds,
    /// The shortest solution found. It is optimal if its length is the lower bound.
    pub shortened: Option<Moves>,
    /// The places where moves were lost, in order. They do not overlap.
    pub losses: Vec<Loss>,
    /// The stages, in order.
    pub stages: Vec<Stage>,
    /// The moves that were given.
    pub played: Vec<Played>,
    /// Every legal first move.
    pub first_moves: Vec<Played>,
    /// The distance after the last move.
    pub left: Bounds,
    /// The best way found from there.
    pub finish: Option<Moves>,
}

/// What to play next.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// [`Status::Optimal`] if each of the moves is proved to begin a shortest solution. With [`Status::Bounded`] there is
    /// one move, which begins the best solution found.
    pub status: Status,
    /// The next moves. There are none if the board is solved or unsolvable.
    pub moves: Vec<Moves>,
    /// Other moves that may begin a shortest solution. Those in neither list are proved not to.
    pub undecided: Vec<Moves>,
    /// The board's distance.
    pub distance: Bounds,
    /// The shortest solution found.
    pub solution: Option<Moves>,
}

impl From<Analysis> for Hint {
    fn from(analysis: Analysis) -> Self {
        let Analysis { optimum: distance, shortened: solution, first_moves, metric, .. } = analysis;
        let judged = |is_good| {
            first_moves.iter().filter(move |first| first.is_good() == is_good).map(|first| first.steps.clone())
        };
        let (status, moves): (_, Vec<Moves>) = match (analysis.status, &solution) {
            (AnalysisStatus::Unsolvable, _) => (Status::Unsolvable, Vec::new()),
            _ if distance.exact().is_some() => (Status::Optimal, judged(Some(true)).collect()),
            (_, Some(steps)) => (Status::Bounded, metric.split(steps).take(1).map(|run| run.to_vec().into()).collect()),
            (AnalysisStatus::Stopped(reason), None) => (Status::Stopped(reason), Vec::new()),
            (_, None) => (Status::Bounded, Vec::new()),
        };
        let undecided = judged(None).filter(|steps| !moves.contains(steps)).collect();
        Self { status, moves, undecided, distance, solution }
    }
}
