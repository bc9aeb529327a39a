//! `optile render`, and its player in a real browser.

use crate::{
    browser::{Browser, DESKTOP, PHONE},
    common::run,
};
use serde_json::json;
use std::fs;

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
        assert!(svg.starts_with("<svg ") && svg.contains(" xmlns=") && svg.ends_with("</svg>\n"));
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

/// Where on the screen each piece of one of the page's figures is.
fn places(browser: &mut Browser, figure: &str) -> Vec<(i64, i64)> {
    let centres = browser.eval(&format!(
        "document.getAnimations().forEach(animation => animation.finish());
         [...document.querySelectorAll('#{figure} .piece rect')].map(piece => piece.getBoundingClientRect())
           .map(({{ x, y, width, height }}) => [x + width / 2, y + height / 2].map(Math.round))"
    ));
    serde_json::from_value(centres).unwrap()
}

/// The tiles of a figure, in the order in which one reads them off the screen.
fn tiles(browser: &mut Browser, figure: &str) -> Vec<usize> {
    let places = places(browser, figure);
    let mut tiles: Vec<usize> = (1..=places.len()).collect();
    tiles.sort_by_key(|tile| (places[tile - 1].1, places[tile - 1].0));
    tiles
}

#[test]
#[ignore = "needs chromium"]
fn browser_plays_steps_and_scrubs_both_puzzles() {
    let (dir, browser) = (tempfile::tempdir().unwrap(), &mut Browser::start());
    let (page, title) = (dir.path().join("page.html"), "</title><script>document.write(1)</script>");
    let shown = |browser: &mut Browser| browser.eval("Number(document.getElementById('scrub').value)");
    for (position, moves, first_label, width) in
        [(BOARD, "UL2", "tile 4 up", PHONE), (TOWER, "AB AC BC", "disc 1 A->B", DESKTOP)]
    {
        run(&["render", position, moves, "--title", title, "--out", page.to_str().unwrap()]).exits(0);
        browser.open(&dir.path().join("page.html#2"), width);
        assert!(browser.fits() && browser.text("h1") == title && shown(browser) == 2);
        let second = places(browser, "played");
        for (key, number) in [("Home", 0), ("ArrowLeft", 0), ("End", 3), ("ArrowRight", 3), ("ArrowLeft", 2)] {
            browser.press(key);
            assert_eq!(shown(browser), number, "{key}");
        }
        assert_eq!(places(browser, "played"), second);
        for (control, number) in [("#last", 3), ("#move-2", 2), ("#back", 1), ("#first", 0), ("#next", 1)] {
            browser.click(control);
            assert_eq!(shown(browser), number, "{control}");
        }
        assert_eq!(browser.text("#status"), format!("Move 1 of 3: {first_label}"));
        browser.click("#scrub");
        browser.press("Home");
        let (before, order) = (places(browser, "played"), tiles(browser, "played"));
        browser.press(" ");
        browser.wait_for("document.getElementById('play').textContent == 'Play'");
        assert_eq!(shown(browser), 3);
        if position == BOARD {
            assert_eq!([order, tiles(browser, "played")], [[1, 2, 3, 5, 6, 4, 7, 8], [1, 2, 3, 4, 5, 6, 7, 8]]);
        } else {
            let after = places(browser, "played");
            assert!(after[0].0 == after[1].0 && after[0].0 > before[0].0, "the tower stands on a later peg");
            assert!(after[0].1 < after[1].1 && [after[0].1, after[1].1] == [before[0].1, before[1].1]);
        }
        assert_eq!(browser.eval("performance.getEntriesByType('resource').length"), 0);
    }
}

#[test]
#[ignore = "needs chromium"]
fn browser_marks_losses_and_plays_the_better_line_beside_them() {
    let (dir, browser) = (tempfile::tempdir().unwrap(), &mut Browser::start());
    let (page, board) = (dir.path().join("page.html"), "8 6 7/2 5 4/3 0 1");
    let by_lines = run(&["solve", "--fast", "--node-limit", "1", "--json", board]).exits(0).json();
    let moves = by_lines["moves"].as_str().unwrap();
    let analysis = run(&["analyze", board, moves, "--json"]).exits(0).json();
    let losses = analysis["losses"].as_array().unwrap();
    let span = |at: usize| ["first_move", "last_move"].map(|field| losses[at][field].as_u64().unwrap());
    let marked: Vec<String> =
        (0..losses.len()).flat_map(|at| span(at)[0]..=span(at)[1]).map(|at| format!("move-{at}")).collect();
    run(&["analyze", board, moves, "--out", page.to_str().unwrap()]).exits(0);
    for width in [PHONE, DESKTOP] {
        browser.open(&page, width);
        assert_eq!(browser.eval("[...document.querySelectorAll('#moves .loss')].map(move => move.id)"), json!(marked));
        assert_eq!(
            browser.eval("document.querySelectorAll('#moves .mistake').length"),
            analysis["mistakes"].as_array().unwrap().len()
        );
        assert!(browser.fits() && browser.text("#summary").contains("Optimum: 31"));

        let [first, last] = span(0);
        browser.click("#moves .loss");
        assert!(browser.text("#status").starts_with(&format!("Move {first} of")));
        browser.press("ArrowLeft");
        assert_eq!(tiles(browser, "played"), tiles(browser, "better"));
        browser.click("#play");
        browser.wait_for("document.getElementById('play').textContent == 'Play'");
        assert!(browser.text("#status").starts_with(&format!("Move {last} of")));
        assert_eq!(tiles(browser, "played"), tiles(browser, "better"));
        let (left, right) = (places(browser, "played"), places(browser, "better"));
        assert!(
            browser.fits()
                && left.iter().all(|played| right.iter().all(|better| played.0 < better.0 && better.0 < width.into()))
        );

        browser.press("Escape");
        assert!(places(browser, "better").is_empty());
        browser.click("#losses button");
        assert!(browser.text("#better figcaption").starts_with("Better: "));
    }
    run(&["render", board, moves, "--out", page.to_str().unwrap()]).exits(0);
    browser.open(&page, PHONE);
    browser.click("#moves .loss");
    assert_eq!(places(browser, "better").len(), 8);
}
