use super::{FastSolver, tests::scrambled};
use crate::{
    Board, Control, Error, Solver, Status, StopReason,
    tiles::{
        Metric,
        layers::Layers,
        tests::{rng, size},
    },
};

fn reaches(board: &Board, goal: &Board, answer: &crate::Answer) -> bool {
    let mut board = board.clone();
    answer.moves.as_ref().is_some_and(|moves| moves.iter().all(|&step| board.slide(step))) && board == *goal
}

#[test]
fn small_boards_are_solved_optimally_and_answered_under_any_limit() {
    let cache = tempfile::tempdir().unwrap();
    for (goal, metric) in
        [(Board::snail(size(3, 3)), Metric::SingleTile), (Board::blank_last(size(4, 2)), Metric::MultiTile)]
    {
        let truth = Layers::new(&goal, metric);
        let boards: Vec<Board> = (0..20).map(|seed| Board::random(&goal, &mut rng(seed))).collect();
        for limit in [0, 2000, u64::MAX] {
            let solver = FastSolver::new(&goal).metric(metric).cache_dir(cache.path());
            let answers = solver.control(Control::default().node_limit(limit)).solve_many(&boards).unwrap();
            for (board, answer) in boards.iter().zip(&answers) {
                assert!(
                    (answer.lower_bound..=answer.length().unwrap()).contains(&truth.distance(board).into()),
                    "{board}"
                );
                assert!(
                    reaches(board, &goal, answer) && (answer.status == Status::Optimal || limit < u64::MAX),
                    "{board}"
                );
            }
        }
    }
}

#[test]
fn a_weight_is_kept_against_the_true_optimum() {
    let cache = tempfile::tempdir().unwrap();
    for (goal, metric, steps) in
        [(Board::snail(size(5, 4)), Metric::SingleTile, 200), (Board::blank_last(size(6, 3)), Metric::MultiTile, 50)]
    {
        let boards: Vec<Board> = (0..6).map(|seed| scrambled(&goal, steps, seed).0).collect();
        let optima = Solver::new(&goal).metric(metric).cache_dir(cache.path()).solve_many(&boards).unwrap();
        for weight in [1.0, 1.1, 3.0] {
            let mut solver = FastSolver::new(&goal).metric(metric).weight(weight).cache_dir(cache.path());
            for ((board, optimum), answer) in boards.iter().zip(&optima).zip(solver.solve_many(&boards).unwrap()) {
                let length = answer.length().unwrap();
                assert!(reaches(board, &goal, &answer) && answer.lower_bound <= optimum.lower_bound, "{board}");
                assert!(length as f64 <= weight * answer.lower_bound as f64, "{board}");
                assert_eq!(answer.status, if length == answer.lower_bound { Status::Optimal } else { Status::Bounded });
            }
        }
    }
}

#[test]
fn a_weight_that_a_limit_leaves_unproved_is_stopped() {
    let cache = tempfile::tempdir().unwrap();
    for side in [7, 70] {
        let goal = Board::blank_last(size(side, side));
        let board = Board::random(&goal, &mut rng(1));
        let solver = FastSolver::new(&goal).weight(1.01).cache_dir(cache.path());
        let answer = solver.instance_node_limit(100_000).solve(&board).unwrap();
        assert!(answer.status == Status::Stopped(StopReason::NodeLimit) && reaches(&board, &goal, &answer));
    }
}

#[test]
fn bad_options_and_too_little_memory_are_refused() {
    let goal = Board::blank_last(size(300, 300));
    let board = Board::random(&goal, &mut rng(1));
    for weight in [0.5, f64::NAN, f64::INFINITY] {
        assert!(matches!(FastSolver::new(&goal).weight(weight).solve(&board), Err(Error::Input { .. })));
    }
    assert!(matches!(FastSolver::new(&goal).weight(2.0).within(9).solve(&board), Err(Error::Input { .. })));
    assert!(matches!(FastSolver::new(&goal).solve(&Board::blank_last(size(3, 3))), Err(Error::Input { .. })));
    assert!(matches!(FastSolver::new(&goal).memory(50 << 20).solve(&board), Err(Error::Limit(_))));
}
