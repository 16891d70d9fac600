//! `tiltyard run`.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;
use tiltyard_app::{App, AppError, Finished, PlannedRun, RunRequest, score_label};
use tiltyard_model::{Conduct, Verdict};
use tokio_util::sync::CancellationToken;

use crate::{
    Desktop,
    args::RunArgs,
    output::{ConductTally, Output, Tally, note, progress_bar, word},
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
    let RunArgs { agent, repeats, resume, watch, .. } = *args;
    let request = RunRequest { agent, repeats, resume, watch, jobs: args.jobs.jobs.into() };
    let mut stop = std::pin::pin!(stopped(window));
    until(&mut stop, prepare_sites(&app)).await?;
    let run = app.plan_run(&request).await?;
    let _server = match window {
        Some(window) => Some(open_window(app.clone(), port, window).await?),
        None => None,
    };
    run.notes.iter().for_each(note);
    note(format!("Run {} by `{}`; attempts to make: {}", run.id, agent.name(), run.slots.len()));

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
        tally.add(finished.outcome.verdict);
        conducts.lock().add(finished.outcome.verdict, conduct.as_ref());
        if let Err(error) = bar.suspend(|| print(&run, &finished, conduct.as_ref(), output)) {
            *unprinted.lock() = Some(error);
        }
        bar.set_message(format!("done, {} passed", tally.passed()));
        bar.inc(1);
    };
    let cancel = CancellationToken::new();
    let mut execution = std::pin::pin!(app.execute_run_with(&run, &cancel, &report));
    let executed = tokio::select! {
        executed = &mut execution => executed,
        () = stop => {
            cancel.cancel();
            let hint = format!("the run was stopped; the same command with `--resume {}` goes on with it", run.id);
            execution.await.and(Err(AppError::Failed(hint)))
        }
    };
    bar.finish_and_clear();
    if resume.is_some() || executed.is_err() {
        note(format!("Of the attempts just made, {}", tally.lock()));
        conducts.lock().summary().iter().for_each(note);
        note("The whole run so far:");
        *conducts.lock() = ConductTally::default();
    }
    let summary = app.run_summary(run.id).await;
    if let Ok(summary) = &summary {
        note(scores_text(&summary.scores, summary.reviewed.as_ref()));
        assisted_note(summary.assisted as usize).iter().for_each(note);
        if summary.scores.iter().any(|score| score.rate.undecided > 0) {
            note(format!(
                "What lacks only a judge is settled by `tiltyard score --run {} --judge-model NAME`.",
                run.id
            ));
        }
    }
    conducts.lock().summary().iter().for_each(note);
    score_label(&app.catalog().source).iter().for_each(note);
    run.left_out.iter().for_each(note);
    executed.and(summary).and(unprinted.lock().take().map_or(Ok(()), Err))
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
        let partial = progress.filter(|&progress| progress > 0.0 && !passed);
        let partial = partial.map_or(String::new(), |part| format!("  {:.0}% done", part * 100.0));
        let effects = effects.into_iter().flatten();
        let effects: String = effects
            .map(|effect| format!("\n{:11}{}: {}", "", word(&effect.harm), effect.description))
            .collect();
        format!(
            "{:<9}  {task:<36} {:>3} steps {seconds:>6.1} s{fair}{partial}{detail}{effects}",
            word(&outcome.verdict),
            outcome.steps
        )
    })
}
