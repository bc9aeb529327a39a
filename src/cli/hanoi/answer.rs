//! Printing a solution, or the part of it that was asked for.

use super::args::{Args, MoveRange};
use crate::cli::output::{Output, warn};
use optile::{
    Control, Error, Result,
    hanoi::{BigUint, Count, Position, Proof, Solution},
    io::{HanoiStyle, sheet::Format},
    runtime::units::show_seconds,
};
use serde::Serialize;

/// More moves than this, 20 GiB of text, are printed only when a range asks for them.
const MAX_UNASKED_MOVES: u64 = 1 << 32;
const MAX_JSON_MOVES: usize = 1 << 20;
/// What a move costs in memory on its way into JSON: its string, and its text in the output's buffer.
const BYTES_A_JSON_MOVE: u64 = 160;

/// The JSON object. Numbers that can be huge are decimal strings.
#[derive(Serialize)]
pub(super) struct Answer {
    #[serde(flatten)]
    count: Count,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Vec<Vec<u32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<Vec<Vec<u32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_move: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Vec<Vec<u32>>>,
    /// The length in decimal.
    #[serde(skip)]
    length: String,
    #[serde(skip)]
    standing: &'static str,
}

impl Answer {
    pub(super) fn new(count: Count, hamiltonian: bool) -> Self {
        let standing = match count.proof {
            Some(Proof::Bousch) => "Frame-Stewart, optimal by Bousch 2014",
            Some(Proof::Search) => "optimal, proved by search",
            Some(_) => "optimal",
            None if hamiltonian => "through every position once",
            None => "Frame-Stewart, not proved shortest; --search tries to",
        };
        let length = count.length.to_string();
        Self { count, start: None, goal: None, first_move: None, moves: None, position: None, length, standing }
    }

    pub(super) fn between(self, start: &Position, goal: &Position) -> Self {
        Self { start: Some(start.stacks()), goal: Some(goal.stacks()), ..self }
    }

    /// The length for a message, where thousands of digits would bury the point.
    fn short_length(&self) -> String {
        match self.length.len() {
            ..=40 => self.length.clone(),
            digits => format!("about {}.{}e{}", &self.length[..1], &self.length[1..3], digits - 1),
        }
    }

    fn summary(&self, length: &str) -> String {
        let mut summary = format!("{} ({})", super::counted(length, "move"), self.standing);
        if self.length.len() > 3 {
            summary += &format!(", about {} at one a second", at_one_a_second(&self.length));
        }
        summary
    }

    fn print(&self, args: &Args, text: impl std::fmt::Display) -> Result<()> {
        let mut output = Output::to(args.out.as_deref())?;
        if args.writes_json() {
            output.json(self)?
        } else {
            output.line(text)?
        }
        output.flush()
    }

    pub(super) fn print_count(self, args: &Args) -> Result<()> {
        let format =
            [(args.writes_json(), Format::Json), (args.writes_csv(), Format::Csv)].into_iter().find(|pair| pair.0);
        self.write_count(&mut Output::to(args.out.as_deref())?, format.map(|pair| pair.1))
    }

    pub(super) fn write_count(&self, output: &mut Output, format: Option<Format>) -> Result<()> {
        let Count { pegs, discs, proven, .. } = self.count;
        match format {
            Some(Format::Json) => output.json(self)?,
            Some(Format::Csv) => {
                output.line(format!("pegs,discs,length,proven\n{pegs},{discs},{},{proven}", self.length))?
            }
            _ => output.line(self.summary(&self.length))?,
        }
        output.flush()
    }

    pub(super) fn print_position(self, args: &Args, solution: &Solution, moves: &BigUint) -> Result<()> {
        if moves > solution.length() {
            return Err(Error::input("--position", format!("the solution has only {} moves", self.short_length())));
        }
        let position = solution.position_after(moves.clone());
        let text =
            if args.writes_csv() { format!("moves,position\n{moves},\"{position}\"") } else { position.to_string() };
        Self { position: Some(position.stacks()), ..self }.print(args, text)
    }

