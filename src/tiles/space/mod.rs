//! Sliding-tile puzzles as a [`Space`].
//!
//! A block's key is the cell of the blank and of all but nine tiles, and its bits are the orders of those nine
//! over the free cells. Most moves change only the key. The rest carry one tile past a few free cells, which
//! sends each word to one other word and rearranges its bits.

mod orders;
mod partial;
mod roles;

pub(crate) use partial::PartialSpace;

use super::Metric;
use crate::{
    Board, Error, Result,
    bfs::{Shape, Source, Space, State, Target, kernel::Kernel},
};
use orders::{INNER_TILES, Orders, Renaming, Renumbering};
use roles::Roles;

/// A key digit is a cell, so it must fit a byte.
const MAX_CELLS: usize = 256;

/// An edge is the cell that the blank goes to, with this flag if the board is then reflected.
const REFLECTED: u32 = 1 << 8;

/// The positions that can reach a goal, searched outward from it.
///
/// Where a reflection of the board fixes the goal's blank, only one block of each mirrored pair is kept.
pub struct TileSpace {
    goal: Board,
    metric: Metric,
    roles: Roles,
    orders: Orders,
    reflection: Option<Reflection>,
    /// By (from, to): the blank's next cell on that straight slide.
    steps: Vec<u8>,
    /// For each cell, where one move can take the blank.
    destinations: Vec<Vec<u8>>,
}

struct Reflection {
    cells: Vec<u8>,
    /// For each key digit, the digit of the tile that mirrors its tile.
    digits: Vec<usize>,
    inner_tiles: Renaming,
}

impl Reflection {
    fn image<'a>(&'a self, key: &'a [u8]) -> impl Iterator<Item = u8> + 'a {
        self.digits[..key.len()].iter().map(|&digit| self.cells[usize::from(key[digit])])
    }

    /// Of a key and its image, the lesser is kept.
    fn compare(&self, key: &[u8]) -> std::cmp::Ordering {
        key.iter().copied().cmp(self.image(key))
    }
}

impl TileSpace {
    /// The puzzle in which a move slides one tile.
    ///
    /// # Errors
    /// [`Error::Limit`] if the board has more than 256 cells.
    pub fn single_tile(goal: &Board) -> Result<Self> {
        Self::new(goal, Metric::SingleTile)
    }

    /// The puzzle in which a move slides any number of tiles of one row or column.
    ///
    /// # Errors
    /// [`Error::Limit`] if the board has more than 256 cells.
    pub fn multi_tile(goal: &Board) -> Result<Self> {
        Self::new(goal, Metric::MultiTile)
    }

    pub(crate) fn new(goal: &Board, metric: Metric) -> Result<Self> {
        Self::check_size(goal.size())?;
        goal.require_every_tile("this space")?;
        Ok(Self::build(goal, metric, true))
    }

    /// Refuses a board that is too large to search, before one of that size is made.
    ///
    /// # Errors
    /// [`Error::Limit`] if it has more than 256 cells.
    pub fn check_size(size: crate::Size) -> Result<()> {
        if size.cells() > MAX_CELLS {
            return Err(Error::Limit(format!(
                "breadth-first search takes up to {MAX_CELLS} cells, and {size} has more"
            )));
        }
        Ok(())
    }

    /// Keeps every position instead of one of each mirrored pair. The counts are the same.
    #[must_use]
    pub fn without_symmetry(self) -> Self {
        Self::build(&self.goal, self.metric, false)
    }

