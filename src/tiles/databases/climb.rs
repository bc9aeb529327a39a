//! Hill climbing over catalogues, judged on one shared sample of search trees.
//!
//! Building a table is the costly step. So each is read once at every sampled node, for all its symmetric images, and then
//! dropped. Any partition into patterns met so far can then be judged with no table at all.

use super::trial::{Iterations, typical};
use crate::{
    Control, Error, Result, Size, StopReason,
    runtime::job::Progress,
    tiles::{
        Symmetry,
        ida::{Engine, Sample},
        pdb::{Catalogue, Entries, Grid, Part, Partition, Pattern, PdbBuilder, Table, cells_of, image_of},
    },
};
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// The recombinations of known patterns that follow each new table.
const RECOMBINATIONS: usize = 24;
/// Tables this small cost less to build than a partition costs to judge.
const FREE_TILES: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// For the tables of the result.
    pub table_bytes: u64,
    /// The most tiles in a pattern.
    pub tiles: usize,
    pub partitions: usize,
    /// Changes to try that need new tables.
    pub rounds: usize,
    /// The most patterns whose values are remembered, unless one catalogue has more.
    pub remembered: usize,
}

/// A catalogue, and the typical number of nodes that it is predicted to generate.
#[derive(Clone)]
pub(super) struct Rated {
    pub catalogue: Catalogue,
    pub nodes: f64,
}

struct Climber<'a> {
    size: Size,
    home: usize,
    entries: Entries,
    budget: Budget,
    samples: Vec<Sample>,
    /// For each pattern met so far, its value at each node of each sample.
    values: BTreeMap<u64, Vec<Vec<u8>>>,
    table_bytes: HashMap<Pattern, u64>,
    rng: ChaCha8Rng,
    builder: &'a PdbBuilder,
    control: &'a Control,
}

/// Improves `start`, whose tables `engine` has. Gives the start and the best found, by the time limit if there is one.
pub(super) fn improve(
    (start, engine): (Catalogue, Engine),
    trial: &Iterations,
    budget: Budget,
    builder: &PdbBuilder,
    control: &Control,
) -> Result<[Rated; 2]> {
    let mut climber = Climber {
        size: start.size,
        home: start.home,
        entries: start.plan().patterns()[0].entries,
        budget,
        samples: trial.samples(&engine, control)?,
        values: BTreeMap::new(),
        table_bytes: HashMap::new(),
        rng: ChaCha8Rng::seed_from_u64(trial.seed),
        builder,
        control,
    };
    drop(engine);
    let start = Rated { nodes: climber.rate(&start)?, catalogue: start };
    let mut best = start.clone();
    best.catalogue.partitions = start.catalogue.partitions.iter().cycle().take(budget.partitions).cloned().collect();
    best.nodes = climber.rate(&best.catalogue)?;
    match (0..budget.rounds).try_for_each(|round| climber.round(round, &mut best)) {
        Ok(()) | Err(Error::Stopped(StopReason::TimeLimit | StopReason::Signal)) => Ok([start, best]),
        Err(other) => Err(other),
    }
}

