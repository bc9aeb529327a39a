//! `optile bench compare`.

use crate::cli::{Exit, output::Output};
use hashbrown::HashMap;
use optile::{
    Error, Result,
    io::results::{self, Measured},
};
use serde_json::json;
use std::path::Path;

type Measure = fn(&Measured) -> f64;

const MEASURES: [(&str, Measure); 4] = [
    ("expanded", |row| row.expanded as f64),
    ("generated", |row| row.generated as f64),
    ("cpu_seconds", |row| row.cpu_seconds),
    ("wall_seconds", |row| row.wall_seconds),
];

pub(super) fn run(first: &Path, second: &Path, as_json: bool) -> Result<Exit> {
    let (first_rows, second_rows) = (results::read(first)?, results::read(second)?);
    let by_board: HashMap<_, _> = second_rows.iter().map(|row| (key(row), row)).collect();
    let pairs: Vec<_> = first_rows.iter().filter_map(|row| Some((row, *by_board.get(&key(row))?))).collect();
    if pairs.is_empty() {
        return Err(Error::input(
            second.display(),
            format!("it shares no board, goal and metric with {}", first.display()),
        ));
    }
    let beats = |a: &Measured, b: &Measured| {
        a.length.is_some_and(|length| length < b.lower_bound.max(optimum(b)) || b.status == "unsolvable")
    };
    let conflicts: Vec<&str> =
        pairs.iter().filter(|(a, b)| beats(a, b) || beats(b, a)).map(|(a, _)| a.board.as_str()).collect();
    let solved: Vec<_> = pairs.iter().filter(|(a, b)| a.status == "optimal" && b.status == "optimal").collect();

    let mut report = json!({ "shared": pairs.len(), "solved_by_both": solved.len(), "conflicts": conflicts });
    let mut lines = vec![
        format!(
            "{} and {} boards, {} shared, {} solved by both",
            first_rows.len(),
            second_rows.len(),
            pairs.len(),
            solved.len()
        ),
        format!("{:<14}{:>18}{:>18}{:>14}{:>16}", "", "first", "second", "first/second", "geometric mean"),
    ];
    for (name, measure) in MEASURES {
        let (a, b) = solved.iter().fold((0.0, 0.0), |sums, (a, b)| (sums.0 + measure(a), sums.1 + measure(b)));
        let logs: Vec<f64> =
            solved.iter().map(|(a, b)| (measure(a) / measure(b)).ln()).filter(|log| log.is_finite()).collect();
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        report[name] = json!({ "first": a, "second": b, "ratio": a / b, "geometric_mean_ratio": mean });
        let decimals = if name.ends_with("seconds") { 4 } else { 0 };
        lines.push(format!("{name:<14}{a:>18.decimals$}{b:>18.decimals$}{:>14.2}{mean:>16.2}", a / b));
    }
    lines.extend(conflicts.iter().map(|board| format!("The answers conflict on {board}")));
    let mut out = Output::stdout();
    if as_json { out.json(&report) } else { out.line(lines.join("\n")) }?;
    out.flush()?;
    Ok(if conflicts.is_empty() { Exit::Answered } else { Exit::No })
}

fn key(row: &Measured) -> [&str; 3] {
    [&row.board, &row.goal, row.metric.as_deref().unwrap_or("stm")]
}

fn optimum(row: &Measured) -> u64 {
    row.length.filter(|_| row.status == "optimal").unwrap_or(0)
}
