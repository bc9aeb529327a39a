//! The still picture: the points and their tree, the hole's walk, and one gadget close up.

use super::scene::{Run, Scene};
use crate::{
    io::render::plot::text,
    steiner::{Gadget, Point, Tree},
};
use itertools::Itertools;
use svg::{
    Document, Node,
    node::element::{Circle, Definitions, Group, Marker, Path, Polyline, Rectangle, Title},
};

const MARGIN: f64 = 40.0;
const TOP: f64 = 96.0;
const PLOT: f64 = 480.0;
const LEGEND: f64 = TOP + PLOT + 28.0;
/// The close-up shows the cells from `a` - 3 to `a` + 4.
const CLOSE_CELLS: i64 = 8;
const CLOSE_BEFORE: i64 = 3;
const CLOSE_LEFT: f64 = PLOT + 2.5 * MARGIN;
/// The walk keeps this far to its own right, so that the ways out and back lie side by side.
const ASIDE: f64 = 4.0;
/// A wandering walk would bury the picture, so it is cut off after this many runs, and the close-up after these moves.
const MOST_RUNS: usize = 5000;
const MOST_CLOSE_MOVES: usize = 200;

const TREE: &str = "#cfe2f3";
const POINT: &str = "#17344f";
const GADGET: &str = "#fbe3a1";
/// The name, the colour and the dashes of the way back, then of the way out.
const WAYS: [(&str, &str, &str); 2] = [("back", "#007a5a", "5 3"), ("out", "#d55e00", "none")];

type Pixel = (f64, f64);

pub(super) fn tree(points: &[Point], tree: &Tree) -> String {
    let title = format!("A shortest tree through {} points", points.len());
    let view = View::around(points);
    let document = page(PLOT + 2.0 * MARGIN, &title, &format!("Length {}", tree.length()));
    format!("{}\n", document.add(view.tree(tree, "#7fb2dd", 8)).add(view.points(points, false)))
}

pub(super) fn solution(scene: &Scene) -> String {
    let (points, gadget) = (scene.instance.points(), scene.instance.gadgets().first().copied());
    let view = View::around(points);
    let width = if gadget.is_some() { CLOSE_LEFT + PLOT + MARGIN } else { PLOT + 2.0 * MARGIN };
    let runs = scene.runs().take(MOST_RUNS + 1).collect_vec();
    let cut_off = if runs.len() > MOST_RUNS { " Only the start of the walk is drawn." } else { "" };
    let mut document = page(width, &scene.title(), &format!("{}{cut_off}", scene.caption))
        .add(WAYS.iter().map(arrowhead).fold(Definitions::new(), Definitions::add))
        .add(view.tree(scene.tree, TREE, 16))
        .add(view.walk(&runs, scene.instance.c() as f64))
        .add(view.points(points, true))
        .add(legend());
    if let Some(gadget) = gadget {
        let (x, y) = view.of(points[1]);
        let explanation = "Tiles go from A to C to B to A. Numbers give the order of the moves here.";
        document = document
            .add(square((x, y), 26.0, "none").set("stroke", "#555"))
            .add(text(CLOSE_LEFT, TOP - 10.0, "start", &format!("The boxed gadget, whose A is cell {}", gadget.a)))
            .add(close_up(gadget, scene))
            .add(text(CLOSE_LEFT, LEGEND, "start", explanation));
    }
    format!("{document}\n")
}

fn page(width: f64, title: &str, caption: &str) -> Document {
    let height = TOP + PLOT + 1.25 * MARGIN;
    Document::new()
        .set("viewBox", (0.0, 0.0, width, height))
        .set("width", width)
        .set("height", height)
        .set("role", "img")
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .set("fill", "#222")
        .add(Title::new(title))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
        .add(text(MARGIN, 34.0, "start", title).set("font-size", 19))
        .add(text(MARGIN, 58.0, "start", caption))
        .add(square((MARGIN + PLOT / 2.0, TOP + PLOT / 2.0), PLOT, "none").set("stroke", "#ccc"))
}

