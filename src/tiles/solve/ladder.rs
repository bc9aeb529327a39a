//! The heuristics for one goal, from cheapest to strongest, and when to climb to the next.
//!
//! The solver climbs once the search done and foreseen on the current rung costs more than a higher
//! rung takes to build. Costs are counted in nodes, not read from a clock, so a run is repeatable.

use super::settings::{BASE_BYTES, Heuristic, Settings};
use crate::{
    Control, Error, Result,
    runtime::units::show_bytes,
    tiles::{
        Frame,
        ida::{Automaton, Engine, Guide, KorfFelner, LinearConflict, Manhattan, WalkingDistance},
        pdb::{self, Catalogue, Entries, PdbBuilder, Plan},
    },
};

/// A rung that costs less than this is taken before any search.
const FREE_SECONDS: f64 = 0.1;
/// Mapping and checking a cached table.
const LOAD_SECONDS_PER_BYTE: f64 = 1e-10;
/// A pool of tables helps only large iterations, so many easy boards never justify one.
const NODES_WORTH_TAILORING: u64 = 2_000_000;
/// Larger tables are built only from a tuned or a user's partition, where they are known to be worth it.
const LARGEST_UNTUNED_BYTES: u64 = 4 << 30;
/// Keeps the baseline to the tables that Korf and Felner used.
const LARGEST_BASELINE_BYTES: u64 = 600 << 20;
/// On longer lines, linear conflicts cost more time than they save.
const LONGEST_SIDE_FOR_CONFLICTS: usize = 16;

/// The most that a higher rung may take to get ready: what the nodes searched and foreseen on this one cost.
pub(super) fn affordable_seconds(searched: u64, foreseen: u64, seconds_per_node: f64, control: &Control) -> f64 {
    let nodes = searched.saturating_add(foreseen.min(control.nodes_left()));
    // A build that the time limit would cut short is lost, and the next run would lose it again.
    FREE_SECONDS
        .max(nodes as f64 * seconds_per_node)
        .min(control.seconds_left() * rayon::current_num_threads() as f64 / 2.0)
}

/// The depth of the automaton that goes with these tables. It grows with what they cost.
fn duplicate_depth(plan: &Plan) -> usize {
    let seconds: f64 = plan.patterns().iter().map(|pattern| pattern.cost().build_seconds).sum();
    Automaton::depth_for(plan.size(), seconds / 4.0)
}

#[derive(Clone)]
struct Rung {
    heuristic: Heuristic,
    plan: Option<Plan>,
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

    fn with_tables(heuristic: Heuristic, plan: Plan, builder: &PdbBuilder) -> Self {
        let resident_bytes = plan.resident_bytes();
        let (mut seconds, mut peak_bytes) = (resident_bytes as f64 * LOAD_SECONDS_PER_BYTE, resident_bytes);
        for cost in plan
            .patterns()
            .iter()
            .filter(|pattern| !builder.cache.holds(&pattern.file_name()))
            .map(|pattern| pattern.cost())
        {
            seconds += cost.build_seconds + cost.spill_seconds(builder.memory);
            peak_bytes = peak_bytes.max(cost.least_build_bytes + cost.file_bytes);
        }
        let (duplicate_depth, peak_bytes) = (duplicate_depth(&plan), BASE_BYTES + peak_bytes);
        Self { heuristic, plan: Some(plan), duplicate_depth, resident_bytes, peak_bytes, seconds }
    }

    fn seconds_per_node(&self) -> f64 {
        if self.plan.is_some() { 1.5e-8 } else { 3e-8 }
    }

    fn is_tailored(&self) -> bool {
        self.plan.as_ref().is_some_and(Plan::is_tailored)
    }

