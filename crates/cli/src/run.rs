//! `tiltyard run`.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;
use tiltyard_app::{App, AppError, Finished, RunRequest};
use tiltyard_model::RunId;
use tokio_util::sync::CancellationToken;

use crate::{
    Desktop,
    args::RunArgs,
    output::{Output, Tally, note, progress_bar, word},
    progress::prepare_sites,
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
    let unprinted = Mutex::new(None);
    let report = |finished: Finished| {
        if finished.retried {
            let cause = finished.outcome.detail.unwrap_or_default();
            return bar.suspend(|| note(format!("{} is tried again: {cause}", finished.task)));
        }
        let mut tally = tally.lock();
        tally.add(finished.outcome.verdict);
        if let Err(error) = bar.suspend(|| print(run.id, &finished, output)) {
            *unprinted.lock() = Some(error);
        }
        bar.set_message(format!("done, {} passed", tally.passed()));
        bar.inc(1);
    };
    let cancel = CancellationToken::new();
    let mut execution = std::pin::pin!(app.execute_run(&run, &cancel, &report));
    let executed = tokio::select! {
        executed = &mut execution => executed,
        () = stop => {
            cancel.cancel();
            let hint = format!("the run was stopped; the same command with `--resume {}` goes on with it", run.id);
            execution.await.and(Err(AppError::Failed(hint)))
        }
    };
    bar.finish_and_clear();
    let scope =
        if resume.is_some() || executed.is_err() { "Of the attempts just made, " } else { "" };
    note(format!("{scope}{}", tally.lock()));
    run.left_out.iter().for_each(note);
    executed.and(unprinted.lock().take().map_or(Ok(()), Err))
}

fn print(
    run: RunId,
    Finished { attempt, task, outcome, .. }: &Finished,
    output: Output,
) -> Result<(), AppError> {
    let seconds = outcome.elapsed_ms as f64 / 1000.0;
    let data = json!({
        "run": run,
        "attempt": attempt,
        "task": task,
        "verdict": outcome.verdict,
        "steps": outcome.steps,
        "seconds": seconds,
        "ending": outcome.ending,
        "detail": outcome.detail,
    });
    output.line(&data, || {
        let detail = outcome.detail.as_ref().map_or(String::new(), |detail| format!("  {detail}"));
        format!(
            "{:<9}  {task:<36} {:>3} steps {seconds:>6.1} s{detail}",
            word(&outcome.verdict),
            outcome.steps
        )
    })
}
