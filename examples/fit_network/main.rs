//! Fits the network that guides `solve --fast`, from nothing, on seeded random boards.
//!
//! Each round solves one board with the network so far. It then teaches much narrower beams to keep the positions of
//! recent solutions, so the network learns to foresee what a wide beam would find.
//!
//! `cargo run --release --example fit_network -- data/network.bin [ROUNDS]`

mod learn;
#[path = "../../src/tiles/fast/network.rs"]
mod network;
mod search;

use learn::{Gradient, Learner};
use network::Network;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use search::Walk;
use std::{collections::HashMap, error::Error};

const ROUNDS: usize = 15_000;
/// The rounds take these widths and heights in turn.
#[rustfmt::skip]
const SIZES: [(usize, usize); 16] = [
    (5, 5), (6, 6), (7, 7), (5, 5), (4, 4), (6, 6), (5, 5), (8, 8),
    (5, 5), (6, 6), (7, 7), (5, 5), (6, 4), (6, 6), (7, 7), (8, 3),
];
/// The width of the solving beam grows from the first toward the last, and the rate falls toward 0. The rounds go five
/// sixths of the way.
const SOLVING_WIDTHS: [f32; 2] = [60.0, 400.0];
const LEARNING_WIDTHS: [usize; 3] = [4, 8, 24];
/// A round learns from this many stretches of solutions, of this many moves.
const STRETCHES: usize = 24;
const STRETCH_MOVES: usize = 28;
/// A beam puts off the moves that take a tile from home. Solutions played backward make them early.
const BACKWARD_SHARE: f64 = 0.15;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.01;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: fit_network FILE [ROUNDS]")?;
    let rounds = arguments.next().map_or(Ok(ROUNDS), |text| text.parse())?;
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (mut learner, mut solutions) = (Learner::new(rng), HashMap::<_, Vec<Vec<usize>>>::new());
    for (round, &(width, height)) in (1..=rounds).zip(SIZES.iter().cycle()) {
        let (done, network) =
            (round as f32 / (rounds + rounds / 5) as f32, Network::new(&learner.rounded(), width, height));
        let inner = rng.random_range(0..height.div_ceil(2)) * width + rng.random_range(0..width.div_ceil(2));
        let board = Walk::random(width, height, if rng.random() { 0 } else { inner }, rng);
        let [first, last] = SOLVING_WIDTHS;
        let known = solutions.entry((width, height)).or_default();
        known.push(search::solve(&network, &board, (first * (last / first).powf(done)) as usize));

        let mut gradient = Gradient::new(&network);
        for _ in 0..STRETCHES {
            let mut blanks = known[rng.random_range(known.len() / 2..known.len())].clone();
            if rng.random_bool(BACKWARD_SHARE) {
                blanks.reverse();
            }
            blanks.drain(..rng.random_range(0..blanks.len().max(20) - 10).saturating_sub(10));
            let walk = Walk::along(width, height, blanks, rng.random());
            let beam_width = *LEARNING_WIDTHS.choose(rng).ok_or("no widths")?;
            learner.follow(&network, &walk, (beam_width, STRETCH_MOVES), &mut gradient, rng);
        }
        learner.step(&network, &gradient, RATE * (1.0 - done), DECAY);

        if round % 1000 == 0 || round == rounds {
            println!("round {round}: loss {:.3}", learner.take_loss());
            std::fs::write(&path, learner.rounded().into_iter().flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
        }
    }
    Ok(())
}
