//! `solve`, `solve_many`, `hint` and `devices`.

use crate::{
    boards::{self, Stack},
    error::{Result, json, with_keywords},
    keywords::{Keywords, With},
    process,
    run::Run,
};
use numpy::PyArray1;
use optile::{
    Error, Move, Moves, Notation, Status,
    batch::{Batch, Boards, RowStatus, Session, Sink, SolveRow},
    tiles::{analysis::Analyzer, certificate::BoardCertificate},
};
use pyo3::{prelude::*, types::PyDict};
use serde_json::json;

const DEFAULT_MAX_SOLUTIONS: u64 = 100_000;
/// The statuses in the order of their codes, which `_solving.py` has too.
const STATUSES: [RowStatus; 4] = [RowStatus::Optimal, RowStatus::Bounded, RowStatus::Unsolvable, RowStatus::Stopped];

/// Each keyword is one option of the library. `SolveOptions` in `_options.py` gives their types.
fn batch(keywords: &Keywords) -> Result<Batch> {
    let (all, count, max_solutions) =
        (keywords.is_set("all")?, keywords.is_set("count")?, keywords.count("max_solutions")?);
    if max_solutions.is_some() && !all {
        return Err(Error::input("option `max_solutions`", "it needs option `all`").into());
    }
    let listed = if count { 0 } else { max_solutions.unwrap_or(DEFAULT_MAX_SOLUTIONS) };
    Ok(Batch::new()
        .metric(keywords.metric()?)
        .any(keywords.is_set("any")?)
        .fast(keywords.is_set("fast")?)
        .weight(keywords.parsed::<f64>("weight", "a number")?)
        .with((all || count).then(|| listed.try_into().unwrap_or(usize::MAX)), Batch::all)
        .with(keywords.parsed("device", "auto, cpu, gpu or gpu:N")?, Batch::device)
        .with(keywords.whole("within")?, Batch::within)
        .with(keywords.heuristic("heuristic")?, Batch::heuristic)
        .with(keywords.partition()?, Batch::partition)
        .with(keywords.flag("duplicate_pruning")?, Batch::duplicate_pruning)
        .with(keywords.duration("instance_time_limit")?, Batch::instance_time_limit)
        .with(keywords.count("instance_node_limit")?, Batch::instance_node_limit)
        .with(keywords.bytes("memory")?, Batch::memory)
        .with(keywords.path("cache_dir")?, Batch::cache_dir)
        .with(keywords.path("work_dir")?, Batch::work_dir)
        .with(keywords.parsed("shard", "a share such as \"0/4\"")?, Batch::shard))
}

/// The session of an earlier call with the same keywords, or else a new one, and the key to keep it under.
fn session(keywords: Keywords, notation: Notation, certify: bool) -> Result<(Session, String)> {
    let key = format!("{} {notation} {certify}", keywords.fingerprint()?);
    if let Some(session) = process::take(keywords.0.py(), &key) {
        return Ok((session, key));
    }
    let batch = batch(&keywords)?.notation(notation).certify(certify);
    keywords.finish()?;
    Ok((Session::new(batch), key))
}

/// The row's JSON, and with `first_moves`, those as the blank's letters.
#[pyfunction]
pub fn solve(
    board: Bound<'_, PyAny>,
    goal: Option<String>,
    size: Option<String>,
    first_moves: bool,
    keywords: Bound<'_, PyDict>,
) -> Result<(String, Option<Vec<String>>)> {
    let (py, keywords) = (keywords.py(), Keywords(keywords));
    let (run, notation) = (Run::of_search(&keywords)?, keywords.notation()?);
    let (board, goal) = boards::one(&board, goal.as_deref(), size.as_deref(), notation)?;
    let certificate = keywords.destination("certificate")?;
    let (mut session, key) = session(keywords, notation, certificate.is_some())?;
    let easy = if first_moves || run.has_limits() { None } else { session.solve_if_easy(&board, &goal) };
    let (session, mut row, first_moves) = match easy {
        Some(row) => (session, row, None),
        None => run.call(move |caller| {
            let mut rows = Vec::new();
            session.solve(Boards::new([board], goal.clone()), &caller.control, &mut rows)?;
            let first_moves =
                if first_moves { session.first_moves(&rows, &goal, &caller.control)?.pop() } else { None };
            let other_shard = || Error::input("option `shard`", "a count is not shared out, so shard 0 has this board");
            let stop = || caller.control.check().err().unwrap_or_else(other_shard);
            Ok((session, rows.pop().ok_or_else(stop)?, first_moves.flatten()))
        })?,
    };
    process::keep(py, key, session);
    if row.status == RowStatus::Invalid {
        return Err(Error::Limit(row.message.unwrap_or_default()).into());
    }
    if let Some((path, proof)) = certificate.zip(row.certificate.take()) {
        py.detach(|| BoardCertificate::write(&[*proof], path))?;
    }
    row.message = row.message.as_deref().map(with_keywords);
    Ok((json(&row), first_moves.map(|moves| moves.iter().map(Moves::to_string).collect())))
}

