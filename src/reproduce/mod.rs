//! Recomputes the claimed bounds and figures, and reports on each.
//!
//! A [`Group`] lists its claims apart from the function that computes their values, which never sees them.

mod bounds;
mod claim;
mod diameters;
mod hanoi;
mod reduction;
mod report;

pub(crate) use claim::{Line, Outcome};
pub(crate) use report::{REPORT_NAME, save, summary};

use crate::{
    Control, Error, Result,
    bfs::{Census, End, Search, Space},
    runtime::job::Progress,
};
use claim::Claim;
use std::{fmt::Display, path::Path, time::Instant};

/// The quickest come first.
pub(crate) const GROUPS: [&Group; 9] = [
    &reduction::REDUCTION,
    &reduction::OPTIMA,
    &bounds::BOUNDS,
    &hanoi::TOWERS,
    &hanoi::ANOMALY,
    &diameters::SMALL,
    &diameters::EIGHTY,
    &diameters::FIVE_BY_THREE,
    &diameters::FOUR_BY_FOUR,
];

/// Claims that one computation settles.
pub(crate) struct Group {
    pub name: &'static str,
    pub title: &'static str,
    /// Whether it runs only when asked for.
    pub is_long: bool,
    /// Where the claimed values come from.
    source: &'static str,
    claims: &'static [Claim],
    compute: fn(&Bench) -> Result<Findings>,
}

/// What a computation may use.
pub(crate) struct Bench<'a> {
    pub dir: &'a Path,
    pub memory: u64,
    pub control: &'a Control,
}

impl Bench<'_> {
    /// A complete breadth-first search.
    fn census(&self, space: &impl Space) -> Result<Census> {
        let census = Search::new().memory(self.memory).control(self.control.clone()).run(space)?;
        match census.end {
            End::Stopped(reason) => Err(Error::Stopped(reason)),
            End::OutOfRoom(cause) => Err(Error::Limit(cause)),
            _ => Ok(census),
        }
    }
}

#[derive(Default)]
struct Findings {
    /// By the claim's name.
    values: Vec<(String, String)>,
    /// How they were computed.
    note: String,
    /// An SVG.
    plot: Option<String>,
}

impl Findings {
    fn record(&mut self, name: impl Into<String>, value: impl Display) {
        self.values.push((name.into(), value.to_string()));
    }

    fn record_list(&mut self, name: &str, values: impl IntoIterator<Item = impl Display>) {
        self.record(name, values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" "));
    }
}

/// A group, and what this run has made of it.
pub(crate) struct Section {
    pub group: &'static Group,
    pub lines: Vec<Line>,
    pub note: Option<String>,
    plot: Option<String>,
    seconds: f64,
}

impl Section {
    pub(crate) fn new(group: &'static Group) -> Self {
        let lines = group.claims.iter().map(|claim| Line::new(group.name, claim, group.source)).collect();
        Self { group, lines, note: None, plot: None, seconds: 0.0 }
    }

    pub(crate) fn run(&mut self, bench: &Bench) -> Result<()> {
        bench.control.check()?;
        bench.control.report(Progress::new(self.group.title, 0, 0));
        let began = Instant::now();
        let Findings { values, note, plot } = (self.group.compute)(bench)?;
        for (line, claim) in self.lines.iter_mut().zip(self.group.claims) {
            line.judge(values.iter().find(|(name, _)| name == claim.name).map_or("nothing", |(_, value)| value));
        }
        (self.note, self.plot, self.seconds) = (Some(note), plot, began.elapsed().as_secs_f64());
        Ok(())
    }
}

/// Applies `ID=VALUE`, or says what is wrong with it.
pub(crate) fn replace_claim(sections: &mut [Section], text: &str) -> std::result::Result<(), String> {
    let (id, value) = text.split_once('=').ok_or("expected ID=VALUE, such as anomaly.radius=130")?;
    let mut lines = sections.iter_mut().flat_map(|section| &mut section.lines);
    lines.find(|line| line.id == id.trim()).ok_or(format!("no claim of this run has the id {id:?}"))?.replace(value)
}
