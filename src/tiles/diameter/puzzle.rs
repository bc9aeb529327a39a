//! The edge between the user's boards and the proof's positions.

use super::split::{Cells, MAX_FRINGE_TILES, Split};
use crate::{Board, Error, Move, Result, Size};
use serde::{Deserialize, Serialize};

/// A position in the user's tile numbers, and moves of the blank that solve it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Solved {
    pub tiles: Vec<u32>,
    pub blank_moves: String,
}

impl Solved {
    pub(super) fn new(board: &Board, moves: &[Move]) -> Solved {
        Solved { tiles: board.tiles().to_vec(), blank_moves: moves.iter().map(|step| step.letter()).collect() }
    }

    pub fn length(&self) -> u32 {
        self.blank_moves.len() as u32
    }
}

/// A goal that the proof can handle, and its split.
#[derive(Clone)]
pub(crate) struct Puzzle {
    pub goal: Board,
    pub(super) split: Split,
}

impl Puzzle {
    /// Refuses a size with no split, before anything of that size is built.
    pub fn check_size(size: Size) -> Result<()> {
        Self::split(size, 0).map(drop)
    }

    fn split(size: Size, goal: usize) -> Result<Split> {
        if size.width() < 2 || size.height() < 2 {
            return Err(Error::input(
                "option `size`",
                format!("a diameter proof needs two rows and two columns, not {size}"),
            ));
        }
        Split::choose(size.width(), size.height(), goal).ok_or_else(|| {
            Error::Limit(format!(
                "{size} is too large for a diameter proof, whose phase one places at most {MAX_FRINGE_TILES} tiles: \
                 the largest boards are 4x4, 5x3 and 7x2; try `optile bfs`"
            ))
        })
    }

    pub fn new(goal: Board) -> Result<Puzzle> {
        Ok(Puzzle { split: Self::split(goal.size(), goal.blank())?, goal })
    }

    /// How many positions can reach the goal.
    pub fn positions(&self) -> u64 {
        (3..=self.split.cell_count() as u64).product()
    }

    pub fn board_of(&self, tiles: &[u32]) -> Result<Board> {
        Board::new(self.goal.size(), tiles.to_vec())
    }

    pub(super) fn board(&self, position: &[u8]) -> Board {
        let tiles: Vec<u32> = position.iter().map(|&home| self.goal.tiles()[usize::from(home)]).collect();
        self.board_of(&tiles).expect("a position holds each tile once")
    }

    /// Whether the moves are legal, and take the position to the goal.
    pub(super) fn is_solved_by(&self, solved: &Solved) -> bool {
        self.board_of(&solved.tiles).is_ok_and(|mut board| {
            let slide = |letter| Move::from_letter(letter).is_some_and(|step| board.slide(step));
            solved.blank_moves.chars().all(slide) && board == self.goal
        })
    }

    /// The mirror image of a solution, or the solution itself if the split has no mirror.
    pub(super) fn mirrored_solution(&self, solved: &Solved) -> Result<Solved> {
        let home = |tile| self.goal.tiles().iter().take_while(|&other| other != tile).count() as u8;
        let position: Cells = self.board_of(&solved.tiles)?.tiles().iter().map(home).collect();
        let (Some(map), Some(image)) = (&self.split.mirror, self.split.mirrored(&position)) else {
            return Ok(solved.clone());
        };
        // The main diagonal keeps cell 0 and swaps up with left; the other swaps up with right.
        let letters = if map[0] == 0 { "uldr" } else { "urdl" }.as_bytes();
        let reflect = |letter| letters.iter().position(|&other| other == letter).map(|at| char::from(letters[at ^ 1]));
        let blank_moves = solved.blank_moves.bytes().filter_map(reflect).collect();
        Ok(Solved { tiles: self.board(&image).tiles().to_vec(), blank_moves })
    }
}

/// The boards one move away, each with that move.
pub(super) fn neighbours(board: &Board) -> impl Iterator<Item = (Move, Board)> {
    Move::ALL.into_iter().filter_map(|step| {
        let mut next = board.clone();
        next.slide(step).then_some((step, next))
    })
}