impl Climber<'_> {
    fn round(&mut self, round: usize, best: &mut Rated) -> Result<()> {
        for attempt in 0..=RECOMBINATIONS {
            let detail = format!("best {:.4e} nodes", best.nodes);
            self.control
                .report(Progress::new("trying partitions", round as u64, self.budget.rounds as u64).detail(detail));
            self.control.check()?;
            let at = self.rng.random_range(0..best.catalogue.partitions.len());
            let old = &best.catalogue.partitions[at];
            let Some(new) = (0..100).find_map(|_| if attempt == 0 { self.mutate(old) } else { self.recombine(old) })
            else {
                continue;
            };
            let mut catalogue = best.catalogue.clone();
            catalogue.partitions[at] = new;
            if self.bytes(&catalogue) <= self.budget.table_bytes {
                let nodes = self.rate(&catalogue)?;
                if nodes < best.nodes {
                    *best = Rated { catalogue, nodes };
                }
            }
        }
        Ok(())
    }

    /// Whether a pattern is worth a table: not too large, and in one piece if the blank's cell may join it up.
    fn is_sensible(&self, mask: u64) -> bool {
        let others = !(mask | 1 << self.home);
        mask == 0
            || mask.count_ones() as usize <= self.budget.tiles
                && Grid::new(self.size).region(others, mask.trailing_zeros() as usize) & mask == mask
    }

    /// Turns the partition round, or hands a tile to a neighbouring pattern and perhaps takes one back.
    fn mutate(&mut self, partition: &Partition) -> Option<Partition> {
        let mut masks = partition.patterns().to_vec();
        if self.rng.random_bool(0.1) {
            let symmetry = *Symmetry::of(self.size).collect::<Vec<_>>().choose(&mut self.rng)?;
            let blank = symmetry.cell(self.size, self.home);
            masks = partition.image(self.size, symmetry).rehomed(self.size, blank, self.home).patterns().to_vec();
        } else {
            let [mut giver, mut taker] = [(); 2].map(|()| self.rng.random_range(0..masks.len()));
            loop {
                let border = masks[giver] & Grid::new(self.size).around(masks[taker]) & !masks[taker];
                let tile = 1 << cells_of(border).collect::<Vec<_>>().choose(&mut self.rng)?;
                masks[giver] ^= tile;
                masks[taker] ^= tile;
                if masks[taker].count_ones() as usize <= self.budget.tiles {
                    break;
                }
                (giver, taker) = (taker, self.rng.random_range(0..masks.len()));
            }
        }
        let is_sensible = masks.iter().all(|&mask| self.is_sensible(mask));
        Some(Partition::new(masks)).filter(|new| is_sensible && new != partition)
    }

    /// Covers the board with known patterns, large ones by preference, and perhaps one small new one.
    fn recombine(&mut self, partition: &Partition) -> Option<Partition> {
        let mut known: Vec<u64> = self.values.keys().copied().collect();
        known.shuffle(&mut self.rng);
        let (mut left, mut masks) = (partition.patterns().iter().sum::<u64>(), Vec::new());
        while masks.len() + 1 < partition.patterns().len() {
            let (lowest, later) = (left & left.wrapping_neg(), partition.patterns().len() - masks.len() - 1);
            let leaves_few = |mask: u64| (left & !mask).count_ones() as usize <= later * self.budget.tiles;
            masks.push(*known.iter().find(|&&mask| mask & lowest != 0 && mask & !left == 0 && leaves_few(mask))?);
            left -= masks[masks.len() - 1];
        }
        let is_free = self.values.contains_key(&left) || left.count_ones() <= FREE_TILES && self.is_sensible(left);
        masks.push(left);
        Some(Partition::new(masks)).filter(|new| is_free && new != partition)
    }

    fn bytes(&mut self, catalogue: &Catalogue) -> u64 {
        let plan = catalogue.plan();
        plan.patterns()
            .iter()
            .map(|&pattern| *self.table_bytes.entry(pattern).or_insert_with(|| pattern.cost().file_bytes))
            .sum()
    }

    /// Builds a pattern's table, and reads it for every pattern that shares it.
    fn learn(&mut self, mask: u64) -> Result<()> {
        let canonical = |mask| Pattern::canonical(self.size, mask, self.home, self.entries);
        let table = Table::scratch(canonical(mask).0, self.builder, self.control)?;
        for image in Symmetry::of(self.size).map(|symmetry| image_of(mask, self.size, symmetry)) {
            if image >> self.home & 1 == 0 && canonical(image).0 == table.pattern && !self.values.contains_key(&image) {
                let part = Part::new(self.size, image, canonical(image).1);
                let values =
                    self.samples.par_iter().map(|sample| sample.values(&part, &table)).collect::<Result<_>>()?;
                self.values.insert(image, values);
            }
        }
        Ok(())
    }

    fn rate(&mut self, catalogue: &Catalogue) -> Result<f64> {
        let views = catalogue.views();
        for &mask in views.iter().flat_map(Partition::patterns) {
            if !self.values.contains_key(&mask) {
                if self.values.len() > self.budget.remembered {
                    self.values.retain(|mask, _| views.iter().any(|view| view.patterns().contains(mask)));
                }
                self.learn(mask)?;
            }
        }
        let predict = |(index, sample): (usize, &Sample)| {
            let mut greatest = vec![0u8; sample.len()];
            for view in &views {
                let sums = sample.sums(view.patterns().iter().map(|mask| &self.values[mask][index]));
                greatest.iter_mut().zip(sums).for_each(|(greatest, sum)| *greatest = sum.max(*greatest));
            }
            sample.predict(&greatest).generated
        };
        Ok(typical(self.samples.par_iter().enumerate().map(predict).collect::<Vec<_>>().into_iter()))
    }
}
