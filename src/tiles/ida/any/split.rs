//! A large iteration in the cheaper direction, with dives before it.

use super::{backward::Reversal, dive};
use crate::{
    Result,
    runtime::job::Shard,
    tiles::ida::{
        engine::Engine,
        round::{Direction, Pass},
        slice::Path,
        split::{Share, Tree, split_pass},
        state::SearchState,
        worker::{Reserve, Root},
    },
};
use std::sync::Arc;

/// A backward tree that looks this many times larger at first sight is not looked at again.
const HOPELESS: f64 = 10.0;
/// About what an iteration takes before its partitions are chosen, over what the one before took after.
const GROWTH: f64 = 10.0;

/// A board seen from one end, with the partitions that suit one iteration.
struct Side<'a> {
    base: &'a Engine,
    /// In place of `base`.
    own: Option<Engine>,
    root: Arc<Root>,
    reversal: Option<Reversal>,
    /// A rough size of that iteration, which says how much sampling is worth.
    nodes: f64,
}

impl<'a> Side<'a> {
    fn new(
        (base, own): (&'a Engine, Option<Engine>),
        (labels, reversal): (&[u32], Option<Reversal>),
        bound: u32,
        nodes: f64,
    ) -> Result<Self> {
        let labels = reversal.as_ref().map_or(labels, |reversal| &reversal.labels);
        let own = own.as_ref().unwrap_or(base).repartitioned_for(labels, bound, Some(nodes))?.or(own);
        Ok(Self { root: own.as_ref().unwrap_or(base).root(labels)?, base, own, reversal, nodes })
    }

    fn engine(&self) -> &Engine {
        self.own.as_ref().unwrap_or(self.base)
    }

    fn direction(&self) -> Direction {
        if self.reversal.is_some() { Direction::Backward } else { Direction::Forward }
    }

    fn search(&self, state: &mut SearchState, key: (u32, Pass), reserve: Reserve, share: Share) -> Result<()> {
        let forward = |path: Path| self.reversal.as_ref().map(|reversal| reversal.forward(&path)).unwrap_or(path);
        let tree = Tree { engine: self.engine(), root: self.root.clone(), reserve, forward: &forward };
        split_pass(tree, state, key, share)
    }
}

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
        for (number, reserve) in (0..).zip(dive::split(side.engine(), &side.root, bound, side.nodes)?) {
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

/// The sides that this process can search from, the cheapest at `bound` first.
fn sides<'a>(
    engine: &'a Engine,
    labels: &[u32],
    state: &SearchState,
    bound: u32,
    shard: Shard,
) -> Result<Vec<Side<'a>>> {
    let forward = |nodes| Side::new((engine, None), (labels, None), bound, nodes);
    if engine.tables_of_bits().is_none() {
        return Ok(vec![forward(0.0)?]);
    }
    let (nodes, reversal) = (engine.pilot_nodes(labels, bound)?, Reversal::new(engine.size, engine.home, labels));
    // Shards may hold different tables. They could not agree on a direction, and must all search the same tree.
    if shard != Shard::WHOLE {
        return Ok(vec![forward(nodes)?]);
    }
    // A pilot sample often misses most of a tree, and the iteration before does not.
    let before = state.iterations.iter().find(|iteration| iteration.0 + 2 == bound);
    let least = before.map_or(0.0, |before| GROWTH * before.1.generated as f64);
    let nodes = nodes.max(least);
    let Some(backward) = engine.rehomed(reversal.home) else { return Ok(vec![forward(nodes)?]) };
    let backward = backward.with_strongest_partitions(&reversal.labels)?.unwrap_or(backward);
    let backward_nodes = backward.pilot_nodes(&reversal.labels, bound)?;
    if backward_nodes > HOPELESS * nodes {
        return Ok(vec![forward(nodes)?]);
    }
    let nodes = nodes.min(backward_nodes).max(least);
    let mut sides = vec![forward(nodes)?, Side::new((engine, Some(backward)), (labels, Some(reversal)), bound, nodes)?];
    let time = |side: &Side| side.engine().predicted_time(&side.root.labels, bound, nodes);
    if time(&sides[1])? < time(&sides[0])? {
        sides.reverse();
    }
    Ok(sides)
}

/// The cheapest side, unless the estimate from either end rules out the bound.
fn choose<'a, 'b>(sides: &'a [Side<'b>], state: &mut SearchState, bound: u32) -> Option<&'a Side<'b>> {
    let estimate = sides.iter().map(|side| side.root.estimate).max()?;
    state.raise(estimate);
    sides.first().filter(|_| estimate <= bound)
}
