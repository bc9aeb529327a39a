//! `optile diameter`.

use super::{
    Exit,
    options::{GoalArg, JobArgs, MergeArgs, RunArgs},
    output::{Output, check_destination, refuse_other_formats, warn},
};
use optile::{
    Board, Result, Size, StopReason,
    io::sheet::Format,
    runtime::write_atomic,
    tiles::diameter::{Accounting, Diameter, Findings, Status},
};
use std::path::{Path, PathBuf};

const MISSING_UNITS_SHOWN: usize = 8;

/// Prove the greatest distance from the goal, over every position of a board
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile diameter --size 3x3 --antipodes
  optile diameter --size 4x3 --at-most 52
  optile diameter --size 4x4 --certificate proof.paths && optile check proof.paths --strict
  optile diameter --size 6x3 --work-dir work --time-limit 1h --certificate bounds.paths")]
pub(super) struct Args {
    /// The board's width and height, from 2x2 up to 4x4, 6x3 or 9x2. On 18 cells it narrows the bounds until it is stopped
    #[arg(long, value_name = "WxH")]
    size: Size,
    #[command(flatten)]
    goal: GoalArg,
    /// Prove that D moves always suffice, or exit 1 with counterexamples
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    at_most: Option<u32>,
    /// Also derive every position at the greatest distance
    #[arg(long, conflicts_with = "at_most")]
    antipodes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a certificate with every path of the proof, for `optile check --strict`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Write a short JSON certificate. `optile check` may have to take part of it on trust
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    Diameter::check_size(args.size)?;
    let mut proof = Diameter::new(&args.goal.board(args.size)?)?.shard(args.job.shard());
    if args.antipodes {
        proof = proof.antipodes();
    }
    proof = args.at_most.into_iter().fold(proof, Diameter::at_most);
    proof = args.job.work_dir.iter().fold(proof, Diameter::work_dir);
    let files =
        Files::new((args.out.as_deref(), args.json), args.certificate.as_deref(), args.job.work_dir.as_deref())?;
    let findings = within(proof, &files, &args.run, Diameter::prove)?;
    present(&findings, args.json, &files)
}

/// `optile job merge`: prints what one process would have. While a unit is missing, says which and gives `Exit::Stopped`.
pub(super) fn merge(args: &MergeArgs) -> Result<Exit> {
    let files = Files::new((args.out.as_deref(), args.json), args.certificate.as_deref(), None)?;
    let findings = within(Diameter::of_folder(&args.dir)?, &files, &args.run, Diameter::merge)?;
    present(&findings, args.json, &files)
}

/// Runs `work` within the command line's limits, with its progress on show.
fn within(proof: Diameter, files: &Files, args: &RunArgs, work: fn(&Diameter) -> Result<Findings>) -> Result<Findings> {
    let run = args.start()?;
    work(&files.paths.into_iter().fold(proof, Diameter::certificate).memory(run.memory).control(run.control.clone()))
}

/// The certificates that were asked for.
struct Files<'a> {
    summary: Option<&'a Path>,
    paths: Option<&'a Path>,
}

