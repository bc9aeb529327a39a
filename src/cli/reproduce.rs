//! `optile reproduce`.

use super::{
    Exit,
    options::RunArgs,
    output::{Output, warn},
};
use clap::builder::PossibleValuesParser;
use optile::{
    Error, Result,
    reproduce::{self, Bench, GROUPS, Group, Outcome, Section},
};
use std::{fs, path::PathBuf};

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
    #[arg(value_parser = PossibleValuesParser::new(GROUPS.map(|group| group.name)))]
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
    let is_chosen = |group: &&Group| match group.is_long {
        true if args.full => true,
        is_long if args.only.is_empty() => !is_long,
        _ => args.only.iter().any(|name| name == group.name),
    };
    let mut sections: Vec<Section> = GROUPS.into_iter().filter(is_chosen).map(Section::new).collect();
    for text in &args.claim {
        reproduce::replace_claim(&mut sections, text)
            .map_err(|cause| Error::input(format!("--claim {text}"), cause))?;
    }
    let run = args.run.start()?;
    fs::create_dir_all(&args.out).map_err(Error::io("create", &args.out))?;
    let bench = Bench { dir: &args.out, memory: run.memory, control: &run.control };
    // The report is whole at all times, and an earlier run's verdicts do not outlive this one's start.
    reproduce::save(&sections, &args.out)?;
    let (mut out, mut fault) = (Output::stdout(), None);
    for at in 0..sections.len() {
        if fault.is_none() {
            fault = sections[at].run(&bench).and_then(|()| reproduce::save(&sections, &args.out)).err();
        }
        print(&sections[at], args.json, &mut out)?;
    }
    let report = args.out.join(reproduce::REPORT_NAME);
    if !args.json {
        out.line(format!("{}. The report is {}", reproduce::summary(&sections), report.display()))?;
    }
    out.flush()?;
    let has_failed = sections.iter().flat_map(|section| &section.lines).any(|line| line.outcome == Outcome::Fail);
    match fault {
        Some(Error::Stopped(reason)) => {
            warn(&format!("stopped by {reason}; the same command resumes the diameter proofs and repeats the rest"));
            Ok(if has_failed { Exit::No } else { Exit::Stopped })
        }
        Some(fault) => Err(fault),
        None => Ok(if has_failed { Exit::No } else { Exit::Answered }),
    }
}

fn print(section: &Section, as_json: bool, out: &mut Output) -> Result<()> {
    if as_json {
        section.lines.iter().try_for_each(|line| out.json(line))?;
        return out.flush();
    }
    out.line(section.group.title)?;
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
