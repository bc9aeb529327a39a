//! How a block numbers the arrangements of its inner tiles over its free cells.
//!
//! The free cells are numbered from 0 in reading order. Up to four *slot tiles* pick the word. The five or
//! fewer *lane tiles* fill the cells that are left, and pick the bit. The last two of them are not told apart,
//! because parity decides their order, so five tiles make 60 lanes.

use crate::bfs::kernel::{Kernel, LaneMap};

pub(super) const SLOT_TILES: usize = 4;
pub(super) const LANE_TILES: usize = 5;
pub(super) const INNER_TILES: usize = SLOT_TILES + LANE_TILES;

/// Fills the place of a tile that a small board lacks, so that loops have a fixed length.
const ABSENT: u8 = 15;

/// Every sequence of `len` different numbers below `bound`, in lexicographic order.
fn sequences(bound: usize, len: usize) -> Vec<Vec<u8>> {
    (0..len).fold(vec![Vec::new()], |starts, _| {
        let longer = |start: &Vec<u8>| -> Vec<Vec<u8>> {
            (0..bound as u8).filter(|next| !start.contains(next)).map(|next| [&start[..], &[next]].concat()).collect()
        };
        starts.iter().flat_map(longer).collect()
    })
}

/// The cells that one slot gives to each kind of tile.
#[derive(Clone, Copy)]
struct Slot {
    slot_cells: [u8; SLOT_TILES],
    /// Ascending.
    lane_cells: [u8; LANE_TILES],
    lane_set: u16,
}

/// A renumbering of the free cells, in the form that [`Orders::renumber`] wants.
pub(super) struct Renumbering {
    cells: [u8; 16],
    /// For each cell, the later cells that come before it afterwards.
    overtaken_by: [u16; 16],
}

impl Renumbering {
    /// Free cell `i` goes to wherever `places[i]` comes in ascending order.
    pub(super) fn by_rank(places: &[u8]) -> Self {
        let mut renumbering = Self { cells: [0; 16], overtaken_by: [0; 16] };
        for (cell, place) in places.iter().enumerate() {
            let before: u16 = places.iter().enumerate().map(|(i, other)| u16::from(other < place) << i).sum();
            renumbering.cells[cell] = BITS_SET[usize::from(before)];
            renumbering.overtaken_by[cell] = before >> cell << cell;
        }
        renumbering
    }
}

static BITS_SET: [u8; 512] = {
    let mut table = [0; 512];
    let mut bits = 0usize;
    while bits < 512 {
        table[bits] = bits.count_ones() as u8;
        bits += 1;
    }
    table
};

/// What a reflection does to the inner tiles' names.
pub(super) struct Renaming {
    /// Slot tile `i` adds its cell times `weights[i]` to the index of `Orders::slot_numbers`.
    weights: [usize; SLOT_TILES],
    /// One for each permutation of the lane cells, by rank.
    lane_maps: Vec<LaneMap>,
}

pub(super) struct Orders {
    kernel: Kernel,
    slot_tiles: usize,
    lane_tiles: usize,
    slots: Vec<Slot>,
    slot_numbers: Vec<u16>,
    /// For each lane, which of the lane cells its distinguished tiles stand on.
    lanes: Vec<Vec<u8>>,
    unrenamed: Renaming,
    /// By (from, to): each slot's new slot and lane map when a tile jumps from one free cell to another.
    jumps: Vec<Vec<(u16, u8)>>,
}

impl Orders {
    pub(super) fn new(kernel: Kernel, slot_tiles: usize, lane_tiles: usize) -> Self {
        let inner = slot_tiles + lane_tiles;
        let lanes = sequences(lane_tiles, lane_tiles.saturating_sub(2));
        let unrenamed = renaming(&lanes, lane_tiles, &[0, 1, 2, 3], &[0, 1, 2]);
        let mut slot_numbers = vec![0; INNER_TILES.pow(SLOT_TILES as u32)];
        let mut slots = Vec::new();
        for cells in sequences(inner, slot_tiles) {
            let mut slot = Slot { slot_cells: [ABSENT; SLOT_TILES], lane_cells: [ABSENT; LANE_TILES], lane_set: 0 };
            slot.slot_cells[..slot_tiles].copy_from_slice(&cells);
            for (place, cell) in slot.lane_cells.iter_mut().zip((0..inner as u8).filter(|cell| !cells.contains(cell))) {
                *place = cell;
                slot.lane_set |= 1 << cell;
            }
            let index: usize = cells.iter().zip(unrenamed.weights).map(|(&cell, by)| usize::from(cell) * by).sum();
            slot_numbers[index] = slots.len() as u16;
            slots.push(slot);
        }
        let mut orders =
            Self { kernel, slot_tiles, lane_tiles, slots, slot_numbers, lanes, unrenamed, jumps: Vec::new() };
        orders.jumps = (0..inner * inner).map(|pair| orders.jump_table(pair / inner, pair % inner)).collect();
        orders
    }

