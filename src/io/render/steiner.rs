//! Pictures of the reduction: the points and their tree, the hole's walk, and one gadget close up.

use super::escape;
use crate::steiner::{Gadget, Instance, Point, Tree, Walk};

const MARGIN: f64 = 40.0;
const TOP: f64 = 96.0;
const PLOT: f64 = 480.0;
/// The close-up shows the cells from `a` - 3 to `a` + 4.
const CLOSE_CELLS: i64 = 8;
const CLOSE_BEFORE: i64 = 3;
const CLOSE_LEFT: f64 = PLOT + 2.5 * MARGIN;

const TREE: &str = "#a9cce8";
const WALK: &str = "#c8451b";
const POINT: &str = "#17344f";
const GADGET: &str = "#fbe3a1";

/// The points and their tree alone.
pub(crate) fn tree(points: &[Point], tree: &Tree) -> String {
    let mut svg = Svg::new(PLOT + 2.0 * MARGIN, &format!("A shortest tree through {} points", points.len()));
    svg.text((MARGIN, 58.0), "start", &format!("Length {}", tree.length()));
    let view = View::around(points);
    svg.tree(&view, tree);
    svg.points(&view, points, false);
    svg.finish()
}

/// The tree and the walk side by side with the first gadget. `caption` is the line under the title.
pub(crate) fn solution(instance: &Instance, tree: &Tree, walk: &Walk, caption: &str) -> String {
    let (points, n) = (instance.points(), instance.n());
    let title = format!("The {n}x{n} puzzle for {} points, c = {}", points.len(), instance.c());
    let mut svg = Svg::new(CLOSE_LEFT + PLOT + MARGIN, &title);
    svg.text((MARGIN, 58.0), "start", caption);
    let view = View::around(points);
    svg.tree(&view, tree);
    let c = instance.c() as f64;
    let corners = turns(instance.hole(), walk).into_iter().map(|cell| view.at(cell.x as f64 / c, cell.y as f64 / c));
    svg.line(corners, &format!(r#"stroke="{WALK}" stroke-width="1.5""#));
    svg.points(&view, points, true);
    let legend = "Blue: the Steiner tree. Red: the hole's walk. Ring: its start.";
    svg.text((MARGIN, TOP + PLOT + 28.0), "start", legend);
    if let Some(&gadget) = instance.gadgets().first() {
        let (x, y) = view.of(points[1]);
        svg.add(format!(
            r##"<rect x="{:.1}" y="{:.1}" width="22" height="22" fill="none" stroke="#555"/>"##,
            x - 11.0,
            y - 11.0
        ));
        svg.text((CLOSE_LEFT, TOP - 10.0), "start", &format!("The boxed gadget, whose A is cell {}", gadget.a));
        svg.close_up(gadget, instance.hole(), walk);
        let legend = "Tiles go from A to C to B to A. Numbers give the order of the moves here.";
        svg.text((CLOSE_LEFT, TOP + PLOT + 28.0), "start", legend);
    }
    svg.finish()
}

/// The start, and the end of each straight run.
fn turns(start: Point, walk: &Walk) -> Vec<Point> {
    let ends = walk.cells(start).enumerate().filter(|&(index, _)| walk.get(index + 1) != walk.get(index));
    [start].into_iter().chain(ends.map(|(_, cell)| cell)).collect()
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

    fn at(&self, x: f64, y: f64) -> (f64, f64) {
        (MARGIN + PLOT / 2.0 + (x - self.centre.0) * self.scale, TOP + PLOT / 2.0 - (y - self.centre.1) * self.scale)
    }

    fn of(&self, point: Point) -> (f64, f64) {
        self.at(point.x as f64, point.y as f64)
    }
}

struct Svg(Vec<String>);

impl Svg {
    fn new(width: f64, title: &str) -> Self {
        let (height, title) = (TOP + PLOT + 1.25 * MARGIN, escape(title));
        Self(vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}""#
            ),
            format!(r##" font-family="sans-serif" font-size="13" fill="#222"><title>{title}</title>"##),
            format!(
                r#"<defs><marker id="tip" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="4" markerHeight="4" orient="auto">"#
            ),
            format!(r#"<path d="M0 0L6 3L0 6z" fill="{WALK}"/></marker></defs>"#),
            format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
            format!(r#"<text x="{MARGIN}" y="34" font-size="19">{title}</text>"#),
            format!(r##"<rect x="{MARGIN}" y="{TOP}" width="{PLOT}" height="{PLOT}" fill="none" stroke="#ccc"/>"##),
        ])
    }

    fn add(&mut self, element: String) {
        self.0.push(element);
    }

    fn finish(self) -> String {
        self.0.join("\n") + "\n</svg>\n"
    }

    fn text(&mut self, (x, y): (f64, f64), anchor: &str, text: &str) {
        self.add(format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escape(text)));
    }

    fn line(&mut self, corners: impl IntoIterator<Item = (f64, f64)>, style: &str) {
        let corners: Vec<String> = corners.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.add(format!(r#"<polyline points="{}" fill="none" {style}/>"#, corners.join(" ")));
    }

    fn tree(&mut self, view: &View, tree: &Tree) {
        for edge in tree.edges() {
            self.line(
                edge.map(|end| view.of(end)),
                &format!(r#"stroke="{TREE}" stroke-width="8" stroke-linecap="round""#),
            );
        }
    }

    fn points(&mut self, view: &View, points: &[Point], ring_first: bool) {
        // Long or crowded coordinates would bury the tree, so those points get their number instead.
        let roomy = points.len() <= 12 && points.iter().all(|point| point.x.max(point.y) < 10_000);
        for (index, &point) in points.iter().enumerate() {
            let (x, y) = view.of(point);
            let fill = if ring_first && index == 0 { "white" } else { POINT };
            let style = format!(r#"r="4" fill="{fill}" stroke="{POINT}" stroke-width="2""#);
            self.add(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" {style}><title>{point}</title></circle>"#));
            let label = if roomy { format!("{},{}", point.x, point.y) } else { (index + 1).to_string() };
            let (dx, anchor) =
                if x > MARGIN + PLOT - 20.0 - 8.0 * label.len() as f64 { (-8.0, "end") } else { (8.0, "start") };
            self.text((x + dx, y - 14.0), anchor, &label);
        }
    }

    fn close_up(&mut self, gadget: Gadget, start: Point, walk: &Walk) {
        let side = PLOT / CLOSE_CELLS as f64;
        let origin = gadget.a.offset(-CLOSE_BEFORE, -CLOSE_BEFORE);
        let shown = |cell: Point| [cell.x - origin.x, cell.y - origin.y].iter().all(|d| (0..CLOSE_CELLS).contains(d));
        let centre = |cell: Point| {
            (
                CLOSE_LEFT + ((cell.x - origin.x) as f64 + 0.5) * side,
                TOP + PLOT - ((cell.y - origin.y) as f64 + 0.5) * side,
            )
        };
        let names = [(gadget.a, "A"), (gadget.b, "B"), (gadget.c, "C"), (gadget.x, "X")];
        for cell in (0..CLOSE_CELLS * CLOSE_CELLS).map(|index| origin.offset(index % CLOSE_CELLS, index / CLOSE_CELLS))
        {
            let (x, y) = centre(cell);
            let (x, y) = (x - side / 2.0, y - side / 2.0);
            let fill = if [gadget.a, gadget.b, gadget.c].contains(&cell) { GADGET } else { "#f6f6f6" };
            self.add(format!(
                r##"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="{fill}" stroke="#ccc"/>"##
            ));
        }
        for (cell, name) in names {
            let (x, y) = centre(cell);
            self.add(format!(
                r#"<text x="{x}" y="{}" text-anchor="middle" font-size="17" font-weight="bold">{name}</text>"#,
                y + 6.0
            ));
        }
        let steps = [start].into_iter().chain(walk.cells(start)).zip(walk.cells(start));
        for ((from, to), number) in steps.filter(|&(from, to)| shown(from) && shown(to)).zip(1..) {
            // Each arrow keeps to its own right, so that the ways out and back lie side by side.
            let ((x, y), (dx, dy)) = (centre(from), ((to.x - from.x) as f64, (from.y - to.y) as f64));
            let at =
                |along: f64, aside: f64| (x + (dx * along - dy * aside) * side, y + (dy * along + dx * aside) * side);
            self.line(
                [at(0.22, 0.08), at(0.78, 0.08)],
                &format!(r#"stroke="{WALK}" stroke-width="2" marker-end="url(#tip)""#),
            );
            let (x, y) = at(0.5, 0.25);
            self.add(format!(
                r#"<text x="{x:.1}" y="{:.1}" text-anchor="middle" font-size="11">{number}</text>"#,
                y + 4.0
            ));
        }
    }
}
