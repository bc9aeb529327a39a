//! A plot of one or more series, with a legend, as a self-contained SVG.

use itertools::Itertools;
use svg::{
    Document, Node,
    node::element::{Circle, Group, Line, Polyline, Rectangle, Text, Title},
};

/// The drawing is narrow for its lettering, so that it can still be read when it shrinks to a phone's width.
const WIDTH: f64 = 480.0;
const FONT: f64 = 14.0;
const LINE: f64 = 19.0;
/// How much larger the drawing is shown where nothing sets its width.
const SHOWN: f64 = 1.5;
/// The area that the axes frame, below the title.
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = TOP + 280.0;
/// The characters that fit on a line of the title, and of the legend.
const TITLE_LENGTH: usize = 48;
const LEGEND_LENGTH: usize = 54;
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// A longer line has no markers, and a longer scatter has small ones.
const MOST_MARKERS: usize = 300;

type Pair = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    Linear,
    /// Values that are not positive are left out.
    Log,
}

pub(crate) struct Axis<'a> {
    pub label: &'a str,
    pub scale: Scale,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Line,
    Steps,
    Dots,
    Dashed,
}

pub(crate) struct Series<'a> {
    /// Shown in the legend, unless it is empty.
    name: &'a str,
    points: Vec<(f64, f64)>,
    style: Style,
}

impl<'a> Series<'a> {
    /// Marked points, joined in order.
    pub(crate) fn line(name: &'a str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name, points: points.into_iter().collect(), style: Style::Line }
    }

    /// Each value holds until the next point's x, as in a cactus plot.
    pub(crate) fn steps(name: &'a str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { style: Style::Steps, ..Self::line(name, points) }
    }

    /// Points alone, as in a scatter plot.
    pub(crate) fn dots(name: &'a str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { style: Style::Dots, ..Self::line(name, points) }
    }

    /// A line to compare the data with, such as a diagonal or a fit.
    pub(crate) fn dashed(name: &'a str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { style: Style::Dashed, ..Self::line(name, points) }
    }

    /// Draws `points`, each of which is its pixel and its value.
    fn draw(&self, points: &[(Pair, Pair)], colour: &str) -> Group {
        let mut corners = points.iter().map(|point| point.0).collect_vec();
        if self.style == Style::Steps {
            let turns = corners.iter().tuple_windows().map(|(from, to)| (to.0, from.1));
            corners = corners.iter().copied().interleave(turns).collect();
        }
        let mut group = Group::new().set("fill", colour);
        if self.style != Style::Dots {
            let corners = corners.iter().dedup().map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
            let mut line = Polyline::new().set("points", corners).set("fill", "none").set("stroke-width", 1.5);
            if self.style == Style::Dashed {
                line.assign("stroke-dasharray", "6 4");
            }
            group.append(line.set("stroke", colour));
        }
        let is_short = points.len() <= MOST_MARKERS;
        let radius = match self.style {
            Style::Dots if is_short => 3.5,
            Style::Dots => 2.0,
            Style::Line | Style::Steps if is_short => 2.0,
            _ => return group,
        };
        for &((left, top), (x, y)) in points.iter().unique_by(|((left, top), _)| (*left as i32, *top as i32)) {
            let marker = Circle::new().set("cx", left).set("cy", top).set("r", radius).set("fill-opacity", 0.8);
            group.append(if is_short { marker.add(Title::new(format!("{x}: {y}"))) } else { marker });
        }
        group
    }

    /// A sample for the legend, which starts at `(x, y)`.
    fn sample(&self, (x, y): Pair, colour: &str) -> Group {
        let stroke = line((x, y), (x + 24.0, y), colour).set("stroke-width", 3);
        match self.style {
            Style::Dots => {
                Group::new().add(Circle::new().set("cx", x + 12.0).set("cy", y).set("r", 4).set("fill", colour))
            }
            Style::Dashed => Group::new().add(stroke.set("stroke-dasharray", "6 3")),
            Style::Line | Style::Steps => Group::new().add(stroke),
        }
    }
}

pub(crate) struct Plot<'a> {
    pub title: &'a str,
    pub x: Axis<'a>,
    pub y: Axis<'a>,
    pub series: Vec<Series<'a>>,
}

impl Scale {
    fn apply(self, value: f64) -> f64 {
        if self == Self::Log { value.log10() } else { value }
    }
}

/// Maps values to pixels along one axis, from its first tick to its last.
struct Ruler {
    scale: Scale,
    /// Two or more round values, after any logarithm, each with its label.
    ticks: Vec<(f64, String)>,
    pixels: (f64, f64),
}

