//! The Tower of Hanoi as a [`Space`].
//!
//! The smallest discs pick the lane, the next ones the slot, and the largest are the key, largest first.
//! The spare pegs are interchangeable, so only keys that first use them in the order 1, 2, 3... are kept.

use crate::{
    Error, Result,
    bfs::{Shape, Source, Space, State, Target},
};

pub(super) const MAX_PEGS: usize = 16;
pub(super) const MAX_DISCS: usize = 64;
/// Keeps a block's words in the first-level cache.
const MAX_SLOTS: usize = 4096;

/// The edge number for moves of lane and slot discs. Others are `pair << 8 | spare`: see [`HanoiSpace::renaming`].
const INSIDE: u32 = u32::MAX;

/// Each peg's new name.
type Renaming = [u8; MAX_PEGS];

/// The pegs of the lane discs or of the slot discs, smallest disc first, and then zeros.
type DiscPegs = [u8; 8];

/// The positions of the Tower of Hanoi, searched from a full tower on the first peg.
pub struct HanoiSpace {
    pub(super) pegs: usize,
    symmetry: bool,
    /// The pegs before this one are not spare.
    first_spare: u8,
    pub(super) lane_discs: usize,
    pub(super) slot_discs: usize,
    pub(super) key_discs: usize,
    pairs: Vec<(u8, u8)>,
    /// For each pair of pegs, the lanes that have no disc on either.
    clear_lanes: Vec<u64>,
    /// For each byte of a word and each value of it, the lanes that one move of a lane disc reaches.
    lane_moves: Box<[[u64; 256]; 8]>,
    lane_pegs: Vec<DiscPegs>,
    /// Slots that leave two pegs clear come first.
    slot_pegs: Vec<DiscPegs>,
    /// A code is the pegs of a few discs as a number in base `pegs`, smallest disc lowest. A lane is its own code.
    slot_of_code: Vec<u16>,
    /// The pegs in use, for those first slots. No other slot lets a key disc move.
    border: Vec<u16>,
    /// By slot and pair: the slot after a move between those pegs, or the same slot if both are clear.
    slot_moves: Vec<u16>,
}

/// The peg of each disc, smallest first.
fn digits(code: usize, pegs: usize, discs: usize) -> impl Iterator<Item = u8> {
    (0..discs).scan(code, move |rest, _| Some((std::mem::replace(rest, *rest / pegs) % pegs) as u8))
}

/// The code after the one legal move between two pegs, if either holds a disc.
fn moved(code: usize, pegs: usize, discs: usize, (a, b): (u8, u8)) -> Option<usize> {
    let (disc, peg) = digits(code, pegs, discs).enumerate().find(|&(_, peg)| peg == a || peg == b)?;
    let change = usize::from(b - a) * pegs.pow(disc as u32);
    Some(if peg == a { code + change } else { code - change })
}

fn peg_set(pegs: impl IntoIterator<Item = u8>) -> u16 {
    pegs.into_iter().fold(0, |set, peg| set | 1 << peg)
}

impl HanoiSpace {
    /// The puzzle with 3 to 16 pegs and up to 64 discs.
    ///
    /// # Errors
    /// [`Error::Input`] for other numbers.
    pub fn new(pegs: usize, discs: usize) -> Result<Self> {
        if !(3..=MAX_PEGS).contains(&pegs) {
            return Err(Error::input("pegs", format!("breadth-first search takes 3 to {MAX_PEGS} pegs, not {pegs}")));
        }
        if discs > MAX_DISCS {
            return Err(Error::input(
                "discs",
                format!("breadth-first search takes at most {MAX_DISCS} discs, not {discs}"),
            ));
        }
        Ok(Self::with_slots(pegs, discs, MAX_SLOTS))
    }

