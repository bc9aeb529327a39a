//! Search in the multi-tile metric, where a run of steps in one direction is one move.
//!
//! A shortest solution takes rows and columns in turn, since two moves on one line are one move or none. The tree is
//! still one of single steps, so move order, units and saved paths are those of every other search: a step straight
//! on is free, and a turn costs a move. docs/fewest-moves.md proves the bounds.

mod axis;
mod build;
mod colouring;
mod crossings;
mod index;
mod lines;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use crossings::Crossings;
pub(super) use tables::TableReader;
pub(crate) use tables::{MultiTilePlan, MultiTileTables};
pub(super) use tree::{MultiTileHeuristic, MultiTileTree};
