//! Finds a distant position, which gives the lower bound and so the bound for the pass.
//!
//! Bounds fall from what the tables alone prove. At each, the likeliest members of the deepest
//! cosets are tried, until one cannot be solved within it. A probe that misses the antipodes costs
//! time, not truth: the pass then runs with a lower bound, and finds them itself.

use super::{
    cosets::Coset, cover::Cover, order::Order, pass::Settle, puzzle::Solved, split::Cells, tables::Tables, workers,
};
use crate::{Control, Error, Result, runtime::job::Progress};
use rayon::prelude::*;
use std::cmp::Reverse;

/// The most cosets, and then positions, that are tried at one bound.
const COSETS: usize = 512;
const CANDIDATES: usize = 512;
/// This cover only has to thin the candidates out, so it gives up this many times sooner than the pass.
const HASTE: u64 = 12;

/// How far a position looks, given its coset's depth.
pub(super) type Score<'a> = dyn Fn(u32, &[u8]) -> u32 + Sync + 'a;

/// A position with an optimal solution.
pub(super) fn probe<O: Order>(tables: &Tables<O>, score: &Score, settle: &Settle, control: &Control) -> Result<Solved> {
    let deepest = [0, 1].map(|parity| deepest_cosets(tables, parity));
    for bound in (0..tables.one.deepest() + tables.two.longest).rev() {
        let detail = format!("trying for more than {bound} moves");
        control.report(Progress { detail, ..Progress::new("seeking a distant position", 0, 0) });
        let candidates = candidates(tables, score, &deepest[bound as usize % 2], bound, control)?;
        let beyond = |position: &Cells| Ok(Some(settle(position, bound)?).filter(|solved| solved.length() > bound));
        if let Some(found) = workers::find_first(&candidates, beyond)? {
            return Ok(found);
        }
    }
    Err(Error::damaged("the phase-one table", "it leads to no position but the goal"))
}

/// The deepest layer of one parity, and as many whole layers below it as fit; each coset with its depth.
fn deepest_cosets(tables: &Tables<impl Order>, parity: u32) -> Vec<(u32, Coset)> {
    let mut chosen = Vec::new();
    for depth in (0..=tables.one.deepest()).rev().filter(|depth| depth % 2 == parity) {
        let mut layer = tables.one.layer(&tables.cosets, depth);
        layer.retain(|&coset| tables.cosets.stands_for_itself(coset));
        if !chosen.is_empty() && chosen.len() + layer.len() > COSETS {
            break;
        }
        chosen.extend(layer.into_iter().take(COSETS).map(|coset| (depth, coset)));
    }
    chosen
}

/// The members that a short cover leaves, those that look farthest first.
fn candidates<O: Order>(
    tables: &Tables<O>,
    score: &Score,
    cosets: &[(u32, Coset)],
    bound: u32,
    control: &Control,
) -> Result<Vec<Cells>> {
    let best = |mut scored: Vec<(Reverse<u32>, Cells)>| {
        scored.sort_unstable();
        scored.truncate(CANDIDATES);
        scored
    };
    let cover = Cover { tables, bound, patience: tables.patience() / HASTE, keeps_paths: false, control };
    let leftovers = |&(depth, coset): &(u32, Coset)| {
        let remainder = cover.run(&[coset], depth)?.remove(0);
        let positions = remainder.members()?.iter().map(|&member| tables.cosets.position(coset, member));
        Ok(best(positions.map(|position| (Reverse(score(depth, &position)), position)).collect()))
    };
    let open = cosets.par_iter().filter(|(depth, _)| depth + tables.two.longest > bound);
    let scored = open.map(leftovers).collect::<Result<Vec<_>>>()?.concat();
    Ok(best(scored).into_iter().map(|(_, position)| position).collect())
}
