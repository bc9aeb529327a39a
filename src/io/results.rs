//! Benchmark results, as JSON Lines, a JSON array or CSV.

use super::{
    sheet::cell,
    text,
    tokens::{column_name, quoted, whole_number},
};
use crate::{Error, Result, Status, tiles::solve::Iteration};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::Path;

pub(crate) const VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 1 << 30;

/// How much is proved of a board in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum RowStatus {
    /// The solution is proved to be a shortest one.
    Optimal,
    /// The work is done, and gave a lower bound but no proof that any solution is shortest.
    Bounded,
    /// No sequence of moves reaches the goal.
    Unsolvable,
    /// A limit or a signal came first.
    Stopped,
    /// The board could not be read, or is past a limit.
    Invalid,
}

impl From<Status> for RowStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Optimal => Self::Optimal,
            Status::OptimalIfAdmissible | Status::Bounded => Self::Bounded,
            Status::Unsolvable => Self::Unsolvable,
            Status::Stopped(_) => Self::Stopped,
        }
    }
}

/// One board's result in a benchmark. docs/benchmarking.md defines the node counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BenchRow {
    /// The version of this layout. Fields may be added within a version.
    pub format_version: u32,
    /// The list's own id for the board, or else its number from 1.
    pub id: String,
    /// The board, as slash rows.
    pub board: String,
    /// The goal's tiles, or its name above 100 cells.
    pub goal: String,
    /// What `length` and `lower_bound` count.
    pub metric: String,
    /// How much is proved.
    pub status: RowStatus,
    /// The length of the best solution found.
    pub length: Option<u64>,
    /// No solution is shorter.
    pub lower_bound: u64,
    /// Nodes whose children were generated, in all.
    pub expanded: u64,
    /// Nodes whose estimate was computed, in all.
    pub generated: u64,
    /// The nodes of each iteration.
    pub iterations: Vec<Iteration>,
    /// The processor time of all threads.
    pub cpu_seconds: f64,
    /// The time by the clock. Tables are loaded before it starts.
    pub wall_seconds: f64,
    /// The process's peak resident memory so far.
    pub peak_memory_bytes: Option<u64>,
    /// The heuristic, such as `zero-aware 7-8 x2`.
    pub heuristic: String,
    /// Its files in the cache.
    pub tables: Vec<String>,
    /// Whether duplicate move sequences were rejected.
    pub duplicate_pruning: bool,
    /// The threads that searched.
    pub threads: usize,
    /// The version of optile.
    pub version: String,
    /// The processor's model.
    pub processor: Option<String>,
    /// The vector instructions in use.
    pub instructions: String,
    /// The machine's memory.
    pub installed_memory_bytes: Option<u64>,
    /// The operating system and the architecture.
    pub system: Option<String>,
    /// The time after which a board was to be given up.
    pub time_limit_seconds: Option<f64>,
    /// The nodes after which a board was to be given up.
    pub node_limit: Option<u64>,
    /// Whether any shortest solution would do, and not only the first in move order.
    #[serde(default)]
    pub any: bool,
    /// How many times the optimum a solution was allowed to be.
    pub weight: Option<f64>,
    /// The name of the graphics adapter that did any of the search, or else `cpu`.
    #[serde(default = "processor")]
    pub device: String,
}

fn processor() -> String {
    crate::Device::Cpu.to_string()
}

impl BenchRow {
    /// The columns of a table of these rows.
    pub const COLUMNS: &[&str] = &[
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
        "system",
        "time_limit_seconds",
        "node_limit",
        "any",
        "weight",
        "device",
    ];
}

/// The fields that say how a result was got.
pub(crate) const SETUP_COLUMNS: [&str; 14] = [
    "heuristic",
    "any",
    "weight",
    "duplicate_pruning",
    "time_limit_seconds",
    "node_limit",
    "threads",
    "device",
    "version",
    "processor",
    "instructions",
    "system",
    "installed_memory_bytes",
    "tables",
];

