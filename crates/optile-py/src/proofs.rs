//! Breadth-first search, diameters, the Steiner reduction, the Tower of Hanoi, and the checker.

use crate::{
    boards::{self, source},
    error::{Result, json},
    keywords::{Keywords, With},
    run::Run,
};
use numpy::PyArray1;
use optile::{
    Error, Size,
    bfs::Search,
    check::Checker,
    enumeration::Puzzle,
    hanoi::{BigUint, Count, MAX_DISCS, Solver as HanoiSolver},
    io::{
        HanoiEnd, PointList,
        render::steiner::{Drawing, tree_svg},
    },
    runtime::{Shard, write_atomic},
    steiner::Solver as SteinerSolver,
    tiles::{TileSpace, diameter::Diameter},
};
use pyo3::{prelude::*, types::PyDict};
use serde_json::{Value, json};
use std::path::PathBuf;

const DEFAULT_DEEPEST: usize = 100;
/// The most moves of a tower's solution that one call lists.
const MOST_HANOI_MOVES: usize = 1 << 20;

fn job(keywords: &Keywords) -> Result<(Option<PathBuf>, Option<Shard>)> {
    match (keywords.path("work_dir")?, keywords.parsed("shard", "a share such as \"0/4\"")?) {
        (None, Some(_)) => Err(Error::input("option `shard`", "it needs option `work_dir`").into()),
        job => Ok(job),
    }
}

fn puzzle(size: Option<Size>, goal: Option<&str>, keywords: &Keywords) -> Result<Puzzle> {
    let puzzle = match (size, keywords.whole("discs")?, keywords.whole("pegs")?) {
        (Some(size), None, None) => {
            TileSpace::check_size(size)?;
            Puzzle::tiles(&boards::goal(goal, size)?.board(size)?, keywords.metric()?)?
        }
        (None, Some(discs), pegs) if goal.is_none() => Puzzle::hanoi(pegs.unwrap_or(3), discs)?,
        _ => return Err(Error::input("the puzzle", "give a size for tiles, or else option `discs` for Hanoi").into()),
    };
    Ok(if keywords.flag("symmetry")? == Some(false) { puzzle.without_symmetry() } else { puzzle })
}

/// The report, and its plot.
#[pyfunction]
pub fn bfs(size: Option<String>, goal: Option<String>, keywords: Bound<'_, PyDict>) -> Result<(String, String)> {
    let keywords = Keywords(keywords);
    let (run, (work_dir, shard)) = (Run::new(&keywords)?, job(&keywords)?);
    let puzzle = puzzle(boards::size(size.as_deref())?, goal.as_deref(), &keywords)?;
    let search = Search::new()
        .deepest(keywords.whole("deepest")?.unwrap_or(DEFAULT_DEEPEST))
        .on_disk(keywords.is_set("on_disk")?)
        .with(keywords.whole("max_depth")?, Search::max_depth)
        .with(keywords.bytes("memory")?, Search::memory)
        .with(keywords.bytes("disk")?, Search::disk_cap)
        .with(work_dir, Search::work_dir)
        .with(shard, |search, shard| search.shard(shard.index(), shard.count()));
    keywords.finish()?;
    run.call(move |caller| {
        let report = puzzle.count(&search.control(caller.control.clone()))?;
        Ok((json(&report), report.plot()))
    })
}

#[pyfunction]
pub fn diameter(size: String, goal: Option<String>, keywords: Bound<'_, PyDict>) -> Result<String> {
    let (keywords, size) = (Keywords(keywords), size.parse::<Size>()?);
    Diameter::check_size(size)?;
    let (run, (work_dir, shard)) = (Run::new(&keywords)?, job(&keywords)?);
    let (antipodes, at_most) = (keywords.is_set("antipodes")?, keywords.whole("at_most")?);
    if antipodes && at_most.is_some() {
        return Err(Error::input("option `antipodes`", "it cannot be used with option `at_most`").into());
    }
    let proof = Diameter::new(&boards::goal(goal.as_deref(), size)?.board(size)?)?
        .with(antipodes.then_some(()), |proof, ()| proof.antipodes())
        .with(at_most, Diameter::at_most)
        .with(keywords.destination("certificate")?, Diameter::certificate)
        .with(keywords.bytes("memory")?, Diameter::memory)
        .with(keywords.path("cache_dir")?, Diameter::cache_dir)
        .with(work_dir, Diameter::work_dir)
        .with(shard, Diameter::shard);
    keywords.finish()?;
    run.call(move |caller| Ok(json(&proof.control(caller.control.clone()).prove()?)))
}

fn described(Count { pegs, discs, length, proven, proof, .. }: Count) -> Value {
    json!({ "pegs": pegs, "discs": discs, "length": length.to_str_radix(16), "proven": proven, "proof": proof })
}

