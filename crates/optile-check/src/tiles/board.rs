//! The rules of the puzzle.
//!
//! A *position* gives, for each cell along the rows, the home cell of the tile on it. The blank counts as a tile.

use super::partial::Partial;
use serde::{Deserialize, Serialize};

/// Directions 0 to 3 of the blank, so that `^ 1` reverses one.
const LETTERS: &str = "udlr";
/// A home cell fits a byte.
pub(super) const MAX_CELLS: usize = 256;

/// What counts as one move.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Metric {
    /// One step of the blank.
    #[serde(rename = "stm")]
    SingleTile,
    /// Any number of steps in one direction.
    #[serde(rename = "mtm")]
    MultiTile,
}

/// A size and a goal.
pub(crate) struct Board {
    pub width: usize,
    pub height: usize,
    pub cells: usize,
    /// The blank's home.
    pub home: usize,
    goal: Vec<u32>,
    /// By cell and direction; `None` is off the board.
    pub steps: Vec<[Option<usize>; 4]>,
    /// In place of `goal`.
    pub partial: Option<Partial>,
}

impl Board {
    pub fn new(width: usize, height: usize, goal: &[u32]) -> Result<Self, String> {
        let cells = width.saturating_mul(height);
        ensure!((1..=MAX_CELLS).contains(&cells), "a {width}x{height} board does not have 1 to {MAX_CELLS} cells");
        ensure!(is_permutation(goal.iter().map(|&tile| tile as usize), cells), "the goal does not hold each tile once");
        let steps = |cell: usize| {
            let (left, right) = (!cell.is_multiple_of(width), !(cell + 1).is_multiple_of(width));
            let down = Some(cell + width).filter(|&below| below < cells);
            [cell.checked_sub(width), down, left.then(|| cell - 1), right.then_some(cell + 1)]
        };
        let home = goal.iter().take_while(|&&tile| tile != 0).count();
        Ok(Board {
            width,
            height,
            cells,
            home,
            goal: goal.to_vec(),
            steps: (0..cells).map(steps).collect(),
            partial: None,
        })
    }

    /// The same size, with a whole goal that has the blank on this cell.
    pub fn with_home(&self, home: usize) -> Self {
        let mut goal: Vec<u32> = (1..self.cells as u32).collect();
        goal.insert(home, 0);
        Board { home, goal, steps: self.steps.clone(), partial: None, ..*self }
    }

    /// The cells on which the blank may end.
    pub fn blanks(&self) -> &[usize] {
        self.partial.as_ref().map_or(std::slice::from_ref(&self.home), |partial| &partial.blanks)
    }

    pub fn is_solved(&self, position: &[u8]) -> bool {
        self.partial.as_ref().map_or_else(|| position.is_sorted(), |partial| partial.is_met(position))
    }

    pub fn apart(&self, a: usize, b: usize) -> usize {
        (a / self.width).abs_diff(b / self.width) + (a % self.width).abs_diff(b % self.width)
    }

    /// The parity of the steps in every solution that starts with the blank on `cell`.
    pub fn parity(&self, cell: usize) -> u32 {
        self.apart(cell, self.home) as u32 % 2
    }

    pub fn next_to(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.steps[cell].into_iter().flatten()
    }

    pub fn solved(&self) -> Vec<u8> {
        (0..self.cells).map(|cell| cell as u8).collect()
    }

    pub fn position(&self, tiles: &[u32]) -> Result<Vec<u8>, String> {
        ensure!(is_permutation(tiles.iter().map(|&tile| tile as usize), self.cells), "{tiles:?} is not a board");
        Ok(tiles.iter().map(|tile| self.goal.iter().take_while(|&other| other != tile).count() as u8).collect())
    }

    pub fn tiles(&self, position: &[u8]) -> Vec<u32> {
        position.iter().map(|&home| self.goal[usize::from(home)]).collect()
    }

    pub fn blank(&self, position: &[u8]) -> usize {
        position.iter().take_while(|&&home| usize::from(home) != self.home).count()
    }

    pub fn neighbours(&self, position: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let blank = self.blank(position);
        self.next_to(blank).map(move |cell| {
            let mut next = position.to_vec();
            next.swap(blank, cell);
            next
        })
    }

    /// Moves the blank in each direction in turn. Gives its last cell, or the number of the move that is illegal.
    pub fn play(&self, position: &mut [u8], directions: impl Iterator<Item = usize>) -> Result<usize, usize> {
        let mut blank = self.blank(position);
        for (direction, number) in directions.zip(1..) {
            let cell = self.steps[blank].get(direction).copied().flatten().ok_or::<usize>(number)?;
            position.swap(blank, cell);
            blank = cell;
        }
        Ok(blank)
    }

    /// The position that `tiles` names, if `moves` of the blank solve it.
    pub fn replay(&self, tiles: &[u32], moves: &str) -> Result<Vec<u8>, String> {
        let start = self.position(tiles)?;
        self.solves(&start, moves, &format!("{tiles:?}")).map(|()| start)
    }

    /// Fails unless `moves` of the blank solve the position, which messages call `name`.
    pub fn solves(&self, start: &[u8], moves: &str, name: &str) -> Result<(), String> {
        let mut end = start.to_vec();
        self.play(&mut end, moves.chars().map(|letter| LETTERS.find(letter).unwrap_or(usize::MAX)))
            .map_err(|number| format!("move {number} of the solution of {name} is illegal"))?;
        ensure!(self.is_solved(&end), "the solution of {name} does not end at the goal");
        Ok(())
    }

    /// Whether the map of cells is its own inverse, and keeps adjacency and the blank's home. It then keeps distances.
    pub fn is_mirror(&self, map: &[usize]) -> bool {
        let keeps = |cell: usize| {
            map[map[cell]] == cell && self.next_to(cell).all(|other| self.apart(map[cell], map[other]) == 1)
        };
        is_permutation(map.iter().copied(), self.cells) && map[self.home] == self.home && (0..self.cells).all(keeps)
    }

    /// A reflection in a diagonal that is a mirror, if there is one.
    pub fn diagonal_mirror(&self) -> Option<Vec<usize>> {
        let main: Vec<usize> =
            (0..self.cells).map(|cell| cell % self.width * self.height + cell / self.width).collect();
        let other = main.iter().map(|cell| self.cells - 1 - cell).collect();
        [main, other].into_iter().find(|map| self.is_mirror(map))
    }

    /// Writes the image of a position in a mirror.
    pub fn reflect(map: &[usize], position: &[u8], image: &mut [u8]) {
        map.iter().zip(position).for_each(|(&cell, &home)| image[cell] = map[usize::from(home)] as u8);
    }
}

fn is_permutation(items: impl Iterator<Item = usize>, count: usize) -> bool {
    let mut items: Vec<usize> = items.collect();
    items.sort_unstable();
    items.into_iter().eq(0..count)
}
