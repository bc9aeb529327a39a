//! A search's report as text, CSV, JSON or a plot.

use optile::{enumeration::Report, runtime::units::show_bytes};
use std::{
    io::{Result, Write},
    path::Path,
};

#[derive(Clone, Copy)]
pub(super) enum Form {
    Text,
    Csv,
    Json,
    Plot,
}

impl Form {
    pub(super) fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" => Some(Self::Text),
            "csv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            "svg" => Some(Self::Plot),
            _ => None,
        }
    }

    pub(super) fn write(self, report: &Report, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Text => text(report, out),
            Self::Csv => {
                writeln!(out, "depth,count")?;
                report.layers.iter().enumerate().try_for_each(|(depth, count)| writeln!(out, "{depth},{count}"))
            }
            Self::Json => {
                serde_json::to_writer(&mut *out, report)?;
                writeln!(out)
            }
            Self::Plot => out.write_all(report.plot().as_bytes()),
        }
    }
}

fn text(report: &Report, out: &mut dyn Write) -> Result<()> {
    let Report { puzzle, layers, total, widest, widest_depth, deepest, .. } = report;
    let (width, last) = (widest.to_string().len().max("positions".len()), layers.len() - 1);
    writeln!(out, "{puzzle}\n\ndepth  {:>width$}", "positions")?;
    for (depth, count) in layers.iter().enumerate() {
        writeln!(out, "{depth:>5}  {count:>width$}")?;
    }
    if report.complete {
        writeln!(out, "\ncomplete: {total} positions, the size of the state space\nradius: {last}")?;
        writeln!(out, "widest layer: {widest} at depth {widest_depth}")?;
        let is_whole = deepest.len() as u128 == layers[last];
        let listed = if is_whole { String::new() } else { format!(" ({} listed)", deepest.len()) };
        writeln!(out, "deepest positions: {}{listed}", layers[last])?;
        deepest.iter().try_for_each(|position| writeln!(out, "  {position}"))?;
    } else {
        writeln!(out, "\nnot complete: {total} positions to depth {last}")?;
        writeln!(out, "widest layer so far: {widest} at depth {widest_depth}")?;
    }
    if let Some(usage) = report.usage.as_ref().filter(|usage| usage.bytes_written >= 1 << 20) {
        writeln!(
            out,
            "disk: {} at the peak, {} written",
            show_bytes(usage.peak_disk),
            show_bytes(usage.bytes_written)
        )?;
    }
    Ok(())
}