/// What a comparison needs of a row.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Measured {
    format_version: u32,
    pub board: String,
    pub goal: String,
    /// Single-tile, if it is left out.
    pub metric: Option<String>,
    pub status: RowStatus,
    pub length: Option<u64>,
    pub lower_bound: u64,
    pub expanded: u64,
    pub generated: u64,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// The text of each of [`SETUP_COLUMNS`], which is empty where the row has none.
    #[serde(skip)]
    pub setup: [String; SETUP_COLUMNS.len()],
}

const WHOLE_COLUMNS: [&str; 5] = ["format_version", "length", "lower_bound", "expanded", "generated"];
const TIME_COLUMNS: [&str; 2] = ["cpu_seconds", "wall_seconds"];

/// The rows of a result file in any form.
pub(crate) fn read(path: &Path) -> Result<Vec<Measured>> {
    parse(&path.display().to_string(), &text::read(path, MAX_FILE_BYTES)?)
}

pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<Measured>> {
    let (mut rest, mut rows) = (text, Ok(Vec::new()));
    // Whatever comes before the first object or the header is a title.
    for (skipped, line) in text.split_inclusive('\n').enumerate() {
        let start = line.trim();
        if start.starts_with('{') || start.starts_with("[{") || start == "[" {
            rows = json_rows(rest, skipped);
            break;
        }
        if let Some(delimiter) = header_delimiter(line) {
            rows = csv_rows(rest, skipped, delimiter);
            break;
        }
        rest = &rest[line.len()..];
    }
    match rows {
        Ok(rows) if rows.is_empty() => Err(Error::input(name, "it holds no results of `optile bench`, as JSON or CSV")),
        rows => rows.map_err(|(line, cause)| Error::input(format!("{name}, line {line}"), cause)),
    }
}

/// Rows, or the line and the cause of a fault.
type Rows = std::result::Result<Vec<Measured>, (usize, String)>;

/// Objects one after another, or arrays of them. The text starts after `skipped` lines of its file.
fn json_rows(text: &str, skipped: usize) -> Rows {
    let text: String = text.lines().flat_map(|line| [if line.starts_with('#') { "" } else { line }, "\n"]).collect();
    let (mut rows, mut line, mut counted) = (Vec::new(), skipped + 1, 0);
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    while let Some(value) = values.next() {
        let value = value.map_err(|cause| (skipped + cause.line(), format!("expected a JSON object: {cause}")))?;
        line += text[counted..values.byte_offset()].matches('\n').count();
        counted = values.byte_offset();
        let row = |value: Value| match value {
            Value::Object(fields) => Measured::from_fields(fields),
            other => Err(format!("expected a JSON object, found {}", quoted(&other.to_string()))),
        };
        if let Value::Array(items) = value {
            for (number, item) in (1..).zip(items) {
                rows.push(row(item).map_err(|cause| (line, format!("item {number} of the array: {cause}")))?);
            }
        } else {
            rows.push(row(value).map_err(|cause| (line, cause))?);
        }
    }
    Ok(rows)
}

fn csv_records(text: &str, delimiter: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    builder.from_reader(text.as_bytes()).into_records()
}

fn column_names(record: &csv::StringRecord) -> Vec<String> {
    let mut names: Vec<String> = record.iter().map(|name| column_name(name.trim_matches('"'))).collect();
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}

/// The mark between the columns, if this line is the header.
fn header_delimiter(line: &str) -> Option<u8> {
    let is_header = |names: Vec<String>| names.len() > 1 && names.iter().any(|name| name == "lower_bound");
    let splits = |&mark: &u8| csv_records(line, mark).flatten().any(|record| is_header(column_names(&record)));
    [b'\t', b';', b','].into_iter().find(splits).filter(|_| !line.starts_with('#'))
}

/// A header and its rows. The text starts after `skipped` lines of its file.
fn csv_rows(text: &str, skipped: usize, delimiter: u8) -> Rows {
    let (mut rows, mut names) = (Vec::new(), Vec::new());
    for record in csv_records(text, delimiter) {
        let record = record.map_err(|cause| (skipped + 1, cause.to_string()))?;
        let line = skipped + record.position().map_or(1, |position| position.line() as usize);
        let filled = record.iter().filter(|cell| !cell.is_empty()).count();
        if filled == 0 || record[0].starts_with('#') && 2 * filled < names.len() {
            continue;
        }
        // Files that were joined end to end repeat their header.
        if names.is_empty() || column_names(&record).get(..names.len().min(4)) == names.get(..names.len().min(4)) {
            names = column_names(&record);
            continue;
        }
        if record.len() < names.len() || record.iter().skip(names.len()).any(|cell| !cell.is_empty()) {
            return Err((line, format!("expected {} fields, found {}", names.len(), record.len())));
        }
        let cells = record.iter().map(|cell| Value::from(cell.trim_matches(['"', '\''])));
        rows.push(Measured::from_fields(names.iter().cloned().zip(cells).collect()).map_err(|cause| (line, cause))?);
    }
    Ok(rows)
}

