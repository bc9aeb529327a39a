//! `optile hanoi`, as users run it.

use crate::common::{feed, optile, reference, rows, run};
use optile::hanoi::{Position, Solution};
use serde_json::{Value, json};
use std::{io::Read, process::Stdio};

fn hanoi(args: &str) -> crate::common::Ran {
    run(&["hanoi"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

fn answer(args: &str) -> Value {
    hanoi(&format!("{args} --json")).exits(0).json()
}

fn tower(pegs: usize, discs: usize) -> Solution {
    let on = |peg| Position::tower(pegs, discs, peg).unwrap();
    Solution::between(&on(0), &on(pegs as u8 - 1)).unwrap()
}

#[test]
fn standard_output_holds_the_moves_alone() {
    assert_eq!(hanoi("--discs 2").exits(0).says("3 moves (optimal)").stdout, "A->B\nA->C\nB->C\n");
    assert_eq!(hanoi("--discs 0").exits(0).stdout, "");
    assert_eq!(hanoi("--discs 1 --to B --style numbers").stdout, "0 1\n");
    assert_eq!(hanoi("--discs 1 --hamiltonian --style letters").stdout, "A B\nB C\n");
    assert_eq!(hanoi("--discs 2 --move 2 --style sentence").stdout, "Move disk 2 from rod A to rod C\n");
}

#[test]
fn the_stream_and_its_ranges_agree_with_the_move_by_move_generator() {
    for (pegs, discs) in [(3, 17), (4, 90), (7, 1200)] {
        let lines: Vec<_> = tower(pegs, discs).moves().map(|step| format!("{step}\n")).collect();
        assert!(lines.len() > 40_000);
        assert!(hanoi(&format!("--pegs {pegs} --discs {discs}")).stdout == lines.concat());
        assert!(
            hanoi(&format!("--pegs {pegs} --discs {discs} --range 777..40000")).stdout == lines[776..40_000].concat()
        );
    }
}

#[test]
fn sixty_four_discs() {
    hanoi("--discs 64 --count").exits(0).says("18446744073709551615 moves").says("585 billion years");
    assert_eq!(answer("--discs 64")["length"], "18446744073709551615");
    assert_eq!(hanoi("--discs 64").exits(2).says("--range").stdout, "");
    assert_eq!(hanoi("--discs 64 --range 18446744073709551614..").stdout, "A->C\nB->C\n");
    let half_way = answer("--discs 64 --position 9223372036854775808");
    assert_eq!(half_way["position"], json!([[], (1..64).rev().collect::<Vec<_>>(), [64]]));
}

#[test]
fn a_count_needs_no_position() {
    // 2^200000 has 60,206 digits and ends in 6, so one less ends in 5.
    let length = answer("--discs 200000 --count")["length"].as_str().unwrap().to_owned();
    assert_eq!((length.len(), length.chars().last()), (60_206, Some('5')));
}

#[test]
fn an_endless_stream_ends_quietly_with_its_reader() {
    let mut command = optile();
    command.args(["hanoi", "--discs", "1000", "--range", "1.."]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut head = [0; 10];
    child.stdout.take().unwrap().read_exact(&mut head).unwrap();
    assert_eq!(&head, b"A->B\nA->C\n");
    assert_eq!(child.wait_with_output().unwrap().stderr, b"");
    hanoi("--discs 1000 --range 1.. --out /dev/null --time-limit 100ms").exits(3);
}

#[test]
fn proven_means_a_theorem_or_a_search() {
    for (args, length, proof) in [
        ("--pegs 4 --discs 15", "129", json!("bousch-2014")),
        ("--pegs 4 --discs 16 --search", "161", json!("search")),
        ("--pegs 5 --discs 10", "31", json!("search")),
        ("--pegs 5 --discs 14", "63", Value::Null),
        ("--pegs 5 --discs 14 --search", "63", json!("search")),
        ("--pegs 26 --discs 25", "49", json!("counting")),
        ("--pegs 26 --discs 26", "53", Value::Null),
        ("--discs 3 --hamiltonian", "26", Value::Null),
    ] {
        let found = answer(&format!("{args} --count"));
        assert_eq!(
            (&found["length"], &found["proven"], &found["proof"]),
            (&json!(length), &json!(!proof.is_null()), &proof)
        );
    }
    assert_eq!(hanoi("--pegs 6 --discs 22 --search --memory 64M --time-limit 200ms").exits(3).stdout, "");
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_counts_match_the_published_ones() {
    let path = reference("hanoi.txt");
    let counts: Vec<_> = rows(&path).into_iter().filter(|row| row[0] == "frame-stewart").collect();
    assert!(counts.len() > 100);
    for row in counts {
        assert_eq!(tower(row[1].parse().unwrap(), row[2].parse().unwrap()).length().to_string(), row[3]);
    }
}

#[test]
fn a_search_gives_the_same_moves_whatever_the_threads_and_the_cache() {
    let cache = tempfile::tempdir().unwrap();
    let (from, to) = ("[[13,8,2],[12,11,5,1],[10,7,4],[9,6,3]]", "[[12,6,5],[9,3],[13,10,8,1],[11,7,4,2]]");
    let search = |threads| {
        let args = ["hanoi", "--from", from, "--to", to, "--threads", threads];
        feed(optile().env("OPTILE_CACHE_DIR", cache.path()).args(args), b"").exits(0).says("proved by search")
    };
    let first = search("1").stdout;
    assert_eq!(search("3").stdout, first);
    let files = std::fs::read_dir(cache.path()).unwrap().map(|entry| entry.unwrap().path());
    let table = files.into_iter().find(|path| path.extension().unwrap() == "table").unwrap();
    let mut bytes = std::fs::read(&table).unwrap();
    bytes[500_000] ^= 64;
    std::fs::write(&table, bytes).unwrap();
    assert_eq!(search("3").says("rebuilding").stdout, first);
    assert_eq!(hanoi(&format!("--from {to} --to {from}")).stdout.lines().count(), first.lines().count());
}

#[test]
fn the_search_for_a_tower_resumes_and_shards() {
    let dir = tempfile::tempdir().unwrap();
    let search = |folder: &str, args: &str| {
        let args = "hanoi --pegs 5 --count --search --json".split(' ').chain(args.split(' '));
        feed(optile().args(args).arg("--work-dir").arg(dir.path().join(folder)), b"")
    };
    let job = |command, folder: &str| feed(optile().args(["job", command, "--json"]).arg(dir.path().join(folder)), b"");
    let expected = answer("--pegs 5 --discs 18 --count --search");
    assert_eq!((&expected["length"], &expected["proof"]), (&json!("95"), &json!("search")));

    // Each run gets longer than the last, until one finishes. The first ones stop before they have made the folder.
    let runs = (1..).map(|turn| search("one", &format!("--discs 18 --time-limit {}ms", 5 * turn * turn)));
    let mut stops = 0;
    for ran in runs.take_while(|ran| ran.code != 0) {
        assert_eq!(ran.exits(3).stdout, "");
        if dir.path().join("one/job.json").exists() {
            assert_eq!(job("merge", "one").exits(3).json()["proven"], false);
            stops += 1;
        }
    }
    assert!(stops > 0);
    search("one", "--discs 17").exits(2).says("different job");
    assert_eq!(search("one", "--discs 18").exits(0).json(), expected);
    assert_eq!(job("merge", "one").exits(0).json(), expected);
    assert_eq!(job("status", "one").exits(0).json()["finished"], true);

    std::thread::scope(|scope| {
        for shard in ["--discs 18 --shard 0/2", "--discs 18 --shard 1/2 --memory 40M"] {
            scope.spawn(|| assert_eq!(search("two", shard).exits(0).json(), expected));
        }
    });
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let spread = |pegs: usize| Position::new(pegs, (0..40).map(|disc| disc % 3).collect()).unwrap();
    for (args, cause) in [
        ("--discs 3 --pegs 2", "--pegs"),
        ("--discs -1", "--discs"),
        ("--discs 99999999999 --count", "--discs"),
        ("--discs 200000", "only --count"),
        ("--discs 3 --move 0", "count from 1"),
        ("--discs 3 --move 8", "has 7"),
        ("--discs 3 --position 8", "only 7"),
        ("--discs 3 --range 5..2", "ends before"),
        ("--discs 3 --to D", "A to C"),
        ("--to B", "--discs"),
        ("--discs 4 --from [[3,2],[1],[]]", "expected 4 discs on 3 pegs"),
        ("--from [[1,2],[],[]]", "bottom first"),
        ("--discs 3 --pegs 4 --hamiltonian", "three pegs"),
        ("--discs 40 --pegs 12 --search", "up to 10 pegs"),
        ("--discs 20 --pegs 4 --search --memory 100K", "--memory"),
        ("--discs 20 --pegs 4 --work-dir unused", "add --search"),
        ("--discs 200000 --count --work-dir unused", "add --search"),
        ("--from [[3],[2],[1],[]] --search --work-dir unused", "only the search for a tower"),
        (&format!("--from {}", spread(4)), "up to 32 discs"),
    ] {
        hanoi(args).exits(2).says(cause);
    }
}

#[test]
fn the_name_of_the_output_chooses_its_format() {
    let dir = tempfile::tempdir().unwrap();
    let written = |name: &str, flags: &str| {
        let path = dir.path().join(name);
        hanoi(&format!("--discs 2 --out {}{flags}", path.display())).exits(0);
        std::fs::read_to_string(path).unwrap()
    };
    assert_eq!(written("a.txt", ""), "A->B\nA->C\nB->C\n");
    assert_eq!(written("a.CSV", ""), "disc,from,to\n1,A,B\n2,A,C\n1,B,C\n");
    run(&["verify", "[[2,1],[],[]]", dir.path().join("a.CSV").to_str().unwrap()]).exits(0);
    assert_eq!(written("b.csv", " --count"), "pegs,discs,length,proven\n3,2,3,true\n");
    assert_eq!(serde_json::from_str::<Value>(&written("a.json", "")).unwrap(), answer("--discs 2"));
    assert_eq!(written("c.csv", " --json"), written("a.json", ""));
}

#[test]
fn moves_in_json_are_refused_if_they_do_not_fit_in_memory() {
    hanoi("--discs 20 --json --memory 20M").exits(2).says("raise --memory");
}