    pub(crate) fn with_slots(pegs: usize, discs: usize, max_slots: usize) -> Self {
        let lane_discs = discs.min(64usize.ilog(pegs) as usize);
        let slot_discs = (discs - lane_discs).min(max_slots.ilog(pegs) as usize);
        let pairs: Vec<(u8, u8)> = (0..pegs as u8).flat_map(|b| (0..b).map(move |a| (a, b))).collect();

        let mut clear_lanes = vec![0; pairs.len()];
        let mut lane_moves = Box::new([[0; 256]; 8]);
        for lane in 0..pegs.pow(lane_discs as u32) {
            for (&pair, clear) in pairs.iter().zip(&mut clear_lanes) {
                let Some(next) = moved(lane, pegs, lane_discs, pair) else {
                    *clear |= 1 << lane;
                    continue;
                };
                for byte in (0..256).filter(|byte| byte >> (lane % 8) & 1 == 1) {
                    lane_moves[lane / 8][byte] |= 1 << next;
                }
            }
        }

        let in_use = |code: usize| peg_set(digits(code, pegs, slot_discs));
        let (mut slot_codes, inland): (Vec<usize>, Vec<usize>) =
            (0..pegs.pow(slot_discs as u32)).partition(|&code| in_use(code).count_ones() as usize + 2 <= pegs);
        let border = slot_codes.iter().map(|&code| in_use(code)).collect();
        slot_codes.extend(inland);
        let mut slot_of_code = vec![0; slot_codes.len()];
        for (slot, &code) in slot_codes.iter().enumerate() {
            slot_of_code[code] = slot as u16;
        }
        let after = |code, pair| slot_of_code[moved(code, pegs, slot_discs, pair).unwrap_or(code)];
        let slot_moves = slot_codes.iter().flat_map(|&code| pairs.iter().map(move |&pair| after(code, pair))).collect();

        let disc_pegs =
            |code: usize| -> DiscPegs { std::array::from_fn(|disc| (code / pegs.pow(disc as u32) % pegs) as u8) };
        let key_discs = discs - lane_discs - slot_discs;
        Self {
            pegs,
            symmetry: true,
            first_spare: 1,
            lane_discs,
            slot_discs,
            key_discs,
            pairs,
            clear_lanes,
            lane_moves,
            lane_pegs: (0..64).map(disc_pegs).collect(),
            slot_pegs: slot_codes.iter().copied().map(disc_pegs).collect(),
            slot_of_code,
            border,
            slot_moves,
        }
    }

    /// Keeps every position instead of one of each symmetric family. The counts are the same.
    pub fn without_symmetry(self) -> Self {
        Self { symmetry: false, ..self }
    }

    /// Starts from every position that leaves the first two pegs empty.
    pub(crate) fn clearing_two_pegs(self) -> Self {
        Self { first_spare: 2, ..self }
    }

    /// Every kept key, in order.
    pub(super) fn keys(&self) -> Vec<Vec<u8>> {
        (0..self.key_discs).fold(vec![Vec::new()], |prefixes, _| {
            let mut longer = Vec::new();
            prefixes.iter().for_each(|prefix| self.split(prefix, &mut |key| longer.push(key.to_vec())));
            longer
        })
    }

    /// The peg of each slot disc, smallest first.
    #[inline(always)]
    pub(super) fn pegs_of_slot(&self, slot: u16) -> &[u8] {
        &self.slot_pegs[usize::from(slot)][..self.slot_discs]
    }

    /// Whether any of these states leaves the first peg and one other empty.
    pub(super) fn has_two_clear_pegs(&self, key: &[u8], slots: &[u16], words: &[u64]) -> bool {
        let in_use = peg_set(key.iter().copied());
        let mut pairs =
            self.pairs.iter().zip(&self.clear_lanes).filter(|&(&(a, b), _)| a == 0 && in_use & peg_set([a, b]) == 0);
        pairs.any(|(&(a, b), clear)| {
            let is_clear =
                |slot: u16| self.border.get(usize::from(slot)).is_some_and(|used| used & peg_set([a, b]) == 0);
            slots.iter().zip(words).any(|(&slot, word)| word & clear != 0 && is_clear(slot))
        })
    }

    /// Up to `limit` of the positions that a state stands for, each as the peg of every disc, smallest first.
    pub fn positions(&self, state: &State, limit: usize) -> Vec<Vec<u8>> {
        let mut position = self.lane_pegs[usize::from(state.lane)][..self.lane_discs].to_vec();
        position
            .extend(self.slot_pegs[usize::from(state.slot)][..self.slot_discs].iter().chain(state.key.iter().rev()));
        let renamed = |mut choice: usize| {
            let mut unused: Vec<u8> = (1..self.pegs as u8).collect();
            let mut names = vec![0];
            for _ in 0..self.last_named(&state.key) {
                let options = unused.len();
                names.push(unused.remove(choice % options));
                choice /= options;
            }
            names.extend(unused);
            position.iter().map(|&peg| names[usize::from(peg)]).collect()
        };
        (0..self.weight(&state.key).min(limit as u64) as usize).map(renamed).collect()
    }

