//! An arrangement of tiles. A goal is a board like any other.

use super::{Move, Size, partial};
use crate::{Error, Result};
use bitvec::bitvec;
use rand::{Rng, RngExt, seq::SliceRandom};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;

/// The tiles of a board, row by row. Tiles are numbered from 1, and 0 is the blank.
///
/// It prints as slash rows, `1 2 3/0 5 6/4 7 8`, and parses from those and other common forms. A single row does not
/// show its shape in that way, so the serialised form is a list of rows: `[[1,2,3],[0,5,6],[4,7,8]]`.
///
/// One that is made [with labels](Board::with_labels) may repeat them, and as a goal may leave cells free.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    tiles: Vec<u32>,
    blank: usize,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Permutation,
    Labelled,
    /// A goal that also says which label each tile of a permutation has.
    Colouring,
}

impl Board {
    /// The label of a goal's cell that may hold anything. It prints as `*`, and is serialised as `null`.
    pub const ANY: u32 = u32::MAX;
    /// The most cells of a board that repeats a label or has free cells.
    pub const MAX_PARTIAL_CELLS: usize = 1024;

    /// A board that holds each of `0..size.cells()` once.
    ///
    /// # Errors
    /// [`Error::Input`] for other tiles. It names one that is out of place and one that is missing.
    pub fn new(size: Size, tiles: Vec<u32>) -> Result<Self> {
        let cells = size.cells();
        let refuse = |cause: String| Err(Error::input("board", cause));
        if tiles.len() != cells {
            return refuse(format!("a {size} board has {cells} cells, but {} were given", tiles.len()));
        }
        let mut seen = bitvec![0; cells];
        let mut stray = None;
        for (cell, &tile) in tiles.iter().enumerate() {
            if tile as usize >= cells || seen.replace(tile as usize, true) {
                stray = stray.or(Some((cell, tile)));
            }
        }
        if let (Some((cell, tile)), Some(missing)) = (stray, seen.first_zero()) {
            let name = |tile: usize| if tile == 0 { "the blank".into() } else { format!("tile {tile}") };
            let fault = if (tile as usize) < cells { "is repeated" } else { "is too large" };
            let (x, y) = size.xy(cell);
            let (tile, missing, row, column) = (name(tile as usize), name(missing), y + 1, x + 1);
            return refuse(format!("{tile} at row {row}, column {column} {fault}, and {missing} is missing"));
        }
        Ok(Self::from_permutation(size, tiles))
    }

    /// A board that may repeat labels, or a goal that may also have [`Board::ANY`] on the cells that it leaves free. A goal
    /// with no 0 leaves the blank free too.
    ///
    /// ```
    /// use optile::{Board, Size, Solver};
    ///
    /// # let cache = tempfile::tempdir().unwrap();
    /// let (size, any) = (Size::new(3, 2)?, Board::ANY);
    /// let mut solver = Solver::new(&Board::with_labels(size, vec![1, 1, 1, any, any, any])?);
    /// # let mut solver = solver.cache_dir(cache.path());
    /// assert_eq!(solver.solve(&Board::with_labels(size, vec![1, 0, 1, 2, 2, 1])?)?.length(), Some(2));
    /// # Ok::<(), optile::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Input`] for the wrong number of cells, two blanks, or no cell for the blank. [`Error::Limit`] past
    /// [`Board::MAX_PARTIAL_CELLS`], unless the labels are what [`Board::new`] takes.
    pub fn with_labels(size: Size, mut labels: Vec<u32>) -> Result<Self> {
        let blank =
            labels.iter().position(|&label| label == 0).or(labels.iter().rposition(|&label| label == Self::ANY));
        let Some(blank) = blank else { return Err(Error::input("board", "it has no blank; write that as 0")) };
        if !labels[..blank].contains(&Self::ANY) {
            labels[blank] = 0;
        }
        match Self::new(size, labels.clone()) {
            Err(_) if labels.len() == size.cells() => Self::check_partial_size(size)?,
            board => return board,
        }
        if let Some((x, y)) = (blank + 1..size.cells()).find(|&cell| labels[cell] == 0).map(|cell| size.xy(cell)) {
            let cause = format!("the blank at row {}, column {} is repeated; a goal's free cells are *", y + 1, x + 1);
            return Err(Error::input("board", cause));
        }
        Ok(Self { size, tiles: labels, blank, kind: Kind::Labelled })
    }

    pub(super) fn check_partial_size(size: Size) -> Result<()> {
        let most = Self::MAX_PARTIAL_CELLS;
        match size.cells() > most {
            true => Err(Error::Limit(format!(
                "free cells and repeated labels take a board of up to {most} cells, not {size}"
            ))),
            false => Ok(()),
        }
    }

    pub(super) fn into_colouring(self) -> Self {
        if self.is_permutation() { self } else { Self { kind: Kind::Colouring, ..self } }
    }

    /// Whether it holds each of `0..size.cells()` once.
    pub fn is_permutation(&self) -> bool {
        self.kind == Kind::Permutation
    }

    pub(crate) fn is_colouring(&self) -> bool {
        self.kind == Kind::Colouring
    }

    pub(crate) fn has_blank(&self) -> bool {
        self.tiles[self.blank] == 0
    }

    /// A permutation with the blank on the same cell: this board, or else its tiles numbered along the rows.
    pub(crate) fn numbered(&self) -> Self {
        if self.is_permutation() {
            return self.clone();
        }
        let mut tiles: Vec<u32> = (1..self.size.cells() as u32).collect();
        tiles.insert(self.blank, 0);
        Self::from_permutation(self.size, tiles)
    }

