//! Reading moves: `A C`, `A->C`, `AC`, `0 2`, `Move disk 1 from rod A to rod C.`, or JSON lists of those.

use super::{lines, parse_peg};
use crate::{
    Error, Result,
    io::tokens::{self, quoted, whole_number},
};

const DISC_WORDS: [&str; 3] = ["disk", "disc", "ring"];
const FILLER_WORDS: [&str; 13] =
    ["move", "moved", "moving", "step", "the", "top", "of", "rod", "peg", "pole", "tower", "stack", "needle"];

/// A move as it was written, legal or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WrittenMove {
    pub from: u8,
    pub to: u8,
    pub disc: Option<u32>,
}

pub(crate) struct MoveList {
    /// Pegs count from 0 here, however they were written.
    pub moves: Vec<WrittenMove>,
    /// The text numbers its pegs from 1: it never names peg 0, and it names one that otherwise would not exist.
    pub numbered_from_one: bool,
    /// The text gives its pegs as numbers, and they could count from either 0 or 1.
    pub could_count_from_one: bool,
}

/// `pegs` is the number of pegs in the puzzle.
pub(crate) fn parse_moves(text: &str, pegs: usize) -> Result<MoveList> {
    let mut reader = Reader::default();
    let first = lines(text).map(|(_, line)| line).map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    if first.starts_with('{') || first == "[" {
        reader.json(&lines(text).map(|(_, line)| line).collect::<Vec<_>>().join("\n"))?;
    } else {
        reader.text(text)?;
    }
    let Reader { mut moves, letters, numbers, .. } = reader;
    if letters && numbers {
        return Err(Error::input("moves", "some pegs are letters and some are numbers; use one or the other"));
    }
    let names = |peg: usize| moves.iter().any(|step| [step.from, step.to].map(usize::from).contains(&peg));
    let without_zero = numbers && !names(0);
    let numbered_from_one = without_zero && names(pegs);
    if numbered_from_one {
        moves.iter_mut().for_each(|step| (step.from, step.to) = (step.from - 1, step.to - 1));
    }
    Ok(MoveList { moves, numbered_from_one, could_count_from_one: without_zero && !numbered_from_one })
}

#[derive(Default)]
struct Reader {
    moves: Vec<WrittenMove>,
    letters: bool,
    numbers: bool,
    columns: Option<Columns>,
}

/// Where a table's header has put the parts of a move. Other columns are ignored.
struct Columns {
    delimiter: u8,
    from: usize,
    to: usize,
    disc: Option<usize>,
}

impl Columns {
    fn of_header(line: &str) -> Option<Self> {
        let delimiter = tokens::delimiter(line).filter(|_| words(line).all(|word| parse_peg(word).is_none()))?;
        let names = tokens::fields(line, delimiter);
        let column = |known: &[&str]| {
            names
                .iter()
                .position(|name| words(name).any(|word| known.iter().any(|known| word.eq_ignore_ascii_case(known))))
        };
        let (from, to) = (column(&["from"])?, column(&["to"])?);
        (from != to).then(|| Self {
            delimiter,
            from,
            to,
            disc: column(&DISC_WORDS).filter(|&disc| disc != from && disc != to),
        })
    }

    /// A row as a sentence, or `None` if it has no such fields.
    fn sentence(&self, line: &str) -> Option<String> {
        let fields = tokens::fields(line, self.delimiter);
        let field = |column: usize| {
            let field = fields.get(column).filter(|field| !field.is_empty())?;
            Some(whole_number(field).map_or_else(|| field.clone(), |number| number.to_string()))
        };
        let disc = self.disc.and_then(field).map_or(String::new(), |disc| format!("disc {disc} "));
        Some(format!("{disc}from {} to {}", field(self.from)?, field(self.to)?))
    }
}

