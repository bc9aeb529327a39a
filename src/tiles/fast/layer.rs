//! A layer of a beam, and one thread's share of the work of making the next.
//!
//! Nodes stay in the order of their move sequences. So each differs from the last in few cells, which keeps an
//! [`Evaluator`] cheap, and nothing depends on how the layer is cut into shares.

use super::{
    evaluation::Evaluator,
    floor::least_moves,
    network::BLOCK,
    score::Aim,
    seen::{Seen, tile_key},
};
use crate::{
    Move, Result, Size,
    tiles::{Metric, bounds::Layout},
};

const NODES_BETWEEN_CHECKS: usize = 1 << 11;
/// How many nodes ahead a slot of [`Seen`] is fetched.
const LOOKAHEAD: usize = 8;

/// Says whether to go on.
pub(crate) type Proceed<'a> = &'a (dyn Fn() -> Result<()> + Sync);

#[derive(Clone, Copy)]
pub(super) struct Node {
    key: u64,
    /// Relative to the start, as the key is.
    pub score: i32,
    /// Of the tiles that the search is to bring home: across, and down.
    pub manhattan: [u32; 2],
    /// The node is a slide of `count` tiles from this one of the layer before.
    pub parent: u32,
    pub step: Move,
    pub count: u8,
    blank: u16,
}

impl Node {
    /// The order in which nodes are kept. A position is ranked in part against the best whose blank is on the same
    /// cell. Without that, on a large board, the beam never pays for the blank's journey to the last misplaced tiles.
    #[inline(always)]
    pub(super) fn rank(&self, handicaps: &[i32]) -> i64 {
        i64::from(self.score.wrapping_sub(handicaps[usize::from(self.blank)])) << 32
            | i64::from((self.key >> 16) as u32)
    }
}

/// What stays the same through one search.
pub(super) struct Rules {
    size: Size,
    metric: Metric,
    /// The length of a position's row, and whether its second half gives the cell of each label.
    pub stride: usize,
    has_cells: bool,
    /// For each cell of the blank and each direction, how many tiles may slide.
    reach: Vec<[u8; 4]>,
    cell_steps: [isize; 4],
    /// Each cell's column and row.
    places: Vec<[i32; 2]>,
    /// For each label, 1 if the search is to bring it home, and else 0.
    is_wanted: Vec<i32>,
}

fn axis(step: Move) -> usize {
    usize::from(matches!(step, Move::Up | Move::Down))
}

pub(super) fn row_length(size: Size, has_cells: bool) -> usize {
    size.cells().next_multiple_of(BLOCK) * (1 + usize::from(has_cells))
}

impl Rules {
    pub(super) fn new(size: Size, metric: Metric, aim: Aim, has_cells: bool) -> Self {
        let (cells, most) = (0..size.cells(), if metric == Metric::SingleTile { 1 } else { usize::MAX });
        let reach = |(x, y): (usize, usize)| {
            [y, x, size.width() - 1 - x, size.height() - 1 - y].map(|tiles| tiles.min(most) as u8)
        };
        Self {
            size,
            metric,
            stride: row_length(size, has_cells),
            has_cells,
            reach: cells.clone().map(|cell| reach(size.xy(cell))).collect(),
            cell_steps: [-(size.width() as isize), -1, 1, size.width() as isize],
            places: cells.clone().map(|cell| size.xy(cell)).map(|(x, y)| [x as i32, y as i32]).collect(),
            is_wanted: cells.map(|label| aim.covers(size, label).into()).collect(),
        }
    }

    /// Exchanges what two cells of a row hold.
    #[inline(always)]
    fn swap(&self, row: &mut [u16], a: usize, b: usize) {
        row.swap(a, b);
        if self.has_cells {
            row.swap(self.stride / 2 + usize::from(row[a]), self.stride / 2 + usize::from(row[b]));
        }
    }

