//! A page: a run of packed blocks in key order, and the unit that is read and checksummed.
//!
//! Each block is its key, then its length as a varint, then its packed words. A key is stored in groups of
//! eight digits: a mask of those that differ from the key before, then the digits that differ.

use super::block::{read_varint, write_varint};

/// The most digits in a key.
pub(super) const MAX_KEY_LEN: usize = 256;

/// A page being filled.
pub(super) struct PageBuilder {
    pub(super) bytes: Vec<u8>,
    pub(super) blocks: u32,
    pub(super) first: Vec<u8>,
    pub(super) last: Vec<u8>,
}

impl PageBuilder {
    pub(super) fn new(key_len: usize) -> Self {
        Self { bytes: Vec::new(), blocks: 0, first: vec![0; key_len], last: vec![0; key_len] }
    }

    pub(super) fn push(&mut self, key: &[u8], packed: &[u8]) {
        if self.blocks == 0 {
            self.first.copy_from_slice(key);
        }
        for (digits, before) in key.chunks(8).zip(self.last.chunks_mut(8)) {
            let mask_at = self.bytes.len();
            self.bytes.push(0);
            for (index, (&digit, before)) in digits.iter().zip(before).enumerate() {
                if digit != std::mem::replace(before, digit) {
                    self.bytes[mask_at] |= 1 << index;
                    self.bytes.push(digit);
                }
            }
        }
        write_varint(&mut self.bytes, packed.len());
        self.bytes.extend_from_slice(packed);
        self.blocks += 1;
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.blocks = 0;
        self.last.fill(0);
    }
}

/// Calls `visit` with the key and packed words of each block of a page.
#[inline]
pub(super) fn for_each_block<'a>(mut page: &'a [u8], key_len: usize, mut visit: impl FnMut(&[u8], &'a [u8])) {
    let key = &mut [0; MAX_KEY_LEN][..key_len];
    while !page.is_empty() {
        for digits in key.chunks_mut(8) {
            let (mut changed, mut at) = (page[0], 1);
            while changed != 0 {
                digits[changed.trailing_zeros() as usize] = page[at];
                changed &= changed - 1;
                at += 1;
            }
            page = &page[at..];
        }
        let len = read_varint(&mut page);
        let (packed, rest) = page.split_at(len);
        visit(key, packed);
        page = rest;
    }
}
