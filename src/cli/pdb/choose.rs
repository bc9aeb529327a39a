//! `optile pdb compare` and `optile pdb search`.

use super::{Printer, databases};
use crate::cli::options::{GoalArg, RunArgs};
use optile::{
    Result, Size,
    io::partitions,
    runtime::{
        units::{parse_bytes, show_bytes, show_count},
        write_atomic,
    },
    tiles::databases::{PartitionSearch, Trial},
};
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
    fn trial(&self) -> Trial {
        self.gap.into_iter().fold(Trial::default().count(self.count.into()).seed(self.seed), Trial::gap)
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
    #[arg(long, value_name = "N")]
    partitions: Option<usize>,
    /// The most tiles in a pattern [default: as many as at the start]
    #[arg(long, value_name = "N")]
    largest: Option<usize>,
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
    let named = |path: &PathBuf| Ok((path.display().to_string(), partitions::read(path)?));
    let (catalogues, run) = (args.files.iter().map(named).collect::<Result<Vec<_>>>()?, args.run.start()?);
    let databases = databases(&run);
    for comparison in databases.compare(&catalogues, args.trial.trial(), args.measure)? {
        let comparison = comparison?;
        let (bytes, predicted) = (show_bytes(comparison.bytes), show_count(comparison.predicted as u64));
        let mut text =
            format!("{}: {}, {bytes}: predicted {predicted} nodes a board", comparison.file, comparison.tables);
        match &comparison.measured {
            Some(measured) => {
                text += &format!(
                    "; on the {} boards with no solution that short, predicted {} and measured {}, at {:.1} ns a node",
                    measured.boards,
                    show_count(measured.predicted as u64),
                    show_count(measured.generated as u64),
                    measured.nanoseconds_per_node
                );
            }
            None if args.measure => text += "; a solution cut every iteration short, so lower --gap",
            None => {}
        }
        printer.print(text, &comparison)?;
    }
    Ok(())
}

pub(super) fn search(args: SearchArgs, printer: &mut Printer) -> Result<()> {
    let mut search = PartitionSearch::new(&args.goal.board(args.size)?, args.budget).rounds(args.rounds);
    search = args.partitions.into_iter().fold(search, PartitionSearch::partitions);
    search = args.largest.into_iter().fold(search, PartitionSearch::largest);
    if let Some(path) = &args.from {
        search = search.from(partitions::read(path)?);
    }
    let run = args.run.start()?;
    let found = databases(&run).search(&search, args.trial.trial())?;
    // If the file cannot be written, the result is printed whole.
    let written = args.out.as_deref().map(|path| write_atomic(path, |out| out.write_all(found.file.as_bytes())));
    let summary = found.file.lines().next().filter(|_| matches!(written, Some(Ok(()))));
    printer.print(summary.unwrap_or(found.file.trim_end()), &found)?;
    written.unwrap_or(Ok(()))
}
