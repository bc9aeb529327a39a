//! `optile bfs` under kills, signals, full disks, damage and shards.

use crate::common::{Ran, feed, optile, optile_with_ulimit, run};
use optile::bfs::{Search, Shape, Source, Space, State, Target};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

/// Starts in memory, outgrows it, has several segments a layer, and ends in memory again.
const SPILLING: &str = "--size 4x3 --memory 24M";
const SMALL: &str = "--size 4x4 --max-depth 22 --on-disk";

fn search(mut command: Command, args: &str, dir: &Path) -> Command {
    command.args(["bfs", "--json", "--quiet", "--work-dir"]).arg(dir).args(args.split(' '));
    command
}

fn finish(args: &str, dir: &Path) -> Ran {
    feed(&mut search(optile(), args, dir), b"")
}

fn start(args: &str, dir: &Path) -> Child {
    search(optile(), args, dir).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn answer(ran: Ran) -> [Value; 3] {
    let found = ran.exits(0).json();
    ["layers", "deepest", "complete"].map(|field| found[field].clone())
}

/// The answer of a search that never touches the disk.
fn expected(args: &str) -> [Value; 3] {
    let puzzle = args.split(' ').take_while(|arg| !["--memory", "--on-disk"].contains(arg));
    answer(run(&["bfs", "--json"].into_iter().chain(puzzle).collect::<Vec<_>>()))
}

fn layer_files(dir: &Path) -> Vec<PathBuf> {
    let list = |dir: &Path| fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = list(dir).flat_map(|layer| list(&layer)).collect();
    files.sort();
    files
}

fn segments(dir: &Path) -> Vec<PathBuf> {
    layer_files(dir).into_iter().filter(|file| file.extension().is_some_and(|end| end == "seg")).collect()
}

fn wait_until(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(120), "the search never got there");
        sleep(Duration::from_millis(1));
    }
}

/// How many layers the folder holds, as a run that is given no time reports it.
fn saved_depth(args: &str, dir: &Path) -> usize {
    let ran = finish(&format!("{args} --time-limit 0.000001s"), dir);
    ran.json()["layers"].as_array().unwrap().len()
}

#[test]
fn a_hundred_kills_lose_nothing() {
    let (mut rng, mut kills, mut kills_on_disk) = (ChaCha8Rng::seed_from_u64(6), 0, 0);
    for args in [SPILLING, SMALL, "--pegs 4 --discs 15 --memory 24M"].into_iter().cycle() {
        let (dir, expected) = (tempfile::tempdir().unwrap(), expected(args));
        let (mut patience, mut depth) = (40_000, 0);
        let finished = loop {
            let mut child = start(args, dir.path());
            sleep(Duration::from_micros(rng.random_range(0..patience)));
            child.kill().unwrap();
            let ran = Ran::from(child.wait_with_output().unwrap());
            if ran.code != -1 {
                break ran;
            }
            kills += 1;
            kills_on_disk += usize::from(!segments(dir.path()).is_empty());
            let before = std::mem::replace(&mut depth, saved_depth(args, dir.path()));
            assert!(depth >= before, "{args} fell back from depth {before} to {depth}");
            // On a slow machine the moments have to come later, for any work to be done between them.
            patience = if depth == before { patience * 3 / 2 } else { patience * 9 / 10 };
        };
        assert_eq!(answer(finished), expected, "{args}");
        assert!(!layer_files(dir.path()).iter().any(|file| file.to_string_lossy().ends_with(".partial")));
        if kills_on_disk >= 100 {
            break;
        }
        assert!(kills < 2000, "the kills keep missing the work on disk");
    }
}

#[test]
fn a_signal_prints_what_is_known_and_the_search_resumes() {
    let dir = tempfile::tempdir().unwrap();
    let child = start(SPILLING, dir.path());
    wait_until(|| segments(dir.path()).len() >= 3);
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    let stopped = Ran::from(child.wait_with_output().unwrap()).exits(3).says("by a signal").json();
    let whole = answer(finish(SPILLING, dir.path()));
    assert_eq!(stopped["complete"], false);
    assert!(whole[0].as_array().unwrap().starts_with(stopped["layers"].as_array().unwrap()));
    assert_eq!(whole, expected(SPILLING));
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let dir = tempfile::tempdir().unwrap();
    // A limit on file size makes writes fail part-way, as a full disk does. Each one lets the search go further.
    let mut depth = 1;
    for blocks in [2, 8, 64, 500] {
        let ran = feed(&mut search(optile_with_ulimit(&format!("-f {blocks}")), SMALL, dir.path()), b"");
        ran.exits(2).says("cannot write").says(dir.path().to_str().unwrap());
        let before = std::mem::replace(&mut depth, saved_depth(SMALL, dir.path()));
        assert!(depth > before, "nothing was kept under a limit of {blocks} blocks");
    }
    assert_eq!(answer(finish(SMALL, dir.path())), expected(SMALL));
}

