//! Lets the solver answer an output of the reduction without search, though it knows nothing of this module.

use crate::{
    Board, Control, Move, Result,
    tiles::solve::{KnownFamilies, Recognise},
};

impl Recognise for KnownFamilies {
    fn recognise(board: &Board, goal: &Board, memory: u64, control: &Control) -> Result<Option<(Vec<Move>, u64)>> {
        super::recognise::recognise(board, goal, memory, control)
    }
}
