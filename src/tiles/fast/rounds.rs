//! Shares one board's effort among passes of growing width, and sweeps of windows.

use super::{
    beam::{self, Beam},
    pass::{self, Pass},
    windows,
};
use crate::{
    Answer, Control, Error, Result, StopReason,
    runtime::Progress,
    tiles::{Metric, bounds::Layout},
};
use std::time::{Duration, Instant};

/// The nodes that a board gets by default, which take about a second of one core: by the formula, and by the network.
const DEFAULT_NODES: [f64; 2] = [12e6, 4e6];
/// Up to this many cells a narrow beam does well, so the default effort is an eighth.
const SMALL_CELLS: usize = 16;
/// Up to this many cells, in single-tile moves, wider passes gain more than windows do.
const MOST_CELLS_WITHOUT_WINDOWS: usize = 64;
/// The part of the effort that is otherwise kept for windows, and the sweeps that share it.
const WINDOWS_SHARE: f64 = 0.3;
const PLANNED_SWEEPS: usize = 6;
const MOST_SWEEPS: usize = 64;
const GROWTH: f64 = 6.0;
const LEAST_WIDTH: usize = 8;
/// Memory for all but the beams.
const BASE_BYTES: u64 = 16 << 20;

/// How long to go on improving a solution.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// A fixed amount of work, so the answer is always the same.
    Default,
    /// About this many generated nodes.
    Nodes(u64),
    /// All the time until the deadline.
    Time,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub metric: Metric,
    /// The work ends once it is known whether this many moves suffice.
    pub within: Option<u32>,
    pub effort: Effort,
    pub deadline: Option<Instant>,
    pub memory: u64,
    /// Names the board in the progress display.
    pub stage: &'a str,
    pub control: &'a Control,
}

impl Request<'_> {
    pub(crate) fn proceed(&self) -> Result<()> {
        match self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            true => Err(Error::Stopped(StopReason::TimeLimit)),
            false => self.control.check(),
        }
    }
}

/// Shortens the moves of `best` and raises its bound, until the effort is spent or the one is within `weight` times the
/// other.
pub(super) fn improve(whole: &Layout, best: &mut Answer, weight: f64, request: &Request) {
    let part = if beam::fits(whole.size) { whole.clone() } else { whole.cropped(2) };
    let (cells, has_network) = (part.size.cells(), beam::suits_network(part.size, request.metric));
    let nodes = match (request.effort, request.deadline) {
        (Effort::Nodes(nodes), _) => nodes as f64,
        (Effort::Time, Some(_)) => f64::INFINITY,
        _ if cells <= SMALL_CELLS => DEFAULT_NODES[usize::from(has_network)] / 8.0,
        // Larger boards take longer to copy.
        _ => DEFAULT_NODES[usize::from(has_network)] / (1.0 + cells as f64 / 1000.0),
    };
    let (began, generated_before) = (Instant::now(), best.generated);
    let mut work = Work { best, weight, request, nodes, began, generated_before };
    if beam::fits(part.size) {
        let has_windows = cells > MOST_CELLS_WITHOUT_WINDOWS || !has_network;
        // What a cropped board needs is no bound for the whole.
        work.passes(&part, if has_windows { 1.0 - WINDOWS_SHARE } else { 1.0 }, part.size == whole.size);
    }
    work.sweeps(whole);
}

struct Work<'a> {
    best: &'a mut Answer,
    weight: f64,
    request: &'a Request<'a>,
    /// The effort. It is infinite if the deadline decides.
    nodes: f64,
    began: Instant,
    generated_before: u64,
}

