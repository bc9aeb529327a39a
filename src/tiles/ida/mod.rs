//! Iterative-deepening A*. docs/search.md describes the method.
//!
//! The search returns the **first shortest solution in move order** (up, left, right, down). No heuristic, thread
//! count, shard or interruption can change which one that is, so answers are reproducible. The drivers in [`any`] give
//! up that order for speed.
//!
//! | From the top | Files | Job |
//! |---|---|---|
//! | Drivers | [`quick`], [`split`], [`any`] | Cut iterations into [`backend::Task`]s, and record their results in a [`SearchState`] |
//! | Back ends | [`backend`], [`gpu`], [`device`] | Search tasks, on the processor's threads or on a graphics card |
//! | Workers | [`batched`], [`depth_first`] | One thread's depth-first searches, for tables of bits and for any other heuristic |
//! | Heuristics | [`engine`], [`heuristics`], [`multi_tile`], [`partial`], [`partitioning`] | Lower bounds, loaded and ready |
//!
//! A task is searched in *slices* of a few million nodes, each of which can start from a move sequence alone. That is
//! what lets a search stop, resume and move between processes.

pub(crate) mod any;
mod automaton;
mod backend;
mod batched;
mod depth_first;
mod device;
mod engine;
mod gpu;
mod heuristics;
mod multi_tile;
mod observer;
mod partial;
mod partitioning;
mod quick;
mod round;
mod sample;
mod single_tile;
mod slice;
mod split;
mod state;
#[cfg(test)]
mod tests;
mod units;
mod worker;

pub(crate) use automaton::Automaton;
pub(crate) use backend::Cpu;
pub(crate) use device::DeviceSelector;
pub use device::{Device, devices};
pub(crate) use engine::{Engine, LoadedHeuristic};
pub use gpu::{Adapter, AdapterKind};
pub(in crate::tiles) use heuristics::Heuristic;
pub(crate) use heuristics::{
    CellList, Custom, InversionCounts, Inversions, KorfFelner, LinearConflict, Manhattan, WalkingDistance,
};
pub(crate) use multi_tile::{Crossings, MultiTilePlan};
pub(crate) use observer::{Monitor, SearchObserver};
pub(crate) use partial::{Formula, Numbering, PartialPlan};
pub(crate) use quick::{QuickLimits, quick_iterations};
pub(crate) use round::{AllSolutions, Pass};
pub(crate) use sample::Sample;
pub(crate) use slice::{Counts, Iteration, Path};
pub(crate) use split::{Share, split_iteration};
pub(crate) use state::{Entry, SearchState};
pub(crate) use worker::LONGEST_BOUND;
