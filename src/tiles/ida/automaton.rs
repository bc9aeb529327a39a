//! An automaton that rejects duplicate move sequences (Taylor and Korf, 1993).
//!
//! A sequence from some cell is a duplicate if a shorter one, or one as short and earlier in move order,
//! has the same effect. The first shortest solution contains no duplicate, since swapping it out would
//! give an earlier solution. Other shortest solutions may be lost. States know the blank's cell, so the
//! board's edges need no special care.

use crate::{
    Control, Error, Move, Result, Size,
    runtime::store::{Buffer, Cache, Format, checksum},
    tiles::pdb::MAX_CELLS,
};
use hashbrown::{HashMap, HashTable, hash_table::Entry};
use rayon::prelude::*;
use serde_json::json;
use std::sync::Arc;

const FORMAT: Format = Format { kind: "move-automaton", version: 1 };
/// Automata up to this depth take less time to build than to save.
const UNCACHED_DEPTH: usize = 6;
const DEEPEST: usize = 24;
const SECONDS_PER_WALK: f64 = 1.5e-7;
/// Keeps a build's memory below that of the tables that come with it, and the automaton within its edge format.
const MOST_WALKS: f64 = 2e7;
/// On small boards a deeper automaton saves under 5% of the nodes, and falls out of the processor's cache.
const MOST_WALKS_WHEN_SMALL: f64 = 6e5;
/// Lets a reader copy four edges from any state's first.
const PADDING: usize = 4;

/// A move, and the state after it.
///
/// | Bits | Content |
/// |---|---|
/// | 0..6 | The blank's cell after the move |
/// | 6..8 | The move |
/// | 8..11 | How many moves may follow |
/// | 11..32 | The index of the first of their edges. They are stored last move first |
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub(crate) struct Edge(pub u32);

impl Edge {
    #[inline(always)]
    pub(super) fn cell(self) -> u8 {
        (self.0 & 63) as u8
    }

    #[inline(always)]
    pub(super) fn step(self) -> Move {
        Move::ALL[(self.0 >> 6 & 3) as usize]
    }

    #[inline(always)]
    pub(super) fn followers(self) -> usize {
        (self.0 >> 8 & 7) as usize
    }

    #[inline(always)]
    pub(super) fn first_follower(self) -> usize {
        (self.0 >> 11) as usize
    }
}

/// The first edges, one for each cell, are the starting states.
///
/// Every edge has at most four followers, each on a cell next to its own, and four edges can be read from the first.
#[derive(Clone)]
pub(crate) struct Automaton {
    size: Size,
    edges: Arc<[Edge]>,
}

impl Automaton {
    /// Rejects only a move that undoes the last one.
    pub(crate) const NO_DUPLICATE_PRUNING: usize = 2;

    /// The greatest depth that can be built in about this much processor time.
    pub(crate) fn depth_for(size: Size, seconds: f64) -> usize {
        let most_walks = if size.cells() <= 16 { MOST_WALKS_WHEN_SMALL } else { MOST_WALKS };
        // The walks that end on each cell with each move.
        let mut walks = vec![[0.5; 4]; size.cells()];
        let affordable = (1..=DEEPEST).take_while(|_| {
            let before = walks.clone();
            for (cell, step) in (0..size.cells()).flat_map(|cell| Move::ALL.map(|step| (cell, step))) {
                let from = size.step(cell, step.opposite()).map_or([0.0; 4], |from| before[from]);
                walks[cell][step as usize] = from.iter().sum::<f64>() - from[step.opposite() as usize];
            }
            let total: f64 = walks.iter().flatten().sum();
            total * SECONDS_PER_WALK <= seconds && total <= most_walks
        });
        (affordable.count() / 2 * 2).max(UNCACHED_DEPTH)
    }

    /// The automaton for duplicates of up to `depth` moves.
    pub(crate) fn open(size: Size, depth: usize, cache: &Cache, control: &Control) -> Result<Self> {
        let name = format!("moves-{size}-{depth}.v1.table");
        let words = if depth <= UNCACHED_DEPTH {
            build(size, depth, control)?
        } else {
            let stored = cache.load_or_build(
                &name,
                FORMAT,
                &json!({ "size": size.to_string(), "depth": depth }),
                control,
                || {
                    let words = build(size, depth, control)?;
                    let mut buffer = Buffer::zeroed(words.len().div_ceil(2))?;
                    bytemuck::cast_slice_mut(&mut buffer)[..words.len()].copy_from_slice(&words);
                    Ok(buffer)
                },
            )?;
            bytemuck::try_cast_slice(stored.bytes()).unwrap_or_default().to_vec()
        };
        let automaton = Self { size, edges: words.into_iter().map(Edge).collect() };
        if !automaton.is_well_formed() {
            return Err(Error::damaged(cache.dir().join(name), "it holds an impossible move; remove it"));
        }
        Ok(automaton)
    }