#[pyfunction]
pub fn devices(py: Python<'_>) -> String {
    json(&py.detach(optile::devices))
}

/// A batch's rows as columns. A number is -1 where the row has none. A board that got no row counts as stopped.
struct Columns {
    status: Vec<u8>,
    lengths: Vec<i64>,
    lower_bounds: Vec<i64>,
    expanded: Vec<i64>,
    generated: Vec<i64>,
    solution_counts: Vec<i64>,
    moves: Vec<Option<String>>,
    blank_moves: Vec<Option<String>>,
    solutions: Vec<Option<Vec<String>>>,
    certificates: Vec<BoardCertificate>,
    /// The rows, if their first moves are wanted.
    rows: Option<Vec<SolveRow>>,
}

impl Columns {
    fn new(boards: usize, keeps_rows: bool) -> Self {
        Self {
            status: vec![code(RowStatus::Stopped); boards],
            lengths: vec![-1; boards],
            lower_bounds: vec![0; boards],
            expanded: vec![0; boards],
            generated: vec![0; boards],
            solution_counts: vec![-1; boards],
            moves: vec![None; boards],
            blank_moves: vec![None; boards],
            solutions: vec![None; boards],
            certificates: Vec::new(),
            rows: keeps_rows.then(Vec::new),
        }
    }

    fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        dict.set_item("status", PyArray1::from_vec(py, self.status))?;
        dict.set_item("lengths", PyArray1::from_vec(py, self.lengths))?;
        dict.set_item("lower_bounds", PyArray1::from_vec(py, self.lower_bounds))?;
        dict.set_item("expanded", PyArray1::from_vec(py, self.expanded))?;
        dict.set_item("generated", PyArray1::from_vec(py, self.generated))?;
        dict.set_item("solution_counts", PyArray1::from_vec(py, self.solution_counts))?;
        dict.set_item("moves", self.moves)?;
        dict.set_item("blank_moves", self.blank_moves)?;
        dict.set_item("solutions", self.solutions)?;
        Ok(dict)
    }
}

fn code(status: RowStatus) -> u8 {
    STATUSES.iter().position(|&known| known == status).expect("an invalid row is an error") as u8
}

/// A shard has only some of the rows, so each is placed by its id: its board's number from 1.
fn index(row: &SolveRow) -> usize {
    row.id.parse::<usize>().expect("boards in memory are numbered") - 1
}

impl Sink<SolveRow> for Columns {
    fn push(&mut self, mut row: SolveRow) -> optile::Result<()> {
        if row.status == RowStatus::Invalid {
            return Err(Error::Limit(row.message.unwrap_or_default()));
        }
        let (at, number) = (index(&row), |number: Option<u64>| number.map_or(-1, |number| number as i64));
        self.status[at] = code(row.status);
        (self.lengths[at], self.lower_bounds[at]) = (number(row.length), number(row.lower_bound));
        (self.expanded[at], self.generated[at]) = (row.expanded as i64, row.generated as i64);
        self.moves[at] = row.moves.as_deref().map(|moves| row.letters(moves).to_string());
        self.blank_moves[at] = row.moves.as_deref().map(|moves| Notation::Blank.write(moves));
        if let Some(all) = &row.solutions {
            self.solution_counts[at] = number(all.found.filter(|_| all.is_complete));
            let written = |listed: &Vec<Moves>| listed.iter().map(|moves| row.letters(moves).to_string()).collect();
            self.solutions[at] = all.listed.as_ref().map(written);
        }
        self.certificates.extend(row.certificate.take().map(|proof| *proof));
        if let Some(rows) = &mut self.rows {
            rows.push(row);
        }
        Ok(())
    }
}

