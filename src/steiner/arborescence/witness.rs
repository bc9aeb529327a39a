//! The proof that no tree is cheaper, as a certificate carries it. `docs/steiner-certificate.md` describes the JSON.

use serde::Serialize;

/// Weighted cuts that overload no arc. Their weights add up to a bound, and their slack rules out some arcs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(in crate::steiner) struct Round {
    /// Of every weight.
    pub denominator: i64,
    /// For each terminal, nested cuts from the smallest up: a weight, and the vertices added to the cut before.
    pub cuts: Vec<Vec<(i64, Vec<usize>)>>,
}

/// Each round works on the arcs that those before it have left. Either the last reaches the bound, or a split follows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(in crate::steiner) struct Proof {
    pub rounds: Vec<Round>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<Box<Split>>,
}

/// A proof for the trees that avoid some vertices, and one for those that visit one of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(in crate::steiner) struct Split {
    pub vertices: Vec<usize>,
    pub avoided: Proof,
    pub visited: Proof,
}

impl Round {
    /// The memory that it takes, here and on its way into JSON.
    pub(super) fn bytes(&self) -> u64 {
        self.cuts.iter().flatten().map(|(_, vertices)| 400 + 48 * vertices.len() as u64).sum()
    }
}
