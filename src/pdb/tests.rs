use super::*;
use crate::{
    Board, Control, Size,
    cpu::Level,
    store::Cache,
    tiles::{
        Frame,
        tests::{rng, size},
    },
};
use rand::{RngExt, seq::SliceRandom};
use std::collections::{HashMap, VecDeque};

/// For the cells of a pattern's tiles and then of the blank, the fewest moves of those tiles: a plain 0-1 search.
fn true_values(size: Size, tiles: &[u8], home: usize) -> HashMap<Vec<u8>, u32> {
    let (mut values, mut queue) = (HashMap::new(), VecDeque::from([([tiles, &[home as u8]].concat(), 0)]));
    while let Some((cells, value)) = queue.pop_front() {
        if values.contains_key(&cells) {
            continue;
        }
        for next in size.neighbours(cells[tiles.len()].into()) {
            let mut after = cells.clone();
            if let Some(tile) = cells.iter().position(|&cell| cell == next as u8) {
                after.swap(tile, tiles.len());
                queue.push_back((after, value + 1));
            } else {
                after[tiles.len()] = next as u8;
                queue.push_front((after, value));
            }
        }
        values.insert(cells, value);
    }
    values
}

#[test]
fn tables_hold_the_values_of_a_plain_search() {
    let (dir, control) = (tempfile::tempdir().unwrap(), Control::default());
    for (drawing, width) in
        [("_aaaaaaaa", 3), ("aaaa_aaab", 3), ("a_abaaabba", 5), ("_abbaabbcacc", 4), ("aabb_cddccddeeffghgh", 5)]
    {
        let (size, home) = (size(width, drawing.len() / width), drawing.find('_').unwrap());
        let partition = [Partition::new(drawing.bytes().map(usize::from), home)];
        let open = |entries| Plan::new(size, home, &partition, entries).open(&Cache::at(dir.path()), &control).unwrap();
        let (bits, bytes) = (open(Entries::ZeroAwareBits), open(Entries::PlainBytes));
        let parts = bits.plan().parts();
        let truths: Vec<_> = parts.iter().map(|part| true_values(size, &part.labels, home)).collect();
        let tile_on = |cell: usize| if cell == home { 0 } else { cell as u32 + u32::from(cell < home) };
        let (goal, mut rng) = (Board::new(size, (0..size.cells()).map(tile_on).collect()).unwrap(), rng(3));
        for _ in 0..2000 {
            let board = Board::random(&goal, &mut rng);
            let labels: Vec<u32> = board.tiles().iter().map(|&tile| goal.cells_by_tile()[tile as usize]).collect();
            let cell_of = |&label: &u8| labels.iter().position(|&found| found == u32::from(label)).unwrap() as u8;
            let state = |part: &set::Part, blank: usize| {
                part.labels.iter().map(cell_of).chain([blank as u8]).collect::<Vec<_>>()
            };
            let expected: Vec<u32> =
                parts.iter().zip(&truths).map(|(part, truth)| truth[&state(part, board.blank())]).collect();
            assert_eq!(bits.values(&labels).unwrap(), expected, "{drawing}: {board}");
            for ((part, word), truth) in bytes.plan().parts().iter().zip(bytes.words(&labels)).zip(&truths) {
                let least = (0..size.cells()).filter_map(|blank| truth.get(&state(part, blank))).min();
                assert_eq!(Some(&bytes.table(part).plain_value(word).into()), least, "{drawing}: {board}");
            }
        }
    }
}

#[test]
fn every_instruction_set_builds_the_same_table() {
    let (pattern, _) = Pattern::canonical(size(4, 3), 0b0110_0111_0110, 0, Entries::ZeroAwareBits);
    let blocks = Blocks::new(pattern.size, pattern.tiles());
    let build = |level| build::build(pattern, &blocks, level, &Control::default()).unwrap();
    let portable = build(Level::Portable);
    assert!(portable.iter().any(|&word| word != 0));
    assert!(Level::supported().all(|level| *build(level) == *portable));
}

#[test]
fn a_moved_word_equals_one_made_afresh() {
    let mut rng = rng(4);
    for _ in 0..20_000 {
        let mut cells: Vec<u8> = (0..MAX_CELLS as u8).collect();
        cells.shuffle(&mut rng);
        let tiles = rng.random_range(1..=MAX_TILES);
        let (mover, before) = (rng.random_range(0..tiles), Word::new(&cells[..tiles]));
        cells.swap(mover, tiles);
        assert_eq!(before.with_value(3).moved(cells[tiles], cells[mover]), Word::new(&cells[..tiles]));
    }
}

#[test]
fn default_partitions_cover_every_board_and_goal() {
    for (width, height) in (2..=18).flat_map(|width| (2..=width).map(move |height| (width, height))) {
        let size = size(width, height);
        for blank in (0..size.cells()).filter(|_| size.cells() <= MAX_CELLS) {
            let mut tiles: Vec<u32> = (0..size.cells() as u32).collect();
            tiles.swap(0, blank);
            let home = Frame::new(&Board::new(size, tiles).unwrap()).home();
            for count in (4..=MAX_TILES).map(|tiles| (size.cells() - 1).div_ceil(tiles)) {
                let plan = Plan::new(
                    size,
                    home,
                    &Partition::defaults(size, home, count, Entries::PlainBytes),
                    Entries::PlainBytes,
                );
                assert!((1..=2).contains(&plan.views()) && plan.parts().len() <= 18, "{size}, {home}, {count}");
            }
        }
    }
}

#[test]
fn cost_estimates_are_close_and_not_too_low() {
    for (size, cells) in [(size(4, 4), 0xff), (size(4, 4), 0xfe), (size(5, 5), 0x1c63), (size(8, 2), 0x0f0e)] {
        let (pattern, _) = Pattern::canonical(size, cells, 0, Entries::ZeroAwareBits);
        let ratio = pattern.cost().file_bytes as f64
            / build::payload_bytes(pattern, &Blocks::new(size, pattern.tiles())) as f64;
        assert!((0.99..1.15).contains(&ratio), "{pattern:?}: {ratio}");
    }
}
