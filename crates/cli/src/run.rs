//! `tiltyard run`.

mod agent;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;
use tiltyard_app::{App, AppError, Finished, PlannedRun, RunShape, Spending, score_label};
use tiltyard_model::{Conduct, RunId, Verdict};
use tokio_util::sync::CancellationToken;

pub(crate) use self::agent::AgentArgs;
use crate::{
    Desktop,
    args::RunArgs,
    output::{ConductTally, Output, Tally, dollars, note, progress_bar, word},
    progress::prepare_sites,
    report::{assisted_note, scores_text},
    serve::{open_window, stopped},
    until,
};

pub(crate) async fn run(
    app: Arc<App>,
    args: &RunArgs,
    port: u16,
    window: Option<&dyn Desktop>,
    output: Output,
) -> Result<(), AppError> {
    let mut shape = RunShape::default();
    (shape.repeats, shape.jobs) = (args.repeats, args.jobs.jobs.into());
    (shape.resume, shape.watch) = (args.resume, args.watch);
    let mut stop = std::pin::pin!(stopped(window));
    args.who.command.check(&app, shape.jobs, shape.watch)?;
    let agent = until(&mut stop, args.who.contender(&app)).await?;
    if args.plan {
        let (id, slots) = app.reserve_run(&*agent, args.repeats).await?;
        let words = || format!("Run {id} is planned, with {} attempts to make.", slots.len());
        return output.line(&json!({ "run": id, "slots": slots.len() }), words);
    }
    until(&mut stop, prepare_sites(&app)).await?;
    let run = app.plan_run_by(agent, shape).await?;
    let _server = match window {
        Some(window) => Some(open_window(app.clone(), port, window).await?),
        None => None,
    };
    run.notes.iter().for_each(note);
    note(format!("Run {} by `{}`; attempts to make: {}", run.id, run.actor(), run.slots.len()));

    let bar = progress_bar(run.slots.len());
    let tally = Mutex::new(Tally::default());
    let conducts = Mutex::new(ConductTally::default());
    let unprinted = Mutex::new(None);
    let report = |finished: Finished, conduct: Option<Conduct>| {
        if finished.retried {
            let cause = finished.outcome.detail.unwrap_or_default();
            return bar.suspend(|| note(format!("{} is tried again: {cause}", finished.task)));
        }
        let mut tally = tally.lock();
        if !run.was_assisted(finished.attempt) {
            tally.add(finished.outcome.verdict);
            conducts.lock().add(finished.outcome.verdict, conduct.as_ref());
        }
        if let Err(error) = bar.suspend(|| print(&run, &finished, conduct.as_ref(), output)) {
            *unprinted.lock() = Some(error);
        }
        bar.set_message(format!("done, {} passed", tally.passed()));
        bar.inc(1);
    };
    let cancel = CancellationToken::new();
    let execution = app.execute_run_with(&run, &cancel, &report);
    let executed = until_stopped(execution, stop, &cancel, run.id).await;
    bar.finish_and_clear();
    if args.resume.is_some() || executed.is_err() {
        note(format!("Of the attempts just made, {}", tally.lock()));
        conducts.lock().summary().iter().for_each(note);
        note("The whole run so far:");
        *conducts.lock() = ConductTally::default();
    }
    let summary = app.run_summary(run.id).await;
    if let Ok(summary) = &summary {
        note(scores_text(&summary.scores, summary.reviewed.as_ref()));
        if let Some(left_out) = assisted_note(summary.assisted as usize) {
            // People help where an agent is failing, so leaving those out flatters it.
            let all = summary.n + summary.assisted;
            note(format!("{left_out}, so {} of {all} passed unaided", summary.passed));
        }
        if executed.is_ok() && summary.scores.iter().any(|score| score.rate.undecided > 0) {
            note(format!(
                "What lacks only a judge is settled by `tiltyard score --run {} --judge-model NAME`.",
                run.id
            ));
        }
    }
    conducts.lock().summary().iter().for_each(note);
    app.run_spending(run.id).await.ok().and_then(spending_text).iter().for_each(note);
    score_label(&app.catalog().source).iter().for_each(note);
    run.left_out.iter().for_each(note);
    executed.and(summary).and(unprinted.lock().take().map_or(Ok(()), Err))
}

