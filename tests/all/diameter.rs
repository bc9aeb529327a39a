//! `optile diameter`, and `optile check` on its certificates.

use crate::common::{Ran, feed, optile, reference, rows, run};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs, path::Path};

fn diameter(flags: &str, paths: &[(&str, &Path)]) -> Ran {
    let mut command = optile();
    command.args(["diameter", "--quiet"]).args(flags.split(' '));
    for (flag, path) in paths {
        command.arg(flag).arg(path);
    }
    feed(&mut command, b"")
}

fn merge(dir: &Path, flags: &[&str]) -> Ran {
    feed(optile().args(["job", "merge"]).arg(dir).args(flags), b"")
}

fn check(certificate: &Value) -> Ran {
    feed(optile().args(["check", "-"]), certificate.to_string().as_bytes())
}

/// The answer and the certificate.
fn proof(flags: &str) -> (Value, Value) {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("proof.json");
    let answer = diameter(&format!("{flags} --json"), &[("--out", &path)]).exits(0).json();
    (answer, serde_json::from_slice(&fs::read(path).unwrap()).unwrap())
}

fn boards(list: &Value) -> BTreeSet<Vec<u32>> {
    serde_json::from_value(list.clone()).unwrap()
}

fn numbers(fields: &[String]) -> Vec<u32> {
    fields.iter().map(|field| field.parse().unwrap()).collect()
}

/// OEIS A151944 has the distances, and the last terms of each board's layer counts give the antipodes.
const PUBLISHED: [(&str, u32, usize); 9] = [
    ("2x2", 6, 1),
    ("3x2", 21, 1),
    ("2x3", 21, 1),
    ("4x2", 36, 1),
    ("3x3", 31, 2),
    ("5x2", 55, 2),
    ("2x5", 55, 2),
    ("4x3", 53, 18),
    ("3x4", 53, 18),
];

