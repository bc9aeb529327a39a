//! Rows of results as JSON, CSV or an HTML table, written one at a time. Any text in them stays text.
//!
//! ```
//! use optile::io::sheet::{Format, Sheet};
//!
//! let (mut sheet, mut csv) = (Sheet::new(Format::Csv, "Answers", &["id", "length"]), Vec::new());
//! sheet.write(&mut csv, &serde_json::json!({ "id": "=1+1", "length": 52 }))?;
//! sheet.finish(&mut csv)?;
//! assert_eq!(csv, b"id,length\n'=1+1,52\n");
//! # Ok::<(), std::io::Error>(())
//! ```

use super::render::escape;
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use std::{
    io::{self, Write},
    path::Path,
};

const STYLE: &str = "body{font-family:sans-serif}table{border-collapse:collapse}\
    th,td{border:1px solid #ccc;padding:2px 8px;text-align:left}th{position:sticky;top:0;background:#eee}";

/// How rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One JSON object a line.
    JsonLines,
    /// One JSON array of objects.
    Json,
    /// A header, then a record for each row. Text that a spreadsheet would run as a formula gets a leading `'`.
    Csv,
    /// A page with one table.
    Html,
}

impl Format {
    /// The format that a file's name asks for, in any letter case: `.jsonl`, `.ndjson`, `.json`, `.csv`, `.html` or `.htm`.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// Writes rows that serialise as objects.
#[derive(Clone, Debug)]
pub struct Sheet {
    format: Format,
    title: String,
    columns: Vec<String>,
    is_begun: bool,
}

impl Sheet {
    /// `columns` names the fields that CSV and HTML show. JSON has every field. Only HTML shows the title.
    pub fn new(format: Format, title: &str, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|&name| name.into()).collect();
        Self { format, title: title.into(), columns, is_begun: false }
    }

    /// Writes a row, after the header if it is the first. In a cell, a list's items are set apart by spaces.
    ///
    /// # Errors
    /// Those of `out`, and of the row's serialisation.
    pub fn write(&mut self, out: &mut impl Write, row: &impl Serialize) -> io::Result<()> {
        let is_first = self.begin(out)?;
        match self.format {
            Format::JsonLines => {
                serde_json::to_writer(&mut *out, row)?;
                out.write_all(b"\n")
            }
            Format::Json => {
                out.write_all(if is_first { b"\n" } else { b",\n" })?;
                Ok(serde_json::to_writer(out, row)?)
            }
            Format::Csv => {
                let fields = serde_json::to_value(row)?;
                write_record(out, self.columns.iter().map(|name| csv_cell(&fields[name])))
            }
            Format::Html => {
                let fields = serde_json::to_value(row)?;
                let cells = self.columns.iter().map(|name| escape(&cell(&fields[name])));
                writeln!(out, "<tr><td>{}</td></tr>", cells.format("</td><td>"))
            }
        }
    }

    /// Ends the document.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        self.begin(out)?;
        match self.format {
            Format::JsonLines | Format::Csv => Ok(()),
            Format::Json => writeln!(out, "\n]"),
            Format::Html => writeln!(out, "</tbody>\n</table>\n</body>\n</html>"),
        }
    }

    /// Writes what comes before the first row, and says whether it had to.
    fn begin(&mut self, out: &mut impl Write) -> io::Result<bool> {
        if std::mem::replace(&mut self.is_begun, true) {
            return Ok(false);
        }
        match self.format {
            Format::JsonLines => {}
            Format::Json => write!(out, "[")?,
            Format::Csv => write_record(out, self.columns.iter().cloned())?,
            Format::Html => {
                let (title, names) = (escape(&self.title), self.columns.iter().map(|name| escape(name)));
                writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head><meta charset=\"utf-8\">")?;
                writeln!(out, "<title>{title}</title><style>{STYLE}</style></head>\n<body>\n<h1>{title}</h1>")?;
                writeln!(out, "<table>\n<thead><tr><th>{}</th></tr></thead>\n<tbody>", names.format("</th><th>"))?;
            }
        }
        Ok(true)
    }
}

/// A value as plain text. An object is its values with colons between, in the order of their names.
pub(crate) fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).join(" "),
        Value::Object(fields) => fields.iter().sorted_by_key(|field| field.0).map(|field| cell(field.1)).join(":"),
        other => other.to_string(),
    }
}

fn csv_cell(value: &Value) -> String {
    let text = cell(value);
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !value.is_number() { format!("'{text}") } else { text }
}

fn write_record(out: &mut impl Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    // Straight to `out`, the CSV writer would flush it after each record.
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells)?;
    out.write_all(&writer.into_inner().map_err(|cause| cause.into_error())?)
}
