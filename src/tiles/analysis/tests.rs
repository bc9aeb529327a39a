use super::*;
use crate::{
    Control,
    tiles::{
        layers::{Layers, moves_from},
        solve::{Heuristic, Question, Settings},
        tests::{rng, size},
    },
};
use rand::seq::IndexedRandom;

/// A start, and a rambling way from it that ends on the goal unless it is cut short.
fn game(goal: &Board, seed: u64) -> (Board, Vec<Move>) {
    let (mut rng, mut board) = (rng(seed), goal.clone());
    let mut steps: Vec<Move> = Vec::new();
    while steps.len() < 10 * seed as usize {
        let step = *Move::ALL.choose(&mut rng).unwrap();
        if (steps.last() != Some(&step) || steps.len().is_multiple_of(7)) && board.slide(step) {
            steps.push(step.opposite());
        }
    }
    steps.reverse();
    steps.truncate(if seed % 3 == 2 { steps.len() / 2 } else { usize::MAX });
    (board, steps)
}

fn after(board: &Board, steps: &[Move]) -> Board {
    let mut board = board.clone();
    assert!(steps.iter().all(|&step| board.slide(step)));
    board
}

#[test]
fn every_claim_is_true_wherever_the_work_stops() {
    for (goal, metric) in [
        (Board::snail(size(3, 3)), Metric::SingleTile),
        (Board::blank_last(size(2, 4)), Metric::MultiTile),
        (Board::blank_first(size(3, 2)), Metric::MultiTile),
    ] {
        let (truth, mut stopped) = (Layers::new(&goal, metric), 0);
        for (seed, limit) in (0..12).flat_map(|seed| [0, 300, 5000, u64::MAX].map(|limit| (seed, limit))) {
            let heuristic = if limit == u64::MAX && seed % 2 == 0 { Heuristic::Auto } else { Heuristic::Manhattan };
            let settings = Settings { heuristic, ..Settings::default() };
            let mut solver = Solver::with(&goal, settings, Control::default().node_limit(limit))
                .asking(Question { metric, most_listed: None });
            let (start, steps) = game(&goal, seed);
            let analysis = analyse(&mut solver, metric, &start, &steps).unwrap();
            assert!(analysis.is_complete() || limit < u64::MAX);
            stopped += usize::from(!analysis.is_complete());

            let judge = |board: &Board, played: &Played| {
                let next = after(board, &played.slide.steps());
                let (from, to) = (truth.distance(board), truth.distance(&next));
                for (bounds, distance) in [(played.before, from), (played.after, to)] {
                    assert!((bounds.lower..=bounds.upper.unwrap_or(u32::MAX)).contains(&distance), "{board}");
                }
                assert!(played.is_good().is_none_or(|is_good| is_good == (to < from)), "{board}");
                assert!(played.least_waste() <= to + 1 - from);
                assert_eq!(played.better.is_some(), played.is_good() == Some(false) && from > 0);
                assert!(played.better.is_none_or(|better| truth.distance(&after(board, &better.steps())) < to));
                next
            };
            let end = analysis.played.iter().fold(start.clone(), |board, played| judge(&board, played));
            assert_eq!(end, after(&start, &steps));
            analysis.first_moves.iter().for_each(|first| drop(judge(&start, first)));
            assert_eq!(analysis.first_moves.len(), moves_from(&start, metric).len());
            for (board, way, bounds) in
                [(&start, &analysis.shortened, analysis.optimum), (&end, &analysis.finish, analysis.left)]
            {
                assert_eq!(way.is_some(), bounds.upper.is_some());
                assert!(way.iter().all(|way| after(board, way) == goal
                    && bounds.upper.is_some_and(|upper| metric.length(way) as u32 <= upper)));
            }
        }
        assert!(stopped > 5);
    }
}
