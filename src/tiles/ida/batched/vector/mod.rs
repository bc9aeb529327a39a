//! The step on AVX2, eight children to a register.
//!
//! A child is a place in some *columns* of 32-bit values. Each view moves one word of each child, looks it up, and squeezes
//! out the children that it prunes. Only a child that survives them all is ever copied. Arithmetic is done in vectors, and
//! memory is read in short scalar loops, which beat the gather instruction and keep dozens of page walks in flight.
//!
//! Memory safety rests on the invariant of [`super::stacks`]. In the last register of a column, places past the count hold
//! stale values. Only their parents' words are read, and every value ever stored as a parent is a valid offset.

mod arithmetic;
mod columns;
mod view;

pub(super) use arithmetic::split_word;

use super::stacks::{MOST_LANES, MOST_VECTOR_VIEWS, REMAINING_AT, SLACK_AT, Stacks};
use crate::{
    Result,
    runtime::{
        cpu::{self, Level},
        store::Buffer,
    },
    tiles::{
        ida::{Automaton, automaton::Edge},
        pdb::{Index, Part, TableSet},
    },
};
use arithmetic::{Vector, add, all, and, halves, joined, moved, or, order_rank, pick};
use columns::{Column, Columns, MOST_TAKEN, load, prune, store};
use std::{arch::x86_64::*, ops::Range};
use view::{MOST_PARTS, View};

const MOST_CELLS: usize = 32;
/// Covers the reads of a board and of a stale child's word that run past the last parent.
const SPARE_BYTES: usize = 64;

pub(super) struct Vectorised<'a> {
    /// Its owner also keeps alive the tables that `views` has the addresses of.
    index: &'a Index,
    automaton: &'a Automaton,
    width: u32,
    views: Vec<View>,
    /// The nodes that the step has taken off the stacks.
    parents: Buffer,
    /// For each lane of the step, the end of its nodes in `parents`.
    ends: [usize; MOST_LANES],
    columns: Buffer,
}

impl<'a> Vectorised<'a> {
    /// Whether these tables can go through this step on this processor.
    pub(super) fn suits(set: &TableSet, level: Level) -> bool {
        let plan = set.plan();
        level.min(cpu::detect()) >= Level::Avx2
            && plan.size().cells() <= MOST_CELLS
            && plan.views() <= MOST_VECTOR_VIEWS
            && plan.parts().chunk_by(|a, b| a.view == b.view).all(|parts| parts.len() <= MOST_PARTS)
            && plan.parts().iter().all(|part| set.table(part).bit_rows().len() / 4 <= u32::MAX as usize)
    }

    pub(super) fn new(set: &'a TableSet, automaton: &'a Automaton, stacks: &Stacks) -> Result<Self> {
        let (layout, parts, taken) = (stacks.layout, set.plan().parts(), stacks.most_taken());
        assert!(
            Self::suits(set, Level::Avx2)
                && layout.is_vectorised
                && taken <= MOST_TAKEN
                && taken * layout.bytes < 1 << 24
        );
        let view = |own: &[Part]| {
            View::new(set, own, layout.words_at + 8 * parts.partition_point(|part| part.view < own[0].view))
        };
        Ok(Self {
            index: set.index(),
            automaton,
            width: set.plan().size().width() as u32,
            views: parts.chunk_by(|a, b| a.view == b.view).map(view).collect(),
            parents: Buffer::zeroed((taken * layout.bytes + SPARE_BYTES) / 8)?,
            ends: [0; MOST_LANES],
            columns: Buffer::zeroed(size_of::<Columns>() / 8)?,
        })
    }

    pub(super) fn step(&mut self, stacks: &mut Stacks, lanes: Range<usize>, width: usize) {
        assert_eq!(8 * self.parents.len(), stacks.most_taken() * stacks.layout.bytes + SPARE_BYTES);
        // SAFETY: `new` checked that the processor has the instructions, and the buffers fit these stacks.
        unsafe {
            match (self.views.len(), stacks.layout.bytes) {
                (2, 96) => self.step_as::<2, 96>(stacks, lanes, width),
                (2, 128) => self.step_as::<2, 128>(stacks, lanes, width),
                (3, _) => self.step_as::<3, 0>(stacks, lanes, width),
                (4, _) => self.step_as::<4, 0>(stacks, lanes, width),
                (5, _) => self.step_as::<5, 0>(stacks, lanes, width),
                _ => self.step_as::<0, 0>(stacks, lanes, width),
            }
        }
    }

