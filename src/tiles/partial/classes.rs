//! A partial goal as searches see it. Tiles that it cannot tell apart form a *class*.

use crate::{Board, Size};
use itertools::Itertools;

/// The class of the blank.
pub(crate) const BLANK: u32 = 0;
/// The class of the tiles whose labels the goal lacks. The others follow, in the order of their labels.
pub(crate) const FREE: u32 = 1;

#[derive(Debug)]
pub(crate) struct Classes {
    goal: Board,
    /// The label of each class after [`FREE`].
    labels: Vec<u32>,
    /// The class that each cell asks for. A [`FREE`] cell takes any.
    pub wanted: Vec<u32>,
    /// The cells that ask for each class.
    pub homes: Vec<Vec<usize>>,
}

impl Classes {
    pub(crate) fn new(goal: &Board) -> Self {
        let labels = goal.tiles().iter().copied().filter(|label| ![0, Board::ANY].contains(label)).sorted().dedup();
        let mut classes = Self { goal: goal.clone(), labels: labels.collect(), wanted: Vec::new(), homes: Vec::new() };
        classes.wanted = goal.tiles().iter().map(|&label| classes.of_label(label)).collect();
        classes.homes = vec![Vec::new(); classes.labels.len() + 2];
        classes.wanted.iter().enumerate().for_each(|(cell, &class)| classes.homes[class as usize].push(cell));
        classes
    }

    fn of_label(&self, label: u32) -> u32 {
        if label == 0 { BLANK } else { self.labels.binary_search(&label).map_or(FREE, |at| FREE + 1 + at as u32) }
    }

    pub(crate) fn label(&self, class: u32) -> u32 {
        self.goal.tiles()[self.homes[class as usize][0]]
    }

    pub(crate) fn size(&self) -> Size {
        self.goal.size()
    }

    /// The classes that the goal has labels for.
    pub(crate) fn labelled(&self) -> std::ops::Range<u32> {
        FREE + 1..self.homes.len() as u32
    }

    /// The class on each cell of a board of the goal's size.
    pub(crate) fn on(&self, board: &Board) -> Vec<u32> {
        board.tiles().iter().map(|&tile| self.of_label(board.label_for(&self.goal, tile))).collect()
    }

    /// The cells that each class has on a board.
    pub(crate) fn cells(&self, on_board: &[u32]) -> Vec<Vec<usize>> {
        let mut cells = vec![Vec::new(); self.homes.len()];
        on_board.iter().enumerate().for_each(|(cell, &class)| cells[class as usize].push(cell));
        cells
    }

    /// The blank's cell, if the goal places it.
    pub(crate) fn blank_home(&self) -> Option<usize> {
        self.homes[BLANK as usize].first().copied()
    }

    /// The cells on which the blank may end.
    pub(crate) fn blank_homes(&self) -> &[usize] {
        &self.homes[if self.blank_home().is_some() { BLANK } else { FREE } as usize]
    }
}
