//! Lower bounds from weighted cuts, in whole numbers.
//!
//! A cut is a set of vertices that holds a terminal and not the root, so every tree enters it. If no arc enters cuts of
//! more weight than its cost, the weights add up to a lower bound. Each terminal's cuts are nested here, so they are
//! stored as a *level* for each vertex: the weight of those that hold it.

use super::{
    graph::{Direction, FAR, Graph},
    witness::Round,
};
use std::{cmp::Reverse, collections::BinaryHeap};

/// Weights are multiples of 1 / `UNIT`.
pub(super) const UNIT: i64 = 1 << 12;

pub(super) struct Dual {
    /// By terminal, then vertex.
    pub levels: Vec<Vec<i64>>,
    /// For each arc, its cost less the weight of the cuts that it enters.
    pub slack: Vec<i64>,
    /// The weight of all the cuts.
    pub total: i64,
}

impl Dual {
    /// Wong's dual ascent. It takes the vertices that reach a terminal along arcs with no slack, and raises the weight
    /// of that cut until one more arc has none. Cuts that few arcs enter go first.
    pub(super) fn by_ascent(graph: &Graph) -> Self {
        let mut slack: Vec<_> = graph.arcs.iter().map(|arc| arc.cost * UNIT).collect();
        let mut cuts: Vec<_> = graph.terminals.iter().map(|&terminal| GrowingCut::new(graph, terminal)).collect();
        let mut queue: BinaryHeap<_> = (0..cuts.len()).map(|index| Reverse((0, index))).collect();
        let mut is_active = vec![false; graph.vertices()];
        graph.terminals.iter().chain([&graph.root]).for_each(|&vertex| is_active[vertex] = true);
        while let Some(Reverse((_, index))) = queue.pop() {
            let cut = &mut cuts[index];
            cut.grow(graph, &slack);
            let terminal = graph.terminals[index];
            // Whatever reaches an active terminal in this cut reaches this one too.
            let is_served = |&other: &usize| other != terminal && is_active[other] && cut.joined_at[other] < FAR;
            let step = cut.entering.iter().map(|&arc| slack[arc]).min();
            let Some(step) = step.filter(|_| !graph.terminals.iter().chain([&graph.root]).any(is_served)) else {
                is_active[terminal] = false;
                continue;
            };
            if queue.peek().is_none_or(|Reverse((arcs, _))| cut.entering.len() <= *arcs) {
                cut.entering.iter().for_each(|&arc| slack[arc] -= step);
                cut.weight += step;
            }
            queue.push(Reverse((cut.entering.len(), index)));
        }
        let levels = cuts.iter().map(|cut| cut.joined_at.iter().map(|&at| (cut.weight - at).max(0)).collect());
        Self { levels: levels.collect(), slack, total: cuts.iter().map(|cut| cut.weight).sum() }
    }

    /// Turns approximate levels, `level(terminal, vertex)`, into cuts that overload no arc.
    ///
    /// Each arc's cost is shared among the terminals as those levels ask, but scaled down to fit. Then each terminal in
    /// turn adds what is left over to its share, and takes as its cuts the balls around it in that metric, out to the
    /// root or to the radius `upper`.
    pub(super) fn from_levels(graph: &Graph, level: impl Fn(usize, usize) -> f64, upper: i64) -> Self {
        let terminals = 0..graph.terminals.len();
        let rise = |terminal: usize, arc: usize| {
            (level(terminal, graph.arcs[arc].to) - level(terminal, graph.arcs[arc].from)).max(0.0)
        };
        let fit = |(number, arc): (usize, &super::Arc)| {
            let load: f64 = terminals.clone().map(|terminal| rise(terminal, number)).sum();
            // The margin covers the rounding of these sums and products.
            UNIT as f64 * (1.0 - 1e-13) * if load > arc.cost as f64 { arc.cost as f64 / load } else { 1.0 }
        };
        let scales: Vec<f64> = graph.arcs.iter().enumerate().map(fit).collect();
        let share = |terminal: usize, arc: usize| (rise(terminal, arc) * scales[arc]) as i64;
        let left_over = |(number, arc): (usize, &super::Arc)| {
            arc.cost * UNIT - terminals.clone().map(|terminal| share(terminal, number)).sum::<i64>()
        };
        let mut dual =
            Self { levels: Vec::new(), slack: graph.arcs.iter().enumerate().map(left_over).collect(), total: 0 };
        assert!(dual.slack.iter().all(|&slack| slack >= 0), "the shares overload no arc");
        for terminal in terminals.clone() {
            dual.slack.iter_mut().enumerate().for_each(|(arc, slack)| *slack += share(terminal, arc));
            let start = graph.zero_on(&[graph.terminals[terminal]]);
            let mut levels = graph.paths(start, Direction::Backward, Some(graph.root), |arc| dual.slack[arc]).distance;
            let radius = levels[graph.root].min(upper * UNIT);
            levels.iter_mut().for_each(|distance| *distance = (radius - *distance).max(0));
            for (slack, arc) in dual.slack.iter_mut().zip(&graph.arcs) {
                *slack -= (levels[arc.to] - levels[arc.from]).max(0);
            }
            dual.levels.push(levels);
            dual.total += radius;
        }
        dual
    }