    /// # Safety
    /// There are `VIEWS` views and a node has `BYTES` bytes, unless they are 0, where a loop of their own is not worth it.
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn step_as<const VIEWS: usize, const BYTES: usize>(
        &mut self,
        stacks: &mut Stacks,
        lanes: Range<usize>,
        width: usize,
    ) {
        let views = if VIEWS == 0 { self.views.len() } else { VIEWS };
        let bytes = if BYTES == 0 { stacks.layout.bytes } else { BYTES };
        // SAFETY: the buffer is aligned and as large as `Columns`, which is valid with any content. Nothing else refers to
        // it. Each stage leaves children of sound nodes in the first `count` places, as the next one needs.
        unsafe {
            let columns = &mut *self.columns.as_mut_ptr().cast::<Columns>();
            let mut count = self.pop(stacks, columns, lanes.clone(), width, (views, bytes));
            self.find_coordinates(columns, count);
            for number in 0..views {
                self.start(columns, count, number);
                self.look_up(columns, count, number);
                count = prune(columns, count, number, views);
            }
            self.push(stacks, columns, count, lanes, (views, bytes));
        }
    }

    /// Moves the top nodes to `parents` and lists their children, latest in move order first. Gives their number.
    ///
    /// # Safety
    /// Nodes are `bytes` long.
    #[inline(always)]
    unsafe fn pop(
        &mut self,
        stacks: &mut Stacks,
        columns: &mut Columns,
        lanes: Range<usize>,
        width: usize,
        (views, bytes): (usize, usize),
    ) -> usize {
        let (parents, followers) = (self.parents.as_mut_ptr().cast::<u8>(), self.automaton.edges().as_ptr());
        let (nodes, board_at) = (stacks.nodes.as_ptr().cast::<u8>(), stacks.layout.board_at);
        let (mut count, mut end) = (0, 0);
        for lane in lanes {
            let ((first, taken), before) = (stacks.take(lane, width), count);
            // SAFETY: these are sound nodes, and `parents` and the columns have room for all that a step can take. The
            // automaton lets four edges be read from any first follower.
            unsafe {
                parents.add(end).copy_from_nonoverlapping(nodes.add(first), taken * bytes);
                let mut origin = _mm_set1_epi32((end << 8) as i32);
                for node in (0..taken).map(|node| parents.add(end + node * bytes)) {
                    let edge = node.cast::<Edge>().read();
                    let edges = followers.add(edge.first_follower()).cast::<__m128i>().read_unaligned();
                    // A shuffle gives 0 where its index has the top bit set.
                    let cells = _mm_and_si128(edges, _mm_set1_epi32(31));
                    let label = |half: usize, index| {
                        _mm_shuffle_epi8(node.add(board_at + half).cast::<__m128i>().read_unaligned(), index)
                    };
                    let low = label(0, _mm_add_epi8(cells, _mm_set1_epi32(0x8080_8070_u32 as i32)));
                    let high = label(16, _mm_add_epi8(cells, _mm_set1_epi32(0x8080_80f0_u32 as i32)));
                    let put = |column: &mut Column, four| {
                        column.as_mut_ptr().add(count).cast::<__m128i>().write_unaligned(four)
                    };
                    put(&mut columns.origins, _mm_or_si128(origin, _mm_or_si128(low, high)));
                    put(&mut columns.edges, edges);
                    for (half, slacks) in columns.slacks.iter_mut().enumerate().take(views.div_ceil(4)) {
                        put(slacks, _mm_set1_epi32(node.add(SLACK_AT + 4 * half).cast::<i32>().read_unaligned()));
                    }
                    count += edge.followers();
                    origin = _mm_add_epi32(origin, _mm_set1_epi32((bytes << 8) as i32));
                }
            }
            end += taken * bytes;
            self.ends[lane] = end;
            stacks.count(lane, taken, count - before);
        }
        count
    }

    /// # Safety
    /// The processor has AVX2, and `count` is at most the number of children that a step can have.
    #[inline(always)]
    unsafe fn find_coordinates(&self, columns: &mut Columns, count: usize) {
        // What takes the second cell back against each move of the blank: a row down, a column right, and so on.
        let back = [1 << 24, 1 << 16, 255 << 16, 255 << 24, 0, 0, 0, 0];
        let reciprocal = 0x1_0000 / self.width + 1;
        // SAFETY: as the caller promises.
        unsafe {
            for at in (0..count).step_by(8) {
                let edges = load(&columns.edges, at);
                let cell = and(edges, 63);
                let row = _mm256_mulhi_epu16(cell, all(reciprocal));
                let place = add(cell, _mm256_mullo_epi16(row, all(256 - self.width)));
                let step = pick(&back, and(_mm256_srli_epi32::<6>(edges), 3));
                store(&mut columns.coordinates, at, _mm256_add_epi8(or(place, _mm256_slli_epi32::<16>(place)), step));
            }
        }
    }

