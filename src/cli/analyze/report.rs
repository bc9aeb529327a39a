//! An analysis as text or as JSON. Both say only what is proved.

use itertools::Itertools;
use optile::{
    Metric, Moves, Notation, Result,
    io::render::{Format, Picture},
    tiles::analysis::{Analysis, AnalysisStatus, Bounds, Loss, Played, Stage},
};
use serde_json::{Value, json};

const UNSOLVABLE: &str = "no sequence of moves reaches this goal";
/// The text shows this many losses and mistakes, and boards of up to this many cells as grids.
const LOSSES_SHOWN: usize = 5;
const MISTAKES_SHOWN: usize = 10;
const MOST_CELLS_DRAWN: usize = 400;
/// The fields of [`Report::rows`].
pub(super) const COLUMNS: &[&str] = &["number", "move", "better", "wasted", "distance_before", "distance_after"];

pub(super) struct Report<'a> {
    pub analysis: &'a Analysis,
    pub goal: String,
    pub notation: Notation,
    pub is_legal: bool,
    /// Why the moves are no solution.
    pub fault: Option<String>,
}

impl Report<'_> {
    fn first_moves(&self, is_good: Option<bool>) -> Vec<String> {
        let chosen = self.analysis.first_moves.iter().filter(|first| first.is_good() == is_good);
        chosen.map(|first| self.notation.write(&first.steps)).collect()
    }

    /// The moves with one verdict, numbered from 1.
    fn judged(&self, is_good: Option<bool>) -> impl Iterator<Item = (usize, &Played)> {
        (1..).zip(&self.analysis.played).filter(move |(_, played)| played.is_good() == is_good)
    }

    fn row(&self, (number, played): (usize, &Played)) -> Value {
        json!({
            "number": number,
            "move": self.notation.write(&played.steps),
            "better": played.better.as_ref().map(|better| self.notation.write(better)),
            "wasted": played.is_good().map(|_| played.least_waste()),
            "distance_before": played.before.exact(),
            "distance_after": played.after.exact(),
        })
    }

    /// One for each move.
    pub(super) fn rows(&self) -> impl Iterator<Item = Value> {
        (1..).zip(&self.analysis.played).map(|played| self.row(played))
    }

    pub(super) fn json(&self) -> Value {
        let Self { analysis, notation, .. } = *self;
        let message = match analysis.status {
            AnalysisStatus::Unsolvable => Some(UNSOLVABLE.into()),
            AnalysisStatus::Stopped(reason) => self.fault.clone().or(Some(format!("stopped by {reason}"))),
            _ => self.fault.clone(),
        };
        let mut fields = json!({
            "status": analysis.status,
            "goal": self.goal,
            "metric": analysis.metric,
            "legal": self.is_legal,
            "solved": self.fault.is_none(),
            "message": message,
        });
        if analysis.status == AnalysisStatus::Unsolvable {
            return fields;
        }
        let loss = |loss: &Loss| {
            let mut fields = json!(loss);
            (fields["played"], fields["better"]) =
                (notation.write(&loss.played).into(), notation.write(&loss.better).into());
            fields
        };
        let stage = |stage: &Stage| {
            let Stage { name, first_move, last_move, optimum, best, shortened_length, .. } = stage;
            json!({
                "name": name,
                "first_move": first_move,
                "last_move": last_move,
                "length": stage.length(),
                "optimum": optimum.exact(),
                "lower_bound": optimum.lower,
                "best": notation.write(best),
                "best_length": analysis.metric.length(best),
                "shortened_length": shortened_length,
            })
        };
        let written = |notation: Notation, steps: &Option<Moves>| steps.as_ref().map(|steps| notation.write(steps));
        let distances = [analysis.optimum].into_iter().chain(analysis.played.iter().map(|played| played.after));
        for (name, value) in [
            ("length", json!(analysis.played.len())),
            ("optimum", json!(analysis.optimum.exact())),
            ("lower_bound", json!(analysis.optimum.lower)),
            ("losses", analysis.losses.iter().map(loss).collect()),
            ("stages", analysis.stages.iter().map(stage).collect()),
            ("good_first_moves", json!(self.first_moves(Some(true)))),
            ("undecided_first_moves", json!(self.first_moves(None))),
            ("distances", distances.map(Bounds::exact).collect()),
            ("mistakes", self.judged(Some(false)).map(|played| self.row(played)).collect()),
            ("undecided_moves", self.judged(None).map(|(number, _)| number).collect()),
            ("shortened", json!(written(notation, &analysis.shortened))),
            ("shortened_blank_moves", json!(written(Notation::Blank, &analysis.shortened))),
            ("shortened_length", json!(analysis.shortened.as_ref().map(|steps| analysis.metric.length(steps)))),
            ("finish", json!(written(notation, &analysis.finish))),
        ] {
            fields[name] = value;
        }
        fields
    }

    pub(super) fn text(&self) -> Result<String> {
        let (analysis, mut lines) = (self.analysis, vec![format!("Goal: {}", self.goal)]);
        if analysis.status == AnalysisStatus::Unsolvable {
            return Ok(format!("{}\nUnsolvable: {UNSOLVABLE}.", lines[0]));
        }
        let played = self.moves(analysis.played.len());
        lines.push(match &self.fault {
            None => format!("Solved in {played}."),
            Some(fault) if self.is_legal => format!("Not solved: {fault}."),
            Some(fault) => format!("Not solved: {fault}.\nThe analysis is of the {played} before that."),
        });
        lines.push(format!("Optimum: {}", analysis.optimum));
        let finish = analysis.finish.as_ref().filter(|_| self.fault.is_some() && !analysis.played.is_empty());
        for (heading, steps, bounds) in [
            ("Shortened", analysis.shortened.as_ref(), analysis.optimum),
            ("From the last position", finish, analysis.left),
        ] {
            let Some(steps) = steps.filter(|steps| !steps.is_empty()) else { continue };
            let length = analysis.metric.length(steps);
            let quality = if length as u64 == bounds.lower { "optimal" } else { "not proved optimal" };
            lines.push(format!("{heading}: {quality}, {}: {}", self.moves(length), self.notation.write(steps)));
        }
        self.add_losses(&mut lines)?;
        if analysis.stages.len() > 1 {
            lines.push("\nStages:".into());
            lines.extend(analysis.stages.iter().map(|stage| self.stage(stage)));
        }
        lines.push(String::new());
        self.add_verdicts(&mut lines);
        Ok(lines.join("\n"))
    }

    fn add_losses(&self, lines: &mut Vec<String>) -> Result<()> {
        let Analysis { losses, goal, .. } = self.analysis;
        let which = if losses.len() > LOSSES_SHOWN {
            format!(", the worst {LOSSES_SHOWN} of {}", losses.len())
        } else {
            String::new()
        };
        lines.extend((!losses.is_empty()).then(|| format!("\nWhere moves were lost{which}:")));
        let worst = losses.iter().sorted_by_key(|loss| std::cmp::Reverse(loss.lost)).take(LOSSES_SHOWN);
        for loss in worst.sorted_by_key(|loss| loss.first_move) {
            lines.push(format!("  moves {}-{}: {} lost", loss.first_move, loss.last_move, loss.lost));
            if goal.size().cells() <= MOST_CELLS_DRAWN {
                let grid = Picture::tiles(&loss.board, goal, &[]).draw(Format::Text)?;
                lines.extend(grid.lines().map(|row| format!("    {row}")));
            }
            let better = if loss.better.is_empty() { "no move".into() } else { self.notation.write(&loss.better) };
            lines.push(format!("    played: {}\n    better: {better}", self.notation.write(&loss.played)));
        }
        Ok(())
    }

    fn stage(&self, stage: &Stage) -> String {
        let Stage { name, first_move, last_move, optimum, best, .. } = stage;
        let line = format!("  {name}: {} ({first_move}-{last_move})", self.moves(stage.length()));
        if !stage.is_finished() {
            line
        } else if self.analysis.metric.length(best) < stage.length() {
            format!("{line}; optimum {optimum}: {}", self.notation.write(best))
        } else {
            format!("{line}; optimum {optimum}")
        }
    }

    /// What is proved of single moves.
    fn add_verdicts(&self, lines: &mut Vec<String>) {
        let (good, open) = (self.first_moves(Some(true)), self.first_moves(None));
        for (heading, moves) in [("Good first moves", good), ("Undecided first moves", open)] {
            lines.extend((!moves.is_empty()).then(|| format!("{heading}: {}", moves.join(" "))));
        }
        let (mistakes, undecided) = (self.judged(Some(false)).count(), self.judged(None).count());
        let open = if undecided > 0 { format!(", and {undecided} undecided") } else { String::new() };
        lines.push(format!("Moves that wasted distance: {mistakes}{open}"));
        lines
            .extend(self.judged(Some(false)).take(MISTAKES_SHOWN).map(|(number, played)| self.mistake(number, played)));
        if mistakes > MISTAKES_SHOWN {
            lines.push(format!("  and {} more, which --json and --out FILE.html show", mistakes - MISTAKES_SHOWN));
        }
        match self.analysis.status {
            AnalysisStatus::Stopped(reason) => {
                lines.push(format!("Stopped by {reason}. All this is proved, but not complete."))
            }
            AnalysisStatus::Bounded => {
                lines.push("All this is proved, but not complete. A long --time-limit proves more.".into())
            }
            _ => {}
        }
    }

    fn mistake(&self, number: usize, played: &Played) -> String {
        let cost = match (played.before.exact(), played.after.exact()) {
            (Some(before), Some(after)) => format!("{} (distance {before} to {after})", played.least_waste()),
            _ => format!("at least {}", played.least_waste()),
        };
        let better = played.better.as_ref().map(|steps| format!("{} is better", self.notation.write(steps)));
        let better = better.as_deref().unwrap_or("the board was solved");
        format!("  move {number}: {} wastes {cost}; {better}", self.notation.write(&played.steps))
    }

    fn moves(&self, count: usize) -> String {
        let kind = if self.analysis.metric == Metric::MultiTile { "multi-tile " } else { "" };
        format!("{count} {kind}move{}", if count == 1 { "" } else { "s" })
    }
}
