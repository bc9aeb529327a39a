//! Searches a graph of your own: Lights Out on a 5x5 grid, where a press flips a light and its neighbours.
//!
//! A position is 25 bits. The low 6 pick the lane, the next 9 the slot, and each of the top 10 is a key digit.
//! Run it with `cargo run --release --example custom_space`.

use optile::bfs::{Search, Shape, Source, Space, State, Target};

const SIDE: usize = 5;
const LANE_BITS: usize = 6;
const SLOT_BITS: usize = 9;
const KEY_BITS: usize = SIDE * SIDE - LANE_BITS - SLOT_BITS;

/// For each bit of a lane's number, the lanes in which it is 0.
const LOW_HALVES: [u64; LANE_BITS] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];

struct LightsOut {
    /// The lights that each press flips.
    presses: Vec<u32>,
}

impl LightsOut {
    fn new() -> Self {
        let distance = |a: usize, b: usize| (a % SIDE).abs_diff(b % SIDE) + (a / SIDE).abs_diff(b / SIDE);
        let flips = |cell| (0..SIDE * SIDE).filter(|&light| distance(cell, light) <= 1).map(|light| 1 << light).sum();
        Self { presses: (0..SIDE * SIDE).map(flips).collect() }
    }
}

impl Space for LightsOut {
    fn shape(&self) -> Shape {
        let mut shape = Shape::new("Lights Out 5x5", KEY_BITS, 1 << SLOT_BITS, self.presses.len());
        // Two patterns of presses change nothing, so a quarter of all positions can be solved.
        shape.states = Some(1 << 23);
        shape
    }

    fn start(&self) -> State {
        State { key: vec![0; KEY_BITS], slot: 0, lane: 0 }
    }

    /// What a press does to some lights depends on no other light, so every prefix of the key is an abstraction.
    fn neighbours(&self, prefix: &[u8], _wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        for &press in &self.presses {
            let flipped = |(index, light): (usize, &u8)| light ^ (press >> (LANE_BITS + SLOT_BITS + index) & 1) as u8;
            visit(&prefix.iter().enumerate().map(flipped).collect::<Vec<u8>>(), press);
        }
    }

    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8])) {
        for light in [0, 1] {
            visit(&[prefix, &[light]].concat());
        }
    }

    /// Presses one light in 64 positions at a time.
    fn cross(&self, _from: &[u8], _to: &[u8], press: u32, source: Source<'_>, target: &mut Target) {
        let (slots, words) = source.words();
        for (bit, low) in LOW_HALVES.into_iter().enumerate().filter(|(bit, _)| press >> bit & 1 == 1) {
            words.iter_mut().for_each(|word| *word = (*word & low) << (1 << bit) | *word >> (1 << bit) & low);
        }
        let slot_flips = (press >> LANE_BITS) as u16 % (1 << SLOT_BITS);
        target.add_all(slots.iter().zip(words.iter()).map(|(&slot, &word)| (slot ^ slot_flips, word)));
    }
}

fn main() -> optile::Result<()> {
    let census = Search::new().memory(256 << 20).run(&LightsOut::new())?;
    for (presses, positions) in census.layers.iter().enumerate() {
        println!("{presses:>2} presses: {positions}");
    }
    println!("{} positions can be solved, all in at most {} presses", census.total(), census.layers.len() - 1);
    Ok(())
}
