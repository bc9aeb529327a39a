//! The native half of the Python package. `python/optile` holds the other half: the signatures, the checks of shapes,
//! and the classes of the results. Results cross over as arrays, or as the JSON that the command line prints.

mod boards;
mod error;
mod keywords;
mod learning;
mod process;
mod proofs;
mod run;
mod solve;
mod tables;
mod text;

use pyo3::prelude::*;

#[pymodule]
mod _optile {
    #[pymodule_export]
    use crate::{
        boards::{random, read_board, read_boards},
        learning::{children, estimate, overestimates, search},
        process::{build, unload_tables},
        proofs::{bfs, check, diameter, hanoi, steiner},
        solve::{devices, hint, solve, solve_many},
        tables::{build_tables, cached_tables},
        text::{render, verify},
    };
}
