//! Points of the plane, and the sets of them that the Steiner problem accepts.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The most points in a [`PointSet`].
pub const MAX_POINTS: usize = 64;
/// The largest coordinate in a [`PointSet`].
pub const MAX_COORDINATE: i64 = 1_000_000_000;

/// A point of the plane or a cell of a board, with y pointing up. In JSON it is `[x, y]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(i64, i64)", into = "(i64, i64)")]
pub struct Point {
    /// Grows to the right.
    pub x: i64,
    /// Grows upward.
    pub y: i64,
}

impl Point {
    /// The point (x, y).
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub(crate) fn distance(self, other: Self) -> u64 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    pub(crate) fn offset(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    pub(crate) fn scaled(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// The lower left and upper right corners of the box around `points`, which must not be empty.
    pub(crate) fn bounding_box(points: impl IntoIterator<Item = Self>) -> (Self, Self) {
        let empty = (Self::new(i64::MAX, i64::MAX), Self::new(i64::MIN, i64::MIN));
        points.into_iter().fold(empty, |(low, high), p| {
            (Self::new(low.x.min(p.x), low.y.min(p.y)), Self::new(high.x.max(p.x), high.y.max(p.y)))
        })
    }
}

impl From<(i64, i64)> for Point {
    fn from((x, y): (i64, i64)) -> Self {
        Self { x, y }
    }
}

impl From<Point> for (i64, i64) {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// One to [`MAX_POINTS`] different points with coordinates from 1 to [`MAX_COORDINATE`].
/// The reduction starts the hole at the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PointSet(Vec<Point>);

impl PointSet {
    /// Accepts `points`, or says which of them is at fault.
    ///
    /// # Errors
    /// [`Error::Input`] for no points, a repeat or a coordinate out of range, and [`Error::Limit`] for too many.
    pub fn new(points: Vec<Point>) -> Result<Self> {
        if points.is_empty() {
            return Err(Error::input("the points", "there are no points; give at least one"));
        }
        if points.len() > MAX_POINTS {
            return Err(Error::Limit(format!("there are {} points, and the limit is {MAX_POINTS}", points.len())));
        }
        for (index, point) in points.iter().enumerate() {
            let number = index + 1;
            if point.x.min(point.y) < 1 || point.x.max(point.y) > MAX_COORDINATE {
                return Err(Error::input(
                    "the points",
                    format!("point {number} is {point}, but coordinates must be from 1 to {MAX_COORDINATE}"),
                ));
            }
            if let Some(first) = points[..index].iter().position(|other| other == point) {
                return Err(Error::input(
                    "the points",
                    format!("point {number} repeats point {}, {point}; remove one of them", first + 1),
                ));
            }
        }
        Ok(Self(points))
    }

    /// Like [`PointSet::new`], from (x, y) pairs.
    ///
    /// # Errors
    /// Those of [`PointSet::new`].
    pub fn from_pairs(pairs: &[(i64, i64)]) -> Result<Self> {
        Self::new(pairs.iter().copied().map(Point::from).collect())
    }
}

impl std::ops::Deref for PointSet {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.0
    }
}
