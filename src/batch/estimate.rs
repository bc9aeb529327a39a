//! Each heuristic's value for each board of a list.

use super::{
    Batch, Boards, RowStatus, Sink, Summary,
    boards::{Entry, Problem},
    options::refuse,
};
use crate::{
    Board, Error, Result, Size,
    io::Goal,
    runtime::Shard,
    tiles::{
        Metric,
        estimate::Estimator,
        solve::{BASE_BYTES, Heuristic},
    },
};
use itertools::Itertools;
use serde::{Serialize, Serializer, ser::SerializeMap};
use std::sync::Arc;

/// One board's values. It serialises as a line of `optile estimate --json`, with a field for each heuristic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EstimateRow {
    /// The list's own id for the board, or else its number from 1.
    pub id: String,
    /// [`RowStatus::Bounded`], unless the board is unsolvable or invalid.
    pub status: RowStatus,
    /// The board, unless it is invalid.
    pub board: Option<Board>,
    /// The goal's tiles, or its name above 100 cells.
    pub goal: Option<Arc<str>>,
    /// What the values count.
    pub metric: Metric,
    /// Each heuristic that was asked for, with its value if the board is solvable and the heuristic serves its size.
    pub values: Vec<(Heuristic, Option<u32>)>,
    /// The heuristics that serve the board, with their partitions, such as `zero-aware 7-8 x2`.
    pub heuristics: Arc<[String]>,
    /// Why the board is invalid.
    pub message: Option<String>,
}

impl EstimateRow {
    /// The greatest of the values. No solution is shorter.
    pub fn lower_bound(&self) -> Option<u32> {
        self.values.iter().filter_map(|value| value.1).max()
    }

    /// The columns of a table of rows that have these heuristics.
    pub fn columns(heuristics: &[Heuristic]) -> Vec<&'static str> {
        let names = heuristics.iter().map(|heuristic| heuristic.name());
        ["id", "board", "size", "goal", "metric", "status"]
            .into_iter()
            .chain(names)
            .chain(["lower_bound", "message"])
            .collect()
    }
}

impl Serialize for EstimateRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("status", &self.status)?;
        self.values.iter().try_for_each(|(heuristic, value)| map.serialize_entry(heuristic, value))?;
        map.serialize_entry("lower_bound", &self.lower_bound())?;
        map.serialize_entry("board", &self.board.as_ref().map(Board::tiles))?;
        map.serialize_entry("size", &self.board.as_ref().map(Board::size))?;
        map.serialize_entry("goal", &self.goal.as_deref())?;
        map.serialize_entry("metric", &self.metric)?;
        map.serialize_entry("heuristics", &*self.heuristics)?;
        if let Some(message) = &self.message {
            map.serialize_entry("message", message)?;
        }
        map.end()
    }
}

fn has_tables(heuristic: Heuristic) -> bool {
    matches!(heuristic, Heuristic::Auto | Heuristic::KorfFelner | Heuristic::ZeroAware)
}

/// The estimators of one goal.
struct Estimators {
    goal: (Size, Goal),
    shown_goal: Arc<str>,
    /// One for each heuristic that was asked for, if it serves the goal.
    each: Vec<Option<Estimator>>,
    names: Arc<[String]>,
}

impl Batch {
    /// The heuristics that [`Batch::estimate`] gives for this choice: each chosen one once, or else the one of
    /// [`Batch::heuristic`], or else all that suit the metric and the partition.
    pub fn estimated_heuristics(&self, chosen: &[Heuristic]) -> Vec<Heuristic> {
        use Heuristic::{KorfFelner, LinearConflict, Manhattan, WalkingDistance, ZeroAware};
        match (chosen, self.heuristic) {
            ([_, ..], _) => chosen.iter().copied().unique_by(|heuristic| heuristic.name()).collect(),
            (_, Some(only)) => vec![only],
            _ if self.question.metric == Metric::MultiTile => vec![Manhattan, ZeroAware],
            _ if self.settings.catalogue.is_some() => vec![Manhattan, LinearConflict, WalkingDistance, ZeroAware],
            _ => vec![Manhattan, LinearConflict, WalkingDistance, KorfFelner, ZeroAware],
        }
    }

