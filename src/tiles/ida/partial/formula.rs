//! A lower bound for a partial goal that needs no table: the sum of the tiles' distances from their nearest homes.
//!
//! A class with more tiles than homes need not bring them all. It counts its empty homes instead.

use crate::tiles::{
    Metric,
    partial::{BLANK, Classes},
};

/// For the boards that have the same tiles as one board.
pub(crate) struct Formula {
    cells: usize,
    /// By class and cell. The blank's row is no part of the sum.
    costs: Vec<u16>,
    /// By class: the tiles that have no home.
    pub(super) surplus: Vec<u32>,
    /// The most tiles that one move shifts.
    longest_slide: u32,
    /// Whether every solution's length has the parity of the blank's distance.
    pub(crate) has_parity: bool,
}

impl Formula {
    /// `on_board` has the class on each cell, and the tiles that the goal needs.
    pub(crate) fn new(classes: &Classes, metric: Metric, on_board: &[u32]) -> Self {
        let (size, held) = (classes.size(), classes.cells(on_board));
        let (mut costs, mut surplus) = (vec![0; held.len() * size.cells()], vec![0; held.len()]);
        for class in classes.labelled().chain(classes.blank_home().map(|_| BLANK)).map(|class| class as usize) {
            let homes = &classes.homes[class];
            surplus[class] = (held[class].len() - homes.len()) as u32;
            for (cell, cost) in costs[class * size.cells()..][..size.cells()].iter_mut().enumerate() {
                let nearest = homes.iter().map(|&home| size.distance(cell, home)).min().unwrap_or(0);
                *cost = if surplus[class] > 0 { nearest.min(1) } else { nearest } as u16;
            }
        }
        let is_single = metric == Metric::SingleTile;
        let longest_slide = if is_single { 1 } else { size.width().max(size.height()).max(2) as u32 - 1 };
        Self {
            cells: size.cells(),
            costs,
            surplus,
            longest_slide,
            has_parity: is_single && classes.blank_home().is_some(),
        }
    }

    #[inline(always)]
    pub(super) fn cost(&self, class: u32, cell: usize) -> u32 {
        self.costs[class as usize * self.cells + cell].into()
    }

    /// The single steps that the tiles need.
    pub(super) fn steps(&self, on_board: &[u32]) -> u32 {
        let tiles = on_board.iter().enumerate().filter(|&(_, &class)| class != BLANK);
        tiles.map(|(cell, &class)| self.cost(class, cell)).sum::<u32>() - self.surplus.iter().sum::<u32>()
    }

    /// The moves that a board needs, given its [`steps`](Self::steps). It is 0 only if the board meets the goal.
    #[inline(always)]
    pub(super) fn moves(&self, steps: u32, blank: usize) -> u32 {
        let steps = steps.max(self.cost(BLANK, blank));
        if self.longest_slide == 1 { steps } else { steps.div_ceil(self.longest_slide) }
    }

    /// The greater of this bound and another for a board, with the parity of its solutions if they have one.
    pub(crate) fn lower_bound(&self, on_board: &[u32], other: u32) -> u32 {
        let blank = on_board.iter().position(|&class| class == BLANK).expect("a board has a blank");
        let least = self.moves(self.steps(on_board), blank).max(other);
        least + if self.has_parity { (least + self.cost(BLANK, blank)) % 2 } else { 0 }
    }
}
