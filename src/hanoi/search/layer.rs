//! One step of a breadth-first search whose layers are sorted lists of keys.
//!
//! The graph has so many short cycles that a search must remember where it has been, which rules out IDA*.

use super::{Resources, state::State};
use crate::Result;
use rayon::prelude::*;

/// A task's children stay in the processor's cache.
const PARENTS_PER_TASK: usize = 1 << 12;
const TASKS_PER_THREAD: usize = 32;

pub(super) struct Step<'a> {
    /// The set of every disc.
    pub all: u64,
    pub previous: &'a [u64],
    pub layer: &'a [u64],
    /// The memory that the search holds, apart from the new layer.
    pub bytes_held: usize,
}

impl Step<'_> {
    /// Fills `next` with the new neighbours of the layer that `keep` accepts.
    ///
    /// Two layers are enough to spot repeats, provided that what `keep` drops it also drops at later steps.
    pub(super) fn take<const PEGS: usize>(
        self,
        keep: impl Fn(State<PEGS>) -> bool + Sync,
        next: &mut Vec<u64>,
        resources: &Resources,
    ) -> Result<()> {
        let children = |keys: &mut Vec<u64>, parents: &[u64]| {
            keys.clear();
            for &key in parents {
                State::<PEGS>::from_key(key, self.all).for_each_neighbour(|child| keys.push(child.key()));
            }
            resources.control.add_nodes(keys.len() as u64);
            keys.sort_unstable();
            dedup(keys);
            subtract(keys, self.previous);
            subtract(keys, self.layer);
            keys.iter().copied().filter(|&key| keep(State::from_key(key, self.all))).collect::<Vec<_>>()
        };
        next.clear();
        for batch in self.layer.chunks(PARENTS_PER_TASK * TASKS_PER_THREAD * rayon::current_num_threads()) {
            resources.control.check()?;
            let found: Vec<_> = batch.par_chunks(PARENTS_PER_TASK).map_init(Vec::new, children).collect();
            let added: usize = found.iter().map(Vec::len).sum();
            resources.check_memory(self.bytes_held + 8 * (next.capacity().max(next.len() + added) + added))?;
            next.reserve_exact(added);
            found.iter().for_each(|keys| next.extend_from_slice(keys));
        }
        next.par_sort_unstable();
        dedup(next);
        Ok(())
    }
}

/// `Vec::dedup` without its branch, which would be a coin toss here.
fn dedup(keys: &mut Vec<u64>) {
    let Some(&(mut last)) = keys.first() else { return };
    let mut kept = 1;
    for index in 1..keys.len() {
        let key = keys[index];
        keys[kept] = key;
        kept += usize::from(key != last);
        last = key;
    }
    keys.truncate(kept);
}

/// Removes from one sorted list what another holds. It merges where they are alike, and leaps where they are not.
fn subtract(keys: &mut Vec<u64>, known: &[u64]) {
    const NEAR: usize = 8;
    let mut at = 0;
    let mut kept = 0;
    for index in 0..keys.len() {
        let key = keys[index];
        let mut reach = NEAR;
        while known.get(at + reach - 1).is_some_and(|&other| other < key) {
            at += reach;
            reach *= 2;
        }
        at += match known[at..].first_chunk::<NEAR>() {
            Some(near) if reach == NEAR => near.iter().map(|&other| usize::from(other < key)).sum(),
            _ => known[at..known.len().min(at + reach)].partition_point(|&other| other < key),
        };
        keys[kept] = key;
        kept += usize::from(known.get(at) != Some(&key));
    }
    keys.truncate(kept);
}

/// The least key that two sorted lists share.
pub(super) fn first_shared(one: &[u64], other: &[u64]) -> Option<u64> {
    let (mut left, mut right) = (0, 0);
    while let (Some(&here), Some(&there)) = (one.get(left), other.get(right)) {
        if here == there {
            return Some(here);
        }
        left += usize::from(here < there);
        right += usize::from(there < here);
    }
    None
}
