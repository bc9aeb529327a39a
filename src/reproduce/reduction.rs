//! The reduction from rectilinear Steiner trees: its equivalence, its inequalities, and exact optima.

use super::{
    Bench, Findings, Group,
    claim::{Items, Relation::*, claim},
};
use crate::{
    Result,
    io::render::plot::{Axis, Plot, Scale, Series},
    steiner::{self, Certificate, Instance, Point, PointSet, ShortestTree, Walk},
};
use itertools::Itertools;
use optile_check as check;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

pub(super) const REDUCTION: Group = Group {
    name: "reduction",
    title: "The reduction from rectilinear Steiner trees",
    about: "Demaine and Rudoy prove that shortest solutions are NP-hard to find. From points P and a length l they build \
            an n by n puzzle, with c cells to a unit of the plane, that can be solved within k moves just when a tree no \
            longer than l joins the points. S is a tour of the tree, Eᵢ the detour at point i, and S′ the two together. R is \
            the set of cells that a solution visits, and R′ those whose tile ends where it began.",
    is_long: false,
    source: "\"A simple proof that the (n²−1)-puzzle is hard\", sections 2, 4 and 5",
    claims: &[
        claim("equivalence", "Instances where \"within k moves\" and \"a tree within l\" differ", Equal, "0"),
        claim("certificates", "Certificates of those verdicts that the checker refuses", Equal, "0"),
        claim("board", "The points fit the board: greatest cell coordinate, less n", Below, "0"),
        claim("tour", "The tour has at most 2cl moves: greatest |S| − 2cl", AtMost, "0"),
        claim("detour", "The longest detour Eᵢ", AtMost, "18"),
        claim("detours", "The detours add less than c: greatest Σ|Eᵢ| − c", Below, "0"),
        claim("solution", "The paper's solution is within k: greatest |S′| − k", Below, "0"),
        claim("changed", "The hole visits 3|P| − 2 changed cells: greatest error in that count", Equal, "0"),
        claim("few-changed", "Those are at most c/2: greatest 2|R \\ R′| − c", AtMost, "0"),
        claim("entries", "The fewest times that the hole enters a cell of R′", AtLeast, "2"),
        claim("unchanged", "The other cells visited are at most k/2: greatest 2|R′| − k", AtMost, "0"),
        claim("visited", "All cells visited are at most (l + 1)c: greatest |R| − (l + 1)c", AtMost, "0"),
        claim("tree", "A solution gives back a tree within l: greatest length − l", AtMost, "0"),
    ],
    compute: reduction,
};

pub(super) const OPTIMA: Group = Group {
    name: "optima",
    title: "Exact optima of the reduction's boards, against k",
    about: "The paper only bounds the shortest solution of its puzzles. Here it is computed exactly. With L the length of a \
            shortest tree, it must lie above the k for l = L − 1, and within the k for l = L.",
    is_long: false,
    source: "the paper for k, and docs/steiner-proof.md for the optima, which are this project's own",
    claims: &[
        claim("examples", "The optima of six small instances", Equal, "84 76 144 340 594 1108")
            .for_each(Items::PointSets(&EXAMPLES)),
        claim("examples-k", "Their k, at the Steiner length L", Equal, "108 108 180 378 648 1170")
            .for_each(Items::PointSets(&EXAMPLES)),
        claim("exact", "Instances whose lower bound, by theorem, falls short of their solution", Equal, "0"),
        claim("within", "At l = L the optimum is within k: greatest optimum − k", AtMost, "0"),
        claim("beyond", "At l = L − 1 it is beyond k: least optimum − k", Above, "0"),
    ],
    compute: optima,
};

/// The hole's point is first.
const EXAMPLES: [&[(i64, i64)]; 6] = [
    &[(1, 1), (2, 1)],
    &[(2, 1), (1, 1)],
    &[(2, 2), (1, 1)],
    &[(1, 1), (3, 1), (2, 2)],
    &[(1, 2), (3, 2), (2, 1), (2, 3)],
    &[(1, 1), (1, 3), (3, 1), (3, 3), (2, 2)],
];

const SAMPLE: &str =
    "every 2 to 4 points of a 3x3 grid with each as the hole's, and seeded sets of 5 to 8 on a 6x6 grid";

