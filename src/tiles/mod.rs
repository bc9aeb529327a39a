//! Sliding-tile boards of any size: cells, moves, goals, solvability and symmetry.

pub mod analysis;
mod board;
pub mod bounds;
pub mod certificate;
pub mod databases;
pub mod diameter;
pub mod estimate;
pub mod fast;
mod frame;
pub(crate) mod ida;
#[cfg(test)]
pub(crate) mod layers;
pub mod learning;
mod moves;
mod packed;
pub(crate) mod partial;
pub mod pdb;
mod size;
pub mod solve;
mod space;
mod symmetry;
#[cfg(test)]
pub(crate) mod tests;

pub use board::Board;
pub(crate) use board::Labels;
pub(crate) use frame::Frame;
pub(crate) use moves::Slide;
pub use moves::{Metric, Move, Moves, Notation};
pub(crate) use packed::Packed;
pub use size::Size;
pub(crate) use space::PartialSpace;
pub use space::TileSpace;
pub(crate) use symmetry::Symmetry;
