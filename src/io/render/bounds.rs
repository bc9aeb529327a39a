//! The bounds on the hardest n x n board, as a plot.

use super::plot::{Axis, Plot, Scale, Series};
use crate::tiles::bounds::Row;

/// The rows of [`table`](crate::tiles::bounds::table), as an SVG.
pub fn svg(rows: &[Row]) -> String {
    let series = |name, value: fn(&Row) -> Option<u64>| {
        Series::line(name, rows.iter().filter_map(|row| Some((row.n as f64, value(row)? as f64))))
    };
    Plot {
        title: "The moves that the hardest n x n board needs",
        x: Axis { label: "n", scale: Scale::Linear },
        y: Axis { label: "moves", scale: Scale::Log },
        series: vec![
            series("Proved upper bound: the constructive solver, under 5n³", |row| Some(row.upper_bound)),
            series("Measured: that solver on the half-turned board", |row| row.measured_half_turn),
            series("Proved lower bound: Manhattan distance, about n³", |row| Some(row.lower_bound)),
            series("Proved lower bound: misplaced tiles, n² − 1", |row| Some(row.misplaced_lower_bound)),
            series("Published diameter", |row| row.published_diameter),
        ],
    }
    .svg()
}
