//! One block's states: packed for storage, unpacked as a [`Source`], and gathered in a [`Target`].
//!
//! A packed block lists only its nonzero words:
//!
//! ```text
//! varint  words      varint  long gaps
//! gaps    a byte a word: its slot less the slot before, or 0 and then the slot as a u16
//! masks   a byte a word: which of its eight bytes are nonzero
//! bytes   those bytes
//! ```

use super::kernel::{FLAG_CHUNK, Kernel};

/// The most words in a block.
pub(super) const MAX_SLOTS: usize = 1 << 16;

pub(super) fn write_varint(out: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[inline(always)]
pub(super) fn read_varint(bytes: &mut &[u8]) -> usize {
    let (mut value, mut shift) = (0, 0);
    loop {
        let byte = bytes[0];
        *bytes = &bytes[1..];
        value |= usize::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return value;
        }
        shift += 7;
    }
}

/// Room for one unpacked block.
pub(super) struct Words {
    kernel: Kernel,
    slots: Vec<u16>,
    words: Vec<u64>,
}

impl Words {
    pub(super) fn new(kernel: Kernel, slots: usize) -> Self {
        let room = slots.next_multiple_of(FLAG_CHUNK) + FLAG_CHUNK;
        Self { kernel, slots: vec![0; room], words: vec![0; room] }
    }

    /// `packed` starts with a packed block. The kernels are quicker when more follows it.
    pub(super) fn source<'a>(&'a mut self, packed: &'a [u8]) -> Source<'a> {
        Source { packed, room: self }
    }
}

/// The states of one block at the current depth.
pub struct Source<'a> {
    packed: &'a [u8],
    room: &'a mut Words,
}

impl<'a> Source<'a> {
    /// The slots of the nonzero words, ascending, and those words. Both are copies that the caller may change.
    pub fn words(self) -> (&'a mut [u16], &'a mut [u64]) {
        self.unpack::<false>(MAX_SLOTS)
    }

    /// Like [`words`](Self::words), but only for slots below `end`. The rest are never unpacked.
    pub(crate) fn words_below(self, end: usize) -> (&'a mut [u16], &'a mut [u64]) {
        self.unpack::<true>(end)
    }

    fn unpack<const LIMITED: bool>(self, end: usize) -> (&'a mut [u16], &'a mut [u64]) {
        let mut rest = self.packed;
        let total = read_varint(&mut rest);
        let long_gaps = read_varint(&mut rest);
        let (gaps, squeezed) = rest.split_at(total + 2 * long_gaps);
        let Words { kernel, slots, words } = self.room;
        let (mut slot, mut count) = (u16::MAX, total);
        if long_gaps == 0 && !LIMITED {
            for (out, &gap) in slots.iter_mut().zip(gaps) {
                slot = slot.wrapping_add(u16::from(gap));
                *out = slot;
            }
        } else {
            let mut at = 0;
            for (index, out) in slots[..total].iter_mut().enumerate() {
                if gaps[at] == 0 {
                    slot = u16::from_le_bytes([gaps[at + 1], gaps[at + 2]]);
                    at += 3;
                } else {
                    slot = slot.wrapping_add(u16::from(gaps[at]));
                    at += 1;
                }
                if LIMITED && usize::from(slot) >= end {
                    count = index;
                    break;
                }
                *out = slot;
            }
        }
        kernel.expand(count, squeezed, total, words);
        (&mut slots[..count], &mut words[..count])
    }
}

/// Gathers the states of one block at the next depth.
pub struct Target {
    // Both arrays take any u16 without a bounds check.
    words: Box<[u64; MAX_SLOTS]>,
    touched: Box<Flags>,
    slots: usize,
    gaps: Vec<u8>,
    masks: Vec<u8>,
    bytes: Vec<u8>,
}

/// 0xFF for each word that has been added to. Storing a byte, unlike setting a bit, waits for no earlier store.
#[repr(align(64))]
struct Flags([u8; MAX_SLOTS]);

impl Target {
    pub(super) fn new(slots: usize) -> Self {
        Self {
            words: vec![0; MAX_SLOTS].try_into().expect("the length is MAX_SLOTS"),
            touched: Box::new(Flags([0; MAX_SLOTS])),
            slots,
            gaps: vec![0; 3 * slots],
            masks: vec![0; slots + 8],
            bytes: vec![0; 8 * (slots + 8)],
        }
    }

    /// Marks as reached the states of word `slot` whose bits are set in `lanes`.
    ///
    /// # Panics
    /// With debug assertions, if `slot` is not below [`Shape::slots`](super::Shape::slots). Without them
    /// this is not checked, for speed, and such a slot makes the counts wrong.
    #[inline]
    pub fn add(&mut self, slot: u16, lanes: u64) {
        self.add_all([(slot, lanes)]);
    }

