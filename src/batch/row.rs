//! What `solve` says of each board of a list.

use super::{Batch, RowStatus, Sink, Summary, boards::Problem};
use crate::{
    Answer, Board, Device, Move, Moves, Notation, Result, Size, Status, StopReason,
    io::Goal,
    tiles::{Labels, Metric, certificate::BoardCertificate},
};
use itertools::Itertools;
use serde::{Serialize, Serializer, ser::SerializeMap};
use std::{borrow::Cow, fmt, sync::Arc};

/// One board's answer. It serialises as a line of `optile solve --json`, which docs/solving.md describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRow {
    /// The list's own id for the board, or else its number from 1.
    pub id: String,
    /// How much is proved.
    pub status: RowStatus,
    /// The board, unless it is invalid.
    pub board: Option<Board>,
    /// The goal's tiles, or its name above 100 cells.
    pub goal: Option<Arc<str>>,
    /// What `length` and `lower_bound` count.
    pub metric: Metric,
    /// The length of `moves`.
    pub length: Option<u64>,
    /// No solution is shorter. An invalid or unsolvable board has none.
    pub lower_bound: Option<u64>,
    /// The blank's moves in the best solution found. They have been replayed to the goal.
    pub moves: Option<Vec<Move>>,
    /// Nodes whose children were generated.
    pub expanded: u64,
    /// Nodes whose estimate was computed.
    pub generated: u64,
    /// With [`Batch::all`] or [`Batch::count`], what is known of all the shortest solutions.
    pub solutions: Option<Solutions>,
    /// The number of moves given to [`Batch::within`].
    pub limit: Option<u32>,
    /// Whether the goal is within `limit`, once that is settled.
    pub within: Option<bool>,
    /// Why the board is invalid, unsolvable or stopped. It names options as an [`Error`](crate::Error) does.
    pub message: Option<String>,
    /// With [`Batch::certify`], unless the board is invalid.
    pub certificate: Option<Box<BoardCertificate>>,
    /// The name of the graphics adapter that did any of the search in this run, or else `cpu`.
    pub device: String,
    notation: Notation,
}

/// All the shortest solutions of a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solutions {
    /// How many were found, if the count has begun.
    pub found: Option<u64>,
    /// Whether there are no others.
    pub is_complete: bool,
    /// The first few in move order, if a list was asked for.
    pub listed: Option<Vec<Moves>>,
}

impl SolveRow {
    /// The columns of a table of these rows.
    pub const COLUMNS: &[&str] = &[
        "id",
        "board",
        "size",
        "goal",
        "metric",
        "status",
        "length",
        "lower_bound",
        "moves",
        "blank_moves",
        "expanded",
        "generated",
        "solution_count",
        "solutions_found",
        "solutions",
        "within",
        "message",
        "device",
    ];

    /// Moves as letters, in the batch's [notation](Batch::notation). They are made piece by piece as they are written.
    pub fn letters<'a>(&self, moves: &'a [Move]) -> impl fmt::Display + use<'a> {
        Letters(self.notation, moves)
    }

    /// Whether a limit or a signal left its question open.
    fn is_open(&self) -> bool {
        match (self.status, self.within) {
            (_, Some(false)) => false,
            (RowStatus::Stopped, within) => within.is_none() || self.solutions.is_some(),
            (RowStatus::Bounded, None) => self.limit.is_some(),
            _ => false,
        }
    }
}

impl Serialize for SolveRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let letters = |notation| self.moves.as_deref().map(|moves| Letters(notation, moves));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("status", &self.status)?;
        map.serialize_entry("length", &self.length)?;
        map.serialize_entry("lower_bound", &self.lower_bound)?;
        map.serialize_entry("moves", &letters(self.notation))?;
        map.serialize_entry("blank_moves", &letters(Notation::Blank))?;
        map.serialize_entry("expanded", &self.expanded)?;
        map.serialize_entry("generated", &self.generated)?;
        map.serialize_entry("goal", &self.goal.as_deref())?;
        map.serialize_entry("metric", self.metric.name())?;
        if let Some(Solutions { found, is_complete, listed }) = &self.solutions {
            map.serialize_entry("solution_count", &found.filter(|_| *is_complete))?;
            if let Some(found) = found.filter(|_| !is_complete) {
                map.serialize_entry("solutions_found", &found)?;
            }
            if let Some(listed) = listed {
                let listed: Vec<_> = listed.iter().map(|moves| Letters(self.notation, moves)).collect();
                map.serialize_entry("solutions", &listed)?;
            }
        }
        if let Some(within) = self.within {
            map.serialize_entry("within", &within)?;
        }
        if let Some(message) = &self.message {
            map.serialize_entry("message", message)?;
        }
        map.serialize_entry("board", &self.board.as_ref().map(|board| Labels(board.tiles())))?;
        map.serialize_entry("size", &self.board.as_ref().map(|board| board.size().to_string()))?;
        map.serialize_entry("device", &self.device)?;
        map.end()
    }
}

/// A solution can have a hundred million moves, so its text is never held whole.
struct Letters<'a>(Notation, &'a [Move]);

impl fmt::Display for Letters<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(notation, mut rest) = *self;
        while !rest.is_empty() {
            // A run of one letter stays in one piece.
            let end = (1 << 16..rest.len()).find(|&at| rest[at] != rest[at - 1]).unwrap_or(rest.len());
            f.write_str(&notation.write(&rest[..end]))?;
            rest = &rest[end..];
        }
        Ok(())
    }
}

