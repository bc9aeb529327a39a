//! The pass: every position of one parity is solved within a bound, or else solved optimally.

use super::{
    cosets::Coset,
    cover::{Cover, Remainder},
    order::Order,
    paths,
    puzzle::{Solved, Witness},
    tables::{MEMBER_BYTES, Tables},
};
use crate::{Control, Error, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The most cosets that are covered together.
const COSETS_AT_ONCE: u64 = 512;
const COSETS_PER_UNIT: u64 = 256;
const MAX_UNITS: u64 = 2048;

/// Gives a position's solution within a bound if there is one, and else an optimal one.
pub(super) type Settle<'a> = dyn Fn(&[u8], u32) -> Result<Solved> + Sync + 'a;

/// What the pass has to do, and what the tables settle without it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub witness: Witness,
    /// The pass takes the positions whose distance has this bound's parity.
    pub bound: u32,
    pub units: u64,
    pub tables: TableFacts,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TableFacts {
    /// The number of cosets of each depth.
    pub layers: Vec<u64>,
    pub members_per_coset: u64,
    pub phase_two_longest: u32,
    pub phase_one_checksum: String,
    pub phase_two_checksum: String,
}

impl TableFacts {
    pub(super) fn of(tables: &Tables<impl Order>) -> TableFacts {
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
    pub fn new(tables: TableFacts, witness: Witness, bound: u32) -> Plan {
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
pub(super) struct Tally {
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
    /// One for each position that the cover left. Those longer than the bound are optimal. A large split leaves too
    /// many to list, so there the others count as covered.
    pub solutions: Vec<Solved>,
}

pub(super) struct Pass<'a, O> {
    tables: &'a Tables<O>,
    plan: &'a Plan,
    keeps_paths: bool,
    /// The cosets of each open depth.
    pub layers: Vec<(u32, Vec<Coset>)>,
}

impl<'a, O: Order> Pass<'a, O> {
    pub fn new(tables: &'a Tables<O>, plan: &'a Plan, keeps_paths: bool) -> Self {
        let layers = plan.open_depths().map(|depth| (depth, tables.one.layer(&tables.cosets, depth))).collect();
        Pass { tables, plan, keeps_paths, layers }
    }

    /// The unit, and its cosets' records for a certificate if paths are kept.
    pub fn run_unit(&self, number: u64, settle: &Settle, control: &Control) -> Result<(Unit, Vec<u8>)> {
        let (tables, bound, keeps_paths) = (self.tables, self.plan.bound, self.keeps_paths);
        let cover = Cover { tables, bound, patience: tables.patience(), keeps_paths, control };
        let (mut unit, mut records) = (Unit { bound, number, tallies: Vec::new(), solutions: Vec::new() }, Vec::new());
        for &(depth, ref layer) in &self.layers {
            let slice = self.slice(layer, number, depth);
            let own: Vec<Coset> =
                slice.iter().copied().filter(|&coset| tables.cosets.stands_for_itself(coset)).collect();
            let mut tally = Tally { depth, mirrored: (slice.len() - own.len()) as u64, ..Tally::default() };
            let list_bytes = size_of::<O>() as u64 * tables.two.most_at_least((bound + 1).saturating_sub(depth));
            for chunk in own.chunks((MEMBER_BYTES / list_bytes.max(1)).clamp(1, COSETS_AT_ONCE) as usize) {
                for mut remainder in cover.run(chunk, depth)? {
                    tally.add(&self.finish(&cover, &mut remainder, settle, &mut unit.solutions)?);
                    if keeps_paths {
                        paths::push_record(&mut records, tables.cosets.serial(remainder.coset), &remainder.paths);
                    }
                }
            }
            unit.tallies.push(tally);
        }
        Ok((unit, records))
    }

    /// Solves the members that are left, one by one. A solution within the bound is one more of the coset's paths.
    fn finish(
        &self,
        cover: &Cover<O>,
        remainder: &mut Remainder<O>,
        settle: &Settle,
        solutions: &mut Vec<Solved>,
    ) -> Result<Tally> {
        let (cosets, bound, listed) = (&self.tables.cosets, self.plan.bound, solutions.len());
        // Those that no path serves stay in the list, and in their order.
        while let Some(&member) = remainder.members()?.get(solutions.len() - listed) {
            let solved = settle(&cosets.position(remainder.coset, member), bound)?;
            let directions: Vec<u8> =
                solved.blank_moves.chars().filter_map(|letter| "udlr".find(letter)).map(|way| way as u8).collect();
            if solved.length() <= bound && cosets.split.is_large {
                let too_far = remainder.members()?[..solutions.len() - listed].to_vec();
                cover.strike_with(remainder, &directions);
                if remainder.members()?.strip_prefix(&too_far[..]).is_none_or(|rest| rest.first() == Some(&member)) {
                    return Err(Error::damaged("the phase-two table", "it contradicts the search for a position"));
                }
                continue;
            }
            if solved.length() <= bound && self.keeps_paths {
                paths::push_path(&mut remainder.paths, &directions);
            }
            solutions.push(solved);
        }
        Ok(Tally {
            cosets: 1,
            fingerprint: xxh3_64(&u64::from(cosets.serial(remainder.coset)).to_le_bytes()),
            covered: self.tables.two.members - (solutions.len() - listed) as u64,
            longest: remainder.longest,
            ..Tally::default()
        })
    }

    /// Neighbouring slices are alike in cost, so units take them in a scrambled order. The multiplier
    /// is odd and the number of units a power of two, so each slice has exactly one unit.
    fn slice<'b>(&self, layer: &'b [Coset], unit: u64, depth: u32) -> &'b [Coset] {
        let index = (unit + u64::from(depth)) * 1265 % self.plan.units;
        let start = |index: u64| (layer.len() as u64 * index / self.plan.units) as usize;
        &layer[start(index)..start(index + 1)]
    }
}
