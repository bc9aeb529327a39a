//! The solver's options: a user's heuristic, work folders, shards and memory.

use super::*;
use crate::{
    Board, Control, Error, StopReason,
    runtime::Shard,
    tiles::{
        Metric,
        layers::Layers,
        tests::{rng, size},
    },
};
use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

fn solver(goal: &Board, dir: &Path) -> Solver {
    Solver::new(goal).cache_dir(dir.join("cache")).memory(1 << 30)
}

#[test]
fn a_users_heuristic_joins_the_tables_and_never_gives_plain_optimal() {
    let (dir, goal) = (tempfile::tempdir().unwrap(), Board::snail(size(2, 4)));
    let halves = || "aa_a\nbbbb".parse().unwrap();
    for metric in [Metric::SingleTile, Metric::MultiTile] {
        let truth = Arc::new(Layers::new(&goal, metric));
        let boards = truth.sample(20);
        // It is exact where the first tile is odd and knows nothing elsewhere, so it is far from consistent.
        let guided = |solver: Solver, calls: &Arc<AtomicU64>| {
            let (truth, calls, size) = (truth.clone(), calls.clone(), goal.size());
            solver.metric(metric).heuristic(move |tiles| {
                calls.fetch_add(1, Relaxed);
                truth.distance(&Board::new(size, tiles.into()).unwrap()) * (tiles[0] % 2)
            })
        };
        let expected = solver(&goal, dir.path()).metric(metric).solve_many(&boards).unwrap();
        let mut solvers = vec![solver(&goal, dir.path()), solver(&goal, dir.path()).built_in(Heuristic::ZeroAware)];
        if metric == Metric::SingleTile {
            let (goal, catalogue) = (&goal, halves());
            solvers.push(solver(goal, dir.path()).built_in(Heuristic::Auto).partition(catalogue));
        }
        let calls_of = |solver| {
            let calls = Arc::default();
            let mut solver = guided(solver, &calls).count();
            for (answer, expected) in solver.solve_many(&boards).unwrap().iter().zip(&expected) {
                assert_eq!((answer.status, &answer.moves), (Status::OptimalIfAdmissible, &expected.moves));
                assert_eq!(serde_json::to_value(answer).unwrap()["status"], "optimal_if_admissible");
            }
            let answer = solver.solve_within(&boards[7], 100).unwrap();
            assert_eq!(answer.status, Status::OptimalIfAdmissible);
            assert_eq!(answer.all.unwrap().count, truth.solutions(&boards[7]));
            calls.load(Relaxed)
        };
        let calls: Vec<u64> = solvers.into_iter().map(calls_of).collect();
        assert!(calls[1..].iter().all(|&with_tables| 0 < with_tables && with_tables < calls[0]), "{calls:?}");
    }
}

#[test]
fn a_folder_written_under_a_users_heuristic_is_not_taken_as_proof() {
    let (dir, board) = (tempfile::tempdir().unwrap(), "1 2 3/0 5 6/4 7 8".parse::<Board>().unwrap());
    let resumed = || {
        let solver = solver(&Board::blank_last(board.size()), dir.path());
        solver.built_in(Heuristic::Manhattan).work_dir(dir.path().join("work"))
    };
    let misled = resumed().heuristic(|tiles| if tiles[3] == 0 && tiles[6] == 4 { 9 } else { 0 }).solve(&board).unwrap();
    assert!(misled.status == Status::OptimalIfAdmissible && misled.lower_bound > 3);
    assert!(matches!(resumed().solve(&board), Err(Error::Input { .. })));
}

#[test]
fn a_stopped_count_goes_on_where_it_was() {
    let (dir, goal) = (tempfile::tempdir().unwrap(), Board::blank_last(size(3, 3)));
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    for metric in [Metric::SingleTile, Metric::MultiTile] {
        let counter = || solver(&goal, dir.path()).metric(metric).built_in(Heuristic::Manhattan).all(7);
        let whole = counter().solve(&board).unwrap();
        let all = whole.all.as_ref().unwrap();
        assert_eq!(all.count, Layers::new(&goal, metric).solutions(&board));
        let counting = whole.generated - whole.iterations.iter().map(|iteration| iteration.generated).sum::<u64>();
        let run = |_| {
            let control = Control::default().node_limit(counting / 6);
            counter().work_dir(dir.path().join(metric.name())).control(control).solve(&board).unwrap()
        };
        let answers: Vec<Answer> = itertools::Itertools::take_while_inclusive((0..60).map(run), |answer: &Answer| {
            answer.status == Status::Stopped(StopReason::NodeLimit)
        })
        .collect();
        let partial = answers.iter().filter(|answer| answer.all.as_ref().is_some_and(|all| !all.is_complete));
        assert!(partial.count() >= 2);
        let last = answers.last().unwrap();
        assert_eq!((last.status, &last.all, last.generated), (Status::Optimal, &whole.all, whole.generated));
    }
}

#[test]
fn shards_share_boards_or_subtrees_and_a_last_call_gathers_them() {
    let (dir, goal, mut rng) = (tempfile::tempdir().unwrap(), Board::blank_last(size(4, 3)), rng(3));
    let mut boards: Vec<Board> = vec!["0 8 6 9/11 7 10 1/4 3 2 5".parse().unwrap()];
    boards.extend((0..6).map(|_| Board::random(&goal, &mut rng)));
    for boards in [&boards[..1], &boards[..]] {
        let plain = || solver(&goal, dir.path()).built_in(Heuristic::LinearConflict);
        let shared = || plain().work_dir(dir.path().join(boards.len().to_string()));
        let expected = plain().solve_many(boards).unwrap();
        let first = shared().shard(Shard::new(1, 2).unwrap()).solve_many(boards).unwrap();
        assert_eq!((first.len(), first[0].status), (boards.len(), Status::Stopped(StopReason::OtherShards)));
        assert!(first.iter().zip(&expected).skip(1).step_by(2).all(|(own, expected)| own.moves == expected.moves));
        shared().shard(Shard::new(0, 2).unwrap()).solve_many(boards).unwrap();
        let control = Control::default();
        let gathered = shared().control(control.clone()).solve_many(boards).unwrap();
        assert_eq!(control.nodes(), 0);
        for (answer, expected) in gathered.iter().zip(&expected) {
            assert_eq!((answer.status, &answer.moves), (Status::Optimal, &expected.moves));
        }
    }
}

#[test]
fn what_cannot_fit_or_contradicts_itself_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let refusal = |size, options: fn(Solver) -> Solver| {
        let mut board = Board::blank_last(size);
        let mut solver = options(solver(&board, dir.path()).memory(25 << 20));
        assert!(board.slide(crate::Move::Up));
        solver.solve(&board).unwrap_err().to_string()
    };
    assert!(refusal(size(600, 600), |solver| solver).contains("option `memory`"));
    assert!(refusal(size(6, 2), |solver| solver.built_in(Heuristic::WalkingDistance)).contains("option `memory`"));
    assert!(refusal(size(3, 3), |solver| solver.shard(Shard::new(0, 2).unwrap())).contains("option `work_dir`"));
    let mixed = |solver: Solver| solver.metric(Metric::MultiTile).built_in(Heuristic::KorfFelner);
    assert!(refusal(size(3, 3), mixed).contains("option `metric=mtm`"));
}
