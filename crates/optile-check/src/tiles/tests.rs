//! Every heuristic and the search, against the distances of whole small boards.

use super::{Board, Bound, Metric, heuristic::Heuristic, lower_bounds};
use crate::Limits;
use std::collections::{BTreeMap, VecDeque};

fn distances(board: &Board, metric: Metric) -> BTreeMap<Vec<u8>, u32> {
    let (mut known, mut queue) = (BTreeMap::from([(board.solved(), 0)]), VecDeque::from([(board.solved(), 0)]));
    let longest = if metric == Metric::SingleTile { 1 } else { board.width.max(board.height) };
    while let Some((position, distance)) = queue.pop_front() {
        for (direction, steps) in (0..4).flat_map(|direction| (1..=longest).map(move |steps| (direction, steps))) {
            let mut next = position.clone();
            if board.play(&mut next, std::iter::repeat_n(direction, steps)).is_ok() && !known.contains_key(&next) {
                known.insert(next.clone(), distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    known
}

#[test]
fn no_heuristic_passes_the_distance_and_the_search_meets_it() {
    for (width, height, home) in [(4, 2, 7), (2, 4, 2), (3, 3, 8), (1, 5, 1)] {
        let mut goal: Vec<u32> = (1..(width * height) as u32).collect();
        goal.insert(home, 0);
        let board = Board::new(width, height, &goal).unwrap();
        for metric in [Metric::SingleTile, Metric::MultiTile] {
            let exact = distances(&board, metric);
            for size in [0, 4, 5].into_iter().filter(|&size| size == 0 || width > 1) {
                let heuristic = Heuristic::new(&board, metric, size, &Limits::NONE).unwrap();
                for (position, &distance) in &exact {
                    assert!(!heuristic.exceeds(position, board.blank(position), distance), "{position:?}, {size}");
                }
            }
            for (position, &distance) in exact.iter().step_by(exact.len() / 5) {
                let outcome = |length| {
                    lower_bounds((&board, metric), std::slice::from_ref(position), length, None, &Limits::NONE).unwrap()
                };
                assert!(outcome(distance) == [Bound::Holds] && outcome(distance + 1) == [Bound::Fails], "{position:?}");
            }
        }
    }
}
