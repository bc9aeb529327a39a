//! Section 5 of the paper: a solution becomes a Steiner tree.

use hashbrown::HashSet;

use super::{Instance, Point, Tree, Walk};
use crate::error::{Error, Result};

/// The quantities of section 5 for one solution, and the tree that it gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extraction {
    /// |R|, the number of cells that the hole visits.
    pub visited: u64,
    /// |R'|, the number of those that hold the same tile in s and t. It is at most half the moves.
    pub similar: u64,
    /// A tree through the points, no longer than (|R| - 1) / c.
    pub tree: Tree,
}

/// Turns any solution of `instance` into a Steiner tree. A solution within k gives a tree within l.
///
/// # Errors
/// [`Error::Input`] if `walk` is not a solution.
pub fn extract_tree(instance: &Instance, walk: &Walk) -> Result<Extraction> {
    if let Some(fault) = instance.fault_in(walk) {
        return Err(Error::input("the moves", format!("they are not a solution: {fault}")));
    }
    // The edges by which cells are first entered are a spanning tree of R.
    let mut hole = instance.hole();
    let mut visited: HashSet<Point> = HashSet::from([hole]);
    let mut spanning_tree = Vec::new();
    for next in walk.cells(hole) {
        if visited.insert(next) {
            spanning_tree.push([hole, next]);
        }
        hole = next;
    }
    let changed = instance.gadgets().into_iter().flat_map(|g| [g.a, g.b, g.c]).chain([instance.hole()]);
    let dissimilar = changed.filter(|cell| visited.contains(cell)).count();

    // The paper scales that tree down by c, which leaves fractions. Cutting the board into c by c
    // regions where the fewest edges cross gives whole coordinates, and a tree that is no longer.
    let c = instance.c() as i64;
    let quietest_cut = |coordinate: fn(Point) -> i64| {
        let mut crossings = vec![0u64; c as usize];
        for [a, b] in spanning_tree.iter().map(|edge| edge.map(coordinate)).filter(|[a, b]| a != b) {
            crossings[(a.min(b) % c) as usize] += 1;
        }
        (0..c).min_by_key(|&offset| crossings[offset as usize]).expect("c is positive")
    };
    let (cut_x, cut_y) = (quietest_cut(|cell| cell.x), quietest_cut(|cell| cell.y));
    let region = |cell: Point| Point::new((cell.x - cut_x + c - 1) / c, (cell.y - cut_y + c - 1) / c);
    let edges = spanning_tree.iter().map(|edge| edge.map(region)).filter(|[a, b]| a != b);
    Ok(Extraction {
        visited: visited.len() as u64,
        similar: (visited.len() - dissimilar) as u64,
        tree: Tree::within(edges, instance.points()),
    })
}
