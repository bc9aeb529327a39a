//! A line plot of one or more series, as a self-contained SVG.

use super::escape;

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 480.0;
/// The edges of the area that the axes frame.
const LEFT: f64 = 84.0;
const RIGHT: f64 = WIDTH - 28.0;
const TOP: f64 = 52.0;
const BOTTOM: f64 = HEIGHT - 60.0;
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// A longer series is drawn as a line alone.
const MOST_MARKERS: usize = 300;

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

pub(crate) struct Series<'a> {
    /// Shown in a legend when the plot has several series.
    pub name: &'a str,
    pub points: Vec<(f64, f64)>,
}

pub(crate) struct Plot<'a> {
    pub title: &'a str,
    pub x: Axis<'a>,
    pub y: Axis<'a>,
    pub series: Vec<Series<'a>>,
}

/// Maps values to pixels along one axis. Its ends and ticks are round numbers, after any logarithm.
struct Ruler {
    scale: Scale,
    low: f64,
    step: f64,
    steps: usize,
    pixels: (f64, f64),
}

impl Scale {
    fn apply(self, value: f64) -> f64 {
        if self == Self::Log { value.log10() } else { value }
    }
}

impl Ruler {
    fn new(scale: Scale, values: impl Iterator<Item = f64> + Clone, pixels: (f64, f64)) -> Self {
        let whole = scale == Scale::Log || values.clone().all(|value| value.fract() == 0.0);
        let values = values.map(|value| scale.apply(value));
        let low = values.clone().reduce(f64::min).unwrap_or(0.0);
        let high = values.reduce(f64::max).filter(|&high| high > low).unwrap_or(low + low.abs().max(1.0));
        let rough = ((high - low) / 10.0).max(if whole { 1.0 } else { f64::MIN_POSITIVE });
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|by| by * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let low = (low / step).floor() * step;
        Self { scale, low, step, steps: (((high - low) / step).ceil() as usize).clamp(1, 20), pixels }
    }

    fn pixel(&self, value: f64) -> f64 {
        self.pixel_at((self.scale.apply(value) - self.low) / self.step)
    }

    fn pixel_at(&self, steps: f64) -> f64 {
        self.pixels.0 + (self.pixels.1 - self.pixels.0) * steps / self.steps as f64
    }

    /// Each tick's pixel and label.
    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (0..=self.steps).map(|tick| {
            let value = self.low + tick as f64 * self.step;
            let label = match self.scale {
                Scale::Log => format!(r#"10<tspan dy="-6" font-size="10">{value:.0}</tspan>"#),
                Scale::Linear if self.step >= 1e5 && value != 0.0 => format!("{:e}", value as f32),
                Scale::Linear => format!("{value:.*}", (-self.step.log10().floor()).max(0.0) as usize),
            };
            (self.pixel_at(tick as f64), label)
        })
    }
}

impl Plot<'_> {
    pub(crate) fn svg(&self) -> String {
        let drawable = |&(x, y): &(f64, f64)| self.x.scale.apply(x).is_finite() && self.y.scale.apply(y).is_finite();
        let all = self.series.iter().flat_map(|series| series.points.iter().copied().filter(drawable));
        let across = Ruler::new(self.x.scale, all.clone().map(|point| point.0), (LEFT, RIGHT));
        let up = Ruler::new(self.y.scale, all.map(|point| point.1), (BOTTOM, TOP));
        let mut parts = self.frame(&across, &up);
        // Lines that are high on the left leave the legend room at the bottom right.
        let legend_width = self.series.iter().map(|series| 8 * series.name.chars().count()).max().unwrap_or(0);
        let is_top_left = |&(x, y): &(f64, f64)| {
            across.pixel(x) < LEFT + 20.0 + legend_width as f64
                && up.pixel(y) < TOP + 24.0 + 18.0 * self.series.len() as f64
        };
        let (legend_x, legend_y, anchor) = match self.series.iter().flat_map(|series| &series.points).any(is_top_left) {
            true => (RIGHT - 12.0, BOTTOM + 6.0 - 18.0 * self.series.len() as f64, "end"),
            false => (LEFT + 12.0, TOP + 20.0, "start"),
        };
        for (index, (series, colour)) in self.series.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let points: Vec<(f64, f64)> = series.points.iter().copied().filter(drawable).collect();
            let mut pixels: Vec<String> =
                points.iter().map(|&(x, y)| format!("{:.1},{:.1}", across.pixel(x), up.pixel(y))).collect();
            pixels.dedup();
            parts.push(format!(
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="1.5"/>"#,
                pixels.join(" ")
            ));
            for &(x, y) in points.iter().filter(|_| points.len() <= MOST_MARKERS) {
                let (cx, cy) = (across.pixel(x), up.pixel(y));
                parts.push(format!(
                    r#"<circle cx="{cx:.1}" cy="{cy:.1}" r="2.5" fill="{colour}"><title>{x}: {y}</title></circle>"#
                ));
            }
            if self.series.len() > 1 {
                let (y, name) = (legend_y + 18.0 * index as f64, escape(series.name));
                parts.push(format!(r#"<text x="{legend_x}" y="{y}" text-anchor="{anchor}" fill="{colour}" font-weight="bold">{name}</text>"#));
            }
        }
        parts.join("\n") + "\n</svg>\n"
    }

    /// The opening tag, the grid and the labels.
    fn frame(&self, across: &Ruler, up: &Ruler) -> Vec<String> {
        let text = |x: f64, y: f64, anchor: &str, more: &str, content: &str| {
            format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}"{more}>{content}</text>"#)
        };
        let (title, middle) = (escape(self.title), LEFT.midpoint(RIGHT));
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}""#
            ),
            format!(r#"role="img" font-family="sans-serif" font-size="13"><title>{title}</title>"#),
            r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
            text(middle, 30.0, "middle", r#" font-size="16""#, &title),
            text(middle, HEIGHT - 16.0, "middle", "", &escape(self.x.label)),
            text(-TOP.midpoint(BOTTOM), 24.0, "middle", r#" transform="rotate(-90)""#, &escape(self.y.label)),
        ];
        for (x, label) in across.ticks() {
            parts.push(format!(r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#ddd"/>"##));
            parts.push(text(x, BOTTOM + 20.0, "middle", "", &label));
        }
        for (y, label) in up.ticks() {
            parts.push(format!(r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##));
            parts.push(text(LEFT - 8.0, y + 4.0, "end", "", &label));
        }
        parts.push(format!(r##"<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#444"/>"##));
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn svg(text: &str, scale: Scale, points: &[(f64, f64)]) -> String {
        let series = [text, "other"].map(|name| Series { name, points: points.to_vec() }).into();
        Plot { title: text, x: Axis { label: text, scale: Scale::Linear }, y: Axis { label: text, scale }, series }
            .svg()
    }

    #[test]
    fn points_land_where_the_scales_put_them() {
        let points = [(0.0, 1.0), (5.0, 10.0), (10.0, 100.0)];
        let middle = format!("{:.1},{:.1}", LEFT.midpoint(RIGHT), TOP.midpoint(BOTTOM));
        assert!(svg("", Scale::Log, &points).contains(&format!("{LEFT:.1},{BOTTOM:.1} {middle} {RIGHT:.1},{TOP:.1}")));
        assert!(svg("", Scale::Linear, &[(0.0, 0.0), (5.0, 0.5), (10.0, 1.0)]).contains(&middle));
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
