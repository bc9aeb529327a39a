//! A comparison as a table for a terminal, a web page, a spreadsheet or a paper.

use super::{Comparison, Measure, Pairing, RunSummary, shown_id};
use crate::io::{
    results::SETUP_COLUMNS,
    sheet::{Format, Sheet},
};
use itertools::Itertools;
use serde_json::{Value, json};
use std::path::Path;
use strum::VariantArray;

/// How a [`Comparison`] is written. As text, it is `text`, `markdown`, `csv`, `latex`, `html` or `json`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum TableFormat {
    /// Aligned columns.
    #[default]
    Text,
    /// A table in GitHub's Markdown.
    Markdown,
    /// A record for each run, with every figure in full and the whole setup.
    Csv,
    /// A `tabular` that needs no package.
    Latex,
    /// A page with the columns of the CSV.
    Html,
    /// One object, on one line.
    Json,
}

impl TableFormat {
    /// The format that a file's name asks for: `.md`, `.csv`, `.tex`, `.html` or `.json`.
    pub fn of_path(path: &Path) -> Option<Self> {
        match (Format::of_path(path), path.extension()?.to_str()?.to_ascii_lowercase().as_str()) {
            (Some(Format::Csv), _) => Some(Self::Csv),
            (Some(Format::Html), _) => Some(Self::Html),
            (Some(Format::Json | Format::JsonLines), _) => Some(Self::Json),
            (None, "md" | "markdown") => Some(Self::Markdown),
            (None, "tex") => Some(Self::Latex),
            (None, _) => None,
        }
    }
}

const HEADINGS: [&str; 11] = [
    "Run",
    "Solved",
    "Mean length",
    "Mean nodes",
    "Median nodes",
    "Total nodes",
    "Mean s",
    "Median s",
    "Total s",
    "Node ratio",
    "Time ratio",
];
/// The last of the headings, which a single run does without.
const RATIO_COLUMNS: usize = 2;

impl Comparison {
    /// A row for each run, and below them each run's setup and any conflicts. It ends with a line feed.
    pub fn table(&self, format: TableFormat) -> String {
        let lines = match format {
            TableFormat::Csv => return self.sheet(Format::Csv),
            TableFormat::Html => return self.sheet(Format::Html),
            TableFormat::Json => vec![json!(self).to_string()],
            TableFormat::Text => self.text(),
            TableFormat::Markdown => self.markdown(),
            TableFormat::Latex => self.latex(),
        };
        lines.join("\n") + "\n"
    }

    /// Each run, with its pairing unless it is the baseline.
    fn paired_runs(&self) -> impl Iterator<Item = (&RunSummary, Option<&Pairing>)> {
        self.runs.iter().zip([None].into_iter().chain(self.pairings.iter().map(Some)))
    }

    /// The headings, then a row for each run.
    fn cells(&self) -> Vec<Vec<String>> {
        let rows = self.paired_runs().map(|(run, pairing)| {
            let figures = |measure: Measure| match run.statistics.get(&measure) {
                Some(statistics) => [statistics.mean, statistics.median, statistics.total].map(|at| measure.show(at)),
                None => ["-"; 3].map(String::from),
            };
            let ratio = |measure| match pairing.map_or(1.0, |pairing| pairing.ratios[&measure].ratio) {
                ratio if ratio.is_finite() && ratio < 0.1 => format!("{ratio:.4}"),
                ratio if ratio.is_finite() => format!("{ratio:.2}"),
                _ => "-".into(),
            };
            let [length, ..] = figures(Measure::Length);
            let start = [shown_id(&run.name).into(), format!("{}/{}", run.solved, run.boards), length];
            let ratios = [Measure::Generated, Measure::WallSeconds].map(ratio);
            [&start[..], &figures(Measure::Generated), &figures(Measure::WallSeconds), &ratios].concat()
        });
        let columns = HEADINGS.len() - if self.pairings.is_empty() { RATIO_COLUMNS } else { 0 };
        let rows = [HEADINGS.map(String::from).to_vec()].into_iter().chain(rows);
        rows.map(|row| row[..columns].to_vec()).collect()
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = vec!["Figures are over the boards that each run solved. Nodes are generated nodes.".into()];
        if !self.pairings.is_empty() {
            notes.push("A ratio is the first run's total over this run's, on the boards that both solved.".into());
        }
        let described = self.runs.iter().filter(|run| !run.setup.is_empty());
        notes.extend(described.map(|run| format!("{}: {}", shown_id(&run.name), run.setup_line())));
        notes.extend(self.conflicts.iter().map(|board| format!("The answers conflict on {}", shown_id(board))));
        notes
    }

