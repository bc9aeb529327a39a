//! `optile pdb stats` and `optile pdb verify`.

use super::{Printer, databases};
use crate::cli::{Exit, options::RunArgs, output::with_flags};
use optile::{
    Error, Result,
    io::partitions::histograms_svg,
    runtime::write_atomic,
    tiles::databases::{Proof, TableStats},
};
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
    #[command(flatten)]
    run: RunArgs,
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
    let run = args.run.start()?;
    let databases = databases(&run);
    let tables = databases.stats(&args.names)?;
    if args.out.is_some() && tables.is_empty() {
        return Err(Error::input(databases.dir().display(), "it holds no table to plot; see `optile pdb build`"));
    }
    // The plot comes first, so that a closed pipe does not lose it.
    let written = args.out.map(|path| write_atomic(&path, |file| file.write_all(histograms_svg(&tables).as_bytes())));
    for table in &tables {
        printer.print(bar_chart(table), table)?;
    }
    written.unwrap_or(Ok(()))
}

fn bar_chart(TableStats { name, entries, mean, max, histogram, .. }: &TableStats) -> String {
    let mut text = format!("{name}\n  {entries} reachable entries, mean {mean:.3}, greatest {max}");
    let per_mark = histogram.iter().copied().max().unwrap_or(1).div_ceil(LONGEST_BAR).max(1);
    for (value, count) in histogram.iter().enumerate() {
        let _ = write!(text, "\n  {value:>3} {count:>13} {}", "#".repeat((count / per_mark) as usize));
    }
    text
}

pub(super) fn verify(args: VerifyArgs, printer: &mut Printer) -> Result<Exit> {
    let run = args.run.start()?;
    let (databases, mut exit) = (databases(&run), Exit::Answered);
    for verdict in databases.verify(&args.names, args.checksums_only)? {
        let mut verdict = verdict?;
        verdict.message = verdict.message.as_deref().map(with_flags);
        if !verdict.valid {
            exit = exit.max(if verdict.damaged { Exit::No } else { Exit::BadInput });
        }
        let mut text = format!("{} passes its checksums", verdict.name);
        if verdict.proof == Some(Proof::Rebuilt) {
            text += ", and equals a fresh build";
        }
        if let Some(values) = verdict.proved_values {
            let _ = write!(text, ", and its local invariants prove all {values} values right");
        }
        if let Some(bytes) = verdict.memory_needed {
            let _ = write!(text, "; the proof from invariants needs --memory {}M", bytes.div_ceil(1 << 20));
        }
        let text = verdict.message.as_ref().unwrap_or(&text);
        printer.print(text, &verdict)?;
    }
    Ok(exit)
}
