//! A large iteration in the cheaper direction, with beams and dives before it.

use super::{
    beam, dive,
    side::{GROWTH, Side, sides},
};
use crate::{
    Result,
    tiles::ida::{
        engine::Engine,
        round::{Direction, Pass},
        split::Share,
        state::SearchState,
        worker::Reserve,
    },
};

/// Searches this shard's part of the dives and the iteration at `bound`, and then of the dives at the next bound.
///
/// Those go with this iteration since they use its partitions: to choose better ones would cost more than most dives do.
pub(crate) fn split_iteration(
    engine: &Engine,
    labels: &[u32],
    state: &mut SearchState,
    (bound, within): (u32, Option<u32>),
    share: Share,
) -> Result<()> {
    let needs = |state: &SearchState, bound, pass| {
        !state.is_decided(within)
            && within.is_none_or(|limit| bound <= limit)
            && state.needs(bound, pass, share.shard)
            && share.monitor.check().is_ok()
    };
    let needs_dive = |state: &SearchState, bound, number| needs(state, bound, Pass::Dive(number, Direction::Forward));
    let needs_dives =
        |state: &SearchState, bound| (0..dive::SPLIT_DIVES).any(|number| needs_dive(state, bound, number));
    let dives = |state: &mut SearchState, sides: &[Side], bound| {
        let Some(side) = choose(sides, state, bound) else { return Ok(()) };
        let beams = beam::widths(engine, bound, GROWTH * side.nodes, share.shard);
        for &(number, width) in &beams {
            if needs(state, bound, Pass::Beam(number)) {
                beam::search(engine, labels, state, (bound, number, width), share)?;
            }
        }
        let reserves = dive::split(side.engine(), &side.root, bound, (side.nodes, beams.len() >= beam::MANY))?;
        for (number, reserve) in (0..).zip(reserves) {
            if needs_dive(state, bound, number) {
                side.search(state, (bound, Pass::Dive(number, side.direction())), reserve, share)?;
            }
        }
        Ok(())
    };
    if needs_dives(state, bound) {
        let sides = sides(engine, labels, state, bound.saturating_sub(2), share.shard)?;
        dives(state, &sides, bound)?;
    }
    if !needs(state, bound, Pass::Any(Direction::Forward)) {
        return Ok(());
    }
    let sides = sides(engine, labels, state, bound, share.shard)?;
    if let Some(side) = choose(&sides, state, bound).filter(|_| share.monitor.check().is_ok()) {
        let has_begun = |side: &&Side| state.rounds.contains_key(&(bound, Pass::Any(side.direction())));
        // Work that was saved with other tables, or by shards, is not thrown away.
        let side = sides.iter().find(has_begun).unwrap_or(side);
        side.search(state, (bound, Pass::Any(side.direction())), Reserve::NONE, share)?;
    }
    if state.lower_bound > bound {
        share.monitor.save(&|| state.proved())?;
    }
    if needs_dives(state, bound + 2) { dives(state, &sides, bound + 2) } else { Ok(()) }
}

/// The cheapest side, unless the estimate from either end rules out the bound.
fn choose<'a, 'b>(sides: &'a [Side<'b>], state: &mut SearchState, bound: u32) -> Option<&'a Side<'b>> {
    let estimate = sides.iter().map(|side| side.root.estimate).max()?;
    state.raise(estimate);
    sides.first().filter(|_| estimate <= bound)
}