    fn text(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let ([first, second], [Pairing { shared, solved_by_both, ratios }]) = (&self.runs[..], &self.pairings[..]) {
            let (first, second) = (first.boards, second.boards);
            lines.push(format!("{first} and {second} boards, {shared} shared, {solved_by_both} solved by both"));
            lines.push(format!(
                "{:<14}{:>18}{:>18}{:>14}{:>16}",
                "", "first", "second", "first/second", "geometric mean"
            ));
            for (measure, totals) in ratios.iter().filter(|(measure, _)| **measure != Measure::Length) {
                let (a, b, ratio, mean) = (totals.first, totals.second, totals.ratio, totals.geometric_mean_ratio);
                let decimals = if measure.is_time() { 4 } else { 0 };
                lines.push(format!("{measure:<14}{a:>18.decimals$}{b:>18.decimals$}{ratio:>14.2}{mean:>16.2}"));
            }
            lines.push(String::new());
        }
        lines.extend(aligned(self.cells()).into_iter().map(|row| row.join("  ")));
        lines.push(String::new());
        lines.extend(self.notes());
        lines
    }

    fn markdown(&self) -> Vec<String> {
        let mut rows = aligned(escaped(self.cells(), markdown_text));
        let rule = rows[0].iter().enumerate().map(|(column, heading)| match column {
            0 => "-".repeat(heading.len()),
            _ => format!("{}:", "-".repeat(heading.len() - 1)),
        });
        rows.insert(1, rule.collect());
        let notes = self.notes().into_iter().map(|note| format!("- {}", markdown_text(&note)));
        rows.iter().map(|row| format!("| {} |", row.join(" | "))).chain([String::new()]).chain(notes).collect()
    }

    fn latex(&self) -> Vec<String> {
        let rows = aligned(escaped(self.cells(), latex_text));
        let line = |row: &Vec<String>| format!(r"{} \\", row.join(" & "));
        let mut lines = vec![format!(r"\begin{{tabular}}{{l{}}}", "r".repeat(rows[0].len() - 1))];
        lines.extend([r"\hline".into(), line(&rows[0]), r"\hline".into()]);
        lines.extend(rows[1..].iter().map(line));
        lines.extend([r"\hline".into(), r"\end{tabular}".into()]);
        lines.extend(self.notes().iter().map(|note| format!("% {}", latex_text(note))));
        lines
    }

    fn sheet(&self, format: Format) -> String {
        let rows = self.paired_runs().map(|(run, pairing)| {
            let mut fields: Vec<(String, Value)> = vec![("run".into(), json!(run.name))];
            let counts = [("boards", run.boards), ("solved", run.solved), ("optimal", run.optimal)];
            fields.extend(counts.map(|(name, count)| (name.into(), json!(count))));
            for measure in Measure::VARIANTS {
                let (statistics, ratio) =
                    (json!(run.statistics.get(measure)), json!(pairing.map(|it| it.ratios[measure])));
                let figures = ["mean", "median", "total"].map(|name| (name, &statistics[name]));
                let ratios = ["ratio", "geometric_mean_ratio"].map(|name| (name, &ratio[name]));
                fields
                    .extend(figures.iter().chain(&ratios).map(|&(name, at)| (format!("{measure}_{name}"), at.clone())));
            }
            let setup = |name| json!(run.setup.get(name).map(|values| values.iter().join(" or ")));
            fields.extend(SETUP_COLUMNS.map(|name| (name.into(), setup(name))));
            fields
        });
        let (rows, mut bytes) = (rows.collect_vec(), Vec::new());
        let columns = rows.first().into_iter().flatten().map(|field| field.0.as_str()).collect_vec();
        let mut sheet = Sheet::new(format, "Benchmark runs", &columns);
        rows.into_iter()
            .try_for_each(|row| sheet.write(&mut bytes, &Value::from_iter(row)))
            .and_then(|()| sheet.finish(&mut bytes))
            .expect("writing to memory does not fail");
        String::from_utf8_lossy(&bytes).into()
    }
}

/// Pads the first column on the right, and the others on the left.
fn aligned(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    for column in 0..rows[0].len() {
        let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        for cell in rows.iter_mut().map(|row| &mut row[column]) {
            *cell = if column == 0 { format!("{cell:<width$}") } else { format!("{cell:>width$}") };
        }
    }
    rows
}

fn escaped(rows: Vec<Vec<String>>, escape: fn(&str) -> String) -> Vec<Vec<String>> {
    rows.iter().map(|row| row.iter().map(|cell| escape(cell)).collect()).collect()
}

fn markdown_text(text: &str) -> String {
    let mut safe = String::new();
    for mark in text.chars() {
        match mark {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => safe.extend(['\\', mark]),
            _ => safe.push(mark),
        }
    }
    safe
}

fn latex_text(text: &str) -> String {
    let mut safe = String::new();
    for mark in text.chars() {
        match mark {
            '\\' => safe += r"\textbackslash{}",
            '~' => safe += r"\textasciitilde{}",
            '^' => safe += r"\textasciicircum{}",
            '<' => safe += r"\textless{}",
            '>' => safe += r"\textgreater{}",
            '|' => safe += r"\textbar{}",
            // At the start of a row, these would be read as part of the `\\` before them.
            '[' | '*' => safe.extend(['{', mark, '}']),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => safe.extend(['\\', mark]),
            _ => safe.push(mark),
        }
    }
    safe
}
