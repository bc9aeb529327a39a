//! The stages of a solution: the rows and columns that it finishes in turn, from the outside in.

use super::{game::Game, graph::Bounds};
use crate::{
    Moves, Size,
    tiles::{
        bounds::{rectangle, way},
        fast::{
            Request,
            stage::{self, BYTES_PER_ENTRY, Task},
        },
    },
};
use itertools::iproduct;
use serde::Serialize;
use std::ops::Range;

/// What is left is one stage once it has no more cells than this.
const LAST_STAGE_CELLS: usize = 6;

/// Moves that finish a row or a column, and leave those of the stages before finished.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// Such as `row 1`, `row 3 and column 1` or `the rest`. It is `unfinished` for last moves that finish nothing.
    pub name: String,
    /// Moves are numbered from 1.
    pub first_move: usize,
    /// The move that finishes it.
    pub last_move: usize,
    /// The fewest moves that finish the same tiles from the same position, whatever becomes of the others. Finished
    /// lines that the player's moves left alone stay so. For the last stage it is the position's distance to the goal.
    pub optimum: Bounds,
    /// The steps that give the optimum's upper bound.
    pub best: Moves,
    /// The fewest moves found between the same two positions. It is not proved the least.
    pub shortened_length: usize,
    /// Every tile outside the first is home before the stage, and every tile outside the second after it.
    #[serde(skip)]
    pub(super) open: [Area; 2],
}

impl Stage {
    /// The number of moves played.
    pub fn length(&self) -> usize {
        self.last_move + 1 - self.first_move
    }

    /// Whether it finishes anything. The optimum of one that does not means nothing.
    pub fn is_finished(&self) -> bool {
        self.open[0] != self.open[1]
    }

    pub(super) fn reaches_goal(&self) -> bool {
        self.open[1].0.is_empty()
    }

    /// The stage as a task, on the least rectangle that holds what was open and the blank's way.
    fn task(&self, game: &Game) -> Task {
        let (board, size, [before, after]) = (game.board(self.first_move - 1), game.goal.size(), &self.open);
        let corners = [(before.0.start, before.1.start), (before.0.end - 1, before.1.end - 1)];
        let played = way(size, board.blank(), game.steps_of(self.first_move - 1..self.last_move));
        let (columns, rows) = rectangle(size, played.chain(corners.map(|(x, y)| y * size.width() + x)), 0);
        let inner = |(x, y): (usize, usize)| (y - rows.start) * columns.len() + x - columns.start;
        let cells = board.cells_by_tile();
        let homes =
            iproduct!(rows.clone(), columns.clone()).filter(|(y, x)| !(after.0.contains(x) && after.1.contains(y)));
        let tile = |(y, x): (usize, usize)| {
            let cell = cells[game.goal.tiles()[y * size.width() + x] as usize];
            (inner(size.xy(cell as usize)), inner((x, y)))
        };
        Task {
            size: Size::new(columns.len(), rows.len()).expect("a part is no larger than the whole"),
            blank: inner(size.xy(board.blank())),
            blank_home: None,
            tiles: homes.map(tile).collect(),
        }
    }
}

/// Columns and rows, numbered from 0.
pub(super) type Area = (Range<usize>, Range<usize>);

/// Each outer line of `area` that may be finished first, as its name and what it leaves.
fn outer_lines((columns, rows): &Area, (blank_x, blank_y): (usize, usize)) -> Vec<(String, Area)> {
    let ends = |span: &Range<usize>, blank: usize| {
        let both = [(span.start, span.start + 1..span.end), (span.end - 1, span.start..span.end - 1)];
        both.into_iter().filter(move |(line, left)| *line != blank && left.len() >= 2)
    };
    let by_rows = ends(rows, blank_y).map(|(y, left)| (format!("row {}", y + 1), (columns.clone(), left)));
    let by_columns = ends(columns, blank_x).map(|(x, left)| (format!("column {}", x + 1), (left, rows.clone())));
    if columns.len() * rows.len() > LAST_STAGE_CELLS { by_rows.chain(by_columns).collect() } else { Vec::new() }
}

pub(super) fn find(game: &Game) -> Vec<Stage> {
    let (goal, size) = (game.goal, game.goal.size());
    let (mut stages, mut open) = (Vec::<Stage>::new(), (0..size.width(), 0..size.height()));
    let (mut lines, mut open_before) = (outer_lines(&open, size.xy(goal.blank())), open.clone());
    // A partial goal is one stage already.
    lines.retain(|_| goal.is_permutation());
    for moves in 0..=game.length() {
        let (board, mut names) = (game.board(moves), Vec::new());
        let is_solved_outside = |(columns, rows): &Area| {
            let is_inside = |(x, y)| columns.contains(&x) && rows.contains(&y);
            (0..size.cells()).all(|cell| board.tiles()[cell] == goal.tiles()[cell] || is_inside(size.xy(cell)))
        };
        if board.satisfies(goal) {
            (names, open) = (vec!["the rest".into()], (0..0, 0..0));
            lines.clear();
        }
        while let Some((name, left)) = lines.iter().find(|line| is_solved_outside(&line.1)).cloned() {
            (lines, open) = (outer_lines(&left, size.xy(goal.blank())), left);
            names.push(name);
        }
        if moves > 0 && (!names.is_empty() || moves == game.length()) {
            let name = if names.is_empty() { "unfinished".into() } else { names.join(" and ") };
            let done = stages.last().map_or(0, |stage| stage.last_move);
            stages.push(Stage {
                name,
                first_move: done + 1,
                last_move: moves,
                optimum: Bounds { lower: 0, upper: Some((moves - done) as u64) },
                best: game.steps_of(done..moves).to_vec().into(),
                shortened_length: moves - done,
                open: [open_before, open.clone()],
            });
        }
        open_before = open.clone();
        if board.satisfies(goal) {
            break;
        }
    }
    stages
}

/// Searches for the optimum of each stage that finishes lines, at a cost of about `budget` table entries in all.
pub(super) fn solve(game: &Game, stages: &mut [Stage], mut budget: u64, request: &Request) {
    /// An entry takes about this part of the time of a beam's node.
    const ENTRIES_PER_NODE: u64 = 8;
    let stages: Vec<&mut Stage> =
        stages.iter_mut().filter(|stage| stage.is_finished() && !stage.reaches_goal()).collect();
    budget = budget.min((request.control.nodes_left() / 4).saturating_mul(ENTRIES_PER_NODE));
    // The later stages are easier, and what they leave of their shares goes to the earlier ones.
    for (earlier, stage) in stages.into_iter().enumerate().rev() {
        let share = (budget / (earlier as u64 + 1)).min(request.memory / BYTES_PER_ENTRY);
        let found = stage::solve(&stage.task(game), &stage.best, share, request);
        budget = budget.saturating_sub(found.cost);
        request.control.add_nodes(found.cost / ENTRIES_PER_NODE);
        stage.optimum = Bounds { lower: found.lower, upper: Some(request.metric.length(&found.best) as u64) };
        stage.best = found.best.into();
    }
}
