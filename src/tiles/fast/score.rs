//! A formula for how far from solved a position looks. It guides the searches that the network was not fitted for.
//!
//! A tile's *offset* is where it is, less where it belongs. Each tile is charged for its offset, and each pair of
//! neighbours in the goal for the difference of their offsets, since tiles that have drifted together return cheaply.

use super::evaluation::Evaluator;
use crate::{Move, Size, tiles::bounds::Layout};

/// Which tiles a search is to bring home.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Goal,
    /// The last row, or the last column if that is shorter: the line that the constructive solver takes first.
    Line,
}

impl Aim {
    pub(super) fn covers(self, size: Size, label: usize) -> bool {
        let (x, y) = size.xy(label);
        self == Self::Goal || if size.height() < size.width() { x == size.width() - 1 } else { y == size.height() - 1 }
    }
}

/// What the score needs to know of a tile.
#[derive(Clone, Copy, Default)]
struct Tile {
    weight: i32,
    /// Its neighbours in the goal, by direction, and the weight of each bond. A missing one has no weight.
    neighbours: [u16; 4],
    bonds: [i32; 4],
}

pub(super) struct Formula {
    /// Each cell as `y * pitch + x`, and an offset likewise. The pitch leaves room for the difference of two offsets.
    places: Vec<i32>,
    /// The tables' index for no offset.
    centre: i32,
    alone: Vec<i16>,
    /// By the difference of offsets and the neighbour's direction.
    apart: Vec<[i16; 4]>,
    tiles: Vec<Tile>,
}

/// Convex, since the tiles that are farthest out decide how long the blank must roam.
fn cost_alone([x, y]: [i32; 2]) -> i16 {
    (5 * (x.abs() + y.abs()) + 7 * (x * x + y * y) / 2).min(i16::MAX.into()) as i16
}

/// For each direction of the neighbour. A pair in the wrong order on one line cannot pass without a detour.
fn cost_apart([x, y]: [i32; 2]) -> [i16; 4] {
    let drift = (1.8 * f64::from(x * x + y * y).sqrt()) as i16;
    [(-y, x), (-x, y), (x, y), (y, x)].map(|(past, aside)| drift + if past >= 2 && aside == 0 { 28 } else { 0 })
}

impl Formula {
    /// The constants here and above were fitted on seeded random 5x5 and 9x9 boards.
    pub(super) fn new(layout: &Layout, aim: Aim) -> Self {
        let size = layout.size;
        let (pitch, rows) = (4 * size.width() as i32, 4 * size.height() as i32);
        let offsets = || (0..rows * pitch).map(|index| [index % pitch - pitch / 2, index / pitch - rows / 2]);
        let is_wanted = |label: usize| aim.covers(size, label);
        let weight = |label: usize| match aim {
            // What is far from the blank's home is best finished first.
            Aim::Goal => 16 + (6 * size.distance(label, layout.home) / (size.width() + size.height() - 2)) as i32,
            Aim::Line if is_wanted(label) => 22,
            Aim::Line if size.neighbours(label).any(is_wanted) => 18,
            Aim::Line => 16,
        };
        let tile = |label: usize| {
            let neighbours = Move::ALL.map(|step| size.step(label, step).filter(|&next| next != layout.home));
            Tile {
                weight: weight(label),
                neighbours: neighbours.map(|next| next.unwrap_or(0) as u16),
                bonds: neighbours.map(|next| next.map_or(0, |next| weight(label).min(weight(next)))),
            }
        };
        Self {
            places: (0..size.cells()).map(|cell| size.xy(cell)).map(|(x, y)| y as i32 * pitch + x as i32).collect(),
            centre: rows / 2 * pitch + pitch / 2,
            alone: offsets().map(cost_alone).collect(),
            apart: offsets().map(cost_apart).collect(),
            tiles: (0..size.cells()).map(tile).collect(),
        }
    }
}

impl Evaluator for &Formula {
    const NEEDS_CELLS: bool = true;

    #[inline(always)]
    fn load(&mut self, _: &[u16]) {}

    #[inline(always)]
    fn change(&self, row: &[u16], from: usize, to: usize) -> i32 {
        let (Formula { places, centre, alone, apart, tiles }, label) = (*self, usize::from(row[from]));
        let (tile, before) = (&tiles[label], centre + places[from] - places[label]);
        let after = before + places[to] - places[from];
        let mut change = tile.weight * i32::from(alone[after as usize] - alone[before as usize]);
        for side in 0..4 {
            let neighbour = usize::from(tile.neighbours[side]);
            let other = places[usize::from(row[row.len() / 2 + neighbour])] - places[neighbour];
            let apart = |offset: i32| apart[(offset - other) as usize][side];
            change += tile.bonds[side] * i32::from(apart(after) - apart(before));
        }
        change
    }
}
