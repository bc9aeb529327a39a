//! How the memory allowed is shared out, and the sizes that follow from it.

use super::{Shape, layer::Layer};
use crate::{Error, Result};

const MIB: u64 = 1 << 20;
/// The program, its stacks and the space's tables. A debug build's code is larger.
const RESERVE: u64 = if cfg!(debug_assertions) { 14 * MIB } else { 12 * MIB };
pub(crate) const LEAST_MEMORY: u64 = 24 * MIB;
/// The reserve covers this many of the pool's threads. Each further one takes [`IDLE_THREAD`], even if it gets no work.
const RESERVED_THREADS: usize = 16;
const IDLE_THREAD: u64 = 24 << 10;
/// One worker, and a little for layers.
const LEAST_FREE: u64 = 8 * MIB;
/// A worker's target, its open page and its two threads.
const WORKER_OVERHEAD: u64 = 2 * MIB;
/// Larger batches only fall out of the cache.
const BATCH_RANGE: (u64, u64) = (MIB, 16 * MIB);
/// Bounds the work that a kill loses.
const LARGEST_SEGMENT: u64 = 128 * MIB;
/// Processes that share a job split only what is on disk, so they go there early.
const SHARED_LAYERS: u64 = 32 * MIB;

pub(super) struct Budget {
    pub(super) workers: usize,
    /// What one batch may cost.
    pub(super) batch: u64,
    /// What is left for layers and their indexes.
    pub(super) resident: u64,
    /// The most that layers in memory may take.
    pub(super) layers: u64,
    pub(super) largest_page: u64,
    /// The least work that is worth a thread, and a file.
    pub(super) least_task: u64,
    pub(super) least_segment: u64,
    pub(super) processes: u64,
}

impl Budget {
    pub(super) fn new(memory: u64, threads: usize, processes: u64, shape: &Shape) -> Result<Self> {
        if memory < LEAST_MEMORY {
            return Err(Error::Limit(format!("breadth-first search needs at least {}M of memory", LEAST_MEMORY / MIB)));
        }
        let reserve = RESERVE + threads.saturating_sub(RESERVED_THREADS) as u64 * IDLE_THREAD;
        let Some(free) = memory.checked_sub(reserve).filter(|&free| free >= LEAST_FREE) else {
            let least = (reserve + LEAST_FREE).div_ceil(MIB);
            return Err(Error::Limit(format!(
                "{threads} threads need option `memory={least}M`; lower option `threads`"
            )));
        };
        // A worker's pages and its links may each reach a batch's cost, in different batches.
        let for_workers = free / 3;
        let workers = (for_workers / (2 * BATCH_RANGE.0 + WORKER_OVERHEAD)).clamp(1, threads as u64);
        let batch = ((for_workers / workers - WORKER_OVERHEAD) / 2).clamp(BATCH_RANGE.0, BATCH_RANGE.1);
        // The rest allows for what the allocator holds on to.
        let resident = (free - workers * (2 * batch + WORKER_OVERHEAD)) / 3 * 2;
        Ok(Self {
            workers: workers as usize,
            batch,
            resident,
            layers: if processes > 1 { resident.min(SHARED_LAYERS) } else { resident },
            // The smallest batch reads two pages from each neighbour, and two from each layer that is struck out.
            largest_page: (batch / (4 * (shape.degree as u64 + 2))).min(MIB / 4),
            least_task: MIB / 32,
            least_segment: MIB,
            processes,
        })
    }

    /// The cost at which a page of the layer after `current` is full. Thin layers get small pages, to split finely.
    pub(super) fn page_cost(&self, current: &Layer) -> u64 {
        (current.total_cost() / 1024).max(4096).min(self.largest_page)
    }

    /// How many spans the threads share out in memory.
    pub(super) fn tasks(&self, current: &Layer) -> u64 {
        if self.workers == 1 { 1 } else { (current.total_cost() / self.least_task).min(5 * self.workers as u64) }
    }

    /// How many files the layer after `current` is cut into.
    pub(super) fn segments(&self, current: &Layer) -> u64 {
        let threads = (self.workers as u64).saturating_mul(self.processes);
        let for_threads = (current.total_cost() / self.least_segment).min(threads.saturating_mul(8));
        for_threads.max(current.total_cost() / LARGEST_SEGMENT)
    }
}
