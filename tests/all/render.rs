//! `optile render`, and its player in a real browser.

use crate::common::run;
use serde_json::{Value, json};
use std::{fs, path::Path, process::Command};

const BOARD: &str = "1 2 3/0 5 6/4 7 8";
const TOWER: &str = "[[2,1],[],[]]";

#[test]
fn positions_are_drawn_as_text() {
    assert_eq!(run(&["render", BOARD]).exits(0).stdout, "1 2 3\n. 5 6\n4 7 8\n");
    assert_eq!(run(&["render", BOARD, "UL2", "--at", "2"]).exits(0).stdout, "1 2 3\n4 5 6\n7 . 8\n");
    run(&["render", BOARD, "drr", "--notation", "blank"]).exits(0).says("3. tile 8 left\n1 2 3\n4 5 6\n7 8 .\n");
    let pegs = "   |        |        |\n ==2==      |        |\n===3===    =1=       |\n---A---  ---B---  ---C---\n";
    assert_eq!(run(&["render", "[[3,2],[1],[]]"]).exits(0).stdout, pegs);
    assert_eq!(run(&["render", "[[3,2,1],[],[]]", "A B, A C", "--at", "1"]).exits(0).stdout, pegs);
}

#[test]
fn an_svg_has_each_piece_in_each_frame() {
    for (args, pieces) in [(&[BOARD][..], 8), (&[BOARD, "UL2"], 32), (&[TOWER, "AB AC BC"], 8), (&["[[],[],[]]"], 0)] {
        let svg = run(&[&["render", "--format", "svg"], args].concat()).exits(0).stdout;
        assert!(svg.starts_with("<svg xmlns=") && svg.ends_with("</svg>\n"));
        assert_eq!(svg.matches("class=\"piece\"").count(), pieces);
    }
}

#[test]
fn a_refusal_writes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let file = |name: &str| dir.path().join(name).display().to_string();
    run(&["render", BOARD, "UU", "--out", &file("a.html")]).exits(1).says("move 2 is illegal");
    run(&["render", BOARD, "drr", "--out", &file("a.html")]).exits(1).says("--notation blank");
    run(&["render", TOWER, "AB AB", "--out", &file("a.html")]).exits(1).says("move 2 is illegal");
    run(&["render", BOARD, "UL2", "--at", "4", "--out", &file("a.svg")]).exits(2).says("only 3");
    run(&["render", BOARD, &"UD".repeat(30_000), "--out", &file("a.svg")]).exits(2).says("--at");
    run(&["render", BOARD, "--out", &file("a.png")]).exits(2).says("--format");
    run(&["render", BOARD, "--out", &file("missing/a.svg")]).exits(2).says("missing/a.svg");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 0);
}

/// Works the controls. After each action it notes the status and where on the screen each piece is.
const DRIVER: &str = r#"<script>(async () => {
  const get = id => document.getElementById(id), notes = {};
  const wait = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
  const note = name => {
    document.getAnimations().forEach(animation => animation.finish());
    const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2].map(Math.round);
    const places = [...document.querySelectorAll(".piece rect")].map(piece => centre(piece.getBoundingClientRect()));
    notes[name] = { status: get("status").textContent, scrub: Number(get("scrub").value), places };
  };
  note("opened");
  get("first").click(); note("start");
  get("next").click(); note("step");
  get("back").click(); get("back").click(); note("back");
  get("scrub").value = 2; get("scrub").dispatchEvent(new Event("input")); note("scrub");
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true })); note("key");
  get("play").click(); get("play").click(); await wait(2000); note("paused");
  get("play").click(); await wait(2000); note("played");
  notes.button = get("play").textContent;
  notes.title = document.querySelector("h1").textContent;
  notes.requests = performance.getEntriesByType("resource").length;
  document.body.textContent = "NOTES" + JSON.stringify(notes).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e") + "NOTES";
})()</script>"#;

fn drive(browser: &str, dir: &Path, args: &[&str]) -> Value {
    let page = dir.join("page.html");
    run(&[&["render", "--out", page.to_str().unwrap()], args].concat()).exits(0);
    fs::write(&page, fs::read_to_string(&page).unwrap() + DRIVER).unwrap();
    let output = Command::new(browser)
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"])
        .args(["--virtual-time-budget=10000", "--dump-dom"])
        .arg(format!("--user-data-dir={}", dir.join("profile").display()))
        .arg(format!("file://{}#2", page.display()))
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let notes = dom.split("NOTES").nth(1).and_then(|notes| serde_json::from_str(notes).ok());
    notes.unwrap_or_else(|| panic!("{output:?}"))
}

#[test]
fn the_player_plays_steps_and_scrubs_both_puzzles() {
    let is_installed = |name: &&str| Command::new(name).arg("--version").output().is_ok_and(|ran| ran.status.success());
    let Some(browser) = ["chromium", "chromium-browser"].into_iter().find(is_installed) else {
        return eprintln!("skipped: no chromium on PATH");
    };
    let dir = tempfile::tempdir().unwrap();
    let title = "</title><script>document.write(1)</script>";
    let play = |position, moves, first_label: &str| {
        let notes = drive(browser, dir.path(), &[position, moves, "--title", title]);
        let moments = ["opened", "start", "step", "back", "scrub", "key", "paused", "played"];
        assert_eq!(moments.map(|moment| notes[moment]["scrub"].as_u64().unwrap()), [2, 0, 1, 0, 2, 1, 2, 3]);
        assert_eq!(notes["step"]["status"], format!("Move 1 of 3: {first_label}"));
        assert_eq!(
            [&notes["back"], &notes["key"], &notes["scrub"]],
            [&notes["start"], &notes["step"], &notes["opened"]]
        );
        assert_eq!([&notes["button"], &notes["title"], &notes["requests"]], [&json!("Play"), &json!(title), &json!(0)]);
        ["start", "played"]
            .map(|moment| serde_json::from_value::<Vec<(i64, i64)>>(notes[moment]["places"].clone()).unwrap())
    };

    let reading_order = |places: Vec<(i64, i64)>| {
        let mut tiles: Vec<usize> = (1..=8).collect();
        tiles.sort_by_key(|tile| (places[tile - 1].1, places[tile - 1].0));
        tiles
    };
    assert_eq!(
        play(BOARD, "UL2", "tile 4 up").map(reading_order),
        [[1, 2, 3, 5, 6, 4, 7, 8], [1, 2, 3, 4, 5, 6, 7, 8]]
    );

    let [before, after] = play(TOWER, "AB AC BC", "disc 1 A->B");
    assert!(after[0].0 == after[1].0 && after[0].0 > before[0].0, "the tower stands on a later peg");
    assert!(after[0].1 < after[1].1 && [after[0].1, after[1].1] == [before[0].1, before[1].1]);
}
