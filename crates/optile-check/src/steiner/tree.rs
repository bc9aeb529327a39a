//! L, the length of the shortest rectilinear Steiner tree, by Dreyfus and Wagner's recurrence on Hanan's grid.

use super::{
    Cell,
    lines::{Lines, NEVER, distance, join, splits},
};
use crate::{Failure, Limits};

pub(super) fn shortest(points: &[Cell], limits: &Limits) -> Result<i64, Failure> {
    let lines = Lines::through(points);
    let (root, others) = (points[0], &points[1..]);
    // trees[set][v]: the shortest tree that joins v to the points in the set. An empty row is all NEVER.
    let mut trees = vec![vec![0; lines.cells.len()]];
    let mut bytes = (size_of::<Vec<i32>>() as u64) << others.len();
    for set in 1..1usize << others.len() {
        bytes += size_of_val(&trees[set - 1][..]) as u64;
        limits.reserve(bytes)?;
        limits.step("shortest tree", set as u64, 1 << others.len())?;
        let members = |bit: usize| (0..others.len()).filter(move |i| set >> i & 1 == bit).map(|i| others[i]);
        let (inside, outside): (Vec<Cell>, Vec<Cell>) = (members(1).collect(), members(0).chain([root]).collect());
        let mut cost = vec![NEVER; lines.cells.len()];
        if let [point] = inside[..] {
            cost[lines.vertex(point)] = 0;
        }
        for (part, rest) in splits(set).filter(|&(part, rest)| !trees[part].is_empty() && !trees[rest].is_empty()) {
            join(&mut cost, &trees[part], &trees[rest]);
        }
        lines.spread(&mut cost, 1, &[]);

        // The rest of a tree holds every point outside. So a part that is longer than some tree from
        // the set to one of those is in no shortest tree, and dropping it makes 20 points affordable.
        let to_outside = |cell: Cell| outside.iter().map(|&point| distance(cell, point)).fold(NEVER, i32::min);
        let gap = inside.iter().map(|&point| to_outside(point)).fold(NEVER, i32::min);
        let reached = (0..cost.len()).filter(|&v| cost[v] < NEVER);
        let ceiling = reached.map(|v| cost[v] + gap.min(to_outside(lines.cells[v]))).min();
        trees.push(match ceiling {
            Some(ceiling) => cost.into_iter().map(|cost| if cost > ceiling { NEVER } else { cost }).collect(),
            None => Vec::new(),
        });
    }
    Ok(trees[trees.len() - 1][lines.vertex(root)].into())
}
