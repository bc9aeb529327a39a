//! What the user has chosen: the question, the heuristic, and the resources.

use crate::{
    Error, Result,
    runtime::{cpu, job::Shard, store::Cache, system},
    tiles::{
        Frame, Metric,
        ida::{Custom, DeviceSelector},
        pdb::{Catalogue, PdbBuilder},
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

/// Memory for all but the tables: code, two threads' stacks, the automaton and a window of boards.
pub(crate) const BASE_BYTES: u64 = 24 << 20;
/// The part of that which is for stacks, samples and lists.
const BASE_SPARE_BYTES: u64 = 13 << 20;

/// A built-in lower bound. The answers are the same with any, and only the time differs.
///
/// As text it is `auto`, `manhattan`, `linear-conflict` and so on.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Heuristic {
    /// Start cheap, and build tables as they pay.
    #[default]
    Auto,
    /// The sum of the tiles' distances from home. In multi-tile moves, the tiles that must cross each border.
    Manhattan,
    /// Manhattan distance, plus two moves for each tile that must leave its line to let others pass.
    LinearConflict,
    /// Takahashi's walking distance, for up to 16 cells.
    WalkingDistance,
    /// Korf and Felner's pattern databases, a byte an entry, with reflection.
    KorfFelner,
    /// The strongest tables that fit, from the start.
    ZeroAware,
    /// Linear conflicts, with the moves along the board counted by inversions. For narrow boards of up to 64 cells.
    Inversions,
}

impl Heuristic {
    /// Such as `linear-conflict`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a solver is to find. It decides the tables and the kind of search.
#[derive(Clone, Copy, Default)]
pub(crate) struct Question {
    pub metric: Metric,
    /// Count all the shortest solutions, and list up to this many.
    pub most_listed: Option<usize>,
}

/// How far each board is searched, and how much each may cost in this run.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Stop once the lower bound is past this.
    pub within: Option<u32>,
    pub time_each: Option<Duration>,
    pub nodes_each: Option<u64>,
    /// This process's share of each board's subtrees.
    pub shard: Shard,
    /// How many more boards will follow, if known. It tips the choice of tables.
    pub boards_to_come: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { within: None, time_each: None, nodes_each: None, shard: Shard::WHOLE, boards_to_come: 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub heuristic: Heuristic,
    pub duplicate_pruning: bool,
    /// Any shortest solution will do, not only the first in move order.
    pub any: bool,
    /// The user's partitions, in place of the default ones.
    pub catalogue: Option<Catalogue>,
    /// The user's own lower bound, beside `heuristic`.
    pub custom: Option<Custom>,
    pub memory: u64,
    pub cache: Cache,
    pub level: cpu::Level,
    /// Clones share it, and so share a card.
    pub device: Arc<DeviceSelector>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            heuristic: Heuristic::Auto,
            duplicate_pruning: true,
            any: false,
            catalogue: None,
            custom: None,
            memory: system::default_memory(),
            cache: Cache::default(),
            level: cpu::level(),
            device: Arc::default(),
        }
    }
}

impl Settings {
    pub(crate) fn builder(&self) -> PdbBuilder {
        PdbBuilder { level: self.level, ..PdbBuilder::new(self.cache.clone(), self.memory.saturating_sub(BASE_BYTES)) }
    }

    /// The memory for stacks, samples and lists, beside tables of this size.
    pub(super) fn spare_bytes(&self, table_bytes: u64) -> u64 {
        self.memory.saturating_sub(BASE_BYTES + table_bytes) + BASE_SPARE_BYTES
    }

    /// Whether the search dives and may run backward. In multi-tile moves and for a partial goal, the first solution serves.
    pub(super) fn dives(&self, question: Question, frame: &Frame) -> bool {
        self.any && question.metric == Metric::SingleTile && frame.classes().is_none()
    }

    /// Refuses the heuristics that need a whole goal.
    pub(super) fn check_for_partial_goal(&self) -> Result<()> {
        if self.catalogue.is_some() {
            Err(Error::input("option `partition`", "a partial goal has tables of its own"))
        } else if self.custom.is_some()
            || !matches!(self.heuristic, Heuristic::Auto | Heuristic::Manhattan | Heuristic::ZeroAware)
        {
            let cause = "a partial goal takes auto, manhattan (no tables) or zero-aware (the strongest tables)";
            Err(Error::input("option `heuristic`", cause))
        } else {
            Ok(())
        }
    }

    /// Refuses options that contradict each other, and a device that is not there.
    pub(crate) fn check(&self, question: Question) -> Result<()> {
        let Self { heuristic, catalogue, .. } = self;
        if self.any && question.most_listed.is_some() {
            return Err(Error::input("option `any`", "it asks for one solution, so none can be counted or listed"));
        }
        if question.metric == Metric::MultiTile {
            if catalogue.is_some() {
                let cause = "its tables count single-tile moves, and option `metric` is mtm";
                return Err(Error::input("option `partition`", cause));
            }
            if !matches!(heuristic, Heuristic::Auto | Heuristic::Manhattan | Heuristic::ZeroAware) {
                let cause =
                    "option `metric=mtm` takes auto, manhattan (no tables) or zero-aware (the strongest tables)";
                return Err(Error::input("option `heuristic`", cause));
            }
        }
        if catalogue.is_some() && !matches!(heuristic, Heuristic::Auto | Heuristic::KorfFelner | Heuristic::ZeroAware) {
            return Err(Error::input("option `partition`", format!("{heuristic} uses no partition")));
        }
        self.device.open(self.spare_bytes(0))
    }

    /// Adds to a job's description the options that its saved work depends on.
    pub(crate) fn describe(&self, question: Question, spec: &mut Value) {
        spec["metric"] = question.metric.name().into();
        spec["heuristic"] = self.heuristic.name().into();
        spec["duplicate_pruning"] = self.duplicate_pruning.into();
        if let Some(catalogue) = &self.catalogue {
            let views: Vec<Vec<u64>> = catalogue.views().iter().map(|view| view.patterns().into()).collect();
            spec["partitions"] =
                json!({ "goal_cells": views, "plain": catalogue.is_plain, "tailored": catalogue.is_tailored });
        }
        if self.any {
            spec["any"] = true.into();
        }
        // Bounds that rest on a user's function must never be read as proved.
        if self.custom.is_some() {
            spec["own_heuristic"] = true.into();
        }
    }
}
