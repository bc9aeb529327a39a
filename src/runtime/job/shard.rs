//! One process's share of a job.

use crate::{Error, Result};
use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

/// Share `index` of `count`, from 0. As text it is `index/count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub(crate) count: u64,
    pub(crate) index: u64,
}

impl Shard {
    /// The whole job, in one process.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `index` of `count`, or `None` unless `index < count`.
    pub fn new(index: u64, count: u64) -> Option<Self> {
        (index < count).then_some(Self { index, count })
    }

    /// Which share this is, from 0.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Units are dealt in turn, so that a run of costly neighbours is spread over all shards.
    pub(crate) fn owns(self, unit: u64) -> bool {
        unit % self.count == self.index
    }

    /// One of this shard's files in a work folder, such as `journal-0-of-4.log`.
    pub(super) fn file(self, dir: &Path, name: &str, extension: &str) -> PathBuf {
        dir.join(format!("{name}-{}-of-{}.{extension}", self.index, self.count))
    }
}

impl serde::Serialize for Shard {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if index < count => Ok(Self { index, count }),
            _ => Err(Error::input(format!("shard {text:?}"), "expected I/N with I from 0 to N-1, such as 0/4")),
        }
    }
}
