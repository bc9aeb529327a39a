//! What a worker sorts to bring together the blocks that lead to one block, and what that costs.

use super::Shape;

/// One stored block's part in one block of the next layer.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The eight digits of the target's key after those that the whole batch shares.
    pub(super) head: u64,
    /// Where the worker's list of keys has the target's key, and after it the source's.
    pub(super) keys_at: u32,
    /// `None` strikes the block's states out.
    pub(super) edge: Option<u32>,
    pub(super) page: u32,
    pub(super) packed_at: u32,
}

/// The memory that one stored block's links may take, with room to sort them.
pub(super) fn link_bytes(shape: &Shape) -> u64 {
    (shape.degree.max(1) * 2 * (size_of::<Link>() + shape.key_len)) as u64
}
