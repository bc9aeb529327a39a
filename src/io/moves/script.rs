//! What the numbers in a text of moves mean: the tiles moved, the moves' places in the list, or their count.

use super::{
    fields,
    words::{self, Token},
};
use crate::{Error, Move, Notation, Result, io::tokens::quoted};
use std::{borrow::Cow, ops::ControlFlow};

/// The most moves that a text may stand for.
const MAX_MOVES: usize = 1 << 27;

/// A run of moves, named by the first tile moved, by the blank's direction, or by both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub tile: Option<u64>,
    pub direction: Option<Move>,
    pub count: usize,
}

/// The numbers that are not tiles.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    all: bool,
    /// Those that open a line with more on it.
    leading: bool,
    /// The one at this place among the tokens.
    count_at: Option<usize>,
}

/// A text of moves. It is read once to be checked and again to be played, since a short one can stand for millions.
pub(super) struct Script<'a> {
    text: Cow<'a, str>,
    notation: Notation,
    survey: Survey,
}

#[derive(Default)]
struct Survey {
    numbers: usize,
    runs: usize,
    /// The length of the runs in single-tile moves and in multi-tile moves.
    lengths: [usize; 2],
    last_direction: Option<Move>,
    all: Sequence,
    /// The numbers that open lines of several tokens, and how many such lines there are.
    leading: Sequence,
    long_lines: usize,
    /// The first and the last token if they are numbers, and whether each has a line to itself.
    ends: [Option<(u64, bool)>; 2],
}

/// Whether numbers count up from 0 or 1.
#[derive(Default)]
struct Sequence {
    length: usize,
    next: Option<u64>,
    is_broken: bool,
}

impl Sequence {
    fn push(&mut self, number: u64) {
        self.is_broken |= self.next.map_or(number > 1, |next| next != number);
        (self.length, self.next) = (self.length + 1, number.checked_add(1));
    }
}

/// Where a token stands on its line.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Alone,
    First,
    Later,
}

impl<'a> Script<'a> {
    pub(super) fn new(text: &'a str, notation: Notation) -> Result<Self> {
        let (text, notation) = match fields::lines(text)? {
            Some((lines, stated)) => (lines.into(), stated.unwrap_or(notation)),
            None => (text.into(), notation),
        };
        let mut script = Self { text, notation, survey: Survey::default() };
        let mut survey = Survey::default();
        let read = script.each_token(|token, place| survey.add(token, place));
        if let Err((line, cause)) = read {
            let line = if script.text.trim_end().contains('\n') { format!(", line {line}") } else { String::new() };
            let done = if survey.runs > 0 { survey.lengths[0] } else { survey.numbers };
            return Err(Error::input(format!("moves{line}, move {}", done + 1), cause));
        }
        script.survey = survey;
        Ok(script)
    }

    /// Visits the tokens. A fault comes with its line's number.
    fn each_token(
        &self,
        mut visit: impl FnMut(Token, Place) -> std::result::Result<(), String>,
    ) -> std::result::Result<(), (usize, String)> {
        let (mut title, mut has_tokens) = (None, false);
        for (number, line) in (1..).zip(self.text.lines()) {
            let line = words::content(line);
            if !has_tokens && words::is_title(&line) {
                title.get_or_insert_with(|| (number, format!("expected moves, found {}", quoted(line.trim()))));
                continue;
            }
            let (mut first, mut count) = (None, 0usize);
            let read = words::each_token(&line, &mut |token| {
                count += 1;
                match first.take() {
                    None if count == 1 => first = Some(token),
                    held => held
                        .map_or(Ok(()), |held| visit(held, Place::First))
                        .and_then(|()| visit(token, Place::Later))?,
                }
                Ok(())
            });
            first.map_or(Ok(()), |token| visit(token, Place::Alone)).and(read).map_err(|cause| (number, cause))?;
            has_tokens |= count > 0;
        }
        title.filter(|_| !has_tokens).map_or(Ok(()), Err)
    }

