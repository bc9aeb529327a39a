//! Tables of bits, read one node at a time. The batched search is far faster, but cannot call a user's function.

use super::heuristic::Heuristic;
use crate::tiles::pdb::{Part, Table, TableSet, Word};

pub(in crate::tiles::ida) struct ZeroAware<'a>(pub &'a TableSet);

impl Heuristic for ZeroAware<'_> {
    /// Each pattern's word and value.
    type State = Vec<(Word, u32)>;

    fn start(&self, labels: &[u32]) -> Self::State {
        let values = self.0.values(labels).expect("the root was read from these tables");
        self.0.words(labels).zip(values).map(|(word, value)| (word.with_value(value), value)).collect()
    }

    fn after(&self, state: &Self::State, _labels: &[u32], from: usize, to: usize) -> Self::State {
        let parts = self.0.plan().parts().iter().zip(state);
        parts.map(|(part, &before)| pattern_after(part, self.0.table(part), before, from, to)).collect()
    }

    fn value(&self, state: &Self::State) -> u32 {
        let mut values = state.iter().map(|&(_, value)| value);
        let partitions = self.0.plan().parts().chunk_by(|a, b| a.view == b.view);
        partitions.map(|parts| values.by_ref().take(parts.len()).sum()).max().unwrap_or(0)
    }
}

/// A pattern's word and value after any tile has slid from one cell to the next.
#[inline]
pub(in crate::tiles::ida) fn pattern_after(
    part: &Part,
    table: &Table,
    (word, value): (Word, u32),
    from: usize,
    to: usize,
) -> (Word, u32) {
    let [from, to] = [from, to].map(|cell| part.cell_of[cell]);
    if !table.holds(word, from) {
        return (word, value);
    }
    let word = word.moved(from, to);
    let (word, fell) = word.settle(table.bit(table.locate(word, from.into())));
    (word, if fell == 1 { value.saturating_sub(1) } else { value + 1 })
}
