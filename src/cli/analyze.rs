//! `optile analyze`.

mod report;

use super::{
    Exit,
    options::RunArgs,
    output::{self, Output, with_flags},
    run::Run,
    verify::AttemptArgs,
};
use optile::{
    Board, Metric, Result,
    io::{
        TileAttempt,
        render::{Format, Picture},
    },
    runtime::{units::parse_count, write_atomic},
    tiles::analysis::{AnalysisStatus, Analyzer},
};
use report::Report;
use std::path::PathBuf;

/// Review a solution: the optimum, where moves were lost, and a shorter one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile analyze '1 2 3/0 5 6/4 7 8' LRUL2
  optile analyze board.txt moves.txt --out review.html
  optile analyze board.txt moves.txt --metric mtm --json
  optile analyze board.txt rrdlu --notation blank --time-limit 10s")]
pub(super) struct Args {
    #[command(flatten)]
    attempt: AttemptArgs,
    /// Write the result to a file. A name that ends in .html gets a player, and .csv a row for each move
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortArgs,
}

/// The resources of an analysis or a hint.
#[derive(clap::Args)]
pub(super) struct EffortArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Stop after about this many generated nodes, such as 5G
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Resources")]
    node_limit: Option<u64>,
}

impl EffortArgs {
    pub(super) fn start(&self, goal: &Board, metric: Metric) -> Result<(Run, Analyzer)> {
        let mut run = self.run.start()?;
        if let Some(nodes) = self.node_limit {
            run.control = run.control.clone().node_limit(nodes);
        }
        let analyzer = Analyzer::new(goal).metric(metric).memory(run.memory).control(run.control.clone());
        Ok((run, analyzer))
    }
}

pub(super) fn run(Args { attempt, out, effort }: Args) -> Result<Exit> {
    let ((start, moves), notation, path) = (attempt.sources(), attempt.reading.notation, out.as_deref());
    let TileAttempt { start, goal, goal_shown, moves, illegal, fault, notes, .. } =
        attempt.reading.reader().read_tiles(&start, moves.as_ref())?;
    notes.iter().for_each(|note| output::warn(note));
    let mut out = Output::to(path)?;
    let (_run, mut analyzer) = effort.start(&goal, attempt.metric)?;
    let analysis = &analyzer.analyze(&start, &moves)?;

    let (is_legal, fault) = (illegal.is_none(), fault.as_deref().map(with_flags));
    let report = Report { analysis, goal: goal_shown, notation, is_legal, fault };
    let format = path.and_then(Format::of_path).filter(|&format| format != Format::Text && !attempt.json);
    if let Some((path, format)) = path.zip(format) {
        let drawn = Picture::analysis(analysis).notation(notation).draw(format)?;
        write_atomic(path, |file| file.write_all(drawn.as_bytes()))?;
        report.fault.iter().for_each(|fault| output::warn(fault));
    } else if !output::write_formatted((path, attempt.json), &report.json(), ("Moves", report::COLUMNS), report.rows())?
    {
        out.line(report.text()?)?;
        out.flush()?;
    }
    Ok(match (analysis.status, report.fault) {
        (AnalysisStatus::Stopped(_), _) => Exit::Stopped,
        (_, Some(_)) => Exit::No,
        (_, None) => Exit::Answered,
    })
}