    fn build(goal: &Board, metric: Metric, symmetry: bool) -> Self {
        let (size, cells) = (goal.size(), goal.size().cells());
        let roles = Roles::new(size.width(), size.height(), goal.blank(), symmetry);
        let orders = Orders::new(Kernel::best(), roles.slot.len(), roles.lane.len());
        let reflection = roles.reflection.clone().map(|cells| {
            let partners = |tiles: &[u8]| -> Vec<usize> {
                tiles
                    .iter()
                    .filter_map(|&tile| tiles.iter().position(|&other| other == cells[usize::from(tile)]))
                    .collect()
            };
            let inner_tiles = orders.renaming(&partners(&roles.slot), &partners(&roles.lane));
            Reflection { digits: partners(&roles.key), inner_tiles, cells }
        });
        let reach = if metric == Metric::MultiTile { cells } else { 1 };
        let (mut steps, mut destinations) = (vec![0; cells * cells], vec![Vec::new(); cells]);
        for (from, direction) in (0..cells).flat_map(|cell| crate::Move::ALL.map(|direction| (cell, direction))) {
            let Some(first) = size.step(from, direction) else { continue };
            for to in std::iter::successors(Some(first), |&cell| size.step(cell, direction)).take(reach) {
                steps[from * cells + to] = first as u8;
                destinations[from].push(to as u8);
            }
        }
        Self { goal: goal.clone(), metric, roles, orders, reflection, steps, destinations }
    }

    /// The one or two boards that a state of this space stands for.
    pub fn boards(&self, state: &State) -> Vec<Board> {
        let free: Vec<u8> = self.free_cells(&state.key).collect();
        let inner = self.orders.arrangement(state.slot, state.lane).into_iter().map(|cell| free[usize::from(cell)]);
        let mut cells: Vec<u8> = state.key.iter().copied().chain(inner).collect();
        let mut homes = [&self.roles.key[..], &self.roles.slot, &self.roles.lane].concat();
        if !self.board(&homes, &cells).can_reach(&self.goal) {
            cells.swap(homes.len() - 1, homes.len() - 2);
        }
        let mut boards = vec![self.board(&homes, &cells)];
        if let Some(reflection) = self.reflection.as_ref().filter(|_| self.weight(&state.key) == 2) {
            homes.iter_mut().chain(&mut cells).for_each(|cell| *cell = reflection.cells[usize::from(*cell)]);
            boards.push(self.board(&homes, &cells));
        }
        boards
    }

    /// The board on which the tile from each of `homes` stands on the matching one of `cells`.
    fn board(&self, homes: &[u8], cells: &[u8]) -> Board {
        let mut tiles = vec![0; cells.len()];
        for (&home, &cell) in homes.iter().zip(cells) {
            tiles[usize::from(cell)] = self.goal.tiles()[usize::from(home)];
        }
        Board::new(self.goal.size(), tiles).expect("a state places each tile once")
    }

    /// The cells that a key or prefix leaves to other tiles, ascending.
    fn free_cells(&self, key: &[u8]) -> impl Iterator<Item = u8> + use<> {
        let mut taken = [0u64; MAX_CELLS / 64];
        key.iter().for_each(|&cell| taken[usize::from(cell / 64)] |= 1 << (cell % 64));
        (0..self.destinations.len()).filter(move |cell| taken[cell / 64] >> (cell % 64) & 1 == 0).map(|cell| cell as u8)
    }

    /// Slides the blank to `to`. Tells `inner_moved` of each tile outside the key that moves: the key afterwards,
    /// whose blank is where the tile was, and the cell that the tile went to.
    #[inline]
    fn slide(&self, key: &mut [u8], to: u8, mut inner_moved: impl FnMut(&[u8], u8)) {
        while key[0] != to {
            let blank = key[0];
            let next = self.steps[usize::from(blank) * self.destinations.len() + usize::from(to)];
            let mut in_key = false;
            for cell in key.iter_mut() {
                in_key |= *cell == next;
                *cell = if *cell == next { blank } else { *cell };
            }
            key[0] = next;
            if !in_key {
                inner_moved(key, blank);
            }
        }
    }
}

