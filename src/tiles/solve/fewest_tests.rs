//! The multi-tile metric, and the counting of all solutions.

use super::*;
use crate::{
    Board, Control, Move,
    runtime::cpu::Level,
    tiles::{
        Metric,
        layers::Layers,
        tests::{rng, size},
    },
};

const METRICS: [Metric; 2] = [Metric::SingleTile, Metric::MultiTile];

fn solve(goal: &Board, boards: &[Board], settings: Settings, question: Question, threads: usize) -> Vec<Answer> {
    let mut solver = Solver::with(goal, settings, Control::default()).asking(question);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let answers = pool.install(|| solver.solve_many(boards)).unwrap();
    assert!(answers.iter().all(|answer| answer.status == Status::Optimal));
    answers
}

fn guided_by(heuristic: Heuristic) -> Settings {
    Settings { heuristic, memory: 1 << 30, ..Settings::default() }
}

fn small_goals() -> [Board; 7] {
    let last = |width, height| Board::blank_last(size(width, height));
    let (side, odd) = ("1 0 2/3 4 5/6 7 8".parse().unwrap(), "3 1/7 0/2 6/5 4".parse().unwrap());
    [last(3, 3), side, last(4, 2), odd, last(2, 2), last(1, 6), last(1, 1)]
}

#[test]
fn multi_tile_lengths_equal_exhaustive_search() {
    let question = Question { metric: Metric::MultiTile, most_listed: None };
    for goal in small_goals() {
        let truth = Layers::new(&goal, Metric::MultiTile);
        for (heuristic, count) in [(Heuristic::ZeroAware, 2000), (Heuristic::Manhattan, 60)] {
            let boards = truth.sample(count);
            for (board, answer) in boards.iter().zip(solve(&goal, &boards, guided_by(heuristic), question, 2)) {
                assert_eq!(answer.length(), Some(truth.distance(board).into()), "{board} to {goal}");
            }
        }
    }
}

#[test]
fn multi_tile_lengths_near_the_goal_of_larger_boards() {
    let question = Question { metric: Metric::MultiTile, most_listed: None };
    for (size, depth) in [(size(4, 3), 11), (size(2, 7), 10), (size(5, 5), 7), (size(3, 12), 6)] {
        let goal = Board::snail(size);
        let truth = Layers::up_to(&goal, Metric::MultiTile, depth);
        let boards = truth.sample(300);
        for (board, answer) in boards.iter().zip(solve(&goal, &boards, guided_by(Heuristic::Auto), question, 2)) {
            assert_eq!(answer.length(), Some(truth.distance(board).into()), "{board}");
        }
    }
}

#[test]
fn counts_equal_the_paths_through_the_layers() {
    for (goal, metric) in small_goals().iter().flat_map(|goal| METRICS.map(|metric| (goal, metric))) {
        let truth = Layers::new(goal, metric);
        let (boards, question) = (truth.sample(30), Question { metric, most_listed: Some(1000) });
        let tables = if goal.size().width() > 1 { Heuristic::ZeroAware } else { Heuristic::Auto };
        let lists = |settings, threads| -> Vec<Vec<Vec<Move>>> {
            let list = |(board, answer): (&Board, Answer)| {
                let all = answer.all.unwrap();
                let listed: Vec<_> = all.listed.iter().map(|moves| moves.to_vec()).collect();
                let distinct: std::collections::HashSet<_> = listed.iter().collect();
                assert_eq!([all.count, distinct.len() as u64], [truth.solutions(board); 2], "{board} to {goal}");
                assert_eq!(listed.first(), answer.moves.as_ref());
                listed
            };
            boards.iter().zip(solve(goal, &boards, settings, question, threads)).map(list).collect()
        };
        let expected = lists(guided_by(Heuristic::Manhattan), 1);
        for level in Level::supported() {
            assert_eq!(lists(Settings { level, ..guided_by(tables) }, 3), expected);
        }
    }
}

#[test]
fn a_short_list_is_the_start_of_the_whole_one() {
    let goal = Board::blank_last(size(3, 3));
    let boards = ["8 6 7/2 5 4/3 0 1".parse().unwrap()];
    let all = |most| {
        let question = Question { metric: Metric::SingleTile, most_listed: Some(most) };
        solve(&goal, &boards, guided_by(Heuristic::Auto), question, 4).remove(0).all.unwrap()
    };
    let whole = all(usize::MAX);
    for most in [0, 1, 7] {
        assert_eq!((all(most).count, &all(most).listed[..]), (whole.count, &whole.listed[..most]));
    }
}

/// Without tables these searches are large enough to be split into units.
#[test]
fn multi_tile_moves_are_the_same_for_any_tables_and_threads() {
    let (goal, mut rng) = (Board::blank_last(size(4, 3)), rng(4));
    let mut boards: Vec<Board> = (0..4).map(|_| Board::random(&goal, &mut rng)).collect();
    boards.push("4 9 6 3/8 10 0 1/5 2 7 11".parse().unwrap());
    let question = Question { metric: Metric::MultiTile, most_listed: None };
    let [with, without] = [(Heuristic::ZeroAware, 1), (Heuristic::Manhattan, 3)]
        .map(|(heuristic, threads)| solve(&goal, &boards, guided_by(heuristic), question, threads));
    assert!(without.iter().any(|answer| answer.generated > 1 << 21));
    assert!(with.iter().zip(&without).all(|(with, without)| with.moves == without.moves));
}
