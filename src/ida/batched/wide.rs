//! The step on AVX-512, eight children to a register.
//!
//! A child is a place in some *columns* of 64-bit values: its parent and edge, its slacks, and the word that it has
//! changed in each view so far. Each view adds a column and squeezes out what it prunes, so only a child that survives
//! them all is ever copied. There is no board, since the pattern that moves is the one whose word holds the cell.
//! Table reads are scalar loops: they beat the gather instruction, and keep more page walks in flight.
//!
//! Memory safety rests on the invariant of [`super::stacks`]. In the last register of a column, places past the count
//! hold stale values. Only their parents are read from, and those stay valid offsets.

use super::{
    stacks::{MOST_CHILDREN, MOST_LANES, REMAINING_AT, SLACK_AT, Stacks},
    vectors::{Vector, all, and, live, moved, order_rank, pick, transposed, vector},
};
use crate::{
    Result,
    cpu::{self, Level},
    ida::{Automaton, automaton::Edge},
    pdb::{Blocks, Placement, TableSet, Word},
    store::Buffer,
    tiles::Packed,
};
use std::{arch::x86_64::*, ops::Range};

/// A byte for each view fits one value.
const MOST_VIEWS: usize = 8;
/// A value for each pattern of a view fits one register.
const MOST_PARTS: usize = 8;
/// The place in a cell map that holds the pattern's number.
const PART_AT: usize = 63;

/// The edge, and above it the parent's byte offset in [`Wide::parents`].
const HEAD: usize = 0;
/// A byte a view.
const SLACKS: usize = 1;
/// A byte a view: the number of the pattern that moved.
const MOVERS: usize = 2;
/// For the view in hand, the blank's cell in the table, and in byte 2 the pattern's number.
const CELLS: usize = 3;
/// For the view in hand, the entry's address in bits.
const ADDRESS: usize = 4;
/// On a small board, the address of the placement. After the read, the entry in bit 0.
const SPARE: usize = 5;
/// The first of a column for each view.
const WORDS: usize = 6;

/// The numbering of one pattern's blocks.
#[derive(Clone, Copy)]
struct Index {
    low_ranks: *const u32,
    high_ranks: *const u32,
    placements: *const Placement,
    region_maps: *const u8,
}

struct View {
    /// The byte offset in a node of its first word.
    words_at: usize,
    parts: usize,
    // The rest have a place for each pattern.
    /// The table's cell for each of the board's.
    cell_maps: [[u8; 64]; MOST_PARTS],
    first_bits: [u64; MOST_PARTS],
    row_bits: [u64; MOST_PARTS],
    plane_orders: [u64; MOST_PARTS],
    small_placements: [u64; MOST_PARTS],
    indexes: [Index; MOST_PARTS],
}

pub(super) struct Wide<'a> {
    /// Keeps alive what `views` has the addresses of.
    set: &'a TableSet,
    automaton: &'a Automaton,
    views: Vec<View>,
    /// The rank of a byte among those with as many bits set.
    byte_ranks: [[u8; 64]; 4],
    /// The nodes that the step has taken off the stacks, and one to spare.
    parents: Buffer,
    /// For each lane of the step, the end of its nodes in `parents`.
    ends: [usize; MOST_LANES],
    columns: Buffer,
    /// The length of a column: all children, and a register to spare.
    stride: usize,
}

impl<'a> Wide<'a> {
    /// Whether these tables can go through this step on this processor.
    pub(super) fn suits(set: &TableSet, level: Level) -> bool {
        level.min(cpu::detect()) == Level::Avx512
            && set.plan().views() <= MOST_VIEWS
            && set.plan().parts().chunk_by(|a, b| a.view == b.view).all(|parts| parts.len() <= MOST_PARTS)
    }

