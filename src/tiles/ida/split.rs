//! One pass over a large iteration, shared among threads and shards.

use super::{
    backend::{self, Backend, Task, WorkQueue},
    engine::Engine,
    observer::Monitor,
    round::Pass,
    slice::{End, Path, Slice},
    state::SearchState,
    units::Units,
    worker::{Load, Reserve, Root},
};
use crate::{Move, Result, runtime::job::Shard};
use parking_lot::Mutex;
use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

const SHORTEST_SAVE_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_SAVE_INTERVAL: Duration = Duration::from_secs(10);
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// One process's part in a board's large iterations.
#[derive(Clone, Copy)]
pub(crate) struct Share<'a> {
    pub shard: Shard,
    pub backend: &'a dyn Backend,
    pub monitor: &'a Monitor<'a>,
    /// How many solutions [`Pass::All`] keeps.
    pub most_listed: usize,
}

/// What a pass searches.
pub(super) struct Tree<'a> {
    pub engine: &'a Engine,
    pub root: Arc<Root>,
    pub reserve: Reserve,
    /// Turns a solution of the root into one of the board.
    pub forward: &'a (dyn Fn(Path) -> Path + Sync),
}

/// Searches this shard's units of a pass, until they are done, the answer lies elsewhere, or a limit is reached.
///
/// `bound` is positive, and at least the engine's estimate of the board.
pub(crate) fn split_iteration(
    engine: &Engine,
    labels: &[u32],
    state: &mut SearchState,
    (bound, pass): (u32, Pass),
    share: Share,
) -> Result<()> {
    let repartitioned = engine.repartitioned(labels, bound)?;
    if repartitioned.is_some() && !share.monitor.proceed(0) {
        return Ok(());
    }
    let engine = repartitioned.as_ref().unwrap_or(engine);
    let tree = Tree { engine, root: engine.root(labels)?, reserve: Reserve::NONE, forward: &|path| path };
    split_pass(tree, state, (bound, pass), share)
}

/// As [`split_iteration`], with the partitions chosen.
pub(super) fn split_pass(tree: Tree, state: &mut SearchState, (bound, pass): (u32, Pass), share: Share) -> Result<()> {
    let (engine, root) = (tree.engine, &tree.root);
    let bits = Units::usual_bits(engine.size, engine.metric(), root, (bound, pass));
    let units = Units::new(engine.size, root.blank, bound, bits);
    let round = state.round(bound, pass, units.count());
    // Neighbouring units share subtrees that are pruned or not together, so dealing them in turn is fair.
    let owned = (0..round.units.len().min(units.count())).filter(|&unit| share.shard.owns(unit as u64));
    let waiting: Vec<usize> = owned.clone().filter(|&unit| !round.is_finished(unit)).collect();
    let queue = Mutex::new(UnitQueue {
        state,
        share,
        tree,
        key: (bound, pass),
        done: owned.clone().count() - waiting.len(),
        owned: owned.count(),
        units,
        waiting: waiting.into_iter(),
        unsaved: BTreeSet::new(),
        is_halted: false,
        began: Instant::now(),
        next_save: SHORTEST_SAVE_INTERVAL,
        next_report: Duration::ZERO,
    });
    backend::search(share.backend, engine, Load::OneBoard { bound }, &queue)?;
    let mut queue = queue.into_inner();
    if let Some(round) = queue.state.rounds.get_mut(&queue.key) {
        round.trim(share.most_listed);
    }
    queue.state.settle();
    queue.exchange()
}

struct UnitQueue<'a> {
    state: &'a mut SearchState,
    share: Share<'a>,
    tree: Tree<'a>,
    /// The bound and the pass.
    key: (u32, Pass),
    units: Units,
    /// This shard's unfinished units that no back end has taken.
    waiting: std::vec::IntoIter<usize>,
    /// How many units this shard has, and how many of those are finished.
    owned: usize,
    done: usize,
    unsaved: BTreeSet<usize>,
    is_halted: bool,
    began: Instant,
    next_save: Duration,
    next_report: Duration,
}

