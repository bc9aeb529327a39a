//! The heuristics that a solver may use for one goal, from cheapest to strongest, and what each costs to get ready.

use super::settings::{BASE_BYTES, Heuristic, Question, Settings};
use crate::{
    Control, Error, Result,
    runtime::units::show_bytes,
    tiles::{
        Frame, Metric,
        ida::{
            Automaton, Engine, Inversions, KorfFelner, LinearConflict, LoadedHeuristic, Manhattan, MultiTilePlan,
            PartialPlan, WalkingDistance,
        },
        pdb::{self, Catalogue, Entries, Plan, TableSet},
    },
};
use std::sync::Arc;

/// Mapping and checking a cached table.
const LOAD_SECONDS_PER_BYTE: f64 = 1e-10;
/// Larger tables are built only from a tuned or a user's partition, where they are known to be worth it.
const LARGEST_UNTUNED_BYTES: u64 = 4 << 30;
/// Keeps the baseline to the tables that Korf and Felner used.
const LARGEST_BASELINE_BYTES: u64 = 600 << 20;
/// On longer lines, linear conflicts cost more time than they save.
const LONGEST_SIDE_FOR_CONFLICTS: usize = 16;
/// The depth of the automaton that goes with a heuristic without tables.
const SHALLOW_DUPLICATE_DEPTH: usize = 10;

/// A deep automaton saves little, so a search must be this many times its build to repay it.
const DEEP_AUTOMATON_PAYBACK: f64 = 15.0;

/// What the automaton that goes with these tables may take to build. It grows with what they take.
fn automaton_seconds(plan: &Plan) -> f64 {
    plan.patterns().iter().map(|pattern| pattern.cost().build_seconds).sum::<f64>() / 4.0
}

/// The depth of the automaton that goes with these tables, unless a deep one does.
fn duplicate_depth(plan: &Plan) -> usize {
    Automaton::depth_for(plan.size(), automaton_seconds(plan))
}

/// The depth of a deep automaton that is worth having. It misses the processor's cache, which only pays where a node has
/// a pool's many look-ups.
fn deep_depth(plan: &Plan) -> Option<usize> {
    Automaton::deep_depth_for(plan.size(), automaton_seconds(plan)).filter(|_| plan.is_tailored())
}

/// A heuristic that is not loaded.
#[derive(Clone)]
pub(super) enum Candidate {
    /// One that needs no cached table.
    Formula(Heuristic),
    /// [`Heuristic::KorfFelner`] or [`Heuristic::ZeroAware`], and the depth of its automaton if that is deep.
    Patterns(Heuristic, Plan, Option<usize>),
    /// Without a plan, it counts crossings.
    MultiTile(Option<MultiTilePlan>),
    Partial(PartialPlan),
}

/// What a candidate takes to get ready, given what the cache holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// The processor time of search that would repay it. For most, that is the time that it takes.
    pub seconds: f64,
    pub peak_bytes: u64,
}

impl Candidate {
    pub(super) fn cost(&self, settings: &Settings) -> Cost {
        let resident = self.resident_bytes();
        let (seconds, bytes) = match self {
            Self::Formula(_) | Self::MultiTile(None) => return Cost::default(),
            Self::MultiTile(Some(plan)) => plan.cost(&settings.cache),
            Self::Partial(plan) => plan.cost(&settings.cache),
            Self::Patterns(_, plan, _) => {
                let missing = plan.patterns().iter().filter(|pattern| !settings.cache.holds(&pattern.file_name()));
                let (mut seconds, mut bytes) = (plan.resident_bytes() as f64 * LOAD_SECONDS_PER_BYTE, resident);
                for cost in missing.map(|pattern| pattern.cost()) {
                    seconds += cost.build_seconds + cost.spill_seconds(settings.builder().memory);
                    bytes = bytes.max(cost.least_build_bytes + cost.file_bytes);
                }
                if let Some(depth) = self.missing_automaton(settings) {
                    let cost = Automaton::deep_cost(plan.size(), depth);
                    seconds += DEEP_AUTOMATON_PAYBACK * cost.build_seconds;
                    bytes = bytes.max(cost.build_bytes);
                }
                (seconds, bytes)
            }
        };
        Cost { seconds, peak_bytes: BASE_BYTES + bytes }
    }

    /// The depth of its automaton, if that is deep and has yet to be built.
    pub(super) fn missing_automaton(&self, settings: &Settings) -> Option<usize> {
        let Self::Patterns(_, plan, deep) = self else { return None };
        deep.filter(|&depth| !settings.cache.holds(&Automaton::file_name(plan.size(), depth)))
    }

