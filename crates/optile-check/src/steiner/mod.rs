//! Checks a certificate from `steiner certify`: rebuilds the instance, replays the moves, and proves the lower bound
//! of docs/steiner-proof.md from the certificate's cuts. Where it has none, the checker solves the problem itself.

mod cuts;
mod edges;
mod lemma;
mod lines;
mod plan;
mod sites;
mod tree;
mod walk;

use crate::{Failure, Limits, Report, Verdict, json::unread_fields};
use cuts::{Graph, Proof};
use edges::Tree;
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashSet;

type Cell = (i64, i64);

const MAX_POINTS: usize = 64;
/// The most points for which the checker finds the shortest tree, and the shortest plan, without cuts.
const MAX_POINTS_FOR_TREE: usize = 20;
const MAX_POINTS_FOR_PLAN: usize = 16;
const MAX_COORDINATE: i64 = 1_000_000_000;
const MAX_SPACING: i64 = 1_000_000;
const MAX_LENGTH: i64 = 1_000_000_000_000;
const MAX_MOVES: i64 = 20_000_000;
/// What a tree takes for each unit of its length, while it is read.
const TREE_BYTES_PER_STEP: u64 = 120;

/// Every field that is checked, and `id`, which numbers the problems of a file and claims nothing.
const FIELDS: &str = "kind version points length c n k paper_spacing steiner_length blank_moves upper_bound \
     lower_bound argument exact within_k witness agrees_with_steiner paper_moves section_5 id";

const HANAN: &str = "Hanan's lemma: some shortest rectilinear tree runs along the rows and columns of its points.";
const COUNTING: &str =
    "Every solution has at least 2cL − 2g moves, for g gadgets. Lemmas 2 and 4 of docs/steiner-proof.md prove that.";
const THEOREM: &str = "No solution beats both the shortest plan and 2cL − 2g + 2D. That is the theorem of \
     docs/steiner-proof.md. Of its proof, only the finite search in Lemma 5 was redone.";
const LINES: &str = "Some shortest plan keeps to the lines through the hole and the gadgets' windows. Lemma 1 of \
     docs/steiner-proof.md proves that.";
