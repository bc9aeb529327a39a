//! The kernels in plain Rust. `Kernel` documents what each does.

use super::{FLAG_CHUNK, LaneMap};

pub(super) fn squeeze(words: &[u64], masks: &mut [u8], bytes: &mut [u8]) -> (usize, u64) {
    let (mut at, mut bits) = (0, 0);
    for (word, mask) in words.iter().zip(masks) {
        let mut nonzero = 0;
        for (index, byte) in word.to_le_bytes().into_iter().enumerate() {
            bytes[at] = byte;
            at += usize::from(byte != 0);
            nonzero |= u8::from(byte != 0) << index;
        }
        *mask = nonzero;
        bits += u64::from(word.count_ones());
    }
    (at, bits)
}

/// For each mask: the bytes that move up by 4, then 2, then 1 places to spread packed bytes over it.
static SPREAD: [Spread; 256] = spread_table();

#[derive(Clone, Copy)]
struct Spread {
    landing: [u64; 3],
    keep: u64,
    len: usize,
}

const fn spread_table() -> [Spread; 256] {
    let mut table = [Spread { landing: [0; 3], keep: 0, len: 0 }; 256];
    let mut mask = 0;
    while mask < 256 {
        let entry = &mut table[mask];
        let mut place = 0;
        while place < 8 {
            if mask >> place & 1 == 1 {
                let mut at = entry.len;
                let mut round = 0;
                while round < 3 {
                    if place - at >= 4 >> round {
                        at += 4 >> round;
                        entry.landing[round] |= 0xFF << (8 * at);
                    }
                    round += 1;
                }
                entry.keep |= 0xFF << (8 * place);
                entry.len += 1;
            }
            place += 1;
        }
        mask += 1;
    }
    table
}

/// The eight bytes from `at`, with zeros past the end.
#[inline(always)]
pub(super) fn load_padded(bytes: &[u8], at: usize) -> u64 {
    let rest = &bytes[at..];
    match rest.first_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

pub(super) fn expand(count: usize, squeezed: &[u8], masks_len: usize, words: &mut [u64]) {
    let mut at = masks_len;
    for (&mask, out) in squeezed[..count].iter().zip(words) {
        let spread = &SPREAD[usize::from(mask)];
        let mut word = load_padded(squeezed, at);
        for (landing, shift) in spread.landing.into_iter().zip([32, 16, 8]) {
            word = word & !landing | word << shift & landing;
        }
        *out = word & spread.keep;
        at += spread.len;
    }
}

/// Appends `first + i` for each set bit `i`, and returns the new count.
#[inline(always)]
pub(super) fn list_bits(mut bits: u64, first: usize, slots: &mut [u16], mut count: usize) -> usize {
    while bits != 0 {
        slots[count] = (first + bits.trailing_zeros() as usize) as u16;
        count += 1;
        bits &= bits - 1;
    }
    count
}

pub(super) fn take_flags(flags: &mut [[u8; FLAG_CHUNK]], slots: &mut [u16]) -> usize {
    let mut count = 0;
    for (index, chunk) in flags.iter_mut().enumerate() {
        if chunk.iter().fold(0, |any, flag| any | flag) == 0 {
            continue;
        }
        let mut bits = 0;
        for (group, eight) in chunk.as_chunks::<8>().0.iter().enumerate() {
            // Each byte keeps a different bit, and the product adds the bytes up in the top one.
            let picked = u64::from_le_bytes(*eight) & 0x8040_2010_0804_0201;
            bits |= picked.wrapping_mul(0x0101_0101_0101_0101) >> 56 << (8 * group);
        }
        *chunk = [0; FLAG_CHUNK];
        count = list_bits(bits, index * FLAG_CHUNK, slots, count);
    }
    count
}

pub(super) fn shuffle(words: &mut [u64], choices: &[u8], maps: &[LaneMap]) {
    for (word, &choice) in words.iter_mut().zip(choices) {
        let scatter = &maps[usize::from(choice)].scatter;
        let mut rest = std::mem::take(word);
        while rest != 0 {
            *word |= 1 << scatter[rest.trailing_zeros() as usize];
            rest &= rest - 1;
        }
    }
}