    /// No solution goes on from `node` with fewer moves.
    #[inline(always)]
    pub(super) fn least_left(&self, node: &Node) -> u64 {
        least_moves(self.size, self.metric, node.manhattan.map(u64::from))
    }
}

#[derive(Default)]
pub(super) struct Layer {
    pub nodes: Vec<Node>,
    /// The row of each node in turn, which begins with the label on each cell.
    pub labels: Vec<u16>,
}

impl Layer {
    pub(super) fn start(layout: &Layout, aim: Aim, rules: &Rules) -> Self {
        let manhattan = layout.manhattan_of(|label| aim.covers(layout.size, label)).map(|sum| sum as u32);
        let node =
            Node { key: 0, score: 0, manhattan, parent: 0, step: Move::Up, count: 0, blank: layout.blank as u16 };
        let mut labels: Vec<u16> = layout.labels.iter().map(|&label| label as u16).collect();
        labels.resize(rules.stride, 0);
        for (cell, &label) in layout.labels.iter().enumerate().filter(|_| rules.has_cells) {
            labels[rules.stride / 2 + label as usize] = cell as u16;
        }
        Self { nodes: vec![node], labels }
    }
}

/// What every share knows of the step from one layer to the next.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub rules: &'a Rules,
    pub layer: &'a Layer,
    pub seen: &'a Seen,
    /// Of the children.
    pub depth: u64,
    /// Only solutions with fewer moves than this are sought.
    pub limit: u64,
    /// The children whose keys have none of these bits make the sample.
    pub sample_mask: u64,
    /// Whether to drop the children that [`Seen`] seems to hold. It costs the search its proof.
    pub trusts_keys: bool,
    pub proceed: Proceed<'a>,
}

/// The children of a run of nodes.
pub(super) struct Share<E> {
    evaluator: E,
    /// The position part of the way through a slide of several tiles.
    midway: Vec<u16>,
    pub children: Vec<Node>,
    pub sample: Vec<Node>,
    /// The lowest score for each cell of the blank.
    pub leaders: Vec<i32>,
    pub goal: Option<Node>,
    /// The least length of a solution through any child dropped so far.
    pub floor: u64,
    pub expanded: u64,
    pub generated: u64,
}

impl<E: Evaluator> Share<E> {
    pub(super) fn new(evaluator: E, cells: usize) -> Self {
        let (midway, children, sample, leaders) = (Vec::new(), Vec::new(), Vec::new(), vec![0; cells]);
        Self { evaluator, midway, children, sample, leaders, goal: None, floor: u64::MAX, expanded: 0, generated: 0 }
    }

    #[inline(always)]
    pub(super) fn expand(&mut self, step: &Step, parents: std::ops::Range<usize>) -> Result<()> {
        let Step { rules, layer, seen, .. } = *step;
        let labels_of = |index: usize| layer.labels.get(index * rules.stride..(index + 1) * rules.stride);
        self.children.clear();
        self.sample.clear();
        self.leaders.fill(i32::MAX);
        for parent in parents {
            if parent.is_multiple_of(NODES_BETWEEN_CHECKS) {
                (step.proceed)()?;
            }
            if let Some(later) = layer.nodes.get(parent + LOOKAHEAD) {
                seen.prefetch(later.key);
            }
            let (node, labels) = (&layer.nodes[parent], labels_of(parent).unwrap_or_default());
            // Of equal positions, the one that the table names is expanded.
            if seen.find(node.key).is_some_and(|other| other != parent && labels_of(other) == Some(labels)) {
                continue;
            }
            self.expanded += 1;
            let mut is_loaded = false;
            for direction in Move::ALL {
                let is_needless = match rules.metric {
                    Metric::SingleTile => direction == node.step.opposite(),
                    Metric::MultiTile => axis(direction) == axis(node.step),
                };
                let reach = rules.reach[usize::from(node.blank)][direction as usize];
                if reach > 0 && (!is_needless || node.count == 0) {
                    if !is_loaded {
                        self.evaluator.load(labels);
                    }
                    self.slide(step, Node { parent: parent as u32, step: direction, count: 0, ..*node }, labels, reach);
                    is_loaded = reach == 1;
                }
            }
        }
        Ok(())
    }

