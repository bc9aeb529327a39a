//! One picture of either puzzle, and the SVG or HTML page that shows its moves.

use super::{escape, printable};
use serde::Serialize;
use svg::{
    Document, Node,
    node::{
        Blob,
        element::{Group, Rectangle, Text, Title},
    },
};

const PAGE: &str = include_str!("player.html");
const SCRIPT: &str = include_str!("player.js");
pub(super) const DARK: &str = "#39414f";
/// The room around each frame of a strip, and for its caption, in frames' widths.
const MARGIN: f64 = 0.06;
const CAPTION: f64 = 0.14;
const FRAMES_PER_ROW: usize = 6;

pub(super) type Point = (usize, usize);

/// Pieces on a backdrop, and the steps that move them. Elements are held as text, which takes far less memory.
pub(super) struct Scene {
    pub title: String,
    pub size: Point,
    /// SVG elements that never move.
    pub backdrop: String,
    /// Each piece's SVG elements, and where they start.
    pub pieces: Vec<(String, Point)>,
    pub steps: Vec<Step>,
    /// The height to which a piece rises on its way. Without one it slides.
    pub lift: Option<usize>,
    pub review: Option<Review>,
}

/// The piece that moves, where it goes, words for that, and its name in the move list.
#[derive(Serialize)]
pub(super) struct Step(pub usize, pub Point, pub String, pub String);

/// What the player marks. Steps are numbered from 0.
#[derive(Serialize)]
pub(super) struct Review {
    pub summary: String,
    pub losses: Vec<Shortcut>,
    /// The steps that end a move which is proved to waste distance.
    pub mistakes: Vec<usize>,
    /// Each stage's first step, and its heading.
    pub stages: Vec<(usize, String)>,
}

/// Fewer steps that lead from the position after `from` steps to that after `to`.
#[derive(Serialize)]
pub(super) struct Shortcut {
    pub from: usize,
    pub to: usize,
    pub lost: usize,
    pub letters: String,
    pub steps: Vec<Step>,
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

fn moved_to((x, y): Point) -> Group {
    Group::new().set("transform", format!("translate({x} {y})"))
}

impl Scene {
    fn starts(&self) -> Vec<Point> {
        self.pieces.iter().map(|&(_, start)| start).collect()
    }

    fn frame(&self, places: &[Point]) -> Blob {
        let piece = |((shape, _), &place): (&(String, Point), &Point)| {
            moved_to(place).set("class", "piece").add(Blob::new(shape)).to_string()
        };
        Blob::new(
            self.pieces.iter().zip(places).map(piece).fold(self.backdrop.clone(), |frame, piece| frame + "\n" + &piece),
        )
    }

    fn document(&self, (width, height): Point) -> Document {
        let sized = Document::new().set("width", width).set("height", height).set("viewBox", (0, 0, width, height));
        let styled = sized.set("font-family", "sans-serif").set("text-anchor", "middle").set("fill", "#1c2330");
        styled.set("role", "img").add(Title::new(printable(&self.title)))
    }

    /// The position, or with steps, a strip of every position on the way.
    pub(super) fn svg(&self) -> String {
        let mut places = self.starts();
        if self.steps.is_empty() {
            return format!("{}\n", self.document(self.size).add(self.frame(&places)));
        }
        let (width, height) = self.size;
        let [margin, caption] = [MARGIN, CAPTION].map(|share| (share * width as f64) as usize);
        let (across, down) = (width + margin, height + caption + margin);
        let frames = self.steps.len() + 1;
        let size = (margin + frames.min(FRAMES_PER_ROW) * across, margin + frames.div_ceil(FRAMES_PER_ROW) * down);
        let paper = Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "#fff");
        let mut document = self.document(size).add(paper);
        for (number, step) in std::iter::once(None).chain(self.steps.iter().map(Some)).enumerate() {
            let mut label = "start".into();
            if let Some(Step(piece, to, words, _)) = step {
                (places[*piece], label) = (*to, format!("{number}. {words}"));
            }
            let corner = (margin + number % FRAMES_PER_ROW * across, margin + number / FRAMES_PER_ROW * down);
            let label = Text::new(label).set("x", width / 2).set("y", height + caption * 3 / 4);
            let frame = moved_to(corner).add(self.frame(&places)).add(label.set("font-size", caption * 3 / 5));
            document.append(Blob::new(frame.to_string()));
        }
        format!("{document}\n")
    }

    /// A page that needs no other file, with play, step and scrub.
    pub(super) fn html(&self) -> String {
        let data = serde_json::to_string(&(self.starts(), &self.steps, self.lift, &self.review)).unwrap_or_default();
        // Odd parts name what goes there. One pass keeps any text from being read as such a name.
        let parts = PAGE.split("@@").enumerate().map(|(index, part)| match part {
            _ if index % 2 == 0 => part.into(),
            "title" => escape(&self.title),
            "picture" => self.document(self.size).add(self.frame(&self.starts())).to_string(),
            "script" => SCRIPT.into(),
            _ => data.replace('<', "\\u003c"),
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
        let steps = vec![Step(0, (1, 1), hostile.into(), hostile.into())];
        let pieces = vec![(String::new(), (0, 0))];
        let scene = Scene {
            title: hostile.into(),
            size: (9, 9),
            backdrop: String::new(),
            pieces,
            steps,
            lift: None,
            review: None,
        };
        for text in [scene.svg(), scene.html()] {
            assert!(!text.contains("<b>") && text.contains("&lt;b&gt;@@data@@&amp;"), "{text}");
        }
    }
}
