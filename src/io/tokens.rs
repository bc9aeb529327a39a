//! What the readers share within a line: comments, whole numbers, table fields, and quoting for messages.

/// What spreadsheets put in a cell in place of a number. Taken for a comment, it would leave an empty cell.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// What a list of moves may number with a `#`.
const NUMBERED: [&str; 9] = ["disk", "disc", "ring", "move", "step", "tile", "peg", "rod", "tower"];

/// A line's content, and its `#` or `//` comment. None starts inside a quoted field, unless that field opens the line.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    if !line.contains('#') && !line.contains("//") {
        return (line, "");
    }
    let (mut is_quoted, opening) = (false, line.len() - line.trim_start_matches([' ', '\t', '"']).len());
    for (at, mark) in line.match_indices(['"', '#', '/']) {
        let starts_comment = match mark {
            "#" => !is_in_value(&line[..at], &line[at..]),
            // Between numbers, two slashes end a row as one does.
            "/" => line[at..].starts_with("//") && (at == opening || !is_between_rows(&line[..at], &line[at + 2..])),
            _ => {
                is_quoted = !is_quoted;
                false
            }
        };
        if starts_comment && (!is_quoted || at == opening) {
            return if at == opening { ("", &line[at..]) } else { line.split_at(at) };
        }
    }
    (line, "")
}

/// Whether a `#` belongs to a value: a spreadsheet's error, the character `'#'`, or the number sign of `disc #1`.
fn is_in_value(before: &str, from_hash: &str) -> bool {
    let follows_noun = || {
        let noun = before.trim_end().rsplit(' ').next().unwrap_or_default();
        NUMBERED.iter().any(|known| known.eq_ignore_ascii_case(noun))
    };
    SPREADSHEET_ERRORS.iter().any(|name| from_hash.starts_with(name))
        || before.ends_with('\'') && from_hash.starts_with("#'")
        || from_hash[1..].starts_with(|mark: char| mark.is_ascii_digit()) && follows_noun()
}

fn is_between_rows(before: &str, after: &str) -> bool {
    let numbers = |text: &str| {
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        words.map(|word| (!word.contains(char::is_alphabetic)).then_some(1)).sum::<Option<usize>>()
    };
    let (row, next) = (before.rsplit("//").next().and_then(numbers), after.split(['/', '#']).next().and_then(numbers));
    row == next && row.is_some_and(|cells| cells > 1)
}

/// Reads `7`, and also `7.0` and `7E+00`, as spreadsheets and data frames write it.
pub(super) fn whole_number(token: &str) -> Option<u64> {
    token.parse().ok().or_else(|| {
        let value = token.parse::<f64>().ok().filter(|_| token.contains(['.', '+']))?;
        ((0.0..u64::MAX as f64).contains(&value) && value.fract() == 0.0).then_some(value as u64)
    })
}

/// A column's name or a JSON key in one spelling: `Lower Bound` is `lower_bound`.
pub(super) fn column_name(written: &str) -> String {
    written.trim().to_lowercase().replace([' ', '-'], "_")
}

/// `1 move`, `7 moves`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of a user's text, in quotes, for a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{:?}", format!("{}...", &text[..end])),
        None => format!("{text:?}"),
    }
}
