//! Arithmetic on eight 32-bit values at once.
//!
//! Here a pattern's word is two halves. The low one is the occupied cells. The high one has a nibble for each slot, with
//! the tile's id in its low three bits. The value modulo 4 is in the spare bits 27 and 31.

use crate::tiles::pdb::Word;
use std::arch::x86_64::*;

pub(super) type Vector = __m256i;

const IDS: u32 = 0x7777_7777;
const VALUE: u32 = 0x8800_0000;
/// Adds 1 to the value, by carrying through the bits between its two.
const ONE_MOVE: u32 = 0x7800_0000;

/// A word with its value, in this form.
pub(crate) fn split_word(word: Word, value: u32) -> u64 {
    let ids: u64 = (0..8).map(|slot| (word.0 >> (Word::ORDER_AT + 3 * slot) & 7) << (4 * slot)).sum();
    word.occupied() | (ids | u64::from((value & 1) << 27 | (value & 2) << 30)) << 32
}

/// For each set of lanes, their numbers, lowest first.
pub(super) static SURVIVORS: [[u8; 8]; 256] = {
    let mut lists = [[0; 8]; 256];
    let mut set = 0;
    while set < 256 {
        let (mut left, mut count) = (set as u8, 0);
        while left != 0 {
            lists[set][count] = left.trailing_zeros() as u8;
            (left, count) = (left & (left - 1), count + 1);
        }
        set += 1;
    }
    lists
};

/// Gives each function the instructions that it needs, so that it is safe to call where those are on.
macro_rules! with_avx2 {
    ($($function:item)*) => {$(
        #[inline]
        #[target_feature(enable = "avx2")]
        $function
    )*};
}

with_avx2! {
    pub(super) fn all(value: u32) -> Vector {
        _mm256_set1_epi32(value as i32)
    }

    pub(super) fn and(values: Vector, mask: u32) -> Vector {
        _mm256_and_si256(values, all(mask))
    }

    pub(super) fn add(a: Vector, b: Vector) -> Vector {
        _mm256_add_epi32(a, b)
    }

    pub(super) fn or(a: Vector, b: Vector) -> Vector {
        _mm256_or_si256(a, b)
    }

    pub(super) fn xor(a: Vector, b: Vector) -> Vector {
        _mm256_xor_si256(a, b)
    }

    /// `values[index % 8]` for each index.
    pub(super) fn pick(values: &[u32; 8], indices: Vector) -> Vector {
        _mm256_permutevar8x32_epi32(bytemuck::cast(*values), indices)
    }

    /// Four times the number of bits set.
    fn nibble_offset(bits: Vector) -> Vector {
        let counts = bytemuck::cast([[0u8, 4, 4, 8, 4, 8, 8, 12, 4, 8, 8, 12, 8, 12, 12, 16]; 2]);
        let count = |nibbles| _mm256_shuffle_epi8(counts, and(nibbles, 0x0f0f_0f0f));
        let bytes = _mm256_add_epi8(count(bits), count(_mm256_srli_epi32::<4>(bits)));
        _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, all(0x0101_0101)), all(0x0001_0001))
    }

    /// After the tile on `from` moves to `to`: the occupied cells, the ids alone, and the value's bits if it rose.
    pub(super) fn moved([occupied, high]: [Vector; 2], from: Vector, to: Vector) -> [Vector; 3] {
        let upward = |at| _mm256_sllv_epi32(all(u32::MAX), at);
        let after = xor(occupied, or(_mm256_sllv_epi32(all(1), from), _mm256_sllv_epi32(all(1), to)));
        let old = nibble_offset(_mm256_andnot_si256(upward(from), occupied));
        let new = nibble_offset(_mm256_andnot_si256(upward(to), after));
        let ids = and(high, IDS);
        let without = xor(ids, _mm256_and_si256(xor(ids, _mm256_srli_epi32::<4>(ids)), upward(old)));
        let above = _mm256_and_si256(without, upward(new));
        let id = _mm256_sllv_epi32(and(_mm256_srlv_epi32(ids, old), 7), new);
        let ids = or(or(xor(without, above), _mm256_slli_epi32::<4>(above)), id);
        [after, ids, and(add(and(high, VALUE), all(ONE_MOVE)), VALUE)]
    }

    /// [`Orders::rank`](crate::tiles::pdb::Orders::rank), given the orders in a plane of each word's pattern.
    pub(super) fn order_rank(ids: Vector, plane_orders: Vector) -> Vector {
        // An id plus 7 less another reaches 8 exactly when it is the greater. The last slot follows all greater ids.
        let (complements, mut earlier, mut eights) = (xor(ids, all(IDS)), ids, all(0));
        for _ in 1..7 {
            earlier = _mm256_slli_epi32::<4>(earlier);
            eights = add(eights, and(add(earlier, complements), 0x0888_8888));
        }
        let digits = or(_mm256_srli_epi32::<3>(eights), and(complements, 0xf000_0000));
        let weigh = |digits, weights| _mm256_maddubs_epi16(and(digits, 0x0f0f_0f0f), all(u32::from_le_bytes(weights)));
        let pairs = _mm256_add_epi16(weigh(digits, [0, 2, 0, 6]), weigh(_mm256_srli_epi32::<4>(digits), [1, 6, 1, 42]));
        let plane = _mm256_madd_epi16(and(_mm256_srli_epi32::<16>(digits), 15), plane_orders);
        add(_mm256_madd_epi16(pairs, all(0x0018_0001)), plane)
    }

    /// Eight 64-bit values from their halves, in order.
    pub(super) fn joined(low: Vector, high: Vector) -> [Vector; 2] {
        let (outer, inner) = (_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high));
        [_mm256_permute2x128_si256::<0x20>(outer, inner), _mm256_permute2x128_si256::<0x31>(outer, inner)]
    }

    /// The halves of eight 64-bit values.
    pub(super) fn halves(values: [i64; 8]) -> [Vector; 2] {
        let four = |at: usize| _mm256_castsi256_ps(_mm256_setr_epi64x(values[at], values[at + 1], values[at + 4], values[at + 5]));
        let (outer, inner) = (four(0), four(2));
        [_mm256_castps_si256(_mm256_shuffle_ps::<0x88>(outer, inner)), _mm256_castps_si256(_mm256_shuffle_ps::<0xdd>(outer, inner))]
    }
}
