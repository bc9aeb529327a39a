//! Pictures of the Tower of Hanoi.

use super::player::{DARK, Point, Scene, Step, rainbow};
use crate::{
    hanoi::{Move, Position, peg_name},
    io::tokens::counted,
};
use svg::node::element::{Group, Line, Rectangle, Text};

const DISC_HEIGHT: usize = 20;
const NARROWEST_DISC: usize = 36;
const GAP: usize = 16;
const BASE_HEIGHT: usize = 28;
/// Wider text than this has numbers without discs around them.
const TERMINAL_COLUMNS: usize = 100;

fn label(step: Move) -> String {
    format!("disc {} {step}", step.disc)
}

/// Plays a legal move, and gives words for it.
pub(super) fn play(position: &mut Position, step: Move) -> String {
    position.apply(step);
    label(step)
}

/// Plays a move if it is legal, and says whether it is.
pub(super) fn play_if_legal(position: &mut Position, step: Move) -> bool {
    // The smallest disc on either peg must be the one that moves.
    let top = position.peg_of().iter().position(|&peg| peg == step.from || peg == step.to);
    let is_legal = top.is_some_and(|top| top + 1 == step.disc as usize && position.peg_of()[top] == step.from)
        && step.to != step.from
        && usize::from(step.to) < position.pegs();
    if is_legal {
        position.apply(step);
    }
    is_legal
}

/// The pegs side by side, as text.
pub(super) fn text(position: &Position) -> String {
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
pub(super) fn scene(start: &Position, moves: &[Move]) -> Scene {
    let (pegs, discs) = (start.pegs(), start.discs());
    let disc_width = |disc: usize| NARROWEST_DISC + 2 * (disc - 1) * (64 / discs.max(1)).clamp(4, 12);
    let pitch = disc_width(discs.max(1)) + GAP;
    let centre = |peg: usize| GAP / 2 + pitch / 2 + peg * pitch;
    // Above the pegs there is room for a disc in flight.
    let (peg_top, floor) = (2 * DISC_HEIGHT, (discs + 3) * DISC_HEIGHT);
    let (width, height) = (pegs * pitch + GAP, floor + BASE_HEIGHT);
    let place = |peg: usize, level: usize| -> Point { (centre(peg), floor - level * DISC_HEIGHT) };

    let band = |top: usize, height: usize| Rectangle::new().set("y", top).set("width", width).set("height", height);
    let ground =
        Group::new().add(band(0, height).set("fill", "#f3f4f7")).add(band(floor, BASE_HEIGHT).set("fill", DARK));
    let backdrop = (0..pegs).fold(ground, |backdrop, peg| {
        let rod = Line::new().set("x1", centre(peg)).set("x2", centre(peg)).set("y1", peg_top).set("y2", floor);
        let name = Text::new(peg_name(peg as u8)).set("x", centre(peg)).set("y", floor + 19).set("font-size", 15);
        backdrop.add(rod.set("stroke", DARK).set("stroke-width", 6)).add(name.set("fill", "#fff"))
    });
    let mut heights = vec![0; pegs];
    let piece = |(index, &peg): (usize, &u8)| {
        let (peg, width, colour) = (usize::from(peg), disc_width(index + 1), rainbow(index, discs));
        heights[peg] += 1;
        let face = Rectangle::new().set("x", -(width as i64) / 2).set("width", width).set("height", DISC_HEIGHT);
        let number = Text::new((index + 1).to_string()).set("y", 14).set("font-size", 12);
        (format!("{}{number}", face.set("rx", 8).set("fill", colour).set("stroke", DARK)), place(peg, heights[peg]))
    };
    let mut pieces: Vec<_> = start.peg_of().iter().enumerate().rev().map(piece).collect();
    pieces.reverse();
    let step = |&step: &Move| {
        let (from, to) = (usize::from(step.from), usize::from(step.to));
        heights[from] -= 1;
        heights[to] += 1;
        Step(
            step.disc as usize - 1,
            place(to, heights[to]),
            label(step),
            [step.from, step.to].map(peg_name).iter().collect(),
        )
    };
    let steps = moves.iter().map(step).collect();
    let (title, backdrop) =
        (format!("Tower of Hanoi, {} on {pegs} pegs", counted(discs, "disc")), backdrop.to_string());
    Scene { title, size: (width, height), backdrop, pieces, steps, lift: Some(DISC_HEIGHT / 2), review: None }
}