#[test]
fn derives_the_published_distances_and_refutes_one_less() {
    for (size, distance, count) in PUBLISHED {
        let (answer, certificate) = proof(&format!("--size {size} --antipodes"));
        assert_eq!((&answer["lower_bound"], &answer["upper_bound"]), (&json!(distance), &json!(distance)), "{size}");
        let antipodes = boards(&answer["antipodes"]);
        assert_eq!(antipodes.len(), count, "{size}");
        // Past nine cells, the check and the three further proofs take too long.
        if distance > 36 {
            continue;
        }
        check(&certificate).exits(0).says("Proved again: both tables");

        let plain = diameter(&format!("--size {size} --json"), &[]).exits(0).json();
        assert_eq!((&plain["lower_bound"], &plain["upper_bound"]), (&json!(distance), &json!(distance)), "{size}");
        let upheld = diameter(&format!("--size {size} --at-most {distance} --json"), &[]).exits(0).json();
        assert_eq!((&upheld["upper_bound"], &upheld["counterexamples"]), (&json!(distance), &json!([])), "{size}");
        let refuted = diameter(&format!("--size {size} --at-most {} --json", distance - 1), &[]).exits(1).json();
        let counterexamples = boards(&refuted["counterexamples"]);
        assert!(!counterexamples.is_empty() && counterexamples.is_subset(&antipodes), "{size}");
    }
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_antipodes_are_the_published_boards() {
    let path = reference("antipodes-small.txt");
    let rows = rows(&path);
    for (width, height) in [("3", "2"), ("4", "2"), ("3", "3"), ("5", "2")] {
        let published = rows.iter().filter(|row| row[1] == width && row[2] == height).map(|row| numbers(&row[4..]));
        let answer = diameter(&format!("--size {width}x{height} --antipodes --json"), &[]).exits(0).json();
        assert_eq!(boards(&answer["antipodes"]), published.collect());
    }
}

#[test]
fn other_goals_have_their_own_distances() {
    for (goal, distance, count) in [("first", 31, 2), ("snail", 30, 148), ("8,0,7,6,5,4,3,2,1", 31, 2)] {
        let (answer, certificate) = proof(&format!("--size 3x3 --goal {goal} --antipodes"));
        assert_eq!((&answer["upper_bound"], boards(&answer["antipodes"]).len()), (&json!(distance), count), "{goal}");
        check(&certificate)
            .exits(0)
            .says("the cover of all")
            .says("Proved again: the witness has no solution shorter")
            .says(&format!("Proved again: no shorter solution for {0} of the other antipodes ({0})", count - 1));
    }
}

#[test]
fn the_text_names_the_goal_and_what_was_proved() {
    diameter("--size 3x3 --antipodes", &[])
        .exits(0)
        .says("goal 1 2 3/4 5 6/7 8 0")
        .says("Proved: the greatest distance from this goal is 31")
        .says("all 181440 positions")
        .says("8 6 7/2 5 4/3 0 1");
    diameter("--size 3x3 --at-most 0", &[]).exits(1).says("Refuted").says("needs 31 moves");
}

#[test]
fn a_loose_claim_is_proved_without_calling_it_exact() {
    for moves in [33, u32::MAX] {
        let (answer, certificate) = proof(&format!("--size 3x3 --at-most {moves}"));
        assert!((31..=moves.into()).contains(&answer["upper_bound"].as_u64().unwrap()));
        assert_eq!(answer["antipodes_complete"], false);
        check(&certificate).exits(0).says("is from 31 to");
    }
}

#[test]
fn shards_and_threads_give_the_same_certificate_and_a_missing_shard_gives_none() {
    let dir = tempfile::tempdir().unwrap();
    let (work, out) = (dir.path().join("work"), dir.path().join("proof.json"));
    let shard =
        |index| diameter(&format!("--size 4x3 --antipodes --threads 3 --shard {index}/3"), &[("--work-dir", &work)]);
    let merge = || merge(&work, &["--json", "--out", out.to_str().unwrap()]);
    shard(0).exits(3).says("Not proved");
    shard(2).exits(3);
    let partial = merge().exits(3).says("units are missing").json();
    assert!(partial["upper_bound"].as_u64().unwrap() > 53 && partial["antipodes"] == json!([]) && !out.exists());
    shard(1).exits(0);
    let merged = merge().exits(0).json();
    assert_eq!(
        (merged, serde_json::from_slice(&fs::read(&out).unwrap()).unwrap()),
        proof("--size 4x3 --antipodes --threads 1")
    );
}

#[test]
fn a_certificate_with_paths_passes_a_strict_check_and_an_unknown_claim_does_not() {
    let dir = tempfile::tempdir().unwrap();
    let (paths, summary) = (dir.path().join("proof.paths"), dir.path().join("proof.json"));
    let strictly = |path: &Path| feed(optile().args(["check", "--strict", "--json"]).arg(path), b"");
    for flags in ["--size 2x2", "--size 3x3 --goal snail --antipodes", "--size 2x4 --at-most 40", "--size 4x2"] {
        diameter(flags, &[("--certificate", &paths), ("--out", &summary)]).exits(0);
        assert_eq!(strictly(&paths).exits(0).json()["assumes"], json!([]), "{flags}");
    }
    fs::write(&summary, fs::read_to_string(&summary).unwrap().replacen('{', r#"{"record": true,"#, 1)).unwrap();
    let verdict = strictly(&summary).exits(1).json();
    assert!(verdict["valid"] == true && verdict["assumes"][0].as_str().unwrap().contains("record"));
    let bytes = fs::read(&paths).unwrap();
    feed(optile().args(["check", "-"]), &bytes[..bytes.len() - 1]).exits(1).says("cut short");
}

#[test]
fn shards_give_the_same_paths_and_work_without_paths_is_done_again() {
    let dir = tempfile::tempdir().unwrap();
    let [work, whole, merged] = ["work", "whole.paths", "merged.paths"].map(|name| dir.path().join(name));
    diameter("--size 3x3", &[("--certificate", &whole)]).exits(0);
    diameter("--size 3x3 --shard 0/2", &[("--work-dir", &work)]).exits(3);
    diameter("--size 3x3 --shard 1/2", &[("--work-dir", &work), ("--certificate", &merged)]).exits(3);
    let merge = || merge(&work, &["--certificate", merged.to_str().unwrap()]);
    merge().exits(3).says("without their paths");
    assert!(!merged.exists());
    diameter("--size 3x3 --shard 0/2", &[("--work-dir", &work), ("--certificate", &merged)]).exits(0);
    fs::remove_file(&merged).unwrap();
    merge().exits(0);
    assert_eq!(fs::read(merged).unwrap(), fs::read(whole).unwrap());
}

#[test]
fn the_portable_path_gives_the_same_certificate() {
    let dir = tempfile::tempdir().unwrap();
    let out = dir.path().join("proof.json");
    let flags = ["diameter", "--size", "4x3", "--antipodes", "--out"];
    feed(optile().env("OPTILE_CPU", "portable").args(flags).arg(&out), b"").exits(0);
    assert_eq!(serde_json::from_slice::<Value>(&fs::read(out).unwrap()).unwrap(), proof("--size 4x3 --antipodes").1);
}

#[test]
fn a_run_resumes_after_a_stop_or_a_damaged_journal() {
    let dir = tempfile::tempdir().unwrap();
    let resume = |flags: &str| diameter(&format!("--size 4x3 --json{flags}"), &[("--work-dir", dir.path())]);
    let stopped = resume(" --time-limit 0.000001s").exits(3).says("time limit").json();
    assert_eq!((&stopped["status"], &stopped["upper_bound"]), (&json!("stopped"), &Value::Null));
    let whole = resume("").exits(0).json();

    let journal = dir.path().join("journal-0-of-1.log");
    let text = fs::read_to_string(&journal).unwrap();
    let lines = text.lines().count();
    fs::write(&journal, text[..text.len() * 3 / 4].replacen("\"covered\":", "\"covered\":1", 1)).unwrap();
    merge(dir.path(), &[]).exits(3).says("damaged");
    assert_eq!(resume("").exits(0).json(), whole);
    assert_eq!(fs::read_to_string(&journal).unwrap().lines().count(), lines + 1, "only the lost units are done again");
    resume(" --antipodes").exits(2).says("different job");
}

#[test]
fn the_checker_refuses_each_kind_of_forgery() {
    let (_, honest) = proof("--size 3x3 --antipodes");
    let add = |value: &mut Value, change: i64| *value = json!(value.as_i64().unwrap() + change);
    let refused = |fault: &str, forge: &dyn Fn(&mut Value)| {
        let mut forged = honest.clone();
        forge(&mut forged);
        check(&forged).exits(1).says(fault);
    };
    refused("adds up to 181441", &|c| add(&mut c["accounting"]["cover"], 1));
    refused("the accounting should be", &|c| {
        add(&mut c["accounting"]["cover"], 3);
        add(&mut c["accounting"]["parity"], -3);
    });
    refused("cosets to cover, and", &|c| add(&mut c["depths"][0]["cosets"], -1));
    refused("not accounted for", &|c| drop(c["depths"].as_array_mut().unwrap().pop()));
    refused("upper bound 31, not 30", &|c| c["upper_bound"] = json!(30));
    refused("the witness takes 31", &|c| c["lower_bound"] = json!(30));
    refused("its antipodes are not", &|c| drop(c["antipodes"].as_array_mut().unwrap().pop()));
    refused("does not end at the goal", &|c| c["solutions"][0]["blank_moves"] = json!(""));
    refused("is illegal", &|c| c["witness"]["blank_moves"] = json!("uuu"));
    refused("listed twice", &|c| c["solutions"] = json!([c["solutions"][0], c["solutions"][0]]));
    refused("the mirror does not keep", &|c| c["mirror"] = json!([2, 1, 0, 5, 4, 3, 8, 7, 6]));
    refused("phase two takes up to", &|c| add(&mut c["tables"]["phase_two_longest"], -2));
    refused("other layer sizes", &|c| add(&mut c["tables"]["layers"][3], 1));
    refused("this optile reads version 1", &|c| c["version"] = json!(2));
    // Hiding the antipodes, with every sum put right, is caught only by covering their coset again.
    refused("has no solution listed", &|c| {
        let hidden = c["solutions"].as_array().unwrap().len() as i64;
        let members = c["tables"]["members_per_coset"].as_i64().unwrap();
        for row in c["depths"].as_array_mut().unwrap() {
            row["covered"] = json!(row["cosets"].as_i64().unwrap() * members);
        }
        add(&mut c["accounting"]["cover"], hidden);
        c["accounting"]["single_search"] = json!(0);
        (c["solutions"], c["antipodes"]) = (json!([]), Value::Null);
        (c["lower_bound"], c["upper_bound"]) = (json!(0), json!(30));
        c["witness"] = json!({ "tiles": c["goal"], "blank_moves": "" });
    });

    let (_, mut padded) = proof("--size 3x3 --at-most 33");
    padded["witness"]["blank_moves"] = json!(format!("{}ud", padded["witness"]["blank_moves"].as_str().unwrap()));
    padded["lower_bound"] = json!(33);
    check(&padded).exits(1).says("the witness has a solution shorter than 33");
}

#[test]
fn the_checker_refuses_an_antipode_hidden_by_padding() {
    // The region is the whole board, so the tables' bound is 31, and the second solution is padded to 33.
    let mut forged = json!({
        "kind": "diameter",
        "version": 1,
        "width": 3,
        "height": 3,
        "goal": [1, 2, 3, 4, 5, 6, 7, 8, 0],
        "lower_bound": 31,
        "upper_bound": 31,
        "witness": {"tiles": [8, 6, 7, 2, 5, 4, 3, 0, 1], "blank_moves": "ruulddruuldldrrullurrdlldruurdd"},
        "antipodes": [[8, 6, 7, 2, 5, 4, 3, 0, 1]],
        "region": [0, 1, 2, 3, 4, 5, 6, 7, 8],
        "mirror": null,
        "bound": 29,
        "accounting": {
            "positions": 181440,
            "parity": 100800,
            "symmetry": 0,
            "table_depth": 0,
            "cover": 80638,
            "single_search": 2,
        },
        "tables": {
            "layers": [5, 4],
            "members_per_coset": 20160,
            "phase_two_longest": 30,
            "phase_one_checksum": "b26c9f1c3ad5cbd4",
            "phase_two_checksum": "66a6cb610e129e6b",
        },
        "depths": [{
            "depth": 1,
            "cosets": 4,
            "mirrored": 0,
            "fingerprint": 142258832664038_u64,
            "covered": 80638,
            "longest": 1,
        }],
        "solutions": [
            {"tiles": [8, 6, 7, 2, 5, 4, 3, 0, 1], "blank_moves": "ruulddruuldldrrullurrdlldruurdd"},
            {"tiles": [6, 4, 7, 8, 5, 0, 3, 2, 1], "blank_moves": "dlluurrdlurddllurdluurrddluurddud"},
        ],
    });
    check(&forged).exits(1).says("its antipodes are not the 2");
    forged["antipodes"] = json!([forged["solutions"][1]["tiles"], forged["solutions"][0]["tiles"]]);
    check(&forged).exits(0).says("Proved again: no shorter solution for 1 of the other antipodes (1)");
}

#[test]
fn the_checker_refuses_a_false_antipode_made_by_padding() {
    let (_, mut forged) = proof("--size 3x3 --antipodes");
    let length = |solved: &Value| solved["blank_moves"].as_str().unwrap().len();
    let solved = forged["solutions"].as_array_mut().unwrap().iter_mut().find(|solved| length(solved) < 31).unwrap();
    let padding = "ud".repeat((31 - length(solved)) / 2);
    solved["blank_moves"] = json!(format!("{}{padding}", solved["blank_moves"].as_str().unwrap()));
    let tiles: Vec<u32> = serde_json::from_value(solved["tiles"].clone()).unwrap();
    let transposed = |cell: u32| cell % 3 * 3 + cell / 3;
    let image = (0..9).map(|cell| (transposed((tiles[transposed(cell) as usize] + 8) % 9) + 1) % 9).collect();
    let mut antipodes = boards(&forged["antipodes"]);
    antipodes.extend([tiles, image]);
    forged["antipodes"] = json!(antipodes);
    check(&forged).exits(1).says("the antipode [").says("has a solution shorter than 31");
}

/// The JSON pointer of every value, taking only the first item of a list.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, field)| pointers(field, format!("{at}/{key}"), all)),
        Value::Array(items) => items.iter().take(1).for_each(|item| pointers(item, format!("{at}/0"), all)),
        _ => {}
    }
    all.push(at);
}

#[test]
fn the_checker_never_panics_on_a_wild_field() {
    let (_, honest) = proof("--size 3x2 --antipodes");
    let mut all = Vec::new();
    pointers(&honest, String::new(), &mut all);
    for pointer in all {
        for wild in [json!(0), json!(17), json!(u32::MAX), json!(u64::MAX), json!([]), json!([1, 0]), json!("é")] {
            let mut forged = honest.clone();
            *forged.pointer_mut(&pointer).unwrap() = wild;
            let code = check(&forged).code;
            let may_stand = forged == honest || pointer.ends_with("/longest");
            assert!(code == 1 || code == 0 && may_stand, "{pointer} in {forged}");
        }
    }
}

#[test]
fn bad_requests_are_refused_at_once() {
    for (flags, message) in [
        ("--size 5x5", "too large"),
        ("--size 10x2", "too large"),
        ("--size 4000x4000", "too large"),
        ("--size 1x5", "two rows and two columns"),
        ("--size 4x4 --memory 100M", "raise --memory"),
        ("--size 4x3 --memory 24M", "raise --memory"),
        ("--size 4x4 --certificate no/such/folder/proof.paths", "does not exist"),
        ("--size 4x4 --out proof.csv", "must not end in .csv"),
        ("--size 3x3 --goal 1,2,3,0", "--goal"),
        ("--size 3x3 --at-most -1", "--at-most"),
        ("--size 3x3 --at-most 31 --antipodes", "cannot be used with"),
        ("--size 3x3 --shard 0/2", "--work-dir"),
        ("--size 4x4 --out no/such/folder/proof.json", "does not exist"),
    ] {
        diameter(flags, &[]).exits(2).says(message);
    }
    run(&["diameter"]).exits(2).says("--size");
}

#[test]
#[ignore = "the complete 4x4 proof, which takes minutes"]
fn the_4x4_antipodes_are_the_published_boards() {
    let (answer, certificate) = proof("--size 4x4 --antipodes");
    assert_eq!((&answer["upper_bound"], boards(&answer["antipodes"]).len()), (&json!(80), 17));
    check(&certificate).exits(0);
    let path = reference("antipodes-4x4.txt");
    assert_eq!(boards(&answer["antipodes"]), rows(&path).iter().map(|row| numbers(&row[1..17])).collect());
}
