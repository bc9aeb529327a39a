//! A shortest path between two positions, by A*.
//!
//! The graph has so many short cycles that a search must remember where it has been, which rules out IDA*.

use super::{
    Resources,
    state::State,
    table::{self, Goal, Table},
};
use crate::{Result, formats::units::show_count, hanoi::Move, job::Progress};
use hashbrown::HashMap;
use std::ops::Range;

/// Leaving this many discs out of the first table about balances its cost against the search's.
const DISCS_LEFT_OUT: usize = 3;
const EXPANSIONS_PER_CHECK: usize = 1 << 13;

/// A group of discs and its table.
struct Pattern<const PEGS: usize> {
    group: Range<usize>,
    /// The table's number for each peg. Goals that differ only in the order of the pegs share a table.
    labels: [u32; PEGS],
    table: Table<PEGS>,
}

impl<const PEGS: usize> Pattern<PEGS> {
    fn new(goal: &[u8], group: Range<usize>, resources: &Resources) -> Result<Self> {
        let sets = State::<PEGS>::new(&goal[group.clone()]).0;
        let labels: [u32; PEGS] = std::array::from_fn(|peg| {
            (0..PEGS).filter(|&other| (sets[other], other) > (sets[peg], peg)).count() as u32
        });
        let relabelled = goal[group.clone()].iter().map(|&peg| labels[usize::from(peg)] as u8).collect();
        Ok(Self { group, labels, table: Table::load_or_build(&Goal::Position(relabelled), resources)? })
    }

    #[inline]
    fn distance(&self, state: State<PEGS>) -> u32 {
        let weights = self.table.weights(state, &self.group);
        self.table.distance((0..PEGS).map(|peg| weights[peg] * self.labels[peg]).sum())
    }
}

/// `start` and `goal` give the peg of each disc.
pub(super) fn shortest_path<const PEGS: usize>(start: &[u8], goal: &[u8], resources: &Resources) -> Result<Vec<Move>> {
    let (discs, control) = (start.len(), resources.control);
    let size = table::discs_that_fit(PEGS, discs.saturating_sub(DISCS_LEFT_OUT), resources.memory);
    let mut patterns = Vec::new();
    let mut table_bytes = 0;
    for group in table::groups(discs, size) {
        table_bytes += PEGS.pow(group.len() as u32);
        resources.check_memory(table_bytes)?;
        patterns.push(Pattern::<PEGS>::new(goal, group, resources)?);
    }
    let estimate = |state| patterns.iter().map(|pattern| pattern.distance(state)).sum::<u32>();
    let (start, goal) = (State::new(start), State::new(goal));

    let mut depths = HashMap::<u64, u32>::from_iter([(start.key(), 0)]);
    // A move raises depth plus estimate by 0, 1 or 2, so three stacks make the whole queue.
    let mut open = [vec![(start.key(), 0)], Vec::new(), Vec::new()];
    let mut bound = estimate(start);
    let mut expanded = 0usize;
    loop {
        let Some((key, depth)) = open[0].pop() else {
            open.rotate_left(1);
            bound += 1;
            continue;
        };
        if depths[&key] < depth {
            continue;
        }
        let state = State::from_key(key, discs);
        if state == goal {
            return Ok(trace_back(&depths, goal, depth));
        }
        if expanded.is_multiple_of(EXPANSIONS_PER_CHECK) {
            let detail = format!("at least {bound} moves, {} positions held", show_count(depths.len() as u64));
            control.report(Progress::new("searching", expanded as u64, 0).detail(detail));
            let queue_bytes = open.iter().map(|stack| stack.capacity() * size_of::<(u64, u32)>()).sum::<usize>();
            // While the map doubles, the old copy lives beside the new.
            let about_to_grow = depths.len() + EXPANSIONS_PER_CHECK * PEGS * PEGS / 2 > depths.capacity();
            let map_bytes = depths.allocation_size() * if about_to_grow { 3 } else { 1 };
            (control.check().and_then(|()| resources.check_memory(table_bytes + queue_bytes + map_bytes)))
                .inspect_err(|_| control.notice(&format!("so far: every solution has at least {bound} moves")))?;
            control.add_nodes(EXPANSIONS_PER_CHECK as u64);
        }
        expanded += 1;
        state.for_each_neighbour(|next| {
            let known = depths.entry(next.key()).or_insert(u32::MAX);
            if depth + 1 < *known {
                *known = depth + 1;
                open[(depth + 1 + estimate(next) - bound) as usize].push((next.key(), depth + 1));
            }
        });
    }
}

fn trace_back<const PEGS: usize>(depths: &HashMap<u64, u32>, goal: State<PEGS>, length: u32) -> Vec<Move> {
    let mut state = goal;
    let step_back = |depth| {
        let later = state;
        later.for_each_neighbour(|earlier| {
            if depths.get(&earlier.key()) == Some(&depth) {
                state = earlier;
            }
        });
        state.move_to(later)
    };
    let mut moves: Vec<_> = (0..length).rev().map(step_back).collect();
    moves.reverse();
    moves
}
