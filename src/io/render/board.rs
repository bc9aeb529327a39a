//! Pictures of a sliding-tile board.

use super::player::{Point, Scene, Step, rainbow};
use crate::{Board, Move};

const CELL: usize = 64;
const BORDER: usize = 6;

/// The board as aligned rows of text, with a dot for the blank.
pub(crate) fn text(board: &Board) -> String {
    let digits = (board.size().cells() - 1).to_string().len();
    let cell = |&tile: &u32| format!("{:>digits$}", if tile == 0 { ".".into() } else { tile.to_string() });
    let rows = board.tiles().chunks(board.size().width());
    rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" ") + "\n").collect()
}

/// Plays a legal move. Gives the tile that slid and words for it.
pub(crate) fn play(board: &mut Board, step: Move) -> (u32, String) {
    let vacant = board.blank();
    assert!(board.slide(step), "the moves have been checked");
    let direction = match step.opposite() {
        Move::Up => "up",
        Move::Left => "left",
        Move::Right => "right",
        Move::Down => "down",
    };
    let tile = board.tiles()[vacant];
    (tile, format!("tile {tile} {direction}"))
}

/// `moves` are legal. Tiles are coloured as speed-solvers colour them: by the row or column, peeled off in turn,
/// that they fill in the goal.
pub(crate) fn scene(start: &Board, goal: &Board, moves: &[Move], title: String) -> Scene {
    let size = start.size();
    let place = |cell: usize| -> Point {
        let (x, y) = size.xy(cell);
        (BORDER + x * CELL, BORDER + y * CELL)
    };
    let fringe = |cell: usize| match size.xy(cell) {
        (x, y) if y <= x => 2 * y,
        (x, _) => 2 * x + 1,
    };
    let fringes = (0..size.cells()).filter(|&cell| cell != goal.blank()).map(fringe).max().unwrap_or(0) + 1;
    let font = (CELL * 4 / 3 / (size.cells() - 1).to_string().len()).min(CELL * 7 / 16);
    let (side, middle, baseline) = (CELL - 4, CELL / 2, CELL / 2 + font * 7 / 20);
    let (cells, homes) = (start.cells_by_tile(), goal.cells_by_tile());
    let piece = |tile: usize| {
        let colour = rainbow(fringe(homes[tile] as usize), fringes);
        let shape = format!(
            "<rect x=\"2\" y=\"2\" width=\"{side}\" height=\"{side}\" rx=\"7\" fill=\"{colour}\"/>\
             <text x=\"{middle}\" y=\"{baseline}\" font-size=\"{font}\">{tile}</text>"
        );
        (shape, place(cells[tile] as usize))
    };
    let mut board = start.clone();
    let step = |&step: &Move| {
        let to = place(board.blank());
        let (tile, label) = play(&mut board, step);
        Step { piece: tile as usize - 1, to, label }
    };
    let (width, height) = (size.width() * CELL + 2 * BORDER, size.height() * CELL + 2 * BORDER);
    Scene {
        title,
        size: (width, height),
        backdrop: format!("<rect width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"#39414f\"/>"),
        pieces: (1..size.cells()).map(piece).collect(),
        steps: moves.iter().map(step).collect(),
        lift: None,
    }
}
