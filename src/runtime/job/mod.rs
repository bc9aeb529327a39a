//! Long work: limits and signals, progress, shards, and the journal that lets it resume.
//!
//! A job is a list of deterministic work units. Its owner opens a [`Job`] with a description of the
//! work, reads what earlier runs and other shards recorded, does the units that [`Shard::owns`] and
//! that nobody has recorded, and appends a record for each. A record may be lost or appear twice, so
//! each must stand alone and be harmless to repeat.

mod control;
mod folder;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod journal;
mod progress;
mod shard;
mod status;
#[cfg(test)]
mod tests;

pub use control::Control;
pub(crate) use folder::{Job, JobFolder};
pub(crate) use journal::Records;
pub use progress::Progress;
pub use shard::Shard;
