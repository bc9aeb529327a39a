//! A census as text, CSV, JSON or a plot.

use super::puzzle::{Description, Puzzle};
use optile::{
    bfs::{Census, End},
    io::render::plot::{Axis, Plot, Scale, Series},
    runtime::{system, units::show_bytes},
};
use serde::Serialize;
use std::{
    io::{Result, Write},
    path::Path,
    time::Instant,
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
}

pub(super) struct Report<'a> {
    pub puzzle: &'a Puzzle,
    pub census: &'a Census,
    /// The most positions to list.
    pub deepest: usize,
    /// When the search began, if this process ran it.
    pub began: Option<Instant>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    puzzle: &'a Description,
    layers: &'a [u128],
    complete: bool,
    total: u128,
    radius: Option<usize>,
    widest_depth: usize,
    widest: u128,
    deepest: Vec<serde_json::Value>,
    stopped: Option<String>,
    #[serde(flatten)]
    used: Option<Used>,
}

#[derive(Serialize)]
struct Used {
    seconds: f64,
    cpu_seconds: f64,
    peak_memory: Option<u64>,
    peak_disk: u64,
    bytes_written: u64,
}

impl Report<'_> {
    pub(super) fn write(&self, form: Form, out: &mut dyn Write) -> Result<()> {
        match form {
            Form::Text => self.text(out),
            Form::Csv => self.csv(out),
            Form::Json => self.json(out),
            Form::Plot => out.write_all(self.plot().as_bytes()),
        }
    }

    fn text(&self, out: &mut dyn Write) -> Result<()> {
        let (census, (widest_depth, widest)) = (self.census, self.census.widest());
        let width = widest.to_string().len().max("positions".len());
        writeln!(out, "{}\n\ndepth  {:>width$}", self.puzzle.title(), "positions")?;
        for (depth, count) in census.layers.iter().enumerate() {
            writeln!(out, "{depth:>5}  {count:>width$}")?;
        }
        let (total, last) = (census.total(), census.layers.len() - 1);
        if census.end == End::Complete {
            writeln!(out, "\ncomplete: {total} positions, the size of the state space\nradius: {last}")?;
            writeln!(out, "widest layer: {widest} at depth {widest_depth}")?;
            let (positions, count) = (self.puzzle.positions(&census.deepest, self.deepest), census.layers[last]);
            let listed =
                if (positions.len() as u128) < count { format!(" ({} listed)", positions.len()) } else { "".into() };
            writeln!(out, "deepest positions: {count}{listed}")?;
            positions.iter().try_for_each(|position| writeln!(out, "  {}", position.text))?;
        } else {
            writeln!(out, "\nnot complete: {total} positions to depth {last}")?;
            writeln!(out, "widest layer so far: {widest} at depth {widest_depth}")?;
        }
        if census.written >= 1 << 20 {
            writeln!(
                out,
                "disk: {} at the peak, {} written",
                show_bytes(census.peak_disk),
                show_bytes(census.written)
            )?;
        }
        Ok(())
    }

    fn csv(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "depth,count")?;
        self.census.layers.iter().enumerate().try_for_each(|(depth, count)| writeln!(out, "{depth},{count}"))
    }

    fn json(&self, out: &mut dyn Write) -> Result<()> {
        let (census, (widest_depth, widest)) = (self.census, self.census.widest());
        let object = Json {
            puzzle: &self.puzzle.description,
            layers: &census.layers,
            complete: census.end == End::Complete,
            total: census.total(),
            radius: census.radius(),
            widest_depth,
            widest,
            deepest: self.puzzle.positions(&census.deepest, self.deepest).into_iter().map(|found| found.json).collect(),
            stopped: match &census.end {
                End::Complete | End::MaxDepth => None,
                End::Stopped(reason) => Some(reason.to_string()),
                End::OutOfRoom(cause) => Some(cause.clone()),
            },
            used: self.began.map(|began| Used {
                seconds: began.elapsed().as_secs_f64(),
                cpu_seconds: system::cpu_seconds(),
                peak_memory: system::peak_memory(),
                peak_disk: census.peak_disk,
                bytes_written: census.written,
            }),
        };
        serde_json::to_writer(&mut *out, &object)?;
        writeln!(out)
    }

    fn plot(&self) -> String {
        let points = self.census.layers.iter().enumerate().map(|(depth, &count)| (depth as f64, count as f64));
        let mut title = self.puzzle.title();
        // A large board's goal would run off the picture.
        if title.len() > 85 {
            title.truncate(title.find(", goal").unwrap_or(title.len()));
        }
        Plot {
            title: &title,
            x: Axis { label: "depth", scale: Scale::Linear },
            y: Axis { label: "positions", scale: Scale::Log },
            series: vec![Series::line("positions", points)],
        }
        .svg()
    }
}
