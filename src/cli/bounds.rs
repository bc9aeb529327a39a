//! `optile bounds`.

use super::{
    Exit,
    options::RunArgs,
    output::{self, Output},
};
use optile::{
    Result,
    io::render,
    runtime::write_atomic,
    tiles::bounds::{self, LARGEST_MEASURED, Row},
};
use std::path::PathBuf;

const COLUMNS: &[&str] = &[
    "n",
    "misplaced_lower_bound",
    "lower_bound",
    "published_diameter",
    "measured_half_turn",
    "upper_bound",
    "five_n_cubed",
];

/// Show lower and upper bounds on the moves that the hardest n x n board needs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile bounds
  optile bounds --max 100 --out bounds.svg
  optile bounds --max 5 --json")]
pub(super) struct Args {
    /// The largest n, from 2 to 4096
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(2..=4096))]
    max: u64,
    /// Print JSON, one object for each n
    #[arg(long)]
    json: bool,
    /// Also write a plot, as SVG. A name that ends in .csv, .json or .html gets the table
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let rows = bounds::table(args.max, &args.run.start()?.control)?;
    let mut out = Output::stdout();
    if args.json {
        rows.iter().try_for_each(|row| out.json(row))?;
    } else {
        out.line(text(&rows))?;
    }
    out.flush()?;
    // With --json the file is the plot, whatever its name.
    if let Some(path) = &args.out
        && (args.json || !output::write_formatted((Some(path), false), &rows, ("Bounds", COLUMNS), &rows)?)
    {
        write_atomic(path, |file| file.write_all(render::bounds::svg(&rows).as_bytes()))?;
    }
    Ok(Exit::Answered)
}

fn text(rows: &[Row]) -> String {
    let line = |cells: [&str; 7]| {
        let rest: String = cells[1..].iter().map(|cell| format!("{cell:>14}")).collect();
        format!("{:>4}{rest}", cells[0]).trim_end().to_owned() + "\n"
    };
    let mut text =
        "Single-tile moves that the hardest n x n board needs, for the goal with the blank last\n\n".to_owned();
    text += &line(["", "proved lower", "proved lower", "published", "measured", "proved upper", ""]);
    text += &line(["n", "misplaced", "Manhattan", "diameter", "half turn", "constructive", "5n^3"]);
    for row in rows {
        let cells = [
            Some(row.n),
            Some(row.misplaced_lower_bound),
            Some(row.lower_bound),
            row.published_diameter,
            row.measured_half_turn,
            Some(row.upper_bound),
            Some(row.five_n_cubed),
        ];
        text += &line(cells.map(|cell| cell.map_or("-".into(), |n| n.to_string())).each_ref().map(String::as_str));
    }
    let source = rows.iter().find_map(|row| row.published_source).unwrap_or_default();
    text + &format!(
        "
misplaced     n^2 - 1: a move brings at most one tile home
Manhattan     about n^3: the Manhattan distance of the goal turned half round
diameter      from {source}; `optile diameter` proves these again
half turn     this run's constructive solution of that board, for n up to {LARGEST_MEASURED}; it is no bound on the hardest
constructive  5n^3 - 3n^2 + 15n - 52: the constructive solver never makes more moves"
    )
}
