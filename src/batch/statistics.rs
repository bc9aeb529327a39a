//! The summary of one benchmark run.

use super::{RowStatus, shown_id};
use crate::io::results::{Measured, SETUP_COLUMNS};
use itertools::Itertools;
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};
use strum::VariantArray;

/// What a benchmark measures of each board. As text, it is the name of that field.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The solution's moves.
    Length,
    /// Nodes expanded.
    Expanded,
    /// Nodes generated.
    Generated,
    /// The processor time of all threads.
    CpuSeconds,
    /// The time by the clock.
    WallSeconds,
}

impl Measure {
    pub(super) fn of(self, row: &Measured) -> f64 {
        match self {
            Self::Length => row.length.unwrap_or(0) as f64,
            Self::Expanded => row.expanded as f64,
            Self::Generated => row.generated as f64,
            Self::CpuSeconds => row.cpu_seconds,
            Self::WallSeconds => row.wall_seconds,
        }
    }

    pub(super) fn is_time(self) -> bool {
        matches!(self, Self::CpuSeconds | Self::WallSeconds)
    }

    /// A value for a table. A time keeps three digits, however short it is.
    pub(super) fn show(self, value: f64) -> String {
        let decimals = match self {
            _ if self.is_time() && value > 0.0 => (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize,
            Self::Length if value.fract() != 0.0 => 2,
            _ => usize::from(value.fract() != 0.0 && value < 1000.0),
        };
        format!("{value:.decimals$}")
    }
}

/// One measure over a set of boards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The arithmetic mean.
    pub mean: f64,
    /// The middle value, or the mean of the middle two.
    pub median: f64,
    /// The sum.
    pub total: f64,
}

/// What a run solved, what that cost, and how the run was set up. It prints as a small table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// The run's name.
    pub name: String,
    /// The boards that have a row.
    pub boards: u64,
    /// Those solved within the limits.
    pub solved: u64,
    /// Those whose solution is proved shortest.
    pub optimal: u64,
    /// Each measure over the solved boards. It is empty if there are none.
    #[serde(flatten)]
    pub statistics: BTreeMap<Measure, Statistics>,
    /// For each field that describes the options, the tables, the program or the machine, the values that the rows have.
    pub setup: BTreeMap<&'static str, BTreeSet<String>>,
}

impl RunSummary {
    /// The setup in one line, without the names of the tables' files.
    pub(super) fn setup_line(&self) -> String {
        let is_usual =
            |name: &str, value: &str| matches!((name, value), ("any", "false") | ("duplicate_pruning", "true"));
        let described = SETUP_COLUMNS.iter().filter(|name| !["tables", "installed_memory_bytes"].contains(name));
        let mut parts = described.filter_map(|&name| {
            let values = self.setup.get(name)?.iter().map(|value| shown_id(value)).join(" or ");
            (!is_usual(name, &values)).then(|| format!("{name} {values}"))
        });
        parts.join("; ")
    }
}

impl fmt::Display for RunSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { boards, solved, optimal, .. } = self;
        write!(f, "{solved} of {boards} boards solved within the limits, {optimal} of them optimally")?;
        if !self.statistics.is_empty() {
            write!(f, "\n{:<14}{:>16}{:>16}{:>18}", "", "mean", "median", "total")?;
        }
        for (measure, statistics) in &self.statistics {
            let [mean, median, total] =
                [statistics.mean, statistics.median, statistics.total].map(|at| measure.show(at));
            write!(f, "\n{measure:<14}{mean:>16}{median:>16}{total:>18}")?;
        }
        Ok(())
    }
}

/// What a summary needs of the rows so far.
#[derive(Default)]
pub(super) struct Samples {
    boards: u64,
    optimal: u64,
    /// For each solved board, each measure.
    solved: Vec<[f64; Measure::VARIANTS.len()]>,
    setup: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Samples {
    pub(super) fn add(&mut self, row: &Measured) {
        self.boards += 1;
        self.optimal += u64::from(row.status == RowStatus::Optimal);
        if row.is_solved() {
            self.solved.push(std::array::from_fn(|at| Measure::VARIANTS[at].of(row)));
        }
        for (name, value) in SETUP_COLUMNS.into_iter().zip(&row.setup).filter(|(_, value)| !value.is_empty()) {
            self.setup.entry(name).or_default().insert(value.clone());
        }
    }

    pub(super) fn summary(self, name: &str) -> RunSummary {
        let count = self.solved.len();
        let statistics = Measure::VARIANTS.iter().enumerate().filter(|_| count > 0).map(|(at, &measure)| {
            let values = self.solved.iter().map(|values| values[at]).sorted_by(f64::total_cmp).collect_vec();
            let (total, median) = (values.iter().sum::<f64>(), values[(count - 1) / 2].midpoint(values[count / 2]));
            (measure, Statistics { mean: total / count as f64, median, total })
        });
        let Self { boards, optimal, .. } = self;
        let statistics = statistics.collect();
        RunSummary { name: name.into(), boards, solved: count as u64, optimal, statistics, setup: self.setup }
    }
}
