//! Certificates with paths that are damaged, or that come from a faulty cover. The checker must refuse each.

use super::{super::paths, *};
use serde_json::{Value, json};
use std::io::Cursor;

/// A certificate, taken apart.
#[derive(Clone)]
struct Proof {
    claim: Value,
    /// Each coset's number, and its paths as directions.
    records: Vec<(u32, Vec<Vec<u8>>)>,
}

impl Proof {
    fn new(summary: &Summary, units: &[Vec<u8>]) -> Proof {
        let (bytes, mut records) = (units.concat(), Vec::new());
        let mut rest = &bytes[..];
        while let Some((head, after)) = rest.split_first_chunk::<8>() {
            let [coset, length] = [0, 1].map(|word| u32::from_le_bytes(head.as_chunks().0[word]));
            let (mut record, mut paths);
            ((record, rest), paths) = (after.split_at(length as usize), Vec::new());
            while let [length, moves @ ..] = record {
                paths.push((0..usize::from(*length)).map(|at| moves[at / 4] >> (at % 4 * 2) & 3).collect());
                record = &moves[usize::from(*length).div_ceil(4)..];
            }
            records.push((coset, paths));
        }
        Proof { claim: json!(summary.header_for_paths()), records }
    }

    fn honest(puzzle: &Puzzle, bound: u32) -> Proof {
        let (plan, units, records) = pass(puzzle, &tables(puzzle), bound, |_| {});
        Proof::new(&Summary::new(puzzle, &plan, &plan.witness, units.iter()).unwrap(), &records)
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = format!("optile diameter paths 1\n{}\n", self.claim).into_bytes();
        for (coset, directions) in &self.records {
            let mut record = Vec::new();
            directions.iter().for_each(|path| paths::push_path(&mut record, path));
            paths::push_record(&mut bytes, *coset, &record);
        }
        [bytes, vec![0xff; 4]].concat()
    }

    #[track_caller]
    fn refused(&self, cause: &str, forge: impl FnOnce(&mut Proof)) {
        let mut forged = self.clone();
        forge(&mut forged);
        let fault = fault_in(forged.bytes()).expect("the forgery is refused");
        assert!(fault.contains(cause), "{fault}");
    }

    /// Claims that the pass met nothing beyond its bound.
    fn hide_the_antipodes(&mut self) {
        let claim = &mut self.claim;
        (claim["solutions"], claim["antipodes"]) = (json!([]), Value::Null);
        (claim["lower_bound"], claim["upper_bound"]) = (json!(0), json!(claim["bound"].as_u64().unwrap() + 1));
        claim["witness"] = json!({ "tiles": claim["goal"], "blank_moves": "" });
    }
}

fn fault_in(bytes: Vec<u8>) -> Option<String> {
    let verdict = Checker::default().reader("the proof", Cursor::new(bytes)).unwrap();
    assert!(verdict.assumes.is_empty());
    verdict.fault
}

#[test]
fn a_dropped_coset_or_a_shortened_path_is_refused() {
    let proof = Proof::honest(&puzzle(4, 2, 7), 34);
    assert_eq!(fault_in(proof.bytes()), None);
    for at in 0..proof.records.len() {
        proof.refused("needs a cover, but has none", |proof| drop(proof.records.remove(at)));
        // Each path strikes a member off that none before it does, so the last cannot be spared.
        proof.refused("no path", |proof| drop(proof.records[at].1.pop()));
        proof.refused("does not bring the fringe home", |proof| _ = proof.records[at].1[0].pop());
    }
    proof.refused("two records", |proof| proof.records[1] = proof.records[0].clone());
    proof.refused("not one that needs a cover", |proof| proof.records[0].0 = 1 << 30);
    proof.refused("leaves the board", |proof| proof.records[0].1[0] = vec![0, 0]);
}

#[test]
fn a_false_claim_is_refused() {
    let proof = Proof::honest(&puzzle(3, 3, 8), 29);
    assert_eq!(fault_in(proof.bytes()), None);
    proof.refused("upper bound 31, not 30", |proof| proof.claim["upper_bound"] = json!(30));
    proof.refused("the witness takes 31", |proof| proof.claim["lower_bound"] = json!(30));
    proof.refused("its antipodes are not", |proof| drop(proof.claim["antipodes"].as_array_mut().unwrap().pop()));
    proof.refused("and it is not listed", Proof::hide_the_antipodes);
    proof.refused("and it is not listed", |proof| {
        proof.claim["bound"] = json!(27);
        proof.hide_the_antipodes();
    });
    proof.refused("needs a cover, but has none", |proof| {
        proof.claim["mirror"] = Value::Null;
        proof.claim["antipodes"] = Value::Null;
    });
    proof.refused("the mirror does not keep", |proof| proof.claim["mirror"] = json!([0, 1, 2, 3, 4, 5, 7, 6, 8]));
    // A detour makes the antipodes look two moves farther, and everything else agrees with it.
    proof.refused("the witness has a solution shorter than 33", |proof| {
        let claim = &mut proof.claim;
        for place in ["/witness/blank_moves", "/solutions/0/blank_moves"] {
            let moves = claim.pointer_mut(place).unwrap();
            *moves = json!(format!("{}ud", moves.as_str().unwrap()));
        }
        (claim["lower_bound"], claim["upper_bound"]) = (json!(33), json!(33));
    });
}

#[test]
fn a_file_that_is_cut_or_altered_anywhere_is_refused() {
    let bytes = Proof::honest(&puzzle(3, 2, 5), 19).bytes();
    assert_eq!(fault_in(bytes.clone()), None);
    for length in 0..bytes.len() {
        assert!(fault_in(bytes[..length].to_vec()).is_some(), "cut to {length} bytes");
    }
    assert!(fault_in([&bytes[..], b"\n"].concat()).unwrap().contains("after its end mark"));
    let body = bytes.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum();
    for at in body..bytes.len() {
        let mut altered = bytes.clone();
        altered[at] ^= 0x55;
        assert!(fault_in(altered).is_some(), "byte {at}");
    }
}

#[test]
fn a_bug_in_the_cover_is_refused_though_its_accounting_adds_up() {
    // This cover allows phase two a few moves too many, so it strikes off the antipodes and "proves" 30.
    let puzzle = puzzle(3, 3, 8);
    let mut tables = tables(&puzzle);
    tables.two.understate(4);
    let (plan, units, records) = pass(&puzzle, &tables, 29, |_| {});
    let summary = Summary::new(&puzzle, &plan, &plan.witness, units.iter()).unwrap();
    assert_eq!(summary.header.upper_bound, 30);
    Proof::new(&summary, &records).refused("and it is not listed", |_| {});
}
