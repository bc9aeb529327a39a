//! The inner loops of the batched search. None of them branches on a node's fate.
//!
//! # Invariant
//!
//! Every node on a stack is *sound*: its board is a permutation; its edge is one of the automaton's and
//! names the blank's cell; each of its words describes that board; and it has from 1 to
//! [`Layout::longest`] moves remaining. [`Kernel::plant`] checks this of a root, and a step keeps it, since
//! an automaton's edge only ever leads to a neighbouring cell. All unchecked reads rest on it.

use super::Shape;
use crate::{
    Move, Result,
    cpu::{self, Level},
    ida::{Automaton, Counts, Path, Root, automaton::Edge},
    pdb::{Blocks, Entries, MAX_CELLS, Orders, Placement, Plan, TableSet, Word},
    store::Buffer,
    tiles::Packed,
};
use std::ops::Range;

/// Nodes are a whole number of vector registers long, which makes them quick to copy.
const CHUNK: usize = 32;
const REMAINING_AT: usize = 4;
const SLACK_AT: usize = 6;
const MOST_CHILDREN: usize = 4;
const MOST_LANES: usize = 16;

/// Where a node keeps what, in bytes.
///
/// | Bytes | Content |
/// |---|---|
/// | 0..4 | The automaton's edge that led here |
/// | 4..6 | Moves remaining: the bound less the depth |
/// | 6.. | For each view, its *slack*: half of what the bound exceeds depth plus estimate by |
/// | `words_at..` | A [`Word`] for each pattern of each view |
/// | `board_at..` | A [`Packed`] board, or on larger boards a byte a cell |
/// | `path_at..` | Two bits for each move made, at the index of the moves then remaining |
#[derive(Clone, Copy)]
pub(super) struct Layout {
    words_at: usize,
    board_at: usize,
    path_at: usize,
    bytes: usize,
}

impl Layout {
    pub(super) fn new(plan: &Plan, bound: u32) -> Self {
        let cells = plan.size().cells();
        let words_at = (SLACK_AT + plan.views()).next_multiple_of(8);
        let board_at = words_at + 8 * plan.parts().len();
        let path_at = board_at + if cells <= Packed::MAX_CELLS { 8 } else { cells };
        Self { words_at, board_at, path_at, bytes: (path_at + bound.div_ceil(4) as usize).next_multiple_of(CHUNK) }
    }

    pub(super) fn longest(self) -> u32 {
        4 * (self.bytes - self.path_at) as u32
    }
}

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
    to: u8 }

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

/// What a lane has done since it was planted.
#[derive(Default)]
pub(super) struct Tally {
    pub counts: Counts,
    /// The earliest solution seen.
    pub found: Option<Path>,
    bound: u32,
}

pub(super) struct Kernel<'a> {
    tables: &'a TableSet,
    automaton: &'a Automaton,
    level: Level,
    layout: Layout,
    width: usize,
    /// Indexed by view and label.
    probes: Vec<[Probe<'a>; MAX_CELLS]>,
    /// All lanes' stacks, each `stack_bytes` long.
    stacks: Buffer,
    stack_bytes: usize,
    /// The byte just past each lane's top node.
    tops: [usize; MOST_LANES],
    /// For each lane of this step, one past its last child.
 ends: [usize; MOST_LANES],
 pub tallies: Vec<Tally>,
    // The rest is indexed by child, and has room for `MOST_CHILDREN` of every node that a step takes.
    /// The parent's byte offset in `stacks`.
    parents: Vec<u32>,
    edges: Vec<Edge>,
    children: Buffer,
    slides: Vec<Slide>, look_ups: Vec<LookUp>,
    alive: Vec<u16>,
}

