//! A claim, and its comparison with a computed value.

use serde::Serialize;

const VERSION: u32 = 1;

/// How the computed value must stand to the claimed one.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relation {
    Equal,
    AtMost,
    Below,
    AtLeast,
    Above,
}

pub(super) struct Claim {
    pub name: &'static str,
    statement: &'static str,
    relation: Relation,
    /// A number, or for [`Relation::Equal`] a list of words.
    value: &'static str,
}

pub(super) const fn claim(
    name: &'static str,
    statement: &'static str,
    relation: Relation,
    value: &'static str,
) -> Claim {
    Claim { name, statement, relation, value }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Pass,
    Fail,
    NotRun,
}

impl Outcome {
    pub(crate) fn name(self) -> &'static str {
        ["pass", "FAIL", "not run"][self as usize]
    }
}

/// One line of the report.
#[derive(Serialize)]
pub(crate) struct Line {
    format_version: u32,
    pub id: String,
    pub statement: &'static str,
    relation: Relation,
    claimed: String,
    pub computed: Option<String>,
    #[serde(rename = "status")]
    pub outcome: Outcome,
    pub(super) source: &'static str,
}

impl Line {
    pub(super) fn new(group: &str, claim: &Claim, source: &'static str) -> Self {
        let &Claim { name, statement, relation, value } = claim;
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

    pub(crate) fn shown_claim(&self) -> String {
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