    /// The last peg that is not interchangeable with the later ones in the block of a kept key.
    fn last_named(&self, key: &[u8]) -> usize {
        if self.symmetry { key.iter().copied().fold(self.first_spare - 1, u8::max).into() } else { 0 }
    }

    /// The renaming that turns `key` into a kept key.
    ///
    /// Pegs that it does not use may take the remaining names in any order. The source block is already
    /// symmetric in those it did not use either, so only a peg just `vacated` matters: it takes the
    /// `spare`-th remaining name. Also returns how many values of `spare` there are.
    fn renaming(&self, key: &[u8], vacated: u8, spare: usize) -> (Renaming, usize) {
        let mut names: Renaming = std::array::from_fn(|peg| peg as u8);
        if !self.symmetry {
            return (names, 1);
        }
        let (mut named, mut next) = (peg_set(0..self.first_spare), self.first_spare);
        for &peg in key {
            if named >> peg & 1 == 0 {
                named |= 1 << peg;
                names[usize::from(peg)] = next;
                next += 1;
                if usize::from(next) == self.pegs {
                    return (names, 1);
                }
            }
        }
        let unused = (1..self.pegs).filter(|peg| named >> peg & 1 == 0);
        for (peg, name) in unused.clone().zip(next..) {
            names[peg] = name;
        }
        if named >> vacated & 1 == 1 {
            return (names, 1);
        }
        names.swap(usize::from(vacated), unused.clone().nth(spare).unwrap_or(usize::from(vacated)));
        (names, unused.count())
    }

    /// Moves the smallest disc of `key` that stands on either peg. Returns the peg that it left.
    fn move_key_disc(key: &mut [u8], (a, b): (u8, u8)) -> Option<u8> {
        let peg = key.iter_mut().rfind(|peg| **peg == a || **peg == b)?;
        Some(std::mem::replace(peg, a + b - *peg))
    }

    /// `PAIRS` is the number of peg pairs where a fixed loop is worth having, and otherwise 0.
    fn move_small_discs<const PAIRS: usize>(&self, source: Source<'_>, target: &mut Target) {
        let pairs = if PAIRS == 0 { self.pairs.len() } else { PAIRS };
        let (slots, words) = source.words();
        let (clear_lanes, lane_moves) = (&self.clear_lanes[..pairs], &*self.lane_moves);
        for (&slot, &word) in slots.iter().zip(words.iter()) {
            let bytes = word.to_le_bytes().into_iter().zip(lane_moves);
            let reached = bytes.fold(0, |lanes, (byte, table)| lanes | table[usize::from(byte)]);
            // Where no slot disc can move, this adds states of the current layer, which the engine strikes out.
            let moves = self.slot_moves[usize::from(slot) * pairs..][..pairs].iter().zip(clear_lanes);
            target.add_all(moves.map(|(&next, clear)| (next, word & clear)));
            target.add(slot, reached);
        }
    }

    fn move_large_disc(&self, from: &[u8], edge: u32, source: Source<'_>, target: &mut Target) {
        let (slots, words) = source.words_below(self.border.len());
        let (pair, spare) = (edge as usize >> 8, edge as usize & 0xFF);
        let (a, b) = self.pairs[pair];
        let (both, clear) = (peg_set([a, b]), self.clear_lanes[pair]);
        let movable = slots
            .iter()
            .zip(words.iter())
            .map(|(&slot, &word)| (slot, if self.border[usize::from(slot)] & both == 0 { word & clear } else { 0 }));
        // On many pegs most blocks are sparse, and their small discs bar most moves.
        if movable.clone().all(|(_, word)| word == 0) {
            return;
        }
        let key = &mut [0; MAX_DISCS][..from.len()];
        key.copy_from_slice(from);
        let Some(vacated) = Self::move_key_disc(key, (a, b)) else { return };
        let (names, _) = self.renaming(key, vacated, spare);
        if names.is_sorted() {
            return target.add_all(movable);
        }
        let renamed =
            |pegs: &[u8]| pegs.iter().rfold(0, |code, &peg| code * self.pegs + usize::from(names[usize::from(peg)]));
        for (slot, mut word) in movable.filter(|&(_, word)| word != 0) {
            let slot = self.slot_of_code[renamed(&self.slot_pegs[usize::from(slot)][..self.slot_discs])];
            while word != 0 {
                target.add(slot, 1 << renamed(&self.lane_pegs[word.trailing_zeros() as usize][..self.lane_discs]));
                word &= word - 1;
            }
        }
    }
}

