//! Every search for a partial goal, against a plain breadth-first search over all arrangements of the labels.

use crate::{
    Board, FastSolver, Metric, Move, Solver, Status,
    check::Checker,
    io::Goal,
    tiles::{
        certificate::BoardCertificate,
        solve::Heuristic,
        tests::{rng, size},
    },
};
use itertools::Itertools;
use rand::seq::IndexedRandom;
use std::collections::{HashMap, VecDeque};

const X: u32 = Board::ANY;
const METRICS: [Metric; 2] = [Metric::SingleTile, Metric::MultiTile];

/// The width, the goal, and the labels of its boards.
const CASES: [(usize, &[u32], &[u32]); 14] = [
    (3, &[1, 2, 3, X, X, X], &[0, 1, 2, 3, 4, 5]),
    // With only one tile free, parity still rules some boards out.
    (3, &[1, 2, 3, 4, X, X], &[0, 1, 2, 3, 4, 5]),
    (3, &[1, 2, 3, 4, X, 0], &[0, 1, 2, 3, 4, 5]),
    (3, &[X, 2, 3, 4, 1, X], &[0, 1, 2, 3, 4, 5]),
    (2, &[1, 2, X, X], &[0, 1, 2, 3]),
    (2, &[1, 2, 1, 0], &[0, 1, 1, 2]),
    (3, &[1, 1, 1, 2, 2, 2, 3, 3, 0], &[0, 1, 1, 1, 2, 2, 2, 3, 3]),
    (3, &[1, 2, 3, 4, X, X, 7, X, X], &[0, 1, 2, 3, 4, 7, 9, 9, 9]),
    // The boards have more tiles of a label than the goal has cells for.
    (3, &[1, X, X, X, 2, X, X, X, 1], &[0, 1, 1, 1, 2, 2, 3, 3, 3]),
    (2, &[1, 2, 3, X, X, X, 4, 0], &[0, 1, 2, 3, 4, 4, 5, 6]),
    (4, &[1, 1, 2, 3, 4, 5, 6, 0], &[0, 1, 1, 2, 3, 4, 5, 6]),
    (3, &[X, X, X, X, 0, X], &[0, 1, 1, 2, 2, 3]),
    (5, &[1, X, 2, 1, X], &[0, 1, 1, 2, 3]),
    (1, &[1, 1, 0, 2, 1], &[0, 1, 1, 1, 2]),
];

fn arrangements(labels: &[u32]) -> Vec<Vec<u32>> {
    labels.iter().fold(vec![vec![]], |shorter, &label| {
        let insert = |tiles: &Vec<u32>, at| [&tiles[..at], &[label], &tiles[at..]].concat();
        shorter.iter().flat_map(|tiles| (0..=tiles.len()).map(move |at| insert(tiles, at))).unique().collect()
    })
}

fn meets(tiles: &[u32], goal: &Board) -> bool {
    tiles.iter().zip(goal.tiles()).all(|(tile, wanted)| tile == wanted || *wanted == X)
}

/// For each board that can reach the goal: its distance, and the number of its shortest solutions.
fn search(boards: &[Board], goal: &Board, metric: Metric) -> HashMap<Vec<u32>, (u64, u64)> {
    let mut queue: VecDeque<Board> = boards.iter().filter(|board| meets(board.tiles(), goal)).cloned().collect();
    let mut known: HashMap<_, _> = queue.iter().map(|board| (board.tiles().to_vec(), (0, 1))).collect();
    while let Some(board) = queue.pop_front() {
        let (distance, ways) = known[board.tiles()];
        for step in Move::ALL {
            let mut next = board.clone();
            while next.slide(step) {
                let entry = known.entry(next.tiles().to_vec()).or_insert_with(|| {
                    queue.push_back(next.clone());
                    (distance + 1, 0)
                });
                entry.1 += if entry.0 == distance + 1 { ways } else { 0 };
                if metric == Metric::SingleTile {
                    break;
                }
            }
        }
    }
    known
}

