//! Adds up the weighted cuts that show that no arborescence is cheap: Lemmas 6 and 7 of docs/steiner-proof.md.

use super::Cell;
use crate::{Failure, Limits};
use serde::Deserialize;
use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

/// Weights have 64 bits and a file holds far fewer than 2³² of them, so no sum comes near this, or overflows with it.
const FAR: i128 = 1 << 120;
const BYTES_AN_ARC: u64 = 120;

/// Each round works on the arcs that those before it have left. Either one reaches the bound, or a split follows.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Proof {
    rounds: Vec<Round>,
    split: Option<Box<Split>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Round {
    denominator: u32,
    /// For each terminal, nested cuts from the smallest up: a weight, and the vertices added to the cut before.
    cuts: Vec<Vec<(u64, Vec<usize>)>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Split {
    vertices: BTreeSet<usize>,
    avoided: Proof,
    visited: Proof,
}

/// How much of a proof was read.
#[derive(Default)]
pub(super) struct Tally {
    pub cuts: usize,
    pub splits: usize,
}

#[derive(Clone, Copy)]
struct Arc {
    from: usize,
    to: usize,
    cost: i64,
}

#[derive(Clone)]
pub(super) struct Graph {
    vertices: usize,
    arcs: Vec<Arc>,
    root: usize,
    terminals: Vec<usize>,
}

/// The crossings of the rows and columns of some cells, numbered along each row from the bottom row up.
struct Crossings {
    xs: Vec<i64>,
    ys: Vec<i64>,
}

impl Crossings {
    fn of(cells: &[Cell]) -> Self {
        let (xs, ys): (BTreeSet<_>, BTreeSet<_>) = cells.iter().copied().unzip();
        Self { xs: xs.into_iter().collect(), ys: ys.into_iter().collect() }
    }

    fn vertex(&self, (x, y): Cell) -> usize {
        self.ys.partition_point(|&row| row < y) * self.xs.len() + self.xs.partition_point(|&column| column < x)
    }

    /// Neighbours are joined both ways, at the cost of their distance, but no arc enters the root.
    fn graph(&self, root: Cell, terminals: &[Cell]) -> Graph {
        let across = self.xs.windows(2).flat_map(|x| self.ys.iter().map(move |&y| ((x[0], y), (x[1], y), x[1] - x[0])));
        let up = self.ys.windows(2).flat_map(|y| self.xs.iter().map(move |&x| ((x, y[0]), (x, y[1]), y[1] - y[0])));
        let arcs = across.chain(up).flat_map(|(one, other, cost)| [(one, other, cost), (other, one, cost)]);
        let arcs = arcs.filter(|&(_, to, _)| to != root);
        Graph {
            vertices: self.xs.len() * self.ys.len(),
            arcs: arcs.map(|(from, to, cost)| Arc { from: self.vertex(from), to: self.vertex(to), cost }).collect(),
            root: self.vertex(root),
            terminals: terminals.iter().map(|&cell| self.vertex(cell)).collect(),
        }
    }
}

impl Graph {
    /// Hanan's grid, whose cheapest arborescence is a shortest Steiner tree.
    pub(super) fn of_trees(points: &[Cell]) -> Self {
        Crossings::of(points).graph(points[0], &points[1..])
    }

    /// The graph of Lemma 6, where a cost is half the moves. Each gadget is given by its cell A.
    pub(super) fn of_plans(hole: Cell, gadgets: &[Cell]) -> Self {
        let windows = gadgets.iter().flat_map(|&(x, y)| (-1..=2).map(move |by| (x + by, y + by)));
        let crossings = Crossings::of(&windows.chain([hole]).collect::<Vec<_>>());
        let mut graph = crossings.graph(hole, gadgets);
        for &(x, y) in gadgets {
            let [a, b, c, x] = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|cell| crossings.vertex(cell));
            graph.arcs.retain(|arc| ![a, b, c].contains(&arc.to));
            graph.arcs.iter_mut().filter(|arc| [b, c].contains(&arc.from)).for_each(|arc| arc.from = a);
            graph.arcs.push(Arc { from: x, to: a, cost: 2 });
        }
        graph
    }

    /// Fails unless `proof` shows that every arborescence costs at least `bound`.
    pub(super) fn check(self, proof: &Proof, bound: i64, limits: &Limits) -> Result<Tally, Failure> {
        let mut tally = Tally::default();
        self.check_part(proof, bound, &mut tally, 0, limits)?;
        Ok(tally)
    }

    /// `held` is the memory that the splits above this one take.
    fn check_part(
        mut self,
        proof: &Proof,
        bound: i64,
        tally: &mut Tally,
        held: u64,
        limits: &Limits,
    ) -> Result<(), Failure> {
        limits.reserve(held + BYTES_AN_ARC * (self.arcs.len() + self.vertices) as u64)?;
        let mut is_reached = false;
        for round in &proof.rounds {
            limits.step("adding up cuts", tally.cuts as u64, 0)?;
            tally.cuts += round.cuts.iter().map(Vec::len).sum::<usize>();
            let (total, slack) = self.add_up(round)?;
            // Costs are whole, so an arborescence below the bound costs at most this.
            let most = i128::from(bound - 1) * i128::from(round.denominator);
            is_reached |= total > most;
            let before = self.distances(&[self.root], &slack, |arc| (arc.from, arc.to));
            let after = self.distances(&self.terminals, &slack, |arc| (arc.to, arc.from));
            let arcs = self.arcs.iter().zip(slack);
            let usable = arcs.filter(|(arc, slack)| total + before[arc.from] + slack + after[arc.to] <= most);
            self.arcs = usable.map(|(arc, _)| *arc).collect();
        }
        let Some(split) = &proof.split else {
            ensure!(is_reached, "the cuts weigh too little to prove a cost of {bound}");
            return Ok(());
        };
        ensure!(
            split.vertices.iter().all(|&vertex| vertex < self.vertices),
            "a split names a vertex that is not there"
        );
        tally.splits += 1;
        let (mut visiting, sink) = (self.clone(), self.vertices);
        visiting.arcs.extend(split.vertices.iter().map(|&from| Arc { from, to: sink, cost: 0 }));
        visiting.terminals.push(sink);
        visiting.vertices += 1;
        visiting.check_part(&split.visited, bound, tally, held + size_of_val(&self.arcs[..]) as u64, limits)?;
        self.arcs.retain(|arc| !split.vertices.contains(&arc.to));
        self.check_part(&split.avoided, bound, tally, held, limits)
    }

    /// The weight of a round's cuts, and for each arc its cost less the weight of the cuts that it enters.
    fn add_up(&self, round: &Round) -> Result<(i128, Vec<i128>), String> {
        ensure!(round.denominator > 0, "a denominator is 0");
        let (lists, terminals) = (round.cuts.len(), self.terminals.len());
        ensure!(lists == terminals, "a round has cuts for {lists} terminals, but there are {terminals}");
        let mut slack: Vec<_> =
            self.arcs.iter().map(|arc| i128::from(arc.cost) * i128::from(round.denominator)).collect();
        let mut total = 0;
        for (cuts, terminal) in round.cuts.iter().zip(&self.terminals) {
            let holds_terminal = cuts.first().is_none_or(|(_, smallest)| smallest.contains(terminal));
            ensure!(holds_terminal, "a cut does not hold its terminal, vertex {terminal}");
            // For each vertex, the weight of this terminal's cuts that hold it.
            let (mut levels, mut level) = (vec![0; self.vertices], 0);
            for (weight, added) in cuts.iter().rev() {
                ensure!(*weight > 0, "a cut has the weight 0");
                level += i128::from(*weight);
                for &vertex in added {
                    ensure!(vertex != self.root, "a cut holds the root");
                    ensure!(levels.get(vertex) == Some(&0), "a cut names vertex {vertex} twice, or it is not there");
                    levels[vertex] = level;
                }
            }
            total += level;
            for (slack, arc) in slack.iter_mut().zip(&self.arcs) {
                *slack -= (levels[arc.to] - levels[arc.from]).max(0);
            }
        }
        match self.arcs.iter().zip(&slack).find(|(_, slack)| **slack < 0) {
            Some((Arc { from, to, .. }, _)) => Err(format!("the cuts overload the arc from vertex {from} to {to}")),
            None => Ok((total, slack)),
        }
    }

    /// Dijkstra's algorithm, with each arc leading from the first of its `ends` to the second.
    fn distances(&self, sources: &[usize], lengths: &[i128], ends: fn(&Arc) -> (usize, usize)) -> Vec<i128> {
        let mut leaving = vec![Vec::new(); self.vertices];
        for ((from, to), &length) in self.arcs.iter().map(ends).zip(lengths) {
            leaving[from].push((to, length));
        }
        let mut distances = vec![FAR; self.vertices];
        let mut queue: BinaryHeap<_> = sources.iter().map(|&source| Reverse((0, source))).collect();
        while let Some(Reverse((distance, vertex))) = queue.pop() {
            if distance < distances[vertex] {
                distances[vertex] = distance;
                queue.extend(leaving[vertex].iter().map(|&(to, length)| Reverse((distance + length, to))));
            }
        }
        distances
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    /// The root 0 reaches 1, 2 and 3 at a cost of 2, and each of those reaches two of the terminals 4, 5 and 6 for
    /// nothing. An arborescence costs 4, but halves of all three arcs would do, so cuts alone prove only 3.
    fn check(proof: Value, bound: i64) -> Result<(), String> {
        let arcs = (1..=3).flat_map(|at| [(0, at, 2), (at, 4 + at % 3, 0), (at, 4 + (at + 1) % 3, 0)]);
        let arcs = arcs.map(|(from, to, cost)| Arc { from, to, cost }).collect();
        let graph = Graph { vertices: 7, arcs, root: 0, terminals: vec![4, 5, 6] };
        let proof = Proof::deserialize(proof).map_err(|cause| cause.to_string())?;
        graph.check(&proof, bound, &Limits::NONE).map(drop).map_err(|fault| fault.to_string())
    }

    fn round(cuts: Value) -> Value {
        json!({ "rounds": [{ "denominator": 1, "cuts": cuts }] })
    }

    #[test]
    fn cuts_prove_their_weight_and_no_more() {
        let even = round(json!([[[1, [4, 2, 3]]], [[1, [5, 1, 3]]], [[1, [6, 1, 2]]]]));
        assert_eq!(check(even.clone(), 3), Ok(()));
        assert!(check(even, 4).unwrap_err().contains("too little"));
        for (cuts, fault) in [
            (json!([[[2, [4, 2, 3]]], [[1, [5, 1, 3]]], [[1, [6, 1, 2]]]]), "overload"),
            (json!([[[9, [4, 0, 2, 3]]], [], []]), "the root"),
            (json!([[[2, [4, 2, 3]]], [[2, [1]]], []]), "its terminal"),
            (json!([[[1, [4, 2, 3]], [1, [4]]], [], []]), "twice"),
            (json!([[[1, [4, 7]]], [], []]), "not there"),
            (json!([[[-1, [4]]], [], []]), "invalid value"),
            (json!([[], [], [], [[9, [1]]]]), "4 terminals"),
        ] {
            assert!(check(round(cuts), 4).unwrap_err().contains(fault), "{fault}");
        }
    }

    #[test]
    fn a_split_needs_both_of_its_halves() {
        let avoided = round(json!([[], [[2, [5, 1, 3]]], [[2, [6, 1, 2]]]]));
        let visited = round(json!([[[2, [4, 2, 3]]], [], [], [[2, [7, 1]]]]));
        let split = |vertex: usize, avoided: &Value, visited: &Value| json!({ "rounds": [], "split": { "vertices": [vertex], "avoided": avoided, "visited": visited } });
        let nothing = json!({ "rounds": [] });
        assert_eq!(check(split(1, &avoided, &visited), 4), Ok(()));
        assert!(check(split(1, &avoided, &visited), 5).is_err());
        for forged in [split(1, &nothing, &visited), split(1, &avoided, &nothing), split(2, &avoided, &visited)] {
            assert!(check(forged, 4).is_err());
        }
    }
}
