//! A heuristic and an automaton, ready to search with.

use super::{
    automaton::Automaton,
    batched::{Batched, Shape},
    depth_first::DepthFirst,
    heuristics::{Framed, Heuristic, Inversions, KorfFelner, LinearConflict, Manhattan, WalkingDistance, ZeroAware},
    multi_tile::{Crossings, MultiTileHeuristic, MultiTileTables, MultiTileTree, TableReader},
    partial::{PartialHeuristic, PartialTree},
    single_tile::SingleTileTree,
    worker::{LONGEST_BOUND, Load, Root, Worker},
};
use crate::{
    Result, Size,
    runtime::cpu::Level,
    tiles::{Metric, pdb::TableSet},
};
use std::sync::Arc;

/// About what one thread's stacks take, and what it keeps for each cell of the board.
const WORKER_BYTES: u64 = 6 << 20;
const WORKER_BYTES_PER_CELL: u64 = 16;

pub(crate) enum LoadedHeuristic {
    Manhattan(Manhattan),
    LinearConflict(LinearConflict),
    Inversions(Inversions),
    WalkingDistance(WalkingDistance),
    KorfFelner(KorfFelner),
    ZeroAware(TableSet),
    /// Without tables, it counts crossings.
    MultiTile(Option<Box<MultiTileTables>>),
    Partial(PartialHeuristic),
}

pub(crate) struct Engine {
    pub size: Size,
    /// The blank's goal cell and label.
    pub home: usize,
    pub heuristic: LoadedHeuristic,
    /// The user's own lower bound. The search takes the greater of the two.
    pub custom: Option<Arc<Framed>>,
    /// Zero-aware tables need one. Without it, only moves that undo the last are rejected.
    pub automaton: Option<Automaton>,
    pub level: Level,
    /// The memory that is left beside the tables, for stacks, samples and lists.
    pub spare_bytes: u64,
}

impl Engine {
    pub(super) fn metric(&self) -> Metric {
        match &self.heuristic {
            LoadedHeuristic::MultiTile(_) => Metric::MultiTile,
            LoadedHeuristic::Partial(heuristic) => heuristic.metric,
            _ => Metric::SingleTile,
        }
    }

    /// Whether many boards meet the goal, so that a solution's last move can have alternatives.
    pub(super) fn has_partial_goal(&self) -> bool {
        matches!(self.heuristic, LoadedHeuristic::Partial(_))
    }

    /// The tables and the automaton, if the search reads tables of bits and nothing else.
    pub(super) fn tables_of_bits(&self) -> Option<(&TableSet, &Automaton)> {
        match (&self.heuristic, &self.automaton, &self.custom) {
            (LoadedHeuristic::ZeroAware(tables), Some(automaton), None) => Some((tables, automaton)),
            _ => None,
        }
    }

    /// The same engine with other tables of bits, which may be for another goal cell of the blank.
    pub(super) fn with_tables(&self, tables: TableSet) -> Self {
        let (home, heuristic) = (tables.plan().home(), LoadedHeuristic::ZeroAware(tables));
        Self { home, heuristic, custom: None, automaton: self.automaton.clone(), ..*self }
    }

    /// The same engine for a goal with the blank on another cell, if its tables of bits can serve that.
    pub(super) fn rehomed(&self, home: usize) -> Option<Self> {
        Some(self.with_tables(self.tables_of_bits()?.0.rehomed(home)?))
    }

