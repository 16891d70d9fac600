//! The conditions that attempts were made under, and how two sides differ in them.

use std::collections::BTreeSet;

use tiltyard_model::{Limits, SiteVersion, Viewport};
use tiltyard_store::outcomes::{Outcome, Outcomes, Setting, UNKNOWN_SUITE};

use super::{Mismatch, Setup, distinct, word};

impl Setup {
    pub(super) fn of(all: &Outcomes, rows: &[&Outcome]) -> Self {
        let places = distinct(rows.iter().filter_map(|row| row.setting));
        let settings = || places.iter().map(|place| &all.settings[*place]);
        let each = |text: fn(&Setting) -> String| sorted(settings().map(text));
        let mut rules = Vec::new();
        for place in distinct(rows.iter().filter_map(|row| row.grading)) {
            if !rules.contains(&all.gradings[place].rules) {
                rules.push(all.gradings[place].rules);
            }
        }
        Self {
            rules,
            limits: each(|it| limits_text(it.conditions.limits)),
            browsers: each(|it| it.conditions.browser.clone()),
            viewports: each(|it| {
                let Viewport { width, height } = it.conditions.viewport;
                format!("{width} × {height}")
            }),
            briefings: each(|it| {
                let told = if it.told_of_impossible { "told" } else { "not told" };
                format!("{told} that some tasks are impossible")
            }),
            sites: sorted(settings().flat_map(|it| &it.conditions.sites).map(site_text)),
            harnesses: each(|it| it.conditions.harness.clone()),
        }
    }
}

/// Neither side is empty, and each is on one suite.
pub(super) fn mismatches(all: &Outcomes, sides: [&[&Outcome]; 2]) -> Vec<Mismatch> {
    let suites = sides.map(|rows| &all.suites[all.tasks[rows[0].task].suite]);
    let [a, b] = sides.map(|rows| aspects(all, rows));
    let mut found = Vec::new();
    if suites[0].hash != suites[1].hash {
        let [a, b] = suites.map(|suite| match suite.hash.as_str() {
            UNKNOWN_SUITE => "not known".to_owned(),
            hash if hash.starts_with(UNKNOWN_SUITE) => format!("{} (as imported)", suite.name),
            hash => format!("{} (hash {hash:.8})", suite.name),
        });
        found.push(Mismatch { what: "suite".into(), a, b });
    }
    for ((what, a), (_, b)) in a.into_iter().zip(b) {
        // What one side does not record is unknown, which `source` already says.
        if a != b && !a.is_empty() && !b.is_empty() {
            found.push(Mismatch { what: what.into(), a: a.join("; "), b: b.join("; ") });
        }
    }
    found
}

fn aspects(all: &Outcomes, rows: &[&Outcome]) -> [(&'static str, Vec<String>); 9] {
    let setup = Setup::of(all, rows);
    let sources = distinct(rows.iter().map(|row| usize::from(row.grading.is_none())));
    let sources = sources.into_iter().map(|at| ["attempted here", "imported"][at].to_owned());
    let gradings = distinct(rows.iter().filter_map(|row| row.grading));
    let judges = gradings.into_iter().filter_map(|place| {
        let grading = &all.gradings[place];
        Some(grading.card.under(grading.rules)?.basis.judge.as_ref()?.model.clone())
    });
    [
        ("source", sources.collect()),
        ("rules", sorted(setup.rules.iter().map(word))),
        ("judge", sorted(judges)),
        ("limits", setup.limits),
        ("browser", setup.browsers),
        ("viewport", setup.viewports),
        ("briefing", setup.briefings),
        ("sites", setup.sites),
        ("version", setup.harnesses),
    ]
}

fn sorted(texts: impl Iterator<Item = String>) -> Vec<String> {
    BTreeSet::from_iter(texts).into_iter().collect()
}

fn limits_text(limits: Limits) -> String {
    let counting = if limits.webarena_repeats { " as WebArena counts them" } else { "" };
    let parts = [
        limits.seconds.map(|most| format!("{most} s")),
        limits.steps.map(|most| format!("{most} steps")),
        limits.repeats.map(|most| format!("{most} repeats{counting}")),
        limits.parse_failures.map(|most| format!("{most} unparsed actions")),
    ];
    let given = parts.into_iter().flatten().reduce(|all, next| format!("{all}, {next}"));
    given.unwrap_or_else(|| "none".into())
}

fn site_text(SiteVersion { name, version, shared_state }: &SiteVersion) -> String {
    format!("{name} {version}{}", if *shared_state { " (shared state)" } else { "" })
}
