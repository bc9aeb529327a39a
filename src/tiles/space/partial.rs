//! A partial goal's puzzle as a [`Space`]. Tiles that the goal cannot tell apart are alike, and every board that meets it
//! has depth 0.
//!
//! One class fills the cells that the others leave. The cell of one single tile picks the lane, and the cells of one more
//! class the slot. The key is the blank's cell, and then each other class's cells in rising order.

use crate::{
    Board, Error, Metric, Move, Result,
    bfs::{Shape, Source, Space, State, Target},
    tiles::{
        ida::Numbering,
        partial::{BLANK, Classes, FREE},
        pdb::cells_of,
    },
};
use itertools::Itertools;
use std::{cmp::Reverse, ops::Range};

const MAX_SLOTS: u64 = 1 << 16;

pub(crate) struct PartialSpace {
    goal: Board,
    classes: Classes,
    metric: Metric,
    /// Each class of the key with its digits, the blank first.
    key: Vec<(u32, Range<usize>)>,
    slot_class: Option<u32>,
    lane_class: Option<u32>,
    filler: u32,
    slots: Numbering,
    /// The cells of each slot's tiles.
    slot_masks: Vec<u64>,
}

impl PartialSpace {
    pub(crate) fn new(goal: &Board, metric: Metric) -> Result<Self> {
        let (classes, size) = (Classes::new(goal), goal.size());
        if size.cells() > Numbering::MAX_CELLS {
            let most = Numbering::MAX_CELLS;
            return Err(Error::Limit(format!(
                "breadth-first search takes a partial goal of up to {most} cells, not {size}"
            )));
        }
        let tiles = |class: &u32| classes.homes[*class as usize].len();
        let mut left = classes.labelled().sorted_by_key(|class| Reverse(tiles(class))).collect_vec();
        let filler = if tiles(&FREE) > 0 { FREE } else { left.remove(0) };
        let lane_class = left.pop_if(|class| tiles(class) == 1);
        let numbering = |class: Option<u32>| Numbering::new(size.cells(), class.as_ref().map(tiles));
        let slot_class =
            left.iter().position(|&class| numbering(Some(class)).count() <= MAX_SLOTS).map(|at| left.remove(at));
        let digits = |end: &mut usize, class: u32| Some((class, std::mem::replace(end, *end + tiles(&class))..*end));
        let key = [(BLANK, 0..1)].into_iter().chain(left.into_iter().scan(1, digits)).collect();
        let slots = numbering(slot_class);
        let mask = |slot: usize| {
            let mut masks = [0];
            slots.placement(slot, &mut masks[..usize::from(slot_class.is_some())]);
            masks[0]
        };
        let slot_masks = (0..slots.count() as usize).map(mask).collect();
        Ok(Self { goal: goal.clone(), classes, metric, key, slot_class, lane_class, filler, slots, slot_masks })
    }

    /// The board of a state, with [`Board::ANY`] for each tile that the goal leaves free.
    pub(crate) fn board(&self, state: &State) -> Board {
        let mut tiles = vec![self.classes.label(self.filler); self.classes.size().cells()];
        let mut put =
            |class: u32, cell: usize| tiles[cell] = if class == BLANK { 0 } else { self.classes.label(class) };
        for (class, digits) in &self.key {
            state.key[digits.clone()].iter().for_each(|&cell| put(*class, cell.into()));
        }
        self.slot_class
            .iter()
            .for_each(|&class| cells_of(self.slot_masks[usize::from(state.slot)]).for_each(|cell| put(class, cell)));
        self.lane_class.iter().for_each(|&class| put(class, state.lane.into()));
        Board::with_labels(self.classes.size(), tiles).expect("a state has one blank")
    }

    /// The blank's cells after each step of the longest move in a direction.
    fn way(&self, blank: u8, step: Move) -> impl Iterator<Item = u8> {
        let (size, reach) = (self.classes.size(), if self.metric == Metric::MultiTile { usize::MAX } else { 1 });
        std::iter::successors(Some(blank.into()), move |&cell| size.step(cell, step))
            .skip(1)
            .take(reach)
            .map(|cell| cell as u8)
    }

