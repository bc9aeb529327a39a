//! What this process may use, and what it has used.

mod allowance;
mod machine;

pub use allowance::{default_memory, default_threads};
pub(crate) use machine::free_disk;
pub use machine::{cpu_seconds, installed_memory, peak_memory, processor_name};

use super::cpu;
use crate::{Error, Result};
use std::env::consts::{ARCH, OS};

/// Names this build: its version, a checksum of its sources, its system, and the instructions in use.
pub fn build() -> String {
    let (version, sources) = (env!("CARGO_PKG_VERSION"), env!("OPTILE_SOURCE_CHECKSUM"));
    format!("{version}+{sources} {ARCH}-{OS} {}", cpu::level().name())
}

/// Starts rayon's global pool, on which all work runs unless the caller installs another. Call it once, before any work.
///
/// Without this call, rayon takes every core in reach, whatever Slurm has granted. See [`default_threads`].
///
/// # Errors
/// [`Error::Limit`] if the system refuses the threads, or if the pool is running already.
pub fn start_threads(threads: usize) -> Result<()> {
    // glibc reserves 64 MiB of address space for each thread's heap, which would leave none for the tables.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        // SAFETY: the call takes two numbers, and only bounds how many heaps the allocator makes from now on.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 2) };
    }
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().map_err(|cause| no_threads(threads, &cause))
}

/// Runs `work` on a new pool as large as the current one, while this thread does nothing else.
///
/// Parallel work that holds a file lock needs this. On a shared pool, it would deadlock once its own thread took on a
/// task that waits for the lock, or once every thread was waiting for it.
pub(crate) fn on_private_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let threads = rayon::current_num_threads();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| no_threads(threads, &cause))?;
    if rayon::current_thread_index().is_none() {
        return pool.install(work);
    }
    // A pool's thread takes on other tasks while it waits in `install`, but not while it waits in `join`.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || pool.install(work));
        let outcome = thread.map_err(|cause| no_threads(threads, &cause))?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn no_threads(threads: usize, cause: &dyn std::error::Error) -> Error {
    Error::Limit(format!("cannot start {threads} threads: {cause}; lower option `threads`"))
}
