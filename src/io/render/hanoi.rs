//! Pictures of the Tower of Hanoi.

use super::player::{Point, Scene, Step, rainbow};
use crate::hanoi::{Move, Position, peg_name};

const DISC_HEIGHT: usize = 20;
const NARROWEST_DISC: usize = 36;
const GAP: usize = 16;
const BASE_HEIGHT: usize = 28;
/// Wider text than this has numbers without discs around them.
const TERMINAL_COLUMNS: usize = 100;

pub(crate) fn label(step: Move) -> String {
    format!("disc {} {step}", step.disc)
}

/// The pegs side by side, as text.
pub(crate) fn text(position: &Position) -> String {
    let (stacks, discs) = (position.stacks(), position.discs());
    let digits = discs.to_string().len();
    let arm = |disc: usize| if (2 * discs + digits + 2) * stacks.len() <= TERMINAL_COLUMNS { disc } else { 0 };
    let width = 2 * arm(discs) + digits;
    let row = |cells: Vec<String>| cells.join("  ").trim_end().to_owned() + "\n";
    let cell = |disc: Option<&u32>| match disc.map(|&disc| (disc, arm(disc as usize))) {
        Some((disc, 0)) => format!("{disc:>width$}"),
        Some((disc, arm)) => format!("{:^width$}", format!("{0}{disc:=>digits$}{0}", "=".repeat(arm))),
        None => format!("{:^width$}", format!("{:>digits$}", '|')),
    };
    let levels = (0..=stacks.iter().map(Vec::len).max().unwrap_or(0)).rev();
    let pegs: String = levels.map(|level| row(stacks.iter().map(|stack| cell(stack.get(level))).collect())).collect();
    let base = |peg| format!("{:-^width$}", format!("{:->digits$}", peg_name(peg)));
    pegs + &row((0..stacks.len() as u8).map(base).collect())
}

/// `moves` are legal.
pub(crate) fn scene(start: &Position, moves: &[Move], title: String) -> Scene {
    let (pegs, discs) = (start.pegs(), start.discs());
    let disc_width = |disc: usize| NARROWEST_DISC + 2 * (disc - 1) * (64 / discs.max(1)).clamp(4, 12);
    let pitch = disc_width(discs.max(1)) + GAP;
    let centre = |peg: usize| GAP / 2 + pitch / 2 + peg * pitch;
    // Above the pegs there is room for a disc in flight.
    let (peg_top, floor) = (2 * DISC_HEIGHT, (discs + 3) * DISC_HEIGHT);
    let (width, height) = (pegs * pitch + GAP, floor + BASE_HEIGHT);
    let place = |peg: usize, level: usize| -> Point { (centre(peg), floor - level * DISC_HEIGHT) };

    let mut backdrop = format!(
        "<rect width=\"{width}\" height=\"{height}\" fill=\"#f3f4f7\"/>\
         <rect y=\"{floor}\" width=\"{width}\" height=\"{BASE_HEIGHT}\" fill=\"#39414f\"/>"
    );
    for peg in 0..pegs {
        let (x, length, name) = (centre(peg), floor - peg_top, peg_name(peg as u8));
        backdrop += &format!(
            "<path d=\"M{x} {peg_top}v{length}\" stroke=\"#39414f\" stroke-width=\"6\"/>\
             <text x=\"{x}\" y=\"{}\" font-size=\"15\" fill=\"#fff\">{name}</text>",
            floor + 19
        );
    }
    let mut heights = vec![0; pegs];
    let piece = |(index, &peg): (usize, &u8)| {
        let (peg, width, colour) = (usize::from(peg), disc_width(index + 1), rainbow(index, discs));
        heights[peg] += 1;
        let shape = format!(
            "<rect x=\"-{}\" width=\"{width}\" height=\"{DISC_HEIGHT}\" rx=\"8\" fill=\"{colour}\" stroke=\"#39414f\"/>\
             <text y=\"14\" font-size=\"12\">{}</text>",
            width / 2,
            index + 1
        );
        (shape, place(peg, heights[peg]))
    };
    let mut pieces: Vec<_> = start.peg_of().iter().enumerate().rev().map(piece).collect();
    pieces.reverse();
    let step = |&step: &Move| {
        let (from, to) = (usize::from(step.from), usize::from(step.to));
        heights[from] -= 1;
        heights[to] += 1;
        Step { piece: step.disc as usize - 1, to: place(to, heights[to]), label: label(step) }
    };
    let steps = moves.iter().map(step).collect();
    Scene { title, size: (width, height), backdrop, pieces, steps, lift: Some(DISC_HEIGHT / 2) }
}
