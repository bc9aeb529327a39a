//! M, the length of the shortest plan, by the three rules of docs/steiner-proof.md.

use super::{
    Cell,
    lines::{Lines, NEVER, join, splits, subsets},
};
use crate::{Failure, Limits};

/// Each gadget is given by its cell A.
pub(super) fn shortest(hole: Cell, gadgets: &[Cell], limits: &Limits) -> Result<i64, Failure> {
    let mut marks = vec![hole];
    for &(x, y) in gadgets {
        marks.extend([(x - 1, y - 1), (x, y), (x + 1, y + 1), (x + 2, y + 2)]);
    }
    let lines = Lines::through(&marks);
    limits.reserve(((4 * (lines.cells.len() + gadgets.len()) + 64) as u64) << gadgets.len())?;
    let squares: Vec<[usize; 4]> = gadgets
        .iter()
        .map(|&(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|cell| lines.vertex(cell)))
        .collect();

    // plans[set][v]: the shortest plan from v that turns the gadgets in the set.
    let mut plans = vec![vec![0; lines.cells.len()]];
    // from_a_or_b[set][i]: the least total of two plans, from gadget i's A and B, that share the set.
    let mut from_a_or_b = vec![vec![0; gadgets.len()]];
    for set in 1..1usize << gadgets.len() {
        limits.step("shortest plan", set as u64, 1 << gadgets.len())?;
        let mut cost = vec![NEVER; lines.cells.len()];
        for (part, rest) in splits(set) {
            join(&mut cost, &plans[part], &plans[rest]);
        }
        let mut closed = Vec::new();
        for (i, &[a, b, c, x]) in squares.iter().enumerate().filter(|(i, _)| set >> i & 1 == 1) {
            let others = set - (1 << i);
            for part in subsets(others) {
                cost[x] = cost[x].min(4 + plans[part][c] + from_a_or_b[others - part][i]);
            }
            closed.extend([a, b, c]);
        }
        lines.spread(&mut cost, 2, &closed);
        plans.push(cost);

        let share =
            |a: usize, b: usize| subsets(set).map(|part| plans[part][a] + plans[set - part][b]).fold(NEVER, i32::min);
        from_a_or_b
            .push(squares.iter().map(|&[a, b, ..]| if closed.contains(&a) { NEVER } else { share(a, b) }).collect());
    }
    Ok(plans[plans.len() - 1][lines.vertex(hole)].into())
}
