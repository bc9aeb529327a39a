//! What the process keeps from call to call: idle threads, and loaded tables.
//!
//! A call takes out what it uses and puts it back at the end, so calls on several threads never wait for each other.
//! The lock is held only with the GIL, so no fork copies it locked.

use optile::{Error, runtime::system};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{any::Any, mem, process};

/// Of pools, and of solvers and estimators together.
const MOST_KEPT: usize = 4;

static KEPT: Mutex<Option<Kept>> = Mutex::new(None);

/// In each list, the latest is last.
struct Kept {
    process: u32,
    default_threads: usize,
    pools: Vec<ThreadPool>,
    loaded: Vec<(String, Box<dyn Any + Send>)>,
}

fn kept(_: Python<'_>) -> MappedMutexGuard<'static, Kept> {
    let (mut kept, process) = (KEPT.lock(), process::id());
    // A forked child has none of its parent's threads, and dropping their pools would signal them.
    mem::forget(kept.take_if(|kept| kept.process != process));
    MutexGuard::map(kept, |kept| {
        kept.get_or_insert_with(|| {
            // Easy boards are solved outside any pool, which would start rayon's global one with a thread a core. It
            // gets no work. In a forked child it exists already.
            let _ = system::start_threads(1);
            Kept { process, default_threads: system::default_threads(), pools: Vec::new(), loaded: Vec::new() }
        })
    })
}

fn push<T>(list: &mut Vec<T>, latest: T) {
    list.push(latest);
    if list.len() > MOST_KEPT {
        list.remove(0);
    }
}

pub fn take_pool(py: Python<'_>, threads: Option<usize>) -> optile::Result<ThreadPool> {
    let mut kept = kept(py);
    let threads = threads.unwrap_or(kept.default_threads);
    if let Some(at) = kept.pools.iter().position(|pool| pool.current_num_threads() == threads) {
        return Ok(kept.pools.remove(at));
    }
    let refuse = |cause| Error::Limit(format!("cannot start {threads} threads: {cause}; lower option `threads`"));
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(refuse)
}

pub fn keep_pool(py: Python<'_>, pool: ThreadPool) {
    push(&mut kept(py).pools, pool);
}

/// The value of this type that was kept under `key`.
pub fn take<T: Any>(py: Python<'_>, key: &str) -> Option<T> {
    let mut kept = kept(py);
    let at = kept.loaded.iter().position(|(known, value)| known == key && value.is::<T>())?;
    kept.loaded.remove(at).1.downcast().ok().map(|value| *value)
}

pub fn keep<T: Any + Send>(py: Python<'_>, key: String, value: T) {
    push(&mut kept(py).loaded, (key, Box::new(value)));
}

/// Frees the tables that earlier calls left loaded. Their files stay in the cache.
#[pyfunction]
pub fn unload_tables(py: Python<'_>) {
    kept(py).loaded.clear();
}

/// The version, a checksum of the sources, the system, and the instructions in use.
#[pyfunction]
pub fn build() -> String {
    system::build()
}
