//! Files that are whole or absent, checked when read, and the memory that tables live in.

mod atomic;
mod cache;
mod memory;
mod payload;
mod sealed;
#[cfg(test)]
mod tests;

pub(crate) use atomic::remove_partials;
pub use atomic::write_atomic;
pub(crate) use cache::{Cache, Stored};
pub(crate) use memory::Buffer;
pub(crate) use payload::Payload;
pub(crate) use sealed::{Format, Sealed};

use crate::{Error, Result};
use std::{fs::File, fs::TryLockError, path::Path};

/// Takes the lock on `path`, or gives `None` while another holds it.
///
/// The lock ends when the file is dropped or the process dies.
pub(crate) fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = File::options().read(true).append(true).create(true).open(path).map_err(Error::io("open", path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(source)) => Err(Error::io("lock", path)(source)),
    }
}

/// The checksum that every file format uses.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}