/// The columns by name. With `first_moves`, there are four flags for each board, in the order of [`Move::ALL`].
#[pyfunction]
pub fn solve_many<'py>(
    boards: Bound<'py, PyAny>,
    goal: Option<String>,
    first_moves: bool,
    keywords: Bound<'py, PyDict>,
) -> Result<Bound<'py, PyDict>> {
    let (py, keywords, stack) = (keywords.py(), Keywords(keywords), Stack::of(&boards)?);
    let (run, notation, goal) =
        (Run::of_search(&keywords)?, keywords.notation()?, boards::goal(goal.as_deref(), stack.size)?);
    let certificate = keywords.destination("certificate")?;
    let (mut session, key) = session(keywords, notation, certificate.is_some())?;
    let (session, columns, flags) = run.call(move |caller| {
        let boards = stack.into_boards(&goal, &caller.control)?;
        let (count, mut columns) = (boards.len(), Columns::new(boards.len(), first_moves));
        session.solve(Boards::new(boards, goal.clone()), &caller.control, &mut columns)?;
        if let Some(path) = certificate.filter(|_| !columns.certificates.is_empty()) {
            BoardCertificate::write(&columns.certificates, path)?;
        }
        let Some(rows) = columns.rows.take() else { return Ok((session, columns, None)) };
        let mut flags = vec![false; Move::ALL.len() * count];
        for (row, moves) in rows.iter().zip(session.first_moves(&rows, &goal, &caller.control)?) {
            moves.iter().flatten().for_each(|steps| flags[Move::ALL.len() * index(row) + steps[0] as usize] = true);
        }
        Ok((session, columns, Some(flags)))
    })?;
    process::keep(py, key, session);
    let dict = columns.into_dict(py)?;
    dict.set_item("first_moves", flags.map(|flags| PyArray1::from_vec(py, flags)))?;
    Ok(dict)
}

#[pyfunction]
pub fn hint(
    board: Bound<'_, PyAny>,
    goal: Option<String>,
    size: Option<String>,
    keywords: Bound<'_, PyDict>,
) -> Result<String> {
    let (py, keywords) = (keywords.py(), Keywords(keywords));
    let (run, notation, metric) = (Run::of_search(&keywords)?, keywords.notation()?, keywords.metric()?);
    let (board, goal) = boards::one(&board, goal.as_deref(), size.as_deref(), notation)?;
    let (size, shown) = (board.size(), goal.shown(board.size()));
    let key = format!("{size} {goal} {metric} {}", keywords.fingerprint()?);
    let analyzer = Analyzer::new(&goal.board(size)?)
        .metric(metric)
        .with(keywords.bytes("memory")?, Analyzer::memory)
        .with(keywords.path("cache_dir")?, Analyzer::cache_dir);
    keywords.finish()?;
    let analyzer = process::take(py, &key).unwrap_or(analyzer);
    let (analyzer, hint) = run.call(move |caller| {
        let mut analyzer = analyzer.control(caller.control.clone());
        analyzer.hint(&board).map(|hint| (analyzer, hint))
    })?;
    process::keep(py, key, analyzer);
    let written = |moves: &[Moves]| moves.iter().map(|steps| notation.write(steps)).collect::<Vec<_>>();
    Ok(json(&json!({
        "status": hint.status,
        "goal": shown,
        "metric": metric,
        "moves": written(&hint.moves),
        "blank_moves": hint.moves.iter().map(|steps| steps[0].letter()).collect::<String>(),
        "undecided_moves": written(&hint.undecided),
        "length": hint.distance.upper,
        "lower_bound": (hint.status != Status::Unsolvable).then_some(hint.distance.lower),
    })))
}
