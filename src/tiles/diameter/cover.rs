//! Covers cosets: lists phase-one solutions by rising length, and strikes off the members that
//! each one lets phase two finish within the bound.

use super::{
    cosets::Coset,
    order::{MAX_SLOTS, Order},
    paths,
    phase_two::PhaseTwo,
    tables::Tables,
    walk::{Arrival, BATCH, Reach, Walk},
};
use crate::{Control, Error, Result, runtime::cpu};

/// About how many times more nodes each walk of a coset takes than the last.
const GROWTH: u64 = 12;
/// Cosets share a walk until it has about this many nodes; more would only spill from the cache.
const BATCH_NODES: u64 = 60_000;
/// No walk is expected to take more nodes, which bounds its memory.
pub(super) const MAX_NODES: u64 = 50_000_000;
/// The walks for a large split, as slack and width. Its cosets have too many solutions to list them all.
const THINNED_WALKS: [(usize, usize); 5] = [(0, 8), (0, 128), (1, 1024), (2, 8192), (3, 65_536)];
/// A list of members that takes long enough to strike for a stop to be worth asking about.
const LONG_LIST: usize = 1 << 15;

pub(super) struct Cover<'a, O> {
    pub tables: &'a Tables<O>,
    pub bound: u32,
    /// A coset is given up when its next walk would take more nodes than this for each member left.
    pub patience: u64,
    pub keeps_paths: bool,
    pub control: &'a Control,
}

/// What the cover left of a coset.
pub(super) struct Remainder<O> {
    pub coset: Coset,
    /// The members that no solution finished; `None` is all of them, before the first solution.
    members: Option<Vec<O>>,
    /// No longer phase-one solution was used.
    pub longest: u32,
    /// The solutions that struck a member off, as a certificate has them.
    pub paths: Vec<u8>,
    /// The nodes of the last walk.
    effort: u64,
}

impl<O: Order> Cover<'_, O> {
    /// Covers cosets of one depth.
    pub fn run(&self, cosets: &[Coset], depth: u32) -> Result<Vec<Remainder<O>>> {
        let untouched = |&coset| Remainder { coset, members: None, longest: 0, paths: Vec::new(), effort: 0 };
        let mut remainders: Vec<Remainder<O>> = cosets.iter().map(untouched).collect();
        let mut walk = Walk::new(self.tables.moves.view(), self.keeps_paths, self.control);
        let mut open: Vec<&mut Remainder<O>> = remainders.iter_mut().collect();
        for reach in (0..).map_while(|turn| self.reach(turn)) {
            if open.is_empty() || reach.slack > 0 && depth + 2 * reach.slack as u32 > self.bound {
                break;
            }
            let mut rest = &mut open[..];
            while !rest.is_empty() {
                let batch;
                (batch, rest) = rest.split_at_mut(batch_size(rest));
                let cosets: Vec<Coset> = batch.iter().map(|remainder| remainder.coset).collect();
                walk.run(&cosets, depth, reach, |arrival, links| {
                    let remainder = &mut batch[arrival.index];
                    if let (true, Some(links)) = (remainder.strike(&self.tables.two, arrival, self.bound), links) {
                        paths::push_path(&mut remainder.paths, &links.directions(arrival));
                    }
                    if remainder.left() > LONG_LIST { self.control.check() } else { Ok(()) }
                })?;
                batch.iter_mut().zip(walk.effort).for_each(|(remainder, effort)| remainder.effort = effort);
            }
            let worth = |remainder: &Remainder<O>| (remainder.left() as u64 * self.patience).min(MAX_NODES);
            open.retain(|remainder| GROWTH * remainder.effort < worth(remainder));
        }
        Ok(remainders)
    }

    /// Strikes off the members that a whole solution of one of them serves too, up to where it has the fringe home for
    /// good. `directions` solves a member within the bound.
    pub fn strike_with(&self, remainder: &mut Remainder<O>, directions: &[u8]) {
        let moves = self.tables.moves.view();
        let mut node = moves.root(0, remainder.coset, O::IDENTITY);
        let mut home = None;
        for length in 0..=directions.len() {
            let here = moves.entry(node).map(|blank| Arrival::new(length as u32, blank, node.order()));
            home = here.and(home.or(here));
            node = directions.get(length).map_or(node, |&direction| moves.child(node.with_low_bits(direction.into())));
        }
        let arrival = home.expect("a solution brings the fringe home");
        if remainder.strike(&self.tables.two, &arrival, self.bound) && self.keeps_paths {
            paths::push_path(&mut remainder.paths, &directions[..arrival.length as usize]);
        }
    }

    fn reach(&self, turn: usize) -> Option<Reach> {
        let (slack, width) =
            if self.tables.cosets.split.is_large { *THINNED_WALKS.get(turn)? } else { (turn, usize::MAX) };
        Some(Reach { slack, width })
    }
}

