//! Arithmetic on eight 64-bit values at once, for [`super::wide`].

use crate::pdb::Word;
use std::arch::x86_64::*;

pub(super) type Vector = __m512i;

/// Gives each function the instructions that it needs, so that they are safe to call where those are on.
macro_rules! with_avx512 {
    ($($function:item)*) => {$(
        #[inline]
        #[target_feature(enable = "bmi2,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vpopcntdq")]
        $function
    )*};
}

with_avx512! {
    pub(super) fn all(value: u64) -> Vector {
        _mm512_set1_epi64(value as i64)
    }

    pub(super) fn and(values: Vector, mask: u64) -> Vector {
        _mm512_and_si512(values, all(mask))
    }

    /// The first `count` elements, or all eight.
    pub(super) fn live(count: usize) -> __mmask8 {
        _bzhi_u32(255, count.min(8) as u32) as u8
    }

    pub(super) fn vector(bytes: &[u8; 64]) -> Vector {
        bytemuck::cast(*bytes)
    }

    /// `values[index]` for each index.
    pub(super) fn pick(values: &[u64; 8], indices: Vector) -> Vector {
        _mm512_permutexvar_epi64(indices, bytemuck::cast(*values))
    }

    /// [`Word::moved`]. Only the low six bits of a cell count.
    pub(super) fn moved(word: Vector, from: Vector, to: Vector) -> Vector {
        const CHOOSE: i32 = 0xca;
        let (from, to) = (_mm512_rolv_epi64(all(1), from), _mm512_rolv_epi64(all(1), to));
        let after = _mm512_add_epi64(_mm512_ternarylogic_epi64::<0x96>(word, from, to), all(1 << Word::VALUE_AT));
        let field_at = |word, cell| {
            let slot = _mm512_popcnt_epi64(_mm512_and_si512(word, _mm512_sub_epi64(cell, all(1))));
            _mm512_add_epi64(_mm512_permutexvar_epi64(slot, _mm512_setr_epi64(0, 3, 6, 9, 12, 15, 18, 21)), all(Word::ORDER_AT as u64))
        };
        let (old, new) = (field_at(word, from), field_at(after, to));
        let upward = |at| _mm512_sllv_epi64(all(u64::MAX), at);
        let without = _mm512_ternarylogic_epi64::<CHOOSE>(upward(old), _mm512_srli_epi64::<3>(after), after);
        let with_gap = _mm512_ternarylogic_epi64::<CHOOSE>(upward(new), _mm512_slli_epi64::<3>(without), without);
        let id = _mm512_sllv_epi64(_mm512_srlv_epi64(after, old), new);
        _mm512_ternarylogic_epi64::<CHOOSE>(_mm512_sllv_epi64(all(7), new), id, with_gap)
    }

    /// [`Orders::rank`](crate::pdb::Orders::rank), given the orders in a plane of each word's pattern.
    pub(super) fn order_rank(word: Vector, plane_orders: Vector) -> Vector {
        let fields = u64::from_le_bytes([0, 3, 6, 9, 12, 15, 18, 21].map(|at| Word::ORDER_AT as u8 + at));
        let ids = and(_mm512_multishift_epi64_epi8(all(fields), word), 0x0707_0707_0707_0707);
        let (mut earlier, mut digits) = (ids, all(0));
        for _ in 1..8 {
            earlier = _mm512_slli_epi64::<8>(earlier);
            digits = _mm512_mask_sub_epi8(digits, _mm512_cmpgt_epi8_mask(earlier, ids), digits, all(u64::MAX));
        }
        let pairs = _mm512_maddubs_epi16(digits, all(u64::from_le_bytes([0, 1, 2, 6, 0, 1, 6, 42])));
        let halves = _mm512_madd_epi16(pairs, all(0x0018_0018_0001_0001));
        let plane = _mm512_mul_epu32(and(_mm512_srli_epi64::<32>(digits), 255), plane_orders);
        _mm512_add_epi64(and(_mm512_add_epi64(halves, _mm512_srli_epi64::<32>(halves)), 0xffff_ffff), plane)
    }

    /// Eight rows of four values, as four columns of eight.
    pub(super) fn transposed(rows: [__m256i; 8]) -> [Vector; 4] {
        let pair = |low: usize| _mm512_inserti64x4::<1>(_mm512_castsi256_si512(rows[low]), rows[low + 2]);
        let weave = |x, y| (_mm512_unpacklo_epi64(x, y), _mm512_unpackhi_epi64(x, y));
        let deal = |x, y| (_mm512_shuffle_i64x2::<0x88>(x, y), _mm512_shuffle_i64x2::<0xdd>(x, y));
        let ((a, b), (c, d)) = (weave(pair(0), pair(1)), weave(pair(4), pair(5)));
        let ((a, c), (b, d)) = (deal(a, c), deal(b, d));
        [a, b, c, d]
    }
}
