//! Compares benchmark runs board by board.

use super::{BenchRow, Measure, RowStatus, RunSummary, statistics::Samples};
use crate::{
    Error, Result,
    io::{
        render::plot::{Axis, Plot, Scale, Series},
        results::{self, Measured},
    },
};
use hashbrown::HashMap;
use itertools::Itertools;
use serde::Serialize;
use std::{collections::BTreeMap, path::Path};
use strum::VariantArray;

/// The results of one benchmark, under a name.
#[derive(Clone, Debug)]
pub struct Run {
    name: String,
    rows: Vec<Measured>,
}

impl Run {
    /// The rows that [`Batch::bench`](super::Batch::bench) gave.
    pub fn new(name: impl Into<String>, rows: &[BenchRow]) -> Self {
        Self { name: name.into(), rows: rows.iter().map(Measured::from).collect() }
    }

    /// A result file in JSON Lines, JSON or CSV, named by its path.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be read, and [`Error::Input`] if it holds no results or a row is malformed.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), rows: results::read(path)? })
    }

    /// Gives it another name in tables and plots.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    fn summary(&self) -> RunSummary {
        let mut samples = Samples::default();
        self.rows.iter().for_each(|row| samples.add(row));
        samples.summary(&self.name)
    }

    /// Each of these rows whose board the other run has too, with that run's row.
    fn shared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Measured, &'a Measured)> {
        let by_board: HashMap<_, _> = other.rows.iter().map(|row| (key(row), row)).collect();
        self.rows.iter().filter_map(move |row| Some((row, *by_board.get(&key(row))?)))
    }

    fn solved_by_both<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Measured, &'a Measured)> {
        self.shared(other).filter(|(a, b)| a.is_solved() && b.is_solved())
    }
}

/// Rows are of the same problem when they agree in these.
fn key(row: &Measured) -> [&str; 3] {
    [&row.board, &row.goal, row.metric.as_deref().unwrap_or("stm")]
}

/// One measure of two runs, over the boards that both solved. A ratio that is undefined is not finite.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Ratio {
    /// The baseline's total.
    pub first: f64,
    /// The other run's total.
    pub second: f64,
    /// `first / second`.
    pub ratio: f64,
    /// The geometric mean of each board's ratio.
    pub geometric_mean_ratio: f64,
}

/// A run against the baseline.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The boards that both have a row for.
    pub shared: usize,
    /// Those that both solved.
    pub solved_by_both: usize,
    /// Each measure over those.
    #[serde(flatten)]
    pub ratios: BTreeMap<Measure, Ratio>,
}

impl Pairing {
    fn new(first: &Run, second: &Run) -> Result<Self> {
        let shared = first.shared(second).count();
        if shared == 0 {
            return Err(Error::input(&second.name, format!("it shares no board, goal and metric with {}", first.name)));
        }
        let solved = first.solved_by_both(second).collect_vec();
        let ratios = Measure::VARIANTS.iter().map(|&measure| {
            let values = || solved.iter().map(|(a, b)| (measure.of(a), measure.of(b)));
            let (first, second) = values().fold((0.0, 0.0), |sums, (a, b)| (sums.0 + a, sums.1 + b));
            let logs = values().map(|(a, b)| (a / b).ln()).filter(|log| log.is_finite()).collect_vec();
            let geometric_mean_ratio = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
            (measure, Ratio { first, second, ratio: first / second, geometric_mean_ratio })
        });
        Ok(Self { shared, solved_by_both: solved.len(), ratios: ratios.collect() })
    }
}

/// Any number of runs side by side. The first is the baseline, and rows are matched by board, goal and metric.
///
/// ```
/// use optile::batch::{Batch, Boards, Comparison, Measure, Run, TableFormat};
/// use optile::{io::Goal, tiles::solve::Heuristic};
///
/// # let cache = tempfile::tempdir().unwrap();
/// let mut runs = Vec::new();
/// for (name, heuristic) in [("Manhattan", Heuristic::Manhattan), ("tables", Heuristic::ZeroAware)] {
///     let (batch, mut rows) = (Batch::new().heuristic(heuristic), Vec::new());
/// #   let batch = batch.cache_dir(cache.path());
///     batch.bench(Boards::new(["8 6 7/2 5 4/3 0 1".parse()?], Goal::Last), &mut rows)?;
///     runs.push(Run::new(name, &rows));
/// }
/// let comparison = Comparison::new(runs)?;
/// assert!(comparison.pairings[0].ratios[&Measure::Generated].ratio > 10.0);
/// println!("{}", comparison.table(TableFormat::Latex));
/// # Ok::<(), optile::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The summary of each run.
    pub runs: Vec<RunSummary>,
    /// Each run after the first, against the first.
    pub pairings: Vec<Pairing>,
    /// The boards on which a solution is shorter than a proved bound, or that are also called unsolvable.
    pub conflicts: Vec<String>,
    /// With two runs, their pairing again, at the top level of the JSON.
    #[serde(flatten)]
    only_pairing: Option<Pairing>,
    #[serde(skip)]
    sources: Vec<Run>,
}

