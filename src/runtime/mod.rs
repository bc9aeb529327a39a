//! What every long computation rests on: checksummed atomic files, the table cache, jobs that stop and resume, limits,
//! and the processor's features.

mod control;
pub(crate) mod cpu;
pub(crate) mod job;
mod progress;
mod signals;
pub(crate) mod store;
pub mod system;
pub mod units;

pub use control::Control;
pub use job::Shard;
pub use progress::Progress;
pub use store::write_atomic;
