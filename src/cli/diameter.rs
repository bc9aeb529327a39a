//! `optile diameter`.

use super::{
    Exit,
    options::{GoalArg, JobArgs, MergeArgs, RunArgs},
    output::{Output, warn},
};
use optile::{
    Error, Result, Size, StopReason,
    runtime::{job::JobFolder, write_atomic},
    tiles::diameter::{self, Accounting, Claim, Findings, Puzzle, Question, Solved},
};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MISSING_UNITS_SHOWN: usize = 8;

/// Prove the greatest distance from the goal, over every position of a board
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile diameter --size 3x3 --antipodes
  optile diameter --size 4x3 --at-most 52
  optile diameter --size 4x4 --work-dir work --out proof.json && optile check proof.json")]
pub(super) struct Args {
    /// The board's width and height, from 2x2 up to 4x4, 5x3 or 7x2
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
    /// Write the certificate, for `optile check`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    Puzzle::check_size(args.size)?;
    let unbounded = if args.antipodes { Claim::Antipodes } else { Claim::Exact };
    let claim = args.at_most.map_or(unbounded, Claim::AtMost);
    let question = Question { puzzle: Puzzle::new(args.goal.board(args.size)?)?, claim };
    let run = args.run.start()?;
    let job = args.job.open(diameter::FORMAT, &question.spec(), &run.control)?;
    args.out.as_deref().map_or(Ok(()), check_destination)?;
    let findings = diameter::prove(&question, job.as_ref(), run.memory, &run.control)?;
    drop((job, run));
    present(&question, &findings, args.json, args.out.as_deref())
}

/// `optile job merge`: prints what one process would have. While a unit is missing, says which and gives `Exit::Stopped`.
pub(super) fn merge(folder: &JobFolder, args: &MergeArgs) -> Result<Exit> {
    let question = Question::of(folder)?;
    let findings = diameter::merge(&question, folder, &args.run.start()?.control)?;
    present(&question, &findings, args.json, args.out.as_deref())
}

/// A mistyped `--out` should fail before the proof, not after it.
fn check_destination(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::input("--out", format!("{} is a folder; name a file", path.display())));
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(Error::input("--out", format!("the folder {} does not exist", folder.display()))),
        None => Ok(()),
    }
}

fn present(question: &Question, findings: &Findings, as_json: bool, certificate_path: Option<&Path>) -> Result<Exit> {
    let written = match (certificate_path, &findings.certificate) {
        (Some(path), Some(certificate)) => write_atomic(path, |file| {
            serde_json::to_writer(&mut *file, certificate)?;
            file.write_all(b"\n")
        }),
        (Some(path), None) => {
            warn(&format!("{} was not written: only a complete upper-bound proof has a certificate", path.display()));
            Ok(())
        }
        (None, _) => Ok(()),
    };
    let mut out = Output::stdout();
    if as_json {
        out.json(&to_json(question, findings))?;
    } else {
        out.line(to_text(question, findings)?.join("\n"))?;
    }
    out.flush()?;
    written?;
    Ok(match findings.stopped {
        Some(reason) => {
            warn(&unfinished(findings, reason));
            Exit::Stopped
        }
        None if findings.counterexamples.is_empty() => Exit::Answered,
        None => Exit::No,
    })
}

fn unfinished(findings: &Findings, reason: StopReason) -> String {
    let missing = &findings.missing_units;
    let state = findings.units.map_or("the cover has not begun".into(), |units| {
        let mut names: Vec<String> = missing.iter().take(MISSING_UNITS_SHOWN).map(u64::to_string).collect();
        names.extend((missing.len() > names.len()).then(|| "...".into()));
        format!("{} of {units} units are missing ({})", missing.len(), names.join(", "))
    });
    match reason {
        StopReason::OtherShards => format!("{state}; run the remaining shards, then `optile job merge`"),
        _ => format!("stopped by {reason}: {state}"),
    }
}

/// Every position at the greatest distance, if the proof found them all.
fn antipodes(findings: &Findings) -> Option<&[Vec<u32>]> {
    findings.certificate.as_ref()?.antipodes.as_deref()
}

fn to_json(question: &Question, findings: &Findings) -> Value {
    let goal = &question.puzzle.goal;
    let status = match findings.stopped {
        Some(_) => "stopped",
        None if findings.counterexamples.is_empty() => "proved",
        None => "refuted",
    };
    json!({
        "size": goal.size().to_string(),
        "goal": goal.tiles(),
        "at_most": question.at_most(),
        "status": status,
        "lower_bound": findings.witness.as_ref().map_or(0, Solved::length),
        "upper_bound": findings.upper_bound,
        "witness": findings.witness,
        "antipodes": antipodes(findings).unwrap_or_default(),
        "antipodes_complete": antipodes(findings).is_some(),
        "counterexamples": findings.counterexamples.iter().map(|(tiles, _)| tiles).collect::<Vec<_>>(),
        "accounting": findings.certificate.as_ref().map(|certificate| &certificate.accounting),
    })
}

fn to_text(question: &Question, findings: &Findings) -> Result<Vec<String>> {
    let puzzle = &question.puzzle;
    let mut lines = vec![format!("{} board, goal {}", puzzle.goal.size(), puzzle.goal), verdict(question, findings)];
    for (tiles, distance) in &findings.counterexamples {
        lines.push(format!("  {}  needs {distance} moves", puzzle.board_of(tiles)?));
    }
    if let Some(witness) = &findings.witness {
        let (board, length) = (puzzle.board_of(&witness.tiles)?, witness.length());
        lines.push(format!("Lower bound {length}: {board} has this optimal solution, in moves of the blank:"));
        lines.push(format!("  {}", witness.blank_moves));
    }
    match (&findings.certificate, findings.upper_bound) {
        (Some(certificate), _) => {
            let (upper_bound, sums) = (certificate.upper_bound, &certificate.accounting);
            lines.push(format!("Upper bound {upper_bound}: all {} positions are settled, by", sums.positions));
            lines.extend(accounting_rows(sums));
        }
        (None, Some(bound)) => lines.push(format!("Upper bound {bound}: from the depths of the two tables alone")),
        (None, None) => {}
    }
    if let Some(antipodes) = antipodes(findings).filter(|_| question.at_most().is_none()) {
        lines.push(format!("Antipodes, the complete list of {}:", antipodes.len()));
        for tiles in antipodes {
            lines.push(format!("  {}", puzzle.board_of(tiles)?));
        }
    }
    Ok(lines)
}

fn verdict(question: &Question, findings: &Findings) -> String {
    match (question.at_most(), findings.upper_bound.filter(|_| findings.stopped.is_none())) {
        (_, None) => "Not proved: the work is unfinished.".into(),
        (None, Some(moves)) => format!("Proved: the greatest distance from this goal is {moves} single-tile moves."),
        (Some(moves), _) if findings.counterexamples.is_empty() => {
            format!("Proved: no position is more than {moves} single-tile moves from this goal.")
        }
        (Some(moves), _) => format!("Refuted: {moves} single-tile moves do not always reach this goal."),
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
