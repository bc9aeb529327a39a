//! `optile hanoi`.

mod answer;
mod args;

pub(super) use args::Args;

use super::Exit;
use answer::Answer;
use num_bigint::BigUint;
use optile::{
    Error, Result,
    hanoi::{
        MAX_DISCS, Position, Proof, Solution, frame_stewart,
        search::{self, Resources},
    },
    runtime::store::Cache,
};

pub(super) fn run(args: Args) -> Result<Exit> {
    let run = args.run.start()?;
    if let Some(discs) = args.discs.filter(|&discs| discs as usize > MAX_DISCS) {
        count_alone(&args, discs)?.print_count(&args)?;
        return Ok(Exit::Answered);
    }
    let (start, goal) = args.ends()?;
    let solution =
        solve(&args, &start, &goal, &Resources { cache: Cache::default(), memory: run.memory, control: &run.control })?;
    let answer = Answer::of(&solution, &start, &goal, args.hamiltonian);
    if args.count {
        answer.print_count(&args)?;
    } else if let Some(moves) = &args.position {
        answer.print_position(&args, &solution, moves)?;
    } else {
        answer.print_moves(&args, &solution, &run.control)?;
    }
    Ok(Exit::Answered)
}

/// `1 move`, `7 moves`.
pub(super) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

fn solve(args: &Args, start: &Position, goal: &Position, resources: &Resources) -> Result<Solution> {
    if args.hamiltonian {
        return Solution::hamiltonian(start, goal);
    }
    let is_worth_a_search = |solution: &Solution| {
        args.search || !solution.is_proven() && search::is_quick(start.pegs(), start.largest_misplaced(goal))
    };
    match Solution::by_formula(start, goal) {
        Some(solution) if !is_worth_a_search(&solution) => Ok(solution),
        _ => search::search(start, goal, resources),
    }
}

/// A tower with too many discs for a position still has a count.
fn count_alone(args: &Args, discs: u32) -> Result<Answer> {
    if !args.count || args.search || args.from.is_some() || args.to.is_some() {
        let cause = format!("past {MAX_DISCS} discs only --count is available, without --from, --to or --search");
        return Err(Error::input("--discs", cause));
    }
    let pegs = args.pegs.map_or(3, usize::from);
    let (length, proof) = match (args.hamiltonian, pegs) {
        (false, _) => (frame_stewart::length(pegs, discs as usize), Proof::for_tower(pegs, discs as usize)),
        (true, 3) => (BigUint::from(3u8).pow(discs) - 1u8, None),
        (true, _) => return Err(Error::input("--hamiltonian", "it needs three pegs")),
    };
    Ok(Answer::new(pegs, discs as usize, &length, proof, args.hamiltonian))
}
