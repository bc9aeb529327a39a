//! Moves in JSON or in a table with a header, rewritten as plain lines.

use crate::{
    Error, Notation, Result,
    io::{
        json::{self, Json},
        table::{self, Csv},
        tokens::{column_name, split_comment, whole_number},
    },
};
use itertools::Itertools;

const BLANK_MOVES: &str = "blank_moves";
const MOVES: [&str; 7] = ["solution", "moves", "path", "direction", "dir", "move", "action"];
const TILE: &str = "tile";
const REPEATS: [&str; 4] = ["count", "times", "repeat", "amount"];

/// The moves as lines, and the notation if the text states it. Gives `None` for a text that has no fields.
pub(super) fn lines(text: &str) -> Result<Option<(String, Option<Notation>)>> {
    let has_keys = text.contains('{');
    let values = match (has_keys || text.trim_start().starts_with('[')).then(|| json::document(text)).flatten() {
        Some(Ok(values)) => values,
        Some(Err(fault)) if has_keys => return Err(Error::input(format!("moves, line {}", fault.line), fault.cause)),
        _ => match table(text) {
            Some(rows) => rows?,
            None => return Ok(None),
        },
    };
    if values.iter().filter(|value| matches!(value.field(&[BLANK_MOVES]), Ok(Some(_)))).count() > 1 {
        return Err(Error::input("moves", "expected the answer for one board, and found several"));
    }
    let mut notation = None;
    let lines: std::result::Result<Vec<String>, String> =
        values.iter().map(|value| line(value, &mut notation)).collect();
    Ok(Some((lines.map_err(|cause| Error::input("moves", cause))?.join("\n"), notation)))
}

fn line(value: &Json, notation: &mut Option<Notation>) -> std::result::Result<String, String> {
    let Json::Object(_) = value else {
        let Some(items) = value.items() else { return value.scalar().ok_or("a move is null".into()) };
        let between = if items.iter().any(Json::is_nested) { "\n" } else { " " };
        return items.iter().map(|item| line(item, notation)).process_results(|mut lines| lines.join(between));
    };
    if let Some(moves) = value.field(&[BLANK_MOVES])? {
        *notation = Some(Notation::Blank);
        return line(moves, notation);
    }
    if let Some(name) = value.field(&["notation"])?.and_then(Json::scalar) {
        *notation = Some(name.trim().parse().map_err(|_| format!("the notation {name:?} is neither tile nor blank"))?);
    }
    // `"moves": 5` counts them, and `"move": 1` numbers one.
    let is_number = |value: &Json| value.scalar().and_then(|text| whole_number(&text)).is_some();
    let named: Vec<&Json> = MOVES.iter().map(|name| value.field(&[name])).flatten_ok().try_collect()?;
    let (tile, moves) = (value.field(&[TILE])?, named.iter().find(|value| !is_number(value)));
    let moves = match moves.or(named.first().filter(|_| tile.is_none())) {
        Some(moves) => line(moves, notation)?,
        None if tile.is_some() => String::new(),
        None => return Err("the JSON or the row holds no \"blank_moves\" or \"moves\"".into()),
    };
    let repeats = value.field(&REPEATS)?.and_then(Json::scalar).and_then(|count| whole_number(&count));
    let is_one_direction = moves.len() == 1 || ["up", "down", "left", "right"].contains(&moves.to_lowercase().as_str());
    let moves = repeats.filter(|_| is_one_direction).map_or(moves.clone(), |count| format!("{}{count}", &moves[..1]));
    Ok(tile.and_then(Json::scalar).into_iter().chain([moves]).join(" "))
}

/// The rows under a header that names a column of moves or tiles.
fn table(text: &str) -> Option<Result<Vec<Json>>> {
    let mut csv = Csv::default();
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    // A few lines of titles may come first.
    let (delimiter, names) = lines.by_ref().take(8).take_while(|line| line.len() < 1000).find_map(|line| {
        let delimiter = table::delimiter(line).filter(|_| !line.starts_with("# "))?;
        let names: Vec<String> = csv.line(line, delimiter).iter().map(|name| column_name(name)).collect();
        let is_known = |name: &String| MOVES.contains(&name.as_str()) || name == TILE || name == BLANK_MOVES;
        let is_value = |name: &String| whole_number(name).is_some() || super::count_directions(name).is_some();
        (names.iter().any(is_known) && !names.iter().any(is_value)).then_some((delimiter, names))
    })?;
    let mut rows = Vec::new();
    while let Some(line) = lines.next() {
        let is_comment =
            split_comment(line).0.is_empty() && (line.starts_with("# ") || !line.as_bytes().contains(&delimiter));
        if is_comment || line.chars().all(|mark| "-|:+ ".contains(mark)) {
            continue;
        }
        let Some(row) = csv.row(line, delimiter, || lines.next().map(String::from)) else {
            return Some(Err(Error::input("moves", "a quote in the table is never closed")));
        };
        if row.iter().skip(names.len()).any(|field| !field.is_empty()) {
            return Some(Err(Error::input(
                format!("moves, row {}", rows.len() + 1),
                "it has more fields than the header",
            )));
        }
        if row.iter().any(|field| !field.is_empty()) && !row.first().is_some_and(|label| table::is_total(label)) {
            let fields = names.iter().zip(row).filter(|(name, field)| !field.is_empty() || *name == BLANK_MOVES);
            rows.push(Json::Object(fields.map(|(name, field)| (name.clone(), Json::Text(field))).collect()));
        }
    }
    Some(Ok(rows))
}
