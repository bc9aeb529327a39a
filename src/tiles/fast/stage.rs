//! The fewest moves that bring some tiles home, whatever becomes of the others.
//!
//! A breadth-first search over the cells of those tiles and the blank, pruned by pattern databases of a few tiles each.
//! They count every move, so the heuristic is their maximum. A layer that is too wide is cut, which leaves bounds.

use super::Request;
use crate::{
    Move, Result, Size,
    tiles::{Metric, Slide},
};
use hashbrown::HashSet;
use rayon::prelude::*;

/// The blank's cell, then each tile's, then [`NO_CELL`].
type State = [u8; MOST_TILES + 1];

const MOST_TILES: usize = 15;
/// Larger tables take longer to build than they save.
const LARGEST_PATTERN: usize = 3;
const NO_CELL: u8 = u8::MAX;
/// A table's entry for a state that is at least this far, or that cannot be solved.
const FAR: u8 = u8::MAX;
/// A node of the search costs about as much time and memory as this many entries of a table.
pub(super) const ENTRIES_PER_NODE: u64 = 16;
/// The most that one entry of a budget can take, since the rest of it may go to a search.
pub(crate) const BYTES_PER_ENTRY: u64 = 6;
const FIRST_WIDTH: usize = 32;
const GROWTH: usize = 8;

/// Tiles that are to go home on a board of their own.
pub(crate) struct Task {
    pub size: Size,
    pub blank: usize,
    /// Where the blank must end, if that matters.
    pub blank_home: Option<usize>,
    /// Each tile's cell and its home. Neighbours in the list share tables.
    pub tiles: Vec<(usize, usize)>,
}

impl Task {
    /// Whether a state can hold it.
    pub(super) fn fits(&self) -> bool {
        self.tiles.len() <= MOST_TILES && self.size.cells() < usize::from(NO_CELL)
    }
}

pub(crate) struct Finding {
    /// No solution is shorter.
    pub lower: u64,
    /// The shortest solution found.
    pub best: Vec<Move>,
    /// The work done, in table entries.
    pub cost: u64,
}

struct Space {
    metric: Metric,
    /// For each cell, the next in each direction.
    neighbours: Vec<[u8; 4]>,
}

impl Space {
    #[inline(always)]
    fn each_child(&self, state: &State, mut visit: impl FnMut(State, Slide)) {
        for step in Move::ALL {
            let mut child = *state;
            for count in 1..=if self.metric == Metric::SingleTile { 1 } else { usize::MAX } {
                let (from, to) = (child[0], self.neighbours[usize::from(child[0])][step as usize]);
                if to == NO_CELL {
                    break;
                }
                child = child.map(|cell| if cell == to { from } else { cell });
                child[0] = to;
                visit(child, Slide(step, count));
            }
        }
    }

    #[inline(always)]
    fn index(&self, blank: u8, tiles: &[u8]) -> usize {
        let cells = self.neighbours.len();
        tiles.iter().fold(0, |index, &cell| index * cells + usize::from(cell)) * cells + usize::from(blank)
    }

    /// The distance of each state of the tiles with these homes. In the end the blank is on one of `blanks`.
    fn table(&self, homes: &[u8], blanks: &[u8], request: &Request) -> Result<Vec<u8>> {
        let index = |state: &State| self.index(state[0], &state[1..=homes.len()]);
        let mut table = vec![FAR; self.neighbours.len().pow(homes.len() as u32 + 1)];
        let mut layer: Vec<State> = blanks.iter().map(|&blank| state_of(blank, homes)).collect();
        layer.iter().for_each(|goal| table[index(goal)] = 0);
        for depth in 1..FAR {
            request.proceed()?;
            for state in std::mem::take(&mut layer) {
                self.each_child(&state, |child, _| {
                    let entry = &mut table[index(&child)];
                    if *entry == FAR {
                        *entry = depth;
                        layer.push(child);
                    }
                });
            }
        }
        Ok(table)
    }
}

fn state_of(blank: u8, tiles: &[u8]) -> State {
    let mut state = [NO_CELL; MOST_TILES + 1];
    state[0] = blank;
    state[1..=tiles.len()].copy_from_slice(tiles);
    state
}

