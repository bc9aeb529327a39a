//! Cheapest Steiner arborescences: trees of arcs from a root to every terminal, each with a proof that none is cheaper.
//!
//! Dual ascent gives the first bound, and the flow relaxation improves it. Each bound rules out arcs, so the graph
//! shrinks as the gap closes. Where the relaxation falls short, the search splits on whether the tree visits a place.

mod dual;
mod graph;
mod heuristic;
mod relaxation;
mod witness;

pub(super) use graph::{Arc, Graph};
pub(super) use witness::Proof;

use crate::{
    Control, Error, Result,
    runtime::{Progress, units::show_bytes},
};
use dual::{Dual, UNIT};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relaxation::Relaxation;
use std::ops::RangeInclusive;
use witness::{Round, Split};

/// Each split nests two objects, and JSON readers refuse a depth of 128.
const MOST_SPLITS: usize = 56;
/// The steps of the relaxation in a round, which grow from the first round on.
const STEPS: RangeInclusive<usize> = 100..=400;
const STALL_ROUNDS: usize = 6;
/// With nothing to split on, a bound that stands still for this many rounds has met the limit of the arithmetic.
const PATIENCE: usize = 100;

/// The cheapest tree that a search has found.
pub(super) struct Found {
    pub tree: Vec<Arc>,
    /// No tree is cheaper.
    pub bound: i64,
    pub proof: Proof,
    /// What ended the search before the bound met the tree's cost.
    pub ended_by: Option<Error>,
}

/// What a search may use.
#[derive(Clone, Copy)]
pub(super) struct Resources<'a> {
    /// Names the work in progress reports and errors.
    pub stage: &'static str,
    pub memory: u64,
    pub control: &'a Control,
}

/// The root must reach every terminal. `places` are sets of vertices to split on, besides single ones.
///
/// It fails only if it cannot begin.
pub(super) fn solve(graph: &Graph, places: &[Vec<usize>], resources: Resources) -> Result<Found> {
    let (terminals, rng) = (&graph.terminals, ChaCha8Rng::seed_from_u64(1));
    let mut search = Search { terminals, places, resources, rng, best: Vec::new(), upper: i64::MAX, witness_bytes: 0 };
    search.check(graph, 0)?;
    let dual = Dual::by_ascent(graph);
    search.try_tree(graph, |arc| graph.arcs[arc].cost + 4 * dual.slack[arc] / UNIT);
    let relaxation = Relaxation::new(graph, &dual, &search.best);
    let mut known = Known::new(&dual);
    let ended_by = search.prove(graph.clone(), relaxation, dual, &mut known, 0, 0).err();
    let bound = if ended_by.is_some() { known.bound.min(search.upper) } else { search.upper };
    Ok(Found {
        ended_by: ended_by.filter(|_| bound < search.upper),
        tree: search.best,
        bound,
        proof: known.into_proof(),
    })
}

/// What is proved about one graph.
struct Known {
    /// The rounds that have ruled out arcs, and the split that settles the rest, if one does.
    proof: Proof,
    /// The strongest bound so far, its round, and how many of those rounds it rests on.
    bound: i64,
    round: Round,
    earlier_rounds: usize,
}

impl Known {
    fn new(dual: &Dual) -> Self {
        Self { proof: Proof::default(), bound: dual.bound(), round: dual.round(), earlier_rounds: 0 }
    }

    fn offer(&mut self, dual: &Dual) {
        if dual.bound() > self.bound {
            (self.bound, self.round, self.earlier_rounds) = (dual.bound(), dual.round(), self.proof.rounds.len());
        }
    }

    fn into_proof(mut self) -> Proof {
        if self.proof.split.is_none() {
            self.proof.rounds.truncate(self.earlier_rounds);
            self.proof.rounds.push(self.round);
        }
        self.proof
    }
}

struct Search<'a> {
    /// Without those that splits add.
    terminals: &'a [usize],
    places: &'a [Vec<usize>],
    resources: Resources<'a>,
    rng: ChaCha8Rng,
    /// The cheapest tree so far, and its cost.
    best: Vec<Arc>,
    upper: i64,
    witness_bytes: u64,
}

