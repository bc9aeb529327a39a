use super::*;
use crate::{
    Answer, Board, Control, Move, Status,
    tiles::{
        Metric,
        layers::Layers,
        tests::{rng, size},
    },
};
use rand::seq::{IndexedRandom, SliceRandom};

fn fast(board: &Board, goal: &Board, metric: Metric, nodes: u64) -> Answer {
    let (effort, control) = (Effort::Nodes(nodes), &Control::default());
    let request = Request { metric, within: None, effort, deadline: None, memory: 1 << 30, stage: "", control };
    improved(board, goal, Answer::without_search(Status::Bounded, None, 0), 1.0, &request).unwrap()
}

pub(super) fn scrambled(goal: &Board, steps: usize, seed: u64) -> (Board, Vec<Move>) {
    let (mut board, mut rng) = (goal.clone(), rng(seed));
    let moves = (0..steps).map(|_| *Move::ALL.choose(&mut rng).unwrap()).filter(|&step| board.slide(step)).collect();
    (board, moves)
}

#[test]
fn the_bounds_hold_at_any_effort_and_meet_in_the_end() {
    let goals = [size(3, 3), size(2, 4), size(2, 2), size(1, 4)].map(Board::blank_last);
    for goal in goals.into_iter().chain([Board::snail(size(3, 3)), Board::snail(size(3, 2))]) {
        for metric in [Metric::SingleTile, Metric::MultiTile] {
            let truth = Layers::new(&goal, metric);
            for seed in 0..6 {
                let board = &Board::random(&goal, &mut rng(seed));
                let distance = &u64::from(truth.distance(board));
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
    for (width, height) in [(1, 1), (70, 1), (2, 30), (64, 2), (70, 3), (3, 17), (8, 7), (13, 13), (51, 51)] {
        for metric in [Metric::SingleTile, Metric::MultiTile] {
            let mut tiles: Vec<u32> = (0..(width * height) as u32).collect();
            tiles.shuffle(&mut rng);
            let goal = Board::new(size(width, height), tiles).unwrap();
            for board in [Board::random(&goal, &mut rng), scrambled(&goal, 3000, 1).0] {
                let (answer, mut played) = (fast(&board, &goal, metric, 120_000), board.clone());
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
    for (side, nodes) in [(6, 100_000), (14, 3_000_000)] {
        let goal = Board::blank_last(size(side, side));
        let board = Board::random(&goal, &mut rng(2));
        let [constructed, searched] =
            [0, nodes].map(|nodes| fast(&board, &goal, Metric::SingleTile, nodes).length().unwrap());
        assert!(4 * searched < 3 * constructed, "{searched} against {constructed}");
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

#[test]
fn the_network_comes_near_the_optimum_with_few_nodes() {
    let (goal, cache) = (Board::blank_last(size(4, 3)), tempfile::tempdir().unwrap());
    let boards: Vec<Board> = (0..20).map(|seed| Board::random(&goal, &mut rng(seed))).collect();
    let exact = crate::Solver::new(&goal).cache_dir(cache.path()).solve_many(&boards).unwrap();
    let optimal: u64 = exact.iter().map(|answer| answer.lower_bound).sum();
    let found: u64 = boards.iter().map(|board| fast(board, &goal, Metric::SingleTile, 10_000).length().unwrap()).sum();
    assert!((optimal..=optimal * 103 / 100).contains(&found), "{found} against {optimal}");
}

/// A score is a sum of changes, so it must not depend on the way to a position.
#[test]
fn the_network_scores_every_way_alike() {
    for (width, height) in [(3, 2), (5, 5), (9, 8)] {
        let (size, mut rng) = (size(width, height), rng(3));
        let (network, mut labels) = (evaluation::network_for(size), Vec::from_iter(0..size.cells() as u16));
        labels.resize(size.cells().next_multiple_of(network::BLOCK), 0);
        let (mut cursor, mut blank) = (network::Cursor::new(&network, 0), 0);
        let mut play = |step: Move| {
            let from = size.step(blank, step)?;
            cursor.load(&labels);
            let change = cursor.change(from, blank);
            labels.swap(from, std::mem::replace(&mut blank, from));
            Some(change)
        };
        for _ in 0..200 {
            (0..5).for_each(|_| _ = play(*Move::ALL.choose(&mut rng).unwrap()));
            // Three times round a square restores it.
            let lap = [Move::Right, Move::Down, Move::Left, Move::Up];
            for back in [Move::Left, Move::Up] {
                play(back);
            }
            let changes: Vec<i32> = lap.repeat(3).into_iter().map(|step| play(step).unwrap()).collect();
            assert!(changes.iter().sum::<i32>() == 0 && changes.iter().any(|&change| change != 0), "{changes:?}");
        }
    }
}

#[test]
fn a_wide_beam_gives_the_same_moves_on_any_number_of_threads() {
    let goal = Board::blank_last(size(5, 4));
    let board = Board::random(&goal, &mut rng(4));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let answer = pool.install(|| fast(&board, &goal, Metric::SingleTile, 200_000));
        (answer.moves, answer.lower_bound, answer.generated)
    });
    assert_eq!(one, three);
}
