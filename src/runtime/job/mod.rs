//! Long work: shards, and the work folder whose journals let it resume.
//!
//! A job is a list of deterministic work units. Its owner opens a [`Job`] with a description of the
//! work, reads what earlier runs and other shards recorded, does the units that [`Shard::owns`] and
//! that nobody has recorded, and appends a record for each. A record may be lost or appear twice, so
//! each must stand alone and be harmless to repeat.

mod builds;
mod difference;
mod folder;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod journal;
mod line;
mod records;
mod run;
mod shard;
mod status;
#[cfg(test)]
mod tests;

pub(crate) use super::{Control, Progress};
pub(crate) use folder::JobFolder;
pub(crate) use records::Records;
pub(crate) use run::Job;
pub use shard::Shard;