    /// Makes the children that slide 1 to `reach` tiles. `child` starts as the parent's position.
    #[inline(always)]
    fn slide(&mut self, step: &Step, mut child: Node, labels: &[u16], reach: u8) {
        let (rules, axis) = (step.rules, axis(child.step));
        while child.count < reach {
            let to = usize::from(child.blank);
            let from = to.wrapping_add_signed(rules.cell_steps[child.step as usize]);
            let label = labels[from];
            child.key ^= tile_key(label.into(), from) ^ tile_key(label.into(), to);
            step.seen.prefetch(child.key);
            let distance = |cell: usize| (rules.places[cell][axis] - rules.places[usize::from(label)][axis]).abs();
            let gain = rules.is_wanted[usize::from(label)] * (distance(to) - distance(from));
            child.manhattan[axis] = child.manhattan[axis].wrapping_add_signed(gain);
            let row = if child.count == 0 { labels } else { &self.midway };
            child.score = child.score.wrapping_add(self.evaluator.change(row, from, to));
            (child.blank, child.count) = (from as u16, child.count + 1);
            if child.count < reach {
                if child.count == 1 {
                    labels.clone_into(&mut self.midway);
                }
                rules.swap(&mut self.midway, from, to);
                self.evaluator.load(&self.midway);
            }
            self.generated += 1;
            let least = step.depth + rules.least_left(&child);
            if least >= step.limit {
                continue;
            } else if least == step.depth {
                self.goal.get_or_insert(child);
            } else if step.trusts_keys && step.seen.find(child.key).is_some() {
                self.floor = self.floor.min(least);
                continue;
            }
            self.leaders[from] = self.leaders[from].min(child.score);
            self.children.push(child);
            if child.key & step.sample_mask == 0 {
                self.sample.push(child);
            }
        }
    }

    /// Drops the children from rank `cut` on.
    pub(super) fn select(&mut self, step: &Step, handicaps: &[i32], cut: i64) {
        let (mut kept, mut least_left) = (0, u64::MAX);
        // Whether a child stays cannot be predicted, so there is no branch on it.
        for at in 0..self.children.len() {
            let child = self.children[at];
            let stays = child.rank(handicaps) < cut;
            self.children[kept] = child;
            kept += usize::from(stays);
            least_left =
                least_left.min(std::hint::select_unpredictable(stays, u64::MAX, step.rules.least_left(&child)));
        }
        self.children.truncate(kept);
        self.floor = self.floor.min(step.depth.saturating_add(least_left));
    }

    /// Writes the children into their part of the next layer, which begins at index `first`.
    pub(super) fn write(&self, step: &Step, first: usize, nodes: &mut [Node], labels: &mut [u16]) {
        let Step { rules, layer, seen, .. } = *step;
        nodes.copy_from_slice(&self.children);
        for (child, labels) in self.children.iter().zip(labels.chunks_exact_mut(rules.stride)) {
            labels.copy_from_slice(&layer.labels[child.parent as usize * rules.stride..][..rules.stride]);
            let cell =
                |back: u8| (child.blank as isize - isize::from(back) * rules.cell_steps[child.step as usize]) as usize;
            (0..child.count).rev().for_each(|back| rules.swap(labels, cell(back), cell(back + 1)));
        }
        // Apart from the copying, since an atomic write waits for the writes before it.
        for (at, child) in self.children.iter().enumerate() {
            if let Some(later) = self.children.get(at + LOOKAHEAD) {
                seen.prefetch(later.key);
            }
            seen.insert(child.key, step.depth, first + at);
        }
    }
}
