//! A small convolutional network that says how far from solved a position looks. It is no bound.
//!
//! A tile's *offset* is where it is, less where it belongs. The network sees two grids of offsets: one by the cell
//! that each tile is on, and one by the cell that it belongs on. Each 3x3 window of each grid has [`CHANNELS`] rectified
//! linear units, of which the first half add to the score and the rest subtract. A move changes few windows, so a
//! [`Cursor`] updates them in place. No weight depends on the board's size.
//!
//! `examples/fit_network` fits the weights. It includes this file, which therefore uses nothing else of the crate.

use std::{array::from_fn, mem::replace};

pub const CHANNELS: usize = 32;
/// A window's side.
pub const SIDE: usize = 3;
/// The grid by cell, then the grid by goal cell.
pub const GRIDS: usize = 2;
/// Each offset up to this far along both axes has weights of its own.
const REACH: i32 = 3;
const NEAR_OFFSETS: usize = ((2 * REACH + 1) * (2 * REACH + 1)) as usize;
/// The functions of an offset that weights multiply. See [`basis`].
pub const FUNCTIONS: usize = NEAR_OFFSETS + 6;
/// The ways in which a window can lie against or across the board's edges.
pub const BORDERS: usize = 25;
/// A [`Response`] as a flat list: its kernels, its biases and its two costs.
pub const RESPONSE_WEIGHTS: usize = GRIDS * (SIDE * SIDE + 1) * CHANNELS + 2;
/// One flat response for each function, then the biases of each border.
pub const WEIGHTS: usize = FUNCTIONS * RESPONSE_WEIGHTS + BORDERS * GRIDS * CHANNELS;
/// A position is the label on each cell, padded to a multiple of this.
pub const BLOCK: usize = 16;
/// The cells that are compared at a time.
pub const SPAN: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Units(pub [i16; CHANNELS]);

pub type Kernel = [[Units; SIDE]; SIDE];

impl Units {
    pub const ZERO: Self = Self([0; CHANNELS]);

    #[inline(always)]
    pub fn zip(mut self, other: &Self, join: impl Fn(i16, i16) -> i16) -> Self {
        for channel in 0..CHANNELS {
            self.0[channel] = join(self.0[channel], other.0[channel]);
        }
        self
    }
}

/// What one offset does to the score.
#[derive(Clone)]
pub struct Response {
    /// What a tile with this offset adds to the nine windows that hold it.
    pub kernels: [Kernel; GRIDS],
    /// What a window adds if it has this offset from the blank's goal cell.
    pub biases: [Units; GRIDS],
    /// Added straight to the score: for a tile, and for the blank.
    pub costs: [i16; 2],
}

impl Response {
    pub fn new(flat: &[i16; RESPONSE_WEIGHTS]) -> Self {
        let (units, costs) = flat.as_chunks::<CHANNELS>();
        Self {
            kernels: from_fn(|grid| from_fn(|y| from_fn(|x| Units(units[(grid * SIDE + y) * SIDE + x])))),
            biases: from_fn(|grid| Units(units[GRIDS * SIDE * SIDE + grid])),
            costs: [costs[0], costs[1]],
        }
    }
}

/// The functions that are not zero at an offset, with their values in quarters.
pub fn basis([x, y]: [i32; 2]) -> [(usize, i32); 7] {
    let [column, row] = [x, y].map(|part| part.clamp(-REACH, REACH) + REACH);
    let values = [4, 4, 4 * x, 4 * y, 4 * x.abs(), 4 * y.abs(), x * x + y * y];
    from_fn(|at| (if at == 0 { (row * (2 * REACH + 1) + column) as usize } else { NEAR_OFFSETS + at - 1 }, values[at]))
}

/// The weights, spelled out for every offset on boards of one size.
pub struct Network {
    pub width: usize,
    pub height: usize,
    /// By [`Network::offsets`]. One more at the end is all zero, and stands for the blank.
    pub responses: Vec<Response>,
    borders: Vec<Units>,
    /// For each cell: its place among the offsets, and the first window that holds it.
    cells: Vec<(usize, usize)>,
}

