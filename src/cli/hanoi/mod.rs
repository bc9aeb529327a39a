//! `optile hanoi`.

mod answer;
mod args;

pub(super) use args::Args;

use super::{
    Exit,
    options::MergeArgs,
    output::{Output, check_writable, refuse_other_formats},
};
use answer::Answer;
use optile::{
    Error, Result,
    hanoi::{self, MAX_DISCS, Solver},
    io::sheet::Format,
};

pub(super) fn run(args: Args) -> Result<Exit> {
    args.out.as_deref().map_or(Ok(()), check_writable)?;
    let named = args.out.as_deref().filter(|_| !args.json);
    refuse_other_formats(
        named,
        "moves, which `optile render` can turn into a page",
        &[Format::Csv, Format::Json, Format::JsonLines],
    )?;
    let run = args.run.start()?;
    let mut solver =
        Solver::new().search(args.search).hamiltonian(args.hamiltonian).memory(run.memory).control(run.control.clone());
    if let Some(dir) = &args.job.work_dir {
        solver = solver.work_dir(dir).shard(args.job.shard());
    }
    if let Some(discs) = args.discs.map(|discs| discs as usize).filter(|&discs| discs > MAX_DISCS) {
        if !args.count || args.search || args.from.is_some() || args.to.is_some() {
            let cause = format!("past {MAX_DISCS} discs only --count is available, without --from, --to or --search");
            return Err(Error::input("--discs", cause));
        }
        Answer::new(solver.count(args.pegs.map_or(3, usize::from), discs)?, args.hamiltonian).print_count(&args)?;
        return Ok(Exit::Answered);
    }
    let (start, goal) = args.ends()?;
    let solution = solver.solve(&start, &goal)?;
    let answer = Answer::new(solution.count(), args.hamiltonian);
    if args.count {
        answer.print_count(&args)?;
    } else if let Some(moves) = &args.position {
        answer.between(&start, &goal).print_position(&args, &solution, moves)?;
    } else {
        answer.between(&start, &goal).print_moves(&args, &solution, run.memory, &run.control)?;
    }
    Ok(Exit::Answered)
}

pub(super) fn merge(args: &MergeArgs) -> Result<Exit> {
    let count = hanoi::merge(&args.dir, &args.run.start()?.control)?;
    let exit = if count.proven { Exit::Answered } else { Exit::Stopped };
    let format = if args.json { Some(Format::Json) } else { args.out.as_deref().and_then(Format::of_path) };
    Answer::new(count, false).write_count(&mut Output::to(args.out.as_deref())?, format)?;
    Ok(exit)
}

/// `1 move`, `7 moves`.
pub(super) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
