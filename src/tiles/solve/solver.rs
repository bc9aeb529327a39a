//! The solver: runs a batch of boards up the ladder of heuristics.

use super::{Answer, Case, Keeper, Limits, Question, Settings, Status, guides::Guides};
use crate::{
    Board, Control, Error, Result, StopReason,
    runtime::store::Cache,
    tiles::{
        Frame,
        ida::{self, Custom, Entry, Ledger, Overseer},
        pdb::Catalogue,
    },
};
use std::{
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

/// Finds shortest solutions for one goal, on the threads of the current rayon pool.
///
/// It starts at once on small tables, and builds larger ones when the search would cost more than they
/// do. Tables are kept in a cache folder for later runs. The moves for a board are always the same,
/// whatever the tables and the number of threads.
///
/// ```
/// use optile::{Board, Solver, Status};
///
/// # let cache = tempfile::tempdir().unwrap();
/// let board: Board = "1 2 3/0 5 6/4 7 8".parse()?;
/// let mut solver = Solver::new(&Board::blank_last(board.size()));
/// # let mut solver = solver.cache_dir(cache.path());
/// let answer = solver.solve(&board)?;
/// assert_eq!((answer.status, answer.lower_bound), (Status::Optimal, 3));
/// assert_eq!(solver.solve_within(&board, 2)?.is_within(2), Some(false));
/// # Ok::<(), optile::Error>(())
/// ```
pub struct Solver {
    frame: Frame,
    settings: Settings,
    control: Control,
    question: Question,
    ladder: Option<Guides>,
}

impl Solver {
    /// A solver with the default cache folder and memory budget, and no limits.
    pub fn new(goal: &Board) -> Self {
        Self::with(goal, Settings::default(), Control::default())
    }

    pub(crate) fn with(goal: &Board, settings: Settings, control: Control) -> Self {
        Self { frame: Frame::new(goal), settings, control, question: Question::default(), ladder: None }
    }

    pub(crate) fn asking(mut self, question: Question) -> Self {
        // The automaton keeps one shortest solution, and loses others.
        self.settings.duplicate_pruning &= question.most_listed.is_none();
        Self { question, ladder: None, ..self }
    }

    /// Keeps the tables, and the building of them, within this many bytes.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { settings: Settings { memory: bytes, ..self.settings }, ladder: None, ..self }
    }

    /// Keeps tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    #[must_use]
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { settings: Settings { cache: Cache::at(dir), ..self.settings }, ladder: None, ..self }
    }

    /// Uses the tables of a partition file, given as its text, in place of the default ones.
    pub fn partitions(self, text: &str) -> Result<Self> {
        let catalogue = Some(Catalogue::parse("the partitions", text)?);
        Ok(Self { settings: Settings { catalogue, ..self.settings }, ladder: None, ..self })
    }

    /// Guides the search by your own lower bound on the moves left, in place of any table.
    ///
    /// `estimate` gets the tiles row by row, with 0 for the blank. The search takes the greater of it and the Manhattan
    /// distance, rounded up to the parity that every solution has. It need not be consistent. The solver cannot prove that
    /// it never overestimates, so answers are [`Status::OptimalIfAdmissible`], and their bounds rest on the same condition.
    #[must_use]
    pub fn heuristic(self, estimate: impl Fn(&[u32]) -> u32 + Send + Sync + 'static) -> Self {
        Self { settings: Settings { custom: Some(Custom::new(estimate)), ..self.settings }, ladder: None, ..self }
    }

    /// Obeys these limits. A board that they cut short gets [`Status::Stopped`].
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// A shortest solution.
    pub fn solve(&mut self, board: &Board) -> Result<Answer> {
        Ok(self.solve_each(std::slice::from_ref(board), Limits::default())?.remove(0))
    }

    /// As [`Solver::solve`], but gives up with [`Status::Bounded`] once it has proved
    /// that more than `moves` moves are needed.
    pub fn solve_within(&mut self, board: &Board, moves: u32) -> Result<Answer> {
        Ok(self.solve_each(std::slice::from_ref(board), Limits { within: Some(moves), ..Limits::default() })?.remove(0))
    }

    /// A shortest solution of each board, in order. It is several times faster than one call a board.
    pub fn solve_many(&mut self, boards: &[Board]) -> Result<Vec<Answer>> {
        self.solve_each(boards, Limits::default())
    }

    pub(crate) fn solve_each(&mut self, boards: &[Board], terms: Limits) -> Result<Vec<Answer>> {
        let mut cases = boards.iter().map(|board| self.case(0, board)).collect::<Result<Vec<_>>>()?;
        let mut answers = Vec::with_capacity(boards.len());
        let is_custom = self.settings.custom.is_some();
        self.run(&mut cases, terms, &(), |mut answer, _| {
            if is_custom && answer.status == Status::Optimal {
                answer.status = Status::OptimalIfAdmissible;
            }
            answers.push(answer);
            Ok(())
        })?;
        Ok(answers)
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(crate) fn case<'a>(&self, number: u64, board: &'a Board) -> Result<Case<'a>> {
        Case::new(number, board, &self.frame, self.question, &self.control)
    }

    /// Loads or builds the first tables now, so that they are no part of a board's time.
    pub(crate) fn prepare(&mut self) -> Result<()> {
        let control = self.control.clone();
        self.ladder()?.engine(0, &control).map(drop)
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.ladder.as_ref().map_or(0, Guides::resident_bytes)
    }

    /// The heuristic in use, and its files in the cache.
    pub(crate) fn tables(&self) -> (String, Vec<String>) {
        self.ladder.as_ref().map_or(("none".into(), Vec::new()), Guides::tables)
    }

    fn ladder(&mut self) -> Result<&mut Guides> {
        Ok(match &mut self.ladder {
            Some(ladder) => ladder,
            none => none.insert(Guides::new(&self.frame, &self.settings, self.question.metric)?),
        })
    }

    /// Works on each case, and hands over one answer for each, in order. A stop still gives every answer.
    ///
    /// `deliver` is also told when a wait may follow, so that it can flush its output.
    pub(crate) fn run(
        &mut self,
        mut cases: &mut [Case],
        terms: Limits,
        keeper: &impl Keeper,
        mut deliver: impl FnMut(Answer, bool) -> Result<()>,
    ) -> Result<()> {
        while !cases.is_empty() {
            let generated_before: Vec<u64> =
                cases.iter().take(MOST_AT_ONCE).map(|case| generated(&case.ledger)).collect();
            let count = self.begin(cases, terms, keeper)?;
            let (batch, later) = cases.split_at_mut(count);
            let mut open = batch.iter().filter(|case| !case.is_decided(terms.within)).count() as u64;
            for (at, before) in generated_before.into_iter().take(count).enumerate() {
                let pause_follows = batch.get(at + 1).is_none_or(|next| !next.is_decided(terms.within));
                let case = &mut batch[at];
                let mut stop = StopReason::OtherShards;
                if !case.is_decided(terms.within) {
                    open -= 1;
                    let boards_to_come = terms.boards_to_come + later.len() as u64 + open;
                    let spent = generated(&case.ledger).saturating_sub(before);
                    match self.finish(case, Limits { boards_to_come, ..terms }, spent, keeper) {
                        Err(Error::Stopped(reason)) => stop = reason,
                        other => other?,
                    }
                }
                deliver(case.answer(&self.frame, terms.within, stop)?, pause_follows)?;
            }
            cases = later;
        }
        Ok(())
    }

    /// Runs the small iterations of the first few cases, and says how many those are.
    fn begin(&mut self, cases: &mut [Case], terms: Limits, keeper: &impl Keeper) -> Result<usize> {
        let (control, most) = (self.control.clone(), cases.len().min(MOST_AT_ONCE));
        if cases[..most].iter().all(|case| case.is_decided(terms.within)) || control.stopped().is_some() {
            return Ok(most);
        }
        let ladder = self.ladder()?;
        let foreseen = ladder.nodes_for(cases.len() as u64 + terms.boards_to_come);
        if let Err(fault) = ladder.engine(foreseen, &control) {
            return if matches!(fault, Error::Stopped(_)) { Ok(most) } else { Err(fault) };
        }
        let count = most.min(ladder.batch_size());
        let mut open: Vec<&mut Case> =
            cases[..count].iter_mut().filter(|case| !case.is_decided(terms.within)).collect();
        let boards = open.iter_mut().map(|case| (&case.labels[..], &mut case.ledger)).collect();
        let limits = (terms.within, terms.nodes_each.unwrap_or(u64::MAX));
        let nodes_before = control.nodes();
        ida::quick_iterations(ladder.engine(0, &control)?, boards, limits, &control)?;
        ladder.spend(control.nodes() - nodes_before, open.len() as u64);
        for case in
            open.iter().filter(|case| case.ledger.is_decided(terms.within) || !case.ledger.iterations.is_empty())
        {
            keeper.save(case.number, || case.ledger.proved())?;
        }
        Ok(count)
    }

    /// Runs a case's large iterations, each on all threads. It has used `spent` nodes in this run.
    fn finish(&mut self, case: &mut Case, terms: Limits, spent: u64, keeper: &impl Keeper) -> Result<()> {
        let control = self.control.clone();
        let mut watch =
            Watch { case: case.number, keeper, control: &control, terms, began: Instant::now(), nodes: spent.into() };
        let (mut bound, question, memory) = (0, self.question, self.settings.memory);
        loop {
            watch.check()?;
            let ladder = self.ladder()?;
            let each = next_iteration_nodes(&case.ledger).min(terms.nodes_each.unwrap_or(u64::MAX)) / terms.shard.count;
            let others = ladder.nodes_for(terms.boards_to_come);
            let pause = Instant::now();
            let engine = ladder.engine(each.saturating_add(others), &control)?;
            watch.began += pause.elapsed();

            let root = engine.root(&case.labels)?;
            if case.awaits_census() {
                let listed = (case.ledger.lower_bound, most_listed(case, question, memory));
                let census = ida::take_census(engine, &root, listed, &watch)?;
                ladder.spend(census.counts.generated, 0);
                if census.is_complete {
                    keeper.save(case.number, || Entry::Census(census.clone()))?;
                }
                case.ledger.census = Some(census);
                return watch.check();
            }
            case.ledger.raise(root.estimate);
            keeper.save(case.number, || case.ledger.proved())?;
            // A shard goes on to the next bound without waiting for the others, which may not even have started.
            bound = case.ledger.lower_bound.max(bound);
            let is_needless = case.ledger.has_solution_below(bound) || bound > case.ledger.lower_bound + LONGEST_LEAD;
            if case.is_decided(terms.within) || is_needless || terms.within.is_some_and(|limit| bound > limit) {
                return Ok(());
            }
            if bound > ida::LONGEST_BOUND {
                return Err(Error::Limit(format!(
                    "the board needs at least {bound} moves, far past what a search can reach"
                )));
            }
            let nodes_before = watch.nodes.load(Relaxed);
            ida::split_iteration(engine, &root, &mut case.ledger, (bound, terms.shard), &watch)?;
            ladder.spend(watch.nodes.load(Relaxed) - nodes_before, 0);
            if case.ledger.lower_bound > bound || case.ledger.solution.is_some() {
                keeper.save(case.number, || case.ledger.proved())?;
            }
            if case.is_decided(terms.within) {
                return Ok(());
            }
            bound += question.metric.stride();
        }
    }
}