    /// [`add`](Self::add) for many words, which is faster. The same bound on slots holds.
    #[inline(always)]
    pub fn add_all(&mut self, words: impl IntoIterator<Item = (u16, u64)>) {
        let (gathered, touched) = (&mut *self.words, &mut self.touched.0);
        for (slot, lanes) in words {
            debug_assert!(usize::from(slot) < self.slots, "slot {slot} is not below Shape::slots, {}", self.slots);
            gathered[usize::from(slot)] |= lanes;
            touched[usize::from(slot)] = 0xFF;
        }
    }

    /// Strikes out states that an earlier depth holds.
    pub(super) fn remove(&mut self, seen: Source<'_>) {
        let (slots, words) = seen.words();
        let gathered = &mut *self.words;
        for (&slot, &word) in slots.iter().zip(words.iter()) {
            gathered[usize::from(slot)] &= !word;
        }
    }

    /// Empties the target, packs what `prune` leaves of its nonzero words into `out`, and returns how many states that was.
    pub(super) fn take<E>(
        &mut self,
        room: &mut Words,
        out: &mut Vec<u8>,
        prune: impl FnOnce(&[u16], &mut [u64]) -> Result<(), E>,
    ) -> Result<u64, E> {
        let flags = &mut self.touched.0.as_chunks_mut().0[..self.slots.div_ceil(FLAG_CHUNK)];
        let touched = room.kernel.take_flags(flags, &mut room.slots);
        let (gathered, slots, words) = (&mut *self.words, &mut room.slots[..touched], &mut room.words[..touched]);
        let mut count = 0;
        for index in 0..touched {
            let slot = slots[index];
            let word = std::mem::take(&mut gathered[usize::from(slot)]);
            (slots[count], words[count]) = (slot, word);
            count += usize::from(word != 0);
        }
        out.clear();
        prune(&slots[..count], &mut words[..count])?;
        if words[..count].iter().fold(false, |is_any_cleared, &word| is_any_cleared | (word == 0)) {
            for index in 0..std::mem::take(&mut count) {
                (slots[count], words[count]) = (slots[index], words[index]);
                count += usize::from(words[count] != 0);
            }
        }
        if count == 0 {
            return Ok(0);
        }
        let gaps_len = write_gaps(&slots[..count], &mut self.gaps);
        let (bytes_len, states) = room.kernel.squeeze(&words[..count], &mut self.masks, &mut self.bytes);
        write_varint(out, count);
        write_varint(out, (gaps_len - count) / 2);
        out.extend_from_slice(&self.gaps[..gaps_len]);
        out.extend_from_slice(&self.masks[..count]);
        out.extend_from_slice(&self.bytes[..bytes_len]);
        Ok(states)
    }
}

/// Writes the gaps of a nonempty ascending list, and returns their length in bytes.
fn write_gaps(slots: &[u16], out: &mut [u8]) -> usize {
    // This loop vectorises, and is all that a dense block needs.
    let mut widest = slots[0].saturating_add(1);
    out[0] = widest as u8;
    for ((gap, &slot), &before) in out[1..].iter_mut().zip(&slots[1..]).zip(slots) {
        widest |= slot.wrapping_sub(before);
        *gap = slot.wrapping_sub(before) as u8;
    }
    if widest < 0x100 {
        return slots.len();
    }
    let (mut at, mut next) = (0, 0);
    for &slot in slots {
        if let Ok(gap) = u8::try_from(usize::from(slot) + 1 - next) {
            out[at] = gap;
            at += 1;
        } else {
            let [low, high] = slot.to_le_bytes();
            out[at..at + 3].copy_from_slice(&[0, low, high]);
            at += 3;
        }
        next = usize::from(slot) + 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn blocks_of_every_density_survive_packing() {
        let mut rng = ChaCha8Rng::seed_from_u64(4);
        let mut cases = vec![vec![0], vec![254], vec![255], vec![u16::MAX], vec![0, 255, 511, u16::MAX]];
        cases.extend([3, 300, 3000, 300_000].map(|count| (0..count).map(|_| rng.random()).collect()));
        for kernel in Kernel::supported() {
            let (mut target, mut room) = (Target::new(MAX_SLOTS), Words::new(kernel, MAX_SLOTS));
            for slots in &cases {
                let mut expected = BTreeMap::<u16, u64>::new();
                for &slot in slots {
                    let lanes = 1 << rng.random_range(0..64);
                    *expected.entry(slot).or_default() |= lanes;
                    target.add(slot, lanes);
                    target.add(slot ^ 1, 0);
                }
                let mut packed = Vec::new();
                let states = target.take::<()>(&mut room, &mut packed, |_, _| Ok(())).unwrap();
                assert_eq!(states, expected.values().map(|word| u64::from(word.count_ones())).sum::<u64>());
                let (slots, words) = room.source(&packed).words();
                assert!(slots.iter().zip(words.iter()).eq(&expected));
                let (slots, words) = room.source(&packed).words_below(511);
                assert!(slots.iter().zip(words.iter()).eq(expected.range(..511)));
            }
        }
    }
}
