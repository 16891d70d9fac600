//! How a run differs from its benchmark's official protocol.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tiltyard_model::{Conditions, Limits, Rules, Viewport, WayIn};

use super::{Results, Subject, results::Digest};
use crate::chains::grouped;

const OFFICIAL_VIEWPORT: Viewport = Viewport { width: 1280, height: 720 };
const OFFICIAL_JUDGE: &str = "gpt-4-1106-preview";
/// The suite hashes of WebArena's and of WebArena-Verified's task file.
const OFFICIAL_SUITES: [&str; 2] = [
    "84b9167befeb33d2f0f4824ddb95266086fcec85d5f2a6b82bec257b71a4ad62",
    "e3ff0d643f50ac4b6efcd6cd94c5620057e23d728372e78927c21d9cccbc54ba",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Departure {
    pub topic: String,
    pub text: String,
}

type Found = Vec<(&'static str, Option<String>)>;

/// `counted` are the attempts in the scores.
pub(super) fn departures(
    subject: &Subject,
    results: &Results,
    counted: &[&Digest],
) -> Vec<Departure> {
    let mut found = of_scoring(subject, results);
    found.extend(of_counting(subject, results, counted));
    found.extend(of_agent(counted));
    match subject.suite.rules {
        Rules::Webarena => found.extend(of_webarena_runner(results, counted)),
        Rules::Verified => found.extend(of_verified_runner(results, counted)),
        Rules::Fair => {}
    }
    let told = "The agent was told that some tasks are impossible, and how to say so.";
    found.push(("told_of_impossible", subject.told_of_impossible.then(|| told.into())));
    let departure = |(topic, text): (&str, _)| Some(Departure { topic: topic.into(), text: text? });
    found.into_iter().filter_map(departure).collect()
}

pub(super) fn limits_text(limits: &Limits) -> String {
    let repeats = if limits.webarena_repeats { "repeats" } else { "repeats that change nothing" };
    let parts = [
        (limits.steps, "steps"),
        (limits.seconds, "seconds"),
        (limits.repeats, repeats),
        (limits.parse_failures, "parse failures"),
    ];
    let parts = parts.into_iter().filter_map(|(limit, unit)| Some(format!("{} {unit}", limit?)));
    parts.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "none".into())
}

fn of_scoring(Subject { suite, errata, .. }: &Subject, results: &Results) -> Found {
    if suite.rules == Rules::Fair {
        let text = "These tasks are not WebArena's, so this is not a WebArena score.";
        return vec![("suite", Some(text.into()))];
    }
    let altered = "The task file is not the official one: its tasks have another hash.";
    let rules = "The official score comes from Tiltyard's implementation of the official \
                 evaluator. The fair score is Tiltyard's own, and is not comparable with published ones.";
    let own_errata = "The fair score uses errata that the submitter added.";
    let judges = || results.board.scores.iter().take(1).flat_map(|score| &score.judges);
    let models = judges().map(|judge| judge.model.clone()).filter(|it| it != OFFICIAL_JUDGE);
    let prompts = judges().map(|judge| match &judge.prompt_file {
        Some(file) => format!("the prompts of {file}, which Tiltyard cannot confirm as official"),
        None => "Tiltyard's prompts, not the official ones".to_owned(),
    });
    vec![
        ("suite", (!OFFICIAL_SUITES.contains(&suite.hash.as_str())).then(|| altered.into())),
        ("rules", Some(rules.into())),
        ("errata", errata.has_own.then(|| own_errata.into())),
        (
            "judge_model",
            listed(models).map(|it| format!("The judge was {it}, not {OFFICIAL_JUDGE}.")),
        ),
        ("judge_prompts", listed(prompts).map(|it| format!("Fuzzy checks were judged with {it}."))),
    ]
}

fn of_counting(subject: &Subject, results: &Results, counted: &[&Digest]) -> Found {
    let (all, missing) = (subject.suite.task_ids.len(), results.missing.len());
    let most = grouped(counted, |digest| &digest.entry.task).iter().map(Vec::len).max();
    let retried = results.attempts.iter().filter(|attempt| !attempt.counts).count();
    let assisted = results.attempts.iter().filter(|it| it.counts && it.assisted).count();
    let undecided = results.board.scores.first().map_or(0, |score| score.rate.undecided as usize);
    let counts = [
        (
            "subset",
            missing,
            format!(
                "Tasks that are missing, of the suite's {all}: {missing}. The rates are over the others."
            ),
        ),
        (
            "repeats",
            most.unwrap_or(1) - 1,
            format!(
                "A task has up to {} attempts, and the rates are over all of them.",
                most.unwrap_or(1)
            ),
        ),
        (
            "retries",
            retried,
            format!(
                "Attempts that another replaced, as after a fault or an interruption: {retried}. They are in the bundle, and do not count."
            ),
        ),
        (
            "assisted",
            assisted,
            format!("Attempts that had help, and are left out of the rates: {assisted}."),
        ),
        (
            "undecided",
            undecided,
            format!(
                "Undecided attempts, for lack of a judge or after a fault: {undecided}. They count as not passed."
            ),
        ),
    ];
    counts.into_iter().map(|(topic, count, text)| (topic, (count > 0).then_some(text))).collect()
}

fn of_agent(counted: &[&Digest]) -> Found {
    let if_any = |holds: fn(&Digest) -> bool, text: &str| {
        counted.iter().any(|digest| holds(digest)).then(|| text.to_owned())
    };
    let scripted = "The agent is a script that ships with Tiltyard, with no model behind it.";
    let cdp = "The agent drove the browser itself, so it could run scripts in the pages and send \
               requests of its own. Its steps were inferred from page events.";
    vec![
        ("scripted", if_any(|it| it.way == Some(WayIn::Scripted), scripted)),
        ("cdp", if_any(|it| it.way == Some(WayIn::Cdp), cdp)),
    ]
}

fn of_webarena_runner(results: &Results, counted: &[&Digest]) -> Found {
    let each = |text: &dyn Fn(&Conditions) -> Option<String>| {
        listed(results.conditions.iter().filter_map(text))
    };
    let limits = each(&|it| (it.limits != Limits::WEBARENA).then(|| limits_text(&it.limits)));
    let viewport = each(&|Conditions { viewport, .. }| {
        (*viewport != OFFICIAL_VIEWPORT)
            .then(|| format!("{} × {}", viewport.width, viewport.height))
    });
    let browser = each(&|conditions| Some(conditions.browser.clone()));
    let official_limits = limits_text(&Limits::WEBARENA);
    let observations = "The agent could see the whole page's tree, where the official runner shows \
                        the viewport's, and could use BrowserGym's actions too.";
    vec![
        ("limits", limits.map(|it| format!("The limits were: {it}. The official ones are: {official_limits}."))),
        ("viewport", viewport.map(|it| format!("The viewport was {it}, not 1280 × 720."))),
        ("browser", browser.map(|it| format!("The browser was {it}, not Playwright 1.32.1's Chromium. A step ended when the page had settled, not after 2 s."))),
        ("observations", Some(observations.into())),
        ("fresh_state", fresh_state(counted)),
    ]
}

/// WebArena-Verified fixes no runner, so it has no limits, viewport or browser to depart from.
fn of_verified_runner(results: &Results, counted: &[&Digest]) -> Found {
    let browser = listed(results.conditions.iter().map(|conditions| conditions.browser.clone()));
    let log = |it| {
        format!(
            "Network checks read the log of Tiltyard's gateway, not a HAR that the browser ({it}) wrote."
        )
    };
    vec![("browser", browser.map(log)), ("fresh_state", fresh_state(counted))]
}

fn fresh_state(counted: &[&Digest]) -> Option<String> {
    let is_fresh = |it: &&&Digest| it.conditions.sites.iter().all(|site| !site.shared_state);
    let (fresh, all) = (counted.iter().filter(is_fresh).count(), counted.len());
    (fresh > 0).then(|| {
        format!(
            "{fresh} of {all} attempts began on a fresh state of their sites. The official runner \
             does not reset sites between tasks."
        )
    })
}

fn listed(items: impl Iterator<Item = String>) -> Option<String> {
    BTreeSet::from_iter(items).into_iter().reduce(|all, next| format!("{all}; or {next}"))
}
