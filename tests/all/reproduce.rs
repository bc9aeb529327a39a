//! `optile reproduce`, on its quick groups.

use crate::{
    browser::{Browser, DESKTOP, PHONE},
    common::{Ran, run},
};
use std::{fs, path::Path};

fn reproduce(dir: &Path, flags: &[&str]) -> Ran {
    run(&[&["reproduce", "--out", dir.to_str().unwrap()], flags].concat())
}

#[test]
fn the_claims_pass_and_the_report_stands_alone() {
    let dir = tempfile::tempdir().unwrap();
    let ran = reproduce(dir.path(), &["--only", "reduction,optima,bounds,hanoi,anomaly,diameters", "--json"]).exits(0);
    let (lines, page) = (ran.json_lines(), fs::read_to_string(dir.path().join("report.html")).unwrap());
    assert_eq!(lines.len(), 34);
    assert!(lines.iter().all(|line| line["status"] == "pass" && page.contains(line["id"].as_str().unwrap())));
    assert_eq!(fs::read_to_string(dir.path().join("claims.jsonl")).unwrap(), ran.stdout);
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(!["src=", "href=", "url(", "<script"].iter().any(|link| page.contains(link)));
    assert!(page.contains("What is left to a written proof") && page.contains("Hanan"));
    run(&["check", dir.path().join("diameter-3x3.json").to_str().unwrap()]).exits(0);
}

#[test]
fn a_wrong_claim_fails_and_its_text_stays_text() {
    let dir = tempfile::tempdir().unwrap();
    let flags = ["--only", "bounds", "--claim", "bounds.constructive=2", "--claim", "bounds.misplaced=<script>"];
    reproduce(dir.path(), &flags).exits(1).says("FAIL    bounds.constructive").says("4 of 6 claims pass, 2 failed");
    let page = fs::read_to_string(dir.path().join("report.html")).unwrap();
    assert!(page.matches(">FAIL").count() == 2 && !page.contains("<script"));
}

#[test]
fn a_stopped_run_claims_nothing_that_it_did_not_reach() {
    let dir = tempfile::tempdir().unwrap();
    let lines =
        reproduce(dir.path(), &["--only", "5x3", "--full", "--time-limit", "0.3s", "--json"]).exits(3).json_lines();
    assert_eq!(lines.iter().map(|line| &line["id"]).collect::<Vec<_>>(), ["5x3.diameter", "4x4.diameter"]);
    assert!(lines.iter().all(|line| line["status"] == "not_run" && line["computed"].is_null()));
    assert!(fs::read_to_string(dir.path().join("report.html")).unwrap().contains("0 of 2 claims pass, 2 not run"));
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    let dir = tempfile::tempdir().unwrap();
    reproduce(dir.path(), &["--only", "towers"]).exits(2).says("hanoi");
    reproduce(dir.path(), &["--claim", "nothing=1"]).exits(2).says("no claim of this run");
    reproduce(dir.path(), &["--claim", "bounds.cubic=much"]).exits(2).says("expected a value such as 0.999");
    fs::write(dir.path().join("file"), "").unwrap();
    reproduce(&dir.path().join("file"), &[]).exits(2).says("cannot create");
}

#[test]
#[ignore = "needs chromium"]
fn browser_shows_the_report_at_any_width() {
    let dir = tempfile::tempdir().unwrap();
    let page = dir.path().join("report.html");
    let is_red = "getComputedStyle(document.querySelector('.banner')).backgroundColor == 'rgb(179, 38, 30)'";
    let mut browser = Browser::start();
    reproduce(dir.path(), &["--only", "optima,bounds"]).exits(0);
    for width in [320, PHONE, DESKTOP] {
        browser.open(&page, width);
        assert!(browser.fits() && browser.eval(is_red) == false, "{width}");
        let no_label_is_cut_off = "[...document.querySelectorAll('svg text')].every(text => {
            const [label, plot] = [text, text.closest('svg')].map(element => element.getBoundingClientRect());
            return label.left >= plot.left - 1 && label.right <= plot.right + 1 && label.bottom <= plot.bottom + 1;
        })";
        assert_eq!(browser.eval(no_label_is_cut_off), true, "{width}");
        assert_eq!(browser.eval("document.querySelectorAll('svg .legend').length"), 2);
        assert!(browser.text("#bounds ~ figure .legend").contains("slope 3.0"));
        browser.press("Tab");
        browser.press("Enter");
        assert_eq!(browser.eval("document.querySelector('details').open"), false);
    }
    for (flag, exit, red) in
        [("--only=5x3 --time-limit=0.1s", 3, false), ("--only=bounds --claim=bounds.cubic=2", 1, true)]
    {
        reproduce(dir.path(), &flag.split(' ').collect::<Vec<_>>()).exits(exit);
        browser.open(&page, PHONE);
        assert!(browser.fits() && browser.eval(is_red) == red, "{flag}");
    }
}