struct Case {
    goal: Board,
    metric: Metric,
    /// Evenly spread boards, each with what [`search`] says of it.
    boards: Vec<(Board, Option<(u64, u64)>)>,
}

fn cases(most_boards: usize) -> impl Iterator<Item = Case> {
    CASES.into_iter().cartesian_product(METRICS).map(move |((width, goal, labels), metric)| {
        let on_board = |tiles| Board::with_labels(size(width, goal.len() / width), tiles).unwrap();
        let (goal, all) = (on_board(goal.to_vec()), arrangements(labels).into_iter().map(on_board).collect_vec());
        let known = search(&all, &goal, metric);
        let sample = all.iter().step_by(all.len().div_ceil(most_boards) | 1);
        Case { boards: sample.map(|board| (board.clone(), known.get(board.tiles()).copied())).collect(), goal, metric }
    })
}

impl Case {
    fn boards(&self) -> Vec<Board> {
        self.boards.iter().map(|(board, _)| board.clone()).collect()
    }

    fn is_solved_by(&self, board: &Board, moves: &[Move]) -> bool {
        let mut board = board.clone();
        moves.iter().all(|&step| board.slide(step)) && meets(board.tiles(), &self.goal)
    }
}

#[test]
fn solvability_needs_no_search() {
    let mut unsolvable = 0;
    for case in cases(usize::MAX).filter(|case| case.metric == Metric::SingleTile) {
        for (board, truth) in &case.boards {
            assert_eq!(board.can_reach(&case.goal), truth.is_some(), "{board} to {}", case.goal);
            assert_eq!(board.satisfies(&case.goal), truth.is_some_and(|(distance, _)| distance == 0));
            unsolvable += usize::from(truth.is_none());
        }
    }
    assert!(unsolvable > 360);
}

#[test]
fn solutions_are_shortest_and_the_same_with_any_tables_and_pruning() {
    let dir = tempfile::tempdir().unwrap();
    for case in cases(400) {
        let (boards, solver) = (case.boards(), || Solver::new(&case.goal).metric(case.metric).cache_dir(dir.path()));
        let solve = |mut solver: Solver| {
            let answers = solver.solve_many(&boards).unwrap();
            for (answer, (board, truth)) in answers.iter().zip(&case.boards) {
                let status = if truth.is_some() { Status::Optimal } else { Status::Unsolvable };
                assert_eq!(
                    (answer.status, answer.length()),
                    (status, truth.map(|truth| truth.0)),
                    "{board} to {}",
                    case.goal
                );
                assert!(answer.moves.iter().all(|moves| case.is_solved_by(board, moves)));
            }
            answers.into_iter().map(|answer| answer.moves).collect_vec()
        };
        let first = solve(solver().built_in(Heuristic::ZeroAware).duplicate_pruning(false));
        assert_eq!(solve(solver().built_in(Heuristic::ZeroAware)), first, "{}", case.goal);
        assert_eq!(solve(solver().built_in(Heuristic::Manhattan)), first, "{}", case.goal);
        solve(solver().any(true));
    }
}

#[test]
fn every_shortest_solution_is_counted_and_listed() {
    let dir = tempfile::tempdir().unwrap();
    for case in cases(150) {
        let mut solver = Solver::new(&case.goal).metric(case.metric).cache_dir(dir.path()).all(10_000);
        for (answer, (board, truth)) in solver.solve_many(&case.boards()).unwrap().into_iter().zip(&case.boards) {
            let Some((distance, ways)) = *truth else { continue };
            let all = answer.all.unwrap();
            assert_eq!((all.count, all.is_complete), (ways, true), "{board} to {} in {:?}", case.goal, case.metric);
            let listed = all.listed.iter().map(|moves| moves.to_vec()).unique().collect_vec();
            assert_eq!(listed.len() as u64, ways);
            assert!(
                listed
                    .iter()
                    .all(|moves| case.is_solved_by(board, moves) && case.metric.length(moves) as u64 == distance)
            );
        }
    }
}

