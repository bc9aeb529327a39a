//! What a run has made of each claim, and its files: one HTML page, the claims as JSON Lines, and each plot.

use super::{Bench, Findings, Group, Line, Outcome, page};
use crate::{
    Result, StopReason,
    runtime::{Progress, write_atomic},
};
use serde::Serialize;
use std::{
    path::{Path, PathBuf},
    time::Instant,
};

/// Every claim of a run, with its verdict.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// One for each group that was chosen.
    pub sections: Vec<Section>,
    /// The HTML file, which needs no other.
    pub page: PathBuf,
    /// What ended the run before its last group.
    #[serde(skip)]
    pub stopped: Option<StopReason>,
}

/// A group of claims, and what this run has made of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// One of [`groups`](super::groups).
    pub name: &'static str,
    /// Its heading.
    pub title: &'static str,
    /// The claims.
    pub lines: Vec<Line>,
    /// How their values were computed, once they have been.
    pub note: Option<String>,
    /// What the checker left to a written proof.
    pub assumes: Vec<String>,
    /// The time that the computation took.
    pub seconds: f64,
    #[serde(skip)]
    pub(super) group: &'static Group,
    #[serde(skip)]
    pub(super) plot: Option<String>,
}

impl Section {
    fn new(group: &'static Group) -> Self {
        let Group { name, title, source, claims, .. } = *group;
        let lines = claims.iter().map(|claim| Line::new(name, claim, source)).collect();
        Self { name, title, lines, note: None, assumes: Vec::new(), seconds: 0.0, group, plot: None }
    }

    pub(super) fn run(&mut self, bench: &Bench) -> Result<()> {
        bench.control.check()?;
        bench.control.report(Progress::new(self.title, 0, 0));
        let began = Instant::now();
        let Findings { values, note, assumes, plot } = (self.group.compute)(bench)?;
        for (line, claim) in self.lines.iter_mut().zip(self.group.claims) {
            line.judge(values.iter().find(|(name, _)| name == claim.name).map_or("nothing", |(_, value)| value));
        }
        (self.note, self.assumes, self.plot, self.seconds) = (Some(note), assumes, plot, began.elapsed().as_secs_f64());
        Ok(())
    }
}

impl Report {
    pub(super) fn new(groups: Vec<&'static Group>, dir: &Path) -> Self {
        Self { sections: groups.into_iter().map(Section::new).collect(), page: dir.join("report.html"), stopped: None }
    }

    /// The claims of every section.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.sections.iter().flat_map(|section| &section.lines)
    }

    /// [`Outcome::Fail`] if any claim fails, or else [`Outcome::NotRun`] if any was not reached.
    pub fn outcome(&self) -> Outcome {
        Outcome::of_all(self.lines())
    }

    /// Such as `40 of 41 claims pass, 1 failed`.
    pub fn summary(&self) -> String {
        let count = |outcome| self.lines().filter(|line| line.outcome == outcome).count();
        let mut summary = format!("{} of {} claims pass", count(Outcome::Pass), self.lines().count());
        for (outcome, name) in [(Outcome::Fail, "failed"), (Outcome::NotRun, "not run")] {
            summary.extend((count(outcome) > 0).then(|| format!(", {} {name}", count(outcome))));
        }
        summary
    }

    pub(super) fn replace_claim(&mut self, id: &str, value: &str) -> std::result::Result<(), String> {
        let mut lines = self.sections.iter_mut().flat_map(|section| &mut section.lines);
        lines.find(|line| line.id == id.trim()).ok_or(format!("no claim of this run has the id {id:?}"))?.replace(value)
    }

    pub(super) fn save(&self) -> Result<()> {
        let write = |path: &Path, text: &str| write_atomic(path, |file| file.write_all(text.as_bytes()));
        for section in &self.sections {
            let path = self.page.with_file_name(format!("{}.svg", section.name));
            section.plot.as_ref().map_or(Ok(()), |plot| write(&path, plot))?;
        }
        write_atomic(&self.page.with_file_name("claims.jsonl"), |file| {
            self.lines().try_for_each(|line| writeln!(file, "{}", serde_json::to_string(line)?))
        })?;
        write(&self.page, &page::html(self))
    }
}