fn setup(fields: &Map<String, Value>) -> [String; SETUP_COLUMNS.len()] {
    SETUP_COLUMNS.map(|name| fields.get(name).map(cell).unwrap_or_default())
}

impl From<&BenchRow> for Measured {
    fn from(row: &BenchRow) -> Self {
        let &BenchRow { format_version, status, length, lower_bound, expanded, generated, .. } = row;
        Self {
            format_version,
            board: row.board.clone(),
            goal: row.goal.clone(),
            metric: Some(row.metric.clone()),
            status,
            length,
            lower_bound,
            expanded,
            generated,
            cpu_seconds: row.cpu_seconds,
            wall_seconds: row.wall_seconds,
            setup: serde_json::to_value(row).unwrap_or_default().as_object().map(setup).unwrap_or_default(),
        }
    }
}

impl Measured {
    /// Numbers may be spelled as a spreadsheet saves them.
    fn from_fields(mut fields: Map<String, Value>) -> std::result::Result<Self, String> {
        for (name, value) in &mut fields {
            let (name, text) = (name.as_str(), cell(value));
            if name == "status" {
                let status = text.trim().parse::<RowStatus>().ok().filter(|&status| status != RowStatus::Invalid);
                *value = status.ok_or_else(|| format!("{} is not a status", quoted(&text)))?.to_string().into();
            } else if TIME_COLUMNS.contains(&name) || WHOLE_COLUMNS.contains(&name) {
                let seconds =
                    || text.replace(',', ".").parse::<f64>().ok().filter(|time| (0.0..f64::INFINITY).contains(time));
                let number = match text.as_str() {
                    "" | "null" if name == "length" => Some(Value::Null),
                    _ if TIME_COLUMNS.contains(&name) => seconds().map(Value::from),
                    _ => whole_number(&text).map(Value::from),
                };
                *value = number.ok_or_else(|| format!("expected a number as {name}, found {}", quoted(&text)))?;
            }
        }
        let setup = setup(&fields);
        let row: Self = serde_json::from_value(fields.into()).map_err(|cause| cause.to_string())?;
        if row.format_version != VERSION {
            return Err(format!("it has format version {}, and this optile reads {VERSION}", row.format_version));
        }
        Ok(Self { setup, ..row })
    }

    /// Whether the run ended with a solution of the kind that it was asked for.
    pub(crate) fn is_solved(&self) -> bool {
        self.status == RowStatus::Optimal || self.status == RowStatus::Bounded && self.length.is_some()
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
        let sound = "1.0;\"1 2\n0 3\";last;Optimal;1;1;1.5E+11;7;0,25;0.5";
        let row = read(sound).unwrap().remove(0);
        assert_eq!((row.status, row.length, row.expanded), (RowStatus::Optimal, Some(1), 150_000_000_000));
        assert_eq!((row.cpu_seconds, row.wall_seconds), (0.25, 0.5));
        assert_eq!(read(&format!("{sound}\n# a note\n;;;\n{HEADER}\n{sound}")).unwrap().len(), 2);
        for (row, fault) in [
            ("1;1 2/0 3;last;optimal;1;1;#N/A;7;0;0", "file, line 3: expected a number as expanded, found \"#N/A\""),
            ("1;1 2/0 3;last;optimal;1;1;2;7;-1;0", "file, line 3: expected a number as cpu_seconds, found \"-1\""),
            ("1;1 2/0 3;last;optimal;1;1", "file, line 3: expected 10 fields, found 6"),
        ] {
            assert_eq!(read(row).err().as_deref(), Some(fault));
        }
    }
}
