//! Provably shortest solutions to sliding-tile puzzles and the Tower of Hanoi.

pub mod bfs;
mod check;
#[doc(hidden)]
pub mod cli;
mod cpu;
mod diameter;
mod error;
mod formats;
pub mod hanoi;
mod hanoi_search;
mod ida;
mod job;
mod pdb;
mod render;
mod solve;
pub mod steiner;
mod store;
mod tiles;

pub use error::{Error, Result, StopReason};
pub use job::Control;
pub use solve::{Answer, Solver, Status};
pub use tiles::{Board, Move, Size};
