//! The heuristics for one goal, from cheapest to strongest, and when to climb to the next.
//!
//! The solver climbs once the search done and foreseen on the current rung costs more than a higher
//! rung takes to build. Costs are counted in nodes, not read from a clock, so a run is repeatable.

use crate::{
    Control, Error, Result, Size, cpu,
    ida::{Automaton, Engine, Guide, KorfFelner, LinearConflict, Manhattan, WalkingDistance},
    job::system,
    pdb::{self, Entries, Partition, Plan},
    store::Cache,
    tiles::Frame,
    units::show_bytes,
};

/// A rung that costs less than this is taken before any search.
const FREE_SECONDS: f64 = 0.1;
/// Mapping and checking a cached table.
const LOAD_SECONDS_PER_BYTE: f64 = 1e-10;
/// Memory for all but the tables: code, stacks, the automaton and a window of boards.
const BASE_BYTES: u64 = 24 << 20;
const LARGEST_TABLE_BYTES: u64 = 4 << 30;
/// On longer lines, linear conflicts cost more time than they save.
const LONGEST_SIDE_FOR_CONFLICTS: usize = 16;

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
    pub memory: u64,
    pub cache: Cache,
    pub level: cpu::Level,
}

impl Default for Settings {
    fn default() -> Self {
        let (memory, cache, level) = (system::default_memory(), Cache::default(), cpu::level());
        Self { heuristic: Heuristic::Auto, duplicate_pruning: true, memory, cache, level }
    }
}

#[derive(Clone)]
struct Rung {
    heuristic: Heuristic,
    plan: Option<Plan>,
    /// The depth of its automaton, which grows with what the tables cost.
    duplicate_depth: usize,
    resident_bytes: u64,
    /// What it would take to get ready, given what the cache held when the ladder was made.
    peak_bytes: u64,
    seconds: f64,
}

impl Rung {
    fn without_tables(heuristic: Heuristic) -> Self {
        Self { heuristic, plan: None, duplicate_depth: 10, resident_bytes: 0, peak_bytes: 0, seconds: 0.0 }
    }

    fn with_tables(heuristic: Heuristic, plan: Plan, cache: &Cache) -> Option<Self> {
        let mut rung = Self::without_tables(heuristic);
        let (mut build_bytes, mut build_seconds) = (0, 0.0);
        for (at, pattern) in plan.patterns().iter().enumerate() {
            let cost = Some(pattern.cost()).filter(|cost| cost.file_bytes <= LARGEST_TABLE_BYTES)?;
            let shares_index = plan.patterns()[..at].iter().any(|earlier| earlier.tiles() == pattern.tiles());
            let bytes = cost.file_bytes + if shares_index { 0 } else { cost.index_bytes };
            rung.resident_bytes += bytes;
            build_seconds += cost.build_seconds;
            if cache.holds(&pattern.file_name()) {
                rung.seconds += bytes as f64 * LOAD_SECONDS_PER_BYTE;
            } else {
                rung.seconds += cost.build_seconds;
                build_bytes = cost.build_bytes.max(build_bytes);
            }
        }
        rung.peak_bytes = BASE_BYTES + rung.resident_bytes + build_bytes;
        rung.duplicate_depth = Automaton::depth_for(plan.size(), build_seconds / 4.0);
        Some(Self { plan: Some(plan), ..rung })
    }

    fn seconds_per_node(&self) -> f64 {
        if self.plan.is_some() { 1e-8 } else { 3e-8 }
    }

    fn open(&self, size: Size, home: usize, settings: &Settings, control: &Control) -> Result<Engine> {
        let depth = if settings.duplicate_pruning { self.duplicate_depth } else { Automaton::NO_DUPLICATE_PRUNING };
        let has_automaton = size.cells() <= pdb::MAX_CELLS && (settings.duplicate_pruning || self.plan.is_some());
        let automaton = has_automaton.then(|| Automaton::open(size, depth, &settings.cache, control)).transpose()?;
        let guide = match (self.heuristic, &self.plan) {
            (Heuristic::KorfFelner, Some(plan)) => {
                Guide::KorfFelner(KorfFelner::new(plan.open(&settings.cache, control)?))
            }
            (_, Some(plan)) => Guide::ZeroAware(plan.open(&settings.cache, control)?),
            (Heuristic::LinearConflict, _) => Guide::LinearConflict(LinearConflict::new(size, home)),
            (Heuristic::WalkingDistance, _) => Guide::WalkingDistance(WalkingDistance::new(size, home)),
            _ => Guide::Manhattan(Manhattan::new(size, home)),
        };
        Ok(Engine { size, home, guide, automaton, level: settings.level })
    }
}

/// The rungs with tables, weakest first, whether or not they fit in memory.
fn table_rungs(size: Size, home: usize, heuristic: Heuristic, cache: &Cache) -> Vec<Rung> {
    if size.cells() > pdb::MAX_CELLS || size.height() < 2 {
        return Vec::new();
    }
    let entries = if heuristic == Heuristic::KorfFelner { Entries::PlainBytes } else { Entries::ZeroAwareBits };
    let mut counts: Vec<usize> = (4..=pdb::MAX_TILES).map(|tiles| (size.cells() - 1).div_ceil(tiles)).collect();
    counts.dedup();
    let rung = |count| {
        let partitions = Partition::defaults(size, home, count, entries);
        Rung::with_tables(heuristic, Plan::new(size, home, &partitions, entries), cache)
    };
    counts.into_iter().filter_map(rung).collect()
}

