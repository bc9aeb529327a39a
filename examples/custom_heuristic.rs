//! Plugs a heuristic into the solver: Manhattan distance, plus two moves for a corner tile that is in the way.
//!
//! Run it with `cargo run --release --example custom_heuristic`.

use optile::{Board, Solver};

const SIDE: usize = 4;

/// For three corners of the blank-last goal: the corner's cell, and the cells beside it.
const CORNERS: [(usize, [usize; 2]); 3] = [(0, [1, 4]), (3, [2, 7]), (12, [8, 13])];

fn manhattan(tiles: &[u32]) -> u32 {
    let distance = |cell: usize, home: usize| (cell % SIDE).abs_diff(home % SIDE) + (cell / SIDE).abs_diff(home / SIDE);
    (0..).zip(tiles).filter(|&(_, &tile)| tile != 0).map(|(cell, &tile)| distance(cell, tile as usize - 1) as u32).sum()
}

/// The right tile can only enter a corner through a cell beside it. If both of those hold their own tiles, one must step away and back.
fn with_corners(tiles: &[u32]) -> u32 {
    let is_home = |cell: usize| tiles[cell] as usize == cell + 1;
    let is_blocked = |&&(corner, beside): &&(usize, [usize; 2])| !is_home(corner) && beside.into_iter().all(is_home);
    manhattan(tiles) + 2 * CORNERS.iter().filter(is_blocked).count() as u32
}

fn main() -> optile::Result<()> {
    let board: Board = "6 2 3 9/5 1 12 8/4 10 15 7/11 14 13 0".parse()?;
    let goal = Board::blank_last(board.size());
    for (name, heuristic) in [("Manhattan", manhattan as fn(&[u32]) -> u32), ("with corners", with_corners)] {
        let answer = Solver::new(&goal).heuristic(heuristic).solve(&board)?;
        println!("{name}: {:?}, {} moves, {} nodes", answer.status, answer.lower_bound, answer.generated);
    }
    Ok(())
}
