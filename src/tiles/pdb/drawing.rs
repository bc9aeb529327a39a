//! Partition files, which draw a [`Catalogue`] as boards. `docs/pdb.md` gives the format.

use super::{Catalogue, MAX_CELLS, MAX_TILES, Partition, blocks::cells_of};
use crate::{Error, Result, Size, tiles::Frame};
use std::{collections::BTreeMap, str::FromStr};

const VERSION: &str = "1";
/// The most partitions that a search consults, mirror images included.
pub(crate) const MAX_VIEWS: usize = 32;
const BLANKS: [char; 2] = ['_', '0'];
const ABSENT: char = '.';

/// A board's rows, each with its line number.
type Drawing = Vec<(usize, Vec<char>)>;

/// A file's lines, grouped but not yet understood.
#[derive(Default)]
struct Sheet {
    /// For each partition, the line where it starts and its drawings.
    partitions: Vec<(usize, Vec<Drawing>)>,
    no_reflection: bool,
    is_plain: bool,
    is_tailored: bool,
}

impl Sheet {
    fn read(name: &str, text: &str) -> Result<Self> {
        let (mut sheet, mut beside) = (Self::default(), 0);
        for (line, text) in (1..).zip(text.split("\r\n").flat_map(|text| text.split(['\n', '\r']))) {
            let (content, comment) = text.split_once('#').map_or((text, false), |(content, _)| (content, true));
            let is_gap = |c: char| c.is_whitespace() || ",;|\"\u{feff}".contains(c);
            let words: Vec<&str> = content.split(is_gap).filter(|word| !word.is_empty()).collect();
            let keywords = words.join(" ").to_lowercase();
            let was_beside = std::mem::take(&mut beside);
            let fault = |cause: String| Err(Error::input(format!("{name}, line {line}"), cause));
            match keywords.trim_end_matches(':') {
                "" if comment => beside = was_beside,
                "" => {}
                "partition" => sheet.partitions.push((line, Vec::new())),
                "no reflection" => sheet.no_reflection = true,
                "tailored" => sheet.is_tailored = true,
                "plain tables" => sheet.is_plain = true,
                keywords if keywords.starts_with("version ") => {
                    let found = &keywords["version ".len()..];
                    if found != VERSION {
                        return fault(format!("the file has version {found}, and this optile reads version {VERSION}"));
                    }
                }
                _ => {
                    let is_spaced = words.iter().all(|word| word.chars().count() == 1);
                    let rows: Vec<String> =
                        if is_spaced { vec![words.concat()] } else { words.iter().map(|&word| word.into()).collect() };
                    if sheet.partitions.is_empty() {
                        sheet.partitions.push((line, Vec::new()));
                    }
                    let (_, drawings) = sheet.partitions.last_mut().expect("there is one by now");
                    beside = rows.len();
                    if was_beside == 0 {
                        drawings.resize(drawings.len() + beside, Vec::new());
                    } else if was_beside != beside {
                        return fault(format!("expected {was_beside} drawings side by side as above, found {beside}"));
                    }
                    let first = drawings.len() - beside;
                    drawings[first..]
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(drawing, row)| drawing.push((line, row.to_ascii_lowercase().chars().collect())));
                }
            }
        }
        Ok(sheet)
    }
}

impl FromStr for Catalogue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse("the partitions", text)
    }
}

impl Catalogue {
    /// Reads the text of a partition file. Messages call it `name`.
    ///
    /// # Errors
    /// [`Error::Input`], with the line, if the text is not a drawing of disjoint patterns within the limits.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let sheet = Sheet::read(name, text)?;
        let place = |line: usize| format!("{name}, line {line}");
        let drawings = || sheet.partitions.iter().flat_map(|(_, drawings)| drawings);
        let first = drawings().next().ok_or_else(|| Error::input(name, "it draws no partition"))?;
        let (width, height) = (first[0].1.len(), first.len());
        if width.min(height) < 2 || width * height > MAX_CELLS {
            let cause = format!(
                "a drawing needs 2 rows and columns and at most {MAX_CELLS} cells, and this is {width}x{height}; \
                 a title needs a # before it, and an empty line ends a drawing"
            );
            return Err(Error::input(place(first[0].0), cause));
        }
        let (size, mut blank) = (Size::new(width, height)?, None);
        for drawing in drawings() {
            if let Some((line, row)) = drawing.iter().find(|(_, row)| row.len() != width) {
                return Err(Error::input(
                    place(*line),
                    format!("expected a row of {width} cells, found {}", row.len()),
                ));
            }
            if drawing.len() != height {
                let cause =
                    format!("expected a drawing of {height} rows, found {}; an empty line ends one", drawing.len());
                return Err(Error::input(place(drawing[0].0), cause));
            }
            for (cell, line, _) in marks(drawing).filter(|(.., mark)| BLANKS.contains(mark)) {
                if *blank.get_or_insert(cell) != cell {
                    return Err(Error::input(place(line), "the blank is drawn on a second cell"));
                }
            }
        }
        let blank = blank.ok_or_else(|| Error::input(place(first[0].0), "draw the blank's goal cell as _"))?;
        let frame = Frame::with_blank_on(size, blank);
        let tiles = frame.goal().tiles();

