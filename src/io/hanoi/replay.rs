//! What the pegs and numbers of written moves stand for, and what comes of playing them with the checker.

use super::{
    line::{Peg, Written},
    moves::{self, counts_up},
};
use crate::{
    Error, Result,
    hanoi::{Move, Position},
};
use itertools::Itertools;
use optile_check::hanoi::play;
use std::mem::discriminant;

/// A peg, by its place among three.
type PegAt = fn(u8) -> Peg;

/// Initials that stand for three pegs: from the left, or else the source, the spare and the destination.
const INITIALS: [(&[u8; 3], PegAt); 5] =
    [(b"LMR", Peg::Side), (b"LCR", Peg::Side), (b"XYZ", Peg::Side), (b"SAD", Peg::Role), (b"SHD", Peg::Role)];

/// What came of a list of moves.
pub(in crate::io) struct Replay {
    /// The moves up to the first illegal one.
    pub moves: Vec<Move>,
    pub illegal: Option<String>,
    /// The number of moves in the text, legal or not.
    pub written: usize,
    pub end: Vec<Vec<u32>>,
    /// How the text was read, where that is not plain.
    pub remarks: Vec<String>,
}

impl Replay {
    pub(in crate::io) fn new(start: &Position, goal: &Position, text: &str) -> Result<Self> {
        let written = moves::parse(text, start.pegs(), start.discs())?;
        let usual = Self::of(start, goal, with_discs(written.clone()))?;
        let solves = |replay: &Self| replay.illegal.is_none() && replay.end == goal.stacks();
        if usual.illegal.is_none() {
            return Ok(usual);
        }
        // Programs also put the disc last, or count discs from 0. Moves do not reach the goal in such a way by chance.
        let has_triples = written.iter().all(|step| step.is_triple);
        let readings = [
            (true, false, "from, to, disc"),
            (false, true, "discs from 0"),
            (true, true, "from, to, disc, with discs from 0"),
        ];
        let others = readings.into_iter().filter(|&(is_last, ..)| has_triples || !is_last).filter_map(
            |(is_last, from_zero, name)| {
                let turned = written.iter().map(|&step| match step.lead.filter(|_| is_last) {
                    Some(lead) => {
                        Written { from: Peg::Number(lead), to: step.from, disc: step.to.number(), lead: None, ..step }
                    }
                    None => step,
                });
                let mut steps = with_discs(turned.collect());
                steps
                    .iter_mut()
                    .for_each(|step| step.disc = step.disc.map(|disc| disc.saturating_add(from_zero.into())));
                let mut replay = Self::of(start, goal, steps).ok().filter(solves)?;
                replay.remarks.push(format!("the numbers were read as {name}"));
                Some(replay)
            },
        );
        Ok(others.into_iter().next().unwrap_or(usual))
    }

    fn of(start: &Position, goal: &Position, mut steps: Vec<Written>) -> Result<Self> {
        let mut remarks = Vec::from_iter(spell_out_initials(&mut steps, start.pegs()));
        let pegs = || steps.iter().flat_map(|step| [step.from, step.to]);
        if !pegs().map(|peg| discriminant(&peg)).all_equal() {
            return Err(Error::input("moves", "the pegs are named in two ways, such as letters and numbers; use one"));
        }
        let numbers = || pegs().filter_map(Peg::number);
        if let Some(number) = numbers().find(|&number| number > u8::MAX.into()) {
            return Err(Error::input("moves", format!("{number} is too large to be a peg")));
        }
        let without_zero = numbers().min() > Some(0);
        let from_one = without_zero && numbers().any(|number| number as usize == start.pegs());
        let mut replay = Self::play(start, goal, &steps, from_one.into())?;
        if from_one {
            remarks.push("the pegs were read as numbered from 1".into());
        } else if without_zero && Self::play(start, goal, &steps, 1)?.moves.len() > replay.moves.len() {
            remarks.push("the pegs were read as numbered from 0; if they count from 1, write them as letters".into());
        }
        replay.remarks = remarks;
        Ok(replay)
    }

