use super::*;
use crate::{Board, tiles::tests::size};
use std::collections::HashSet;

impl Automaton {
    /// With the likelier duplicates up to `depth`, and every one up to `complete_depth`.
    pub(in crate::tiles::ida) fn built(size: Size, depth: usize, complete_depth: usize) -> Self {
        let payload = build(size, (depth, complete_depth), &Control::default()).unwrap();
        let automaton = Self::of(size, payload.bytes(), depth > complete_depth).unwrap();
        assert!(automaton.is_well_formed());
        automaton
    }
}

/// For each length from 1: how many sequences from the blank's cell are accepted, and how many positions are that far.
///
/// It panics if the first shortest way to any of those positions is rejected.
fn accepted_and_positions(automaton: &Automaton, goal: &Board, longest: usize) -> Vec<(usize, usize)> {
    let start = automaton.start(goal.blank());
    let (mut seen, mut layer, mut accepted) = (HashSet::from([goal.clone()]), vec![(goal.clone(), start)], vec![start]);
    let mut counts = Vec::new();
    for _ in 0..longest {
        for (board, edge) in std::mem::take(&mut layer) {
            for step in Move::ALL {
                let mut next = board.clone();
                if next.slide(step) && seen.insert(next.clone()) {
                    layer.push((next, automaton.follow(edge, step).expect("a first shortest way is accepted")));
                }
            }
        }
        accepted =
            accepted.iter().flat_map(|&edge| Move::ALL.map(|step| automaton.follow(edge, step))).flatten().collect();
        counts.push((accepted.len(), layer.len()));
    }
    counts
}

#[test]
fn a_deep_automaton_rejects_more_and_keeps_each_first_shortest_way() {
    for (goal, longest) in [(Board::snail(size(3, 3)), 22), (Board::blank_last(size(4, 3)), 18)] {
        let [shallow, deep, complete] = [(8, 8), (16, 8), (16, 16)].map(|(depth, complete)| {
            accepted_and_positions(&Automaton::built(goal.size(), depth, complete), &goal, longest)
        });
        assert!(complete[..16].iter().all(|(accepted, positions)| accepted == positions), "{complete:?}");
        assert!(complete[15].0 < deep[15].0 && deep[15].0 < shallow[15].0, "{deep:?}");
    }
}

#[test]
fn an_automaton_may_be_deeper_than_its_board() {
    for size in [size(2, 2), size(3, 2)] {
        let counts = accepted_and_positions(&Automaton::built(size, 24, 24), &Board::blank_first(size), 24);
        assert!(counts.iter().all(|(accepted, positions)| accepted == positions), "{counts:?}");
    }
}

#[test]
fn a_payload_with_wrong_bases_is_refused() {
    let mut payload = build(size(3, 3), (10, 8), &Control::default()).unwrap();
    for base in [0, u32::MAX] {
        bytemuck::cast_slice_mut(&mut payload)[4] = base;
        assert!(!Automaton::of(size(3, 3), payload.bytes(), true).unwrap().is_well_formed());
    }
    assert!(!Automaton::of(size(3, 3), &payload.bytes()[..8], true).unwrap().is_well_formed());
}

#[test]
fn stored_depths_keep_their_meaning() {
    for (size, complete, deep) in [(size(5, 5), 14, Some(18)), (size(6, 6), 12, Some(16)), (size(4, 4), 16, None)] {
        assert_eq!((complete_depth(size), Automaton::deep_depth_for(size, f64::INFINITY)), (complete, deep), "{size}");
    }
}
