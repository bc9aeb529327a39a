//! Plans, tasks and results, in the words that the shaders read and write.
//!
//! | A node's words | Content |
//! |---|---|
//! | 0 | The automaton's edge that led here |
//! | 1 | The *head*: the task's number, the depth, and whether the node is *guided* |
//! | `values_at..` | Each part's value modulo 4 |
//! | `slack_at..` | A byte of slack for each view |
//! | `cells_at..` | Each label's cell, five fields of six bits to a word |
//! | `path_at..` | The moves from the root, sixteen to a word, the first highest |
//!
//! Every task starts at its board's root. Its *guide* is its prefix, followed by the way to the node at which it
//! resumes. A node on the guide takes only the guide's move within the prefix, and past it the later moves too.

use super::super::{
    automaton::Automaton,
    backend::Task,
    slice::{Counts, Path},
};
use crate::{
    Move,
    tiles::pdb::{MAX_CELLS, Plan, Table, TableSet},
};
use bytemuck::{Pod, Zeroable};
use std::collections::BTreeMap;

/// A view's slack is at most half the bound, and has a byte.
pub(super) const LONGEST_BOUND: u32 = 510;
pub(super) const MOST_CHILDREN: u32 = 4;
/// The shaders keep a node's slack and its values in four words each.
const MOST_VIEWS: usize = 16;
const MOST_PARTS: usize = 64;

const CELLS_IN_WORD: usize = 5;
const MOVES_IN_WORD: usize = 16;
const DEPTH_AT: u32 = 16;
const IS_GUIDED: u32 = 1 << 31;
/// The words before a task's guide, and before a result's solution.
const TASK_HEAD_WORDS: u32 = 5;
const RESULT_HEAD_WORDS: u32 = 6;
const STATUS_AT: usize = 5;
const FOUND: u32 = 1;
const DROPPED: u32 = 2;

/// Whether the shaders have room for a plan's first views.
pub(super) fn fits(plan: &Plan, views: usize) -> bool {
    views <= MOST_VIEWS && plan.parts().iter().filter(|part| part.view < views).count() <= MOST_PARTS
}

/// Where a table begins on the device.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub chunk: u32,
    pub word: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Part {
    fields: [u8; 12],
    tiles: u32,
    half_cells: u32,
    low_ranks: u32,
    high_ranks: u32,
    plane_orders: u32,
    row_words: u32,
    chunk: u32,
    first_word: u32,
    padding: u32,
}

/// The shaders' `Plan`.
pub(super) fn plan_words(tables: &TableSet, automaton: &Automaton, place: impl Fn(&Table) -> Place) -> Vec<u32> {
    let (mut part_of, mut parts) = ([[0; MAX_CELLS]; MOST_VIEWS], Vec::new());
    for (number, part) in (0..).zip(tables.plan().parts()) {
        let (table, tiles) = (tables.table(part), part.labels.len());
        // Spare ids repeat the first tile, so that the shader reads a real cell for them.
        let mut fields = [field_of(part.labels[0]); 12];
        for (field, &label) in fields.iter_mut().zip(&part.labels) {
            *field = field_of(label);
            part_of[part.view][usize::from(label)] = number;
        }
        let Place { chunk, word: first_word } = place(table);
        parts.extend(bytemuck::cast::<_, [u32; 12]>(Part {
            fields,
            tiles: tiles as u32,
            half_cells: table.blocks.half as u32,
            low_ranks: tables.index().low_ranks[tiles],
            high_ranks: tables.index().high_ranks[tiles],
            plane_orders: table.orders.plane_orders() as u32,
            row_words: table.blocks.row_bytes() as u32 / 4,
            chunk,
            first_word,
            padding: 0,
        }));
        parts.extend(part.cell_of.map(u32::from));
    }
    [&automaton.bases()[..MAX_CELLS], part_of.as_flattened(), &parts].concat()
}

/// The dimensions of one batch of tasks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sizes {
    /// The most nodes that a round pops.
    pub width: u32,
    /// The nodes that the stack holds.
    pub capacity: u32,
    /// What a search of one node a round can add to the stack.
    headroom: u32,
    views: u32,
    node_words: u32,
    values_at: u32,
    slack_at: u32,
    cells_at: u32,
    path_at: u32,
    task_words: u32,
    pub result_words: u32,
    padding: u32,
}

impl Sizes {
    /// For bounds up to `bound`, given the words of the stack and of the buffer for children.
    pub(super) fn new(plan: &Plan, bound: u32, most_width: u32, (stack_words, child_words): (u32, u32)) -> Self {
        let (values_at, path_words) = (2, bound.div_ceil(MOVES_IN_WORD as u32));
        let slack_at = values_at + plan.parts().len().div_ceil(16) as u32;
        let cells_at = slack_at + plan.views().div_ceil(4) as u32;
        let path_at = cells_at + plan.size().cells().div_ceil(CELLS_IN_WORD) as u32;
        let node_words = path_at + path_words;
        Self {
            width: most_width.min(child_words / (MOST_CHILDREN * node_words)),
            capacity: stack_words / node_words,
            headroom: (MOST_CHILDREN - 1) * bound,
            views: plan.views() as u32,
            node_words,
            values_at,
            slack_at,
            cells_at,
            path_at,
            task_words: TASK_HEAD_WORDS + path_words,
            result_words: RESULT_HEAD_WORDS + path_words,
            padding: 0,
        }
    }

