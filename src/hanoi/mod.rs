//! The Tower of Hanoi: positions, moves, and solutions that need not fit in memory.
//!
//! ```
//! use optile::hanoi::{Position, Proof, Solver};
//!
//! let count = Solver::new().count(4, 15)?;
//! assert_eq!((count.length, count.proof), (129u8.into(), Some(Proof::Bousch)));
//!
//! let solution = Solver::new().solve(&Position::tower(3, 64, 0)?, &Position::tower(3, 64, 2)?)?;
//! assert_eq!(solution.length().to_string(), "18446744073709551615");
//! let middle = solution.moves_after((1u64 << 63) - 1).next().unwrap();
//! assert_eq!((middle.disc, middle.from, middle.to), (64, 0, 2));
//! # Ok::<(), optile::Error>(())
//! ```

pub(crate) mod frame_stewart;
mod position;
pub(crate) mod search;
mod solution;
mod solver;
mod space;
mod stretch;
#[cfg(test)]
pub(crate) mod tests;
mod three_pegs;

/// The type of a solution's length, from `num-bigint`.
pub use num_bigint::BigUint;
pub(crate) use position::peg_name;
pub use position::{MAX_DISCS, MAX_PEGS, Move, Position};
pub use search::merge;
pub use solution::{Proof, Solution};
pub use solver::{Count, MAX_COUNTED_DISCS, Solver};
pub use space::HanoiSpace;
pub(crate) use stretch::Stretch;
