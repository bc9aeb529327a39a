//! The step for any processor: a few loops over the children, none of which branches on a child's fate.
//!
//! Memory safety rests on the invariant of [`super::stacks`].

use super::stacks::{Layout, REMAINING_AT, SLACK_AT, Stacks};
use crate::{
    Result,
    runtime::{
        cpu::{self, Level},
        store::Buffer,
    },
    tiles::{
        Packed,
        ida::automaton::Edge,
        pdb::{Blocks, MAX_CELLS, Orders, Placement, TableSet, Word},
    },
};
use std::ops::Range;

/// All that a look-up needs, for one tile in one view.
#[derive(Clone, Copy)]
struct Probe<'a> {
    bits: *const u8,
    row_bytes: usize,
    low_ranks: *const u32,
    high_ranks: *const u32,
    placements: *const Placement,
    region_maps: *const u8,
    orders: &'a Orders,
    word_at: u16,
    half: u8,
    cell_of: [u8; MAX_CELLS],
}

/// The move that made a child.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Slide {
    label: u8,
    from: u8,
    to: u8,
}

/// A look-up in flight.
#[derive(Clone, Copy, Default)]
struct LookUp {
    /// The order's row of the table, and once located, the entry's byte.
    byte: *const u8,
    placement: *const Placement,
    /// On a large board, the blank's cell in the first region map.
    region: *const u8,
    /// The word that moved, and its byte offset in `children`.
    word: Word,
    word_at: u32,
    child: u16,
    /// The blank's cell, and once located, the entry's bit.
    bit: u8,
}

pub(super) struct Scalar<'a> {
    level: Level,
    /// Indexed by view and label.
    probes: Vec<[Probe<'a>; MAX_CELLS]>,
    // The rest have a place for each move that a step can list.
    children: Buffer,
    slides: Vec<Slide>,
    look_ups: Vec<LookUp>,
    alive: Vec<u16>,
}

impl<'a> Scalar<'a> {
    pub(super) fn new(tables: &'a TableSet, stacks: &Stacks, level: Level) -> Result<Self> {
        let (plan, layout, most_children) = (tables.plan(), stacks.layout, stacks.parents.len());
        assert!(!layout.is_vectorised);
        let probe = |index: usize| {
            let (part, word_at) = (&plan.parts()[index], (layout.words_at + 8 * index) as u16);
            let table = tables.table(part);
            let (blocks, orders) = (&*table.blocks, table.orders);

            let (shared, tiles) = (tables.index(), part.labels.len());
            let base = shared.buffer.as_ptr().cast::<u32>();
            // The index has a map of regions for every table. Small blocks have none of their own.
            let (low_ranks, high_ranks, placements, region_maps) = if layout.is_packed {
                (blocks.low_ranks.as_ptr(), blocks.high_ranks.as_ptr(), blocks.placements.as_ptr(), std::ptr::null())
            } else {
                let [low, high] = [shared.low_ranks, shared.high_ranks].map(|at| base.wrapping_add(at[tiles] as usize));
                (low, high, base.cast(), base.cast())
            };
            Probe {
                bits: table.bit_rows().as_ptr(),
                row_bytes: blocks.row_bytes(),
                low_ranks,
                high_ranks,
                placements,
                region_maps,
                orders,
                word_at,
                half: blocks.half as u8,
                cell_of: part.cell_of,
            }
        };
        let mut probes = vec![[probe(0); MAX_CELLS]; plan.views()];
        for (index, part) in plan.parts().iter().enumerate() {
            part.labels.iter().for_each(|&label| probes[part.view][usize::from(label)] = probe(index));
        }
        Ok(Self {
            level,
            probes,
            children: Buffer::zeroed(most_children * layout.bytes / 8)?,
            slides: vec![Slide::default(); most_children],
            look_ups: vec![LookUp::default(); most_children],
            alive: vec![0; most_children],
        })
    }

    pub(super) fn step(&mut self, stacks: &mut Stacks, lanes: Range<usize>, width: usize) {
        assert_eq!(8 * self.children.len(), stacks.parents.len() * stacks.layout.bytes);
        match (stacks.layout.is_packed, stacks.layout.bytes) {
            (true, 64) => self.step_as::<true, 64>(stacks, lanes, width),
            (true, 96) => self.step_as::<true, 96>(stacks, lanes, width),
            (true, _) => self.step_as::<true, 0>(stacks, lanes, width),
            (false, 128) => self.step_as::<false, 128>(stacks, lanes, width),
            (false, _) => self.step_as::<false, 0>(stacks, lanes, width),
        }
    }

