//! The search for any shortest solution, in single-tile moves. docs/search.md gives the method and its gains.
//!
//! It saves on the default search in two ways. [Beams](beam) and [dives](dive) look for a solution before each iteration, so that the
//! last and largest seldom has to be run. And each board is searched [backward] if that is the smaller tree.
//!
//! Every choice follows from the board, the tables and the finished iterations, never from a clock or a race. So
//! neither the number of threads nor a stop changes the answer.

mod backward;
mod beam;
mod dive;
mod quick;
mod side;
mod split;
#[cfg(test)]
mod tests;

pub(crate) use quick::quick_iterations;
pub(crate) use split::split_iteration;
