//! The moves on one line: `A C`, `A->C`, `AC`, `0 2`, `1 A C`, `Move disk 1 from Left to Right.`

use crate::io::tokens::{quoted, whole_number};

pub(super) const DISC_WORDS: [&str; 4] = ["disk", "disc", "ring", "plate"];
const FILLER_WORDS: [&str; 26] = [
    "take", "put", "place", "transfer", "array", "small", "smallest", "medium", "large", "largest", "big", "move",
    "moved", "moving", "step", "the", "top", "of", "rod", "peg", "pole", "tower", "stack", "needle", "post", "number",
];
const SIDES: [&[&str]; 3] =
    [&["left", "first"], &["middle", "mid", "centre", "center", "second"], &["right", "last", "third"]];
pub(super) const ROLES: [&[&str]; 3] = [
    &["source", "src", "start", "origin"],
    &["auxiliary", "aux", "spare", "helper", "temp", "temporary", "buffer", "intermediate", "via"],
    &["destination", "dest", "dst", "target", "goal", "end"],
];

/// A peg as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Peg {
    Number(u32),
    /// From 0 for A.
    Letter(u8),
    /// Left, middle or right.
    Side(u8),
    /// The source, the spare or the destination.
    Role(u8),
}

impl Peg {
    pub(super) fn new(word: &str) -> Option<Self> {
        let among = |lists: [&[&str]; 3]| lists.iter().position(|list| is_any(word, list)).map(|at| at as u8);
        match word.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Some(Self::Letter(letter.to_ascii_uppercase() - b'A')),
            _ => number(word).map(Self::Number).or(among(SIDES).map(Self::Side)).or(among(ROLES).map(Self::Role)),
        }
    }

    pub(super) fn number(self) -> Option<u32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

fn number(word: &str) -> Option<u32> {
    whole_number(word)?.try_into().ok()
}

/// A move as it is written, legal or not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written {
    pub from: Peg,
    pub to: Peg,
    pub disc: Option<u32>,
    /// A number before the pegs: the disc, or the move's place in the list.
    pub lead: Option<u32>,
    /// It is three numbers and no more, so their order is not certain.
    pub is_triple: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    From,
    To,
    Disc,
}

/// A peg or a number, with the word before it, and how strongly it is set off from the last: 1 by a comma, 2 by a bracket.
#[derive(Clone, Copy)]
struct Atom {
    value: Peg,
    marker: Option<Marker>,
    gap: u8,
}

pub(super) fn is_any(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// The words of a line, each with the text before it. A point between digits stays in its number.
pub(super) fn words(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let (before, from_word) = rest.split_at(rest.find(char::is_alphanumeric)?);
        let number =
            from_word.split(|mark: char| !mark.is_alphanumeric() && !".+".contains(mark)).next()?.trim_end_matches('.');
        let is_number = number.contains(['.', '+']) && whole_number(number).is_some();
        let length = if is_number {
            number.len()
        } else {
            from_word.find(|mark: char| !mark.is_alphanumeric()).unwrap_or(from_word.len())
        };
        rest = &from_word[length..];
        Some((before, &from_word[..length]))
    })
}

fn expected(found: &str) -> String {
    format!("expected a move such as A->C or 0 2, found {}", quoted(found))
}

fn atoms(line: &str) -> Result<Vec<Atom>, String> {
    let (mut atoms, mut marker, mut gap) = (Vec::new(), None, 0);
    let mut words = words(line).peekable();
    while let Some((before, word)) = words.next() {
        gap = gap.max(if before.contains(['[', ']', '(', ')']) { 2 } else { u8::from(before.contains([',', ';'])) });
        if before.contains(['>', '→']) {
            marker = Some(Marker::To);
        }
        // `Peg1` and `disk2` are a word and a number.
        let (stem, digits) = word.split_at(word.trim_end_matches(|mark: char| mark.is_ascii_digit()).len());
        let is_article =
            word == "a" && words.peek().is_some_and(|(_, next)| is_any(next, &DISC_WORDS)) && atoms.is_empty();
        // As in `from source A`.
        let is_described = marker.is_some()
            && matches!(Peg::new(word), Some(Peg::Role(_)))
            && words.peek().is_some_and(|&(before, next)| before == " " && next.len() == 1);
        let mut pegs = [Peg::new(word).filter(|_| !is_article), None];
        if is_any(word, &["from", "to", "onto", "on"]) {
            marker = Some(if is_any(word, &["from"]) { Marker::From } else { Marker::To });
        } else if is_described {
            continue;
        } else if is_any(stem, &DISC_WORDS) || stem.eq_ignore_ascii_case("d") && !digits.is_empty() {
            let disc = number(digits).or_else(|| number(words.next_if(|(_, next)| number(next).is_some())?.1));
            atoms.extend(disc.map(|disc| Atom {
                value: Peg::Number(disc),
                marker: Some(Marker::Disc),
                gap: std::mem::take(&mut gap),
            }));
        } else if is_any(stem, &FILLER_WORDS) {
            pegs[0] = Peg::new(digits);
        } else if word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            pegs = [Peg::new(&word[..1]), Peg::new(&word[1..])];
        } else if pegs[0].is_none() && !is_article {
            return Err(expected(word));
        }
        for value in pegs.into_iter().flatten() {
            atoms.push(Atom { value, marker: marker.take(), gap: std::mem::take(&mut gap) });
        }
    }
    Ok(atoms)
}

