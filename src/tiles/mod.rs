//! Sliding-tile boards of any size: cells, moves, goals, solvability and symmetry.

mod board;
mod frame;
#[cfg(test)]
pub(crate) mod layers;
mod moves;
mod packed;
mod size;
mod symmetry;
#[cfg(test)]
pub(crate) mod tests;

pub use board::Board;
pub(crate) use frame::Frame;
pub(crate) use moves::Metric;
pub use moves::Move;
pub(crate) use packed::Packed;
pub use size::Size;
pub(crate) use symmetry::Symmetry;