impl Network {
    #[inline(always)]
    pub fn new(weights: &[i16], width: usize, height: usize) -> Self {
        let (functions, borders) = weights.split_at(FUNCTIONS * RESPONSE_WEIGHTS);
        let functions = functions.as_chunks::<RESPONSE_WEIGHTS>().0;
        let cell = |cell: usize| {
            (cell / width * (2 * width + 1) + cell % width, cell / width * (width + SIDE - 1) + cell % width)
        };
        let mut network = Self {
            width,
            height,
            responses: Vec::with_capacity((2 * width + 1) * (2 * height + 1) + 1),
            borders: borders.as_chunks().0.iter().map(|&units| Units(units)).collect(),
            cells: (0..width * height).map(cell).collect(),
        };
        for offset in network.offsets() {
            let mut quarters = [2; RESPONSE_WEIGHTS];
            for (function, value) in basis(offset) {
                for (sum, &weight) in quarters.iter_mut().zip(&functions[function]) {
                    *sum += value * i32::from(weight);
                }
            }
            let mut flat = [0; RESPONSE_WEIGHTS];
            flat.iter_mut().zip(&quarters).for_each(|(weight, sum)| *weight = (sum >> 2) as i16);
            network.responses.push(Response::new(&flat));
        }
        network.responses.push(Response::new(&[0; RESPONSE_WEIGHTS]));
        network
    }

    /// They reach one cell past the board, as the centres of the outermost windows do.
    pub fn offsets(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let (width, height) = (self.width as i32, self.height as i32);
        (-height..=height).flat_map(move |y| (-width..=width).map(move |x| [x, y]))
    }

    /// The index of the offset of a tile, or of the blank.
    #[inline(always)]
    pub fn offset(&self, label: usize, cell: usize) -> usize {
        self.responses.len() / 2 - 1 + self.cells[cell].0 - self.cells[label].0
    }

    /// Each window's kind of border, and the index of its offset from `home`.
    pub fn windows(&self, home: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (width, height) = (self.width, self.height);
        let kind = |at: usize, side: usize| if at >= side { 3 + at - side } else { at.min(2) };
        let corner = self.offset(home, 0) - (2 * width + 2);
        let window = move |x, y| (5 * kind(y, height) + kind(x, width), corner + y * (2 * width + 1) + x);
        (0..height + SIDE - 1).flat_map(move |y| (0..width + SIDE - 1).map(move |x| window(x, y)))
    }

    /// The first window of row `y` of those that hold `cell`.
    #[inline(always)]
    pub fn strip(&self, cell: usize, y: usize) -> usize {
        self.cells[cell].1 + y * (self.width + SIDE - 1)
    }
}

/// The cells on which two positions differ, among the [`SPAN`] that begin at `first`.
#[inline(always)]
pub fn differences(old: &[u16], new: &[u16], first: usize) -> impl Iterator<Item = usize> + use<> {
    let blocks = old[first..].as_chunks::<BLOCK>().0.iter().zip(new[first..].as_chunks::<BLOCK>().0);
    let mut cells = 0u64;
    for (block, (old, new)) in blocks.take(SPAN / BLOCK).enumerate() {
        let mut flags = [0u8; BLOCK];
        for at in 0..BLOCK {
            flags[at] = u8::from(old[at] != new[at]);
        }
        for (half, &flags) in flags.as_chunks().0.iter().enumerate() {
            // The product has the eight flags as the bits of its top byte.
            cells |= u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (block * BLOCK + half * 8);
        }
    }
    std::iter::from_fn(move || {
        let at = std::num::NonZero::new(cells)?.trailing_zeros();
        cells &= cells - 1;
        Some(first + at as usize)
    })
}

/// Replaces a kernel in the windows that begin `inputs`, whose rows are `pitch` apart.
#[inline(always)]
fn exchange(inputs: &mut [Units], pitch: usize, old: &Kernel, new: &Kernel) {
    for y in 0..SIDE {
        let strip = &mut inputs[y * pitch..y * pitch + SIDE];
        for x in 0..SIDE {
            strip[x] = strip[x].zip(&old[y][x], i16::wrapping_sub).zip(&new[y][x], i16::wrapping_add);
        }
    }
}

/// The input of every unit, for one position.
pub struct Cursor<'a> {
    network: &'a Network,
    /// The blank's label.
    home: usize,
    labels: Vec<u16>,
    /// For each grid and place in it, the index of the response there.
    pub offsets: [Vec<usize>; GRIDS],
    pub inputs: [Vec<Units>; GRIDS],
}

impl<'a> Cursor<'a> {
    /// On a board with no tiles.
    pub fn new(network: &'a Network, home: usize) -> Self {
        let cells = network.cells.len();
        let bias = |grid: usize, (border, offset): (usize, usize)| {
            network.borders[border * GRIDS + grid].zip(&network.responses[offset].biases[grid], i16::wrapping_add)
        };
        let mut labels = vec![home as u16; cells];
        labels.resize(cells.next_multiple_of(BLOCK), 0);
        Self {
            network,
            home,
            labels,
            offsets: from_fn(|_| vec![network.responses.len() - 1; cells]),
            inputs: from_fn(|grid| network.windows(home).map(|window| bias(grid, window)).collect()),
        }
    }

