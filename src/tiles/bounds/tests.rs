use super::*;
use crate::tiles::tests::{Truth, rng, size};
use rand::seq::SliceRandom;

/// The bound of docs/bounds.md on one line of `length` tiles, at the end of a rectangle `depth` deep.
fn most_for_line(length: usize, depth: usize) -> usize {
    6 * length * (depth - 1) + 3 * length * length / 2 + 8
}

/// Their sum over a board, for a goal whose blank is in a corner.
fn most_moves(width: usize, height: usize) -> usize {
    match (width.min(height), width.max(height)) {
        (1, long) => long - 1,
        (2, 2) => 6,
        (short, long) => most_for_line(short, long) + most_moves(short, long - 1),
    }
}

fn length(board: &Board, goal: &Board) -> usize {
    constructed_length(board, goal, &Control::default()).unwrap() as usize
}

#[test]
fn every_small_board_is_solved_within_the_bound() {
    for (width, height) in [(1, 1), (1, 5), (4, 1), (2, 2), (3, 2), (2, 3), (2, 4), (3, 3)] {
        let goal = Board::blank_last(size(width, height));
        let truth = Truth::new(&goal);
        for board in truth.boards(1) {
            let (moves, distance) = (length(&board, &goal), truth.distance(&board).unwrap() as usize);
            assert!((distance..=most_moves(width, height)).contains(&moves), "{board}");
            assert!(moves == distance || (distance > 0 && width * height > 5), "{board}");
        }
    }
}

#[test]
fn any_size_reaches_any_goal() {
    let mut rng = rng(1);
    for (width, height) in (1..=9).flat_map(|width| (1..=9).map(move |height| (width, height))).chain([(40, 2)]) {
        for _ in 0..30 {
            let mut tiles: Vec<u32> = (0..(width * height) as u32).collect();
            tiles.shuffle(&mut rng);
            let goal = Board::new(size(width, height), tiles).unwrap();
            let board = Board::random(&goal, &mut rng);
            assert!(length(&board, &goal) <= most_moves(width, height) + width + height - 2, "{board} to {goal}");
        }
    }
}

/// Random boards are far from the worst case, so this climbs toward it.
#[test]
fn no_line_can_be_made_to_exceed_its_bound() {
    let mut rng = rng(2);
    for (width, height) in [(2, 3), (2, 7), (3, 3), (3, 4), (4, 4), (5, 5), (6, 5), (3, 9), (8, 8)] {
        let goal = Board::blank_first(size(width, height));
        let (frame, mut tiles, mut worst) = (Frame::new(&goal), goal.tiles().to_vec(), 0);
        let mut cells: Vec<usize> = (0..tiles.len()).collect();
        for _ in 0..20_000 {
            let mut changed = tiles.clone();
            cells.shuffle(&mut rng);
            changed.swap(cells[0], cells[1]);
            changed.swap(cells[2], cells[3 - cells[4] % 2]);
            let moves = first_line(&Layout::new(&frame, &Board::new(goal.size(), changed.clone()).unwrap())).0.len();
            if moves >= worst {
                (worst, tiles) = (moves, changed);
            }
        }
        let bound = most_for_line(width.min(height), width.max(height));
        assert!(bound / 2 < worst && worst <= bound, "{width}x{height}: {worst} of {bound}");
    }
}

#[test]
fn the_closed_forms_are_the_sums_that_they_stand_for() {
    for n in 2..=60 {
        let (row, goal) = (Row::proved(n as u64), Board::blank_last(size(n, n)));
        assert_eq!(row.upper_bound, most_moves(n, n) as u64);
        assert!(row.upper_bound + 2 * (row.n - 1) <= row.five_n_cubed);
        let turned = half_turned(&goal);
        assert!(turned.can_reach(&goal));
        assert_eq!(Layout::new(&Frame::new(&goal), &turned).manhattan().iter().sum::<u64>(), row.lower_bound);
    }
}

#[test]
fn the_checker_refuses_wrong_moves() {
    let goal = Board::blank_last(size(2, 2));
    assert!(confirm(&goal, &goal, &[Move::Up]).is_err() && confirm(&goal, &goal, &[Move::Down]).is_err());
}

#[test]
fn a_solution_past_the_limit_is_refused() {
    let goal = Board::blank_last(size(600, 600));
    assert!(matches!(constructed_length(&half_turned(&goal), &goal, &Control::default()), Err(Error::Limit(_))));
}
