//! A heuristic and an automaton, ready to search with.

use super::{
    Automaton, KorfFelner, LinearConflict, Manhattan, WalkingDistance, Worker,
    batched::{Batched, Shape},
    estimators::{Estimator, Framed},
    plain::Plain,
    slides::{Crossings, Reader, SlideTables, Starts, Walk},
};
use crate::{
    Result, Size,
    runtime::cpu::Level,
    tiles::{Metric, pdb::TableSet},
};
use std::sync::Arc;

pub(crate) enum Guide {
    Manhattan(Manhattan),
    LinearConflict(LinearConflict),
    WalkingDistance(WalkingDistance),
    KorfFelner(KorfFelner),
    Custom(Framed),
    ZeroAware(TableSet),
    /// For the multi-tile metric. Without tables, it counts crossings.
    Slides(Option<Box<SlideTables>>),
}

/// A solvable board, as the label on each cell, and what the engine's heuristic says of it.
pub(crate) struct Root {
    pub(super) labels: Vec<u32>,
    pub(super) blank: usize,
    pub manhattan: u32,
    pub estimate: u32,
    /// With zero-aware tables, the value of each pattern.
    pub(super) values: Vec<u32>,
    pub(super) metric: Metric,
    /// With multi-tile tables, their values.
    pub(super) starts: Option<Box<Starts>>,
}

/// What a worker is for.
#[derive(Clone, Copy)]
pub(super) enum Load {
    ManyBoards,
    OneBoard { bound: u32 },
}

pub(crate) struct Engine {
    pub size: Size,
    /// The blank's goal cell and label.
    pub home: usize,
    pub guide: Guide,
    /// Zero-aware tables need one. Without it, only moves that undo the last are rejected.
    pub automaton: Option<Automaton>,
    pub level: Level,
}

impl Engine {
    pub(crate) fn root(&self, labels: &[u32]) -> Result<Arc<Root>> {
        let blank = labels.iter().position(|&label| label as usize == self.home).expect("a board has a blank");
        let (mut values, mut starts, mut metric) = (Vec::new(), None, Metric::SingleTile);
        let estimate = match &self.guide {
            Guide::Manhattan(estimator) => estimator.estimate(labels),
            Guide::LinearConflict(estimator) => estimator.estimate(labels),
            Guide::WalkingDistance(estimator) => estimator.estimate(labels),
            Guide::KorfFelner(estimator) => estimator.estimate(labels),
            Guide::Custom(estimator) => estimator.estimate(labels),
            Guide::ZeroAware(tables) => {
                values = tables.values(labels)?;
                (0..tables.plan().views()).map(|view| tables.sum(view, &values)).max().unwrap_or(0)
            }
            Guide::Slides(tables) => {
                metric = Metric::MultiTile;
                starts = tables.as_ref().map(|tables| tables.starts(labels, blank).map(Box::new)).transpose()?;
                match Crossings::of(self.size, self.home, labels) {
                    0 => 0,
                    least => starts.as_ref().map_or(least, |starts| starts.estimate().max(least)),
                }
            }
        };
        let manhattan = Manhattan::of(self.size, self.home, labels);
        Ok(Arc::new(Root { labels: labels.to_vec(), blank, manhattan, estimate, values, metric, starts }))
    }

    /// The largest bound that a worker for many boards can search to.
    pub(super) fn longest_quick_bound(&self) -> u32 {
        match &self.guide {
            Guide::ZeroAware(tables) => Shape::new(tables, Load::ManyBoards, self.level).longest(),
            _ => super::LONGEST_BOUND,
        }
    }

    pub(super) fn worker(&self, load: Load) -> Result<Box<dyn Worker + '_>> {
        Ok(match &self.guide {
            Guide::Manhattan(estimator) => Box::new(Plain::new(self, estimator)),
            Guide::LinearConflict(estimator) => Box::new(Plain::new(self, estimator)),
            Guide::WalkingDistance(estimator) => Box::new(Plain::new(self, estimator)),
            Guide::KorfFelner(estimator) => Box::new(Plain::new(self, estimator)),
            Guide::Custom(estimator) => Box::new(Plain::new(self, estimator)),
            Guide::Slides(None) => Box::new(Walk::new(self.size, self.home, Crossings::new(self.size, self.home))),
            Guide::Slides(Some(tables)) => Box::new(Walk::new(self.size, self.home, Reader::new(tables))),
            Guide::ZeroAware(tables) => {
                let automaton = self.automaton.as_ref().expect("zero-aware tables come with an automaton");
                Box::new(Batched::new(tables, automaton, Shape::new(tables, load, self.level))?)
            }
        })
    }
}