impl Ruler {
    fn new(scale: Scale, values: impl Iterator<Item = f64> + Clone, pixels: (f64, f64)) -> Self {
        let whole = scale == Scale::Log || values.clone().all(|value| value.fract() == 0.0);
        let values = values.map(|value| scale.apply(value));
        let low = values.clone().reduce(f64::min).unwrap_or(0.0);
        let high = values.reduce(f64::max).filter(|&high| high > low).unwrap_or(low + low.abs().max(1.0));
        let is_short_log = scale == Scale::Log && low >= 0.0 && high <= 3.0 && high - low < 2.0;
        let ticks = if is_short_log { ones_twos_and_fives(low, high) } else { even_ticks(scale, low, high, whole) };
        Self { scale, ticks, pixels }
    }

    fn pixel(&self, value: f64) -> f64 {
        self.pixel_at(self.scale.apply(value))
    }

    fn pixel_at(&self, scaled: f64) -> f64 {
        let (low, high) = (self.ticks[0].0, self.ticks[self.ticks.len() - 1].0);
        (10.0 * (self.pixels.0 + (self.pixels.1 - self.pixels.0) * (scaled - low) / (high - low))).round() / 10.0
    }
}

/// The ticks of a logarithmic axis that spans too few powers of ten to show those alone.
fn ones_twos_and_fives(low: f64, high: f64) -> Vec<(f64, String)> {
    let values = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];
    let ticks = values.map(|value| (f64::from(value).log10(), value.to_string()));
    let first = ticks.iter().rposition(|tick| tick.0 <= low).unwrap_or(0);
    let last = ticks.iter().position(|tick| tick.0 >= high).unwrap_or(ticks.len() - 1);
    ticks[first..=last].to_vec()
}

fn even_ticks(scale: Scale, low: f64, high: f64, whole: bool) -> Vec<(f64, String)> {
    let rough = ((high - low) / 8.0).max(if whole { 1.0 } else { f64::MIN_POSITIVE });
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|by| by * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
    let low = (low / step).floor() * step;
    let label = |value: f64| match scale {
        Scale::Log => format!("10{}", superscript(value as i32)),
        Scale::Linear if step >= 1e4 && value != 0.0 => format!("{:e}", value as f32),
        Scale::Linear => format!("{value:.*}", (-step.log10().floor()).max(0.0) as usize),
    };
    let steps = (((high - low) / step).ceil() as usize).clamp(1, 20);
    (0..=steps).map(|tick| low + tick as f64 * step).map(|value| (value, label(value))).collect()
}

fn superscript(number: i32) -> String {
    let raised = |sign: char| sign.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    number.to_string().chars().map(|sign| raised(sign).unwrap_or('⁻')).collect()
}

/// SVG does not break lines by itself.
pub(super) fn wrapped(text: &str, length: usize) -> Vec<String> {
    let join = |line: String, word: String| match line.chars().count() + word.chars().count() < length {
        true => Ok(format!("{line} {word}")),
        false => Err((line, word)),
    };
    // XML forbids these even as references.
    let is_forbidden = |sign: char| sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}');
    let words = text.split_whitespace().map(|word| word.replace(is_forbidden, "\u{fffd}").chars().collect_vec());
    words.flat_map(|word| word.chunks(length).map(String::from_iter).collect_vec()).coalesce(join).collect()
}

pub(super) fn text(x: f64, y: f64, anchor: &str, content: &str) -> Text {
    Text::new(content.replace(char::is_control, "\u{fffd}")).set("x", x).set("y", y).set("text-anchor", anchor)
}

fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64), colour: &str) -> Line {
    Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", colour)
}