const LOWER_BOUNDS: &str = "Solutions are replayed. Lower bounds are computed by the theorems of docs/steiner-proof.md, not by trying every move.";

fn sample() -> Vec<Vec<(i64, i64)>> {
    let grid = |side: i64| (0..side * side).map(|at| (1 + at % side, 1 + at / side)).collect::<Vec<_>>();
    let mut sets = Vec::new();
    for mut points in (2..=4).flat_map(|count| grid(3).into_iter().combinations(count)) {
        for _ in 0..points.len() {
            points.rotate_left(1);
            sets.push(points.clone());
        }
    }
    let (mut rng, mut cells) = (ChaCha8Rng::seed_from_u64(1), grid(6));
    for turn in 0..40 {
        cells.shuffle(&mut rng);
        sets.push(cells[..5 + turn % 4].to_vec());
    }
    sets
}

/// An instance at the length of its shortest tree, solved.
struct Case {
    tree: ShortestTree,
    instance: Instance,
    certificate: Certificate,
}

impl Case {
    fn new(pairs: &[(i64, i64)], bench: &Bench) -> Result<Self> {
        let points = PointSet::from_pairs(pairs)?;
        let tree = steiner::shortest_tree(&points, bench.memory, bench.control)?;
        let instance = Instance::new(points, tree.length())?;
        let certificate = steiner::certify(&instance, &tree, bench.memory, bench.control)?;
        // A stop leaves an interval, which must not pass for a gap between the bounds.
        bench.control.check()?;
        Ok(Self { tree, instance, certificate })
    }

    fn at_length(&self, length: u64) -> Result<Instance> {
        Instance::new(self.instance.points().clone(), length)
    }

    /// The wrong verdicts and the refused certificates, for l just below, at and above the Steiner length.
    fn faults(&self, bench: &Bench) -> Result<[usize; 2]> {
        let (shortest, mut faults) = (self.tree.length(), [0, 0]);
        for length in shortest - 1..=shortest + 1 {
            let certificate = steiner::certify(&self.at_length(length)?, &self.tree, bench.memory, bench.control)?;
            bench.control.check()?;
            faults[0] += usize::from(certificate.within_k != Some(shortest <= length));
            faults[1] += usize::from(check::certificate(&serde_json::json!(certificate)).is_err());
        }
        Ok(faults)
    }