#[test]
fn the_disk_cap_is_kept_and_can_be_raised() {
    let dir = tempfile::tempdir().unwrap();
    let stopped = finish(&format!("{SMALL} --disk 1M"), dir.path()).exits(3).says("disk cap of 1.0 MiB").json();
    let used: u64 = segments(dir.path()).iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!((1..=1 << 20).contains(&used) && stopped["complete"] == false);
    assert_eq!(answer(finish(&format!("{SMALL} --disk 100M"), dir.path())), expected(SMALL));
}

#[test]
fn a_search_that_no_disk_could_hold_is_not_begun() {
    let dir = tempfile::tempdir().unwrap();
    let stopped = finish("--size 5x5 --memory 32M", dir.path()).exits(3).says("--max-depth").json();
    assert_eq!(stopped["layers"][10], 4538);
}

#[test]
fn a_damaged_segment_is_named_and_never_counted() {
    let dir = tempfile::tempdir().unwrap();
    finish("--size 4x4 --max-depth 21 --on-disk", dir.path()).exits(0);
    let files = segments(dir.path());
    assert!(files.len() >= 4, "{files:?}");
    for (file, other) in [(&files[0], &files[1]), (&files[files.len() - 1], &files[0])] {
        let sound = fs::read(file).unwrap();
        let mut flipped = sound.clone();
        flipped[sound.len() / 3] ^= 4;
        for bytes in [Some(flipped), Some(sound[..sound.len() - 1].to_vec()), fs::read(other).ok(), Some(vec![]), None]
        {
            bytes.map_or_else(|| fs::remove_file(file), |bytes| fs::write(file, bytes)).unwrap();
            let ran = finish(SMALL, dir.path()).exits(2).says(&format!("{} is damaged", file.display()));
            assert_eq!(ran.stdout, "");
        }
        fs::write(file, sound).unwrap();
    }
    assert_eq!(answer(finish(SMALL, dir.path())), expected(SMALL));
    let checkpoint = dir.path().join("checkpoint");
    let mut bytes = fs::read(&checkpoint).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&checkpoint, bytes).unwrap();
    finish(SMALL, dir.path()).exits(2).says("checkpoint is damaged");
}

#[test]
fn damage_in_the_unfinished_layer_is_found_before_the_layers_behind_it_go() {
    let whole = expected(SMALL);
    for (name, at) in [("000000.seg", Some(100)), ("000000.seg", None), ("plan", Some(30))] {
        let dir = tempfile::tempdir().unwrap();
        finish(&format!("{SMALL} --threads 1 --memory 24M --disk 3M"), dir.path()).exits(3);
        let file = dir.path().join("layer-20").join(name);
        let mut bytes = fs::read(&file).unwrap();
        match at {
            Some(at) => bytes[at] ^= 1,
            None => bytes.truncate(bytes.len() / 2),
        }
        fs::write(&file, bytes).unwrap();
        assert!(dir.path().join("layer-18").exists());
        assert_eq!(answer(finish(SMALL, dir.path()).says(&format!("{} is damaged", file.display()))), whole);
    }
}

