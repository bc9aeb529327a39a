//! Builds a table by breadth-first search over sets of bits. Each depth lies on one axis, and reaches the other.

use super::{axis::Axis, index::Index};
use crate::{
    Control, Result,
    runtime::{job::Progress, store::Buffer},
};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The table, and two more sets of its size.
pub(super) const BUILD_COPIES: u64 = 3;
const CHUNK_WORDS: usize = 1 << 10;
/// Looking for a reached neighbour is about this many times cheaper than marking the neighbours.
const PULL_ADVANTAGE: usize = 2;

pub(super) fn build(index: &Index, control: &Control) -> Result<Buffer> {
    let (size, line_words, sequences) = (index.lines.size, index.line_bits / 64, index.colouring.sequences());
    let words = (size.width() + size.height()) * line_words;
    let (mut table, mut valued) = (Buffer::zeroed(words)?, Buffer::zeroed(words)?);
    let reached: Vec<AtomicU64> = (0..words).map(|_| AtomicU64::new(0)).collect();
    let is_reached = |at: usize| reached[at / 64].load(Relaxed) >> (at % 64) & 1;
    reached[index.of_goal() / 64].store(1 << (index.of_goal() % 64), Relaxed);

    let stage = format!("building the {size} table {}", index.colouring.drawing());
    let mut unreached = Axis::BOTH.map(|axis| index.lines.along(axis).len() * sequences);
    let (mut axis, total) = (Axis::Row, unreached[0] + unreached[1]);
    for value in 1usize.. {
        let lines = index.lines.along(axis);
        let span = lines.start * line_words..lines.end * line_words;
        let newest = |at: usize| reached[at].load(Relaxed) & !valued[at];
        let frontier: usize = span.clone().map(|at| newest(at).count_ones() as usize).sum();
        if frontier == 0 {
            break;
        }
        unreached[axis as usize] -= frontier;
        control.report(Progress::new(&stage, (total - unreached[0] - unreached[1]) as u64, total as u64));
        if unreached[axis.other() as usize] < PULL_ADVANTAGE * frontier {
            // An unreached class can have no reached neighbour but in the frontier.
            let unreached = |at: usize| !reached[at].load(Relaxed);
            let found = |at: usize, bits: u64| _ = reached[at].fetch_or(bits, Relaxed);
            sweep(index, axis.other(), control, unreached, is_reached, found)?;
        } else {
            let mark = |at: usize| {
                if is_reached(at) == 0 {
                    reached[at / 64].fetch_or(1 << (at % 64), Relaxed);
                }
                0
            };
            sweep(index, axis, control, newest, mark, |_, _| {})?;
        }
        for at in span {
            let newest = reached[at].load(Relaxed) & !valued[at];
            valued[at] |= newest;
            table[at] |= if value & 2 == 0 { 0 } else { newest.to_le() };
        }
        axis = axis.other();
    }
    Ok(table)
}

/// Visits the neighbours of the classes along `axis` that `chosen` gives for each word of bits.
///
/// `found` hears of a word's classes for which some visit gave 1.
fn sweep(
    index: &Index,
    axis: Axis,
    control: &Control,
    chosen: impl Fn(usize) -> u64 + Sync,
    visit: impl Fn(usize) -> u64 + Sync,
    found: impl Fn(usize, u64) + Sync,
) -> Result<()> {
    let (line_words, sequences, runs) = (index.line_bits / 64, index.colouring.sequences(), &index.ranks.runs);
    let chunks = line_words.div_ceil(CHUNK_WORDS);
    let lines = index.lines.along(axis);
    (lines.start * chunks..lines.end * chunks).into_par_iter().try_for_each(|chunk| {
        control.check()?;
        let (line, first) = (chunk / chunks, chunk % chunks * CHUNK_WORDS);
        let turns = index.lines.off(line);
        let mut run = runs.partition_point(|run| run.first_rank <= 64 * first) - 1;
        let (mut words, mut neighbours) = ([0; 64], [0; 64]);
        for word in first..line_words.min(first + CHUNK_WORDS) {
            let at = line * line_words + word;
            let (mut left, mut count) = (chosen(at) & u64::MAX >> (64 * word + 64).saturating_sub(sequences), 0);
            let mut places = [0u8; 64];
            while left != 0 {
                let rank = 64 * word + left.trailing_zeros() as usize;
                while rank >= runs[run].first_rank + runs[run].tails.len() {
                    run += 1;
                }
                let tiles = runs[run].head | u32::from(runs[run].tails[rank - runs[run].first_rank]);
                (words[count], places[count]) = (index.lines.word(line, tiles), rank as u8 % 64);
                (left, count) = (left & (left - 1), count + 1);
            }
            let mut hits = 0;
            for turn in turns.iter().take_while(|_| count > 0) {
                for (neighbour, &word) in neighbours.iter_mut().zip(&words[..count]) {
                    *neighbour = index.of(turn, turn.apply(word));
                }
                for (&neighbour, &place) in neighbours.iter().zip(&places[..count]) {
                    hits |= visit(neighbour) << place;
                }
            }
            if hits != 0 {
                found(at, hits);
            }
        }
        Ok(())
    })
}
