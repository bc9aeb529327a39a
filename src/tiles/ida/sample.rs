//! A weighted sample of one iteration's tree, from which any consistent heuristic's node count can be predicted.
//!
//! This is stratified sampling (Knuth 1975; Chen 1992), a depth at a time. A child is kept with a probability that grows with
//! the subtree that a *guide* heuristic expects below it, and its weight is divided by that probability, so the estimates
//! are unbiased. A consistent heuristic expands a node exactly when the node itself is within the bound, whatever
//! the path to it. So a sample that also keeps some of what the guide prunes serves other heuristics too.

use super::{automaton::Edge, engine::Engine, heuristics::pattern_after, slice::Counts, worker::Reserve};
use crate::{
    Move, Result,
    runtime::cpu,
    tiles::pdb::{Part, Table, Word},
};
use bitvec::vec::BitVec;
use rand::{Rng, RngExt};

/// About how much a subtree grows when its bound rises by two.
const GROWTH: f64 = 5.0;
/// How much less likely a node is to be kept for every two moves by which the guide prunes it.
const FADING: f64 = 16.0;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    from: u8,
    to: u8,
    /// Under the guide, or 0 if that prunes it.
    slack: u8,
}

pub(crate) struct Sample {
    labels: Vec<u32>,
    blank: usize,
    /// The root first, and each node after its parent.
    nodes: Vec<Node>,
    /// For each depth, one past its last node.
    layer_ends: Vec<usize>,
    /// For each node, the moves that the bound leaves it, up to 255.
    remaining: Vec<u8>,
    /// For each node, the nodes that it stands for.
    weights: Vec<f32>,
    children: Vec<u8>,
    /// For each node, its weight, faded as far as the guide prunes it.
    relevance: Vec<f32>,
}

/// A node of the depth being sampled.
#[derive(Clone)]
struct Probe {
    node: Node,
    edge: Edge,
    parts: Vec<(Word, u32)>,
    weight: f64,
    promise: f64,
    fade: f64,
}

impl Sample {
    /// Keeps about `width` nodes at each depth. With `for_others`, some are nodes that the engine's tables prune.
    pub(crate) fn draw(
        engine: &Engine,
        labels: &[u32],
        bound: u32,
        (width, for_others): (f64, bool),
        rng: &mut impl Rng,
    ) -> Result<Self> {
        let (tables, automaton) = engine.tables_of_bits().expect("only engines with tables of bits are sampled");
        let (plan, blank) = (tables.plan(), engine.root(labels)?.blank);

        let mut sample = Self {
            labels: labels.into(),
            blank,
            layer_ends: vec![],
            nodes: vec![],
            remaining: vec![],
            weights: vec![],
            children: vec![],
            relevance: vec![],
        };
        let mut layer = vec![Probe {
            node: Node::default(),
            edge: automaton.start(blank),
            parts: plan
                .parts()
                .iter()
                .map(|part| part.read(tables.table(part), labels, blank))
                .collect::<Result<_>>()?,
            weight: 1.0,
            promise: 0.0,
            fade: 1.0,
        }];
        let mut threshold = f64::MIN_POSITIVE;
        for remaining in (1..=bound).rev() {
            let mut next = Vec::new();
            for probe in &layer {
                let edges = Move::ALL.map(|step| automaton.follow(probe.edge, step));
                for edge in edges.into_iter().flatten() {
                    let (from, to) = (edge.cell(), probe.edge.cell());

                    let node = Node { parent: sample.nodes.len() as u32, from, to, slack: 0 };
                    let (mut child, mut sums) = (Probe { node, edge, ..probe.clone() }, vec![0; plan.views()]);

                    for (part, state) in plan.parts().iter().zip(&mut child.parts) {
                        *state = pattern_after(part, tables.table(part), *state, from.into(), to.into());
                        sums[part.view] += state.1;
                    }
                    let slack = (remaining as i32 - 1 - sums.into_iter().max().unwrap_or(0) as i32) / 2;
                    child.node.slack = slack.clamp(0, u8::MAX.into()) as u8;
                    child.fade = FADING.powi(slack.min(0));
                    child.promise = probe.weight * child.fade * GROWTH.powi(slack.max(0));
                    next.extend((slack >= 0 || for_others).then_some(child));
                }
                sample.nodes.push(probe.node);
                sample.remaining.push(remaining.min(255) as u8);
                sample.weights.push(probe.weight as f32);
                sample.relevance.push((probe.weight * probe.fade) as f32);
                sample.children.push(edges.iter().flatten().count() as u8);
            }
            sample.layer_ends.push(sample.nodes.len());
            // The threshold never falls, so the sample thins out where the tree does.
            threshold = threshold.max(next.iter().map(|child| child.promise).sum::<f64>() / width);
            if sample.nodes.len() as f64 + next.len() as f64 <= width {
                threshold = f64::MIN_POSITIVE;
            }
            let mut credit: f64 = rng.random();
            next.retain_mut(|child| {
                let chance = (child.promise / threshold).min(1.0);
                child.weight /= chance;
                credit += chance;
                let is_kept = credit >= 1.0;
                credit -= f64::from(u8::from(is_kept));
                is_kept
            });
            layer = next;
        }
        Ok(sample)
    }

