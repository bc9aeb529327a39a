//! Checks a board that is given as bare tiles, and turns it as a [`Frame`] does, with no allocation.

use crate::{Board, Result, tiles::Frame};

pub(super) struct Relabelling<'a> {
    frame: &'a Frame,
    /// For each of the user's cells, the frame's.
    cells: Vec<usize>,
    /// By tile.
    labels: Vec<usize>,
    /// The goal's [`parity`], where that decides which boards have a solution.
    goal_parity: Option<bool>,
}

impl<'a> Relabelling<'a> {
    pub(super) fn new(frame: &'a Frame) -> Self {
        let (goal, size) = (frame.goal(), frame.goal().size());
        let has_parity_rule = size.cells() <= 64 && size.width().min(size.height()) > 1;
        Self {
            frame,
            cells: goal.tiles().iter().map(|&tile| frame.label(tile)).collect(),
            labels: (0..size.cells() as u32).map(|tile| frame.label(tile)).collect(),
            goal_parity: has_parity_rule.then(|| parity(goal.tiles(), size.width())).flatten(),
        }
    }

    /// Gives whether the board at index `at` has a solution, and if so tells `put` each of the frame's cells and its label.
    #[inline(always)]
    pub(super) fn apply<T: Copy + Into<u32>>(
        &self,
        at: usize,
        tiles: &[T],
        mut put: impl FnMut(usize, usize),
    ) -> Result<bool> {
        let goal = self.frame.goal();
        let agrees = |goal_parity| Some(parity(tiles, goal.size().width())? == goal_parity);
        let is_solvable = match self.goal_parity.and_then(agrees) {
            Some(is_solvable) => is_solvable,
            None => Board::new(goal.size(), tiles.iter().map(|&tile| tile.into()).collect())
                .map_err(|fault| fault.at(format!("the board at index {at}")))?
                .can_reach(goal),
        };
        if is_solvable {
            self.cells.iter().zip(tiles).for_each(|(&cell, &tile)| put(cell, self.labels[tile.into() as usize]));
        }
        Ok(is_solvable)
    }
}

/// What no move changes: the parity of the inversions plus the blank's row and column. It is `None` unless the tiles, of
/// which there are at most 64, are a permutation.
#[inline(always)]
fn parity<T: Copy + Into<u32>>(tiles: &[T], width: usize) -> Option<bool> {
    let (mut seen, mut greater, mut all_bits, mut blank) = (0u64, 0u64, 0, 0);
    for (cell, tile) in (0u32..).zip(tiles.iter().map(|&tile| tile.into())) {
        // The parity of a sum of bit counts is that of one count of the exclusive or.
        greater ^= seen.wrapping_shr(tile);
        seen |= 1u64.wrapping_shl(tile);
        all_bits |= tile;
        blank |= if tile == 0 { cell } else { 0 };
    }
    let (row, column) = (blank / width as u32, blank % width as u32);
    let is_permutation = all_bits < 64 && seen == u64::MAX >> (64 - tiles.len());
    is_permutation.then_some((greater.count_ones() + row + column) % 2 == 1)
}
