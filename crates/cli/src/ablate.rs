//! `tiltyard ablate`.

mod text;

use std::sync::Arc;

use clap::{Args, value_parser};
use tiltyard_app::{
    App, AppError, Finished, Options, PlannedRun, RunShape,
    reference::{Variant, ablation_report},
};
use tiltyard_model::RunId;
use tokio_util::sync::CancellationToken;

use crate::{
    args::{Jobs, StudyArg},
    output::{Output, note, progress_bar, word},
    progress::prepare_sites,
    reference::ReferenceArgs,
    run::until_stopped,
    stop_signal, until,
};

#[derive(Args)]
pub(crate) struct AblateArgs {
    /// Each is no-PART or no-PART+PART [default: no-screenshots,no-dom+tree,no-pathfinding,no-planner,no-memory]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    variants: Vec<Variant>,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    pub study: StudyArg,

    /// Each agent's attempts at each task
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1000))]
    repeats: u32,

    /// Attempt only what this ablation still lacks
    #[arg(long, value_name = "ID", conflicts_with_all = ["repeats", "variants"])]
    resume: Option<RunId>,

    /// Print this ablation's report again, and attempt nothing
    #[arg(long, value_name = "ID", conflicts_with_all = ["repeats", "variants", "resume"])]
    pub report: Option<String>,

    /// The full agent's name, which each variant's begins with [default: made from its model]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,

    #[command(flatten)]
    reference: ReferenceArgs,
}

pub(crate) async fn ablate(
    app: Arc<App>,
    options: &Options,
    args: &AblateArgs,
    output: Output,
) -> Result<(), AppError> {
    let mut shape = RunShape::default();
    (shape.repeats, shape.jobs, shape.resume) = (args.repeats, args.jobs.jobs.into(), args.resume);
    let mut stop = std::pin::pin!(stop_signal());
    let full = until(&mut stop, args.reference.agent(&app, args.actor.as_deref())).await?;
    until(&mut stop, prepare_sites(&app)).await?;
    let ablation = app.plan_ablation(full, &args.variants, shape).await?;
    let (id, runs) = (ablation.id, &ablation.runs);
    let attempts = runs.iter().map(|run| run.slots.len()).sum();
    ablation.notes.iter().for_each(note);
    note(format!("Ablation {id} in {} runs; attempts to make: {attempts}", runs.len()));

    let bar = progress_bar(attempts);
    let tell = |run: &PlannedRun, Finished { task, outcome, retried, .. }: Finished, _| {
        let verdict = if retried { "retried".into() } else { word(&outcome.verdict) };
        let detail = outcome.detail.map_or(String::new(), |detail| format!("  {detail}"));
        bar.suspend(|| note(format!("{verdict:<9}  {task:<36} {}{detail}", run.actor())));
        bar.inc((!retried).into());
    };
    let cancel = CancellationToken::new();
    let executed = until_stopped(app.execute_runs(runs, &cancel, &tell), stop, &cancel, id).await;
    bar.finish_and_clear();
    let reported = report(options, &id.to_string(), output).await;
    executed.and(reported)
}

pub(crate) async fn report(options: &Options, id: &str, output: Output) -> Result<(), AppError> {
    let report = ablation_report(&options.data, id).await?;
    output.line(&report, || text::report_text(&report))
}
