//! The flow relaxation, solved approximately. It only suggests cuts, trees and splits: no bound rests on its numbers.
//!
//! One unit flows from the root to each terminal, and an arc costs as much as its largest flow. The dual variables are
//! the levels of [`super::dual`]. The method is Chambolle and Pock's primal-dual step, with the reflection, anchor and
//! restarts of Lu and Yang's Halpern scheme. It never stalls on the many ties of a grid, as a simplex method would.

use super::{
    dual::{Dual, UNIT},
    graph::{Arc, Graph},
};
use std::array::from_fn;

type Real = f32;
const LANES: usize = 8;
/// One number for each of several terminals, so that the compiler can use vector instructions.
type Lanes = [Real; LANES];
const ZERO: Lanes = [0.0; LANES];
/// Most arcs carry no flow. They are looked at only once in this many steps.
const IDLE_STEPS: usize = 8;

#[derive(Clone)]
pub(super) struct Relaxation {
    /// The `Lanes` in a row, which has a number for each terminal.
    width: usize,
    /// A row for each arc.
    flows: Vec<Lanes>,
    /// A row for each vertex.
    levels: Vec<Lanes>,
    /// How much larger the steps of the levels are than those of the flows.
    balance: Real,
}

impl Relaxation {
    /// Starts from the levels of `dual`, and from flows along `tree`.
    pub(super) fn new(graph: &Graph, dual: &Dual, tree: &[Arc]) -> Self {
        let width = graph.terminals.len().div_ceil(LANES);
        let (mut flows, mut levels) = (vec![ZERO; graph.arcs.len() * width], vec![ZERO; graph.vertices() * width]);
        let mut parent = vec![None; graph.vertices()];
        tree.iter().for_each(|arc| parent[arc.to] = Some(arc.from));
        for (index, &terminal) in graph.terminals.iter().enumerate() {
            let (chunk, lane) = (index / LANES, index % LANES);
            for (vertex, &level) in dual.levels[index].iter().enumerate() {
                levels[vertex * width + chunk][lane] = level as Real / UNIT as Real;
            }
            for vertex in std::iter::successors(Some(terminal), |&vertex| parent[vertex]) {
                if let Some(arc) =
                    graph.entering[vertex].iter().find(|&&arc| Some(graph.arcs[arc].from) == parent[vertex])
                {
                    flows[arc * width + chunk][lane] = 1.0;
                }
            }
        }
        let mean_cost = graph.arcs.iter().map(|arc| arc.cost).sum::<i64>() as Real / graph.arcs.len().max(1) as Real;
        Self { width, flows, levels, balance: mean_cost.max(0.1) }
    }

    /// The memory that a search on `graph` takes, for each level of splits.
    pub(super) fn bytes(graph: &Graph) -> u64 {
        let (arcs, vertices) = (graph.arcs.len(), graph.vertices());
        ((graph.terminals.len() + LANES) * (3 * size_of::<Real>() * arcs + 80 * vertices) + 200 * (arcs + vertices))
            as u64
    }

    /// Follows [`Graph::only`].
    pub(super) fn only(&self, keep: &[bool]) -> Self {
        let rows = self.flows.chunks(self.width).zip(keep).filter(|(_, keep)| **keep);
        Self { flows: rows.flat_map(|(row, _)| row).copied().collect(), levels: self.levels.clone(), ..*self }
    }

    /// Follows [`Graph::visiting`], which made `graph`.
    pub(super) fn visiting(&self, graph: &Graph) -> Self {
        let width = graph.terminals.len().div_ceil(LANES);
        let widened = |rows: &[Lanes], count: usize| {
            let mut wider = vec![ZERO; count * width];
            wider
                .chunks_mut(width)
                .zip(rows.chunks(self.width))
                .for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
            wider
        };
        let (flows, levels) = (widened(&self.flows, graph.arcs.len()), widened(&self.levels, graph.vertices()));
        Self { width, flows, levels, balance: self.balance }
    }

    /// Readies the levels to move by about `gap`, as they must after a split.
    pub(super) fn loosened(self, gap: i64) -> Self {
        Self { balance: self.balance.max(2.0 * gap as Real), ..self }
    }

    pub(super) fn level(&self, terminal: usize, vertex: usize) -> f64 {
        self.levels[vertex * self.width + terminal / LANES][terminal % LANES].into()
    }

    /// How much of each arc the relaxation buys, from 0 to 1.
    pub(super) fn usage(&self) -> Vec<f64> {
        let largest = |row: &[Lanes]| row.as_flattened().iter().fold(0.0, |most: Real, &flow| most.max(flow));
        self.flows.chunks(self.width).map(|row| largest(row).min(1.0).into()).collect()
    }

