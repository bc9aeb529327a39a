//! Boards that come with named fields: JSON objects and lists, tables with a header, and `name: board`.

use super::{Goal, ListedBoard, assemble, row};
use crate::{
    Board, Size,
    io::tokens::{self, column_name, quoted, whole_number},
};
use serde_json::Value;

/// The names of the field that holds the tiles, the likeliest first.
const BOARD_NAMES: [&str; 8] = ["board", "tiles", "puzzle", "start", "state", "initial", "grid", "scramble"];
const ID_NAMES: [&str; 2] = ["id", "name"];
/// JSON other than a bare board is held in memory whole.
const MAX_JSON_BYTES: usize = 64 << 20;

/// One board's fields, as text.
#[derive(Default)]
pub(super) struct Record {
    board: String,
    id: Option<String>,
    goal: Option<String>,
    size: Option<String>,
    length: Option<String>,
}

impl Record {
    fn from_fields(board: String, field: impl Fn(&str) -> Option<String>) -> Self {
        let size = field("width").zip(field("height")).map(|(width, height)| format!("{width}x{height}"));
        let id = ID_NAMES.into_iter().find_map(&field);
        Self { board, id, goal: field("goal"), size: size.or_else(|| field("size")), length: field("length") }
    }

    fn from_json(value: &Value) -> Self {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let Some(object) = value.as_object() else { return Self { board: text(value), ..Self::default() } };
        let field = |name: &str| {
            object
                .iter()
                .find(|(key, value)| column_name(key) == name && !value.is_null())
                .map(|(_, value)| text(value))
        };
        Self::from_fields(BOARD_NAMES.into_iter().find_map(field).unwrap_or_default(), field)
    }

    /// The board must have the size `wanted`. Otherwise `usual` shapes a flat list that states no size.
    pub(super) fn listed(self, wanted: Option<Size>, usual: Option<Size>) -> Result<ListedBoard, String> {
        let stated = self.size.and_then(|size| size.parse().ok());
        let board = one_board(&self.board, wanted.or(stated), usual)?;
        let goal = self.goal.map(|text| match Goal::named(&text) {
            Some(goal) => Ok(goal),
            None => one_board(&text, Some(board.size()), None).map(|goal| Goal::Given(goal.into())),
        });
        let goal = goal.transpose().map_err(|cause| format!("in the goal, {cause}"))?;
        Ok(ListedBoard { board, id: self.id, goal, length: self.length.and_then(|length| whole_number(&length)) })
    }
}

fn one_board(text: &str, wanted: Option<Size>, usual: Option<Size>) -> Result<Board, String> {
    let mut rows = row::split(text, 0);
    row::unpack_rows(&mut rows, text, wanted.or(usual));
    if rows.iter().all(|row| row.filled() == 0) {
        return Err("expected the tiles in a field named \"board\" or \"tiles\"".into());
    }
    let size = wanted.or(usual.filter(|_| rows.len() == 1));
    assemble::board(rows, size).map_err(|(_, cause)| cause)
}

/// The records on a line, if it is written in one of these forms.
pub(super) fn parse(text: &str, columns: Option<&Columns>) -> Option<Result<Vec<Record>, String>> {
    let text = text.trim_matches(' ');
    if text.starts_with(['[', '{']) {
        return json(text);
    }
    let labelled = || {
        let (label, board) = split_label(text)?;
        let rows = row::split(board, 0);
        let is_board = (rows.len() > 1 || board.starts_with('[')) && rows.iter().all(|row| !row.is_prose());
        let is_board = is_board && rows.iter().map(row::Row::filled).sum::<usize>() >= 4;
        is_board.then(|| Record { board: board.into(), id: Some(label.into()), ..Record::default() })
    };
    Some(Ok(vec![columns.and_then(|columns| columns.record(text)).or_else(labelled)?]))
}

/// The two parts of `name: value` or `name = value`. A goal is no board, whatever follows it.
pub(super) fn split_label(text: &str) -> Option<(&str, &str)> {
    let (label, value) = text.split_once([':', '='])?;
    let is_goal = ["goal", "target"].iter().any(|word| label.to_lowercase().contains(word));
    (!is_goal && !label.trim().is_empty() && !label.contains(['/', ',', ';'])).then(|| (label.trim(), value.trim()))
}

