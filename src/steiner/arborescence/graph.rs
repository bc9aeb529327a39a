//! A directed graph with a root and terminals, and shortest paths in it.

use std::{cmp::Reverse, collections::BinaryHeap};

/// The distance of what cannot be reached. Many of these add without overflow.
pub(super) const FAR: i64 = 1 << 55;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::steiner) struct Arc {
    pub from: usize,
    pub to: usize,
    pub cost: i64,
}

#[derive(Clone)]
pub(in crate::steiner) struct Graph {
    pub(super) arcs: Vec<Arc>,
    pub(super) root: usize,
    pub(super) terminals: Vec<usize>,
    /// By vertex, the numbers of the arcs that leave it, and of those that enter it.
    pub(super) leaving: Vec<Vec<usize>>,
    pub(super) entering: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// For each vertex, its distance and the arc by which the search reached it.
pub(super) struct Paths {
    pub distance: Vec<i64>,
    pub via: Vec<Option<usize>>,
}

impl Graph {
    pub(in crate::steiner) fn new(vertices: usize, arcs: Vec<Arc>, root: usize, terminals: Vec<usize>) -> Self {
        let (mut leaving, mut entering) = (vec![Vec::new(); vertices], vec![Vec::new(); vertices]);
        for (number, arc) in arcs.iter().enumerate() {
            leaving[arc.from].push(number);
            entering[arc.to].push(number);
        }
        Self { arcs, root, terminals, leaving, entering }
    }

    pub(super) fn vertices(&self) -> usize {
        self.leaving.len()
    }

    /// The same vertices, with only the arcs that `keep` marks.
    pub(super) fn only(&self, keep: &[bool]) -> Self {
        let arcs = self.arcs.iter().zip(keep).filter(|(_, keep)| **keep).map(|(arc, _)| *arc).collect();
        Self::new(self.vertices(), arcs, self.root, self.terminals.clone())
    }

    /// Adds a terminal that each of `vertices` reaches for nothing, so that a tree must visit one of them.
    pub(super) fn visiting(&self, vertices: &[usize]) -> Self {
        let sink = self.vertices();
        let arcs = self.arcs.iter().copied().chain(vertices.iter().map(|&from| Arc { from, to: sink, cost: 0 }));
        Self::new(sink + 1, arcs.collect(), self.root, [&self.terminals[..], &[sink]].concat())
    }

    /// Distances that are 0 on `sources`, to start [`Graph::paths`] from.
    pub(super) fn zero_on(&self, sources: &[usize]) -> Vec<i64> {
        let mut distance = vec![FAR; self.vertices()];
        sources.iter().for_each(|&source| distance[source] = 0);
        distance
    }

    /// Dijkstra's algorithm from all vertices at once. Once `until` is settled, farther distances are left too high.
    pub(super) fn paths(
        &self,
        distance: Vec<i64>,
        direction: Direction,
        until: Option<usize>,
        length: impl Fn(usize) -> i64,
    ) -> Paths {
        let sources: Vec<_> = (0..distance.len()).filter(|&vertex| distance[vertex] < FAR).collect();
        let mut paths = Paths { via: vec![None; distance.len()], distance };
        self.spread(&mut paths, &sources, direction, until, length);
        paths
    }

    /// Carries on from `sources`, whose distances have fallen.
    pub(super) fn spread(
        &self,
        paths: &mut Paths,
        sources: &[usize],
        direction: Direction,
        until: Option<usize>,
        length: impl Fn(usize) -> i64,
    ) {
        let mut queue: BinaryHeap<_> =
            sources.iter().map(|&vertex| Reverse((paths.distance[vertex], vertex))).collect();
        let is_forward = direction == Direction::Forward;
        while let Some(Reverse((so_far, vertex))) = queue.pop() {
            if so_far > paths.distance[vertex] {
                continue;
            }
            if Some(vertex) == until {
                break;
            }
            for &number in if is_forward { &self.leaving[vertex] } else { &self.entering[vertex] } {
                let next = if is_forward { self.arcs[number].to } else { self.arcs[number].from };
                let further = so_far + length(number);
                if further < paths.distance[next] {
                    (paths.distance[next], paths.via[next]) = (further, Some(number));
                    queue.push(Reverse((further, next)));
                }
            }
        }
    }
}
