//! The search for a [partial goal](crate::tiles::partial), in either metric. docs/partial-goals.md gives the method.

mod build;
mod formula;
mod heuristic;
mod placement;
mod plan;
mod table;
mod tree;

pub(crate) use formula::Formula;
pub(crate) use heuristic::PartialHeuristic;
pub(crate) use placement::Numbering;
pub(crate) use plan::PartialPlan;
pub(super) use tree::PartialTree;
