//! Moves, and the ways to count them.

/// One step of the **blank**. Up is toward the first printed row.
///
/// The variants are in the order in which searches try them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// The blank goes up, so a tile slides down.
    Up,
    /// The blank goes left, so a tile slides right.
    Left,
    /// The blank goes right, so a tile slides left.
    Right,
    /// The blank goes down, so a tile slides up.
    Down,
}

impl Move {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The move that undoes this one. It is also the direction in which the tile slides.
    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// One of `u`, `l`, `r` and `d`.
    pub fn letter(self) -> char {
        ['u', 'l', 'r', 'd'][self as usize]
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|step| step.letter() == letter.to_ascii_lowercase())
    }
}

/// What counts as one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Metric {
    /// One tile slides one cell.
    #[default]
    SingleTile,
    /// Any number of tiles of one row or column slide one cell.
    MultiTile,
}

impl Metric {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SingleTile => "stm",
            Self::MultiTile => "mtm",
        }
    }

    /// The steps of each move.
    pub(crate) fn split(self, steps: &[Move]) -> impl Iterator<Item = &[Move]> {
        steps.chunk_by(move |a, b| self == Self::MultiTile && a == b)
    }

    /// The number of moves that these steps make.
    pub(crate) fn length(self, steps: &[Move]) -> usize {
        self.split(steps).count()
    }

    /// The least by which the lengths of two solutions of a board can differ.
    pub(crate) fn stride(self) -> u32 {
        if self == Self::SingleTile { 2 } else { 1 }
    }
}
