//! `optile bfs` against published counts, and its output forms.

use crate::common::{feed, optile, reference, rows, run};
use serde_json::{Value, json};

fn bfs(args: &str) -> Value {
    run(&["bfs", "--json", "--quiet"].into_iter().chain(args.split(' ')).collect::<Vec<_>>()).exits(0).json()
}

fn published(name: &str) -> Vec<u64> {
    rows(&reference(&format!("layers/{name}.txt"))).iter().map(|row| row[1].parse().unwrap()).collect()
}

/// Each published table for up to 12 cells, and the arguments that give it.
fn small_tables() -> Vec<(String, String)> {
    let mut tables = vec![
        ("3x3-centre".into(), "--size 3x3 --goal snail".into()),
        ("3x3-side".into(), "--size 3x3 --goal 1,0,2/3,4,5/6,7,8".into()),
        ("hanoi-4-pegs-10-discs".into(), "--pegs 4 --discs 10".into()),
    ];
    for size in ["2x2", "3x2", "4x2", "3x3", "5x2", "4x3", "6x2"] {
        tables.push((size.into(), format!("--size {size}")));
        tables.push((format!("{size}-multi-tile"), format!("--size {size} --metric mtm")));
    }
    tables
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_every_table_up_to_12_cells_matches_in_memory() {
    for (name, args) in small_tables() {
        let layers = published(&name);
        let found = bfs(&format!("{args} --memory 1G"));
        assert_eq!((&found["layers"], &found["complete"]), (&json!(layers), &json!(true)), "{name}");
        assert_eq!(found["bytes_written"], 0, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_every_table_up_to_12_cells_matches_on_disk_within_64m() {
    for (name, args) in small_tables() {
        let layers = published(&name);
        // Only 12 cells outgrow 64M by themselves.
        let force = if layers.iter().sum::<u64>() < 200_000_000 { " --on-disk" } else { "" };
        let found = bfs(&format!("{args} --memory 64M{force}"));
        assert_eq!((&found["layers"], &found["complete"]), (&json!(layers), &json!(true)), "{name}");
        assert!(found["bytes_written"].as_u64().unwrap() > 0, "{name}");
        assert!(found["peak_memory"].as_u64().unwrap() <= 64 << 20, "{name}: {}", found["peak_memory"]);
    }
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_first_layers_of_larger_puzzles_match() {
    for (name, args, depth) in [
        ("4x4", "--size 4x4", 21),
        ("4x4-side", "--size 4x4 --goal 1,0,2,3/4,5,6,7/8,9,10,11/12,13,14,15", 19),
        ("4x4-centre", "--size 4x4 --goal snail", 19),
        ("4x4-multi-tile", "--size 4x4 --metric mtm", 12),
        ("5x3", "--size 3x5", 24),
        ("5x3-multi-tile", "--size 5x3 --metric mtm", 13),
        ("7x2", "--size 7x2", 34),
        ("7x2-multi-tile", "--size 2x7 --metric mtm", 16),
        ("8x2", "--size 8x2 --goal first", 30),
        ("8x2-multi-tile", "--size 8x2 --metric mtm", 14),
        ("5x5-first", "--size 5x5", 17),
        ("6x6-first", "--size 6x6", 15),
        ("hanoi-4-pegs-17-discs-first", "--pegs 4 --discs 17", 120),
        ("hanoi-4-pegs-18-to-24-discs-first", "--pegs 4 --discs 24", 114),
    ] {
        let layers = published(name);
        let found = bfs(&format!("{args} --max-depth {depth}"));
        assert_eq!((&found["layers"], &found["complete"]), (&json!(layers[..=depth]), &json!(false)), "{name}");
    }
}

#[test]
#[ignore = "takes minutes, and 20 GB of disk"]
fn all_of_7x2_and_4x4_to_depth_35_match_within_2g() {
    for (size, depth) in [("7x2", 108), ("4x4", 35)] {
        let layers = published(size);
        let found = bfs(&format!("--size {size} --max-depth {depth} --memory 2G"));
        assert_eq!(found["layers"], json!(layers[..=depth]));
        assert!(found["peak_memory"].as_u64().unwrap() <= 2 << 30);
    }
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_deepest_boards_are_the_published_ones() {
    let path = reference("antipodes-small.txt");
    for size in ["3x2", "4x2", "3x3", "5x2"] {
        let listed = rows(&path).into_iter().filter(|row| format!("{}x{}", row[1], row[2]) == size);
        let mut boards: Vec<Vec<u32>> =
            listed.map(|row| row[4..].iter().map(|t| t.parse().unwrap()).collect()).collect();
        boards.sort();
        assert_eq!(bfs(&format!("--size {size}"))["deepest"], json!(boards));
    }
}

fn check_four_peg_radii(discs: std::ops::RangeInclusive<u32>) {
    let path = reference("hanoi.txt");
    let rows = rows(&path);
    for discs in discs {
        let row = rows.iter().find(|row| row[..3] == ["radius", "4", &discs.to_string()]).unwrap();
        assert_eq!(bfs(&format!("--pegs 4 --discs {discs}"))["radius"].to_string(), row[3]);
    }
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_four_peg_radii_match_up_to_17_discs() {
    check_four_peg_radii(1..=17);
}

#[test]
#[ignore = "takes minutes"]
fn four_peg_radii_match_up_to_20_discs() {
    check_four_peg_radii(18..=20);
}

/// Korf, "Best-first frontier search with delayed duplicate detection", AAAI 2004: the tower takes 129 moves.
#[test]
fn fifteen_discs_reach_past_the_tower() {
    let found = bfs("--pegs 4 --discs 15");
    assert_eq!((&found["radius"], &found["total"]), (&json!(130), &json!(1u64 << 30)));
}

#[test]
fn threads_instruction_sets_and_symmetry_change_nothing() {
    for args in ["--size 5x2 --metric mtm", "--size 4x4 --max-depth 20", "--pegs 5 --discs 10"] {
        let expected = bfs(&format!("{args} --threads 1 --deepest 10000"));
        for (cpu, more) in [("portable", "--threads=3"), ("avx2", "--threads=16"), ("", "--no-symmetry")] {
            let mut command = optile();
            command.env("OPTILE_CPU", cpu).args(["bfs", "--json", "--deepest=10000", more]).args(args.split(' '));
            let found = feed(&mut command, b"").exits(0).json();
            assert_eq!(
                (&found["layers"], &found["deepest"]),
                (&expected["layers"], &expected["deepest"]),
                "{args} {more}"
            );
        }
    }
}

#[test]
fn memory_stays_within_the_limit_on_sparse_layers_and_many_threads() {
    for args in ["--size 6x6 --max-depth 18", "--size 4x4 --max-depth 25", "--pegs 6 --discs 12"] {
        let found = bfs(&format!("{args} --memory 24M --threads 8"));
        assert!(found["bytes_written"].as_u64().unwrap() > 0, "{args}");
        assert!(found["peak_memory"].as_u64().unwrap() <= 24 << 20, "{args}: {}", found["peak_memory"]);
    }
}

#[test]
fn text_csv_json_and_the_plot_tell_the_same() {
    let dir = tempfile::tempdir().unwrap();
    let [csv, json, svg] = ["a.csv", "a.json", "a.SVG"].map(|name| dir.path().join(name).display().to_string());
    run(&["bfs", "--size", "3x3", "--out", &csv, "--out", &json, "--out", &svg])
        .exits(0)
        .says("3x3, single-tile moves, goal 1 2 3/4 5 6/7 8 0")
        .says("complete: 181440 positions")
        .says("radius: 31\nwidest layer: 24047 at depth 24\ndeepest positions: 2\n  6 4 7/8 5 0/3 2 1\n  8 6 7/2 5 4/3 0 1\n");
    let read = |path| std::fs::read_to_string(path).unwrap();
    assert_eq!(read(&csv), run(&["bfs", "--size", "3x3", "--csv"]).exits(0).stdout);
    assert!(read(&csv).starts_with("depth,count\n0,1\n1,2\n") && read(&csv).ends_with("\n31,2\n"));
    assert_eq!(serde_json::from_str::<Value>(&read(&json)).unwrap()["layers"][24], 24047);
    assert_eq!(read(&svg).matches("<circle").count(), 32);
    run(&["bfs", "--discs", "12", "--out", &svg]).exits(0);
    assert!(read(&svg).matches("<circle").count() <= 2048);
    run(&["bfs", "--discs", "2", "--deepest", "1"]).exits(0).says("deepest positions: 4 (1 listed)\n  [[");
    run(&["bfs", "--size", "3x3", "--max-depth", "30"]).exits(0).says("not complete: 181438 positions to depth 30");
    run(&["bfs", "--size", "3x3", "--max-depth", "31"]).exits(0).says("deepest positions: 2");
}

#[test]
fn the_estimate_is_near_the_disk_really_used() {
    let estimate = bfs("--size 4x4 --max-depth 26 --estimate")["bytes"].as_f64().unwrap();
    let used = bfs("--size 4x4 --max-depth 26 --memory 32M")["peak_disk"].as_f64().unwrap();
    assert!((0.5..2.0).contains(&(estimate / used)), "{estimate} against {used}");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    for (args, cause) in [
        ("--max-depth 3", "--size"),
        ("--size 3x3 --discs 3", "cannot be used with"),
        ("--size 3x3 --pegs 4", "cannot be used with"),
        ("--discs 3 --metric mtm", "cannot be used with"),
        ("--discs 3 --goal first", "cannot be used with"),
        ("--pegs 2 --discs 3", "3 to 16 pegs, not 2"),
        ("--pegs 4 --discs 65", "at most 64 discs"),
        ("--size 4000x4000", "up to 256 cells"),
        ("--size 3x3 --memory 1M", "at least 24M"),
        ("--size 3x3 --memory 24M --threads 400", "M; lower --threads"),
        ("--size 3x3 --out a.png", ".csv, .json, .txt or .svg"),
        ("--size 5x5 --out no/such/folder/a.csv", "no/such/folder/a.csv"),
        ("--size 3x3 --shard 0/2", "--work-dir"),
        ("--size 7x7 --estimate", "--max-depth"),
    ] {
        run(&["bfs"].into_iter().chain(args.split(' ')).collect::<Vec<_>>()).exits(2).says(cause);
    }
}
