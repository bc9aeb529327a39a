use super::*;
use crate::tiles::{
    ida::Manhattan,
    tests::{Truth, rng, size},
};
use rand::seq::SliceRandom;

const HEURISTICS: [Heuristic; 6] = [
    Heuristic::Auto,
    Heuristic::Manhattan,
    Heuristic::LinearConflict,
    Heuristic::WalkingDistance,
    Heuristic::KorfFelner,
    Heuristic::ZeroAware,
];

fn flat(boards: &[Board]) -> Vec<u8> {
    boards.iter().flat_map(|board| board.tiles()).map(|&tile| tile as u8).collect()
}

#[test]
fn no_value_exceeds_the_distance_and_a_table_of_every_tile_equals_it() {
    let dir = tempfile::tempdir().unwrap();
    for goal in [Board::snail(size(3, 3)), Board::blank_last(size(2, 4))] {
        let truth = Truth::new(&goal);
        let boards = truth.boards(5);
        let distances: Vec<_> = boards.iter().map(|board| truth.distance(board)).collect();
        for heuristic in HEURISTICS {
            let values =
                Estimator::new(&goal).heuristic(heuristic).cache_dir(dir.path()).estimate_many(&boards).unwrap();
            for ((board, value), distance) in boards.iter().zip(&values).zip(&distances) {
                let (value, distance) = (value.unwrap(), distance.unwrap());
                assert!(value <= distance && value % 2 == distance % 2, "{heuristic:?} on {board}");
            }
            let has_tables = matches!(heuristic, Heuristic::Auto | Heuristic::KorfFelner | Heuristic::ZeroAware);
            assert_eq!(values == distances, has_tables, "{heuristic:?}");
        }
    }
}

#[test]
fn a_large_batch_has_the_values_that_a_search_reads() {
    let (dir, mut rng) = (tempfile::tempdir().unwrap(), rng(2));
    let drawings = [
        "_abb/aabb/aacb/cccc",
        "aaaaa/aaaa_",
        "plain tables\naab/a_b/acb/ccb",
        "aabbc/aabbc/ddeec/ddee_\npartition\naaaab/ccddb/ccddb/eeeb_",
    ];
    for drawing in drawings {
        let catalogue: Catalogue = drawing.parse().unwrap();
        let frame = Frame::with_blank_on(catalogue.size, catalogue.home);
        let boards: Vec<Board> = (0..50_000).map(|_| Board::random(frame.goal(), &mut rng)).collect();
        let mut estimator = Estimator::new(frame.goal()).partition(catalogue.clone()).cache_dir(dir.path());
        let (one, all) = (estimator.estimate(&boards[0]).unwrap(), estimator.estimate_flat(&flat(&boards)).unwrap());
        assert_eq!(one, all[0]);
        let tables = catalogue.plan().open(&estimator.settings.builder(), &Control::default()).unwrap();
        for (board, value) in boards.iter().zip(all).step_by(7) {
            let values = tables.values(&frame.labels(board)).unwrap();
            assert_eq!(
                value,
                (0..tables.plan().views()).map(|view| tables.sum(view, &values)).max(),
                "{drawing}: {board}"
            );
        }
    }
}

#[test]
fn exactly_the_unsolvable_boards_have_no_value() {
    let mut rng = rng(3);
    for size in [size(4, 4), size(3, 5), size(8, 8), size(9, 8), size(1, 3), size(2, 2)] {
        let (goal, mut tiles) = (Board::snail(size), (0..size.cells() as u32).collect::<Vec<_>>());
        let shuffled = |_| {
            tiles.shuffle(&mut rng);
            Board::new(size, tiles.clone()).unwrap()
        };
        let (boards, frame): (Vec<Board>, _) = ((0..100).map(shuffled).collect(), Frame::new(&goal));
        let manhattan = |board| Manhattan::of(frame.size(), frame.home(), &frame.labels(board));
        let expected: Vec<_> = boards.iter().map(|board| board.can_reach(&goal).then(|| manhattan(board))).collect();
        assert!(expected.contains(&None) && expected.iter().any(Option::is_some));
        assert_eq!(
            Estimator::new(&goal).heuristic(Heuristic::Manhattan).estimate_flat(&flat(&boards)).unwrap(),
            expected
        );
    }
}

#[test]
fn a_faulty_board_is_named() {
    let goal = Board::blank_first(size(2, 2));
    let mut estimator = Estimator::new(&goal).heuristic(Heuristic::Manhattan);
    for (tiles, message) in [
        (&[0u32, 1, 2, 3, 0, 1, 1, 3][..], "the board at index 1: tile 1 at row 2, column 1 is repeated"),
        (&[0, 1, 2, 67], "the board at index 0: tile 67 at row 2, column 2 is too large"),
        (&[0, 1, 2], "3 tiles are no whole number of 2x2 boards"),
    ] {
        let fault = estimator.estimate_flat(tiles).unwrap_err().to_string();
        assert!(fault.contains(message), "{fault}");
    }
    let fault = estimator.estimate(&Board::blank_first(size(4, 1))).unwrap_err().to_string();
    assert!(fault.contains("it is 4x1, and the goal is 2x2"), "{fault}");
    assert_eq!(estimator.estimate_flat::<u8>(&[]).unwrap(), []);
}

#[test]
fn multi_tile_values_are_at_most_the_optimum() {
    let (dir, goal, mut rng) = (tempfile::tempdir().unwrap(), Board::blank_last(size(3, 3)), rng(4));
    let boards: Vec<Board> = (0..50).map(|_| Board::random(&goal, &mut rng)).collect();
    let answers =
        crate::Solver::new(&goal).metric(Metric::MultiTile).cache_dir(dir.path()).solve_many(&boards).unwrap();
    let values = Estimator::new(&goal).metric(Metric::MultiTile).cache_dir(dir.path()).estimate_many(&boards).unwrap();
    assert!(
        values.iter().zip(answers).all(|(value, answer)| (1..=answer.lower_bound).contains(&value.unwrap().into()))
    );
}