/// Builds the strongest default tables that fit, and gives their plan.
pub(crate) fn best_tables(frame: &Frame, settings: &Settings, control: &Control) -> Result<Plan> {
    let mut ladder = Ladder::new(frame, &Settings { heuristic: Heuristic::ZeroAware, ..settings.clone() })?;
    ladder.engine(0, control)?;
    Ok(ladder.rungs.swap_remove(0).plan.expect("a zero-aware rung has tables"))
}

pub(super) struct Ladder {
    size: Size,
    home: usize,
    settings: Settings,
    /// The current rung, then those above it.
    rungs: Vec<Rung>,
    engine: Option<Engine>,
    /// Generated on the current rung.
    pub nodes: u64,
    /// Begun on the current rung.
    pub boards: u64,
}

impl Ladder {
    pub(super) fn new(frame: &Frame, settings: &Settings) -> Result<Self> {
        let (size, home, heuristic) = (frame.size(), frame.home(), settings.heuristic);
        let refuse = |need: &str| {
            Err(Error::Limit(format!("{} needs {need}, and this board is {}", heuristic.name(), frame.goal().size())))
        };
        let rungs = match heuristic {
            Heuristic::Auto => {
                let short_lines = size.width() <= LONGEST_SIDE_FOR_CONFLICTS;
                let first =
                    Rung::without_tables(if short_lines { Heuristic::LinearConflict } else { Heuristic::Manhattan });
                let tables = table_rungs(size, home, Heuristic::ZeroAware, &settings.cache);
                [first]
                    .into_iter()
                    .chain(tables.into_iter().filter(|rung| rung.peak_bytes <= settings.memory))
                    .collect()
            }
            Heuristic::KorfFelner | Heuristic::ZeroAware => {
                let mut rungs = table_rungs(size, home, heuristic, &settings.cache);
                let Some(least) = rungs.first().map(|rung| rung.peak_bytes) else {
                    return refuse("at least 2 rows and columns, and at most 36 cells");
                };
                rungs.retain(|rung| rung.peak_bytes <= settings.memory);
                let (least, given) = (show_bytes(least), show_bytes(settings.memory));
                vec![rungs.pop().ok_or_else(|| {
                    Error::Limit(format!("the smallest tables need {least}, and --memory is {given}"))
                })?]
            }
            Heuristic::LinearConflict if size.width() > LinearConflict::LONGEST_SIDE => {
                return refuse("sides of at most 64");
            }
            Heuristic::WalkingDistance if !WalkingDistance::fits(size) => {
                return refuse("at most 16 cells and sides of at most 6");
            }
            _ => vec![Rung::without_tables(heuristic)],
        };
        Ok(Self { size, home, settings: settings.clone(), rungs, engine: None, nodes: 0, boards: 0 })
    }

    /// The engine to use when `foreseen` more nodes are expected of the current one.
    pub(super) fn engine(&mut self, foreseen: u64, control: &Control) -> Result<&Engine> {
        let nodes = self.nodes.saturating_add(foreseen.min(control.nodes_left()));
        let worth = FREE_SECONDS.max(nodes as f64 * self.rungs[0].seconds_per_node());
        // A build that the time limit would cut short is lost, and the next run would lose it again.
        let affordable = worth.min(control.seconds_left() * rayon::current_num_threads() as f64 / 2.0);
        while let Some(higher) = (1..self.rungs.len()).rev().find(|&at| self.rungs[at].seconds <= affordable) {
            self.engine = None;
            match self.rungs[higher].open(self.size, self.home, &self.settings, control) {
                Ok(engine) => {
                    self.rungs.drain(..higher);
                    (self.engine, self.nodes, self.boards) = (Some(engine), 0, 0);
                }
                Err(refusal @ Error::Limit(_)) => {
                    control.notice(&format!("{refusal}; going on with smaller tables"));
                    self.rungs.truncate(higher);
                    continue;
                }
                Err(other) => return Err(other),
            }
            break;
        }
        Ok(match &mut self.engine {
            Some(engine) => engine,
            none => none.insert(self.rungs[0].open(self.size, self.home, &self.settings, control)?),
        })
    }

    /// How many boards to start at once: few while their cost is still deciding whether to climb.
    pub(super) fn batch_size(&self) -> usize {
        match (self.rungs.len(), self.rungs[0].heuristic) {
            (1, Heuristic::ZeroAware) => usize::MAX,
            (1, _) => 64,
            _ => self.boards.clamp(4, 256) as usize,
        }
    }

    pub(super) fn resident_bytes(&self) -> u64 {
        if self.engine.is_some() { self.rungs[0].resident_bytes } else { 0 }
    }

    /// The current heuristic, such as `zero-aware 7-8 x2`.
    pub(super) fn name(&self) -> String {
        let Rung { heuristic, plan, .. } = &self.rungs[0];
        plan.as_ref().map_or(heuristic.name().into(), |plan| format!("{} {}", heuristic.name(), plan.name()))
    }

    pub(super) fn table_files(&self) -> Vec<String> {
        self.rungs[0].plan.iter().flat_map(Plan::patterns).map(|pattern| pattern.file_name()).collect()
    }
}
