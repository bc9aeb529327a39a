//! The loss, its gradient, and the steps down it.
//!
//! A narrow beam follows a known solution, whose node is never dropped. The scores of each layer give a softmax
//! distribution, and the loss is the negative log-probability of the solution's node.

use crate::{
    network::*,
    search::{Beam, Labels, Walk},
};
use rand::{Rng, RngExt};

/// The weight, as the network stores it, that stands for 1.
const ONE: f32 = 256.0;
/// The nodes drawn from each layer's distribution.
const DRAWS: i16 = 2;
/// Scores count for more near the goal, so the softmax has a scale for each such band of moves left.
const BAND: usize = 12;
const FIXED_BAND: usize = 5;

/// The gradient for one network, as counts. It has the network's shape.
pub struct Gradient {
    responses: Vec<Response>,
    borders: [[Units; GRIDS]; BORDERS],
    /// For each window, the slopes of its units on the latest board, and their sum over a walk.
    slopes: Vec<Units>,
    sums: [Vec<Units>; GRIDS],
}

impl Gradient {
    pub fn new(network: &Network) -> Self {
        let windows = vec![Units::ZERO; network.windows(0).count()];
        let responses = vec![Response::new(&[0; RESPONSE_WEIGHTS]); network.responses.len()];
        Self {
            responses,
            borders: [[Units::ZERO; GRIDS]; BORDERS],
            sums: [windows.clone(), windows.clone()],
            slopes: windows,
        }
    }

    /// Adds the gradient of one board's score, `times` over.
    fn add(&mut self, network: &Network, cursor: &mut Cursor, (board, home): (&Labels, usize), times: i16) {
        let signs = Units(std::array::from_fn(|channel| if channel < CHANNELS / 2 { times } else { -times }));
        cursor.load(board);
        for grid in 0..GRIDS {
            for ((slope, sum), input) in self.slopes.iter_mut().zip(&mut self.sums[grid]).zip(&cursor.inputs[grid]) {
                *slope = input.zip(&signs, |input, sign| if input > 0 { sign } else { 0 });
                *sum = sum.zip(slope, i16::wrapping_add);
            }
            for (place, &offset) in cursor.offsets[grid].iter().enumerate() {
                for (y, row) in self.responses[offset].kernels[grid].iter_mut().enumerate() {
                    for (units, slope) in row.iter_mut().zip(&self.slopes[network.strip(place, y)..][..SIDE]) {
                        *units = units.zip(slope, i16::wrapping_add);
                    }
                }
            }
        }
        for (cell, &label) in board[..network.width * network.height].iter().enumerate() {
            let cost =
                &mut self.responses[network.offset(label.into(), cell)].costs[usize::from(usize::from(label) == home)];
            *cost = cost.wrapping_add(times);
        }
    }

    fn end_walk(&mut self, network: &Network, home: usize) {
        for grid in 0..GRIDS {
            for ((border, offset), sum) in network.windows(home).zip(&mut self.sums[grid]) {
                for units in [&mut self.borders[border][grid], &mut self.responses[offset].biases[grid]] {
                    *units = units.zip(sum, i16::wrapping_add);
                }
                *sum = Units::ZERO;
            }
        }
    }

    /// The gradient by weight.
    fn flat(&self, network: &Network) -> Vec<f32> {
        let mut flat = vec![0.0; FUNCTIONS * RESPONSE_WEIGHTS];
        let mut counts = Vec::with_capacity(RESPONSE_WEIGHTS);
        for (offset, response) in network.offsets().zip(&self.responses) {
            counts.clear();
            for units in response.kernels.as_flattened().as_flattened().iter().chain(&response.biases) {
                counts.extend(units.0.iter().map(|&count| f32::from(count)));
            }
            counts.extend(response.costs.map(f32::from));
            for (function, quarters) in basis(offset) {
                for (sum, count) in flat[function * RESPONSE_WEIGHTS..].iter_mut().zip(&counts) {
                    *sum += quarters as f32 / 4.0 * count;
                }
            }
        }
        flat.extend(self.borders.as_flattened().iter().flat_map(|units| units.0.map(f32::from)));
        flat
    }
}

/// The weights, with Adam's state.
pub struct Learner {
    weights: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
    log_scales: [f32; 16],
    /// Its sum and the number of terms.
    loss: (f32, f32),
}