    /// Drops most nodes that stand for few and lead to nothing more, until about `weighty` carry all the weight.
    pub(super) fn thinned(self, weighty: f64, rng: &mut impl Rng) -> Self {
        let threshold = (self.relevance.iter().map(|&weight| f64::from(weight)).sum::<f64>() / weighty) as f32;
        let (mut weights, mut is_kept) = (self.weights.clone(), BitVec::<u64>::repeat(false, self.len()));
        is_kept.set(0, true);
        for at in (1..self.len()).rev() {
            // An ancestor has to be read anyway, so it keeps its own weight.
            let chance = (self.relevance[at] / threshold).min(1.0);
            if !is_kept[at] && rng.random::<f32>() < chance {
                is_kept.set(at, true);
                weights[at] /= chance;
            }
            if is_kept[at] {
                is_kept.set(self.nodes[at].parent as usize, true);
            }
        }
        let kept: Vec<usize> = is_kept.iter_ones().collect();
        let renumbered = |old: usize| kept.partition_point(|&earlier| earlier < old);
        let node = |&at: &usize| Node { parent: renumbered(self.nodes[at].parent as usize) as u32, ..self.nodes[at] };
        Self {
            nodes: kept.iter().map(node).collect(),
            layer_ends: self.layer_ends.iter().map(|&end| renumbered(end)).collect(),
            remaining: kept.iter().map(|&at| self.remaining[at]).collect(),
            weights: kept.iter().map(|&at| weights[at]).collect(),
            children: kept.iter().map(|&at| self.children[at]).collect(),
            relevance: kept.iter().map(|&at| self.relevance[at]).collect(),
            ..self
        }
    }

    /// One pattern's value at each node.
    pub(crate) fn values(&self, part: &Part, table: &Table) -> Result<Vec<u8>> {
        let (word, value) = part.read(table, &self.labels, self.blank)?;
        let (mut words, mut values) = (vec![word; self.len()], vec![value as u8; self.len()]);
        let (mut movers, mut entries) = (Vec::new(), Vec::new());
        let cell = |cell: u8| part.cell_of[usize::from(cell)];
        // Each depth takes three loops, so that its table reads overlap.
        cpu::accelerated(
            cpu::level(),
            #[inline(always)]
            || {
                for ends in self.layer_ends.windows(2) {
                    let mut count = 0;
                    movers.resize(ends[1] - ends[0], 0);
                    for (at, node) in (ends[0]..).zip(&self.nodes[ends[0]..ends[1]]) {
                        let word = words[node.parent as usize];
                        (words[at], values[at], movers[count]) = (word, values[node.parent as usize], at);
                        count += usize::from(table.holds(word, cell(node.from)));
                    }
                    entries.clear();
                    for &at in &movers[..count] {
                        let Node { from, to, .. } = self.nodes[at];
                        words[at] = words[at].moved(cell(from), cell(to));
                        entries.push(table.locate(words[at], cell(from).into()));
                    }
                    for (&at, &entry) in movers.iter().zip(&entries) {
                        let (word, fell) = words[at].settle(table.bit(entry));
                        (words[at], values[at]) = (word, values[at].wrapping_add(1).wrapping_sub(2 * fell as u8));
                    }
                }
            },
        );
        Ok(values)
    }

