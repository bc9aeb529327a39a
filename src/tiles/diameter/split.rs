//! The cut of a board into a small region, which phase two solves, and the fringe around it.

use crate::{Move, Size};

pub(super) const MAX_CELLS: usize = 18;
/// Most fringe tiles: the rank of their order must fit 13 bits.
const MAX_FRINGE_TILES: usize = 7;
/// The fringe of a large split.
const LARGE_FRINGE_TILES: usize = 6;
/// The moves in the order of [`Split::step`]'s directions.
pub(super) const MOVES: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];

/// A position: for each cell, the home cell of the tile on it. The blank's home is `Split::goal`.
pub(super) type Cells = Vec<u8>;

/// A board, the blank's home, and the region. Sets of cells are bit masks in reading order.
///
/// ```text
/// F F F F     F  fringe
/// F r r r     r  region, a rectangle that holds the blank's home
/// F r r r
/// F r r _
/// ```
#[derive(Clone, Debug)]
pub(super) struct Split {
    pub width: usize,
    pub height: usize,
    pub goal: usize,
    pub region: u32,
    /// A diagonal reflection of the cells that keeps the goal and the region, if there is one.
    pub mirror: Option<Vec<u8>>,
    /// Whether the region is past nine cells. The cover then packs its orders long, and thins its walks.
    pub is_large: bool,
}

impl Split {
    /// The split for a board of at least 2x2, or `None` past 18 cells.
    pub fn choose(width: usize, height: usize, goal: usize) -> Option<Split> {
        let cells = Some(width * height).filter(|&cells| cells <= MAX_CELLS)?;
        let (mut columns, mut rows) = match (width, height) {
            (_, 2) => (width.min(4), 2),
            (2, _) => (2, height.min(4)),
            _ => (3, 3),
        };
        if (columns, rows) == (width, height) {
            (columns, rows) = ((columns - 1).max(2), (rows - 1).max(2));
        }
        if cells - columns * rows > MAX_FRINGE_TILES {
            let across = width.min(height);
            let along = (cells - LARGE_FRINGE_TILES) / across;
            (columns, rows) = if width > height { (along, across) } else { (across, along) };
        }
        Some(Self::with_region((width, height), goal, (columns, rows)))
    }

    pub fn with_region((width, height): (usize, usize), goal: usize, (columns, rows): (usize, usize)) -> Split {
        let left = region_start(width, columns, goal % width);
        let top = region_start(height, rows, goal / width);
        let region = (top..top + rows)
            .flat_map(|row| (left..left + columns).map(move |column| 1 << (row * width + column)))
            .sum();
        let mut split = Split { width, height, goal, region, mirror: None, is_large: columns * rows > 9 };
        split.mirror = split.find_mirror();
        split
    }

    fn find_mirror(&self) -> Option<Vec<u8>> {
        if self.width != self.height {
            return None;
        }
        let (side, count) = (self.width, self.cell_count());
        let main: Vec<u8> = (0..count).map(|c| (c % side * side + c / side) as u8).collect();
        let anti: Vec<u8> = main.iter().map(|&c| count as u8 - 1 - c).collect();
        [main, anti].into_iter().find(|map| {
            usize::from(map[self.goal]) == self.goal && cells_of(self.region).all(|c| self.region >> map[c] & 1 == 1)
        })
    }

    pub fn size(&self) -> Size {
        Size::new(self.width, self.height).expect("a split has a board's size")
    }

    pub fn region_tiles(&self) -> usize {
        self.region.count_ones() as usize - 1
    }

    /// The positions in a coset.
    pub fn members(&self) -> u64 {
        (3..=self.region_tiles() as u64).product()
    }

    pub fn cell_count(&self) -> usize {
        self.width * self.height
    }

    pub fn all_cells(&self) -> u32 {
        (1 << self.cell_count()) - 1
    }

    pub fn fringe(&self) -> u32 {
        self.all_cells() & !self.region
    }

    /// The home cells of the region's tiles.
    pub fn region_homes(&self) -> u32 {
        self.region & !(1 << self.goal)
    }

    /// The cell next to `cell`. Directions 0 to 3 are up, down, left, right, so `^ 1` reverses one.
    pub fn step(&self, cell: usize, direction: usize) -> Option<usize> {
        let (row, column) = (cell / self.width, cell % self.width);
        match direction {
            0 => (row > 0).then(|| cell - self.width),
            1 => (row + 1 < self.height).then(|| cell + self.width),
            2 => (column > 0).then(|| cell - 1),
            _ => (column + 1 < self.width).then(|| cell + 1),
        }
    }

    /// The parity of the length of every solution that starts with the blank on `cell`.
    pub fn parity(&self, cell: usize) -> u32 {
        self.apart(cell, self.goal) % 2
    }

    /// The parity of the length of every solution of a position.
    pub fn parity_of(&self, position: &[u8]) -> u32 {
        self.parity(self.blank_of(position))
    }

    pub fn is_solvable(&self, position: &[u8]) -> bool {
        let inversions = |(cell, home): (usize, &u8)| position[cell..].iter().filter(|&later| later < home).count();
        position.iter().enumerate().map(inversions).sum::<usize>() as u32 % 2 == self.parity_of(position)
    }

    pub fn apart(&self, a: usize, b: usize) -> u32 {
        ((a / self.width).abs_diff(b / self.width) + (a % self.width).abs_diff(b % self.width)) as u32
    }

    /// The sum of the tiles' distances from their homes.
    pub fn manhattan(&self, position: &[u8]) -> u32 {
        let tiles = position.iter().map(|&home| usize::from(home)).enumerate().filter(|&(_, home)| home != self.goal);
        tiles.map(|(cell, home)| self.apart(cell, home)).sum()
    }

    pub fn blank_of(&self, position: &[u8]) -> usize {
        let blank = position.iter().position(|&home| usize::from(home) == self.goal);
        blank.expect("a position has a blank")
    }

    /// The mirror image of a position, which is as far from the goal.
    pub fn mirrored(&self, position: &[u8]) -> Option<Cells> {
        let map = self.mirror.as_ref()?;
        let image = |&cell: &u8| map[usize::from(position[usize::from(cell)])];
        Some(map.iter().map(image).collect())
    }
}

/// Where a run of `length` out of `total` lines starts: it holds `goal`, and lies toward the nearer edge.
fn region_start(total: usize, length: usize, goal: usize) -> usize {
    if 2 * goal < total { (goal + 1).saturating_sub(length) } else { (total - length).min(goal) }
}

/// The cells of a mask, in reading order.
pub(super) fn cells_of(mask: u32) -> impl Iterator<Item = usize> {
    ones(mask.into())
}

/// The indices of a word's set bits, lowest first.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index)
    })
}

/// How many cells of `mask` come before `cell`.
pub(super) fn slot(mask: u32, cell: usize) -> usize {
    (mask & ((1 << cell) - 1)).count_ones() as usize
}