    pub(super) fn resident_bytes(&self) -> u64 {
        match self {
            Self::Formula(_) | Self::MultiTile(None) => 0,
            Self::Patterns(_, plan, deep) => {
                plan.resident_bytes() + deep.map_or(0, |depth| Automaton::deep_cost(plan.size(), depth).resident_bytes)
            }
            Self::MultiTile(Some(plan)) => plan.resident_bytes(),
            Self::Partial(plan) => plan.resident_bytes(),
        }
    }

    pub(super) fn seconds_per_node(&self) -> f64 {
        match self {
            Self::Formula(_) => 3e-8,
            Self::Patterns(..) => 1.5e-8,
            Self::MultiTile(_) | Self::Partial(_) => 6e-8,
        }
    }

    /// The same, with the tables that a backward search needs beside its own, if there is memory for them.
    pub(super) fn stocked_for_backward_search(&self, settings: &Settings) -> Option<Self> {
        let Self::Patterns(Heuristic::ZeroAware, plan, deep) = self else { return None };
        let stocked = Self::Patterns(Heuristic::ZeroAware, plan.stocked_for_other_homes(), *deep);
        (settings.custom.is_none() && stocked.cost(settings).peak_bytes <= settings.memory).then_some(stocked)
    }

    /// Whether large iterations choose their partitions from its tables.
    pub(super) fn is_pool(&self) -> bool {
        matches!(self, Self::Patterns(_, plan, _) if plan.is_tailored())
    }

    /// Such as `zero-aware 7-8 x2`.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Formula(heuristic) => heuristic.name().into(),
            Self::Patterns(_, plan, _) if plan.patterns()[0].entries == Entries::PlainBits => {
                format!("plain {}", plan.name())
            }
            Self::Patterns(heuristic, plan, _) => format!("{heuristic} {}", plan.name()),
            Self::MultiTile(plan) => plan.as_ref().map_or("crossings", MultiTilePlan::name).into(),
            Self::Partial(plan) => plan.name(),
        }
    }

    /// Its tables' files in the cache.
    pub(super) fn files(&self) -> Vec<String> {
        match self {
            Self::Formula(_) | Self::MultiTile(None) => Vec::new(),
            Self::Patterns(_, plan, _) => plan.patterns().iter().map(|pattern| pattern.file_name()).collect(),
            Self::MultiTile(Some(plan)) => plan.files(),
            Self::Partial(plan) => plan.files(),
        }
    }

    /// Loads or builds all that a search with it needs.
    pub(super) fn open(&self, frame: &Frame, settings: &Settings, control: &Control) -> Result<Engine> {
        let (size, home, spare_bytes) = (frame.size(), frame.home(), settings.spare_bytes(self.resident_bytes()));
        let depth = match (self, settings.duplicate_pruning) {
            (Self::Patterns(_, plan, deep), true) => Some(deep.unwrap_or_else(|| duplicate_depth(plan))),
            (Self::Patterns(..), false) => Some(Automaton::NO_DUPLICATE_PRUNING),
            (Self::Formula(_), true) if size.cells() <= pdb::MAX_CELLS => Some(SHALLOW_DUPLICATE_DEPTH),
            (Self::Partial(plan), true) if size.cells() <= pdb::MAX_CELLS && plan.metric() == Metric::SingleTile => {
                Some(SHALLOW_DUPLICATE_DEPTH)
            }
            _ => None,
        };
        let automaton = depth.map(|depth| Automaton::open(size, depth, &settings.cache, control)).transpose()?;
        let heuristic = match self {
            Self::Formula(Heuristic::LinearConflict) => {
                LoadedHeuristic::LinearConflict(LinearConflict::new(size, home))
            }
            Self::Formula(Heuristic::Inversions) => LoadedHeuristic::Inversions(Inversions::new(size, home)),
            Self::Formula(Heuristic::WalkingDistance) => {
                let given = show_bytes(settings.memory);
                let refusal = || Error::Limit(format!("walking-distance needs more than option `memory`, {given}"));
                // A small board's tables are within what the program takes anyway.
                let tables = WalkingDistance::new(size, home, spare_bytes + BASE_BYTES / 4);
                LoadedHeuristic::WalkingDistance(tables.ok_or_else(refusal)?)
            }
            Self::Formula(_) => LoadedHeuristic::Manhattan(Manhattan::new(size, home)),
            Self::Patterns(Heuristic::KorfFelner, plan, _) => {
                LoadedHeuristic::KorfFelner(KorfFelner::new(plan.open(&settings.builder(), control)?))
            }
            Self::Patterns(_, plan, _) => LoadedHeuristic::ZeroAware(plan.open(&settings.builder(), control)?),
            Self::MultiTile(plan) => {
                let tables = plan.as_ref().map(|plan| plan.open(&settings.cache, control).map(Box::new));
                LoadedHeuristic::MultiTile(tables.transpose()?)
            }
            Self::Partial(plan) => LoadedHeuristic::Partial(plan.open(&settings.cache, control)?),
        };
        let custom = settings.custom.as_ref().map(|custom| Arc::new(custom.on(frame)));
        Ok(Engine { size, home, heuristic, custom, automaton, level: settings.level, spare_bytes })
    }
}

