//! `optile devices`.

use super::{Exit, output::Output};
use optile::{
    AdapterKind, Result, devices,
    runtime::{system, units::show_bytes},
};
use serde_json::json;

/// List the processor and the graphics adapters that a search can run on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile devices
  optile devices --json")]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (processor, adapters, mut out) = (system::processor_name(), devices(), Output::stdout());
    if args.json {
        out.json(&json!({ "processor": processor, "adapters": adapters }))?;
    } else {
        out.line(format!("cpu    {}", processor.as_deref().unwrap_or(std::env::consts::ARCH)))?;
        for adapter in &adapters {
            let (number, name, kind, api) = (adapter.number, &adapter.name, adapter.kind, &adapter.api);
            let (driver, bytes) = (&adapter.driver, show_bytes(adapter.addressable_bytes));
            let caveat = if kind == AdapterKind::Software { "; --device auto never takes it" } else { "" };
            out.line(format!("gpu:{number}  {name}: {kind}, {api}, {driver}; binds up to {bytes} of tables{caveat}"))?;
        }
        if adapters.is_empty() {
            out.line("No graphics adapter was found. A card needs a Vulkan or Metal driver.")?;
        }
    }
    out.flush()?;
    Ok(Exit::Answered)
}
