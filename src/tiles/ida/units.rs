//! The units of a split iteration: the subtrees below all move sequences of one length that undo no move, in move order.
//!
//! They depend on the board and the bound alone, so processes with different tables agree on them.
//! Changing the rule changes the meaning of saved work, and so needs a new version of the job format.

use super::{round::Pass, slice::Path, worker::Root};
use crate::{Move, Size, tiles::Metric};

/// Fits a prefix into 64 bits. Only the narrowest boards branch so little as to reach it.
const LONGEST_PREFIX: u32 = 30;

/// The moves from the root to a unit. The default is the root itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prefix {
    /// Two bits a move, the first highest.
    bits: u64,
    pub length: u32,
    /// How many of the moves the unit before has too. The first unit has none before it.
    ///
    /// A node above the units is charged to the first unit below it, so that counts add up to an unsplit search's.
    pub shared: Option<u32>,
}

impl Prefix {
    pub(crate) fn steps(self) -> impl Iterator<Item = Move> {
        (0..self.length).rev().map(move |at| Move::ALL[(self.bits >> (2 * at) & 3) as usize])
    }

    /// Where the unit goes on after a shortest solution, unless nothing of it is left.
    ///
    /// The solution's last step is the only way to the goal from the node before it, so that node is done.
    pub(super) fn node_after(self, solution: &Path) -> Option<Path> {
        let steps = &solution.0[..solution.0.len() - 1];
        let at = (self.length as usize..steps.len()).rfind(|&at| steps[at] != Move::Down)?;
        Some(Path([&steps[..at], &[Move::ALL[steps[at] as usize + 1]]].concat()))
    }
}

pub(super) struct Units {
    depth: u32,
    prefixes: Vec<u64>,
}

impl Units {
    /// The base-2 logarithm of the units that suit a pass.
    pub(super) fn usual_bits(size: Size, metric: Metric, root: &Root, (bound, pass): (u32, Pass)) -> u32 {
        // Trees grow with the gap between the bound and the Manhattan distance. On small boards none is huge.
        let gap = match metric {
            Metric::SingleTile => bound.saturating_sub(root.manhattan) / 2,
            Metric::MultiTile => bound / 2,
        };
        let bits = match pass {
            Pass::First | Pass::All => gap + 3,
            Pass::Any(_) | Pass::Beam(_) => gap.saturating_sub(1),
            Pass::Dive(number, _) => (gap + u32::from(number)).saturating_sub(6),
        };
        bits.clamp(8, if size.cells() <= 16 { 10 } else { 16 })
    }

    /// At least `2^bits` units, if the tree is deep enough.
    pub(super) fn new(size: Size, blank: usize, bound: u32, bits: u32) -> Self {
        let (mut depth, mut ends) = (0, vec![(0u64, blank, None)]);
        while ends.len() < 1 << bits && depth + 1 < bound.min(LONGEST_PREFIX) {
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

    pub(super) fn prefix(&self, unit: usize) -> Prefix {
        let bits = self.prefixes[unit];
        let shared = unit.checked_sub(1).map(|before| self.depth - 1 - (self.prefixes[before] ^ bits).ilog2() / 2);
        Prefix { bits, length: self.depth, shared }
    }
}
