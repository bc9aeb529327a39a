//! The boards that are one move away.

use crate::{Board, Control, Move, Result};
use serde::Serialize;

/// The boards that are expanded between two looks at the limits.
const BOARDS_BETWEEN_CHECKS: usize = 4096;

/// Four children for each of some boards, one for each of [`Move::ALL`], laid out as arrays.
///
/// ```
/// use optile::{Control, tiles::learning::Children};
///
/// let children = Children::of(&["1 2/3 0".parse()?], &Control::default())?;
/// assert_eq!(children.legal, [true, true, false, false]);
/// assert_eq!(children.tiles[..8], [1, 0, 3, 2, 1, 2, 0, 3]);
/// # Ok::<(), optile::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Children {
    /// The children end to end, each row by row. The child by an illegal move is the board itself.
    pub tiles: Vec<u32>,
    /// For each child, whether its move is legal.
    pub legal: Vec<bool>,
}

impl Children {
    /// Makes each single-tile move on each board.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped).
    pub fn of(boards: &[Board], control: &Control) -> Result<Self> {
        let cells: usize = boards.iter().map(|board| board.size().cells()).sum();
        let (mut tiles, mut legal) = (Vec::with_capacity(4 * cells), Vec::with_capacity(4 * boards.len()));
        for chunk in boards.chunks(BOARDS_BETWEEN_CHECKS) {
            control.check()?;
            for (board, step) in itertools::iproduct!(chunk, Move::ALL) {
                let (first, blank, target) = (tiles.len(), board.blank(), board.size().step(board.blank(), step));
                tiles.extend_from_slice(board.tiles());
                tiles.swap(first + blank, first + target.unwrap_or(blank));
                legal.push(target.is_some());
            }
        }
        Ok(Self { tiles, legal })
    }
}
