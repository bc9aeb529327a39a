//! An entry point for each reader. `optile-fuzz` drives them with libFuzzer, and the tests with seeded mutations.
//!
//! None may panic or hang on any bytes. Those for checksummed files first make the checksums right, so as to get
//! past them.

mod files;
#[cfg(test)]
mod tests;
mod texts;

use crate::{bfs, runtime::job};
use std::{path::Path, sync::LazyLock};

/// One reader.
pub struct Target {
    /// Its name on the command line.
    pub name: &'static str,
    /// Reads an input, asserts what must hold of the result, and gives whether the input was accepted.
    pub read: fn(&[u8]) -> bool,
    /// Inputs that it accepts.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every reader.
pub static TARGETS: &[Target] = &[
    Target { name: "boards", read: texts::boards, seeds: || bytes(texts::BOARDS) },
    Target { name: "moves", read: texts::moves, seeds: || bytes(texts::MOVES) },
    Target { name: "hanoi", read: texts::hanoi, seeds: || bytes(texts::HANOI) },
    Target { name: "points", read: texts::points, seeds: || bytes(texts::POINTS) },
    Target { name: "results", read: texts::results, seeds: || bytes(texts::RESULTS) },
    Target { name: "partitions", read: texts::partitions, seeds: || bytes(texts::PARTITIONS) },
    Target { name: "certificates", read: files::certificate, seeds: files::certificates },
    Target { name: "tables", read: files::table, seeds: files::tables },
    Target {
        name: "journals",
        read: |input| in_scratch(|dir| job::fuzzing::folder::<(u64, crate::tiles::ida::Entry)>(dir, input)),
        seeds: || bytes(files::JOURNALS),
    },
    Target {
        name: "segments",
        read: |input| in_scratch(|dir| bfs::fuzzing::segment(dir, input)),
        seeds: || vec![in_scratch(bfs::fuzzing::sound_segment)],
    },
];

fn bytes(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().into()).collect()
}

/// Runs `work` in an empty folder, which is in memory where the system has such a place.
fn in_scratch<T>(work: impl FnOnce(&Path) -> T) -> T {
    static HAS_MEMORY_FOLDER: LazyLock<bool> = LazyLock::new(|| tempfile::tempdir_in("/dev/shm").is_ok());
    let dir = if *HAS_MEMORY_FOLDER { tempfile::tempdir_in("/dev/shm") } else { tempfile::tempdir() };
    work(dir.expect("there is a temporary folder").path())
}
