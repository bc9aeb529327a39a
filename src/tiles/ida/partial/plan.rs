//! Which tables to make for a partial goal.
//!
//! Most moves shift a tile that the goal leaves free, so a table counts every move, and the heuristic is the greatest of
//! several that overlap. Where few cells are free, tables that add up do better, and join those.

use super::{
    build::WORKING_BYTES,
    heuristic::{MOST_READINGS, PartialHeuristic, Reading},
    placement::Numbering,
    table::{Counted, Pattern},
};
use crate::{
    Control, Result,
    runtime::store::Cache,
    tiles::{
        Metric, Symmetry,
        partial::{Classes, FREE},
    },
};
use itertools::Itertools;
use std::sync::Arc;

/// The largest table of each plan, weakest first.
const LARGEST_BYTES: [u64; 3] = [1 << 20, 10 << 20, 200 << 20];
/// The tables that count every move, alone and beside tables that add up.
const MOST_OVERLAPPING: [usize; 2] = [9, 3];
const LOAD_SECONDS_PER_BYTE: f64 = 1e-10;
/// A build takes about six times this. Its table serves later runs too, so one run need not repay it all.
const BUILD_SECONDS_PER_BYTE: f64 = 1e-8;

#[derive(Clone)]
pub(crate) struct PartialPlan {
    classes: Arc<Classes>,
    metric: Metric,
    patterns: Vec<Pattern>,
    readings: Vec<Reading>,
}

impl PartialPlan {
    /// The plans for a goal, weakest first. The first has no tables.
    pub(crate) fn all(classes: &Arc<Classes>, metric: Metric) -> Vec<Self> {
        let none = Self { classes: classes.clone(), metric, patterns: Vec::new(), readings: Vec::new() };
        let has_tables = classes.size().cells() <= Numbering::MAX_CELLS;
        let with_tables = LARGEST_BYTES.into_iter().filter(|_| has_tables).map(|bytes| none.clone().with_tables(bytes));
        [none.clone()].into_iter().chain(with_tables).dedup_by(|a, b| a.patterns == b.patterns).collect()
    }

    fn with_tables(mut self, largest_bytes: u64) -> Self {
        let every_move = if self.metric == Metric::SingleTile { Counted::SingleTile } else { Counted::MultiTile };
        let fits = |group: &[u32]| self.pattern(group, every_move).bytes() <= largest_bytes;
        let path = self.along_a_path().into_iter().filter(|&class| fits(&[class])).collect_vec();
        let longest_fitting = |run: &[u32]| (1..=run.len()).take_while(|&length| fits(&run[..length])).count();

        let (mut disjoint, mut rest) = (Vec::new(), &path[..]);
        while !rest.is_empty() {
            disjoint.push(rest.split_off(..longest_fitting(rest)).expect("it is a part of the rest").to_vec());
        }
        let cells = self.classes.size().cells();
        let is_crowded = 5 * (cells - self.classes.homes[FREE as usize].len()) > 3 * cells;
        let adds_up = self.metric == Metric::SingleTile && is_crowded && disjoint.len() > 1;
        let count = if disjoint.len() == 1 { 1 } else { path.len().min(MOST_OVERLAPPING[usize::from(adds_up)]) };
        // Runs go round from the path's end to its start, so that each class is in as many as any other.
        let from = |at: usize| path[at..].iter().chain(&path[..at]).copied().collect_vec();
        let runs = (0..count).map(|number| from(number * path.len() / count));
        let overlapping = runs.map(|run| run[..longest_fitting(&run)].to_vec()).collect_vec();

        overlapping.iter().for_each(|group| self.add(group, every_move));
        disjoint
            .iter()
            .filter(|_| adds_up)
            .take(MOST_READINGS - count)
            .for_each(|group| self.add(group, Counted::OwnTiles));
        self
    }

