//! The textbook heuristics. They serve boards too large for tables, and as baselines.

mod custom;
mod korf_felner;
mod linear_conflict;
mod manhattan;
mod walking_distance;

pub(crate) use custom::{Custom, Framed};
pub(crate) use korf_felner::KorfFelner;
pub(crate) use linear_conflict::LinearConflict;
pub(crate) use manhattan::Manhattan;
pub(crate) use walking_distance::WalkingDistance;

/// A lower bound that has the parity of the true distance, and is 0 only at the goal.
pub(super) trait Estimator {
    /// What it keeps from a node to make its children's values cheap.
    type State: Copy;

    fn start(&self, labels: &[u32]) -> Self::State;

    /// The state after a tile slid from one cell to the next. `labels` already shows the move.
    fn after(&self, state: &Self::State, labels: &[u32], from: usize, to: usize) -> Self::State;

    fn value(&self, state: &Self::State) -> u32;

    fn estimate(&self, labels: &[u32]) -> u32 {
        self.value(&self.start(labels))
    }
}
