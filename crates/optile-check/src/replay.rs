//! Plays moves on a board, one at a time.

/// One move, named in either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The blank goes `u`, `d`, `l` or `r`.
    Blank(char),
    /// This tile slides into the blank.
    Tile(u32),
}

/// Plays the steps on `tiles`, whose blank is 0, and gives the blank's letter for each.
///
/// The error names the first illegal step and says why.
pub fn play(tiles: &mut [u32], width: usize, steps: &[Step]) -> Result<String, String> {
    let mut blank = tiles.iter().position(|&tile| tile == 0).ok_or("the board has no blank")?;
    let mut letters = String::with_capacity(steps.len());
    for (done, &step) in steps.iter().enumerate() {
        let (row, column) = (blank / width, blank % width);
        let neighbours = [
            ('u', (row > 0).then(|| blank - width)),
            ('d', (blank + width < tiles.len()).then_some(blank + width)),
            ('l', (column > 0).then(|| blank - 1)),
            ('r', (column + 1 < width).then_some(blank + 1)),
        ];
        let mut open = neighbours.into_iter().filter_map(|(letter, cell)| Some((letter, cell?)));
        let Some((letter, cell)) =
            open.find(|&(letter, cell)| step == Step::Blank(letter) || step == Step::Tile(tiles[cell]))
        else {
            let place = format!("row {}, column {}", row + 1, column + 1);
            let why = match step {
                Step::Blank(_) => format!("it would take the blank off the board from {place}"),
                Step::Tile(tile) => format!("tile {tile} is not next to the blank at {place}"),
            };
            return Err(format!("move {} is illegal: {why}", done + 1));
        };
        tiles.swap(blank, cell);
        blank = cell;
        letters.push(letter);
    }
    Ok(letters)
}

/// Whether the steps turn `start` into `goal`. Gives the blank's letters, or what went wrong.
pub fn solves(start: &[u32], goal: &[u32], width: usize, steps: &[Step]) -> Result<String, String> {
    let mut tiles = start.to_vec();
    let letters = play(&mut tiles, width, steps)?;
    match tiles.iter().zip(goal).filter(|&(&tile, &wanted)| tile != wanted && tile != 0).count() {
        0 if tiles == goal => Ok(letters),
        misplaced => {
            Err(format!("all {} moves are legal, but they leave {misplaced} of the tiles out of place", steps.len()))
        }
    }
}