struct Search<'a> {
    space: Space,
    /// Table `n` is for `pattern` tiles, from tile `n` on.
    tables: Vec<Vec<u8>>,
    pattern: usize,
    request: &'a Request<'a>,
}

impl Search<'_> {
    /// The greatest value of the tables, which is a lower bound, and their sum, which ranks states better.
    fn estimate(&self, state: &State) -> (u64, u64) {
        let values = self.tables.iter().zip(state[1..].windows(self.pattern));
        let values = values.map(|(table, tiles)| u64::from(table[self.space.index(state[0], tiles)]));
        values.fold((0, 0), |(most, sum), value| (most.max(value), sum + value))
    }

    /// Looks for fewer moves than `found` has. It changes no bound if it is stopped or passes the `budget`.
    fn beam(&self, start: State, width: usize, budget: u64, found: &mut Finding) -> Option<()> {
        let limit = self.space.metric.length(&found.best) as u64;
        let (mut seen, mut layer, mut trail) =
            (HashSet::<State>::from([start]), vec![start], Vec::<Vec<(usize, Slide)>>::new());
        // A shortest solution is found, or is no shorter than the limit, or goes through a state that is dropped.
        let mut floor = limit;
        while !layer.is_empty() {
            if found.cost > budget || self.request.proceed().is_err() {
                return None;
            }
            let (depth, mut children) = (trail.len() as u64 + 1, Vec::new());
            for (parent, state) in layer.iter().enumerate() {
                self.space.each_child(state, |child, slide| {
                    found.cost += ENTRIES_PER_NODE;
                    let (least, rank) = self.estimate(&child);
                    if depth + least < limit && seen.insert(child) {
                        children.push((rank, depth + least, child, (parent, slide)));
                    }
                });
            }
            if let Some(&(.., (mut parent, last))) = children.iter().find(|child| child.0 == 0) {
                let mut slides = vec![last];
                for links in trail.iter().rev() {
                    slides.push(links[parent].1);
                    parent = links[parent].0;
                }
                found.best = slides.into_iter().rev().flat_map(Slide::steps).collect();
                floor = floor.min(depth);
                break;
            }
            if children.len() > width {
                children.select_nth_unstable_by_key(width, |child| (child.0, child.2));
                floor = children.drain(width..).map(|child| child.1).fold(floor, u64::min);
            }
            layer = children.iter().map(|child| child.2).collect();
            trail.push(children.iter().map(|child| child.3).collect());
        }
        found.lower = found.lower.max(floor);
        Some(())
    }
}

/// `played` does the task, which is not yet done. The work costs about `budget` table entries at most.
pub(crate) fn solve(task: &Task, played: &[Move], budget: u64, request: &Request) -> Finding {
    let (metric, cells, count) = (request.metric, task.size.cells(), task.tiles.len());
    let mut found = Finding { lower: 1, best: played.to_vec(), cost: 0 };
    let entries =
        |pattern: usize| (cells as u64).saturating_pow(pattern as u32 + 1).saturating_mul((count + 1 - pattern) as u64);
    let pattern = (1..=count.min(LARGEST_PATTERN)).rfind(|&pattern| entries(pattern) <= budget / 3 * 2);
    let Some(pattern) = pattern.filter(|_| task.fits()) else { return found };

    let next = |cell: usize| Move::ALL.map(|step| task.size.step(cell, step).map_or(NO_CELL, |next| next as u8));
    let space = Space { metric, neighbours: (0..cells).map(next).collect() };
    let (places, homes): (Vec<u8>, Vec<u8>) = task.tiles.iter().map(|&(cell, home)| (cell as u8, home as u8)).unzip();
    let may_end_on = |cell: &u8| task.blank_home.map_or(!homes.contains(cell), |home| home == usize::from(*cell));
    let blanks: Vec<u8> = (0..cells as u8).filter(may_end_on).collect();
    let Ok(tables) = homes.par_windows(pattern).map(|some| space.table(some, &blanks, request)).collect() else {
        return found;
    };
    let (search, start) = (Search { space, tables, pattern, request }, state_of(task.blank as u8, &places));
    (found.lower, found.cost) = (search.estimate(&start).0, entries(pattern));
    let mut width = FIRST_WIDTH;
    while found.lower < metric.length(&found.best) as u64 && search.beam(start, width, budget, &mut found).is_some() {
        width *= GROWTH;
    }
    found
}
