//! [`Solver::any`] against breadth-first search and the default answers.

use super::*;
use crate::{
    Board, Control, StopReason,
    tiles::{
        Metric,
        tests::{Truth, rng, size},
    },
};
use std::path::Path;

fn solver(goal: &Board, dir: &Path) -> Solver {
    Solver::new(goal).cache_dir(dir).memory(1 << 30).any(true)
}

#[test]
fn lengths_equal_exhaustive_search() {
    let dir = tempfile::tempdir().unwrap();
    for (goal, partition, stride) in [
        (Board::blank_last(size(3, 3)), "aaa\naaa\nbb_", 199),
        (Board::snail(size(3, 3)), "aab\na_b\nccb", 397),
        (Board::snail(size(2, 4)), "aa_b\naaab", 23),
    ] {
        let truth = Truth::new(&goal);
        let (boards, solver) = (truth.boards(stride), || solver(&goal, dir.path()));
        for mut solver in [solver().partitions(partition).unwrap(), solver().built_in(Heuristic::LinearConflict)] {
            for (board, answer) in boards.iter().zip(solver.solve_many(&boards).unwrap()) {
                let distance = truth.distance(board).map(u64::from);
                assert_eq!((answer.status, answer.length()), (Status::Optimal, distance), "{board}");
            }
            let distance = truth.distance(&boards[0]).unwrap();
            for limit in distance - 2..=distance {
                let answer = solver.solve_within(&boards[0], limit).unwrap();
                assert_eq!(answer.is_within(limit.into()), Some(limit == distance));
            }
        }
    }
}

#[test]
fn it_saves_nodes_and_neither_threads_nor_stops_change_its_moves() {
    let (dir, goal, mut rng) = (tempfile::tempdir().unwrap(), Board::blank_last(size(4, 3)), rng(7));
    let boards: Vec<Board> = (0..150).map(|_| Board::random(&goal, &mut rng)).collect();
    let solver = || solver(&goal, &dir.path().join("cache")).partitions("aabb\naabb\nccc_").unwrap();
    let on_threads = |threads, mut solver: Solver| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solver.solve_many(&boards).unwrap())
    };
    let (first, any) = (on_threads(1, solver().any(false)), on_threads(1, solver()));
    assert!(any.iter().zip(&first).all(|(any, first)| any.length() == first.length()));
    let nodes = |answers: &[Answer]| answers.iter().map(|answer| answer.generated).sum::<u64>();
    assert!(nodes(&any) < nodes(&first), "{} and {}", nodes(&any), nodes(&first));

    let stopped =
        |_| solver().work_dir(dir.path().join("work")).control(Control::default().node_limit(nodes(&any) / 9));
    let mut runs = (0..30).map(stopped).map(|solver| on_threads(2, solver));
    let is_stopped = |answer: &Answer| answer.status == Status::Stopped(StopReason::NodeLimit);
    assert!(runs.next().unwrap().iter().any(is_stopped));
    let resumed = runs.find(|answers| !answers.iter().any(is_stopped)).unwrap();
    for other in [on_threads(3, solver()), resumed] {
        assert!(
            other.iter().zip(&any).all(|(other, any)| (&other.moves, other.generated) == (&any.moves, any.generated))
        );
    }
}

#[test]
fn it_goes_with_either_metric_and_a_users_heuristic_but_not_with_a_count() {
    let (dir, board) = (tempfile::tempdir().unwrap(), "0 7 2 1/4 3 6 5".parse::<Board>().unwrap());
    let solver = || solver(&Board::blank_last(board.size()), dir.path());
    let [any, first] = [true, false].map(|any| solver().any(any).metric(Metric::MultiTile).solve(&board).unwrap());
    assert_eq!((any.status, any.moves), (Status::Optimal, first.moves));
    let guided = solver().built_in(Heuristic::ZeroAware).heuristic(|_| 1).solve(&board).unwrap();
    assert_eq!((guided.status, guided.length()), (Status::OptimalIfAdmissible, Some(36)));
    assert!(solver().count().solve(&board).unwrap_err().to_string().contains("option `any`"));
}
