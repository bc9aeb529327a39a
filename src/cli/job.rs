//! `optile job`.

use super::{
    Exit, bench, bfs, diameter,
    options::MergeArgs,
    output::{Output, warn},
    progress, solve,
};
use optile::{
    Control, Error, Result,
    runtime::{job::JobFolder, units::show_seconds},
};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Look into a work folder, or join its shards' results
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  optile job status work\n  optile job merge work --json")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show how far each shard has come, and an estimate of the time left
    #[command(after_help = "Example:\n  optile job status work --json")]
    Status {
        /// The work folder
        dir: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print what one process would have. Exits 3 while any unit is missing
    #[command(
        after_help = "Examples:\n  optile job merge work --json > answers.jsonl\n  optile job merge work --out proof.json"
    )]
    Merge(MergeArgs),
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::Status { dir, json } => status(&dir, json),
        Action::Merge(args) => {
            let folder = JobFolder::open(&args.dir)?;
            match folder.kind() {
                "solve" => solve::merge(&args),
                "bench" => bench::merge(&args),
                "diameter" => diameter::merge(&args),
                "bfs" => bfs::merge(&args),
                kind => Err(Error::input(
                    args.dir.display(),
                    format!("a {kind:?} job has nothing to merge; run its command again"),
                )),
            }
        }
    }
}

fn status(dir: &Path, as_json: bool) -> Result<Exit> {
    let folder = JobFolder::open(dir)?;
    let summary = matches!(folder.kind(), "solve" | "bench")
        .then(|| optile::batch::tally(dir, &Control::default().on_notice(warn)))
        .transpose()?;
    let shards = folder.statuses()?;
    let is_finished = summary.as_ref().is_some_and(|summary| summary.first_gap.is_none());
    // Shards run side by side, so the slowest decides.
    let estimates =
        shards.iter().filter(|_| !is_finished).filter_map(|(_, status)| status.progress.as_ref()?.seconds_left);
    let seconds_left = estimates.reduce(f64::max);
    let count = shards.last().map_or(0, |(shard, _)| shard.count);
    let not_started = count - shards.iter().filter(|(shard, _)| shard.count == count).count() as u64;

    let mut out = Output::stdout();
    if as_json {
        let shards = shards.iter().map(|(shard, status)| json!({ "shard": shard.to_string(), "running": status.running, "progress": status.progress }));
        out.json(&json!({
            "kind": folder.kind(),
            "boards": summary.as_ref().map(|summary| summary.boards),
            "answered": summary.as_ref().map(|summary| summary.answered),
            "seconds_left": seconds_left,
            "shards": shards.collect::<Vec<_>>(),
            "shards_not_started": not_started,
        }))?;
    } else {
        out.line(format!("{} holds a {} job.", dir.display(), folder.kind()))?;
        if let Some(summary) = &summary {
            let gap = summary.first_gap.as_ref().map_or(String::new(), |gap| format!("; {gap}"));
            out.line(format!("{} of {} boards are answered{gap}.", summary.answered, summary.boards))?;
        }
        for (shard, status) in &shards {
            let last_word =
                status.progress.as_ref().map_or("no report yet".into(), |progress| progress::describe(progress, 0));
            out.line(format!(
                "Shard {shard}, {}: {last_word}",
                if status.running { "running" } else { "not running" }
            ))?;
        }
        if not_started > 0 {
            out.line(format!("{not_started} of the {count} shards have not started."))?;
        }
        if let Some(seconds) = seconds_left.filter(|&seconds| seconds > 0.0) {
            out.line(format!("The slowest shard needs about {} more for its current stage.", show_seconds(seconds)))?;
        }
    }
    out.flush()?;
    Ok(Exit::Answered)
}
