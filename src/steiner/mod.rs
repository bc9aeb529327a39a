//! The reduction from rectilinear Steiner trees to sliding tiles, and the exact optima of its outputs.
//!
//! Here y points up, as in the reduction's paper. `docs/steiner-proof.md` proves the bounds.
//!
//! ```
//! use optile::steiner::{PointSet, Solver};
//!
//! let solver = Solver::new(PointSet::from_pairs(&[(1, 1), (3, 1), (2, 2)])?);
//! assert_eq!(solver.solve()?.steiner_length, 3);
//!
//! let certificate = solver.certify()?.certificate;
//! assert_eq!((certificate.upper_bound, certificate.exact, certificate.k), (340, true, 378));
//! assert_eq!(solver.length(2).certify()?.certificate.within_k, Some(false));
//! # Ok::<(), optile::Error>(())
//! ```
//!
//! [`Solver`] has a method for each `optile steiner` command. The functions beside it are its single steps.

mod answers;
mod arborescence;
mod bounds;
mod certify;
mod extract;
mod grid;
mod known_family;
mod model;
mod plan;
mod points;
mod recognise;
mod reduction;
mod search;
mod solver;
mod tour;
mod tree;
mod walk;

pub use answers::{Certified, Played, Reduced, SectionFive, TreeAnswer};
pub use bounds::Argument;
pub use certify::{Certificate, MAX_CERTIFIED_POINTS, MAX_EXACT_POINTS, certify, certify_interval};
pub use extract::{Extraction, extract_tree};
pub use points::{MAX_COORDINATE, MAX_POINTS, Point, PointSet};
pub use reduction::{Gadget, Instance, MAX_FULL_SIDE, MAX_MOVES};
pub use search::{ShortestTree, shortest_tree};
pub use solver::Solver;
pub use tour::paper_solution;
pub(crate) use tour::paper_solution_in_parts;
pub use tree::Tree;
pub use walk::Walk;
