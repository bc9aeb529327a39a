//! Shortens a move sequence by rules that hold on any board.

use crate::Move;

/// Drops each move that the next undoes, and goes the short way round a 2x2 square, whose cycle has twelve moves.
pub(super) fn shortened(mut moves: Vec<Move>) -> Vec<Move> {
    // The result grows at the front of the same vector, and replacements go back in front of what is unread.
    let (mut kept, mut next) = (0, 0);
    while let Some(&step) = moves.get(next) {
        next += 1;
        if kept > 0 && moves[kept - 1] == step.opposite() {
            kept -= 1;
            continue;
        }
        moves[kept] = step;
        kept += 1;
        if let Some(&turns) = moves[..kept].last_chunk::<7>()
            && turns.windows(3).all(|three| three[2] == three[0].opposite())
        {
            (kept, next) = (kept - 7, next - 5);
            moves[next..next + 5].copy_from_slice(&[3, 2, 1, 0, 3].map(|turn| turns[turn].opposite()));
        }
    }
    moves.truncate(kept);
    moves
}