    /// A partition's value at each node, from the [`values`](Self::values) of its patterns.
    pub(crate) fn sums<'a>(&self, patterns: impl Iterator<Item = &'a Vec<u8>>) -> Vec<u8> {
        let mut sums = vec![0u8; self.len()];
        for values in patterns {
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum = sum.saturating_add(value));
        }
        sums
    }

    /// A bit for each node that a heuristic with these values expands.
    pub(super) fn expanded(&self, estimates: &[u8]) -> BitVec<u64> {
        let within = estimates.iter().zip(&self.remaining).map(|(estimate, remaining)| u8::from(estimate <= remaining));
        let mut flags: Vec<u8> = within.collect();
        flags.resize(flags.len().next_multiple_of(64), 0);
        // This runs for thousands of partitions, so a product gathers the low bits of eight bytes at once.
        let byte =
            |flags: &[u8]| u64::from_le(bytemuck::pod_read_unaligned(flags)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let word = |flags: &[u8]| flags.chunks_exact(8).rfold(0, |word, flags| word << 8 | byte(flags));
        BitVec::from_vec(flags.chunks_exact(64).map(word).collect())
    }

    /// For each node, the children of all that it stands for.
    pub(super) fn generated_by_node(&self) -> Vec<f32> {
        self.weights.iter().zip(&self.children).map(|(weight, &children)| weight * f32::from(children)).collect()
    }

    /// The iteration's size, for a heuristic with these values at the nodes.
    pub(crate) fn predict(&self, estimates: &[u8]) -> Counts {
        let [mut expanded, mut generated] = [0.0; 2];
        for (((estimate, remaining), &weight), &children) in
            estimates.iter().zip(&self.remaining).zip(&self.weights).zip(&self.children)
        {
            let weight = if estimate <= remaining { f64::from(weight) } else { 0.0 };
            expanded += weight;
            generated += weight * f64::from(children);
        }
        Counts { expanded: expanded.round() as u64, generated: generated.round() as u64 }
    }

    /// The iteration's size if every sampled node is expanded, as they are in a sample drawn for its guide alone.
    pub(crate) fn total(&self) -> Counts {
        self.predict(&vec![0; self.len()])
    }

    /// The nodes that a dive generates, for each number of free moves in place of the reserve's own. The last is the
    /// whole iteration. The sample was drawn for its guide alone.
    pub(super) fn dive_sizes(&self, Reserve { stretch, most, .. }: Reserve) -> Vec<f64> {
        // For each node, the fewest free moves with which a dive expands it.
        let (mut needed, mut sizes) = (vec![0; self.len()], vec![0.0; 256]);
        for (at, (node, generated)) in self.nodes.iter().zip(self.generated_by_node()).enumerate().skip(1) {
            let own = if node.slack < most {
                self.remaining[at].saturating_sub(node.slack.saturating_mul(stretch))
            } else {
                0
            };
            needed[at] = own.max(needed[node.parent as usize]);
            sizes[usize::from(needed[at])] += f64::from(generated);
        }
        (1..sizes.len()).for_each(|free_moves| sizes[free_moves] += sizes[free_moves - 1]);
        sizes
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }
}
