//! The boards that a guided search has seen, each with its value and the shortest way found to it.

use crate::{Board, Control, Error, Move, Result, Size, runtime::units::show_bytes};
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

/// The most boards in one call of the caller's function, so that a wide beam still looks at its limits.
const BOARDS_PER_CALL: usize = 1 << 16;
/// What a node takes beside its tiles: itself, its place in the hash table and its place in the open list.
const NODE_BYTES: u64 = 64;

pub(super) type Evaluate<'a> = dyn FnMut(&[u8]) -> Result<Vec<f64>> + 'a;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The node before it and the move from there. The start has none.
    parent: Option<(u32, Move)>,
    blank: u8,
    /// The moves from the start.
    pub depth: u32,
    pub value: f64,
}

/// Nodes are numbered as they are first seen, from 0 for the start.
pub(super) struct Graph<'a> {
    size: Size,
    goal_tiles: Vec<u8>,
    /// The nodes' boards, end to end.
    tiles: Vec<u8>,
    pub nodes: Vec<Node>,
    numbers: HashTable<u32>,
    /// The goal's node, once it has been seen.
    pub goal: Option<u32>,
    pub expanded: u64,
    /// The nodes before this one have their values.
    evaluated: usize,
    memory: u64,
    control: &'a Control,
}

impl<'a> Graph<'a> {
    /// The boards have one size, of at most 256 cells.
    pub(super) fn new(start: &Board, goal: &Board, memory: u64, control: &'a Control) -> Self {
        let bytes = |board: &Board| board.tiles().iter().map(|&tile| tile as u8).collect::<Vec<_>>();
        let (tiles, mut numbers) = (bytes(start), HashTable::new());
        numbers.insert_unique(xxh3_64(&tiles), 0, |_| xxh3_64(&tiles));
        Self {
            size: start.size(),
            goal_tiles: bytes(goal),
            tiles,
            nodes: vec![Node { parent: None, blank: start.blank() as u8, depth: 0, value: 0.0 }],
            numbers,
            goal: (start == goal).then_some(0),
            expanded: 0,
            // The start is expanded whatever its value.
            evaluated: 1,
            memory,
            control,
        }
    }

    /// Expands these nodes. Gives the children that are new or were reached by a shorter way, with their values set.
    pub(super) fn expand(&mut self, parents: &[u32], evaluate: &mut Evaluate) -> Result<Vec<u32>> {
        let mut children = Vec::new();
        for parents in parents.chunks(BOARDS_PER_CALL / Move::ALL.len()) {
            self.control.check()?;
            self.make_sure_of_room(Move::ALL.len() * parents.len())?;
            for (&parent, step) in itertools::iproduct!(parents, Move::ALL) {
                children.extend(self.child(parent, step));
            }
            self.expanded += parents.len() as u64;
            self.evaluate_new(evaluate)?;
        }
        children.sort_unstable();
        children.dedup();
        Ok(children)
    }

    fn make_sure_of_room(&self, more: usize) -> Result<()> {
        // A vector that grows takes twice what it holds.
        let most = (self.memory / (2 * (NODE_BYTES + self.size.cells() as u64))).min(u32::MAX.into());
        if (self.nodes.len() + more) as u64 <= most {
            return Ok(());
        }
        let (count, memory) = (self.nodes.len(), show_bytes(self.memory));
        Err(Error::Limit(format!("the search is not over after {count} boards, and option `memory` is {memory}")))
    }

    fn child(&mut self, parent: u32, step: Move) -> Option<u32> {
        let (cells, from) = (self.size.cells(), self.nodes[parent as usize]);
        let (blank, first) = (self.size.step(from.blank.into(), step)?, self.tiles.len());
        self.tiles.extend_from_within(parent as usize * cells..(parent as usize + 1) * cells);
        self.tiles.swap(first + usize::from(from.blank), first + blank);
        let child = Node { parent: Some((parent, step)), blank: blank as u8, depth: from.depth + 1, value: 0.0 };

        let (tiles, number) = (&self.tiles, self.nodes.len() as u32);
        let board = |number: u32| &tiles[number as usize * cells..][..cells];
        let hash = xxh3_64(board(number));
        if let Some(&known) = self.numbers.find(hash, |&known| board(known) == board(number)) {
            self.tiles.truncate(first);
            let node = &mut self.nodes[known as usize];
            if node.depth <= child.depth {
                return None;
            }
            *node = Node { value: node.value, ..child };
            return Some(known);
        }
        self.numbers.insert_unique(hash, number, |&known| xxh3_64(board(known)));
        self.nodes.push(child);
        if board(number) == self.goal_tiles {
            self.goal = Some(number);
        }
        Some(number)
    }

    fn evaluate_new(&mut self, evaluate: &mut Evaluate) -> Result<()> {
        let new = &mut self.nodes[self.evaluated..];
        if new.is_empty() {
            return Ok(());
        }
        self.control.add_nodes(new.len() as u64);
        let values = evaluate(&self.tiles[self.evaluated * self.size.cells()..])?;
        if values.len() != new.len() {
            let cause = format!("it gave {} values for {} boards", values.len(), new.len());
            return Err(Error::input("the heuristic", cause));
        }
        if values.iter().any(|value| value.is_nan()) {
            return Err(Error::input("the heuristic", "one of its values is NaN"));
        }
        new.iter_mut().zip(values).for_each(|(node, value)| node.value = value);
        self.evaluated = self.nodes.len();
        Ok(())
    }

    /// The shortest way found to the goal.
    pub(super) fn solution(&self) -> Option<Vec<Move>> {
        let parent = |node: u32| self.nodes[node as usize].parent;
        let back = std::iter::successors(parent(self.goal?), |&(node, _)| parent(node));
        let mut moves: Vec<Move> = back.map(|(_, step)| step).collect();
        moves.reverse();
        Some(moves)
    }
}
