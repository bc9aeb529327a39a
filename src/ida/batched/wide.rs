//! The step on AVX-512, eight children to a register.
//!
//! Nodes are transposed into *columns*, one for each of their 64-bit words: the head (edge, moves remaining
//! and two slacks), the patterns' words, and the path. There is no board, since the pattern that moves is
//! the one whose word holds the cell. Each view then rewrites the columns and squeezes out what it prunes.
//!
//! Memory safety rests on the invariant of [`super::stacks`]. In the last register of a column, elements past
//! the count hold stale values, and every gather masks them out.

use super::{
    stacks::{REMAINING_AT, SLACK_AT, Stacks},
    vectors::{Vector, all, and, gather32, live, moved, order_rank, pick, transposed, vector},
};
use crate::{
    Result,
    cpu::{self, Level},
    pdb::{Blocks, TableSet, Word},
    store::Buffer,
    tiles::Packed,
};
use std::{arch::x86_64::*, ops::Range};

/// The most columns, so that a value for each fits two registers.
const MOST_COLUMNS: usize = 16;
/// The columns after the nodes' own, which carry a look-up from one loop to the next.
const MOVED: usize = 0;
const WHICH: usize = 1;
const ADDRESS: usize = 2;
const PLACEMENT: usize = 3;
const BIT: usize = 4;
/// The child's number in the step's list.
const NUMBER: usize = 5;
const SPARE_COLUMNS: usize = 6;

/// Something about the table of each word column.
type ByColumn = [u64; MOST_COLUMNS];

#[derive(Default)]
struct Tables {
    bits: ByColumn,
    row_bytes: ByColumn,
    plane_orders: ByColumn,
    placements: ByColumn,
    low_ranks: ByColumn,
    high_ranks: ByColumn,
    region_maps: ByColumn,
}

pub(super) struct Wide<'a> {
    /// Keeps alive what `tables` has the addresses of.
    set: &'a TableSet,
    tables: Tables,
    /// For each column, the table's cell for each of the board's.
    cell_maps: [[u8; 64]; MOST_COLUMNS],
    /// The word columns of each view.
    views: Vec<Range<usize>>,
    /// The rank of a byte among those with as many bits set.
    byte_ranks: [[u8; 64]; 4],
    columns: Buffer,
    /// The length of a column: all children, and a register to spare.
    stride: usize,
}

impl<'a> Wide<'a> {
    /// Whether nodes of this many bytes can go through this step on this processor.
    pub(super) fn suits(set: &TableSet, node_bytes: usize, level: Level) -> bool {
        level.min(cpu::detect()) == Level::Avx512
            && SLACK_AT + set.plan().views() <= 8
            && node_bytes <= 8 * MOST_COLUMNS
    }

    pub(super) fn new(set: &'a TableSet, stacks: &Stacks) -> Result<Self> {
        let (layout, parts) = (stacks.layout, set.plan().parts());
        assert!(Self::suits(set, layout.bytes, Level::Avx512) && layout.bytes.is_multiple_of(64));
        assert!(layout.words_at == 8 && layout.path_at == 8 + 8 * parts.len());
        fn address<T>(slice: &[T]) -> u64 {
            slice.as_ptr().expose_provenance() as u64
        }
        let (mut tables, mut cell_maps) = (Tables::default(), [[0; 64]; MOST_COLUMNS]);
        for (column, part) in (1..).zip(parts) {
            let table = set.table(part);
            let blocks = &table.blocks;
            tables.bits[column] = address(table.bit_rows());
            tables.row_bytes[column] = blocks.row_bytes() as u64;
            tables.plane_orders[column] = table.orders.plane_orders() as u64;
            tables.placements[column] =
                address(if blocks.is_small { &blocks.by_high_byte } else { &blocks.placements });
            tables.low_ranks[column] = address(&blocks.low_ranks);
            tables.high_ranks[column] = address(&blocks.high_ranks);
            tables.region_maps[column] = address(&blocks.region_maps);
            cell_maps[column][..part.cell_of.len()].copy_from_slice(&part.cell_of);
        }
        let first_column = |view| 1 + parts.partition_point(|part| part.view < view);
        let views = (0..set.plan().views()).map(|view| first_column(view)..first_column(view + 1)).collect();
        let mut seen = [0; 9];
        let byte_ranks = bytemuck::cast::<[u8; 256], _>(std::array::from_fn(|byte| {
            seen[byte.count_ones() as usize] += 1;
            seen[byte.count_ones() as usize] - 1
        }));
        let stride = stacks.parents.len().next_multiple_of(8) + 8;
        let columns = Buffer::zeroed((layout.bytes / 8 + SPARE_COLUMNS) * stride)?;
        Ok(Self { set, tables, cell_maps, views, byte_ranks, columns, stride })
    }

