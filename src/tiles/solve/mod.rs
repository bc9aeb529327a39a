//! Optimal solutions: chooses tables, runs the search, and returns a typed answer.

mod answer;
mod case;
#[cfg(test)]
mod fewest_tests;
mod guides;
pub(crate) mod journal;
mod ladder;
mod settings;
mod slide_ladder;
mod solver;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Status};
pub(crate) use case::{Case, Keeper, Limits, Question};
pub(crate) use ladder::{automaton_for, best_plan, engine_for, user_plan};
pub(crate) use settings::{Heuristic, Settings};
pub use solver::Solver;
