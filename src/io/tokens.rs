//! What the readers share within a line: comments, whole numbers, table fields, and quoting for messages.

/// What spreadsheets put in a cell in place of a number. Taken for a comment, it would leave an empty cell.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// A line's content, and its `#` comment. A `#` inside a quoted field starts none, unless that field opens the line.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    if !line.contains('#') {
        return (line, "");
    }
    let (mut is_quoted, opening) = (false, line.len() - line.trim_start_matches([' ', '"']).len());
    for (at, mark) in line.match_indices(['"', '#']) {
        if mark == "\"" {
            is_quoted = !is_quoted;
        } else if (!is_quoted || at == opening) && !SPREADSHEET_ERRORS.iter().any(|name| line[at..].starts_with(name)) {
            return if at == opening { ("", &line[at..]) } else { line.split_at(at) };
        }
    }
    (line, "")
}

/// Reads `7`, and also `7.0` and `7E+00`, as spreadsheets and data frames write it.
pub(super) fn whole_number(token: &str) -> Option<u64> {
    token.parse().ok().or_else(|| {
        let value = token.parse::<f64>().ok().filter(|_| token.contains(['.', '+']))?;
        ((0.0..u64::MAX as f64).contains(&value) && value.fract() == 0.0).then_some(value as u64)
    })
}

/// The mark between the columns of a table's header.
pub(super) fn delimiter(header: &str) -> Option<u8> {
    [b'\t', b';', b','].into_iter().find(|mark| header.as_bytes().contains(mark))
}

/// A table row's fields, unquoted and trimmed.
pub(super) fn fields(line: &str, delimiter: u8) -> Vec<String> {
    let tidy = |field: &str| field.trim().trim_matches(['"', '\'']).to_owned();
    if !line.contains('"') {
        return line.split(char::from(delimiter)).map(tidy).collect();
    }
    let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(line.as_bytes());
    reader.records().flatten().flat_map(|record| record.iter().map(tidy).collect::<Vec<_>>()).collect()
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