impl Work<'_> {
    fn length(&self) -> u64 {
        self.best.length().unwrap_or(u64::MAX)
    }

    fn is_done(&self) -> bool {
        self.length() as f64 <= self.weight * self.best.lower_bound as f64
            || self.request.within.is_some_and(|moves| self.best.is_within(moves.into()).is_some())
            || self.request.proceed().is_err()
    }

    /// If the deadline decides: when this share of the effort ends, less a margin in which to finish.
    fn end_of(&self, share: f64) -> Option<Instant> {
        let time = self.request.deadline.filter(|_| self.nodes.is_infinite())?.saturating_duration_since(self.began);
        Some(self.began + time.mul_f64(0.98 * share).saturating_sub(Duration::from_millis(10).min(time / 8)))
    }

    /// The nodes that are left of this share of the effort, at the speed so far.
    fn nodes_left(&self, share: f64) -> f64 {
        /// Assumed until there is a measure.
        const NODES_PER_SECOND: f64 = 2e6;
        let spent = (self.best.generated - self.generated_before) as f64;
        let Some(end) = self.end_of(share) else { return share * self.nodes - spent };
        let speed = if spent > 0.0 { spent / self.began.elapsed().as_secs_f64() } else { NODES_PER_SECOND };
        speed * end.saturating_duration_since(Instant::now()).as_secs_f64()
    }

    fn report(&self, what: &str, width: usize) {
        let detail = format!("{} moves so far, at least {}; {what} {width}", self.length(), self.best.lower_bound);
        self.request.control.report(Progress::new(self.request.stage, 0, 0).detail(detail));
    }

    fn absorb(&mut self, pass: Pass) {
        self.request.control.add_nodes(pass.generated);
        self.best.expanded += pass.expanded;
        self.best.generated += pass.generated;
        self.best.lower_bound = self.best.lower_bound.max(pass.floor);
        if let Some(moves) = pass.moves.filter(|moves| (self.best.metric.length(moves) as u64) < self.length()) {
            self.best.moves = Some(moves);
        }
    }

    /// Runs rounds of one pass from the board and one from the goal, each round sized by what the last one cost.
    fn passes(&mut self, layout: &Layout, share: f64, trusts_floor: bool) {
        let (request, size) = (self.request, layout.size);
        let (metric, memory, proceed) =
            (request.metric, request.memory.saturating_sub(BASE_BYTES), &|| request.proceed());
        // A beam that cannot cover the blank's cells does no better than the constructive solver.
        let manhattan: u64 = layout.manhattan().iter().sum();
        let mut width = (size.cells().min(manhattan as usize) / 8).max(LEAST_WIDTH);
        let affordable = share * self.nodes / (4 * self.length().min(3 * manhattan + 100)) as f64;
        if affordable < width as f64 {
            return;
        } else if affordable < GROWTH * width as f64 {
            // One wide round does far better than a few narrow ones.
            width = affordable as usize;
        }
        let (mut is_last, mut rounds_at_widest) = (false, 0);
        for variant in (0..).step_by(2) {
            if self.is_done() {
                return;
            }
            let (limit, before) = (self.length(), self.best.generated);
            let end = self.end_of(share).filter(|_| width >= beam::WIDTH_FOR_ALL_THREADS);
            let memory = if end.is_some() { memory } else { memory / 2 };
            let widest = beam::widest(size, metric, limit, memory).max(LEAST_WIDTH);
            width = width.min(widest);
            self.report("beam width", width);
            let beam = Beam { metric, width, memory, limit, finish_by: None, proceed };
            let run = |beam: Beam, variant: usize| {
                let pass = pass::run(layout, beam, variant).unwrap_or_default();
                Pass { floor: if trusts_floor { pass.floor } else { 0 }, ..pass }
            };
            if let Some(end) = end {
                // One after the other, each has all the threads and can pace itself, and the second has a lower limit.
                let width = if is_last && beam::suits_network(size, metric) { 2 * width } else { width };
                let halfway = end - end.saturating_duration_since(Instant::now()) / 2;
                for (variant, end) in [(variant, halfway), (variant + 1, end)] {
                    if !self.is_done() {
                        self.absorb(run(Beam { width, limit: self.length(), finish_by: Some(end), ..beam }, variant));
                    }
                }
            } else {
                let (forward, backward) = rayon::join(|| run(beam, variant), || run(beam, variant + 1));
                self.absorb(forward);
                self.absorb(backward);
            }
            // How many such rounds are left. A round that its clock does not pace leaves a margin.
            let margin = if self.nodes.is_infinite() && end.is_none() { 0.8 } else { 1.0 };
            let rounds = margin * self.nodes_left(share) / (self.best.generated - before).max(1) as f64;
            rounds_at_widest += usize::from(width == widest);
            if rounds < 0.5 || rounds_at_widest == 2 {
                return;
            }
            is_last = rounds < GROWTH * (1.0 + GROWTH / 2.0);
            width = (width as f64 * if is_last { rounds } else { GROWTH }) as usize;
            if width < LEAST_WIDTH {
                return;
            }
        }
    }

    /// Spends the rest of the effort on windows. Wider beams get longer ones.
    fn sweeps(&mut self, layout: &Layout) {
        let request = self.request;
        let (metric, memory, proceed) =
            (request.metric, request.memory.saturating_sub(BASE_BYTES), &|| request.proceed());
        for variant in 0..MOST_SWEEPS {
            let Some(moves) = self.best.moves.as_deref().filter(|_| !self.is_done()) else { return };
            // The limit on a window's length cuts most of its layers short.
            let nodes_per_width = 1.5 * moves.len() as f64;
            let affordable = self.nodes_left(1.0) / nodes_per_width;
            let planned = PLANNED_SWEEPS.saturating_sub(variant).max(2) as f64;
            let width = ((affordable / planned) as usize).max(LEAST_WIDTH);
            // A sweep keeps the windows that it has done, so a deadline may cut it short.
            if affordable < LEAST_WIDTH as f64 && self.nodes.is_finite() {
                return;
            }
            let length = (40 + 16 * (width / LEAST_WIDTH).ilog2() as usize) * [2, 3, 4][variant % 3] / 2;
            self.report("windows of", length);
            let beam = Beam { metric, width, memory, limit: 0, finish_by: None, proceed };
            let swept = windows::sweep(layout.size, layout.blank, moves, length, beam, variant);
            self.absorb(swept);
        }
    }
}
