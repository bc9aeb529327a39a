//! Point sets as text: lists, CSV, JSON, and the files of OR-Library, SteinLib and TSPLIB.

mod columns;
mod decimal;
mod json;
mod rows;
mod stp;
mod table;
#[cfg(test)]
mod tests;
mod tsp;

use super::{Source, tokens::quoted};
use crate::{
    Error, Result,
    steiner::{MAX_COORDINATE, MAX_POINTS, Point, PointSet},
};
use decimal::Decimal;
use std::path::Path;

const MAX_BYTES: usize = 8 << 20;

/// A point as it was written.
#[derive(Clone, Debug)]
struct Entry {
    /// Such as "line 3".
    place: String,
    coordinates: [Decimal; 2],
}

impl Entry {
    fn read(place: String, x: &str, y: &str) -> Result<Self> {
        let number = |text: &str| {
            Decimal::parse(text).ok_or_else(|| {
                Error::input(&place, format!("expected a number of at most 18 digits, found {}", quoted(text)))
            })
        };
        Ok(Self { coordinates: [number(x)?, number(y)?], place })
    }
}

/// One problem of a file: its points as they were written, which may not yet be whole, positive or different.
#[derive(Clone, Debug)]
pub struct PointList {
    source: String,
    entries: Vec<Entry>,
    notes: Vec<String>,
}

/// The problems in `text`, of which there is at least one. `source` names the text in messages.
pub(crate) fn parse(source: &str, text: &str) -> Result<Vec<PointList>> {
    let mut notes = Vec::new();
    let problems = if stp::is_stp(text) {
        stp::parse(text, &mut notes).map(|entries| vec![entries])
    } else if tsp::is_tsp(text) {
        tsp::parse(text, &mut notes).map(|entries| vec![entries])
    } else if let Some(entries) = json::parse(text, &mut notes) {
        entries.map(|entries| vec![entries])
    } else {
        table::parse(text, &mut notes)
    };
    let problems = problems.map_err(|fault| match fault {
        Error::Input { place, cause } => Error::input(format!("{source}, {place}"), cause),
        other => other,
    })?;
    let mut notes: Vec<String> = notes.iter().map(|note| format!("{source}: {note}")).collect();
    let list = |entries| PointList { source: source.into(), entries, notes: std::mem::take(&mut notes) };
    Ok(problems.into_iter().map(list).collect())
}

impl PointList {
    /// The problems in a file, of which there is at least one.
    ///
    /// # Errors
    /// [`Error::Input`] names the line that is no point, and [`Error::Io`] a file that cannot be read.
    pub fn read(source: &Source) -> Result<Vec<Self>> {
        parse(&source.name(), &source.read_to_string(MAX_BYTES)?)
    }

    /// As [`PointList::read`], for a command-line argument: `-`, a file, or points such as `1 1; 3 1; 2 2`.
    ///
    /// # Errors
    /// Those of [`PointList::read`].
    pub fn read_argument(argument: &str) -> Result<Vec<Self>> {
        let is_list = !argument.contains(char::is_alphabetic) && argument.contains([' ', ',', '[', '\n']);
        match argument.starts_with(['[', '{']) {
            is_json if Path::new(argument).exists() || !is_json && !is_list => Self::read(&Source::file(argument)),
            true => parse("the points", argument),
            false => parse("the points", &argument.replace([';', '/'], "\n")),
        }
    }

    /// What the file holds that was left out, or read in one of two ways. The user should be told. The first
    /// problem has the notes of the whole file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The points, multiplied exactly by `scale`. With `shift` they are then moved so that the least x and y are 1.
    ///
    /// # Errors
    /// [`Error::Input`] names the first point that is fractional, not positive, repeated or past a limit, and the
    /// option that mends it.
    pub fn points(&self, scale: u64, shift: bool) -> Result<PointSet> {
        let fault = |entry: &Entry, cause: String| {
            let [x, y] = entry.coordinates;
            Error::input(format!("{}, {}", self.source, entry.place), format!("the point ({x}, {y}) {cause}"))
        };
        if let Some(extra) = self.entries.get(MAX_POINTS) {
            let count = self.entries.len();
            return Err(fault(extra, format!("is too many: there are {count} points, and the limit is {MAX_POINTS}")));
        }
        let mut scaled = Vec::new();
        for entry in &self.entries {
            let [Some(x), Some(y)] = entry.coordinates.map(|value| value.times(scale)) else {
                return Err(fault(entry, format!("has a fractional coordinate; {}", self.remedy(shift))));
            };
            scaled.push([x, y]);
        }
        let least = |axis: usize| scaled.iter().map(|point| point[axis]).min().filter(|_| shift).unwrap_or(1);
        let mut points = Vec::new();
        for (entry, [x, y]) in self.entries.iter().zip(&scaled) {
            let (x, y) = (x - least(0) + 1, y - least(1) + 1);
            if x.min(y) < 1 {
                let kind = if x.min(y) == 0 { "zero" } else { "negative" };
                let remedy = "coordinates must be positive, and option `shift` moves the points so that they are";
                return Err(fault(entry, format!("has a {kind} coordinate; {remedy}")));
            }
            if x.max(y) > MAX_COORDINATE.into() {
                return Err(fault(
                    entry,
                    format!("gives the coordinate {}, and the limit is {MAX_COORDINATE}", x.max(y)),
                ));
            }
            let point = Point::new(x as i64, y as i64);
            if let Some(first) = points.iter().position(|&other| other == point) {
                return Err(fault(
                    entry,
                    format!("is repeated from {}; remove one of them", self.entries[first].place),
                ));
            }
            points.push(point);
        }
        PointSet::new(points).map_err(|fault| fault.at(&self.source))
    }

    fn remedy(&self, shift: bool) -> String {
        let values = || self.entries.iter().flat_map(|entry| entry.coordinates);
        let scale = values().map(Decimal::denominator).max().unwrap_or(1);
        let needs_shift = !shift && values().any(|value| value.times(scale) < Some(1));
        let shift = if needs_shift { " option `shift`" } else { "" };
        format!("coordinates must be positive and whole, and option `scale={scale}`{shift} makes them so")
    }
}
