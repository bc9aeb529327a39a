//! The Tower of Hanoi: shortest solutions, and the anomaly at 15 discs.

use super::{
    Bench, Findings, Group,
    claim::{Items, Relation::*, claim},
};
use crate::{
    Error, Result,
    hanoi::HanoiSpace,
    hanoi::{Position, Solver},
    io::render::plot::{Axis, Plot, Scale, Series},
};
use optile_check as check;

pub(super) const TOWERS: Group = Group {
    name: "hanoi",
    title: "The Tower of Hanoi",
    about: "The fewest moves that shift a tower of n discs. The Frame-Stewart strategy is optimal on 4 pegs by a theorem, \
            and on more by conjecture, so a search proves each case here.",
    is_long: false,
    source: "2ⁿ − 1, and OEIS A007664, A007665 and A182058 for Frame-Stewart",
    claims: &[
        claim(
            "3-pegs",
            "3 pegs take 2ⁿ − 1 moves, for 1 to 12 discs",
            Equal,
            "1 3 7 15 31 63 127 255 511 1023 2047 4095",
        )
        .for_each(Items::Discs),
        claim(
            "4-pegs",
            "Frame-Stewart is optimal on 4 pegs, for 1 to 15 discs",
            Equal,
            "1 3 5 9 13 17 25 33 41 49 65 81 97 113 129",
        )
        .for_each(Items::Discs),
        claim("5-pegs", "The same on 5 pegs, for 1 to 14 discs", Equal, "1 3 5 7 11 15 19 23 27 31 39 47 55 63")
            .for_each(Items::Discs),
        claim("6-pegs", "The same on 6 pegs, for 1 to 12 discs", Equal, "1 3 5 7 9 13 17 21 25 29 33 37")
            .for_each(Items::Discs),
    ],
    compute: towers,
};

pub(super) const ANOMALY: Group = Group {
    name: "anomaly",
    title: "The 15-disc anomaly on four pegs",
    about: "On three pegs, no position is farther from a tower than another tower is. On four, that stops being true.",
    is_long: false,
    source: "R. E. Korf, \"Best-first frontier search with delayed duplicate detection\", 2004, as listed in OEIS A382111",
    claims: &[
        claim(
            "first",
            "The fewest discs at which some position is farther from a tower than another tower is",
            Equal,
            "15",
        ),
        claim("tower", "With 15 discs, the distance to another tower", Equal, "129"),
        claim("radius", "With 15 discs, the distance to the farthest position", Equal, "130"),
    ],
    compute: anomaly,
};

/// The moves of a solution that a search has proved shortest, as the checker counts them.
fn tower_distance(pegs: usize, discs: usize, bench: &Bench) -> Result<usize> {
    let (start, goal) = (Position::tower(pegs, discs, 0)?, Position::tower(pegs, discs, pegs as u8 - 1)?);
    let solver = Solver::new().search(true).memory(bench.memory).control(bench.control.clone());
    let (mut stacks, mut moves) = (start.stacks(), 0);
    let refused = |fault: String| Error::damaged("the solution", fault);
    for step in solver.solve(&start, &goal)?.moves() {
        check::hanoi::play(&mut stacks, step.from.into(), step.to.into(), Some(step.disc)).map_err(refused)?;
        moves += 1;
    }
    if stacks == goal.stacks() { Ok(moves) } else { Err(refused("it does not reach the goal".into())) }
}

fn towers(bench: &Bench) -> Result<Findings> {
    let note = "For each tower, a search rules out every shorter solution, and the checker replays the moves.".into();
    let (mut findings, mut series) = (Findings { note, ..Findings::default() }, Vec::new());
    for (name, pegs, most_discs) in [("3 pegs", 3, 12), ("4 pegs", 4, 15), ("5 pegs", 5, 14), ("6 pegs", 6, 12)] {
        let lengths = (1..=most_discs).map(|discs| tower_distance(pegs, discs, bench)).collect::<Result<Vec<_>>>()?;
        findings.record_list(&format!("{pegs}-pegs"), &lengths);
        series.push(Series::line(name, (1..).zip(lengths).map(|(x, y)| (x.into(), y as f64))));
    }
    let (x, y) = (Axis { label: "discs", scale: Scale::Linear }, Axis { label: "moves", scale: Scale::Log });
    Ok(Findings { plot: Some(Plot { title: "The fewest moves that shift a tower", x, y, series }.svg()), ..findings })
}

fn anomaly(bench: &Bench) -> Result<Findings> {
    let note = "By complete breadth-first search from a tower, for 1 to 15 discs.".into();
    let mut findings = Findings { note, ..Findings::default() };
    let (mut first, mut layers, mut tower) = (None, Vec::new(), 0);
    for discs in 1..=15 {
        (layers, tower) = (bench.census(&HanoiSpace::new(4, discs)?)?.layers, tower_distance(4, discs, bench)?);
        first = first.or((layers.len() - 1 > tower).then_some(discs));
    }
    findings.record_list("first", first);
    findings.record("tower", tower);
    findings.record("radius", layers.len() - 1);
    let series = vec![Series::steps("15 discs on 4 pegs", (0..).zip(layers).map(|(x, y)| (x.into(), y as f64)))];
    let (x, y) = (Axis { label: "moves", scale: Scale::Linear }, Axis { label: "positions", scale: Scale::Log });
    let title = "The positions at each distance from a tower";
    Ok(Findings { plot: Some(Plot { title, x, y, series }.svg()), ..findings })
}