    /// Takes `steps` steps, each pulled back toward the point where they began.
    pub(super) fn advance(&mut self, graph: &Graph, steps: usize) {
        let (anchor, width) = (self.clone(), self.width);
        let degree = |vertex: usize| (graph.leaving[vertex].len() + graph.entering[vertex].len()) as Real;
        let vertices: Vec<_> = (0..graph.vertices()).filter(|&vertex| degree(vertex) > 0.0).collect();
        let flow_step = 0.5 / self.balance;
        let mut is_busy: Vec<_> = self.usage().iter().map(|&usage| usage > 0.0).collect();
        let (mut shortfall, mut wanted) = (vec![ZERO; self.levels.len()], vec![ZERO; width]);
        for step in 1..=steps {
            // The last step is a plain one, which leaves the flows in their bounds.
            let (pull, reflection) = if step == steps { (0.0, 0.0) } else { (1.0 / (step + 1) as Real, 1.0) };
            let blend =
                |old: Real, new: Real, anchor: Real| (1.0 - pull) * (new + reflection * (new - old)) + pull * anchor;
            for (index, &terminal) in graph.terminals.iter().enumerate() {
                shortfall[terminal * width + index / LANES][index % LANES] = 1.0;
                shortfall[graph.root * width + index / LANES][index % LANES] = -1.0;
            }
            for (number, arc) in graph.arcs.iter().enumerate() {
                if !is_busy[number] && step % IDLE_STEPS != 1 {
                    continue;
                }
                let (tail, head, row) = (arc.from * width, arc.to * width, number * width);
                let flows = &mut self.flows[row..][..width];
                let ends = self.levels[tail..][..width].iter().zip(&self.levels[head..][..width]);
                for ((wanted, flow), (low, high)) in wanted.iter_mut().zip(&*flows).zip(ends) {
                    *wanted = from_fn(|lane| positive(flow[lane] + flow_step * (high[lane] - low[lane])));
                }
                let cap = threshold(&wanted, flow_step * arc.cost as Real);
                is_busy[number] |= cap > 0.0;
                if !is_busy[number] {
                    continue;
                }
                for (chunk, ((flow, wanted), anchor)) in
                    flows.iter_mut().zip(&wanted).zip(&anchor.flows[row..]).enumerate()
                {
                    let new: Lanes = from_fn(|lane| if wanted[lane] < cap { wanted[lane] } else { cap });
                    let ahead: Lanes = from_fn(|lane| 2.0 * new[lane] - flow[lane]);
                    *flow = from_fn(|lane| blend(flow[lane], new[lane], anchor[lane]));
                    let (at_tail, at_head) = (shortfall[tail + chunk], shortfall[head + chunk]);
                    shortfall[tail + chunk] = from_fn(|lane| at_tail[lane] + ahead[lane]);
                    shortfall[head + chunk] = from_fn(|lane| at_head[lane] - ahead[lane]);
                }
            }
            for &vertex in &vertices {
                let (level_step, row) = (self.balance / degree(vertex), vertex * width);
                let rows = self.levels[row..][..width].iter_mut().zip(&mut shortfall[row..]).zip(&anchor.levels[row..]);
                for ((level, shortfall), anchor) in rows {
                    *level =
                        from_fn(|lane| blend(level[lane], level[lane] + level_step * shortfall[lane], anchor[lane]));
                    *shortfall = ZERO;
                }
            }
        }
        // Steps are best in proportion to the ways that flows and levels have yet to go, judged by the way just gone.
        let moved = |now: &[Lanes], before: &[Lanes]| -> Real {
            now.as_flattened().iter().zip(before.as_flattened()).map(|(now, before)| (now - before).powi(2)).sum()
        };
        let ratio = (4.0 * moved(&self.levels, &anchor.levels) / moved(&self.flows, &anchor.flows)).sqrt();
        if ratio.is_normal() {
            self.balance = (self.balance * ratio).sqrt().clamp(self.balance / 4.0, self.balance * 4.0).clamp(0.05, 1e6);
        }
    }
}

#[inline(always)]
fn positive(value: Real) -> Real {
    if value > 0.0 { value } else { 0.0 }
}

/// The least cap, from 0, that cuts no more than `price` off the `wanted` flows in all. Newton's method finds it.
#[inline(always)]
fn threshold(wanted: &[Lanes], price: Real) -> Real {
    let mut cap = 0.0;
    loop {
        let (mut excess, mut count) = (ZERO, ZERO);
        for flows in wanted {
            excess = from_fn(|lane| excess[lane] + positive(flows[lane] - cap));
            count = from_fn(|lane| count[lane] + if flows[lane] > cap { 1.0 } else { 0.0 });
        }
        let sum = |lanes: Lanes| from_fn::<_, 4, _>(|lane| lanes[lane] + lanes[lane + 4]).iter().sum::<Real>();
        let over = sum(excess) - price;
        if over <= 1e-6 * (1.0 + price) {
            return cap;
        }
        let next = cap + over / sum(count);
        if next <= cap {
            return cap;
        }
        cap = next;
    }
}
