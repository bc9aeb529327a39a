use super::*;
use crate::tiles::tests::{Truth, rng, size};
use rand::seq::{IndexedRandom, SliceRandom};
use std::collections::{HashMap, VecDeque};

fn fast(board: &Board, goal: &Board, metric: Metric, nodes: u64) -> Answer {
    let (effort, control) = (Effort::Nodes(nodes), &Control::default());
    let request = Request { metric, within: None, effort, deadline: None, memory: 1 << 30, stage: "", control };
    solve(board, goal, &request).unwrap()
}

fn scrambled(goal: &Board, steps: usize, seed: u64) -> (Board, Vec<Move>) {
    let (mut board, mut rng) = (goal.clone(), rng(seed));
    let moves = (0..steps).map(|_| *Move::ALL.choose(&mut rng).unwrap()).filter(|&step| board.slide(step)).collect();
    (board, moves)
}

fn multi_tile_distances(goal: &Board) -> Vec<(Board, u64)> {
    let (mut seen, mut queue) = (HashMap::from([(goal.clone(), 0)]), VecDeque::from([goal.clone()]));
    let mut all = Vec::new();
    while let Some(board) = queue.pop_front() {
        let distance = seen[&board];
        for step in Move::ALL {
            let mut next = board.clone();
            while next.slide(step) {
                seen.entry(next.clone()).or_insert_with(|| {
                    queue.push_back(next.clone());
                    distance + 1
                });
            }
        }
        all.push((board, distance));
    }
    all
}

#[test]
fn the_bounds_hold_at_any_effort_and_meet_in_the_end() {
    let goals = [size(3, 3), size(2, 4), size(2, 2), size(1, 4)].map(Board::blank_last);
    for goal in goals.into_iter().chain([Board::snail(size(3, 3)), Board::snail(size(3, 2))]) {
        let truth = Truth::new(&goal);
        let single = truth.boards(1).into_iter().map(|board| (truth.distance(&board).unwrap().into(), board));
        let single: Vec<_> = single.map(|(distance, board)| (board, distance)).collect();
        for (metric, all) in [(Metric::SingleTile, single), (Metric::MultiTile, multi_tile_distances(&goal))] {
            for (board, distance) in all.iter().step_by(all.len().div_ceil(20)) {
                for nodes in [0, 3000, 20_000] {
                    let answer = fast(board, &goal, metric, nodes);
                    assert!((answer.lower_bound..=answer.length().unwrap()).contains(distance), "{board}");
                }
                let answer = fast(board, &goal, metric, 1 << 30);
                assert_eq!((answer.status, answer.length()), (Status::Optimal, Some(*distance)), "{board}");
            }
        }
    }
}

/// Past 16 cells the keys are hashes, and the bound takes another path.
#[test]
fn the_bound_on_larger_boards_agrees_with_the_exact_solver() {
    let (cache, mut proved) = (tempfile::tempdir().unwrap(), 0);
    for goal in [Board::blank_last(size(5, 4)), Board::snail(size(5, 5)), Board::snail(size(8, 8))] {
        let mut solver = crate::Solver::new(&goal).cache_dir(cache.path());
        for seed in 0..30 {
            let board = scrambled(&goal, 60, seed).0;
            let (distance, answer) =
                (solver.solve(&board).unwrap().lower_bound, fast(&board, &goal, Metric::SingleTile, 100_000));
            assert!((answer.lower_bound..=answer.length().unwrap()).contains(&distance), "{board}");
            proved += usize::from(answer.status == Status::Optimal);
        }
    }
    assert!(proved >= 30, "{proved}");
}

#[test]
fn any_shape_reaches_any_goal_in_either_metric() {
    let mut rng = rng(1);
    for (width, height) in [(1, 1), (70, 1), (2, 30), (64, 2), (70, 3), (3, 17), (8, 7), (11, 11), (51, 51)] {
        for metric in [Metric::SingleTile, Metric::MultiTile] {
            let mut tiles: Vec<u32> = (0..(width * height) as u32).collect();
            tiles.shuffle(&mut rng);
            let goal = Board::new(size(width, height), tiles).unwrap();
            for board in [Board::random(&goal, &mut rng), scrambled(&goal, 3000, 1).0] {
                let (answer, mut played) = (fast(&board, &goal, metric, 2_000_000), board.clone());
                assert!(answer.lower_bound <= answer.length().unwrap());
                assert!(answer.moves.unwrap().into_iter().all(|step| played.slide(step)) && played == goal);
            }
        }
    }
}

#[test]
fn a_huge_board_near_its_goal_gets_a_short_solution() {
    let goal = Board::snail(size(200, 200));
    let (board, scramble) = scrambled(&goal, 60, 1);
    assert!(fast(&board, &goal, Metric::SingleTile, 1_000_000).length().unwrap() <= scramble.len() as u64);
}

#[test]
fn the_beam_is_far_ahead_of_the_constructive_solver() {
    for side in [6, 10] {
        let goal = Board::blank_last(size(side, side));
        let board = Board::random(&goal, &mut rng(2));
        let [constructed, searched] =
            [0, 6_000_000].map(|nodes| fast(&board, &goal, Metric::SingleTile, nodes).length().unwrap());
        assert!(10 * searched < 6 * constructed, "{searched} against {constructed}");
    }
}

#[test]
fn the_peephole_keeps_the_effect_and_shortens() {
    for (seed, goal) in (0..300).zip([size(2, 2), size(3, 2), size(4, 4)].map(Board::blank_last).iter().cycle()) {
        let ((board, moves), mut played) = (scrambled(goal, 200, seed), goal.clone());
        let short = peephole::shortened(moves.clone());
        assert!(short.iter().all(|&step| played.slide(step)) && played == board);
        assert!(short.len() < moves.len() && (goal.size().cells() > 4 || short.len() <= 6));
    }
}