        let mut partitions = Vec::new();
        for (line, drawings) in &sheet.partitions {
            if drawings.is_empty() {
                return Err(Error::input(place(*line), "this partition has no drawing"));
            }
            let masks = patterns(drawings, width, blank).map_err(|(line, cause)| Error::input(place(line), cause))?;
            // A tile that no pattern names still adds its Manhattan distance.
            let left = (1 << size.cells()) - 1 - (1 << blank) - masks.iter().sum::<u64>();
            let masks = masks.into_iter().chain(cells_of(left).map(|cell| 1 << cell));
            partitions
                .push(Partition::new(masks.map(|mask| cells_of(mask).map(|cell| 1 << frame.label(tiles[cell])).sum())));
        }
        let (reflects, is_plain, is_tailored) = (!sheet.no_reflection, sheet.is_plain, sheet.is_tailored);
        let catalogue = Self { size: frame.size(), home: frame.home(), partitions, reflects, is_plain, is_tailored };
        if !is_tailored && (catalogue.partitions.len() > MAX_VIEWS || catalogue.views().len() > MAX_VIEWS) {
            return Err(Error::input(name, format!("the limit is {MAX_VIEWS} partitions, mirror images included")));
        }
        Ok(catalogue)
    }

    /// The file, drawn on the frame's goal.
    pub(crate) fn draw(&self, frame: &Frame) -> String {
        let mut text = format!("version {VERSION}\n");
        text += if self.reflects { "" } else { "no reflection\n" };
        text += if self.is_plain { "plain tables\n" } else { "" };
        text += if self.is_tailored { "tailored\n" } else { "" };
        for partition in &self.partitions {
            text += "\npartition\n";
            let mut named = Vec::new();
            for row in frame.goal().tiles().chunks(frame.goal().size().width()) {
                for &tile in row {
                    let pattern = partition.patterns().iter().find(|&mask| mask >> frame.label(tile) & 1 == 1);
                    named.extend(pattern.filter(|mask| !named.contains(mask)));
                    let index = named.iter().position(|&mask| Some(mask) == pattern);
                    text.push(index.and_then(|index| ('a'..='z').chain('1'..='9').nth(index)).unwrap_or(BLANKS[0]));
                }
                text.push('\n');
            }
        }
        text
    }
}

/// Each cell of a drawing, its line, and what is drawn on it.
fn marks(drawing: &Drawing) -> impl Iterator<Item = (usize, usize, char)> {
    let marks = drawing.iter().flat_map(|(line, row)| row.iter().map(move |&mark| (*line, mark)));
    marks.enumerate().map(|(cell, (line, mark))| (cell, line, mark))
}

/// The patterns that one partition's drawings name, or a line and what is wrong on it.
fn patterns(drawings: &[Drawing], width: usize, blank: usize) -> std::result::Result<Vec<u64>, (usize, String)> {
    let (mut masks, mut owners) = (BTreeMap::new(), BTreeMap::new());
    for (index, drawing) in drawings.iter().enumerate() {
        for (cell, line, mark) in marks(drawing).filter(|&(.., mark)| mark != ABSENT && !BLANKS.contains(&mark)) {
            let spot = format!("row {}, column {}", cell / width + 1, cell % width + 1);
            if !mark.is_alphanumeric() {
                return Err((line, format!("expected a letter, _ or . in {spot}, found {mark:?}")));
            }
            if cell == blank {
                return Err((line, format!("pattern {mark} covers the blank's cell, {spot}")));
            }
            if let Some((other, other_line)) = owners.insert(cell, (mark, line)) {
                let cause = format!(
                    "pattern {mark} overlaps pattern {other} of line {other_line} in {spot}, so their sum would be \
                     inadmissible; to take the maximum, put a line `partition` between the drawings"
                );
                return Err((line, cause));
            }
            let mask: &mut u64 = masks.entry((index, mark)).or_default();
            *mask |= 1 << cell;
            if mask.count_ones() as usize > MAX_TILES {
                return Err((line, format!("pattern {mark} has more than the limit of {MAX_TILES} tiles")));
            }
        }
    }
    Ok(masks.into_values().collect())
}