    fn open(&self, frame: &Frame, settings: &Settings, control: &Control) -> Result<Engine> {
        let (size, home) = (frame.size(), frame.home());
        let depth = if settings.duplicate_pruning { self.duplicate_depth } else { Automaton::NO_DUPLICATE_PRUNING };
        let has_automaton = size.cells() <= pdb::MAX_CELLS && (settings.duplicate_pruning || self.plan.is_some());
        let automaton = has_automaton.then(|| Automaton::open(size, depth, &settings.cache, control)).transpose()?;
        let guide = match (self.heuristic, &self.plan) {
            (Heuristic::KorfFelner, Some(plan)) => {
                Guide::KorfFelner(KorfFelner::new(plan.open(&settings.builder(), control)?))
            }
            (_, Some(plan)) => Guide::ZeroAware(plan.open(&settings.builder(), control)?),
            (Heuristic::LinearConflict, _) => Guide::LinearConflict(LinearConflict::new(size, home)),
            (Heuristic::WalkingDistance, _) => Guide::WalkingDistance(WalkingDistance::new(size, home)),
            _ => match &settings.custom {
                Some(custom) => Guide::Custom(custom.on(frame)),
                None => Guide::Manhattan(Manhattan::new(size, home)),
            },
        };
        Ok(Engine { size, home, guide, automaton, level: settings.level })
    }
}

/// The rungs with tables, weakest first, whether or not they fit in memory.
fn table_rungs(frame: &Frame, heuristic: Heuristic, settings: &Settings) -> Result<Vec<Rung>> {
    let (size, home, is_baseline) = (frame.size(), frame.home(), heuristic == Heuristic::KorfFelner);
    let kind = |plan: Plan| if is_baseline { plan.with_entries(Entries::PlainBytes) } else { plan };
    let suits = |plan: &Plan| !is_baseline || KorfFelner::suits(plan) && !plan.is_tailored();
    let plans = match &settings.catalogue {
        Some(catalogue) => {
            let plan = Some(user_plan(frame, catalogue)?).filter(suits).map(kind);
            let limit =
                "korf-felner takes at most 18 patterns in two partitions, mirror images included, and no tailoring";
            vec![plan.ok_or_else(|| Error::input("option `partition`", limit))?]
        }
        None if size.cells() > pdb::MAX_CELLS || size.height() < 2 => Vec::new(),
        None => {
            let largest = match (is_baseline, Catalogue::is_tuned(size)) {
                (true, _) => LARGEST_BASELINE_BYTES,
                (false, true) => u64::MAX,
                (false, false) => LARGEST_UNTUNED_BYTES,
            };
            let is_modest = |plan: &Plan| plan.patterns().iter().all(|pattern| pattern.cost().file_bytes <= largest);
            Catalogue::defaults(size, home)
                .iter()
                .map(Catalogue::plan)
                .filter(suits)
                .map(kind)
                .filter(is_modest)
                .collect()
        }
    };
    Ok(plans.into_iter().map(|plan| Rung::with_tables(heuristic, plan, &settings.builder())).collect())
}

/// The plan of a partition file, if it is drawn for this goal.
pub(crate) fn user_plan(frame: &Frame, catalogue: &Catalogue) -> Result<Plan> {
    let (drawn, size) = (catalogue.size, frame.goal().size());
    if drawn != frame.size() {
        return Err(Error::input("option `partition`", format!("it draws a {drawn} board, and this one is {size}")));
    }
    if catalogue.home != frame.home() {
        return Err(Error::input(
            "option `partition`",
            "its blank is not on the goal's blank cell, or a mirror image of it",
        ));
    }
    Ok(catalogue.plan())
}

/// Loads or builds the automaton that goes with these tables.
pub(crate) fn automaton_for(plan: &Plan, settings: &Settings, control: &Control) -> Result<Automaton> {
    Automaton::open(plan.size(), duplicate_depth(plan), &settings.cache, control)
}

/// The strongest tables that fit in memory, or the user's if they do.
pub(crate) fn best_plan(frame: &Frame, settings: &Settings) -> Result<Plan> {
    let mut ladder = Ladder::new(frame, &Settings { heuristic: Heuristic::ZeroAware, ..settings.clone() })?;
    Ok(ladder.rungs.swap_remove(0).plan.expect("a zero-aware rung has tables"))
}

