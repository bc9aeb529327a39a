use super::*;
use crate::{
    Board, Control, Move,
    runtime::{cpu::Level, store::Cache},
    tiles::tests::{Truth, rng, size},
};
use std::path::Path;

fn solver(goal: &Board, dir: &Path, heuristic: Heuristic, memory: u64) -> Solver {
    Solver::with(goal, Settings { heuristic, memory, cache: Cache::at(dir), ..Settings::default() }, Control::default())
}

fn moves(answers: Vec<Answer>) -> Vec<Vec<Move>> {
    assert!(answers.iter().all(|answer| answer.status == Status::Optimal));
    answers.into_iter().map(|answer| answer.moves.unwrap()).collect()
}

#[test]
fn lengths_equal_exhaustive_search() {
    let dir = tempfile::tempdir().unwrap();
    let odd_goal = "3 0/7 1/2 6/5 4".parse().unwrap();
    let last = |width, height| Board::blank_last(size(width, height));
    for (goal, stride) in [
        (last(3, 3), 1),
        (last(4, 2), 1),
        (last(5, 2), 199),
        (last(2, 5), 199),
        (odd_goal, 3),
        (last(2, 2), 1),
        (last(1, 6), 1),
    ] {
        let truth = Truth::new(&goal);
        let boards = truth.boards(stride);
        let solutions = moves(solver(&goal, dir.path(), Heuristic::Auto, 1 << 30).solve_many(&boards).unwrap());
        for (board, solution) in boards.iter().zip(solutions) {
            assert_eq!(Some(solution.len() as u32), truth.distance(board), "{board} to {goal}");
        }
    }
}

#[test]
fn moves_are_the_same_for_any_heuristic_instructions_and_threads() {
    let dir = tempfile::tempdir().unwrap();
    let mut rng = rng(6);
    for size in [size(4, 3), size(3, 4), size(3, 3)] {
        let goal = Board::random(&Board::blank_last(size), &mut rng);
        let boards: Vec<Board> = (0..12).map(|_| Board::random(&goal, &mut rng)).collect();
        let solve = |heuristic, duplicate_pruning, level, threads| {
            let settings = Settings {
                heuristic,
                duplicate_pruning,
                level,
                memory: 1 << 30,
                cache: Cache::at(dir.path()),
                ..Settings::default()
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            moves(pool.install(|| Solver::with(&goal, settings, Control::default()).solve_many(&boards)).unwrap())
        };
        let expected = solve(Heuristic::Manhattan, false, Level::Portable, 1);
        for heuristic in [Heuristic::Auto, Heuristic::LinearConflict, Heuristic::WalkingDistance, Heuristic::KorfFelner]
        {
            assert_eq!(solve(heuristic, true, Level::Portable, 3), expected, "{heuristic:?}");
        }
        for level in Level::supported() {
            assert_eq!(solve(Heuristic::ZeroAware, true, level, 7), expected);
            assert_eq!(solve(Heuristic::ZeroAware, false, level, 1), expected);
        }
    }
}

#[test]
fn tables_agree_with_linear_conflict_on_larger_boards() {
    use rand::seq::IndexedRandom;
    let (dir, mut rng) = (tempfile::tempdir().unwrap(), rng(7));
    for size in [size(4, 4), size(5, 4), size(5, 5), size(2, 9), size(6, 6)] {
        let goal = Board::snail(size);
        let scramble = |_| {
            let mut board = goal.clone();
            (0..130).for_each(|_| _ = board.slide(*Move::ALL.choose(&mut rng).unwrap()));
            board
        };
        let boards: Vec<Board> = (0..6).map(scramble).collect();
        let expected =
            moves(solver(&goal, dir.path(), Heuristic::LinearConflict, 1 << 30).solve_many(&boards).unwrap());
        for level in Level::supported() {
            let settings = Settings {
                heuristic: Heuristic::ZeroAware,
                level,
                memory: 40 << 20,
                cache: Cache::at(dir.path()),
                ..Settings::default()
            };
            assert_eq!(
                moves(Solver::with(&goal, settings, Control::default()).solve_many(&boards).unwrap()),
                expected,
                "{size}"
            );
        }
    }
}

#[test]
fn within_is_decided_on_both_sides_of_the_optimum() {
    let (dir, goal) = (tempfile::tempdir().unwrap(), Board::blank_last(size(4, 2)));
    let (truth, mut solver) = (Truth::new(&goal), solver(&goal, dir.path(), Heuristic::Manhattan, 1 << 30));
    for board in truth.boards(503) {
        let distance = truth.distance(&board).unwrap();
        for limit in distance.saturating_sub(3)..distance + 3 {
            let answer = solver.solve_within(&board, limit).unwrap();
            assert_eq!(answer.is_within(limit.into()), Some(distance <= limit), "{board} within {limit}");
            assert!(answer.lower_bound <= distance.into());
        }
    }
}

/// A change that is not meant to alter the search must leave this number as it is.
#[test]
fn node_count_signature() {
    let (dir, goal, mut rng) = (tempfile::tempdir().unwrap(), Board::blank_last(size(4, 4)), rng(8));
    let boards: Vec<Board> = (0..30).map(|_| Board::random(&goal, &mut rng)).collect();
    for (level, threads) in Level::supported().zip([1, 2, 5]) {
        let settings = Settings {
            heuristic: Heuristic::ZeroAware,
            level,
            memory: 64 << 20,
            cache: Cache::at(dir.path()),
            ..Settings::default()
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let answers = pool.install(|| Solver::with(&goal, settings, Control::default()).solve_many(&boards)).unwrap();
        assert_eq!(answers.iter().map(|answer| answer.generated).sum::<u64>(), 14_498_755);
    }
}
