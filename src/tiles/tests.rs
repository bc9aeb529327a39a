//! Tests of boards, and the plain breadth-first search that other modules' tests compare with.

use super::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::collections::HashMap;

pub(crate) fn size(width: usize, height: usize) -> Size {
    Size::new(width, height).unwrap()
}

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The distance of every position that can reach a goal of up to 16 cells.
pub(crate) struct Truth {
    size: Size,
    order: Vec<u64>,
    distances: HashMap<u64, u32>,
}

impl Truth {
    pub(crate) fn new(goal: &Board) -> Self {
        let start = Self::key(goal);
        let mut truth = Self { size: goal.size(), order: vec![start], distances: HashMap::from([(start, 0)]) };
        let mut visited = 0;
        while let Some(&key) = truth.order.get(visited) {
            let distance = truth.distances[&key];
            for step in Move::ALL {
                let mut board = truth.board(key);
                if board.slide(step) {
                    truth.distances.entry(Self::key(&board)).or_insert_with_key(|&key| {
                        truth.order.push(key);
                        distance + 1
                    });
                }
            }
            visited += 1;
        }
        truth
    }

    fn key(board: &Board) -> u64 {
        board.tiles().iter().rev().fold(0, |key, &tile| key << 4 | u64::from(tile))
    }

    fn board(&self, key: u64) -> Board {
        Board::new(self.size, (0..self.size.cells()).map(|cell| (key >> (4 * cell) & 15) as u32).collect()).unwrap()
    }

    pub(crate) fn distance(&self, board: &Board) -> Option<u32> {
        self.distances.get(&Self::key(board)).copied()
    }

    /// Every `stride`th position, starting from the farthest.
    pub(crate) fn boards(&self, stride: usize) -> Vec<Board> {
        self.order.iter().rev().step_by(stride).map(|&key| self.board(key)).collect()
    }
}

fn arrangements(cells: u32) -> Vec<Vec<u32>> {
    (0..cells).fold(vec![vec![]], |shorter, tile| {
        let insert = |tiles: &Vec<u32>, at| [&tiles[..at], &[tile], &tiles[at..]].concat();
        shorter.iter().flat_map(|tiles| (0..=tiles.len()).map(move |at| insert(tiles, at))).collect()
    })
}

#[test]
fn solvability_agrees_with_search_on_every_arrangement() {
    for (width, height) in [(1, 1), (2, 1), (1, 4), (5, 1), (2, 2), (3, 2), (2, 3), (4, 2), (2, 4)] {
        let size = size(width, height);
        for goal in [Board::blank_last(size), Board::blank_first(size), Board::snail(size)] {
            let truth = Truth::new(&goal);
            for tiles in arrangements(size.cells() as u32) {
                let board = Board::new(size, tiles).unwrap();
                assert_eq!(board.can_reach(&goal), truth.distance(&board).is_some(), "{board} to {goal}");
            }
        }
    }
}

#[test]
fn the_snail_winds_inward() {
    assert_eq!(Board::snail(size(3, 3)).to_string(), "1 2 3/8 0 4/7 6 5");
    assert_eq!(Board::snail(size(4, 4)).to_string(), "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7");
}

#[test]
fn random_boards_are_uniform_over_the_solvable_ones() {
    for (size, solvable) in [(size(3, 2), 360), (size(2, 2), 12), (size(1, 5), 5)] {
        let (goal, mut rng, mut counts) = (Board::snail(size), rng(1), HashMap::new());
        for _ in 0..200 * solvable {
            *counts.entry(Board::random(&goal, &mut rng)).or_insert(0.0) += 1.0;
        }
        assert!(counts.len() == solvable && counts.keys().all(|board| board.can_reach(&goal)));
        let chi_square: f64 = counts.values().map(|count: &f64| (count - 200.0).powi(2) / 200.0).sum();
        assert!(chi_square < solvable as f64 + 4.0 * (2.0 * solvable as f64).sqrt(), "{size}: {chi_square}");
    }
}

#[test]
fn a_move_in_the_frame_is_the_users_move() {
    let mut rng = rng(2);
    for size in [size(2, 5), size(5, 2), size(3, 3), size(4, 4), size(3, 4)] {
        for _ in 0..50 {
            let goal = Board::random(&Board::blank_last(size), &mut rng);
            let (frame, board) = (Frame::new(&goal), Board::random(&goal, &mut rng));
            assert!(frame.labels(&goal).into_iter().eq(0..size.cells() as u32));
            for step in Move::ALL {
                let (mut labels, mut moved) = (frame.labels(&board), board.clone());
                let blank = labels.iter().position(|&label| label as usize == frame.home()).unwrap();
                let next = frame.size().step(blank, step);
                assert_eq!(moved.slide(frame.user_move(step)), next.is_some());
                labels.swap(blank, next.unwrap_or(blank));
                assert_eq!(labels, frame.labels(&moved));
            }
        }
    }
}

#[test]
fn boards_sizes_and_moves_survive_text_and_json() {
    use crate::{Metric, Moves, Notation};
    use serde_json::{from_value, json, to_value};

    let line = Board::new(size(4, 1), vec![1, 2, 0, 3]).unwrap();
    let moves: Moves = "d r2".parse().unwrap();
    let all = (line.clone(), line.size(), Move::Left, moves.clone(), Metric::MultiTile, Notation::Blank);
    let written = json!([[[1, 2, 0, 3]], "4x1", "l", "drr", "mtm", "blank"]);
    assert_eq!((to_value(&all).unwrap(), from_value(written.clone()).ok()), (written, Some(all)));
    for bad in [json!([[1, 2], [0]]), json!([[1, 0], [2, 0]]), json!([[1, 2], [2, 3]]), json!([])] {
        assert!(from_value::<Board>(bad).is_err());
    }
    for partial in [json!([[1, 2], [2, 0]]), json!([[1, 2], [null, null]])] {
        assert_eq!(to_value(from_value::<Board>(partial.clone()).unwrap()).unwrap(), partial);
    }
    assert_eq!(*moves, [Move::Down, Move::Right, Move::Right]);
    assert_eq!(Moves::parse(&Notation::Tile.write(&moves), Notation::Tile).unwrap(), moves);
    assert!(Move::ALL.iter().all(|step| step.to_string().parse().ok() == Some(*step)));
    assert!("dr".parse::<Move>().is_err() && "4 7 8".parse::<Moves>().is_err());
    assert_eq!(("MTM".parse(), Metric::SingleTile.to_string()), (Ok(Metric::MultiTile), "stm".into()));
}
