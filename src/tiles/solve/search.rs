//! Takes boards through their iterations: the small ones side by side, and then each large one on all threads.

use super::{
    answer::Answer,
    instance::Instance,
    selector::HeuristicSelector,
    settings::{Limits, Question, Settings},
};
use crate::{
    Control, Error, Result, StopReason,
    tiles::{
        Frame,
        ida::{self, Engine, Entry, Monitor, Pass, QuickLimits, SearchObserver, SearchState, Share},
    },
};
use std::{sync::atomic::Ordering::Relaxed, time::Instant};

/// How far a shard may run ahead of the proved bound. Only one whose units are all empty gets this far.
const LONGEST_LEAD: u32 = 64;
/// Bounds the work that a kill can lose, and the wait for the first answer.
const MOST_AT_ONCE: usize = 4096;

/// One call's work on some boards.
pub(super) struct Search<'a> {
    pub frame: &'a Frame,
    pub settings: &'a Settings,
    pub question: Question,
    pub limits: Limits,
    /// It is made when a board first needs a search, and kept from call to call.
    pub selector: &'a mut Option<HeuristicSelector>,
    pub observer: &'a dyn SearchObserver,
    pub control: &'a Control,
}

impl Search<'_> {
    pub(super) fn selector(&mut self) -> Result<&mut HeuristicSelector> {
        Ok(match &mut *self.selector {
            Some(selector) => selector,
            none => none.insert(HeuristicSelector::new(self.frame, self.settings, self.question)?),
        })
    }

    /// Hands over one answer for each instance, in order. A stop still gives every answer.
    ///
    /// `deliver` is also told when a wait may follow, so that it can flush its output.
    pub(super) fn run(
        &mut self,
        mut instances: &mut [Instance],
        deliver: &mut dyn FnMut(Answer, bool) -> Result<()>,
    ) -> Result<()> {
        let within = self.limits.within;
        while !instances.is_empty() {
            let generated_before: Vec<u64> =
                instances.iter().take(MOST_AT_ONCE).map(|instance| instance.state.generated()).collect();
            let count = self.begin(instances)?;
            let (batch, later) = instances.split_at_mut(count);
            let mut open = batch.iter().filter(|instance| !instance.is_decided(within)).count() as u64;
            for (at, before) in generated_before.into_iter().take(count).enumerate() {
                let pause_follows = batch.get(at + 1).is_none_or(|next| !next.is_decided(within));
                let (instance, mut stop) = (&mut batch[at], StopReason::OtherShards);
                if !instance.is_decided(within) {
                    open -= 1;
                    let boards_to_come = self.limits.boards_to_come + later.len() as u64 + open;
                    let spent = instance.state.generated().saturating_sub(before);
                    match self.finish(instance, boards_to_come, spent) {
                        Err(Error::Stopped(reason)) => stop = reason,
                        other => other?,
                    }
                }
                let answer = instance.answer(self.frame, within, stop)?;
                // Its lists and units would otherwise add up over the batch.
                instance.state = SearchState::default();
                deliver(answer, pause_follows)?;
            }
            instances = later;
        }
        Ok(())
    }

    /// Runs the small iterations of the first few instances, and says how many those are.
    fn begin(&mut self, instances: &mut [Instance]) -> Result<usize> {
        let Self { frame, settings, question, limits, observer, control, .. } = *self;
        let most = instances.len().min(MOST_AT_ONCE);
        if instances[..most].iter().all(|instance| instance.is_decided(limits.within)) || control.stopped().is_some() {
            return Ok(most);
        }
        let selector = self.selector()?;
        let foreseen = selector.nodes_for(instances.len() as u64 + limits.boards_to_come);
        if let Err(fault) = selector.engine(foreseen, control) {
            return if matches!(fault, Error::Stopped(_)) { Ok(most) } else { Err(fault) };
        }
        let count = most.min(selector.batch_size());
        let nodes = selector.nodes_for(count as u64);
        let mut open: Vec<&mut Instance> =
            instances[..count].iter_mut().filter(|instance| !instance.is_decided(limits.within)).collect();
        let boards = open.iter_mut().map(|instance| (&instance.labels[..], &mut instance.state)).collect();
        let each = QuickLimits { within: limits.within, nodes_each: limits.nodes_each.unwrap_or(u64::MAX), control };
        let (nodes_before, driver) = (
            control.nodes(),
            if settings.dives(question, frame) { ida::any::quick_iterations } else { ida::quick_iterations },
        );
        let backend = settings.device.backend(nodes, foreseen.saturating_sub(nodes), control);
        driver(selector.engine(0, control)?, &backend, boards, each)?;
        selector.spend(control.nodes() - nodes_before, open.len() as u64);
        for Instance { number, state, adapter, .. } in open {
            *adapter = backend.adapter().filter(|_| !state.iterations.is_empty());
            if state.is_decided(limits.within) || !state.iterations.is_empty() {
                observer.save(*number, &|| state.proved())?;
            }
        }
        Ok(count)
    }

    /// Runs an instance's large iterations. It has used `spent` nodes in this run.
    fn finish(&mut self, instance: &mut Instance, boards_to_come: u64, spent: u64) -> Result<()> {
        let Self { frame, settings, question, limits, observer, control, .. } = *self;
        let mut monitor = Monitor {
            instance: instance.number,
            observer,
            time_limit: limits.time_each,
            node_limit: limits.nodes_each,
            nodes: spent.into(),
            ..Monitor::new(control)
        };
        let mut bound = 0;
        while !instance.is_decided(limits.within) {
            monitor.check()?;
            let selector = self.selector()?;
            let each = next_iteration_nodes(&instance.state).min(limits.nodes_each.unwrap_or(u64::MAX));
            let (nodes, later_nodes) = (each / limits.shard.count(), selector.nodes_for(boards_to_come));
            let pause = Instant::now();
            let engine = selector.engine(nodes.saturating_add(later_nodes), control)?;
            monitor.began += pause.elapsed();

            let (nodes_before, is_counting) = (monitor.nodes.load(Relaxed), instance.awaits_count());
            let Instance { labels, state, adapter, .. } = instance;
            let most_listed = most_listed(state, question, engine);
            let backend = &settings.device.backend(nodes, later_nodes, control);
            let share = Share { shard: limits.shard, backend, monitor: &monitor, most_listed };
            if is_counting {
                ida::split_iteration(engine, labels, state, (state.lower_bound, Pass::All), share)?;
                *adapter = backend.adapter().or(adapter.take());
                selector.spend(monitor.nodes.load(Relaxed) - nodes_before, 0);
                return match &state.all {
                    Some(all) => monitor.save(&|| Entry::AllSolutions(all.clone())),
                    None => monitor.check(),
                };
            }
            state.raise(engine.root(labels)?.estimate);
            monitor.save(&|| state.proved())?;
            // A shard goes on to the next bound without waiting for the others, which may not even have started.
            bound = state.lower_bound.max(bound);
            let is_needless = state.has_solution_below(bound) || bound > state.lower_bound + LONGEST_LEAD;
            if state.is_decided(limits.within) || is_needless || limits.within.is_some_and(|limit| bound > limit) {
                return Ok(());
            }
            if bound > ida::LONGEST_BOUND {
                let cause = format!("the board needs at least {bound} moves, far past what a search can reach");
                return Err(Error::Limit(cause));
            }
            let recorded_before = state.generated();
            if settings.dives(question, frame) {
                ida::any::split_iteration(engine, labels, state, (bound, limits.within), share)?;
            } else {
                ida::split_iteration(engine, labels, state, (bound, Pass::First), share)?;
            }
            *adapter = backend.adapter().or(adapter.take());
            // What threads search past a solution is not recorded. It varies, and must not sway the choice of tables.
            let recorded = state.generated().saturating_sub(recorded_before);
            selector.spend(recorded.min(monitor.nodes.load(Relaxed) - nodes_before), 0);
            if state.lower_bound > bound || state.solution.is_some() {
                monitor.save(&|| state.proved())?;
            }
            bound += state.stride();
        }
        Ok(())
    }
}

/// How many of a board's solutions to keep: those asked for, or as many as fit in a part of the spare memory.
fn most_listed(state: &SearchState, question: Question, engine: &Engine) -> usize {
    // A listed solution is held in the frame, in the user's moves, and as text.
    let bytes_each = 8 * (state.best().map_or(0, |path| path.0.len()) as u64 + 32);
    question.most_listed.unwrap_or(0).min((engine.spare_bytes / 2 / bytes_each).try_into().unwrap_or(usize::MAX))
}

/// The last finished iteration's nodes times the growth that led to it, or what is already done of the next.
fn next_iteration_nodes(state: &SearchState) -> u64 {
    let mut finished = state.iterations.iter().rev().map(|iteration| iteration.1.generated);
    let (last, before) = (finished.next().unwrap_or(0), finished.next().unwrap_or(0));
    state
        .all_iterations()
        .map(|iteration| iteration.1.generated)
        .fold(last.saturating_mul((last / before.max(1)).clamp(3, 10)), u64::max)
}
