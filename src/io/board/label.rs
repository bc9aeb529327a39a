//! The name that stands before a value on a line.

use super::{
    Goal, literal,
    names::Role,
    record,
    row::{self, Row},
};
use crate::io::{
    moves::{count_directions, names_no_moves},
    tokens::whole_number,
};

/// What stands before a value, as in `start = ...`, or alone on the line above it.
#[derive(Clone)]
pub(super) struct Label {
    pub name: String,
    pub role: Role,
    pub is_heading: bool,
}

/// Whether a text starts with these words, however they are spaced.
pub(super) fn opens(text: &str, heading: &str) -> bool {
    let mut marks = text.chars().filter(|&mark| !mark.is_whitespace() && mark != '"');
    let mut wanted = heading.chars().filter(|&mark| mark != ' ');
    wanted.all(|wanted| marks.next().is_some_and(|mark| mark.eq_ignore_ascii_case(&wanted)))
}

/// Where the second label of `Scramble: R2D Solution: UL2` starts.
pub(super) fn solution_after_start(text: &str) -> Option<usize> {
    text.matches(':').nth(1)?;
    let at = text.to_ascii_lowercase().find("solution:")?;
    split_label(&text[..at]).is_some_and(|(label, _)| label.role.is_start() && !label.is_heading).then_some(at)
}

/// The label and the rest of `name: value`, `name = value`, or `goal 1 2 3`, where the value suits the name.
pub(super) fn split_label(text: &str) -> Option<(Label, &str)> {
    if opens(text, "starting positions for") || opens(text, "goal positions") {
        return None;
    }
    let marked =
        text.split_once([':', '=']).filter(|(name, _)| !name.trim().is_empty() && !name.contains(['/', ',', ';']));
    // In `1 2 0 3 goal=first`, the tiles are no part of a name.
    let marked = marked.filter(|(name, _)| name.split_whitespace().filter_map(whole_number).count() < 4);
    let (name, value) = marked.unwrap_or_else(|| {
        let value = text.trim_start_matches(|mark: char| mark.is_alphabetic() || " _\"".contains(mark));
        (&text[..text.len() - value.len()], value.strip_prefix([',', ';', '\t']).unwrap_or(value))
    });
    // As in `**Scramble:** R2D`.
    let value = value.strip_prefix("**").filter(|_| name.starts_with("**")).unwrap_or(value);
    let (name, is_marked) = (name.trim_matches([' ', '\t', '"', '\'', '*', '-']), marked.is_some());
    let (role, bare) = (Role::of(name), value.trim_matches([' ', '\t', '\u{a0}', ',', ';', '"', '*']));
    let holds_tiles = |least: usize| {
        let rows = row::split(bare, 0);
        let is_tiles = rows.iter().all(|row| !row.is_prose()) && rows.iter().map(Row::filled).sum::<usize>() >= least;
        is_tiles || literal::opens(bare) || record::is_whole(bare)
    };
    let is_label = match role {
        Role::Goal => is_marked || !bare.starts_with(char::is_alphabetic),
        Role::Start | Role::Scramble if bare.is_empty() => true,
        // A lone `END` closes a list.
        Role::End if bare.is_empty() => is_marked || name.contains(' '),
        Role::Start | Role::End => holds_tiles(3) || Goal::named(bare).is_some() || count_directions(bare).is_some(),
        Role::Scramble => is_marked || holds_tiles(3),
        Role::Solution if bare.is_empty() => is_marked || !text.contains([',', ';', '\t']),
        // `Moves: 50` is a count.
        Role::Solution => is_marked && (whole_number(bare).is_none() || !name.eq_ignore_ascii_case("moves")),
        Role::Size | Role::Width | Role::Height => {
            bare.starts_with(|mark: char| mark.is_ascii_digit()) && !holds_tiles(4)
        }
        Role::Blank | Role::Metric => is_marked && !holds_tiles(4),
        _ => {
            is_marked
                && (holds_tiles(4) || count_directions(bare).is_some_and(|moves| moves > 2) && !names_no_moves(name))
        }
    };
    let is_heading = bare.is_empty() && (role.is_start() || role.is_goal());
    is_label.then(|| (Label { name: name.into(), role, is_heading }, value))
}
