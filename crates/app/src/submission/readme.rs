//! The page that a bundle's reader opens first.

use tiltyard_model::{Conditions, JudgeIdentity};
use tiltyard_store::{Rate, Scoreboard};

use super::{Manifest, Subject, departures::limits_text};
use crate::wording::{percent, word};

const GUIDE: &str = include_str!("guide.md");

pub(super) fn readme(Manifest { tiltyard, subject, results, .. }: &Manifest) -> String {
    let Subject { run, started, agent, suite, errata, .. } = subject;
    let stated = |value: &Option<String>| value.as_deref().map_or("not stated".into(), plain);
    let seed = suite.seed.as_ref().map_or(String::new(), |seed| format!(", seed {seed}"));
    let mut facts = vec![
        format!("Agent version: {}", stated(&agent.details.version)),
        format!("Agent model: {}", stated(&agent.details.model)),
        format!("Run: {run}, begun {started}"),
        format!("Suite: {} tasks{seed}, hash {}", suite.task_ids.len(), suite.hash),
        format!("Errata: hash {}", errata.hash),
        format!("Written by Tiltyard {tiltyard}"),
    ];
    facts.extend(results.conditions.iter().map(conditions_text));
    let mut notes = Vec::new();
    for score in &results.board.scores {
        let rules = word(&score.rules);
        facts.extend(
            score.judges.iter().map(|it| format!("Judge under {rules}: {}", judge_text(it))),
        );
        let judged = |note: &String| format!("{rules}: {} {}", score.judged, plain(note));
        notes.extend(score.judge_note.iter().map(judged));
        notes.extend(score.across_prompts.iter().map(|across| {
            let (mean, spread) = (percent(across.mean), across.spread * 100.0);
            format!("{rules}, across the judge's prompts: mean {mean}, spread {spread:.1} points")
        }));
    }
    let undecided = results.undecided.iter();
    let mut tasks = vec![ids("Missing", &results.missing), ids("Assisted", &results.assisted)];
    tasks.extend(undecided.map(|(rules, tasks)| ids(&format!("Undecided under {rules}"), tasks)));
    let departures = Vec::from_iter(results.departures.iter().map(|it| plain(&it.text)));
    let sections = [
        format!("# {} on {}\n", plain(&agent.actor.name), plain(&suite.name)),
        table(&results.board),
        list(&notes),
        format!("## Versions\n\n{}", list(&facts)),
        format!("## Departures from the official protocol\n\n{}", list(&departures)),
        format!("## Tasks to note\n\n{}", list(&tasks)),
        GUIDE.to_owned(),
    ];
    Vec::from_iter(sections.into_iter().filter(|section| !section.is_empty())).join("\n")
}

/// A recheck looks for it in the README, so its form belongs to the bundle's format.
pub(super) fn table(board: &Scoreboard) -> String {
    let scores = board.scores.iter().map(|score| row(&word(&score.rules), &score.rate));
    let reviewed = board.reviewed.iter().map(|it| row("fair, with reviewers' rulings", &it.rate));
    let head = "| Rules | n | Passed | Undecided | Rate | If the undecided passed | 95% Wilson interval |\n\
                |---|---|---|---|---|---|---|\n";
    [head.to_owned()].into_iter().chain(scores).chain(reviewed).collect()
}

fn row(label: &str, Rate { n, passed, undecided, bounds, wilson, .. }: &Rate) -> String {
    let ([rate, best], [low, high]) = (bounds.map(percent), wilson.map(percent));
    format!("| {label} | {n} | {passed} | {undecided} | {rate} | {best} | {low} to {high} |\n")
}

fn conditions_text(Conditions { limits, viewport, browser, harness, .. }: &Conditions) -> String {
    let (width, height, limits) = (viewport.width, viewport.height, limits_text(limits));
    plain(&format!(
        "Attempts: Tiltyard {harness}, {browser} at {width} × {height}; limits: {limits}"
    ))
}

fn judge_text(JudgeIdentity { api, model, prompts_hash, .. }: &JudgeIdentity) -> String {
    plain(&format!("{model}, by the {api} API, with prompts of hash {prompts_hash}"))
}

fn ids(label: &str, tasks: &[String]) -> String {
    match tasks.len() {
        0 => format!("{label}: none"),
        count => format!("{label} ({count}): {}", plain(&tasks.join(", "))),
    }
}

fn list(items: &[String]) -> String {
    items.iter().map(|item| format!("- {item}\n")).collect()
}

/// Names come from users, and must not become Markdown or HTML.
fn plain(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '#' | '~' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