    /// `BYTES` is the size of a node, or 0 where it is not worth a loop of its own.
    #[inline(never)]
    fn step_as<const PACKED: bool, const BYTES: usize>(
        &mut self,
        stacks: &mut Stacks,
        lanes: Range<usize>,
        width: usize,
    ) {
        cpu::accelerated(
            self.level,
            #[inline(always)]
            || {
                let bytes = if BYTES == 0 { stacks.layout.bytes } else { BYTES };
                let mut count = stacks.pop(lanes.clone(), width, bytes);
                self.spawn::<PACKED>(stacks, count, bytes);
                for view in 0..self.probes.len() {
                    if view > 0 {
                        self.probe_alive::<PACKED>(count, view, bytes);
                    }
                    self.locate::<PACKED>(count);
                    count = self.prune(count, view, bytes);
                }
                let mut first = 0;
                for lane in lanes {
                    let end = self.alive[..count].partition_point(|&child| usize::from(child) < stacks.ends[lane]);
                    self.push::<PACKED>(stacks, lane, first..end, bytes);
                    first = end;
                }
            },
        );
    }

    /// Copies each child from its parent, and starts its look-up in the first view.
    #[inline(always)]
    fn spawn<const PACKED: bool>(&mut self, stacks: &Stacks, count: usize, bytes: usize) {
        let (nodes, children) = (stacks.nodes.as_ptr().cast::<u8>(), self.children.as_mut_ptr().cast::<u8>());
        let (probes, board_at) = (&self.probes[0], stacks.layout.board_at);
        let moves = stacks.parents[..count].iter().zip(&stacks.edges[..count]);
        let results = self.slides[..count].iter_mut().zip(&mut self.look_ups[..count]);
        for (index, ((&parent, &edge), (slide, look_up))) in moves.zip(results).enumerate() {
            // SAFETY: `pop` listed the offsets of sound nodes, which nothing has overwritten yet, each with an edge
            // to a cell next to its blank. `children` has room for `count` nodes.
            unsafe {
                let (source, child) = (nodes.add(parent as usize), children.add(index * bytes));
                let (from, to) = (edge.cell(), source.cast::<Edge>().read().cell());
                let board = source.add(board_at);
                let label =
                    if PACKED { board.cast::<Packed>().read().label(from) } else { board.add(from.into()).read() };
                child.copy_from_nonoverlapping(source, bytes);
                *slide = Slide { label, from, to };
                look_up.start::<PACKED>(probes, (label, from, to), source, (index, bytes));
            }
        }
    }

    /// Starts the look-ups of the first `count` of `alive` in a later view.
    #[inline(always)]
    fn probe_alive<const PACKED: bool>(&mut self, count: usize, view: usize, bytes: usize) {
        let (children, slides) = (self.children.as_mut_ptr().cast::<u8>(), self.slides.as_ptr());
        let probes = &self.probes[view];
        for (&index, look_up) in self.alive[..count].iter().zip(&mut self.look_ups[..count]) {
            // SAFETY: `index` is a child that `spawn` made, and its words in this view are still its parent's.
            unsafe {
                let (index, Slide { label, from, to, .. }) = (usize::from(index), slides.add(index.into()).read());
                look_up.start::<PACKED>(probes, (label, from, to), children.add(index * bytes), (index, bytes));
            }
        }
    }

    /// Finds each look-up's entry and prefetches it. A loop this short keeps dozens of page walks in flight.
    #[inline(always)]
    fn locate<const PACKED: bool>(&mut self, count: usize) {
        for look_up in &mut self.look_ups[..count] {
            // SAFETY: `LookUp::start` has just pointed at a placement, a row and a free cell of one table. The
            // placement's map is within `region_maps`, and its blocks are within the row.
            unsafe {
                let placement = look_up.placement.read();
                let (first, map) = placement.first_and_map();
                let block = if PACKED {
                    placement.small_block(look_up.bit)
                } else {
                    first + usize::from(look_up.region.add(map).read())
                };
                (look_up.byte, look_up.bit) = (look_up.byte.add(block / 8), block as u8 % 8);
                cpu::prefetch(look_up.byte);
            }
        }
    }

