//! The crate's error type.

use std::{fmt, io, path::PathBuf};

/// The result of any fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call gave no answer.
///
/// A message names a setting as ``option `memory` `` or, with a value, ``option `size=3x2` ``. The name is that of the
/// method that sets it. A front end can put its own spelling there with [`respell_options`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, or contradicts itself or the options.
    #[error("{place}: {cause}")]
    Input {
        /// Where the fault is: a file and line, an argument or an option.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The request is past a stated limit, or does not fit the memory or disk allowed.
    #[error("{0}")]
    Limit(String),
    /// The operating system refused a read or a write.
    #[error("cannot {action} {}: {source}", path.display())]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A stored file is short, altered or of another kind.
    #[error("{} is damaged: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What was expected, and what was found.
        cause: String,
    },
    /// A limit or a signal ended the work first.
    #[error("stopped by {0}")]
    Stopped(StopReason),
}

impl Error {
    /// An [`Error::Input`].
    pub fn input(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::Input { place: place.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn damaged(path: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self::Damaged { path: path.into(), cause: cause.to_string() }
    }

    /// For `map_err`: `fs::read(path).map_err(Error::io("read", path))`.
    pub fn io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.into(), source }
    }

    /// The message without its place.
    pub(crate) fn cause(self) -> String {
        if let Self::Input { cause, .. } = self { cause } else { self.to_string() }
    }

    /// Moves an input error to the place that the caller knows better.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        match self {
            Self::Input { cause, .. } | Self::Limit(cause) => Self::input(place, cause),
            other => other,
        }
    }
}

/// Rewrites each option that a message names. `spell` is given the option's name, and its value if there is one.
///
/// ```
/// let flag = |name: &str, value: Option<&str>| format!("--{name} {}", value.unwrap_or("SIZE"));
/// assert_eq!(optile::respell_options("raise option `memory`", flag), "raise --memory SIZE");
/// assert_eq!(optile::respell_options("try option `size=3x2`.", flag), "try --size 3x2.");
/// ```
pub fn respell_options(message: &str, spell: impl Fn(&str, Option<&str>) -> String) -> String {
    let (mut respelled, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once("option `")
        && let Some((option, after)) = after.split_once('`')
    {
        let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
        respelled += before;
        respelled += &spell(name, value);
        rest = after;
    }
    respelled + rest
}

/// What ended a piece of work early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit ran out.
    TimeLimit,
    /// The node limit was reached.
    NodeLimit,
    /// The process received a signal.
    Signal,
    /// [`Control::cancel`](crate::Control::cancel) was called.
    Cancelled,
    /// This shard has done its share, and the answer needs the other shards' work.
    OtherShards,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit",
            Self::NodeLimit => "the node limit",
            Self::Signal => "a signal",
            Self::Cancelled => "a request to stop",
            Self::OtherShards => "the end of this shard's share",
        })
    }
}
