//! What the still picture and the player both show.

use crate::steiner::{Instance, Point, Tree, Walk};
use hashbrown::HashSet;
use itertools::Itertools;
use serde::Serialize;

#[derive(Clone, Debug)]
pub(super) struct Scene<'a> {
    pub instance: &'a Instance,
    pub tree: &'a Tree,
    pub steiner_length: u64,
    pub walk: &'a Walk,
    /// Whether the walk is a solution.
    pub solves: bool,
    /// No solution is shorter.
    pub lower_bound: u64,
    pub caption: String,
}

/// Moves of the hole in a straight line.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Run {
    pub from: Point,
    pub to: Point,
    /// Whether the hole enters each of these cells for the first time.
    pub outward: bool,
}

impl Run {
    pub(super) fn direction(self) -> (i64, i64) {
        ((self.to.x - self.from.x).signum(), (self.to.y - self.from.y).signum())
    }
}

impl Scene<'_> {
    pub(super) fn title(&self) -> String {
        let (n, count) = (self.instance.n(), self.instance.points().len());
        format!("The {n}x{n} puzzle for {count} point{}, c = {}", if count == 1 { "" } else { "s" }, self.instance.c())
    }

    /// Each move, as a run of its own.
    pub(super) fn moves(&self) -> impl Iterator<Item = Run> {
        let start = self.instance.hole();
        let mut visited: HashSet<Point> = HashSet::from([start]);
        let cells = [start].into_iter().chain(self.walk.cells(start));
        cells.tuple_windows().map(move |(from, to)| Run { from, to, outward: visited.insert(to) })
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Run> {
        self.moves().coalesce(|run, next| match (run.direction(), run.outward) == (next.direction(), next.outward) {
            true => Ok(Run { to: next.to, ..run }),
            false => Err((run, next)),
        })
    }
}
