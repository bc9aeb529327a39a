//! Nested lists as programs print or declare them: `array([[1, 2], [3, 0]])`, `{{1,2},{3,0}}`, `((1 2) (3 0))`.

use super::row::{self, Cell};
use crate::io::{json::Json, tokens::whole_number};
use itertools::Itertools;

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
const MAX_DEPTH: usize = 8;

/// Whether a text starts with a bracket, or with a call such as `np.array(`.
pub(super) fn opens(text: &str) -> bool {
    let text = text.trim_start();
    let name = |mark: char| mark.is_alphabetic() || "._!".contains(mark);
    text.strip_prefix("new ").unwrap_or(text).trim_start_matches(name).starts_with(OPENING)
}

/// How many more brackets a text opens than it closes.
pub(super) fn unclosed(text: &str) -> isize {
    text.matches(OPENING).count() as isize - text.matches(CLOSING).count() as isize
}

/// The lists in a text, or `None` if its brackets do not match or it has named parts.
pub(super) fn parse(text: &str) -> Option<Json> {
    let mut open = vec![Vec::new()];
    let text = text.trim_start();
    for piece in text.strip_prefix("new ").unwrap_or(text).split_inclusive([OPENING, CLOSING].concat().as_slice()) {
        let (mut inside, opens) = (piece.trim_end_matches(OPENING).trim_end_matches(CLOSING), piece.ends_with(OPENING));
        if opens && inside.trim_end().ends_with(['=', ':']) {
            return None;
        }
        if opens {
            inside = inside.trim_end_matches(|mark: char| mark.is_alphabetic() || "._!".contains(mark));
        }
        let is_argument = |part: &&str| part.contains('=');
        let inside = inside.split(',').filter(|part| !is_argument(part)).join(",");
        let rows = row::split(inside.trim_matches([' ', '\t', ',', ';']), 0);
        let is_one_row = rows.len() == 1;
        for row in rows {
            let cells = row.cells.into_iter().map(|cell| match cell {
                Cell::Number(number) => Json::Whole(number),
                Cell::Empty => Json::Null,
                other => Json::Text(other.to_string()),
            });
            // MATLAB ends a row with a semicolon.
            if is_one_row { open.last_mut()?.extend(cells) } else { open.last_mut()?.push(Json::List(cells.collect())) }
        }
        if opens {
            open.push(Vec::new());
        } else if piece.ends_with(CLOSING) {
            let list = open.pop()?;
            open.last_mut()?.extend((!list.is_empty()).then(|| unwrapped(list)));
        }
        if open.len() > MAX_DEPTH {
            return None;
        }
    }
    open.into_iter().exactly_one().ok().map(unwrapped)
}

fn unwrapped(mut list: Vec<Json>) -> Json {
    if matches!(list[..], [Json::List(_)]) { list.remove(0) } else { Json::List(list) }
}

/// A value as one line of rows: `[[1,2],[3,0]]` is `1,2/3,0`.
pub(super) fn as_line(value: &Json) -> String {
    let is_row = |item: &Json| match item {
        Json::Text(text) => whole_number(text).is_none() && text.trim().contains([' ', ',']),
        other => other.is_nested(),
    };
    match value {
        Json::Null => "0".into(),
        Json::Whole(number) => number.to_string(),
        Json::Text(text) if text.trim().is_empty() => "0".into(),
        Json::Text(text) => text.trim().into(),
        Json::Object(_) => "{...}".into(),
        Json::List(items) => {
            // `["123", "056", "478"]`
            let is_packed =
                |item: &Json| matches!(item, Json::Text(text) if text.len() == items.len() && !text.contains('.'));
            let has_rows = items.iter().all(is_row) || (3..=6).contains(&items.len()) && items.iter().all(is_packed);
            items.iter().map(as_line).join(if has_rows { "/" } else { "," })
        }
    }
}