    fn play(start: &Position, goal: &Position, steps: &[Written], first_peg: u32) -> Result<Self> {
        let towers = [start, goal].map(|position| position.tower_peg(position.discs()));
        let index = |peg: Peg| match (peg, towers) {
            (Peg::Number(number), _) => Ok((number - first_peg) as u8),
            (Peg::Letter(index), _) => Ok(index),
            (Peg::Side(index), _) if start.pegs() == 3 => Ok(index),
            (Peg::Role(role), [Some(source), Some(target)]) if start.pegs() == 3 && source != target => {
                Ok([source, 3 - source - target, target][usize::from(role)])
            }
            (Peg::Side(_), _) => Err(Error::input("moves", "left, middle and right name three pegs; write letters")),
            _ => Err(Error::input(
                "moves",
                "source, spare and destination fit only a tower on three pegs; write letters",
            )),
        };
        let (mut moves, mut illegal, mut end) = (Vec::new(), None, start.stacks());
        for step in steps {
            let (from, to) = (index(step.from)?, index(step.to)?);
            match play(&mut end, from.into(), to.into(), step.disc) {
                Ok(disc) => moves.push(Move { disc, from, to }),
                Err(cause) => {
                    illegal = Some(format!("move {} is illegal: {cause}", moves.len() + 1));
                    break;
                }
            }
        }
        Ok(Self { moves, illegal, written: steps.len(), end, remarks: Vec::new() })
    }
}

/// Takes the numbers before the pegs as discs, unless they count the moves or the lines.
fn with_discs(mut steps: Vec<Written>) -> Vec<Written> {
    let leads: Vec<u32> = steps.iter().filter_map(|step| step.lead).collect();
    let is_numbering = match leads.len() {
        count if count < steps.len() => leads.is_sorted_by(|a, b| a < b),
        count => counts_up(&leads) && (count > 2 || leads.first().is_some_and(|&first| first <= 1)),
    };
    steps.iter_mut().filter(|_| !is_numbering).for_each(|step| step.disc = step.disc.or(step.lead));
    steps
}

