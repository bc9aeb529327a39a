//! Partitions of a board's tiles into patterns.

use super::{Entries, MAX_TILES};
use crate::{Size, tiles::Symmetry};
use std::collections::BTreeMap;

/// Partitions found by experiment, by size and number of patterns.
const TUNED: &str = include_str!("../../data/partitions.txt");

/// Disjoint sets of goal cells that cover every tile, each as a mask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partition(Vec<u64>);

impl Partition {
    /// From a group name for each cell. The blank's cell, `home`, belongs to no pattern.
    pub(crate) fn new(groups: impl IntoIterator<Item = usize>, home: usize) -> Self {
        let mut masks = BTreeMap::new();
        for (cell, group) in groups.into_iter().enumerate().filter(|&(cell, _)| cell != home) {
            *masks.entry(group).or_insert(0) |= 1 << cell;
        }
        let mut masks: Vec<u64> = masks.into_values().collect();
        masks.sort_unstable();
        Self(masks)
    }

    pub(crate) fn patterns(&self) -> &[u64] {
        &self.0
    }

    pub(crate) fn largest(&self) -> usize {
        self.0.iter().map(|mask| mask.count_ones() as usize).max().unwrap_or(0)
    }

    /// The partitions into `count` patterns whose maximum the search takes.
    pub(crate) fn defaults(size: Size, home: usize, count: usize, entries: Entries) -> Vec<Self> {
        let balanced = (size.cells() - 1).div_ceil(count);
        let mut drawings = tuned(size, count);
        // A drawing is made for a blank in the corner. Elsewhere it may leave a pattern too large.
        drawings.retain(|groups| home == 0 || Self::new(groups.iter().copied(), home).largest() <= balanced);
        if drawings.is_empty() {
            drawings.push(banded(size, home, count));
        }
        if entries == Entries::PlainBytes {
            drawings.truncate(1);
        }
        let mut partitions = Vec::new();
        for groups in drawings {
            for symmetry in Symmetry::fixing(size, 0) {
                let partition = Self::new((0..size.cells()).map(|cell| groups[symmetry.cell(size, cell)]), home);
                if partition.largest() <= balanced.max(Self::new(groups.clone(), home).largest()).min(MAX_TILES)
                    && !partitions.contains(&partition)
                {
                    partitions.push(partition);
                }
            }
        }
        partitions
    }
}

/// The drawings under the heading `SIZE COUNT`, side by side, with a letter for each cell.
fn tuned(size: Size, count: usize) -> Vec<Vec<usize>> {
    let heading = format!("{size} {count}");

    let mut drawings: Vec<Vec<usize>> = Vec::new();
    for row in TUNED.lines().skip_while(|&line| line != heading).skip(1).take(size.height()) {
        drawings.resize(row.split_whitespace().count(), Vec::new());
        for (drawing, letters) in drawings.iter_mut().zip(row.split_whitespace()) {
            drawing.extend(letters.bytes().map(usize::from));
        }
    }
    drawings
}

/// Compact groups of nearly equal size: equal stretches of a path that snakes through bands of two or three rows.
fn banded(size: Size, home: usize, count: usize) -> Vec<usize> {
    let mut path: Vec<usize> = (0..size.cells()).collect();
    path.sort_by_key(|&cell| {
        let (x, y) = size.xy(cell);
        let band = (y / 2).min(size.height() / 2 - 1);
        (band, if band.is_multiple_of(2) { x } else { size.width() - 1 - x }, y)
    });
    let (mut groups, tiles) = (vec![0; size.cells()], size.cells() - 1);
    let mut placed = 0;
    for cell in path {
        groups[cell] = (tiles - 1).saturating_sub(placed) * count / tiles;
        placed += usize::from(cell != home);
    }
    groups
}
