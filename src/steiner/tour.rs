//! Section 4 of the paper: a Steiner tree becomes a solution.

use hashbrown::HashMap;

use super::{Instance, Point, Tree, Walk, walk::toward};
use crate::{Error, Move, Result};

/// The rim of a gadget's 4x4 window, relative to its cell `a`. It starts beside `x`.
const RIM: [(i64, i64); 12] =
    [(2, 1), (2, 2), (1, 2), (0, 2), (-1, 2), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (2, -1), (2, 0)];

/// The paper's solution: an Euler tour of `tree`, with a detour of at most 18 moves just before the
/// hole leaves each gadget's window for the last time. If the tree is no longer than l, this is under k moves.
///
/// # Errors
/// [`Error::Input`] if the tree is for other points, and [`Error::Limit`] past [`MAX_MOVES`](super::MAX_MOVES).
pub fn paper_solution(instance: &Instance, tree: &Tree) -> Result<Walk> {
    paper_solution_in_parts(instance, tree).map(|(walk, _)| walk)
}

/// The same, and the length of each detour.
pub(crate) fn paper_solution_in_parts(instance: &Instance, tree: &Tree) -> Result<(Walk, Vec<usize>)> {
    instance.check_walk_size(tree)?;
    let mut tour = Walk::default();
    euler_tour(instance, tree, instance.points()[0], &mut tour);

    let c = instance.c() as i64;
    let window_of = |cell: Point| {
        let (x, y) = (cell.x + 1, cell.y + 1);
        (x % c < 4 && y % c < 4).then(|| Point::new(x / c, y / c))
    };
    let mut last_visit = HashMap::new();
    for (index, cell) in tour.cells(instance.hole()).enumerate() {
        if let Some(point) = window_of(cell).filter(|point| instance.points()[1..].contains(point)) {
            last_visit.insert(point, (index + 1, cell));
        }
    }
    let mut exits: Vec<_> = last_visit.into_iter().map(|(point, (moves, cell))| (moves, cell, point)).collect();
    exits.sort_unstable();
    let mut detour_lengths = Vec::new();
    for &(moves, cell, point) in exits.iter().rev() {
        let detour = detour(instance.cell(point), cell);
        detour_lengths.push(detour.len());
        tour.0.splice(moves..moves, detour);
    }
    match instance.fault_in(&tour) {
        None => Ok((tour, detour_lengths)),
        Some(fault) => Err(Error::input("the tree", format!("it is not one for these points: {fault}"))),
    }
}

fn euler_tour(instance: &Instance, tree: &Tree, vertex: Point, walk: &mut Walk) {
    for &[_, child] in tree.edges().iter().filter(|edge| edge[0] == vertex) {
        walk.run(instance.cell(vertex), instance.cell(child));
        euler_tour(instance, tree, child, walk);
        walk.run(instance.cell(child), instance.cell(vertex));
    }
}

/// The paper's E_i: from `hole` along the rim, in to `x`, round the square, and back the same way.
fn detour(a: Point, hole: Point) -> Vec<Move> {
    let rim = RIM.map(|(dx, dy)| a.offset(dx, dy));
    let place = rim.iter().position(|&cell| cell == hole).expect("a window is left from its rim");
    let mut path: Vec<Point> =
        if place <= 6 { rim[..=place].iter().rev().copied().collect() } else { [&rim[place..], &rim[..1]].concat() };
    path.push(a.offset(1, 1));
    let there = path.windows(2).map(|pair| toward(pair[0], pair[1]));
    let back = path.windows(2).rev().map(|pair| toward(pair[1], pair[0]));
    there.chain([Move::Left, Move::Down, Move::Right, Move::Up]).chain(back).collect()
}