    pub(crate) fn root(&self, labels: &[u32]) -> Result<Arc<Root>> {
        let blank = labels.iter().position(|&label| label as usize == self.home).expect("a board has a blank");
        let mut values = Vec::new();
        let mut estimate = match &self.heuristic {
            LoadedHeuristic::Manhattan(heuristic) => heuristic.estimate(labels),
            LoadedHeuristic::LinearConflict(heuristic) => heuristic.estimate(labels),
            LoadedHeuristic::Inversions(heuristic) => heuristic.estimate(labels),
            LoadedHeuristic::WalkingDistance(heuristic) => heuristic.estimate(labels),
            LoadedHeuristic::KorfFelner(heuristic) => heuristic.estimate(labels),
            LoadedHeuristic::ZeroAware(tables) => {
                values = tables.values(labels)?;
                (0..tables.plan().views()).map(|view| tables.sum(view, &values)).max().unwrap_or(0)
            }
            LoadedHeuristic::MultiTile(tables) => {
                let crossings = Crossings::of(self.size, self.home, labels);
                let from_tables;
                (from_tables, values) = tables.as_ref().map_or(Ok((0, values)), |tables| tables.read(labels, blank))?;
                if crossings == 0 { 0 } else { crossings.max(from_tables) }
            }
            LoadedHeuristic::Partial(heuristic) => {
                let [manhattan, estimate] = heuristic.estimates(labels);
                return Ok(Arc::new(Root { labels: labels.to_vec(), blank, manhattan, estimate, values }));
            }
        };
        if let Some(custom) = self.custom.as_ref().filter(|_| estimate > 0) {
            estimate += custom.estimate(labels).saturating_sub(estimate).next_multiple_of(self.metric().stride());
        }
        let manhattan = Manhattan::of(self.size, self.home, labels);
        Ok(Arc::new(Root { labels: labels.to_vec(), blank, manhattan, estimate, values }))
    }

    /// The estimate of [`Engine::root`], which the cheapest heuristics give faster without the rest.
    pub(crate) fn estimate(&self, labels: &[u32]) -> Result<u32> {
        Ok(match (&self.heuristic, &self.custom) {
            (LoadedHeuristic::Manhattan(heuristic), None) => heuristic.estimate(labels),
            (LoadedHeuristic::LinearConflict(heuristic), None) => heuristic.estimate(labels),
            (LoadedHeuristic::Inversions(heuristic), None) => heuristic.estimate(labels),
            (LoadedHeuristic::WalkingDistance(heuristic), None) => heuristic.estimate(labels),
            _ => self.root(labels)?.estimate,
        })
    }

    /// The largest bound that a worker for many boards can search to.
    pub(super) fn longest_quick_bound(&self) -> u32 {
        let longest = |(tables, _)| Shape::new(tables, Load::ManyBoards, self.level).longest();
        self.tables_of_bits().map_or(LONGEST_BOUND, longest)
    }

    /// How many workers fit in memory at once.
    pub(super) fn most_workers(&self) -> usize {
        let fixed = if self.tables_of_bits().is_some() { WORKER_BYTES } else { WORKER_BYTES / 64 };
        let each = fixed + WORKER_BYTES_PER_CELL * self.size.cells() as u64;
        (self.spare_bytes / each).max(1).try_into().unwrap_or(usize::MAX)
    }

    pub(super) fn worker(&self, load: Load) -> Result<Box<dyn Worker + '_>> {
        if let Some((tables, automaton)) = self.tables_of_bits() {
            return Ok(Box::new(Batched::new(tables, automaton, Shape::new(tables, load, self.level))?));
        }
        Ok(match &self.heuristic {
            LoadedHeuristic::Manhattan(heuristic) => self.single_tile(heuristic),
            LoadedHeuristic::LinearConflict(heuristic) => self.single_tile(heuristic),
            LoadedHeuristic::Inversions(heuristic) => self.single_tile(heuristic),
            LoadedHeuristic::WalkingDistance(heuristic) => self.single_tile(heuristic),
            LoadedHeuristic::KorfFelner(heuristic) => self.single_tile(heuristic),
            LoadedHeuristic::ZeroAware(tables) => self.single_tile(ZeroAware(tables)),
            LoadedHeuristic::MultiTile(None) => self.multi_tile(Crossings::new(self.size, self.home)),
            LoadedHeuristic::MultiTile(Some(tables)) => self.multi_tile(TableReader::new(tables)),
            LoadedHeuristic::Partial(heuristic) => {
                Box::new(DepthFirst::new(self.size, PartialTree::new(heuristic, self.automaton.as_ref(), self.level)))
            }
        })
    }

    fn single_tile<'a>(&'a self, heuristic: impl Heuristic + 'a) -> Box<dyn Worker + 'a> {
        let tree = SingleTileTree::new(heuristic, self.custom.as_deref(), self.automaton.as_ref());
        Box::new(DepthFirst::new(self.size, tree))
    }

    fn multi_tile<'a>(&'a self, heuristic: impl MultiTileHeuristic + 'a) -> Box<dyn Worker + 'a> {
        Box::new(DepthFirst::new(self.size, MultiTileTree::new(self.home, heuristic, self.custom.as_deref())))
    }
}
