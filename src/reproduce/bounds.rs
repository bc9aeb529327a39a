//! The asymptotic bounds, on boards of real sizes.

use super::{
    Bench, Findings, Group,
    claim::{Relation::*, claim},
};
use crate::{
    Board, Move, Result, Size,
    io::render::plot::{Axis, Plot, Scale, Series},
    tiles::TileSpace,
    tiles::{
        Frame,
        bounds::{self, Layout, Row},
    },
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(super) const BOUNDS: Group = Group {
    name: "bounds",
    title: "The asymptotic bounds",
    about: "The paper asks how many moves the hardest n by n board needs, and places that between Ω(n²) and O(n³). The \
            board that is turned through half a circle shows that it is Θ(n³).",
    is_long: false,
    source: "the paper's section 6 for Ω(n²) and O(n³), and docs/bounds.md for the constants",
    claims: &[
        claim("misplaced", "Ω(n²): some board has n² − 1 misplaced tiles; greatest shortfall", Equal, "0"),
        claim(
            "half-turn",
            "Half-turned boards that are unsolvable, or off 2n⌊n²/2⌋ − 2(n − 1) in Manhattan distance",
            Equal,
            "0",
        ),
        claim("cubic", "Ω(n³): that distance over n³, at n = 100", AtLeast, "0.999"),
        claim(
            "constructive",
            "O(n³): the constructive solver's greatest moves / n³, on sampled boards of two goals",
            AtMost,
            "5",
        ),
        claim("proved", "Its greatest moves − (5n³ − 3n² + 15n − 52), on those of the blank-last goal", AtMost, "0"),
        claim(
            "diameters",
            "Sides of 2 and 3 whose diameter, by breadth-first search, is outside the bounds",
            Equal,
            "0",
        ),
    ],
    compute,
};

const LARGEST_IN_TURN: u64 = 40;
/// The slopes are fitted from this side up, where the leading terms have taken over.
const FIRST_FITTED: u64 = 10;
const RANDOM_BOARDS: usize = 5;

fn compute(bench: &Bench) -> Result<Findings> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut shortfall, mut wrong_half_turns, mut outside) = (0, 0, 0);
    let (mut cubic, mut ratio, mut excess) = (0.0, 0f64, i64::MIN);
    for n in (2..=LARGEST_IN_TURN).chain([100]) {
        bench.control.check()?;
        let (row, size, cube) = (Row::proved(n), Size::new(n as usize, n as usize)?, n.pow(3) as f64);
        let (goal, snail) = (Board::blank_last(size), Board::snail(size));
        let turned = bounds::half_turned(&goal);
        let manhattan: u64 = Layout::new(&Frame::new(&goal), &turned).manhattan().iter().sum();
        shortfall = shortfall.max(row.misplaced_lower_bound - misplaced_by_a_sweep(&goal));
        wrong_half_turns += usize::from(!turned.can_reach(&goal) || manhattan != row.lower_bound);
        cubic = manhattan as f64 / cube;
        for goal in [&goal, &snail] {
            let random = std::iter::repeat_with(|| Board::random(goal, &mut rng)).take(RANDOM_BOARDS);
            for board in random.chain([bounds::half_turned(goal)]) {
                let moves = bounds::constructed_length(&board, goal, bench.control)?;
                ratio = ratio.max(moves as f64 / cube);
                if *goal != snail {
                    excess = excess.max(moves as i64 - row.upper_bound as i64);
                }
            }
        }
        if n <= 3 {
            let diameter = bench.census(&TileSpace::single_tile(&goal)?)?.layers.len() as u64 - 1;
            outside += usize::from(!(row.lower_bound..=row.upper_bound).contains(&diameter));
        }
    }
    let note = format!(
        "For n from 2 to {LARGEST_IN_TURN}, and 100. The solver takes the half-turned board and {RANDOM_BOARDS} seeded \
         ones to the blank-last and snail goals, and the checker replays each solution."
    );
    let plot = Some(growth(&bounds::table(LARGEST_IN_TURN, bench.control)?));
    let mut findings = Findings { note, plot, ..Findings::default() };
    findings.record("misplaced", shortfall);
    findings.record("half-turn", wrong_half_turns);
    // Each is rounded against its claim.
    findings.record("cubic", (cubic * 1e4).floor() / 1e4);
    findings.record("constructive", (ratio * 1e3).ceil() / 1e3);
    findings.record("proved", excess);
    findings.record("diameters", outside);
    Ok(findings)
}

/// The bounds on logarithmic axes, where a power of n is a straight line and its exponent is the slope.
fn growth(rows: &[Row]) -> String {
    let points = |value: fn(&Row) -> Option<u64>| -> Vec<_> {
        rows.iter().filter_map(|row| Some((row.n as f64, value(row)? as f64))).collect()
    };
    let curves = [
        ("Upper bound, under 5n³", points(|row| Some(row.upper_bound))),
        ("The solver on the half-turned board", points(|row| row.measured_half_turn)),
        ("Lower bound, by Manhattan distance", points(|row| Some(row.lower_bound))),
        ("Lower bound, by misplaced tiles", points(|row| Some(row.misplaced_lower_bound))),
    ];
    let names = curves.each_ref().map(|(name, points)| {
        let fitted = &points[points.partition_point(|point| point.0 < FIRST_FITTED as f64)..];
        format!("{name}: slope {:.2}", log_log_slope(fitted))
    });
    let lines = names.iter().zip(curves).map(|(name, (_, points))| Series::line(name, points));
    Plot {
        title: &format!("The moves that the hardest n by n board needs, with slopes fitted from n = {FIRST_FITTED}"),
        x: Axis { label: "n", scale: Scale::Log },
        y: Axis { label: "moves", scale: Scale::Log },
        series: lines.chain([Series::dots("Published diameters", points(|row| row.published_diameter))]).collect(),
    }
    .svg()
}

/// The slope of the least-squares line through the logarithms.
fn log_log_slope(points: &[(f64, f64)]) -> f64 {
    let mean =
        |term: fn(f64, f64) -> f64| points.iter().map(|(x, y)| term(x.ln(), y.ln())).sum::<f64>() / points.len() as f64;
    let (mean_x, mean_y) = (mean(|x, _| x), mean(|_, y| y));
    (mean(|x, y| x * y) - mean_x * mean_y) / (mean(|x, _| x * x) - mean_x * mean_x)
}

/// The tiles that are out of place once the blank has snaked from the last cell through every other.
fn misplaced_by_a_sweep(goal: &Board) -> u64 {
    let (mut board, mut heading) = (goal.clone(), Move::Left);
    loop {
        while board.slide(heading) {}
        heading = heading.opposite();
        if !board.slide(Move::Up) {
            return board.tiles().iter().zip(goal.tiles()).filter(|&(&tile, &home)| tile != 0 && tile != home).count()
                as u64;
        }
    }
}
