//! `optile steiner`: its arguments, and the loop over a file's problems.

mod answers;

use super::{
    Exit,
    options::RunArgs,
    output::{Output, check_writable, warn, with_flags},
};
use answers::{Answer, Format, write_board};
use optile::{
    Error, Result,
    io::{PointList, read_walk},
    steiner::Solver,
};
use serde_json::json;
use std::path::PathBuf;

/// The hardness reduction from rectilinear Steiner trees, and the exact optima of its puzzles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile steiner solve points.csv
  optile steiner certify '(1,1) (3,1) (2,2)' --out player.html --out proof.json
  optile steiner reduce points.csv --start s.txt --goal t.txt")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find a shortest rectilinear Steiner tree
    #[command(after_help = "Example:\n  optile steiner solve '(1,1) (3,1) (2,2)' --length 3")]
    Solve {
        #[command(flatten)]
        common: Common,
        /// Also say whether a tree of this length exists, and exit 1 if not
        #[arg(long, value_name = "L")]
        length: Option<u64>,
    },
    /// Build the puzzle (s, t, k)
    #[command(after_help = "Example:\n  optile steiner reduce points.csv --start s.txt --goal t.txt")]
    Reduce {
        #[command(flatten)]
        puzzle: Puzzle,
        /// Write the start board s in full
        #[arg(long, value_name = "FILE")]
        start: Option<PathBuf>,
        /// Write the goal board t in full
        #[arg(long, value_name = "FILE")]
        goal: Option<PathBuf>,
    },
    /// Find the puzzle's shortest solution, prove it, and exit 1 if it is not within k
    #[command(after_help = "Example:\n  optile steiner certify points.csv --out proof.json --out picture.svg")]
    Certify {
        #[command(flatten)]
        puzzle: Puzzle,
        /// Give the verdict and a proved interval, without the exact optimum
        #[arg(long)]
        fast: bool,
    },
    /// Turn a shortest tree into the paper's own solution: an Euler tour with a detour at each gadget
    #[command(after_help = "Example:\n  optile steiner tour points.csv --out tour.json")]
    Tour(Puzzle),
    /// Turn any solution of the puzzle into a Steiner tree
    #[command(after_help = "Example:\n  optile steiner extract points.csv tour.json")]
    Extract {
        #[command(flatten)]
        puzzle: Puzzle,
        /// The hole's moves (udlr, where u raises y), a file of them, or the JSON of `certify` or `tour`
        moves: String,
    },
}

#[derive(clap::Args)]
struct Puzzle {
    #[command(flatten)]
    common: Common,
    /// The tree length l to ask about [default: the Steiner length]
    #[arg(long, value_name = "L")]
    length: Option<u64>,
    /// Cells to a unit of the plane, from 4 [default: the paper's, 18 for each point]
    #[arg(long, value_name = "C")]
    spacing: Option<u64>,
}

#[derive(clap::Args)]
struct Common {
    /// A file of points, - for standard input, or points such as '(1,1) (3,2)'. The hole starts at the first
    points: String,
    /// Take only this problem, from 1, of a file that holds several
    #[arg(long, value_name = "N")]
    problem: Option<usize>,
    /// Multiply the coordinates by this, to make them whole
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    scale: u64,
    /// Move the points so that the least x and the least y are 1
    #[arg(long)]
    shift: bool,
    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
    /// Write a picture (.svg), a player (.html), a table (.csv), or else the JSON, which for `certify` is the
    /// certificate. May be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

impl Command {
    fn common(&self) -> &Common {
        match self {
            Self::Solve { common, .. } => common,
            Self::Reduce { puzzle, .. }
            | Self::Extract { puzzle, .. }
            | Self::Certify { puzzle, .. }
            | Self::Tour(puzzle) => &puzzle.common,
        }
    }

    fn needs_one_problem(&self) -> bool {
        let writes_boards = matches!(self, Self::Reduce { start, goal, .. } if start.is_some() || goal.is_some());
        writes_boards || matches!(self, Self::Extract { .. }) || !self.common().out.is_empty()
    }

