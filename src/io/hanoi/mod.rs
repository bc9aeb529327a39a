//! Tower of Hanoi positions and moves as text.

mod end;
mod line;
mod moves;
mod position;
mod replay;
mod write;

pub use end::HanoiEnd;
pub(crate) use position::{is_position, parse_peg, parse_position};
pub(super) use replay::Replay;
pub use write::HanoiStyle;
