//! The tables behind one heuristic: the maximum, over some partitions, of the sum over their patterns.

use super::{Blocks, Entries, MAX_CELLS, MAX_TILES, Partition, Pattern, Table, Word, blocks::cells_of, table::Descent};
use crate::{Control, Error, Result, Size, cpu, store::Cache};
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
}

impl Plan {
    /// In each view, every tile is in exactly one part.
    pub(crate) fn new(size: Size, home: usize, partitions: &[Partition], entries: Entries) -> Self {
        assert!(!partitions.is_empty(), "a heuristic needs a partition");
        let mut plan = Self { size, home, views: partitions.len(), parts: Vec::new(), patterns: Vec::new() };
        for (view, partition) in partitions.iter().enumerate() {
            let covered = partition.patterns().iter().fold(1 << home, |all, mask| all ^ mask);
            assert!(
                covered == (1 << size.cells()) - 1 && partition.largest() <= MAX_TILES,
                "not a partition of this board"
            );
            for &goal_cells in partition.patterns() {
                let (pattern, symmetry) = Pattern::canonical(size, goal_cells, home, entries);
                let table = plan.patterns.iter().position(|&known| known == pattern).unwrap_or_else(|| {
                    plan.patterns.push(pattern);
                    plan.patterns.len() - 1
                });
                let cell_of = std::array::from_fn(|cell| symmetry.cell(size, cell % size.cells()) as u8);
                let mut labels: Vec<u8> = cells_of(goal_cells).map(|label| label as u8).collect();
                labels.sort_by_key(|&label| cell_of[usize::from(label)]);
                plan.parts.push(Part { view, table, labels, cell_of });
            }
        }
        plan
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
        format!("{} x{}", first.map(|part| part.labels.len().to_string()).collect::<Vec<_>>().join("-"), self.views)
    }

    /// Loads each table, or builds it.
    pub(crate) fn open(&self, cache: &Cache, control: &Control) -> Result<TableSet> {
        let mut blocks_by_tiles: [Option<Arc<Blocks>>; MAX_TILES + 1] = Default::default();
        let open = |&pattern: &Pattern| {
            let tiles = pattern.tiles();
            let blocks = blocks_by_tiles[tiles].get_or_insert_with(|| Arc::new(Blocks::new(self.size, tiles)));
            Table::open(pattern, blocks.clone(), cache, control)
        };
        Ok(TableSet { tables: self.patterns.iter().map(open).collect::<Result<_>>()?, plan: self.clone() })
    }
}

pub(crate) struct TableSet {
    plan: Plan,
    tables: Vec<Table>,
}

impl TableSet {
    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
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
                        let Some(more) = descent.advance() else {
                            let name = self.table(part).pattern.file_name();
                            return Err(Error::damaged(name, "its values contradict each other; remove it"));
                        };
                        busy |= more;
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
