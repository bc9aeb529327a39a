//! Turns any goal into a canonical one, so that tables depend only on the goal's blank cell.

use super::{
    Board, Move, Size, Symmetry,
    partial::{BLANK, Classes},
};
use std::sync::Arc;

/// A goal, and the view in which the engines see it.
///
/// In the view the board is at least as wide as high, and the goal's blank is on the lowest-numbered
/// cell that a symmetry can bring it to. Each tile, the blank too, is *labelled by its goal cell*,
/// so the goal is `0, 1, 2, ...` and the blank's label is [`Frame::home`].
///
/// A partial goal is not turned, and each tile is labelled by its [class](Classes).
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    goal: Board,
    symmetry: Symmetry,
    label_of_tile: Vec<u32>,
    classes: Option<Arc<Classes>>,
}

impl Frame {
    pub(crate) fn new(goal: &Board) -> Self {
        if !goal.is_permutation() {
            let (symmetry, classes) = (Symmetry::default(), Some(Classes::new(goal).into()));
            return Self { goal: goal.clone(), symmetry, label_of_tile: vec![BLANK], classes };
        }
        let size = goal.size();
        let symmetry = Symmetry::all()
            .min_by_key(|symmetry| (symmetry.size(size).height(), symmetry.cell(size, goal.blank())))
            .unwrap_or_default();
        let label_of_tile =
            goal.cells_by_tile().iter().map(|&cell| symmetry.cell(size, cell as usize) as u32).collect();
        Self { goal: goal.clone(), symmetry, label_of_tile, classes: None }
    }

    /// For some goal whose blank is on `cell`, where the tiles' numbers do not matter.
    pub(crate) fn with_blank_on(size: Size, cell: usize) -> Self {
        let mut tiles: Vec<u32> = (0..size.cells() as u32).collect();
        tiles.swap(0, cell);
        Self::new(&Board::new(size, tiles).expect("a swap leaves a permutation"))
    }

    /// The user's goal.
    pub(crate) fn goal(&self) -> &Board {
        &self.goal
    }

    /// The classes of a partial goal.
    pub(crate) fn classes(&self) -> Option<&Arc<Classes>> {
        self.classes.as_ref()
    }

    /// The size in the view.
    pub(crate) fn size(&self) -> Size {
        self.symmetry.size(self.goal.size())
    }

    /// The blank's goal cell in the view, which is also its label.
    pub(crate) fn home(&self) -> usize {
        self.label(0)
    }

    /// The label of one of the user's tiles.
    pub(crate) fn label(&self, tile: u32) -> usize {
        self.label_of_tile[tile as usize] as usize
    }

    /// The label on each cell of the view. `board` must have the goal's size.
    pub(crate) fn labels(&self, board: &Board) -> Vec<u32> {
        if let Some(classes) = &self.classes {
            return classes.on(board);
        }
        let mut labels = vec![0; board.tiles().len()];
        for (cell, &tile) in board.tiles().iter().enumerate() {
            labels[self.symmetry.cell(board.size(), cell)] = self.label_of_tile[tile as usize];
        }
        labels
    }

    /// The user's move that a move in the view stands for.
    pub(crate) fn user_move(&self, step: Move) -> Move {
        self.symmetry.inverse().step(step)
    }
}
