//! Proves that positions have no short solution, by a breadth-first search that drops only what the heuristic rules out.

use super::{Board, Metric, Table, heuristic::Heuristic};
use crate::{Failure, Limits};
use rayon::prelude::*;

/// Rough costs on one thread. They choose the tables and foretell the time, and have no say in the outcome.
const SECONDS_PER_NODE: f64 = 6e-7;
const SECONDS_PER_ENTRY: f64 = 3e-8;
/// A search that is foreseen to take longer is announced.
const LONG_SECONDS: f64 = 30.0;
/// The size of the trial searches, from which the whole is foreseen.
const TRIAL_NODES: u64 = 100_000;
/// The most nodes that wait in memory, and the fewest that are worth a layer of their own.
const MAX_ROOM: u64 = 1 << 27;
const MIN_LAYER: usize = 256;

/// The outcome for one position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    /// It has no shorter solution.
    Holds,
    /// It has one.
    Fails,
    /// The search would pass its budget, or another position has failed.
    Unknown,
}

/// For each position, whether it needs at least `length` moves. With a `budget`, all of them share that many nodes.
pub(crate) fn lower_bounds(
    (board, metric): (&Board, Metric),
    positions: &[Vec<u8>],
    length: u32,
    budget: Option<u64>,
    limits: &Limits,
) -> Result<Vec<Bound>, Failure> {
    let Some(first) = positions.first() else { return Ok(Vec::new()) };
    let mut left = budget.unwrap_or(u64::MAX);
    let sum = |size, each: fn(&Board, usize) -> u64| -> u64 {
        Heuristic::groups(board, metric, size).iter().map(|group| each(board, group.len())).sum()
    };
    let build_nodes = |size| sum(size, Table::entries) as f64 * SECONDS_PER_ENTRY / SECONDS_PER_NODE;
    let has_tables = board.cells <= Table::MAX_CELLS && board.width.min(board.height) > 1;
    let is_new =
        |size| size == 4 || Heuristic::groups(board, metric, size) != Heuristic::groups(board, metric, size - 1);
    let fits = |size| has_tables && size + 2 < board.cells && sum(size, Table::bytes) <= limits.memory / 4 * 3;
    let mut larger = (4..=Table::MAX_TILES).filter(|&size| fits(size) && is_new(size));
    let mut size = 0;
    let (search, nodes) = loop {
        let heuristic = Heuristic::new(board, metric, size, limits)?;
        let search = Search { board, metric, heuristic, memory: limits.memory - sum(size, Table::bytes), limits };
        let Some(each) = search.foresee(first, length)? else {
            return Ok([Bound::Fails].into_iter().chain(positions[1..].iter().map(|_| Bound::Unknown)).collect());
        };
        let nodes = each * positions.len() as f64;
        match larger.next().filter(|&next| build_nodes(next) < nodes.min(left as f64)) {
            Some(next) => size = next,
            None => break (search, nodes),
        }
        if build_nodes(size) * SECONDS_PER_NODE > LONG_SECONDS {
            let (mebibytes, time) = (sum(size, Table::bytes) >> 20, show_time(build_nodes(size)));
            (limits.notice)(&format!(
                "the lower bound will take long: first {mebibytes} MiB of tables, roughly {time}"
            ));
        }
    };
    if budget.is_none() && nodes * SECONDS_PER_NODE > LONG_SECONDS {
        (limits.notice)(&format!("the lower bound will take long: roughly {nodes:.0e} nodes, or {}", show_time(nodes)));
    }
    let mut outcomes = Vec::new();
    for (done, position) in positions.iter().enumerate() {
        // An even share of what is left, so that one hard position cannot shield the rest.
        let share = left / (positions.len() - done) as u64;
        let (outcome, spent) = search.run(position, length, share)?;
        left = left.saturating_sub(spent);
        outcomes.push(outcome);
    }
    Ok(outcomes)
}

fn show_time(nodes: f64) -> String {
    let seconds = nodes * SECONDS_PER_NODE;
    let units = [(3.2e7, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (unit, name) = units.into_iter().find(|unit| seconds >= 2.0 * unit.0).unwrap_or((1.0, "seconds"));
    format!("{:.0} {name} of processor time", seconds / unit)
}

struct Search<'a> {
    board: &'a Board,
    metric: Metric,
    heuristic: Heuristic<'a>,
    memory: u64,
    limits: &'a Limits<'a>,
}

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    /// The position, and zeros after it.
    cells: [u8; N],
    blank: u8,
    /// A bit for each direction that leads no farther from the start.
    closed: u8,
}