/// The candidates that fit in memory, weakest first, each with its cost. There is one unless the heuristic is `auto`.
pub(super) fn candidates(frame: &Frame, settings: &Settings, question: Question) -> Result<Vec<(Candidate, Cost)>> {
    settings.check(question)?;
    if let Some(classes) = frame.classes() {
        settings.check_for_partial_goal()?;
        return Ok(for_partial_goal(PartialPlan::all(classes, question.metric), settings));
    }
    let (size, is_multi_tile) = (frame.size(), question.metric == Metric::MultiTile);
    let heuristic = match settings.heuristic {
        Heuristic::Auto if settings.catalogue.is_some() => Heuristic::ZeroAware,
        chosen => chosen,
    };
    let refuse =
        |need: &str| Err(Error::Limit(format!("{heuristic} needs {need}, and this board is {}", frame.goal().size())));
    let without_tables = match heuristic {
        _ if is_multi_tile => Candidate::MultiTile(None),
        Heuristic::Auto if size.width() <= LONGEST_SIDE_FOR_CONFLICTS => Candidate::Formula(Heuristic::LinearConflict),
        Heuristic::Auto => Candidate::Formula(Heuristic::Manhattan),
        Heuristic::LinearConflict if size.width() > LinearConflict::LONGEST_SIDE => {
            return refuse("sides of at most 64");
        }
        Heuristic::Inversions if !Inversions::fits(size) => {
            return refuse("at least 2 rows and columns, and at most 64 cells");
        }
        Heuristic::WalkingDistance if !WalkingDistance::fits(size) => {
            return refuse("at most 16 cells and sides of at most 6");
        }
        chosen => Candidate::Formula(chosen),
    };
    let mut all = vec![(without_tables, Cost::default())];
    let with_tables = match heuristic {
        Heuristic::Auto | Heuristic::ZeroAware if is_multi_tile => {
            MultiTilePlan::defaults(size, frame.home()).into_iter().map(Some).map(Candidate::MultiTile).collect()
        }
        Heuristic::Auto | Heuristic::ZeroAware => with_patterns(frame, Heuristic::ZeroAware, settings)?,
        Heuristic::KorfFelner => with_patterns(frame, heuristic, settings)?,
        _ => return Ok(all),
    };
    let costs: Vec<Cost> = with_tables.iter().map(|candidate| candidate.cost(settings)).collect();
    let least = costs.first().map(|cost| cost.peak_bytes);
    all.extend(with_tables.into_iter().zip(costs).filter(|(_, cost)| cost.peak_bytes <= settings.memory));
    match least {
        _ if heuristic == Heuristic::Auto => {
            // A card reads nothing but tables.
            let skips_formula = settings.device.insists_on_a_card() && !is_multi_tile && all.len() > 1;
            Ok(all.split_off(skips_formula.into()))
        }
        None if is_multi_tile => Ok(all),
        None => refuse("at least 2 rows and columns, and at most 36 cells"),
        Some(least) if all.len() == 1 => {
            let (least, given) = (show_bytes(least), show_bytes(settings.memory));
            let whose = if settings.catalogue.is_some() { "the partition's" } else { "the smallest" };
            Err(Error::Limit(format!("{whose} tables need {least}, and option `memory` is {given}")))
        }
        Some(_) => Ok(all.split_off(all.len() - 1)),
    }
}

fn for_partial_goal(plans: Vec<PartialPlan>, settings: &Settings) -> Vec<(Candidate, Cost)> {
    let all = plans.into_iter().map(Candidate::Partial).map(|candidate| (candidate.cost(settings), candidate));
    let mut fitting: Vec<_> = all
        .enumerate()
        .filter(|(at, (cost, _))| *at == 0 || cost.peak_bytes <= settings.memory)
        .map(|(_, (cost, candidate))| (candidate, cost))
        .collect();
    match settings.heuristic {
        Heuristic::Manhattan => fitting.truncate(1),
        Heuristic::ZeroAware => drop(fitting.drain(..fitting.len() - 1)),
        _ => {}
    }
    fitting
}