impl Search<'_> {
    fn check(&self, graph: &Graph, depth: usize) -> Result<()> {
        let Resources { stage, memory, control } = self.resources;
        control.check()?;
        if depth > MOST_SPLITS {
            return Err(Error::Limit(format!("{stage} needs more than {MOST_SPLITS} nested splits")));
        }
        if Relaxation::bytes(graph) * (depth as u64 + 1) + self.witness_bytes > memory {
            return Err(Error::Limit(format!(
                "{stage} needs more than {} of memory; raise option `memory`",
                show_bytes(memory)
            )));
        }
        Ok(())
    }

    fn try_tree(&mut self, graph: &Graph, length: impl Fn(usize) -> i64) {
        let tree = heuristic::tree(graph, self.terminals, length, &mut self.rng);
        if let Some(tree) = tree.filter(|tree| heuristic::cost(tree) < self.upper) {
            (self.upper, self.best) = (heuristic::cost(&tree), tree);
        }
    }

    /// Proves that `graph` has no tree cheaper than the best one, which it may improve. `dual` is for `graph`.
    ///
    /// A caller has proved the bound `floor` for a larger graph. If the best tree comes down to that, the caller needs
    /// no proof from here, and gets an unfinished one.
    fn prove(
        &mut self,
        mut graph: Graph,
        mut relaxation: Relaxation,
        mut dual: Dual,
        known: &mut Known,
        floor: i64,
        depth: usize,
    ) -> Result<()> {
        let mut totals = vec![dual.total];
        let mut steps = *STEPS.start();
        while known.bound.max(floor) < self.upper {
            self.check(&graph, depth)?;
            let keep = dual.usable_arcs(&graph, self.upper);
            // Each round lengthens the proof, so it must rule out a fair share.
            if 5 * keep.iter().filter(|&&keep| keep).count() <= 4 * keep.len() {
                let round = dual.round();
                self.witness_bytes += round.bytes();
                known.proof.rounds.push(round);
                (graph, relaxation) = (graph.only(&keep), relaxation.only(&keep));
            }
            relaxation.advance(&graph, steps);
            steps = (steps * 5 / 4).min(*STEPS.end());
            dual = Dual::from_levels(&graph, |terminal, vertex| relaxation.level(terminal, vertex), self.upper);
            known.offer(&dual);
            let usage = relaxation.usage();
            if known.bound < self.upper {
                let noise: Vec<f64> = usage.iter().map(|_| self.rng.random_range(0.8..1.2)).collect();
                self.try_tree(&graph, |arc| {
                    (graph.arcs[arc].cost as f64 * (1.01 - usage[arc]) * noise[arc] * 1e3) as i64
                });
            }
            let Resources { stage, control, .. } = self.resources;
            let detail = format!(
                "{} arcs left, a gap of {}, {depth} splits deep",
                graph.arcs.len(),
                (self.upper - known.bound).max(0)
            );
            control.report(Progress::new(stage, 0, 0).detail(detail));
            totals.push(dual.total.max(totals[totals.len() - 1]));
            if known.bound.max(floor) >= self.upper || !self.has_stalled(&totals) {
                continue;
            }
            if let Some(vertices) = self.place_to_split(&graph, &usage) {
                let split = self.split(&graph, &relaxation, vertices, floor.max(known.bound), depth + 1)?;
                known.proof.split = (known.bound < self.upper).then(|| Box::new(split));
                break;
            }
            if totals.iter().rev().nth(PATIENCE) == totals.last() {
                return Err(Error::Limit(format!("{stage} cannot be proved by cuts at such distances")));
            }
        }
        self.witness_bytes += known.round.bytes();
        Ok(())
    }

    /// Whether the last few bounds have closed less than a fifth of the gap.
    fn has_stalled(&self, totals: &[i64]) -> bool {
        let (now, Some(before)) = (totals[totals.len() - 1], totals.iter().rev().nth(STALL_ROUNDS)) else {
            return false;
        };
        totals.len() > STALL_ROUNDS + 3
            && ((now - before) as f64) < 0.2 * (self.upper * UNIT - 3 * UNIT / 4 - now) as f64
    }

    /// The set of vertices that the relaxation is least sure of visiting. Large places change the most, so they win ties.
    fn place_to_split(&self, graph: &Graph, usage: &[f64]) -> Option<Vec<usize>> {
        let doubt = |place: &Vec<usize>| {
            let arcs = place.iter().flat_map(|&vertex| &graph.entering[vertex]);
            let entering: f64 =
                arcs.filter(|&&arc| !place.contains(&graph.arcs[arc].from)).map(|&arc| usage[arc]).sum();
            let leaving: f64 = place
                .iter()
                .flat_map(|&vertex| &graph.leaving[vertex])
                .filter(|&&arc| !place.contains(&graph.arcs[arc].to))
                .map(|&arc| usage[arc])
                .sum();
            entering.min(1.0 - entering)
                * if place.len() > 1 { 2.0 } else { 1.0 }
                * (0.2 + (leaving - entering).max(0.0))
        };
        let is_open =
            |place: &Vec<usize>| place.iter().all(|vertex| *vertex != graph.root && !graph.terminals.contains(vertex));
        let places =
            self.places.iter().cloned().chain((0..graph.vertices()).map(|vertex| vec![vertex])).filter(is_open);
        let (doubt, place) =
            places.map(|place| (doubt(&place), place)).max_by(|one, other| one.0.total_cmp(&other.0))?;
        (doubt > 0.002).then_some(place)
    }

    fn split(
        &mut self,
        graph: &Graph,
        relaxation: &Relaxation,
        vertices: Vec<usize>,
        floor: i64,
        depth: usize,
    ) -> Result<Split> {
        let mut prove = |graph: Graph, relaxation: Relaxation| {
            let dual = Dual::from_levels(&graph, |terminal, vertex| relaxation.level(terminal, vertex), self.upper);
            let mut known = Known::new(&dual);
            self.prove(graph, relaxation.loosened(self.upper - floor), dual, &mut known, floor, depth)
                .map(|()| known.into_proof())
        };
        let visiting = graph.visiting(&vertices);
        let widened = relaxation.visiting(&visiting);
        let visited = prove(visiting, widened)?;
        let keep: Vec<_> = graph.arcs.iter().map(|arc| !vertices.contains(&arc.to)).collect();
        let avoided = prove(graph.only(&keep), relaxation.only(&keep))?;
        Ok(Split { vertices, avoided, visited })
    }
}
