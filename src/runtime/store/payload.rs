//! The content of a file that is yet to be written, which need not be in memory all at once.

use super::Buffer;
use crate::Result;

pub(crate) trait Payload {
    fn length(&self) -> usize;

    /// Hands over all the bytes, in order, in pieces of any length.
    fn emit(&self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>;

    /// Whether [`Payload::to_buffer`] would keep within the memory budget.
    fn fits_in_memory(&self) -> bool {
        true
    }

    /// The length must be a multiple of 8.
    fn to_buffer(&self) -> Result<Buffer> {
        let (mut buffer, mut at) = (Buffer::zeroed(self.length() / 8)?, 0);
        self.emit(&mut |bytes| {
            bytemuck::cast_slice_mut(&mut buffer)[at..][..bytes.len()].copy_from_slice(bytes);
            at += bytes.len();
            Ok(())
        })?;
        Ok(buffer)
    }

    fn into_buffer(self) -> Result<Buffer>
    where
        Self: Sized,
    {
        self.to_buffer()
    }
}

impl Payload for &[u8] {
    fn length(&self) -> usize {
        self.len()
    }

    fn emit(&self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        sink(self)
    }
}

impl Payload for Buffer {
    fn length(&self) -> usize {
        self.bytes().len()
    }

    fn emit(&self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        sink(self.bytes())
    }

    fn into_buffer(self) -> Result<Buffer> {
        Ok(self)
    }
}
