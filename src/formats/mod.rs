//! Reading and writing boards, moves, points and results.

pub(crate) mod hanoi;
pub(crate) mod points;
pub(crate) mod text;
pub(crate) mod units;
