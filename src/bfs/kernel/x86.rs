//! The kernels for AVX2 with BMI2, and for AVX-512. `Kernel` documents what each does.

use std::arch::x86_64::*;

use super::portable::{list_bits, load_padded};
use super::{FLAG_CHUNK, LaneMap};

pub(super) mod avx2 {
    use super::*;

    const LOW_BITS: u64 = 0x0101_0101_0101_0101;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(in super::super) fn squeeze(words: &[u64], masks: &mut [u8], bytes: &mut [u8]) -> (usize, u64) {
        let (mut at, mut bits) = (0, 0);
        for (&word, mask) in words.iter().zip(masks) {
            let zero = _mm_cmpeq_epi8(_mm_cvtsi64_si128(word as i64), _mm_setzero_si128());
            *mask = !_mm_movemask_epi8(zero) as u8;
            let packed = _pext_u64(word, !_mm_cvtsi128_si64(zero) as u64);
            bytes[at..at + 8].copy_from_slice(&packed.to_le_bytes());
            at += mask.count_ones() as usize;
            bits += u64::from(word.count_ones());
        }
        (at, bits)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(in super::super) fn expand(masks: &[u8], bytes: &[u8], words: &mut [u64]) {
        let mut at = 0;
        for (&mask, word) in masks.iter().zip(words) {
            *word = _pdep_u64(load_padded(bytes, at), _pdep_u64(u64::from(mask), LOW_BITS) * 0xFF);
            at += mask.count_ones() as usize;
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(in super::super) fn take_flags(flags: &mut [[u8; FLAG_CHUNK]], slots: &mut [u16]) -> usize {
        let mut count = 0;
        for (index, chunk) in flags.iter_mut().enumerate() {
            let [low, high]: [__m256i; 2] = bytemuck::cast(std::mem::replace(chunk, [0; FLAG_CHUNK]));
            let bits = u64::from(_mm256_movemask_epi8(low) as u32) | (_mm256_movemask_epi8(high) as u64) << 32;
            count = list_bits(bits, index * FLAG_CHUNK, slots, count);
        }
        count
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(in super::super) fn shuffle(words: &mut [u64], choices: &[u8], maps: &[LaneMap]) {
        let seven = _mm256_set1_epi8(7);
        let single_bits = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
        for (word, &choice) in words.iter_mut().zip(choices) {
            let all = _mm256_set1_epi64x(*word as i64);
            let pick = |sources: __m256i| {
                let byte = _mm256_shuffle_epi8(all, _mm256_and_si256(_mm256_srli_epi16::<3>(sources), seven));
                let bit = _mm256_shuffle_epi8(single_bits, sources);
                u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(byte, bit), bit)) as u32)
            };
            let [low, high]: [__m256i; 2] = bytemuck::cast(maps[usize::from(choice)].gather);
            *word = pick(low) | pick(high) << 32;
        }
    }
}

pub(super) mod avx512 {
    use super::*;

    /// Loads up to 64 bytes, with zeros after them.
    #[inline]
    #[target_feature(enable = "avx512bw,bmi2")]
    fn load(bytes: &[u8]) -> __m512i {
        let present = _bzhi_u64(u64::MAX, bytes.len().min(64) as u32);
        // SAFETY: the mask covers only bytes of the slice, and masked-off bytes are not read.
        unsafe { _mm512_maskz_loadu_epi8(present, bytes.as_ptr().cast()) }
    }

    /// Stores as many of the 64 bytes as fit.
    #[inline]
    #[target_feature(enable = "avx512bw,bmi2")]
    fn store(bytes: &mut [u8], value: __m512i) {
        let present = _bzhi_u64(u64::MAX, bytes.len().min(64) as u32);
        // SAFETY: the mask covers only bytes of the slice, and masked-off bytes are not written.
        unsafe { _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), present, value) }
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,avx512vpopcntdq,bmi2,popcnt")]
    pub(in super::super) fn squeeze(words: &[u64], masks: &mut [u8], bytes: &mut [u8]) -> (usize, u64) {
        let mut at = 0;
        let mut bits = _mm512_setzero_si512();
        for (eight, masks) in words.chunks(8).zip(masks.chunks_mut(8)) {
            let value = load(bytemuck::cast_slice(eight));
            let nonzero = _mm512_test_epi8_mask(value, value);
            match masks.first_chunk_mut() {
                Some(whole) => *whole = nonzero.to_le_bytes(),
                None => store(masks, _mm512_set1_epi64(nonzero as i64)),
            }
            store(&mut bytes[at..at + 64], _mm512_maskz_compress_epi8(nonzero, value));
            at += nonzero.count_ones() as usize;
            bits = _mm512_add_epi64(bits, _mm512_popcnt_epi64(value));
        }
        (at, _mm512_reduce_add_epi64(bits) as u64)
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,bmi2,popcnt")]
    pub(in super::super) fn expand(masks: &[u8], mut bytes: &[u8], words: &mut [u64]) {
        let (whole_masks, last_masks) = masks.as_chunks::<8>();
        let (whole_words, last_words) = words.as_chunks_mut::<8>();
        for (mask, eight) in whole_masks.iter().zip(whole_words) {
            let nonzero = u64::from_le_bytes(*mask);
            store(bytemuck::cast_slice_mut(eight), _mm512_maskz_expand_epi8(nonzero, load(bytes)));
            bytes = &bytes[nonzero.count_ones() as usize..];
        }
        let nonzero = _mm_cvtsi128_si64(_mm512_castsi512_si128(load(last_masks))) as u64;
        store(bytemuck::cast_slice_mut(last_words), _mm512_maskz_expand_epi8(nonzero, load(bytes)));
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,bmi2,popcnt")]
    pub(in super::super) fn take_flags(flags: &mut [[u8; FLAG_CHUNK]], slots: &mut [u16]) -> usize {
        let first: [u16; 32] = std::array::from_fn(|slot| slot as u16);
        let mut numbers = load(bytemuck::cast_slice(&first));
        let mut count = 0;
        for chunk in flags {
            let bits = _mm512_movepi8_mask(load(chunk));
            *chunk = [0; FLAG_CHUNK];
            for half in [bits as u32, (bits >> 32) as u32] {
                let room = bytemuck::cast_slice_mut(&mut slots[count..count + 32]);
                store(room, _mm512_maskz_compress_epi16(half, numbers));
                count += half.count_ones() as usize;
                numbers = _mm512_add_epi16(numbers, _mm512_set1_epi16(32));
            }
        }
        count
    }

    #[target_feature(enable = "avx512bw,avx512bitalg,bmi2")]
    pub(in super::super) fn shuffle(words: &mut [u64], choices: &[u8], maps: &[LaneMap]) {
        for (word, &choice) in words.iter_mut().zip(choices) {
            let sources = load(&maps[usize::from(choice)].gather);
            *word = _mm512_bitshuffle_epi64_mask(_mm512_set1_epi64(*word as i64), sources);
        }
    }
}
