//! The reduction from rectilinear Steiner tree.

use crate::{Board, Control, Move, Result};

/// If `start` and `goal` are an output of the reduction: the best moves found, and a proved lower bound.
pub(crate) fn recognise(_start: &Board, _goal: &Board, _control: &Control) -> Result<Option<(Vec<Move>, u64)>> {
    Ok(None)
}
