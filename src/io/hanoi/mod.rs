//! Tower of Hanoi positions and moves as text.

mod end;
mod moves;
mod position;
mod replay;
mod write;

pub use end::HanoiEnd;
#[cfg(any(test, fuzzing))]
pub(crate) use moves::parse_moves;
pub(crate) use position::{is_position, parse_peg, parse_position};
pub(super) use replay::Replay;
pub use write::HanoiStyle;

use super::tokens::split_comment;

/// The lines of a text with their numbers, without `#` comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(
        text.trim_start_matches('\u{feff}').lines().map(|line| split_comment(line).0.trim_matches([' ', '\u{a0}'])),
    )
}