fn batch_size<O>(open: &[&mut Remainder<O>]) -> usize {
    let mut nodes = 0;
    let fits = |remainder: &&&mut Remainder<O>| {
        nodes += GROWTH * remainder.effort;
        nodes <= BATCH_NODES
    };
    open.iter().take(BATCH).take_while(fits).count().max(1)
}

impl<O: Order> Remainder<O> {
    /// The members that are left. Only a faulty table leaves a coset with no solution at all.
    pub fn members(&self) -> Result<&[O]> {
        let fault =
            || Error::damaged("the phase-one table", format!("coset {} has no solution of its depth", self.coset.0));
        self.members.as_deref().ok_or_else(fault)
    }

    fn left(&self) -> usize {
        self.members.as_ref().map_or(0, Vec::len)
    }

    /// Says whether the solution was of any use.
    fn strike(&mut self, two: &PhaseTwo<O>, arrival: &Arrival<O>, bound: u32) -> bool {
        let (too_many, before) = ((bound + 1).saturating_sub(arrival.length), self.members.as_ref().map(Vec::len));
        if before.is_some_and(|count| count == 0 || too_many == 0) {
            return false;
        }
        cpu::accelerated(
            cpu::level(),
            #[inline(always)]
            || match &mut self.members {
                Some(members) => keep_unfinished(members, two, arrival, too_many),
                None => {
                    let (undo, members) = (arrival.moves.inverse().slots(), self.members.insert(Vec::new()));
                    for orders in two.at_least(arrival.blank, too_many) {
                        members.extend(orders.iter().map(|order| O::from_slots(|slot| order.get(undo[slot]))));
                    }
                }
            },
        );
        self.longest = self.longest.max(arrival.length);
        before != Some(self.left())
    }
}

/// Keeps the members that, after the arrival's moves, need `moves` moves or more.
#[inline(always)]
fn keep_unfinished<O: Order>(members: &mut Vec<O>, two: &PhaseTwo<O>, arrival: &Arrival<O>, moves: u32) {
    let (sources, tiles, mut kept): ([usize; MAX_SLOTS], _, _) = (arrival.moves.slots(), two.tiles, 0);
    if let Some(unfinished) = two.set_at_least(arrival.blank, moves) {
        // The loop has no branch on a bit, so it reads the set's words directly.
        let (words, mut keys) = (unfinished.as_raw_slice(), [0; 64]);
        for start in (0..members.len()).step_by(keys.len()) {
            let count = keys.len().min(members.len() - start);
            for (key, member) in keys.iter_mut().zip(&members[start..]) {
                *key = O::key_of(|slot| member.get(sources[slot]), tiles) as u32;
            }
            for (at, &key) in (start..).zip(&keys[..count]) {
                members[kept] = members[at];
                kept += (words[key as usize / 32] >> (key % 32) & 1) as usize;
            }
        }
    }
    members.truncate(kept);
    if kept == 0 {
        members.shrink_to_fit();
    }
}