    /// Each inequality's left side less its right, of which the greatest is wanted. Section 5 assumes an optimal solution.
    fn margins(&self) -> Result<[(&'static str, i64); 10]> {
        let Self { instance, tree, certificate } = self;
        let [c, n, k, l] = [instance.c(), instance.n(), instance.k(), instance.length()].map(|value| value as i64);
        let (solution, detours) = steiner::paper_solution_in_parts(instance, tree)?;
        let (moves, added) = (solution.len() as i64, detours.iter().sum::<usize>() as i64);
        let back = steiner::extract_tree(instance, &certificate.blank_moves)?;
        let (visited, unchanged) = (back.visited as i64, back.similar as i64);
        let farthest = instance.gadgets().iter().flat_map(|gadget| [gadget.x.x, gadget.x.y]).max().unwrap_or(0);
        Ok([
            ("board", farthest.max(instance.hole().x).max(instance.hole().y) - n),
            ("tour", moves - added - 2 * c * l),
            ("detour", detours.into_iter().max().unwrap_or(0) as i64),
            ("detours", added - c),
            ("solution", moves - k),
            ("changed", (visited - unchanged - (3 * instance.points().len() as i64 - 2)).abs()),
            ("few-changed", 2 * (visited - unchanged) - c),
            ("unchanged", 2 * unchanged - k),
            ("visited", visited - (l + 1) * c),
            ("tree", back.tree.length() as i64 - l),
        ])
    }
}

/// The fewest times that the hole enters a cell whose tile is the same in both boards, if it enters it at all.
fn fewest_entries(instance: &Instance, walk: &Walk) -> Option<u32> {
    let mut entries: HashMap<Point, u32> = HashMap::new();
    walk.cells(instance.hole()).for_each(|cell| *entries.entry(cell).or_default() += 1);
    for cell in instance.gadgets().iter().flat_map(|gadget| [gadget.a, gadget.b, gadget.c]).chain([instance.hole()]) {
        entries.remove(&cell);
    }
    entries.into_values().min()
}

fn cases(bench: &Bench) -> Result<Vec<Case>> {
    sample().par_iter().map(|pairs| Case::new(pairs, bench)).collect()
}

fn reduction(bench: &Bench) -> Result<Findings> {
    let cases = cases(bench)?;
    let note = format!(
        "On {} sets of points: {SAMPLE}. Verdicts are taken at l = L − 1, L and L + 1, where L is the Steiner length. \
         The inequalities are taken at l = L, and those of section 5 on an optimal solution. {LOWER_BOUNDS}",
        cases.len()
    );
    let verdict = cases.last().and_then(|case| check::certificate(&serde_json::json!(case.certificate)).ok());
    let mut findings = Findings { note, assumes: verdict.unwrap_or_default().assumes, ..Findings::default() };
    let faults = cases.par_iter().map(|case| case.faults(bench)).collect::<Result<Vec<_>>>()?;
    for (kind, name) in ["equivalence", "certificates"].into_iter().enumerate() {
        findings.record(name, faults.iter().map(|faults| faults[kind]).sum::<usize>());
    }
    let mut greatest = BTreeMap::new();
    for case in &cases {
        for (name, margin) in case.margins()? {
            greatest.entry(name).and_modify(|known| *known = margin.max(*known)).or_insert(margin);
        }
    }
    greatest.into_iter().for_each(|(name, margin)| findings.record(name, margin));
    let entries = cases.iter().filter_map(|case| fewest_entries(&case.instance, &case.certificate.blank_moves));
    findings.record_list("entries", entries.min());
    Ok(findings)
}

fn optima(bench: &Bench) -> Result<Findings> {
    let examples = EXAMPLES.iter().map(|pairs| Case::new(pairs, bench)).collect::<Result<Vec<_>>>()?;
    let mut cases = cases(bench)?;
    let note = format!(
        "On {} sets of points: {SAMPLE}. In the examples, the hole's point is first. {LOWER_BOUNDS}",
        cases.len()
    );
    let mut findings = Findings { note, ..Findings::default() };
    findings.record_list("examples", examples.iter().map(|case| case.certificate.upper_bound));
    findings.record_list("examples-k", examples.iter().map(|case| case.instance.k()));
    cases.extend(examples);
    findings.record("exact", cases.iter().filter(|case| !case.certificate.exact).count());
    let (mut within, mut beyond) = (Vec::new(), Vec::new());
    for case in &cases {
        within.push(case.certificate.upper_bound as i64 - case.instance.k() as i64);
        beyond.push(case.certificate.lower_bound as i64 - case.at_length(case.tree.length() - 1)?.k() as i64);
    }
    findings.record_list("within", within.into_iter().max());
    findings.record_list("beyond", beyond.into_iter().min());
    Ok(Findings { plot: Some(plot(&cases)), ..findings })
}

fn plot(cases: &[Case]) -> String {
    let mut excesses: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
    for Case { instance, certificate, .. } in cases {
        let excess = certificate.upper_bound as f64 / instance.c() as f64 - 2.0 * instance.length() as f64;
        excesses.entry(instance.length()).or_default().push(excess);
    }
    let series = |name, value: fn(&[f64]) -> f64| {
        Series::line(name, excesses.iter().map(|(&length, all)| (length as f64, value(all))))
    };
    let limit = |name, value| Series::dashed(name, excesses.keys().map(|&length| (length as f64, value)));
    Plot {
        title: "Each optimum lies between k at l = L − 1 and k at l = L",
        x: Axis { label: "Steiner length L", scale: Scale::Linear },
        y: Axis { label: "(moves − 2cL) / c", scale: Scale::Linear },
        series: vec![
            limit("k at l = L", 1.0),
            series("Greatest optimum", |all| all.iter().copied().fold(f64::MIN, f64::max)),
            series("Least optimum", |all| all.iter().copied().fold(f64::MAX, f64::min)),
            limit("k at l = L − 1", -1.0),
        ],
    }
    .svg()
}
