//! Large blocks of memory, on huge pages where the system gives them.

use crate::{Error, Result};
use memmap2::{Mmap, MmapMut};
use std::{
    fs::File,
    io,
    ops::{Deref, DerefMut},
};

/// Zeroed, page-aligned 64-bit words. Pages cost nothing until they are touched.
pub(crate) struct Buffer {
    map: MmapMut,
    words: usize,
}

impl Buffer {
    /// Fails, where a `Vec` would abort, when the system refuses the memory.
    pub(crate) fn zeroed(words: usize) -> Result<Self> {
        let bytes = words.max(1).saturating_mul(8);
        let map = MmapMut::map_anon(bytes).map_err(|cause| {
            Error::Limit(format!("the system refused {} MiB of memory ({cause}); lower option `memory`", bytes >> 20))
        })?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, words })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.map[..self.words * 8]
    }
}

impl Deref for Buffer {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(self.bytes())
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.map[..self.words * 8])
    }
}

/// Maps a stored file for reading.
pub(super) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the bytes must not change while mapped. Stored files are only ever replaced by a rename or
    // removed, and both leave the mapped file as it was.
    let map = unsafe { Mmap::map(file) }?;
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}