impl Serialize for Letters<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An id as it may stand in a line of text: quoted and escaped if it could pass for an answer, start a line or drive
/// a terminal.
///
/// ```
/// assert_eq!(optile::batch::shown_id("korf-12"), "korf-12");
/// assert_eq!(optile::batch::shown_id("a\nb"), r#""a\nb""#);
/// ```
pub fn shown_id(id: &str) -> Cow<'_, str> {
    // Unicode's line separators, and the marks that reorder text.
    let is_unsafe = |mark: char| mark.is_control() || matches!(mark, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_plain =
        id.bytes().all(|byte| byte.is_ascii_alphanumeric()) || !(id.contains(is_unsafe) || id.contains(": "));
    if is_plain { id.into() } else { format!("{id:?}").into() }
}

/// Turns answers into rows for a sink, and counts them.
pub(super) struct Reporter<'a> {
    batch: &'a Batch,
    sink: &'a mut dyn Sink<SolveRow>,
    /// The latest goal, and how it is shown.
    goal: Option<(Size, Goal, Arc<str>)>,
    /// Whether a limit or a signal has stopped any board.
    pub has_met_limit: bool,
    pub summary: Summary,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(batch: &'a Batch, sink: &'a mut dyn Sink<SolveRow>) -> Self {
        Self { batch, sink, goal: None, has_met_limit: false, summary: Summary::default() }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.sink.flush()
    }

    /// Says why work is left beyond the rows given.
    pub(super) fn cut_short(&mut self, why: &str) -> Result<()> {
        self.flush()?;
        self.batch.control.notice(why);
        self.summary.is_partial = true;
        Ok(())
    }

    pub(super) fn invalid(&mut self, id: &str, fault: &str) -> Result<()> {
        self.push(SolveRow { message: Some(fault.into()), ..self.empty_row(id, RowStatus::Invalid) })
    }

    pub(super) fn answer(&mut self, id: &str, problem: &Problem, answer: Answer) -> Result<()> {
        let Batch { question, limits, control, .. } = self.batch;
        let Answer { status, lower_bound, expanded, generated, .. } = answer;
        self.has_met_limit |= matches!(status, Status::Stopped(reason) if reason != StopReason::OtherShards);
        let size = problem.board.size();
        if !self.goal.as_ref().is_some_and(|known| (known.0, &known.1) == (size, &problem.goal)) {
            self.goal = Some((size, problem.goal.clone(), problem.goal.shown(size).into()));
        }
        // Lists give lengths in single-tile moves.
        let is_comparable = status == Status::Optimal && question.metric == Metric::SingleTile;
        if let Some(listed) = problem.listed_length.filter(|&listed| is_comparable && listed != lower_bound) {
            let id = shown_id(id);
            control.notice(&format!(
                "board {id} is listed with length {listed}, and its optimum is {lower_bound}; is option `goal` right?"
            ));
        }
        let (length, within) = (answer.length(), limits.within.and_then(|limit| answer.is_within(limit.into())));
        let is_unsolvable = status == Status::Unsolvable;
        let certify = || BoardCertificate::new(&problem.board, &problem.goal.board(size)?, question.metric, &answer);
        let certificate = self.batch.certify.then(certify).transpose()?.map(Box::new);
        let all = answer.all;
        self.push(SolveRow {
            certificate,
            board: Some(problem.board.clone()),
            goal: self.goal.as_ref().map(|known| known.2.clone()),
            length,
            lower_bound: (!is_unsolvable).then_some(lower_bound),
            moves: answer.moves,
            expanded,
            generated,
            solutions: question.most_listed.map(|most| Solutions {
                found: all.as_ref().map(|all| all.count).or(is_unsolvable.then_some(0)),
                is_complete: is_unsolvable || all.as_ref().is_some_and(|all| all.is_complete),
                listed: (most > 0).then(|| all.into_iter().flat_map(|all| all.listed).collect()),
            }),
            within,
            device: answer.device,
            message: match status {
                Status::Unsolvable => Some(why_unsolvable(&problem.board)),
                Status::Stopped(reason) => Some(format!("stopped by {reason}")),
                _ => None,
            },
            ..self.empty_row(id, status.into())
        })
    }

    fn empty_row(&self, id: &str, status: RowStatus) -> SolveRow {
        SolveRow {
            id: id.into(),
            status,
            board: None,
            certificate: None,
            goal: None,
            metric: self.batch.question.metric,
            length: None,
            lower_bound: None,
            moves: None,
            expanded: 0,
            generated: 0,
            solutions: None,
            limit: self.batch.limits.within,
            within: None,
            message: None,
            device: Device::Cpu.to_string(),
            notation: self.batch.notation,
        }
    }

    fn push(&mut self, row: SolveRow) -> Result<()> {
        self.summary.boards += 1;
        self.summary.invalid += u64::from(row.status == RowStatus::Invalid);
        self.summary.negative += u64::from(row.status == RowStatus::Unsolvable || row.within == Some(false));
        self.summary.open += u64::from(row.is_open());
        self.sink.push(row)
    }
}

fn why_unsolvable(board: &Board) -> String {
    let reachable =
        Goal::NAMED.into_iter().filter(|goal| goal.board(board.size()).is_ok_and(|goal| board.can_reach(&goal)));
    match reachable.map(|goal| format!("option `goal={goal}`")).join(" or ") {
        others if others.is_empty() => "no sequence of moves reaches this goal".into(),
        others => format!("no sequence of moves reaches this goal, but the board is solvable with {others}"),
    }
}
