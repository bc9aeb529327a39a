//! Writing moves as fast as a pipe takes them.

use crate::{
    Result,
    hanoi::{Move, Solution, Stretch, peg_name},
};
use hashbrown::HashMap;
use num_bigint::BigUint;

/// A long solution repeats a few short stretches, so the text of each is made once and then copied.
const BLOCK_MOVES: u32 = 1 << 13;
const MAX_BLOCK_BYTES: usize = 16 << 20;

/// How a move of the Tower of Hanoi is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum HanoiStyle {
    /// `A->C`
    #[default]
    Arrow,
    /// `A C`
    Letters,
    /// `0 2`
    Numbers,
    /// `Move disk 1 from rod A to rod C`
    Sentence,
    /// `1,A,C`, for a table whose header is `disc,from,to`
    Csv,
}

impl HanoiStyle {
    /// One move as text.
    pub fn show(self, step: Move) -> String {
        let (from, to) = (peg_name(step.from), peg_name(step.to));
        match self {
            Self::Arrow => step.to_string(),
            Self::Letters => format!("{from} {to}"),
            Self::Numbers => format!("{} {}", step.from, step.to),
            Self::Sentence => format!("Move disk {} from rod {from} to rod {to}", step.disc),
            Self::Csv => format!("{},{from},{to}", step.disc),
        }
    }

    fn lines(self, stretch: Stretch) -> String {
        stretch.into_iter().map(|step| self.show(step) + "\n").collect()
    }

    /// Passes `sink` the lines of the `count` moves after the first `skipped`, in pieces.
    ///
    /// # Errors
    /// The first that `sink` returns.
    pub fn write(
        self,
        solution: &Solution,
        skipped: BigUint,
        count: &BigUint,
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
                let text = self.lines(next);
                block_bytes += text.capacity() + size_of::<(Stretch, String)>();
                text
            });
            sink(text.as_bytes())?;
            left -= u128::from(length);
        }
        Ok(())
    }
}
