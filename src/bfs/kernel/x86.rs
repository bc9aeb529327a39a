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
    pub(in super::super) fn expand(count: usize, squeezed: &[u8], masks_len: usize, words: &mut [u64]) {
        let mut at = masks_len;
        for (&mask, word) in squeezed[..count].iter().zip(words) {
            *word = _pdep_u64(load_padded(squeezed, at), _pdep_u64(u64::from(mask), LOW_BITS) * 0xFF);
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

/// Two kernels for processors on which PEXT and PDEP are slow. A byte shuffle, chosen by the mask, does their work.
pub(super) mod without_pext {
    use super::*;

    /// For each mask, the shuffle that packs the bytes that it marks, and the one that spreads them again.
    static SHUFFLES: [[[u8; 8]; 2]; 256] = {
        const ZERO: u8 = 0x80;
        let (mut shuffles, mut mask) = ([[[ZERO; 8]; 2]; 256], 0);
        while mask < 256 {
            let (mut byte, mut packed) = (0, 0);
            while byte < 8 {
                if mask >> byte & 1 == 1 {
                    (shuffles[mask][0][packed], shuffles[mask][1][byte]) = (byte as u8, packed as u8);
                    packed += 1;
                }
                byte += 1;
            }
            mask += 1;
        }
        shuffles
    };

    #[inline]
    #[target_feature(enable = "avx2")]
    fn shuffled(word: u64, sources: [u8; 8]) -> u64 {
        let sources = _mm_cvtsi64_si128(i64::from_le_bytes(sources));
        _mm_cvtsi128_si64(_mm_shuffle_epi8(_mm_cvtsi64_si128(word as i64), sources)) as u64
    }

    #[target_feature(enable = "avx2,popcnt")]
    pub(in super::super) fn squeeze(words: &[u64], masks: &mut [u8], bytes: &mut [u8]) -> (usize, u64) {
        let (mut at, mut bits) = (0, 0);
        for (&word, mask) in words.iter().zip(masks) {
            *mask = !_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_cvtsi64_si128(word as i64), _mm_setzero_si128())) as u8;
            bytes[at..at + 8].copy_from_slice(&shuffled(word, SHUFFLES[usize::from(*mask)][0]).to_le_bytes());
            at += mask.count_ones() as usize;
            bits += u64::from(word.count_ones());
        }
        (at, bits)
    }

    #[target_feature(enable = "avx2,popcnt")]
    pub(in super::super) fn expand(count: usize, squeezed: &[u8], masks_len: usize, words: &mut [u64]) {
        let mut at = masks_len;
        for (&mask, word) in squeezed[..count].iter().zip(words) {
            *word = shuffled(load_padded(squeezed, at), SHUFFLES[usize::from(mask)][1]);
            at += mask.count_ones() as usize;
        }
    }
}

pub(super) mod avx512 {
    use super::*;

    /// Blocks are too short for the processor to learn to fetch ahead by itself.
    const PREFETCH_BYTES: usize = 2048;

    /// Loads up to 64 bytes, with zeros after them.
    #[inline]
    #[target_feature(enable = "avx512bw,bmi2")]
    fn load<T: bytemuck::Pod>(values: &[T]) -> __m512i {
        if size_of_val(values) >= 64 {
            // SAFETY: the slice has the 64 bytes that are read, and the load needs no alignment.
            return unsafe { _mm512_loadu_si512(values.as_ptr().cast()) };
        }
        let present = _bzhi_u64(u64::MAX, size_of_val(values) as u32);
        // SAFETY: the mask covers only bytes of the slice, and masked-off bytes are not read.
        unsafe { _mm512_maskz_loadu_epi8(present, values.as_ptr().cast()) }
    }

