//! Shortest rectilinear Steiner trees, by the Dijkstra-Steiner method (Hougardy, Silvanus and Vygen)
//! on the grid of lines through the points, which holds a shortest tree (Hanan).
//!
//! A label is a tree that joins one vertex to a set of points. Labels are settled in order of cost
//! plus a lower bound on the rest, and each grows by an edge or by joining another at its vertex.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Point, PointSet, Tree, arborescence::Proof, grid::Grid, model};
use crate::error::{Error, Result};
use crate::runtime::job::{Control, Progress};
use crate::runtime::units::show_bytes;

/// One bit for each point.
type Set = u64;

/// An edge weighs its length times `UNIT`, plus noise below `NOISE`. Small grids are full of ties,
/// which defeat the pruning; the noise breaks them. A tree has under 64 * 64 edges, so its noise
/// stays below one unit and the lightest tree is also a shortest one.
const UNIT: u64 = 1 << 22;
const NOISE: u64 = 1 << 10;
const FAR: u64 = u64::MAX / 4;

/// Generous sizes of a label, with its entries in the queue and the lists, and of a set's facts,
/// at the moment when the tables that hold them double.
const LABEL_BYTES: usize = 200;
const FACTS_BYTES: usize = 280;

/// Many points that lie close together have too many ties for this search, and get an arborescence.
const MOST_CROWDED_POINTS: usize = 20;
const CROWDED_SPAN: u64 = 200;

/// A tree that [`shortest_tree`] has proved shortest for its points.
#[derive(Clone, Debug)]
pub struct ShortestTree {
    tree: Tree,
    points: PointSet,
    /// The cuts that proved it, if cuts did.
    pub(super) proof: Option<Proof>,
}

impl ShortestTree {
    /// The points that the tree joins.
    pub fn points(&self) -> &PointSet {
        &self.points
    }
}

impl std::ops::Deref for ShortestTree {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.tree
    }
}

/// Finds a shortest rectilinear Steiner tree through `points`, using at most `memory` bytes.
///
/// # Errors
/// [`Error::Limit`] if that is too little, and [`Error::Stopped`].
pub fn shortest_tree(points: &PointSet, memory: u64, control: &Control) -> Result<ShortestTree> {
    let (low, high) = Point::bounding_box(points.iter().copied());
    if points.len() > MOST_CROWDED_POINTS && low.distance(high) <= CROWDED_SPAN {
        let (tree, proof) = model::shortest_tree(points, memory, control)?;
        return Ok(ShortestTree { tree, points: points.clone(), proof: Some(proof) });
    }
    let edges = if points.len() == 1 { Vec::new() } else { Search::new(points).run(memory, control)? };
    Ok(ShortestTree { tree: Tree::within(edges, points), points: points.clone(), proof: None })
}

fn members(set: Set) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

#[derive(Clone, Copy)]
enum Origin {
    Point,
    Edge(u32),
    Join(Set),
}

struct Label {
    cost: u64,
    origin: Origin,
}

/// What is known about a set of points and those outside it.
#[derive(Clone, Copy)]
struct SetFacts {
    /// The weight of a minimum spanning tree of the points outside.
    outside_tree: u64,
    outside_box: (Point, Point),
    /// The shortest way from a point inside to one outside, and that point.
    gap: (u64, usize),
    /// Some forest of this weight ties every point inside to one of `anchors`, which are outside.
    /// A heavier label is in no lightest tree, since the forest could replace it.
    ceiling: u64,
    anchors: Set,
}

struct Search<'a> {
    points: &'a [Point],
    grid: Grid,
    edges: Vec<Vec<(usize, u64)>>,
    vertex_of: Vec<usize>,
    /// By vertex, then point.
    distance: Vec<Vec<u64>>,
    everything: Set,
    facts: HashMap<Set, SetFacts>,
    labels: HashMap<(usize, Set), Label>,
    settled: Vec<Vec<(Set, u64)>>,
    /// Priority, cost, vertex, set.
    queue: BinaryHeap<Reverse<(u64, u64, usize, Set)>>,
}

impl<'a> Search<'a> {
    fn new(points: &'a [Point]) -> Self {
        let grid = Grid::through(points);
        let weight = |a: usize, b: usize| {
            let name = (a.min(b) * grid.len() + a.max(b)) as u64;
            grid.point(a).distance(grid.point(b)) * UNIT + xxh3_64(&name.to_le_bytes()) % NOISE
        };
        let edges: Vec<Vec<_>> =
            (0..grid.len()).map(|v| grid.neighbours(v).map(|u| (u, weight(u, v))).collect()).collect();
        let vertex_of: Vec<usize> = points.iter().map(|&p| grid.vertex(p)).collect();
        let mut distance = vec![vec![FAR; points.len()]; grid.len()];
        for (point, &source) in vertex_of.iter().enumerate() {
            let mut queue = BinaryHeap::from([Reverse((0, source))]);
            while let Some(Reverse((cost, vertex))) = queue.pop() {
                if cost < distance[vertex][point] {
                    distance[vertex][point] = cost;
                    queue.extend(edges[vertex].iter().map(|&(next, step)| Reverse((cost + step, next))));
                }
            }
        }
        Self {
            points,
            settled: vec![Vec::new(); grid.len()],
            grid,
            edges,
            vertex_of,
            distance,
            everything: Set::MAX >> (Set::BITS as usize - points.len()),
            facts: HashMap::new(),
            labels: HashMap::new(),
            queue: BinaryHeap::new(),
        }
    }

