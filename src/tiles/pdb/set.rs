//! The tables behind one heuristic: the maximum, over some partitions, of the sum over their patterns.

use super::{
    Entries, Index, MAX_CELLS, MAX_TILES, Partition, Pattern, PdbBuilder, Table, Word, blocks::SharedBlocks, cells_of,
    pool::Pool, table::Descent,
};
use crate::{Control, Result, Size, runtime::cpu, tiles::Symmetry};
use std::sync::Arc;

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
    fn cells(&self, cell_by_label: &[u8; MAX_CELLS]) -> [u8; MAX_TILES] {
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
    size: Size,
    home: usize,
    views: usize,
    parts: Vec<Part>,
    patterns: Vec<Pattern>,
    /// Whether a large iteration chooses its own partitions from all the tables.
    is_tailored: bool,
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
                partition.covers_once(size, home) && partition.largest() <= MAX_TILES,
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

    /// The same partitions, with tables of another kind.
    pub(crate) fn with_entries(&self, entries: Entries) -> Self {
        let mask = |part: &Part| part.labels.iter().map(|&label| 1 << label).sum();
        let views = self.parts.chunk_by(|a, b| a.view == b.view).map(|parts| Partition::new(parts.iter().map(mask)));
        Self::new(self.size, self.home, &views.collect::<Vec<_>>(), entries)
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

    /// Loads each table, or builds it.
    pub(crate) fn open(&self, builder: &PdbBuilder, control: &Control) -> Result<TableSet> {
        let mut blocks = SharedBlocks::default();
        let mut open = |pattern, builder: &PdbBuilder| Table::open(pattern, blocks.of(pattern), builder, control);
        // All builds come first, and each lets go of its table, so that the next has all the memory.
        let (mut left, mut tables) = (builder.clone(), Vec::new());
        let is_cached = |pattern: Pattern| builder.cache.holds(&pattern.file_name());
        let is_tight = self
            .patterns
            .iter()
            .any(|&pattern| !is_cached(pattern) && self.resident_bytes() + pattern.cost().build_bytes > builder.memory);
        for &pattern in self.patterns.iter().filter(|&&pattern| is_tight && !is_cached(pattern)) {
            open(pattern, builder)?;
        }
        for &pattern in &self.patterns {
            tables.push(open(pattern, &left)?);
            left.memory = left.memory.saturating_sub(pattern.cost().file_bytes);
        }
        let index = Index::new(self.size.cells(), tables.iter().map(|table| (table.pattern.tiles(), &*table.blocks)))?;
        let pool = self.is_tailored.then(|| Pool::new(self));
        Ok(TableSet { tables: tables.into(), index: index.into(), pool, plan: self.clone() })
    }
}

pub(crate) struct TableSet {
    plan: Plan,
    tables: Arc<[Table]>,
    index: Arc<Index>,
    pool: Option<Pool>,
}

impl TableSet {
    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn pool(&self) -> Option<&Pool> {
        self.pool.as_ref()
    }

    /// The same tables, with these partitions of the pool.
    pub(crate) fn select(&self, partitions: &[usize]) -> Self {
        let pool = self.pool().expect("only a pool has partitions to select");
        let parts_of = |(view, &at): (usize, &usize)| {
            pool.partitions[at].iter().map(move |&part| Part { view, ..pool.parts[part].clone() })
        };
        let parts = partitions.iter().enumerate().flat_map(parts_of).collect();
        let plan = Plan { views: partitions.len(), parts, is_tailored: false, ..self.plan.clone() };
        Self { plan, tables: self.tables.clone(), index: self.index.clone(), pool: None }
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    pub(crate) fn table(&self, part: &Part) -> &Table {
        &self.tables[part.table]
    }

    /// The state of each part on a board.
    pub(crate) fn words(&self, labels: &[u32]) -> impl Iterator<Item = Word> {
        let cell_by_label = invert(labels);
        self.plan.parts.iter().map(move |part| Word::new(&part.cells(&cell_by_label)[..part.labels.len()]))
    }

    /// The value of each part on a solvable board, from tables of bits.
    pub(crate) fn values(&self, labels: &[u32]) -> Result<Vec<u32>> {
        let cell_by_label = invert(labels);
        let blank = usize::from(cell_by_label[self.plan.home]);
        cpu::accelerated(
            cpu::level(),
            #[inline(always)]
            || {
                let start = |part: &Part| {
                    Descent::new(self.table(part), part.cells(&cell_by_label), part.cell_of[blank].into())
                };
                let mut descents: Vec<Descent> = self.plan.parts.iter().map(start).collect();
                let mut busy = true;
                while std::mem::take(&mut busy) {
                    for (descent, part) in descents.iter_mut().zip(&self.plan.parts) {
                        busy |= descent.advance().ok_or_else(|| self.table(part).contradiction())?;
                    }
                }
                Ok(descents.iter().map(|descent| descent.moves).collect())
            },
        )
    }

    /// The sum of one view's values.
    pub(crate) fn sum(&self, view: usize, values: &[u32]) -> u32 {
        self.plan.parts.iter().zip(values).filter(|(part, _)| part.view == view).map(|(_, value)| value).sum()
    }
}

fn invert(labels: &[u32]) -> [u8; MAX_CELLS] {
    let mut cell_by_label = [0; MAX_CELLS];
    for (cell, &label) in labels.iter().enumerate() {
        cell_by_label[label as usize] = cell as u8;
    }
    cell_by_label
}
