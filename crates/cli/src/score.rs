//! `tiltyard score`.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use tiltyard_app::{
    AnswerResult, AppError, Options, score_label, score_saved_answers,
    scoring::{Explained, Rescored, RescoredAttempt, Rescoring, Scorer, rescore_run},
    submission::{Subject, recheck_submission},
    wording::check_line,
};
use tiltyard_model::{Rules, Verdict};

use crate::{
    Cli,
    export::results_text,
    output::{Output, note, word},
    report::{assisted_note, scores_text},
};

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true)))]
pub(crate) struct ScoreArgs {
    /// JSON Lines with `task_id` and `answer` (and `url`) or `response` (and `har`); or a WebArena-Verified output folder
    #[arg(long, value_name = "FILE", group = "what")]
    answers: Option<PathBuf>,

    /// Score this run's saved evidence again: its id, or enough of the id's beginning
    #[arg(long, value_name = "RUN", group = "what")]
    run: Option<String>,

    /// Check a bundle that `export submission` wrote; with --tasks, that its tasks are that suite's
    #[arg(long, value_name = "FILE", group = "what", conflicts_with_all = ["rules", "dry_run"])]
    submission: Option<PathBuf>,

    /// webarena, verified or fair [default: those that the tasks were written for, with fair beside them]
    #[arg(long, value_name = "R", value_parser = crate::args::word::<Rules>)]
    rules: Option<Rules>,

    /// With --run: list what would change, and store no verdict
    #[arg(long, conflicts_with = "answers")]
    dry_run: bool,
}

pub(crate) async fn score(
    cli: &Cli,
    options: &Options,
    args: &ScoreArgs,
    output: Output,
) -> Result<(), AppError> {
    if let Some(path) = &args.submission {
        return recheck(path, cli.names_tasks().then_some(options), output).await;
    }
    let scorer = cli.scorer(options)?;
    match (&args.answers, &args.run) {
        (Some(path), _) => answers(options, path, args.rules, &scorer, output).await,
        (_, run) => {
            rescore(options, run.as_deref().unwrap_or_default(), args, &scorer, output).await
        }
    }
}

async fn answers(
    options: &Options,
    path: &Path,
    rules: Option<Rules>,
    scorer: &Scorer,
    output: Output,
) -> Result<(), AppError> {
    let print = |line: AnswerResult| output.line(&line, || answer_text(&line));
    let board = score_saved_answers(options, path, rules, scorer, print).await?;
    note(scores_text(&board.scores, None));
    score_label(&options.source).iter().for_each(note);
    Ok(())
}

async fn rescore(
    options: &Options,
    run: &str,
    args: &ScoreArgs,
    scorer: &Scorer,
    output: Output,
) -> Result<(), AppError> {
    let (mut attempts, mut changed, mut differing, mut kept) = (0, 0, 0, 0);
    let print = |line: RescoredAttempt| {
        attempts += 1;
        changed += results(&line).filter(|result| result.changed).count();
        kept += results(&line).filter(|result| result.kept.is_some()).count();
        differing += usize::from(line.difference.is_some());
        let text = rescored_text(&line);
        if text.is_empty() && !output.json { Ok(()) } else { output.line(&line, || text) }
    };
    let Rescoring { run, board, assisted, .. } =
        rescore_run(&options.data, run, args.rules, scorer, args.dry_run, print).await?;
    note(format!("Run {}; attempts scored: {attempts}; verdicts changed: {changed}", run.id));
    if differing > 0 {
        note(format!("Attempts whose fair verdict is not the official one: {differing}"));
    }
    if kept > 0 {
        note(format!("Verdicts that were kept, though they could not be reached again: {kept}"));
    }
    note(scores_text(&board.scores, board.reviewed.as_ref()));
    assisted_note(assisted).iter().for_each(note);
    score_label(&run.suite.name).iter().for_each(note);
    if args.dry_run {
        note("This was a dry run: no verdict was stored.");
    }
    Ok(())
}

async fn recheck(path: &Path, suite: Option<&Options>, output: Output) -> Result<(), AppError> {
    let recheck = recheck_submission(path, suite).await?;
    let Subject { run, agent, suite, .. } = &recheck.subject;
    output.line(&recheck, || {
        let head = format!("Run {run}: {} on {}", agent.actor.name, suite.name);
        let differences = recheck.differences.iter().map(|it| format!("\ndiffers: {it}"));
        format!("{head}\n{}{}", results_text(&recheck.results), String::from_iter(differences))
    })?;
    recheck.notes.iter().for_each(note);
    if let Some(first) = recheck.differences.first() {
        let (path, count) = (path.display(), recheck.differences.len());
        let failure =
            format!("{path} does not check out; differences: {count}. The first: {first}");
        return Err(AppError::Failed(failure));
    }
    note("The submission checks out: its hashes, its verdicts and its totals.");
    Ok(())
}

fn answer_text(AnswerResult { task, result, other, .. }: &AnswerResult) -> String {
    let verdict = result.score.verdict;
    let mut text = format!("{:<9}  {task}{}", word(&verdict), details(result));
    if let Some(other) = other.as_ref().filter(|other| other.score.verdict != verdict) {
        let (rules, verdict) = (word(&other.score.rules), word(&other.score.verdict));
        text += &format!("\n{:11}under {rules} rules: {verdict}{}", "", details(other));
    }
    text
}

/// A line for each check that did not pass or was judged, and for each erratum.
fn details(Explained { score, errata, .. }: &Explained) -> String {
    let telling = score.checks.iter().filter(|it| it.verdict != Verdict::Pass || it.note.is_some());
    let lines = telling.map(check_line).chain(errata.iter().map(|it| format!("Erratum: {it}")));
    lines.map(|line| format!("\n{:13}{}", "", line.replace('\n', " "))).collect()
}

fn results(line: &RescoredAttempt) -> impl Iterator<Item = &Rescored> {
    std::iter::once(&line.result).chain(&line.other)
}

/// Empty if there is nothing to say of the attempt.
fn rescored_text(line: &RescoredAttempt) -> String {
    let mut entries = Vec::new();
    let mut entry = |what: String, why: &str| {
        entries.push(format!("{}  {what}\n{why}", line.task).replace('\n', "\n    "));
    };
    for Rescored { now, before, why, kept, .. } in results(line) {
        let (rules, verdict) = (word(&now.score.rules), word(&now.score.verdict));
        if let Some(why) = why {
            entry(format!("{rules}: was {}, now {verdict}", word(before)), why);
        } else if let Some(why) = kept {
            entry(format!("{rules}: {verdict} is kept"), why);
        }
    }
    if let Some(why) = &line.difference {
        let mut both: Vec<_> = results(line).map(|result| &result.now.score).collect();
        both.sort_by_key(|score| score.rules == Rules::Fair);
        let both = both.iter().map(|it| format!("{}: {}", word(&it.rules), word(&it.verdict)));
        entry(Vec::from_iter(both).join(", but "), why);
    }
    entries.join("\n")
}
