//! What a check concludes, and the limits that it works within.

use std::{fmt, io};

/// What a sound certificate shows, or why nothing is shown.
pub type Verdict = Result<Report, Failure>;

/// What a check found, in whole sentences.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The claim, and what was recomputed.
    pub facts: Vec<String>,
    /// What the claim rests on that was not recomputed. It is empty only if nothing was taken on trust.
    pub assumes: Vec<String>,
}

/// Why a check accepted nothing. Only [`Failure::Refused`] speaks against the certificate.
#[derive(Debug)]
pub enum Failure {
    /// The first fault found in the certificate.
    Refused(String),
    /// The check needs this many bytes, which is more than [`Limits::memory`].
    Memory(u64),
    /// [`Limits::proceed`] said no.
    Stopped,
    /// The certificate could not be read.
    Io(io::Error),
}

impl From<String> for Failure {
    fn from(fault: String) -> Self {
        Self::Refused(fault)
    }
}

impl From<&str> for Failure {
    fn from(fault: &str) -> Self {
        Self::Refused(fault.into())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(fault) => f.write_str(fault),
            Self::Memory(bytes) => write!(f, "the check needs {} MiB of memory", bytes.div_ceil(1 << 20)),
            Self::Stopped => f.write_str("the check was stopped"),
            Self::Io(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

/// What a check may use, and who watches it. None of it can turn a refusal into an acceptance.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// The bytes that tables and searches may take.
    pub memory: u64,
    /// Hears the stage, how much of it is done and its total (0 if unknown). The check stops unless it answers `true`.
    pub proceed: &'a (dyn Fn(&str, u64, u64) -> bool + Sync),
    /// Hears, before it starts, of a search that will take long.
    pub notice: &'a (dyn Fn(&str) + Sync),
}

impl Limits<'_> {
    /// No limit, and nobody watching.
    pub const NONE: Limits<'static> = Limits { memory: u64::MAX, proceed: &|_, _, _| true, notice: &|_| {} };

    /// Reports progress, and fails if the check is to stop.
    pub(crate) fn step(&self, stage: &str, done: u64, total: u64) -> Result<(), Failure> {
        if (self.proceed)(stage, done, total) { Ok(()) } else { Err(Failure::Stopped) }
    }

    /// Fails unless `bytes` fit.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<(), Failure> {
        if bytes <= self.memory { Ok(()) } else { Err(Failure::Memory(bytes)) }
    }
}
