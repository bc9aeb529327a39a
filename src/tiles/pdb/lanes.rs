//! A block's bitset of orders, with four lanes of 24 bits packed into three words.
//!
//! The first three quarters of the lanes keep their places. Each lane of the last quarter is spread over the
//! top bytes of three words, a quarter apart, so that packing and unpacking are plain vector loops.

const LANE: u32 = 0x00ff_ffff;

#[derive(Clone, Copy)]
pub(super) struct Packing {
    quarter: usize,
}

impl Packing {
    pub(super) fn new(lanes: usize) -> Self {
        Self { quarter: lanes.div_ceil(4) }
    }

    pub(super) fn words(self) -> usize {
        3 * self.quarter
    }

    /// The lanes, and up to three empty ones.
    pub(super) fn padded_lanes(self) -> usize {
        4 * self.quarter
    }

    #[inline(always)]
    pub(super) fn lane(self, words: &[u32], lane: usize) -> u32 {
        match lane.checked_sub(self.words()) {
            None => words[lane] & LANE,
            Some(at) => spread(words[at], words[at + self.quarter], words[at + 2 * self.quarter]),
        }
    }

    #[inline(always)]
    pub(super) fn unpack(self, words: &[u32], lanes: &mut [u32]) {
        let (kept, last) = lanes.split_at_mut(self.words());
        kept.iter_mut().zip(words).for_each(|(lane, word)| *lane = word & LANE);
        let thirds = words.iter().zip(&words[self.quarter..]).zip(&words[2 * self.quarter..]);
        last.iter_mut().zip(thirds).for_each(|(lane, ((&low, &middle), &high))| *lane = spread(low, middle, high));
    }

    /// ORs the lanes into `words`.
    #[inline(always)]
    pub(super) fn pack_into(self, lanes: &[u32], words: &mut [u32]) {
        let (kept, last) = lanes.split_at(self.words());
        for (third, (words, kept)) in words.chunks_mut(self.quarter).zip(kept.chunks(self.quarter)).enumerate() {
            for ((word, kept), last) in words.iter_mut().zip(kept).zip(last) {
                *word |= kept | last >> (8 * third as u32 % 32) << 24;
            }
        }
    }
}

#[inline(always)]
fn spread(low: u32, middle: u32, high: u32) -> u32 {
    low >> 24 | middle >> 24 << 8 | high >> 24 << 16
}
