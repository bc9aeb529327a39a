//! The edge between the user's boards and the proof's positions.

use super::split::{Cells, Split};
use crate::{Board, Error, Move, Result, Size};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A position in the user's tile numbers, and moves of the blank that solve it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solved {
    /// The tiles, row by row.
    pub tiles: Vec<u32>,
    /// One of `udlr` for each move.
    pub blank_moves: String,
}

impl Solved {
    pub(super) fn new(board: &Board, moves: &[Move]) -> Solved {
        Solved { tiles: board.tiles().to_vec(), blank_moves: moves.iter().map(|step| step.letter()).collect() }
    }

    /// The number of moves.
    pub fn length(&self) -> u32 {
        self.blank_moves.len() as u32
    }
}

/// A position that gives a lower bound.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Witness {
    #[serde(flatten)]
    pub solved: Solved,
    /// The moves that it is proved to need, if the solution is not proved optimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_least: Option<u32>,
}

impl Witness {
    pub fn optimal(solved: Solved) -> Witness {
        Witness { solved, at_least: None }
    }

    pub fn bound(&self) -> u32 {
        self.at_least.unwrap_or(self.solved.length())
    }
}

/// A goal that the proof can handle, and its split.
#[derive(Clone, Debug)]
pub(super) struct Puzzle {
    pub goal: Board,
    pub split: Split,
    /// Whether the greatest distance is out of reach, so that the proof goes from one bound to the next.
    pub narrows: bool,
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
                "{size} is too large for a diameter proof, which takes at most 18 cells: \
                 the largest boards are 4x4, 6x3 and 9x2; try `optile bounds`"
            ))
        })
    }

    pub fn new(goal: Board) -> Result<Puzzle> {
        goal.require_every_tile("a diameter proof")?;
        Ok(Puzzle { split: Self::split(goal.size(), goal.blank())?, narrows: goal.size().cells() > 16, goal })
    }

    /// How many positions can reach the goal.
    pub fn positions(&self) -> u64 {
        (3..=self.split.cell_count() as u64).product()
    }

    pub fn board_of(&self, tiles: &[u32]) -> Result<Board> {
        Board::new(self.goal.size(), tiles.to_vec())
    }

    pub fn board(&self, position: &[u8]) -> Board {
        let tiles: Vec<u32> = position.iter().map(|&home| self.goal.tiles()[usize::from(home)]).collect();
        self.board_of(&tiles).expect("a position holds each tile once")
    }

    pub fn position(&self, board: &Board) -> Cells {
        let home = |tile| self.goal.tiles().iter().take_while(|&other| other != tile).count() as u8;
        board.tiles().iter().map(home).collect()
    }

    /// The position with its moves, once they have been replayed to the goal.
    pub fn confirmed(&self, position: &[u8], moves: &[Move]) -> Result<Solved> {
        let board = self.board(position);
        let solved = Some(Solved::new(&board, moves)).filter(|solved| self.is_solved_by(solved));
        solved.ok_or_else(|| Error::damaged("the proof", format!("the moves found for {board} do not solve it")))
    }

    /// Whether the moves are legal, and take the position to the goal.
    pub fn is_solved_by(&self, solved: &Solved) -> bool {
        self.board_of(&solved.tiles).is_ok_and(|mut board| {
            let slide = |letter| Move::from_letter(letter).is_some_and(|step| board.slide(step));
            solved.blank_moves.chars().all(slide) && board == self.goal
        })
    }

    /// The mirror image of a solution, or the solution itself if the split has no mirror.
    pub fn mirrored_solution(&self, solved: &Solved) -> Result<Solved> {
        let position = self.position(&self.board_of(&solved.tiles)?);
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

/// What is to be proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    /// The greatest distance.
    Exact,
    /// The greatest distance, and every position at it.
    Antipodes,
    /// That no position needs more moves than this.
    AtMost(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Question {
    pub puzzle: Puzzle,
    pub claim: Claim,
}

/// The identity of a job.
#[derive(Serialize, Deserialize)]
struct Spec {
    size: Size,
    goal: Vec<u32>,
    at_most: Option<u32>,
    antipodes: bool,
}

impl Question {
    pub fn at_most(&self) -> Option<u32> {
        if let Claim::AtMost(moves) = self.claim { Some(moves) } else { None }
    }

    pub fn spec(&self) -> Value {
        let (goal, antipodes) = (&self.puzzle.goal, self.claim == Claim::Antipodes);
        json!(Spec { size: goal.size(), goal: goal.tiles().to_vec(), at_most: self.at_most(), antipodes })
    }

    pub fn from_spec(spec: &Value) -> std::result::Result<Question, String> {
        let spec = Spec::deserialize(spec).map_err(|cause| cause.to_string())?;
        let puzzle = Board::new(spec.size, spec.goal).and_then(Puzzle::new).map_err(|cause| cause.to_string())?;
        let unbounded = if spec.antipodes { Claim::Antipodes } else { Claim::Exact };
        Ok(Question { puzzle, claim: spec.at_most.map_or(unbounded, Claim::AtMost) })
    }
}

/// The boards one move away, each with that move.
pub(super) fn neighbours(board: &Board) -> impl Iterator<Item = (Move, Board)> {
    Move::ALL.into_iter().filter_map(|step| {
        let mut next = board.clone();
        next.slide(step).then_some((step, next))
    })
}
