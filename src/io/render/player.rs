//! One picture of either puzzle, and the SVG or HTML page that shows its moves.

use super::escape;
use std::fmt::Write;

const PAGE: &str = include_str!("player.html");
/// The room around each frame of a strip, and for its caption, in frames' widths.
const MARGIN: f64 = 0.06;
const CAPTION: f64 = 0.14;
const FRAMES_PER_ROW: usize = 6;

pub(crate) type Point = (usize, usize);

/// Pieces on a backdrop, and the steps that move them.
pub(crate) struct Scene {
    pub title: String,
    pub size: Point,
    /// SVG elements that never move.
    pub backdrop: String,
    /// Each piece's SVG elements, and where they start.
    pub pieces: Vec<(String, Point)>,
    pub steps: Vec<Step>,
    /// The height to which a piece rises on its way. Without one it slides.
    pub lift: Option<usize>,
}

pub(crate) struct Step {
    pub piece: usize,
    pub to: Point,
    pub label: String,
}

/// A light colour, for dark text, from red at 0 to violet at `count - 1`.
pub(super) fn rainbow(index: usize, count: usize) -> String {
    let hue = 280.0 * index as f64 / (count.max(2) - 1) as f64;
    // Not every SVG viewer knows hsl().
    let channel = |offset: f64| {
        let sector = (offset + hue / 30.0) % 12.0;
        (255.0 * (0.76 - 0.17 * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0))) as u8
    };
    format!("#{:02x}{:02x}{:02x}", channel(0.0), channel(8.0), channel(4.0))
}

impl Scene {
    fn starts(&self) -> Vec<Point> {
        self.pieces.iter().map(|&(_, start)| start).collect()
    }

    fn frame(&self, places: &[Point]) -> String {
        let mut frame = self.backdrop.clone();
        for ((shape, _), (x, y)) in self.pieces.iter().zip(places) {
            let _ = write!(frame, "\n<g class=\"piece\" transform=\"translate({x} {y})\">{shape}</g>");
        }
        frame
    }

    fn document(&self, (width, height): Point, content: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             role=\"img\" font-family=\"sans-serif\" text-anchor=\"middle\" fill=\"#1c2330\">\n\
             <title>{}</title>\n{content}\n</svg>\n",
            escape(&self.title)
        )
    }

    /// The position, or with steps, a strip of every position on the way.
    pub(crate) fn svg(&self) -> String {
        let mut places = self.starts();
        if self.steps.is_empty() {
            return self.document(self.size, &self.frame(&places));
        }
        let (width, height) = self.size;
        let [margin, caption] = [MARGIN, CAPTION].map(|share| (share * width as f64) as usize);
        let (across, down) = (width + margin, height + caption + margin);
        let mut content = String::from("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>");
        for (number, step) in std::iter::once(None).chain(self.steps.iter().map(Some)).enumerate() {
            let label = step.map_or("start".into(), |step| format!("{number}. {}", escape(&step.label)));
            if let Some(step) = step {
                places[step.piece] = step.to;
            }
            let (x, y) = (margin + number % FRAMES_PER_ROW * across, margin + number / FRAMES_PER_ROW * down);
            let (middle, baseline, font) = (width / 2, height + caption * 3 / 4, caption * 3 / 5);
            let _ = write!(content, "\n<g transform=\"translate({x} {y})\">{}\n", self.frame(&places));
            let _ = write!(content, "<text x=\"{middle}\" y=\"{baseline}\" font-size=\"{font}\">{label}</text></g>");
        }
        let frames = self.steps.len() + 1;
        let size = (margin + frames.min(FRAMES_PER_ROW) * across, margin + frames.div_ceil(FRAMES_PER_ROW) * down);
        self.document(size, &content)
    }

    /// A page that needs no other file, with play, step and scrub.
    pub(crate) fn html(&self) -> String {
        let steps: Vec<_> = self.steps.iter().map(|step| (step.piece, step.to, &step.label)).collect();
        let data = serde_json::json!({ "places": self.starts(), "steps": steps, "lift": self.lift });
        // Odd parts name what goes there. One pass keeps any text from being read as such a name.
        let parts = PAGE.split("@@").enumerate().map(|(index, part)| match part {
            _ if index % 2 == 0 => part.into(),
            "title" => escape(&self.title),
            "picture" => self.document(self.size, &self.frame(&self.starts())),
            _ => data.to_string().replace('<', "\\u003c"),
        });
        parts.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_and_labels_stay_text() {
        let hostile = "</script><b>@@data@@&";
        let steps = vec![Step { piece: 0, to: (1, 1), label: hostile.into() }];
        let pieces = vec![(String::new(), (0, 0))];
        let scene = Scene { title: hostile.into(), size: (9, 9), backdrop: String::new(), pieces, steps, lift: None };
        for text in [scene.svg(), scene.html()] {
            assert!(!text.contains("<b>") && text.contains("&#60;b&#62;@@data@@&#38;"), "{text}");
        }
    }
}
