//! `optile check`.

use super::{
    Exit,
    options::RunArgs,
    output::{Output, warn},
};
use optile::{Result, check::Checker};
use std::path::PathBuf;

/// Check a certificate from `solve`, `diameter` or `steiner certify`, with code that shares nothing with them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  optile check proof.json\n  optile check proof.paths --strict")]
pub(super) struct Args {
    /// The certificate file, or - for standard input
    certificate: PathBuf,
    /// Exit 1 unless the check takes nothing on trust
    #[arg(long)]
    strict: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let run = args.run.start()?;
    let verdict = Checker::default().memory(run.memory).control(run.control.clone()).file(&args.certificate)?;
    drop(run);
    let mut out = Output::stdout();
    if args.json {
        out.json(&verdict)?;
    } else if let Some(fault) = &verdict.fault {
        out.line(format!("{} is refused: {fault}", args.certificate.display()))?;
    } else if verdict.is_proof() {
        out.line(format!("The certificate is valid.\n{}\nIt assumes nothing.", verdict.facts.join("\n")))?;
    } else {
        out.line(format!("The certificate is valid, given what it assumes.\n{}", verdict.facts.join("\n")))?;
        out.line(format!("It assumes:\n  {}", verdict.assumes.join("\n  ")))?;
    }
    out.flush()?;
    if args.strict && verdict.valid && !verdict.is_proof() {
        warn("the check takes part of the claim on trust, which --strict does not allow");
        return Ok(Exit::No);
    }
    Ok(if verdict.valid { Exit::Answered } else { Exit::No })
}