/// The count and the two ends, and three numbers for each move listed. Huge numbers cross over in hexadecimal, since
/// Python limits the length of decimal ones. `range` is the moves to skip, and the most to list.
#[pyfunction]
pub fn hanoi<'py>(
    range: Option<(String, usize)>,
    keywords: Bound<'py, PyDict>,
) -> Result<(String, Option<Bound<'py, PyArray1<u32>>>)> {
    let (py, keywords) = (keywords.py(), Keywords(keywords));
    let end = |name: &str| -> Result<Option<HanoiEnd>> {
        let text = keywords.parsed::<String>(name, "")?;
        Ok(text.map(|text| HanoiEnd::read(&source(&text), &format!("option `{name}`"))).transpose()?)
    };
    let (run, start, goal, search) = (Run::new(&keywords)?, end("start")?, end("goal")?, keywords.is_set("search")?);
    let (pegs, discs, count) = (keywords.whole("pegs")?, keywords.whole::<usize>("discs")?, keywords.is_set("count")?);
    let (work_dir, shard) = job(&keywords)?;
    let solver = HanoiSolver::new()
        .with(work_dir, HanoiSolver::work_dir)
        .with(shard, HanoiSolver::shard)
        .search(search)
        .hamiltonian(keywords.is_set("hamiltonian")?)
        .with(keywords.bytes("memory")?, HanoiSolver::memory)
        .with(keywords.path("cache_dir")?, HanoiSolver::cache_dir);
    keywords.finish()?;
    if range.as_ref().is_some_and(|range| range.1 > MOST_HANOI_MOVES) {
        return Err(Error::Limit(format!("option `range` takes up to {MOST_HANOI_MOVES} moves")).into());
    }
    let (about, moves) = run.call(move |caller| {
        let solver = solver.control(caller.control.clone());
        if let Some(discs) =
            discs.filter(|&discs| discs > MAX_DISCS && count && !search && start.is_none() && goal.is_none())
        {
            return Ok((json(&described(solver.count(pegs.unwrap_or(3), discs)?)), None));
        }
        let (start, goal) = HanoiEnd::positions(start, goal, pegs, discs)?;
        let solution = solver.solve(&start, &goal)?;
        let mut about = described(solution.count());
        (about["start"], about["goal"]) = (json!(start.stacks()), json!(goal.stacks()));
        let whole = (!count && *solution.length() <= MOST_HANOI_MOVES.into()).then(|| ("0".into(), MOST_HANOI_MOVES));
        let has_range = range.is_some();
        let Some((skipped, most)) = range.or(whole) else { return Ok((json(&about), None)) };
        let skipped =
            BigUint::parse_bytes(skipped.as_bytes(), 16).filter(|skipped| !has_range || skipped < solution.length());
        let skipped = skipped.ok_or_else(|| Error::input("option `range`", "it starts outside the solution"))?;
        let moves =
            solution.moves_after(skipped).take(most).flat_map(|step| [step.disc, step.from.into(), step.to.into()]);
        Ok((json(&about), Some(moves.collect::<Vec<u32>>())))
    })?;
    Ok((about, moves.map(|moves| PyArray1::from_vec(py, moves))))
}

/// Does `solve`, `reduce`, `certify` or `tour`. Gives the answer, and its picture and its player where it has them.
#[pyfunction]
pub fn steiner(
    action: String,
    points: String,
    keywords: Bound<'_, PyDict>,
) -> Result<(String, Option<String>, Option<String>)> {
    let keywords = Keywords(keywords);
    let (run, memory, length) = (Run::new(&keywords)?, keywords.bytes("memory")?, keywords.whole::<u64>("length")?);
    let (problem, shift) = (keywords.whole::<usize>("problem")?, keywords.is_set("shift")?);
    let scale = keywords.parsed::<std::num::NonZeroU64>("scale", "a whole number from 1")?.map_or(1, u64::from);
    let spacing = if action == "solve" { None } else { keywords.whole::<u64>("spacing")? };
    let (fast, certificate) = match action.as_str() {
        "certify" => (keywords.is_set("fast")?, keywords.destination("certificate")?),
        _ => (false, None),
    };
    keywords.finish()?;
    run.call(move |caller| {
        let problems = PointList::read_argument(&points)?;
        let number = problem.or((problems.len() == 1).then_some(1));
        let list = number.and_then(|number| problems.get(number.checked_sub(1)?));
        let list =
            list.ok_or_else(|| Error::input("option `problem`", format!("choose from 1 to {}", problems.len())))?;
        list.notes().iter().for_each(|note| caller.notice(note));
        let solver = SteinerSolver::new(list.points(scale, shift)?).length(length).spacing(spacing).fast(fast);
        let solver = solver.with(memory, SteinerSolver::memory).control(caller.control.clone());
        let drawn = |answer: String, drawing: Drawing| (answer, Some(drawing.svg()), Some(drawing.html()));
        Ok(match action.as_str() {
            "solve" => solver.solve().map(|tree| (json(&tree), Some(tree_svg(&tree)), None))?,
            "reduce" => (json(&solver.reduce()?), None, None),
            "tour" => solver.tour().map(|played| drawn(json(&played), (&played).into()))?,
            _ => {
                let certified = solver.certify()?;
                if let Some(path) = &certificate {
                    write_atomic(path, |file| writeln!(file, "{}", json(&certified.certificate)))?;
                }
                drawn(json(&certified), (&certified).into())
            }
        })
    })
}

/// Checks the certificate in a file, or else the one in a JSON text.
#[pyfunction]
pub fn check(file: Option<PathBuf>, text: String, keywords: Bound<'_, PyDict>) -> Result<String> {
    let keywords = Keywords(keywords);
    let (run, checker) = (Run::new(&keywords)?, Checker::default().with(keywords.bytes("memory")?, Checker::memory));
    keywords.finish()?;
    run.call(move |caller| {
        let checker = checker.control(caller.control.clone());
        Ok(json(&file.map_or_else(|| checker.text(&text), |file| checker.file(file))?))
    })
}
