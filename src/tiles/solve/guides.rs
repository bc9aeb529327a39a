//! The ladder of either metric, behind one face.

use super::{Settings, ladder::Ladder, slide_ladder::SlideLadder};
use crate::{
    Control, Result,
    tiles::{Frame, Metric, ida::Engine},
};

pub(super) enum Guides {
    SingleTile(Box<Ladder>),
    MultiTile(Box<SlideLadder>),
}

macro_rules! either {
    ($guides:expr, $ladder:ident => $body:expr) => {
        match $guides {
            Guides::SingleTile($ladder) => $body,
            Guides::MultiTile($ladder) => $body,
        }
    };
}

impl Guides {
    pub(super) fn new(frame: &Frame, settings: &Settings, metric: Metric) -> Result<Self> {
        Ok(match metric {
            Metric::SingleTile => Self::SingleTile(Box::new(Ladder::new(frame, settings)?)),
            Metric::MultiTile => Self::MultiTile(Box::new(SlideLadder::new(frame, settings)?)),
        })
    }

    /// The engine to use when `foreseen` more nodes are expected of the current one.
    pub(super) fn engine(&mut self, foreseen: u64, control: &Control) -> Result<&Engine> {
        either!(self, ladder => ladder.engine(foreseen, control))
    }

    /// Hears of work done with the current engine.
    pub(super) fn spend(&mut self, nodes: u64, boards: u64) {
        either!(self, ladder => (ladder.nodes, ladder.boards) = (ladder.nodes + nodes, ladder.boards + boards));
    }

    /// What the current engine would spend on this many more boards like those so far.
    pub(super) fn nodes_for(&self, boards: u64) -> u64 {
        either!(self, ladder => ladder.nodes / ladder.boards.max(1)).saturating_mul(boards)
    }

    pub(super) fn batch_size(&self) -> usize {
        either!(self, ladder => ladder.batch_size())
    }

    pub(super) fn resident_bytes(&self) -> u64 {
        either!(self, ladder => ladder.resident_bytes())
    }

    /// The heuristic in use, and its files in the cache.
    pub(super) fn tables(&self) -> (String, Vec<String>) {
        either!(self, ladder => (ladder.name(), ladder.table_files()))
    }
}
