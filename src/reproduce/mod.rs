//! Recomputes the claimed bounds and figures of the source papers, and reports on each.
//!
//! ```
//! use optile::reproduce::{Outcome, Reproduction};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let report = Reproduction::new(folder.path()).only(["bounds"]).claim("bounds.constructive", "2").run(|_| {})?;
//! let failed: Vec<_> = report.lines().filter(|line| line.outcome == Outcome::Fail).collect();
//! assert_eq!((failed.len(), failed[0].id.as_str()), (1, "bounds.constructive"));
//! assert!(report.page.exists());
//! # Ok::<(), optile::Error>(())
//! ```

mod bounds;
mod claim;
mod diameters;
mod group;
mod hanoi;
mod page;
mod reduction;
mod report;

pub use claim::{Line, Outcome, Relation};
pub use report::{Report, Section};

use crate::{Control, Error, Result, runtime::system};
use group::{Bench, Findings, GROUPS, Group};
use itertools::Itertools;
use std::{fs, path::PathBuf};

/// The names of the groups of claims, the quickest first.
pub fn groups() -> impl Iterator<Item = &'static str> {
    GROUPS.iter().map(|group| group.name)
}

/// A run over some groups of claims, which leaves a report in a folder.
#[derive(Clone, Debug)]
pub struct Reproduction {
    dir: PathBuf,
    full: bool,
    only: Vec<String>,
    claims: Vec<(String, String)>,
    memory: u64,
    control: Control,
}

impl Reproduction {
    /// Every group but the 4x4 diameter. `dir` takes the report, the plots, the certificates and unfinished work.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        let (memory, control) = (system::default_memory(), Control::default());
        Self { dir: dir.into(), full: false, only: Vec::new(), claims: Vec::new(), memory, control }
    }

    /// Adds the whole proof of the 4x4 diameter. A later run in the same folder resumes it.
    #[must_use]
    pub fn full(self, full: bool) -> Self {
        Self { full, ..self }
    }

    /// Runs only these [`groups`]. An empty list restores the default.
    #[must_use]
    pub fn only(self, groups: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { only: groups.into_iter().map(Into::into).collect(), ..self }
    }

    /// Tests `value` in place of the value of the claim `id`.
    #[must_use]
    pub fn claim(mut self, id: impl Into<String>, value: impl Into<String>) -> Self {
        self.claims.push((id.into(), value.into()));
        self
    }

    /// The bytes to stay within. The default is three quarters of what the process may use.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Limits, stops and watches the work.
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Runs the groups in turn. After each, the folder's files are rewritten and `on_section` hears of it. It also
    /// hears of those that a stop or an error leaves unreached. A stop is not an error: see [`Report::stopped`].
    ///
    /// # Errors
    /// [`Error::Input`] for an unknown group or claim, before any work. [`Error::Io`] if a file cannot be written, and
    /// [`Error::Limit`] if a group does not fit in memory.
    pub fn run(&self, mut on_section: impl FnMut(&Section)) -> Result<Report> {
        let mut report = Report::new(self.chosen_groups()?, &self.dir);
        for (id, value) in &self.claims {
            let place = format!("option `claim={id}={value}`");
            report.replace_claim(id, value).map_err(|cause| Error::input(place, cause))?;
        }
        fs::create_dir_all(&self.dir).map_err(Error::io("create", &self.dir))?;
        let bench = Bench { dir: &self.dir, memory: self.memory, control: &self.control };
        // The report is whole at all times, and an earlier run's verdicts do not outlive this one's start.
        report.save()?;
        let mut fault = None;
        for at in 0..report.sections.len() {
            if fault.is_none() {
                fault = report.sections[at].run(&bench).and_then(|()| report.save()).err();
            }
            on_section(&report.sections[at]);
        }
        match fault {
            Some(Error::Stopped(reason)) => report.stopped = Some(reason),
            Some(fault) => return Err(fault),
            None => {}
        }
        Ok(report)
    }

    fn chosen_groups(&self) -> Result<Vec<&'static Group>> {
        if let Some(unknown) = self.only.iter().find(|&name| groups().all(|known| known != name)) {
            let cause = format!("there is no group {unknown:?}; the groups are {}", groups().join(", "));
            return Err(Error::input("option `only`", cause));
        }
        let is_chosen = |group: &&Group| match group.is_long {
            true if self.full => true,
            is_long if self.only.is_empty() => !is_long,
            _ => self.only.iter().any(|name| name == group.name),
        };
        Ok(GROUPS.into_iter().filter(is_chosen).collect())
    }
}
