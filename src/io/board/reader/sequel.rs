//! The lines that follow a start and belong to it.

use super::{LATE_GOAL, ListedBoards, Reading, Start, UNCLEAR_GOAL};
use crate::{
    Size,
    io::{
        board::{
            Goal, Layout,
            finder::{Expected, Found},
            label::Label,
            lines::Line,
            names::Role,
            record,
            row::Row,
        },
        moves::{count_directions, has_moves, is_title, names_no_moves},
    },
};

/// What the lines after a start add to it.
#[derive(Default)]
pub(super) struct Sequel {
    pub goal: Option<Goal>,
    pub solutions: Vec<String>,
}

/// What a labelled line of moves is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Scramble,
    Solution,
}

impl ListedBoards {
    /// The moves on the lines that carry on a labelled one. Those of a solution may name its stages: `Row 2: UL`.
    pub(super) fn more_moves(&mut self, part: Part) -> String {
        // Among many boards, a line of numbers starts the next.
        let or_tiles = part == Part::Solution && self.options.is_one_attempt;
        let mut moves = String::new();
        while let Some(next) = self.finder.queue.peek_mut(0, false) {
            let is_own = match part {
                Part::Scramble => next.label.is_none() && !next.text.contains(':'),
                Part::Solution => next.role().is_none_or(|role| role == Role::Other),
            };
            if !is_own || !has_moves(&next.text, or_tiles) {
                break;
            }
            moves.extend(["\n", &next.text]);
            self.finder.queue.take();
        }
        moves
    }

    /// Reads the goal that starts at the next line.
    pub(super) fn goal_lines(&mut self, size: Option<Size>) -> Reading<Goal> {
        let next = self.finder.queue.peek(0).expect("the caller has seen a line");
        let (line, flat_size) = (next.number, size.or(self.preamble.size));
        let is_in_words = next.text.contains("...") || next.text.contains('…') || Goal::by_name(&next.text).is_some();
        let found = match is_in_words || next.rows.is_empty() {
            true => Found::Prose(self.finder.queue.take().expect("it was seen")),
            false => self.finder.find(Expected { size, flat_size, goal: None, may_be_partial: true })?,
        };
        match found {
            Found::Board(listed) => Ok(listed.board.into()),
            Found::Prose(words) => Goal::from_words(&words.text, flat_size).ok_or((line, UNCLEAR_GOAL.into())),
            Found::Size(_) | Found::Number(_) => Err((line, UNCLEAR_GOAL.into())),
        }
    }

    /// Reads the lines that belong to the start before them: its goal, its solution, and remarks such as `Time: 1.2`.
    pub(super) fn sequel(&mut self, line: usize, label: Option<&Label>, start: Option<&Start>) -> Reading<Sequel> {
        let role = label.map(|label| label.role);
        let size = if let Some(Start::Board(listed)) = start { Some(listed.board.size()) } else { self.options.size };
        let is_scramble = role == Some(Role::Scramble) || matches!(start, Some(Start::Scramble(_)));
        let (mut sequel, layout, is_one_attempt) =
            (Sequel::default(), self.options.layout, self.options.is_one_attempt);
        // A board that is called the start promises a goal. Otherwise one is not waited for.
        while let Some(next) = self
            .finder
            .queue
            .peek_mut(0, role == Some(Role::Start) && sequel.goal.is_none() && self.goals_lead != Some(true))
        {
            let may_be_goal = sequel.goal.is_none() && self.goals_lead != Some(true) && layout != Layout::Separate;
            let is_block = role == Some(Role::Scramble) || !sequel.solutions.is_empty();
            let second = next.label.as_ref().map(|label| label.name.clone()).unwrap_or_default();
            let is_remark = || {
                let Some((name, value)) = next.text.split_once([':', '=']) else {
                    let is_words = is_title(&next.text) || has_moves(&next.text, true) && !has_moves(&next.text, false);
                    let is_plain = next.records.is_none() && next.rows.iter().all(Row::is_prose);
                    let names_goal = next.opens("goal") || next.opens("target");
                    return is_block && is_one_attempt && is_plain && is_words && !names_goal;
                };
                is_block && !record::is_whole(value) || matches!(Role::of(name), Role::Length | Role::Solution)
            };
            match (next.role(), label) {
                (Some(Role::End | Role::Other), Some(first))
                    if may_be_goal && layout != Layout::Pairs && is_doubtful(first, next) =>
                {
                    let _ = self.goal_lines(size);
                    return Err((line, record::two_boards(&first.name, &second)));
                }
                (Some(Role::Goal | Role::End), _) if may_be_goal => {
                    let number = next.number;
                    sequel.goal = Some(self.goal_lines(size)?);
                    if self.without_goal > 0
                        && !matches!(role, Some(Role::Start | Role::Scramble))
                        && self.options.goal.is_none()
                    {
                        self.without_goal = 0;
                        return Err((number, LATE_GOAL.into()));
                    }
                    self.goals_lead = Some(false);
                }
                (Some(Role::Solution), _) => {
                    let moves = self.finder.queue.take().expect("it was seen").text;
                    let is_for_comparison = !sequel.solutions.is_empty() && second.to_lowercase().contains("optimal");
                    let more = self.more_moves(Part::Solution);
                    sequel.solutions.extend((!is_for_comparison).then(|| moves + &more));
                }
                (None | Some(Role::Other), _)
                    if (!is_scramble || next.label.is_some())
                        && start.is_some()
                        && is_one_attempt
                        && count_directions(&next.text).is_some() =>
                {
                    sequel.solutions.push(self.more_moves(Part::Solution));
                }
                (Some(Role::Size | Role::Width | Role::Height | Role::Metric), _) if is_block && !next.follows_gap => {
                    let line = self.finder.queue.take().expect("it was seen");
                    self.preamble.heed_line(&line)?;
                }
                (None, _) if is_remark() => {
                    let remark = self.finder.queue.take().expect("it was seen");
                    if !sequel.solutions.is_empty() && may_be_stage(&remark.text) {
                        self.preamble.note(remark.number, "this line is skipped, since not all of it is moves");
                    }
                }
                _ => break,
            }
        }
        Ok(sequel)
    }
}

/// Whether a labelled line may be a stage of the solution with a slip in it.
fn may_be_stage(line: &str) -> bool {
    line.split_once(':').is_some_and(|(name, value)| {
        let is_capitals = value.trim_start().starts_with(['U', 'D', 'L', 'R']) && !value.contains(char::is_lowercase);
        !names_no_moves(name.trim())
            && (is_capitals || value.split_whitespace().next().and_then(count_directions).is_some())
    })
}

/// Whether a labelled board after another may be its goal as well as a board of its own.
fn is_doubtful(first: &Label, next: &Line) -> bool {
    let is_board = next.records.is_none() && count_directions(&next.text).is_none();
    match next.role() {
        Some(Role::End) => !first.role.is_start() && !first.is_heading,
        _ => is_board && first.role == Role::Start && !first.is_heading,
    }
}
