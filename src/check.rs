//! Checking certificates: all that `optile check` does. The work is done by the crate `optile-check`, which cannot
//! import the engines.
//!
//! ```
//! use optile::check::Checker;
//!
//! let verdict = Checker::default().text(r#"{"kind": "diameter", "kind": "steiner"}"#)?;
//! assert!(!verdict.valid && verdict.fault.unwrap().contains("duplicate"));
//! # Ok::<(), optile::Error>(())
//! ```

use crate::{
    Control, Error, Result, StopReason,
    io::text,
    runtime::{Progress, system},
};
use optile_check::{
    Failure, Limits,
    diameter::{MAGIC, check_paths},
};
use serde::{Deserialize, Serialize};
use std::{
    fs::File,
    io::{BufReader, Cursor, Read},
    path::Path,
};

/// The longest JSON certificate.
const MAX_JSON_BYTES: usize = 256 << 20;

/// Roughly what parsed JSON takes, with the checker's copy of it.
const BYTES_PER_JSON_BYTE: u64 = 16;

/// The resources that a check may use. It runs on the current rayon pool.
///
/// The default has the [`Solver`](crate::Solver)'s memory budget, and no limits.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    memory: Option<u64>,
    control: Control,
}

/// What a check concluded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether no fault was found. The claim then holds if all that the check [assumes](Self::assumes) does.
    pub valid: bool,
    /// The claim, and what was recomputed, in sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
    /// What was taken on trust, in sentences.
    pub assumes: Vec<String>,
    /// The first fault found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

impl Verdict {
    /// Whether the certificate is valid, with nothing taken on trust. This is `optile check --strict`.
    pub fn is_proof(&self) -> bool {
        self.valid && self.assumes.is_empty()
    }
}

impl Checker {
    /// The bytes that the checker's tables and searches may take.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Limits, progress, and the notice that a search will take long.
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Checks the certificate in a file, or on standard input for `-`. A false certificate is a verdict, not an error.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::Input`] if the file cannot be read, [`Error::Limit`] if the check does not fit the
    /// memory, and [`Error::Stopped`].
    pub fn file(&self, path: impl AsRef<Path>) -> Result<Verdict> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return self.reader("standard input", text::StandardInput);
        }
        self.reader(path, File::open(path).map_err(Error::io("read", path))?)
    }

    /// Checks the certificate in a stream, which errors call `name`. One with paths is never held whole.
    ///
    /// # Errors
    /// As [`Checker::file`].
    pub fn reader(&self, name: impl AsRef<Path>, mut stream: impl Read + Send + 'static) -> Result<Verdict> {
        let (name, mut head) = (name.as_ref(), Vec::new());
        stream.by_ref().take(MAGIC.len() as u64).read_to_end(&mut head).map_err(Error::io("read", name))?;
        let has_paths = head == MAGIC.as_bytes();
        let stream = Cursor::new(head).chain(stream);
        if has_paths {
            return self.run(name, |limits| check_paths(BufReader::with_capacity(1 << 16, stream), limits));
        }
        self.text(&text::Lines::new(&name.display().to_string(), stream).whole(MAX_JSON_BYTES)?)
    }

    /// Checks a JSON certificate.
    ///
    /// # Errors
    /// [`Error::Limit`] if the check does not fit the memory, and [`Error::Stopped`].
    pub fn text(&self, json: &str) -> Result<Verdict> {
        self.run("the certificate".as_ref(), |limits| {
            let held = BYTES_PER_JSON_BYTE * json.len() as u64;
            let limits = &Limits { memory: limits.memory.checked_sub(held).ok_or(Failure::Memory(held))?, ..*limits };
            optile_check::certificate_within(&optile_check::parse(json)?, limits)
        })
    }

    fn budget(&self) -> u64 {
        self.memory.unwrap_or_else(system::default_memory)
    }

    fn run(&self, path: &Path, check: impl FnOnce(&Limits) -> optile_check::Verdict) -> Result<Verdict> {
        let proceed = |stage: &str, done, total| {
            self.control.report(Progress::new(stage, done, total));
            self.control.stopped().is_none()
        };
        match check(&Limits { memory: self.budget(), proceed: &proceed, notice: &|text| self.control.notice(text) }) {
            Ok(report) => Ok(Verdict { valid: true, facts: report.facts, assumes: report.assumes, fault: None }),
            Err(Failure::Refused(fault)) => {
                Ok(Verdict { valid: false, facts: Vec::new(), assumes: Vec::new(), fault: Some(fault) })
            }
            Err(needs @ Failure::Memory(_)) => Err(Error::Limit(format!("{needs} or more; raise option `memory`"))),
            Err(Failure::Stopped) => Err(Error::Stopped(self.control.stopped().unwrap_or(StopReason::Cancelled))),
            Err(Failure::Io(cause)) => Err(Error::io("read", path)(cause)),
        }
    }
}
