//! Keeps a mapped file's bytes when somebody overwrites the file, at no cost until they do.
//!
//! While a process holds a read lease on a file, Linux makes whoever opens it for writing wait, by default for up to
//! 45 seconds (fcntl(2), "Leases"). A thread here watches the leases. When a writer is waiting, it puts a private copy
//! of the bytes at the mapping's own address, and lets the writer in. Searches read on, and notice nothing.

use super::memory::anonymous;
use libc::c_int;
use memmap2::Mmap;
use parking_lot::Mutex;
use std::{
    fs::File,
    io::{self, Write},
    os::fd::AsRawFd,
    path::{Path, PathBuf},
    process, ptr,
    sync::atomic::{AtomicU32, Ordering::SeqCst},
    thread,
    time::{Duration, SystemTime},
};

const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Copying by parts keeps the extra memory small. It is a multiple of every page size.
const PART_BYTES: usize = 16 << 20;
/// From `asm-generic/fcntl.h`. The libc crate lacks it.
const F_SETSIG: c_int = 10;

/// One for each generation of forks. A child must not touch its parent's: the lock may have been held at the fork,
/// and the leases are still the parent's to release.
static REGISTRIES: [Registry; 8] = [const {
    Registry { owner: AtomicU32::new(0), leases: Mutex::new(Leases { held: Vec::new(), is_watched: false }) }
}; 8];

struct Registry {
    /// A process's id, or 0.
    owner: AtomicU32,
    leases: Mutex<Leases>,
}

impl Registry {
    fn of_this_process() -> Option<&'static Self> {
        let id = process::id();
        REGISTRIES.iter().find(|registry| {
            registry.owner.compare_exchange(0, id, SeqCst, SeqCst).err().is_none_or(|owner| owner == id)
        })
    }
}

struct Leases {
    /// Each one's range is mapped for as long as it is listed here.
    held: Vec<Held>,
    is_watched: bool,
}

struct Held {
    file: File,
    path: PathBuf,
    modified: SystemTime,
    address: usize,
    length: usize,
}

/// Guards one mapping until it is dropped.
pub(super) struct Lease {
    registry: &'static Registry,
    address: usize,
}

impl Lease {
    /// Gives `None` if the file is another user's, is open for writing, or is on a file system without leases.
    ///
    /// # Safety
    /// `map` is the whole of `file`, and outlives the lease.
    pub(super) unsafe fn take(file: &File, path: &Path, map: &Mmap) -> Option<Self> {
        let registry = Registry::of_this_process()?;
        let (file, mut leases) = (file.try_clone().ok()?, registry.leases.lock());
        if !leases.is_watched {
            thread::Builder::new().spawn(|| watch(&registry.leases)).ok()?;
            leases.is_watched = true;
        }
        // A waiting writer is announced by a signal. SIGIO, the default, would end the process, and SIGURG does nothing.
        fcntl(&file, F_SETSIG, libc::SIGURG).and_then(|_| fcntl(&file, libc::F_SETLEASE, libc::F_RDLCK)).ok()?;
        let unchanged = file.metadata().ok().filter(|now| now.len() == map.len() as u64);
        let Some(modified) = unchanged.and_then(|now| now.modified().ok()) else {
            let _ = fcntl(&file, libc::F_SETLEASE, libc::F_UNLCK);
            return None;
        };
        let address = map.as_ptr().expose_provenance();
        leases.held.push(Held { file, path: path.into(), modified, address, length: map.len() });
        Some(Self { registry, address })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.registry.owner.load(SeqCst) == process::id() {
            for held in self.registry.leases.lock().held.extract_if(.., |held| held.address == self.address) {
                // Closing the file is not enough while a forked child has it open too.
                let _ = fcntl(&held.file, libc::F_SETLEASE, libc::F_UNLCK);
            }
        }
    }
}

fn fcntl(file: &File, command: c_int, argument: c_int) -> io::Result<c_int> {
    // SAFETY: the descriptor is open, and each command used here takes a number, not an address.
    match unsafe { libc::fcntl(file.as_raw_fd(), command, argument) } {
        -1 => Err(io::Error::last_os_error()),
        answer => Ok(answer),
    }
}

fn watch(leases: &Mutex<Leases>) {
    loop {
        thread::sleep(WATCH_INTERVAL);
        let mut leases = leases.lock();
        let is_wanted =
            |held: &mut Held| fcntl(&held.file, libc::F_GETLEASE, 0).is_ok_and(|kind| kind == libc::F_UNLCK);
        for held in leases.held.extract_if(.., is_wanted) {
            if let Err(cause) = held.make_private() {
                // No search can be told in time, and none may go on with other bytes than it checked.
                let path = held.path.display();
                let _ = writeln!(io::stderr(), "optile: {path} is overwritten while in use: {cause}; run this again");
                process::exit(2);
            }
            let _ = fcntl(&held.file, libc::F_SETLEASE, libc::F_UNLCK);
        }
        if leases.held.is_empty() {
            leases.is_watched = false;
            return;
        }
    }
}

impl Held {
    /// Replaces the mapping with a copy of itself. The caller holds the lock on its [`Registry`].
    fn make_private(&self) -> io::Result<()> {
        // The system lets the writer in after all if this process is suspended for too long.
        let check_unchanged = || match self.file.metadata()?.modified()? == self.modified {
            true => Ok(()),
            false => Err(io::Error::other("it has changed already")),
        };
        check_unchanged()?;
        for offset in (0..self.length).step_by(PART_BYTES) {
            let length = PART_BYTES.min(self.length - offset);
            let part = ptr::with_exposed_provenance_mut::<u8>(self.address + offset);
            let mut copy = anonymous(length).map_err(io::Error::other)?;
            // SAFETY: the range is mapped, since its `Lease` cannot be dropped while the caller holds the lock.
            copy.copy_from_slice(unsafe { std::slice::from_raw_parts(part, length) });
            let (source, flags) = (copy.as_mut_ptr().cast(), libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED);
            // SAFETY: both ranges start on a page. The kernel replaces the pages in one step, with pages that hold the
            // same bytes, so no reader can tell. The owner's `munmap` frees them as it would the file's.
            if unsafe { libc::mremap(source, length, length, flags, part) } == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            // Its pages have moved, and its old address may be another mapping's by now.
            std::mem::forget(copy);
        }
        check_unchanged()
    }
}
