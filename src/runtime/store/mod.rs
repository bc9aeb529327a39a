//! Files that are whole or absent, checked when read, and the memory that tables live in.

mod atomic;
mod cache;
mod files;
mod format;
#[cfg(target_os = "linux")]
mod lease;
mod mapping;
mod memory;
mod payload;
mod sealed;
#[cfg(test)]
mod tests;

pub(crate) use atomic::remove_partials;
pub use atomic::write_atomic;
pub(crate) use cache::{Cache, Stored};
pub(crate) use files::{FileExt, lock, lock_for_reading, sync_dir, try_lock};
pub(crate) use format::{Format, JobUpgrade, canonical_json, checksum};
pub(crate) use memory::Buffer;
pub(crate) use payload::Payload;
pub(crate) use sealed::Sealed;
