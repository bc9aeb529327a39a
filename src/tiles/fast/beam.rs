//! One beam search: a breadth-first search that keeps only the best-looking positions of each layer.

use super::{
    evaluation::{Evaluator, network_for},
    layer::{Layer, Node, Proceed, Rules, Share, Step, row_length},
    network::Cursor,
    score::{Aim, Formula},
    seen::{self, Seen},
};
use crate::{
    Move, Result, Size,
    runtime::cpu,
    tiles::{Metric, bounds::Layout},
};
use bitvec::vec::BitVec;
use rayon::prelude::*;
use std::time::Instant;

pub(super) const MOST_CELLS: usize = 2500;
/// A thread takes at least this many nodes at a time.
const LEAST_SHARE: usize = 128;
/// From this width, one search keeps the threads busy. Narrower ones run side by side.
pub(super) const WIDTH_FOR_ALL_THREADS: usize = 2048;
/// A wide layer is cut at a rank that is read from the children of about this many nodes.
const SAMPLE: usize = 1024;
/// Keeps the copying of a layer, which is not interrupted, well under a second.
const MOST_LAYER_BYTES: usize = 1 << 30;
/// A beam that is short of time narrows as far as this.
const LEAST_PACED_WIDTH: usize = 64;
/// The limit on a solution's length leaves little of about this many last layers.
const THIN_LAYERS: u64 = 16;
/// The network was fitted on sides of up to 8, and does better than the formula up to this.
const LONGEST_NETWORK_SIDE: usize = 12;

/// Whether a board is small enough for its scores and offsets to fit their types.
pub(super) fn fits(size: Size) -> bool {
    size.cells() <= MOST_CELLS && size.width().max(size.height()) <= 64
}

/// Whether the network guides a search for the goal better than the formula does.
pub(crate) fn suits_network(size: Size, metric: Metric) -> bool {
    metric == Metric::SingleTile && size.width().max(size.height()) <= LONGEST_NETWORK_SIDE
}

/// The most tiles that one move slides.
fn longest_slide(size: Size, metric: Metric) -> usize {
    if metric == Metric::SingleTile { 1 } else { size.width().max(size.height()).max(2) - 1 }
}

/// The greatest width at which a search this deep stays within `memory`.
pub(super) fn widest(size: Size, metric: Metric, depth: u64, memory: u64) -> usize {
    let (slide, labels) =
        (longest_slide(size, metric), row_length(size, !suits_network(size, metric)) * size_of::<u16>());
    let layer = labels + size_of::<Node>();
    let bytes = (2 * layer + 2 * slide.max(3) * size_of::<Node>() + seen::BYTES_PER_NODE) as u64;
    // A cut that is read from a sample can keep a few more than the width.
    let bytes = (bytes + depth.min(seen::MOST_DEPTH) * slide as u64 / 2) * 5 / 4;
    (memory / bytes).min((MOST_LAYER_BYTES / layer).min(seen::MOST_WIDTH) as u64) as usize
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

/// What a search may do. Without `finish_by`, its result does not depend on the threads or the processor.
#[derive(Clone, Copy)]
pub(crate) struct Beam<'a> {
    pub metric: Metric,
    pub width: usize,
    /// The beam is narrower if that is needed to stay within this.
    pub memory: u64,
    /// Only solutions with fewer moves than this are sought.
    pub limit: u64,
    /// Layers are narrowed so that the search ends about then.
    pub finish_by: Option<Instant>,
    pub proceed: Proceed<'a>,
}

