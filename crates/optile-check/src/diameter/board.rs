//! Positions, moves and the region, as a certificate describes them.

use hashbrown::{HashMap, hash_map::Entry};

/// For each cell, the goal cell of the tile on it. Cells past the board's end hold 0.
pub(super) type Position = [u8; 16];

pub(super) struct Puzzle {
    pub width: usize,
    pub cells: usize,
    goal: Vec<u32>,
    /// The blank's goal cell.
    pub home: usize,
    pub in_region: Vec<bool>,
    mirror: Option<Vec<usize>>,
}

impl Puzzle {
    pub fn new(
        width: usize,
        height: usize,
        goal: &[u32],
        region: &[usize],
        mirror: Option<&[usize]>,
    ) -> Result<Self, String> {
        let cells = width.saturating_mul(height);
        ensure!(width >= 2 && height >= 2 && cells <= 16, "a {width}x{height} board is not one of 2x2 to 16 cells");
        ensure!(is_permutation(goal.iter().map(|&tile| tile as usize), cells), "the goal does not hold each tile once");
        let home = goal.iter().take_while(|&&tile| tile != 0).count();
        let in_region: Vec<bool> = (0..cells).map(|cell| region.contains(&cell)).collect();
        let inside = in_region.iter().filter(|&&inside| inside).count();
        ensure!(inside == region.len() && in_region[home], "the region is not a set of cells with the goal's blank");
        ensure!(inside <= 9 && cells - inside <= 7, "the region must have at most 9 cells, and leave at most 7");
        let puzzle = Puzzle { width, cells, goal: goal.to_vec(), home, in_region, mirror: mirror.map(Vec::from) };
        ensure!(mirror.is_none_or(|map| puzzle.is_mirror(map)), "the mirror does not keep the board, goal and region");
        Ok(puzzle)
    }

    /// Whether `map` is its own inverse and keeps adjacency, the region and the blank's goal cell.
    fn is_mirror(&self, map: &[usize]) -> bool {
        let keeps = |cell: usize| {
            map[map[cell]] == cell
                && self.in_region[map[cell]] == self.in_region[cell]
                && self.next_to(cell).all(|other| self.apart(map[cell], map[other]) == 1)
        };
        is_permutation(map.iter().copied(), self.cells) && map[self.home] == self.home && (0..self.cells).all(keeps)
    }

    pub fn apart(&self, a: usize, b: usize) -> usize {
        (a / self.width).abs_diff(b / self.width) + (a % self.width).abs_diff(b % self.width)
    }

    fn step(&self, cell: usize, letter: char) -> Option<usize> {
        match letter {
            'u' => cell.checked_sub(self.width),
            'd' if cell + self.width < self.cells => Some(cell + self.width),
            'l' if !cell.is_multiple_of(self.width) => Some(cell - 1),
            'r' if !(cell + 1).is_multiple_of(self.width) => Some(cell + 1),
            _ => None,
        }
    }

    pub fn next_to(&self, cell: usize) -> impl Iterator<Item = usize> {
        ['u', 'd', 'l', 'r'].into_iter().filter_map(move |letter| self.step(cell, letter))
    }

    pub fn solved(&self) -> Position {
        std::array::from_fn(|cell| if cell < self.cells { cell as u8 } else { 0 })
    }

    pub fn position(&self, tiles: &[u32]) -> Result<Position, String> {
        ensure!(is_permutation(tiles.iter().map(|&tile| tile as usize), self.cells), "{tiles:?} is not a board");
        let mut position = [0; 16];
        for (home, tile) in position.iter_mut().zip(tiles) {
            *home = self.goal.iter().take_while(|&other| other != tile).count() as u8;
        }
        Ok(position)
    }

    pub fn tiles(&self, position: &Position) -> Vec<u32> {
        position[..self.cells].iter().map(|&home| self.goal[usize::from(home)]).collect()
    }

    pub fn blank(&self, position: &Position) -> usize {
        position.iter().take_while(|&&home| usize::from(home) != self.home).count()
    }

    pub fn neighbours(&self, position: Position) -> impl Iterator<Item = Position> {
        let blank = self.blank(&position);
        self.next_to(blank).map(move |cell| {
            let mut next = position;
            next.swap(blank, cell);
            next
        })
    }

    /// The mirror image, or the position itself when there is no mirror.
    pub fn mirrored(&self, position: &Position) -> Position {
        let mut image = *position;
        if let Some(map) = &self.mirror {
            (0..self.cells).for_each(|cell| image[map[cell]] = map[usize::from(position[cell])] as u8);
        }
        image
    }

    /// The position that `tiles` names, if `moves` of the blank solve it.
    pub fn replay(&self, tiles: &[u32], moves: &str) -> Result<Position, String> {
        let start = self.position(tiles)?;
        let mut position = start;
        for (letter, number) in moves.chars().zip(1..) {
            let blank = self.blank(&position);
            let cell = self.step(blank, letter);
            position.swap(blank, cell.ok_or_else(|| format!("move {number} of the solution of {tiles:?} is illegal"))?);
        }
        ensure!(position == self.solved(), "the solution of {tiles:?} does not end at the goal");
        Ok(start)
    }

    pub fn fringe_is_home(&self, position: &Position) -> bool {
        (0..self.cells).all(|cell| self.in_region[cell] || usize::from(position[cell]) == cell)
    }

    /// The distance of each position that the blank can solve without leaving the region.
    pub fn region_distances(&self) -> HashMap<Position, u32> {
        let mut distances = HashMap::from([(self.solved(), 0)]);
        let (mut layer, mut distance) = (vec![self.solved()], 0);
        while !layer.is_empty() {
            distance += 1;
            for next in std::mem::take(&mut layer).into_iter().flat_map(|position| self.neighbours(position)) {
                if let (true, Entry::Vacant(entry)) = (self.fringe_is_home(&next), distances.entry(next)) {
                    entry.insert(distance);
                    layer.push(next);
                }
            }
        }
        distances
    }
}

fn is_permutation(items: impl Iterator<Item = usize>, count: usize) -> bool {
    let mut items: Vec<usize> = items.collect();
    items.sort_unstable();
    items.into_iter().eq(0..count)
}
