//! The solver's options and its public calls.

use super::{
    answer::Answer,
    folder::{self, Recorder},
    instance::Instance,
    search::Search,
    selector::HeuristicSelector,
    settings::{Heuristic, Limits, Question, Settings},
};
use crate::{
    Board, Control, Error, Result, StopReason,
    runtime::{Progress, Shard, job::Job, store::Cache},
    tiles::{
        Frame, Metric,
        ida::{Custom, Device, DeviceSelector, SearchObserver},
        pdb::Catalogue,
    },
};
use serde_json::json;
use std::{path::PathBuf, time::Duration};

/// The boards whose searches are held in memory at once.
const WINDOW_BOARDS: usize = 4096;

/// Finds shortest solutions for one goal, which may be [partial](Board::with_labels), on the threads of the current rayon pool.
///
/// It starts at once on small tables, and builds larger ones when the search would cost more than they
/// do. Tables are kept in a cache folder for later runs. The moves for a board are always the same,
/// whatever the tables and the number of threads, unless you ask for [any](Solver::any) shortest solution.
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
    /// Whether the caller has named a built-in heuristic, which a heuristic of their own then joins.
    has_built_in: bool,
    question: Question,
    limits: Limits,
    work_dir: Option<PathBuf>,
    control: Control,
    selector: Option<HeuristicSelector>,
}

impl Solver {
    /// A solver for single-tile moves, with the default cache folder and memory budget, and no limits.
    pub fn new(goal: &Board) -> Self {
        Self { has_built_in: false, ..Self::with(goal, Settings::default(), Control::default()) }
    }

    pub(crate) fn with(goal: &Board, settings: Settings, control: Control) -> Self {
        let (frame, question, limits) = (Frame::new(goal), Question::default(), Limits::default());
        Self { frame, settings, has_built_in: true, question, limits, work_dir: None, control, selector: None }
    }

    pub(crate) fn asking(self, question: Question) -> Self {
        Self { question, selector: None, ..self }
    }

    fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        Self { selector: None, ..self }
    }

    /// What counts as a move.
    #[must_use]
    pub fn metric(self, metric: Metric) -> Self {
        let question = Question { metric, ..self.question };
        self.asking(question)
    }

    /// With `true`, takes any shortest solution, not the first in move order. Hard boards take far less time.
    ///
    /// The same call on the same tables gives the same moves, on any number of threads. In multi-tile moves it changes nothing.
    ///
    /// ```
    /// # let cache = tempfile::tempdir().unwrap();
    /// let board: optile::Board = "8 6 7/2 5 4/3 0 1".parse()?;
    /// let mut solver = optile::Solver::new(&optile::Board::blank_last(board.size())).any(true);
    /// # let mut solver = solver.cache_dir(cache.path());
    /// let answer = solver.solve(&board)?;
    /// assert_eq!((answer.status, answer.length()), (optile::Status::Optimal, Some(31)));
    /// # Ok::<(), optile::Error>(())
    /// ```
    #[must_use]
    pub fn any(self, any: bool) -> Self {
        self.set(|settings| settings.any = any)
    }

    /// Where searches run. If it names a card that is not there, each call fails with [`Error::Input`].
    #[must_use]
    pub fn device(self, device: Device) -> Self {
        self.set(|settings| settings.device = DeviceSelector::new(device).into())
    }

    /// Counts all the shortest solutions, and lists the first `max_solutions` of them, or as many as fit in memory.
    ///
    /// ```
    /// # let cache = tempfile::tempdir().unwrap();
    /// let board: optile::Board = "8 6 7/2 5 4/3 0 1".parse()?;
    /// let mut solver = optile::Solver::new(&optile::Board::blank_last(board.size())).all(5);
    /// # let mut solver = solver.cache_dir(cache.path());
    /// let all = solver.solve(&board)?.all.unwrap();
    /// assert_eq!((all.count, all.listed.len()), (40, 5));
    /// # Ok::<(), optile::Error>(())
    /// ```
    #[must_use]
    pub fn all(self, max_solutions: usize) -> Self {
        let question = Question { most_listed: Some(max_solutions), ..self.question };
        self.asking(question)
    }

    /// Counts all the shortest solutions, and lists none.
    #[must_use]
    pub fn count(self) -> Self {
        self.all(0)
    }

    /// Gives up on a board with [`Status::Bounded`](crate::Status::Bounded) once it has proved that more than `moves`
    /// moves are needed.
    #[must_use]
    pub fn within(mut self, moves: u32) -> Self {
        self.limits.within = Some(moves);
        self
    }

    /// Keeps the search, its tables and the building of them within this many bytes.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        self.set(|settings| settings.memory = bytes)
    }

    /// Keeps tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    #[must_use]
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        self.set(|settings| settings.cache = Cache::at(dir))
    }

    /// Chooses the built-in heuristic. The default is [`Heuristic::Auto`].
    #[must_use]
    pub fn built_in(self, heuristic: Heuristic) -> Self {
        Self { has_built_in: true, ..self.set(|settings| settings.heuristic = heuristic) }
    }

    /// Uses the tables of these partitions in place of the default ones.
    #[must_use]
    pub fn partition(self, catalogue: Catalogue) -> Self {
        self.set(|settings| settings.catalogue = Some(catalogue))
    }

    /// As [`Solver::partition`], from the text of a partition file.
    ///
    /// # Errors
    /// [`Error::Input`] if the text is no such file.
    pub fn partitions(self, text: &str) -> Result<Self> {
        Ok(self.partition(Catalogue::parse("the partitions", text)?))
    }

    /// Guides the search by your own lower bound on the moves left.
    ///
    /// `estimate` gets the tiles row by row, with 0 for the blank. It need not be consistent. The search takes the
    /// greater of it and the Manhattan distance. To combine it with tables or partitions instead, call
    /// [`Solver::built_in`] too: `estimate` is then asked only about the boards that those do not rule out.
    ///
    /// The solver cannot prove that it never overestimates. So answers are
    /// [`Status::OptimalIfAdmissible`](crate::Status::OptimalIfAdmissible), and their bounds rest on the same condition.
    #[must_use]
    pub fn heuristic(self, estimate: impl Fn(&[u32]) -> u32 + Send + Sync + 'static) -> Self {
        self.set(|settings| settings.custom = Some(Custom::new(estimate)))
    }

    /// With `false`, searches duplicate move sequences too, as textbook IDA\* does.
    #[must_use]
    pub fn duplicate_pruning(self, prunes: bool) -> Self {
        self.set(|settings| settings.duplicate_pruning = prunes)
    }

    /// Obeys these limits, and reports progress and notices through them. A board that they cut short gets
    /// [`Status::Stopped`](crate::Status::Stopped).
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Gives up on a board after this long, and goes on to the next.
    #[must_use]
    pub fn instance_time_limit(mut self, limit: Duration) -> Self {
        self.limits.time_each = Some(limit);
        self
    }

    /// Gives up on a board after about this many generated nodes, and goes on to the next.
    #[must_use]
    pub fn instance_node_limit(mut self, nodes: u64) -> Self {
        self.limits.nodes_each = Some(nodes);
        self
    }

    /// Keeps finished work in this folder. The same call, with the same boards and options, resumes it.
    #[must_use]
    pub fn work_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(dir.into()), ..self }
    }

    /// Does one share of the job in [`Solver::work_dir`]: whole boards, or parts of each if there are fewer boards than
    /// shards. An answer that lacks other shards' work is stopped by [`StopReason::OtherShards`]. Once they have all
    /// run, the same call without a shard gives every answer.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.limits.shard = shard;
        self
    }

    /// A shortest solution.
    ///
    /// # Errors
    /// As for [`Solver::solve_many`].
    pub fn solve(&mut self, board: &Board) -> Result<Answer> {
        Ok(self.solve_many(std::slice::from_ref(board))?.remove(0))
    }

    /// As [`Solver::solve`], with [`Solver::within`] set for this call alone.
    ///
    /// # Errors
    /// As for [`Solver::solve_many`].
    pub fn solve_within(&mut self, board: &Board, moves: u32) -> Result<Answer> {
        let usual = self.limits.within.replace(moves);
        let answer = self.solve(board);
        self.limits.within = usual;
        answer
    }

    /// A shortest solution of each board, in order. It is several times faster than one call a board.
    ///
    /// A stop is no error: each board still gets an answer, with the bound proved so far.
    ///
    /// # Errors
    /// [`Error::Input`] if a board has not the goal's size or its labels, options contradict each other, or the work folder is another
    /// job's. [`Error::Limit`] if the heuristic does not fit the board or the memory. [`Error::Io`] or
    /// [`Error::Damaged`] for the work folder and the cache.
    pub fn solve_many(&mut self, boards: &[Board]) -> Result<Vec<Answer>> {
        let mut answers = Vec::with_capacity(boards.len());
        self.solve_each(boards, |answer| {
            answers.push(answer);
            Ok(())
        })?;
        Ok(answers)
    }

    /// As [`Solver::solve_many`], but hands over each answer as soon as those before it are known.
    ///
    /// # Errors
    /// As for [`Solver::solve_many`], and any error of `take`, which ends the work.
    pub fn solve_each(&mut self, boards: &[Board], mut take: impl FnMut(Answer) -> Result<()>) -> Result<()> {
        self.settle_heuristic()?;
        let (job, control, Limits { shard, within, .. }) = (self.open_job(boards)?, self.control.clone(), self.limits);
        let by_subtrees = self.question.most_listed.is_none() && (boards.len() as u64) < shard.count();
        let (of_boards, of_subtrees) = if by_subtrees { (Shard::WHOLE, shard) } else { (shard, Shard::WHOLE) };
        let (recorder, total) =
            (Recorder::new(job.as_ref(), by_subtrees, boards.len(), &control)?, boards.len() as u64);
        for (first, window) in (0..).step_by(WINDOW_BOARDS).zip(boards.chunks(WINDOW_BOARDS)) {
            control.report(Progress::new("solving", first, total));
            let (mut own, mut others) = (Vec::new(), Vec::new());
            for (number, board) in (first..).zip(window) {
                let mut instance = self.instance(number, board)?;
                recorder.restore(&mut instance)?;
                if of_boards.owns(number) {
                    own.push(instance);
                } else {
                    others.push((number, instance.answer(&self.frame, within, StopReason::OtherShards)?));
                }
            }
            let boards_to_come = (total - first - window.len() as u64) / of_boards.count();
            let limits = Limits { shard: of_subtrees, boards_to_come, ..self.limits };
            let (mut others, mut next) = (others.into_iter().peekable(), first);
            self.run(&mut own, limits, &recorder, |answer, _| {
                while let Some((_, earlier)) = others.next_if(|other| other.0 == next) {
                    take(earlier)?;
                    next += 1;
                }
                next += 1;
                take(answer)
            })?;
            others.try_for_each(|(_, answer)| take(answer))?;
        }
        job.as_ref().map_or(Ok(()), Job::commit)
    }

    /// Loads or builds the first tables now, so that they are no part of a board's time.
    ///
    /// # Errors
    /// As for [`Solver::solve_many`], and [`Error::Stopped`].
    pub fn prepare(&mut self) -> Result<()> {
        self.settle_heuristic()?;
        let mut search = self.search(Limits::default(), &());
        let control = search.control;
        search.selector()?.engine(0, control).map(drop)
    }

    /// The heuristic in use, such as `zero-aware 7-8 x2`, and its files in the cache. It is `none` before any search.
    pub fn tables(&self) -> (String, Vec<String>) {
        let current = self.selector.as_ref().map(HeuristicSelector::current);
        current.map_or(("none".into(), Vec::new()), |candidate| (candidate.name(), candidate.files()))
    }

    /// Puts a user's heuristic in place of all tables unless a built-in one was named, and checks the options.
    fn settle_heuristic(&mut self) -> Result<()> {
        if self.settings.custom.is_some() && !self.has_built_in {
            (self.settings.heuristic, self.settings.catalogue) = (Heuristic::Manhattan, None);
        }
        self.settings.check(self.question)
    }

    fn open_job(&self, boards: &[Board]) -> Result<Option<Job>> {
        let Limits { shard, within, .. } = self.limits;
        let Some(dir) = &self.work_dir else {
            let needs_folder =
                || Error::input("option `shard`", "shards meet in a folder, so it needs option `work_dir`");
            return if shard == Shard::WHOLE { Ok(None) } else { Err(needs_folder()) };
        };
        let mut spec = json!({
            "boards": boards.len(),
            "input_checksum": folder::fingerprint(boards),
            "goal_checksum": folder::fingerprint(std::slice::from_ref(self.frame.goal())),
            "within": within,
            "max_solutions": self.question.most_listed,
        });
        self.settings.describe(self.question, &mut spec);
        if self.frame.goal().is_colouring() {
            spec["goal_is_colouring"] = true.into();
        }
        Job::open(dir, folder::FORMAT, &spec, shard, &self.control).map(Some)
    }

    pub(crate) fn set_control(&mut self, control: Control) {
        self.control = control;
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(crate) fn instance<'a>(&self, number: u64, board: &'a Board) -> Result<Instance<'a>> {
        Instance::new(number, board, &self.frame, (self.question, &self.settings), &self.control)
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.selector.as_ref().map_or(0, HeuristicSelector::resident_bytes)
    }

    /// Works on each instance, and hands over one answer for each, in order. That uses up their states.
    ///
    /// `deliver` is also told when a wait may follow, so that it can flush its output.
    pub(crate) fn run(
        &mut self,
        instances: &mut [Instance],
        limits: Limits,
        observer: &dyn SearchObserver,
        mut deliver: impl FnMut(Answer, bool) -> Result<()>,
    ) -> Result<()> {
        self.search(limits, observer).run(instances, &mut deliver)
    }

    fn search<'a>(&'a mut self, limits: Limits, observer: &'a dyn SearchObserver) -> Search<'a> {
        let Self { frame, settings, question, control, selector, .. } = self;
        Search { frame, settings, question: *question, limits, selector, observer, control }
    }
}
