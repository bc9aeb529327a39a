use super::*;
use crate::{
    Board, Control, Size,
    runtime::{
        cpu::Level,
        store::{Buffer, Cache},
    },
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
        let mask = |letter| drawing.match_indices(letter).map(|(cell, _)| 1 << cell).sum();
        let (partition, builder) =
            ([Partition::new(('a'..='h').map(mask))], PdbBuilder::new(Cache::at(dir.path()), u64::MAX));
        let open = |entries| Plan::new(size, home, &partition, entries).open(&builder, &control).unwrap();
        let (bits, bytes) = (open(Entries::ZeroAwareBits), open(Entries::PlainBytes));
        let parts = bits.plan().parts();
        let truths: Vec<_> = parts.iter().map(|part| true_values(size, &part.labels, home)).collect();
        let tile_on = |cell: usize| if cell == home { 0 } else { cell as u32 + u32::from(cell < home) };
        let (goal, mut rng) = (Board::new(size, (0..size.cells()).map(tile_on).collect()).unwrap(), rng(3));
        for _ in 0..2000 {
            let board = Board::random(&goal, &mut rng);
            let labels: Vec<u32> = board.tiles().iter().map(|&tile| goal.cells_by_tile()[tile as usize]).collect();
            let cell_of = |&label: &u8| labels.iter().position(|&found| found == u32::from(label)).unwrap() as u8;
            let state =
                |part: &Part, blank: usize| part.labels.iter().map(cell_of).chain([blank as u8]).collect::<Vec<_>>();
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
    let dir = tempfile::tempdir().unwrap();
    let build = |level| derived(pattern, &PdbBuilder { level, ..PdbBuilder::new(Cache::at(dir.path()), u64::MAX) });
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
        cells.retain(|&cell| tiles <= ORDERED_TILES || cell < Word::NINTH_AT);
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
            for catalogue in Catalogue::defaults(size, home) {
                assert!((1..=4).contains(&catalogue.plan().views()), "{size}, {home}");
            }
        }
    }
}

#[test]
fn cost_estimates_are_close_and_not_too_low() {
    for (size, cells) in
        [(size(4, 4), 0xff), (size(4, 4), 0xfe), (size(5, 5), 0x1c63), (size(8, 2), 0x0f0e), (size(4, 4), 0x0777)]
    {
        let (pattern, _) = Pattern::canonical(size, cells, 0, Entries::ZeroAwareBits);
        let ratio = pattern.cost().file_bytes as f64 / Blocks::of(pattern).payload_bytes(pattern) as f64;
        assert!((0.99..1.15).contains(&ratio), "{pattern:?}: {ratio}");
    }
}

fn derived(pattern: Pattern, builder: &PdbBuilder) -> Buffer {
    builder.derive(pattern, &Blocks::of(pattern), &Control::default(), |payload| payload.to_buffer()).unwrap()
}

const KINDS: [(Entries, Entries); 4] = [
    (Entries::ZeroAwareBits, Entries::ZeroAwareBytes),
    (Entries::ZeroAwareBytes, Entries::ZeroAwareBytes),
    (Entries::PlainBytes, Entries::ZeroAwareBytes),
    (Entries::PlainBits, Entries::BlanklessBytes),
];

#[test]
fn a_build_gives_the_same_table_whatever_it_spills() {
    let dir = tempfile::tempdir().unwrap();
    for (entries, _) in KINDS {
        let (pattern, _) = Pattern::canonical(size(4, 3), 0b0110_0111_0010, 0, entries);
        let (cost, builder) = (pattern.cost(), PdbBuilder::new(Cache::at(dir.path()), u64::MAX));
        let whole = derived(pattern, &builder);
        for sixths in 0..6 {
            let memory = cost.least_build_bytes + (cost.build_bytes - cost.least_build_bytes) * sixths / 6;
            let spilling = PdbBuilder { memory, ..builder.clone() };
            assert!(spilling.folder(pattern).is_some());
            assert!(*derived(pattern, &spilling) == *whole, "{entries:?} in {memory} bytes");
        }
    }
    assert_eq!(dir.path().read_dir().unwrap().count(), 0, "finished builds clear their folders");
}

