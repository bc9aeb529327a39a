//! The searches against plain breadth-first search.

use super::{clearing::ClearingTable, table::Table, *};
use crate::hanoi::{
    frame_stewart,
    tests::{distances, replay},
};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn with_resources(test: impl FnOnce(&Resources)) {
    let dir = tempfile::tempdir().unwrap();
    test(&Resources::new(Cache::at(dir.path()), 1 << 30, &Control::default()));
}

fn random(pegs: usize, discs: usize, rng: &mut ChaCha8Rng) -> Position {
    Position::new(pegs, (0..discs).map(|_| rng.random_range(0..pegs as u8)).collect()).unwrap()
}

#[test]
fn random_pairs_are_as_short_as_breadth_first_search_finds() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    with_resources(|resources| {
        for (pegs, discs) in [(3, 7), (4, 1), (4, 2), (4, 5), (4, 8), (5, 6), (6, 5), (7, 5), (8, 4), (9, 4), (10, 4)] {
            let start = random(pegs, discs, &mut rng);
            let exact = distances(&start);
            for _ in 0..40 {
                let goal = random(pegs, discs, &mut rng);
                let solution = search(&start, &goal, resources).unwrap();
                assert_eq!(replay(&start, &goal, &solution).len() - 1, exact[&goal], "{start} to {goal}");
            }
        }
    });
}

/// A bound of the true value must find it, or the proof that one less fails would be empty.
#[test]
fn the_tower_search_finds_the_true_value_and_nothing_less() {
    with_resources(|resources| {
        for (pegs, most_discs) in [(3, 12), (4, 15), (5, 16), (6, 14), (7, 13), (8, 12), (10, 12)] {
            for discs in 2..=most_discs {
                let half = u64::try_from(frame_stewart::length(pegs, discs)).unwrap() / 2;
                let within = |bound| tower::moves_to_clear(pegs, discs - 1, bound, resources).unwrap();
                assert_eq!([within(half - 1), within(half), within(half + 1)], [None, Some(half), Some(half)]);
            }
        }
    });
}

/// Only true distances are 0 at the goals alone, and elsewhere 1 more than at the nearest neighbour.
#[test]
fn the_clearing_table_holds_true_distances_for_every_peg_and_group() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    with_resources(|resources| {
        for (pegs, discs) in [(3, 7), (4, 11), (5, 9), (6, 9), (7, 8), (10, 7)] {
            let table = ClearingTable::build(pegs, discs, resources).unwrap();
            for _ in 0..3000 {
                let group: Vec<u8> =
                    (0..rng.random_range(1..=discs)).map(|_| rng.random_range(0..pegs as u8)).collect();
                let cleared = rng.random_range(1..pegs as u8);
                let after = |(from, to): (u8, u8)| {
                    let mut moved = group.clone();
                    *moved.iter_mut().rfind(|peg| [from, to].contains(peg)).filter(|peg| **peg == from)? = to;
                    Some(table.distance(&moved, cleared))
                };
                let nearest =
                    (0..pegs as u8).array_combinations().flat_map(|[a, b]| [(a, b), (b, a)]).filter_map(after).min();
                let expected = if group.contains(&0) || group.contains(&cleared) { nearest.unwrap() + 1 } else { 0 };
                assert_eq!(table.distance(&group, cleared), expected, "{pegs} pegs: {group:?} from {cleared}");
            }
        }
    });
}

/// Large enough to be split among threads and stored. Only true distances are 0 at the goal alone and elsewhere
/// 1 more than at the nearest neighbour.
#[test]
fn a_stored_table_holds_true_distances() {
    with_resources(|resources| {
        let goal = [2, 0, 3, 3, 1, 0, 2, 1, 1, 0];
        let table = Table::<4>::load_or_build(&goal, resources).unwrap();
        assert!(resources.cache.holds("hanoi-v1-4-pegs-10-discs-ABBCABDDAC.table"));
        let distance = |state: state::State<4>| table.distance(state.key(), &(0..10));
        for key in 0..1 << 20 {
            let state = state::State::from_key(key, 0x55555);
            let mut nearest = u32::MAX;
            state.for_each_neighbour(|next| nearest = nearest.min(distance(next)));
            assert_eq!(distance(state), if state == state::State::new(&goal) { 0 } else { nearest + 1 });
        }
    });
}
