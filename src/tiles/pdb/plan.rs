//! The layout of a heuristic: which table each pattern of each partition reads, and under which symmetry.

use super::{Entries, MAX_CELLS, MAX_TILES, Partition, Pattern, Table, Word, cells_of, descent::Descent, max_tiles};
use crate::{Result, Size, tiles::Symmetry};

/// One pattern of one partition, and how it maps onto its table.
#[derive(Clone)]
pub(crate) struct Part {
    /// The partition that it belongs to.
    pub view: usize,
    pub table: usize,
    /// The label of each tile, by id.
    pub labels: Vec<u8>,
    /// The table's cell for each of the board's cells.
    pub cell_of: [u8; MAX_CELLS],
}

impl Part {
    /// The pattern on `goal_cells`, whose table is that of its image under `symmetry`.
    pub(crate) fn new(size: Size, goal_cells: u64, symmetry: Symmetry) -> Self {
        let cell_of = std::array::from_fn(|cell| symmetry.cell(size, cell % size.cells()) as u8);
        let mut labels: Vec<u8> = cells_of(goal_cells).map(|label| label as u8).collect();
        labels.sort_by_key(|&label| cell_of[usize::from(label)]);
        Self { view: 0, table: 0, labels, cell_of }
    }

    /// Its word and its value on a solvable board whose blank is on `blank`, from a table of bits.
    pub(crate) fn read(&self, table: &Table, labels: &[u32], blank: usize) -> Result<(Word, u32)> {
        let cells = self.cells(&invert(labels));
        let mut descent = Descent::new(table, cells, self.cell_of[blank].into());
        while descent.advance().ok_or_else(|| table.contradiction())? {}
        Ok((Word::new(&cells[..self.labels.len()]).with_value(descent.moves), descent.moves))
    }

    /// The cell of each tile by id, as the table sees it.
    #[inline(always)]
    pub(super) fn cells(&self, cell_by_label: &[u8; MAX_CELLS]) -> [u8; MAX_TILES] {
        let mut cells = [0; MAX_TILES];
        for (cell, &label) in cells.iter_mut().zip(&self.labels) {
            *cell = self.cell_of[usize::from(cell_by_label[usize::from(label)])];
        }
        cells
    }
}

/// A heuristic's layout, known before any table is loaded.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(super) size: Size,
    pub(super) home: usize,
    /// The number of *views*: the partitions that a search consults, each mirror image counted.
    pub(super) views: usize,
    pub(super) parts: Vec<Part>,
    pub(super) patterns: Vec<Pattern>,
    /// Whether a large iteration chooses its own partitions from all the tables.
    pub(super) is_tailored: bool,
}

impl Plan {
    /// In each view, every tile is in exactly one part.
    pub(crate) fn new(size: Size, home: usize, partitions: &[Partition], entries: Entries) -> Self {
        assert!(!partitions.is_empty(), "a heuristic needs a partition");
        let mut plan =
            Self { size, home, views: partitions.len(), parts: Vec::new(), patterns: Vec::new(), is_tailored: false };
        for (view, partition) in partitions.iter().enumerate() {
            // A sum over overlapping patterns is no lower bound, and the search's unchecked reads rely on this too.
            assert!(
                partition.covers_once(size, home) && partition.largest() <= max_tiles(size),
                "not a partition of this board"
            );
            for &goal_cells in partition.patterns() {
                let (pattern, symmetry) = Pattern::canonical(size, goal_cells, home, entries);
                let table = plan.patterns.iter().position(|&known| known == pattern).unwrap_or_else(|| {
                    plan.patterns.push(pattern);
                    plan.patterns.len() - 1
                });
                plan.parts.push(Part { view, table, ..Part::new(size, goal_cells, symmetry) });
            }
        }
        plan
    }

    /// Keeps every table for large iterations to choose from, and only the first `views` partitions for the rest.
    pub(super) fn tailored(mut self, views: usize) -> Self {
        self.parts.retain(|part| part.view < views);
        Self { views: self.views.min(views), is_tailored: true, ..self }
    }

    pub(crate) fn is_tailored(&self) -> bool {
        self.is_tailored
    }

    /// The same tables, with these parts in place of the plan's own. They must form `views` partitions.
    pub(super) fn with_parts(&self, views: usize, parts: Vec<Part>) -> Self {
        Self { views, parts, is_tailored: false, ..self.clone() }
    }

    /// The same partitions, with tables of another kind.
    pub(crate) fn with_entries(&self, entries: Entries) -> Self {
        Self::new(self.size, self.home, &self.partitions(), entries)
    }

    pub(super) fn partitions(&self) -> Vec<Partition> {
        let mask = |part: &Part| part.labels.iter().map(|&label| 1 << label).sum();
        self.parts.chunk_by(|a, b| a.view == b.view).map(|parts| Partition::new(parts.iter().map(mask))).collect()
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn home(&self) -> usize {
        self.home
    }

    pub(crate) fn views(&self) -> usize {
        self.views
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Whether any pattern has a ninth tile.
    pub(crate) fn has_ninth(&self) -> bool {
        self.patterns.iter().any(|pattern| pattern.has_ninth())
    }

    /// The distinct tables.
    pub(crate) fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// Such as `7-8 x2`: the first partition's pattern sizes, and the number of partitions.
    pub(crate) fn name(&self) -> String {
        let first = self.parts.iter().filter(|part| part.view == 0);
        let sizes = first.map(|part| part.labels.len().to_string()).collect::<Vec<_>>().join("-");
        let pool = if self.is_tailored { format!(", tailored from {}", self.patterns.len()) } else { String::new() };
        format!("{sizes} x{}{pool}", self.views)
    }

    /// The memory of all its tables, once they are loaded.
    pub(crate) fn resident_bytes(&self) -> u64 {
        let bytes = |(at, pattern): (usize, &Pattern)| {
            let shares_index = self.patterns[..at].iter().any(|earlier| earlier.tiles() == pattern.tiles());
            let cost = pattern.cost();
            cost.file_bytes + if shares_index { 0 } else { cost.index_bytes }
        };
        self.patterns.iter().enumerate().map(bytes).sum()
    }
}

/// The cell of each label.
pub(super) fn invert(labels: &[u32]) -> [u8; MAX_CELLS] {
    let mut cell_by_label = [0; MAX_CELLS];
    for (cell, &label) in labels.iter().enumerate() {
        cell_by_label[label as usize] = cell as u8;
    }
    cell_by_label
}