/// Gives `None` for the brackets of a single board.
fn json(text: &str) -> Option<Result<Vec<Record>, String>> {
    let has_keys = text.contains('{') && text.contains(':');
    let parsed = match text.len() {
        ..=MAX_JSON_BYTES => {
            serde_json::from_str(text).map_err(|cause| format!("{} is not JSON: {cause}", quoted(text)))
        }
        _ => Err(format!("this JSON is past the limit of {} MiB; write a board a line", MAX_JSON_BYTES >> 20)),
    };
    let value: Value = match parsed {
        Ok(value) => value,
        Err(cause) => return has_keys.then_some(Err(cause)),
    };
    let Some(list) = value.get("boards").unwrap_or(&value).as_array() else {
        return Some(Ok(vec![Record::from_json(&value)]));
    };
    // Two rows of one board cannot both hold every tile.
    let is_whole = |item: &Value| {
        let text = Record::from_json(item).board;
        let mut rows = row::split(&text, 0);
        row::unpack_rows(&mut rows, &text, None);
        let tiles: Vec<u64> = rows.iter().flat_map(row::Row::numbers).collect();
        rows.len() > 1 || tiles.len() > 3 && assemble::first_stray(&tiles).is_none()
    };
    let is_list = has_keys || list.first()?[0].is_array() || list.iter().filter(|item| is_whole(item)).nth(1).is_some();
    (is_list && !list.is_empty()).then(|| Ok(list.iter().map(Record::from_json).collect()))
}

/// A header that says where the tiles are.
pub(super) struct Columns {
    delimiter: u8,
    names: Vec<String>,
    /// One column for the whole board, or one for each cell.
    tiles: Vec<usize>,
}

impl Columns {
    pub(super) fn of_header(text: &str) -> Option<Self> {
        let delimiter = tokens::delimiter(text)?;
        let names: Vec<String> = tokens::fields(text, delimiter).iter().map(|name| column_name(name)).collect();
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        let tiles = BOARD_NAMES.into_iter().find_map(find).map(|column| vec![column]);
        // Without an id or a length, numbered columns may as well head a grid.
        let numbered = Some(numbered_columns(&names)).filter(|cells| cells.len() >= 6);
        let tiles = numbered.filter(|_| find("id").or(find("length")).is_some()).or(tiles)?;
        Some(Self { delimiter, names, tiles })
    }

    fn record(&self, text: &str) -> Option<Record> {
        let fields = tokens::fields(text, self.delimiter);
        if fields.iter().skip(self.names.len()).any(|field| !field.is_empty()) {
            return None;
        }
        let tiles: Vec<&str> =
            self.tiles.iter().map(|&at| fields.get(at).map(String::as_str)).collect::<Option<_>>()?;
        let field = |name: &str| {
            fields.get(self.names.iter().position(|known| known == name)?).filter(|field| !field.is_empty()).cloned()
        };
        // Under a title such as `Puzzle,,` the column holds single tiles.
        let board = tiles.join(",");
        let is_board = board.chars().filter(char::is_ascii_digit).count() >= 3;
        let is_tile = whole_number(&board).is_some_and(|number| number < 10_000);
        (is_board && !is_tile).then(|| Record::from_fields(board, field))
    }
}

/// The columns whose names end in a number. Those such as `t1`, `t2` come in the order of their numbers.
fn numbered_columns(names: &[String]) -> Vec<usize> {
    let parts = |at: usize| names[at].split_at(names[at].trim_end_matches(|mark: char| mark.is_ascii_digit()).len());
    let mut columns: Vec<usize> = (0..names.len()).filter(|&at| !parts(at).1.is_empty()).collect();
    if columns.windows(2).all(|pair| parts(pair[0]).0 == parts(pair[1]).0) {
        columns.sort_by_key(|&at| whole_number(parts(at).1));
    }
    columns
}
