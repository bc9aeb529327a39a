//! Optimal solutions: a [`Solver`] chooses tables, runs the search, and returns an [`Answer`] for each board.

mod answer;
#[cfg(test)]
mod any_tests;
mod candidates;
#[cfg(test)]
mod fewest_tests;
mod folder;
mod instance;
pub(crate) mod journal;
mod search;
mod selector;
mod settings;
mod solver;
#[cfg(test)]
mod solver_tests;
#[cfg(test)]
mod tests;

pub use answer::{AllSolutions, Answer, Iteration, Status};
pub(crate) use candidates::{Evaluator, best_plan, engine_for, ensure_automata, evaluator_for, user_plan};
pub(crate) use folder::Recorder;
pub(crate) use instance::{Instance, KnownFamilies, Recognise};
pub use settings::Heuristic;
pub(crate) use settings::{BASE_BYTES, Limits, Question, Settings};
pub use solver::Solver;