    fn from_permutation(size: Size, tiles: Vec<u32>) -> Self {
        let blank = tiles.iter().position(|&tile| tile == 0).expect("a permutation holds 0");
        Self { size, tiles, blank, kind: Kind::Permutation }
    }

    /// The usual goal: `1 2 3/4 5 6/7 8 0`.
    pub fn blank_last(size: Size) -> Self {
        Self::from_permutation(size, (1..size.cells() as u32).chain([0]).collect())
    }

    /// The goal of the research lists: `0 1 2/3 4 5/6 7 8`.
    pub fn blank_first(size: Size) -> Self {
        Self::from_permutation(size, (0..size.cells() as u32).collect())
    }

    /// The clockwise spiral: `1 2 3/8 0 4/7 6 5`.
    pub fn snail(size: Size) -> Self {
        let mut tiles = vec![0; size.cells()];
        let mut turns = [Move::Right, Move::Down, Move::Left, Move::Up].into_iter().cycle().peekable();
        let mut cell = 0;
        for tile in 1..size.cells() as u32 {
            tiles[cell] = tile;
            cell = loop {
                let ahead = turns.peek().and_then(|&direction| size.step(cell, direction));
                match ahead.filter(|&next| tiles[next] == 0) {
                    Some(next) => break next,
                    None => turns.next(),
                };
            };
        }
        Self::from_permutation(size, tiles)
    }

    /// A board drawn uniformly from those that can reach `goal`.
    pub(crate) fn random(goal: &Self, rng: &mut impl Rng) -> Self {
        let (size, mut tiles) = (goal.size, goal.tiles.clone());
        if goal.is_line() {
            tiles.remove(goal.blank);
            tiles.insert(rng.random_range(0..size.cells() as u32) as usize, 0);
            return Self::from_permutation(size, tiles);
        }
        tiles.shuffle(rng);
        let mut board = Self::from_permutation(size, tiles);
        if !board.can_reach(goal) {
            // A fixed swap pairs each unsolvable board with one solvable board, so the draw stays uniform.
            let first = if board.blank < 2 { 2 } else { 0 };
            board.tiles.swap(first, first + 1);
        }
        board
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tile on each cell, row by row.
    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// The blank's index in [`Board::tiles`]. For a goal that leaves the blank free, it is the last free cell.
    pub fn blank(&self) -> usize {
        self.blank
    }

    /// Moves the blank. Returns false, and changes nothing, if it would leave the board.
    #[must_use]
    pub fn slide(&mut self, step: Move) -> bool {
        let Some(cell) = self.size.step(self.blank, step) else { return false };
        self.tiles.swap(self.blank, cell);
        self.blank = cell;
        true
    }

    /// The cell of each tile of a permutation.
    pub(crate) fn cells_by_tile(&self) -> Vec<u32> {
        let mut cells = vec![0; self.tiles.len()];
        for (cell, &tile) in self.tiles.iter().enumerate() {
            cells[tile as usize] = cell as u32;
        }
        cells
    }

    /// Whether some sequence of moves makes this board [satisfy](Board::satisfies) `goal`. It needs no search.
    pub fn can_reach(&self, goal: &Self) -> bool {
        if self.size != goal.size {
            return false;
        }
        if !(self.is_permutation() && goal.is_permutation()) {
            return partial::can_reach(self, goal);
        }
        if self.is_line() {
            let is_tile = |tile: &&u32| **tile != 0;
            return self.tiles.iter().filter(is_tile).eq(goal.tiles.iter().filter(is_tile));
        }
        // Each move is one swap and one step of the blank, so the two parities stay equal.
        let home = goal.cells_by_tile();
        let mut target: Vec<u32> = self.tiles.iter().map(|&tile| home[tile as usize]).collect();
        let mut swaps = 0;
        for cell in 0..target.len() {
            while target[cell] as usize != cell {
                let other = target[cell] as usize;
                target.swap(cell, other);
                swaps += 1;
            }
        }
        (swaps + self.size.distance(self.blank, goal.blank)).is_multiple_of(2)
    }

    /// On a single row or column, tiles cannot pass each other.
    fn is_line(&self) -> bool {
        self.size.width() == 1 || self.size.height() == 1
    }
}

/// Cells for JSON, where a free one is `null`.
pub(crate) struct Labels<'a>(pub &'a [u32]);

impl Serialize for Labels<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|&label| Some(label).filter(|&label| label != Board::ANY)))
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.tiles.chunks(self.size.width()).map(Labels))
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let rows = Vec::<Vec<Option<u32>>>::deserialize(deserializer)?;
        let width = rows.first().map_or(0, Vec::len);
        if rows.iter().any(|row| row.len() != width) {
            return Err(de::Error::custom("the rows of a board must be of one length"));
        }
        let labels = rows.iter().flatten().map(|label| label.unwrap_or(Self::ANY)).collect();
        Size::new(width, rows.len()).and_then(|size| Self::with_labels(size, labels)).map_err(de::Error::custom)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (cell, tile) in self.tiles.iter().enumerate() {
            let before = match (cell, cell % self.size.width()) {
                (0, _) => "",
                (_, 0) => "/",
                _ => " ",
            };
            if *tile == Self::ANY { write!(f, "{before}*") } else { write!(f, "{before}{tile}") }?;
        }
        Ok(())
    }
}
