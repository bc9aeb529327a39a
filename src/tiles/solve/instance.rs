//! One board on its way through the solver.

use super::{
    answer::{AllSolutions, Answer, Iteration, Status},
    settings::{BASE_BYTES, Question, Settings},
};
use crate::{
    Board, Control, Error, Move, Result, StopReason,
    runtime::units::show_bytes,
    tiles::{
        Frame, Metric,
        ida::{self, Counts, Crossings, Device, Formula, Manhattan, Path, SearchState},
    },
};

/// What one thread's search keeps for each cell: the board, the goal, their labels and the heuristic's tables.
const SEARCH_BYTES_PER_CELL: u64 = 56;

/// Boards whose optimum follows from a theorem. The layers that know the theorems implement [`Recognise`] for it.
pub(crate) struct KnownFamilies;

pub(crate) trait Recognise {
    /// If the board is of a known family: a solution in single-tile moves, and a proved lower bound.
    fn recognise(board: &Board, goal: &Board, memory: u64, control: &Control) -> Result<Option<(Vec<Move>, u64)>>;
}

pub(crate) struct Instance<'a> {
    /// The caller's name for it.
    pub number: u64,
    board: &'a Board,
    pub(super) labels: Vec<u32>,
    pub state: SearchState,
    /// The card that has done some of its search in this run.
    pub(super) adapter: Option<String>,
    question: Question,
    /// Whether a user's heuristic has a part in its bounds.
    is_conditional: bool,
    /// The answer, where it needs no search.
    direct: Option<Answer>,
}

impl<'a> Instance<'a> {
    pub(super) fn new(
        number: u64,
        board: &'a Board,
        frame: &Frame,
        (question, settings): (Question, &Settings),
        control: &Control,
    ) -> Result<Self> {
        let (size, goal, metric) = (board.size(), frame.goal(), question.metric);
        board.check_goal(goal)?;
        let (state, is_conditional) = (SearchState::new(metric), settings.custom.is_some());
        let mut instance =
            Self { number, board, labels: Vec::new(), state, adapter: None, question, is_conditional, direct: None };
        if !board.can_reach(goal) {
            instance.direct = Some(Answer { metric, ..Answer::without_search(Status::Unsolvable, None, 0) });
            return Ok(instance);
        }
        let wants_one = metric == Metric::SingleTile && question.most_listed.is_none() && goal.is_permutation();
        match if wants_one { KnownFamilies::recognise(board, goal, settings.memory, control) } else { Ok(None) } {
            Ok(Some((moves, lower_bound))) => {
                let status = if moves.len() as u64 == lower_bound { Status::Optimal } else { Status::Bounded };
                instance.direct = Some(Answer::without_search(status, Some(moves), lower_bound));
            }
            Ok(None) | Err(Error::Stopped(_)) => {
                let need = SEARCH_BYTES_PER_CELL * size.cells() as u64;
                if need > settings.spare_bytes(0) {
                    let (need, given) = (show_bytes(BASE_BYTES + need), show_bytes(settings.memory));
                    let cause = format!("a search on a {size} board needs {need}, and option `memory` is {given}");
                    return Err(Error::Limit(cause));
                }
                instance.labels = frame.labels(board);
                let formula = frame.classes().map(|classes| Formula::new(classes, metric, &instance.labels));
                instance.state.lacks_parity = formula.as_ref().is_some_and(|formula| !formula.has_parity);
                instance.state.raise(match (formula, metric) {
                    (Some(formula), _) => formula.lower_bound(&instance.labels, 0),
                    (None, Metric::SingleTile) => Manhattan::of(frame.size(), frame.home(), &instance.labels),
                    (None, Metric::MultiTile) => Crossings::of(frame.size(), frame.home(), &instance.labels),
                });
                if question.most_listed.is_some() && instance.state.lower_bound == 0 {
                    let listed = vec![Path::default(); usize::from(question.most_listed != Some(0))];
                    let counts = Counts::default();
                    instance.state.all = Some(ida::AllSolutions { count: 1, listed, counts, is_complete: true });
                }
            }
            Err(other) => return Err(other),
        }
        Ok(instance)
    }

    pub(crate) fn is_decided(&self, within: Option<u32>) -> bool {
        self.direct.is_some() || self.state.is_decided(within) && !self.awaits_count()
    }

    /// Whether the optimum is proved, and the other solutions are wanted and not all found.
    pub(crate) fn awaits_count(&self) -> bool {
        self.question.most_listed.is_some() && self.state.solution.is_some() && self.state.all.is_none()
    }

    /// The answer as it stands. `stop` says why the work ended, in case it is not decided.
    ///
    /// Every answer of a search is made here, and its moves are replayed.
    pub(crate) fn answer(&self, frame: &Frame, within: Option<u32>, stop: StopReason) -> Result<Answer> {
        let mut answer = self.direct.clone().unwrap_or_else(|| self.searched(frame, within, stop));
        let holds = |moves: &[Move], is_shortest: bool| {
            let mut board = self.board.clone();
            let fits = !is_shortest || answer.metric.length(moves) as u64 == answer.lower_bound;
            fits && moves.iter().all(|&step| board.slide(step)) && board.satisfies(frame.goal())
        };
        let mut listed = answer.all.iter().flat_map(|all| &all.listed);
        if !(answer.moves.iter().all(|moves| holds(moves, answer.status == Status::Optimal))
            && listed.all(|moves| holds(moves, true)))
        {
            return Err(Error::damaged("a table or the journal", "the moves that came from it do not solve the board"));
        }
        if self.is_conditional && answer.status == Status::Optimal {
            answer.status = Status::OptimalIfAdmissible;
        }
        Ok(answer)
    }

    fn searched(&self, frame: &Frame, within: Option<u32>, stop: StopReason) -> Answer {
        let (state, all) = (&self.state, self.state.solutions_so_far());
        let users = |path: &Path| path.0.iter().map(|&step| frame.user_move(step)).collect::<Vec<_>>();
        let mut total = all.as_ref().map(|all| all.counts).unwrap_or_default();
        let mut iterations = Vec::new();
        for ida::Iteration(bound, counts) in state.all_iterations() {
            total += counts;
            iterations.push(Iteration { bound, expanded: counts.expanded, generated: counts.generated });
        }
        Answer {
            status: match state.solution {
                Some(_) if self.awaits_count() => Status::Stopped(stop),
                Some(_) => Status::Optimal,
                None if state.is_decided(within) => Status::Bounded,
                None => Status::Stopped(stop),
            },
            moves: state.best().map(users),
            lower_bound: state.lower_bound.into(),
            expanded: total.expanded,
            generated: 1 + total.generated,
            iterations,
            metric: self.question.metric,
            device: self.adapter.clone().unwrap_or_else(|| Device::Cpu.to_string()),
            all: all.map(|ida::AllSolutions { count, listed, is_complete, .. }| AllSolutions {
                count,
                listed: listed.iter().map(|path| users(path).into()).collect(),
                is_complete,
            }),
        }
    }
}
