//! When to change to a stronger heuristic.
//!
//! The solver changes once the search done and foreseen with the current heuristic costs more than a stronger one takes
//! to get ready. Costs are counted in nodes, not read from a clock, so a run is repeatable.

use super::{
    candidates::{Candidate, Cost, candidates},
    settings::{Heuristic, Question, Settings},
};
use crate::{
    Control, Error, Result,
    tiles::{Frame, ida::Engine},
};

/// A heuristic that costs less than this is taken before any search.
const FREE_SECONDS: f64 = 0.1;
/// Most partial goals take a few milliseconds.
const FREE_SECONDS_WHEN_PARTIAL: f64 = 0.002;
/// A pool of tables helps only large iterations, so many easy boards never justify one.
const NODES_WORTH_A_POOL: u64 = 2_000_000;

pub(super) struct HeuristicSelector {
    frame: Frame,
    settings: Settings,
    question: Question,
    /// The current candidate, then the stronger ones.
    candidates: Vec<(Candidate, Cost)>,
    engine: Option<Engine>,
    /// The nodes generated and the boards begun with the current candidate.
    nodes: u64,
    boards: u64,
}

impl HeuristicSelector {
    pub(super) fn new(frame: &Frame, settings: &Settings, question: Question) -> Result<Self> {
        let mut settings = settings.clone();
        // The automaton keeps one shortest solution, and loses others.
        settings.duplicate_pruning &= question.most_listed.is_none();
        let candidates = candidates(frame, &settings, question)?;
        Ok(Self { frame: frame.clone(), settings, question, candidates, engine: None, nodes: 0, boards: 0 })
    }

    pub(super) fn current(&self) -> &Candidate {
        &self.candidates[0].0
    }

    /// The engine to use when `foreseen` more nodes are expected of the current one.
    pub(super) fn engine(&mut self, foreseen: u64, control: &Control) -> Result<&Engine> {
        let nodes = self.nodes.saturating_add(foreseen.min(control.nodes_left()));
        // A build that the time limit would cut short is lost, and the next run would lose it again.
        let free_seconds = if self.frame.classes().is_some() { FREE_SECONDS_WHEN_PARTIAL } else { FREE_SECONDS };
        let affordable = free_seconds
            .max(nodes as f64 * self.current().seconds_per_node())
            .min(control.seconds_left() * rayon::current_num_threads() as f64 / 2.0);
        let are_hard = self.nodes / self.boards.max(1) >= NODES_WORTH_A_POOL;
        // A deep automaton gains so little that only a search with the same tables can show it to pay.
        let pays = |at: usize, (candidate, cost): &(Candidate, Cost), settings: &Settings| {
            cost.seconds <= affordable
                && (are_hard || !candidate.is_pool())
                && (at == 1 || candidate.missing_automaton(settings).is_none())
        };
        while let Some(stronger) =
            (1..self.candidates.len()).rfind(|&at| pays(at, &self.candidates[at], &self.settings))
        {
            self.engine = None;
            match self.open(stronger, control) {
                Ok(engine) => {
                    self.candidates.drain(..stronger);
                    (self.engine, self.nodes, self.boards) = (Some(engine), 0, 0);
                    // The stronger ones may share tables that have just been built.
                    self.candidates[1..]
                        .iter_mut()
                        .for_each(|(candidate, cost)| *cost = candidate.cost(&self.settings));
                    break;
                }
                Err(refusal @ Error::Limit(_)) => {
                    control.notice(&format!("{refusal}; going on with smaller tables"));
                    self.candidates.truncate(stronger);
                }
                Err(other) => return Err(other),
            }
        }
        let engine = self.engine.take().map_or_else(|| self.open(0, control), Ok)?;
        Ok(self.engine.insert(engine))
    }

    /// Loads a candidate, with the small tables of a backward search if those are wanted and fit.
    ///
    /// They are no part of its cost, so that whether they are cached yet has no bearing on an answer.
    fn open(&self, at: usize, control: &Control) -> Result<Engine> {
        let (candidate, dives) = (&self.candidates[at].0, self.settings.dives(self.question, &self.frame));
        let stocked = dives.then(|| candidate.stocked_for_backward_search(&self.settings)).flatten();
        stocked.as_ref().unwrap_or(candidate).open(&self.frame, &self.settings, control)
    }

    /// Hears of work done with the current engine.
    pub(super) fn spend(&mut self, nodes: u64, boards: u64) {
        (self.nodes, self.boards) = (self.nodes + nodes, self.boards + boards);
    }

    /// What the current engine would spend on this many more boards like those so far.
    pub(super) fn nodes_for(&self, boards: u64) -> u64 {
        (self.nodes / self.boards.max(1)).saturating_mul(boards)
    }

    /// How many boards to start at once: few while their cost is still deciding whether to change.
    pub(super) fn batch_size(&self) -> usize {
        // Easy boards never lead to a pool, and hard ones soon leave the batch.
        let may_change = self.candidates[1..].iter().any(|(candidate, _)| !candidate.is_pool());
        match (self.current(), may_change) {
            (Candidate::Patterns(Heuristic::ZeroAware, ..), false) => usize::MAX,
            (_, false) => 64,
            (Candidate::MultiTile(_) | Candidate::Partial(_), true) => self.boards.clamp(4, 64) as usize,
            (_, true) => self.boards.clamp(4, 256) as usize,
        }
    }

    pub(super) fn resident_bytes(&self) -> u64 {
        if self.engine.is_some() { self.current().resident_bytes() } else { 0 }
    }
}
