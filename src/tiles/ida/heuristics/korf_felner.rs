//! Korf and Felner's disjoint pattern databases (2002): a byte an entry, blind to the blank, with reflection.

use super::heuristic::Heuristic;
use crate::tiles::pdb::{MAX_CELLS, Plan, TableSet, Word};

/// Two partitions of the largest board into the smallest patterns in use.
const MOST_PARTS: usize = 18;
const MOST_VIEWS: usize = 2;

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    words: [Word; MOST_PARTS],
    values: [u8; MOST_PARTS],
    sums: [u32; MOST_VIEWS],
}

pub(crate) struct KorfFelner {
    tables: TableSet,
    /// For each view, the part that holds each label.
    part_of: Vec<[u8; MAX_CELLS]>,
}

impl KorfFelner {
    pub(crate) fn suits(plan: &Plan) -> bool {
        plan.parts().len() <= MOST_PARTS && plan.views() <= MOST_VIEWS
    }

    pub(crate) fn new(tables: TableSet) -> Self {
        let plan = tables.plan();
        assert!(Self::suits(plan), "the selector refuses larger plans");
        let mut part_of = vec![[0; MAX_CELLS]; plan.views()];
        for (index, part) in plan.parts().iter().enumerate() {
            part.labels.iter().for_each(|&label| part_of[part.view][usize::from(label)] = index as u8);
        }
        Self { tables, part_of }
    }

    #[inline(always)]
    fn set(&self, state: &mut State, index: usize, word: Word) {
        let part = &self.tables.plan().parts()[index];
        let value = self.tables.table(part).plain_value(word);
        state.sums[part.view] = state.sums[part.view] + u32::from(value) - u32::from(state.values[index]);
        (state.words[index], state.values[index]) = (word, value);
    }
}

impl Heuristic for KorfFelner {
    type State = State;

    fn start(&self, labels: &[u32]) -> State {
        let mut state = State::default();
        self.tables.words(labels).enumerate().for_each(|(index, word)| self.set(&mut state, index, word));
        state
    }

    #[inline(always)]
    fn after(&self, state: &State, labels: &[u32], from: usize, to: usize) -> State {
        let mut state = *state;
        for index in self.part_of.iter().map(|part_of| usize::from(part_of[labels[to] as usize])) {
            let cell_of = &self.tables.plan().parts()[index].cell_of;
            let word = state.words[index].moved(cell_of[from], cell_of[to]);
            self.set(&mut state, index, word);
        }
        state
    }

    fn value(&self, state: &State) -> u32 {
        state.sums[0].max(state.sums[1])
    }
}
