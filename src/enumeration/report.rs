//! What a search of a built-in puzzle found.

use super::{Description, Position, Puzzle};
use crate::{
    bfs::{End, LayerCounts},
    io::render::plot::{Axis, Plot, Scale, Series},
    runtime::system,
};
use serde::{Serialize, Serializer};
use std::time::Instant;

/// A plot shows no more depths than this. The Tower of Hanoi can have millions.
const MOST_PLOTTED: usize = 2048;
const LONGEST_TITLE: usize = 85;

/// A puzzle's layers. As JSON, it is what `optile bfs --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What was searched.
    #[serde(flatten)]
    pub puzzle: Description,
    /// The exact count at each depth from 0, with symmetry undone.
    pub layers: Vec<u128>,
    /// Whether every position was reached.
    pub complete: bool,
    /// The positions in all layers.
    pub total: u128,
    /// The greatest distance from the goal, if the search is complete.
    pub radius: Option<usize>,
    /// The depth of the widest layer found, or of the first of several.
    pub widest_depth: usize,
    /// That layer's count.
    pub widest: u128,
    /// Positions at the radius, as many as [`Search::deepest`](crate::bfs::Search::deepest) allows.
    pub deepest: Vec<Position>,
    /// Why there are no more layers. In JSON it is `stopped`: null for an answer, or else the cause.
    #[serde(rename = "stopped", serialize_with = "cause_of_stop")]
    pub end: End,
    /// What this process used, unless the report is a merged one.
    #[serde(flatten)]
    pub usage: Option<Usage>,
}

/// What a search cost this process. Sizes are in bytes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// The time that the search took.
    pub seconds: f64,
    /// The processor time of the whole process so far.
    pub cpu_seconds: f64,
    /// The most memory that the process has held, where the system tells it.
    pub peak_memory: Option<u64>,
    /// The most that the layers took on disk at once.
    pub peak_disk: u64,
    /// The layers' files that this process wrote.
    pub bytes_written: u64,
}

impl Usage {
    pub(super) fn since(began: Instant, counts: &LayerCounts) -> Self {
        Self {
            seconds: began.elapsed().as_secs_f64(),
            cpu_seconds: system::cpu_seconds(),
            peak_memory: system::peak_memory(),
            peak_disk: counts.peak_disk,
            bytes_written: counts.written,
        }
    }
}

fn cause_of_stop<S: Serializer>(end: &End, serializer: S) -> Result<S::Ok, S::Error> {
    match end {
        End::Complete | End::MaxDepth => serializer.serialize_none(),
        End::Stopped(reason) => serializer.collect_str(reason),
        End::OutOfRoom(cause) => serializer.serialize_str(cause),
    }
}

impl Report {
    pub(super) fn new(puzzle: &Puzzle, counts: LayerCounts, most_listed: usize) -> Self {
        let (widest_depth, widest) = counts.widest();
        Self {
            puzzle: puzzle.description().clone(),
            complete: counts.end == End::Complete,
            total: counts.total(),
            radius: counts.radius(),
            widest_depth,
            widest,
            deepest: puzzle.positions(&counts.deepest, most_listed),
            layers: counts.layers,
            end: counts.end,
            usage: None,
        }
    }

    /// The layers as an SVG plot on a log scale. Past 2,048 depths, each point is the widest of a run of layers.
    pub fn plot(&self) -> String {
        let run = self.layers.len().div_ceil(MOST_PLOTTED).max(1);
        let points = self.layers.chunks(run).enumerate().filter_map(|(number, layers)| {
            let (offset, &count) = layers.iter().enumerate().max_by_key(|&(_, count)| count)?;
            Some(((number * run + offset) as f64, count as f64))
        });
        let mut title = self.puzzle.to_string();
        // A large board's goal would run off the picture.
        if title.len() > LONGEST_TITLE {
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