    pub(super) fn step(&mut self, stacks: &mut Stacks, lanes: Range<usize>, width: usize) {
        assert_eq!(self.columns.len(), (stacks.layout.bytes / 8 + SPARE_COLUMNS) * self.stride);
        assert!(stacks.parents.len() + 8 <= self.stride);
        // SAFETY: `new` checked that the processor has the instructions. The columns fit these nodes.
        unsafe {
            match (self.set.plan().size().cells() <= Packed::MAX_CELLS, stacks.layout.bytes) {
                (true, 64) => self.step_as::<true, 8>(stacks, lanes, width),
                (true, _) => self.step_as::<true, 16>(stacks, lanes, width),
                (false, 64) => self.step_as::<false, 8>(stacks, lanes, width),
                (false, _) => self.step_as::<false, 16>(stacks, lanes, width),
            }
        }
    }

    /// # Safety
    /// Nodes are `COLUMNS` words long, and `SMALL` says whether the board has at most 16 cells.
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vpopcntdq")]
    unsafe fn step_as<const SMALL: bool, const COLUMNS: usize>(
        &mut self,
        stacks: &mut Stacks,
        lanes: Range<usize>,
        width: usize,
    ) {
        let mut count = stacks.pop(lanes.clone(), width, 8 * COLUMNS);
        let columns = Columns::<COLUMNS> { base: self.columns.as_mut_ptr(), stride: self.stride };
        // SAFETY: `count` is at most the length of the step's lists, so each column has a register to spare past it.
        // Each stage leaves sound children, or look-ups of them, in the first `count` places.
        unsafe {
            spawn(stacks, columns, count);
            for view in 0..self.views.len() {
                self.start::<SMALL, COLUMNS>(columns, count, view);
                self.locate::<SMALL, COLUMNS>(columns, count);
                count = prune(columns, count, view);
            }
            push(stacks, columns, count, lanes);
        }
    }

    /// Moves each child's tile in one view, and works out where its entry is filed.
    ///
    /// # Safety
    /// The first `count` places hold children whose words in this view are still their parents'.
    #[inline(always)]
    unsafe fn start<const SMALL: bool, const COLUMNS: usize>(
        &self,
        columns: Columns<COLUMNS>,
        count: usize,
        view: usize,
    ) {
        // SAFETY: exactly one word of the view holds the tile's cell, and none the blank's. So the moved word has
        // its pattern's number of cells, and its halves index that pattern's rank tables.
        unsafe {
            let width = self.set.plan().size().width() as i64;
            let back = _mm512_setr_epi64(width, 1, -1, -width, 0, 0, 0, 0);
            for at in (0..count).step_by(8) {
                let head = columns.load(0, at);
                let tile_cell = and(head, 63);
                let blank_cell =
                    _mm512_add_epi64(tile_cell, _mm512_permutexvar_epi64(and(_mm512_srli_epi64::<6>(head), 3), back));
                let [mut word, mut from, mut to, mut which] = [all(0); 4];
                for column in self.views[view].clone() {
                    let map = |cells| {
                        _mm512_maskz_permutexvar_epi8(
                            0x0101_0101_0101_0101,
                            cells,
                            vector(&self.cell_maps[column % MOST_COLUMNS]),
                        )
                    };
                    let (candidate, cell) = (columns.load(column, at), map(tile_cell));
                    let holds = _mm512_test_epi64_mask(_mm512_srlv_epi64(candidate, cell), all(1));
                    word = _mm512_mask_mov_epi64(word, holds, candidate);
                    from = _mm512_mask_mov_epi64(from, holds, cell);
                    to = _mm512_mask_mov_epi64(to, holds, map(blank_cell));
                    which = _mm512_mask_set1_epi64(which, holds, column as i64);
                }
                let word = moved(word, from, to);
                let of = |values: &ByColumn| pick(values, which);
                let row = _mm512_mul_epu32(order_rank(word, of(&self.tables.plane_orders)), of(&self.tables.row_bytes));
                let rank = if SMALL {
                    let half = |at: usize| {
                        _mm512_permutex2var_epi8(vector(&self.byte_ranks[at]), word, vector(&self.byte_ranks[at + 1]))
                    };
                    let low = and(_mm512_mask_mov_epi8(half(0), _mm512_movepi8_mask(word), half(2)), 255);
                    _mm512_add_epi64(
                        low,
                        _mm512_mul_epu32(and(_mm512_srli_epi64::<8>(word), 255), all(Blocks::PER_HIGH_BYTE as u64)),
                    )
                } else {
                    let (half, occupied) = (Blocks::half(self.set.plan().size().cells()), and(word, Word::OCCUPIED));
                    let term = |ranks, index| {
                        gather32(_mm512_add_epi64(of(ranks), _mm512_slli_epi64::<2>(index)), live(count - at))
                    };
                    let high = term(&self.tables.high_ranks, _mm512_srlv_epi64(occupied, all(half as u64)));
                    _mm512_add_epi64(high, term(&self.tables.low_ranks, and(occupied, (1 << half) - 1)))
                };
                columns.store(COLUMNS + MOVED, at, word);
                columns.store(COLUMNS + WHICH, at, which);
                columns.store(COLUMNS + ADDRESS, at, _mm512_add_epi64(of(&self.tables.bits), row));
                columns.store(
                    COLUMNS + PLACEMENT,
                    at,
                    _mm512_add_epi64(of(&self.tables.placements), _mm512_slli_epi64::<3>(rank)),
                );
                columns.store(COLUMNS + BIT, at, from);
            }
        }
    }

