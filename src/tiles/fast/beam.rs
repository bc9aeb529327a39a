//! One beam search: a breadth-first search that keeps only the best-looking positions of each layer.

use super::{
    floor::least_moves,
    score::{Aim, Scorer},
};
use crate::{
    Move, Result, Size,
    tiles::{Metric, bounds::Layout},
};

/// Up to this many cells, a position's key is the position itself.
const EXACT_KEY_CELLS: usize = 16;
const SEEN_SLOTS_A_NODE: usize = 8;
/// Keeps each step of a layer, which is not interrupted, well under a second.
const MOST_LAYER_BYTES: usize = 1 << 30;
const NODES_BETWEEN_CHECKS: usize = 1 << 13;

/// Whether a board is small enough for its scores and offsets to fit their types.
pub(super) fn fits(size: Size) -> bool {
    size.cells() <= 2500 && size.width().max(size.height()) <= 64
}

/// How a search ended.
pub(super) enum End {
    Solved(Vec<Move>),
    /// The score stopped falling. The moves lead to the best position met.
    Stalled(Vec<Move>),
    /// No position kept could still beat the limit.
    Exhausted,
}

pub(super) struct Outcome {
    pub end: End,
    /// No solution has fewer moves. It is proved when the aim is the goal.
    pub floor: u64,
    pub expanded: u64,
    pub generated: u64,
}

/// A slide of `count` tiles from a node of the layer before.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    count: u16,
    step: Move,
}

#[derive(Clone, Copy)]
struct Node {
    key: u64,
    /// Relative to the start.
    score: i32,
    manhattan: [i32; 2],
    blank: u32,
    link: Link,
}

pub(super) struct Beam<'a> {
    pub layout: &'a Layout,
    pub metric: Metric,
    pub width: usize,
    pub aim: Aim,
    /// Only solutions with fewer moves than this are sought.
    pub limit: u64,
    /// Says whether to go on.
    pub proceed: &'a dyn Fn() -> Result<()>,
}

/// The greatest width at which a search this deep stays within `memory`.
pub(super) fn widest(size: Size, metric: Metric, depth: u64, memory: u64) -> usize {
    let children = if metric == Metric::SingleTile { 3 } else { size.width().max(size.height()) };
    let layers = 12 * size.cells() + 2 * (children + 1) * (size_of::<Node>() + 8);
    let bytes = (layers + 16 * SEEN_SLOTS_A_NODE) as u64 + depth * size_of::<Link>() as u64;
    ((memory / bytes) as usize).min(MOST_LAYER_BYTES / layers)
}

/// What stays the same through one search.
struct Rules {
    scorer: Scorer,
    cells: usize,
    /// For each cell of the blank and each direction, how many tiles may slide.
    reach: Vec<[u16; 4]>,
    cell_steps: [isize; 4],
    /// A tile on a cell adds the product of their factors to the key, wrapping.
    label_factors: Vec<u64>,
    cell_factors: Vec<u64>,
}

fn axis(step: Move) -> usize {
    usize::from(matches!(step, Move::Up | Move::Down))
}

impl Rules {
    fn new(layout: &Layout, metric: Metric, aim: Aim) -> Self {
        let (size, cells) = (layout.size, layout.size.cells());
        let most = if metric == Metric::SingleTile { 1 } else { usize::MAX };
        let reach = |cell| {
            let (x, y) = size.xy(cell);
            [y, x, size.width() - 1 - x, size.height() - 1 - y].map(|tiles| tiles.min(most) as u16)
        };
        let random = |seed: usize| crate::runtime::store::checksum(&(seed as u64).to_le_bytes()) | 1;
        let is_exact = cells <= EXACT_KEY_CELLS;
        // Exact keys hold four bits a cell: 0 for the blank, and 1 to 15 for the tiles.
        let label_factor =
            |label| if is_exact { ((label + cells - layout.home) % cells) as u64 } else { random(label) };
        Self {
            scorer: Scorer::new(layout, aim),
            cells,
            reach: (0..cells).map(reach).collect(),
            cell_steps: [-(size.width() as isize), -1, 1, size.width() as isize],
            label_factors: (0..cells).map(label_factor).collect(),
            cell_factors: (0..cells)
                .map(|cell| if is_exact { 1 << (4 * cell) } else { random(cells + cell) })
                .collect(),
        }
    }

