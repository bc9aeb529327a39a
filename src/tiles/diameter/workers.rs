//! Works through a list on as many threads as the rayon pool has.
//!
//! They are not the pool's own threads. The exact solver runs on the pool while its caller holds a
//! lock, and a pool thread that waits for work to finish may take up another item and want that lock.

use crate::{Error, Result};
use std::{
    panic,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
};

/// The first item, in the list's order, for which `work` gives a value or an error. Every item
/// before it is worked on, and few after it.
pub(super) fn find_first<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<Option<R>> + Sync,
) -> Result<Option<R>> {
    let (next, found) = (AtomicUsize::new(0), AtomicBool::new(false));
    let worker = || {
        while !found.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            if let Some(outcome) = work(items.get(index)?).transpose() {
                found.store(true, Relaxed);
                return Some((index, outcome));
            }
        }
        None
    };
    thread::scope(|scope| {
        let count = rayon::current_num_threads().min(items.len());
        let threads: Vec<_> = (0..count).map(|_| thread::Builder::new().spawn_scoped(scope, worker)).collect();
        let mut outcomes = Vec::new();
        for thread in threads {
            let thread = thread.map_err(|cause| {
                found.store(true, Relaxed);
                Error::Limit(format!("cannot start {count} threads: {cause}; lower option `threads`"))
            })?;
            outcomes.extend(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        outcomes.into_iter().min_by_key(|&(index, _)| index).map(|(_, outcome)| outcome).transpose()
    })
}