    /// Refuses, before any work, a file that this command cannot write.
    fn check_outputs(&self) -> Result<()> {
        for path in &self.common().out {
            let cause = match (self, Format::of(path, false)) {
                (Self::Reduce { .. }, Format::Svg | Format::Html) => "`reduce` has no walk to draw; use `certify`",
                (Self::Solve { .. }, Format::Html) => "`solve` has no walk to play; write an .svg, or use `certify`",
                _ => {
                    check_writable(path)?;
                    continue;
                }
            };
            return Err(Error::input("--out", cause));
        }
        Ok(())
    }

    fn answer(&self, solver: Solver) -> Result<Answer> {
        Ok(match self {
            &Self::Solve { length, .. } => Answer::Tree { found: solver.length(length).solve()?, asked: length },
            Self::Reduce { puzzle, start, goal } => {
                let solver = puzzle.apply(solver);
                let reduced = solver.reduce()?;
                if start.is_some() || goal.is_some() {
                    let boards = solver.boards()?;
                    start.iter().try_for_each(|path| write_board(path, &boards.0))?;
                    goal.iter().try_for_each(|path| write_board(path, &boards.1))?;
                }
                Answer::Reduced(reduced)
            }
            Self::Certify { puzzle, fast } => Answer::Certified(puzzle.apply(solver).fast(*fast).certify()?),
            Self::Tour(puzzle) => Answer::Played(puzzle.apply(solver).tour()?),
            Self::Extract { puzzle, moves } => Answer::Played(puzzle.apply(solver).extract(read_walk(moves)?)?),
        })
    }
}

impl Puzzle {
    fn apply(&self, solver: Solver) -> Solver {
        solver.length(self.length).spacing(self.spacing)
    }
}

impl Common {
    /// The chosen problems, each with its number.
    fn problems(&self) -> Result<Vec<(usize, PointList)>> {
        let problems = PointList::read_argument(&self.points)?;
        problems.iter().flat_map(PointList::notes).for_each(|note| warn(note));
        let count = problems.len();
        if let Some(number) = self.problem.filter(|number| !(1..=count).contains(number)) {
            return Err(Error::input("--problem", format!("it is {number}, but the problems run from 1 to {count}")));
        }
        Ok((1..).zip(problems).filter(|&(number, _)| self.problem.is_none_or(|chosen| chosen == number)).collect())
    }
}

pub(super) fn run(Args { command }: Args) -> Result<Exit> {
    let common = command.common();
    let problems = common.problems()?;
    let several = problems.len() > 1;
    if several && command.needs_one_problem() {
        return Err(Error::input(
            &common.points,
            format!("it holds {} problems; choose one with --problem", problems.len()),
        ));
    }
    command.check_outputs()?;
    let run = common.run.start()?;
    let mut out = Output::stdout();
    let mut exit = Exit::Answered;
    for (id, problem) in problems {
        let points = problem.points(common.scale, common.shift);
        let solver = points.map(|points| Solver::new(points).memory(run.memory).control(run.control.clone()));
        match solver.and_then(|solver| command.answer(solver)) {
            Ok(answer) => {
                // A closed pipe must not lose the files, nor a full disk the printed answer.
                let saved =
                    common.out.iter().try_for_each(|path| answer.write(path, Format::of(path, common.json), id));
                let printed = match (common.json, several) {
                    (true, _) => out.json(&answer.json(id)),
                    (false, true) => out.line(format!("Problem {id}\n{}", answer.text())),
                    (false, false) => out.line(answer.text()),
                };
                saved.and(printed.and_then(|()| out.flush()))?;
                exit = exit.max(answer.exit());
            }
            Err(fault) if several && !matches!(fault, Error::Stopped(_)) => {
                warn(&format!("problem {id}: {fault}"));
                if common.json {
                    out.json(&json!({ "id": id, "error": with_flags(&fault.to_string()) }))?;
                }
                exit = exit.max(Exit::BadInput);
            }
            Err(fault) => return Err(fault),
        }
    }
    out.flush()?;
    Ok(exit)
}
