//! The four inner loops of the search, each in a portable form and in vector forms chosen at run time.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::runtime::cpu::{self, Level};

/// Flags are scanned this many at a time, and slot lists need this much spare room.
pub(super) const FLAG_CHUNK: usize = 64;

/// A rearrangement of the 64 bits of a word.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct LaneMap {
    /// For each output bit, the input bit that it copies.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    gather: [u8; 64],
    /// For each input bit, the output bit that it sets.
    scatter: [u8; 64],
}

impl LaneMap {
    /// Sends bit `i` to bit `targets[i]`, where `targets` is a permutation. Higher bits stay in place.
    pub(crate) fn new(targets: &[u8]) -> Self {
        let mut scatter: [u8; 64] = std::array::from_fn(|lane| lane as u8);
        scatter[..targets.len()].copy_from_slice(targets);
        let mut gather = [0; 64];
        for (lane, &target) in scatter.iter().enumerate() {
            gather[usize::from(target)] = lane as u8;
        }
        Self { gather, scatter }
    }
}

/// A set of instructions that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel {
    level: Level,
    /// Set only at [`Level::Avx2`].
    #[cfg(target_arch = "x86_64")]
    avoids_pext: bool,
}

macro_rules! dispatch {
    ($kernel:expr, $name:ident($($argument:expr),*)) => {
        match $kernel.level {
            // SAFETY: a `Kernel` holds only a level that `cpu` detected, and each level covers what its kernels enable.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::avx2::$name($($argument),*) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::avx512::$name($($argument),*) },
            _ => portable::$name($($argument),*),
        }
    };
}

impl Kernel {
    /// The fastest kernel that may run here.
    pub(crate) fn best() -> Self {
        Self::at(cpu::level())
    }

    fn at(level: Level) -> Self {
        Self {
            level,
            #[cfg(target_arch = "x86_64")]
            avoids_pext: level == Level::Avx2 && !cpu::has_fast_pext(),
        }
    }

    #[cfg(test)]
    pub(super) fn supported() -> impl Iterator<Item = Self> {
        let kernels = Level::supported().map(Self::at);
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.flat_map(|kernel| {
            let other = Self { avoids_pext: !kernel.avoids_pext, ..kernel };
            [kernel].into_iter().chain((kernel.level == Level::Avx2).then_some(other))
        });
        kernels
    }

    /// Writes a mask of each word's nonzero bytes, and those bytes. Returns how many bytes, and how many bits are set.
    /// Both outputs need room for eight more words.
    #[inline]
    pub(super) fn squeeze(self, words: &[u64], masks: &mut [u8], bytes: &mut [u8]) -> (usize, u64) {
        #[cfg(target_arch = "x86_64")]
        if self.avoids_pext {
            // SAFETY: the level is one that `cpu` detected, and it has AVX2.
            return unsafe { x86::without_pext::squeeze(words, masks, bytes) };
        }
        dispatch!(self, squeeze(words, masks, bytes))
    }

    /// Restores the first `count` words from `masks_len` masks and then their bytes, which anything may follow.
    /// `words` needs room for eight more.
    #[inline]
    pub(super) fn expand(self, count: usize, squeezed: &[u8], masks_len: usize, words: &mut [u64]) {
        #[cfg(target_arch = "x86_64")]
        if self.avoids_pext {
            // SAFETY: the level is one that `cpu` detected, and it has AVX2.
            return unsafe { x86::without_pext::expand(count, squeezed, masks_len, words) };
        }
        dispatch!(self, expand(count, squeezed, masks_len, words))
    }

    /// Lists and clears the flags that are 0xFF (the rest are 0). Returns how many there were.
    pub(super) fn take_flags(self, flags: &mut [[u8; FLAG_CHUNK]], slots: &mut [u16]) -> usize {
        dispatch!(self, take_flags(flags, slots))
    }

    /// Rearranges each word by the map that its entry of `choices` names.
    pub(crate) fn shuffle(self, words: &mut [u64], choices: &[u8], maps: &[LaneMap]) {
        dispatch!(self, shuffle(words, choices, maps))
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn words(rng: &mut ChaCha8Rng, count: usize) -> Vec<u64> {
        let word = |i| (0..i % 6).fold(u64::MAX, |word, _| word & rng.random::<u64>());
        (0..count).map(word).collect()
    }

    #[test]
    fn every_kernel_reads_what_any_kernel_wrote() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for count in 0..70 {
            let words = words(&mut rng, count);
            for writer in Kernel::supported() {
                let (mut masks, mut bytes) = (vec![0xAA; count + 8], vec![0xAA; 8 * count + 64]);
                let (len, bits) = writer.squeeze(&words, &mut masks, &mut bytes);
                let squeezed = [&masks[..count], &bytes[..len]].concat();
                assert_eq!(bits, words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>());
                for reader in Kernel::supported() {
                    let mut back = vec![7; count + 8];
                    reader.expand(count, &squeezed, count, &mut back);
                    assert_eq!(back[..count], words, "{writer:?} then {reader:?}");
                }
            }
        }
    }

    #[test]
    fn flags_are_listed_and_cleared() {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        for density in [0.0, 0.01, 0.3, 0.9, 1.0] {
            let set: Vec<u16> = (0..=u16::MAX).filter(|_| rng.random_bool(density)).collect();
            for kernel in Kernel::supported() {
                let mut flags = vec![[0; FLAG_CHUNK]; 1024];
                set.iter().for_each(|&slot| flags.as_flattened_mut()[usize::from(slot)] = 0xFF);
                let mut slots = vec![0; (1 << 16) + FLAG_CHUNK];
                let count = kernel.take_flags(&mut flags, &mut slots);
                assert_eq!(slots[..count], set, "{kernel:?}");
                assert!(flags.as_flattened().iter().all(|&flag| flag == 0));
            }
        }
    }

    #[test]
    fn shuffles_move_each_bit_to_its_target() {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        let mut targets: Vec<u8> = (0..64).collect();
        targets.shuffle(&mut rng);
        let maps = [LaneMap::new(&[]), LaneMap::new(&targets)];
        let words = words(&mut rng, 50);
        let moved = |word: u64| (0..64).map(|bit| (word >> bit & 1) << targets[bit]).sum::<u64>();
        for kernel in Kernel::supported() {
            let mut shuffled = words.clone();
            kernel.shuffle(&mut shuffled, &[1; 50], &maps);
            assert!(shuffled.iter().copied().eq(words.iter().map(|&word| moved(word))), "{kernel:?}");
        }
    }
}
