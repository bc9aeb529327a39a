//! `verify` and `render`, which take a start and moves of either puzzle as text.

use crate::{
    boards::{self, source},
    error::{Result, json, with_keywords},
    keywords::Keywords,
    run::Run,
};
use optile::{
    Error, Notation,
    io::{
        Attempt, AttemptReader, HanoiAttempt, TileAttempt,
        render::{Format, Picture},
    },
};
use pyo3::{prelude::*, types::PyDict};

fn reader(keywords: &Keywords) -> Result<(AttemptReader, Notation)> {
    let (size, goal) = (keywords.parsed::<String>("size", "")?, keywords.parsed::<String>("goal", "")?);
    let reader = AttemptReader::new().size(boards::size(size.as_deref())?).goal(goal.as_deref().map(source));
    let notation = keywords.notation()?;
    Ok((reader.notation(notation).layout(boards::layout(keywords)?), notation))
}

#[pyfunction]
pub fn verify(start: String, moves: Option<String>, keywords: Bound<'_, PyDict>) -> Result<String> {
    let keywords = Keywords(keywords);
    let (run, (reader, _), metric) = (Run::new(&keywords)?, reader(&keywords)?, keywords.metric()?);
    keywords.finish()?;
    run.call(move |caller| {
        let attempt = reader.read(&source(&start), moves.as_deref().map(source).as_ref())?;
        attempt.notes().iter().for_each(|note| caller.notice(note));
        let mut verdict = serde_json::json!(attempt.verify(metric));
        verdict["message"] = verdict["message"].as_str().map(with_keywords).into();
        Ok(json(&verdict))
    })
}

#[pyfunction]
pub fn render(start: String, moves: Option<String>, keywords: Bound<'_, PyDict>) -> Result<String> {
    let keywords = Keywords(keywords);
    let (run, (reader, notation)) = (Run::new(&keywords)?, reader(&keywords)?);
    let format = keywords.parsed("format", "text, svg or html")?.unwrap_or(Format::Svg);
    let (title, at) = (keywords.parsed::<String>("title", "")?, keywords.whole::<usize>("at")?);
    keywords.finish()?;
    run.call(move |caller| {
        let attempt = reader.moves_optional(true).read(&source(&start), moves.as_deref().map(source).as_ref())?;
        attempt.notes().iter().for_each(|note| caller.notice(note));
        let picture = match &attempt {
            Attempt::Tiles(TileAttempt { illegal: Some(illegal), .. })
            | Attempt::Hanoi(HanoiAttempt { illegal: Some(illegal), .. }) => {
                return Err(Error::input("the moves", illegal));
            }
            Attempt::Tiles(TileAttempt { start, goal, moves, .. }) => Picture::tiles(start, goal, moves),
            Attempt::Hanoi(HanoiAttempt { start, moves, .. }) => Picture::hanoi(start, moves),
        };
        picture.title(title).at(at).notation(notation).draw(format)
    })
}
