//! `optile pdb`.

mod build;
mod choose;
mod inspect;

use super::{Exit, output::Output, run::Run};
use optile::{Result, runtime::units::show_bytes, tiles::databases::PatternDatabases};
use serde::Serialize;
use serde_json::json;
use std::fmt::Display;

/// Build, inspect and compare pattern databases
#[derive(clap::Args)]
#[command(after_help = "Tables live in OPTILE_CACHE_DIR, or else in the platform's cache folder.

Examples:
  optile pdb build --size 4x4
  optile pdb build --size 5x5 --tiles 1,2,3,6,7,8
  optile pdb list
  optile pdb compare mine.txt theirs.txt --measure")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print JSON, one object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    Build(build::Args),
    /// List the tables in the cache
    #[command(after_help = "Example:\n  optile pdb list --json")]
    List,
    Stats(inspect::StatsArgs),
    Verify(inspect::VerifyArgs),
    /// Delete tables. They are built again when they are needed
    #[command(after_help = "Example:\n  optile pdb remove --all")]
    Remove {
        /// Names as `pdb list` shows them
        #[arg(required_unless_present = "all")]
        names: Vec<String>,
        /// Delete every table
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
    Compare(choose::CompareArgs),
    Search(choose::SearchArgs),
}

/// Prints each result as soon as it is known, as text or as JSON.
struct Printer {
    out: Output,
    json: bool,
}

impl Printer {
    fn print(&mut self, text: impl Display, object: &impl Serialize) -> Result<()> {
        // Through a map, the keys come in alphabetical order.
        if self.json { self.out.json(&json!(object)) } else { self.out.line(text) }?;
        self.out.flush()
    }
}

fn databases(run: &Run) -> PatternDatabases {
    PatternDatabases::default().memory(run.memory).control(run.control.clone())
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (cache, printer) = (PatternDatabases::default(), &mut Printer { out: Output::stdout(), json: args.json });
    match args.action {
        Action::Build(args) => build::run(args, printer)?,
        Action::Stats(args) => inspect::stats(args, printer)?,
        Action::Verify(args) => return inspect::verify(args, printer),
        Action::Compare(args) => choose::compare(args, printer)?,
        Action::Search(args) => choose::search(args, printer)?,
        Action::List => {
            for entry in cache.list(&[])? {
                printer.print(format!("{:>10}  {}", show_bytes(entry.bytes), entry.name), &entry)?;
            }
        }
        Action::Remove { names, .. } => {
            for entry in cache.list(&names)? {
                cache.remove(&entry)?;
                printer.print(format!("Removed {}", entry.name), &json!({ "removed": entry.name }))?;
            }
        }
    }
    Ok(Exit::Answered)
}