    fn run(mut self, memory: u64, control: &Control) -> Result<Vec<[Point; 2]>> {
        // The root is in no label's set. A point at the edge prunes best.
        let root = (0..self.points.len()).min_by_key(|&i| self.points[i]).expect("there are points");
        let goal = (self.vertex_of[root], self.everything & !(1 << root));
        for point in members(goal.1) {
            self.offer(self.vertex_of[point], 1 << point, 0, Origin::Point);
        }
        for round in 0u64.. {
            if round % 1024 == 0 {
                control.check()?;
                control.report(Progress::new("partial trees", self.labels.len() as u64, 0));
            }
            if (self.labels.len() * LABEL_BYTES + self.facts.len() * FACTS_BYTES) as u64 > memory {
                return Err(Error::Limit(format!(
                    "a tree for these {} points needs more than {} of memory; raise option `memory`",
                    self.points.len(),
                    show_bytes(memory)
                )));
            }
            let Reverse((_, cost, vertex, set)) = self.queue.pop().expect("a lightest tree is never pruned");
            if cost > self.labels[&(vertex, set)].cost || cost > self.facts[&set].ceiling {
                continue;
            }
            if (vertex, set) == goal {
                break;
            }
            self.settle(vertex, set, cost);
        }
        Ok(self.edges_of(goal))
    }

    fn settle(&mut self, vertex: usize, set: Set, cost: u64) {
        for index in 0..self.edges[vertex].len() {
            let (next, step) = self.edges[vertex][index];
            self.offer(next, set, cost + step, Origin::Edge(vertex as u32));
        }
        let own = self.facts[&set];
        let mut partners = std::mem::take(&mut self.settled[vertex]);
        partners.retain(|&(other, other_cost)| {
            if other & set != 0 {
                return true;
            }
            let theirs = self.facts[&other];
            if other_cost > theirs.ceiling {
                return false;
            }
            // The two forests together tie the union to the outside, unless each leans on the other.
            if own.anchors & other == 0 || theirs.anchors & set == 0 {
                let anchors = (own.anchors | theirs.anchors) & !(set | other);
                self.lower_ceiling(set | other, own.ceiling + theirs.ceiling, anchors);
            }
            self.offer(vertex, set | other, cost + other_cost, Origin::Join(set));
            true
        });
        partners.push((set, cost));
        self.settled[vertex] = partners;
    }

    fn offer(&mut self, vertex: usize, set: Set, cost: u64, origin: Origin) {
        let facts = *self.facts_of(set);
        if cost > facts.ceiling || self.labels.get(&(vertex, set)).is_some_and(|old| old.cost <= cost) {
            return;
        }
        let (mut nearest, mut second) = ((FAR, 0), FAR);
        for point in members(self.everything & !set) {
            let distance = self.distance[vertex][point];
            second = second.min(distance.max(nearest.0));
            nearest = nearest.min((distance, point));
        }
        let (tie, anchor) = nearest.min(facts.gap);
        self.lower_ceiling(set, cost + tie, 1 << anchor);

        // Twice the rest of the tree is at least a tour of this vertex and the points outside,
        // and so at least their spanning tree and two more edges; it is also at least their box.
        let tour = facts.outside_tree + nearest.0 + if second == FAR { nearest.0 } else { second };
        let (low, high) = Point::bounding_box([facts.outside_box.0, facts.outside_box.1, self.grid.point(vertex)]);
        let priority = 2 * cost + tour.max(2 * UNIT * low.distance(high));
        self.labels.insert((vertex, set), Label { cost, origin });
        self.queue.push(Reverse((priority, cost, vertex, set)));
    }

    fn lower_ceiling(&mut self, set: Set, ceiling: u64, anchors: Set) {
        let facts = self.facts_of(set);
        if ceiling < facts.ceiling {
            (facts.ceiling, facts.anchors) = (ceiling, anchors);
        }
    }

    fn facts_of(&mut self, set: Set) -> &mut SetFacts {
        let between = |a: usize, b: usize| self.distance[self.vertex_of[a]][b];
        let outside = members(self.everything & !set);
        self.facts.entry(set).or_insert_with(|| {
            let mut waiting: Vec<(u64, usize)> = outside.clone().map(|point| (FAR, point)).collect();
            waiting[0].0 = 0;
            let mut outside_tree = 0;
            while let Some(index) = (0..waiting.len()).min_by_key(|&index| waiting[index]) {
                let (cost, joined) = waiting.swap_remove(index);
                outside_tree += cost;
                waiting.iter_mut().for_each(|(cost, point)| *cost = between(joined, *point).min(*cost));
            }
            let gaps = outside.clone().flat_map(|b| members(set).map(move |a| (between(a, b), b)));
            SetFacts {
                outside_tree,
                outside_box: Point::bounding_box(outside.clone().map(|point| self.points[point])),
                gap: gaps.min().expect("the root is outside, and no set is empty"),
                ceiling: FAR,
                anchors: 0,
            }
        })
    }

    fn edges_of(&self, label: (usize, Set)) -> Vec<[Point; 2]> {
        let mut edges = Vec::new();
        let mut pending = vec![label];
        while let Some((vertex, set)) = pending.pop() {
            match self.labels[&(vertex, set)].origin {
                Origin::Point => {}
                Origin::Edge(from) => {
                    edges.push([self.grid.point(from as usize), self.grid.point(vertex)]);
                    pending.push((from as usize, set));
                }
                Origin::Join(part) => pending.extend([(vertex, part), (vertex, set & !part)]),
            }
        }
        edges
    }
}
