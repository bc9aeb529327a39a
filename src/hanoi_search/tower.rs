//! The proof that a tower cannot move faster than Frame-Stewart moves it.
//!
//! Before the largest disc first moves, the others must leave its peg and one more peg empty. If that takes at
//! least d moves, then by symmetry so does what follows its last move, and a solution has at least 2d + 1.

use super::{
    Resources,
    state::State,
    table::{self, Goal, Table},
};
use crate::{Result, formats::units::show_count, job::Progress};
use rayon::prelude::*;
use std::ops::Range;

/// Leaving this many discs out of the table about balances its cost against the search's.
const DISCS_LEFT_OUT: usize = 6;
const PARENTS_PER_TASK: usize = 1 << 14;

/// A lower bound on the moves that clear the first peg and any one other.
struct Estimate<const PEGS: usize> {
    table: Table<PEGS>,
    /// Two ways to cut the discs into groups. With each group is the part of the index that puts the table's
    /// other, larger discs on the third peg, where they never need to move and are in nobody's way.
    cuts: [Vec<(Range<usize>, u32)>; 2],
}

impl<const PEGS: usize> Estimate<PEGS> {
    fn new(discs: usize, resources: &Resources) -> Result<Self> {
        let wanted = discs.saturating_sub(DISCS_LEFT_OUT).max(discs.div_ceil(2));
        let size = table::discs_that_fit(PEGS, wanted, resources.memory);
        let table = Table::load_or_build(&Goal::TwoPegsClear(size), resources)?;
        let padded = |group: Range<usize>| (group.clone(), 2 * table.weight_beyond(group.len()));
        let cuts = [
            table::groups(discs, size).map(padded).collect(),
            table::groups(discs, size).map(|group| padded(discs - group.end..discs - group.start)).collect(),
        ];
        Ok(Self { table, cuts })
    }

    #[inline]
    fn is_within(&self, state: State<PEGS>, moves: u32) -> bool {
        let mut candidates = (1u32 << PEGS) - 2;
        for cut in &self.cuts {
            let mut sums = [0; PEGS];
            for (group, padding) in cut {
                let weights = self.table.weights(state, group);
                let index = padding + (0..PEGS).map(|peg| weights[peg] * peg as u32).sum::<u32>();
                for peg in 1..PEGS {
                    // The peg to clear trades places with the second.
                    let shift = peg as u32 - 1;
                    sums[peg] += self.table.distance(index + shift * weights[1] - shift * weights[peg]);
                }
            }
            candidates &= (1..PEGS).map(|peg| u32::from(sums[peg] <= moves) << peg).sum::<u32>();
            if candidates == 0 {
                return false;
            }
        }
        true
    }
}

/// The fewest moves after which a tower has left its peg and one other empty, if that is at most `bound`.
///
/// Breadth-first search that drops each position whose depth and estimate exceed the bound. A dropped position is
/// dropped again at any greater depth, so the last two layers are enough to spot repeats.
pub(super) fn moves_to_clear<const PEGS: usize>(
    discs: usize,
    bound: u32,
    resources: &Resources,
) -> Result<Option<u32>> {
    let control = resources.control;
    let estimate = Estimate::<PEGS>::new(discs, resources)?;
    let is_clear = |&key: &u64| matches!(State::<PEGS>::from_key(key, discs).0[..], [0, .., 0]);
    let (mut previous, mut layer, mut next) = (Vec::new(), vec![State::<PEGS>::new(&vec![0; discs]).key()], Vec::new());
    for depth in 0..=bound {
        if layer.par_iter().any(is_clear) {
            return Ok(Some(depth));
        }
        if layer.is_empty() || depth == bound {
            break;
        }
        let detail = format!("{} positions at this depth", show_count(layer.len() as u64));
        control.report(Progress::new("ruling out shorter solutions", depth.into(), bound.into()).detail(detail));
        let children = |parents: &[u64]| {
            let mut keys = Vec::with_capacity(parents.len() * PEGS * (PEGS - 1) / 2);
            for &key in parents {
                State::<PEGS>::from_key(key, discs).for_each_neighbour(|child| keys.push(child.sorted().key()));
            }
            control.add_nodes(keys.len() as u64);
            keys.sort_unstable();
            keys.dedup();
            subtract(&mut keys, &layer);
            subtract(&mut keys, &previous);
            keys.retain(|&key| estimate.is_within(State::from_key(key, discs), bound - depth - 1));
            keys
        };
        next.clear();
        for batch in layer.chunks(PARENTS_PER_TASK * 8 * rayon::current_num_threads()) {
            control.check()?;
            let found: Vec<_> = batch.par_chunks(PARENTS_PER_TASK).map(children).collect();
            let added: usize = found.iter().map(Vec::len).sum();
            let held = previous.capacity() + layer.capacity() + next.capacity().max(next.len() + added);
            resources
                .check_memory(estimate.table.bytes() + 8 * (held + found.iter().map(Vec::capacity).sum::<usize>()))?;
            next.reserve_exact(added);
            found.iter().for_each(|keys| next.extend_from_slice(keys));
        }
        next.par_sort_unstable();
        next.dedup();
        (previous, layer, next) = (layer, next, previous);
    }
    Ok(None)
}

/// Removes from one sorted list what another holds. It gallops, since `keys` may be much the shorter.
fn subtract(keys: &mut Vec<u64>, mut known: &[u64]) {
    keys.retain(|&key| {
        let mut reach = 1;
        while known.get(reach - 1).is_some_and(|&other| other < key) {
            reach *= 2;
        }
        let smaller = reach / 2 + known[reach / 2..(reach - 1).min(known.len())].partition_point(|&other| other < key);
        known = &known[smaller..];
        known.first() != Some(&key)
    });
}