impl Reader {
    /// A list of moves, or an object with one under `moves`, as `optile hanoi --json` prints.
    fn json(&mut self, text: &str) -> Result<()> {
        let value: serde_json::Value = serde_json::from_str(text).map_err(|cause| Error::input("moves", cause))?;
        let list = value.as_array().or(value["moves"].as_array());
        for (index, step) in
            list.ok_or_else(|| Error::input("moves", "the JSON has no list of \"moves\""))?.iter().enumerate()
        {
            self.line(&step.to_string()).map_err(|cause| Error::input(format!("move {}", index + 1), cause))?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        // Prose may come before the moves or after them, but not among them or in their place.
        let mut prose = None;
        for (number, line) in lines(text) {
            let (before, place) = (self.moves.len(), || format!("moves, line {number}"));
            match self.line(line) {
                Err(cause) if !is_prose(line) => return Err(Error::input(place(), cause)),
                Err(cause) if prose.is_none() => prose = Some((before, Error::input(place(), cause))),
                _ if self.moves.len() > before => match prose.take() {
                    Some((1.., fault)) => return Err(fault),
                    _ => continue,
                },
                _ => {}
            }
        }
        prose.filter(|_| self.moves.is_empty()).map_or(Ok(()), |(_, fault)| Err(fault))
    }

    /// Takes all of a line's moves or none.
    fn line(&mut self, line: &str) -> std::result::Result<(), String> {
        let expected = |found: &str| format!("expected a move such as A->C or 0 2, found {}", quoted(found));
        if line.contains(['<', '←']) {
            return Err(expected(line));
        }
        if let Some(columns) = self.moves.is_empty().then(|| Columns::of_header(line)).flatten() {
            self.columns = Some(columns);
            return Ok(());
        }
        let sentence = self.columns.as_ref().and_then(|columns| columns.sentence(line));
        let mut words = words(sentence.as_deref().unwrap_or_else(|| without_label(line))).peekable();
        let (mut moves, mut letters, mut numbers) = (Vec::new(), false, false);
        let (mut disc, mut first_peg, mut after_to) = (None, None, false);
        while let Some(word) = words.next() {
            let is_any = |known: &[&str]| known.iter().any(|known| word.eq_ignore_ascii_case(known));
            if is_any(&["from", "to", "onto", "on"]) {
                after_to = !is_any(&["from"]);
            } else if is_any(&DISC_WORDS) {
                disc = words.peek().and_then(|number| number.parse().ok());
                words.next_if(|_| disc.is_some());
            } else if !is_any(&FILLER_WORDS) {
                let is_letters = word.bytes().all(|byte| byte.is_ascii_alphabetic());
                (letters, numbers) = (letters || is_letters, numbers || !is_letters);
                let joined = (is_letters && word.len() == 2 && first_peg.is_none()).then(|| word.split_at(1));
                for name in joined.map_or([Some(word), None], |(from, to)| [Some(from), Some(to)]).into_iter().flatten()
                {
                    let peg = parse_peg(name).ok_or_else(|| expected(word))?;
                    match first_peg.take() {
                        None => first_peg = Some((peg, after_to)),
                        Some((to, true)) if !after_to => moves.push(WrittenMove { from: peg, to, disc: disc.take() }),
                        Some((from, _)) => moves.push(WrittenMove { from, to: peg, disc: disc.take() }),
                    }
                }
            }
        }
        match (moves.last_mut(), disc) {
            _ if first_peg.is_some() => return Err(expected(line)),
            // As in `A->C (disc 1)`.
            (Some(last), Some(_)) if last.disc.is_none() => last.disc = disc,
            (_, Some(_)) => return Err(expected(line)),
            _ => {}
        }
        (self.letters, self.numbers) = (self.letters || letters, self.numbers || numbers);
        self.moves.append(&mut moves);
        Ok(())
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A line without the number that counts it: `3. 0 2`, `Step 3: 0 2`, or `3 A C`.
fn without_label(line: &str) -> &str {
    let Some((before, _)) = line.split_once(|character: char| character.is_ascii_digit()) else { return line };
    let after = line[before.len()..].trim_start_matches(|character: char| character.is_ascii_digit());
    let counts = words(before).all(|word| word.eq_ignore_ascii_case("step") || word.eq_ignore_ascii_case("move"));
    let is_marked = after.starts_with(['.', ':', ')']) && words(after).count() >= 2;
    let letters_follow = || words(after).any(|word| word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic());
    if counts && (is_marked || letters_follow()) { after } else { line }
}

/// Whether a line is a title or a total: it has a real word, and too few pegs to be a mistyped move.
fn is_prose(line: &str) -> bool {
    let pegs = words(line).filter(|word| parse_peg(word).is_some()).count();
    pegs < 2 && words(line).any(|word| word.len() > 2 && word.chars().all(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_same_moves() {
        for text in [
            "A C\nA B\n",
            "A->C A->B",
            "a → c, a → b",
            "AC AB",
            "0 2\n0 1",
            "1 3\n1 2",
            "1. 0 2\n2. 0 1",
            "1,A,C\n2,A,B",
            "from,to\nA,C\nA,B",
            "Step;To;From\n1;C;A\n2;B;A",
            "disc,from,to,note\n1,A,C,\"fine, so far\"\n2.0,A,B,checked",
            "[[0,2],[0,1]]",
            "[(0, 2), (0, 1)]",
            "[\n [\n 0,\n 2\n ],\n [0, 1]\n]",
            r#"{"length":"2","moves":["A->C","A->B"]}"#,
            r#"[{"disc":1,"from":"A","to":"C"},{"to":"B","from":"A"}]"#,
            "Move disk 1 from rod A to rod C\nMove disk 2 from rod A to rod B.",
            "Move disk 1 from rod A to rod C. Move disk 2 from rod A to rod B.",
            "Hanoi with 3 discs\n\nStep 1: move to peg C from peg A # easy\nA->B (disc 2)\nTotal moves: 2",
        ] {
            let pegs: Vec<_> = parse_moves(text, 3).unwrap().moves.iter().map(|step| (step.from, step.to)).collect();
            assert_eq!(pegs, [(0, 2), (0, 1)], "{text}");
        }
    }

    #[test]
    fn what_is_not_a_move_is_refused() {
        for text in [
            "A",
            "0 2 1",
            "A C\n0 1",
            "A C\noops\nA B",
            "nonsense",
            "Move from left to right",
            "Mvoe A to C\nA B",
            "C<-A",
            "0 999",
            "{}",
            "é C",
        ] {
            assert!(parse_moves(text, 3).is_err(), "{text}");
        }
    }
}
