//! The searches against plain breadth-first search.

use super::{table::Goal, table::Table, *};
use crate::hanoi::{
    frame_stewart,
    tests::{distances, replay},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn with_resources(test: impl FnOnce(&Resources)) {
    let dir = tempfile::tempdir().unwrap();
    test(&Resources { cache: Cache::at(dir.path()), memory: 1 << 30, control: &Control::default() });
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
        for (pegs, most_discs) in [(3, 11), (4, 15), (5, 13), (6, 12), (7, 11), (8, 10), (10, 11)] {
            for discs in 2..=most_discs {
                let half = u32::try_from(frame_stewart::length(pegs, discs)).unwrap() / 2;
                let within = |bound| for_pegs!(pegs, tower::moves_to_clear(discs - 1, bound, resources)).unwrap();
                assert_eq!([within(half - 1), within(half), within(half + 1)], [None, Some(half), Some(half)]);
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
        let table = Table::<4>::load_or_build(&Goal::Position(goal.to_vec()), resources).unwrap();
        assert!(resources.cache.holds("hanoi-v1-4-pegs-10-discs-ABBCABDDAC.table"));
        let distance = |state: state::State<4>| table.distance(state.key(), &(0..10), 0);
        for key in 0..1 << 20 {
            let state = state::State::from_key(key, 0x55555);
            let mut nearest = u32::MAX;
            state.for_each_neighbour(|next| nearest = nearest.min(distance(next)));
            assert_eq!(distance(state), if state == state::State::new(&goal) { 0 } else { nearest + 1 });
        }
    });
}
