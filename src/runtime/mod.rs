//! What every long computation rests on: checksummed atomic files, the table cache, jobs that stop and resume, limits,
//! and the processor's features.

pub(crate) mod cpu;
pub(crate) mod job;
pub(crate) mod store;
pub mod system;
pub mod units;

pub use job::{Progress, Shard};
pub use store::write_atomic;
