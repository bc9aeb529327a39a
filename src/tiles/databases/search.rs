//! The search for good partitions: its options, its budget of memory, and its result.

use super::{
    PatternDatabases, Trial,
    climb::{self, Budget},
    frame_of,
    trial::{Iterations, SAMPLED_NODE_BYTES},
};
use crate::{
    Board, Error, Result,
    runtime::units::{show_bytes, show_count},
    tiles::{
        Frame, Symmetry,
        pdb::{Catalogue, MAX_VIEWS, Pattern, PdbBuilder, max_tiles},
        solve::{engine_for, user_plan},
    },
};
use serde::{Deserialize, Serialize};

/// Where a search for partitions starts, and what it may choose.
#[derive(Clone, Debug)]
pub struct PartitionSearch {
    goal: Board,
    budget: u64,
    from: Option<Catalogue>,
    partitions: Option<usize>,
    largest: Option<usize>,
    rounds: usize,
}

impl PartitionSearch {
    /// For this goal, with tables of at most `budget` bytes in all.
    pub fn new(goal: &Board, budget: u64) -> Self {
        Self { goal: goal.clone(), budget, from: None, partitions: None, largest: None, rounds: 50 }
    }

    /// Starts from these partitions, not from the strongest default ones within the budget.
    #[must_use]
    pub fn from(self, catalogue: Catalogue) -> Self {
        Self { from: Some(catalogue), ..self }
    }

    /// How many partitions, apart from mirror images. The default is as many as at the start.
    #[must_use]
    pub fn partitions(self, count: usize) -> Self {
        Self { partitions: Some(count), ..self }
    }

    /// The most tiles in a pattern. The default is as many as at the start.
    #[must_use]
    pub fn largest(self, tiles: usize) -> Self {
        Self { largest: Some(tiles), ..self }
    }

    /// How many changes to try. Each builds a table or two. The default is 50.
    #[must_use]
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    fn start(&self, frame: &Frame) -> Result<(Catalogue, Budget)> {
        let most = max_tiles(frame.size());
        if let Some(tiles) = self.largest.filter(|tiles| !(1..=most).contains(tiles)) {
            return Err(Error::input("option `largest`", format!("expected from 1 to {most} tiles, found {tiles}")));
        }
        let fits = |catalogue: &Catalogue| {
            !catalogue.is_tailored
                && table_bytes(catalogue) <= self.budget
                && self.largest.is_none_or(|most| catalogue.largest() <= most)
        };
        let start = match &self.from {
            Some(catalogue) => Some(catalogue.clone()).filter(fits),
            None => Catalogue::defaults(frame.size(), frame.home()).into_iter().rfind(fits),
        };
        let cause = "the partitions to start from must fit it and option `largest`, and not be tailored";
        let start = start.ok_or_else(|| Error::input("option `budget`", cause))?;
        let partitions = self.partitions.unwrap_or(start.partitions.len());
        if !(1..=MAX_VIEWS / mirror_images(&start)).contains(&partitions) {
            let cause = format!("the limit is {MAX_VIEWS}, mirror images included, and the least is 1");
            return Err(Error::input("option `partitions`", cause));
        }
        let tiles = self.largest.unwrap_or(start.largest());
        Ok((start, Budget { table_bytes: self.budget, tiles, partitions, rounds: self.rounds, remembered: 0 }))
    }
}

/// The best partitions that a search found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Partitions {
    /// Their tables, such as `7-8 x2`.
    pub tables: String,
    /// The tables' length in all.
    pub bytes: u64,
    /// The geometric mean of the nodes predicted in the trial. The trial chose the winner, so this flatters it.
    pub predicted: f64,
    /// The same for the partitions that the search started from.
    pub predicted_at_start: f64,
    /// The text of their partition file, whose first line is a summary. It parses as a [`Catalogue`].
    pub file: String,
}

impl PatternDatabases {
    /// Climbs to partitions that generate fewer nodes in the trial. A time limit or a signal ends the climb with the best
    /// so far. The candidates' tables are not kept.
    ///
    /// # Errors
    /// [`Error::Input`] if the options do not suit the goal or each other, [`Error::Limit`] if the samples and a table do
    /// not fit in memory, and [`Error::Stopped`] for a stop before the start has been judged.
    pub fn search(&self, search: &PartitionSearch, trial: Trial) -> Result<Partitions> {
        let frame = frame_of(&search.goal)?;
        let (start, mut budget) = search.start(&frame)?;
        let plan = user_plan(&frame, &start).map_err(|fault| fault.at("option `from`"))?;
        let trial = trial.iterations(&frame)?;
        let (sample_bytes, builder) = self.share_memory(&frame, &start, &trial, &mut budget)?;
        let engine = engine_for(&frame, plan, &self.settings_beside(sample_bytes), &self.control)?;
        let [start, best] = climb::improve((start, engine), &trial, budget, &builder, &self.control)?;
        let (tables, bytes) = (best.catalogue.plan().name(), table_bytes(&best.catalogue));
        let file = format!(
            "# {}, {tables}, {}. Predicted {} nodes a board, against {} at the start.\n{}",
            search.goal.size(),
            show_bytes(bytes),
            show_count(best.nodes as u64),
            show_count(start.nodes as u64),
            best.catalogue.draw(&frame)
        );
        Ok(Partitions { tables, bytes, predicted: best.nodes, predicted_at_start: start.nodes, file })
    }

    /// Divides the memory among the samples, the patterns' values on them, and the one table being read. Gives the
    /// samples' share, and a builder for that table.
    fn share_memory(
        &self,
        frame: &Frame,
        start: &Catalogue,
        trial: &Iterations,
        budget: &mut Budget,
    ) -> Result<(u64, PdbBuilder)> {
        let (nodes, builder) = (trial.sample_lengths(frame).sum::<u64>().max(1), self.settings.builder());
        let sample_bytes = nodes * SAMPLED_NODE_BYTES + trial.drawing_bytes(frame);
        let per_partition = start.partitions.iter().map(|partition| partition.patterns().len()).max().unwrap_or(0);
        let in_use = budget.partitions.max(start.partitions.len()) * mirror_images(start) * per_partition;
        let value_bytes = nodes * (in_use + Symmetry::of(frame.size()).count()) as u64;
        // A table's cost depends on how many tiles it has, not on which.
        let like = start.plan().patterns()[0];
        let costs = (1..=budget.tiles.min(frame.size().cells() - 1))
            .map(|tiles| Pattern { goal_cells: (1 << tiles) - 1, ..like }.cost())
            .filter(|cost| cost.file_bytes <= budget.table_bytes);
        let (table, build) = costs.fold((0, 0), |_, cost| (cost.file_bytes, cost.least_build_bytes));
        let least = sample_bytes + value_bytes + table + build;
        let Some(spare) = builder.memory.checked_sub(least) else {
            let (need, given) = (show_bytes(least), show_bytes(builder.memory));
            return Err(Error::Limit(format!(
                "the samples and a table need {need}, and option `memory` leaves {given}; lower option `count`"
            )));
        };
        budget.remembered = in_use + (spare / 4 / nodes) as usize;
        Ok((sample_bytes, PdbBuilder { memory: build + spare / 4 * 3, ..builder }))
    }
}

/// How many partitions each of a catalogue's stands for, at most.
fn mirror_images(catalogue: &Catalogue) -> usize {
    if catalogue.reflects { Symmetry::fixing(catalogue.size, catalogue.home).count() } else { 1 }
}

fn table_bytes(catalogue: &Catalogue) -> u64 {
    catalogue.plan().patterns().iter().map(|pattern| pattern.cost().file_bytes).sum()
}