/// The candidates with pattern databases, weakest first, whether or not they fit in memory.
fn with_patterns(frame: &Frame, heuristic: Heuristic, settings: &Settings) -> Result<Vec<Candidate>> {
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
    let with_automata = |plan: Plan| {
        let deep = deep_depth(&plan).filter(|_| settings.duplicate_pruning);
        [None].into_iter().chain(deep.map(Some)).map(move |deep| Candidate::Patterns(heuristic, plan.clone(), deep))
    };
    let mut all: Vec<Candidate> = plans.into_iter().flat_map(with_automata).collect();
    // Where the strongest is taken with no search to judge by, building a deep automaton would seldom pay.
    if settings.catalogue.is_some() || settings.heuristic != Heuristic::Auto {
        all.retain(|candidate| candidate.missing_automaton(settings).is_none());
    }
    Ok(all)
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

/// Makes sure that the cache has the automata that go with these tables, as far as they fit in memory.
pub(crate) fn ensure_automata(plan: &Plan, settings: &Settings, control: &Control) -> Result<()> {
    let fits = |&depth: &usize| BASE_BYTES + Automaton::deep_cost(plan.size(), depth).build_bytes <= settings.memory;
    let deep = deep_depth(plan).filter(fits);
    let open = |depth| Automaton::open(plan.size(), depth, &settings.cache, control).map(drop);
    [duplicate_depth(plan)].into_iter().chain(deep).try_for_each(open)
}

/// The strongest tables that fit in memory, or the user's if they do.
pub(crate) fn best_plan(frame: &Frame, settings: &Settings) -> Result<Plan> {
    let settings = Settings { heuristic: Heuristic::ZeroAware, ..settings.clone() };
    match candidates(frame, &settings, Question::default())?.pop() {
        Some((Candidate::Patterns(_, plan, _), _)) => Ok(plan),
        _ => unreachable!("zero-aware gives tables or an error"),
    }
}

/// Loads or builds all that a search with these tables needs.
pub(crate) fn engine_for(frame: &Frame, plan: Plan, settings: &Settings, control: &Control) -> Result<Engine> {
    let candidate = Candidate::Patterns(Heuristic::ZeroAware, plan, None);
    let need = candidate.cost(settings).peak_bytes;
    if need > settings.memory {
        let (need, given) = (show_bytes(need), show_bytes(settings.memory));
        return Err(Error::Limit(format!("the partition's tables need {need}, and option `memory` is {given}")));
    }
    candidate.open(frame, settings, control)
}

/// A heuristic that is loaded for its values alone, and not for a search.
pub(crate) enum Evaluator {
    Patterns(TableSet),
    Other(Box<Engine>),
}

/// The strongest heuristic of the chosen kind that is the same for every board: its name, itself, and the memory left.
pub(crate) fn evaluator_for(
    frame: &Frame,
    settings: &Settings,
    metric: Metric,
    control: &Control,
) -> Result<(String, Evaluator, u64)> {
    frame.goal().require_every_tile("an estimate")?;
    let (question, settings) =
        (Question { metric, most_listed: None }, Settings { duplicate_pruning: false, ..settings.clone() });
    let mut fitting = candidates(frame, &settings, question)?;
    if settings.catalogue.is_none() && matches!(settings.heuristic, Heuristic::Auto | Heuristic::ZeroAware) {
        fitting = candidates(frame, &Settings { heuristic: Heuristic::Auto, ..settings.clone() }, question)?;
        fitting.retain(|(candidate, _)| !candidate.is_pool());
    }
    let (candidate, _) = fitting.pop().expect("a heuristic without tables always fits");
    let evaluator = match &candidate {
        Candidate::Patterns(_, plan, _) => Evaluator::Patterns(plan.open(&settings.builder(), control)?),
        _ => Evaluator::Other(Box::new(candidate.open(frame, &settings, control)?)),
    };
    Ok((candidate.name(), evaluator, settings.spare_bytes(candidate.resident_bytes())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{runtime::store::Cache, tiles::tests::size};

    #[test]
    fn a_named_heuristic_takes_a_deep_automaton_only_from_the_cache() {
        let (dir, frame) = (tempfile::tempdir().unwrap(), Frame::with_blank_on(size(5, 5), 0));
        let strongest = |heuristic, duplicate_pruning| {
            let cache = Cache::at(dir.path());
            let settings = Settings { heuristic, duplicate_pruning, memory: 16 << 30, cache, ..Settings::default() };
            match candidates(&frame, &settings, Question::default()).unwrap().pop() {
                Some((Candidate::Patterns(_, _, deep), _)) => deep,
                _ => panic!("tables fit"),
            }
        };
        assert_eq!([strongest(Heuristic::Auto, true), strongest(Heuristic::ZeroAware, true)], [Some(18), None]);
        std::fs::write(dir.path().join(Automaton::file_name(frame.size(), 18)), "cached").unwrap();
        assert_eq!([strongest(Heuristic::ZeroAware, true), strongest(Heuristic::ZeroAware, false)], [Some(18), None]);
    }
}
