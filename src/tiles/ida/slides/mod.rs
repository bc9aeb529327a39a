//! Search in the multi-tile metric, where a run of steps in one direction is one move.
//!
//! A shortest solution takes rows and columns in turn, since two moves on one line are one move or none. The tree is
//! still one of single steps, so move order, units and saved paths are those of every other search: a step straight
//! on is free, and a turn costs a move. docs/fewest-moves.md proves the bounds.

mod build;
mod colouring;
mod crossings;
mod lines;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use crossings::Crossings;
pub(super) use tables::{Reader, Starts};
pub(crate) use tables::{SlidePlan, SlideTables};
pub(super) use walk::Walk;

use super::Root;
use crate::Move;

/// Which way the line of a move runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Row,
    Column,
}

impl Axis {
    const BOTH: [Self; 2] = [Self::Row, Self::Column];

    #[inline(always)]
    fn of(step: Move) -> Self {
        if matches!(step, Move::Left | Move::Right) { Self::Row } else { Self::Column }
    }

    #[inline(always)]
    fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// The axis of the last of `moves` moves, if this is the first's.
    #[inline(always)]
    fn of_last(self, moves: u32) -> Self {
        if moves % 2 == 1 { self } else { self.other() }
    }
}

/// A lower bound that follows one depth-first walk.
pub(super) trait Gauge {
    /// Hears of a new board. Otherwise the walk has gone back to the last one.
    fn start(&mut self, root: &Root);

    /// Hears of a new search from the root.
    fn open(&mut self, _root: &Root, _bound: u32) {}

    /// Hears that a tile slid to the next cell, as the walk goes down or back up.
    fn slid(&mut self, _label: u32, _from: usize, _to: usize, _axis: Axis) {}

    /// False only if no solution has exactly `moves` more moves, the first along `axis`. `moves` is positive.
    ///
    /// It is asked at the root, and on the lines that it has allowed.
    fn allows(&mut self, blank: usize, axis: Axis, moves: u32) -> bool;
}
