//! The heuristics of the multi-tile metric for one goal, and when to climb to the next.

use super::{Heuristic, Settings, ladder::affordable_seconds, settings::BASE_BYTES};
use crate::{
    Control, Error, Result,
    runtime::units::show_bytes,
    tiles::{
        Frame,
        ida::{Engine, Guide, SlidePlan},
    },
};

const SECONDS_PER_NODE: f64 = 6e-8;

pub(super) struct SlideLadder {
    frame: Frame,
    settings: Settings,
    /// `None` is the bound that needs no table.
    current: Option<SlidePlan>,
    /// Weakest first, each with the processor seconds that it takes to get ready.
    higher: Vec<(SlidePlan, f64)>,
    engine: Option<Engine>,
    /// Generated on the current rung.
    pub nodes: u64,
    /// Begun on the current rung.
    pub boards: u64,
}

impl SlideLadder {
    pub(super) fn new(frame: &Frame, settings: &Settings) -> Result<Self> {
        let plans = SlidePlan::defaults(frame.size(), frame.home());
        let costs = plans.into_iter().map(|plan| (plan.cost(&settings.cache), plan));
        let (fitting, too_large): (Vec<_>, Vec<_>) =
            costs.partition(|((_, bytes), _)| BASE_BYTES + bytes <= settings.memory);
        let mut higher: Vec<_> = fitting.into_iter().map(|((seconds, _), plan)| (plan, seconds)).collect();
        let current = match (settings.heuristic, higher.last(), too_large.first()) {
            (Heuristic::ZeroAware, None, Some(((_, bytes), _))) => {
                let (least, given) = (show_bytes(BASE_BYTES + bytes), show_bytes(settings.memory));
                return Err(Error::Limit(format!("the smallest tables need {least}, and option `memory` is {given}")));
            }
            (Heuristic::ZeroAware, Some((strongest, _)), _) => Some(strongest.clone()),
            _ => None,
        };
        if settings.heuristic != Heuristic::Auto {
            higher.clear();
        }
        let (frame, settings) = (frame.clone(), settings.clone());
        Ok(Self { frame, settings, current, higher, engine: None, nodes: 0, boards: 0 })
    }

    fn open(&self, plan: Option<&SlidePlan>, control: &Control) -> Result<Engine> {
        let guide = Guide::Slides(plan.map(|plan| plan.open(&self.settings.cache, control).map(Box::new)).transpose()?);
        Ok(Engine {
            size: self.frame.size(),
            home: self.frame.home(),
            guide,
            automaton: None,
            level: self.settings.level,
        })
    }

    /// The engine to use when `foreseen` more nodes are expected of the current one.
    pub(super) fn engine(&mut self, foreseen: u64, control: &Control) -> Result<&Engine> {
        let affordable = affordable_seconds(self.nodes, foreseen, SECONDS_PER_NODE, control);
        while let Some(at) = self.higher.iter().rposition(|rung| rung.1 <= affordable) {
            self.engine = None;
            match self.open(Some(&self.higher[at].0), control) {
                Ok(engine) => {
                    self.current = self.higher.drain(..=at).next_back().map(|rung| rung.0);
                    (self.engine, self.nodes, self.boards) = (Some(engine), 0, 0);
                    // The rungs above may share its tables.
                    self.higher.iter_mut().for_each(|rung| rung.1 = rung.0.cost(&self.settings.cache).0);
                    break;
                }
                Err(refusal @ Error::Limit(_)) => {
                    control.notice(&format!("{refusal}; going on with smaller tables"));
                    self.higher.truncate(at);
                }
                Err(other) => return Err(other),
            }
        }
        let engine = self.engine.take().map_or_else(|| self.open(self.current.as_ref(), control), Ok)?;
        Ok(self.engine.insert(engine))
    }

    /// How many boards to start at once: few while their cost is still deciding whether to climb.
    pub(super) fn batch_size(&self) -> usize {
        if self.higher.is_empty() { 64 } else { self.boards.clamp(4, 64) as usize }
    }

    pub(super) fn resident_bytes(&self) -> u64 {
        self.current.as_ref().filter(|_| self.engine.is_some()).map_or(0, SlidePlan::resident_bytes)
    }

    pub(super) fn name(&self) -> String {
        self.current.as_ref().map_or("crossings", SlidePlan::name).into()
    }

    pub(super) fn table_files(&self) -> Vec<String> {
        self.current.iter().flat_map(SlidePlan::files).collect()
    }
}