/// A line without the number that plainly counts it: `3. 0 2`, `3) 0 2` or `Step 3: 0 2`.
fn without_ordinal(line: &str) -> &str {
    let Some((before, _)) = line.split_once(|mark: char| mark.is_ascii_digit()) else { return line };
    let after = line[before.len()..].trim_start_matches(|mark: char| mark.is_ascii_digit());
    let is_point = after.strip_prefix('.').is_some_and(|rest| !rest.starts_with(|mark: char| mark.is_ascii_digit()));
    let is_ordinal = match before.trim().to_lowercase().trim_end_matches([' ', '#']) {
        "step" => true,
        "move" => is_point || after.trim_start().starts_with([':', ')']),
        "" => is_point || after.starts_with(')'),
        _ => false,
    };
    if is_ordinal { after } else { line }
}

/// Collects the moves of lines.
#[derive(Default)]
pub(super) struct Moves {
    pub moves: Vec<Written>,
    /// Four numbers are a move's place in the list, its disc and its pegs, and not two moves.
    pub reads_fours: bool,
    /// The first of each four numbers so far, unless some move was written otherwise.
    pub firsts_of_fours: Option<Vec<u32>>,
}

impl Moves {
    /// Takes all of a line's moves or none.
    pub(super) fn line(&mut self, line: &str) -> Result<(), String> {
        if line.contains(['<', '←']) {
            return Err(expected(line));
        }
        let labelled = line.split_once([':', '=']).filter(|(label, _)| is_any(label.trim(), &["moves", "solution"]));
        let line = labelled.map_or(line, |(_, moves)| moves);
        let (atoms, before) = (atoms(without_ordinal(line))?, self.moves.len());
        let mut groups = Vec::new();
        for bracketed in atoms.chunk_by(|_, next| next.gap < 2) {
            let parts = || bracketed.chunk_by(|_, next| next.gap < 1);
            if parts().all(|part| part.len() > 1) { groups.extend(parts()) } else { groups.push(bracketed) }
        }
        let all_read = |moves: &mut Self, groups: &[&[Atom]]| {
            groups.iter().all(|group| moves.group(group).is_some()) || {
                moves.moves.truncate(before);
                false
            }
        };
        // The marks may also set off parts of one move, as in `A->C (disc 1)` or `[1] A C`.
        (all_read(self, &groups) || groups.len() > 1 && all_read(self, &[&atoms]))
            .then_some(())
            .ok_or_else(|| expected(line))
    }

    fn group(&mut self, atoms: &[Atom]) -> Option<()> {
        let plain = |from, to| Written { from, to, disc: None, lead: None, is_triple: false };
        let is_bare = atoms.iter().all(|atom| atom.marker.is_none() && atom.value.number().is_some());
        match (atoms, &mut self.firsts_of_fours) {
            ([first, _, _, _], Some(firsts)) if is_bare => firsts.extend(first.value.number()),
            (_, firsts) => *firsts = None,
        }
        match atoms {
            [lead, from, to] if is_bare => {
                self.moves.push(Written { lead: lead.value.number(), is_triple: true, ..plain(from.value, to.value) })
            }
            [_, disc, from, to] if is_bare && self.reads_fours => {
                self.moves.push(Written { disc: disc.value.number(), ..plain(from.value, to.value) })
            }
            _ if is_bare && atoms.len().is_multiple_of(2) => {
                self.moves.extend(atoms.chunks(2).map(|pair| plain(pair[0].value, pair[1].value)))
            }
            _ if is_bare => return None,
            _ => return self.worded(atoms),
        }
        Some(())
    }

    /// Moves that have letters, names or marker words in them.
    fn worded(&mut self, atoms: &[Atom]) -> Option<()> {
        let first = self.moves.len();
        let (mut loose, mut from, mut to, mut disc) = (Vec::<Peg>::new(), None, None, None);
        for (at, &Atom { value, marker, .. }) in atoms.iter().enumerate() {
            let marker_at = |ahead: usize| atoms.get(at + ahead).and_then(|atom| atom.marker);
            let pairs_with_last = from.is_none() && loose.last().is_some_and(|last| last.number().is_none());
            match marker {
                Some(Marker::Disc) if disc.is_none() => disc = value.number(),
                Some(Marker::From) if from.is_none() => from = Some(value),
                // As in `to C from A`.
                Some(Marker::To)
                    if from.is_none() && marker_at(1) == Some(Marker::From) && marker_at(2) != Some(Marker::To) =>
                {
                    to = Some(value)
                }
                Some(Marker::To) => (from, to) = (Some(from.or_else(|| loose.pop())?), Some(value)),
                None if from.is_some() => to = Some(value),
                None if pairs_with_last && value.number().is_none() => (from, to) = (loose.pop(), Some(value)),
                // As in `disc 1: 0 2`.
                None if disc.is_some() && loose.len() == 1 && at + 1 == atoms.len() => {
                    (from, to) = (loose.pop(), Some(value))
                }
                None => loose.push(value),
                Some(_) => return None,
            }
            let Some((source, target)) = from.zip(to) else { continue };
            let numbers: Vec<u32> = loose.drain(..).map(Peg::number).collect::<Option<_>>()?;
            let (lead, named) = match (&numbers[..], disc.take()) {
                ([] | [_], Some(disc)) | (&[_, disc], None) => (None, Some(disc)),
                ([] | [_], None) => (numbers.first().copied(), None),
                _ => return None,
            };
            self.moves.push(Written { from: source, to: target, disc: named, lead, is_triple: false });
            (from, to) = (None, None);
        }
        // As in `A C 1` and `A->C, disc 1`.
        let trailing = match (&loose[..], disc) {
            _ if from.is_some() || to.is_some() => return None,
            ([], None) => return Some(()),
            ([], Some(disc)) | (&[Peg::Number(disc)], None) => disc,
            _ => return None,
        };
        let [only] = &mut self.moves[first..] else { return None };
        only.disc.replace(trailing).is_none().then_some(())
    }
}
