//! Good solutions at once, for any size: a constructed one first, then ever wider beam searches, and then windows of the
//! result solved again. [`FastSolver`] is the way in. docs/fast.md describes the method.

mod beam;
mod board;
mod evaluation;
mod exact;
mod floor;
mod layer;
mod list;
mod network;
mod partial;
mod pass;
mod peephole;
mod rounds;
mod score;
mod seen;
mod solver;
#[cfg(test)]
mod solver_tests;
pub(crate) mod stage;
#[cfg(test)]
mod tests;
mod weighted;
mod windows;

pub(crate) use beam::{Beam, suits_network};
pub(crate) use board::improved;
pub(crate) use exact::{Open, search_until_enough};
pub(crate) use list::Terms;
pub(crate) use pass::run as pass;
pub(crate) use rounds::{Effort, Request};
pub(crate) use seen::tile_key;
pub use solver::FastSolver;
pub(crate) use windows::replace;
