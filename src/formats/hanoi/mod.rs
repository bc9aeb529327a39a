//! Tower of Hanoi positions and moves as text.

mod moves;
mod position;
mod write;

pub(crate) use moves::{MoveList, parse_moves};
pub(crate) use position::{is_position, parse_peg, parse_position};
pub(crate) use write::{Style, at_one_a_second, write_moves};

/// The lines of a text with their numbers, without `#` comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.trim_start_matches('\u{feff}').lines().map(|line| line.split('#').next().unwrap_or_default().trim()))
}

/// The user's text, cut short for a message.
fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(40).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}
