//! A lower bound that is updated move by move.

/// A lower bound in single-tile moves that has the parity of the true distance, and is 0 only at the goal.
pub(in crate::tiles) trait Heuristic {
    /// What it keeps from a node to make its children's values cheap.
    type State: Clone;

    fn start(&self, labels: &[u32]) -> Self::State;

    /// The state after a tile slid from one cell to the next. `labels` already shows the move.
    fn after(&self, state: &Self::State, labels: &[u32], from: usize, to: usize) -> Self::State;

    fn value(&self, state: &Self::State) -> u32;

    fn estimate(&self, labels: &[u32]) -> u32 {
        self.value(&self.start(labels))
    }
}

impl<H: Heuristic> Heuristic for &H {
    type State = H::State;

    fn start(&self, labels: &[u32]) -> Self::State {
        H::start(self, labels)
    }

    #[inline(always)]
    fn after(&self, state: &Self::State, labels: &[u32], from: usize, to: usize) -> Self::State {
        H::after(self, state, labels, from, to)
    }

    #[inline(always)]
    fn value(&self, state: &Self::State) -> u32 {
        H::value(self, state)
    }
}
