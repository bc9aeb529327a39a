//! A heuristic's values, held against the optimal lengths.

use crate::{Error, Result};
use serde::Serialize;

/// How often, and by how much, a heuristic's values exceed the optimal lengths of some boards.
///
/// One overestimate shows that the heuristic is not admissible. Having none on a sample does not show that it is.
///
/// ```
/// let report = optile::tiles::learning::Overestimates::of(&[4.0, 7.5, 1.0, 3.5], &[4, 6, 5, 3])?;
/// assert_eq!((report.overestimated, report.rate, report.worst), (2, 0.5, Some(1)));
/// assert_eq!((report.mean_excess, report.max_excess, report.mean_absolute_error), (1.0, 1.5, 1.5));
/// # Ok::<(), optile::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Overestimates {
    /// The boards that were compared.
    pub boards: usize,
    /// Those whose value is above their length.
    pub overestimated: usize,
    /// Their share of the boards, from 0 to 1.
    pub rate: f64,
    /// The mean of value less length among them, or 0 if there are none.
    pub mean_excess: f64,
    /// The greatest such excess, or 0.
    pub max_excess: f64,
    /// The index of the first board with that excess.
    pub worst: Option<usize>,
    /// The mean value, over all the boards.
    pub mean_value: f64,
    /// The mean length.
    pub mean_length: f64,
    /// The mean distance between value and length.
    pub mean_absolute_error: f64,
}

impl Overestimates {
    /// Compares each value with the length at its index.
    ///
    /// # Errors
    /// [`Error::Input`] unless there are as many values as lengths, at least one, and all are finite.
    pub fn of(values: &[f64], lengths: &[u32]) -> Result<Self> {
        let boards = lengths.len();
        if values.len() != boards || boards == 0 {
            let cause = format!("there are {} for {boards} lengths; give one for each, and at least one", values.len());
            return Err(Error::input("the values", cause));
        }
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            return Err(Error::input(format!("the value at index {at}"), format!("it is {}", values[at])));
        }
        let errors = || values.iter().zip(lengths).map(|(value, &length)| value - f64::from(length));
        let excesses = || errors().filter(|&error| error > 0.0);
        let (overestimated, max_excess) = (excesses().count(), excesses().fold(0.0, f64::max));
        Ok(Self {
            boards,
            overestimated,
            rate: overestimated as f64 / boards as f64,
            mean_excess: if overestimated > 0 { excesses().sum::<f64>() / overestimated as f64 } else { 0.0 },
            max_excess,
            worst: errors().position(|error| error > 0.0 && error == max_excess),
            mean_value: values.iter().sum::<f64>() / boards as f64,
            mean_length: lengths.iter().copied().map(f64::from).sum::<f64>() / boards as f64,
            mean_absolute_error: errors().map(f64::abs).sum::<f64>() / boards as f64,
        })
    }
}