impl Space for HanoiSpace {
    fn shape(&self) -> Shape {
        let (pegs, discs) = (self.pegs, self.lane_discs + self.slot_discs + self.key_discs);
        let symmetry = if self.symmetry { "" } else { ", no symmetry" };
        Shape {
            name: format!("Hanoi, {pegs} pegs, {discs} discs{symmetry}"),
            key_len: self.key_discs,
            slots: self.slot_pegs.len(),
            // A disc alone on its peg has up to `pegs` destinations, each under up to `pegs` renamings.
            degree: 1 + self.pairs.len() + (pegs - 2) * (pegs - 1),
            bipartite: false,
            states: (pegs as u128).checked_pow(discs as u32),
        }
    }

    fn start(&self) -> State {
        let peg = if self.first_spare == 1 { 0 } else { self.first_spare };
        let code = |discs: usize| (0..discs).fold(0, |code, _| code * self.pegs + usize::from(peg));
        let (slot, lane) = (self.slot_of_code[code(self.slot_discs)], code(self.lane_discs) as u8);
        State { key: vec![peg; self.key_discs], slot, lane }
    }

    fn starts(&self, add: &mut dyn FnMut(&[u8], u16, u64)) {
        if self.first_spare == 1 {
            let State { key, slot, lane } = self.start();
            return add(&key, slot, 1 << lane);
        }
        let both = peg_set([0, 1]);
        for key in self.keys().iter().filter(|key| peg_set(key.iter().copied()) & both == 0) {
            let slots = (0..).zip(&self.border).filter(|&(_, in_use)| in_use & both == 0);
            slots.for_each(|(slot, _)| add(key, slot, self.clear_lanes[0]));
        }
    }

    fn neighbours(&self, prefix: &[u8], _wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        visit(prefix, INSIDE);
        // By symmetry, a move to the first unused peg stands for moves to all of them.
        let last_peg = if self.symmetry { self.last_named(prefix) + 1 } else { self.pegs };
        let key = &mut [0; MAX_DISCS][..prefix.len()];
        for (index, &pair) in self.pairs.iter().enumerate().take_while(|(_, pair)| usize::from(pair.1) <= last_peg) {
            key.copy_from_slice(prefix);
            let Some(vacated) = Self::move_key_disc(key, pair) else { continue };
            let (names, spares) = self.renaming(key, vacated, 0);
            key.iter_mut().for_each(|peg| *peg = names[usize::from(*peg)]);
            (0..spares).for_each(|spare| visit(key, (index << 8 | spare) as u32));
        }
    }

    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8])) {
        let pegs = if self.symmetry { self.pegs.min(self.last_named(prefix) + 2) } else { self.pegs };
        (0..pegs as u8).for_each(|peg| visit(&[prefix, &[peg]].concat()));
    }

    fn cross(&self, from: &[u8], _to: &[u8], edge: u32, source: Source<'_>, target: &mut Target) {
        match (edge, self.pegs) {
            (INSIDE, 3) => self.move_small_discs::<3>(source, target),
            (INSIDE, 4) => self.move_small_discs::<6>(source, target),
            (INSIDE, _) => self.move_small_discs::<0>(source, target),
            _ => self.move_large_disc(from, edge, source, target),
        }
    }

    fn weight(&self, key: &[u8]) -> u64 {
        (usize::from(self.first_spare)..=self.last_named(key)).map(|peg| (self.pegs - peg) as u64).product()
    }
}
