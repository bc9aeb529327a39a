//! Pictures of the Steiner reduction: a still one in SVG, and a page that plays it.
//!
//! ```
//! use optile::{io::render::steiner::Drawing, steiner::{PointSet, Solver}};
//!
//! let certified = Solver::new(PointSet::from_pairs(&[(1, 1), (3, 1), (2, 2)])?).certify()?;
//! assert!(Drawing::from(&certified).svg().contains("exactly 340 moves"));
//! # Ok::<(), optile::Error>(())
//! ```

mod picture;
mod player;
mod scene;

use crate::steiner::{Certified, Played, TreeAnswer};
use scene::Scene;

/// The points and their tree, as an SVG.
pub fn tree_svg(answer: &TreeAnswer) -> String {
    picture::tree(&answer.points, &answer.tree)
}

/// A walk of the hole on one of the reduction's boards, with its tree.
#[derive(Clone, Debug)]
pub struct Drawing<'a>(Scene<'a>);

impl Drawing<'_> {
    /// The tree and the walk, beside a close-up of the first gadget.
    pub fn svg(&self) -> String {
        picture::solution(&self.0)
    }

    /// A page that needs no other file. It plays the reduction, from the points to the verdict.
    pub fn html(&self) -> String {
        player::page(&self.0)
    }
}

impl<'a> From<&'a Certified> for Drawing<'a> {
    fn from(certified: &'a Certified) -> Self {
        let Certified { instance, certificate, section_5, .. } = certified;
        Self(Scene {
            instance,
            tree: &section_5.tree,
            steiner_length: certificate.steiner_length,
            walk: &certificate.blank_moves,
            solves: true,
            lower_bound: certificate.lower_bound,
            caption: certified.summary(),
        })
    }
}

impl<'a> From<&'a Played> for Drawing<'a> {
    fn from(played: &'a Played) -> Self {
        let Played { instance, steiner_length, section_5, .. } = played;
        Self(Scene {
            instance,
            tree: section_5.as_ref().map_or(&played.shortest_tree, |found| &found.tree),
            steiner_length: *steiner_length,
            walk: &played.blank_moves,
            solves: section_5.is_some(),
            lower_bound: instance.counting_bound(*steiner_length),
            caption: played.summary(),
        })
    }
}
