//! Checking the tables in the cache.

use super::{PatternDatabases, is_gone};
use crate::{
    Error, Result,
    runtime::{
        Progress,
        store::{Cache, Format, Sealed},
    },
    tiles::{pdb::TableFile, solve::BASE_BYTES},
};
use optile_check::{hanoi_table, multi_tile_table, partial_table};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// How far a sound table was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Proof {
    /// It is as it was written.
    Checksums,
    /// It also equals a fresh build, which rules out damage but not a fault in the builder.
    Rebuilt,
    /// The independent checker found that every entry satisfies invariants that only the true distances do.
    Invariants,
}

/// What became of checking one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Its name in the cache.
    pub name: String,
    /// Whether it passed.
    pub valid: bool,
    /// Whether it is known to be wrong. One that is neither valid nor damaged could not be read.
    pub damaged: bool,
    /// What a valid table passed.
    pub proof: Option<Proof>,
    /// The number of values that [`Proof::Invariants`] covers.
    pub proved_values: Option<u64>,
    /// If there was too little memory for [`Proof::Invariants`], the bytes that would be enough.
    pub memory_needed: Option<u64>,
    /// Why it did not pass.
    pub message: Option<String>,
}

/// What a sound table passed.
struct Passed {
    proof: Proof,
    values: Option<u64>,
    memory_needed: Option<u64>,
}

impl Passed {
    fn only(proof: Proof, memory_needed: Option<u64>) -> Self {
        Self { proof, values: None, memory_needed }
    }
}

/// Hears of a proof's work done and in all, and says whether to go on.
type Proceed<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);
/// The number of values proved, `None` after a stop, or the first fault.
type Proved = std::result::Result<Option<u64>, String>;

/// A kind of table that the checker proves from its file alone.
struct OtherKind {
    prefix: &'static str,
    /// The layout that the checker reads.
    format: Format,
    /// The proof's memory, in multiples of the table's length.
    memory_factor: u64,
    prove: fn(&serde_json::Value, &[u8], Proceed) -> Proved,
}

const OTHER_KINDS: [OtherKind; 3] = [
    OtherKind {
        prefix: "partial-",
        format: Format { kind: "partial-goal-table", version: 1 },
        memory_factor: 1,
        prove: partial_table::prove,
    },
    OtherKind {
        prefix: "hanoi-",
        format: Format { kind: "hanoi-table", version: 1 },
        memory_factor: 1,
        prove: hanoi_table::prove,
    },
    OtherKind {
        prefix: "slides-",
        format: Format { kind: "slide-colouring", version: 1 },
        memory_factor: multi_tile_table::MEMORY_FACTOR,
        prove: multi_tile_table::prove,
    },
];

impl PatternDatabases {
    /// Checks the named tables, or all if `names` is empty, one at each step of the iterator. Unless `checksums_only`, each
    /// gets the strongest [`Proof`] that fits in memory.
    ///
    /// # Errors
    /// Those of [`list`](Self::list). A fault of a table is a [`Verdict`]. A step fails only if the check itself cannot go
    /// on: [`Error::Limit`], [`Error::Stopped`], or a fault in its scratch files.
    pub fn verify<'a>(
        &'a self,
        names: &[String],
        checksums_only: bool,
    ) -> Result<impl Iterator<Item = Result<Verdict>> + use<'a>> {
        let are_named = !names.is_empty();
        let tables = self.list(names)?.into_iter().map(|entry| entry.name).filter(|name| !Cache::is_unfinished(name));
        Ok(tables.filter_map(move |name| {
            let path = self.dir().join(&name);
            let outcome = self.control.check().and_then(|()| self.check(&name, &path, checksums_only));
            let is_skipped = !are_named && outcome.as_ref().is_err_and(|fault| is_gone(fault, &path));
            (!is_skipped).then(|| verdict(name, &path, outcome))
        }))
    }

    fn check(&self, name: &str, path: &Path, checksums_only: bool) -> Result<Passed> {
        let other = OTHER_KINDS.iter().find(|kind| name.starts_with(kind.prefix)).filter(|_| !checksums_only);
        if TableFile::is_named(name) && !checksums_only {
            self.prove_pattern(name, path)
        } else if let Some(kind) = other {
            self.prove_other(kind, name, path)
        } else {
            Sealed::check(path).map(|()| Passed::only(Proof::Checksums, None))
        }
    }

    fn prove_pattern(&self, name: &str, path: &Path) -> Result<Passed> {
        let (file, builder) = (TableFile::open(path, self.builder().memory)?, self.settings.builder());
        if file.pattern.file_name() != name {
            return Err(Error::damaged(path, format!("it holds the table {}", file.pattern.file_name())));
        }
        if let needed @ Some(_) = self.lacking_memory(file.proof_bytes()) {
            return file.rederive(&builder, &self.control).map(|()| Passed::only(Proof::Rebuilt, needed));
        }
        let rebuilt = (!file.is_unabridged()).then(|| file.unabridged(&builder, &self.control)).transpose()?;
        let witness = rebuilt.as_ref().map_or(file.payload(), |buffer| buffer.bytes());
        self.run_checker(name, path, |proceed| {
            optile_check::table::prove(&file.pattern.about(), file.payload(), witness, proceed)
        })
    }

    fn prove_other(&self, kind: &OtherKind, name: &str, path: &Path) -> Result<Passed> {
        let sealed = Sealed::peek(path, kind.format)?;
        Sealed::check(path)?;
        match self.lacking_memory(kind.memory_factor * sealed.payload().len() as u64) {
            None => self.run_checker(name, path, |proceed| (kind.prove)(sealed.about(), sealed.payload(), proceed)),
            needed => Ok(Passed::only(Proof::Checksums, needed)),
        }
    }

    /// If a proof that takes this many bytes does not fit, the budget in which it would.
    fn lacking_memory(&self, bytes: u64) -> Option<u64> {
        Some(BASE_BYTES + bytes).filter(|&needed| needed > self.settings.memory)
    }

    /// Runs one of the checker's proofs under this control.
    fn run_checker(&self, name: &str, path: &Path, prove: impl FnOnce(Proceed) -> Proved) -> Result<Passed> {
        let control = &self.control;
        let proceed = |done: usize, total: usize| {
            control.report(Progress::new(format!("proving {name}"), done as u64, total as u64));
            control.stopped().is_none()
        };
        match prove(&proceed).map_err(|cause| Error::damaged(path, cause))? {
            values @ Some(_) => Ok(Passed { values, ..Passed::only(Proof::Invariants, None) }),
            None => control.check().map(|()| Passed::only(Proof::Checksums, None)),
        }
    }
}

fn verdict(name: String, table: &Path, outcome: Result<Passed>) -> Result<Verdict> {
    let fault = match outcome {
        Ok(Passed { proof, values: proved_values, memory_needed }) => {
            let proof = Some(proof);
            return Ok(Verdict {
                name,
                valid: true,
                damaged: false,
                proof,
                proved_values,
                memory_needed,
                message: None,
            });
        }
        Err(fault) => fault,
    };
    let damaged = match &fault {
        // A fault in the proof's own scratch files says nothing of the table.
        Error::Damaged { path, .. } if path == table => true,
        Error::Io { path, .. } if path == table => false,
        Error::Input { .. } => false,
        _ => return Err(fault),
    };
    let message = Some(fault.to_string());
    Ok(Verdict { name, valid: false, damaged, proof: None, proved_values: None, memory_needed: None, message })
}
