//! Rows and columns, as the lines along which a move runs.

use crate::Move;

/// Which way the line of a move runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tiles::ida) enum Axis {
    Row,
    Column,
}

impl Axis {
    pub(super) const BOTH: [Self; 2] = [Self::Row, Self::Column];

    #[inline(always)]
    pub(super) fn of(step: Move) -> Self {
        if matches!(step, Move::Left | Move::Right) { Self::Row } else { Self::Column }
    }

    #[inline(always)]
    pub(super) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// The axis of the last of `moves` moves, if this is the first's.
    #[inline(always)]
    pub(super) fn of_last(self, moves: u32) -> Self {
        if moves % 2 == 1 { self } else { self.other() }
    }
}
