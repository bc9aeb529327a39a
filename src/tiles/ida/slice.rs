//! Node counts, move sequences, and how far a search has come. Their JSON forms are those of the journal.

use crate::Move;
use serde::{Deserialize, Serialize};
use std::{iter::Sum, ops::AddAssign};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub(crate) struct Counts {
    /// Nodes whose children were generated.
    pub expanded: u64,
    /// Children whose estimate was computed.
    pub generated: u64,
}

impl From<[u64; 2]> for Counts {
    fn from([expanded, generated]: [u64; 2]) -> Self {
        Self { expanded, generated }
    }
}

impl From<Counts> for [u64; 2] {
    fn from(counts: Counts) -> Self {
        [counts.expanded, counts.generated]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// A bound, and the nodes searched under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Iteration(pub u32, pub Counts);

/// Moves from the root, saved as letters.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Path(pub Vec<Move>);

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.0.iter().map(|step| step.letter()).collect()
    }
}

impl TryFrom<String> for Path {
    type Error = &'static str;

    fn try_from(letters: String) -> Result<Self, Self::Error> {
        letters.chars().map(Move::from_letter).collect::<Option<_>>().map(Self).ok_or("a move is not one of u, l, r, d")
    }
}

/// How a slice ended. Of two ends for one subtree, the greater knows more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum End {
    /// Everything before this node, in move order, has been searched.
    Paused(Path),
    Exhausted,
    /// The first solution in move order.
    Found(Path),
}

/// The work done on a subtree, and how far it got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slice(pub Counts, pub End);