fn legend() -> Group {
    let sample = |x: f64| [(x, LEGEND - 4.0), (x + 26.0, LEGEND - 4.0)];
    let name = |x: f64, name: &str| text(x + 32.0, LEGEND, "start", name);
    let [tree, out, back, start] = [0.0, 122.0, 226.0, 334.0].map(|x| MARGIN + x);
    Group::new()
        .add(line(sample(tree)).set("stroke", TREE).set("stroke-width", 12))
        .add(name(tree, "Steiner tree"))
        .add(way(sample(out), true))
        .add(name(out, "Way out"))
        .add(way(sample(back), false))
        .add(name(back, "Way back"))
        .add(text(start, LEGEND, "start", "○ The hole's start"))
}

fn rounded(value: f64) -> f64 {
    (10.0 * value).round() / 10.0
}

fn square((x, y): Pixel, side: f64, fill: &str) -> Rectangle {
    let (x, y) = (rounded(x - side / 2.0), rounded(y - side / 2.0));
    Rectangle::new().set("x", x).set("y", y).set("width", side).set("height", side).set("fill", fill)
}

fn line(corners: impl IntoIterator<Item = Pixel>) -> Polyline {
    let corners = corners.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
    Polyline::new().set("points", corners).set("fill", "none")
}

/// A piece of the way out or of the way back.
fn way(corners: impl IntoIterator<Item = Pixel>, outward: bool) -> Polyline {
    let (name, colour, dashes) = WAYS[usize::from(outward)];
    line(corners).set("class", name).set("stroke", colour).set("stroke-width", 2).set("stroke-dasharray", dashes)
}

fn arrow(from: Pixel, to: Pixel, outward: bool) -> Polyline {
    way([from, to], outward).set("marker-end", format!("url(#{})", WAYS[usize::from(outward)].0))
}

fn arrowhead(&(name, colour, _): &(&str, &str, &str)) -> Marker {
    let marker = Marker::new().set("id", name).set("viewBox", (0, 0, 6, 6)).set("refX", 5).set("refY", 3);
    let tip = Path::new().set("d", "M0 0L6 3L0 6z").set("fill", colour);
    marker.set("markerWidth", 4).set("markerHeight", 4).set("orient", "auto").add(tip)
}

/// The pixel that lies `along` a run's direction from `(x, y)`, and `aside` to its right.
fn beside(run: Run, (x, y): Pixel, along: f64, aside: f64) -> Pixel {
    let (dx, dy) = (run.direction().0 as f64, -run.direction().1 as f64);
    (rounded(x + dx * along - dy * aside), rounded(y + dy * along + dx * aside))
}

/// Fits the points into the left panel, with y up.
struct View {
    centre: (f64, f64),
    scale: f64,
}

impl View {
    fn around(points: &[Point]) -> Self {
        let (low, high) = Point::bounding_box(points.iter().copied());
        let span = (high.x - low.x).max(high.y - low.y).max(1) as f64;
        let centre = ((low.x + high.x) as f64 / 2.0, (low.y + high.y) as f64 / 2.0);
        Self { centre, scale: (PLOT - 2.5 * MARGIN) / span }
    }

    fn at(&self, x: f64, y: f64) -> Pixel {
        let (right, up) = ((x - self.centre.0) * self.scale, (y - self.centre.1) * self.scale);
        (rounded(MARGIN + PLOT / 2.0 + right), rounded(TOP + PLOT / 2.0 - up))
    }

    fn of(&self, point: Point) -> Pixel {
        self.at(point.x as f64, point.y as f64)
    }

    fn tree(&self, tree: &Tree, colour: &str, width: u32) -> Group {
        let group = Group::new().set("stroke", colour).set("stroke-width", width).set("stroke-linecap", "round");
        tree.edges().iter().map(|edge| line(edge.map(|end| self.of(end)))).fold(group, Group::add)
    }

