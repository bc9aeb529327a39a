//! Prints each board's answer, as a line of text or of JSON.

use crate::{
    Answer, Result, Size, Status,
    cli::{
        Exit,
        instances::Problem,
        output::{Output, warn},
    },
    formats::{board::Goal, moves::Notation},
};
use serde::Serialize;

#[derive(Default, Serialize)]
struct Line<'a> {
    id: &'a str,
    status: &'static str,
    length: Option<usize>,
    lower_bound: Option<u64>,
    moves: Option<String>,
    blank_moves: Option<String>,
    expanded: u64,
    generated: u64,
    goal: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

pub(super) struct Report {
    out: Output,
    json: bool,
    notation: Notation,
    within: Option<u32>,
    /// The latest goal, and how it is shown.
    goal: Option<(Size, Goal, String)>,
    pub exit: Exit,
}

impl Report {
    pub(super) fn new(out: Output, json: bool, notation: Notation, within: Option<u32>) -> Self {
        Self { out, json, notation, within, goal: None, exit: Exit::Answered }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.out.flush()
    }

    pub(super) fn invalid(&mut self, id: &str, fault: &str) -> Result<()> {
        self.exit = self.exit.max(Exit::BadInput);
        self.flush()?;
        warn(fault);
        if self.json {
            self.out.json(&Line { id, status: "invalid", message: Some(fault.into()), ..Line::default() })?;
        }
        Ok(())
    }

    pub(super) fn answer(&mut self, id: &str, problem: &Problem, answer: &Answer) -> Result<()> {
        let (size, &Answer { status, lower_bound, expanded, generated, .. }) = (problem.board.size(), answer);
        if !self.goal.as_ref().is_some_and(|known| (known.0, &known.1) == (size, &problem.goal)) {
            let shown = problem.goal.shown(size);
            if !self.json {
                self.out.line(format!("Goal: {shown}"))?;
            }
            self.goal = Some((size, problem.goal.clone(), shown));
        }
        let within = self.within.and_then(|limit| answer.is_within(limit.into()));
        self.exit = self.exit.max(match (status, within) {
            (Status::Unsolvable, _) | (_, Some(false)) => Exit::No,
            (Status::Stopped(_), None) => Exit::Stopped,
            (Status::Bounded, None) if self.within.is_some() => Exit::Stopped,
            _ => Exit::Answered,
        });
        if let Some(listed) = problem.listed_length.filter(|&listed| status == Status::Optimal && listed != lower_bound)
        {
            warn(&format!(
                "board {id} is listed with length {listed}, and its optimum is {lower_bound}; is --goal right?"
            ));
        }
        let line = Line {
            id,
            status: status.name(),
            length: answer.moves.as_ref().map(Vec::len),
            lower_bound: (status != Status::Unsolvable).then_some(lower_bound),
            moves: answer.moves.as_ref().map(|moves| self.notation.write(moves)),
            blank_moves: answer.moves.as_ref().filter(|_| self.json).map(|moves| Notation::Blank.write(moves)),
            expanded,
            generated,
            goal: self.goal.as_ref().map(|known| known.2.as_str()),
            within,
            message: match status {
                Status::Unsolvable => Some(why_unsolvable(problem)),
                Status::Stopped(reason) => Some(format!("stopped by {reason}")),
                _ => None,
            },
        };
        if self.json { self.out.json(&line) } else { self.out.line(sentence(&line, status, self.within)) }
    }
}

fn sentence(line: &Line, status: Status, limit: Option<u32>) -> String {
    let moves = |count: u64| format!("{count} move{}", if count == 1 { "" } else { "s" });
    let (least, message) = (moves(line.lower_bound.unwrap_or(0)), line.message.as_deref().unwrap_or("bounded"));
    let solution = line
        .moves
        .as_ref()
        .filter(|letters| !letters.is_empty())
        .map_or(String::new(), |letters| format!(": {letters}"));
    let verdict = match (limit, line.within) {
        (Some(limit), Some(yes)) => format!("{}within {limit}; ", if yes { "" } else { "not " }),
        _ => String::new(),
    };
    let known = match (status, line.length) {
        (Status::Optimal, _) => format!("optimal, {least}{solution}"),
        (Status::Unsolvable, _) => format!("unsolvable: {message}"),
        (_, Some(length)) => format!("{message}; needs at least {least}, and can be done in {length}{solution}"),
        (_, None) => format!("{message}; needs at least {least}"),
    };
    format!("{}: {verdict}{known}", line.id)
}

fn why_unsolvable(problem: &Problem) -> String {
    let board = &problem.board;
    let reachable =
        Goal::NAMED.into_iter().filter(|goal| goal.board(board.size()).is_ok_and(|goal| board.can_reach(&goal)));
    match reachable.map(|goal| format!("--goal {goal}")).collect::<Vec<_>>().join(" or ") {
        others if others.is_empty() => "no sequence of moves reaches this goal".into(),
        others => format!("no sequence of moves reaches this goal, but the board is solvable with {others}"),
    }
}
