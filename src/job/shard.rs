//! One process's share of a job.

use crate::{Error, Result};
use std::{fmt, str::FromStr};

/// Share `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    pub count: u64,
    pub index: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Units are dealt in turn, so that a run of costly neighbours is spread over all shards.
    pub(crate) fn owns(self, unit: u64) -> bool {
        unit % self.count == self.index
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
