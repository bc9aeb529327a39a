//! The heuristics of the depth-first loop. They serve boards too large for tables, as baselines, and beside a user's own.

mod custom;
mod heuristic;
mod inversions;
mod korf_felner;
mod linear_conflict;
mod manhattan;
mod walking_distance;
mod zero_aware;

pub(crate) use custom::{Custom, Framed};
pub(in crate::tiles) use heuristic::Heuristic;
pub(crate) use inversions::{CellList, InversionCounts, Inversions};
pub(crate) use korf_felner::KorfFelner;
pub(crate) use linear_conflict::LinearConflict;
pub(crate) use manhattan::Manhattan;
pub(crate) use walking_distance::WalkingDistance;
pub(super) use zero_aware::{ZeroAware, pattern_after};
