//! Sliding-tile boards for the checker: the rules, plain distance tables, and a search that proves lower bounds.

mod board;
mod heuristic;
mod narrow;
mod partial;
mod search;
mod table;

pub(crate) use board::{Board, Metric};
pub(crate) use search::{Bound, lower_bounds};
pub(crate) use table::{Table, UNREACHED};

#[cfg(test)]
mod tests;