impl Plot<'_> {
    pub(crate) fn svg(&self) -> String {
        let drawable = |&(x, y): &(f64, f64)| self.x.scale.apply(x).is_finite() && self.y.scale.apply(y).is_finite();
        let all = self.series.iter().flat_map(|series| series.points.iter().copied().filter(drawable));
        let across = Ruler::new(self.x.scale, all.clone().map(|point| point.0), (LEFT, RIGHT));
        let up = Ruler::new(self.y.scale, all.map(|point| point.1), (BOTTOM, TOP));
        let mut body = self.frame(&across, &up);
        for (series, &colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            let points = series.points.iter().copied().filter(drawable);
            body.append(
                series.draw(&points.map(|(x, y)| ((across.pixel(x), up.pixel(y)), (x, y))).collect_vec(), colour),
            );
        }
        let (legend, bottom) = self.legend(BOTTOM + 3.6 * LINE);
        let title = wrapped(self.title, TITLE_LENGTH);
        let top = LINE * title.len() as f64 + 6.0;
        let mut document = Document::new()
            .set("viewBox", (0.0, 0.0, WIDTH, top + bottom))
            .set("width", SHOWN * WIDTH)
            .set("height", SHOWN * (top + bottom))
            .set("role", "img")
            .set("font-family", "sans-serif")
            .set("font-size", FONT)
            .add(Title::new(title.join(" ")))
            .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
        for (row, words) in (1..).zip(&title) {
            document.append(text(WIDTH / 2.0, LINE * f64::from(row), "middle", words).set("font-weight", "bold"));
        }
        format!("{}\n", document.add(body.add(legend).set("transform", format!("translate(0 {top})"))))
    }

    /// The grid and its labels.
    fn frame(&self, across: &Ruler, up: &Ruler) -> Group {
        let mut frame = Group::new()
            .add(text(LEFT.midpoint(RIGHT), BOTTOM + 2.1 * LINE, "middle", self.x.label))
            .add(text(-TOP.midpoint(BOTTOM), 16.0, "middle", self.y.label).set("transform", "rotate(-90)"));
        for (value, label) in &across.ticks {
            let x = across.pixel_at(*value);
            frame = frame.add(line((x, TOP), (x, BOTTOM), "#ddd")).add(text(x, BOTTOM + LINE, "middle", label));
        }
        for (value, label) in &up.ticks {
            let y = up.pixel_at(*value);
            frame = frame.add(line((LEFT, y), (RIGHT, y), "#ddd")).add(text(LEFT - 6.0, y + 5.0, "end", label));
        }
        frame.add(line((LEFT, TOP), (LEFT, BOTTOM), "#444")).add(line((LEFT, BOTTOM), (RIGHT, BOTTOM), "#444"))
    }

    /// The legend lies below the axes, where it hides no data. Short names share a row. Also gives where it ends.
    fn legend(&self, mut y: f64) -> (Group, f64) {
        let named = self.series.iter().zip(COLOURS.iter().cycle()).filter(|(series, _)| !series.name.is_empty());
        let longest = self.series.iter().map(|series| series.name.chars().count()).max().unwrap_or(0);
        let columns = (LEGEND_LENGTH / (longest + 6)).clamp(1, 4);
        let mut legend = Group::new().set("class", "legend");
        for row in &named.chunks(columns) {
            let mut lines = 1;
            for (column, (series, colour)) in row.enumerate() {
                let x = 16.0 + (WIDTH - 16.0) * column as f64 / columns as f64;
                legend.append(series.sample((x, y - 5.0), colour));
                for (index, words) in wrapped(series.name, LEGEND_LENGTH).iter().enumerate() {
                    legend.append(text(x + 30.0, y + LINE * index as f64, "start", words));
                    lines = lines.max(index + 1);
                }
            }
            y += LINE * lines as f64;
        }
        (legend, (y - LINE / 2.0).ceil())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn svg(text: &str, scale: Scale, points: &[(f64, f64)]) -> String {
        let series =
            [Series::line, Series::steps, Series::dots, Series::dashed].map(|new| new(text, points.to_vec())).into();
        Plot { title: text, x: Axis { label: text, scale: Scale::Linear }, y: Axis { label: text, scale }, series }
            .svg()
    }

    #[test]
    fn points_land_where_the_scales_put_them() {
        let points = [(0.0, 1.0), (5.0, 10.0), (10.0, 100.0)];
        let middle = format!("{:.1},{:.1}", LEFT.midpoint(RIGHT), TOP.midpoint(BOTTOM));
        assert!(svg("", Scale::Log, &points).contains(&format!("{LEFT:.1},{BOTTOM:.1} {middle} {RIGHT:.1},{TOP:.1}")));
        assert!(svg("", Scale::Log, &[(0.0, 2.0), (5.0, 10.0), (10.0, 50.0)]).contains(&middle));
        assert!(svg("", Scale::Linear, &[(0.0, 0.0), (5.0, 0.5), (10.0, 1.0)]).contains(&middle));
    }

    #[test]
    fn steps_turn_below_the_next_point_and_each_series_is_in_the_legend() {
        let svg = svg("name", Scale::Linear, &[(0.0, 0.0), (8.0, 8.0)]);
        assert!(svg.contains(&format!("{LEFT:.1},{BOTTOM:.1} {RIGHT:.1},{BOTTOM:.1} {RIGHT:.1},{TOP:.1}")));
        assert_eq!(svg.matches("<polyline").count(), 3, "dots are not joined");
        assert_eq!(svg.split_once("legend").unwrap().1.matches("name").count(), 4);
    }

    #[test]
    fn text_stays_text_and_odd_data_draws_no_nonsense() {
        for points in [&[][..], &[(0.0, 1.0)], &[(1.0, 0.0), (f64::NAN, 2.0), (2.0, f64::INFINITY)], &[(1e30, 1e30)]] {
            for scale in [Scale::Linear, Scale::Log] {
                let svg = svg("<script>&", scale, points);
                assert!(!["<script", "NaN", "inf"].iter().any(|bad| svg.contains(bad)), "{svg}");
            }
        }
    }
}
