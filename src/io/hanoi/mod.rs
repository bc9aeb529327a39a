//! Tower of Hanoi positions and moves as text.

mod moves;
mod position;
mod write;

pub(crate) use moves::{MoveList, parse_moves};
pub(crate) use position::{is_position, parse_peg, parse_position};
pub(crate) use write::{Style, at_one_a_second, write_moves};

use super::tokens::split_comment;

/// The lines of a text with their numbers, without `#` comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(
        text.trim_start_matches('\u{feff}').lines().map(|line| split_comment(line).0.trim_matches([' ', '\u{a0}'])),
    )
}
