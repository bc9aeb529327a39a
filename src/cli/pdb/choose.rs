//! `optile pdb compare` and `optile pdb search`.

use super::{Printer, frame, read_catalogue};
use crate::cli::options::{GoalArg, RunArgs};
use optile::{
    Error, Result, Size,
    runtime::{
        units::{parse_bytes, show_bytes, show_count},
        write_atomic,
    },
    tiles::{
        Frame, Symmetry,
        pdb::{Catalogue, MAX_TILES, MAX_VIEWS},
        solve::{Settings, engine_for, user_plan},
        workbench::{self, Budget, Trial, typical},
    },
};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "The trial: one iteration on each of some random boards", about = None, long_about = None)]
struct TrialArgs {
    /// The number of boards
    #[arg(long, value_name = "N", default_value = "50", value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    /// The iteration's bound, as an even number of moves above the Manhattan distance [default: 3/4 of the cells]
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u32).range(0..=60))]
    gap: Option<u32>,
    /// Picks the boards and the samples
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
}

impl TrialArgs {
    fn trial(&self, frame: &Frame) -> Result<Trial> {
        let gap = self.gap.unwrap_or(frame.size().cells() as u32 * 3 / 8 * 2);
        if gap % 2 == 1 {
            return Err(Error::input(
                "--gap",
                "every solution has the Manhattan distance's parity, so the gap must be even",
            ));
        }
        Ok(Trial::new(frame, self.count.into(), gap, self.seed))
    }
}

/// Predict the nodes that each partition file's tables would generate
#[derive(clap::Args)]
#[command(after_help = "Example:\n  optile pdb compare data/partitions/4x4-5.txt data/partitions/4x4-8.txt --measure")]
pub(super) struct CompareArgs {
    /// Partition files for one size and goal. Their tables are built if need be
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run the iterations too, and show the counts side by side
    #[arg(long)]
    measure: bool,
    #[command(flatten)]
    trial: TrialArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// Search for good partitions within a budget, and print them as a partition file
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  optile pdb search --size 5x5 --budget 200M --partitions 2 --time-limit 5m --out mine.txt"
)]
pub(super) struct SearchArgs {
    /// Width by height
    #[arg(long, value_name = "WxH")]
    size: Size,
    #[command(flatten)]
    goal: GoalArg,
    /// The most that the tables may take in all, such as 200M
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    budget: u64,
    /// Start from this partition file [default: the strongest default partitions within the budget]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How many partitions, apart from mirror images [default: as many as at the start]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_VIEWS as i64))]
    partitions: Option<u8>,
    /// The most tiles in a pattern [default: as many as at the start]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_TILES as i64))]
    largest: Option<u8>,
    /// Changes to try. Each builds a table or two. --time-limit ends the search sooner, with the best so far
    #[arg(long, value_name = "N", default_value = "50")]
    rounds: usize,
    /// Write the partition file here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    trial: TrialArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn compare(args: CompareArgs, printer: &mut Printer) -> Result<()> {
    let catalogues = args.files.iter().map(|path| read_catalogue(path)).collect::<Result<Vec<_>>>()?;
    let frame = Frame::with_blank_on(catalogues[0].size, catalogues[0].home);
    let plans = catalogues
        .iter()
        .zip(&args.files)
        .map(|(catalogue, path)| user_plan(&frame, catalogue).map_err(|fault| fault.at(path.display())));
    let (plans, trial, run) = (plans.collect::<Result<Vec<_>>>()?, args.trial.trial(&frame)?, args.run.start()?);
    let settings = Settings { memory: run.memory, ..Settings::default() };
    for (plan, path) in plans.into_iter().zip(&args.files) {
        let (file, name, bytes) = (path.display().to_string(), plan.name(), plan.resident_bytes());
        let engine = engine_for(&frame, plan, &settings, &run.control).map_err(|fault| fault.at(&file))?;
        let predicted = trial.predict(&engine, &run.control)?;
        let mean = typical(predicted.iter().copied());
        let mut text =
            format!("{file}: {name}, {}: predicted {} nodes a board", show_bytes(bytes), show_count(mean as u64));
        let mut object =
            json!({ "file": file, "tables": name, "bytes": bytes, "predicted": mean, "predicted_by_board": predicted });
        if args.measure {
            let measures = trial.measure(&engine, &run.control)?;
            let whole: Vec<_> = predicted
                .iter()
                .zip(&measures)
                .filter_map(|(&nodes, measure)| Some((nodes, measure.as_ref()?)))
                .collect();
            let predicted = typical(whole.iter().map(|pair| pair.0));
            let measured = typical(whole.iter().map(|pair| pair.1.generated));
            let nodes: u64 = whole.iter().map(|pair| pair.1.generated).sum();
            let nanoseconds = whole.iter().map(|pair| pair.1.cpu_seconds).sum::<f64>() * 1e9 / nodes.max(1) as f64;
            text += &match whole.len() {
                0 => "; a solution cut every iteration short, so lower --gap".into(),
                boards => format!(
                    "; on the {boards} boards with no solution that short, predicted {} and measured {}, at {nanoseconds:.1} ns a node",
                    show_count(predicted as u64),
                    show_count(measured as u64)
                ),
            };
            object["measured_by_board"] =
                measures.iter().map(|measure| json!(measure.as_ref().map(|measure| measure.generated))).collect();
            if !whole.is_empty() {
                object["measured"] = json!({ "boards": whole.len(), "predicted": predicted, "generated": measured, "nanoseconds_per_node": nanoseconds });
            }
        }
        printer.print(text, object)?;
    }
    Ok(())
}

