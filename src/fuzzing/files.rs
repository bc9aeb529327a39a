//! The readers of what optile writes.

use super::{in_scratch, texts::decoded};
use crate::{
    Control,
    runtime::store::checksum,
    steiner::{Instance, PointSet, certify, shortest_tree},
    tiles::pdb::TableFile,
};
use optile_check as check;
use serde_json::{Value, json};
use std::fs;

/// From `optile diameter --size 3x2 --antipodes`.
const DIAMETER_CERTIFICATE: &str = include_str!("diameter-3x2.json");

pub(super) fn certificates() -> Vec<Vec<u8>> {
    let steiner = || -> crate::Result<_> {
        let (points, control) = (PointSet::from_pairs(&[(1, 1), (3, 1), (2, 2)])?, Control::default());
        let tree = shortest_tree(&points, 1 << 26, &control)?;
        certify(&Instance::with_spacing(points, tree.length(), 6)?, &tree, 1 << 26, &control)
    };
    vec![DIAMETER_CERTIFICATE.into(), json!(steiner().expect("three points are in reach")).to_string().into()]
}

/// No change to a certificate may make the checker agree to another diameter than the true one.
pub(super) fn certificate(input: &[u8]) -> bool {
    let Ok(certificate) = serde_json::from_str::<Value>(&decoded(input)) else { return false };
    // Larger boards take seconds to check.
    let cells = certificate["goal"].as_array().map_or(0, Vec::len);
    let is_valid = cells <= 6 && check::certificate(&certificate).is_ok();
    if is_valid && certificate["kind"] == "diameter" && certificate["goal"] == json!([1, 2, 3, 4, 5, 0]) {
        assert!(certificate["lower_bound"].as_u64().is_some_and(|lower| lower <= 21));
        assert!(certificate["upper_bound"].as_u64().is_some_and(|upper| upper >= 21));
    }
    is_valid
}

/// A header with `@` for the payload's checksum, a line feed, and the payload: the tables of one tile of 2x2.
pub(super) fn tables() -> Vec<Vec<u8>> {
    let table = |entries: &str, payload: Vec<u8>| {
        let about = json!({ "size": "2x2", "goal_cells": [0], "blank": 1, "entries": entries });
        let header = json!({ "kind": "tile-pattern", "version": 1, "about": about, "payload_bytes": payload.len(), "checksums": ["@"] });
        [header.to_string().into_bytes(), payload].join(&b'\n')
    };
    let values: Vec<u8> = [0, 1, 1, 2].into_iter().flat_map(|value| [vec![value], vec![255; 23]].concat()).collect();
    vec![table("zero-aware bytes", values.clone()), table("plain bytes", values)]
}

pub(super) fn table(input: &[u8]) -> bool {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let (header, payload) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut header = String::from_utf8_lossy(header).replace('@', &format!("{:016x}", checksum(payload))).into_bytes();
    header.resize((24 + header.len()).next_multiple_of(64) - 24, b' ');
    let sealed =
        [b"OPTILE1\n", &(header.len() as u64).to_le_bytes(), &checksum(&header).to_le_bytes(), &header[..], payload];
    in_scratch(|dir| {
        let open = |name: &str, bytes: &[u8]| {
            fs::write(dir.join(name), bytes).expect("the folder is writable");
            TableFile::open(&dir.join(name), u64::MAX)
        };
        drop(open("raw", input));
        let Ok(file) = open("sealed", &sealed.concat()) else { return false };
        drop(file.histogram(&crate::Control::default()));
        !file.is_unabridged() || check::table::prove(&file.pattern.about(), payload, payload, &|_, _| true).is_ok()
    })
}

/// A line for `job.json`, one for a status file, and then a journal. A line that starts with `@` gets its checksum.
pub(super) const JOURNALS: &[&str] = &[r#"{"folder_version":1,"kind":"solve","version":1,"spec":{"boards":2}}
{"running":true,"progress":null}
@0 [0,{"proved":[3,[[3,[3,7]]],"drr"]}]
@1 [4096,{"units":{"bound":40,"of":9,"slices":[]}}]
0123456789abcdef 0 [1,"#];
