//! Heuristic values, children, and searches that a Python function guides.

use crate::{
    boards::{self, Stack, Tiles},
    error::{Result, json},
    keywords::{Keywords, With},
    process,
    run::Run,
};
use numpy::{PyArray1, PyArrayMethods};
use optile::{
    Error, Size, Status,
    io::Goal,
    tiles::{
        estimate::Estimator,
        learning::{Children, GuidedSearch, Overestimates, Strategy},
    },
};
use pyo3::{prelude::*, types::PyDict};
use serde_json::json;
use std::sync::Arc;

const DEFAULT_BATCH_SIZE: usize = 100;

/// Each board's value, or -1 if it has no solution.
#[pyfunction]
pub fn estimate<'py>(
    boards: Bound<'py, PyAny>,
    goal: Option<String>,
    keywords: Bound<'py, PyDict>,
) -> Result<Bound<'py, PyArray1<i64>>> {
    let (py, keywords) = (keywords.py(), Keywords(keywords));
    let (_, height, width): (usize, usize, usize) = boards.getattr("shape")?.extract()?;
    // Bytes are a quarter as much to copy.
    let values = match width * height {
        ..=256 => values(Stack::<u8>::of(&boards)?, goal, keywords),
        _ => values(Stack::<u32>::of(&boards)?, goal, keywords),
    };
    Ok(PyArray1::from_vec(py, values?))
}

fn values<Tile>(stack: Stack<Tile>, goal: Option<String>, keywords: Keywords) -> Result<Vec<i64>>
where
    Tile: Copy + Into<u32> + Send + Sync + 'static,
{
    let (py, run) = (keywords.0.py(), Run::new(&keywords)?);
    let (estimator, key) = estimator(stack.size, goal, keywords)?;
    let (estimator, values) = run.call(move |caller| {
        let mut estimator = estimator.control(caller.control.clone());
        let values = estimator.estimate_flat(&stack.tiles)?;
        Ok((estimator, values.into_iter().map(|value| value.map_or(-1, i64::from)).collect()))
    })?;
    process::keep(py, key, estimator);
    Ok(values)
}

/// The estimator of an earlier call with the same goal and keywords, or else a new one, and the key to keep it under.
fn estimator(size: Size, goal: Option<String>, keywords: Keywords) -> Result<(Estimator, String)> {
    let goal = boards::goal(goal.as_deref(), size)?;
    let key = format!("{size} {goal} {}", keywords.fingerprint()?);
    if let Some(estimator) = process::take(keywords.0.py(), &key) {
        return Ok((estimator, key));
    }
    let estimator = Estimator::new(&goal.board(size)?)
        .metric(keywords.metric()?)
        .with(keywords.heuristic("heuristic")?, Estimator::heuristic)
        .with(keywords.partition()?, Estimator::partition)
        .with(keywords.bytes("memory")?, Estimator::memory)
        .with(keywords.path("cache_dir")?, Estimator::cache_dir);
    keywords.finish()?;
    Ok((estimator, key))
}

#[pyfunction]
pub fn children<'py>(boards: Bound<'py, PyAny>) -> Result<(Tiles<'py>, Bound<'py, PyArray1<bool>>)> {
    let (py, stack) = (boards.py(), Stack::of(&boards)?);
    let run = Run::new(&Keywords(PyDict::new(py)))?;
    let children =
        run.call(|caller| Children::of(&stack.into_boards(&Goal::Last, &caller.control)?, &caller.control))?;
    Ok((PyArray1::from_vec(py, children.tiles), PyArray1::from_vec(py, children.legal)))
}

#[pyfunction]
pub fn overestimates(values: Bound<'_, PyArray1<f64>>, lengths: Bound<'_, PyArray1<u32>>) -> Result<String> {
    let (py, values, lengths) =
        (values.py(), values.to_vec().map_err(PyErr::from)?, lengths.to_vec().map_err(PyErr::from)?);
    Ok(json(&py.detach(|| Overestimates::of(&values, &lengths))?))
}

fn strategy(keywords: &Keywords) -> Result<Strategy> {
    match (keywords.whole("beam")?, keywords.parsed("weight", "a number")?, keywords.whole("batch_size")?) {
        (Some(width), None, None) => Ok(Strategy::Beam { width }),
        (None, weight, batch_size) => Ok(Strategy::WeightedAStar {
            weight: weight.unwrap_or(1.0),
            batch_size: batch_size.unwrap_or(DEFAULT_BATCH_SIZE),
        }),
        _ => Err(Error::input("option `beam`", "it cannot be used with option `weight` or option `batch_size`").into()),
    }
}

/// `heuristic` takes boards end to end with their height and width, and gives a contiguous array of doubles.
#[pyfunction]
pub fn search(
    board: Bound<'_, PyAny>,
    heuristic: Py<PyAny>,
    goal: Option<String>,
    size: Option<String>,
    keywords: Bound<'_, PyDict>,
) -> Result<String> {
    let (py, keywords, heuristic) = (keywords.py(), Keywords(keywords), Arc::new(heuristic));
    let (run, notation) = (Run::of_search(&keywords)?, keywords.notation()?);
    let (board, goal) = boards::one(&board, goal.as_deref(), size.as_deref(), notation)?;
    let (size, start) = (board.size(), board.clone());
    let key = format!("{size} {goal} {}", keywords.fingerprint()?);
    let search = GuidedSearch::new(&goal.board(size)?, strategy(&keywords)?)
        .with(keywords.heuristic("bound")?, GuidedSearch::bound)
        .with(keywords.bytes("memory")?, GuidedSearch::memory)
        .with(keywords.path("cache_dir")?, GuidedSearch::cache_dir);
    keywords.finish()?;
    let search = process::take(py, &key).unwrap_or(search);
    let (search, answer) = run.call(move |caller| {
        let mut search = search.control(caller.control.clone());
        let answer = search.solve(&start, |tiles| {
            let (heuristic, tiles) = (heuristic.clone(), tiles.iter().map(|&tile| i32::from(tile)).collect::<Vec<_>>());
            caller.ask(move |py| {
                let values = heuristic.bind(py).call1((PyArray1::from_vec(py, tiles), size.height(), size.width()))?;
                Ok(values.cast::<PyArray1<f64>>()?.to_vec()?)
            })
        })?;
        Ok((search, answer))
    })?;
    process::keep(py, key, search);

    let mut row = json!(answer);
    row["length"] = answer.length().into();
    row["lower_bound"] = (answer.status != Status::Unsolvable).then_some(answer.lower_bound).into();
    row["moves"] = answer.moves.as_deref().map(|moves| notation.write(moves)).into();
    (row["board"], row["size"], row["goal"]) = (json!(board.tiles()), json!(size), json!(goal.shown(size)));
    if let Status::Stopped(reason) = answer.status {
        row["message"] = format!("stopped by {reason}").into();
    }
    if let Some(fields) = row.as_object_mut() {
        fields.retain(|name, _| !matches!(name.as_str(), "iterations" | "all"));
    }
    Ok(json(&row))
}