    /// The ways to read the numbers, the likeliest first. Only a list of tiles has several.
    pub(super) fn readings(&self) -> Result<Vec<Reading>> {
        let Survey { numbers, runs, lengths, ref all, ref leading, long_lines, ends, .. } = self.survey;
        let is_numbered = !leading.is_broken && leading.length == long_lines && long_lines > 1;
        let count_at = |is_count: &dyn Fn(u64, bool) -> bool| {
            let places = [0, (numbers + runs).saturating_sub(1)].into_iter().zip(ends);
            places
                .filter(|(_, end)| end.is_some_and(|(number, is_alone)| is_count(number, is_alone)))
                .map(|(at, _)| at)
                .collect::<Vec<_>>()
        };
        let plain = Reading::default();
        if runs == 0 {
            let counts = count_at(&|number, is_alone| is_alone && number == numbers as u64 - 1 && number > 0);
            let numbered = (is_numbered && numbers == 2 * long_lines).then_some(Reading { leading: true, ..plain });
            let counted = counts.into_iter().map(|at| Reading { count_at: Some(at), ..plain });
            return Ok([plain].into_iter().chain(numbered).chain(counted).collect());
        }
        if numbers == 0 || !all.is_broken && numbers == runs {
            return Ok(vec![Reading { all: true, ..plain }]);
        }
        let left = numbers - if is_numbered { long_lines } else { 0 };
        let is_length = |number: u64| lengths.contains(&(number as usize));
        let count_at = match left {
            _ if left == 0 || left == runs && (runs > 1 || ends.iter().flatten().all(|end| !end.1)) => None,
            1 => Some(count_at(&|number, _| is_length(number)).pop()),
            _ => Some(count_at(&|number, is_alone| is_length(number) && is_alone && left == runs + 1).pop()),
        };
        match count_at {
            Some(None) if left == 1 => Err(Error::input(
                "moves",
                format!("a number stands beside them that is not their count, {}; a run is written as L2", lengths[0]),
            )),
            Some(None) => Err(Error::input(
                "moves",
                "numbers stand beside some of them; name every move's tile or none, and write a run as L2",
            )),
            count_at => {
                let reading = Reading { all: false, leading: is_numbered, count_at: count_at.flatten() };
                match self.each_step(reading, |_| ControlFlow::Continue(())) {
                    true => Ok(vec![reading]),
                    false => Err(Error::input("moves", "tiles and directions must alternate")),
                }
            }
        }
    }

    /// Visits the steps, until `visit` breaks or a tile or a direction lacks its partner. Gives whether all were.
    pub(super) fn each_step(&self, reading: Reading, mut visit: impl FnMut(Step) -> ControlFlow<()>) -> bool {
        let Survey { numbers, runs, long_lines, .. } = self.survey;
        let skipped = usize::from(reading.count_at.is_some()) + if reading.leading { long_lines } else { 0 };
        let (has_tiles, mut at) = (!reading.all && numbers > skipped, 0);
        let empty = Step { tile: None, direction: None, count: 1 };
        let mut step = empty;
        let read = self.each_token(|token, place| {
            let is_skipped = reading.all || reading.count_at == Some(at) || reading.leading && place == Place::First;
            at += 1;
            let is_taken = match token {
                Token::Number(_) if is_skipped => false,
                Token::Number(tile) => step.tile.replace(tile).is_some(),
                Token::Run(direction, count, whose) => {
                    let of_blank =
                        if whose.unwrap_or(self.notation) == Notation::Tile { direction.opposite() } else { direction };
                    step.count = count;
                    step.direction.replace(of_blank).is_some()
                }
            };
            let is_whole = step.tile.is_some() == has_tiles && step.direction.is_some() == (runs > 0);
            match is_taken || is_whole && visit(std::mem::replace(&mut step, empty)).is_break() {
                true => Err(String::new()),
                false => Ok(()),
            }
        });
        read.is_ok()
    }
}

impl Survey {
    fn add(&mut self, token: Token, place: Place) -> std::result::Result<(), String> {
        let number = if let Token::Number(number) = token { Some(number) } else { None };
        let end = number.map(|number| (number, place == Place::Alone));
        self.ends = [if self.numbers + self.runs == 0 { end } else { self.ends[0] }, end];
        self.long_lines += usize::from(place == Place::First);
        match token {
            Token::Run(_, count, _) if count > MAX_MOVES - self.lengths[0] => {}
            Token::Number(_) if self.numbers == MAX_MOVES => {}
            Token::Run(direction, count, _) => {
                let turns = self.last_direction.replace(direction) != Some(direction);
                (self.runs, self.lengths) =
                    (self.runs + 1, [self.lengths[0] + count, self.lengths[1] + usize::from(turns)]);
                return Ok(());
            }
            Token::Number(number) => {
                self.numbers += 1;
                self.all.push(number);
                if place == Place::First {
                    self.leading.push(number);
                }
                return Ok(());
            }
        }
        Err(format!("the moves are past the limit of {MAX_MOVES}"))
    }
}
