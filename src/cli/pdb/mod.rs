//! `optile pdb`.

mod build;
mod choose;
mod inspect;

use super::{Exit, options::GoalArg, output::Output};
use optile::{
    Error, Result, Size,
    io::text,
    runtime::{store::Cache, units::show_bytes},
    tiles::{
        Frame,
        pdb::{Catalogue, MAX_CELLS},
    },
};
use serde_json::{Value, json};
use std::path::Path;

const LARGEST_PARTITION_FILE: usize = 64 << 10;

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
    fn print(&mut self, text: String, object: Value) -> Result<()> {
        if self.json { self.out.json(&object) } else { self.out.line(text) }?;
        self.out.flush()
    }
}

pub(super) fn read_catalogue(path: &Path) -> Result<Catalogue> {
    Catalogue::parse(&path.display().to_string(), &text::read(path, LARGEST_PARTITION_FILE)?)
}

fn frame(size: Size, goal: &GoalArg) -> Result<Frame> {
    if size.cells() > MAX_CELLS || size.width().min(size.height()) < 2 {
        let cause = format!("tables need 2 rows and columns and at most {MAX_CELLS} cells, and this is {size}");
        return Err(Error::input("--size", cause));
    }
    Ok(Frame::new(&goal.board(size)?))
}

/// The named entries of the cache, or all of them if none is named.
fn chosen(cache: &Cache, names: &[String]) -> Result<Vec<String>> {
    let present: Vec<String> = cache.contents()?.into_iter().map(|(name, _)| name).collect();
    if let Some(unknown) = names.iter().find(|name| !present.contains(name)) {
        return Err(Error::input(
            unknown,
            format!("{} holds no such table; see `optile pdb list`", cache.dir().display()),
        ));
    }
    Ok(present.into_iter().filter(|name| names.is_empty() || names.contains(name)).collect())
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (cache, printer) = (Cache::default(), &mut Printer { out: Output::stdout(), json: args.json });
    match args.action {
        Action::Build(args) => build::run(args, printer)?,
        Action::Stats(args) => inspect::stats(args, printer)?,
        Action::Verify(args) => return inspect::verify(args, printer),
        Action::Compare(args) => choose::compare(args, printer)?,
        Action::Search(args) => choose::search(args, printer)?,
        Action::List => {
            for (name, bytes) in cache.contents()? {
                printer.print(format!("{:>10}  {name}", show_bytes(bytes)), json!({ "name": name, "bytes": bytes }))?;
            }
        }
        Action::Remove { names, .. } => {
            for name in chosen(&cache, &names)? {
                cache.remove(&name)?;
                printer.print(format!("Removed {name}"), json!({ "removed": name }))?;
            }
        }
    }
    Ok(Exit::Answered)
}
