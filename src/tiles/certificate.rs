//! A certificate of one board's answer, for [`Checker`](crate::check::Checker): what `optile solve --certificate` writes.
//!
//! ```
//! use optile::{Board, Metric, Solver, check::Checker, tiles::certificate::BoardCertificate};
//!
//! # let cache = tempfile::tempdir().unwrap();
//! let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
//! let goal = Board::blank_last(board.size());
//! let mut solver = Solver::new(&goal);
//! # let mut solver = solver.cache_dir(cache.path());
//! let certificate = BoardCertificate::new(&board, &goal, Metric::SingleTile, &solver.solve(&board)?)?;
//! assert!(Checker::default().text(&certificate.to_string())?.is_proof());
//! # Ok::<(), optile::Error>(())
//! ```

use crate::{Answer, Board, Error, Metric, Result, Size, runtime::write_atomic};
use itertools::Itertools;
use serde::Serialize;
use std::{fmt, path::Path};

const VERSION: u32 = 1;
/// The checker's limit.
const MAX_CELLS: usize = 256;

/// An answer's moves and lower bound. It prints as the JSON of docs/certificates.md.
///
/// It holds no search: the checker proves the bound again with its own, which takes longer than the solver did.
#[derive(Clone, Debug, Serialize)]
pub struct BoardCertificate {
    kind: &'static str,
    version: u32,
    width: usize,
    height: usize,
    tiles: Vec<Option<u32>>,
    goal: Vec<Option<u32>>,
    metric: &'static str,
    solvable: bool,
    lower_bound: u64,
    upper_bound: Option<usize>,
    blank_moves: Option<String>,
}

impl BoardCertificate {
    /// Refuses a size that can have no certificate, so that a caller need not search first.
    ///
    /// # Errors
    /// [`Error::Limit`] past 256 cells.
    pub fn check_size(size: Size) -> Result<()> {
        if size.cells() > MAX_CELLS {
            return Err(Error::Limit(format!("a certificate takes a board of at most {MAX_CELLS} cells, not {size}")));
        }
        Ok(())
    }

    /// Claims what the answer does: an optimum, bounds, or that there is no solution.
    ///
    /// # Errors
    /// As [`BoardCertificate::check_size`], and [`Error::Input`] if the goal has another size or labels that the board lacks.
    pub fn new(board: &Board, goal: &Board, metric: Metric, answer: &Answer) -> Result<Self> {
        let size = board.size();
        Self::check_size(size)?;
        if goal.size() != size {
            return Err(Error::input("the goal", format!("it is {}, and the board is {size}", goal.size())));
        }
        board.check_goal(goal)?;
        let labels =
            |board: &Board| board.tiles().iter().map(|&label| (label != Board::ANY).then_some(label)).collect();
        Ok(Self {
            kind: if goal.is_permutation() { "board" } else { "partial-goal" },
            version: VERSION,
            width: size.width(),
            height: size.height(),
            tiles: labels(&board.seen_by(goal)),
            goal: labels(goal),
            metric: metric.name(),
            solvable: board.can_reach(goal),
            lower_bound: answer.lower_bound,
            upper_bound: answer.moves.as_ref().map(|moves| metric.length(moves)),
            blank_moves: answer.moves.as_ref().map(|moves| moves.iter().map(|step| step.letter()).collect()),
        })
    }

    /// Writes one certificate, or several as a list. It writes the whole file, or leaves the old one.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn write(certificates: &[Self], path: impl AsRef<Path>) -> Result<()> {
        write_atomic(path.as_ref(), |file| match certificates {
            [one] => writeln!(file, "{one}"),
            all => writeln!(
                file,
                "{{\"kind\":\"boards\",\"version\":{VERSION},\"boards\":[\n{}\n]}}",
                all.iter().format(",\n")
            ),
        })
    }
}

impl fmt::Display for BoardCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