    pub(super) fn new(set: &'a TableSet, automaton: &'a Automaton, stacks: &Stacks) -> Result<Self> {
        let layout = stacks.layout;
        assert!(Self::suits(set, Level::Avx512) && layout.bytes.is_multiple_of(64));
        fn address<T>(slice: &[T]) -> u64 {
            slice.as_ptr().expose_provenance() as u64
        }
        let (mut views, mut words_at) = (Vec::new(), layout.words_at);
        for parts in set.plan().parts().chunk_by(|a, b| a.view == b.view) {
            let tables: [_; MOST_PARTS] = std::array::from_fn(|at| set.table(&parts[at % parts.len()]));
            let cell_maps = std::array::from_fn(|at| {
                let (mut map, cell_of) = ([at as u8; 64], &parts[at % parts.len()].cell_of);
                map[..cell_of.len()].copy_from_slice(cell_of);
                map
            });
            views.push(View {
                words_at,
                parts: parts.len(),
                cell_maps,
                first_bits: tables
                    .map(|table| address(table.bit_rows()).checked_mul(8).expect("addresses are below 2^61")),
                row_bits: tables
                    .map(|table| u32::try_from(8 * table.blocks.row_bytes()).expect("blocks are few").into()),
                plane_orders: tables.map(|table| table.orders.plane_orders() as u64),
                small_placements: tables.map(|table| address(&table.blocks.by_high_byte)),
                indexes: tables.map(|table| Index {
                    low_ranks: table.blocks.low_ranks.as_ptr(),
                    high_ranks: table.blocks.high_ranks.as_ptr(),
                    placements: table.blocks.placements.as_ptr(),
                    region_maps: table.blocks.region_maps.as_ptr(),
                }),
            });
            words_at += 8 * parts.len();
        }
        let mut seen = [0; 9];
        let byte_ranks = bytemuck::cast::<[u8; 256], _>(std::array::from_fn(|byte| {
            seen[byte.count_ones() as usize] += 1;
            seen[byte.count_ones() as usize] - 1
        }));
        let stride = (MOST_CHILDREN * stacks.most_taken()).next_multiple_of(8) + 8;
        let parents = Buffer::zeroed((stacks.most_taken() + 1) * layout.bytes / 8)?;
        let columns = Buffer::zeroed((WORDS + views.len()) * stride)?;
        Ok(Self { set, automaton, views, byte_ranks, parents, ends: [0; MOST_LANES], columns, stride })
    }

    pub(super) fn step(&mut self, stacks: &mut Stacks, lanes: Range<usize>, width: usize) {
        assert_eq!(8 * self.parents.len(), (stacks.most_taken() + 1) * stacks.layout.bytes);
        assert!(MOST_CHILDREN * stacks.most_taken() + 8 <= self.stride);
        // SAFETY: `new` checked that the processor has the instructions. The buffers fit these stacks.
        unsafe {
            match (self.set.plan().size().cells() <= Packed::MAX_CELLS, stacks.layout.bytes) {
                (true, 64) => self.step_as::<true, 64>(stacks, lanes, width),
                (true, _) => self.step_as::<true, 0>(stacks, lanes, width),
                (false, 128) => self.step_as::<false, 128>(stacks, lanes, width),
                (false, 192) => self.step_as::<false, 192>(stacks, lanes, width),
                (false, 256) => self.step_as::<false, 256>(stacks, lanes, width),
                (false, _) => self.step_as::<false, 0>(stacks, lanes, width),
            }
        }
    }

