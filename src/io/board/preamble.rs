//! What comments, titles and lines such as `Size: 4x4` say about the boards after them.

use super::{BoardReader, Goal, assemble::Fault, label::Label, lines::Line, names::Role, row::Cell};
use crate::{
    Size,
    io::tokens::{quoted, whole_number},
};

pub(super) struct Preamble {
    /// The file's name, for messages.
    pub name: String,
    pub goal: Option<Goal>,
    pub size: Option<Size>,
    pub notes: Vec<String>,
    given_size: Option<Size>,
    goal_is_given: bool,
    goal_is_unused: bool,
    sides: [Option<usize>; 2],
    /// A size that a title mentions. It serves only a scramble, which shows none of its own.
    title_size: Option<Size>,
    metric_is_noted: bool,
    count: Count,
}

/// A lone number above the boards, which shows whether the file was cut short.
#[derive(Default)]
struct Count {
    /// Its line, and the number.
    announced: Option<(usize, u64)>,
    /// There are several, so they are ids.
    is_void: bool,
    boards: u64,
    last_size: Option<Size>,
}

impl Preamble {
    pub(super) fn new(name: &str, options: &BoardReader) -> Self {
        Self {
            name: name.into(),
            goal: None,
            size: None,
            notes: Vec::new(),
            given_size: options.size,
            goal_is_given: options.goal.is_some(),
            goal_is_unused: false,
            sides: [None; 2],
            title_size: None,
            metric_is_noted: false,
            count: Count::default(),
        }
    }

    /// The shape of a flat list.
    pub(super) fn flat_size(&self) -> Option<Size> {
        self.given_size.or(self.size).or(self.goal.as_ref().and_then(Goal::size))
    }

    pub(super) fn scramble_size(&self, label: Option<&Label>) -> Option<Size> {
        self.given_size.or(label.and_then(|label| size_in(&label.name))).or(self.flat_size()).or(self.title_size)
    }

    pub(super) fn set_goal(&mut self, goal: Goal) {
        (self.goal, self.goal_is_unused) = (Some(goal), true);
    }

    pub(super) fn note(&mut self, line: usize, note: &str) {
        self.notes.push(format!("{}, line {line}: {note}", self.name));
    }

    /// A note that a given goal makes needless.
    pub(super) fn note_on_goal(&mut self, line: Option<usize>, note: &str) {
        match line {
            _ if self.goal_is_given => {}
            Some(line) => self.note(line, note),
            None => self.notes.push(format!("{}: {note}", self.name)),
        }
    }

    pub(super) fn note_metric(&mut self, line: usize) {
        if !std::mem::replace(&mut self.metric_is_noted, true) {
            self.note(line, "the metric named here is not read; only option `metric` sets it");
        }
    }

    pub(super) fn heed_comment(&mut self, comment: &str) {
        if let Some(size) = comment.strip_prefix("size") {
            self.size = size.trim_start_matches([':', '=', ' ']).parse().ok().or(self.size);
        } else if comment.starts_with("this puzzle is") {
            self.note_on_goal(None, "it looks like a 42-school file, whose goal is option `goal=snail`");
        } else if let Some(goal) = Goal::from_words(comment, self.given_size.or(self.size)) {
            self.set_goal(goal);
        } else {
            self.note_on_goal(None, "the comment on the goal was not understood; use option `goal`");
        }
    }

    pub(super) fn heed_title(&mut self, title: &str) {
        self.title_size = size_in(title).or(self.title_size);
        let lower = title.to_lowercase();
        if lower.contains("goal") && !title.contains([',', ';', '\t']) {
            self.note_on_goal(
                None,
                &format!("the title {} speaks of the goal, and was not read", quoted(title.trim())),
            );
        }
    }

    /// Heeds a line that has a label and no board.
    pub(super) fn heed_line(&mut self, line: &Line) -> Result<(), Fault> {
        let value = line.text.trim_matches([' ', ',', ';', '"']);
        let side = whole_number(value).map(|side| side as usize);
        match line.role() {
            // A lone number may also count the tiles, so it serves only a scramble.
            Some(Role::Size) if side.is_some() => self.title_size = side.and_then(|side| Size::new(side, side).ok()),
            Some(Role::Size) => match size_in(value).or(value.parse().ok()) {
                Some(size) => self.size = Some(size),
                None => self.note(line.number, "this size was not understood; write it as 4x4, width first"),
            },
            Some(role @ (Role::Width | Role::Height)) => {
                self.sides[usize::from(role == Role::Height)] = side;
                if let [Some(width), Some(height)] = self.sides {
                    self.size = Some(Size::new(width, height).map_err(|fault| (line.number, fault.to_string()))?);
                }
            }
            Some(Role::Metric) if !value.eq_ignore_ascii_case("stm") => self.note_metric(line.number),
            Some(Role::Blank) if Cell::new(value).number() != Some(0) => {
                self.note(line.number, "what this says of the blank is not read; the tiles and the goal show it");
            }
            Some(Role::Solution) if !value.is_empty() => {
                return Err((line.number, "no board or scramble comes before this solution".into()));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn announce(&mut self, line: usize, number: u64) {
        self.count.is_void |= self.count.announced.is_some();
        (self.count.announced, self.count.boards) = (Some((line, number)), 0);
    }

    /// Counts a board, sound or not.
    pub(super) fn count(&mut self, size: Option<Size>) {
        (self.count.boards, self.count.last_size, self.goal_is_unused) = (self.count.boards + 1, size, false);
    }

    /// At the end of the stream, gives the fault if another number of boards was announced.
    pub(super) fn finish(&mut self) -> Option<Fault> {
        if std::mem::take(&mut self.goal_is_unused) {
            self.note_on_goal(None, "a goal named after the last board applies to none; use option `goal`");
        }
        let Count { announced, is_void, boards, last_size } = std::mem::take(&mut self.count);
        let (line, number) = announced?;
        // Courses also write the side, the number of cells or the number of tiles there.
        let describes = |size: Size| [size.width(), size.cells(), size.cells() - 1].contains(&(number as usize));
        let is_right = is_void || boards == number || boards == 1 && last_size.is_none_or(describes);
        (!is_right).then(|| {
            (line, format!("{number} is neither the size of the next board nor the count of the {boards} below it"))
        })
    }
}

/// The first word that is a size, as in `My 4x4 solve`.
fn size_in(text: &str) -> Option<Size> {
    text.split(|mark: char| !mark.is_alphanumeric() && mark != '×').find_map(|word| word.parse().ok())
}
