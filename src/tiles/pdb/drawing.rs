//! Partition files, which draw a [`Catalogue`] as boards. `docs/pdb.md` gives the format.

use super::{Catalogue, MAX_CELLS, Partition, cells_of, max_tiles};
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
struct Sections {
    /// For each partition, the line where it starts and its drawings.
    partitions: Vec<(usize, Vec<Drawing>)>,
    no_reflection: bool,
    is_plain: bool,
    is_tailored: bool,
}

impl Sections {
    fn read(name: &str, text: &str) -> Result<Self> {
        let mut sections = Self::default();
        // The line before, if it is a row of drawings: their number, and its empty fields.
        let mut above: Option<(usize, Vec<usize>)> = None;
        for (line, text) in (1..).zip(text.split("\r\n").flat_map(|text| text.split(['\n', '\r']))) {
            let (content, has_comment) = text.split_once('#').map_or((text, false), |(content, _)| (content, true));
            let fault = |cause: String| Error::input(format!("{name}, line {line}"), cause);
            if words(content).is_empty() {
                above = above.filter(|_| has_comment);
            } else if sections.read_keywords(line, content).map_err(fault)? {
                above = None;
            } else if content.contains('/') {
                // A whole drawing on one line, as a board is written.
                content
                    .split('/')
                    .try_fold(None, |above, row| sections.read_row(line, row, above).map(Some))
                    .map_err(fault)?;
                above = None;
            } else {
                above = Some(sections.read_row(line, content, above).map_err(fault)?);
            }
        }
        Ok(sections)
    }

    /// Obeys a line of keywords. Gives false for any other line.
    fn read_keywords(&mut self, line: usize, content: &str) -> std::result::Result<bool, String> {
        match words(&content.to_lowercase().replace([':', '=', '-', '_'], " "))[..] {
            ["partition"] => self.partitions.push((line, Vec::new())),
            ["partition", number] if number.parse::<u32>().is_ok() => self.partitions.push((line, Vec::new())),
            ["no", "reflection"] => self.no_reflection = true,
            ["tailored"] => self.is_tailored = true,
            ["plain", "tables"] => self.is_plain = true,
            ["version", VERSION] => {}
            ["version", found] => {
                return Err(format!("the file has version {found}, and this optile reads version {VERSION}"));
            }
            [first @ ("partition" | "reflection" | "tailored" | "plain" | "version"), ..] => {
                return Err(format!(
                    "this line starts with `{first}`, but is not `version 1`, `partition`, `no reflection`, `plain tables` \
                     or `tailored`; a note needs a # before it"
                ));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Adds a row to each of the drawings that stand side by side. Gives what the next row must match.
    fn read_row(
        &mut self,
        line: usize,
        content: &str,
        above: Option<(usize, Vec<usize>)>,
    ) -> std::result::Result<(usize, Vec<usize>), String> {
        let words = words(content);
        let is_spaced = words.iter().all(|word| word.chars().count() == 1);
        let empty = if is_spaced { empty_fields(content) } else { Vec::new() };
        let rows = if is_spaced { vec![words.concat()] } else { words.into_iter().map(String::from).collect() };
        if self.partitions.is_empty() {
            self.partitions.push((line, Vec::new()));
        }
        let (_, drawings) = self.partitions.last_mut().expect("there is one by now");
        match above {
            None => drawings.resize(drawings.len() + rows.len(), Vec::new()),
            Some((count, _)) if count != rows.len() => {
                return Err(format!("expected {count} drawings side by side as above, found {}", rows.len()));
            }
            // A column that is empty all the way down is a margin. A single empty field would shift the cells after it.
            Some((_, empty_above)) => {
                let is_odd = |column: &&usize| empty.contains(column) != empty_above.contains(column);
                if let Some(column) = empty.iter().chain(&empty_above).find(is_odd) {
                    let fix = "write _ for the blank, and . for a tile that is left out";
                    return Err(format!("column {} is empty on only one of this row and the last; {fix}", column + 1));
                }
            }
        }
        let first = drawings.len() - rows.len();
        for (drawing, row) in drawings[first..].iter_mut().zip(&rows) {
            drawing.push((line, row.to_lowercase().chars().collect()));
        }
        Ok((rows.len(), empty))
    }
}

fn words(text: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || ",;|\"\u{feff}".contains(c);
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

/// In a row from a spreadsheet, the columns before its last value that hold nothing.
fn empty_fields(row: &str) -> Vec<usize> {
    let is_empty: Vec<bool> = row.split([',', ';', '\t']).map(|field| words(field).is_empty()).collect();
    let end = is_empty.iter().rposition(|&is_empty| !is_empty).unwrap_or(0);
    (0..end).filter(|&column| is_empty[column]).collect()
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
        let sections = Sections::read(name, text)?;
        let place = |line: usize| format!("{name}, line {line}");
        let drawings = || sections.partitions.iter().flat_map(|(_, drawings)| drawings);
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
        for (line, drawings) in &sections.partitions {
            if drawings.is_empty() {
                return Err(Error::input(place(*line), "this partition has no drawing"));
            }
            let masks = patterns(drawings, size, blank).map_err(|(line, cause)| Error::input(place(line), cause))?;
            // A tile that no pattern names still adds its Manhattan distance.
            let left = (1 << size.cells()) - 1 - (1 << blank) - masks.iter().sum::<u64>();
            let masks = masks.into_iter().chain(cells_of(left).map(|cell| 1 << cell));
            partitions
                .push(Partition::new(masks.map(|mask| cells_of(mask).map(|cell| 1 << frame.label(tiles[cell])).sum())));
        }
        let (reflects, is_plain, is_tailored) = (!sections.no_reflection, sections.is_plain, sections.is_tailored);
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
fn patterns(drawings: &[Drawing], size: Size, blank: usize) -> std::result::Result<Vec<u64>, (usize, String)> {
    let (width, most) = (size.width(), max_tiles(size));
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
            if mask.count_ones() as usize > most {
                return Err((line, format!("pattern {mark} has more than the limit of {most} tiles on {size}")));
            }
        }
    }
    Ok(masks.into_values().collect())
}