    /// Reads the look-ups in flight, and lists in `alive` the children that have slack left. Gives their number.
    #[inline(always)]
    fn prune(&mut self, count: usize, view: usize, bytes: usize) -> usize {
        let children = self.children.as_mut_ptr().cast::<u8>();
        let mut kept = 0;
        for group in self.look_ups[..count].chunks(64) {
            let mut survivors = 0u64;
            for &LookUp { byte, bit, word, word_at, child, .. } in group.iter().rev() {
                // SAFETY: the look-up has been located, so it holds a byte of a table, a child that `spawn` made, and
                // the offset of one of that child's words.
                unsafe {
                    let slack = children.add(usize::from(child) * bytes + SLACK_AT + view);
                    let (settled, fell) = word.settle(u64::from(byte.read()) >> bit);
                    // The depth rose by one, so a rising value takes two from what is left and a falling one nothing.
                    let left = (u64::from(slack.read()) + fell).wrapping_sub(1);
                    slack.write(left as u8);
                    children.add(word_at as usize).cast::<Word>().write(settled);
                    survivors = survivors << 1 | !left >> 63;
                }
            }
            let total = survivors.count_ones() as usize;
            for alive in &mut self.alive[kept..kept + total] {
                // SAFETY: `survivors` has a bit left, and only bits below the group's length.
                *alive = unsafe { group.get_unchecked(survivors.trailing_zeros() as usize) }.child;
                survivors &= survivors - 1;
            }
            kept += total;
        }
        kept
    }

    /// Completes one lane's part of `alive` and puts it on the stack.
    #[inline(always)]
    fn push<const PACKED: bool>(&mut self, stacks: &mut Stacks, lane: usize, survivors: Range<usize>, bytes: usize) {
        let (nodes, children) = (stacks.nodes.as_mut_ptr().cast::<u8>(), self.children.as_ptr().cast::<u8>());
        let (slides, edges) = (self.slides.as_ptr(), stacks.edges.as_ptr());
        let (Layout { board_at, path_at, .. }, first) = (stacks.layout, stacks.tops[lane]);
        let (mut top, mut has_goal) = (first, false);
        for index in self.alive[survivors].iter().map(|&index| usize::from(index)) {
            // SAFETY: `index` is a child that `spawn` made, and `pop` checked that its stack has room. Its parent
            // had from 1 to `longest` moves remaining, so the path's byte is within the node. A child with none
            // remaining does not stay on the stack.
            unsafe {
                let (child, edge) = (children.add(index * bytes), edges.add(index).read());
                let Slide { label, from, to } = slides.add(index).read();
                let node = nodes.add(top);
                top += bytes;
                node.copy_from_nonoverlapping(child, bytes);
                let remaining = child.add(REMAINING_AT).cast::<u16>().read() - 1;
                node.cast::<Edge>().write(edge);
                node.add(REMAINING_AT).cast::<u16>().write(remaining);
                if PACKED {
                    node.add(board_at)
                        .cast::<Packed>()
                        .write(child.add(board_at).cast::<Packed>().read().slide(label, from, to));
                } else {
                    node.add(board_at + usize::from(to)).write(label);
                }
                let at = path_at + usize::from(remaining / 4);
                node.add(at).write(child.add(at).read() | (edge.step() as u8) << (remaining % 4 * 2));
                has_goal |= remaining == 0;
            }
        }
        stacks.tops[lane] = top;
        if has_goal {
            stacks.take_goal(lane, first);
        }
    }
}

impl LookUp {
    /// Moves the tile in one view's word of child `index`, and works out where its entry is filed.
    ///
    /// # Safety
    /// The slide is a legal move of a sound node, whose words in this view `source` has.
    #[inline(always)]
    unsafe fn start<const PACKED: bool>(
        &mut self,
        probes: &[Probe; MAX_CELLS],
        (label, from, to): (u8, u8, u8),
        source: *const u8,
        (index, bytes): (usize, usize),
    ) {
        // SAFETY: labels and cells are below the board's cell count. The probe is the moved tile's, so its word holds
        // `from` and not `to`, and still has the pattern's number of cells after the move. Its two halves therefore
        // index the rank tables, and their sum `placements`. `Table::bit_rows` checked that the table has a row for each order.
        unsafe {
            let probe = probes.get_unchecked(usize::from(label));
            let cell = |cell: u8| *probe.cell_of.get_unchecked(usize::from(cell));
            let (from, to) = (cell(from), cell(to));
            let word = source.add(probe.word_at.into()).cast::<Word>().read().moved(from, to);
            let word_at = index * bytes + usize::from(probe.word_at);

            let (occupied, half) = match PACKED {
                true => (usize::from(word.0 as u16), Blocks::SMALL_HALF),
                false => (word.placement() as usize, probe.half.into()),
            };
            let rank = probe.high_ranks.add(occupied >> half).read()
                + probe.low_ranks.add(occupied & ((1 << half) - 1)).read();
            self.placement = probe.placements.add(rank as usize);
            self.byte = probe.bits.add(probe.orders.rank(word) * probe.row_bytes);
            (self.word, self.word_at, self.child, self.bit) = (word, word_at as u32, index as u16, from);
            if !PACKED {
                self.region = probe.region_maps.add(from.into());
            }
        }
    }
}
