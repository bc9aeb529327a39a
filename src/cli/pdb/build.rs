//! `optile pdb build`.

use super::{Printer, databases};
use crate::cli::{
    options::{GoalArg, RunArgs},
    output::warn,
};
use optile::{
    Error, Result, Size,
    io::partitions,
    runtime::{
        system,
        units::{show_bytes, show_count, show_seconds},
    },
    tiles::databases::{Build, TableCost},
};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Build one table, a partition file's tables, or the strongest default ones that fit in --memory
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile pdb build --size 4x4
  optile pdb build --size 5x5 --goal first --tiles 1,2,5-7,12
  optile pdb build --size 4x4 --tiles 1-7 --plain --bytes
  optile pdb build --size 5x5 --memory 8G --dry-run")]
pub(super) struct Args {
    /// Width by height
    #[arg(long, value_name = "WxH")]
    size: Size,
    #[command(flatten)]
    goal: GoalArg,
    /// The pattern's tiles, such as 1,2,5-7
    #[arg(long, value_name = "LIST", conflicts_with = "partition")]
    tiles: Option<String>,
    /// Build the tables of this partition file
    #[arg(long, value_name = "FILE")]
    partition: Option<PathBuf>,
    /// Leave the blank's region out of the entries. The default is zero-aware
    #[arg(long)]
    plain: bool,
    /// Store a byte an entry. The default is one bit
    #[arg(long)]
    bytes: bool,
    /// Print the estimates, and build nothing
    #[arg(long)]
    dry_run: bool,
    /// Spill to this folder and resume from it [default: the cache, for long or large builds]
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args, printer: &mut Printer) -> Result<()> {
    let (run, size) = (args.run.start()?, args.size);
    let databases = args.work_dir.iter().fold(databases(&run), |databases, dir| databases.work_dir(dir));
    let build = Build::new(&args.goal.board(size)?).plain(args.plain).bytes(args.bytes);
    let build = match (&args.tiles, &args.partition) {
        (Some(list), _) => build.tiles(tile_list(list)?),
        (None, Some(path)) => build.partition(partitions::read(path)?),
        (None, None) => build,
    };

    let plan = databases.plan(&build)?;
    let shown: Vec<&TableCost> = plan.tables.iter().filter(|table| args.dry_run || !table.cached).collect();
    let each = shown.iter().filter(|_| args.dry_run || shown.len() == 1).map(|table| (describe(table), json!(table)));
    for (text, object) in each.chain((shown.len() > 1).then(|| total(&shown))) {
        match args.dry_run {
            true => printer.print(text, &object)?,
            false if args.run.quiet => {}
            false => warn(&text),
        }
    }
    if args.dry_run {
        return plan.refusal.map_or(Ok(()), |refusal| Err(Error::Limit(refusal)));
    }

    let (built, dir) = (databases.build(&build)?, databases.dir().display().to_string());
    let what = match args.tiles {
        Some(_) => format!("{} is", built.files[0]),
        None => format!("The {} tables for {size} are", built.tables),
    };
    let (text, mut object) = (format!("{what} ready in {dir}, after {}.", show_seconds(built.seconds)), json!(built));
    object["dir"] = dir.into();
    object["cpu_seconds"] = system::cpu_seconds().into();
    object["peak_memory"] = system::peak_memory().into();
    printer.print(text, &object)
}

fn describe(table: &TableCost) -> String {
    let mut text = format!(
        "{}: about {} entries in {}; its build takes about {} of memory and {}",
        table.name,
        show_count(table.entries),
        show_bytes(table.bytes),
        show_bytes(table.memory),
        show_seconds(table.seconds)
    );
    if table.work_bytes > 0 {
        let uses = if table.spills { "spills to" } else { "checkpoints in" };
        text += &format!(", and {uses} up to {} of disk", show_bytes(table.work_bytes));
    }
    text
}

fn total(tables: &[&TableCost]) -> (String, Value) {
    let (count, bytes) = (tables.len(), tables.iter().map(|table| table.bytes).sum());
    let memory = tables.iter().map(|table| table.memory).max().unwrap_or(0);
    let seconds = tables.iter().map(|table| table.seconds).sum();
    let text = format!(
        "{count} tables: about {} in all; building them takes about {} of memory and {}",
        show_bytes(bytes),
        show_bytes(memory),
        show_seconds(seconds)
    );
    (text, json!({ "count": count, "bytes": bytes, "memory": memory, "seconds": seconds }))
}

/// The tiles that `--tiles` lists.
fn tile_list(list: &str) -> Result<Vec<u32>> {
    let fault = |cause: String| Error::input("--tiles", cause);
    let tile = |word: &str| word.parse::<u8>().map_err(|_| fault(format!("expected a tile's number, found {word:?}")));
    let mut tiles = Vec::new();
    for item in list.split(|c: char| c.is_whitespace() || ",;[]".contains(c)).filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let range = tile(first)?..=tile(last)?;
        if range.is_empty() {
            return Err(fault(format!("the range {item} runs backward")));
        }
        tiles.extend(range.map(u32::from));
    }
    Ok(tiles)
}
