//! Which command a work folder belongs to.

use crate::{Error, Result, hanoi::search::is_tower_job, runtime::job::JobFolder};
use serde::{Serialize, Serializer};
use std::path::Path;

/// A kind of job. As text and in JSON, it is the name of its command.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A list of boards to solve.
    Solve,
    /// A list of boards to time.
    Bench,
    /// A proof of a diameter or of a bound on it.
    Diameter,
    /// A breadth-first search.
    Bfs,
    /// The search for a tower of the Tower of Hanoi. Its folder is that of a breadth-first search.
    Hanoi,
    /// A job that only its own call can finish, such as a table's build.
    #[strum(default)]
    Other(String),
}

impl Kind {
    pub(super) fn of(folder: &JobFolder) -> Self {
        if is_tower_job(folder) { Self::Hanoi } else { folder.kind().parse().expect("any name is some kind") }
    }

    /// The [`Error::Input`] for a request to merge a folder that only its own call can finish.
    pub fn nothing_to_merge(&self, dir: &Path) -> Error {
        Error::input(dir.display(), format!("a \"{self}\" job has nothing to merge; run its command again"))
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The kind of job that a work folder holds.
///
/// # Errors
/// [`Error::Input`] if it is no work folder, or one of a later version. [`Error::Io`] or [`Error::Damaged`] if it cannot
/// be read.
pub fn kind(dir: &Path) -> Result<Kind> {
    JobFolder::open(dir).map(|folder| Kind::of(&folder))
}
