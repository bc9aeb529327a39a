//! The distribution of a table's values.

use super::{PatternDatabases, is_gone};
use crate::{Error, Result, runtime::store::Cache, tiles::pdb::TableFile};
use serde::{Deserialize, Serialize};

/// The values of one table's reachable entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableStats {
    /// Its name in the cache.
    pub name: String,
    /// The description in its header: `size`, `goal_cells`, `blank` and `entries`.
    pub about: serde_json::Value,
    /// The number of reachable entries.
    pub entries: u64,
    /// Their mean value.
    pub mean: f64,
    /// Their greatest value.
    pub max: usize,
    /// How many have each value, from 0.
    pub histogram: Vec<u64>,
}

impl PatternDatabases {
    /// The histograms of the named pattern tables, or of all if `names` is empty.
    ///
    /// # Errors
    /// Those of [`list`](Self::list); [`Error::Input`] for a name that is not a finished table of tiles;
    /// [`Error::Damaged`] for a table that fails its checksums; [`Error::Limit`] if a table's index does not fit in memory;
    /// and [`Error::Stopped`].
    pub fn stats(&self, names: &[String]) -> Result<Vec<TableStats>> {
        let has_values = |name: &String| TableFile::is_named(name) && !Cache::is_unfinished(name);
        let listed = self.list(names)?;
        if let Some(other) = names.iter().find(|name| !has_values(name)) {
            return Err(Error::input(other, "only finished tables of tiles have a histogram"));
        }
        let mut all = Vec::new();
        for name in listed.into_iter().map(|entry| entry.name).filter(has_values) {
            let path = self.dir().join(&name);
            let file = match TableFile::open(&path, self.builder().memory) {
                Err(fault) if names.is_empty() && is_gone(&fault, &path) => continue,
                file => file?,
            };
            let histogram = file.histogram(&self.control)?;
            let entries = histogram.iter().fold(0u64, |sum, &count| sum.saturating_add(count));
            let sum: f64 = (0..).zip(&histogram).map(|(value, &count)| f64::from(value) * count as f64).sum();
            let (mean, max) = (sum / entries as f64, histogram.len().saturating_sub(1));
            all.push(TableStats { name, about: file.pattern.about(), entries, mean, max, histogram });
        }
        Ok(all)
    }
}
