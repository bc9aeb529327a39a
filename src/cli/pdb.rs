//! `optile pdb`.

use super::{
    Exit,
    options::{GoalArg, RunArgs},
    output::Output,
};
use crate::{
    Error, Result, Size,
    solve::{Settings, best_tables},
    store::{Cache, Sealed},
    tiles::Frame,
    units::{show_bytes, show_seconds},
};
use serde_json::json;
use std::time::Instant;

/// Build, list, check or remove the cached tables
#[derive(clap::Args)]
#[command(after_help = "Tables live in OPTILE_CACHE_DIR, or else in the platform's cache folder.

Examples:
  optile pdb build --size 4x4
  optile pdb list")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print JSON, one object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Prepare the strongest default tables that fit in --memory
    Build {
        /// Width by height
        #[arg(long, value_name = "WxH")]
        size: Size,
        #[command(flatten)]
        goal: GoalArg,
        #[command(flatten)]
        run: RunArgs,
    },
    /// List the tables in the cache
    List,
    /// Check every table's header and checksums, and exit 1 if one is damaged
    Verify,
    /// Delete tables. They are built again when they are needed
    Remove {
        /// Names as `pdb list` shows them
        #[arg(required_unless_present = "all")]
        names: Vec<String>,
        /// Delete every table
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (cache, mut out, mut exit) = (Cache::default(), Output::stdout(), Exit::Answered);
    let mut print = |text: String, object| if args.json { out.json(&object) } else { out.line(text) };
    match args.action {
        Action::Build { size, goal, run } => {
            let (run, began) = (run.start()?, Instant::now());
            let settings = Settings { memory: run.memory, ..Settings::default() };
            let plan = best_tables(&Frame::new(&goal.board(size)?), &settings, &run.control)?;
            let files: Vec<String> = plan.patterns().iter().map(|pattern| pattern.file_name()).collect();
            if let Some(unsaved) = files.iter().find(|name| !cache.holds(name)) {
                return Err(Error::input(
                    cache.dir().display(),
                    format!("{unsaved} could not be saved; set OPTILE_CACHE_DIR"),
                ));
            }
            let (name, dir, seconds) = (plan.name(), cache.dir().display().to_string(), began.elapsed().as_secs_f64());
            let text = format!("The {name} tables for {size} are ready in {dir}, after {}.", show_seconds(seconds));
            print(text, json!({ "tables": name, "files": files, "dir": dir, "seconds": seconds }))?;
        }
        Action::List => {
            for (name, bytes) in cache.tables()? {
                print(format!("{:>10}  {name}", show_bytes(bytes)), json!({ "name": name, "bytes": bytes }))?;
            }
        }
        Action::Verify => {
            for (name, _) in cache.tables()? {
                let fault = Sealed::check(&cache.dir().join(&name)).err().map(|fault| fault.to_string());
                exit = exit.max(if fault.is_some() { Exit::No } else { Exit::Answered });
                let text = fault.clone().unwrap_or_else(|| format!("{name} passes its checksums"));
                print(text, json!({ "name": name, "valid": fault.is_none(), "message": fault }))?;
            }
        }
        Action::Remove { names, all } => {
            let present: Vec<String> = cache.tables()?.into_iter().map(|(name, _)| name).collect();
            if let Some(unknown) = names.iter().find(|name| !present.contains(name)) {
                return Err(Error::input(
                    unknown,
                    format!("{} holds no such table; see `optile pdb list`", cache.dir().display()),
                ));
            }
            for name in present.iter().filter(|name| all || names.contains(name)) {
                cache.remove(name)?;
                print(format!("Removed {name}"), json!({ "removed": name }))?;
            }
        }
    }
    out.flush()?;
    Ok(exit)
}
