//! From a list of forbidden move sequences to the smallest automaton that rejects them all.

use hashbrown::HashTable;
use std::collections::VecDeque;

/// Moves at two bits each, the first highest, under a leading 1. Numeric order is length, then move order.
pub(super) type Sequence = u64;

pub(super) fn steps(sequence: Sequence) -> impl Iterator<Item = usize> {
    (0..sequence.ilog2() / 2).rev().map(move |at| (sequence >> (2 * at) & 3) as usize)
}

/// For each cell and move, the next cell.
pub(super) type Neighbours = [[Option<usize>; 4]];

/// In place of a state, for a move that is not allowed.
pub(super) const REJECT: u32 = u32::MAX;
/// In the trie, for a move that no forbidden sequence makes.
const ABSENT: u32 = u32::MAX - 1;

/// State `c` is the start on cell `c`.
pub(super) struct Matcher {
    /// The blank's cell in each state.
    pub cells: Vec<u8>,
    pub next: Vec<[u32; 4]>,
}

impl Matcher {
    /// Rejects the sequences listed for each cell.
    pub(super) fn new(neighbours: &Neighbours, forbidden: &[Vec<Sequence>]) -> Self {
        let mut matcher = Self::trie(neighbours, forbidden);
        let deepest_first = matcher.add_suffix_moves(neighbours).into_iter().rev().collect();
        matcher.minimised(neighbours.len(), deepest_first)
    }

    /// For each state, the number of sequences of this length that it accepts.
    pub(super) fn accepted(&self, length: usize) -> Vec<usize> {
        (0..length).fold(vec![1; self.next.len()], |shorter, _| {
            self.next.iter().map(|next| next.iter().filter_map(|&next| shorter.get(next as usize)).sum()).collect()
        })
    }

    fn trie(neighbours: &Neighbours, forbidden: &[Vec<Sequence>]) -> Self {
        let (mut cells, mut next): (Vec<u8>, _) =
            ((0..neighbours.len() as u8).collect(), vec![[ABSENT; 4]; neighbours.len()]);
        for (start, sequences) in forbidden.iter().enumerate() {
            for &sequence in sequences {
                let descend = |at: usize, step: usize| {
                    if next[at][step] == ABSENT {
                        next[at][step] = next.len() as u32;
                        next.push([ABSENT; 4]);
                        cells.push(neighbours[usize::from(cells[at])][step].expect("it stays on the board") as u8);
                    }
                    (next[at][step] != REJECT).then_some(next[at][step] as usize)
                };
                if let Some(last) = steps(sequence >> 2).try_fold(start, descend) {
                    next[last][(sequence & 3) as usize] = REJECT;
                }
            }
        }
        Self { cells, next }
    }

    /// Makes the trie an Aho-Corasick automaton. Gives the states in breadth-first order.
    fn add_suffix_moves(&mut self, neighbours: &Neighbours) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.next.len());
        // Each state comes with the state of its longest proper suffix, which is finished before it.
        let mut queue: VecDeque<(u32, Option<u32>)> = (0..neighbours.len() as u32).map(|cell| (cell, None)).collect();
        while let Some((at, suffix)) = queue.pop_front() {
            let restart = || neighbours[at as usize].map(|cell| cell.map_or(REJECT, |cell| cell as u32));
            let fallbacks = suffix.map_or_else(restart, |suffix| self.next[suffix as usize]);
            for (next, fallback) in self.next[at as usize].iter_mut().zip(fallbacks) {
                match *next {
                    REJECT => {}
                    _ if *next == ABSENT || fallback == REJECT => *next = fallback,
                    child => queue.push_back((child, Some(fallback))),
                }
            }
            order.push(at);
        }
        order
    }

    /// Merges states that have the same moves to the same states, until no two have.
    ///
    /// A state is fixed by the last few moves, so that leaves no two that accept the same continuations.
    fn minimised(mut self, starts: usize, mut states: Vec<u32>) -> Self {
        let mut merged_into: Vec<u32> = (0..self.next.len() as u32).collect();
        let resolve = |merged_into: &[u32], mut state: u32| {
            while state != REJECT && merged_into[state as usize] != state {
                state = merged_into[state as usize];
            }
            state
        };
        let mut known: HashTable<u32> = HashTable::with_capacity(states.len());
        loop {
            let before = states.len();
            known.clear();
            states.retain(|&state| {
                let at = state as usize;
                self.next[at] = self.next[at].map(|next| resolve(&merged_into, next));
                let hash = |&state: &u32| {
                    let mix = |hash: u64, next: u32| {
                        (hash.rotate_left(29) ^ u64::from(next)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    };
                    self.next[state as usize].into_iter().fold(0, mix).rotate_left(32)
                };
                let is_same = |&other: &u32| {
                    self.next[other as usize] == self.next[at] && self.cells[other as usize] == self.cells[at]
                };
                if at >= starts {
                    merged_into[at] = *known.entry(hash(&state), is_same, hash).or_insert(state).get();
                }
                merged_into[at] == state
            });
            if states.len() == before {
                return self.breadth_first(starts);
            }
        }
    }

    /// Numbers the reachable states by their distance from a start, which puts the most visited together.
    fn breadth_first(self, starts: usize) -> Self {
        let (mut order, mut numbers): (Vec<u32>, _) = ((0..starts as u32).collect(), vec![ABSENT; self.next.len()]);
        numbers[..starts].copy_from_slice(&order);
        let mut next = Vec::new();
        while let Some(&state) = order.get(next.len()) {
            next.push(self.next[state as usize].map(|next| {
                let Some(number) = numbers.get_mut(next as usize) else { return REJECT };
                if *number == ABSENT {
                    *number = order.len() as u32;
                    order.push(next);
                }
                *number
            }));
        }
        Self { cells: order.iter().map(|&state| self.cells[state as usize]).collect(), next }
    }
}