    /// The goal, with the blank on each cell that it may end on.
    fn goals(&self) -> Vec<State> {
        let homes =
            |class: Option<u32>| class.into_iter().flat_map(|class| &self.classes.homes[class as usize]).copied();
        let slot = self.slots.number([homes(self.slot_class).map(|cell| 1 << cell).sum()]) as u16;
        let with_blank_on = |&blank: &usize| {
            let key = [blank].into_iter().chain(self.key[1..].iter().flat_map(|(class, _)| homes(Some(*class))));
            State { key: key.map(|cell| cell as u8).collect(), slot, lane: homes(self.lane_class).sum::<usize>() as u8 }
        };
        self.classes.blank_homes().iter().map(with_blank_on).collect()
    }

    /// The number of boards, where two tiles are alike and so every arrangement can be reached.
    fn arrangements(&self) -> Option<u128> {
        let size = self.classes.size();
        let labelled = self.classes.labelled().map(|class| self.classes.homes[class as usize].len()).collect_vec();
        let has_twins = labelled.iter().any(|&tiles| tiles > 1) || labelled.iter().sum::<usize>() + 2 < size.cells();
        let mut left = size.cells();
        let ways = |count: u128, tiles: usize| {
            left -= tiles;
            count.checked_mul(Numbering::new(left + tiles, [tiles]).count().into())
        };
        [1].into_iter().chain(labelled).try_fold(1, ways).filter(|_| has_twins && size.width().min(size.height()) > 1)
    }
}

impl Space for PartialSpace {
    fn shape(&self) -> Shape {
        let size = self.classes.size();
        Shape {
            name: format!("{size}, {}, partial goal {}", self.metric.name(), self.goal),
            key_len: self.key[self.key.len() - 1].1.end,
            slots: self.slot_masks.len(),
            degree: if self.metric == Metric::MultiTile { size.width() + size.height() } else { 4 },
            bipartite: self.metric == Metric::SingleTile && self.classes.blank_home().is_some(),
            states: self.arrangements(),
        }
    }

    fn start(&self) -> State {
        self.goals().swap_remove(0)
    }

    fn starts(&self, add: &mut dyn FnMut(&[u8], u16, u64)) {
        self.goals().iter().for_each(|goal| add(&goal.key, goal.slot, 1 << goal.lane));
    }

    fn neighbours(&self, prefix: &[u8], _wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        let moved = &mut [0; Numbering::MAX_CELLS][..prefix.len()];
        for step in Move::ALL {
            moved.copy_from_slice(prefix);
            for cell in self.way(prefix[0], step) {
                if let Some(digit) = moved.iter().position(|&other| other == cell) {
                    moved[digit] = moved[0];
                    let (_, digits) =
                        self.key.iter().find(|(_, digits)| digits.contains(&digit)).expect("it has a class");
                    moved[digits.clone()].sort_unstable();
                }
                moved[0] = cell;
                visit(moved, step as u32);
            }
        }
    }

    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8])) {
        let tiles =
            self.key.iter().find(|(_, digits)| digits.start == prefix.len()).map_or(0, |(_, digits)| digits.len());
        let free = (0..self.classes.size().cells() as u8).filter(|cell| !prefix.contains(cell));
        free.combinations(tiles).for_each(|cells| visit(&[prefix, &cells].concat()));
    }

    fn cross(&self, from: &[u8], to: &[u8], edge: u32, source: Source<'_>, target: &mut Target) {
        let ((slots, words), mut blank) = (source.words(), from[0]);
        for cell in self.way(from[0], Move::ALL[edge as usize]) {
            let both = 1 << cell | 1 << blank;
            for (slot, word) in slots.iter_mut().zip(words.iter_mut()) {
                let mask = self.slot_masks[usize::from(*slot)];
                if mask >> cell & 1 == 1 {
                    *slot = self.slots.number([mask ^ both]) as u16;
                } else if self.lane_class.is_some() {
                    *word ^= (*word >> cell & 1) * both;
                }
            }
            if cell == to[0] {
                break;
            }
            blank = cell;
        }
        target.add_all(slots.iter().copied().zip(words.iter().copied()));
    }
}
