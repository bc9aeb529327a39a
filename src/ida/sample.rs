//! A weighted sample of one iteration's tree, from which any consistent heuristic's node count can be predicted.
//!
//! This is stratified sampling (Knuth 1975; Chen 1992), a depth at a time. A child is kept with a probability that grows with
//! the subtree that a *guide* heuristic expects below it, and its weight is divided by that probability, so the estimates
//! are unbiased. A consistent heuristic expands a node exactly when the node itself is within the bound, whatever
//! the path to it. So a sample that also keeps some of what the guide prunes serves other heuristics too.

use super::{Counts, Engine, Guide, Manhattan, automaton::Edge};
use crate::{
    Move, Result,
    pdb::{Part, Table, Word},
};
use rand::{Rng, RngExt};

/// The nodes kept at each depth.
const WIDTH: f64 = 1000.0;
/// About how much a subtree grows when its bound rises by two.
const GROWTH: f64 = 5.0;
/// How much less likely a node is to be kept for every two moves by which the guide prunes it.
const FADING: f64 = 8.0;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    from: u8,
    to: u8,
}

pub(crate) struct Sample {
    labels: Vec<u32>,
    blank: usize,
    pub bound: u32,
    /// The root first, and each node after its parent.
    nodes: Vec<Node>,
    /// For each node, the moves that the bound leaves it, up to 255.
    remaining: Vec<u8>,
    /// For each node, the nodes that it stands for.
    weights: Vec<f32>,
    children: Vec<u8>,
}

/// A node of the depth being sampled.
#[derive(Clone)]
struct Probe {
    node: Node,
    edge: Edge,

    parts: Vec<(Word, u32)>,
    weight: f64,
    promise: f64,
}

impl Sample {
    /// Samples the iteration whose bound is `gap` more than the board's Manhattan distance. `gap` is even.
    ///
    /// With `for_others`, it also keeps nodes that the engine's tables prune.
    pub(crate) fn draw(
        engine: &Engine,
        labels: &[u32],
        gap: u32,
        for_others: bool,
        rng: &mut impl Rng,
    ) -> Result<Self> {
        let (Guide::ZeroAware(tables), Some(automaton)) = (&engine.guide, &engine.automaton) else {
            unreachable!("only engines with tables of bits are sampled");
        };
        let (plan, blank) = (tables.plan(), engine.root(labels)?.blank);
        let bound = Manhattan::of(engine.size, engine.home, labels) + gap;

        let mut sample = Self {
            labels: labels.into(),
            blank,
            bound,
            nodes: vec![],
            remaining: vec![],
            weights: vec![],
            children: vec![],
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
        }];
        let mut threshold = f64::MIN_POSITIVE;
        for remaining in (1..=bound).rev() {
            let mut next = Vec::new();
            for probe in &layer {
                let edges = Move::ALL.map(|step| automaton.follow(probe.edge, step));
                for edge in edges.into_iter().flatten() {
                    let (from, to) = (edge.cell(), probe.edge.cell());

                    let node = Node { parent: sample.nodes.len() as u32, from, to };
                    let (mut child, mut sums) = (Probe { node, edge, ..probe.clone() }, vec![0; plan.views()]);

                    for (part, state) in plan.parts().iter().zip(&mut child.parts) {
                        *state = node.after(part, tables.table(part), *state);
                        sums[part.view] += state.1;
                    }
                    let slack = (remaining as i32 - 1 - sums.into_iter().max().unwrap_or(0) as i32) / 2;
                    child.promise = probe.weight * if slack < 0 { FADING } else { GROWTH }.powi(slack);
                    next.extend((slack >= 0 || for_others).then_some(child));
                }
                sample.nodes.push(probe.node);
                sample.remaining.push(remaining.min(255) as u8);
                sample.weights.push(probe.weight as f32);
                sample.children.push(edges.iter().flatten().count() as u8);
            }
            // The threshold never falls, so the sample thins out where the tree does.
            threshold = threshold.max(next.iter().map(|child| child.promise).sum::<f64>() / WIDTH);
            if sample.nodes.len() as f64 + next.len() as f64 <= WIDTH {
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

    /// One pattern's value at each node.
    pub(crate) fn values(&self, part: &Part, table: &Table) -> Result<Vec<u8>> {
        let mut states = vec![part.read(table, &self.labels, self.blank)?];
        for node in self.nodes.iter().skip(1) {
            states.push(node.after(part, table, states[node.parent as usize]));
        }
        Ok(states.into_iter().map(|(_, value)| value as u8).collect())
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

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }
}

impl Node {
    /// A pattern's word and value here, from those at the parent.
    fn after(self, part: &Part, table: &Table, (word, value): (Word, u32)) -> (Word, u32) {
        let [from, to] = [self.from, self.to].map(|cell| part.cell_of[usize::from(cell)]);
        if word.occupied() >> from & 1 == 0 {
            return (word, value);
        }
        let (word, fell) = table.step(word, from, to);
        (word, if fell { value.saturating_sub(1) } else { value + 1 })
    }
}
