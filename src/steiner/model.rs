//! Shortest trees and shortest plans as arborescences: Hanan's grid, and the graph of Lemma 6 in docs/steiner-proof.md.

use super::{
    Gadget, Instance, Point, Tree, Walk,
    arborescence::{self, Arc, Graph, Proof, Resources},
    grid::Grid,
    plan,
};
use crate::{Control, Error, Result};
use itertools::Itertools;
use serde::Serialize;

/// No strict plan has fewer moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct PlanBound {
    pub moves: u64,
    pub proof: Proof,
}

/// The shortest plan that a search has found.
pub(super) struct FoundPlan {
    pub walk: Walk,
    pub bound: PlanBound,
    /// What ended the search before the bound met the walk.
    pub ended_by: Option<Error>,
}

/// Neighbours are joined both ways, at the cost of their distance, but no arc enters the root.
fn arcs(grid: &Grid, root: usize) -> impl Iterator<Item = Arc> {
    let ends = (0..grid.len()).flat_map(|from| grid.neighbours(from).map(move |to| (from, to)));
    ends.filter(move |&(_, to)| to != root).map(|(from, to)| Arc {
        from,
        to,
        cost: grid.point(from).distance(grid.point(to)) as i64,
    })
}

/// A shortest tree, and the proof that none is shorter.
pub(super) fn shortest_tree(points: &[Point], memory: u64, control: &Control) -> Result<(Tree, Proof)> {
    let grid = Grid::through(points);
    let (root, terminals) = (grid.vertex(points[0]), points[1..].iter().map(|&point| grid.vertex(point)));
    let graph = Graph::new(grid.len(), arcs(&grid, root).collect(), root, terminals.collect());
    let found = arborescence::solve(&graph, &[], Resources { stage: "the shortest tree", memory, control })?;
    let edges = found.tree.iter().map(|arc| [grid.point(arc.from), grid.point(arc.to)]);
    found.ended_by.map_or_else(|| Ok((Tree::within(edges, points), found.proof)), Err)
}

pub(super) fn shortest_plan(instance: &Instance, memory: u64, control: &Control) -> Result<FoundPlan> {
    let (grid, gadgets) = (plan::lines(instance), instance.gadgets());
    // A gadget's three cells are one terminal, which has the number of A.
    let mut terminal_on = vec![None; grid.len()];
    for gadget in &gadgets {
        gadget.cells().iter().for_each(|&cell| terminal_on[grid.vertex(cell)] = Some(grid.vertex(gadget.a)));
    }
    let root = grid.vertex(instance.hole());
    let steps = arcs(&grid, root).filter(|arc| terminal_on[arc.to].is_none());
    let steps = steps.map(|arc| Arc { from: terminal_on[arc.from].unwrap_or(arc.from), ..arc });
    let loops = gadgets.iter().map(|gadget| Arc { from: grid.vertex(gadget.x), to: grid.vertex(gadget.a), cost: 2 });
    let terminals = gadgets.iter().map(|gadget| grid.vertex(gadget.a)).collect();
    let graph = Graph::new(grid.len(), loops.chain(steps).collect(), root, terminals);

    // The crossings near one whole point of the plane are much alike, so the search splits on them together.
    let c = instance.c() as i64;
    let near = |vertex: usize| [grid.point(vertex).x, grid.point(vertex).y].map(|coordinate| (coordinate + 1) / c);
    let places = (0..grid.len()).sorted_by_key(|&vertex| near(vertex)).chunk_by(|&vertex| near(vertex));
    let places = places.into_iter().map(|(_, place)| place.collect_vec()).collect_vec();

    let found = arborescence::solve(&graph, &places, Resources { stage: "the shortest plan", memory, control })?;
    let mut children = vec![Vec::new(); grid.len()];
    found.tree.iter().for_each(|arc| children[arc.from].push(arc.to));
    let mut writer = Writer { grid: &grid, gadgets: &gadgets, children, walk: Walk::default() };
    writer.write(root);
    let bound = PlanBound { moves: 2 * found.bound as u64, proof: found.proof };
    Ok(FoundPlan { walk: writer.walk, bound, ended_by: found.ended_by })
}

/// Turns an arborescence into the plan that walks it out and back.
struct Writer<'a> {
    grid: &'a Grid,
    gadgets: &'a [Gadget],
    children: Vec<Vec<usize>>,
    walk: Walk,
}

impl Writer<'_> {
    fn write(&mut self, vertex: usize) {
        let (grid, here) = (self.grid, self.grid.point(vertex));
        for child in std::mem::take(&mut self.children[vertex]) {
            let Some(gadget) = self.gadgets.iter().find(|gadget| gadget.a == grid.point(child)) else {
                self.branch(here, child);
                continue;
            };
            let branches = std::mem::take(&mut self.children[child]);
            for (from, to) in [gadget.x, gadget.c, gadget.a, gadget.b, gadget.x].into_iter().tuple_windows() {
                self.walk.run(from, to);
                // Each cell of the window's rim touches at most one of the square's.
                let own = branches.iter().filter(|&&branch| grid.point(branch).distance(to) == 1);
                own.for_each(|&branch| self.branch(to, branch));
            }
        }
    }

    fn branch(&mut self, from: Point, vertex: usize) {
        self.walk.run(from, self.grid.point(vertex));
        self.write(vertex);
        self.walk.run(self.grid.point(vertex), from);
    }
}
