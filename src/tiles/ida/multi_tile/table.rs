//! One table: for each line class of a coloured board, the fewest moves that solve it and end along a row.
//!
//! The goal's row class has the value 1, and a class has one more than the least of the classes that cross it. Row
//! classes are odd and column classes even, so a turn changes a value by exactly 1, and its bit 1 tells which way.

use super::{
    axis::Axis,
    build::build,
    colouring::{Colouring, Ranks},
    index::Index,
    lines::{Lines, Turn},
};
use crate::{
    Control, Error, Result,
    runtime::store::{Cache, Format, Stored},
};
use serde_json::json;

const FORMAT: Format = Format { kind: "slide-colouring", version: 1 };
/// Tables up to this size take less time to build than to save.
const UNCACHED_BYTES: u64 = 8 << 10;

pub(super) struct Table {
    pub index: Index,
    stored: Stored,
}

impl Table {
    pub(super) fn bytes_for(colouring: &Colouring) -> u64 {
        ((colouring.size.width() + colouring.size.height()) * colouring.sequences().next_multiple_of(64) / 8) as u64
    }

    /// `None` for a table that is too small to keep.
    pub(super) fn file_name(colouring: &Colouring) -> Option<String> {
        (Self::bytes_for(colouring) > UNCACHED_BYTES)
            .then(|| format!("slides-{}-{}.v1.table", colouring.size, colouring.drawing()))
    }

    /// Loads the table, or builds it.
    pub(super) fn open(colouring: &Colouring, cache: &Cache, control: &Control) -> Result<Self> {
        let (lines, ranks) = (Lines::new(colouring.size), Ranks::new(colouring));
        let line_bits = colouring.sequences().next_multiple_of(64);
        let index = Index { colouring: colouring.clone(), lines, ranks, line_bits };
        let Some(name) = Self::file_name(colouring) else {
            return Ok(Self { stored: Stored::Unsaved(build(&index, control)?), index });
        };
        let about = json!({ "size": colouring.size.to_string(), "colours": colouring.drawing() });
        let stored = cache.load_or_build(&name, FORMAT, &about, control, || build(&index, control))?;
        if stored.bytes().len() as u64 != Self::bytes_for(colouring) {
            return Err(Error::damaged(cache.dir().join(name), "its length does not fit its colours; remove it"));
        }
        Ok(Self { index, stored })
    }

    pub(super) fn bits(&self) -> &[u8] {
        self.stored.bytes()
    }

    /// The value of a class, found by following falling values to the goal. `turn` leads onto its line, along `axis`.
    pub(super) fn value(&self, axis: Axis, turn: &Turn, mut word: u32) -> Result<u8> {
        let (index, goal) = (&self.index, self.index.of_goal());
        let (mut at, mut line) = (index.of(turn, word), turn.line);
        let mut modulo_four = 2 * bit(self.bits(), at) + u8::from(axis == Axis::Row);
        for value in 1..u8::MAX {
            if at == goal {
                return Ok(value);
            }
            modulo_four = (modulo_four + 3) % 4;
            let crossing = |turn: Turn| (index.of(&turn, turn.apply(word)), turn.line, turn.apply(word));
            let falls = |next: &(usize, usize, u32)| bit(self.bits(), next.0) == modulo_four / 2;
            let Some(lower) = index.lines.off(line).into_iter().map(crossing).find(falls) else { break };
            (at, line, word) = lower;
        }
        let name = Self::file_name(&index.colouring).unwrap_or_default();
        Err(Error::damaged(name, "its values contradict each other; remove it"))
    }
}

#[inline(always)]
pub(super) fn bit(bits: &[u8], at: usize) -> u8 {
    bits[at / 8] >> (at % 8) & 1
}
