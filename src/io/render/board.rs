//! Pictures of a sliding-tile board.

use super::player::{DARK, Point, Review, Scene, Shortcut, Step, rainbow};
use crate::{
    Board, Move, Notation, Size,
    io::tokens::counted,
    tiles::{
        analysis::{Analysis, Loss, Stage},
        partial::{Classes, FREE},
    },
};
use svg::node::element::{Rectangle, Text};

const CELL: usize = 64;
const BORDER: usize = 6;

/// The colour of a tile that the goal leaves free.
const GREY: &str = "#c9ced6";

fn shown(label: u32) -> String {
    if label == Board::ANY { "*".into() } else { label.to_string() }
}

/// The length of the longest label.
fn digits(board: &Board) -> usize {
    board.tiles().iter().copied().filter(|&label| label != Board::ANY).max().map_or(1, |label| shown(label).len())
}

/// The board as aligned rows of text, with a dot for the blank.
pub(super) fn text(board: &Board) -> String {
    let digits = digits(board);
    let cell = |&tile: &u32| format!("{:>digits$}", if tile == 0 { ".".into() } else { shown(tile) });
    let rows = board.tiles().chunks(board.size().width());
    rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" ") + "\n").collect()
}

/// Plays a legal move. Gives the tile that slid and words for it.
pub(super) fn play(board: &mut Board, step: Move) -> (u32, String) {
    let vacant = board.blank();
    assert!(board.slide(step), "the moves have been checked");
    let direction = match step.opposite() {
        Move::Up => "up",
        Move::Left => "left",
        Move::Right => "right",
        Move::Down => "down",
    };
    let tile = board.tiles()[vacant];
    (tile, format!("tile {} {direction}", shown(tile)))
}

fn place(size: Size, cell: usize) -> Point {
    let (x, y) = size.xy(cell);
    (BORDER + x * CELL, BORDER + y * CELL)
}

/// The steps of `moves`, which follow those `before`. A piece is named by its tile's number in [`Board::numbered`].
fn steps(start: &Board, before: &[Move], moves: &[Move], notation: Notation) -> Vec<Step> {
    let (mut board, mut pieces) = (start.clone(), start.numbered());
    assert!(before.iter().all(|&step| board.slide(step) && pieces.slide(step)), "the moves have been checked");
    let step = |&step: &Move| {
        let to = place(board.size(), board.blank());
        let (_, label) = play(&mut board, step);
        let piece = pieces.tiles()[board.blank()] as usize - 1;
        assert!(pieces.slide(step));
        Step(piece, to, label, notation.write(&[step]))
    };
    moves.iter().map(step).collect()
}

/// The marks of an analysis. The player counts single steps, whatever the metric.
pub(super) fn review(analysis: &Analysis, notation: Notation) -> Review {
    let mut offsets = vec![0];
    analysis.played.iter().for_each(|played| offsets.push(offsets[offsets.len() - 1] + played.steps.len()));
    let moves: Vec<Move> = analysis.played.iter().flat_map(|played| played.steps.iter().copied()).collect();
    let shortcut = |loss: &Loss| Shortcut {
        from: offsets[loss.first_move - 1],
        to: offsets[loss.last_move],
        lost: loss.lost,
        letters: notation.write(&loss.better),
        steps: steps(&analysis.start, &moves[..offsets[loss.first_move - 1]], &loss.better, notation),
    };
    let heading = |stage: &Stage| match stage.optimum.lower {
        0 => stage.name.clone(),
        _ => format!("{}: {}, optimum {}", stage.name, counted(stage.length(), "move"), stage.optimum),
    };
    let wasteful = analysis.played.iter().zip(&offsets[1..]).filter(|(played, _)| played.is_good() == Some(false));
    Review {
        summary: format!("{}. Optimum: {}.", counted(analysis.played.len(), "move"), analysis.optimum),
        losses: analysis.losses.iter().map(shortcut).collect(),
        mistakes: wasteful.map(|(_, &end)| end - 1).collect(),
        stages: analysis.stages.iter().map(|stage| (offsets[stage.first_move - 1], heading(stage))).collect(),
    }
}

/// `moves` are legal. Tiles are coloured as speed-solvers colour them: by the row or column, peeled off in turn,
/// that they fill in the goal. A goal that repeats labels has a colour for each, and free tiles are grey.
pub(super) fn scene(start: &Board, goal: &Board, moves: &[Move], notation: Notation) -> Scene {
    let size = start.size();
    let fringe = |cell: usize| match size.xy(cell) {
        (x, y) if y <= x => 2 * y,
        (x, _) => 2 * x + 1,
    };
    let fringes = (0..size.cells()).filter(|&cell| cell != goal.blank()).map(fringe).max().unwrap_or(0) + 1;
    let font = (CELL * 4 / 3 / digits(start)).min(CELL * 7 / 16);
    let (side, middle, baseline) = (CELL - 4, CELL / 2, CELL / 2 + font * 7 / 20);
    let (cells, classes) = (start.numbered().cells_by_tile(), (!goal.is_permutation()).then(|| Classes::new(goal)));
    let (homes, on_board) = match &classes {
        None => (goal.cells_by_tile(), Vec::new()),
        Some(classes) => (Vec::new(), classes.on(start)),
    };
    let has_twins =
        classes.iter().any(|classes| classes.labelled().any(|class| classes.homes[class as usize].len() > 1));
    let piece = |tile: usize| {
        let cell = cells[tile] as usize;
        let colour = match &classes {
            None => rainbow(fringe(homes[tile] as usize), fringes),
            Some(_) if on_board[cell] == FREE => GREY.into(),
            Some(classes) if has_twins => rainbow((on_board[cell] - FREE - 1) as usize, classes.labelled().len()),
            Some(classes) => rainbow(fringe(classes.homes[on_board[cell] as usize][0]), fringes),
        };
        let face = Rectangle::new().set("x", 2).set("y", 2).set("width", side).set("height", side).set("rx", 7);
        let number = Text::new(shown(start.tiles()[cell])).set("x", middle).set("y", baseline).set("font-size", font);
        (format!("{}{number}", face.set("fill", colour)), place(size, cell))
    };
    let (width, height) = (size.width() * CELL + 2 * BORDER, size.height() * CELL + 2 * BORDER);
    Scene {
        title: format!("{size} sliding puzzle"),
        size: (width, height),
        backdrop: Rectangle::new()
            .set("width", width)
            .set("height", height)
            .set("rx", 12)
            .set("fill", DARK)
            .to_string(),
        pieces: (1..size.cells()).map(piece).collect(),
        steps: steps(start, &[], moves, notation),
        lift: None,
        review: None,
    }
}
