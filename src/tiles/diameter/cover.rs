//! Covers cosets: lists phase-one solutions by rising length, and strikes off the members that
//! each one lets phase two finish within the bound.

use super::cosets::Coset;
use super::order::Order;
use super::phase_two::PhaseTwo;
use super::tables::Tables;
use super::walk::{Arrival, BATCH, Walk};
use crate::{Control, Error, Result};

/// About how many times more nodes a walk takes with one more unit of slack.
const GROWTH: u64 = 12;
/// Cosets share a walk until it has about this many nodes; more would only spill from the cache.
const BATCH_NODES: u64 = 60_000;
/// No walk is expected to take more nodes, which bounds its memory.
const MAX_NODES: u64 = 50_000_000;

/// What the cover left of a coset.
pub(super) struct Remainder {
    pub coset: Coset,
    /// The members that no solution finished; `None` is all of them, before the first solution.
    members: Option<Vec<Order>>,
    /// No longer phase-one solution was used.
    pub longest: u32,
    /// The nodes of the last walk.
    effort: u64,
}

/// Covers cosets of one depth. A coset is given up when its next walk would take more than
/// `patience` nodes for each member left.
pub(super) fn cover(
    tables: &Tables,
    cosets: &[Coset],
    depth: u32,
    bound: u32,
    patience: u64,
    control: &Control,
) -> Result<Vec<Remainder>> {
    let untouched = |&coset| Remainder { coset, members: None, longest: 0, effort: 0 };
    let mut remainders: Vec<Remainder> = cosets.iter().map(untouched).collect();
    let mut walk = Walk::new(tables.terrain.view(), control);
    let mut open: Vec<&mut Remainder> = remainders.iter_mut().collect();
    let mut slack = 0;
    while !open.is_empty() {
        let mut rest = &mut open[..];
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at_mut(batch_size(rest));
            let cosets: Vec<Coset> = batch.iter().map(|remainder| remainder.coset).collect();
            walk.run(&cosets, depth, slack, |arrival| batch[arrival.index].strike(&tables.two, arrival, bound))?;
            batch.iter_mut().zip(walk.effort).for_each(|(remainder, effort)| remainder.effort = effort);
        }
        slack += 1;
        let within_bound = depth + 2 * slack as u32 <= bound;
        open.retain(|remainder| within_bound && remainder.deserves_more(patience));
    }
    Ok(remainders)
}

fn batch_size(open: &[&mut Remainder]) -> usize {
    let mut nodes = 0;
    let fits = |remainder: &&&mut Remainder| {
        nodes += GROWTH * remainder.effort;
        nodes <= BATCH_NODES
    };
    open.iter().take(BATCH).take_while(fits).count().max(1)
}

impl Remainder {
    /// The members that are left. Only a faulty table leaves a coset with no solution at all.
    pub fn members(&self) -> Result<&[Order]> {
        let fault =
            || Error::damaged("the phase-one table", format!("coset {} has no solution of its depth", self.coset.0));
        self.members.as_deref().ok_or_else(fault)
    }

    fn deserves_more(&self, patience: u64) -> bool {
        let left = self.members.as_ref().map_or(0, Vec::len) as u64;
        GROWTH * self.effort < (left * patience).min(MAX_NODES)
    }

    fn strike(&mut self, two: &PhaseTwo, arrival: Arrival, bound: u32) {
        let spare = bound.checked_sub(arrival.length);
        match (&mut self.members, spare) {
            (None, _) => {
                let undo = arrival.moves.inverse();
                let unfinished = two.unfinished(arrival.blank, spare);
                self.members = Some(unfinished.iter().map(|order| order.then(undo)).collect());
            }
            (Some(members), Some(spare)) if !members.is_empty() => {
                let unfinished = two.unfinished_set(arrival.blank, spare);
                let mut kept = 0;
                for i in 0..members.len() {
                    let key = members[i].key_after(arrival.moves) as usize;
                    members[kept] = members[i];
                    kept += (unfinished[key / 64] >> (key % 64) & 1) as usize;
                }
                members.truncate(kept);
                if kept == 0 {
                    members.shrink_to_fit();
                }
            }
            _ => return,
        }
        self.longest = self.longest.max(arrival.length);
    }
}