    /// The tasks' records, and after them the slack that each reserve sets free at each depth.
    pub(super) fn task_records<'a>(&self, tasks: impl ExactSizeIterator<Item = &'a Task>) -> Vec<u32> {
        let (mut words, mut releases) = (vec![0; tasks.len() * self.task_words as usize], BTreeMap::new());
        for (number, task @ &Task { bound, reserve, prefix, .. }) in tasks.enumerate() {
            let releases_at = *releases.entry((bound, reserve)).or_insert_with(|| {
                words.extend((1..=bound).rev().map(|remaining| reserve.at(remaining) - reserve.at(remaining - 1)));
                words.len() as u32 - bound
            });
            // A resumed task counts no node of its guide, and any other those that no earlier unit shares.
            let counted_from = if task.resume_at.is_some() { u32::MAX } else { prefix.shared.map_or(0, |n| n + 1) };
            let (guide, record) = (guide(task), &mut words[number * self.task_words as usize..]);
            let (head, path) = record.split_at_mut(TASK_HEAD_WORDS as usize);
            head.copy_from_slice(&[bound, releases_at, prefix.length, guide.len() as u32, counted_from]);
            for (depth, &step) in guide.iter().enumerate() {
                path[depth / MOVES_IN_WORD] |= (step as u32) << shift_of(depth);
            }
        }
        words
    }

    /// The node from which a task starts.
    pub(super) fn root(&self, number: u32, task: &Task, tables: &TableSet, automaton: &Automaton) -> Vec<u32> {
        let (mut node, root) = (vec![0; self.node_words as usize], &task.root);
        node[0] = automaton.start(root.blank).0;
        node[1] = number | if guide(task).is_empty() { 0 } else { IS_GUIDED };
        for (part, value) in root.values.iter().enumerate().take(tables.plan().parts().len()) {
            node[self.values_at as usize + part / 16] |= (value & 3) << (2 * (part % 16));
        }
        for view in 0..self.views as usize {
            let slack = (task.bound - tables.sum(view, &root.values)) / 2;
            let free = slack.saturating_sub(task.reserve.at(task.bound));
            node[self.slack_at as usize + view / 4] |= free << (8 * (view % 4));
        }
        // The blank's field and the spare ones hold 63, which is no cell.
        let cells = &mut node[self.cells_at as usize..self.path_at as usize];
        cells.fill((1 << (6 * CELLS_IN_WORD)) - 1);
        for (cell, &label) in root.labels.iter().enumerate().filter(|&(cell, _)| cell != root.blank) {
            cells[label as usize / CELLS_IN_WORD] ^= (63 ^ cell as u32) << (6 * (label as usize % CELLS_IN_WORD));
        }
        node
    }

    /// The result of a task whose nodes are to be thrown away.
    pub(super) fn dropped(&self) -> Vec<u32> {
        (0..self.result_words as usize).map(|at| if at == STATUS_AT { DROPPED } else { 0 }).collect()
    }
}

/// The name of a label's field: 32 times its word, plus its shift.
fn field_of(label: u8) -> u8 {
    32 * (label / CELLS_IN_WORD as u8) + 6 * (label % CELLS_IN_WORD as u8)
}

fn guide(task: &Task) -> Vec<Move> {
    let resumed = task.resume_at.iter().flat_map(|path| &path.0).take(task.bound as usize - 1);
    task.prefix.steps().chain(resumed.skip(task.prefix.length as usize).copied()).collect()
}

fn shift_of(depth: usize) -> usize {
    30 - 2 * (depth % MOVES_IN_WORD)
}

fn path_of(words: &[u32], length: u32) -> Path {
    let step = |depth: usize| Move::ALL[(words[depth / MOVES_IN_WORD] >> shift_of(depth) & 3) as usize];
    Path((0..length as usize).map(step).collect())
}

/// The counts in a task's result, and the earliest solution seen.
pub(super) fn result_of(words: &[u32], bound: u32) -> (Counts, Option<Path>) {
    let count = |at: usize| u64::from(words[at]) | u64::from(words[at + 1]) << 32;
    let solution = (words[STATUS_AT] == FOUND).then(|| path_of(&words[RESULT_HEAD_WORDS as usize..], bound));
    (Counts { expanded: count(0), generated: count(2) }, solution)
}

/// The first words of the shaders' `State`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct State {
    pub height: u32,
    pub rounds: u32,
    first: u32,
    pub popped: u32,
    last_round: [u32; 2],
    top_head: u32,
    top_path: [u32; 32],
}

/// The earliest node that is left.
pub(super) struct Top {
    pub task: u32,
    pub is_guided: bool,
    pub path: Path,
}

impl State {
    /// The words of the whole `State`, less one for each node of the width.
    pub(super) const FIXED_WORDS: u32 = size_of::<Self>() as u32 / 4 + 4096;

    pub(super) fn with_height(height: u32) -> Self {
        Self { height, first: height, ..Self::default() }
    }

    pub(super) fn top(&self) -> Option<Top> {
        let (task, depth) = (self.top_head % (1 << DEPTH_AT), (self.top_head & !IS_GUIDED) >> DEPTH_AT);
        let is_guided = self.top_head & IS_GUIDED != 0;
        (self.height > 0).then(|| Top { task, is_guided, path: path_of(&self.top_path, depth.min(LONGEST_BOUND)) })
    }
}