/// Where letters run past the last of three pegs and are known initials, puts those pegs in their place.
fn spell_out_initials(steps: &mut [Written], pegs: usize) -> Option<String> {
    let letter = |peg: Peg| if let Peg::Letter(index) = peg { Some(b'A' + index) } else { None };
    let used: Vec<u8> =
        steps.iter().flat_map(|step| [step.from, step.to]).map(letter).unique().collect::<Option<_>>()?;
    let is_past_d = used.iter().any(|&letter| letter > b'D');
    let (initials, named) = INITIALS
        .into_iter()
        .find(|(initials, _)| pegs == 3 && is_past_d && used.iter().all(|letter| initials.contains(letter)))?;
    for peg in steps.iter_mut().flat_map(|step| [&mut step.from, &mut step.to]) {
        *peg = named(initials.iter().position(|&initial| Some(initial) == letter(*peg))? as u8);
    }
    Some(format!(
        "the pegs were read as {}, in that order",
        initials.iter().map(|&initial| char::from(initial)).join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(start: &str, text: &str) -> String {
        match Replay::new(&start.parse().unwrap(), &Position::tower(3, 2, 2).unwrap(), text) {
            Ok(Replay { illegal: Some(illegal), .. }) => illegal,
            Ok(replay) => replay.moves.iter().join(" "),
            Err(fault) => format!("refused: {fault}"),
        }
    }

    const TOWER: &str = "[[2,1],[],[]]";

    #[test]
    fn every_form_gives_the_same_moves() {
        for text in [
            "A B\nA C\nB C\n",
            "A->B A->C B->C",
            "a → b, a → c, b → c",
            "AB AC BC",
            "0 1\n0 2\n1 2",
            "0 1 0 2 1 2",
            "3\n1 2\n1 3\n2 3",
            "1. 0 1\n2. 0 2\n3. 1 2",
            "1,A,B\n2,A,C\n3,B,C",
            "1,A,B\n2,A,C\n1,B,C",
            "A B 1\nA C 2\nB C 1",
            "1 1 A B\n2 2 A C\n3 1 B C",
            "1 1 0 1\n2 2 0 2\n3 1 1 2",
            "1 : 1 -> 2\n2 : 1 -> 3\n1 : 2 -> 3",
            "1 0 1, 2 0 2, 1 1 2",
            "Disc 1: 0 1\nDisc 2: 0 2\nDisc 1: 1 2",
            "from,to\nA,B\nA,C\nB,C",
            "source,target\nA,B\nA,C\nB,C",
            "to from\nB A\nC A\nC B",
            "Step;To;From\n#1;B;A\n#2;C;A\n#3;C;B\nTotal;3;3",
            "disc,from,to,note\n1,A,B,\"fine,\nso far\"\n2.0,A,C,checked\n# next\n1,B,C,",
            "[[0,1],[0,2],[1,2]]",
            "[(0, 1), (0, 2), (1, 2)]",
            "[('A', 'B'), ('A', 'C'), ('B', 'C')]",
            "moves = [[1,0,1],[2,0,2],[1,1,2]]",
            "[[1,0,1],[2,0,2],[1,1,2]]",
            "[[0,1,1],[0,2,2],[1,2,1]]",
            "[[0,0,1],[1,0,2],[0,1,2]]",
            "[[1,\"A\",\"B\"],[2,\"A\",\"C\"],[1,\"B\",\"C\"]]",
            "[\n [\n 0,\n 1\n ],\n [0, 2], [1.0, 2.0]\n]",
            r#"{"length":"3","moves":["A->B","A->C","B->C"]}"#,
            r#"[{"disc":1,"from":"A","to":"B"},{"to":"C","from":"A"},{"fromPeg":"B","toPeg":"C"}]"#,
            r#"[{"from":0.0,"to":1.0},{"from":0.0,"to":2.0},{"src":1.0,"dst":2.0}]"#,
            "Move disk 1 from rod A to rod B. Move disk 2 from rod A to rod C. Move 1 from B to C.",
            "Move disk 1 from Left to Middle\nMove disk 2 from Left to Right\nMove disk 1 from Middle to Right",
            "Move a disk from source to auxiliary\nsource -> destination\naux -> dest",
            "L M\nL R\nM R",
            "01 02 12",
            "[{'from': 'A', 'to': 'B'}, {'from': 'A', 'to': 'C'}, {'from': 'B', 'to': 'C'}]",
            "My moves\n0E+00 1E+00\n0 2\n1 2",
            "#1 A B\n#2 A C\n#3 B C",
            "d1 A B\nd2 A C\nd1 B C",
            "Moves: A->B, A->C, B->C",
            "Take disk #1 from source A to destination B\nMove the large disk from A to C\nMove #3: B C",
            "array([[0, 1],\n [0, 2],\n [1, 2]])",
            "Peg1 -> Peg2\nPeg1 -> Peg3\nPeg2 -> Peg3",
            "Hanoi with 2 discs on 3 pegs\n\nStep 1: move to peg B from peg A # easy\nA->C (disc 2)\nB C\nTotal moves: 3",
        ] {
            assert_eq!(played(TOWER, text), "A->B A->C B->C", "{text}");
        }
    }

    #[test]
    fn a_named_disc_is_checked_and_triples_are_not_cut_into_pairs() {
        assert_eq!(played("[[],[2,1],[]]", "[[1,0,1],[2,0,2]]"), "move 1 is illegal: peg A is empty");
        for text in ["[[1,0,1],[2,0,2],[2,1,2]]", "1: A->B\n2: A->C\n2: B->C", "A B 1\nA C 2\nB C 2"] {
            assert_eq!(played(TOWER, text), "move 3 is illegal: the top of peg B is disc 1, not disc 2");
        }
    }

    #[test]
    fn what_is_not_a_move_is_refused() {
        for text in [
            "A",
            "0 2 1 0 1",
            "A C\n0 1",
            "A C\noops\nA B",
            "A C\n5\nA B",
            "nonsense",
            "Move from left to C",
            "Mvoe A to C\nA B",
            "C<-A",
            "disc,from,to\n1,,1",
            "0 999",
            "{\"a\":1}",
            "[[0,null]]",
            "é C",
        ] {
            assert!(played(TOWER, text).starts_with("refused"), "{text}");
        }
    }
}