    /// The search kernel's memory safety rests on this.
    fn is_well_formed(&self) -> bool {
        let cells = self.size.cells();
        let next: Vec<[Option<usize>; 4]> =
            (0..cells).map(|cell| Move::ALL.map(|step| self.size.step(cell, step))).collect();
        let is_sound = |&edge: &Edge| {
            let Some(next) = next.get(usize::from(edge.cell())) else { return false };
            edge.followers() <= PADDING
                && edge.first_follower() + PADDING <= self.edges.len()
                && self
                    .followers(edge)
                    .iter()
                    .all(|follower| next[follower.step() as usize] == Some(follower.cell().into()))
        };
        cells <= MAX_CELLS.min(self.edges.len())
            && (0..cells).all(|cell| usize::from(self.edges[cell].cell()) == cell)
            && self.edges.iter().all(is_sound)
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(super) fn start(&self, blank: usize) -> Edge {
        self.edges[..self.size.cells()][blank]
    }

    #[inline(always)]
    fn followers(&self, edge: Edge) -> &[Edge] {
        &self.edges[edge.first_follower()..][..edge.followers()]
    }

    #[inline(always)]
    pub(super) fn follow(&self, edge: Edge, step: Move) -> Option<Edge> {
        self.followers(edge).iter().copied().find(|follower| follower.step() == step)
    }
}

/// Moves at two bits each, the first highest, under a leading 1. Numeric order is length, then move order.
type Sequence = u64;

fn length(sequence: Sequence) -> u32 {
    sequence.ilog2() / 2
}

fn steps(sequence: Sequence) -> impl Iterator<Item = usize> {
    (0..length(sequence)).rev().map(move |at| (sequence >> (2 * at) & 3) as usize)
}

/// For each cell and move, the next cell.
type Neighbours = [[Option<usize>; 4]];

fn build(size: Size, depth: usize, control: &Control) -> Result<Vec<u32>> {
    let next: Vec<_> = (0..size.cells()).map(|cell| Move::ALL.map(|step| size.step(cell, step))).collect();
    let duplicates: Vec<Vec<Sequence>> =
        (0..size.cells()).into_par_iter().map(|cell| duplicates(&next, cell, depth, control)).collect::<Result<_>>()?;
    Ok(encode(size.cells(), &minimise(&match_any(&next, &duplicates))))
}

/// In rising order, the duplicates from `start` that have no duplicate as a prefix, apart from undone moves.
fn duplicates(next: &Neighbours, start: usize, depth: usize, control: &Control) -> Result<Vec<Sequence>> {
    let play = |sequence: Sequence| {
        let (mut board, mut blank): ([u8; MAX_CELLS], _) = (std::array::from_fn(|cell| cell as u8), start);
        for cell in steps(sequence).scan(start, |cell, step| next[*cell][step].inspect(|&to| *cell = to)) {
            board.swap(std::mem::replace(&mut blank, cell), cell);
        }
        (board, blank)
    };
    let mut seen = HashTable::new();
    let (mut layer, mut found) = (vec![1], Vec::new());
    for _ in 0..depth {
        control.check()?;
        for sequence in std::mem::take(&mut layer) {
            let (board, blank) = play(sequence);
            let undoing = (sequence > 1).then_some(3 - (sequence & 3) as usize);
            for (step, cell) in
                (0..4).filter(|&step| Some(step) != undoing).filter_map(|step| Some((step, next[blank][step]?)))
            {
                let (longer, mut after) = (sequence << 2 | step as u64, board);
                after.swap(blank, cell);
                let hash = checksum(&after);
                let same = |&(known, other): &(u64, Sequence)| known == hash && play(other).0 == after;
                match seen.entry(hash, same, |&(known, _)| known) {
                    Entry::Occupied(_) => found.push(longer),
                    Entry::Vacant(entry) => layer.push(entry.insert((hash, longer)).get().1),
                }
            }
        }
    }
    Ok(found)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    cell: usize,
    next: [Option<u32>; 4],
}

/// The Aho-Corasick automaton of the duplicates, without the moves that complete one. State `c` starts on cell `c`.
fn match_any(next: &Neighbours, duplicates: &[Vec<Sequence>]) -> Vec<State> {
    const REJECT: u32 = u32::MAX;
    let mut states: Vec<State> = (0..next.len()).map(|cell| State { cell, next: [None; 4] }).collect();
    for (start, sequences) in duplicates.iter().enumerate() {
        let undone =
            (0..4).filter(|&step| next[start][step].is_some()).map(|step| (16 | step << 2 | (3 - step)) as u64);
        // A duplicate whose tail is one too is rejected anyway.
        let is_minimal = |&sequence: &Sequence| {
            let tail_bits = 2 * (length(sequence) - 1);
            let second = next[start][(sequence >> tail_bits & 3) as usize].unwrap_or(start);
            duplicates[second].binary_search(&(sequence & ((1 << tail_bits) - 1) | 1 << tail_bits)).is_err()
        };
        for sequence in undone.chain(sequences.iter().copied().filter(is_minimal)) {
            let mut at = start;
            for step in steps(sequence >> 2) {
                if states[at].next[step].is_none() {
                    states[at].next[step] = Some(states.len() as u32);
                    states.push(State { cell: next[states[at].cell][step].unwrap_or(start), next: [None; 4] });
                }
                at = states[at].next[step].unwrap_or(0) as usize;
            }
            states[at].next[(sequence & 3) as usize] = Some(REJECT);
        }
    }
    // Each state comes with the state of its longest proper suffix, which is finished before it.
    let mut queue: std::collections::VecDeque<(usize, Option<usize>)> =
        (0..next.len()).map(|cell| (cell, None)).collect();
    while let Some((at, suffix)) = queue.pop_front() {
        for (step, &cell) in next[states[at].cell].iter().enumerate() {
            let fallback = suffix.map_or(cell.map(|cell| cell as u32), |suffix| states[suffix].next[step]);
            states[at].next[step] = match (states[at].next[step], fallback) {
                (Some(REJECT), _) | (_, None) => None,
                (None, fallback) => fallback,
                (Some(child), Some(fallback)) => {
                    queue.push_back((child as usize, Some(fallback as usize)));
                    Some(child)
                }
            };
        }
    }
    states
}

/// Merges states that accept the same continuations, so that more of the automaton stays in the cache.
fn minimise(states: &[State]) -> Vec<State> {
    let (mut class_of, mut count): (Vec<u32>, _) = (vec![0; states.len()], 0);
    loop {
        let (mut known, mut classes) = (HashMap::new(), Vec::new());
        let classify = |state: &State| {
            let image = State { next: state.next.map(|next| next.map(|next| class_of[next as usize])), ..*state };
            *known.entry(image).or_insert_with(|| {
                classes.push(image);
                classes.len() as u32 - 1
            })
        };
        class_of = states.iter().map(classify).collect();
        if std::mem::replace(&mut count, classes.len()) == classes.len() {
            return classes;
        }
    }
}

/// Lays the states out breadth first, which puts the most visited together.
fn encode(cells: usize, states: &[State]) -> Vec<u32> {
    let (mut order, mut first_edge): (Vec<usize>, _) = ((0..cells).collect(), vec![0; states.len()]);
    let mut listed: Vec<bool> = (0..states.len()).map(|state| state < cells).collect();
    let (mut edge_count, mut visited) = (cells, 0);
    while let Some(&state) = order.get(visited) {
        first_edge[state] = edge_count;
        for &next in states[state].next.iter().flatten() {
            edge_count += 1;
            if !std::mem::replace(&mut listed[next as usize], true) {
                order.push(next as usize);
            }
        }
        visited += 1;
    }
    assert!(edge_count < 1 << 21, "the depths in use give fewer edges than this");
    let edge = |step: usize, to: usize| {
        (states[to].cell | step << 6 | states[to].next.iter().flatten().count() << 8 | first_edge[to] << 11) as u32
    };
    let followers =
        |&state: &usize| (0..4).rev().filter_map(move |step| Some(edge(step, states[state].next[step]? as usize)));
    (0..cells).map(|cell| edge(0, cell)).chain(order.iter().flat_map(followers)).chain([0; PADDING]).collect()
}