#[test]
fn within_is_decided_on_both_sides_of_the_optimum() {
    let dir = tempfile::tempdir().unwrap();
    for case in cases(20) {
        let mut solver = Solver::new(&case.goal).metric(case.metric).cache_dir(dir.path());
        for (board, distance) in case.boards.iter().filter_map(|(board, truth)| Some((board, truth.as_ref()?.0))) {
            for limit in distance.saturating_sub(2)..distance + 2 {
                let answer = solver.solve_within(board, limit as u32).unwrap();
                assert_eq!(answer.is_within(limit), Some(distance <= limit), "{board} to {} within {limit}", case.goal);
                assert!(answer.lower_bound <= distance);
            }
        }
    }
}

#[test]
fn fast_solutions_reach_the_goal_and_their_bounds_hold() {
    let dir = tempfile::tempdir().unwrap();
    for case in cases(12) {
        let mut solver = FastSolver::new(&case.goal).metric(case.metric).cache_dir(dir.path());
        for (answer, (board, truth)) in solver.solve_many(&case.boards()).unwrap().into_iter().zip(&case.boards) {
            assert_eq!(answer.status == Status::Unsolvable, truth.is_none(), "{board} to {}", case.goal);
            let Some((distance, _)) = *truth else { continue };
            assert!(case.is_solved_by(board, answer.moves.as_ref().unwrap()) && answer.lower_bound <= distance);
            assert!(answer.status != Status::Optimal || answer.length() == Some(distance));
        }
    }
}

#[test]
fn the_checker_proves_each_answer_and_refuses_a_higher_bound() {
    let dir = tempfile::tempdir().unwrap();
    for case in cases(8) {
        let mut solver = Solver::new(&case.goal).metric(case.metric).cache_dir(dir.path());
        for (board, truth) in &case.boards {
            let answer = solver.solve(board).unwrap();
            let text = BoardCertificate::new(board, &case.goal, case.metric, &answer).unwrap().to_string();
            assert!(Checker::default().text(&text).unwrap().is_proof(), "{text}");
            let mut forged: serde_json::Value = serde_json::from_str(&text).unwrap();
            (forged["blank_moves"], forged["upper_bound"]) = (().into(), ().into());
            match truth {
                Some((distance, _)) => forged["lower_bound"] = (distance + 1).into(),
                None => forged["solvable"] = true.into(),
            }
            assert!(!Checker::default().text(&forged.to_string()).is_ok_and(|verdict| verdict.is_proof()), "{forged}");
        }
    }
}

/// Here the tables overlap, add up and are shared by mirror images, which the small cases have no room for.
#[test]
fn tables_agree_with_the_formula_on_larger_boards() {
    let (dir, mut rng) = (tempfile::tempdir().unwrap(), rng(19));
    let goals =
        [Goal::Rows(1), Goal::Rows(3), Goal::Columns(2), Goal::Fringes(1), Goal::RowColours, Goal::FringeColours];
    for ((goal, size), metric) in goals.iter().cartesian_product([size(4, 4), size(3, 5)]).cartesian_product(METRICS) {
        let goal = goal.board(size).unwrap();
        let scramble = |_| {
            let mut board = Board::blank_last(size);
            (0..if metric == Metric::SingleTile { 120 } else { 50 })
                .for_each(|_| _ = board.slide(*Move::ALL.choose(&mut rng).unwrap()));
            board
        };
        let boards = (0..8).map(scramble).collect_vec();
        let solve = |heuristic| {
            let mut solver =
                Solver::new(&goal).metric(metric).cache_dir(dir.path()).memory(24 << 20).built_in(heuristic);
            solver.solve_many(&boards).unwrap().into_iter().map(|answer| answer.moves.unwrap()).collect_vec()
        };
        assert_eq!(solve(Heuristic::ZeroAware), solve(Heuristic::Manhattan), "{goal} in {metric:?}");
    }
}
