//! Counts and lists all the shortest solutions, by searching the last iteration to its end.

use super::{
    Counts, Engine, Overseer, Path, Root,
    engine::Load,
    ledger::{End, Slice},
    on_each_thread,
    units::Units,
};
use crate::Result;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The solutions of one length.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Census {
    /// How many were found.
    pub count: u64,
    /// The first few of those, in move order.
    pub listed: Vec<Path>,
    pub counts: Counts,
    /// Whether there are no others.
    pub is_complete: bool,
}

/// The state that the threads share.
struct Roll {
    census: Census,
    /// For each unit, its solutions that may yet be among the first.
    kept: Vec<Vec<Path>>,
    kept_count: usize,
    most_listed: usize,
    taken: usize,
    done: usize,
    halted: bool,
}

impl Roll {
    fn add(&mut self, unit: usize, solution: Path) {
        self.census.count += 1;
        if self.kept[unit].len() < self.most_listed {
            self.kept[unit].push(solution);
            self.kept_count += 1;
        }
        if self.kept_count > self.most_listed.saturating_add(self.kept.len()) {
            self.trim();
        }
    }

    fn trim(&mut self) {
        self.kept_count = 0;
        for solutions in &mut self.kept {
            if solutions.len() > self.most_listed - self.kept_count {
                solutions.truncate(self.most_listed - self.kept_count);
                solutions.shrink_to_fit();
            }
            self.kept_count += solutions.len();
        }
    }
}

/// The solutions of `length` moves, which must be the optimum. The engine must not reject duplicate move sequences.
pub(crate) fn take_census(
    engine: &Engine,
    root: &Arc<Root>,
    (length, most_listed): (u32, usize),
    overseer: &dyn Overseer,
) -> Result<Census> {
    if length == 0 {
        let listed = vec![Path::default(); most_listed.min(1)];
        return Ok(Census { count: 1, listed, is_complete: true, ..Census::default() });
    }
    let tailored = engine.tailored(&root.labels, length)?;
    let engine = tailored.as_ref().unwrap_or(engine);
    let root = &engine.root(&root.labels)?;
    let units = Units::new(engine.size, root, length);
    let (census, kept) = (Census::default(), vec![Vec::new(); units.count()]);
    let roll = Mutex::new(Roll { census, kept, kept_count: 0, most_listed, taken: 0, done: 0, halted: false });
    on_each_thread(units.count(), || {
        let mut worker = engine.worker(Load::OneBoard { bound: length })?;
        let mut running = vec![(0, Counts::default()); worker.lanes()];
        let mut free: Vec<(usize, Option<Path>)> = (0..worker.lanes()).map(|lane| (lane, None)).collect();
        loop {
            for (lane, resume_at) in free.drain(..) {
                let mut roll = roll.lock();
                if roll.halted || resume_at.is_none() && roll.taken == units.count() {
                    continue;
                }
                let unit = if resume_at.is_some() { running[lane].0 } else { roll.taken };
                roll.taken += usize::from(resume_at.is_none());
                drop(roll);
                let earlier = resume_at.map(|path| Slice(Counts::default(), End::Paused(path)));
                running[lane] = (unit, units.open(&mut *worker, lane, (root, length), unit, earlier.as_ref()));
            }
            let Some((lane, Slice(counts, end))) = worker.run() else { return Ok(()) };
            let (mut roll, (unit, above)) = (roll.lock(), running[lane]);
            roll.census.counts += above;
            roll.census.counts += counts;
            roll.halted |= !overseer.proceed(counts.generated);
            let resume_at = match end {
                End::Paused(path) => Some(path),
                End::Exhausted => None,
                End::Found(solution) => {
                    let next = units.node_after(&solution);
                    roll.add(unit, solution);
                    next
                }
            };
            roll.done += usize::from(resume_at.is_none());
            if counts.generated > 0 {
                overseer.report(length, roll.done, units.count());
            }
            free.push((lane, resume_at));
        }
    })?;
    let mut roll = roll.lock();
    roll.trim();
    let listed = roll.kept.drain(..).flatten().collect();
    Ok(Census { listed, is_complete: roll.done == units.count(), ..std::mem::take(&mut roll.census) })
}