impl Learner {
    /// The score starts as a convex function of each tile's offset, and some noise.
    pub fn new(rng: &mut impl Rng) -> Self {
        let mut weights: Vec<f32> = (0..WEIGHTS).map(|_| rng.random_range(-0.01..0.01)).collect();
        for (function, weight) in [(FUNCTIONS - 3, 0.5), (FUNCTIONS - 2, 0.5), (FUNCTIONS - 1, 0.8)] {
            weights[(function + 1) * RESPONSE_WEIGHTS - 2] = weight;
        }
        Self {
            weights,
            means: vec![0.0; WEIGHTS],
            squares: vec![0.0; WEIGHTS],
            steps: 0,
            log_scales: [0.0; 16],
            loss: (0.0, 0.0),
        }
    }

    /// The mean since the last call.
    pub fn take_loss(&mut self) -> f32 {
        let (sum, terms) = std::mem::take(&mut self.loss);
        sum / terms
    }

    /// The weights as the network stores them.
    pub fn rounded(&self) -> Vec<i16> {
        // Adding this leaves the nearest whole number in the low bits, which is far faster than a cast.
        const SHIFT: f32 = (3 << 22) as f32;
        self.weights.iter().map(|weight| (weight * ONE + SHIFT).to_bits() as i16).collect()
    }

    /// Adds the gradient of the loss over the first `moves` of a solution.
    pub fn follow(
        &mut self,
        network: &Network,
        walk: &Walk,
        (width, moves): (usize, usize),
        gradient: &mut Gradient,
        rng: &mut impl Rng,
    ) {
        let (mut beam, mut node, mut chances) = (Beam::new(network, walk, width), 0, Vec::new());
        for depth in 1..=moves.min(walk.moves()) {
            let Some(wanted) = beam.expand(Some((node, walk.blanks[depth]))) else { break };
            if beam.children.iter().any(|child| child.misplaced == 0) {
                break;
            }
            let band = ((walk.moves() - depth) / BAND).min(self.log_scales.len() - 1);
            let (scale, least) =
                (self.log_scales[band].exp() / ONE, beam.children.iter().map(|child| child.score).min());
            let energy = |at: usize| (beam.children[at].score - least.unwrap_or(0)) as f32 * scale;
            chances.clear();
            chances.extend((0..beam.children.len()).scan(0.0, |sum, at| {
                *sum += (-energy(at)).exp();
                Some(*sum)
            }));
            let (total, shift) = (chances[chances.len() - 1], rng.random::<f32>());
            self.loss = (self.loss.0 + energy(wanted) + total.ln(), self.loss.1 + 1.0);
            let draw =
                |draw: i16| chances.partition_point(|&sum| sum < total * (f32::from(draw) + shift) / f32::from(DRAWS));
            let rivals: Vec<usize> =
                (0..DRAWS).map(|at| draw(at).min(chances.len() - 1)).filter(|&at| at != wanted).collect();
            if band != FIXED_BAND {
                self.log_scales[band] -= 1e-5 * rivals.iter().map(|&rival| energy(wanted) - energy(rival)).sum::<f32>();
            }
            let terms = rivals.iter().map(|&rival| (rival, -1)).chain([(wanted, rivals.len() as i16)]);
            for (at, times) in terms.filter(|term| term.1 != 0) {
                let board = beam.board(&beam.children[at]);
                gradient.add(network, &mut beam.cursor, (&board, walk.home()), times);
            }
            node = beam.select(Some(wanted));
        }
        gradient.end_walk(network, walk.home());
    }

    /// One step of Adam, with weight decay.
    pub fn step(&mut self, network: &Network, gradient: &Gradient, rate: f32, decay: f32) {
        self.steps += 1;
        let rate = rate * (1.0 - 0.999f32.powi(self.steps)).sqrt() / (1.0 - 0.9f32.powi(self.steps));
        let state = self.weights.iter_mut().zip(&mut self.means).zip(&mut self.squares);
        for (((weight, mean), square), slope) in state.zip(gradient.flat(network)) {
            // The tiny terms keep idle weights' state from becoming subnormal, which is slow.
            *mean += 0.1 * (slope + 1e-9 - *mean);
            *square += 0.001 * (slope * slope + 1e-9 - *square);
            *weight -= rate * (*mean / (square.sqrt() + 1.0) + decay * *weight);
        }
    }
}