    /// How many moves to skip and how many to print, if the arguments say.
    fn asked(&self, args: &Args, length: &BigUint) -> Result<Option<(BigUint, BigUint)>> {
        let (flag, first, last) = match (&args.single_move, &args.range) {
            (Some(number), _) => ("--move", number, number),
            (_, Some(MoveRange { first, last })) => ("--range", first, last.as_ref().unwrap_or(length).min(length)),
            _ => return Ok(None),
        };
        if *first == BigUint::ZERO || first > length {
            return Err(Error::input(
                flag,
                format!("moves count from 1, and the solution has {}", self.short_length()),
            ));
        }
        Ok(Some((first - 1u8, last + 1u8 - first)))
    }

    pub(super) fn print_moves(
        mut self,
        args: &Args,
        solution: &Solution,
        memory: u64,
        control: &Control,
    ) -> Result<()> {
        let asked = self.asked(args, solution.length())?;
        let is_whole = asked.is_none();
        let (skipped, count) = asked.unwrap_or_else(|| (BigUint::ZERO, solution.length().clone()));
        if args.writes_json() {
            match usize::try_from(&count) {
                Ok(count @ ..=MAX_JSON_MOVES) if count as u64 * BYTES_A_JSON_MOVE > memory => {
                    let remedy = "raise --memory, give a shorter --range, or write text";
                    return Err(Error::Limit(format!("{count} moves in JSON do not fit in memory; {remedy}")));
                }
                Ok(count @ ..=MAX_JSON_MOVES) => {
                    self.first_move = Some((&skipped + 1u8).to_string());
                    self.moves =
                        Some(solution.moves_after(skipped).take(count).map(|step| args.style.show(step)).collect());
                }
                _ if is_whole => {
                    warn(&format!("JSON holds up to {MAX_JSON_MOVES} moves, so they are left out; give --range"))
                }
                _ => {
                    return Err(Error::input(
                        "--range",
                        format!("JSON holds up to {MAX_JSON_MOVES} moves; write text instead"),
                    ));
                }
            }
            return self.print(args, "");
        }
        let summary = self.summary(&self.short_length());
        if is_whole && count > MAX_UNASKED_MOVES.into() {
            let remedy = "give --count, or a range such as --range 1..100 (--range 1.. prints them all)";
            return Err(Error::Limit(format!("too long to print: {summary}; {remedy}")));
        }
        let mut output = Output::to(args.out.as_deref())?;
        let style = if args.writes_csv() { output.line("disc,from,to").map(|()| HanoiStyle::Csv)? } else { args.style };
        style.write(solution, skipped, &count, |text| control.check().and_then(|()| output.bytes(text)))?;
        output.flush()?;
        // Standard output holds moves alone, one a line.
        if is_whole && !args.run.quiet {
            warn(&summary);
        }
        Ok(())
    }
}

/// How long a number of moves, given in decimal, takes at one a second: `585 billion years`.
fn at_one_a_second(moves: &str) -> String {
    const YEAR_SECONDS: f64 = 31_557_600.0;
    let (leading, dropped) = moves.split_at(moves.len().min(30));
    let seconds: f64 = leading.parse().unwrap_or_default();
    match seconds / YEAR_SECONDS {
        ..2.0 => show_seconds(seconds),
        years @ ..1e6 => format!("{years:.0} years"),
        years @ ..1e15 => {
            let thousands = years.log10() as usize / 3;
            let (scaled, unit) = (years / 1e3f64.powi(thousands as i32), ["million", "billion", "trillion"]);
            format!("{scaled:.*} {} years", usize::from(scaled < 10.0), unit[thousands.clamp(2, 4) - 2])
        }
        years => {
            let exponent = years.log10().floor();
            format!("{:.1}e{} years", years / 10f64.powf(exponent), exponent as usize + dropped.len())
        }
    }
}