pub(super) fn search(args: SearchArgs, printer: &mut Printer) -> Result<()> {
    let size = args.size;
    let frame = frame(size, &args.goal)?;
    let table_bytes = |catalogue: &Catalogue| {
        catalogue.plan().patterns().iter().map(|pattern| pattern.cost().file_bytes).sum::<u64>()
    };
    let fits = |catalogue: &Catalogue| {
        !catalogue.is_tailored
            && table_bytes(catalogue) <= args.budget
            && args.largest.is_none_or(|most| catalogue.largest() <= most.into())
    };
    let start = match &args.from {
        Some(path) => Some(read_catalogue(path)?).filter(fits),
        None => Catalogue::defaults(frame.size(), frame.home()).into_iter().rfind(fits),
    };
    let start = start.ok_or_else(|| {
        Error::input("--budget", "the partitions to start from must fit it and --largest, and not be tailored")
    })?;
    let budget = Budget {
        table_bytes: args.budget,
        tiles: args.largest.map_or(start.largest(), usize::from),
        partitions: args.partitions.map_or(start.partitions.len(), usize::from),
        rounds: args.rounds,
    };
    if start.reflects && budget.partitions * Symmetry::fixing(start.size, start.home).count() > MAX_VIEWS {
        return Err(Error::input("--partitions", format!("the limit is {MAX_VIEWS}, mirror images included")));
    }
    let (trial, run) = (args.trial.trial(&frame)?, args.run.start()?);
    let settings = Settings { memory: run.memory, ..Settings::default() };
    let guide =
        engine_for(&frame, user_plan(&frame, &start).map_err(|fault| fault.at("--from"))?, &settings, &run.control)?;
    let [start, best] = workbench::improve((start, guide), &trial, budget, &settings.builder(), &run.control)?;
    let (name, bytes) = (best.catalogue.plan().name(), table_bytes(&best.catalogue));
    let summary = format!(
        "# {size}, {name}, {}. Predicted {} nodes a board, against {} at the start.",
        show_bytes(bytes),
        show_count(best.nodes as u64),
        show_count(start.nodes as u64)
    );
    let file = format!("{summary}\n{}", best.catalogue.draw(&frame));
    let written = args.out.as_deref().map(|path| write_atomic(path, |out| out.write_all(file.as_bytes())));
    let text = if matches!(written, Some(Ok(()))) { summary } else { file.trim_end().into() };
    printer.print(text, json!({ "tables": name, "bytes": bytes, "predicted": best.nodes, "predicted_at_start": start.nodes, "file": file }))?;
    written.unwrap_or(Ok(()))
}
