//! The reduction itself: points and a length become two boards and a move bound.

use hashbrown::HashMap;
use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{Point, PointSet, Tree, Walk};
use crate::error::{Error, Result};
use crate::tiles::{Board, Size};

/// The longest walk that is built or read.
pub const MAX_MOVES: u64 = 20_000_000;
/// The widest board that is written out in full.
pub const MAX_FULL_SIDE: u64 = 4096;

/// Any closer, and the 4x4 windows around the gadgets would overlap.
pub(super) const MIN_SPACING: u64 = 4;
const MAX_SPACING: u64 = 1_000_000;
const MAX_LENGTH: u64 = 1_000_000_000_000;

/// Three tiles that must turn clockwise: from `a` to `c`, from `c` to `b`, and from `b` to `a`.
///
/// ```text
/// c x
/// a b
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gadget {
    /// The cell that stands for the point.
    pub a: Point,
    /// The cell to its right.
    pub b: Point,
    /// The cell above it.
    pub c: Point,
    /// The fourth cell of the square, whose tile stays.
    pub x: Point,
}

impl Gadget {
    pub(super) fn at(a: Point) -> Self {
        Self { a, b: a.offset(1, 0), c: a.offset(0, 1), x: a.offset(1, 1) }
    }

    pub(crate) fn cells(self) -> [Point; 3] {
        [self.a, self.b, self.c]
    }

    /// For each of the three tiles, its cell at the start and its cell in the goal.
    pub fn journeys(self) -> [[Point; 2]; 3] {
        [[self.a, self.c], [self.c, self.b], [self.b, self.a]]
    }
}

/// An output (s, t, k) of the reduction, stored sparsely. Cells run from (0, 0) at the bottom left
/// to (n - 1, n - 1), and point (x, y) stands for cell (cx, cy). In JSON it is `points`, `length`, `c`, `n` and `k`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    points: PointSet,
    length: u64,
    spacing: u64,
}

impl Instance {
    /// The paper's instance for "is there a tree no longer than `length`?", with c = 18|P|.
    ///
    /// # Errors
    /// [`Error::Limit`] for a length above 10¹².
    pub fn new(points: PointSet, length: u64) -> Result<Self> {
        let spacing = 18 * points.len() as u64;
        Self::with_spacing(points, length, spacing)
    }

    /// The same gadgets at another c. Below the paper's, the puzzle's answer may differ from the tree's.
    ///
    /// # Errors
    /// [`Error::Input`] for a spacing outside 4 to 10⁶, and [`Error::Limit`] for a length above 10¹².
    pub fn with_spacing(points: PointSet, length: u64, spacing: u64) -> Result<Self> {
        if !(MIN_SPACING..=MAX_SPACING).contains(&spacing) {
            return Err(Error::input(
                "the spacing",
                format!("it is {spacing}, but must be from {MIN_SPACING} to {MAX_SPACING}"),
            ));
        }
        if length > MAX_LENGTH {
            return Err(Error::Limit(format!("the length is {length}, and the limit is {MAX_LENGTH}")));
        }
        Ok(Self { points, length, spacing })
    }

    /// The points P.
    pub fn points(&self) -> &PointSet {
        &self.points
    }

    /// The tree length l that the instance asks about.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// The number of cells to a unit of the plane.
    pub fn c(&self) -> u64 {
        self.spacing
    }

    /// Whether c is the paper's 18|P|.
    pub fn has_paper_spacing(&self) -> bool {
        self.spacing == 18 * self.points.len() as u64
    }

    /// The side of the board: (m + 1)c, where m is the largest coordinate.
    pub fn n(&self) -> u64 {
        let (_, high) = Point::bounding_box(self.points.iter().copied());
        (high.x.max(high.y) as u64 + 1) * self.spacing
    }

    /// The move bound, (2l + 1)c.
    pub fn k(&self) -> u64 {
        (2 * self.length + 1) * self.spacing
    }

    /// The hole's cell, in both boards.
    pub fn hole(&self) -> Point {
        self.cell(self.points[0])
    }

    /// One gadget for each point but the first.
    pub fn gadgets(&self) -> Vec<Gadget> {
        self.points[1..].iter().map(|&point| Gadget::at(self.cell(point))).collect()
    }

    /// The first bound of the theorem in docs/steiner-proof.md: no solution has fewer than 2cL - 2g moves.
    pub(crate) fn counting_bound(&self, steiner_length: u64) -> u64 {
        2 * (self.spacing * steiner_length + 1 - self.points.len() as u64)
    }

    pub(crate) fn cell(&self, point: Point) -> Point {
        point.scaled(self.spacing as i64)
    }

    /// The boards s and t in full. The first row is the top one, and s is numbered in reading order.
    ///
    /// # Errors
    /// [`Error::Limit`] if they are wider than [`MAX_FULL_SIDE`].
    pub fn boards(&self) -> Result<(Board, Board)> {
        let n = self.n();
        if n > MAX_FULL_SIDE {
            return Err(Error::Limit(format!(
                "the board is {n}x{n}, and only boards up to {MAX_FULL_SIDE}x{MAX_FULL_SIDE} are written in full"
            )));
        }
        let n = n as usize;
        let index = |cell: Point| (n - 1 - cell.y as usize) * n + cell.x as usize;
        let mut start: Vec<u32> = (1..(n * n) as u32).collect();
        start.insert(index(self.hole()), 0);
        let mut goal = start.clone();
        for [from, to] in self.gadgets().into_iter().flat_map(Gadget::journeys) {
            goal[index(to)] = start[index(from)];
        }
        let size = Size::new(n, n)?;
        Ok((Board::new(size, start)?, Board::new(size, goal)?))
    }

    /// Plays `walk`, and says why it is not a solution, if it is not. Memory follows the tiles displaced.
    pub fn fault_in(&self, walk: &Walk) -> Option<String> {
        let board = 0..self.n() as i64;
        // The goal cell of each tile that is not on it.
        let mut bound_for: HashMap<Point, Point> =
            self.gadgets().into_iter().flat_map(Gadget::journeys).map(|[from, to]| (from, to)).collect();
        let mut hole = self.hole();
        for (index, next) in walk.cells(hole).enumerate() {
            if !board.contains(&next.x) || !board.contains(&next.y) {
                return Some(format!("move {} takes the hole off the board, to {next}", index + 1));
            }
            let goal = bound_for.remove(&next).unwrap_or(next);
            if goal != hole {
                bound_for.insert(hole, goal);
            }
            hole = next;
        }
        let (cell, goal) = bound_for.iter().min()?;
        Some(format!("after the last move, the tile on {cell} belongs on {goal}"))
    }

    /// The most moves in a walk around `tree` with the paper's detours, unless that passes [`MAX_MOVES`].
    pub(super) fn check_walk_size(&self, tree: &Tree) -> Result<u64> {
        let moves = 2 * self.spacing * tree.length() + 18 * self.points.len() as u64;
        if moves > MAX_MOVES {
            return Err(Error::Limit(format!(
                "a solution takes about {moves} moves, and the limit is {MAX_MOVES}; use points that are closer together"
            )));
        }
        Ok(moves)
    }
}

impl Serialize for Instance {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Instance", 5)?;
        fields.serialize_field("points", &*self.points)?;
        for (name, value) in [("length", self.length), ("c", self.c()), ("n", self.n()), ("k", self.k())] {
            fields.serialize_field(name, &value)?;
        }
        fields.end()
    }
}
