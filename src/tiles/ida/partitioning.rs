//! Dynamic partitioning: chooses the partitions for one iteration on one board, from all that the loaded tables can form.
//!
//! Which partition prunes best depends on where the tiles are, far more than on the partition. So a large iteration is
//! sampled first, and each candidate is tried on the sample. The choice changes the work, never the answer.

use super::{batched::MOST_VECTOR_VIEWS, engine::Engine, sample::Sample};
use crate::{
    Result,
    tiles::pdb::{Part, cells_of},
};
use bitvec::vec::BitVec;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The nodes a depth in the sample that only sizes up the iteration.
const PILOT_WIDTH: f64 = 16.0;
/// A wider sample would choose little better, and keep a signal waiting.
const WIDEST: f64 = 2000.0;
/// The nodes that carry a thinned sample's weight, for each unit of its width.
const THINNED: f64 = 8.0;
/// With their ancestors, a thinned sample has up to this many times as many.
const WITH_ANCESTORS: f64 = 6.0;
/// What a node takes while a sample is drawn.
const NODE_BYTES: f64 = 48.0;

// Costs, in units of a generated node. They are constants, not timings, so that a run is repeatable.
/// Of drawing a sample and of reading one pattern on it, for each unit of its width.
const DRAWING: f64 = 1000.0;
const READING: f64 = 15.0;
/// Choosing on a sample of width w leaves a search about `1 + ERROR / w` times the best.
const ERROR: f64 = 40.0;
/// About what the choice divides a search by.
const GAIN: f64 = 2.5;
/// Balances the cost of a sample that only measures a tree against that of a wrong measure.
const NODES_PER_SQUARED_WIDTH: f64 = 400.0;
/// A thorough [choice](choose) takes a few times as long, and gains about a tenth.
const NODES_WORTH_THOROUGHNESS: f64 = 5e7;
/// A node's time is about this plus its number of partitions.
const FIXED_COST: f64 = 1.5;

impl Engine {
    /// An engine with the partitions that suit this iteration, if there is a choice and the iteration is worth the wait.
    pub(crate) fn repartitioned(&self, labels: &[u32], bound: u32) -> Result<Option<Self>> {
        if self.tables_of_bits().is_none_or(|(tables, _)| tables.pool().is_none()) {
            return Ok(None);
        }
        self.repartitioned_for(labels, bound, self.pilot_nodes(labels, bound)? / GAIN)
    }

    /// The same, with the effort that is due to an iteration which will take about `nodes`. The engine keeps its pool.
    pub(super) fn repartitioned_for(&self, labels: &[u32], bound: u32, nodes: f64) -> Result<Option<Self>> {
        let Some((tables, _)) = self.tables_of_bits() else { return Ok(None) };
        // A sample keeps its values in bytes.
        let Some(pool) = tables.pool().filter(|_| bound < u8::MAX.into()) else { return Ok(None) };
        let mut rng = ChaCha8Rng::seed_from_u64(bound.into());
        let cost = DRAWING + READING * pool.parts.len() as f64;
        // A kept node has a byte for each pattern and a bit for each partition.
        let kept_bytes = pool.parts.len() + pool.partitions.len() / 8;
        let bytes = f64::from(bound) * NODE_BYTES + THINNED * WITH_ANCESTORS * kept_bytes as f64;
        let width = (nodes * ERROR / cost).sqrt().min(WIDEST).min(self.spare_bytes as f64 / bytes);
        if width * cost > nodes * GAIN / 4.0 || width < 1.0 {
            return Ok(None);
        }
        let sample = Sample::draw(self, labels, bound, (width, true), &mut rng)?.thinned(THINNED * width, &mut rng);
        let values =
            pool.parts.par_iter().map(|part| sample.values(part, tables.table(part))).collect::<Result<Vec<_>>>()?;
        let chosen = choose(&pool.partitions, &values, &sample, nodes >= NODES_WORTH_THOROUGHNESS);
        Ok((!chosen.is_empty()).then(|| self.with_tables(tables.led_by(&chosen))))
    }