    /// Finds each entry and prefetches it. Loops this short keep dozens of page walks in flight.
    ///
    /// # Safety
    /// [`Wide::start`] has just run on the first `count` places.
    #[inline(always)]
    unsafe fn locate<const SMALL: bool, const COLUMNS: usize>(&self, columns: Columns<COLUMNS>, count: usize) {
        // SAFETY: each live element points at a placement. Its map lies within `region_maps`, which has three bytes to spare.
        unsafe {
            for at in (0..count).step_by(8) {
                let (live, blank) = (live(count - at), columns.load(COLUMNS + BIT, at));
                let placement = _mm512_mask_i64gather_epi64::<1>(
                    all(0),
                    live,
                    columns.load(COLUMNS + PLACEMENT, at),
                    std::ptr::null(),
                );
                let block = if SMALL {
                    let region = _mm512_srlv_epi64(_mm512_srli_epi64::<16>(placement), _mm512_mul_epu32(blank, all(3)));
                    _mm512_add_epi64(and(placement, 0xffff), and(region, 7))
                } else {
                    let maps = pick(&self.tables.region_maps, columns.load(COLUMNS + WHICH, at));
                    let region = gather32(
                        _mm512_add_epi64(_mm512_add_epi64(maps, blank), _mm512_srli_epi64::<32>(placement)),
                        live,
                    );
                    _mm512_add_epi64(and(placement, u32::MAX.into()), and(region, 255))
                };
                let offset = _mm512_slli_epi64::<2>(_mm512_srli_epi64::<5>(block));
                columns.store(COLUMNS + ADDRESS, at, _mm512_add_epi64(columns.load(COLUMNS + ADDRESS, at), offset));
                columns.store(COLUMNS + BIT, at, and(block, 31));
            }
            for at in 0..count {
                cpu::prefetch(std::ptr::without_provenance(columns.at(COLUMNS + ADDRESS, at).read() as usize));
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Columns<const COLUMNS: usize> {
    base: *mut u64,
    stride: usize,
}

/// # Safety
/// For each method, the column exists and has a register's worth of places from `at`.
impl<const COLUMNS: usize> Columns<COLUMNS> {
    #[inline(always)]
    unsafe fn at(self, column: usize, at: usize) -> *mut u64 {
        debug_assert!(column < COLUMNS + SPARE_COLUMNS && at + 8 <= self.stride);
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

/// Copies each child from its parent, with its own edge, one move less, and its move added to the path.
///
/// # Safety
/// [`Stacks::pop`] has just listed `count` moves.
#[inline(always)]
unsafe fn spawn<const COLUMNS: usize>(stacks: &Stacks, columns: Columns<COLUMNS>, count: usize) {
    let (nodes, first_path) = (stacks.nodes.as_ptr().cast::<u8>(), stacks.layout.path_at / 8);
    // SAFETY: the lists are a whole number of registers long, and every entry of `parents`, stale or not, is a node's offset.
    unsafe {
        for at in (0..count).step_by(8) {
            let edges = _mm512_cvtepu32_epi64(stacks.edges.as_ptr().add(at).cast::<__m256i>().read_unaligned());
            let step = and(_mm512_srli_epi64::<6>(edges), 3);
            let mut path_bit = all(0);
            for tile in (0..COLUMNS).step_by(8) {
                let mut square = [all(0); 8];
                for (child, row) in square.iter_mut().enumerate() {
                    *row = nodes
                        .add(*stacks.parents.get_unchecked(at + child) as usize + 8 * tile)
                        .cast::<Vector>()
                        .read();
                }
                for (column, mut values) in (tile..).zip(transposed(square)) {
                    if column == 0 {
                        values = _mm512_sub_epi64(
                            _mm512_mask_mov_epi32(values, 0x5555, edges),
                            all(1 << (8 * REMAINING_AT)),
                        );
                        let twice_remaining =
                            and(_mm512_srli_epi64::<{ 8 * REMAINING_AT as u32 - 1 }>(values), 0x1fffe);
                        path_bit = _mm512_add_epi64(twice_remaining, all(64 * first_path as u64));
                    } else {
                        // In every column but one, the shift is out of range and gives 0.
                        values = _mm512_or_si512(
                            values,
                            _mm512_sllv_epi64(step, _mm512_sub_epi64(path_bit, all(64 * column as u64))),
                        );
                    }
                    columns.store(column, at, values);
                }
            }
            columns.store(
                COLUMNS + NUMBER,
                at,
                _mm512_add_epi64(all(at as u64), _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)),
            );
        }
    }
}

/// Reads the entries, and keeps the children that have slack left. Gives their number.
///
/// # Safety
/// [`Wide::locate`] has just run on the first `count` places.
#[inline(always)]
unsafe fn prune<const COLUMNS: usize>(columns: Columns<COLUMNS>, count: usize, view: usize) -> usize {
    let (mut kept, one_slack) = (0, 1 << (8 * (SLACK_AT + view)));
    // SAFETY: each live address is a 32-bit word of a row. `kept` is at most `at`, so a store only overwrites places already read.
    unsafe {
        for at in (0..count).step_by(8) {
            let (word, head, live) = (columns.load(COLUMNS + MOVED, at), columns.load(0, at), live(count - at));
            let entry =
                _mm512_srlv_epi64(gather32(columns.load(COLUMNS + ADDRESS, at), live), columns.load(COLUMNS + BIT, at));
            let fell = _mm512_movepi64_mask(_mm512_xor_si512(word, _mm512_slli_epi64::<63>(entry)));
            let settled = _mm512_mask_xor_epi64(word, fell, word, all(1 << 63));
            let alive = live & (fell | _mm512_test_epi64_mask(head, all(255 * one_slack)));
            let which = columns.load(COLUMNS + WHICH, at);
            let keep = |column, values| columns.store(column, kept, _mm512_mask_compress_epi64(values, alive, values));
            keep(0, _mm512_mask_sub_epi64(head, !fell, head, all(one_slack)));
            for column in 1..COLUMNS {
                keep(
                    column,
                    _mm512_mask_mov_epi64(
                        columns.load(column, at),
                        _mm512_cmpeq_epi64_mask(which, all(column as u64)),
                        settled,
                    ),
                );
            }
            keep(COLUMNS + NUMBER, columns.load(COLUMNS + NUMBER, at));
            kept += alive.count_ones() as usize;
        }
    }
    kept
}

/// Puts the surviving children on their stacks.
///
/// # Safety
/// The first `count` places hold children of the last [`Stacks::pop`], in its order, with every view done.
#[inline(always)]
unsafe fn push<const COLUMNS: usize>(
    stacks: &mut Stacks,
    columns: Columns<COLUMNS>,
    count: usize,
    lanes: Range<usize>,
) {
    let mut first = 0;
    // SAFETY: `pop` checked that each stack has room for its children and for eight nodes more.
    unsafe {
        let numbers = std::slice::from_raw_parts(columns.at(COLUMNS + NUMBER, 0), count);
        for lane in lanes {
            let end = numbers.partition_point(|&number| (number as usize) < stacks.ends[lane]);
            let (bottom, mut goals) = (stacks.tops[lane], 0);
            let top = stacks.nodes.as_mut_ptr().byte_add(bottom);
            for at in (first..end).step_by(8) {
                goals |= _mm512_mask_testn_epi64_mask(
                    live(end - at),
                    columns.load(0, at),
                    all(0xffff << (8 * REMAINING_AT)),
                );
                for tile in (0..COLUMNS).step_by(8) {
                    let mut square = [all(0); 8];
                    for (column, values) in (tile..).zip(&mut square) {
                        *values = columns.load(column, at);
                    }
                    for (node, values) in (at - first..).zip(transposed(square)) {
                        top.add(node * COLUMNS + tile).cast::<Vector>().write(values);
                    }
                }
            }
            stacks.tops[lane] += (end - first) * 8 * COLUMNS;
            if goals != 0 {
                stacks.take_goal(lane, bottom);
            }
            first = end;
        }
    }
}
