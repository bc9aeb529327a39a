//! The same tables for a goal whose blank is on another cell, as a backward search needs them.
//!
//! A table serves any goal that has its blank in the same free region, so most of a plan's tables carry over.

use super::{Partition, Pattern, Plan, TableSet, pool::Pool};
use crate::tiles::Symmetry;
use itertools::Itertools;

/// A partition for another cell is stocked only if its new tables are at most this part of the plan's.
const NEW_SHARE: u64 = 8;

impl Plan {
    /// The same plan, with the small tables that let its large ones serve the blank's other cells.
    pub(crate) fn stocked_for_other_homes(&self) -> Self {
        let (size, entries, mut stocked) = (self.size, self.patterns[0].entries, self.clone());
        if self.is_tailored {
            return stocked;
        }
        let bytes = |patterns: &[Pattern]| patterns.iter().map(|pattern| pattern.cost().file_bytes).sum::<u64>();
        let images = self.partitions().into_iter().cartesian_product(Symmetry::of(size).collect_vec()).collect_vec();
        for home in (0..size.cells()).filter(|&cell| Symmetry::to_lowest(size, cell) == Symmetry::default()) {
            let moved = |(view, symmetry): &(Partition, Symmetry)| {
                view.image(size, *symmetry).rehomed(size, symmetry.cell(size, self.home), home)
            };
            let lacking = |view: Partition| {
                let patterns = view.patterns().iter().map(|&cells| Pattern::canonical(size, cells, home, entries).0);
                patterns.filter(|pattern| !self.patterns.contains(pattern)).collect_vec()
            };
            let views = images.iter().map(moved).unique_by(|view| view.patterns().to_vec());
            let cheapest = views.map(lacking).sorted_by_cached_key(|new| bytes(new)).take(self.views);
            stocked.patterns.extend(cheapest.filter(|new| NEW_SHARE * bytes(new) <= bytes(&self.patterns)).flatten());
        }
        Self { patterns: stocked.patterns.iter().copied().unique().collect(), ..stocked }
    }
}

impl TableSet {
    /// As [`TableSet::select`], but the pool is kept.
    pub(crate) fn led_by(&self, partitions: &[usize]) -> Self {
        Self { pool: self.pool.clone(), ..self.select(partitions) }
    }

    /// The same tables for a goal with the blank on `home`, if they form a partition of its tiles.
    pub(crate) fn rehomed(&self, home: usize) -> Option<Self> {
        if home == self.plan.home {
            return Some(self.clone());
        }
        let pool = self.other_pools[home].get_or_init(|| Pool::new(&self.plan, home).into()).clone();
        let views: Vec<usize> = (0..self.plan.views.min(pool.partitions.len())).collect();
        let all = Self { plan: Plan { home, ..self.plan.clone() }, pool: Some(pool), ..self.clone() };
        let chosen = (!views.is_empty()).then(|| all.select(&views))?;
        Some(Self { pool: all.pool.filter(|_| self.pool.is_some()), ..chosen })
    }
}
