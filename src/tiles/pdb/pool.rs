//! Every partition that can be put together from some tables' patterns and their symmetric images.

use super::{Part, Pattern, Plan, image_of};
use crate::tiles::Symmetry;

/// Bounds the time that it takes to list the partitions, and to choose among them.
const MOST_PARTITIONS: usize = 1 << 14;
const MOST_STEPS: usize = 1 << 22;

pub(crate) struct Pool {
    /// Each is in some partition.
    pub parts: Vec<Part>,
    /// As indexes of `parts`. None has more patterns than the plan's first.
    pub partitions: Vec<Vec<usize>>,
}

impl Pool {
    /// For a goal with the blank on `home`, which need not be the plan's.
    pub(super) fn new(plan: &Plan, home: usize) -> Self {
        let size = plan.size();
        let mut known: Vec<(u64, Part)> = Vec::new();
        for (table, &pattern) in plan.patterns().iter().enumerate() {
            for mask in Symmetry::of(size).map(|symmetry| image_of(pattern.goal_cells, size, symmetry)) {
                if mask >> home & 1 == 0 && known.iter().all(|known| known.0 != mask) {
                    let (canonical, symmetry) = Pattern::canonical(size, mask, home, pattern.entries);
                    known.extend(
                        (canonical == pattern).then(|| (mask, Part { table, ..Part::new(size, mask, symmetry) })),
                    );
                }
            }
        }
        let starting_on = |cell| (0..known.len()).filter(|&at| known[at].0.trailing_zeros() as usize == cell).collect();
        let by_lowest: Vec<Vec<usize>> = (0..size.cells()).map(starting_on).collect();
        let largest = plan.patterns().iter().map(|pattern| pattern.tiles()).max().unwrap_or(0);
        let most_parts = plan.parts().iter().filter(|part| part.view == 0).count();
        let (mut partitions, mut waiting) = (Vec::new(), vec![((1u64 << size.cells()) - 1 - (1 << home), Vec::new())]);
        for _ in 0..MOST_STEPS {
            let Some((left, taken)) = waiting.pop().filter(|_| partitions.len() < MOST_PARTITIONS) else { break };
            if left == 0 {
                partitions.push(taken);
            } else if left.count_ones() as usize <= (most_parts - taken.len()) * largest {
                let fitting =
                    by_lowest[left.trailing_zeros() as usize].iter().rev().filter(|&&at| known[at].0 & !left == 0);
                waiting.extend(fitting.map(|&at| (left - known[at].0, [&taken[..], &[at]].concat())));
            }
        }
        let mut used: Vec<usize> = partitions.concat();
        used.sort_unstable();
        used.dedup();
        partitions.iter_mut().flatten().for_each(|at| *at = used.partition_point(|earlier| earlier < at));
        Self { parts: used.into_iter().map(|at| known[at].1.clone()).collect(), partitions }
    }
}