    /// No tree is cheaper.
    pub(super) fn bound(&self) -> i64 {
        (self.total + UNIT - 1) / UNIT
    }

    /// Marks the arcs that a tree cheaper than `upper` might use. Beyond the weight of the cuts, a tree pays the slack
    /// of its arcs, and so of a path from the root through any one of them to a terminal.
    pub(super) fn usable_arcs(&self, graph: &Graph, upper: i64) -> Vec<bool> {
        let slack_from = |sources: &[usize], direction| {
            graph.paths(graph.zero_on(sources), direction, None, |arc| self.slack[arc]).distance
        };
        let (before, after) =
            (slack_from(&[graph.root], Direction::Forward), slack_from(&graph.terminals, Direction::Backward));
        let arcs = graph.arcs.iter().zip(&self.slack);
        arcs.map(|(arc, slack)| self.total + before[arc.from] + slack + after[arc.to] <= (upper - 1) * UNIT).collect()
    }

    pub(super) fn round(&self) -> Round {
        // Dual ascent gives whole weights, and they are written as such.
        let shift = self.levels.iter().flatten().fold(UNIT, |bits, level| bits | level).trailing_zeros();
        let nested_cuts = |levels: &Vec<i64>| {
            let mut inside: Vec<_> = (0..levels.len()).filter(|&vertex| levels[vertex] > 0).collect();
            inside.sort_by_key(|&vertex| -levels[vertex]);
            let rings: Vec<_> = inside.chunk_by(|&one, &other| levels[one] == levels[other]).collect();
            let level = |ring: usize| rings.get(ring).map_or(0, |ring| levels[ring[0]] >> shift);
            (0..rings.len()).map(|ring| (level(ring) - level(ring + 1), rings[ring].to_vec())).collect()
        };
        Round { denominator: UNIT >> shift, cuts: self.levels.iter().map(nested_cuts).collect() }
    }
}

/// The largest of one terminal's cuts during the ascent.
struct GrowingCut {
    /// Of this cut and all the smaller ones.
    weight: i64,
    /// For each vertex, what `weight` was when it joined, or `FAR`.
    joined_at: Vec<i64>,
    entering: Vec<usize>,
}

impl GrowingCut {
    fn new(graph: &Graph, terminal: usize) -> Self {
        Self { weight: 0, joined_at: graph.zero_on(&[terminal]), entering: graph.entering[terminal].clone() }
    }

    fn grow(&mut self, graph: &Graph, slack: &[i64]) {
        let mut next = 0;
        while let Some(&arc) = self.entering.get(next) {
            let tail = graph.arcs[arc].from;
            if slack[arc] == 0 && self.joined_at[tail] == FAR {
                self.joined_at[tail] = self.weight;
                self.entering.extend(&graph.entering[tail]);
            }
            next += 1;
        }
        self.entering.retain(|&arc| self.joined_at[graph.arcs[arc].from] == FAR);
    }
}
