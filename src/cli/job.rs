//! `optile job`.

use super::{
    Exit, bench, bfs, diameter, hanoi,
    options::MergeArgs,
    output::{Output, warn},
    progress, solve,
};
use optile::{
    Control, Error, Result,
    jobs::{self, BuildShare, Kind, ShardStatus, Status},
    runtime::units::show_seconds,
};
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
    /// Show what is done and left, each shard's progress, and the builds that did the work
    #[command(after_help = "Example:\n  optile job status work --json")]
    Status {
        /// The work folder
        dir: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print what one process would have. Exits 3 while any work is missing
    #[command(
        after_help = "Examples:\n  optile job merge work --json > answers.jsonl\n  optile job merge work --out proof.json"
    )]
    Merge(MergeArgs),
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::Status { dir, json } => {
            let (status, mut out) = (jobs::status(&dir, &Control::default().on_notice(warn))?, Output::stdout());
            if json { out.json(&status) } else { print_status(&mut out, &dir, &status) }?;
            out.flush()?;
            Ok(Exit::Answered)
        }
        Action::Merge(args) => match jobs::kind(&args.dir)? {
            Kind::Diameter => diameter::merge(&args),
            Kind::Solve => solve::merge(&args),
            kind if args.certificate.is_some() => {
                Err(Error::input("--certificate", format!("a {kind} job has none to write")))
            }
            Kind::Bench => bench::merge(&args),
            Kind::Bfs => bfs::merge(&args),
            Kind::Hanoi => hanoi::merge(&args),
            other => Err(other.nothing_to_merge(&args.dir)),
        },
    }
}

fn print_status(out: &mut Output, dir: &Path, status: &Status) -> Result<()> {
    let verdict = if status.finished { " It is finished; `optile job merge` gives the result." } else { "" };
    out.line(format!("{} holds a {} job.{verdict}", dir.display(), status.kind))?;
    if let (Some(answered), Some(boards), Some(left)) = (status.answered, status.boards, status.left) {
        let rest = status.first_gap.as_ref().map_or(String::new(), |gap| format!(", and {left} left; {gap}"));
        out.line(format!("{answered} of {boards} boards are answered{rest}."))?;
    }
    for ShardStatus { shard, running, share_done, progress, .. } in &status.shards {
        let state = if *running { "running" } else { "not running" };
        let last_word = match progress {
            _ if status.finished => "nothing is left to do".into(),
            _ if *share_done => "its share is done".into(),
            Some(progress) => progress::describe(progress, 0),
            None => "no report yet".into(),
        };
        out.line(format!("Shard {shard}, {state}: {last_word}"))?;
    }
    if let Some(last) = status.shards.last().filter(|_| status.shards_not_started > 0) {
        out.line(format!("{} of the {} shards have not started.", status.shards_not_started, last.shard.count()))?;
    }
    if let Some(seconds) = status.seconds_left.filter(|&seconds| seconds > 0.0) {
        out.line(format!("The slowest shard needs about {} more for its current stage.", show_seconds(seconds)))?;
    }
    let all: u64 = status.builds.iter().map(|share| share.records).sum();
    for BuildShare { build, records, .. } in &status.builds {
        let part = if *records == all { "all".into() } else { format!("{records} of the {all} records") };
        let build = build.as_ref().map_or("An unnamed build".into(), |build| format!("Build {build}"));
        out.line(format!("{build} wrote {part} of the saved work."))?;
    }
    Ok(())
}
