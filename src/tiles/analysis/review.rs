//! The work of an analysis: beams for short solutions, then exact searches for distances.
//!
//! Every position on the way needs its distance. A few are solved, and their neighbours then start with bounds
//! so close that one iteration, or none, settles them. The work goes from the end backward, so a limit leaves the
//! easy end proved.

use super::{
    game::Game,
    graph::Bounds,
    losses::{self, Shortcuts},
    result::{Analysis, AnalysisStatus, Played},
    stages::{self, Stage},
};
use crate::{
    Answer, Control, Move, Moves, Result, Size, Solver, Status,
    runtime::Progress,
    tiles::{
        Slide,
        fast::{self, Effort, Open, Request},
        solve::Limits,
    },
};
use std::time::{Duration, Instant};

const STAGE: &str = "analysing";
/// The positions that are settled together, and the gaps between those searched in each round.
const WINDOW: usize = 32;
const STRIDES: [usize; 4] = [8, 4, 2, 1];
const WINDOW_NODES: u64 = 2_000_000;
/// For the optima of all stages. It proves single lines on 5x5.
const STAGE_ENTRIES: u64 = 64_000_000;
/// For a first solution of a board that the exact search will soon settle.
const FEW_NODES: u64 = 20_000;
/// With bounds this far apart, the exact search will not settle the start, so a limit is better spent on beams.
const HOPELESS_GAP: u64 = 32;
/// The mistakes whose better solutions are tried as shortcuts.
const MOST_MISTAKES_FOLLOWED: usize = 64;

/// Whether the exact search is quick on every board of this size.
pub(super) fn is_small(size: Size) -> bool {
    size.cells() <= if size.width().min(size.height()) > 2 { 16 } else { 12 }
}

/// A share of the time and of the nodes that `control` has left, where it limits them.
fn share_of(control: &Control, share: f64) -> (Option<Duration>, Option<u64>) {
    let nodes = Some(control.nodes_left()).filter(|&left| left < u64::MAX).map(|left| (left as f64 * share) as u64);
    (Duration::try_from_secs_f64(control.seconds_left() * share).ok(), nodes)
}

pub(super) struct Review<'a> {
    game: Game<'a>,
    /// Every legal first move, and where it leads.
    first_moves: Vec<(Slide, usize)>,
    stages: Vec<Stage>,
    shortcuts: Shortcuts,
}

impl<'a> Review<'a> {
    /// Does all that needs no tables. With `uses_limits`, a start that is out of reach gets most of the limits.
    pub(super) fn with_beams(mut game: Game<'a>, memory: u64, control: &Control, uses_limits: bool) -> Result<Self> {
        let (metric, start, mut first_moves) = (game.graph.metric, game.trail[0], Vec::new());
        for step in Move::ALL {
            let slides = (1..).map(|count| Slide(step, count)).take_while(|slide| metric.length(&slide.steps()) == 1);
            first_moves.extend(slides.map_while(|slide| Some((slide, game.graph.play(start, slide)?))));
        }
        let request = |share: f64, effort: Effort| {
            let (time, nodes) = share_of(control, share);
            let effort = match (effort, nodes) {
                (Effort::Nodes(own), Some(nodes)) => Effort::Nodes(own.min(nodes)),
                (Effort::Default, Some(nodes)) => Effort::Nodes(nodes.min(2 * WINDOW_NODES)),
                (Effort::Time, Some(nodes)) => Effort::Nodes(nodes),
                (effort, _) => effort,
            };
            let deadline = time.and_then(|time| Instant::now().checked_add(time));
            Request { metric, within: None, effort, deadline, memory, stage: STAGE, control }
        };
        control.report(Progress::new(STAGE, 0, 0).detail("solving windows again"));
        let (mut stages, nodes) = (stages::find(&game), WINDOW_NODES.min(control.nodes_left() / 8));
        let shortcuts = Shortcuts::search(&game, &mut stages, nodes, &request(0.25, Effort::Default));
        let mut review = Self { game, first_moves, stages, shortcuts };

        let effort = if is_small(review.game.goal.size()) { Effort::Nodes(FEW_NODES) } else { Effort::Default };
        let (end, mut mended) =
            (review.game.length(), losses::mended(&review.game, &review.shortcuts.losses(&review.game)));
        if end > 0 {
            review.improve(end, None, &request(0.1, effort))?;
        }
        let finish = review.game.graph.solution(review.game.trail[end]);
        mended.extend(finish.iter().flatten());
        review.improve(0, finish.map(|_| mended), &request(0.25, effort))?;
        let Bounds { lower, upper } = review.game.graph.bounds(start);
        if uses_limits && !is_small(review.game.goal.size()) && upper.is_some_and(|upper| upper > lower + HOPELESS_GAP)
        {
            review.improve(0, review.game.graph.solution(start), &request(0.8, Effort::Time))?;
        }
        Ok(review)
    }