impl<'a> Kernel<'a> {
    pub(super) fn new(tables: &'a TableSet, automaton: &'a Automaton, shape: Shape, level: Level) -> Result<Self> {
        let (plan, Shape { lanes, width, longest }) = (tables.plan(), shape);
        let layout = Layout::new(plan, longest);
        let probe = |index: usize| {
            let (part, word_at) = (&plan.parts()[index], (layout.words_at + 8 * index) as u16);
            let table = tables.table(part);
            let (blocks, orders) = (&*table.blocks, table.orders);
            assert!(table.pattern.entries == Entries::ZeroAwareBits && blocks.row_bytes() * orders.count() <= table.bytes().len());
            Probe {
                bits: table.bytes().as_ptr(),
                row_bytes: blocks.row_bytes(),
                low_ranks: blocks.low_ranks.as_ptr(),
                high_ranks: blocks.high_ranks.as_ptr(),
                placements: blocks.placements.as_ptr(),
                region_maps: blocks.region_maps.as_ptr(),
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
        // A depth gains nodes only when it is empty, so none holds more than one step's children.
        let stack_bytes = (longest as usize + 1) * MOST_CHILDREN * width * layout.bytes;
        let most_children = lanes * width * MOST_CHILDREN;
        assert!(automaton.size() == plan.size() && lanes <= MOST_LANES && most_children <= 1 << 16);
        assert!(lanes * stack_bytes <= u32::MAX as usize && layout.bytes.max(longest as usize) < 1 << 16);
        Ok(Self {
            tables,
            automaton,
            level,
            layout,
            width,
            probes,
            stacks: Buffer::zeroed(lanes * stack_bytes / 8)?,
            stack_bytes,
            tops: std::array::from_fn(|lane| lane * stack_bytes),
            ends: [0; MOST_LANES], tallies: (0..lanes).map(|_| Tally::default()).collect(),
            parents: vec![0; most_children],
            edges: vec![Edge::default(); most_children],
            children: Buffer::zeroed(most_children * layout.bytes / 8)?,
            slides: vec![Slide::default(); most_children], look_ups: vec![LookUp::default(); most_children],
            alive: vec![0; most_children],
        })
    }

    /// Makes `root` the lane's only node.
    pub(super) fn plant(&mut self, lane: usize, root: &Root, bound: u32) {
        let (plan, Layout { words_at, board_at, bytes, .. }) = (self.tables.plan(), self.layout);
        let cells = plan.size().cells();
        let is_permutation =
            root.labels.iter().fold(0u64, |seen, &label| seen | 1 << label.min(63)) == (1 << cells) - 1;
        assert!(is_permutation && root.labels.len() == cells && root.labels[root.blank] as usize == plan.home());
        assert!((1..=self.layout.longest()).contains(&bound) && root.values.len() == plan.parts().len());
        let node = &mut bytemuck::cast_slice_mut::<_, u8>(&mut self.stacks)[lane * self.stack_bytes..][..bytes];
        node.fill(0);
        let mut put = |at: usize, field: &[u8]| node[at..][..field.len()].copy_from_slice(field);
        put(0, &self.automaton.start(root.blank).0.to_ne_bytes());
        put(REMAINING_AT, &(bound as u16).to_ne_bytes());
        for view in 0..plan.views() {
            let slack = u8::try_from((bound - self.tables.sum(view, &root.values)) / 2);
            put(SLACK_AT + view, &[slack.expect("no search gets through 255 iterations")]);
        }
        for (index, (word, &value)) in self.tables.words(&root.labels).zip(&root.values).enumerate() {
            put(words_at + 8 * index, &word.with_value(value).0.to_ne_bytes());
        }
        if cells <= Packed::MAX_CELLS {
            put(board_at, &Packed::new(&root.labels, root.blank).0.to_ne_bytes());
        } else {
            root.labels.iter().enumerate().for_each(|(cell, &label)| put(board_at + cell, &[label as u8]));
        }
        self.tops[lane] = lane * self.stack_bytes + bytes;
        self.tallies[lane] = Tally { bound, ..Tally::default() };
    }

    pub(super) fn len(&self, lane: usize) -> usize {
        (self.tops[lane] - lane * self.stack_bytes) / self.layout.bytes
    }

    pub(super) fn is_empty(&self, lane: usize) -> bool {
        self.tops[lane] == lane * self.stack_bytes
    }

    fn node(&self, at: usize) -> &[u8] {
        &self.stacks.bytes()[at..][..self.layout.bytes]
    }

    fn edge(&self, at: usize) -> Edge {
        Edge(bytemuck::pod_read_unaligned(&self.node(at)[..4]))
    }

    /// Whether the automaton lets the top node make this move.
    pub(super) fn allows(&self, lane: usize, step: Move) -> bool {
        self.automaton.follow(self.edge(self.tops[lane] - self.layout.bytes), step).is_some()
    }

    pub(super) fn top_path(&self, lane: usize) -> Path {
        path(self.node(self.tops[lane] - self.layout.bytes), self.layout, self.tallies[lane].bound)
    }

    /// Of the nodes from height `from` up, keeps those whose last move passes `keep`.
    pub(super) fn retain(&mut self, lane: usize, from: usize, mut keep: impl FnMut(Move) -> bool) {
        let bytes = self.layout.bytes;
        let first = (lane * self.stack_bytes + from * bytes).min(self.tops[lane]);
        for at in (first..std::mem::replace(&mut self.tops[lane], first)).step_by(bytes) {
            if keep(self.edge(at).step()) {
                self.stacks.copy_within(at / 8..(at + bytes) / 8, self.tops[lane] / 8);
                self.tops[lane] += bytes;
            }
        }
    }

    /// Replaces the top `width` nodes of each of these lanes by their children within the bound.
    pub(super) fn step(&mut self, lanes: Range<usize>, width: usize) {
        assert!(width <= self.width && lanes.end <= self.tallies.len());
        match (self.tables.plan().size().cells() <= Packed::MAX_CELLS, self.layout.bytes) {
            (true, 64) => self.step_as::<true, 64>(lanes, width),
            (true, 96) => self.step_as::<true, 96>(lanes, width),
            (true, _) => self.step_as::<true, 0>(lanes, width),
            (false, 128) => self.step_as::<false, 128>(lanes, width),
            (false, _) => self.step_as::<false, 0>(lanes, width),
        }
    }

    /// `BYTES` is the size of a node, or 0 where it is not worth a loop of its own.
    #[inline(never)]
    fn step_as<const PACKED: bool, const BYTES: usize>(&mut self, lanes: Range<usize>, width: usize) {
        cpu::accelerated(
            self.level,
            #[inline(always)]
            || {
                let bytes = if BYTES == 0 { self.layout.bytes } else { BYTES };
                let mut count = self.pop(lanes.clone(), width, bytes);
                self.spawn::<PACKED>(count, bytes);
                for view in 0..self.probes.len() {
                    if view > 0 {
                        self.probe_alive::<PACKED>(count, view, bytes);
                    }
                    self.locate::<PACKED>(count);
 count = self.prune(count, view, bytes);
                }
                let mut first = 0;
                for lane in lanes {
                    let end = self.alive[..count].partition_point(|&child| usize::from(child) < self.ends[lane]);
                    self.push::<PACKED>(lane, first..end, bytes);
                    first = end;
                }
            },
        );
    }

    /// Takes the nodes off the stacks and lists their moves, latest in move order first. Gives the number of moves.
    #[inline(always)]
    fn pop(&mut self, lanes: Range<usize>, width: usize, bytes: usize) -> usize {
        let (stacks, followers) = (self.stacks.as_ptr().cast::<u8>(), self.automaton.edges().as_ptr());
        let (parents, edges) = (self.parents.as_mut_ptr(), self.edges.as_mut_ptr());
        let mut count = 0;
        for lane in lanes {
            let (bottom, top) = (lane * self.stack_bytes, self.tops[lane]);
            let taken = width.min((top - bottom) / bytes);
            let (first, before) = (top - taken * bytes, count);
            assert!(
                first + MOST_CHILDREN * taken * bytes <= bottom + self.stack_bytes,
                "the stack has room for the children"
            );
            for at in (0..taken).map(|node| first + node * bytes) {
                // SAFETY: `at` is a sound node's offset. The automaton lets four edges be read from any first
                // follower. Each node adds at most four to `count`, and the lists have four places for each.
                unsafe {
                    let edge = stacks.add(at).cast::<Edge>().read();
                    edges.add(count).copy_from_nonoverlapping(followers.add(edge.first_follower()), MOST_CHILDREN);
                    parents
                        .add(count)
                        .cast::<[u32; MOST_CHILDREN]>()
                        .write([at as u32; MOST_CHILDREN]);
                    count += edge.followers();
                }
            }
            (self.tops[lane], self.ends[lane]) = (first, count);
 self.tallies[lane].counts += Counts { expanded: taken as u64, generated: (count - before) as u64 };
        }
        count
    }

    /// Copies each child from its parent, and starts its look-up in the first view.
    #[inline(always)]
    fn spawn<const PACKED: bool>(&mut self, count: usize, bytes: usize) {
        let (stacks, children) = (self.stacks.as_ptr().cast::<u8>(), self.children.as_mut_ptr().cast::<u8>());
        let (probes, board_at) = (&self.probes[0], self.layout.board_at);
        let moves = self.parents[..count].iter().zip(&self.edges[..count]);
        let results = self.slides[..count].iter_mut().zip(&mut self.look_ups[..count]);
 for (index, ((&parent, &edge), (slide, look_up))) in moves.zip(results).enumerate() {
            // SAFETY: `pop` listed the offsets of sound nodes, which nothing has overwritten yet, each with an edge
            // to a cell next to its blank. `children` has room for `count` nodes.
            unsafe {
                let (source, child) = (stacks.add(parent as usize), children.add(index * bytes));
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
                let block = if PACKED { placement.small_block(look_up.bit) } else { first + usize::from(look_up.region.add(map).read()) };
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
    fn push<const PACKED: bool>(&mut self, lane: usize, survivors: Range<usize>, bytes: usize) {
        let (stacks, children) = (self.stacks.as_mut_ptr().cast::<u8>(), self.children.as_ptr().cast::<u8>());
        let (slides, edges) = (self.slides.as_ptr(), self.edges.as_ptr());
        let (Layout { board_at, path_at, .. }, mut top) = (self.layout, self.tops[lane]);
 for index in self.alive[survivors].iter().map(|&index| usize::from(index)) {
            // SAFETY: `index` is a child that `spawn` made, and `pop` checked that its stack has room. Its parent
            // had from 1 to `longest` moves remaining, so the path's byte is within the node. A child with none
            // remaining does not stay on the stack.
            unsafe {
                let (child, edge) = (children.add(index * bytes), edges.add(index).read());
                let Slide { label, from, to } = slides.add(index).read();
 let node = stacks.add(top);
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
                if remaining == 0 {
                    // No moves and no slack left: every value is 0. All that is on the stack comes later in move order.
                    let tally = &mut self.tallies[lane];
                    tally.found = Some(path(std::slice::from_raw_parts(node, bytes), self.layout, tally.bound));
                    top = lane * self.stack_bytes; } } }
 self.tops[lane] = top; }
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
        // index the rank tables, and their sum `placements`. `Kernel::new` checked that the table has a row for each order.
        unsafe {
            let probe = probes.get_unchecked(usize::from(label));
            let cell = |cell: u8| *probe.cell_of.get_unchecked(usize::from(cell));
            let (from, to) = (cell(from), cell(to));
            let word = source.add(probe.word_at.into()).cast::<Word>().read().moved(from, to);
            let word_at = index * bytes + usize::from(probe.word_at);
            
            let (occupied, half) = match PACKED {
                true => (usize::from(word.0 as u16), Blocks::half(Packed::MAX_CELLS)),
                false => (word.occupied() as usize, probe.half.into()),
            };
            let rank = probe.high_ranks.add(occupied >> half).read() + probe.low_ranks.add(occupied & ((1 << half) - 1)).read();
            self.placement = probe.placements.add(rank as usize);
            self.byte = probe.bits.add(probe.orders.rank(word) * probe.row_bytes);
            (self.word, self.word_at, self.child, self.bit) = (word, word_at as u32, index as u16, from);
            if !PACKED {
                self.region = probe.region_maps.add(from.into());
            }
        }
    }
}

#[cold]
fn path(node: &[u8], layout: Layout, bound: u32) -> Path {
    let remaining = usize::from(u16::from_ne_bytes([node[REMAINING_AT], node[REMAINING_AT + 1]]));
    let step = |at: usize| Move::ALL[usize::from(node[layout.path_at + at / 4] >> (at % 4 * 2) & 3)];
    Path((remaining..bound as usize).rev().map(step).collect())
}
