//! A heuristic as users write it down: some partitions, whose maximum the search takes.

use super::{Entries, Partition, Plan};
use crate::{Size, tiles::Symmetry};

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

    /// For a goal whose blank is on `home`.
    pub(super) fn rehomed(self, home: usize) -> Self {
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
