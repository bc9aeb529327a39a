//! The smallest sites of Lemma 5 in docs/steiner-proof.md, for one gadget with A at (0, 0).

use super::{
    Cell,
    lines::{Lines, NEVER, join, splits, subsets},
};
use std::{collections::HashMap, rc::Rc};

pub(super) const A: Cell = (0, 0);
pub(super) const B: Cell = (1, 0);
pub(super) const C: Cell = (0, 1);
pub(super) const X: Cell = (1, 1);

/// Builds sites from paths. A count is of the cells added, so a site has at most that many.
pub(super) struct Sites {
    lines: Lines,
    /// The vertices A, B and C.
    gadget: [usize; 3],
    /// By exits, then vertex: how many more cells join it to all of them.
    trees: HashMap<Vec<Cell>, Rc<[i32]>>,
    /// By exits, then entry: the size of a site that holds them.
    sites: HashMap<Vec<Cell>, Rc<[i32]>>,
}

/// The cells at the places that `set` marks.
fn pick(cells: &[Cell], set: usize) -> Vec<Cell> {
    (0..cells.len()).filter(|place| set >> place & 1 == 1).map(|place| cells[place]).collect()
}

impl Sites {
    /// For sites in the box around the gadget's window and `cells`. Sizes are least if no row or column of it is left out.
    pub(super) fn around(cells: &[Cell]) -> Self {
        let lines = Lines::through(&[cells, &[(-1, -1), A, X, (2, 2)]].concat());
        Self { gadget: [A, B, C].map(|cell| lines.vertex(cell)), lines, trees: HashMap::new(), sites: HashMap::new() }
    }

    /// The size of a site for `entry` that holds `exits`.
    pub(super) fn size(&mut self, entry: Cell, exits: &[Cell]) -> i32 {
        self.site(exits)[self.lines.vertex(entry)]
    }

    fn tree(&mut self, exits: &[Cell]) -> Rc<[i32]> {
        if !self.trees.contains_key(exits) {
            let mut cost = vec![if exits.is_empty() { 0 } else { NEVER }; self.lines.cells.len()];
            if let [exit] = *exits {
                cost[self.lines.vertex(exit)] = 0;
            }
            for (part, rest) in splits((1 << exits.len()) - 1) {
                join(&mut cost, &self.tree(&pick(exits, part)), &self.tree(&pick(exits, rest)));
            }
            self.lines.spread(&mut cost, 1, &[]);
            self.trees.insert(exits.to_vec(), cost.into());
        }
        self.trees[exits].clone()
    }

    fn site(&mut self, exits: &[Cell]) -> Rc<[i32]> {
        if !self.sites.contains_key(exits) {
            let all = (1 << exits.len()) - 1;
            let trees: Vec<_> = (0..=all).map(|set| self.tree(&pick(exits, set))).collect();
            let (mut cost, [a, b, c]) = (vec![NEVER; self.lines.cells.len()], self.gadget);
            // The square's four cells, with the exits shared among trees from A, B and C.
            let shares = subsets(all).flat_map(|one| subsets(all - one).map(move |other| (one, other)));
            let forests = shares.map(|(one, other)| trees[one][a] + trees[other][b] + trees[all - one - other][c]);
            cost[self.lines.vertex(X)] = 4 + forests.fold(NEVER, i32::min);
            // Or some of them hang from the way in.
            for (branch, tree) in trees.iter().enumerate().skip(1) {
                join(&mut cost, tree, &self.site(&pick(exits, all - branch)));
            }
            self.lines.spread(&mut cost, 1, &self.gadget);
            self.sites.insert(exits.to_vec(), cost.into());
        }
        self.sites[exits].clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simple_sites_have_their_known_sizes() {
        let mut sites = Sites::around(&[(0, -2)]);
        assert_eq!(sites.size(X, &[]), 4);
        // From the left of A, the path goes round the top: five cells before X.
        assert_eq!(sites.size((-1, 0), &[]), 9);
        // An exit below A hangs from A itself.
        assert_eq!(sites.size(X, &[(0, -2)]), 6);
    }
}
