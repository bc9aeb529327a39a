//! How much slack each dive holds in reserve.
//!
//! Most of an iteration's nodes have spent all their slack early, with far to go. A shortest solution spends its slack
//! about evenly along the way. So a dive gives the slack out at a steady rate, and each later dive starts to sooner.

use crate::{
    Result,
    tiles::ida::{
        engine::Engine,
        worker::{Reserve, Root},
    },
};

/// The part of a solution's length over which the slack is given out.
const SPREAD: f64 = 0.7;
/// The share of a large iteration that each dive before it searches. Shards must agree on the number of dives, so
/// that is part of the job format.
const SHARES: [f64; 4] = [0.00125, 0.005, 0.02, 0.08];
/// Where wide beams have missed, there is seldom a solution, so the dives are this much smaller.
const AFTER_BEAMS: f64 = 0.25;
pub(super) const SPLIT_DIVES: u8 = SHARES.len() as u8;
/// Where there is no sample to go by: the slack that each dive holds with [`SPREAD`] of the moves left.
const HELD: [f64; 4] = [2.4, 1.7, 1.0, 0.3];
/// A small iteration has only the last of those.
const QUICK_DIVES: usize = 2;

/// The reserve of a dive before a small iteration, if there is one of this number.
pub(super) fn quick(root: &Root, bound: u32, number: usize) -> Option<Reserve> {
    let held = HELD[HELD.len() - QUICK_DIVES..].get(number)?;
    Some(holding(root, bound, *held)).filter(|reserve| reserve.at(bound) > 0)
}

/// The reserves of the dives before a large iteration. The one before had about `nodes`, and wide beams may have missed.
pub(super) fn split(
    engine: &Engine,
    root: &Root,
    bound: u32,
    (nodes, follows_beams): (f64, bool),
) -> Result<[Reserve; SHARES.len()]> {
    let unsampled = HELD.map(|held| holding(root, bound, held));
    if engine.tables_of_bits().is_none() {
        return Ok(unsampled);
    }
    let sizes = engine.sample(&root.labels, bound, nodes)?.dive_sizes(unsampled[0]);
    Ok(SHARES.map(|share| {
        let share = if follows_beams { share * AFTER_BEAMS } else { share };
        let too_large = sizes.partition_point(|&size| size <= share * sizes[sizes.len() - 1]);
        Reserve { free_moves: too_large.saturating_sub(1) as u8, ..unsampled[0] }
    }))
}

fn holding(root: &Root, bound: u32, held: f64) -> Reserve {
    let (slack, spread) = ((bound - root.estimate) / 2, SPREAD * f64::from(bound));
    let stretch = (spread / f64::from(slack.max(1))).round();
    // The casts saturate. On boards that large, a poorer dive only costs time.
    let free_moves = (spread - held * stretch).round() as u8;
    Reserve { free_moves, stretch: stretch as u8, most: slack.min(u8::MAX.into()) as u8 }
}
