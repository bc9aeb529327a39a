//! What a table is a table of.

use super::{
    MAX_CELLS, MAX_TILES, ORDERED_TILES, Word,
    grid::{Grid, cells_of},
    image_of,
};
use crate::{Size, tiles::Symmetry};
use serde_json::{Value, json};

/// The most tiles in a pattern on this board.
pub(crate) fn max_tiles(size: Size) -> usize {
    if size.cells() <= Word::NINTH_AT.into() { MAX_TILES } else { ORDERED_TILES }
}

/// What a table's values mean, and how it stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entries {
    /// Bit 1 of the value, for each blank region.
    ZeroAwareBits,
    ZeroAwareBytes,
    /// The least value over all blank regions, as Korf and Felner stored it. A move can change it by more than 1.
    PlainBytes,
    /// Bit 1 of the value when a tile may move to any free cell, wherever the blank is.
    PlainBits,
    /// Those values in full. They serve only to prove such a table of bits right.
    BlanklessBytes,
}

impl Entries {
    const ALL: [Self; 5] =
        [Self::ZeroAwareBits, Self::ZeroAwareBytes, Self::PlainBytes, Self::PlainBits, Self::BlanklessBytes];

    pub(crate) fn name(self) -> &'static str {
        ["zero-aware bits", "zero-aware bytes", "plain bytes", "plain bits", "blankless bytes"][self as usize]
    }

    pub(crate) fn is_bits(self) -> bool {
        matches!(self, Self::ZeroAwareBits | Self::PlainBits)
    }

    pub(super) fn ignores_blank(self) -> bool {
        matches!(self, Self::PlainBits | Self::BlanklessBytes)
    }
}

/// A set of tiles, named by their goal cells. A tile's id is its rank in the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    pub size: Size,
    pub goal_cells: u64,
    /// The lowest cell of the free region that holds the blank in the goal.
    pub blank: usize,
    pub entries: Entries,
}

impl Pattern {
    /// The least of the pattern's symmetric images, so that they all share a table, and the symmetry that leads to it.
    pub(crate) fn canonical(size: Size, goal_cells: u64, home: usize, entries: Entries) -> (Self, Symmetry) {
        let image = |symmetry: Symmetry| {
            let pattern = Self { size, goal_cells: image_of(goal_cells, size, symmetry), blank: 0, entries };
            let region = pattern.grid().region(pattern.goal_cells, symmetry.cell(size, home));
            (Self { blank: region.trailing_zeros() as usize, ..pattern }, symmetry)
        };
        let least = Symmetry::of(size).map(image).min_by_key(|(pattern, _)| (pattern.goal_cells, pattern.blank));
        least.expect("the identity is a symmetry")
    }

    pub(crate) fn tiles(self) -> usize {
        self.goal_cells.count_ones() as usize
    }

    pub(crate) fn has_ninth(self) -> bool {
        self.tiles() > ORDERED_TILES
    }

    /// The placement of the tiles in the goal.
    pub(super) fn goal(self) -> u64 {
        let last = 1 << self.goal_cells.ilog2();
        if self.has_ninth() { self.goal_cells - last + (last << Word::NINTH_AT) } else { self.goal_cells }
    }

    pub(super) fn grid(self) -> Grid {
        Grid::new(self.size).for_pattern(self.tiles(), self.entries.ignores_blank())
    }

    /// A placement's bits for the cells at an odd distance from cell 0. A value has the parity of those that differ from
    /// the goal's.
    pub(super) fn dark_cells(self) -> u64 {
        let dark: u64 = (0..self.size.cells()).map(|cell| ((self.size.distance(0, cell) & 1) as u64) << cell).sum();
        if self.has_ninth() { dark | dark << Word::NINTH_AT } else { dark }
    }

    pub(crate) fn file_name(self) -> String {
        format!(
            "tiles-{}-{:x}-{}-{}.v1.table",
            self.size,
            self.goal_cells,
            self.blank,
            self.entries.name().replace(' ', "-")
        )
    }

    /// The description in the file's header.
    pub(crate) fn about(self) -> Value {
        let goal_cells: Vec<_> = cells_of(self.goal_cells).collect();
        json!({ "size": self.size.to_string(), "goal_cells": goal_cells, "blank": self.blank, "entries": self.entries.name() })
    }

    /// The pattern that a header describes, if this program could have written it.
    pub(super) fn from_about(about: &Value) -> Option<Self> {
        let size = about["size"].as_str()?.parse::<Size>().ok().filter(|size| size.cells() <= MAX_CELLS)?;
        let cell = |value: &Value| value.as_u64().map(|cell| cell as usize).filter(|&cell| cell < size.cells());
        let goal_cells =
            about["goal_cells"].as_array()?.iter().try_fold(0, |mask, value| Some(mask | 1 << cell(value)?))?;
        let entries = Entries::ALL.into_iter().find(|entries| about["entries"] == entries.name())?;
        let pattern = Self { size, goal_cells, blank: cell(&about["blank"])?, entries };
        let fits = (1..=max_tiles(size)).contains(&pattern.tiles()) && (2..=size.width()).contains(&size.height());
        (fits && goal_cells >> pattern.blank & 1 == 0 && pattern.about() == *about).then_some(pattern)
    }
}
