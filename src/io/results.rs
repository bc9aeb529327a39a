//! Benchmark results, as JSON Lines or CSV.

use super::{
    text,
    tokens::{self, column_name, quoted, whole_number},
};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::Path;

pub(crate) const VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 1 << 30;

#[derive(Serialize, Deserialize)]
pub(crate) struct IterationRow {
    pub bound: u32,
    pub expanded: u64,
    pub generated: u64,
}

/// One board's result. docs/benchmarking.md defines the fields.
#[derive(Serialize, Deserialize)]
pub(crate) struct Row {
    pub format_version: u32,
    pub id: String,
    pub board: String,
    pub goal: String,
    pub metric: String,
    pub status: String,
    pub length: Option<u64>,
    pub lower_bound: u64,
    pub expanded: u64,
    pub generated: u64,
    pub iterations: Vec<IterationRow>,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_memory_bytes: Option<u64>,
    pub heuristic: String,
    pub tables: Vec<String>,
    pub duplicate_pruning: bool,
    pub threads: usize,
    pub version: String,
    pub processor: Option<String>,
    pub instructions: String,
    pub installed_memory_bytes: Option<u64>,
}

const CSV_COLUMNS: [&str; 22] = [
    "format_version",
    "id",
    "board",
    "goal",
    "metric",
    "status",
    "length",
    "lower_bound",
    "expanded",
    "generated",
    "iterations",
    "cpu_seconds",
    "wall_seconds",
    "peak_memory_bytes",
    "heuristic",
    "tables",
    "duplicate_pruning",
    "threads",
    "version",
    "processor",
    "instructions",
    "installed_memory_bytes",
];

pub(crate) fn csv_header() -> Vec<u8> {
    csv_line(CSV_COLUMNS.map(String::from))
}

impl Row {
    pub(crate) fn csv(&self) -> Vec<u8> {
        let fields = serde_json::to_value(self).unwrap_or_default();
        let iteration = |row: &IterationRow| format!("{}:{}:{}", row.bound, row.expanded, row.generated);
        csv_line(CSV_COLUMNS.map(|column| match (column, &fields[column]) {
            ("iterations", _) => self.iterations.iter().map(iteration).collect::<Vec<_>>().join(" "),
            ("tables", _) => self.tables.join(" "),
            (_, Value::Null) => String::new(),
            // A spreadsheet would run such a cell as a formula.
            (_, Value::String(text)) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
            (_, Value::String(text)) => text.clone(),
            (_, other) => other.to_string(),
        }))
    }
}

fn csv_line(fields: impl IntoIterator<Item = String>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok()).expect("writing to memory does not fail")
}

/// What a comparison needs of a row.
#[derive(Deserialize)]
pub(crate) struct Measured {
    format_version: u32,
    pub board: String,
    pub goal: String,
    /// Single-tile, if it is left out.
    pub metric: Option<String>,
    pub status: String,
    pub length: Option<u64>,
    pub lower_bound: u64,
    pub expanded: u64,
    pub generated: u64,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
}

const WHOLE_COLUMNS: [&str; 5] = ["format_version", "length", "lower_bound", "expanded", "generated"];
const TIME_COLUMNS: [&str; 2] = ["cpu_seconds", "wall_seconds"];

/// The rows of a result file in either form.
pub(crate) fn read(path: &Path) -> Result<Vec<Measured>> {
    parse(&path.display().to_string(), &text::read(path, MAX_FILE_BYTES)?)
}

pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<Measured>> {
    let is_data = |line: &str| !line.trim_matches([' ', '\t', ',', ';']).is_empty() && !line.starts_with('#');
    let (mut rows, mut header): (_, Option<(u8, Vec<String>)>) = (Vec::new(), None);
    let mut lines = (1..).zip(text.lines());
    while let Some((number, line)) = lines.find(|(_, line)| is_data(line)) {
        let fault = |cause: String| Error::input(format!("{name}, line {number}"), cause);
        let fields: Map<String, Value> = if line.trim_start().starts_with('{') {
            serde_json::from_str(line).map_err(|cause| fault(format!("expected a JSON object a line: {cause}")))?
        } else if let Some((delimiter, names)) = &header {
            // A quoted field may hold a line break.
            let (mut record, mut quotes) = (line.to_owned(), line.matches('"').count());
            while quotes % 2 == 1
                && let Some((_, more)) = lines.next()
            {
                quotes += more.matches('"').count();
                record.extend(["\n", more]);
            }
            let cells = tokens::fields(&record, *delimiter);
            if cells.len() < names.len() || cells[names.len()..].iter().any(|cell| !cell.is_empty()) {
                return Err(fault(format!("expected {} fields, found {}", names.len(), cells.len())));
            }
            names.iter().cloned().zip(cells.into_iter().map(Value::String)).collect()
        } else if rows.is_empty() {
            // Whatever comes before the header is a title.
            header = columns(line);
            continue;
        } else {
            return Err(fault(format!("expected a JSON object, found {}", quoted(line))));
        };
        rows.push(Measured::from_fields(fields).map_err(fault)?);
    }
    if rows.is_empty() {
        return Err(Error::input(name, "it holds no results of `optile bench`, as JSON Lines or CSV"));
    }
    Ok(rows)
}

/// The delimiter and the columns' names, if this is the header.
fn columns(line: &str) -> Option<(u8, Vec<String>)> {
    let delimiter = tokens::delimiter(line)?;
    let mut names: Vec<String> = tokens::fields(line, delimiter).iter().map(|name| column_name(name)).collect();
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names.iter().any(|name| name == "lower_bound").then_some((delimiter, names))
}

impl Measured {
    /// Numbers may be spelled as a spreadsheet saves them.
    fn from_fields(mut fields: Map<String, Value>) -> std::result::Result<Self, String> {
        for (name, value) in &mut fields {
            let is_time = TIME_COLUMNS.contains(&name.as_str());
            if !is_time && !WHOLE_COLUMNS.contains(&name.as_str()) {
                continue;
            }
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            let seconds =
                || text.replace(',', ".").parse::<f64>().ok().filter(|time| (0.0..f64::INFINITY).contains(time));
            let number = match text.as_str() {
                "" | "null" if name == "length" => Some(Value::Null),
                _ if is_time => seconds().map(Value::from),
                _ => whole_number(&text).map(Value::from),
            };
            *value = number.ok_or_else(|| format!("expected a number as {name}, found {}", quoted(&text)))?;
        }
        let mut row: Self = serde_json::from_value(fields.into()).map_err(|cause| cause.to_string())?;
        row.status = row.status.trim().to_lowercase();
        if row.format_version != VERSION {
            Err(format!("it has format version {}, and this optile reads {VERSION}", row.format_version))
        } else if !["optimal", "bounded", "unsolvable", "stopped"].contains(&row.status.as_str()) {
            Err(format!("{} is not a status", quoted(&row.status)))
        } else {
            Ok(row)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str =
        "Format Version;Board;Goal;Status;Length;Lower Bound;Expanded;Generated;CPU seconds;Wall seconds";

    #[test]
    fn a_spreadsheets_copy_reads_the_same_and_a_fault_names_its_column() {
        let read = |row: &str| parse("file", &format!("Results\n{HEADER}\n{row}\n")).map_err(|fault| fault.to_string());
        let row = read("1.0;\"1 2\n0 3\";last;Optimal;1;1;1.5E+11;7;0,25;0.5").unwrap().remove(0);
        assert_eq!((row.status.as_str(), row.length, row.expanded), ("optimal", Some(1), 150_000_000_000));
        assert_eq!((row.cpu_seconds, row.wall_seconds), (0.25, 0.5));
        for (row, fault) in [
            ("1;1 2/0 3;last;optimal;1;1;#N/A;7;0;0", "file, line 3: expected a number as expanded, found \"#N/A\""),
            ("1;1 2/0 3;last;optimal;1;1;2;7;-1;0", "file, line 3: expected a number as cpu_seconds, found \"-1\""),
            ("1;1 2/0 3;last;optimal;1;1", "file, line 3: expected 10 fields, found 6"),
        ] {
            assert_eq!(read(row).err().as_deref(), Some(fault));
        }
    }
}
