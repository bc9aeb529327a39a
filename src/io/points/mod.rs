//! Point sets as text: lists, CSV, JSON, OR-Library's `estein` files and SteinLib's `.stp` files.

mod decimal;
mod json;
mod stp;
mod table;

use super::tokens::quoted;
use crate::{
    Error, Result,
    steiner::{MAX_COORDINATE, MAX_POINTS, Point, PointSet},
};
use decimal::Decimal;

/// A point as it was written.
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

/// What to do to coordinates so that they are positive and whole.
#[derive(Clone, Copy)]
pub(crate) struct Adjustment {
    /// Multiply by this first.
    pub scale: u64,
    /// Then move the points so that the least x and the least y are 1.
    pub shift: bool,
}

/// One problem of a file, not yet checked.
pub(crate) struct Problem {
    source: String,
    entries: Vec<Entry>,
}

/// The problems in `text`, of which there is at least one. `source` names the text in messages.
pub(crate) fn parse(source: &str, text: &str) -> Result<Vec<Problem>> {
    let problems = if stp::is_stp(text) {
        stp::parse(text).map(|entries| vec![entries])
    } else if let Some(value) = json::document(text) {
        value.and_then(|value| json::parse(&value)).map(|entries| vec![entries])
    } else {
        table::parse(text)
    };
    let problems = problems.map_err(|fault| match fault {
        Error::Input { place, cause } => Error::input(format!("{source}, {place}"), cause),
        other => other,
    })?;
    Ok(problems.into_iter().map(|entries| Problem { source: source.into(), entries }).collect())
}

impl Problem {
    /// The points after `adjustment`, or the first fault and the flag that mends it.
    pub(crate) fn points(&self, adjustment: Adjustment) -> Result<PointSet> {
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
            let [Some(x), Some(y)] = entry.coordinates.map(|value| value.times(adjustment.scale)) else {
                return Err(fault(entry, format!("has a fractional coordinate; {}", self.remedy(adjustment))));
            };
            scaled.push([x, y]);
        }
        let least =
            |axis: usize| scaled.iter().map(|point| point[axis]).min().filter(|_| adjustment.shift).unwrap_or(1);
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

    fn remedy(&self, adjustment: Adjustment) -> String {
        let values = || self.entries.iter().flat_map(|entry| entry.coordinates);
        let scale = values().map(Decimal::denominator).max().unwrap_or(1);
        let needs_shift = !adjustment.shift && values().any(|value| value.times(scale) < Some(1));
        let shift = if needs_shift { " with option `shift`" } else { "" };
        format!("coordinates must be positive and whole, and option `scale={scale}`{shift} makes them so")
    }
}
