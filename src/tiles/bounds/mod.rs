//! How many moves an n x n board can need: potentials from below, and a constructive solver from above.
//! docs/bounds.md has the arguments.
//!
//! ```
//! let rows = optile::tiles::bounds::table(4, &optile::Control::default())?;
//! assert_eq!((rows[2].lower_bound, rows[2].published_diameter, rows[2].upper_bound), (58, Some(80), 280));
//! # Ok::<(), optile::Error>(())
//! ```

mod construct;
mod layout;
#[cfg(test)]
mod tests;

pub(crate) use construct::{check_memory, construct, first_line};
pub(crate) use layout::{Layout, rectangle, undone, way};

use crate::{Board, Control, Error, Move, Result, Size, runtime::job::Progress, tiles::Frame};
use optile_check::replay::{self, Step};
use serde::Serialize;

/// The largest side on which [`table`] runs the constructive solver.
pub const LARGEST_MEASURED: u64 = 100;
/// The side of the largest square board.
const LARGEST_SIDE: u64 = Size::MAX_CELLS.isqrt() as u64;
/// The greatest distance from a goal whose blank is in a corner, by side.
const PUBLISHED_DIAMETERS: [(u64, u64); 3] = [(2, 6), (3, 31), (4, 80)];
pub(crate) const DIAMETER_SOURCE: &str = "OEIS A151944";

/// What is known of the hardest n x n board, for the goal with the blank last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The board's side.
    pub n: u64,
    /// Proved: some board has this many misplaced tiles.
    pub misplaced_lower_bound: u64,
    /// Proved: the Manhattan distance of the goal turned half round.
    pub lower_bound: u64,
    /// Proved: the constructive solver never makes more moves.
    pub upper_bound: u64,
    /// Proved: an upper bound for any goal.
    pub five_n_cubed: u64,
    /// The constructive solver's moves on the half-turned board, in this run.
    pub measured_half_turn: Option<u64>,
    /// The moves that the hardest board needs, where that is published.
    pub published_diameter: Option<u64>,
    /// Where it is published.
    pub published_source: Option<&'static str>,
}

impl Row {
    /// The closed forms for a side of at least 2, with nothing measured.
    pub(crate) fn proved(n: u64) -> Self {
        let published_diameter = PUBLISHED_DIAMETERS.iter().find(|known| known.0 == n).map(|known| known.1);
        Self {
            n,
            misplaced_lower_bound: n * n - 1,
            lower_bound: 2 * n * (n * n / 2) - 2 * (n - 1),
            upper_bound: 5 * n.pow(3) + 15 * n - 3 * n * n - 52,
            five_n_cubed: 5 * n.pow(3),
            measured_half_turn: None,
            published_diameter,
            published_source: published_diameter.map(|_| DIAMETER_SOURCE),
        }
    }
}

/// A row for each side from 2 to `largest`.
///
/// # Errors
/// [`Error::Input`] if `largest` is not from 2 to 4096, and [`Error::Stopped`].
pub fn table(largest: u64, control: &Control) -> Result<Vec<Row>> {
    if !(2..=LARGEST_SIDE).contains(&largest) {
        return Err(Error::input("the largest side", format!("expected 2 to {LARGEST_SIDE}, found {largest}")));
    }
    let row = |n: u64| {
        control.check()?;
        control.report(Progress::new("solving half-turned boards", n, largest));
        let measure = || {
            let goal = Board::blank_last(Size::new(n as usize, n as usize)?);
            constructed_length(&half_turned(&goal), &goal, control)
        };
        Ok(Row { measured_half_turn: (n <= LARGEST_MEASURED).then(measure).transpose()?, ..Row::proved(n) })
    };
    (2..=largest).map(row).collect()
}

/// On a square board it can reach `goal`.
pub(crate) fn half_turned(goal: &Board) -> Board {
    Board::new(goal.size(), goal.tiles().iter().rev().copied().collect()).expect("the tiles are the same")
}

/// The length of the constructive solution of a solvable board, which the checker has replayed.
pub(crate) fn constructed_length(board: &Board, goal: &Board, control: &Control) -> Result<u64> {
    let frame = Frame::new(goal);
    let moves: Vec<Move> = construct(&Layout::new(&frame, board), u64::MAX, control)?
        .into_iter()
        .map(|step| frame.user_move(step))
        .collect();
    confirm(board, goal, &moves).map(|()| moves.len() as u64)
}

/// Has the checker replay the moves.
pub(crate) fn confirm(board: &Board, goal: &Board, moves: &[Move]) -> Result<()> {
    let (mut tiles, width) = (board.tiles().to_vec(), board.size().width());
    let refused = |fault: String| Error::damaged("the solution", fault);
    // In parts, since a step takes eight times the memory of a move.
    for part in moves.chunks(tiles.len().max(1 << 16)) {
        let steps: Vec<Step> = part.iter().map(|step| Step::Blank(step.letter())).collect();
        replay::play(&mut tiles, width, &steps).map_err(refused)?;
    }
    if tiles == goal.tiles() { Ok(()) } else { Err(refused("it does not reach the goal".into())) }
}
