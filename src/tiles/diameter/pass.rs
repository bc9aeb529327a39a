//! The pass: every position of one parity is solved within a bound, or else solved optimally.

use super::{cosets::Coset, cover::cover, puzzle::Solved, single::Singles, tables::Tables};
use crate::{Control, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Cosets covered together, which bounds the memory of their member lists.
const COSETS_AT_ONCE: usize = 512;
const COSETS_PER_UNIT: u64 = 256;
const MAX_UNITS: u64 = 2048;

/// What the pass has to do, and what the tables settle without it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    /// A position, solved optimally.
    pub witness: Solved,
    /// The pass takes the positions whose distance has this bound's parity.
    pub bound: u32,
    pub units: u64,
    pub tables: TableFacts,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TableFacts {
    /// The number of cosets of each depth.
    pub layers: Vec<u64>,
    pub members_per_coset: u64,
    pub phase_two_longest: u32,
    pub phase_one_checksum: String,
    pub phase_two_checksum: String,
}

impl TableFacts {
    pub(super) fn of(tables: &Tables) -> TableFacts {
        TableFacts {
            layers: tables.one.layers.clone(),
            members_per_coset: tables.two.members,
            phase_two_longest: tables.two.longest,
            phase_one_checksum: format!("{:016x}", tables.one.checksum(&tables.cosets)),
            phase_two_checksum: format!("{:016x}", tables.two.checksum()),
        }
    }

    /// The bound that the tables prove alone.
    pub fn upper_bound(&self) -> u32 {
        (self.layers.len() as u32).saturating_sub(1) + self.phase_two_longest
    }
}

impl Plan {
    pub fn new(tables: &Tables, witness: Solved, bound: u32) -> Plan {
        let tables = TableFacts::of(tables);
        let mut plan = Plan { witness, bound: bound.min(tables.upper_bound()), units: 0, tables };
        let cosets: u64 = plan.open_depths().map(|depth| plan.tables.layers[depth as usize]).sum();
        plan.units = (cosets / COSETS_PER_UNIT).clamp(8, MAX_UNITS).next_power_of_two();
        plan
    }

    /// The depths whose cosets must be covered, deepest first.
    pub fn open_depths(&self) -> impl Iterator<Item = u32> {
        let open = |depth: &u32| depth % 2 == self.bound % 2 && depth + self.tables.phase_two_longest > self.bound;
        (0..self.tables.layers.len() as u32).rev().filter(open)
    }
}

/// The account of some cosets of one depth.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub depth: u32,
    /// Cosets that were covered.
    pub cosets: u64,
    /// Cosets that were left to their mirror images.
    pub mirrored: u64,
    /// The sum, modulo 2^48, of a hash of each covered coset's number.
    pub fingerprint: u64,
    /// Positions that the cover struck off.
    pub covered: u64,
    /// The longest phase-one solution that it used.
    pub longest: u32,
}

impl Tally {
    pub(super) fn add(&mut self, other: &Tally) {
        self.cosets += other.cosets;
        self.mirrored += other.mirrored;
        self.fingerprint = self.fingerprint.wrapping_add(other.fingerprint) % (1 << 48);
        self.covered += other.covered;
        self.longest = self.longest.max(other.longest);
    }
}

/// A finished unit: one slice of each open depth, so that all units cost about the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unit {
    pub bound: u32,
    pub number: u64,
    pub tallies: Vec<Tally>,
    /// One for each position that the cover left. Those longer than the bound are optimal.
    pub solutions: Vec<Solved>,
}

pub(super) struct Pass<'a> {
    tables: &'a Tables,
    plan: &'a Plan,
    /// The cosets of each open depth.
    pub layers: Vec<(u32, Vec<Coset>)>,
}

impl<'a> Pass<'a> {
    pub fn new(tables: &'a Tables, plan: &'a Plan) -> Self {
        let layers = plan.open_depths().map(|depth| (depth, tables.one.layer(&tables.cosets, depth))).collect();
        Pass { tables, plan, layers }
    }

    pub fn run_unit(&self, number: u64, singles: &Singles, control: &Control) -> Result<Unit> {
        let (cosets, bound) = (&self.tables.cosets, self.plan.bound);
        let mut unit = Unit { bound, number, tallies: Vec::new(), solutions: Vec::new() };
        for &(depth, ref layer) in &self.layers {
            let slice = self.slice(layer, number, depth);
            let own: Vec<Coset> = slice.iter().copied().filter(|&coset| cosets.stands_for_itself(coset)).collect();
            let mut tally = Tally { depth, mirrored: (slice.len() - own.len()) as u64, ..Tally::default() };
            for chunk in own.chunks(COSETS_AT_ONCE) {
                for remainder in cover(self.tables, chunk, depth, bound, self.tables.patience(), control)? {
                    let (coset, left) = (remainder.coset, remainder.members()?);
                    for &member in left {
                        unit.solutions.push(singles.settle(&cosets.position(coset, member), bound)?);
                    }
                    let serial = (coset.block() * cosets.per_block() + coset.rank()) as u64;
                    tally.add(&Tally {
                        cosets: 1,
                        fingerprint: xxh3_64(&serial.to_le_bytes()),
                        covered: self.tables.two.members - left.len() as u64,
                        longest: remainder.longest,
                        ..Tally::default()
                    });
                }
            }
            unit.tallies.push(tally);
        }
        Ok(unit)
    }

    /// Neighbouring slices are alike in cost, so units take them in a scrambled order. The multiplier
    /// is odd and the number of units a power of two, so each slice has exactly one unit.
    fn slice<'b>(&self, layer: &'b [Coset], unit: u64, depth: u32) -> &'b [Coset] {
        let index = (unit + u64::from(depth)) * 1265 % self.plan.units;
        let start = |index: u64| (layer.len() as u64 * index / self.plan.units) as usize;
        &layer[start(index)..start(index + 1)]
    }
}
