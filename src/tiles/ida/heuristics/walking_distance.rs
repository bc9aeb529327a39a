//! Takahashi's walking distance: the vertical moves needed when tiles are told apart only by their goal
//! row and may stand anywhere in a row, plus the same for columns.

use super::heuristic::Heuristic;
use crate::Size;
use hashbrown::HashMap;

const MOST_LINES: usize = 6;
/// The most that a state takes while the tables are built, with the room that growing collections leave.
const STATE_BYTES: u64 = 300;

/// For each line, how many of its tiles belong in each line.
type LineCounts = [[u8; MOST_LINES]; MOST_LINES];

/// The relaxed puzzle along one axis, solved completely.
struct Axis {
    /// The line of each cell.
    line_of: Vec<usize>,
    numbers: HashMap<LineCounts, u32>,
    distances: Vec<u8>,
    /// For each state, the states after a tile of each goal line enters the blank's line from before or after it.
    next: Vec<[[u32; MOST_LINES]; 2]>,
}

impl Axis {
    /// `None` if it has more than `most_states`.
    fn new(line_of: Vec<usize>, home: usize, most_states: u64) -> Option<Self> {
        let mut axis = Self { line_of, numbers: HashMap::new(), distances: vec![0], next: Vec::new() };
        let goal = axis.counts(&(0..axis.line_of.len() as u32).collect::<Vec<_>>(), home);
        axis.numbers.insert(goal, 0);
        let mut queue = vec![(goal, axis.line_of[home])];
        while let Some(&(counts, blank)) = queue.get(axis.next.len()) {
            let mut next = [[0; MOST_LINES]; 2];
            for (side, from) in [blank.wrapping_sub(1), blank + 1].into_iter().enumerate() {
                for group in (0..MOST_LINES).filter(|&group| counts.get(from).is_some_and(|line| line[group] > 0)) {
                    let mut after = counts;
                    after[from][group] -= 1;
                    after[blank][group] += 1;
                    next[side][group] = *axis.numbers.entry(after).or_insert_with(|| {
                        axis.distances.push(axis.distances[axis.next.len()] + 1);
                        queue.push((after, from));
                        queue.len() as u32 - 1
                    });
                }
            }
            axis.next.push(next);
            if queue.len() as u64 > most_states {
                return None;
            }
        }
        Some(axis)
    }

    fn counts(&self, labels: &[u32], home: usize) -> LineCounts {
        let mut counts = LineCounts::default();
        for (cell, &label) in labels.iter().enumerate().filter(|&(_, &label)| label as usize != home) {
            counts[self.line_of[cell]][self.line_of[label as usize]] += 1;
        }
        counts
    }
}

pub(crate) struct WalkingDistance {
    home: usize,
    axes: [Axis; 2],
}

impl WalkingDistance {
    /// Larger boards have too many states.
    pub(crate) fn fits(size: Size) -> bool {
        size.cells() <= 16 && size.width().max(size.height()) <= MOST_LINES
    }

    /// `None` if its tables would take more than `memory` bytes.
    pub(crate) fn new(size: Size, home: usize, memory: u64) -> Option<Self> {
        let (columns, rows) = (0..size.cells()).map(|cell| size.xy(cell)).unzip();
        let across = Axis::new(columns, home, memory / STATE_BYTES)?;
        let down = Axis::new(rows, home, memory / STATE_BYTES - across.next.len() as u64)?;
        Some(Self { home, axes: [across, down] })
    }
}

impl Heuristic for WalkingDistance {
    type State = [u32; 2];

    fn start(&self, labels: &[u32]) -> [u32; 2] {
        self.axes.each_ref().map(|axis| axis.numbers[&axis.counts(labels, self.home)])
    }

    #[inline(always)]
    fn after(&self, state: &[u32; 2], labels: &[u32], from: usize, to: usize) -> [u32; 2] {
        let along = usize::from(self.axes[0].line_of[from] == self.axes[0].line_of[to]);
        let (axis, mut state) = (&self.axes[along], *state);
        state[along] = axis.next[state[along] as usize][usize::from(from > to)][axis.line_of[labels[to] as usize]];
        state
    }

    #[inline(always)]
    fn value(&self, state: &[u32; 2]) -> u32 {
        u32::from(self.axes[0].distances[state[0] as usize]) + u32::from(self.axes[1].distances[state[1] as usize])
    }
}