/// How far a shard may run ahead of the proved bound. Only one whose units are all empty gets this far.
const LONGEST_LEAD: u32 = 64;
/// Bounds the work that a kill can lose, and the wait for the first answer.
const MOST_AT_ONCE: usize = 4096;

/// How many of a case's solutions to keep: those asked for, or as many as fit in a small part of the memory.
fn most_listed(case: &Case, question: Question, memory: u64) -> usize {
    // A listed solution is held in the frame, in the user's moves, and as text.
    let bytes_each = 8 * (case.ledger.best().map_or(0, |path| path.0.len()) as u64 + 32);
    question.most_listed.unwrap_or(0).min((memory / 4 / bytes_each).try_into().unwrap_or(usize::MAX))
}

fn generated(ledger: &Ledger) -> u64 {
    ledger.all_iterations().map(|iteration| iteration.1.generated).sum()
}

/// The last finished iteration's nodes times the growth that led to it, or what is already done of the next.
fn next_iteration_nodes(ledger: &Ledger) -> u64 {
    let mut finished = ledger.iterations.iter().rev().map(|iteration| iteration.1.generated);
    let (last, before) = (finished.next().unwrap_or(0), finished.next().unwrap_or(0));
    ledger
        .all_iterations()
        .map(|iteration| iteration.1.generated)
        .fold(last.saturating_mul((last / before.max(1)).clamp(3, 10)), u64::max)
}

/// Holds one case to its limits.
struct Watch<'a, K> {
    case: u64,
    keeper: &'a K,
    control: &'a Control,
    terms: Limits,
    began: Instant,
    nodes: AtomicU64,
}

impl<K> Watch<'_, K> {
    fn check(&self) -> Result<()> {
        self.control.check()?;
        if self.terms.nodes_each.is_some_and(|limit| self.nodes.load(Relaxed) >= limit) {
            Err(Error::Stopped(StopReason::NodeLimit))
        } else if self.terms.time_each.is_some_and(|limit| self.began.elapsed() >= limit) {
            Err(Error::Stopped(StopReason::TimeLimit))
        } else {
            Ok(())
        }
    }
}

impl<K: Keeper> Overseer for Watch<'_, K> {
    fn proceed(&self, generated: u64) -> bool {
        self.control.add_nodes(generated);
        self.nodes.fetch_add(generated, Relaxed);
        self.check().is_ok()
    }

    fn exchange(&self, progress: Entry) -> Result<Vec<Entry>> {
        self.keeper.save(self.case, || progress)?;
        self.keeper.fetch(self.case)
    }

    fn report(&self, bound: u32, units_done: usize, units: usize) {
        self.keeper.report(self.case, bound, units_done, units);
    }
}