    /// Moves each child's tile in one view, and works out where its entry is filed.
    ///
    /// # Safety
    /// The first `count` places hold children of the nodes in `parents`.
    #[inline(always)]
    unsafe fn start(&self, columns: &mut Columns, count: usize, number: usize) {
        let (view, half) = (&self.views[number], self.index.half as u32);
        // SAFETY: every origin, stale or not, names a node in `parents`, and every pattern's number a word of this view.
        unsafe {
            let (parts, words) =
                (&mut columns.moves[number].parts, self.parents.as_ptr().cast::<u8>().add(view.words_at));
            for at in (0..count).step_by(8) {
                let origins = load(&columns.origins, at);
                let part_of = |half: usize, bias| {
                    _mm256_shuffle_epi8(view.part_of[half], _mm256_add_epi8(and(origins, 31), all(bias)))
                };
                let part = or(part_of(0, 0x8080_8070), part_of(1, 0x8080_80f0));
                store(parts, at, part);
                store(&mut columns.lows, at, add(_mm256_srli_epi32::<8>(origins), _mm256_slli_epi32::<3>(part)));
            }
            for at in (0..count).step_by(8) {
                let word =
                    |lane: usize| words.add(*columns.lows.get_unchecked(at + lane) as usize).cast::<i64>().read();
                let word = halves([word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)]);
                let part = load(parts, at);
                let cells = _mm256_maddubs_epi16(load(&columns.coordinates, at), pick(&view.steps, part));
                let cells = _mm256_add_epi16(cells, pick(&view.origins, part));
                let from = and(cells, 0xffff);
                let [occupied, ids, value] = moved(word, from, _mm256_srli_epi32::<16>(cells));
                store(&mut columns.occupied, at, occupied);
                store(&mut columns.orders, at, or(ids, value));
                store(&mut columns.blanks, at, from);
                store(&mut columns.lows, at, add(and(occupied, (1 << half) - 1), pick(&view.low_ranks, part)));
                store(
                    &mut columns.highs,
                    at,
                    add(_mm256_srlv_epi32(occupied, all(half)), pick(&view.high_ranks, part)),
                );
            }
        }
    }

    /// Leaves each entry's block in `lows`, and its word of the table in `highs`.
    ///
    /// # Safety
    /// [`Vectorised::start`] has just run on the first `count` places.
    #[inline(always)]
    unsafe fn look_up(&self, columns: &mut Columns, count: usize, number: usize) {
        let (view, index) = (&self.views[number], self.index.buffer.as_ptr().cast::<u32>());
        // SAFETY: the tile's own word held its cell and not the blank's, so it still has its pattern's number of cells and
        // its halves are within that pattern's part of the index. The block is within the row, and the order below the rows.
        unsafe {
            for at in 0..count {
                let [low, high] =
                    [&columns.lows, &columns.highs].map(|column| index.add(*column.get_unchecked(at) as usize).read());
                let placement = low + high;
                cpu::prefetch(index.add(2 * placement as usize).cast());
                *columns.lows.get_unchecked_mut(at) = placement;
            }
            for at in (0..count).step_by(8) {
                let part = load(&columns.moves[number].parts, at);
                let order = order_rank(and(load(&columns.orders, at), 0x7777_7777), pick(&view.plane_orders, part));
                store(&mut columns.rows, at, _mm256_mullo_epi32(order, pick(&view.row_words, part)));
            }
            for at in 0..count {
                let placement = index.add(2 * *columns.lows.get_unchecked(at) as usize);
                let region = index
                    .cast::<u8>()
                    .add((placement.add(1).read() + *columns.blanks.get_unchecked(at)) as usize)
                    .read();
                *columns.lows.get_unchecked_mut(at) = placement.read() + u32::from(region);
            }
            for at in (0..count).step_by(8) {
                let part = load(&columns.moves[number].parts, at);
                let offsets =
                    joined(add(load(&columns.rows, at), _mm256_srli_epi32::<5>(load(&columns.lows, at))), all(0));
                let tables = joined(pick(&view.tables[0], part), pick(&view.tables[1], part));
                for half in 0..2 {
                    store(
                        &mut columns.addresses,
                        at + 4 * half,
                        _mm256_add_epi64(tables[half], _mm256_slli_epi64::<2>(offsets[half])),
                    );
                }
            }
            let addresses = columns.addresses.get_unchecked(..count);
            for &address in addresses {
                cpu::prefetch(std::ptr::without_provenance(address as usize));
            }
            for (bits, &address) in columns.highs.iter_mut().zip(addresses) {
                *bits = std::ptr::with_exposed_provenance::<u32>(address as usize).read();
            }
        }
    }

    /// Makes the surviving children whole, and puts them on their stacks.
    ///
    /// # Safety
    /// The first `count` places hold children of the last [`Vectorised::pop`], in its order, with every view done.
    #[inline(always)]
    unsafe fn push(
        &self,
        stacks: &mut Stacks,
        columns: &mut Columns,
        count: usize,
        lanes: Range<usize>,
        (views, bytes): (usize, usize),
    ) {
        let (parents, followers) = (self.parents.as_ptr().cast::<u8>(), self.automaton.edges().as_ptr());
        let (board_at, path_at, mut first) = (stacks.layout.board_at, stacks.layout.path_at, 0);
        // SAFETY: a view's places lead from each survivor to its own word and pattern, and to its place in the view before.
        // They never lie below the survivor's place, so the words can be squeezed where they are.
        unsafe {
            let trail = columns.lows.get_unchecked_mut(..count);
            (0..).zip(&mut *trail).for_each(|(at, place)| *place = at);
            for moves in columns.moves.iter_mut().take(views).rev() {
                for (at, place) in trail.iter_mut().enumerate() {
                    *place = *moves.places.get_unchecked(*place as usize);
                    *moves.words.get_unchecked_mut(at) = *moves.words.get_unchecked(*place as usize);
                    *moves.parts.get_unchecked_mut(at) = *moves.parts.get_unchecked(*place as usize);
                }
            }
        }
        let words_at: [usize; MOST_VECTOR_VIEWS] =
            std::array::from_fn(|view| self.views.get(view).map_or(0, |view| view.words_at));
        for lane in lanes {
            let end = columns.origins[..count].partition_point(|&origin| ((origin >> 8) as usize) < self.ends[lane]);
            let (bottom, mut least_remaining) = (stacks.tops[lane], u16::MAX);
            // SAFETY: `Stacks::take` checked that the stack has room. Each pattern's number names a word of its
            // view. A parent had from 1 to `longest` moves remaining, so the path's byte is within the node. A child
            // with none remaining does not stay on the stack.
            unsafe {
                let mut node = stacks.nodes.as_mut_ptr().cast::<u8>().add(bottom);
                for at in first..end {
                    let (origin, edge) = (*columns.origins.get_unchecked(at), Edge(*columns.edges.get_unchecked(at)));
                    let parent = parents.add(origin as usize >> 8);
                    cpu::prefetch(followers.add(edge.first_follower()).cast());
                    for offset in (0..bytes).step_by(32) {
                        // A volatile read keeps this short loop from becoming a call.
                        node.add(offset).cast::<Vector>().write(parent.add(offset).cast::<Vector>().read_volatile());
                    }
                    let remaining = parent.add(REMAINING_AT).cast::<u16>().read() - 1;
                    node.cast::<Edge>().write(edge);
                    node.add(REMAINING_AT).cast::<u16>().write(remaining);
                    // Bytes past the last view's slack are the parent's own, so the words go in after them.
                    for (half, slacks) in columns.slacks.iter().enumerate().take(views.div_ceil(4)) {
                        node.add(SLACK_AT + 4 * half).cast::<u32>().write_unaligned(*slacks.get_unchecked(at));
                    }
                    for (moves, words_at) in columns.moves.iter().zip(words_at).take(views) {
                        let word = node.add(words_at).cast::<u64>().add(*moves.parts.get_unchecked(at) as usize);
                        word.write(*moves.words.get_unchecked(at));
                    }
                    node.add(board_at + usize::from(parent.cast::<Edge>().read().cell())).write(origin as u8);
                    let path = path_at + usize::from(remaining / 4);
                    node.add(path).write(parent.add(path).read() | (edge.step() as u8) << (remaining % 4 * 2));
                    least_remaining = least_remaining.min(remaining);
                    node = node.add(bytes);
                }
            }
            stacks.tops[lane] += (end - first) * bytes;
            if least_remaining == 0 {
                stacks.take_goal(lane, bottom);
            }
            first = end;
        }
    }
}
