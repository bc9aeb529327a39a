//! The proof that a tower cannot move faster than Frame-Stewart moves it.
//!
//! Before the largest disc first moves, the others must leave its peg and one more peg empty. If that takes at
//! least d moves, then by symmetry so does what follows its last move, and a solution has at least 2d + 1.

use super::{
    Resources,
    layer::Step,
    state::State,
    table::{self, Goal, Table},
};
use crate::{
    Result,
    runtime::{job::Progress, units::show_count},
};
use rayon::prelude::*;
use std::ops::Range;

/// Leaving this many discs out of the table about balances its cost against the search's.
const fn discs_left_out(pegs: usize) -> usize {
    if pegs <= 4 { 6 } else { 8 }
}

/// A lower bound on the moves that clear the first peg and any one other.
struct Estimate<const PEGS: usize> {
    table: Table<PEGS>,
    /// Two ways to cut the discs into groups. With each group is the part of a key that puts the table's
    /// other, larger discs on the third peg, where they never need to move and are in nobody's way.
    cuts: [Vec<(Range<usize>, u64)>; 2],
}

impl<const PEGS: usize> Estimate<PEGS> {
    fn new(discs: usize, resources: &Resources) -> Result<Self> {
        let wanted = discs.saturating_sub(discs_left_out(PEGS)).max(discs.div_ceil(2));
        let size = table::discs_that_fit(PEGS, wanted, resources.memory / 2);
        let table = Table::load_or_build(&Goal::TwoPegsClear(size), resources)?;
        let all = State::<PEGS>::all;
        let padded = |group: Range<usize>| (group.clone(), 2 * (all(size) - all(group.len())));
        let cuts = [
            table::groups(discs, size).map(padded).collect(),
            table::groups(discs, size).map(|group| padded(discs - group.end..discs - group.start)).collect(),
        ];
        Ok(Self { table, cuts })
    }

    #[inline(always)]
    fn is_within(&self, state: State<PEGS>, moves: u32) -> bool {
        (1..PEGS).rev().any(|peg_to_clear| {
            let mut swapped = state;
            swapped.0.swap(1, peg_to_clear);
            let key = swapped.key();
            self.cuts.iter().all(|cut| {
                cut.iter().map(|(group, padding)| self.table.distance(key, group, *padding)).sum::<u32>() <= moves
            })
        })
    }
}

/// The fewest moves after which a tower has left its peg and one other empty, if that is at most `bound`.
///
/// Breadth-first search, up to the order of the other pegs, that drops each position whose depth and estimate
/// exceed the bound.
pub(super) fn moves_to_clear<const PEGS: usize>(
    discs: usize,
    bound: u32,
    resources: &Resources,
) -> Result<Option<u32>> {
    let estimate = Estimate::<PEGS>::new(discs, resources)?;
    let all = State::<PEGS>::all(discs);
    let is_clear = |&key: &u64| matches!(State::<PEGS>::from_key(key, all).0[..], [0, .., 0]);
    let (mut previous, mut layer, mut next) = (Vec::new(), vec![State::<PEGS>::new(&vec![0; discs]).key()], Vec::new());
    for depth in 0..=bound {
        if layer.par_iter().any(is_clear) {
            return Ok(Some(depth));
        }
        if layer.is_empty() || depth == bound {
            break;
        }
        let detail = format!("depth {depth} of {bound}, {} positions", show_count(layer.len() as u64));
        resources.control.report(Progress::new("ruling out shorter solutions", 0, 0).detail(detail));
        let bytes_held = estimate.table.bytes() + 8 * (previous.capacity() + layer.capacity());
        let keep = |state| estimate.is_within(state, bound - depth - 1);
        Step { all, previous: &previous, layer: &layer, bytes_held }.take(State::sorted, keep, &mut next, resources)?;
        (previous, layer, next) = (layer, next, previous);
    }
    Ok(None)
}
