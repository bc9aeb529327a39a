//! A shortest path between two positions, by breadth-first search from both ends.
//!
//! A narrow search first finds some solution, whose length becomes a bound. Each end then drops the positions whose
//! depth and estimate exceed it. No position on a shortest path is dropped, so the ends first meet on one.

use super::{
    Resources,
    layer::{Step, first_shared},
    state::State,
    table::{self, Table},
};
use crate::{
    Result,
    hanoi::Move,
    runtime::{job::Progress, units::show_count},
};
use std::ops::Range;

/// Leaving this many discs out of the first table about balances its cost against the search's.
const DISCS_LEFT_OUT: usize = 3;
/// The narrow search keeps this many positions for each arrangement of the discs outside the first table.
const BEAM_PER_ARRANGEMENT: usize = 16;
const MAX_BEAM: usize = 1 << 17;

/// A group of discs, and its distances to their places in a goal.
struct Pattern<const PEGS: usize> {
    group: Range<usize>,
    /// The table's number for each peg. Goals that differ only in the order of the pegs share a table.
    labels: [u64; PEGS],
    table: Table<PEGS>,
}

impl<const PEGS: usize> Pattern<PEGS> {
    fn new(goal: &[u8], group: Range<usize>, resources: &Resources) -> Result<Self> {
        let sets = State::<PEGS>::new(&goal[group.clone()]).0;
        let rank = |peg: usize| (0..PEGS).filter(|&other| (sets[other], other) > (sets[peg], peg)).count() as u64;
        let labels: [u64; PEGS] = std::array::from_fn(rank);
        let relabelled: Vec<u8> = goal[group.clone()].iter().map(|&peg| labels[usize::from(peg)] as u8).collect();
        Ok(Self { group, labels, table: Table::load_or_build(&relabelled, resources)? })
    }

    #[inline(always)]
    fn distance(&self, state: State<PEGS>) -> u32 {
        self.table.distance((0..PEGS).map(|peg| state.0[peg] * self.labels[peg]).sum(), &self.group)
    }
}

/// The search from one end.
struct End<const PEGS: usize> {
    /// They lead to the other end.
    patterns: Vec<Pattern<PEGS>>,
    layers: Vec<Vec<u64>>,
}

impl<const PEGS: usize> End<PEGS> {
    fn new(here: &[u8], there: &[u8], resources: &Resources) -> Result<Self> {
        let wanted = here.len().saturating_sub(DISCS_LEFT_OUT);
        // Each end has a table, and may have a second as large.
        let groups = table::groups(here.len(), table::discs_that_fit(PEGS, wanted, resources.memory / 8));
        let patterns = groups.map(|group| Pattern::new(there, group, resources)).collect::<Result<_>>()?;
        Ok(Self { patterns, layers: vec![vec![State::<PEGS>::new(here).key()]] })
    }

    #[inline(always)]
    fn estimate(&self, state: State<PEGS>) -> u32 {
        self.patterns.iter().map(|pattern| pattern.distance(state)).sum()
    }

    fn bytes(&self) -> usize {
        let tables = self.patterns.iter().map(|pattern| pattern.table.bytes());
        tables.chain(self.layers.iter().map(|layer| 8 * layer.capacity())).sum()
    }

    fn frontier(&self) -> &[u64] {
        &self.layers[self.layers.len() - 1]
    }

    fn deepen(&mut self, bound: u32, all: u64, bytes_held: usize, resources: &Resources) -> Result<()> {
        let depth = self.layers.len();
        let previous = depth.checked_sub(2).map_or(&[][..], |index| &self.layers[index]);
        let keep = |state| depth as u32 + self.estimate(state) <= bound;
        let mut next = Vec::new();
        Step { all, previous, layer: self.frontier(), bytes_held }.take(keep, &mut next, resources)?;
        next.shrink_to_fit();
        self.layers.push(next);
        Ok(())
    }

    /// The length of some path to the other end, if a search that keeps only the most promising positions finds one
    /// within `bound`.
    fn some_length(&mut self, bound: u32, all: u64, resources: &Resources) -> Result<Option<u32>> {
        let arrangements = PEGS.saturating_pow(self.patterns[0].group.start as u32);
        let width = arrangements.saturating_mul(BEAM_PER_ARRANGEMENT).min(MAX_BEAM);
        let mut length = None;
        for depth in 1..=bound {
            resources.control.report(Progress::new("finding a first solution", 0, 0).detail(format!("depth {depth}")));
            self.deepen(bound, all, self.bytes(), resources)?;
            let rank = |&key: &u64| (self.estimate(State::from_key(key, all)), key);
            let mut ranked: Vec<_> = self.frontier().iter().map(rank).collect();
            if ranked.iter().any(|&(estimate, _)| estimate == 0) {
                length = Some(depth);
                break;
            }
            if ranked.len() > width {
                let best = ranked.select_nth_unstable(width).0;
                let mut keys: Vec<_> = best.iter().map(|&(_, key)| key).collect();
                keys.sort_unstable();
                self.layers[depth as usize] = keys;
            }
        }
        self.layers.truncate(1);
        Ok(length)
    }

    /// The positions from one in the frontier back to this end.
    fn trace_back(&self, mut state: State<PEGS>) -> Vec<State<PEGS>> {
        let mut path = vec![state];
        for layer in self.layers.iter().rev().skip(1) {
            state.for_each_neighbour(|earlier| {
                if layer.binary_search(&earlier.key()).is_ok() {
                    state = earlier;
                }
            });
            path.push(state);
        }
        path
    }
}

/// `start` and `goal` give the peg of each disc, and differ.
pub(super) fn shortest_path<const PEGS: usize>(start: &[u8], goal: &[u8], resources: &Resources) -> Result<Vec<Move>> {
    let (all, control) = (State::<PEGS>::all(start.len()), resources.control);
    let mut ends = [End::<PEGS>::new(start, goal, resources)?, End::new(goal, start, resources)?];
    let estimate = ends[0].estimate(State::new(start));
    let mut known = None;
    for end in &mut ends {
        // The narrow search can go round in circles, so it gives up on a path far longer than the estimate.
        known = end.some_length(known.map_or(4 * estimate + 32, |length| length - 1), all, resources)?.or(known);
    }
    let mut length = 0;
    let middle = loop {
        let [forward, backward] = [ends[0].frontier(), ends[1].frontier()];
        if let Some(key) = first_shared(forward, backward) {
            break State::from_key(key, all);
        }
        assert!(known.is_none_or(|known| length < known), "the ends meet within the length of a known path");
        length += 1;
        let at_most = known.map_or(String::new(), |known| format!(" and at most {known}"));
        let bounds = format!("a shortest solution has at least {}{at_most} moves", estimate.max(length));
        let positions = show_count((forward.len() + backward.len()) as u64);
        control.report(Progress::new("searching", 0, 0).detail(format!("{bounds}, {positions} positions")));
        let (smaller, bytes_held) = (usize::from(backward.len() < forward.len()), ends[0].bytes() + ends[1].bytes());
        let deepened = ends[smaller].deepen(known.unwrap_or(u32::MAX), all, bytes_held, resources);
        deepened.inspect_err(|_| control.notice(&bounds))?;
    };
    let mut path = ends[0].trace_back(middle);
    path.reverse();
    path.extend(&ends[1].trace_back(middle)[1..]);
    Ok(path.windows(2).map(|pair| pair[0].move_to(pair[1])).collect())
}
