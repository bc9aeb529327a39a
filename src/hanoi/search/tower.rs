//! The proof that a tower cannot move faster than Frame-Stewart moves it.
//!
//! Before the largest disc first moves, the others must leave its peg and one more peg empty. If that takes at
//! least d moves, then by symmetry so does what follows its last move, and a solution has at least 2d + 1.

use super::{Resources, clearing::ClearingTable, pruned::Pruned};
use crate::{
    Control, Error, Result,
    bfs::{End, FORMAT, LEAST_MEMORY, Search, Space},
    hanoi::{Count, HanoiSpace, Proof, frame_stewart},
    runtime::job::JobFolder,
};
use serde_json::json;
use std::{path::Path, sync::OnceLock};

/// The field of a job's description that marks it as a tower's search. It holds the pegs, the discs and the bound.
const FIELD: &str = "tower";

/// Leaving this many discs out of the table about balances its cost against the search's.
fn discs_left_out(pegs: usize) -> usize {
    if pegs <= 6 { 8 } else { 10 }
}

/// What drops the positions that cannot clear two pegs in time.
struct LowerBound<'a> {
    space: &'a HanoiSpace,
    table: ClearingTable,
    /// Two ways to cut the discs into groups, each as the number of key discs that are not in the smallest discs' group.
    /// In the first, the largest discs fill the table, and in the second the smallest do.
    cuts: [usize; 2],
}

impl<'a> LowerBound<'a> {
    fn new(space: &'a HanoiSpace, discs: usize, resources: &Resources) -> Result<Self> {
        // On three pegs, a table of eight discs already reaches the greatest distance that an entry holds.
        let wanted =
            if space.pegs == 3 { 8 } else { discs.saturating_sub(discs_left_out(space.pegs)).max(discs.div_ceil(2)) };
        let size = ClearingTable::discs_that_fit(space, wanted.min(discs), resources.memory / 3);
        // A small tower never fills the search's least memory, so only a large one is refused less.
        if resources.memory < LEAST_MEMORY && size < wanted.min(discs.div_ceil(2)) {
            let least = LEAST_MEMORY >> 20;
            return Err(Error::Limit(format!("the search for this tower needs option `memory={least}M` or more")));
        }
        let table = ClearingTable::build(space.pegs, size, resources)?;
        let fewest = space.key_discs - table.key_discs();
        Ok(Self { space, cuts: [size.clamp(fewest, space.key_discs), fewest], table })
    }

    /// Clears each word none of whose lanes can empty peg 0 and another within `moves`.
    fn prune(&self, moves: u32, key: &[u8], slots: &[u16], words: &mut [u64]) {
        let mut tests = Vec::new();
        for cleared in 1..self.space.pegs as u8 {
            let test = |cut: usize| {
                let (large, small) = key.split_at(cut);
                let taken = large.chunks(self.table.discs()).map(|group| self.table.distance(group, cleared)).sum();
                let (left, view) = (moves.checked_sub(taken)?, self.table.view(small, cleared));
                (view.range().0 <= left).then_some((view, left))
            };
            let Some(both) = test(self.cuts[0]).and_then(|first| Some([first, test(self.cuts[1])?])) else { continue };
            if both.iter().all(|(view, left)| view.range().1 <= *left) {
                return;
            }
            tests.push(both);
        }
        for (&slot, word) in slots.iter().zip(words) {
            let slot_pegs = self.space.pegs_of_slot(slot);
            if !tests.iter().any(|both| both.iter().all(|(view, left)| view.least(slot_pegs) <= *left)) {
                *word = 0;
            }
        }
    }
}

fn pruned<F: Fn(usize, &[u8], &[u16], &mut [u64]) -> Result<()> + Sync>(space: &HanoiSpace, prune: F) -> impl Space {
    Pruned { space, purpose: "toward two clear pegs", prune }
}

/// The fewest moves after which a tower has left its peg and one other empty, if that is at most `bound`.
///
/// Breadth-first search, up to the order of the other pegs, that drops each position whose depth and estimate exceed the
/// bound. No table drops a position on a path within the bound, so runs with different tables may share a work folder.
pub(super) fn moves_to_clear(pegs: usize, discs: usize, bound: u64, resources: &Resources) -> Result<Option<u64>> {
    let space = HanoiSpace::new(pegs, discs)?;
    let (lower_bound, found) = (LowerBound::new(&space, discs, resources)?, OnceLock::new());
    let prune = |depth: usize, key: &[u8], slots: &[u16], words: &mut [u64]| {
        match bound.checked_sub(depth as u64) {
            None => words.fill(0),
            Some(_) if space.has_two_clear_pegs(key, slots, words) => {
                found.get_or_init(|| depth as u64);
                // This layer is never finished, so no run can resume past it.
                return Err(Error::Limit("two pegs are clear".into()));
            }
            Some(moves) => lower_bound.prune(moves.try_into().unwrap_or(u32::MAX), key, slots, words),
        }
        Ok(())
    };
    let memory = resources.memory.saturating_sub(lower_bound.table.bytes()).max(LEAST_MEMORY);
    let search = Search {
        spec: [(FIELD.into(), json!([pegs, discs + 1, bound]))].into_iter().collect(),
        work_dir: resources.work_dir.map(Into::into),
        shard: resources.shard,
        // What a pruned search needs cannot be foreseen, so it goes as far as the disk allows.
        ..Search::new().memory(memory).disk_cap(u64::MAX).deepest(0).control(resources.control.clone())
    };
    let end = search.run(&pruned(&space, prune))?.end;
    match (found.into_inner(), end) {
        (Some(depth), _) => Ok(Some(depth)),
        (None, End::Complete) => Ok(None),
        (None, End::Stopped(reason)) => Err(Error::Stopped(reason)),
        (None, End::OutOfRoom(cause)) => Err(Error::Limit(cause)),
        (None, End::MaxDepth) => unreachable!("the search has no greatest depth"),
    }
}

/// Whether a work folder holds a tower's search.
pub(crate) fn is_tower_job(folder: &JobFolder) -> bool {
    folder.spec(FORMAT).is_ok_and(|spec| spec.get(FIELD).is_some())
}

/// What the processes that searched for a tower in a work folder have found. It searches nothing and writes nothing.
/// The count is Frame-Stewart's. Its proof is [`Proof::Search`] if the search is finished, and otherwise there is none.
///
/// # Errors
/// [`Error::Input`] if the folder holds no such job. [`Error::Io`] or [`Error::Damaged`] if it cannot be read.
pub fn merge(dir: &Path, control: &Control) -> Result<Count> {
    let folder = JobFolder::open(dir)?;
    let described = folder.spec(FORMAT)?.get(FIELD).and_then(|tower| serde_json::from_value(tower.clone()).ok());
    let Some((pegs, discs @ 2.., bound)): Option<(usize, usize, u64)> = described else {
        return Err(Error::input(dir.display(), "it does not hold the search for a tower"));
    };
    let space = HanoiSpace::new(pegs, discs - 1)?;
    let search = Search::new().deepest(0).control(control.clone());
    let end = search.merge(&folder, &pruned(&space, |_, _, _, _| Ok(())))?.end;
    let length = frame_stewart::length(pegs, discs);
    let is_proved = end == End::Complete && length <= (2 * u128::from(bound) + 3).into();
    Ok(Count::new(pegs, discs, length, is_proved.then_some(Proof::Search)))
}