impl<'a> Files<'a> {
    fn new(
        (summary, as_json): (Option<&'a Path>, bool),
        paths: Option<&'a Path>,
        work_dir: Option<&Path>,
    ) -> Result<Self> {
        refuse_other_formats(summary.filter(|_| !as_json), "a JSON certificate", &[Format::Json, Format::JsonLines])?;
        for (flag, path) in [("--out", summary), ("--certificate", paths)] {
            check_destination(flag, path, work_dir)?;
        }
        Ok(Files { summary, paths })
    }
}

fn present(findings: &Findings, as_json: bool, files: &Files) -> Result<Exit> {
    let written = match (files.summary, &findings.summary) {
        (Some(path), Some(summary)) => write_atomic(path, |file| {
            serde_json::to_writer(&mut *file, summary)?;
            file.write_all(b"\n")
        }),
        _ => Ok(()),
    };
    for path in [files.summary, files.paths].into_iter().flatten().filter(|_| findings.summary.is_none()) {
        warn(&format!("{} was not written: only a complete upper-bound proof has a certificate", path.display()));
    }
    let mut out = Output::stdout();
    if as_json {
        out.json(findings)?;
    } else {
        out.line(to_text(findings)?.join("\n"))?;
    }
    out.flush()?;
    written?;
    Ok(match findings.stopped {
        Some(reason) => {
            warn(&unfinished(findings, reason));
            Exit::Stopped
        }
        None if findings.status == Status::Proved => Exit::Answered,
        None => Exit::No,
    })
}

fn unfinished(findings: &Findings, reason: StopReason) -> String {
    let missing = &findings.missing_units;
    let pass = if findings.summary.is_some() { "the next pass" } else { "the cover" };
    let state = findings.units.map_or(format!("{pass} has not begun"), |units| {
        let mut names: Vec<String> = missing.iter().take(MISSING_UNITS_SHOWN).map(u64::to_string).collect();
        names.extend((missing.len() > names.len()).then(|| "...".into()));
        format!("in {pass}, {} of {units} units are missing ({})", missing.len(), names.join(", "))
    });
    match reason {
        StopReason::OtherShards => format!("{state}; run the remaining shards, then `optile job merge`"),
        _ => format!("stopped by {reason}: {state}"),
    }
}

fn to_text(findings: &Findings) -> Result<Vec<String>> {
    let board = |tiles: &[u32]| Board::new(findings.size, tiles.to_vec());
    let mut lines = vec![format!("{} board, goal {}", findings.size, board(&findings.goal)?), verdict(findings)];
    let bound = findings.lower_bound;
    let is_optimal = findings.witness.as_ref().is_none_or(|witness| witness.length() == bound);
    for (tiles, distance) in findings.counterexamples.iter().zip(&findings.counterexample_distances) {
        lines.push(format!("  {}  needs {}{distance} moves", board(tiles)?, if is_optimal { "" } else { "at least " }));
    }
    if let Some(witness) = &findings.witness {
        let solution = match is_optimal {
            true => "this optimal solution".into(),
            false => format!("no shorter solution, and this one of {}", witness.length()),
        };
        lines.push(format!("Lower bound {bound}: {} has {solution}, in moves of the blank:", board(&witness.tiles)?));
        lines.push(format!("  {}", witness.blank_moves));
    }
    match (findings.upper_bound, &findings.accounting) {
        (Some(bound), Some(sums)) => {
            lines.push(format!("Upper bound {bound}: all {} positions are settled, by", sums.positions));
            lines.extend(accounting_rows(sums));
        }
        (Some(bound), None) => lines.push(format!("Upper bound {bound}: from the depths of the two tables alone")),
        (None, _) => {}
    }
    if findings.antipodes_complete && findings.at_most.is_none() {
        lines.push(format!("Antipodes, the complete list of {}:", findings.antipodes.len()));
        for tiles in &findings.antipodes {
            lines.push(format!("  {}", board(tiles)?));
        }
    }
    Ok(lines)
}

fn verdict(findings: &Findings) -> String {
    let lower = findings.lower_bound;
    match (findings.status, findings.at_most, findings.upper_bound.filter(|_| findings.summary.is_some())) {
        (Status::Proved, None, _) => {
            format!("Proved: the greatest distance from this goal is {lower} single-tile moves.")
        }
        (Status::Proved, Some(moves), _) => {
            format!("Proved: no position is more than {moves} single-tile moves from this goal.")
        }
        (Status::Refuted, Some(moves), _) => {
            format!("Refuted: {moves} single-tile moves do not always reach this goal.")
        }
        (_, _, Some(upper)) => {
            format!("Proved so far: the greatest distance from this goal is from {lower} to {upper} single-tile moves.")
        }
        _ => "Not proved: the work is unfinished.".into(),
    }
}

fn accounting_rows(sums: &Accounting) -> [String; 5] {
    let width = sums.positions.to_string().len();
    [
        ("parity", sums.parity),
        ("symmetry", sums.symmetry),
        ("table depth", sums.table_depth),
        ("cover", sums.cover),
        ("single search", sums.single_search),
    ]
    .map(|(name, count)| format!("  {name:<14}{count:>width$}"))
}
