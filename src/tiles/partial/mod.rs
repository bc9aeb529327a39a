//! Partial goals, which leave cells free or repeat labels: when a board meets one, and whether it can.

mod classes;
mod completion;
mod named;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use classes::{BLANK, Classes, FREE};
pub(crate) use completion::{can_reach, completion};

use super::Board;
use crate::{Error, Result};
use itertools::Itertools;
use std::borrow::Cow;

impl Board {
    /// Whether each cell holds what `goal` asks of it. For a goal that names every tile, the two are then equal.
    ///
    /// ```
    /// use optile::{Board, io::Goal};
    ///
    /// let board: Board = "1 2 3/8 0 4/7 6 5".parse()?;
    /// assert!(board.satisfies(&Goal::Rows(1).board(board.size())?));
    /// assert!(!board.satisfies(&"1 * */4 * */* * *".parse::<Goal>()?.board(board.size())?));
    /// # Ok::<(), optile::Error>(())
    /// ```
    pub fn satisfies(&self, goal: &Self) -> bool {
        self.size() == goal.size() && (0..self.size().cells()).all(|cell| self.fills(goal, cell))
    }

    /// Whether this cell holds what `goal` asks of it.
    pub(crate) fn fills(&self, goal: &Self, cell: usize) -> bool {
        [Self::ANY, self.label_for(goal, self.tiles()[cell])].contains(&goal.tiles()[cell])
    }

    /// What `goal` calls one of this board's tiles. A colouring gives a numbered tile the colour of its usual home.
    pub(crate) fn label_for(&self, goal: &Self, tile: u32) -> u32 {
        if goal.is_colouring() && self.is_permutation() && tile != 0 { goal.tiles()[tile as usize - 1] } else { tile }
    }

    /// This board with the labels that `goal` gives its tiles. The two have one size.
    pub(crate) fn seen_by(&self, goal: &Self) -> Cow<'_, Self> {
        match goal.is_colouring() {
            true => Cow::Owned(self.relabelled(|tile| self.label_for(goal, tile))),
            false => Cow::Borrowed(self),
        }
    }

    /// The same, with [`Board::ANY`] for each label that `goal` lacks. Boards that the goal cannot tell apart are then equal.
    pub(crate) fn reduced_for(&self, goal: &Self) -> Self {
        if goal.is_permutation() {
            return self.clone();
        }
        let known = |label: u32| if label == 0 || goal.tiles().contains(&label) { label } else { Self::ANY };
        self.relabelled(|tile| known(self.label_for(goal, tile)))
    }

    fn relabelled(&self, label: impl Fn(u32) -> u32) -> Self {
        Self::with_labels(self.size(), self.tiles().iter().map(|&tile| label(tile)).collect())
            .expect("the size and the blank are those of a board")
    }

    /// Refuses a goal of another size, or one that asks for tiles which this board lacks.
    pub(crate) fn check_goal(&self, goal: &Self) -> Result<()> {
        if self.size() != goal.size() {
            return Err(Error::input("board", format!("it is {}, and the goal is {}", self.size(), goal.size())));
        }
        if self.is_permutation() && goal.is_permutation() {
            return Ok(());
        }
        if !self.has_blank() {
            return Err(Error::input("board", "it has no blank; write that as 0"));
        }
        let (held, needed) = (self.seen_by(goal).tiles().iter().copied().counts(), goal.tiles().iter().counts());
        let held = |label: &u32| held.get(label).copied().unwrap_or(0);
        let Some(label) = goal.tiles().iter().find(|&label| *label != Self::ANY && held(label) < needed[label]) else {
            return Ok(());
        };
        let tiles = if needed[label] == 1 { "a tile".into() } else { format!("{} tiles", needed[label]) };
        let has = if held(label) == 0 { "none".into() } else { format!("only {}", held(label)) };
        Err(Error::input("board", format!("the goal needs {tiles} with the label {label}, and the board has {has}")))
    }

    /// Refuses a partial goal for work that needs a whole one.
    pub(crate) fn require_every_tile(&self, work: &str) -> Result<()> {
        if self.is_permutation() {
            return Ok(());
        }
        Err(Error::input("option `goal`", format!("{work} needs a goal that names each tile once, with no free cells")))
    }
}
