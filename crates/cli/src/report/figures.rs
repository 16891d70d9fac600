//! An analysis in words. Single people's figures are left to JSON, pages and tables.

use tiltyard_app::report::{
    Analysis, Breakdown, Cohort, CohortRole, CountedApart, Effort, Estimate, Spread, StudyFacts,
    SuiteAnalysis, TimePoint,
};

use super::labelled;
use crate::{
    compare::comparison_text,
    output::{percent, range_text, rate_text},
};

pub(super) fn paragraphs(analysis: &Analysis) -> Vec<String> {
    let mut parts = Vec::new();
    for suite in &analysis.suites {
        parts.extend(suite.cohorts.iter().filter_map(|cohort| cohort_text(suite, cohort)));
        parts.extend(suite.comparisons.iter().map(comparison_text));
        let suspects = suite.suspect_tasks.iter();
        let suspects: Vec<_> =
            suspects.map(|it| format!("{} (0 of {})", it.task, it.humans.n)).collect();
        if !suspects.is_empty() {
            parts.push(format!("Tasks that every person failed: {}", suspects.join(", ")));
        }
    }
    parts.extend(analysis.studies.iter().map(study_text));
    parts
}

/// Practice and assisted attempts have lines of their own.
pub(super) fn apart_text(apart: &CountedApart) -> Option<String> {
    let CountedApart { pilot, excluded, interrupted, broken, .. } = *apart;
    let all = [
        (pilot, "pilot"),
        (excluded, "excluded"),
        (interrupted, "interrupted"),
        (broken, "broken"),
    ];
    let some = all.iter().filter(|(count, _)| *count > 0);
    listed("uncounted", some.map(|(count, why)| format!("{count} {why}")))
}

fn cohort_text(suite: &SuiteAnalysis, cohort: &Cohort) -> Option<String> {
    let Estimate { rate, actors, .. } = &cohort.estimate;
    let who = match cohort.role {
        CohortRole::Humans => format!("All people ({actors})"),
        CohortRole::Scripted => format!("Scripted participants ({actors}; not human data)"),
        CohortRole::Agent if rate.n > 0 => cohort.name.clone(),
        _ => return None,
    };
    let heading = format!("{who} on {} (hash {:.8}), in detail", suite.suite, suite.suite_hash);
    Some(format!("{heading}\n{}", figures_text(cohort)))
}

pub(crate) fn figures_text(cohort: &Cohort) -> String {
    let Estimate { rate, clustered, templates, caveat, .. } = &cohort.estimate;
    let mut lines = vec![
        labelled("rate", &rate_text(rate)),
        labelled("clustered", &format!("{}; templates: {templates}", range_text(*clustered))),
    ];
    lines.extend(caveat.iter().map(|caveat| labelled("", caveat)));
    lines.extend(apart_text(&cohort.apart));
    for (label, parts) in [("site", &cohort.by_site), ("kind", &cohort.by_kind)] {
        lines.extend(parts.iter().map(|part| labelled(label, &breakdown_text(part))));
    }
    lines.extend(cohort.repeats.iter().skip(1).map(|it| {
        let (k, any, all) = (it.k, percent(it.pass_at_k), percent(it.pass_all_k));
        labelled("repeats", &format!("pass@{k} {any}, pass^{k} {all}; tasks: {}", it.tasks))
    }));
    lines.extend(effort_text(&cohort.effort));
    lines.extend(time_text(&cohort.by_time));
    lines.extend(cohort.giving_up.iter().map(|it| {
        let (right, wrong) = (&it.impossible, &it.false_give_ups);
        let text = format!(
            "right on {} of {} impossible tasks; gave up falsely on {} of {} others",
            right.passed, right.n, wrong.passed, wrong.n
        );
        labelled("can't do", &text)
    }));
    lines.extend(listed(
        "tags",
        cohort.tags.iter().map(|it| format!("{} ({})", it.tag, it.attempts)),
    ));
    lines.join("\n")
}

fn effort_text(effort: &Effort) -> Option<String> {
    let median =
        |spread: Option<Spread>, unit| spread.map(|it| format!("median {:.1} {unit}", it.median));
    let parts = [
        median(effort.seconds, "s"),
        median(effort.steps, "steps"),
        effort.cost_usd.map(|it| format!("${:.2} in all", it.total)),
        effort.progress.map(|it| format!("mean progress {}", percent(it.mean))),
        effort
            .passed_without_harm
            .as_ref()
            .map(|it| format!("{} of {} did harm", effort.did_harm, it.n)),
    ];
    listed("effort", parts.into_iter().flatten())
}

/// A few points of the curve, which end with its last.
fn time_text(points: &[TimePoint]) -> Option<String> {
    const SHOWN: usize = 4;
    let some = points.iter().rev().step_by(points.len().div_ceil(SHOWN).max(1)).rev();
    listed("in time", some.map(|it| format!("{} within {:.1} s", percent(it.rate), it.seconds)))
}

fn breakdown_text(Breakdown { name, estimate, too_small, .. }: &Breakdown) -> String {
    let (rate, range) = (&estimate.rate, range_text(estimate.clustered));
    let warning = if *too_small { "; too small to use" } else { "" };
    format!("{name}: {} of {}, clustered {range}{warning}", rate.passed, rate.n)
}

fn study_text(study: &StudyFacts) -> String {
    let StudyFacts { name, hash, people, finished, pilots, scripted, withdrawals, .. } = study;
    let mut lines = vec![format!(
        "Study {name} (protocol {hash:.8}); people: {people}, of whom finished: {finished}; \
         pilots: {pilots}; scripted: {scripted}; withdrawals: {withdrawals}"
    )];
    lines.extend(study.exclusions.iter().map(|it| {
        let what = it.task.as_deref().unwrap_or("all attempts");
        labelled("excluded", &format!("{}, {what}: {}", it.participant, it.reason))
    }));
    lines.join("\n")
}

fn listed(label: &str, items: impl Iterator<Item = String>) -> Option<String> {
    items.reduce(|all, next| format!("{all}, {next}")).map(|text| labelled(label, &text))
}
