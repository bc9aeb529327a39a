//! `optile reproduce`.

use super::{
    Exit,
    options::RunArgs,
    output::{Output, warn},
};
use clap::builder::PossibleValuesParser;
use optile::{
    Error, Result,
    reproduce::{self, Outcome, Reproduction, Section},
};
use std::path::PathBuf;

/// Recompute each claimed bound and figure, and write a report
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile reproduce --out report
  optile reproduce --out report --full
  optile reproduce --out report --only hanoi,anomaly --claim anomaly.radius=129")]
pub(super) struct Args {
    /// The folder for report.html, claims.jsonl, plots, certificates and unfinished work
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add the whole proof of the 4x4 diameter. The same command resumes it
    #[arg(long)]
    full: bool,
    /// Check only these groups of claims
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(reproduce::groups()))]
    only: Vec<String>,
    /// Test a value of your own in place of a claim's
    #[arg(long, value_name = "ID=VALUE")]
    claim: Vec<String>,
    /// Print JSON, one object a claim
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let mut reproduction = Reproduction::new(args.out).full(args.full).only(args.only);
    for text in &args.claim {
        let expected = || Error::input(format!("--claim {text}"), "expected ID=VALUE, such as anomaly.radius=130");
        let (id, value) = text.split_once('=').ok_or_else(expected)?;
        reproduction = reproduction.claim(id, value);
    }
    let run = args.run.start()?;
    // The report's files are finished even if nobody is reading this output any more.
    let (mut out, mut printed) = (Output::stdout(), Ok(()));
    let report = reproduction.memory(run.memory).control(run.control.clone()).run(|section| {
        if printed.is_ok() {
            printed = print(section, args.json, &mut out);
        }
    })?;
    printed?;
    if !args.json {
        out.line(format!("{}. The report is {}", report.summary(), report.page.display()))?;
    }
    out.flush()?;
    if let Some(reason) = report.stopped {
        warn(&format!("stopped by {reason}; the same command resumes the diameter proofs and repeats the rest"));
    }
    Ok(match report.outcome() {
        Outcome::Pass => Exit::Answered,
        Outcome::Fail => Exit::No,
        _ => Exit::Stopped,
    })
}

fn print(section: &Section, as_json: bool, out: &mut Output) -> Result<()> {
    if as_json {
        section.lines.iter().try_for_each(|line| out.json(line))?;
        return out.flush();
    }
    out.line(section.title)?;
    for line in &section.lines {
        out.line(format!("  {:<8}{}: {}", line.outcome.name(), line.id, line.statement))?;
        let claimed = line.shown_claim();
        out.line(match &line.computed {
            Some(computed) if computed.len() > 30 => {
                format!("          claimed  {claimed}\n          computed {computed}")
            }
            Some(computed) => format!("          claimed {claimed}, computed {computed}"),
            None => format!("          claimed {claimed}"),
        })?;
    }
    out.line(section.note.as_ref().map_or(String::new(), |note| format!("  {note}\n")))?;
    out.flush()
}
