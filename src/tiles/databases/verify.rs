//! Checking the tables in the cache.

use super::{PatternDatabases, is_gone};
use crate::{
    Error, Result,
    runtime::{
        Progress,
        store::{Cache, Sealed},
    },
    tiles::pdb::TableFile,
};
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
    /// Why it did not pass.
    pub message: Option<String>,
}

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
            let outcome = self.control.check().and_then(|()| match checksums_only || !TableFile::is_named(&name) {
                true => Sealed::check(&path).map(|()| (Proof::Checksums, None)),
                false => self.prove_pattern(&name, &path),
            });
            let is_skipped = !are_named && outcome.as_ref().is_err_and(|fault| is_gone(fault, &path));
            (!is_skipped).then(|| verdict(name, &path, outcome))
        }))
    }

    fn prove_pattern(&self, name: &str, path: &Path) -> Result<(Proof, Option<u64>)> {
        let (file, builder) = (TableFile::open(path)?, self.settings.builder());
        if file.pattern.file_name() != name {
            return Err(Error::damaged(path, format!("it holds the table {}", file.pattern.file_name())));
        }
        if file.proof_bytes() > builder.memory {
            return file.rederive(&builder, &self.control).map(|()| (Proof::Rebuilt, None));
        }
        let rebuilt = (!file.is_unabridged()).then(|| file.unabridged(&builder, &self.control)).transpose()?;
        let witness = rebuilt.as_ref().map_or(file.payload(), |buffer| buffer.bytes());
        self.run_checker(name, path, |proceed| {
            optile_check::table::prove(&file.pattern.about(), file.payload(), witness, proceed)
        })
    }

    /// Runs one of the checker's proofs under this control.
    fn run_checker(
        &self,
        name: &str,
        path: &Path,
        prove: impl FnOnce(&(dyn Fn(usize, usize) -> bool + Sync)) -> std::result::Result<Option<u64>, String>,
    ) -> Result<(Proof, Option<u64>)> {
        let control = &self.control;
        let proceed = |done: usize, total: usize| {
            control.report(Progress::new(format!("proving {name}"), done as u64, total as u64));
            control.stopped().is_none()
        };
        match prove(&proceed).map_err(|cause| Error::damaged(path, cause))? {
            Some(values) => Ok((Proof::Invariants, Some(values))),
            None => control.check().map(|()| (Proof::Checksums, None)),
        }
    }
}

fn verdict(name: String, table: &Path, outcome: Result<(Proof, Option<u64>)>) -> Result<Verdict> {
    let fault = match outcome {
        Ok((proof, proved_values)) => {
            return Ok(Verdict { name, valid: true, damaged: false, proof: Some(proof), proved_values, message: None });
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
    Ok(Verdict { name, valid: false, damaged, proof: None, proved_values: None, message: Some(fault.to_string()) })
}