    /// Runs of a few cells are too fine for this scale, and are left to the close-up.
    fn walk(&self, runs: &[Run], spacing: f64) -> Group {
        let ends = |run: &Run| [run.from, run.to].map(|cell| self.at(cell.x as f64 / spacing, cell.y as f64 / spacing));
        let mut group = Group::new().set("class", "walk");
        let mut previous = None;
        for run in runs.iter().filter(|run| run.from.distance(run.to) as f64 > (spacing / 8.0).min(4.0)) {
            let [from, to] = ends(run).map(|end| beside(*run, end, 0.0, ASIDE));
            group.append(way(previous.replace(to).into_iter().chain([from, to]), run.outward));
            if (from.0 - to.0).hypot(from.1 - to.1) > 30.0 {
                let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
                group.append(arrow(middle, beside(*run, middle, 4.0, 0.0), run.outward));
            }
        }
        group
    }

    fn points(&self, points: &[Point], ring_first: bool) -> Group {
        // Long or crowded coordinates would bury the tree, so those points get their number instead.
        let roomy = points.len() <= 12 && points.iter().all(|point| point.x.max(point.y) < 10_000);
        let mut group = Group::new();
        for (index, &point) in points.iter().enumerate() {
            let (x, y) = self.of(point);
            let fill = if ring_first && index == 0 { "white" } else { POINT };
            let dot = Circle::new().set("cx", x).set("cy", y).set("r", 4).set("fill", fill);
            group.append(dot.set("stroke", POINT).set("stroke-width", 2).add(Title::new(point.to_string())));
            let label = if roomy { format!("{},{}", point.x, point.y) } else { (index + 1).to_string() };
            let is_near_the_edge = x > MARGIN + PLOT - 20.0 - 8.0 * label.len() as f64;
            let (dx, anchor) = if is_near_the_edge { (-12.0, "end") } else { (12.0, "start") };
            group.append(text(rounded(x + dx), rounded(y - 14.0), anchor, &label));
        }
        group
    }
}

fn close_up(gadget: Gadget, scene: &Scene) -> Group {
    let side = PLOT / CLOSE_CELLS as f64;
    let origin = gadget.a.offset(-CLOSE_BEFORE, -CLOSE_BEFORE);
    let shown = |cell: Point| [cell.x - origin.x, cell.y - origin.y].iter().all(|d| (0..CLOSE_CELLS).contains(d));
    let centre = |cell: Point| {
        let (column, row) = ((cell.x - origin.x) as f64 + 0.5, (cell.y - origin.y) as f64 + 0.5);
        (CLOSE_LEFT + column * side, TOP + PLOT - row * side)
    };
    let mut group = Group::new();
    for cell in (0..CLOSE_CELLS).cartesian_product(0..CLOSE_CELLS).map(|(dx, dy)| origin.offset(dx, dy)) {
        let fill = if [gadget.a, gadget.b, gadget.c].contains(&cell) { GADGET } else { "#f6f6f6" };
        group.append(square(centre(cell), side, fill).set("stroke", "#ccc"));
    }
    for (cell, name) in [(gadget.a, "A"), (gadget.b, "B"), (gadget.c, "C"), (gadget.x, "X")] {
        let (x, y) = centre(cell);
        group.append(text(x, y + 6.0, "middle", name).set("font-size", 17).set("font-weight", "bold"));
    }
    for (step, number) in scene.moves().filter(|step| shown(step.from) && shown(step.to)).zip(1..=MOST_CLOSE_MOVES) {
        let at = |along: f64, aside: f64| beside(step, centre(step.from), along * side, aside * side);
        let (x, y) = at(0.5, 0.25);
        group.append(arrow(at(0.22, 0.08), at(0.78, 0.08), step.outward));
        group.append(text(x, y + 4.0, "middle", &number.to_string()).set("font-size", 11));
    }
    group
}
