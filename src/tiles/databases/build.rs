//! Building tables ahead of a search, and what that will cost.

use super::{PatternDatabases, frame_of};
use crate::{
    Board, Error, Result,
    tiles::{
        Frame,
        pdb::{Catalogue, Entries, Pattern, PdbBuilder, Plan, max_tiles},
        solve::{best_plan, ensure_automata, user_plan},
    },
};
use serde::{Deserialize, Serialize};
use std::time::Instant;

/// Which tables to build. The default is the strongest that the solver has for the goal and that fit in memory.
#[derive(Clone, Debug)]
pub struct Build {
    goal: Board,
    patterns: Patterns,
    plain: bool,
    bytes: bool,
}

#[derive(Clone, Debug)]
enum Patterns {
    Strongest,
    One(Vec<u32>),
    Drawn(Catalogue),
}

impl Build {
    /// Tables for this goal.
    pub fn new(goal: &Board) -> Self {
        Self { goal: goal.clone(), patterns: Patterns::Strongest, plain: false, bytes: false }
    }

    /// Only the table of these tiles, by their numbers in the goal.
    #[must_use]
    pub fn tiles(self, tiles: impl IntoIterator<Item = u32>) -> Self {
        Self { patterns: Patterns::One(tiles.into_iter().collect()), ..self }
    }

    /// The tables of a partition file.
    #[must_use]
    pub fn partition(self, catalogue: Catalogue) -> Self {
        Self { patterns: Patterns::Drawn(catalogue), ..self }
    }

    /// Leaves the blank's region out of the entries. The default is zero-aware.
    #[must_use]
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// Stores a byte an entry. The default is one bit.
    #[must_use]
    pub fn bytes(self, bytes: bool) -> Self {
        Self { bytes, ..self }
    }

    fn entries(&self) -> Entries {
        match (self.plain, self.bytes) {
            (false, false) => Entries::ZeroAwareBits,
            (false, true) => Entries::ZeroAwareBytes,
            (true, false) => Entries::PlainBits,
            (true, true) => Entries::PlainBytes,
        }
    }
}

/// What a [`Build`] would make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BuildPlan {
    /// Each of its tables.
    pub tables: Vec<TableCost>,
    /// Why it would be refused, if the memory or the disk is too small.
    pub refusal: Option<String>,
}

/// Estimates for one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableCost {
    /// Its name in the cache.
    pub name: String,
    /// The number of its entries.
    pub entries: u64,
    /// The length of its file.
    pub bytes: u64,
    /// The bytes of memory that its build takes.
    pub memory: u64,
    /// The wall time of its build.
    pub seconds: f64,
    /// Whether its build streams through files for lack of memory.
    pub spills: bool,
    /// The most that its work folder holds, or 0 if it needs none.
    pub work_bytes: u64,
    /// Whether the cache has it already.
    pub cached: bool,
}

/// Tables that are ready in the cache.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Built {
    /// What they are, such as `7-8 x2`: the sizes of the patterns, and the number of partitions.
    pub tables: String,
    /// Their names in the cache.
    pub files: Vec<String>,
    /// The wall time that the call took.
    pub seconds: f64,
}

/// A [`Build`] worked out into tables.
struct Resolved {
    name: String,
    patterns: Vec<Pattern>,
    /// If a search can use the tables, and so wants an automaton with them.
    searchable: Option<Plan>,
}

impl PatternDatabases {
    /// What [`build`](Self::build) would cost. It builds nothing.
    ///
    /// # Errors
    /// [`Error::Input`] if the tiles or partitions do not suit the goal, and [`Error::Limit`] if no tables that the solver
    /// could search with fit in memory.
    pub fn plan(&self, build: &Build) -> Result<BuildPlan> {
        let (Resolved { patterns, .. }, builder) = (self.resolve(build)?, self.builder());
        let refusal = match builder.admit_all(&patterns) {
            Err(Error::Limit(refusal)) => Some(refusal),
            other => other.map(|()| None)?,
        };
        Ok(BuildPlan { tables: patterns.iter().map(|&pattern| cost_of(pattern, &builder)).collect(), refusal })
    }

    /// Makes sure that the cache has a sound copy of each table, and of the automaton that a search uses with them.
    ///
    /// # Errors
    /// Those of [`plan`](Self::plan); [`Error::Limit`] for its refusal, before any work; [`Error::Io`] if a file cannot be
    /// written; and [`Error::Stopped`], after which the same call goes on from the last checkpoint.
    pub fn build(&self, build: &Build) -> Result<Built> {
        let (began, builder) = (Instant::now(), self.builder());
        let Resolved { name, patterns, searchable } = self.resolve(build)?;
        builder.admit_all(&patterns)?;
        builder.ensure_cached(&patterns, &self.control)?;
        searchable.map(|plan| ensure_automata(&plan, &self.settings, &self.control)).transpose()?;
        let files = patterns.iter().map(|pattern| pattern.file_name()).collect();
        Ok(Built { tables: name, files, seconds: began.elapsed().as_secs_f64() })
    }

    fn resolve(&self, build: &Build) -> Result<Resolved> {
        let (frame, entries) = (frame_of(&build.goal)?, build.entries());
        let plan = match &build.patterns {
            Patterns::One(tiles) => {
                let (pattern, _) = Pattern::canonical(frame.size(), goal_cells(tiles, &frame)?, frame.home(), entries);
                return Ok(Resolved { name: entries.name().into(), patterns: vec![pattern], searchable: None });
            }
            Patterns::Drawn(catalogue) => user_plan(&frame, catalogue)?,
            Patterns::Strongest => best_plan(&frame, &self.settings)?,
        };
        let is_searchable = entries == Entries::ZeroAwareBits;
        let plan = if is_searchable { plan } else { plan.with_entries(entries) };
        Ok(Resolved { name: plan.name(), patterns: plan.patterns().into(), searchable: is_searchable.then_some(plan) })
    }
}

fn cost_of(pattern: Pattern, builder: &PdbBuilder) -> TableCost {
    let (cost, name) = (pattern.cost(), pattern.file_name());
    TableCost {
        entries: cost.entries,
        bytes: cost.file_bytes,
        memory: cost.build_bytes.min(builder.memory).max(cost.least_build_bytes),
        seconds: cost.wall_seconds(builder.memory),
        spills: cost.build_bytes > builder.memory,
        work_bytes: builder.folder(pattern).map_or(0, |_| cost.work_disk_bytes(builder.memory)),
        cached: builder.cache.holds(&name),
        name,
    }
}

/// The goal cells of some tiles, in the frame.
fn goal_cells(tiles: &[u32], frame: &Frame) -> Result<u64> {
    let fault = |cause: String| Err(Error::input("option `tiles`", cause));
    let (last, mut mask) = (frame.size().cells() as u32 - 1, 0u64);
    for &tile in tiles {
        if tile == 0 {
            return fault(
                "0 is the blank, which belongs to no pattern; tables are zero-aware without option `plain`".into(),
            );
        }
        if tile > last {
            return fault(format!("expected a tile from 1 to {last}, found {tile}"));
        }
        if mask >> frame.label(tile) & 1 == 1 {
            return fault(format!("tile {tile} is listed twice"));
        }
        mask |= 1 << frame.label(tile);
    }
    let (size, count, most) = (frame.goal().size(), tiles.len(), max_tiles(frame.size()));
    if !(1..=most).contains(&count) {
        return fault(format!("a pattern on {size} has from 1 to {most} tiles, and this has {count}"));
    }
    Ok(mask)
}