impl Space for TileSpace {
    fn shape(&self) -> Shape {
        let (size, reflected) = (self.goal.size(), self.reflection.is_some());
        let cells = size.cells() as u128;
        let is_line = size.width() == 1 || size.height() == 1;
        let symmetry = if reflected { ", reflected" } else { "" };
        Shape {
            name: format!("{size}, {}, blank on cell {}{symmetry}", self.metric.name(), self.goal.blank()),
            key_len: self.roles.key.len(),
            slots: self.orders.slot_count(),
            // An edge into a block that is its own image comes twice, but such blocks are too few to budget for.
            degree: self.destinations.iter().map(Vec::len).max().unwrap_or(0),
            bipartite: self.metric == Metric::SingleTile,
            states: if is_line { Some(cells) } else { (3..=cells).try_fold(1u128, u128::checked_mul) },
        }
    }

    fn start(&self) -> State {
        let Roles { key, slot, lane, .. } = &self.roles;
        let inner = [&slot[..], lane].concat();
        let ranks: Vec<u8> =
            inner.iter().map(|cell| inner.iter().filter(|&other| other < cell).count() as u8).collect();
        let (slot, lane) = self.orders.locate(&ranks);
        State { key: key.clone(), slot, lane }
    }

    fn neighbours(&self, prefix: &[u8], wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        let is_wanted = |blank: u8| wanted.first().is_none_or(|&wanted| wanted == blank);
        let (mut moved, mut image) = ([0; MAX_CELLS], [0; roles::MAX_REFLECTED_CELLS]);
        let moved = &mut moved[..prefix.len()];
        for &to in &self.destinations[usize::from(prefix[0])] {
            let kept_blank =
                self.reflection.as_ref().map_or(to, |reflection| to.min(reflection.cells[usize::from(to)]));
            if !is_wanted(kept_blank) {
                continue;
            }
            moved.copy_from_slice(prefix);
            self.slide(moved, to, |_, _| {});
            let Some(reflection) = &self.reflection else {
                visit(moved, u32::from(to));
                continue;
            };
            // A block that is its own image also gets what the source's image would have sent.
            let order = reflection.compare(moved);
            if order.is_le() {
                visit(moved, u32::from(to));
            }
            if order.is_ge() {
                image.iter_mut().zip(reflection.image(moved)).for_each(|(digit, cell)| *digit = cell);
                visit(&image[..prefix.len()], u32::from(to) | REFLECTED);
            }
        }
    }

    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8])) {
        let mut longer = [prefix, &[0]].concat();
        for cell in self.free_cells(prefix) {
            longer[prefix.len()] = cell;
            match &self.reflection {
                // Half of a mirrored pair of tiles has no image.
                Some(reflection) if reflection.digits[prefix.len()] > prefix.len() => self.split(&longer, visit),
                Some(reflection) if reflection.compare(&longer).is_gt() => {}
                _ => visit(&longer),
            }
        }
    }

    fn cross(&self, from: &[u8], _to: &[u8], edge: u32, source: Source<'_>, target: &mut Target) {
        let (slots, words) = source.words();
        let key = &mut [0; MAX_CELLS][..from.len()];
        key.copy_from_slice(from);
        self.slide(key, edge as u8, |key, arrived| {
            let free_below = |cell: u8| usize::from(cell) - key.iter().filter(|&&other| other < cell).count();
            let left = key[0];
            self.orders.jump(free_below(left) - usize::from(arrived < left), free_below(arrived), slots, words);
        });
        if let Some(reflection) = self.reflection.as_ref().filter(|_| edge & REFLECTED != 0) {
            let mut images = [0; INNER_TILES];
            let count = self.destinations.len() - key.len();
            for (image, cell) in images.iter_mut().zip(self.free_cells(key)) {
                *image = reflection.cells[usize::from(cell)];
            }
            self.orders.reflect(&Renumbering::by_rank(&images[..count]), &reflection.inner_tiles, slots, words);
        }
        target.add_all(slots.iter().copied().zip(words.iter().copied()));
    }

    fn weight(&self, key: &[u8]) -> u64 {
        1 + u64::from(self.reflection.as_ref().is_some_and(|reflection| reflection.compare(key).is_ne()))
    }
}
