//! What the user has chosen of the heuristic and its resources.

use crate::{
    runtime::{cpu, store::Cache, system},
    tiles::{
        ida::Custom,
        pdb::{Catalogue, PdbBuilder},
    },
};

/// Memory for all but the tables: code, stacks, the automaton and a window of boards.
pub(super) const BASE_BYTES: u64 = 24 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Heuristic {
    /// Start cheap, and build tables as they pay.
    #[default]
    Auto,
    Manhattan,
    LinearConflict,
    WalkingDistance,
    KorfFelner,
    /// The strongest tables that fit, from the start.
    ZeroAware,
}

impl Heuristic {
    pub(crate) fn name(self) -> &'static str {
        ["auto", "manhattan", "linear-conflict", "walking-distance", "korf-felner", "zero-aware"][self as usize]
    }
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub heuristic: Heuristic,
    pub duplicate_pruning: bool,
    /// The user's partitions, in place of the default ones.
    pub catalogue: Option<Catalogue>,
    /// The user's own lower bound, in place of `heuristic`.
    pub custom: Option<Custom>,
    pub memory: u64,
    pub cache: Cache,
    pub level: cpu::Level,
}

impl Default for Settings {
    fn default() -> Self {
        let (memory, cache, level) = (system::default_memory(), Cache::default(), cpu::level());
        Self {
            heuristic: Heuristic::Auto,
            duplicate_pruning: true,
            catalogue: None,
            custom: None,
            memory,
            cache,
            level,
        }
    }
}

impl Settings {
    pub(crate) fn builder(&self) -> PdbBuilder {
        PdbBuilder { level: self.level, ..PdbBuilder::new(self.cache.clone(), self.memory.saturating_sub(BASE_BYTES)) }
    }
}
