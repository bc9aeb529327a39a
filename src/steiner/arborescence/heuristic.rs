//! Cheap trees, for an upper bound.

use super::graph::{Arc, Direction, FAR, Graph};
use rand::{Rng, seq::SliceRandom};

pub(super) fn cost(tree: &[Arc]) -> i64 {
    tree.iter().map(|arc| arc.cost).sum()
}

/// A tree to `terminals`, grown along paths that are short by `length` and then improved, if the graph has one.
pub(super) fn tree(
    graph: &Graph,
    terminals: &[usize],
    length: impl Fn(usize) -> i64,
    rng: &mut impl Rng,
) -> Option<Vec<Arc>> {
    let mut tree = grow(graph, terminals, length)?;
    loop {
        let better = embed_anew(graph, terminals, &tree, rng);
        if cost(&better) >= cost(&tree) {
            return Some(tree);
        }
        tree = better;
    }
}

/// Takahashi and Matsuyama's heuristic: join the nearest terminal, until none is left.
fn grow(graph: &Graph, terminals: &[usize], length: impl Fn(usize) -> i64) -> Option<Vec<Arc>> {
    let mut paths = graph.paths(graph.zero_on(&[graph.root]), Direction::Forward, None, &length);
    let (mut waiting, mut tree) = (terminals.to_vec(), Vec::new());
    while let Some(nearest) = (0..waiting.len()).min_by_key(|&index| paths.distance[waiting[index]]) {
        let mut vertex = waiting.swap_remove(nearest);
        if paths.distance[vertex] >= FAR {
            return None;
        }
        let mut joined = Vec::new();
        while let Some(arc) = paths.via[vertex].take() {
            paths.distance[vertex] = 0;
            joined.push(vertex);
            tree.push(graph.arcs[arc]);
            vertex = graph.arcs[arc].from;
        }
        graph.spread(&mut paths, &joined, Direction::Forward, None, &length);
    }
    Some(tree)
}

/// A terminal, or a fork between two parts.
struct Part {
    halves: Option<(usize, usize)>,
    /// For each vertex, the first arc of the cheapest way to hang this part from it.
    via: Vec<Option<usize>>,
}

/// The cheapest tree that forks into the same sets of terminals as `tree`. This moves all forks and paths at once.
fn embed_anew(graph: &Graph, terminals: &[usize], tree: &[Arc], rng: &mut impl Rng) -> Vec<Arc> {
    let mut children = vec![Vec::new(); graph.vertices()];
    tree.iter().for_each(|arc| children[arc.from].push(arc.to));
    let mut order = vec![graph.root];
    for done in 0..tree.len() {
        order.extend(&children[order[done]]);
    }

    let mut parts = Vec::new();
    let mut add_part = |halves, costs| {
        let paths = graph.paths(costs, Direction::Backward, None, |arc| graph.arcs[arc].cost);
        parts.push(Part { halves, via: paths.via });
        (parts.len() - 1, paths.distance)
    };
    // For each vertex of the tree, the part that hangs from it, and what that would cost from any vertex.
    let mut below: Vec<Option<(usize, Vec<i64>)>> = vec![None; graph.vertices()];
    for &vertex in order.iter().rev() {
        let mut branches: Vec<_> = children[vertex].iter().filter_map(|&child| below[child].take()).collect();
        branches.extend(terminals.contains(&vertex).then(|| add_part(None, graph.zero_on(&[vertex]))));
        branches.shuffle(rng);
        below[vertex] = branches.into_iter().reduce(|(one, left), (other, right)| {
            add_part(Some((one, other)), left.iter().zip(right).map(|(left, right)| FAR.min(left + right)).collect())
        });
    }

    let mut used = vec![false; graph.arcs.len()];
    let mut pending: Vec<_> = below[graph.root].iter().map(|(part, _)| (*part, graph.root)).collect();
    while let Some((part, mut vertex)) = pending.pop() {
        while let Some(arc) = parts[part].via[vertex] {
            (used[arc], vertex) = (true, graph.arcs[arc].to);
        }
        pending.extend(parts[part].halves.into_iter().flat_map(|(one, other)| [(one, vertex), (other, vertex)]));
    }
    // The paths may overlap or cross, so a tree is picked from among them.
    let length = |arc: usize| if used[arc] { graph.arcs[arc].cost } else { FAR };
    grow(graph, terminals, length).expect("the paths reach every terminal")
}
