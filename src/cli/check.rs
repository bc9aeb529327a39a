//! `optile check`.

use super::{Exit, output::Output};
use optile::{Result, io::text};
use optile_check as check;
use serde_json::json;
use std::path::PathBuf;

const MAX_CERTIFICATE_BYTES: usize = 256 << 20;

/// Check a certificate from `steiner certify` or `diameter`, with code that shares nothing with them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  optile check proof.json")]
pub(super) struct Args {
    /// The certificate file, or - for standard input
    certificate: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let text = text::read(&args.certificate, MAX_CERTIFICATE_BYTES)?;
    let verdict = serde_json::from_str(&text)
        .map_err(|cause| format!("it is not whole JSON: {cause}"))
        .and_then(|certificate| check::certificate(&certificate));
    let mut out = Output::stdout();
    match (&verdict, args.json) {
        (Ok(facts), true) => out.json(&json!({ "valid": true, "facts": facts }))?,
        (Err(fault), true) => out.json(&json!({ "valid": false, "fault": fault }))?,
        (Ok(facts), false) => out.line(format!("The certificate is valid.\n{}", facts.join("\n")))?,
        (Err(fault), false) => out.line(format!("{} is refused: {fault}", args.certificate.display()))?,
    }
    out.flush()?;
    Ok(if verdict.is_ok() { Exit::Answered } else { Exit::No })
}
