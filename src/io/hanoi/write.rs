//! Writing moves as fast as a pipe takes them.

use crate::{
    Result,
    hanoi::{Move, Solution, Stretch, peg_name},
    runtime::units::show_seconds,
};
use hashbrown::HashMap;
use num_bigint::BigUint;

/// A long solution repeats a few short stretches, so the text of each is made once and then copied.
const BLOCK_MOVES: u32 = 1 << 13;
const MAX_BLOCK_BYTES: usize = 16 << 20;

/// How a move is written.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    Arrow,
    Letters,
    Numbers,
    Sentence,
}

impl Style {
    pub(crate) fn show(self, step: Move) -> String {
        let (from, to) = (peg_name(step.from), peg_name(step.to));
        match self {
            Self::Arrow => step.to_string(),
            Self::Letters => format!("{from} {to}"),
            Self::Numbers => format!("{} {}", step.from, step.to),
            Self::Sentence => format!("Move disk {} from rod {from} to rod {to}", step.disc),
        }
    }

    fn lines(self, stretch: Stretch) -> String {
        stretch.into_iter().map(|step| self.show(step) + "\n").collect()
    }
}

/// Passes `sink` the lines of the `count` moves after the first `skipped`, in pieces.
pub(crate) fn write_moves(
    solution: &Solution,
    skipped: BigUint,
    count: &BigUint,
    style: Style,
    mut sink: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut stack = solution.seek(skipped).1;
    // No pipe lives to see the difference.
    let mut left = u128::try_from(count).unwrap_or(u128::MAX);
    let (mut blocks, mut block_bytes) = (HashMap::new(), 0);
    while left > 0
        && let Some(next) = stack.pop()
    {
        let Some(length) = next.length_within(left.min(BLOCK_MOVES.into()) as u32) else {
            next.split_onto(&mut stack);
            continue;
        };
        if block_bytes > MAX_BLOCK_BYTES {
            (blocks, block_bytes) = (HashMap::new(), 0);
        }
        let text = blocks.entry(next).or_insert_with(|| {
            let text = style.lines(next);
            block_bytes += text.capacity() + size_of::<(Stretch, String)>();
            text
        });
        sink(text.as_bytes())?;
        left -= u128::from(length);
    }
    Ok(())
}

/// How long a number of moves, given in decimal, takes at one a second: `585 billion years`.
pub(crate) fn at_one_a_second(moves: &str) -> String {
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
