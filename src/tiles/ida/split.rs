//! One large iteration, shared among threads and shards.

use super::{
    Counts, Engine, Entry, Ledger, Root,
    engine::Load,
    ledger::{End, Slice},
    on_each_thread,
    units::Units,
};
use crate::{Result, runtime::job::Shard};
use parking_lot::Mutex;
use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

const SHORTEST_SAVE_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_SAVE_INTERVAL: Duration = Duration::from_secs(10);
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// The search's view of the job that it is part of.
pub(crate) trait Overseer: Sync {
    /// Hears of newly generated nodes, and says whether to go on.
    fn proceed(&self, generated: u64) -> bool;
    /// Saves progress, and returns what other shards have saved.
    fn exchange(&self, progress: Entry) -> Result<Vec<Entry>>;
    fn report(&self, bound: u32, units_done: usize, units: usize);
}

/// The state that the threads share.
struct Desk<'a> {
    ledger: &'a mut Ledger,
    bound: u32,
    units: usize,
    /// This shard's unfinished units that no thread has taken.
    waiting: std::vec::IntoIter<usize>,
    done: usize,
    share: usize,
    unsaved: BTreeSet<usize>,
    halted: bool,
    began: Instant,
    next_save: Duration,
    next_report: Duration,
}

/// Searches this shard's units at `bound`, until they are done, the answer lies elsewhere, or the overseer says stop.
pub(crate) fn split_iteration(
    engine: &Engine,
    root: &Arc<Root>,
    ledger: &mut Ledger,
    (bound, shard): (u32, Shard),
    overseer: &dyn Overseer,
) -> Result<()> {
    let tailored = engine.tailored(&root.labels, bound)?;
    if tailored.is_some() && !overseer.proceed(0) {
        return Ok(());
    }
    let (engine, root) = match &tailored {
        Some(tailored) => (tailored, &tailored.root(&root.labels)?),
        None => (engine, root),
    };
    let units = Units::new(engine.size, root, bound);
    let round = ledger.round(bound, units.count());
    // Neighbouring units share subtrees that are pruned or not together, so dealing them in turn is fair.
    let owned = (0..units.count()).filter(|&unit| shard.owns(unit as u64));
    let (share, waiting) = (owned.clone().count(), owned.filter(|&unit| !round.is_finished(unit)).collect::<Vec<_>>());
    let desk = Mutex::new(Desk {
        ledger,
        bound,
        units: units.count(),
        done: share - waiting.len(),
        share,
        waiting: waiting.into_iter(),
        unsaved: BTreeSet::new(),
        halted: false,
        began: Instant::now(),
        next_save: SHORTEST_SAVE_INTERVAL,
        next_report: Duration::ZERO,
    });
    on_each_thread(share, || {
        let mut worker = engine.worker(Load::OneBoard { bound })?;
        let mut running = vec![(0, Counts::default()); worker.lanes()];
        let mut free: Vec<(usize, Option<usize>)> = (0..worker.lanes()).map(|lane| (lane, None)).collect();
        loop {
            for (lane, paused) in free.drain(..) {
                let Some((unit, earlier)) = desk.lock().take(paused) else { continue };
                running[lane] = (unit, units.open(&mut *worker, lane, (root, bound), unit, earlier.as_ref()));
            }
            let Some((lane, Slice(counts, end))) = worker.run() else { return Ok(()) };
            let (unit, mut total) = running[lane];
            total += counts;
            free.push((lane, matches!(end, End::Paused(_)).then_some(unit)));
            let mut desk = desk.lock();
            desk.halted |= !overseer.proceed(counts.generated);
            desk.hand_in(unit, Slice(total, end), overseer).inspect_err(|_| desk.halted = true)?;
        }
    })?;
    let mut desk = desk.lock();
    let unsaved = desk.unsaved();
    desk.ledger.settle();
    if desk.ledger.rounds.contains_key(&bound) {
        overseer.exchange(unsaved)?.into_iter().for_each(|entry| desk.ledger.apply(entry));
    }
    Ok(())
}

impl Desk<'_> {
    /// The unit to work on next, and how far it has come. A thread goes on with the one it `paused`.
    fn take(&mut self, paused: Option<usize>) -> Option<(usize, Option<Slice>)> {
        let round = self.ledger.rounds.get(&self.bound).filter(|_| !self.halted)?;
        let unit = paused.into_iter().chain(&mut self.waiting).find(|&unit| !round.is_finished(unit))?;
        let solved_earlier =
            self.ledger.has_solution_below(self.bound) || round.first_found.is_some_and(|first| first < unit);
        (!solved_earlier).then(|| (unit, round.units[unit].clone()))
    }

    fn hand_in(&mut self, unit: usize, slice: Slice, overseer: &dyn Overseer) -> Result<()> {
        self.done += usize::from(!matches!(slice.1, End::Paused(_)));
        let found = matches!(slice.1, End::Found(_));
        if self.ledger.rounds.contains_key(&self.bound) {
            self.ledger.record(self.bound, self.units, unit, slice);
            self.unsaved.insert(unit);
        }
        let elapsed = self.began.elapsed();
        if elapsed >= self.next_report {
            self.next_report = elapsed + REPORT_INTERVAL;
            overseer.report(self.bound, self.done, self.share);
        }
        // Other shards should hear of a solution at once.
        if elapsed >= self.next_save || found && elapsed >= SHORTEST_SAVE_INTERVAL {
            self.next_save = elapsed + (elapsed / 8).clamp(SHORTEST_SAVE_INTERVAL, LONGEST_SAVE_INTERVAL);
            overseer.exchange(self.unsaved())?.into_iter().for_each(|entry| self.ledger.apply(entry));
        }
        Ok(())
    }

    fn unsaved(&mut self) -> Entry {
        let round = self.ledger.rounds.get(&self.bound);
        let saved = |unit: usize| Some((unit, round?.units[unit].clone()?));
        let slices = std::mem::take(&mut self.unsaved).into_iter().filter_map(saved).collect();
        Entry::Units { bound: self.bound, of: self.units, slices }
    }
}
