//! A range of keys.

use crate::runtime::store;
use serde::{Deserialize, Serialize};

/// The keys from `first` to `last`, both included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Span {
    pub(super) first: Vec<u8>,
    pub(super) last: Vec<u8>,
}

impl Span {
    /// Every key that starts with `prefix`.
    pub(super) fn of_prefix(prefix: &[u8], key_len: usize) -> Self {
        let padded = |digit| {
            let mut key = prefix.to_vec();
            key.resize(key_len, digit);
            key
        };
        Self { first: padded(0), last: padded(u8::MAX) }
    }

    pub(super) fn whole(key_len: usize) -> Self {
        Self::of_prefix(&[], key_len)
    }

    pub(super) fn checksum(&self) -> u64 {
        store::checksum(&[&self.first[..], &self.last].concat())
    }

    /// The digits that all its keys start with.
    pub(super) fn shared_prefix(&self) -> &[u8] {
        let len = self.first.iter().zip(&self.last).take_while(|(a, b)| a == b).count();
        &self.first[..len]
    }
}
