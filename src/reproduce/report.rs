//! The files of a report: one HTML page that needs no other, the claims as JSON Lines, and each plot.

use super::{Line, Outcome, Section};
use crate::{
    Result,
    io::render::escape,
    runtime::{store, system, units::show_seconds},
};
use std::path::Path;

pub(crate) const REPORT_NAME: &str = "report.html";

const HEAD: &str = r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>optile: the claims, recomputed</title>
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #1c1c1c; background: white; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.5rem 0 .5rem }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem; border-bottom: 1px solid #ddd; overflow-wrap: anywhere }
th:first-child { width: 48% } th:last-child { width: 4rem }
code, .aside { color: #595959; font-size: .85rem }
.pass { color: #00694d; font-weight: bold } .fail { color: white; background: #b3261e; font-weight: bold }
svg { display: block; max-width: 100%; height: auto; margin: 1rem auto }
</style>
<h1>The claims, recomputed</h1>
"#;

pub(crate) fn save(sections: &[Section], dir: &Path) -> Result<()> {
    let write = |name: &str, text: &str| store::write_atomic(&dir.join(name), |file| file.write_all(text.as_bytes()));
    for section in sections {
        section.plot.as_ref().map_or(Ok(()), |plot| write(&format!("{}.svg", section.group.name), plot))?;
    }
    store::write_atomic(&dir.join("claims.jsonl"), |file| {
        lines(sections).try_for_each(|line| writeln!(file, "{}", serde_json::to_string(line)?))
    })?;
    write(REPORT_NAME, &page(sections))
}

fn lines(sections: &[Section]) -> impl Iterator<Item = &Line> {
    sections.iter().flat_map(|section| &section.lines)
}

/// Such as `40 of 41 claims pass, 1 failed`.
pub(crate) fn summary(sections: &[Section]) -> String {
    let count = |outcome| lines(sections).filter(|line| line.outcome == outcome).count();
    let mut summary = format!("{} of {} claims pass", count(Outcome::Pass), lines(sections).count());
    for (outcome, name) in [(Outcome::Fail, "failed"), (Outcome::NotRun, "not run")] {
        summary.extend((count(outcome) > 0).then(|| format!(", {} {name}", count(outcome))));
    }
    summary
}

fn page(sections: &[Section]) -> String {
    let class = if lines(sections).all(|line| line.outcome == Outcome::Pass) { "pass" } else { "fail" };
    let machine = escape(&system::processor_name().unwrap_or_else(|| std::env::consts::ARCH.into()));
    let (version, threads) = (env!("CARGO_PKG_VERSION"), rayon::current_num_threads());
    let mut page = format!(
        "{HEAD}<p><span class=\"{class}\">{}.</span></p>\n<p class=\"aside\">optile {version} on {machine}; threads: {threads}.</p>\n",
        summary(sections)
    );
    for section in sections {
        let group = section.group;
        page += &format!("<h2 id=\"{}\">{}</h2>\n", group.name, escape(group.title));
        page.extend(section.note.as_ref().map(|note| format!("<p>{}</p>\n", escape(note))));
        page += "<table><tr><th>Claim<th>Claimed<th>Computed<th>Result\n";
        page.extend(section.lines.iter().map(|line| row(line, group.source)));
        let time = section.note.as_ref().map(|_| format!(" This run spent {} on it.", show_seconds(section.seconds)));
        page += &format!(
            "</table>\n<p class=\"aside\">Source: {}.{}</p>\n",
            escape(group.source),
            time.unwrap_or_default()
        );
        page += section.plot.as_deref().unwrap_or("");
    }
    page + "</html>\n"
}

fn row(line: &Line, usual_source: &str) -> String {
    let origin = if line.source == usual_source { String::new() } else { format!(" (from {})", line.source) };
    format!(
        "<tr><td>{} <code>{}</code><td>{}{origin}<td>{}<td class=\"{}\">{}\n",
        escape(line.statement),
        line.id,
        escape(&line.shown_claim()),
        escape(line.computed.as_deref().unwrap_or("")),
        ["pass", "fail", "aside"][line.outcome as usize],
        line.outcome.name()
    )
}