    /// Gives the value of each of these heuristics for each board, in order. Those with tables share the memory evenly.
    ///
    /// With none chosen it takes them all, and leaves out with a notice those that do not serve a board's size or fit
    /// in memory. For boards with one goal that are already in memory, an [`Estimator`] is faster.
    ///
    /// ```
    /// use optile::batch::{Batch, Boards};
    /// use optile::{io::Goal, tiles::solve::Heuristic};
    ///
    /// let (boards, mut rows) = (Boards::new(["3 1 2/4 5 0".parse()?], Goal::Last), Vec::new());
    /// Batch::new().estimate(boards, &[Heuristic::Manhattan, Heuristic::LinearConflict], &mut rows)?;
    /// assert_eq!(rows[0].values, [(Heuristic::Manhattan, Some(4)), (Heuristic::LinearConflict, Some(6))]);
    /// # Ok::<(), optile::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Input`] if options contradict each other. [`Error::Limit`] if a chosen heuristic does not serve a board
    /// or fit in memory. [`Error::Io`] or [`Error::Damaged`] for the cache. [`Error::Stopped`]. Any error of `sink`.
    pub fn estimate(
        &self,
        mut boards: Boards,
        heuristics: &[Heuristic],
        sink: &mut impl Sink<EstimateRow>,
    ) -> Result<Summary> {
        let is_chosen = !heuristics.is_empty() || self.heuristic.is_some();
        let heuristics = &self.estimated_heuristics(heuristics);
        let searches = [
            ("fast", self.fast),
            ("weight", self.weight.is_some()),
            ("all", self.question.most_listed.is_some()),
            ("within", self.limits.within.is_some()),
            ("work_dir", self.work_dir.is_some()),
            ("shard", self.shard != Shard::WHOLE),
        ];
        refuse("an estimate", searches)?;
        if self.settings.catalogue.is_some() && !heuristics.iter().copied().any(has_tables) {
            return Err(Error::input("option `partition`", "none of these heuristics uses a partition"));
        }
        let (mut summary, mut latest, mut noticed) = (Summary::default(), None, Vec::new());
        loop {
            let window = boards.window(Shard::WHOLE, &self.control)?;
            if window.is_empty() {
                return Ok(summary);
            }
            let mut rows = window.iter().map(|entry| self.invalid_row(entry, heuristics)).collect_vec();
            // Boards are grouped by goal, so that a mixed list does not load tables for each board.
            let mut groups: Vec<Vec<(usize, &Problem)>> = Vec::new();
            for (at, problem) in window.iter().enumerate().filter_map(|(at, it)| Some((at, it.problem.as_ref().ok()?)))
            {
                match groups.iter_mut().find(|group| window[group[0].0].shares_goal(&window[at])) {
                    Some(group) => group.push((at, problem)),
                    None => groups.push(vec![(at, problem)]),
                }
            }
            for group in groups {
                let goal = (group[0].1.board.size(), group[0].1.goal.clone());
                let estimators = match latest.take().filter(|latest: &Estimators| latest.goal == goal) {
                    Some(known) => known,
                    None => self.estimators(goal, (heuristics, is_chosen), &mut noticed)?,
                };
                latest.insert(estimators).fill(&group, &mut rows)?;
            }
            for row in rows {
                summary.boards += 1;
                summary.invalid += u64::from(row.status == RowStatus::Invalid);
                summary.negative += u64::from(row.status == RowStatus::Unsolvable);
                sink.push(row)?;
            }
            sink.flush()?;
        }
    }

    /// The row of a board of which nothing is known yet.
    fn invalid_row(&self, entry: &Entry, heuristics: &[Heuristic]) -> EstimateRow {
        EstimateRow {
            id: entry.id.clone(),
            status: RowStatus::Invalid,
            board: None,
            goal: None,
            metric: self.question.metric,
            values: heuristics.iter().map(|&heuristic| (heuristic, None)).collect(),
            heuristics: Arc::default(),
            message: entry.problem.as_ref().err().cloned(),
        }
    }

    /// `noticed` holds the notices that were given, so that none comes twice.
    fn estimators(
        &self,
        goal: (Size, Goal),
        (heuristics, is_chosen): (&[Heuristic], bool),
        noticed: &mut Vec<String>,
    ) -> Result<Estimators> {
        let (settings, board) = (&self.settings, goal.1.board(goal.0)?);
        let shares = heuristics.iter().filter(|&&heuristic| has_tables(heuristic)).count().max(1) as u64;
        // The memory that is not for tables is needed only once.
        let base = BASE_BYTES.min(settings.memory);
        let memory = base + (settings.memory - base) / shares;
        let (mut each, mut names) = (Vec::new(), Vec::new());
        for &heuristic in heuristics {
            let mut estimator = Estimator::new(&board)
                .heuristic(heuristic)
                .metric(self.question.metric)
                .memory(memory)
                .cache_dir(settings.cache.dir())
                .control(self.control.clone());
            if let Some(catalogue) = settings.catalogue.as_ref().filter(|_| has_tables(heuristic)) {
                estimator = estimator.partition(catalogue.clone());
            }
            match estimator.prepare().map(String::from) {
                Ok(name) => {
                    names.push(name);
                    each.push(Some(estimator));
                }
                Err(Error::Limit(mut cause)) => {
                    if shares > 1 && cause.contains("option `memory`") {
                        cause += &format!(" for each of the {shares} heuristics with tables");
                    }
                    if is_chosen {
                        return Err(Error::Limit(cause));
                    }
                    let notice = format!("{heuristic} is left out: {cause}");
                    if !noticed.contains(&notice) {
                        self.control.notice(&notice);
                        noticed.push(notice);
                    }
                    each.push(None);
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok(Estimators { shown_goal: goal.1.shown(goal.0).into(), goal, each, names: names.into() })
    }
}

impl Estimators {
    /// Completes the rows of these boards, each of which comes with the index of its row.
    fn fill(&mut self, group: &[(usize, &Problem)], rows: &mut [EstimateRow]) -> Result<()> {
        let boards = group.iter().map(|(_, problem)| problem.board.clone()).collect_vec();
        for (column, estimator) in self.each.iter_mut().enumerate() {
            let Some(estimator) = estimator else { continue };
            for (&(at, _), value) in group.iter().zip(estimator.estimate_many(&boards)?) {
                rows[at].values[column].1 = value;
            }
        }
        for (&(at, _), board) in group.iter().zip(boards) {
            let row = &mut rows[at];
            row.status = if row.lower_bound().is_some() { RowStatus::Bounded } else { RowStatus::Unsolvable };
            (row.board, row.goal, row.heuristics) = (Some(board), Some(self.shown_goal.clone()), self.names.clone());
        }
        Ok(())
    }
}
