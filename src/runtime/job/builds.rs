//! Which build wrote which bytes of a journal, so that work done by a faulty one can be found.
//!
//! `builds-I-of-N.log` has a line of JSON for each run of the shard that saved anything. It lies beside the journal,
//! so that the first release still reads that.

use super::line;
use crate::runtime::{store::FileExt, system};
use serde::{Deserialize, Serialize};
use std::{
    fs::File,
    io::{self, ErrorKind},
    path::Path,
};

#[derive(Serialize, Deserialize)]
struct Run {
    build: String,
    /// The bytes of the journal that it wrote. Where two runs claim a byte, the later one wrote it.
    from: u64,
    to: u64,
}

/// This run's line, the last of the file. It grows in place.
pub(super) struct Writer {
    file: File,
    offset: u64,
    run: Run,
}

impl Writer {
    /// `file` has `offset` bytes, and the journal `from`.
    pub(super) fn new(file: File, offset: u64, from: u64) -> Self {
        Self { file, offset, run: Run { build: system::build(), from, to: from } }
    }

    /// Claims the journal's next bytes. Call it before they are written, so that a kill leaves none unclaimed.
    pub(super) fn claim(&mut self, bytes: usize) -> io::Result<()> {
        self.run.to += bytes as u64;
        self.file.write_all_at((serde_json::to_string(&self.run)? + "\n").as_bytes(), self.offset)
    }
}

/// A shard's runs, in order.
pub(super) struct Runs(Vec<Run>);

impl Runs {
    pub(super) fn read(path: &Path) -> io::Result<Self> {
        let mut runs = Vec::new();
        match line::for_each(path, 0, |line, _| runs.extend(serde_json::from_slice::<Run>(line))) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
            _ => Ok(Self(runs)),
        }
    }

    /// The build that wrote this byte of the journal. The first release did not say.
    pub(super) fn build_at(&self, byte: u64) -> Option<&str> {
        self.0.iter().rfind(|run| (run.from..run.to).contains(&byte)).map(|run| &run.build[..])
    }
}
