//! Reading and writing boards, moves, points and results.

pub(crate) mod board;
pub(crate) mod hanoi;
pub(crate) mod moves;
pub mod partitions;
pub(crate) mod points;
pub mod render;
pub(crate) mod results;
pub(crate) mod text;
mod tokens;