const ARBORESCENCE: &str =
    "The plans of the theorem are the arborescences that the cuts bound. Lemma 6 of docs/steiner-proof.md proves that.";

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Argument {
    Counting,
    Plan,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Witness {
    /// A shortest tree.
    edges: Value,
    /// That no tree is shorter.
    tree: Option<Proof>,
    plan: Option<PlanBound>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlanBound {
    moves: i64,
    /// That no strict plan is shorter.
    proof: Proof,
}

/// The instance, rebuilt from `points`, `length` and `c`.
struct Puzzle {
    points: Vec<Cell>,
    length: i64,
    c: i64,
    n: i64,
    k: i64,
    hole: Cell,
    /// The cell A of each.
    gadgets: Vec<Cell>,
}

impl Puzzle {
    fn read(certificate: &Value) -> Result<Self, String> {
        let points: Vec<Cell> = field(certificate, "points")?;
        let (length, c): (i64, i64) = (field(certificate, "length")?, field(certificate, "c")?);
        within("the number of `points`", points.len() as i64, 1, MAX_POINTS as i64)?;
        let coordinates = points.iter().flat_map(|&(x, y)| [x, y]);
        coordinates.clone().try_for_each(|value| within("a coordinate", value, 1, MAX_COORDINATE))?;
        ensure!(points.iter().collect::<HashSet<_>>().len() == points.len(), "`points` holds a point twice");
        within("`c`", c, 4, MAX_SPACING)?;
        within("`length`", length, 0, MAX_LENGTH)?;
        let (n, k) = ((coordinates.max().unwrap_or(0) + 1) * c, (2 * length + 1) * c);
        let mut gadgets: Vec<Cell> = points.iter().map(|&(x, y)| (c * x, c * y)).collect();
        let hole = gadgets.remove(0);
        Ok(Self { points, length, c, n, k, hole, gadgets })
    }
}

pub(super) fn check(certificate: &Value, limits: &Limits) -> Verdict {
    expect(certificate, "version", 1)?;
    let puzzle = Puzzle::read(certificate)?;
    let Puzzle { length, c, n, k, .. } = puzzle;
    let paper_spacing = c == 18 * puzzle.points.len() as i64;
    expect(certificate, "paper_spacing", paper_spacing)?;
    expect(certificate, "n", n)?;
    expect(certificate, "k", k)?;
    let (argument, moves): (Argument, &str) = (field(certificate, "argument")?, field(certificate, "blank_moves")?);
    let witness: Option<Witness> = certificate.get("witness").map(|_| field(certificate, "witness")).transpose()?;

    let upper = moves.len() as i64;
    within("the number of `blank_moves`", upper, 0, MAX_MOVES)?;
    walk::replay(&puzzle, moves, limits)?;
    expect(certificate, "upper_bound", upper)?;

    // The replayed walk reaches every gadget, so from here on all distances are small.
    let mut check = Check { certificate, puzzle: &puzzle, limits, report: Report::default() };
    if witness.is_some() {
        limits.reserve(TREE_BYTES_PER_STEP * (upper / c) as u64)?;
    }
    let tree = witness.as_ref().map(|witness| Tree::read("`witness.edges`", &witness.edges, &puzzle.points, upper / c));
    let tree = tree.transpose()?;
    let (tree_cuts, plan_cuts) = witness.map_or((None, None), |witness| (witness.tree, witness.plan));
    let steiner_length = check.steiner_length(tree.as_ref(), tree_cuts)?;
    let lower = check.lower_bound(&argument, steiner_length, plan_cuts)?;
    expect(certificate, "lower_bound", lower)?;
    ensure!(lower <= upper, "the lower bound {lower} is above the {upper} moves of a solution");
    expect(certificate, "exact", lower == upper)?;
    let (within_k, verdict) = match k {
        _ if upper <= k => (Some(true), "is within"),
        _ if lower > k => (Some(false), "is not within"),
        _ => (None, "may or may not be within"),
    };
    expect(certificate, "within_k", within_k)?;
    if certificate.get("agrees_with_steiner").is_some() {
        expect(certificate, "agrees_with_steiner", within_k.map(|within| within == (steiner_length <= length)))?;
    }
    check.paper_moves(steiner_length, tree.as_ref())?;
    check.section_5(moves)?;
    certificate.get("id").map(|_| field::<u64>(certificate, "id")).transpose()?;

    let mut report = check.report;
    if argument == Argument::Plan && !puzzle.gadgets.is_empty() {
        let walks = lemma::search()?;
        report.facts.push(format!("The finite search of Lemma 5 was redone: none of its {walks} walks beats a site."));
    }
    let read = FIELDS.split_whitespace().filter_map(|name| Some((name.into(), certificate.get(name)?.clone())));
    report.assumes.extend(unread_fields(certificate, &Value::Object(read.collect())));
    let (count, spacing) = (puzzle.points.len(), if paper_spacing { "the paper's" } else { "not the paper's" });
    let claims = [
        format!("The {count} points have Steiner length {steiner_length}. c = {c} ({spacing}), and n = {n}."),
        match lower == upper {
            true => format!("The shortest solution has exactly {upper} moves."),
            false => format!("The shortest solution has from {lower} to {upper} moves."),
        },
        format!("It {verdict} k = {k}, the bound for length {length}."),
    ];
    report.facts.splice(..0, claims);
    Ok(report)
}

/// The steps that add to the report.
struct Check<'a> {
    certificate: &'a Value,
    puzzle: &'a Puzzle,
    limits: &'a Limits<'a>,
    report: Report,
}

impl Check<'_> {
    fn add_up(&mut self, name: &str, graph: Graph, proof: &Proof, bound: i64, claim: &str) -> Result<(), Failure> {
        let cuts::Tally { cuts, splits } = graph.check(proof, bound, self.limits).map_err(|fault| match fault {
            Failure::Refused(fault) => format!("in `witness.{name}`, {fault}").into(),
            other => other,
        })?;
        self.report.facts.push(format!("{claim}, by adding up weighted cuts (cuts: {cuts}, splits: {splits})."));
        Ok(())
    }

    fn steiner_length(&mut self, tree: Option<&Tree>, cuts: Option<Proof>) -> Result<i64, Failure> {
        let points = &self.puzzle.points;
        let length = match tree.zip(cuts) {
            Some((tree, cuts)) => {
                let claim = format!("No tree is shorter than {}", tree.length());
                self.add_up("tree", Graph::of_trees(points), &cuts, tree.length(), &claim)?;
                tree.length()
            }
            None => {
                within(
                    "without `witness.tree`, the number of `points`",
                    points.len() as i64,
                    1,
                    MAX_POINTS_FOR_TREE as i64,
                )?;
                self.report.facts.push("The Steiner length was found again, by a recurrence.".into());
                tree::shortest(points, self.limits)?
            }
        };
        expect(self.certificate, "steiner_length", length)?;
        ensure!(tree.is_none_or(|tree| tree.length() == length), "`witness.edges` are not a shortest tree");
        self.report.assumes.extend((points.len() > 1).then(|| HANAN.into()));
        Ok(length)
    }

    fn lower_bound(
        &mut self,
        argument: &Argument,
        steiner_length: i64,
        cuts: Option<PlanBound>,
    ) -> Result<i64, Failure> {
        let Puzzle { c, hole, ref gadgets, .. } = *self.puzzle;
        let g = gadgets.len() as i64;
        let counting = 2 * c * steiner_length - 2 * g;
        let (plan, assumes) = match (argument, cuts) {
            (Argument::Counting, Some(_)) => {
                return Err("`argument` is \"counting\", but `witness.plan` is given".into());
            }
            (Argument::Counting, None) => (counting, &[COUNTING][..]),
            (Argument::Plan, Some(PlanBound { moves, proof })) => {
                within("`witness.plan.moves`", moves, 0, MAX_MOVES)?;
                ensure!(moves % 2 == 0, "`witness.plan.moves` is odd, but no plan is");
                let claim = format!("No strict plan has fewer than {moves} moves");
                self.add_up("plan", Graph::of_plans(hole, gadgets), &proof, moves / 2, &claim)?;
                (moves, &[THEOREM, LINES, ARBORESCENCE][..])
            }
            (Argument::Plan, None) => {
                within("without `witness.plan`, the number of `points`", g + 1, 1, MAX_POINTS_FOR_PLAN as i64)?;
                self.report.facts.push("The shortest plan was found again, by a recurrence.".into());
                (plan::shortest(hole, gadgets, self.limits)?, &[THEOREM, LINES][..])
            }
        };
        self.report.assumes.extend(assumes.iter().filter(|_| g > 0).map(|&sentence| sentence.into()));
        Ok(match g {
            0 | 1 => plan,
            2..=4 => plan.min(counting + 2 * (c - 2)),
            _ => plan.min(counting + 2 * (c / 2)),
        })
    }

    /// The figure follows the shortest tree that was toured, and only a witness names that tree.
    fn paper_moves(&mut self, steiner_length: i64, toured: Option<&Tree>) -> Result<(), String> {
        let (points, tour) = (&self.puzzle.points, 2 * self.puzzle.c * steiner_length);
        match (self.certificate.get("paper_moves"), toured) {
            (None, _) => {}
            (Some(_), Some(tree)) => expect(self.certificate, "paper_moves", tour + tree.detours(points))?,
            (Some(claim), None) => {
                let is_possible = edges::possible_detours(points).iter().any(|detours| *claim == tour + detours);
                ensure!(is_possible, "`paper_moves` is {claim}, which no shortest tree gives");
                let sentence =
                    format!("The paper's solution has {claim} moves on some shortest tree. The file names none.");
                self.report.assumes.push(sentence);
            }
        }
        Ok(())
    }

    fn section_5(&mut self, moves: &str) -> Result<(), Failure> {
        let Some(claims) = self.certificate.get("section_5") else { return Ok(()) };
        let truths = walk::section_5(self.puzzle, moves, &claims["edges"], self.limits)?;
        for (name, truth) in truths.as_object().into_iter().flatten() {
            // Some writers of JSON turn 27.0 into 27.
            let is_true = claims[name] == *truth || truth.is_f64() && claims[name].as_f64() == truth.as_f64();
            ensure!(is_true, "`section_5.{name}` is {}, but should be {truth}", claims[name]);
        }
        self.report.assumes.extend(unread_fields(claims, &truths));
        Ok(())
    }
}

fn field<'a, T: Deserialize<'a>>(certificate: &'a Value, name: &str) -> Result<T, String> {
    let value = certificate.get(name).ok_or_else(|| format!("`{name}` is missing"))?;
    T::deserialize(value).map_err(|cause| format!("`{name}` is malformed: {cause}"))
}

fn expect(certificate: &Value, name: &str, truth: impl Into<Value>) -> Result<(), String> {
    let (claim, truth): (Value, _) = (field(certificate, name)?, truth.into());
    ensure!(claim == truth, "`{name}` is {claim}, but should be {truth}");
    Ok(())
}

fn within(what: &str, value: i64, least: i64, most: i64) -> Result<(), String> {
    ensure!((least..=most).contains(&value), "{what} is {value}, but must be from {least} to {most}");
    Ok(())
}
