//! A heuristic as users write it down: some partitions, whose maximum the search takes.

use super::{Entries, MAX_TILES, Partition, Plan};
use crate::{Size, tiles::Symmetry};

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

/// The partitions that small iterations use, where large ones are tailored.
const FIXED_VIEWS: usize = 2;

/// The content of a partition file: some partitions of a board's tiles into patterns. The values of one partition's
/// patterns add up, and a search takes the greatest sum.
///
/// ```
/// let catalogue: optile::tiles::pdb::Catalogue = "aaa\nabb\nbb_".parse()?;
/// # Ok::<(), optile::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Catalogue {
    /// As in a [`Frame`](crate::tiles::Frame).
    pub(crate) size: Size,
    pub(crate) home: usize,
    pub(crate) partitions: Vec<Partition>,
    /// Whether each partition's mirror images are consulted too.
    pub(crate) reflects: bool,
    /// Whether the tables ignore the blank.
    pub(crate) is_plain: bool,
    /// Whether only the first partition is fixed, and the rest stock a pool of tables to choose from.
    pub(crate) is_tailored: bool,
}

impl Catalogue {
    pub(crate) fn of(size: Size, home: usize, partitions: Vec<Partition>) -> Self {
        Self { size, home, partitions, reflects: true, is_plain: false, is_tailored: false }
    }

    /// Compact patterns of nearly equal size.
    pub(crate) fn banded(size: Size, home: usize, patterns: usize) -> Self {
        Self::of(size, 0, vec![Partition::banded(size, patterns)]).rehomed(home)
    }

    /// What the solver chooses from, weakest first: banded partitions, up to where the tuned ones begin.
    pub(crate) fn defaults(size: Size, home: usize) -> Vec<Self> {
        let files = Self::tuned_files(size);
        let tuned: Vec<Self> =
            files.map(|(name, text)| Self::parse(name, text).expect("a test reads these").rehomed(home)).collect();
        let limit = tuned.first().map_or(MAX_TILES + 1, Self::largest);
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

    fn rehomed(self, home: usize) -> Self {
        if home == self.home {
            return self;
        }
        let partitions = self.views().iter().map(|view| view.rehomed(self.size, self.home, home)).collect();
        Self { home, partitions, reflects: false, ..self }
    }

    pub(crate) fn largest(&self) -> usize {
        self.partitions.iter().map(Partition::largest).max().unwrap_or(0)
    }

    /// The distinct partitions in the order that they are consulted, each followed by its mirror images.
    pub(crate) fn views(&self) -> Vec<Partition> {
        let mut views = Vec::new();
        for partition in &self.partitions {
            for symmetry in Symmetry::fixing(self.size, self.home).take(if self.reflects { usize::MAX } else { 1 }) {
                let view = partition.image(self.size, symmetry);
                if !views.contains(&view) {
                    views.push(view);
                }
            }
        }
        views
    }

    /// With the tables of bits that the fast search reads.
    pub(crate) fn plan(&self) -> Plan {
        let entries = if self.is_plain { Entries::PlainBits } else { Entries::ZeroAwareBits };
        let plan = Plan::new(self.size, self.home, &self.views(), entries);
        if self.is_tailored { plan.tailored(FIXED_VIEWS) } else { plan }
    }
}
