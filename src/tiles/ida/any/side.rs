//! The two ends that a board can be searched from, each with the partitions that suit one iteration.

use super::backward::Reversal;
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

/// About what an iteration takes, over the one before.
pub(super) const GROWTH: f64 = 8.0;
/// A first choice of partitions takes the effort that is due to an iteration this many times smaller.
const FIRST_CHOICE: f64 = 25.0;
/// A side that then looks this many times slower than the other gets no second choice.
const OUTPACED: f64 = 1.6;

pub(super) struct Side<'a> {
    base: &'a Engine,
    /// In place of `base`.
    own: Option<Engine>,
    pub root: Arc<Root>,
    reversal: Option<Reversal>,
    /// The iteration's nodes and its time, as a sample predicts them. They are 0 without tables of bits.
    pub nodes: f64,
    time: f64,
}

impl<'a> Side<'a> {
    fn new(base: &'a Engine, own: Option<Engine>, labels: &[u32], reversal: Option<Reversal>) -> Result<Self> {
        let root = own.as_ref().unwrap_or(base).root(reversal.as_ref().map_or(labels, |reversal| &reversal.labels))?;
        Ok(Self { base, own, root, reversal, nodes: 0.0, time: 0.0 })
    }

    /// Chooses the partitions, with the effort that an iteration of `nodes` is worth, and predicts its cost.
    fn repartition(&mut self, bound: u32, nodes: f64) -> Result<()> {
        if let Some(engine) = self.engine().repartitioned_for(&self.root.labels, bound, nodes)? {
            (self.root, self.own) = (engine.root(&self.root.labels)?, Some(engine));
        }
        (self.nodes, self.time) = self.engine().predicted_cost(&self.root.labels, bound, nodes)?;
        Ok(())
    }

    pub(super) fn engine(&self) -> &Engine {
        self.own.as_ref().unwrap_or(self.base)
    }

    pub(super) fn direction(&self) -> Direction {
        if self.reversal.is_some() { Direction::Backward } else { Direction::Forward }
    }

    pub(super) fn search(
        &self,
        state: &mut SearchState,
        key: (u32, Pass),
        reserve: Reserve,
        share: Share,
    ) -> Result<()> {
        let forward = |path: Path| self.reversal.as_ref().map(|reversal| reversal.forward(&path)).unwrap_or(path);
        let tree = Tree { engine: self.engine(), root: self.root.clone(), reserve, forward: &forward };
        split_pass(tree, state, key, share)
    }
}

/// The sides that this process can search from, the cheapest at `bound` first.
pub(super) fn sides<'a>(
    engine: &'a Engine,
    labels: &[u32],
    state: &SearchState,
    bound: u32,
    shard: Shard,
) -> Result<Vec<Side<'a>>> {
    let mut sides = vec![Side::new(engine, None, labels, None)?];
    if engine.tables_of_bits().is_none() {
        return Ok(sides);
    }
    // Shards may hold different tables. They could not agree on a direction, and must all search the same tree.
    let reversal = Reversal::new(engine.size, engine.home, labels);
    if let Some(backward) = (shard == Shard::WHOLE).then(|| engine.rehomed(reversal.home)).flatten() {
        let backward = backward.with_strongest_partitions(&reversal.labels)?.unwrap_or(backward);
        sides.push(Side::new(engine, Some(backward), labels, Some(reversal))?);
    }
    // A pilot sample often misses most of a tree, and the iteration before does not.
    let nodes = match state.iterations.iter().find(|iteration| iteration.0 + 2 == bound) {
        Some(before) => GROWTH * before.1.generated as f64,
        None => engine.pilot_nodes(labels, bound)?,
    };
    // The second choice is made on a sample that the first one guides, and so has more of the nodes that matter.
    for nodes in [nodes / FIRST_CHOICE, nodes] {
        let least = sides[0].time;
        for side in sides.iter_mut().filter(|side| side.time <= OUTPACED * least) {
            side.repartition(bound, nodes)?;
        }
        sides.sort_by(|a, b| a.time.total_cmp(&b.time));
    }
    Ok(sides)
}
