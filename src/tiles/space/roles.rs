//! Which tiles name the block, the word and the bit, and which reflection halves the search.
//!
//! A tile is named by its home cell. On 4x4 with the blank last (K key, S slot, L lane):
//!
//! ```text
//! K K K S
//! K K S L
//! K S L L
//! S L L .
//! ```
//!
//! Tiles near the blank's home move most, so giving them the lanes puts most states in one word.

use super::orders::{LANE_TILES, SLOT_TILES};

/// A reflection swaps key digits in pairs, and planning tries every pair of cells, so larger boards do without.
pub(super) const MAX_REFLECTED_CELLS: usize = 64;

pub(super) struct Roles {
    /// The blank, then the other key tiles, nearest first. Tiles that the reflection swaps are adjacent.
    pub(super) key: Vec<u8>,
    pub(super) slot: Vec<u8>,
    /// The last two are the pair that parity tells apart.
    pub(super) lane: Vec<u8>,
    /// Each cell's image under a reflection that fixes the blank's home and maps each role onto itself.
    pub(super) reflection: Option<Vec<u8>>,
}

impl Roles {
    pub(super) fn new(width: usize, height: usize, home: usize, symmetry: bool) -> Self {
        let identity: Vec<u8> = (0..width * height).map(|cell| cell as u8).collect();
        let usable = |image: &Vec<u8>| {
            symmetry && image.len() <= MAX_REFLECTED_CELLS && usize::from(image[home]) == home && *image != identity
        };
        let reflected = reflections(width, height).into_iter().filter(usable).find_map(|image| {
            let roles = Self::closed_under(&image, width, home)?;
            Some(Self { reflection: Some(image), ..roles })
        });
        reflected.or_else(|| Self::closed_under(&identity, width, home)).expect("single tiles fill any group")
    }

    fn closed_under(image: &[u8], width: usize, home: usize) -> Option<Self> {
        let mut tiles: Vec<usize> = (0..image.len()).filter(|&tile| tile != home).collect();
        tiles.sort_by_key(|tile| {
            let (across, down) = ((tile % width).abs_diff(home % width), (tile / width).abs_diff(home / width));
            (across + down, across.max(down))
        });
        let orbit = |&tile: &usize| match (tile as u8).cmp(&image[tile]) {
            std::cmp::Ordering::Less => Some(vec![tile as u8, image[tile]]),
            std::cmp::Ordering::Equal => Some(vec![tile as u8]),
            std::cmp::Ordering::Greater => None,
        };
        let mut orbits: Vec<Vec<u8>> = tiles.iter().filter_map(orbit).collect();
        let twins = take(&mut orbits, 2)?;
        let lane = [take(&mut orbits, LANE_TILES - 2)?, twins].concat();
        let slot = take(&mut orbits, SLOT_TILES)?;
        Some(Self { key: [vec![home as u8], orbits.concat()].concat(), slot, lane, reflection: None })
    }
}

/// Takes the nearest whole orbits that make `count` tiles, or all if there are fewer.
fn take(orbits: &mut Vec<Vec<u8>>, count: usize) -> Option<Vec<u8>> {
    let count = count.min(orbits.iter().map(Vec::len).sum());
    let mut taken = Vec::new();
    while taken.len() < count {
        let of_size = |size| orbits.iter().position(|orbit| orbit.len() == size);
        let index = if (count - taken.len()) % 2 == 1 { of_size(1) } else { of_size(2).or(of_size(1)) }?;
        taken.extend(orbits.remove(index));
    }
    Some(taken)
}

fn reflections(width: usize, height: usize) -> Vec<Vec<u8>> {
    let image = |map: &dyn Fn(usize, usize) -> (usize, usize)| {
        let cells = (0..width * height).map(|cell| map(cell % width, cell / width));
        cells.map(|(x, y)| (y * width + x) as u8).collect::<Vec<u8>>()
    };
    let mut images = vec![image(&|x, y| (width - 1 - x, y)), image(&|x, y| (x, height - 1 - y))];
    if width == height {
        images.extend([image(&|x, y| (y, x)), image(&|x, y| (width - 1 - y, width - 1 - x))]);
    }
    images
}
