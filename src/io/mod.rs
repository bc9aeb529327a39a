//! Reading and writing boards, moves, points and results. `docs/input.md` lists the forms that are read.
//!
//! Every reader takes a [`Source`]: a file, standard input, or the text itself.
//!
//! ```
//! use optile::Metric;
//! use optile::io::{AttemptReader, BoardReader, Goal, Source};
//!
//! let list = Source::text("id,board,goal\nmine,1 2 3/0 5 6/4 7 8,first");
//! let listed = BoardReader::new().read_one(&list)?;
//! assert_eq!((listed.id.as_deref(), listed.goal), (Some("mine"), Some(Goal::First)));
//!
//! let attempt = AttemptReader::new().read(&Source::text("123056478"), Some(&Source::text("U L2")))?;
//! assert!(attempt.verify(Metric::SingleTile).is_valid());
//! # Ok::<(), optile::Error>(())
//! ```

mod attempt;
pub(crate) mod board;

mod feed;
pub(crate) mod hanoi;
mod json;
pub(crate) mod moves;
pub mod partitions;
pub(crate) mod points;
pub mod render;
pub(crate) mod results;
pub mod sheet;
mod source;
mod table;
pub(crate) mod text;
mod tokens;
mod walk;

pub use attempt::{Attempt, AttemptReader, HanoiAttempt, HanoiVerdict, TileAttempt, TileVerdict, Verdict};
pub use board::{BoardReader, Goal, Layout, ListedBoard, ListedBoards};
pub use hanoi::{HanoiEnd, HanoiStyle};
pub use points::PointList;
pub use source::Source;
pub use text::is_awaiting_input;
pub use walk::read_walk;