    /// # Safety
    /// `SMALL` says whether the board has at most 16 cells. `BYTES` is the size of a node, or 0.
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vpopcntdq")]
    unsafe fn step_as<const SMALL: bool, const BYTES: usize>(
        &mut self,
        stacks: &mut Stacks,
        lanes: Range<usize>,
        width: usize,
    ) {
        let bytes = if BYTES == 0 { stacks.layout.bytes } else { BYTES };
        let columns = Columns { base: self.columns.as_mut_ptr(), stride: self.stride };
        // SAFETY: each stage leaves children of sound nodes in the first `count` places, as the next one needs.
        unsafe {
            let mut count = self.pop(stacks, columns, lanes.clone(), (width, bytes));
            for (number, view) in self.views.iter().enumerate() {
                self.start::<SMALL>(columns, count, number);
                self.locate::<SMALL>(view, columns, count, number);
                count = prune(columns, count, number);
            }
            self.push(stacks, columns, count, lanes, bytes);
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
        columns: Columns,
        lanes: Range<usize>,
        (width, bytes): (usize, usize),
    ) -> usize {
        let (parents, followers) = (self.parents.as_mut_ptr().cast::<u8>(), self.automaton.edges().as_ptr());
        let (mut count, mut parent) = (0, 0);
        for lane in lanes {
            let ((first, taken), before) = (stacks.take(lane, width), count);
            for at in (0..taken).map(|node| first + node * bytes) {
                // SAFETY: `at` is a sound node's offset, and `parents` and the columns have room for all that a step
                // can take. The automaton lets four edges be read from any first follower.
                unsafe {
                    let node = stacks.nodes.as_ptr().cast::<u8>().add(at);
                    copy_node(node, parents.add(parent), bytes);
                    let (edge, slacks) =
                        (node.cast::<Edge>().read(), node.add(SLACK_AT).cast::<i64>().read_unaligned());
                    let edges =
                        _mm256_cvtepu32_epi64(followers.add(edge.first_follower()).cast::<__m128i>().read_unaligned());
                    let heads = _mm256_or_si256(edges, _mm256_set1_epi64x((parent as i64) << 32));
                    columns.at(HEAD, count).cast::<__m256i>().write_unaligned(heads);
                    columns.at(SLACKS, count).cast::<__m256i>().write_unaligned(_mm256_set1_epi64x(slacks));
                    count += edge.followers();
                }
                parent += bytes;
            }
            self.ends[lane] = parent;
            stacks.count(lane, taken, count - before);
        }
        count
    }

    /// Moves each child's tile in one view, and finds its row of the table.
    ///
    /// # Safety
    /// The first `count` places hold children of the nodes in `parents`.
    #[inline(always)]
    unsafe fn start<const SMALL: bool>(&self, columns: Columns, count: usize, number: usize) {
        let (view, width) = (&self.views[number], self.set.plan().size().width() as i64);
        // SAFETY: every head, stale or not, names a node in `parents`, and the spare node covers a read past the last word.
        unsafe {
            let words = self.parents.as_ptr().cast::<u8>().add(view.words_at);
            let back = _mm512_setr_epi64(width, 1, -1, -width, 0, 0, 0, 0);
            for at in (0..count).step_by(8) {
                let head = columns.load(HEAD, at);
                let tile_cell = and(head, 63);
                let step_back = _mm512_permutexvar_epi64(and(_mm512_srli_epi64::<6>(head), 3), back);
                let blank_cell = _mm512_slli_epi64::<8>(_mm512_add_epi64(tile_cell, step_back));
                let cells = _mm512_ternarylogic_epi64::<0xfe>(tile_cell, blank_cell, all((PART_AT as u64) << 16));
                let [mut word, mut mapped] = [all(0); 2];
                for first in [0, 4].into_iter().take_while(|&first| first < view.parts) {
                    let mut rows = [_mm256_setzero_si256(); 8];
                    for (child, row) in rows.iter_mut().enumerate() {
                        let parent = columns.at(HEAD, at + child).cast::<u32>().add(1).read();
                        *row = words.add(parent as usize + 8 * first).cast::<__m256i>().read_unaligned();
                    }
                    for (part, candidate) in (first..).zip(transposed(rows)) {
                        if part < view.parts {
                            // Exactly one word of the view holds the tile's cell.
                            let cells = _mm512_permutexvar_epi8(cells, vector(&view.cell_maps[part]));
                            let holds = _mm512_test_epi64_mask(_mm512_rorv_epi64(candidate, cells), all(1));
                            word = _mm512_mask_mov_epi64(word, holds, candidate);
                            mapped = _mm512_mask_mov_epi64(mapped, holds, cells);
                        }
                    }
                }
                let word = moved(word, mapped, _mm512_srli_epi64::<8>(mapped));
                let of = |values: &[u64; MOST_PARTS]| pick(values, _mm512_srli_epi64::<16>(mapped));
                let row = _mm512_mul_epu32(order_rank(word, of(&view.plane_orders)), of(&view.row_bits));
                columns.store(WORDS + number, at, word);
                columns.store(CELLS, at, mapped);
                columns.store(ADDRESS, at, _mm512_add_epi64(of(&view.first_bits), row));
                if SMALL {
                    let half = |at: usize| {
                        _mm512_permutex2var_epi8(vector(&self.byte_ranks[at]), word, vector(&self.byte_ranks[at + 1]))
                    };
                    let low = and(_mm512_mask_mov_epi8(half(0), _mm512_movepi8_mask(word), half(2)), 255);
                    let high =
                        _mm512_mul_epu32(and(_mm512_srli_epi64::<8>(word), 255), all(Blocks::PER_HIGH_BYTE as u64));
                    let offset = _mm512_slli_epi64::<3>(_mm512_add_epi64(low, high));
                    columns.store(SPARE, at, _mm512_add_epi64(of(&view.small_placements), offset));
                }
            }
        }
    }

    /// Finds each entry and prefetches it, then reads them all. Loops this short keep dozens of page walks in flight.
    ///
    /// # Safety
    /// [`Wide::start`] has just run on the first `count` places.
    #[inline(always)]
    unsafe fn locate<const SMALL: bool>(&self, view: &View, columns: Columns, count: usize, number: usize) {
        let half = Blocks::half(self.set.plan().size().cells()) as u32;
        // SAFETY: no word of the view held the blank's cell, so a moved word still has its pattern's number of cells. Its
        // halves index that pattern's rank tables, its map lies within `region_maps`, and its block within the row.
        unsafe {
            for at in 0..count {
                let cells = columns.at(CELLS, at).cast::<u8>();
                let block = if SMALL {
                    std::ptr::with_exposed_provenance::<Placement>(columns.at(SPARE, at).read() as usize)
                        .read()
                        .small_block(cells.read())
                } else {
                    let index = view.indexes.get_unchecked(usize::from(cells.add(2).read()));
                    let occupied = Word(columns.at(WORDS + number, at).read()).occupied();
                    let rank = index.high_ranks.add((occupied >> half) as usize).read()
                        + index.low_ranks.add(_bzhi_u64(occupied, half) as usize).read();
                    let (first, map) = index.placements.add(rank as usize).read().first_and_map();
                    first + usize::from(index.region_maps.add(map + usize::from(cells.read())).read())
                };
                *columns.at(ADDRESS, at) += block as u64;
            }
            for at in 0..count {
                cpu::prefetch(std::ptr::without_provenance(columns.at(ADDRESS, at).read() as usize / 8));
            }
            for at in 0..count {
                let address = columns.at(ADDRESS, at).read();
                let bits = std::ptr::with_exposed_provenance::<u32>(address as usize / 32 * 4).read();
                columns.at(SPARE, at).write((bits >> (address % 32)).into());
            }
        }
    }

    /// Makes the surviving children whole, and puts them on their stacks.
    ///
    /// # Safety
    /// The first `count` places hold children of the last [`Wide::pop`], in its order, with every view done.
    #[inline(always)]
    unsafe fn push(&self, stacks: &mut Stacks, columns: Columns, count: usize, lanes: Range<usize>, bytes: usize) {
        let (path_at, followers, mut first) = (stacks.layout.path_at, self.automaton.edges().as_ptr(), 0);
        // SAFETY: `Stacks::take` checked that each stack has room for its children. A mover is a pattern of its view. A parent
        // had from 1 to `longest` moves remaining, so the path's byte is within the node. A child with none does not stay.
        unsafe {
            let heads = std::slice::from_raw_parts(columns.at(HEAD, 0), count);
            for lane in lanes {
                let end = heads.partition_point(|&head| ((head >> 32) as usize) < self.ends[lane]);
                let (bottom, mut has_goal) = (stacks.tops[lane], false);
                let mut node = stacks.nodes.as_mut_ptr().cast::<u8>().add(bottom);
                for (at, &head) in (first..).zip(&heads[first..end]) {
                    let (edge, parent) =
                        (Edge(head as u32), self.parents.as_ptr().cast::<u8>().add((head >> 32) as usize));
                    cpu::prefetch(followers.add(edge.first_follower()).cast());
                    copy_node(parent, node, bytes);
                    let remaining = parent.add(REMAINING_AT).cast::<u16>().read() - 1;
                    node.cast::<Edge>().write(edge);
                    node.add(REMAINING_AT).cast::<u16>().write(remaining);
                    // Bytes past the last view's slack are the parent's own, so the words go in after them.
                    node.add(SLACK_AT).cast::<u64>().write_unaligned(columns.at(SLACKS, at).read());
                    for (number, view) in self.views.iter().enumerate() {
                        let mover = usize::from(columns.at(MOVERS, at).cast::<u8>().add(number).read());
                        node.add(view.words_at + 8 * mover).cast::<u64>().write(columns.at(WORDS + number, at).read());
                    }
                    let path = path_at + usize::from(remaining / 4);
                    node.add(path).write(parent.add(path).read() | (edge.step() as u8) << (remaining % 4 * 2));
                    has_goal |= remaining == 0;
                    node = node.add(bytes);
                }
                stacks.tops[lane] += (end - first) * bytes;
                if has_goal {
                    stacks.take_goal(lane, bottom);
                }
                first = end;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Columns {
    base: *mut u64,
    stride: usize,
}

/// # Safety
/// For each method, the column exists and has the places that are asked for.
impl Columns {
    #[inline(always)]
    unsafe fn at(self, column: usize, at: usize) -> *mut u64 {
        debug_assert!(at < self.stride);
        // SAFETY: as the caller promises.
        unsafe { self.base.add(column * self.stride + at) }
    }

    #[inline(always)]
    unsafe fn load(self, column: usize, at: usize) -> Vector {
        // SAFETY: as the caller promises.
        unsafe { self.at(column, at).cast::<Vector>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, column: usize, at: usize, values: Vector) {
        // SAFETY: as the caller promises.
        unsafe { self.at(column, at).cast::<Vector>().write_unaligned(values) }
    }
}

/// # Safety
/// Both are nodes of `bytes` bytes, aligned to 64.
#[inline(always)]
unsafe fn copy_node(source: *const u8, target: *mut u8, bytes: usize) {
    for at in (0..bytes).step_by(64) {
        // SAFETY: as the caller promises. A volatile read keeps this short loop from becoming a call.
        unsafe { target.add(at).cast::<Vector>().write(source.add(at).cast::<Vector>().read_volatile()) }
    }
}

/// Settles one view's words, and keeps the children that have slack left. Gives their number.
///
/// # Safety
/// [`Wide::locate`] has just run on the first `count` places.
#[inline(always)]
unsafe fn prune(columns: Columns, count: usize, number: usize) -> usize {
    let (mut kept, own_byte) = (0, 0x0101_0101_0101_0101 << number);
    // SAFETY: `kept` is at most `at`, so a store only overwrites places already read. What it leaves past the
    // survivors is zero, and a head of zero names the first parent.
    unsafe {
        for at in (0..count).step_by(8) {
            let (word, slacks) = (columns.load(WORDS + number, at), columns.load(SLACKS, at));
            let fell = _mm512_movepi64_mask(_mm512_xor_si512(word, _mm512_slli_epi64::<63>(columns.load(SPARE, at))));
            let alive = live(count - at) & (fell | _mm512_test_epi64_mask(slacks, all(255 << (8 * number))));
            let keep = |column, values| columns.store(column, kept, _mm512_maskz_compress_epi64(alive, values));
            keep(WORDS + number, _mm512_mask_xor_epi64(word, fell, word, all(1 << 63)));
            // The depth rose by one, so a rising value takes two from what is left and a falling one nothing.
            keep(SLACKS, _mm512_mask_sub_epi64(slacks, !fell, slacks, all(1 << (8 * number))));
            let mover = _mm512_mask_multishift_epi64_epi8(
                columns.load(MOVERS, at),
                own_byte,
                _mm512_set1_epi8(16),
                columns.load(CELLS, at),
            );
            keep(MOVERS, mover);
            keep(HEAD, columns.load(HEAD, at));
            for earlier in WORDS..WORDS + number {
                keep(earlier, columns.load(earlier, at));
            }
            kept += alive.count_ones() as usize;
        }
    }
    kept
}
