//! The tables behind one heuristic: the maximum, over some partitions, of the sum over their patterns.

use super::{
    Index, Part, Pattern, PdbBuilder, Plan, Table, Word, blocks::SharedBlocks, descent::Descent, plan::invert,
    pool::Pool,
};
use crate::{Control, Result, runtime::cpu};
use std::sync::{Arc, OnceLock};

impl Plan {
    /// Loads each table, or builds it.
    pub(crate) fn open(&self, builder: &PdbBuilder, control: &Control) -> Result<TableSet> {
        let mut blocks = SharedBlocks::default();
        let mut open = |pattern, builder: &PdbBuilder| Table::open(pattern, blocks.of(pattern), builder, control);
        // All builds come first, and each lets go of its table, so that the next has all the memory.
        let (mut left, mut tables) = (builder.clone(), Vec::new());
        let is_cached = |pattern: Pattern| builder.cache.holds(&pattern.file_name());
        let is_tight = self
            .patterns()
            .iter()
            .any(|&pattern| !is_cached(pattern) && self.resident_bytes() + pattern.cost().build_bytes > builder.memory);
        for &pattern in self.patterns().iter().filter(|&&pattern| is_tight && !is_cached(pattern)) {
            open(pattern, builder)?;
        }
        for &pattern in self.patterns() {
            tables.push(open(pattern, &left)?);
            left.memory = left.memory.saturating_sub(pattern.cost().file_bytes);
        }
        let index = Index::new(tables.iter().map(|table| (table.pattern.tiles(), &*table.blocks)))?;
        let pool = self.is_tailored().then(|| Pool::new(self, self.home).into());
        let other_pools = vec![OnceLock::new(); self.size.cells()].into();
        Ok(TableSet { tables: tables.into(), index: index.into(), pool, other_pools, plan: self.clone() })
    }
}

/// A [`Plan`] with its tables loaded.
#[derive(Clone)]
pub(crate) struct TableSet {
    pub(super) plan: Plan,
    pub(super) tables: Arc<[Table]>,
    pub(super) index: Arc<Index>,
    pub(super) pool: Option<Arc<Pool>>,
    /// By the blank's goal cell, once a backward search has asked for it.
    pub(super) other_pools: Arc<[OnceLock<Arc<Pool>>]>,
}

impl TableSet {
    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn pool(&self) -> Option<&Pool> {
        self.pool.as_deref()
    }

    /// The same tables, with these partitions of the pool.
    pub(crate) fn select(&self, partitions: &[usize]) -> Self {
        let pool = self.pool().expect("only a pool has partitions to select");
        let parts_of = |(view, &at): (usize, &usize)| {
            pool.partitions[at].iter().map(move |&part| Part { view, ..pool.parts[part].clone() })
        };
        let parts = partitions.iter().enumerate().flat_map(parts_of).collect();
        let plan = self.plan.with_parts(partitions.len(), parts);
        Self {
            plan,
            tables: self.tables.clone(),
            index: self.index.clone(),
            pool: None,
            other_pools: self.other_pools.clone(),
        }
    }

    /// The same tables, with the first partitions alone.
    #[cfg(feature = "gpu")]
    pub(crate) fn first_views(&self, views: usize) -> Self {
        let parts = self.plan.parts().iter().filter(|part| part.view < views).cloned().collect();
        Self { plan: self.plan.with_parts(views, parts), pool: None, ..self.clone() }
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter()
    }

    pub(crate) fn index(&self) -> &Arc<Index> {
        &self.index
    }

    pub(crate) fn table(&self, part: &Part) -> &Table {
        &self.tables[part.table]
    }

    /// The state of each part on a board.
    pub(crate) fn words(&self, labels: &[u32]) -> impl Iterator<Item = Word> {
        let cell_by_label = invert(labels);
        self.plan.parts().iter().map(move |part| Word::new(&part.cells(&cell_by_label)[..part.labels.len()]))
    }

    /// The value of each part on a solvable board, from tables of bits.
    pub(crate) fn values(&self, labels: &[u32]) -> Result<Vec<u32>> {
        let cell_by_label = invert(labels);
        let blank = usize::from(cell_by_label[self.plan.home()]);
        cpu::accelerated(
            cpu::level(),
            #[inline(always)]
            || {
                let start = |part: &Part| {
                    Descent::new(self.table(part), part.cells(&cell_by_label), part.cell_of[blank].into())
                };
                let mut descents: Vec<Descent> = self.plan.parts().iter().map(start).collect();
                let mut busy = true;
                while std::mem::take(&mut busy) {
                    for (descent, part) in descents.iter_mut().zip(self.plan.parts()) {
                        busy |= descent.advance().ok_or_else(|| self.table(part).contradiction())?;
                    }
                }
                Ok(descents.iter().map(|descent| descent.moves).collect())
            },
        )
    }

    /// The sum of one view's values.
    pub(crate) fn sum(&self, view: usize, values: &[u32]) -> u32 {
        self.plan.parts().iter().zip(values).filter(|(part, _)| part.view == view).map(|(_, value)| value).sum()
    }
}
