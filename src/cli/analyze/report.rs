//! An analysis as text or as JSON. Both say only what is proved.

use optile::{
    Move, Notation, StopReason,
    tiles::{
        Metric,
        analysis::{Analysis, Bounds, Played, Slide},
    },
};
use serde_json::{Value, json};

const UNSOLVABLE: &str = "no sequence of moves reaches this goal";

pub(super) struct Report {
    pub goal: String,
    pub metric: Metric,
    pub notation: Notation,
    pub is_legal: bool,
    /// Why the moves are no solution.
    pub fault: Option<String>,
    /// What left the analysis incomplete.
    pub stop: Option<StopReason>,
}

impl Report {
    fn letters(&self, slide: Slide) -> String {
        self.notation.write(&slide.steps())
    }

    fn first_moves(&self, analysis: &Analysis, is_good: Option<bool>) -> Vec<String> {
        let chosen = analysis.first_moves.iter().filter(|first| first.is_good() == is_good);
        chosen.map(|first| self.letters(first.slide)).collect()
    }

    /// `None` stands for an unsolvable board.
    pub(super) fn json(&self, analysis: Option<&Analysis>) -> Value {
        let mut fields = json!({
            "status": if self.stop.is_some() { "stopped" } else { "complete" },
            "goal": self.goal,
            "metric": self.metric.name(),
            "legal": self.is_legal,
            "solved": self.fault.is_none(),
            "message": self.fault.clone().or(self.stop.map(|reason| format!("stopped by {reason}"))),
        });
        let Some(analysis) = analysis else {
            (fields["status"], fields["message"]) = ("unsolvable".into(), UNSOLVABLE.into());
            return fields;
        };
        let mistake = |(number, played): (usize, &Played)| {
            json!({
                "number": number,
                "move": self.letters(played.slide),
                "better": played.better.map(|better| self.letters(better)),
                "wasted": played.least_waste(),
                "distance_before": played.before.exact(),
                "distance_after": played.after.exact(),
            })
        };
        let written = |notation: Notation, steps: &Option<Vec<Move>>| steps.as_ref().map(|steps| notation.write(steps));
        let distances = [analysis.optimum].into_iter().chain(analysis.played.iter().map(|played| played.after));
        for (name, value) in [
            ("length", json!(analysis.played.len())),
            ("optimum", json!(analysis.optimum.exact())),
            ("lower_bound", json!(analysis.optimum.lower)),
            ("good_first_moves", json!(self.first_moves(analysis, Some(true)))),
            ("undecided_first_moves", json!(self.first_moves(analysis, None))),
            ("distances", distances.map(Bounds::exact).collect()),
            ("mistakes", judged(analysis, Some(false)).map(mistake).collect()),
            ("undecided_moves", judged(analysis, None).map(|(number, _)| number).collect()),
            ("shortened", json!(written(self.notation, &analysis.shortened))),
            ("shortened_blank_moves", json!(written(Notation::Blank, &analysis.shortened))),
            ("shortened_length", json!(analysis.shortened.as_ref().map(|steps| self.metric.length(steps)))),
            ("finish", json!(written(self.notation, &analysis.finish))),
        ] {
            fields[name] = value;
        }
        fields
    }

    pub(super) fn text(&self, analysis: Option<&Analysis>) -> String {
        let mut lines = vec![format!("Goal: {}", self.goal)];
        let Some(analysis) = analysis else { return format!("{}\nUnsolvable: {UNSOLVABLE}.", lines[0]) };
        let played = self.moves(analysis.played.len());
        lines.push(match &self.fault {
            None => format!("Solved in {played}."),
            Some(fault) if self.is_legal => format!("Not solved: {fault}."),
            Some(fault) => format!("Not solved: {fault}.\nThe analysis is of the {played} before that."),
        });
        lines.extend(self.stop.map(|reason| format!("Stopped by {reason}. What follows is proved, but not complete.")));
        lines.push(format!("Optimum: {}", distance(analysis.optimum)));
        for (heading, is_good) in [("Good first moves", Some(true)), ("Undecided first moves", None)] {
            let moves = self.first_moves(analysis, is_good);
            lines.extend((!moves.is_empty()).then(|| format!("{heading}: {}", moves.join(" "))));
        }
        let (mistakes, undecided) = (judged(analysis, Some(false)).count(), judged(analysis, None).count());
        let open = if undecided > 0 { format!(", and {undecided} undecided") } else { String::new() };
        lines.push(format!("Moves that wasted distance: {mistakes}{open}"));
        lines.extend(judged(analysis, Some(false)).map(|(number, played)| self.mistake(number, played)));
        let finish = analysis.finish.as_ref().filter(|_| self.fault.is_some() && !analysis.played.is_empty());
        for (heading, steps, bounds) in [
            ("From the last position", finish, analysis.left),
            ("Shortened", analysis.shortened.as_ref(), analysis.optimum),
        ] {
            let Some(steps) = steps.filter(|steps| !steps.is_empty()) else { continue };
            let length = self.metric.length(steps);
            let quality = if length == bounds.lower as usize { "optimal" } else { "not proved optimal" };
            lines.push(format!("{heading}: {quality}, {}: {}", self.moves(length), self.notation.write(steps)));
        }
        lines.join("\n")
    }

    fn mistake(&self, number: usize, played: &Played) -> String {
        let cost = match (played.before.exact(), played.after.exact()) {
            (Some(before), Some(after)) => format!("{} (distance {before} to {after})", played.least_waste()),
            _ => format!("at least {}", played.least_waste()),
        };
        let better =
            played.better.map_or("the board was solved".into(), |slide| format!("{} is better", self.letters(slide)));
        format!("  move {number}: {} wastes {cost}; {better}", self.letters(played.slide))
    }

    fn moves(&self, count: usize) -> String {
        let kind = if self.metric == Metric::MultiTile { "multi-tile " } else { "" };
        format!("{count} {kind}move{}", if count == 1 { "" } else { "s" })
    }
}

/// The moves with one verdict, numbered from 1.
fn judged(analysis: &Analysis, is_good: Option<bool>) -> impl Iterator<Item = (usize, &Played)> {
    (1..).zip(&analysis.played).filter(move |(_, played)| played.is_good() == is_good)
}

fn distance(bounds: Bounds) -> String {
    match (bounds.exact(), bounds.upper) {
        (Some(exact), _) => exact.to_string(),
        (None, Some(upper)) => format!("from {} to {upper}", bounds.lower),
        (None, None) => format!("at least {}", bounds.lower),
    }
}