    /// Gives each slide in one direction to `take`. A `row` is the label on each cell, then each label's offset.
    #[inline(always)]
    fn slides(&self, node: &Node, row: &mut [i16], parent: u32, step: Move, mut take: impl FnMut(Node)) {
        let (labels, offsets) = row.split_at_mut(self.cells);
        let (shift, cell_step) = (self.scorer.shift(step), self.cell_steps[step as usize]);
        let (mut child, reach) = (*node, self.reach[node.blank as usize][step as usize]);
        for count in 1..reach + 1 {
            let (to, from) = (child.blank as usize, (child.blank as isize + cell_step) as usize);
            let label = labels[from] as usize;
            let (score, distance) = self.scorer.change(offsets, label, shift, axis(step));
            let moved = self.cell_factors[to].wrapping_sub(self.cell_factors[from]);
            child.key = child.key.wrapping_add(self.label_factors[label].wrapping_mul(moved));
            child.score += score;
            child.manhattan[axis(step)] += distance;
            (child.blank, child.link) = (from as u32, Link { parent, count, step });
            take(child);
            if count < reach {
                offsets[label] += shift;
            }
        }
        for count in 1..reach as isize {
            offsets[labels[(node.blank as isize + count * cell_step) as usize] as usize] -= shift;
        }
    }

    /// Makes a copy of the parent's row the child's. The blank's cell keeps a stale label.
    #[inline(always)]
    fn apply(&self, child: &Node, row: &mut [i16]) {
        let Link { count, step, .. } = child.link;
        let cell_step = self.cell_steps[step as usize];
        for back in (0..count as isize).rev() {
            let from = child.blank as isize - back * cell_step;
            let label = row[from as usize];
            row[(from - cell_step) as usize] = label;
            row[self.cells + label as usize] += self.scorer.shift(step);
        }
    }
}

