//! `optile pdb build`.

use super::{Printer, frame, read_catalogue};
use crate::cli::{
    options::{GoalArg, RunArgs},
    output::warn,
};
use optile::{
    Error, Result, Size,
    runtime::{
        system,
        units::{show_bytes, show_count, show_seconds},
    },
    tiles::{
        Frame,
        pdb::{Entries, MAX_TILES, Pattern, PdbBuilder},
        solve::{Settings, automaton_for, best_plan, user_plan},
    },
};
use serde_json::json;
use std::{path::PathBuf, time::Instant};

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
    let (run, began, size) = (args.run.start()?, Instant::now(), args.size);
    let frame = frame(size, &args.goal)?;
    let settings = Settings { memory: run.memory, ..Settings::default() };
    let builder = PdbBuilder { work_dir: args.work_dir.clone(), ..settings.builder() };
    let entries = match (args.plain, args.bytes) {
        (false, false) => Entries::ZeroAwareBits,
        (false, true) => Entries::ZeroAwareBytes,
        (true, false) => Entries::PlainBits,
        (true, true) => Entries::PlainBytes,
    };
    let pattern = |goal_cells| Pattern::canonical(frame.size(), goal_cells, frame.home(), entries).0;
    let (plan, name, patterns) = match (&args.tiles, &args.partition) {
        (Some(list), _) => (None, entries.name().into(), vec![pattern(goal_cells(list, &frame)?)]),
        (None, file) => {
            let plan = match file {
                Some(path) => user_plan(&frame, &read_catalogue(path)?)?,
                None => best_plan(&frame, &settings)?,
            };
            let is_searchable = entries == Entries::ZeroAwareBits;
            let plan = if is_searchable { plan } else { plan.with_entries(entries) };
            (is_searchable.then(|| plan.clone()), plan.name(), plan.patterns().to_vec())
        }
    };

    let cache = &builder.cache;
    let shown: Vec<Pattern> =
        patterns.iter().copied().filter(|pattern| args.dry_run || !cache.holds(&pattern.file_name())).collect();
    let mut notes: Vec<_> = shown.iter().map(|&pattern| estimates(pattern, &builder)).collect();
    if notes.len() > 1 {
        let figures = |field: &'static str| notes.iter().map(move |(_, object)| object[field].as_f64().unwrap_or(0.0));
        let (bytes, memory) = (figures("bytes").sum::<f64>() as u64, figures("memory").fold(0.0, f64::max) as u64);
        let (count, seconds) = (notes.len(), figures("seconds").sum());
        let text = format!(
            "{count} tables: about {} in all; building them takes about {} of memory and {}",
            show_bytes(bytes),
            show_bytes(memory),
            show_seconds(seconds)
        );
        notes.retain(|_| args.dry_run);
        notes.push((text, json!({ "count": count, "bytes": bytes, "memory": memory, "seconds": seconds })));
    }
    for (text, object) in notes {
        match args.dry_run {
            true => printer.print(text, object)?,
            false if args.run.quiet => {}
            false => warn(&text),
        }
    }
    builder.admit_all(&patterns)?;
    if args.dry_run {
        return Ok(());
    }
    builder.stock(&patterns, &run.control)?;
    plan.map(|plan| automaton_for(&plan, &settings, &run.control)).transpose()?;
    let files: Vec<String> = patterns.iter().map(|pattern| pattern.file_name()).collect();
    let (dir, seconds) = (cache.dir().display().to_string(), began.elapsed().as_secs_f64());
    let what =
        if args.tiles.is_some() { format!("{} is", files[0]) } else { format!("The {name} tables for {size} are") };
    let (cpu_seconds, peak) = (system::cpu_seconds(), system::peak_memory());
    printer.print(
        format!("{what} ready in {dir}, after {}.", show_seconds(seconds)),
        json!({ "tables": name, "files": files, "dir": dir, "seconds": seconds, "cpu_seconds": cpu_seconds, "peak_memory": peak }),
    )
}

fn estimates(pattern: Pattern, builder: &PdbBuilder) -> (String, serde_json::Value) {
    let (cost, name) = (pattern.cost(), pattern.file_name());
    let memory = cost.build_bytes.min(builder.memory).max(cost.least_build_bytes);
    let seconds = cost.wall_seconds(builder.memory);
    let work_bytes = builder.folder(pattern).map_or(0, |_| cost.work_disk_bytes(builder.memory));
    let spills = cost.build_bytes > builder.memory;
    let mut text = format!(
        "{name}: about {} entries in {}; its build takes about {} of memory and {}",
        show_count(cost.entries),
        show_bytes(cost.file_bytes),
        show_bytes(memory),
        show_seconds(seconds)
    );
    if work_bytes > 0 {
        text += &format!(
            ", and {} up to {} of disk",
            if spills { "spills to" } else { "checkpoints in" },
            show_bytes(work_bytes)
        );
    }
    let object = json!({
        "name": name, "entries": cost.entries, "bytes": cost.file_bytes, "memory": memory, "seconds": seconds,
        "spills": spills, "work_bytes": work_bytes, "cached": builder.cache.holds(&name),
    });
    (text, object)
}

/// The goal cells, in the frame, of the tiles that `--tiles` lists.
fn goal_cells(list: &str, frame: &Frame) -> Result<u64> {
    let fault = |cause: String| Error::input("--tiles", cause);
    let (last, mut mask) = (frame.size().cells() as u32 - 1, 0u64);
    let tile = |word: &str| match word.parse() {
        Ok(0) => Err(fault(
            "0 is the blank, which belongs to no pattern; tables are zero-aware unless --plain is given".into(),
        )),
        Ok(tile) if tile <= last => Ok(tile),
        _ => Err(fault(format!("expected a tile from 1 to {last}, found {word:?}"))),
    };
    for item in list.split(|c: char| c.is_whitespace() || ",;[]".contains(c)).filter(|item| !item.is_empty()) {
        let (first, end) = item.split_once('-').unwrap_or((item, item));
        let tiles = tile(first)?..=tile(end)?;
        if tiles.is_empty() {
            return Err(fault(format!("the range {item} runs backward")));
        }
        for tile in tiles {
            if mask >> frame.label(tile) & 1 == 1 {
                return Err(fault(format!("tile {tile} is listed twice")));
            }
            mask |= 1 << frame.label(tile);
        }
    }
    match mask.count_ones() as usize {
        1..=MAX_TILES => Ok(mask),
        count => Err(fault(format!("a pattern has from 1 to {MAX_TILES} tiles, and this has {count}"))),
    }
}
