//! Holds this build to each release in `tests/releases`: its stored files open whole, and its flags, JSON fields and
//! exit codes stay. `tests/releases/record.py` wrote those folders with the releases' own binaries.

use crate::common::{Ran, feed, optile, run};
use serde::Deserialize;
use serde_json::Value;
use snapbox::{Assert, IntoData};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// A command, and what the release did with it.
#[derive(Deserialize)]
struct Step {
    command: String,
    exit: i32,
    /// A snapbox pattern for each line printed, if they were JSON.
    json: Option<Value>,
}

fn entries(dir: &Path) -> Vec<PathBuf> {
    fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn releases() -> Vec<PathBuf> {
    let mut found = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases"));
    found.retain(|path| path.join("stored").is_dir());
    assert!(!found.is_empty());
    found
}

fn copy(from: &Path, to: &Path) {
    for path in entries(from) {
        let target = to.join(path.file_name().unwrap());
        if path.is_dir() {
            fs::create_dir(&target).unwrap();
            copy(&path, &target);
        } else {
            fs::copy(&path, &target).unwrap();
        }
    }
}

/// Runs a scenario on a copy of each release's files, and gives all that it said on standard error.
fn replay(scenario: &str) -> String {
    let mut said = String::new();
    for release in releases() {
        let dir = tempfile::tempdir().unwrap();
        copy(&release.join("stored"), dir.path());
        let written = |table: &Path| fs::metadata(table).and_then(|found| found.modified()).ok();
        let tables = entries(&dir.path().join("cache")).into_iter().map(|table| (written(&table), table));
        let tables: Vec<_> = tables.collect();
        for line in fs::read_to_string(release.join(scenario).with_extension("jsonl")).unwrap().lines() {
            let step: Step = serde_json::from_str(line).unwrap();
            println!("optile {}", step.command);
            let mut command = optile();
            command.current_dir(&dir).env("OPTILE_CACHE_DIR", "cache").args(shlex::split(&step.command).unwrap());
            let ran: Ran = feed(&mut command, b"").exits(step.exit);
            if let Some(pattern) = step.json {
                let printed = Value::from(ran.json_lines()).to_string();
                Assert::new().normalize_paths(false).eq(printed.is_json(), pattern.to_string().is_json());
            }
            said += &ran.stderr;
        }
        for (before, table) in tables {
            assert!(!table.exists() || written(&table) == before, "{} was built again", table.display());
        }
    }
    assert!(!said.contains("damaged"), "{said}");
    said
}

macro_rules! scenarios {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            replay(stringify!($name));
        }
    )*};
}

scenarios!(tables, results, certificates, solve_folders, bench_folder, diameter_folder, bfs_folder);
scenarios!(tile_commands, table_commands, proof_commands);

#[test]
fn build_folder() {
    assert!(replay("build_folder").contains("resuming tiles-4x3-1f-5-zero-aware-bits.v1.table after depth"));
}

#[test]
fn every_flag_and_named_value_stays() {
    for release in releases() {
        for line in fs::read_to_string(release.join("flags.txt")).unwrap().lines() {
            let (command, released) = line.split_once(':').unwrap();
            let help = run(&command.split_whitespace().chain(["-h"]).collect::<Vec<_>>()).exits(0).stdout;
            let words: Vec<_> = help.split([' ', '\n', ',', ']']).collect();
            for word in released.split_whitespace() {
                assert!(words.contains(&word), "`optile {command}` has lost {word}");
            }
        }
    }
}
