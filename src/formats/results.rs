//! Benchmark results, as JSON Lines or CSV.

use super::text;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

pub(crate) const VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 4 << 30;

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

const CSV_COLUMNS: [&str; 21] = [
    "format_version",
    "id",
    "board",
    "goal",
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
    pub status: String,
    pub length: Option<u64>,
    pub lower_bound: u64,
    pub expanded: u64,
    pub generated: u64,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
}

/// The rows of a result file in either form.
pub(crate) fn read(path: &Path) -> Result<Vec<Measured>> {
    let text = text::read(path, MAX_FILE_BYTES)?;
    let fault = |line: usize, cause: String| Error::input(format!("{}, line {line}", path.display()), cause);
    let is_data = |line: &&str| !line.trim_matches([' ', '\t', ',', ';']).is_empty() && !line.starts_with('#');
    let lines = (1..).zip(text.lines()).filter(|(_, line)| is_data(line));
    let rows: Vec<(usize, Measured)> =
        if lines.clone().next().is_some_and(|(_, line)| line.trim_start().starts_with('{')) {
            let row = |(number, line)| {
                Ok((number, serde_json::from_str(line).map_err(|cause| fault(number, cause.to_string()))?))
            };
            lines.map(row).collect::<Result<_>>()?
        } else {
            let (numbers, table): (Vec<usize>, Vec<&str>) =
                lines.skip_while(|(_, line)| !line.contains("lower_bound")).unzip();
            let delimiter =
                table.first().and_then(|header| header.bytes().find(|byte| b",;\t".contains(byte))).unwrap_or(b',');
            let table = table.join("\n");
            let reader =
                csv::ReaderBuilder::new().delimiter(delimiter).trim(csv::Trim::All).from_reader(table.as_bytes());
            let row = |(&number, row): (&usize, csv::Result<Measured>)| {
                Ok((number, row.map_err(|cause| fault(number, cause.to_string()))?))
            };
            numbers.iter().skip(1).zip(reader.into_deserialize()).map(row).collect::<Result<_>>()?
        };
    if rows.is_empty() {
        return Err(Error::input(path.display(), "it holds no results of `optile bench`"));
    }
    for (line, row) in &rows {
        if row.format_version != VERSION {
            return Err(fault(
                *line,
                format!("it has format version {}, and this optile reads {VERSION}", row.format_version),
            ));
        } else if !["optimal", "bounded", "unsolvable", "stopped"].contains(&row.status.as_str()) {
            return Err(fault(*line, format!("{:?} is not a status", row.status)));
        } else if !(row.cpu_seconds + row.wall_seconds).is_finite() {
            return Err(fault(*line, "a time is not a number".into()));
        }
    }
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}
