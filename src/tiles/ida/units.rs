//! The units of a split iteration: all move sequences of one length that undo no move, in move order.
//!
//! They depend on the board and the bound alone, so processes with different tables agree on them.
//! Changing the rule changes the meaning of saved work, and so needs a new version of the job format.

use super::{
    Arrival, Counts, Path, Root, Worker,
    ledger::{End, Slice},
};
use crate::{Move, Size, tiles::Metric};
use std::sync::Arc;

/// Fits a prefix into 64 bits. Only the narrowest boards branch so little as to reach it.
const LONGEST_PREFIX: u32 = 30;

pub(super) struct Units {
    depth: u32,
    /// Two bits a move, the first highest.
    prefixes: Vec<u64>,
}

impl Units {
    pub(super) fn new(size: Size, root: &Root, bound: u32) -> Self {
        // Trees grow with the gap between the bound and the Manhattan distance. On small boards none is huge.
        let gap = match root.metric {
            Metric::SingleTile => bound.saturating_sub(root.manhattan) / 2,
            Metric::MultiTile => bound / 2,
        };
        let wanted = 1 << (gap + 3).clamp(8, if size.cells() <= 16 { 10 } else { 16 });
        let (mut depth, mut ends) = (0, vec![(0u64, root.blank, None)]);
        while ends.len() < wanted && depth + 1 < bound.min(LONGEST_PREFIX) {
            let extend = |&(prefix, cell, undoing): &(u64, usize, Option<Move>)| {
                let onward = Move::ALL.into_iter().filter(move |&step| Some(step) != undoing);
                onward.filter_map(move |step| {
                    Some((prefix << 2 | step as u64, size.step(cell, step)?, Some(step.opposite())))
                })
            };
            (depth, ends) = (depth + 1, ends.iter().flat_map(extend).collect());
        }
        Self { depth, prefixes: ends.into_iter().map(|(prefix, ..)| prefix).collect() }
    }

    pub(super) fn count(&self) -> usize {
        self.prefixes.len()
    }

    /// Where a unit goes on after a shortest solution, unless nothing of it is left.
    ///
    /// The solution's last step is the only way to the goal from the node before it, so that node is done.
    pub(super) fn node_after(&self, solution: &Path) -> Option<Path> {
        let steps = &solution.0[..solution.0.len() - 1];
        let at = (self.depth as usize..steps.len()).rfind(|&at| steps[at] != Move::Down)?;
        Some(Path([&steps[..at], &[Move::ALL[steps[at] as usize + 1]]].concat()))
    }

    /// Opens `lane` on what is left of a unit, and gives the unit's counts so far.
    ///
    /// A node above the units is charged to the first unit below it, so the counts add up to an unsplit search's.
    pub(super) fn open(
        &self,
        worker: &mut dyn Worker,
        lane: usize,
        (root, bound): (&Arc<Root>, u32),
        unit: usize,
        earlier: Option<&Slice>,
    ) -> Counts {
        let prefix = self.prefixes[unit];
        let shared = unit.checked_sub(1).map(|before| self.depth - 1 - (self.prefixes[before] ^ prefix).ilog2() / 2);
        let mut counts = Counts::default();
        worker.open(lane, root, bound);
        for depth in 0..self.depth {
            counts.expanded += u64::from(shared.is_none_or(|shared| depth > shared));
            let arrival =
                worker.descend(lane, Move::ALL[(prefix >> (2 * (self.depth - 1 - depth)) & 3) as usize], false);
            counts.generated += u64::from(arrival != Arrival::Forbidden && shared.is_none_or(|shared| depth >= shared));
            if arrival != Arrival::Kept {
                return earlier.map_or(counts, |earlier| earlier.0);
            }
        }
        let Some(Slice(counts, End::Paused(path))) = earlier else { return counts };
        // Other tables may prune a node of the path. Its later siblings are then the place to go on.
        let most_steps = if root.metric == Metric::SingleTile { bound as usize - 1 } else { usize::MAX };
        for &step in path.0.iter().take(most_steps).skip(self.depth as usize) {
            if worker.descend(lane, step, true) != Arrival::Kept {
                break;
            }
        }
        *counts
    }
}
