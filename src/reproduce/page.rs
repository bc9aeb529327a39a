//! The report as one HTML page, which needs no other file and no script.

use super::{Line, Outcome, Report, Section, claim::Items};
use crate::{
    io::render::escape,
    runtime::{system, units::show_seconds},
};
use itertools::Itertools;

const STYLE: &str = include_str!("page.css");
const TITLE: &str = "Sliding tiles and the Tower of Hanoi: the claims, recomputed";
const INTRODUCTION: &str = "Each claim below comes from a paper or a published table. optile has computed its value \
     afresh, with code that never sees the claimed one. An inequality is reported by its worst case.";

pub(super) fn html(report: &Report) -> String {
    let machine = escape(&system::processor_name().unwrap_or_else(|| std::env::consts::ARCH.into()));
    let (version, threads) = (env!("CARGO_PKG_VERSION"), rayon::current_num_threads());
    let (class, summary) = (class(report.outcome()), report.summary());
    let advice = match report.outcome() {
        Outcome::NotRun => " None has failed. The run has not finished, and the same command goes on with it.",
        _ => "",
    };
    let overview = report.sections.iter().map(overview_item).join("\n");
    let sections = report.sections.iter().map(section).join("\n");
    format!(
        r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{TITLE}</title>
<style>
{STYLE}</style>
<main>
<h1>{TITLE}</h1>
<p>{INTRODUCTION}</p>
<p class="banner {class}"><strong>{summary}.</strong>{advice}</p>
<ol class="overview">
{overview}
</ol>
{sections}
</main>
<footer>Written by <code>optile reproduce</code> {version} on {machine}; threads: {threads}.</footer>
</html>
"#
    )
}

fn class(outcome: Outcome) -> &'static str {
    ["pass", "fail", "waiting"][outcome as usize]
}

fn overview_item(section: &Section) -> String {
    let passed = section.lines.iter().filter(|line| line.outcome == Outcome::Pass).count();
    let outcome = Outcome::of_all(&section.lines);
    let tally = match outcome {
        Outcome::NotRun => outcome.name().into(),
        _ => format!("{passed} of {} pass", section.lines.len()),
    };
    format!(r#"<li><span>{}</span> <span class="badge {}">{tally}</span>"#, escape(section.title), class(outcome))
}

fn section(section: &Section) -> String {
    let Section { name, group, .. } = section;
    let (title, about, source) = (escape(section.title), escape(group.about), escape(group.source));
    let claims =
        section.lines.iter().zip(group.claims).map(|(line, claim)| row(line, claim.items, group.source)).join("\n");
    let plot = section.plot.as_ref().map_or(String::new(), |plot| format!("<figure>{plot}</figure>\n"));
    let method = section.note.as_ref().map_or(String::new(), |note| {
        let (note, time) = (escape(note), show_seconds(section.seconds));
        format!("<details open><summary>How it was computed, in {time}</summary><p>{note}</p></details>\n")
    });
    let assumed = match section.assumes.iter().map(|sentence| format!("<li>{}", escape(sentence))).join("") {
        list if list.is_empty() => list,
        list => format!("<details><summary>What is left to a written proof</summary><ul>{list}</ul></details>\n"),
    };
    format!(
        r#"<section><h2 id="{name}">{title}</h2>
<p>{about}</p>
<ul class="claims">
{claims}
</ul>
{plot}{method}{assumed}<p class="aside">Source: {source}.</p></section>"#
    )
}

fn row(line: &Line, items: Items, usual_source: &str) -> String {
    let origin = if line.source == usual_source { String::new() } else { format!(" (from {})", line.source) };
    let values = item_by_item(line, items).filter(|_| origin.is_empty()).unwrap_or_else(|| {
        let (claimed, computed) = (escape(&line.shown_claim()), escape(line.computed.as_deref().unwrap_or("–")));
        format!("<dl><div><dt>claimed{origin}<dd>{claimed}</div><div><dt>computed<dd>{computed}</div></dl>")
    });
    let (statement, id, class, outcome) = (escape(line.statement), &line.id, class(line.outcome), line.outcome.name());
    format!(r#"<li><p>{statement} <code>{id}</code></p><span class="badge {class}">{outcome}</span>{values}"#)
}

/// A list of values as one labelled cell for each. A cell shows two values only where they differ.
fn item_by_item(line: &Line, items: Items) -> Option<String> {
    let claimed = line.claimed.split(' ').collect_vec();
    let computed = line.computed.as_ref().map_or(claimed.clone(), |computed| computed.split(' ').collect());
    let labels = items.labels(claimed.len()).filter(|_| computed.len() == claimed.len())?;
    let cells = itertools::izip!(labels, claimed, computed).map(|(label, claimed, computed)| {
        let (label, shown) = (escape(&label), escape(computed));
        match claimed == computed {
            true => format!("<div><dt>{label}<dd>{shown}</div>"),
            false => format!(r#"<div class="fail"><dt>{label}<dd>{shown}, not {}</div>"#, escape(claimed)),
        }
    });
    let heading = ["Computed, and each as claimed", "Computed", "Claimed"][line.outcome as usize];
    Some(format!(r#"<div class="items"><span class="aside">{heading}:</span><dl>{}</dl></div>"#, cells.format("")))
}