#[test]
fn a_folder_serves_only_its_own_search() {
    let dir = tempfile::tempdir().unwrap();
    finish("--size 3x2", dir.path()).exits(0);
    for (other, difference) in [
        ("--size 2x3", r#"--size is "3x2" there and "2x3" here"#),
        ("--size 3x2 --metric mtm", r#"--metric is "stm" there and "mtm" here"#),
        ("--size 3x2 --goal first", r#"--goal is "1 2 3 4 5 0" there and "0 1 2 3 4 5" here"#),
        ("--size 3x2 --no-symmetry", "--no-symmetry is not set there and set here"),
        ("--discs 3", r#"the puzzle is "tiles" there and "hanoi" here"#),
    ] {
        finish(other, dir.path()).exits(2).says(&format!("a different job: {difference};"));
    }
}

#[test]
fn shards_split_the_segments_and_outlive_a_killed_one_and_an_absent_one() {
    let dir = tempfile::tempdir().unwrap();
    // Shard 3 never starts, and the others differ in memory and threads.
    let [first, second, mut doomed] = ["24M --shard 0/4", "24M --shard 1/4 --threads 1", "90M --shard 2/4"]
        .map(|rest| start(&format!("--size 4x3 --memory {rest}"), dir.path()));
    wait_until(|| segments(dir.path()).len() >= 20);
    doomed.kill().unwrap();
    doomed.wait().unwrap();
    let alone = finish(SPILLING, tempfile::tempdir().unwrap().path());
    let (whole, expected) = (alone.json()["bytes_written"].as_f64().unwrap(), answer(alone));
    let mut written = Vec::new();
    for child in [first, second] {
        let ran = Ran::from(child.wait_with_output().unwrap());
        written.push(ran.json()["bytes_written"].as_f64().unwrap());
        assert_eq!(answer(ran), expected);
    }
    assert!(written.iter().all(|&bytes| bytes > 0.0) && written.iter().sum::<f64>() < 1.2 * whole, "{written:?}");
    let late = finish(&format!("{SPILLING} --shard 3/4"), dir.path());
    assert_eq!(late.json()["bytes_written"], 0);
    assert_eq!(answer(late), expected);
}

#[test]
fn merge_prints_the_answer_or_says_what_is_missing() {
    let dir = tempfile::tempdir().unwrap();
    let merge = || run(&["job", "merge", "--json", dir.path().to_str().unwrap()]);
    finish(&format!("{SMALL} --shard 1/2 --disk 1M"), dir.path()).exits(3);
    assert_eq!(merge().exits(3).says("segments, from segment").json()["complete"], false);
    let whole = answer(finish(&format!("{SMALL} --shard 0/2"), dir.path()));
    // Root may write anywhere, so the test for a read-only mount is that nothing needs to be made.
    let lock = dir.path().join("checkpoint.lock");
    fs::remove_file(&lock).unwrap();
    assert_eq!(answer(merge()), whole);
    assert!(!lock.exists());
}

#[test]
fn without_a_work_folder_the_cache_holds_the_layers_until_there_is_an_answer() {
    let cache = tempfile::tempdir().unwrap();
    let attempt = |disk| {
        let mut command = optile();
        command.env("OPTILE_CACHE_DIR", cache.path()).args(["bfs", "--json", "--disk", disk]).args(SMALL.split(' '));
        feed(&mut command, b"")
    };
    attempt("1M").exits(3).says("resumes from");
    assert!(!layer_files(&cache.path().join("bfs")).is_empty());
    assert_eq!(answer(attempt("1G")), expected(SMALL));
    assert!(layer_files(&cache.path().join("bfs")).is_empty());
}

#[test]
fn a_segment_from_a_run_with_other_spans_is_never_counted() {
    let [ours, theirs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let whole = answer(finish(&format!("{SMALL} --threads 1 --shard 0/8"), theirs.path()));
    finish("--size 4x4 --max-depth 21 --on-disk --threads 1", ours.path()).exits(0);
    // This plans the next layer, but has no room to write any of it.
    finish(&format!("{SMALL} --threads 1 --disk 1K"), ours.path()).exits(3);
    let [plan, their_plan] = [&ours, &theirs].map(|dir| fs::read(dir.path().join("layer-21/plan")).unwrap());
    assert_ne!(plan, their_plan);
    let [file, their_file] = [&ours, &theirs].map(|dir| dir.path().join("layer-21/000000.seg"));
    fs::copy(their_file, &file).unwrap();
    assert_eq!(finish(SMALL, ours.path()).exits(2).says(&format!("{} is damaged", file.display())).stdout, "");
    fs::remove_file(file).unwrap();
    assert_eq!(answer(finish(SMALL, ours.path())), whole);
}

#[test]
fn a_users_own_folder_named_like_a_layer_is_left_alone() {
    let dir = tempfile::tempdir().unwrap();
    let notes = dir.path().join("layer-1/notes.txt");
    fs::create_dir(notes.parent().unwrap()).unwrap();
    fs::write(&notes, "mine").unwrap();
    // The first refusal must not turn the folder into a job's.
    for _ in 0..2 {
        finish("--size 3x2", dir.path()).exits(2).says("holds layer-1");
    }
    assert_eq!(fs::read_to_string(notes).unwrap(), "mine");
}

const TINY: &str = "--size 3x3 --on-disk";

fn in_cache(args: &str, cache: &Path) -> Command {
    let mut command = optile();
    command.env("OPTILE_CACHE_DIR", cache).args(["bfs", "--json"]).args(args.split(' '));
    command
}

fn finish_in_cache(args: &str, cache: &Path) -> Ran {
    feed(&mut in_cache(args, cache), b"")
}

fn cached_folders(cache: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(cache.join("bfs")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect()
}

/// A cache with a stopped search in it, and that search's folder.
fn stopped_in_cache() -> (tempfile::TempDir, PathBuf) {
    let cache = tempfile::tempdir().unwrap();
    finish_in_cache(&format!("{TINY} --disk 4K"), cache.path()).exits(3).says("resumes from");
    let [folder] = cached_folders(cache.path()).try_into().unwrap();
    (cache, folder)
}

fn second_copy(folder: &Path) -> PathBuf {
    format!("{}1", folder.to_str().unwrap().strip_suffix('0').unwrap()).into()
}

#[test]
fn a_shallow_search_leaves_a_deeper_one_in_the_cache() {
    let (cache, folder) = stopped_in_cache();
    let before = segments(&folder);
    let shallow = finish_in_cache("--size 3x3 --max-depth 2", cache.path()).exits(0).says("a deeper search resumes");
    assert_eq!(shallow.json()["layers"], serde_json::json!([1, 2, 4]));
    assert!(!before.is_empty() && segments(&folder) == before);
    assert_eq!(answer(finish_in_cache(TINY, cache.path())), expected(TINY));
    assert!(cached_folders(cache.path()).is_empty());
}

#[test]
fn a_search_stopped_in_a_second_copy_is_resumed() {
    let (cache, folder) = stopped_in_cache();
    fs::rename(&folder, second_copy(&folder)).unwrap();
    // This one fits in memory, so it has no other reason to look in the cache.
    assert_eq!(answer(finish_in_cache("--size 3x3", cache.path())), expected(TINY));
    assert!(cached_folders(cache.path()).is_empty());
}

#[test]
fn a_half_deleted_folder_blocks_nothing_and_is_cleared() {
    let (cache, folder) = stopped_in_cache();
    fs::remove_file(folder.join("job.json")).unwrap();
    fs::rename(&folder, folder.with_extension("trash")).unwrap();
    fs::create_dir(second_copy(&folder).with_extension("trash")).unwrap();
    assert_eq!(answer(finish_in_cache(TINY, cache.path())), expected(TINY));
    assert!(cached_folders(cache.path()).is_empty());
}

#[test]
#[cfg(unix)]
fn a_passing_read_error_leaves_the_work_in_the_cache() {
    let cache = tempfile::tempdir().unwrap();
    let mut command = in_cache("--size 4x3 --on-disk", cache.path());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| cached_folders(cache.path()).iter().any(|folder| folder.join("checkpoint").exists()));
    let folder = cached_folders(cache.path()).remove(0);
    let (checkpoint, aside) = (folder.join("checkpoint"), folder.join("aside"));
    let lock = fs::File::open(folder.join("checkpoint.lock")).unwrap();
    lock.lock().unwrap();
    fs::rename(&checkpoint, &aside).unwrap();
    // A link to itself cannot be opened.
    std::os::unix::fs::symlink("checkpoint", &checkpoint).unwrap();
    drop(lock);
    Ran::from(child.wait_with_output().unwrap()).exits(2).says("checkpoint");
    fs::rename(aside, checkpoint).unwrap();
    assert!(!segments(&folder).is_empty());
    let resumed = finish_in_cache("--size 4x3 --max-depth 2", cache.path()).exits(0).says("a deeper search resumes");
    assert_eq!(resumed.json()["layers"], serde_json::json!([1, 2, 4]));
}

/// Eight states in a ring, one to a slot.
#[derive(Clone)]
struct Ring {
    shape: Shape,
    start: State,
}

impl Ring {
    fn new() -> Self {
        let shape = Shape::new("ring", 0, 8, 1);
        Self { shape, start: State { key: vec![], slot: 0, lane: 0 } }
    }
}

impl Space for Ring {
    fn shape(&self) -> Shape {
        self.shape.clone()
    }

    fn start(&self) -> State {
        self.start.clone()
    }

    fn neighbours(&self, prefix: &[u8], _wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        visit(prefix, 0);
    }

    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8])) {
        visit(&[prefix, &[0]].concat());
    }

    fn cross(&self, _from: &[u8], _to: &[u8], _edge: u32, source: Source<'_>, target: &mut Target) {
        let (slots, words) = source.words();
        for (&slot, &word) in slots.iter().zip(words.iter()) {
            target.add_all([1, 7].map(|turn| ((slot + turn) % 8, word)));
        }
    }
}

#[test]
fn an_edited_space_of_the_same_name_does_not_resume() {
    let dir = tempfile::tempdir().unwrap();
    let search = Search::new().work_dir(dir.path());
    assert_eq!(search.run(&Ring::new()).unwrap().layers, [1, 2, 2, 2, 1]);
    let refused = |field: &str, edit: fn(&mut Ring)| {
        let mut ring = Ring::new();
        edit(&mut ring);
        let error = search.run(&ring).unwrap_err().to_string();
        assert!(error.contains(&format!("a different job: {field} is")), "{error}");
    };
    refused("key_len", |ring| (ring.shape.key_len, ring.start.key) = (1, vec![0]));
    refused("slots", |ring| ring.shape.slots = 9);
    refused("bipartite", |ring| ring.shape.bipartite = true);
    refused("states", |ring| ring.shape.states = Some(u128::MAX));
    refused("start", |ring| ring.start.lane = 1);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "slot 7 is not below Shape::slots, 7")]
fn a_slot_past_the_shape_is_caught() {
    let mut ring = Ring::new();
    ring.shape.slots = 7;
    let _ = Search::new().run(&ring);
}
