//! A group lists its claims apart from the function that computes their values, which never sees them.

use super::{bounds, claim::Claim, diameters, hanoi, reduction};
use crate::{
    Control, Error, Result,
    bfs::{End, LayerCounts, Search, Space},
};
use itertools::Itertools;
use std::{fmt::Display, path::Path};

/// The quickest come first.
pub(super) const GROUPS: [&Group; 9] = [
    &reduction::REDUCTION,
    &reduction::OPTIMA,
    &bounds::BOUNDS,
    &hanoi::TOWERS,
    &hanoi::ANOMALY,
    &diameters::SMALL,
    &diameters::EIGHTY,
    &diameters::FIVE_BY_THREE,
    &diameters::FOUR_BY_FOUR,
];

/// Claims that one computation settles.
#[derive(Debug)]
pub(super) struct Group {
    pub name: &'static str,
    pub title: &'static str,
    /// What the claims are about, for a reader who has not met them.
    pub about: &'static str,
    /// Whether it runs only when asked for.
    pub is_long: bool,
    /// Where the claimed values come from.
    pub source: &'static str,
    pub claims: &'static [Claim],
    pub compute: fn(&Bench) -> Result<Findings>,
}

/// What a computation may use.
pub(super) struct Bench<'a> {
    pub dir: &'a Path,
    pub memory: u64,
    pub control: &'a Control,
}

impl Bench<'_> {
    /// A complete breadth-first search.
    pub fn census(&self, space: &impl Space) -> Result<LayerCounts> {
        let census = Search::new().memory(self.memory).control(self.control.clone()).run(space)?;
        match census.end {
            End::Stopped(reason) => Err(Error::Stopped(reason)),
            End::OutOfRoom(cause) => Err(Error::Limit(cause)),
            _ => Ok(census),
        }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    /// By the claim's name.
    pub values: Vec<(String, String)>,
    /// How they were computed.
    pub note: String,
    /// What the checker left to a written proof.
    pub assumes: Vec<String>,
    /// An SVG.
    pub plot: Option<String>,
}

impl Findings {
    pub fn record(&mut self, name: impl Into<String>, value: impl Display) {
        self.values.push((name.into(), value.to_string()));
    }

    pub fn record_list(&mut self, name: &str, values: impl IntoIterator<Item = impl Display>) {
        self.record(name, values.into_iter().join(" "));
    }
}
