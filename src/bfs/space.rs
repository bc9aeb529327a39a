//! The trait that a state space implements to be searched.

use super::block::{Source, Target};

/// One state: bit `lane` of word `slot` of the block named `key`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// The block's digits, [`Shape::key_len`] of them.
    pub key: Vec<u8>,
    /// The word within the block, below [`Shape::slots`].
    pub slot: u16,
    /// The bit within the word, below 64.
    pub lane: u8,
}

/// The fixed facts about a state space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// Names the space, its start and its encoding. A work folder is resumed only under the same name, start,
    /// `key_len`, `slots`, `bipartite` and `states`. Change the name when you change the moves or the weights.
    pub name: String,
    /// Digits in a block's key, at most 256.
    pub key_len: usize,
    /// Words in a block, from 1 to 65,536.
    pub slots: usize,
    /// The most edges that [`Space::neighbours`] reports for one block. Memory is budgeted from it.
    pub degree: usize,
    /// True if no move joins two states of one depth, which saves subtracting the current layer.
    pub bipartite: bool,
    /// How many states the start can reach, if known. A complete search must find exactly this many.
    pub states: Option<u128>,
}

impl Shape {
    /// A shape that is not known to be bipartite, with an unknown number of states. Set those fields if you know more.
    pub fn new(name: impl Into<String>, key_len: usize, slots: usize, degree: usize) -> Self {
        Self { name: name.into(), key_len, slots, degree, bipartite: false, states: None }
    }
}

/// An undirected graph whose states are grouped into blocks of bits.
///
/// A block is named by a key of byte digits, and holds [`Shape::slots`] words of 64 states. The engine
/// moves whole blocks, so the more states of one depth share a word, the faster it runs.
///
/// Every prefix of a key that [`split`](Space::split) yields must be an abstraction: where a move can lead
/// from a prefix depends on that prefix alone. The engine cuts each layer along prefixes until the blocks that
/// lead into a piece fit in memory. `examples/custom_space.rs` is a complete implementation.
pub trait Space: Sync {
    /// The fixed facts about this space.
    fn shape(&self) -> Shape;

    /// The state at depth 0. Its block must have weight 1.
    fn start(&self) -> State;

    /// Reports the states at depth 0, for a search from several, as keys, slots and sets of lanes.
    /// One of them is [`start`](Space::start).
    fn starts(&self, add: &mut dyn FnMut(&[u8], u16, u64)) {
        let State { key, slot, lane } = self.start();
        add(&key, slot, 1 << lane);
    }

    /// Reports every prefix that is one move from `prefix`, with a number that [`cross`](Space::cross) gets back.
    ///
    /// `prefix` is a whole key or came from [`split`](Space::split), and what is reported has the same length.
    /// Report `prefix` itself if some move leaves it unchanged. Every move must have a way back.
    /// Only neighbours that start with `wanted` are needed, but reporting others does no harm.
    fn neighbours(&self, prefix: &[u8], wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32));

    /// Reports, in ascending order, longer prefixes that together cover every block that starts with `prefix`.
    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8]));

    /// Adds to `target` the states of block `to` that `edge` reaches from the `source` states of block `from`.
    /// Every slot added must be below [`Shape::slots`].
    fn cross(&self, from: &[u8], to: &[u8], edge: u32, source: Source<'_>, target: &mut Target);

    /// How many blocks this one stands for, in a space that keeps one block of each symmetric family.
    fn weight(&self, _key: &[u8]) -> u64 {
        1
    }

    /// Sees the new states of a block at some depth, as their nonzero words and those words' slots. It may clear bits, which
    /// drops those states: a search that drops what a lower bound rules out is breadth-first heuristic search.
    ///
    /// It may see a block twice. Only two layers are kept, so a dropped state can come up again at a greater depth. For the
    /// search to end, and for exact counts, it must be dropped there too.
    ///
    /// # Errors
    /// Any error ends the search, before the block is stored.
    fn prune(&self, _depth: usize, _key: &[u8], _slots: &[u16], _words: &mut [u64]) -> crate::Result<()> {
        Ok(())
    }
}
