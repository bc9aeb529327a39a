//! A claim, and its comparison with a computed value.

use itertools::Itertools;
use serde::Serialize;

const VERSION: u32 = 1;

/// How the computed value must stand to the claimed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Relation {
    /// The same number, or the same list.
    Equal,
    /// No greater.
    AtMost,
    /// Less.
    Below,
    /// No less.
    AtLeast,
    /// Greater.
    Above,
}

#[derive(Debug)]
pub(super) struct Claim {
    pub name: &'static str,
    statement: &'static str,
    relation: Relation,
    /// A number, or for [`Relation::Equal`] a list of words.
    value: &'static str,
    pub items: Items,
}

pub(super) const fn claim(
    name: &'static str,
    statement: &'static str,
    relation: Relation,
    value: &'static str,
) -> Claim {
    Claim { name, statement, relation, value, items: Items::Single }
}

impl Claim {
    /// Makes the value a list, with one word for each of `items`.
    pub(super) const fn for_each(self, items: Items) -> Self {
        Self { items, ..self }
    }
}

/// What the words of a claim's value are about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Items {
    Single,
    Named(&'static [&'static str]),
    /// One disc, two discs, and so on.
    Discs,
    PointSets(&'static [&'static [(i64, i64)]]),
}

impl Items {
    pub(super) fn labels(self, count: usize) -> Option<Vec<String>> {
        let points = |set: &&[(i64, i64)]| set.iter().map(|(x, y)| format!("({x},{y})")).join(" ");
        match self {
            Self::Single => None,
            Self::Named(names) => Some(names.iter().map(|&name| name.into()).collect()),
            Self::Discs => Some((1..=count).map(|discs| format!("n = {discs}")).collect()),
            Self::PointSets(sets) => Some(sets.iter().map(points).collect()),
        }
    }
}

/// The verdict on a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The computed value bears it out.
    Pass,
    /// The computed value contradicts it.
    Fail,
    /// The run has not reached it.
    NotRun,
}

impl Outcome {
    /// `pass`, `FAIL` or `not run`.
    pub fn name(self) -> &'static str {
        ["pass", "FAIL", "not run"][self as usize]
    }

    pub(super) fn of_all<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Self {
        let outcomes = lines.into_iter().map(|line| line.outcome).collect_vec();
        [Self::Fail, Self::NotRun].into_iter().find(|outcome| outcomes.contains(outcome)).unwrap_or(Self::Pass)
    }
}

/// One claim and its verdict. As JSON it is a line of `claims.jsonl`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    format_version: u32,
    /// The group's name and the claim's, such as `anomaly.radius`.
    pub id: String,
    /// What the value measures.
    pub statement: &'static str,
    /// How `computed` must stand to `claimed`.
    pub relation: Relation,
    /// A number, or a list with spaces between its items.
    pub claimed: String,
    /// The same, once it has been computed.
    pub computed: Option<String>,
    /// The verdict.
    #[serde(rename = "status")]
    pub outcome: Outcome,
    /// Where the claimed value comes from.
    pub source: &'static str,
}

impl Line {
    pub(super) fn new(group: &str, claim: &Claim, source: &'static str) -> Self {
        let &Claim { name, statement, relation, value, .. } = claim;
        let (id, claimed) = (format!("{group}.{name}"), value.into());
        Self {
            format_version: VERSION,
            id,
            statement,
            relation,
            claimed,
            computed: None,
            outcome: Outcome::NotRun,
            source,
        }
    }

    pub(super) fn replace(&mut self, value: &str) -> Result<(), String> {
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
        if value.is_empty() || self.relation != Relation::Equal && !value.parse().is_ok_and(f64::is_finite) {
            return Err(format!("expected a value such as {}", self.claimed));
        }
        (self.claimed, self.source) = (value, "the command line");
        Ok(())
    }

    pub(super) fn judge(&mut self, computed: &str) {
        let [found, claimed] = [computed, &self.claimed].map(|text| text.parse().unwrap_or(f64::NAN));
        let holds = match self.relation {
            Relation::Equal => computed == self.claimed,
            Relation::AtMost => found <= claimed,
            Relation::Below => found < claimed,
            Relation::AtLeast => found >= claimed,
            Relation::Above => found > claimed,
        };
        (self.computed, self.outcome) = (Some(computed.into()), if holds { Outcome::Pass } else { Outcome::Fail });
    }

    /// The claimed value with its relation, such as `at most 18`.
    pub fn shown_claim(&self) -> String {
        format!("{}{}", ["", "at most ", "below ", "at least ", "above "][self.relation as usize], self.claimed)
    }
}

#[cfg(test)]
mod tests {
    use super::{Relation::*, *};

    #[test]
    fn each_relation_passes_on_its_own_side_alone() {
        for (relation, passing) in [(Equal, "5"), (AtMost, "4 5"), (Below, "4"), (AtLeast, "5 6"), (Above, "6")] {
            let passes = |computed: &&str| {
                let mut line = Line::new("", &claim("", "", relation, "5"), "");
                line.judge(computed);
                line.outcome == Outcome::Pass
            };
            assert_eq!(["4", "5", "6", "nothing"].into_iter().filter(passes).collect::<Vec<_>>().join(" "), passing);
        }
    }
}
