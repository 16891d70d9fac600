//! `tiltyard report`, and how scores read side by side.

pub(crate) mod figures;

use std::path::PathBuf;

use clap::Args;
use tiltyard_app::{
    AppError, Options,
    publishing::write_html,
    report::{ActorScores, Report, RunEntry, SuiteName, study_report},
    score_label,
    scoring::{AcrossPrompts, ReviewedScore, RulesScore},
};

use crate::output::{Output, note, percent, rate_text, word};

#[derive(Args)]
pub(crate) struct ReportArgs {
    /// Only this run: its id, or enough of the id's beginning
    #[arg(long, value_name = "RUN")]
    run: Option<String>,
    /// Only this study's participants and runs: its name or id
    #[arg(long, value_name = "STUDY")]
    study: Option<String>,
    /// Also write the report as one self-contained HTML file
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
}

pub(crate) async fn report(
    options: &Options,
    args: &ReportArgs,
    output: Output,
) -> Result<(), AppError> {
    let report = study_report(&options.data, args.study.as_deref(), args.run.as_deref()).await?;
    if let Some(out) = &args.out {
        write_html(&report.analysis, out)?;
        note(format!("The report is in {}", out.display()));
    }
    output.line(&report, || report_text(&report))
}

/// A line for each rules, with what must be said of it below.
pub(crate) fn scores_text(scores: &[RulesScore], reviewed: Option<&ReviewedScore>) -> String {
    let mut lines = Vec::new();
    for score in scores {
        lines.push(labelled(&word(&score.rules), &rate_text(&score.rate)));
        lines.extend(remarks(score).map(|remark| labelled("", &remark)));
    }
    if let Some(ReviewedScore { rate, ruled, .. }) = reviewed {
        lines.push(labelled("reviewed", &rate_text(rate)));
        lines.push(labelled("", &format!("the fair score, with reviewers' rulings on {ruled}")));
    }
    if lines.is_empty() { "nothing was scored".into() } else { lines.join("\n") }
}

pub(crate) fn assisted_note(assisted: usize) -> Option<String> {
    (assisted > 0).then(|| format!("Assisted attempts, which these scores leave out: {assisted}"))
}

fn labelled(label: &str, text: &str) -> String {
    format!("{label:<9}  {text}")
}

fn remarks(score: &RulesScore) -> impl Iterator<Item = String> {
    let RulesScore { judged, corrected, unscored, .. } = *score;
    let judge = score.judge_note.as_deref().unwrap_or("judged");
    let across = |AcrossPrompts { rates, mean, spread, split, .. }: &AcrossPrompts| {
        let (count, mean, spread) = (rates.len(), percent(*mean), spread * 100.0);
        format!("across {count} prompts: mean {mean}, spread {spread:.1} points; split on {split}")
    };
    let remarks = [
        (judged > 0).then(|| format!("{judged} {judge}")),
        score.across_prompts.as_ref().map(across),
        (corrected > 0).then(|| format!("{corrected} corrected by errata")),
        (unscored > 0).then(|| format!("{unscored} not scored yet: use `score --run RUN`")),
    ];
    remarks.into_iter().flatten()
}

fn report_text(Report { actors, runs, analysis, .. }: &Report) -> String {
    if actors.is_empty() && runs.is_empty() && analysis.is_empty() {
        return "No attempt has ended yet. Make some with `tiltyard run`, or in the window.".into();
    }
    let mut parts: Vec<_> = actors.iter().map(actor_text).collect();
    parts.extend(figures::paragraphs(analysis));
    if !runs.is_empty() {
        parts.push(format!("Runs\n{}", Vec::from_iter(runs.iter().map(run_text)).join("\n")));
    }
    parts.join("\n\n")
}

fn actor_text(entry: &ActorScores) -> String {
    let ActorScores { actor, board, tasks, told_of_impossible: told, .. } = entry;
    let kind = if entry.scripted { "scripted, not a person".into() } else { word(&actor.kind) };
    let kind = entry.study.iter().fold(kind, |kind, study| format!("{kind}, in {study}"));
    let suite = suite_text(&entry.suite);
    let mut lines = vec![
        format!("{} ({kind}) on {suite}; tasks: {tasks}, runs: {}", actor.name, entry.runs.len()),
        match entry.imported {
            true => labelled("imported", &rate_text(&entry.rate)),
            false => scores_text(&board.scores, board.reviewed.as_ref()),
        },
    ];
    let apart = [("practice", &entry.practice), ("assisted", &entry.assisted)];
    let apart = apart.into_iter().filter(|(_, rate)| rate.n > 0);
    lines.extend(apart.map(|(label, rate)| labelled(label, &rate_text(rate))));
    lines.extend(figures::apart_text(&entry.apart));
    if *told > 0 {
        lines.push(format!(
            "In {told} of {}, it was told that some tasks are impossible.",
            entry.rate.n
        ));
    }
    lines.extend(score_label(&entry.suite.suite).map(str::to_owned));
    lines.join("\n")
}

fn run_text(RunEntry { id, actor, suite, started, rate, unattempted, .. }: &RunEntry) -> String {
    let (name, suite, passed, n) = (&actor.name, suite_text(suite), rate.passed, rate.n);
    let rest = if *unattempted > 0 { format!(", {unattempted} not attempted") } else { "".into() };
    format!("{id}  {started}  {name} on {suite}: {passed} of {n} pass{rest}")
}

fn suite_text(SuiteName { suite, suite_hash, seed, .. }: &SuiteName) -> String {
    let seed = seed.as_ref().map_or(String::new(), |seed| format!("seed {seed}, "));
    format!("{suite} ({seed}hash {suite_hash:.8})")
}