#[test]
fn the_checker_proves_every_kind_of_table_and_catches_a_wrong_entry() {
    let (dir, mut rng) = (tempfile::tempdir().unwrap(), rng(8));
    let builder = PdbBuilder::new(Cache::at(dir.path()), u64::MAX);
    // The last three leave half of their entries out of reach, and the first has fewer orders than a lane.
    for (size, cells) in
        [(size(6, 6), 0x42), (size(4, 3), 0x0c66), (size(3, 3), 0x1fe), (size(3, 2), 0x1e), (size(5, 2), 0x3fe)]
    {
        for (entries, in_full) in KINDS {
            let (pattern, _) = Pattern::canonical(size, cells, 0, entries);
            let [table, witness] =
                [entries, in_full].map(|entries| derived(Pattern { entries, ..pattern }, &builder).bytes().to_vec());
            let prove = |table: &[u8], witness: &[u8]| {
                optile_check::table::prove(&pattern.about(), table, witness, &|_, _| true)
            };
            let reachable: Vec<usize> = (0..witness.len()).filter(|&at| witness[at] != 255).collect();
            assert_eq!(prove(&table, &witness), Ok(Some(reachable.len() as u64)), "{pattern:?}");
            for change in [2u8, 254, 1] {
                let (at, mut wrong) = (reachable[rng.random_range(0..reachable.len())], witness.clone());
                wrong[at] = wrong[at].wrapping_add(change);
                assert!(
                    prove(if entries == in_full { &wrong } else { &table }, &wrong).is_err(),
                    "{pattern:?}: {at} by {change}"
                );

                let (orders, blocks, mut wrong) =
                    (Orders::count_for(pattern.tiles()), Blocks::of(pattern), table.clone());
                let (block, order) = (at / orders, at % orders);
                match entries.is_bits() {
                    true => wrong[order * blocks.row_bytes() + block / 8] ^= 1 << (block % 8),
                    false => wrong[at % table.len()] ^= 2,
                }
                assert!(prove(&wrong, &witness).is_err(), "{pattern:?}: {at}");
            }
        }
    }
}

#[test]
fn a_partition_file_reads_the_same_however_it_is_drawn() {
    let parse = |text: &str| Catalogue::parse("test", text).unwrap();
    let plain = parse("_aab\naabb\ncccb");
    assert_eq!(plain.partitions, [Partition::new([0b0011_0110, 0b1000_1100_1000, 0b0111_0000_0000])]);
    for text in [
        "# note\r\nVersion 1\r\n\r\nPartition:\r\n_ a a b\r\n# inside\r\na a b b\r\nc c c b  # end",
        "\u{feff}\"_\",\"A\",\"A\",\"B\"\na,a,b,b\nc,c,C,b",
        "0,1,1,2\n1,1,2,2\n3,3,3,2",
        "_aa.  _..a\naa..  ..aa\n....  ...a\n\n....\n....\nzzz.",
        "bccc\nbbaa\nbaa_",
        "_ac\naac\nabc\nbbb",
        "Version: 1\nPartition 1\n_aab/aabb/cccb",
        ",_,a,,a,b,\n,a,a,,b,b\n,c,c,,c,b,,",
    ] {
        assert_eq!(parse(text), plain, "{text}");
    }
    assert!(!parse("No-Reflection\n_a\naa").reflects);
    assert_eq!(parse("_aa\n...").partitions, [Partition::new([0b110, 1 << 3, 1 << 4, 1 << 5])]);
    for goal in [Board::blank_last(size(4, 5)), Board::snail(size(5, 5)), Board::snail(size(4, 4))] {
        let frame = Frame::new(&goal);
        for catalogue in Catalogue::defaults(frame.size(), frame.home()) {
            let drawn = parse(&catalogue.draw(&frame));
            assert_eq!(drawn, catalogue);
        }
    }
}

#[test]
fn a_faulty_partition_file_is_refused_at_its_line() {
    for (text, message) in [
        ("_aa\naa.\n\n_..\n.bb", "line 5: pattern b overlaps pattern a of line 2 in row 2, column 2"),
        ("_aa\naa", "line 2: expected a row of 3 cells, found 2"),
        ("aaa\nbbb", "line 1: draw the blank"),
        ("_aa\nbb_", "line 2: the blank is drawn on a second cell"),
        ("_aaaaa\naaaaab", "line 2: pattern a has more than the limit of 9"),
        ("_aaaaa\naaaabb\nbbbbbb", "line 2: pattern a has more than the limit of 8"),
        ("_a\n?a", "line 2: expected a letter"),
        ("version 2\n_a\naa", "line 1: the file has version 2"),
        ("_a\naa\npartition\n", "line 3: this partition has no drawing"),
        ("_a\naa\npartition\nab\nbb", "line 4: pattern a covers the blank's cell"),
        ("_,a,,b\na,,a,b", "line 2: column 2 is empty on only one"),
        ("tailored: no\n_a\naa", "line 1: this line starts with `tailored`"),
        ("", "it draws no partition"),
    ] {
        let fault = Catalogue::parse("test", text).unwrap_err().to_string();
        assert!(fault.contains(message), "{fault}");
    }
}

#[test]
fn only_patterns_that_cover_each_tile_once_make_a_plan() {
    let is_accepted = |masks: &[u64]| {
        let partitions = [Partition::new(masks.iter().copied())];
        std::panic::catch_unwind(|| Plan::new(size(3, 2), 0, &partitions, Entries::ZeroAwareBits)).is_ok()
    };
    assert!(is_accepted(&[0b00_0110, 0b11_1000]));
    let thrice = [0b00_0110, 0b01_1010, 0b10_0010];
    let blank_twice = [0b00_0111, 0b11_1001];
    let off_the_board_twice = [0b100_0110, 0b111_1000];
    for masks in [&thrice[..], &blank_twice, &off_the_board_twice, &[0b00_1110, 0b11_1000], &[0b00_0110, 0b01_1000]] {
        assert!(!is_accepted(masks), "{masks:?}");
    }
}