    /// An engine with the same pool, led by the partition that rates this board highest and the best that shares no
    /// pattern with it. It guides the samples where no partition was tuned for the goal.
    pub(super) fn with_strongest_partitions(&self, labels: &[u32]) -> Result<Option<Self>> {
        let Some((tables, pool)) = self.tables_of_bits().and_then(|(tables, _)| Some((tables, tables.pool()?))) else {
            return Ok(None);
        };
        let blank = self.root(labels)?.blank;
        let value = |part| Part::read(part, tables.table(part), labels, blank).map(|(_, value)| value);
        let values = pool.parts.par_iter().map(value).collect::<Result<Vec<u32>>>()?;
        let strongest = |beside: &[usize]| {
            let unlike =
                pool.partitions.iter().enumerate().filter(|(_, own)| !own.iter().any(|at| beside.contains(at)));
            unlike.max_by_key(|(_, own)| own.iter().map(|&at| values[at]).sum::<u32>())
        };
        Ok(strongest(&[]).map(|(first, parts)| {
            let chosen: Vec<usize> = [first].into_iter().chain(strongest(parts).map(|(second, _)| second)).collect();
            self.with_tables(tables.led_by(&chosen))
        }))
    }

    /// An iteration's generated nodes, very roughly. Only for tables of bits, as are the next two.
    pub(super) fn pilot_nodes(&self, labels: &[u32], bound: u32) -> Result<f64> {
        Ok(self.sample(labels, bound, 0.0)?.total().generated as f64)
    }

    /// An iteration's generated nodes, and its time in units that only serve to compare engines.
    pub(super) fn predicted_cost(&self, labels: &[u32], bound: u32, nodes: f64) -> Result<(f64, f64)> {
        let views = self.tables_of_bits().map_or(0, |(tables, _)| tables.plan().views());
        let nodes = self.sample(labels, bound, nodes)?.total().generated as f64;
        Ok((nodes, nodes * (FIXED_COST + views as f64)))
    }

    /// A sample of an iteration, as wide as a search of about `nodes` is worth.
    pub(super) fn sample(&self, labels: &[u32], bound: u32, nodes: f64) -> Result<Sample> {
        let fitting = self.spare_bytes as f64 / (f64::from(bound) * NODE_BYTES);
        let width = (nodes / NODES_PER_SQUARED_WIDTH).sqrt().min(WIDEST).min(fitting).max(PILOT_WIDTH);
        // Not the sample that chose the partitions, which flatters them.
        Sample::draw(self, labels, bound, (width, false), &mut ChaCha8Rng::seed_from_u64(!u64::from(bound)))
    }
}

/// Adds the partition that prunes most until one more would cost more time than it saves, and reconsiders each once.
///
/// A thorough choice reconsiders them after each addition, and looks one past an addition that did not pay.
fn choose(partitions: &[Vec<usize>], values: &[Vec<u8>], sample: &Sample, is_thorough: bool) -> Vec<usize> {
    let expands = |parts: &Vec<usize>| sample.expanded(&sample.sums(parts.iter().map(|&part| &values[part])));
    let expanded: Vec<BitVec<u64>> = partitions.par_iter().map(expands).collect();
    let weights = sample.generated_by_node();
    // The best partition to add to these, and the nodes that are then left.
    let best_with = |others: &[usize]| {
        let mut left = BitVec::<u64>::repeat(true, sample.len().next_multiple_of(64));
        others.iter().for_each(|&other| left &= &expanded[other]);
        let nodes = |kept: &BitVec<u64>| {
            let words = kept.as_raw_slice().iter().zip(left.as_raw_slice()).zip(weights.chunks(64));
            words.map(|((kept, left), weights)| cells_of(kept & left).map(|at| weights[at]).sum::<f32>()).sum::<f32>()
        };
        // A partition that prunes the root has no slack to count down from.
        let rated =
            expanded.par_iter().enumerate().filter(|(_, kept)| kept[0]).map(|(at, kept)| (at, f64::from(nodes(kept))));
        rated.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
    };
    // Replaces each partition in turn by the best one for the others, and gives the nodes that are then left.
    let reconsider = |chosen: &mut Vec<usize>| {
        let mut nodes = f64::INFINITY;
        for _ in 0..chosen.len() {
            chosen.remove(0);
            chosen.extend(best_with(chosen).inspect(|best| nodes = best.1).map(|(best, _)| best));
        }
        nodes
    };
    let (mut chosen, mut best, mut least_time) = (Vec::new(), Vec::new(), f64::INFINITY);
    while chosen.len() < MOST_VECTOR_VIEWS.min(best.len() + 1 + usize::from(is_thorough)) {
        let Some((next, nodes)) = best_with(&chosen) else { break };
        chosen.push(next);
        let nodes = if is_thorough && chosen.len() > 1 { reconsider(&mut chosen) } else { nodes };
        let time = nodes * (FIXED_COST + chosen.len() as f64);
        if time < least_time {
            (best, least_time) = (chosen.clone(), time);
        }
    }
    reconsider(&mut best);
    best
}