impl Comparison {
    /// Summarises each run, and compares the others with the first.
    ///
    /// # Errors
    /// [`Error::Input`] if there is no run, or one shares no board with the first.
    pub fn new(runs: Vec<Run>) -> Result<Self> {
        let (first, others) = runs.split_first().ok_or_else(|| Error::input("a comparison", "it needs a run"))?;
        let pairings: Vec<Pairing> = others.iter().map(|other| Pairing::new(first, other)).try_collect()?;
        Ok(Self {
            runs: runs.iter().map(Run::summary).collect(),
            only_pairing: pairings.iter().exactly_one().ok().cloned(),
            pairings,
            conflicts: conflicts(&runs),
            sources: runs,
        })
    }

    /// A cactus plot in SVG: for each run, the costs of its solved boards in rising order.
    pub fn cactus(&self, measure: Measure) -> String {
        let series = self.sources.iter().map(|run| {
            let costs = run.rows.iter().filter(|row| row.is_solved()).map(|row| measure.of(row));
            Series::steps(&run.name, (1u32..).map(f64::from).zip(costs.sorted_by(f64::total_cmp)))
        });
        Plot {
            title: "Boards solved within each cost",
            x: Axis { label: "boards solved", scale: Scale::Linear },
            y: Axis { label: &format!("{} for one board", label(measure)), scale: scale(measure) },
            series: series.collect(),
        }
        .svg()
    }

    /// A scatter plot in SVG: each board's cost in each later run, against its cost in the first. Only boards that both
    /// solved are drawn. Below the diagonal, the later run is the cheaper.
    pub fn scatter(&self, measure: Measure) -> String {
        let (first, others) = (&self.sources[0], &self.sources[1..]);
        let is_drawn = |cost: f64| cost > 0.0 || scale(measure) == Scale::Linear;
        let points = |run: &Run| {
            let costs = first.solved_by_both(run).map(|(a, b)| (measure.of(a), measure.of(b)));
            costs.filter(|&(a, b)| is_drawn(a) && is_drawn(b)).collect_vec()
        };
        let points = others.iter().map(points).collect_vec();
        let ends = points.iter().flatten().flat_map(|&(a, b)| [a, b]).minmax().into_option();
        let diagonal =
            Series::dashed("equal cost", ends.into_iter().flat_map(|(low, high)| [(low, low), (high, high)]));
        let series = others.iter().zip(points).map(|(run, points)| Series::dots(&run.name, points));
        let later = others.iter().exactly_one().map_or("the other runs", |run| &run.name);
        let [x, y] = [first.name.as_str(), later].map(|name| format!("{} in {}", label(measure), shortened(name)));
        Plot {
            title: "The cost of each board",
            x: Axis { label: &x, scale: scale(measure) },
            y: Axis { label: &y, scale: scale(measure) },
            series: series.chain([diagonal]).collect(),
        }
        .svg()
    }
}

/// The end of a name that is too long for an axis. That is where paths differ.
fn shortened(name: &str) -> String {
    match name.char_indices().rev().nth(20) {
        Some((start, _)) if start > 0 => format!("…{}", &name[start..]),
        _ => name.into(),
    }
}

fn label(measure: Measure) -> &'static str {
    match measure {
        Measure::Length => "moves",
        Measure::Expanded => "nodes expanded",
        Measure::Generated => "nodes generated",
        Measure::CpuSeconds => "CPU seconds",
        Measure::WallSeconds => "seconds",
    }
}

fn scale(measure: Measure) -> Scale {
    if measure == Measure::Length { Scale::Linear } else { Scale::Log }
}

fn conflicts(runs: &[Run]) -> Vec<String> {
    let rows = || runs.iter().flat_map(|run| &run.rows);
    let mut bounds = HashMap::<_, u64>::new();
    for row in rows() {
        let bound = match row.status {
            RowStatus::Unsolvable => u64::MAX,
            RowStatus::Optimal => row.lower_bound.max(row.length.unwrap_or(0)),
            _ => row.lower_bound,
        };
        let greatest = bounds.entry(key(row)).or_default();
        *greatest = bound.max(*greatest);
    }
    let beaten = rows().filter(|row| row.length.is_some_and(|length| length < bounds[&key(row)]));
    beaten.unique_by(|row| key(row)).map(|row| row.board.clone()).collect()
}
