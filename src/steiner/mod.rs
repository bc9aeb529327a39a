//! The reduction from rectilinear Steiner trees to sliding tiles, and the exact optima of its outputs.
//!
//! Here y points up, as in the reduction's paper. `docs/steiner-proof.md` proves the bounds.
//!
//! ```
//! use optile::Control;
//! use optile::steiner::{Instance, PointSet, certify, shortest_tree};
//!
//! let (memory, control) = (1 << 30, Control::default());
//! let points = PointSet::from_pairs(&[(1, 1), (3, 1), (2, 2)])?;
//! let tree = shortest_tree(&points, memory, &control)?;
//! let instance = Instance::new(points, tree.length())?;
//! let certificate = certify(&instance, &tree, memory, &control)?;
//! assert_eq!((certificate.upper_bound, certificate.exact, certificate.k), (340, true, 378));
//! # Ok::<(), optile::Error>(())
//! ```

mod certify;
mod extract;
mod grid;
mod plan;
mod points;
mod recognise;
mod reduction;
mod search;
mod tour;
mod tree;
mod walk;

pub use certify::{Argument, Certificate, MAX_CERTIFIED_POINTS, MAX_EXACT_POINTS, certify, certify_interval};
pub use extract::{Extraction, extract_tree};
pub use points::{MAX_COORDINATE, MAX_POINTS, Point, PointSet};
pub(crate) use recognise::recognise;
pub use reduction::{Gadget, Instance, MAX_FULL_SIDE, MAX_MOVES};
pub use search::{ShortestTree, shortest_tree};
pub use tour::paper_solution;
pub(crate) use tour::paper_solution_in_parts;
pub use tree::Tree;
pub use walk::Walk;
