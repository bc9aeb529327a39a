//! One board on its way through the solver, and the terms on which it is searched.

use super::{Answer, Status};
use crate::{
    Board, Control, Error, Move, Result, StopReason,
    runtime::job::Shard,
    steiner,
    tiles::{
        Frame, Metric,
        ida::{Census, Crossings, Entry, Ledger, Manhattan, Path},
    },
};
use std::time::Duration;

/// What a solver is to find. It decides the tables and the kind of search.
#[derive(Clone, Copy, Default)]
pub(crate) struct Question {
    pub metric: Metric,
    /// Count all the shortest solutions, and list up to this many.
    pub most_listed: Option<usize>,
}

/// How far each board is searched, and how much each may cost in this run.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Stop once the lower bound is past this.
    pub within: Option<u32>,
    pub time_each: Option<Duration>,
    pub nodes_each: Option<u64>,
    /// This process's share of each board's subtrees.
    pub shard: Shard,
    /// How many more boards will follow, if known. It tips the choice of tables.
    pub boards_to_come: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { within: None, time_each: None, nodes_each: None, shard: Shard::WHOLE, boards_to_come: 0 }
    }
}

/// Where a search saves its progress and hears of other shards'. The defaults keep nothing.
pub(crate) trait Keeper: Sync {
    fn save(&self, _case: u64, _entry: impl FnOnce() -> Entry) -> Result<()> {
        Ok(())
    }

    /// Whatever other processes may have saved of a board since it was last asked.
    fn fetch(&self, _case: u64) -> Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn report(&self, _case: u64, _bound: u32, _units_done: usize, _units: usize) {}
}

impl Keeper for () {}

pub(crate) struct Case<'a> {
    /// The caller's name for it.
    pub number: u64,
    board: &'a Board,
    pub(super) labels: Vec<u32>,
    pub ledger: Ledger,
    question: Question,
    /// The answer, where it needs no search.
    pub(super) direct: Option<Answer>,
}

impl<'a> Case<'a> {
    pub(crate) fn new(
        number: u64,
        board: &'a Board,
        frame: &Frame,
        question: Question,
        control: &Control,
    ) -> Result<Self> {
        let (size, goal) = (board.size(), frame.goal());
        if size != goal.size() {
            return Err(Error::input("board", format!("it is {size}, and the goal is {}", goal.size())));
        }
        let mut case =
            Self { number, board, labels: Vec::new(), ledger: Ledger::new(question.metric), question, direct: None };
        if !board.can_reach(goal) {
            case.direct = Some(Answer::without_search(Status::Unsolvable, None, 0));
            return Ok(case);
        }
        // The reduction's theory gives one solution, in single-tile moves.
        let is_plain = question.metric == Metric::SingleTile && question.most_listed.is_none();
        match if is_plain { steiner::recognise(board, goal, control) } else { Ok(None) } {
            Ok(Some((moves, lower_bound))) => {
                let status = if moves.len() as u64 == lower_bound { Status::Optimal } else { Status::Bounded };
                case.direct = Some(Answer::without_search(status, Some(moves), lower_bound));
            }
            Ok(None) | Err(Error::Stopped(_)) => {
                case.labels = frame.labels(board);
                case.ledger.raise(match question.metric {
                    Metric::SingleTile => Manhattan::of(frame.size(), frame.home(), &case.labels),
                    Metric::MultiTile => Crossings::of(frame.size(), frame.home(), &case.labels),
                });
            }
            Err(other) => return Err(other),
        }
        Ok(case)
    }

    pub(crate) fn is_decided(&self, within: Option<u32>) -> bool {
        self.direct.is_some() || self.ledger.is_decided(within) && !self.awaits_census()
    }

    /// Whether the optimum is proved, and the other solutions are wanted and not all found.
    pub(crate) fn awaits_census(&self) -> bool {
        self.question.most_listed.is_some()
            && self.ledger.solution.is_some()
            && !self.ledger.census.as_ref().is_some_and(|census| census.is_complete)
    }

    /// The answer as it stands. `stop` says why the work ended, in case it is not decided.
    pub(crate) fn answer(&self, frame: &Frame, within: Option<u32>, stop: StopReason) -> Result<Answer> {
        let answer = self.direct.clone().unwrap_or_else(|| {
            let iterations: Vec<_> = self.ledger.all_iterations().collect();
            let users = |path: &Path| Path(path.0.iter().map(|&step| frame.user_move(step)).collect());
            let census = self.ledger.census.as_ref();
            let mut total = census.map(|census| census.counts).unwrap_or_default();
            iterations.iter().for_each(|iteration| total += iteration.1);
            Answer {
                status: match self.ledger.solution {
                    Some(_) if self.awaits_census() => Status::Stopped(stop),
                    Some(_) => Status::Optimal,
                    None if self.ledger.is_decided(within) => Status::Bounded,
                    None => Status::Stopped(stop),
                },
                moves: self.ledger.best().map(|path| users(path).0),
                lower_bound: self.ledger.lower_bound.into(),
                expanded: total.expanded,
                generated: 1 + total.generated,
                iterations,
                metric: self.question.metric,
                census: census.map(|census| Census { listed: census.listed.iter().map(users).collect(), ..*census }),
            }
        });
        let holds = |moves: &[Move], is_shortest: bool| {
            let mut board = self.board.clone();
            let fits = !is_shortest || answer.metric.length(moves) as u64 == answer.lower_bound;
            fits && moves.iter().all(|&step| board.slide(step)) && board == *frame.goal()
        };
        let mut listed = answer.census.iter().flat_map(|census| &census.listed);
        if !(answer.moves.iter().all(|moves| holds(moves, answer.status == Status::Optimal))
            && listed.all(|path| holds(&path.0, true)))
        {
            return Err(Error::damaged("a table or the journal", "the moves that came from it do not solve the board"));
        }
        Ok(answer)
    }
}