/// Loads or builds all that a search with these tables needs.
pub(crate) fn engine_for(frame: &Frame, plan: Plan, settings: &Settings, control: &Control) -> Result<Engine> {
    let rung = Rung::with_tables(Heuristic::ZeroAware, plan, &settings.builder());
    if rung.peak_bytes > settings.memory {
        let (need, given) = (show_bytes(rung.peak_bytes), show_bytes(settings.memory));
        return Err(Error::Limit(format!("the partition's tables need {need}, and option `memory` is {given}")));
    }
    rung.open(frame, settings, control)
}

pub(super) struct Ladder {
    frame: Frame,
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
        let size = frame.size();
        let heuristic = match settings.heuristic {
            _ if settings.custom.is_some() => Heuristic::Manhattan,
            Heuristic::Auto if settings.catalogue.is_some() => Heuristic::ZeroAware,
            chosen => chosen,
        };
        let refuse = |need: &str| {
            Err(Error::Limit(format!("{} needs {need}, and this board is {}", heuristic.name(), frame.goal().size())))
        };
        let rungs = match heuristic {
            Heuristic::Auto => {
                let short_lines = size.width() <= LONGEST_SIDE_FOR_CONFLICTS;
                let first =
                    Rung::without_tables(if short_lines { Heuristic::LinearConflict } else { Heuristic::Manhattan });
                let tables = table_rungs(frame, Heuristic::ZeroAware, settings)?;
                [first]
                    .into_iter()
                    .chain(tables.into_iter().filter(|rung| rung.peak_bytes <= settings.memory))
                    .collect()
            }
            Heuristic::KorfFelner | Heuristic::ZeroAware => {
                let mut rungs = table_rungs(frame, heuristic, settings)?;
                let Some(least) = rungs.first().map(|rung| rung.peak_bytes) else {
                    return refuse("at least 2 rows and columns, and at most 36 cells");
                };
                rungs.retain(|rung| rung.peak_bytes <= settings.memory);
                let (least, given) = (show_bytes(least), show_bytes(settings.memory));
                vec![rungs.pop().ok_or_else(|| {
                    let whose = if settings.catalogue.is_some() { "the partition's" } else { "the smallest" };
                    Error::Limit(format!("{whose} tables need {least}, and option `memory` is {given}"))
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
        Ok(Self { frame: frame.clone(), settings: settings.clone(), rungs, engine: None, nodes: 0, boards: 0 })
    }

    /// The engine to use when `foreseen` more nodes are expected of the current one.
    pub(super) fn engine(&mut self, foreseen: u64, control: &Control) -> Result<&Engine> {
        let affordable = affordable_seconds(self.nodes, foreseen, self.rungs[0].seconds_per_node(), control);
        let are_hard = self.nodes / self.boards.max(1) >= NODES_WORTH_TAILORING;
        let pays = |rung: &Rung| rung.seconds <= affordable && (are_hard || !rung.is_tailored());
        while let Some(higher) = (1..self.rungs.len()).rev().find(|&at| pays(&self.rungs[at])) {
            self.engine = None;
            match self.rungs[higher].open(&self.frame, &self.settings, control) {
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
            none => none.insert(self.rungs[0].open(&self.frame, &self.settings, control)?),
        })
    }

    /// How many boards to start at once: few while their cost is still deciding whether to climb.
    pub(super) fn batch_size(&self) -> usize {
        // Easy boards never lead to a tailored rung, and hard ones soon leave the batch.
        match (1 + self.rungs[1..].iter().filter(|rung| !rung.is_tailored()).count(), self.rungs[0].heuristic) {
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
        plan.as_ref().map_or(heuristic.name().into(), |plan| {
            format!(
                "{} {}",
                if plan.patterns()[0].entries == Entries::PlainBits { "plain" } else { heuristic.name() },
                plan.name()
            )
        })
    }

    pub(super) fn table_files(&self) -> Vec<String> {
        self.rungs[0].plan.iter().flat_map(Plan::patterns).map(|pattern| pattern.file_name()).collect()
    }
}
