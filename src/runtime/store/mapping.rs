//! A file's bytes in memory, kept from changing when somebody writes to the file.
//!
//! Optile only replaces a stored file by a rename or removes it, and neither touches a mapping. But `cp` writes in
//! place, which would change a checked table under a running search, or end the search with SIGBUS.

#[cfg(target_os = "linux")]
use super::lease::Lease;
use super::{FileExt, memory::anonymous};
use crate::{Error, Result, runtime::system};
use memmap2::{Mmap, MmapMut};
use std::{fs::File, ops::Deref, path::Path};

/// A file this small is read, which costs less than guarding a mapping.
const SMALL_BYTES: u64 = 1 << 20;

/// What to do with a file that can be overwritten, where the system will not give notice of that.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fallback {
    /// For a long use, whose memory budget counts the file.
    Copy,
    /// For one pass over a file that need not fit in memory.
    Map,
}

/// Aligned to a page.
pub(super) struct Mapping {
    /// Declared first, so that it ends before the mapping does.
    #[cfg(target_os = "linux")]
    _lease: Option<Lease>,
    map: Mmap,
}

impl Mapping {
    /// `file` is open for reading only, and was found at `path`.
    pub(super) fn of_file(file: &File, path: &Path, fallback: Fallback) -> Result<Self> {
        let failed = || Error::io("read", path);
        let length = file.metadata().map_err(failed())?.len();
        let copy = || {
            let mut copy = anonymous(length as usize)?;
            file.read_exact_at(&mut copy, 0).map_err(failed())?;
            Self::unguarded(copy, path)
        };
        if length <= SMALL_BYTES {
            return copy();
        }
        // SAFETY: the bytes must not change while mapped. A lease sees to that, or else the file's permissions do, as
        // far as this user goes. Failing both, a file that is read once or is too large to copy is taken on trust.
        // So is a mapping that a forked child goes on using, since the lease guards only the process that took it.
        let map = unsafe { Mmap::map(file) }.map_err(failed())?;
        #[cfg(target_os = "linux")]
        {
            let _ = map.advise(memmap2::Advice::HugePage);
            // SAFETY: `map` is the whole of `file`, and the order of the fields drops the lease before it.
            if let Some(lease) = unsafe { Lease::take(file, path, &map) } {
                return Ok(Self { _lease: Some(lease), map });
            }
        }
        if fallback == Fallback::Copy && can_be_overwritten(path) && length <= system::default_memory() {
            drop(map);
            return copy();
        }
        Ok(Self::from(map))
    }

    /// Bytes that stand in for those of the file at `path`.
    pub(super) fn of_bytes(bytes: &[u8], path: &Path) -> Result<Self> {
        let mut copy = anonymous(bytes.len())?;
        copy.copy_from_slice(bytes);
        Self::unguarded(copy, path)
    }

    fn unguarded(copy: MmapMut, path: &Path) -> Result<Self> {
        copy.make_read_only().map(Self::from).map_err(Error::io("read", path))
    }
}

impl From<Mmap> for Mapping {
    fn from(map: Mmap) -> Self {
        Self {
            #[cfg(target_os = "linux")]
            _lease: None,
            map,
        }
    }
}

impl Deref for Mapping {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map
    }
}

#[cfg(unix)]
fn can_be_overwritten(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

/// Windows refuses to copy over a file that is mapped.
#[cfg(not(unix))]
fn can_be_overwritten(_: &Path) -> bool {
    false
}
