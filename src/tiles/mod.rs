//! Sliding-tile boards of any size: cells, moves, goals, solvability and symmetry.

mod board;
mod frame;
mod moves;
mod size;
mod symmetry;

pub use board::Board;
pub(crate) use frame::Frame;
pub(crate) use moves::Metric;
pub use moves::Move;
pub use size::Size;
pub(crate) use symmetry::Symmetry;