    /// The classes in an order in which each is near the last. It starts from the one that is farthest from the rest.
    fn along_a_path(&self) -> Vec<u32> {
        let (size, home) = (self.classes.size(), |class: u32| self.classes.homes[class as usize][0]);
        let apart = |a: u32, b: u32| size.distance(home(a), home(b));
        let mut left = self.classes.labelled().collect_vec();
        let first = left
            .iter()
            .copied()
            .position_min_by_key(|a| std::cmp::Reverse(left.iter().map(|&b| apart(a, b)).sum::<usize>()));
        let mut path = Vec::from_iter(first.map(|at| left.remove(at)));
        while let Some(at) = left.iter().copied().position_min_by_key(|class| apart(path[path.len() - 1], class)) {
            path.push(left.remove(at));
        }
        path
    }

    fn pattern(&self, group: &[u32], counted: Counted) -> Pattern {
        let mask = |cells: &[usize]| cells.iter().map(|cell| 1 << cell).sum();
        let homes = group.iter().map(|&class| mask(&self.classes.homes[class as usize])).collect();
        Pattern { size: self.classes.size(), counted, homes, blanks: mask(self.classes.blank_homes()) }
    }

    /// Groups that are mirror images share a table.
    fn add(&mut self, group: &[u32], counted: Counted) {
        let (size, own) = (self.classes.size(), self.pattern(group, counted));
        let images = Symmetry::of(size).map(|symmetry| (own.image(symmetry), symmetry));
        let ((pattern, order), symmetry) =
            images.min_by_key(|image| image.0.0.drawing()).expect("there is the identity");
        let table = self.patterns.iter().position(|known| *known == pattern).unwrap_or(self.patterns.len());
        self.readings.push(Reading {
            table,
            adds_up: counted == Counted::OwnTiles,
            numbering: pattern.numbering(),
            classes: order.into_iter().map(|at| group[at]).collect(),
            cell_of: std::array::from_fn(|cell| symmetry.cell(size, cell % size.cells()) as u8),
        });
        self.patterns.extend((table == self.patterns.len()).then_some(pattern));
    }

    /// Such as `partial 5 x9`: the most tiles in a table, and the look-ups for a node.
    pub(crate) fn name(&self) -> String {
        let tiles = |pattern: &Pattern| pattern.homes.iter().map(|homes| homes.count_ones()).sum::<u32>();
        let most = self.patterns.iter().map(tiles).max();
        most.map_or("manhattan".into(), |most| format!("partial {most} x{}", self.readings.len()))
    }

    pub(crate) fn metric(&self) -> Metric {
        self.metric
    }

    pub(crate) fn files(&self) -> Vec<String> {
        self.patterns.iter().filter_map(Pattern::file_name).collect()
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.patterns.iter().map(Pattern::bytes).sum()
    }

    /// The processor seconds of search that would repay opening it, and the most bytes that that would take.
    pub(crate) fn cost(&self, cache: &Cache) -> (f64, u64) {
        let is_missing = |pattern: &&Pattern| pattern.file_name().is_none_or(|name| !cache.holds(&name));
        let (missing, resident) = (self.patterns.iter().filter(is_missing), self.resident_bytes());
        let working = missing.clone().map(|pattern| WORKING_BYTES * pattern.numbering().count()).max();
        let built: u64 = missing.map(Pattern::bytes).sum();
        (
            resident as f64 * LOAD_SECONDS_PER_BYTE + built as f64 * BUILD_SECONDS_PER_BYTE,
            resident + working.unwrap_or(0),
        )
    }

    /// Loads each table, or builds it.
    pub(crate) fn open(&self, cache: &Cache, control: &Control) -> Result<PartialHeuristic> {
        let tables = self.patterns.iter().map(|pattern| pattern.open(cache, control)).collect::<Result<_>>()?;
        Ok(PartialHeuristic {
            classes: self.classes.clone(),
            metric: self.metric,
            tables,
            readings: self.readings.clone(),
        })
    }
}