impl Search<'_> {
    /// Roughly the nodes that [`Search::run`] takes, from how fast they grow with the length. `None` if a trial
    /// already meets a shorter solution.
    fn foresee(&self, position: &[u8], length: u32) -> Result<Option<f64>, Failure> {
        let (mut last, mut growth) = (1.0_f64, 2.0);
        let blank = self.board.blank(position);
        let first = (0..length).find(|&moves| !self.heuristic.exceeds(position, blank, moves)).unwrap_or(length);
        for shorter in (first..=length).filter(|shorter| (length - shorter).is_multiple_of(2)) {
            match self.run(position, shorter, 8 * TRIAL_NODES)? {
                (Bound::Fails, _) => return Ok(None),
                (Bound::Unknown, nodes) => last = (last * growth).max(nodes as f64),
                (Bound::Holds, nodes) => (growth, last) = ((nodes as f64 / last).max(1.0), nodes.max(1) as f64),
            }
            if last >= TRIAL_NODES as f64 {
                return Ok(Some(last * growth.powf(f64::from((length - shorter) / 2))));
            }
        }
        Ok(Some(last))
    }

    /// Whether the position needs at least `length` moves, and the nodes that it took to tell.
    fn run(&self, position: &[u8], length: u32, budget: u64) -> Result<(Bound, u64), Failure> {
        let has_parity = self.metric == Metric::SingleTile && self.board.blanks().len() == 1;
        let skipped = has_parity && self.board.parity(self.board.blank(position)) == length % 2;
        let Some(moves) = length.checked_sub(1 + u32::from(skipped)) else { return Ok((Bound::Holds, 0)) };
        match position.len() {
            0..=16 => self.exhaust::<16>(position, moves, budget),
            17..=32 => self.exhaust::<32>(position, moves, budget),
            _ => self.exhaust::<256>(position, moves, budget),
        }
    }

    /// Tries every solution of at most `moves` moves. A layer too wide for memory is searched half by half.
    fn exhaust<const N: usize>(&self, position: &[u8], moves: u32, budget: u64) -> Result<(Bound, u64), Failure> {
        let mut start = Node { cells: [0; N], blank: self.board.blank(position) as u8, closed: 0 };
        start.cells[..position.len()].copy_from_slice(position);
        let room = (self.memory / size_of::<Node<N>>() as u64).min(MAX_ROOM) as usize;
        // A layer, and its children twice over while they are gathered.
        let spread = if self.metric == Metric::SingleTile { 8 } else { 2 * (self.board.width + self.board.height) };
        let (mut waiting, mut nodes) = (vec![(vec![start], moves)], 0);
        while let Some((mut layer, moves)) = waiting.pop() {
            let held: usize = waiting.iter().map(|(layer, _)| layer.capacity()).sum();
            if layer.len() > MIN_LAYER.max(room.saturating_sub(held) / spread) {
                let half = layer.split_off(layer.len() / 2);
                layer.shrink_to_fit();
                waiting.extend([(layer, moves), (half, moves)]);
                continue;
            }
            if layer.iter().any(|node| self.board.is_solved(&node.cells[..self.board.cells])) {
                return Ok((Bound::Fails, nodes));
            }
            if layer.is_empty() || moves == 0 {
                continue;
            }
            if layer.len() as u64 > budget - nodes {
                return Ok((Bound::Unknown, nodes));
            }
            let children = |chunk: &[Node<N>]| {
                self.limits.step("proving the lower bound", nodes, 0).map(|()| self.children(chunk, moves - 1))
            };
            let mut next = layer.par_chunks(1024).map(children).collect::<Result<Vec<_>, _>>()?.concat();
            next.par_sort_unstable_by(|a, b| words(&a.cells).cmp(words(&b.cells)));
            next.dedup_by(|repeat, first| {
                first.closed |= if repeat.cells == first.cells { repeat.closed } else { 0 };
                repeat.cells == first.cells
            });
            nodes += layer.len() as u64;
            waiting.push((next, moves - 1));
        }
        Ok((Bound::Holds, nodes))
    }

    /// The children that might be solved in `moves` moves.
    fn children<const N: usize>(&self, nodes: &[Node<N>], moves: u32) -> Vec<Node<N>> {
        let mut children = Vec::new();
        for node in nodes {
            for direction in (0..4).filter(|direction| node.closed >> direction & 1 == 0) {
                let closed =
                    if self.metric == Metric::SingleTile { 1 << (direction ^ 1) } else { 3 << (direction & 2) };
                let mut child = Node { closed, ..*node };
                while let Some(cell) = self.board.steps[usize::from(child.blank)][direction] {
                    child.cells.swap(child.blank.into(), cell);
                    child.blank = cell as u8;
                    if !self.heuristic.exceeds(&child.cells[..self.board.cells], cell, moves) {
                        children.push(child);
                    }
                    if self.metric == Metric::SingleTile {
                        break;
                    }
                }
            }
        }
        children
    }
}

/// Words compare faster than bytes.
fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().map(|&word| u64::from_be_bytes(word))
}