    pub(super) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn jump_table(&self, from: usize, to: usize) -> Vec<(u16, u8)> {
        let mut places: Vec<u8> = (0..(self.slot_tiles + self.lane_tiles) as u8).collect();
        let place = places.remove(to);
        places.insert(from, place);
        let renumbering = Renumbering::by_rank(&places);
        self.slots.iter().map(|slot| self.renumber(slot, &renumbering, &self.unrenamed)).collect()
    }

    /// A slot's new number, and the rank of the permutation that its lane cells undergo.
    #[inline]
    fn renumber(&self, slot: &Slot, renumbering: &Renumbering, renaming: &Renaming) -> (u16, u8) {
        let (mut index, mut rank) = (0, 0);
        for (cell, weight) in slot.slot_cells.into_iter().zip(renaming.weights) {
            index += usize::from(renumbering.cells[usize::from(cell & 15)]) * weight;
        }
        for (cell, factorial) in slot.lane_cells.into_iter().zip([24, 6, 2, 1]) {
            let inversions = renumbering.overtaken_by[usize::from(cell & 15)] & slot.lane_set;
            rank += BITS_SET[usize::from(inversions & 511)] * factorial;
        }
        (self.slot_numbers[index], rank)
    }

    /// The renaming that turns slot tile `i` into `slot_names[i]`, and likewise the distinguished lane tiles.
    pub(super) fn renaming(&self, slot_names: &[usize], lane_names: &[usize]) -> Renaming {
        renaming(&self.lanes, self.lane_tiles, slot_names, lane_names)
    }

    /// Updates states for a tile that leaves free cell `from` and becomes free cell `to`.
    pub(super) fn jump(&self, from: usize, to: usize, slots: &mut [u16], words: &mut [u64]) {
        if from != to {
            let table = &self.jumps[from * (self.slot_tiles + self.lane_tiles) + to][..];
            self.map_words(slots, words, &self.unrenamed, |slot| table[slot]);
        }
    }

    /// Updates states for a reflection of the board.
    pub(super) fn reflect(&self, cells: &Renumbering, tiles: &Renaming, slots: &mut [u16], words: &mut [u64]) {
        self.map_words(slots, words, tiles, |slot| self.renumber(&self.slots[slot], cells, tiles));
    }

    #[inline]
    fn map_words(&self, slots: &mut [u16], words: &mut [u64], tiles: &Renaming, map: impl Fn(usize) -> (u16, u8)) {
        let mut choices = [0; 256];
        for (slots, words) in slots.chunks_mut(choices.len()).zip(words.chunks_mut(choices.len())) {
            for (slot, choice) in slots.iter_mut().zip(&mut choices) {
                (*slot, *choice) = map(usize::from(*slot));
            }
            self.kernel.shuffle(words, &choices, &tiles.lane_maps);
        }
    }

    /// The free cell of each inner tile: slot tiles, then lane tiles. The last two come in ascending order.
    pub(super) fn arrangement(&self, slot: u16, lane: u8) -> Vec<u8> {
        let (slot, lane) = (&self.slots[usize::from(slot)], &self.lanes[usize::from(lane)]);
        let twins = (0..self.lane_tiles as u8).filter(|place| !lane.contains(place));
        let lane_cells = lane.iter().copied().chain(twins).map(|place| slot.lane_cells[usize::from(place)]);
        slot.slot_cells[..self.slot_tiles].iter().copied().chain(lane_cells).collect()
    }

    /// The slot and lane of an arrangement: the inverse of [`arrangement`](Self::arrangement).
    pub(super) fn locate(&self, cells: &[u8]) -> (u16, u8) {
        let (slot_cells, lane_cells) = cells.split_at(self.slot_tiles);
        let index: usize =
            slot_cells.iter().zip(self.unrenamed.weights).map(|(&cell, by)| usize::from(cell) * by).sum();
        let places = &Renumbering::by_rank(lane_cells).cells[..self.lane_tiles.saturating_sub(2)];
        (self.slot_numbers[index], lane_number(&self.lanes, places))
    }
}

fn lane_number(lanes: &[Vec<u8>], places: &[u8]) -> u8 {
    lanes.partition_point(|lane| &lane[..] < places) as u8
}

fn renaming(lanes: &[Vec<u8>], lane_tiles: usize, slot_names: &[usize], lane_names: &[usize]) -> Renaming {
    let lane_map = |permutation: Vec<u8>| {
        // A small board never permutes the lane cells that it lacks.
        if permutation[..lane_tiles].iter().any(|&place| usize::from(place) >= lane_tiles) {
            return LaneMap::new(&[]);
        }
        let target = |lane: &Vec<u8>| {
            let mut moved = [0; LANE_TILES];
            for (&place, &name) in lane.iter().zip(lane_names) {
                moved[name] = permutation[usize::from(place)];
            }
            lane_number(lanes, &moved[..lane.len()])
        };
        LaneMap::new(&lanes.iter().map(target).collect::<Vec<_>>())
    };
    Renaming {
        weights: std::array::from_fn(|tile| slot_names.get(tile).map_or(0, |&name| INNER_TILES.pow(name as u32))),
        lane_maps: sequences(LANE_TILES, LANE_TILES).into_iter().map(lane_map).collect(),
    }
}