    /// Stores all 64 bytes. A masked store would stall the loads that soon follow it.
    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn store<T: bytemuck::Pod>(room: &mut [T], value: __m512i) {
        assert!(size_of_val(room) >= 64);
        // SAFETY: the slice has the 64 bytes that are written, any bytes are valid in it, and no alignment is needed.
        unsafe { _mm512_storeu_si512(room.as_mut_ptr().cast(), value) }
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,avx512vpopcntdq,bmi2,popcnt")]
    pub(in super::super) fn squeeze(words: &[u64], masks: &mut [u8], bytes: &mut [u8]) -> (usize, u64) {
        let mut at = 0;
        let mut bits = _mm512_setzero_si512();
        for (eight, masks) in words.chunks(8).zip(masks.as_chunks_mut().0) {
            let value = load(eight);
            let nonzero = _mm512_test_epi8_mask(value, value);
            *masks = nonzero.to_le_bytes();
            store(&mut bytes[at..], _mm512_maskz_compress_epi8(nonzero, value));
            at += nonzero.count_ones() as usize;
            bits = _mm512_add_epi64(bits, _mm512_popcnt_epi64(value));
        }
        (at, _mm512_reduce_add_epi64(bits) as u64)
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,bmi2,popcnt")]
    pub(in super::super) fn expand(count: usize, squeezed: &[u8], masks_len: usize, words: &mut [u64]) {
        let mut at = masks_len;
        for (group, eight) in words[..count.next_multiple_of(8)].as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let nonzero = _bzhi_u64(load_padded(squeezed, 8 * group), 8 * (count - 8 * group).min(8) as u32);
            crate::runtime::cpu::prefetch(squeezed.as_ptr().wrapping_add(at + PREFETCH_BYTES));
            store(eight, _mm512_maskz_expand_epi8(nonzero, load(&squeezed[at..])));
            at += nonzero.count_ones() as usize;
        }
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,bmi1,bmi2,popcnt")]
    pub(in super::super) fn take_flags(flags: &mut [[u8; FLAG_CHUNK]], slots: &mut [u16]) -> usize {
        let numbers = load(&const { counting_bytes() });
        let mut count = 0;
        for (run, chunks) in flags.chunks_mut(64).enumerate() {
            // Most blocks are sparse, so first find the chunks that hold anything.
            let mut used = 0;
            for chunk in chunks.iter().rev() {
                used = used << 1 | u64::from(_mm512_movepi8_mask(load(chunk)) != 0);
            }
            while used != 0 {
                let index = used.trailing_zeros() as usize;
                used &= used - 1;
                let bits = _mm512_movepi8_mask(load(&chunks[index]));
                chunks[index] = [0; FLAG_CHUNK];
                let first = _mm512_set1_epi16(((64 * run + index) * FLAG_CHUNK) as i16);
                let listed = _mm512_maskz_compress_epi8(bits, numbers);
                let (low, high) = (_mm512_castsi512_si256(listed), _mm512_extracti64x4_epi64::<1>(listed));
                let room = &mut slots[count..count + FLAG_CHUNK];
                store(room, _mm512_add_epi16(first, _mm512_cvtepu8_epi16(low)));
                if bits.count_ones() > 32 {
                    store(&mut room[32..], _mm512_add_epi16(first, _mm512_cvtepu8_epi16(high)));
                }
                count += bits.count_ones() as usize;
            }
        }
        count
    }

    const fn counting_bytes() -> [u8; 64] {
        let (mut bytes, mut at) = ([0; 64], 0);
        while at < 64 {
            bytes[at] = at as u8;
            at += 1;
        }
        bytes
    }

    #[target_feature(enable = "avx512bw,avx512bitalg,bmi2")]
    pub(in super::super) fn shuffle(words: &mut [u64], choices: &[u8], maps: &[LaneMap]) {
        for (word, &choice) in words.iter_mut().zip(choices) {
            let sources = load(&maps[usize::from(choice)].gather);
            *word = _mm512_bitshuffle_epi64_mask(_mm512_set1_epi64(*word as i64), sources);
        }
    }
}
