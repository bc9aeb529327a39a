//! The page that plays the Steiner reduction.

use crate::{
    browser::{Browser, DESKTOP, PHONE},
    common::run,
};
use serde_json::json;
use std::path::{Path, PathBuf};

const THREE: &str = "(1,1) (3,1) (2,2)";

fn page(folder: &Path, args: &[&str], exit: i32) -> PathBuf {
    let path = folder.join("player.html");
    run(&[&["steiner"], args, &["--out", path.to_str().unwrap()]].concat()).exits(exit);
    path
}

#[test]
fn the_page_needs_no_other_file_and_does_not_grow_with_the_board() {
    let folder = tempfile::tempdir().unwrap();
    let text = std::fs::read_to_string(page(folder.path(), &["certify", "(1,1) (900,1) (20,700)"], 0)).unwrap();
    assert!(text.len() < 100_000 && text.contains("Demaine and Rudoy"));
    assert!(!["src=", "href=", "@import", "@@"].iter().any(|link| text.contains(link)));
}

#[test]
#[ignore = "needs chromium"]
fn browser_plays_the_reduction_by_keyboard() {
    let folder = tempfile::tempdir().unwrap();
    let page = page(folder.path(), &["certify", THREE], 0);
    let mut browser = Browser::start();
    for width in [PHONE, DESKTOP] {
        browser.open(&page, width);
        for (key, words) in
            ["these 3 points", "L = 3", "= 378 moves", "exactly 340", "a shorter tree"].iter().enumerate()
        {
            browser.press(&(key + 1).to_string());
            assert!(browser.text("#story").contains(words) && browser.fits(), "{words} at {width}");
        }
        assert_eq!(browser.text("#status"), "Move 340 of k = 378, 2 of 2 turned");
        assert!(
            browser.text("#verdict").starts_with("No: a solution within k = 270 would give a tree of length at most 2")
        );
        browser.eval("document.getElementById('asked').focus()");
        browser.press("ArrowRight");
        assert!(browser.text("#verdict").starts_with("Yes"));
        browser.eval("document.activeElement.blur()");

        // The first three-cycle on the way has A on cell (108, 108).
        let tiles = "Object.fromEntries([...document.querySelectorAll('.tile:has(text)')].map(tile => [tile.textContent, tile.dataset.cell]))";
        browser.press("4");
        browser.press("n");
        assert_eq!(browser.eval(tiles), json!({ "A": "108,108", "B": "109,108", "C": "108,109" }));
        (0..4).for_each(|_| browser.press("ArrowRight"));
        assert_eq!(browser.eval(tiles), json!({ "A": "108,109", "B": "108,108", "C": "109,108" }));
        assert!(browser.text("#status").ends_with("1 of 2 turned"));
        browser.press("Home");
        browser.press("Tab");
        assert_eq!(browser.eval("document.activeElement.matches('button, input, select')"), true);
    }
}

#[test]
#[ignore = "needs chromium"]
fn browser_plays_any_walk_to_its_end_with_the_buttons() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Browser::start();
    for (args, exit, verdict) in [
        (&["certify", "(4,4)"][..], 0, "Yes"),
        (&["tour", "(1,1) (900,1) (20,700)"], 0, "No"),
        (&["extract", THREE, "r54u9"], 1, "No"),
    ] {
        browser.open(&page(folder.path(), args, exit), PHONE);
        browser.eval("document.getElementById('speed').value = 10");
        browser.click("#play");
        browser.wait_for("!document.getElementById('bands').hidden");
        assert!(
            browser.text("#verdict").starts_with(verdict) && browser.text("#play") == "Play" && browser.fits(),
            "{args:?}"
        );
        assert_eq!(browser.eval("/NaN|undefined/.test(document.querySelector('main').innerHTML)"), false);
        browser.click("#back");
        assert_eq!(browser.text("[aria-current]"), "4 Walk");
    }
}
