//! The pattern databases in the cache.

use crate::{
    boards,
    error::{Result, json},
    keywords::{Keywords, With},
    process::unload_tables,
    run::Run,
};
use optile::{
    Error, Size,
    tiles::databases::{Build, PatternDatabases},
};
use pyo3::{prelude::*, types::PyDict};

fn databases(keywords: &Keywords) -> Result<PatternDatabases> {
    Ok(PatternDatabases::default()
        .with(keywords.bytes("memory")?, PatternDatabases::memory)
        .with(keywords.path("cache_dir")?, PatternDatabases::cache_dir))
}

#[pyfunction]
pub fn build_tables(
    size: String,
    goal: Option<String>,
    tiles: Option<Vec<u32>>,
    keywords: Bound<'_, PyDict>,
) -> Result<String> {
    let (py, keywords, size) = (keywords.py(), Keywords(keywords), size.parse::<Size>()?);
    let (run, partition, dry_run) = (Run::new(&keywords)?, keywords.partition()?, keywords.is_set("dry_run")?);
    if tiles.is_some() && partition.is_some() {
        return Err(Error::input("option `tiles`", "it cannot be used with option `partition`").into());
    }
    let build = Build::new(&boards::goal(goal.as_deref(), size)?.board(size)?)
        .plain(keywords.is_set("plain")?)
        .bytes(keywords.is_set("bytes")?)
        .with(tiles, Build::tiles)
        .with(partition, Build::partition);
    let databases = databases(&keywords)?.with(keywords.path("work_dir")?, PatternDatabases::work_dir);
    keywords.finish()?;
    if dry_run {
        return run.call(move |_| Ok(json(&databases.plan(&build)?)));
    }
    // A solver that is kept has priced its tables by what the cache held before.
    unload_tables(py);
    run.call(move |caller| Ok(json(&databases.control(caller.control.clone()).build(&build)?)))
}

/// Does `list`, `stats`, `verify` or `remove` on the named tables, or on all if none is named.
#[pyfunction]
pub fn cached_tables(action: String, names: Vec<String>, keywords: Bound<'_, PyDict>) -> Result<String> {
    let (py, keywords) = (keywords.py(), Keywords(keywords));
    let (run, databases) = (Run::new(&keywords)?, databases(&keywords)?);
    let checksums_only = action == "verify" && keywords.is_set("checksums_only")?;
    keywords.finish()?;
    if action == "remove" {
        unload_tables(py);
    }
    run.call(move |caller| {
        let databases = databases.control(caller.control.clone());
        Ok(match action.as_str() {
            "stats" => json(&databases.stats(&names)?),
            "verify" => json(&databases.verify(&names, checksums_only)?.collect::<optile::Result<Vec<_>>>()?),
            "remove" => {
                let entries = databases.list(&names)?;
                entries.iter().try_for_each(|entry| databases.remove(entry))?;
                json(&entries)
            }
            _ => json(&databases.list(&names)?),
        })
    })
}