    /// Searches for the stages' optima, within a quarter of the limits.
    pub(super) fn prove_stages(&mut self, memory: u64, control: &Control) {
        control.report(Progress::new(STAGE, 0, 0).detail("solving stages"));
        let deadline = share_of(control, 0.25).0.and_then(|time| Instant::now().checked_add(time));
        let (metric, effort) = (self.game.graph.metric, Effort::Default);
        let request = Request { metric, within: None, effort, deadline, memory, stage: STAGE, control };
        stages::solve(&self.game, &mut self.stages, STAGE_ENTRIES, &request);
    }

    /// Looks for a short solution of the board after this many moves.
    fn improve(&mut self, moves: usize, known: Option<Vec<Move>>, request: &Request) -> Result<()> {
        let known = Answer::without_search(Status::Bounded, known, 0);
        let answer = fast::improved(self.game.board(moves), self.game.goal, known, 1.0, request)?;
        self.game.graph.learn(self.game.trail[moves], answer.lower_bound, answer.moves.as_deref());
        Ok(())
    }

    /// Proves distances until all are known or `control`, which is the solver's, stops it.
    pub(super) fn prove(&mut self, solver: &mut Solver, control: &Control) -> Result<()> {
        control.report(Progress::new(STAGE, 0, 0).detail("proving distances"));
        let trail = self.game.trail.clone();
        // The work may never get back to the start, whose bound matters most.
        if trail.len() > 1 && !is_small(self.game.goal.size()) {
            let (time_each, nodes_each) = share_of(control, 0.25);
            self.settle(solver, [trail[0]], None, Limits { time_each, nodes_each, ..Limits::default() })?;
        }
        for (earlier, window) in trail.chunks(WINDOW).enumerate().rev() {
            let limits = Limits { boards_to_come: (earlier * WINDOW / STRIDES[1]) as u64, ..Limits::default() };
            for stride in STRIDES {
                self.settle(solver, window.iter().copied().step_by(stride).rev(), None, limits)?;
            }
        }
        let after_first: Vec<usize> = self.first_moves.iter().map(|first| first.1).collect();
        self.settle(solver, after_first, self.game.graph.bounds(trail[0]).upper, Limits::default())
    }

    /// Searches the positions together, each until its distance is known or is proved to be at least `enough`.
    fn settle(
        &mut self,
        solver: &mut Solver,
        positions: impl IntoIterator<Item = usize>,
        enough: Option<u64>,
        limits: Limits,
    ) -> Result<()> {
        let (graph, mut numbers, mut open) = (&mut self.game.graph, Vec::new(), Vec::new());
        for position in positions {
            let Bounds { lower, upper } = graph.bounds(position);
            let enough = upper.into_iter().chain(enough).min();
            if enough.is_none_or(|enough| lower < enough) && !numbers.contains(&position) {
                numbers.push(position);
                open.push(Open { board: graph.board(position), lower_bound: lower, enough });
            }
        }
        for (position, answer) in numbers.into_iter().zip(fast::search_until_enough(solver, &open, limits)?) {
            graph.learn(position, answer.lower_bound, answer.moves.as_deref());
        }
        Ok(())
    }

    /// `unfinished` is the status if anything is left to prove.
    pub(super) fn finish(mut self, unfinished: AnalysisStatus) -> Analysis {
        let Game { graph, trail, .. } = &self.game;
        let judge = |slide: Slide, from: usize, to: usize| {
            let played = Played {
                steps: slide.steps().into(),
                before: graph.bounds(from),
                after: graph.bounds(to),
                better: None,
            };
            let better = graph.next_move(from).filter(|_| played.least_waste() > 0);
            Played { better: better.map(|slide| slide.steps().into()), ..played }
        };
        let slides = Slide::all_of(self.game.steps, graph.metric).zip(trail.windows(2));
        let played: Vec<Played> = slides.map(|(slide, pair)| judge(slide, pair[0], pair[1])).collect();
        let first_moves: Vec<Played> = self.first_moves.iter().map(|&(slide, to)| judge(slide, trail[0], to)).collect();

        let (end, optimum) = (played.len(), graph.bounds(trail[0]));
        let mistakes = (0..end).rev().filter(|&at| played[at].better.is_some()).take(MOST_MISTAKES_FOLLOWED);
        for at in mistakes.chain([0]) {
            self.shortcuts.add(&self.game, at..end, &graph.solution(trail[at]).unwrap_or_default());
        }
        for stage in self.stages.iter_mut().filter(|stage| stage.reaches_goal()) {
            let position = trail[stage.first_move - 1];
            (stage.optimum, stage.best) = (graph.bounds(position), graph.solution(position).unwrap_or_default().into());
        }
        let is_complete = optimum.exact().is_some()
            && played.iter().all(|played| played.after.exact().is_some())
            && first_moves.iter().all(|first| first.is_good().is_some());
        Analysis {
            status: if is_complete { AnalysisStatus::Complete } else { unfinished },
            metric: graph.metric,
            start: self.game.start.clone(),
            goal: self.game.goal.clone(),
            optimum,
            shortened: graph.solution(trail[0]).map(Moves::from),
            losses: self.shortcuts.losses(&self.game),
            stages: self.stages,
            played,
            first_moves,
            left: graph.bounds(trail[end]),
            finish: graph.solution(trail[end]).map(Moves::from),
        }
    }
}
