//! Partition files, and a plot of pattern tables' values.
//!
//! ```
//! # let dir = tempfile::tempdir().unwrap();
//! # let path = dir.path().join("mine.txt");
//! std::fs::write(&path, "aaa\nabb\nbb_\n").unwrap();
//! let catalogue = optile::io::partitions::read(&path)?;
//! # Ok::<(), optile::Error>(())
//! ```

use super::{
    render::plot::{Axis, Plot, Scale, Series},
    text,
};
use crate::{
    Result,
    tiles::{databases::TableStats, pdb::Catalogue},
};
use std::path::Path;

const LARGEST_FILE_BYTES: usize = 64 << 10;

/// Reads a partition file, or standard input for `-`.
///
/// # Errors
/// [`Error::Io`](crate::Error::Io) if it cannot be read, and those of [`Catalogue::parse`].
pub fn read(path: &Path) -> Result<Catalogue> {
    Catalogue::parse(&path.display().to_string(), &text::read(path, LARGEST_FILE_BYTES)?)
}

/// An SVG plot of the share of each table's entries that have each value.
pub fn histograms_svg(tables: &[TableStats]) -> String {
    let series = tables.iter().map(|table| {
        let point = |(value, &count): (u32, &u64)| (f64::from(value), 100.0 * count as f64 / table.entries as f64);
        Series::line(table.name.trim_end_matches(".v1.table"), (0..).zip(&table.histogram).map(point))
    });
    let axis = |label| Axis { label, scale: Scale::Linear };
    Plot { title: "Pattern table values", x: axis("Value (moves)"), y: axis("Entries (%)"), series: series.collect() }
        .svg()
}
