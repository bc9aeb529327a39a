//! Prints each board's answer, as a line of text or of JSON.

use crate::cli::{
    Exit,
    instances::Problem,
    output::{Output, warn},
};
use optile::{
    Answer, Notation, Result, Size, Status,
    io::Goal,
    tiles::{
        Metric,
        solve::{AllSolutions, Question},
    },
};
use serde::Serialize;

#[derive(Default, Serialize)]
struct Line<'a> {
    id: &'a str,
    status: &'static str,
    length: Option<u64>,
    lower_bound: Option<u64>,
    moves: Option<String>,
    blank_moves: Option<String>,
    expanded: u64,
    generated: u64,
    goal: Option<&'a str>,
    metric: &'static str,
    #[serde(flatten)]
    all: Option<All>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

/// The fields of `--all` and `--count`.
#[derive(Serialize)]
struct All {
    solution_count: Option<u64>,
    /// When the count was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions_found: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<String>>,
}

impl All {
    fn new(answer: &Answer, most_listed: usize, notation: Notation) -> Self {
        let census = answer.all.as_ref();
        let count = |is_complete| census.filter(|census| census.is_complete == is_complete).map(|census| census.count);
        let listed = census.iter().flat_map(|census| &census.listed).map(|path| notation.write(path));
        Self {
            solution_count: if answer.status == Status::Unsolvable { Some(0) } else { count(true) },
            solutions_found: count(false),
            solutions: (most_listed > 0).then(|| listed.collect()),
        }
    }
}

pub(super) struct Report {
    out: Output,
    json: bool,
    notation: Notation,
    within: Option<u32>,
    question: Question,
    /// The latest goal, and how it is shown.
    goal: Option<(Size, Goal, String)>,
    pub exit: Exit,
}

impl Report {
    pub(super) fn new(out: Output, json: bool, notation: Notation, within: Option<u32>, question: Question) -> Self {
        Self { out, json, notation, within, question, goal: None, exit: Exit::Answered }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.out.flush()
    }

    pub(super) fn invalid(&mut self, id: &str, fault: &str) -> Result<()> {
        self.exit = self.exit.max(Exit::BadInput);
        self.flush()?;
        warn(fault);
        if self.json {
            self.out.json(&Line {
                id,
                status: "invalid",
                metric: self.question.metric.name(),
                message: Some(fault.into()),
                ..Line::default()
            })?;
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
            (Status::Stopped(_), _) if self.question.most_listed.is_some() => Exit::Stopped,
            (Status::Bounded, None) if self.within.is_some() => Exit::Stopped,
            _ => Exit::Answered,
        });
        // Lists give lengths in single-tile moves.
        let is_comparable = status == Status::Optimal && self.question.metric == Metric::SingleTile;
        if let Some(listed) = problem.listed_length.filter(|&listed| is_comparable && listed != lower_bound) {
            warn(&format!(
                "board {id} is listed with length {listed}, and its optimum is {lower_bound}; is --goal right?"
            ));
        }
        let line = Line {
            id,
            status: status.name(),
            length: answer.length(),
            lower_bound: (status != Status::Unsolvable).then_some(lower_bound),
            moves: answer.moves.as_ref().map(|moves| self.notation.write(moves)),
            blank_moves: answer.moves.as_ref().filter(|_| self.json).map(|moves| Notation::Blank.write(moves)),
            expanded,
            generated,
            goal: self.goal.as_ref().map(|known| known.2.as_str()),
            metric: self.question.metric.name(),
            all: self.question.most_listed.map(|most| All::new(answer, most, self.notation)),
            within,
            message: match status {
                Status::Unsolvable => Some(why_unsolvable(problem)),
                Status::Stopped(reason) => Some(format!("stopped by {reason}")),
                _ => None,
            },
        };
        if self.json {
            return self.out.json(&line);
        }
        self.out.line(sentence(&line, status, self.within))?;
        let Some(census) = &answer.all else { return Ok(()) };
        self.out.line(format!("{id}: {}", tally(census)))?;
        let mut listed = line.all.iter().flat_map(|all| all.solutions.iter().flatten());
        listed.try_for_each(|letters| if letters.is_empty() { Ok(()) } else { self.out.line(format!("  {letters}")) })
    }
}

fn tally(census: &AllSolutions) -> String {
    let (count, listed) = (census.count, census.listed.len() as u64);
    let found = format!("{count} optimal solution{}", if count == 1 { "" } else { "s" });
    match (census.is_complete, listed == 0 || listed == count) {
        (true, true) => found,
        (true, false) => format!("{found}, of which --max-solutions and --memory allow the first {listed}"),
        (false, _) => format!("at least {found}"),
    }
}

fn sentence(line: &Line, status: Status, limit: Option<u32>) -> String {
    let kind = |count| if count > 0 && line.metric == Metric::MultiTile.name() { "multi-tile " } else { "" };
    let moves = |count: u64| format!("{count} {}move{}", kind(count), if count == 1 { "" } else { "s" });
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