impl Beam<'_> {
    pub(super) fn search(&self) -> Result<Outcome> {
        let Self { layout, metric, width, aim, limit, proceed } = *self;
        let (rules, size) = (Rules::new(layout, metric, aim), layout.size);
        let (stride, has_exact_keys) = (2 * size.cells(), size.cells() <= EXACT_KEY_CELLS);
        let mut rows: Vec<i16> = layout.labels.iter().map(|&label| label as i16).collect();
        rows.extend(rules.scorer.offsets(layout));
        // Keys count from the start's, so an empty slot of `seen` stands for the start.
        let (manhattan, link) = (
            layout.manhattan_of(|label| aim.covers(size, label)).map(|sum| sum as i32),
            Link { parent: 0, count: 0, step: Move::Up },
        );
        let mut layer = vec![Node { key: 0, score: 0, manhattan, blank: layout.blank as u32, link }];
        let mut seen = vec![0u64; (SEEN_SLOTS_A_NODE * width).next_power_of_two().max(1 << 14)];
        let slot_shift = 64 - seen.len().ilog2();
        let (mut next_rows, mut children, mut ranks) = (Vec::new(), Vec::<Node>::new(), Vec::<i64>::new());
        // Each child is ranked mostly against the best whose blank is on the same cell. Without that, on a large
        // board, the beam never pays for the blank's journey to the last tiles that are out of place.
        let (mut leaders, sixteenths) = (vec![0; size.cells()], if size.cells() > 36 { 14 } else { 4 });
        let mut trail = Trail::default();
        let mut outcome = Outcome { end: End::Exhausted, floor: limit, expanded: 0, generated: 0 };
        // The lowest score so far, with its depth and index.
        let mut best = (0, 0, 0);
        let patience = 40 + 2 * (size.width() + size.height()) as u64;

        for depth in 1.. {
            let least = |node: &Node| depth + least_moves(size, metric, node.manhattan.map(|sum| sum as u64));
            children.clear();
            for (parent, (node, row)) in layer.iter().zip(rows.chunks_exact_mut(stride)).enumerate() {
                if outcome.expanded.is_multiple_of(NODES_BETWEEN_CHECKS as u64) {
                    proceed()?;
                }
                outcome.expanded += 1;
                for step in Move::ALL {
                    let is_needless = match metric {
                        Metric::SingleTile => step == node.link.step.opposite(),
                        Metric::MultiTile => axis(step) == axis(node.link.step),
                    };
                    if !is_needless || depth == 1 {
                        rules.slides(node, row, parent as u32, step, |child| {
                            outcome.generated += 1;
                            if least(&child) < limit {
                                children.push(child);
                            }
                        });
                    }
                }
            }
            if let Some(goal) = children.iter().find(|child| child.manhattan == [0, 0]) {
                trail.push(std::slice::from_ref(goal));
                return Ok(Outcome {
                    end: End::Solved(trail.moves(depth, 0)),
                    floor: outcome.floor.min(depth),
                    ..outcome
                });
            }

            // A shortest solution leaves the beam only through a child that is dropped here, so the least bound of
            // those is a bound for the board. An equal key shows a true duplicate only where keys are exact.
            ranks.clear();
            leaders.fill(i32::MAX);
            for child in &children {
                leaders[child.blank as usize] = child.score.min(leaders[child.blank as usize]);
            }
            for (index, child) in children.iter().enumerate() {
                let slot = &mut seen[(child.key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> slot_shift) as usize];
                if std::mem::replace(slot, child.key) != child.key {
                    ranks.push(
                        (i64::from(child.score) - i64::from(leaders[child.blank as usize]) * sixteenths / 16) << 32
                            | index as i64,
                    );
                } else if !has_exact_keys {
                    outcome.floor = outcome.floor.min(least(child));
                }
            }
            if ranks.len() > width {
                ranks.select_nth_unstable(width);
                let dropped = ranks.drain(width..).map(|rank| least(&children[rank as u32 as usize]));
                outcome.floor = dropped.fold(outcome.floor, u64::min);
            }

            if width > NODES_BETWEEN_CHECKS {
                proceed()?;
            }
            layer.clear();
            layer.extend(ranks.iter().map(|&rank| children[rank as u32 as usize]));
            next_rows.resize(layer.len() * stride, 0);
            for (index, (node, row)) in layer.iter().zip(next_rows.chunks_exact_mut(stride)).enumerate() {
                row.copy_from_slice(&rows[node.link.parent as usize * stride..][..stride]);
                rules.apply(node, row);
                if node.score < best.0 {
                    best = (node.score, depth, index);
                }
            }
            std::mem::swap(&mut rows, &mut next_rows);
            trail.push(&layer);
            if layer.is_empty() {
                break;
            } else if depth > best.1 + patience {
                let floor = layer.iter().map(least).fold(outcome.floor, u64::min);
                return Ok(Outcome { end: End::Stalled(trail.moves(best.1, best.2)), floor, ..outcome });
            }
        }
        Ok(outcome)
    }
}

/// The links of every layer after the start.
#[derive(Default)]
struct Trail(Vec<Box<[Link]>>);

impl Trail {
    fn push(&mut self, layer: &[Node]) {
        self.0.push(layer.iter().map(|node| node.link).collect());
    }

    fn moves(&self, depth: u64, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for layer in self.0[..depth as usize].iter().rev() {
            let Link { parent, count, step } = layer[index];
            moves.extend(std::iter::repeat_n(step, count.into()));
            index = parent as usize;
        }
        moves.reverse();
        moves
    }
}
