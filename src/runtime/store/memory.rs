//! Large blocks of memory, on huge pages where the system gives them.

use crate::{Error, Result};
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};

/// Zeroed, page-aligned 64-bit words. Pages cost nothing until they are touched.
pub(crate) struct Buffer {
    map: MmapMut,
    words: usize,
}

impl Buffer {
    /// Fails, where a `Vec` would abort, when the system refuses the memory.
    pub(crate) fn zeroed(words: usize) -> Result<Self> {
        Ok(Self { map: anonymous(words.max(1).saturating_mul(8))?, words })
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

/// Zeroed bytes that start on a page.
pub(super) fn anonymous(bytes: usize) -> Result<MmapMut> {
    let map = MmapMut::map_anon(bytes).map_err(|cause| {
        Error::Limit(format!("the system refused {} MiB of memory ({cause}); lower option `memory`", bytes >> 20))
    })?;
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}
