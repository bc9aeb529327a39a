//! `optile pdb stats` and `optile pdb verify`.

use super::{Printer, chosen};
use crate::cli::{Exit, options::RunArgs};
use optile::{
    Control, Error, Result,
    io::render::plot::{Axis, Plot, Scale, Series},
    runtime::{
        Progress,
        store::{Cache, Sealed, write_atomic},
    },
    tiles::{
        pdb::{Filed, PdbBuilder},
        solve::Settings,
    },
};
use optile_check as check;
use serde_json::json;
use std::{fmt::Write as _, path::PathBuf};

const LONGEST_BAR: u64 = 40;

/// Show how many entries have each value, and the mean
#[derive(clap::Args)]
#[command(after_help = "Example:\n  optile pdb stats --out histograms.svg")]
pub(super) struct StatsArgs {
    /// Names as `pdb list` shows them [default: every pattern table]
    names: Vec<String>,
    /// Plot the histograms as SVG
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Check tables' checksums, prove their values right, and exit 1 if one is damaged
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  optile pdb verify\n  optile pdb verify --checksums-only")]
pub(super) struct VerifyArgs {
    /// Names as `pdb list` shows them [default: every table]
    names: Vec<String>,
    /// Skip the proof, which takes several times as long as a build
    #[arg(long)]
    checksums_only: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn stats(args: StatsArgs, printer: &mut Printer) -> Result<()> {
    let cache = Cache::default();
    let has_values = |name: &String| Filed::is_named(name) && !Cache::is_unfinished(name);
    if let Some(other) = chosen(&cache, &args.names)?.iter().find(|name| args.names.contains(name) && !has_values(name))
    {
        return Err(Error::input(other, "only finished tables of tiles have a histogram"));
    }
    let names: Vec<String> = chosen(&cache, &args.names)?.into_iter().filter(has_values).collect();
    let mut series = Vec::new();
    for name in &names {
        let filed = Filed::open(&cache.dir().join(name))?;
        let (counts, about) = (filed.histogram(), filed.pattern.about());
        let (total, greatest) =
            (counts.iter().fold(0u64, |sum, &count| sum.saturating_add(count)), counts.len().saturating_sub(1));
        let mean =
            (0..).zip(&counts).map(|(value, &count)| f64::from(value) * count as f64).sum::<f64>() / total as f64;
        let mut text = format!("{name}\n  {total} reachable entries, mean {mean:.3}, greatest {greatest}");
        let widest = counts.iter().copied().max().unwrap_or(1).div_ceil(LONGEST_BAR).max(1);
        for (value, count) in counts.iter().enumerate() {
            let _ = write!(text, "\n  {value:>3} {count:>13} {}", "#".repeat((count / widest) as usize));
        }
        printer.print(text, json!({ "name": name, "about": about, "entries": total, "mean": mean, "max": greatest, "histogram": counts }))?;
        let points = (0..).zip(&counts).map(|(value, &count)| (f64::from(value), 100.0 * count as f64 / total as f64));
        series.push(Series { name: name.trim_end_matches(".v1.table"), points: points.collect() });
    }
    let Some(path) = &args.out else { return Ok(()) };
    if series.is_empty() {
        return Err(Error::input(cache.dir().display(), "it holds no table to plot; see `optile pdb build`"));
    }
    let axis = |label| Axis { label, scale: Scale::Linear };
    let plot = Plot { title: "Pattern table values", x: axis("Value (moves)"), y: axis("Entries (%)"), series };
    write_atomic(path, |file| file.write_all(plot.svg().as_bytes()))
}

pub(super) fn verify(args: VerifyArgs, printer: &mut Printer) -> Result<Exit> {
    let run = args.run.start()?;
    let (builder, mut exit) = (Settings { memory: run.memory, ..Settings::default() }.builder(), Exit::Answered);
    for name in chosen(&builder.cache, &args.names)?.iter().filter(|name| !Cache::is_unfinished(name)) {
        let table = builder.cache.dir().join(name);
        let verdict = match args.checksums_only || !Filed::is_named(name) {
            true => Sealed::check(&table).map(|()| ("checksums", String::new())),
            false => prove(name, &builder, &run.control),
        };
        match verdict {
            Ok((proof, more)) => printer.print(
                format!("{name} passes its checksums{more}"),
                json!({ "name": name, "valid": true, "proof": proof, "message": null }),
            )?,
            // A fault in the proof's own scratch files says nothing of the table.
            Err(Error::Damaged { path, cause }) if path != table => return Err(Error::damaged(path, cause)),
            Err(Error::Io { action, path, source }) if path != table => return Err(Error::Io { action, path, source }),
            Err(fault @ (Error::Damaged { .. } | Error::Input { .. } | Error::Io { .. })) => {
                exit = exit.max(if matches!(fault, Error::Damaged { .. }) { Exit::No } else { Exit::BadInput });
                let message = fault.to_string();
                printer.print(
                    message.clone(),
                    json!({ "name": name, "valid": false, "proof": null, "message": message }),
                )?;
            }
            Err(other) => return Err(other),
        }
    }
    Ok(exit)
}

/// The strongest check that fits in memory: its name, and what it shows.
fn prove(name: &str, builder: &PdbBuilder, control: &Control) -> Result<(&'static str, String)> {
    let path = builder.cache.dir().join(name);
    let filed = Filed::open(&path)?;
    if filed.pattern.file_name() != name {
        return Err(Error::damaged(path, format!("it holds the table {}", filed.pattern.file_name())));
    }
    let rebuilt;
    let witness = if filed.is_unabridged() {
        filed.payload()
    } else if let Some(buffer) = filed.unabridged(builder, control)? {
        rebuilt = buffer;
        rebuilt.bytes()
    } else {
        filed.rederive(builder, control)?;
        return Ok(("rebuilt", ", and equals a fresh build; the proof from invariants needs more --memory".into()));
    };
    let proceed = |done: usize, total: usize| {
        control.report(Progress::new(format!("proving {name}"), done as u64, total as u64));
        control.stopped().is_none()
    };
    let proved = check::table::prove(&filed.pattern.about(), filed.payload(), witness, &proceed);
    let entries = proved.map_err(|cause| Error::damaged(path, cause))?;
    let entries = entries.map_or_else(|| control.check().map(|()| 0), Ok)?;
    Ok(("invariants", format!(", and its local invariants prove all {entries} values right")))
}
