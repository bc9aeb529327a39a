//! Optimal solutions: chooses tables, runs the search, and returns a typed answer.

mod answer;
mod case;
pub(crate) mod journal;
mod ladder;
mod solver;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Status};
pub(crate) use case::{Case, Keeper, Terms};
pub(crate) use ladder::{Heuristic, Settings, automaton_for, best_plan, engine_for, user_plan};
pub use solver::Solver;