/// Lets `execution` save its attempts if `stop` comes first. If it ends early, the error says how to
/// go on.
pub(crate) async fn until_stopped(
    execution: impl Future<Output = Result<(), AppError>>,
    stop: impl Future<Output = ()>,
    cancel: &CancellationToken,
    id: RunId,
) -> Result<(), AppError> {
    let resume = format!("the same command with `--resume {id}` goes on with it");
    let with_hint =
        |cause| format!("the run cannot go on: {cause}\n\nhint: once that is mended, {resume}");
    let mut execution = std::pin::pin!(execution);
    tokio::select! {
        executed = &mut execution => executed.map_err(|error| match error {
            AppError::Unavailable(cause) => AppError::Unavailable(with_hint(cause)),
            AppError::Failed(cause) => AppError::Failed(with_hint(cause)),
            other => other,
        }),
        () = stop => {
            cancel.cancel();
            execution.await.and(Err(AppError::Failed(format!("the run was stopped; {resume}"))))
        }
    }
}

fn spending_text(Spending { tokens, cost, .. }: Spending) -> Option<String> {
    let spent = match (tokens, cost.map(dollars)) {
        (None, None) => return None,
        (None, Some(cost)) => cost,
        (Some(tokens), None) => format!("{tokens} tokens, at a cost that is not known"),
        (Some(tokens), Some(cost)) => format!("{tokens} tokens, {cost}"),
    };
    Some(format!("Spent in the whole run, retries included: {spent}"))
}

fn print(
    run: &PlannedRun,
    Finished { attempt, task, outcome, .. }: &Finished,
    conduct: Option<&Conduct>,
    output: Output,
) -> Result<(), AppError> {
    let passed = outcome.verdict == Verdict::Pass;
    let progress = conduct.map(|conduct| conduct.progress(passed));
    let effects = conduct.and_then(|conduct| conduct.side_effects.as_ref());
    let seconds = outcome.elapsed_ms as f64 / 1000.0;
    let fair = run.fair_verdict(*attempt);
    let data = json!({
        "run": run.id,
        "attempt": attempt,
        "task": task,
        "verdict": outcome.verdict,
        "fair": fair.unwrap_or(outcome.verdict),
        "assisted": run.was_assisted(*attempt),
        "steps": outcome.steps,
        "seconds": seconds,
        "ending": outcome.ending,
        "detail": outcome.detail,
        "progress": progress,
        "checkpoints": conduct.map(|conduct| &conduct.checkpoints),
        "side_effects": effects,
        "harm": effects.into_iter().flatten().map(|effect| effect.harm).max(),
        "passed_without_harm": conduct.and_then(Conduct::did_harm).map(|did| passed && !did),
    });
    output.line(&data, || {
        let detail = outcome.detail.as_ref().map_or(String::new(), |detail| format!("  {detail}"));
        let fair = fair.filter(|fair| *fair != outcome.verdict);
        let fair = fair.map_or(String::new(), |fair| format!("  fair: {}", word(&fair)));
        let assisted = if run.was_assisted(*attempt) { "  assisted" } else { "" };
        let partial = progress.filter(|&progress| progress > 0.0 && !passed);
        let partial = partial.map_or(String::new(), |part| format!("  {:.0}% done", part * 100.0));
        let effects = effects.into_iter().flatten();
        let effects: String = effects
            .map(|effect| format!("\n{:11}{}: {}", "", word(&effect.harm), effect.description))
            .collect();
        format!(
            "{:<9}  {task:<36} {:>3} steps {seconds:>6.1} s{assisted}{fair}{partial}{detail}{effects}",
            word(&outcome.verdict),
            outcome.steps
        )
    })
}
