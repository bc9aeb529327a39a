//! The stages of a solution: the rows and columns that it finishes in turn, from the outside in.

use super::game::Game;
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
    /// After it, every tile outside these columns and [`Stage::open_rows`] is home. They are numbered from 0.
    pub open_columns: Range<usize>,
    /// See [`Stage::open_columns`].
    pub open_rows: Range<usize>,
    /// The fewest moves found between the same two positions. It is not proved the least.
    pub shortened_length: usize,
}

impl Stage {
    /// The number of moves played.
    pub fn length(&self) -> usize {
        self.last_move + 1 - self.first_move
    }
}

/// Columns and rows.
type Area = (Range<usize>, Range<usize>);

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
    let mut lines = outer_lines(&open, size.xy(goal.blank()));
    for moves in 0..=game.length() {
        let (board, mut names) = (game.board(moves), Vec::new());
        let is_solved_outside = |(columns, rows): &Area| {
            let is_inside = |(x, y)| columns.contains(&x) && rows.contains(&y);
            (0..size.cells()).all(|cell| board.tiles()[cell] == goal.tiles()[cell] || is_inside(size.xy(cell)))
        };
        if board == goal {
            (names, open) = (vec!["the rest".into()], (0..0, 0..0));
            lines.clear();
        }
        while let Some((name, left)) = lines.iter().find(|line| is_solved_outside(&line.1)).cloned() {
            (lines, open) = (outer_lines(&left, size.xy(goal.blank())), left);
            names.push(name);
        }
        if moves > 0 && (!names.is_empty() || moves == game.length()) {
            let name = if names.is_empty() { "unfinished".into() } else { names.join(" and ") };
            let (first_move, (open_columns, open_rows)) =
                (stages.last().map_or(0, |stage| stage.last_move) + 1, open.clone());
            let shortened_length = moves + 1 - first_move;
            stages.push(Stage { name, first_move, last_move: moves, open_columns, open_rows, shortened_length });
        }
        if board == goal {
            break;
        }
    }
    stages
}
