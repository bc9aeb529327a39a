//! The walk of the hole, and the paper's figures about it.

use super::{Cell, Puzzle, edges::Tree};
use crate::{Failure, Limits};
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// An entry of a hash table from cell to cell, at the moment when the table doubles.
const BYTES_A_CELL: u64 = 120;

/// The moves of the hole, each from a cell to a cell. A letter other than `udlr` stays where it is.
fn steps(start: Cell, moves: &str) -> impl Iterator<Item = (Cell, Cell)> {
    moves.chars().scan(start, |hole, letter| {
        let (x, y) = *hole;
        *hole = match letter {
            'u' => (x, y + 1),
            'd' => (x, y - 1),
            'l' => (x - 1, y),
            'r' => (x + 1, y),
            _ => (x, y),
        };
        Some(((x, y), *hole))
    })
}

/// Each tile is named for the cell it starts on, and only cells that hold another tile are stored.
pub(super) fn replay(puzzle: &Puzzle, moves: &str, limits: &Limits) -> Result<(), Failure> {
    let mut board: HashMap<Cell, Cell> = HashMap::new();
    let mut end = puzzle.hole;
    for ((hole, next), number) in steps(puzzle.hole, moves).zip(1u64..) {
        ensure!(next != hole, "move {number} of `blank_moves` is not one of udlr");
        let is_on_board = (0..puzzle.n).contains(&next.0) && (0..puzzle.n).contains(&next.1);
        ensure!(is_on_board, "move {number} of `blank_moves` leaves the board");
        let tile = board.remove(&next).unwrap_or(next);
        if tile != hole {
            board.insert(hole, tile);
        }
        end = next;
        if number % 4096 == 0 {
            limits.reserve(BYTES_A_CELL * board.len() as u64)?;
            limits.step("replaying", number, moves.len() as u64)?;
        }
    }
    let mut goal = HashMap::new();
    for &(x, y) in &puzzle.gadgets {
        let (a, b, c) = ((x, y), (x + 1, y), (x, y + 1));
        goal.extend([(c, a), (b, c), (a, b)]);
    }
    ensure!(end == puzzle.hole && board == goal, "`blank_moves` do not reach the goal");
    Ok(())
}

/// What `section_5` must be for a solution. Its `edges` may be any tree that the visited cells give.
pub(super) fn section_5(puzzle: &Puzzle, moves: &str, edges: &Value, limits: &Limits) -> Result<Value, Failure> {
    let (c, half_moves) = (puzzle.c, moves.len() as i64 / 2);
    limits.reserve(BYTES_A_CELL * (half_moves + half_moves / c) as u64)?;
    let mut visited = HashSet::from([puzzle.hole]);
    let entries: Vec<_> = steps(puzzle.hole, moves).filter(|&(_, next)| visited.insert(next)).collect();
    // A solution visits the hole's cell and every gadget's three.
    let (r, changed) = (visited.len() as i64, 3 * puzzle.gadgets.len() as i64 + 1);

    // The regions of Lemma 4, at the first offsets that the fewest of those entries cross.
    let offset = |coordinate: fn(Cell) -> i64| {
        let mut crossings = vec![0; c as usize];
        for (from, to) in entries.iter().map(|&(from, to)| (coordinate(from), coordinate(to))) {
            crossings[(from.min(to) % c) as usize] += (from - to).abs();
        }
        (0..c).min_by_key(|&offset| crossings[offset as usize]).unwrap_or(0)
    };
    let (t, u) = (offset(|cell| cell.0), offset(|cell| cell.1));
    let region = |(x, y): Cell| ((x - t + c - 1) / c, (y - u + c - 1) / c);
    let joined = entries.iter().map(|&(from, to)| (region(from), region(to))).filter(|(from, to)| from != to);
    let joined: HashSet<_> = joined.flat_map(|(from, to)| [(from, to), (to, from)]).collect();
    let tree = Tree::read("`section_5.edges`", edges, &puzzle.points, (r - 1) / c)?;
    ensure!(tree.steps().all(|step| joined.contains(&step)), "`section_5.edges` run where the hole does not");

    Ok(json!({
        "r": r,
        "r_bound": half_moves + changed,
        "r_bound_within_k": (puzzle.length + 1) * c,
        "r_prime": r - changed,
        "r_prime_bound": half_moves,
        "half_k": puzzle.k as f64 / 2.0,
        "r_minus_r_prime": changed,
        "half_c": c as f64 / 2.0,
        "edges": edges,
        "tree_length": tree.length(),
        "tree_length_bound": (r - 1) / c,
    }))
}
