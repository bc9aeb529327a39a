//! Rectilinear trees.

use std::collections::{BTreeMap, BTreeSet};

use super::Point;

/// A tree of horizontal and vertical edges that meet only at their ends.
/// Each point that it was built for is an end, or is the whole tree. In JSON it is the list of its edges.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct Tree {
    edges: Vec<[Point; 2]>,
}

impl Tree {
    /// A tree through `points` within `edges`, which must join them all and meet only at their ends.
    /// Cycles and dead ends are dropped, and straight runs become one edge.
    pub(super) fn within(edges: impl IntoIterator<Item = [Point; 2]>, points: &[Point]) -> Self {
        let mut neighbours: BTreeMap<Point, BTreeSet<Point>> = BTreeMap::new();
        for [a, b] in edges {
            neighbours.entry(a).or_default().insert(b);
            neighbours.entry(b).or_default().insert(a);
        }
        let root = points[0];
        let mut parent = BTreeMap::from([(root, root)]);
        let mut order = vec![root];
        let mut done = 0;
        while let Some(&vertex) = order.get(done) {
            for &next in neighbours.get(&vertex).into_iter().flatten() {
                parent.entry(next).or_insert_with(|| {
                    order.push(next);
                    vertex
                });
            }
            done += 1;
        }

        // From the leaves in: each vertex hands its parent the far end of the straight run through it.
        let mut runs: BTreeMap<Point, Vec<Point>> = BTreeMap::new();
        let mut edges = Vec::new();
        for &vertex in order.iter().rev() {
            let ends = runs.remove(&vertex).unwrap_or_default();
            let (up, is_point) = (parent[&vertex], points.contains(&vertex));
            match ends[..] {
                [] if !is_point => {}
                [end] if !is_point && (end.x == up.x || end.y == up.y) => runs.entry(up).or_default().push(end),
                _ => {
                    edges.extend(ends.iter().map(|&end| [vertex, end]));
                    runs.entry(up).or_default().push(vertex);
                }
            }
        }
        edges.reverse();
        Self { edges }
    }

    /// The edges, each with the end nearer the first point first.
    pub fn edges(&self) -> &[[Point; 2]] {
        &self.edges
    }

    /// The total length of the edges.
    pub fn length(&self) -> u64 {
        self.edges.iter().map(|[a, b]| a.distance(*b)).sum()
    }
}