    /// Goes to another position, in time that grows with the cells on which the two differ.
    #[inline(always)]
    pub fn load(&mut self, labels: &[u16]) {
        let Self { network, home, offsets: [by_cell, by_label], inputs: [at_cells, at_labels], .. } = self;
        // As plain slices these stay in registers.
        let (responses, cells, own) = (&network.responses[..], &network.cells[..], &mut self.labels[..]);
        let (by_cell, by_label) = (&mut by_cell[..cells.len()], &mut by_label[..cells.len()]);
        let (at_cells, at_labels, pitch) = (&mut at_cells[..], &mut at_labels[..], network.width + SIDE - 1);
        let (home, blank, centre) = (*home, responses.len() - 1, network.offset(0, 0));
        for first in (0..own.len()).step_by(SPAN) {
            for cell in differences(own, labels, first) {
                own[cell] = labels[cell];
                let label = usize::from(labels[cell]);
                let offset = if label == home { blank } else { centre + cells[cell].0 - cells[label].0 };
                let [new, old] = [offset, replace(&mut by_cell[cell], offset)].map(|offset| &responses[offset]);
                exchange(&mut at_cells[cells[cell].1..], pitch, &old.kernels[0], &new.kernels[0]);
                let old = &responses[replace(&mut by_label[label], offset)];
                exchange(&mut at_labels[cells[label].1..], pitch, &old.kernels[1], &new.kernels[1]);
            }
        }
    }

    /// What the score gains if the tile on `from` slides to the blank's cell, `to`.
    #[inline(always)]
    pub fn change(&self, from: usize, to: usize) -> i32 {
        let (network, label) = (self.network, usize::from(self.labels[from]));
        let response = |label, cell| &network.responses[network.offset(label, cell)];
        let (old, new) = (response(label, from), response(label, to));
        let kernels = |grid: usize| (&old.kernels[grid], &new.kernels[grid]);
        let by_cell = match to.wrapping_sub(from) {
            1 => self.outputs::<0, 0, 1, 0>(0, from, kernels(0)),
            usize::MAX => self.outputs::<1, 0, 0, 0>(0, to, kernels(0)),
            _ if to > from => self.outputs::<0, 0, 0, 1>(0, from, kernels(0)),
            _ => self.outputs::<0, 1, 0, 0>(0, to, kernels(0)),
        };
        let outputs = by_cell.zip(&self.outputs::<0, 0, 0, 0>(1, label, kernels(1)), i16::wrapping_add).0;
        let mut sum = 0i16;
        for channel in 0..CHANNELS / 2 {
            sum = sum.wrapping_add(outputs[channel].wrapping_sub(outputs[CHANNELS / 2 + channel]));
        }
        let blank = |cell| i32::from(response(self.home, cell).costs[1]);
        i32::from(sum) + i32::from(new.costs[0]) - i32::from(old.costs[0]) + blank(from) - blank(to)
    }

    /// The gain in each channel's outputs, if one kernel is taken away and one added. Each lies 0 or 1 cells right of
    /// `place`, and 0 or 1 below.
    #[inline(always)]
    fn outputs<const OLD_X: usize, const OLD_Y: usize, const NEW_X: usize, const NEW_Y: usize>(
        &self,
        grid: usize,
        place: usize,
        (old, new): (&Kernel, &Kernel),
    ) -> Units {
        let part =
            |kernel: &Kernel, x: usize, y: usize| *kernel.get(y).and_then(|row| row.get(x)).unwrap_or(&Units::ZERO);
        let mut gain = Units::ZERO;
        for y in 0..SIDE + OLD_Y + NEW_Y {
            let strip = &self.inputs[grid][self.network.strip(place, y)..][..SIDE + OLD_X + NEW_X];
            for (x, before) in strip.iter().enumerate() {
                let after = before
                    .zip(&part(old, x.wrapping_sub(OLD_X), y.wrapping_sub(OLD_Y)), i16::wrapping_sub)
                    .zip(&part(new, x.wrapping_sub(NEW_X), y.wrapping_sub(NEW_Y)), i16::wrapping_add);
                gain = gain.zip(&after.zip(before, |after, before| after.max(0) - before.max(0)), i16::wrapping_add);
            }
        }
        gain
    }
}
