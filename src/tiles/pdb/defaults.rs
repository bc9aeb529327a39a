//! The catalogues that the solver chooses from when the user gives none.

use super::{Catalogue, ORDERED_TILES};
use crate::Size;

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../data/partitions/", $name, ".txt")))),*]
    };
}

/// Partitions found by experiment. Those of one size are listed weakest first.
const TUNED: &[(&str, &str)] = &shipped![
    "4x4-5",
    "4x4-8",
    "5x3-7",
    "5x3-8",
    "8x2-8",
    "5x4-5",
    "5x4-7",
    "5x4-pool-7",
    "5x5-6",
    "5x5-pool-6",
    "5x5-pool-7-5",
    "5x5-pool-7-12",
    "5x5-pool-7-22",
    "6x6-5",
    "6x6-6",
    "6x6-pool-6"
];

impl Catalogue {
    /// What the solver chooses from, weakest first: banded partitions, up to where the tuned ones begin.
    pub(crate) fn defaults(size: Size, home: usize) -> Vec<Self> {
        let files = Self::tuned_files(size);
        let tuned: Vec<Self> =
            files.map(|(name, text)| Self::parse(name, text).expect("a test reads these").rehomed(home)).collect();
        let limit = tuned.first().map_or(ORDERED_TILES + 1, Self::largest);
        let mut counts: Vec<usize> = (4..limit).map(|tiles| (size.cells() - 1).div_ceil(tiles)).collect();
        counts.dedup();
        counts.into_iter().map(|count| Self::banded(size, home, count)).chain(tuned).collect()
    }

    pub(crate) fn is_tuned(size: Size) -> bool {
        Self::tuned_files(size).next().is_some()
    }

    fn tuned_files(size: Size) -> impl Iterator<Item = &'static (&'static str, &'static str)> {
        TUNED.iter().filter(move |(name, _)| name.starts_with(&format!("{size}-")))
    }
}