impl Beam<'_> {
    pub(super) fn search(&self, layout: &Layout, aim: Aim) -> Result<Outcome> {
        if aim == Aim::Goal && suits_network(layout.size, self.metric) {
            let network = network_for(layout.size);
            self.guided(layout, aim, 0, || Cursor::new(&network, layout.home))
        } else {
            let formula = Formula::new(layout, aim);
            let sixteenths = match layout.size.cells() {
                ..=36 => 4,
                37..=144 => 14,
                _ => 15,
            };
            self.guided(layout, aim, sixteenths, || &formula)
        }
    }

    /// A node's rank is its score, less this many sixteenths of the best score with the blank on the same cell.
    fn guided<E: Evaluator>(
        &self,
        layout: &Layout,
        aim: Aim,
        sixteenths: i64,
        evaluator: impl Fn() -> E,
    ) -> Result<Outcome> {
        let (Self { metric, limit, proceed, .. }, size, began) = (*self, layout.size, Instant::now());
        let most = self.width.min(widest(size, metric, limit, self.memory)).max(1);
        let (rules, seen, level) = (&Rules::new(size, metric, aim, E::NEEDS_CELLS), &Seen::new(most), cpu::level());
        let (mut layer, mut next) = (Layer::start(layout, aim, rules), Layer::default());
        let (mut shares, mut trail) = (Vec::<Share<E>>::new(), Trail::new(longest_slide(size, metric)));
        // The lowest score so far, with its depth and index.
        let (mut best, mut trusts_keys) = ((0, 0, 0), false);
        let patience = 40 + 2 * (size.width() + size.height()) as u64;

        let (end, floor) = loop {
            let (depth, parents) = (trail.depth() + 1, layer.nodes.len());
            let sample_mask = (1 << (parents / SAMPLE).max(1).ilog2()) - 1;
            let step = &Step { rules, layer: &layer, seen, depth, limit, sample_mask, trusts_keys, proceed };
            let each = parents.div_ceil(8 * rayon::current_num_threads()).max(LEAST_SHARE);
            let count = parents.div_ceil(each);
            shares.resize_with(shares.len().max(count), || Share::new(evaluator(), size.cells()));
            shares[..count].par_iter_mut().with_max_len(1).enumerate().try_for_each(|(at, share)| {
                cpu::accelerated_wide(
                    level,
                    #[inline(always)]
                    || share.expand(step, at * each..parents.min((at + 1) * each)),
                )
            })?;
            let width = self.paced_width(depth, began, shares.iter().map(|share| share.expanded).sum()).min(most);
            let shares = &mut shares[..count];
            if let Some(goal) = shares.iter().find_map(|share| share.goal) {
                trail.push(parents, &[goal]);
                break (End::Solved(trail.moves(depth, 0)), depth);
            }
            trusts_keys |= select(shares, step, width, sixteenths);
            write(shares, step, &mut next);
            std::mem::swap(&mut layer, &mut next);
            trail.push(parents, &layer.nodes);
            let Some((index, node)) = layer.nodes.iter().enumerate().min_by_key(|(_, node)| node.score) else {
                break (End::Exhausted, limit);
            };
            best = best.min((node.score, depth, index));
            if depth > best.1 + patience || depth == seen::MOST_DEPTH {
                let least_left = layer.nodes.iter().map(|node| rules.least_left(node)).min();
                break (End::Stalled(trail.moves(best.1, best.2)), depth + least_left.unwrap_or(0));
            }
        };
        // A shortest solution leaves the beam only through a child that is dropped, so the least bound of those is a
        // bound for the board.
        Ok(Outcome {
            end,
            floor: shares.iter().map(|share| share.floor).fold(floor, u64::min),
            expanded: shares.iter().map(|share| share.expanded).sum(),
            generated: shares.iter().map(|share| share.generated).sum(),
        })
    }

    /// The width that the time left can pay for in each layer to come, at the speed so far.
    fn paced_width(&self, depth: u64, began: Instant, expanded: u64) -> usize {
        let Some(finish_by) = self.finish_by.filter(|_| expanded > 16 * SAMPLE as u64) else { return self.width };
        let nodes =
            expanded as f64 * finish_by.saturating_duration_since(Instant::now()).div_duration_f64(began.elapsed());
        let layers = self.limit.saturating_sub(depth + THIN_LAYERS).max(8);
        ((nodes / layers as f64) as usize).max(LEAST_PACED_WIDTH)
    }
}

/// Keeps about `width` of the children, and says whether any were dropped.
fn select<E: Evaluator>(shares: &mut [Share<E>], step: &Step, width: usize, sixteenths: i64) -> bool {
    let children: usize = shares.iter().map(|share| share.children.len()).sum();
    if children <= width {
        return false;
    }
    let leader = |cell: usize| shares.iter().map(|share| share.leaders[cell]).min().unwrap_or(0);
    let handicaps: Vec<i32> =
        (0..shares[0].leaders.len()).map(|cell| (i64::from(leader(cell)) * sixteenths / 16) as i32).collect();
    let mut ranks: Vec<i64> =
        shares.iter().flat_map(|share| &share.sample).map(|child| child.rank(&handicaps)).collect();
    let place = ((ranks.len() as u64 * width as u64 / children as u64) as usize).max(1);
    let cut = if place < ranks.len() { *ranks.select_nth_unstable(place).1 } else { i64::MAX };
    shares.par_iter_mut().for_each(|share| share.select(step, &handicaps, cut));
    true
}

/// Makes the children the next layer.
fn write<E: Evaluator>(shares: &mut [Share<E>], step: &Step, next: &mut Layer) {
    let (count, stride) = (shares.iter().map(|share| share.children.len()).sum(), step.rules.stride);
    next.nodes.resize(count, step.layer.nodes[0]);
    next.labels.resize(count * stride, 0);
    let (mut nodes, mut labels, mut parts) = (&mut next.nodes[..], &mut next.labels[..], Vec::new());
    for share in shares {
        let (first, length) = (count - nodes.len(), share.children.len());
        let room = nodes.split_off_mut(..length).zip(labels.split_off_mut(..length * stride));
        parts.push((share, first, room.expect("the layer has room for every child")));
    }
    parts.into_par_iter().for_each(|(share, first, (nodes, labels))| share.write(step, first, nodes, labels));
}

/// For each layer after the start, a bit for each slide from the layer before, which is set if its child was kept.
struct Trail {
    layers: Vec<BitVec>,
    longest_slide: usize,
}

impl Trail {
    fn new(longest_slide: usize) -> Self {
        Self { layers: Vec::new(), longest_slide }
    }

    fn depth(&self) -> u64 {
        self.layers.len() as u64
    }

    fn push(&mut self, parents: usize, layer: &[Node]) {
        let mut words = vec![0usize; (4 * parents * self.longest_slide).div_ceil(usize::BITS as usize)];
        for node in layer {
            let bit =
                (4 * node.parent as usize + node.step as usize) * self.longest_slide + usize::from(node.count) - 1;
            words[bit / usize::BITS as usize] |= 1 << (bit % usize::BITS as usize);
        }
        self.layers.push(BitVec::from_vec(words));
    }

    fn moves(&self, depth: u64, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for layer in self.layers[..depth as usize].iter().rev() {
            let bit = layer.iter_ones().nth(index).expect("each node has a bit");
            let (slide, count) = (bit / self.longest_slide, bit % self.longest_slide + 1);
            moves.extend(std::iter::repeat_n(Move::ALL[slide % 4], count));
            index = slide / 4;
        }
        moves.reverse();
        moves
    }
}
