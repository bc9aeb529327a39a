//! The crossings of a few vertical and horizontal lines, as a graph.

use super::Point;

/// Vertices are numbered along each row, from the bottom row up.
pub(super) struct Grid {
    pub xs: Vec<i64>,
    pub ys: Vec<i64>,
}

impl Grid {
    /// The lines through `points`.
    pub fn through(points: &[Point]) -> Self {
        let lines = |coordinate: fn(&Point) -> i64| {
            let mut lines: Vec<i64> = points.iter().map(coordinate).collect();
            lines.sort_unstable();
            lines.dedup();
            lines
        };
        Self { xs: lines(|p| p.x), ys: lines(|p| p.y) }
    }

    pub fn len(&self) -> usize {
        self.xs.len() * self.ys.len()
    }

    pub fn point(&self, vertex: usize) -> Point {
        Point::new(self.xs[vertex % self.xs.len()], self.ys[vertex / self.xs.len()])
    }

    /// The vertex at `point`, which must be a crossing.
    pub fn vertex(&self, point: Point) -> usize {
        self.ys.partition_point(|&y| y < point.y) * self.xs.len() + self.xs.partition_point(|&x| x < point.x)
    }

    pub fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> + use<> {
        let width = self.xs.len();
        let (column, row) = (vertex % width, vertex / width);
        [
            (column > 0).then(|| vertex - 1),
            (column + 1 < width).then(|| vertex + 1),
            (row > 0).then(|| vertex - width),
            (row + 1 < self.ys.len()).then(|| vertex + width),
        ]
        .into_iter()
        .flatten()
    }
}
