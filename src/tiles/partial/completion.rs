//! Completes a partial goal to a whole one that a board can reach, which also decides whether there is any.
//!
//! On a board at least two cells wide, moves reach exactly the arrangements of one parity. Swapping two tiles that the goal
//! cannot tell apart changes the parity and nothing else. Without such a pair, at most two cells are free, and each place
//! for the blank is tried. On a single line the tiles keep their order, and again only the blank has a choice.

use super::{BLANK, Classes, FREE};
use crate::Board;
use itertools::Itertools;

/// For a board and a goal that are not both permutations.
pub(crate) fn can_reach(board: &Board, goal: &Board) -> bool {
    board.check_goal(goal).is_ok() && completion(board, goal).is_some()
}

/// The board with a number for each tile, and a whole goal that it can reach and that meets `goal`. Tiles get homes near
/// them. The board has the tiles that `goal` needs.
pub(crate) fn completion(board: &Board, goal: &Board) -> Option<(Board, Board)> {
    let (classes, size, start) = (Classes::new(goal), board.size(), board.numbered());
    let cells = classes.cells(&classes.on(board));
    let number = |cell: usize| start.tiles()[cell];
    let with_blank_on = |&home: &usize| {
        let mut tiles = start.tiles().to_vec();
        if size.width().min(size.height()) == 1 {
            let mut on_board = classes.on(board);
            for line in [&mut tiles, &mut on_board] {
                let blank = line.remove(board.blank());
                line.insert(home, blank);
            }
            let meets = on_board.iter().zip(&classes.wanted).all(|(class, wanted)| wanted == class || *wanted == FREE);
            return meets.then(|| Board::new(size, tiles).expect("the blank has only moved"));
        }
        // The blank's cell is left out, or has no tile to come from.
        let mut source = vec![board.blank(); size.cells()];
        let mut spare = cells[FREE as usize].clone();
        let mut assign = |homes: &[usize], tiles: &mut Vec<usize>| {
            let (filled, empty): (Vec<usize>, Vec<usize>) = homes.iter().partition(|home| tiles.contains(home));
            for home in filled.into_iter().chain(empty) {
                let nearest = tiles.iter().copied().position_min_by_key(|cell| size.distance(cell, home));
                source[home] = tiles.swap_remove(nearest.expect("the board has the tiles"));
            }
        };
        for class in classes.labelled().map(|class| class as usize) {
            let mut tiles = cells[class].clone();
            assign(&classes.homes[class], &mut tiles);
            spare.extend(tiles);
        }
        assign(&classes.homes[FREE as usize].iter().copied().filter(|&cell| cell != home).collect_vec(), &mut spare);
        let whole = |source: &[usize]| {
            let whole = Board::new(size, source.iter().map(|&cell| number(cell)).collect());
            Some(whole.expect("each tile has one home")).filter(|whole| start.can_reach(whole))
        };
        whole(&source).or_else(|| {
            let twins = cells[BLANK as usize + 1..].iter().find(|cells| cells.len() > 1)?;
            let [a, b] = [twins[0], twins[1]].map(|tile| source.iter().position(|&cell| cell == tile));
            source.swap(a?, b?);
            whole(&source)
        })
    };
    // The constructive solver ends where the blank belongs, so the blank's home is as far as can be from the labels.
    let whole = classes.blank_homes().iter().rev().find_map(with_blank_on)?;
    Some((start.clone(), whole))
}