impl WorkQueue for Mutex<UnitQueue<'_>> {
    fn waiting(&self) -> usize {
        self.lock().waiting.len()
    }

    fn take(&self) -> Result<Option<Task>> {
        let mut queue = self.lock();
        while let Some(unit) = queue.waiting.next() {
            if let Some(task) = queue.task(unit) {
                return Ok(Some(task));
            }
        }
        Ok(None)
    }

    fn needs(&self, task: &Task) -> bool {
        self.lock().task(task.id).is_some()
    }

    fn hand_in(&self, task: Task, slice: Slice) -> Result<Option<Task>> {
        let mut queue = self.lock();
        queue.is_halted |= !queue.share.monitor.proceed(slice.0.generated);
        let is_answer = queue.key.1 != Pass::All && matches!(slice.1, End::Found(_));
        queue.record(&task, slice);
        queue.publish(is_answer).inspect_err(|_| queue.is_halted = true)?;
        Ok(queue.task(task.id))
    }
}

impl UnitQueue<'_> {
    /// What is left of a unit, if it is still needed.
    fn task(&self, unit: usize) -> Option<Task> {
        let (round, bound) = (self.state.rounds.get(&self.key).filter(|_| !self.is_halted)?, self.key.0);
        let is_needed = !round.is_finished(unit)
            && round.deciding().contains(&unit)
            && !self.state.is_superseded(bound, self.key.1);
        is_needed.then(|| Task {
            id: unit,
            root: self.tree.root.clone(),
            bound,
            reserve: self.tree.reserve,
            prefix: self.units.prefix(unit),
            resume_at: round.resume_at(unit).cloned(),
        })
    }

    fn record(&mut self, task: &Task, Slice(mut counts, end): Slice) {
        let (unit, Some(round)) = (task.id, self.state.rounds.get_mut(&self.key)) else { return };
        // If another process has moved the unit on meanwhile, this slice would count its nodes and solutions twice.
        if round.is_finished(unit) || round.resume_at(unit) != task.resume_at.as_ref() {
            return;
        }
        round.units[unit].iter().for_each(|earlier| counts += earlier.0);
        let end = match end {
            End::Found(solution) if self.key.1 == Pass::All => {
                // A partial goal may be met by another last move, or by a longer slide, so the search goes on just below.
                let next = match self.tree.engine.has_partial_goal() {
                    true => Some(Path([&solution.0[..], &[Move::Up]].concat())),
                    false => task.prefix.node_after(&solution),
                };
                round.add_solution(unit, solution, self.share.most_listed);
                next.map_or(End::Exhausted, End::Paused)
            }
            End::Found(solution) => End::Found((self.tree.forward)(solution)),
            end => end,
        };
        self.done += usize::from(!matches!(end, End::Paused(_)));
        round.record(unit, Slice(counts, end));
        self.unsaved.insert(unit);
    }

    /// Reports and saves the progress when that is due. Other shards should hear of an answer at once.
    fn publish(&mut self, is_answer: bool) -> Result<()> {
        let (elapsed, monitor) = (self.began.elapsed(), self.share.monitor);
        if elapsed >= self.next_report {
            self.next_report = elapsed + REPORT_INTERVAL;
            monitor.observer.report(monitor.instance, self.key.0, self.done, self.owned);
        }
        if elapsed >= self.next_save || is_answer && elapsed >= SHORTEST_SAVE_INTERVAL {
            self.next_save = elapsed + (elapsed / 8).clamp(SHORTEST_SAVE_INTERVAL, LONGEST_SAVE_INTERVAL);
            self.exchange()?;
        }
        Ok(())
    }

    /// While the pass is open, saves its progress and takes in what other shards have saved.
    fn exchange(&mut self) -> Result<()> {
        let (unsaved, (bound, pass)) = (std::mem::take(&mut self.unsaved), self.key);
        if self.state.rounds.contains_key(&self.key) {
            self.share.monitor.save(&|| self.state.progress(bound, pass, unsaved.iter().copied()))?;
            self.share.monitor.fetch()?.into_iter().for_each(|entry| self.state.apply(entry));
        }
        Ok(())
    }
}
