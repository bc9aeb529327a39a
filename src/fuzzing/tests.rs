use super::TARGETS;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const ROUNDS: usize = 3000;
const PIECES: [&str; 24] = [
    "0",
    "1",
    "2",
    "9",
    " ",
    "\n",
    "\r",
    "\t",
    ",",
    ";",
    "/",
    "-",
    ":",
    "#",
    "\"",
    "[",
    "]",
    "{",
    "}",
    "é",
    "null",
    "1e99",
    "4294967295",
    "18446744073709551615",
];

fn mutate(input: &mut Vec<u8>, seeds: &[Vec<u8>], rng: &mut ChaCha8Rng) {
    let start = rng.random_range(0..=input.len());
    let end = (start + rng.random_range(0..3)).min(input.len());
    let other = seeds.choose(rng).unwrap();
    let replacement = match rng.random_range(0..8) {
        0 => return input.truncate(start),
        1 => (start..end).map(|_| rng.random()).collect(),
        2 => other.iter().skip(rng.random_range(0..other.len())).take(rng.random_range(1..40)).copied().collect(),
        3 => Vec::new(),
        _ => PIECES.choose(rng).unwrap().as_bytes().to_vec(),
    };
    input.splice(start..end, replacement);
}

#[test]
fn every_reader_accepts_its_seeds_and_survives_their_mutations() {
    for target in TARGETS {
        let (seeds, mut rng, mut refused) = ((target.seeds)(), ChaCha8Rng::seed_from_u64(8), 0);
        for seed in &seeds {
            assert!((target.read)(seed), "{} refuses {:?}", target.name, String::from_utf8_lossy(seed));
        }
        for _ in 0..ROUNDS {
            let mut input = seeds.choose(&mut rng).unwrap().clone();
            (0..rng.random_range(1..4)).for_each(|_| mutate(&mut input, &seeds, &mut rng));
            let accepted = std::panic::catch_unwind(|| (target.read)(&input));
            refused +=
                usize::from(!accepted.unwrap_or_else(|_| panic!("{} on \"{}\"", target.name, input.escape_ascii())));
        }
        assert!(refused > ROUNDS / 10, "{} refuses only {refused} mutations", target.name);
    }
}
