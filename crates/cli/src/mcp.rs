//! `tiltyard mcp`. Standard output is the protocol's, so nothing here prints to it.

use std::sync::Arc;

use clap::Args;
use tiltyard_app::{App, AppError, tells_of_impossible};
use tiltyard_mcp::{Enrolment, GivenAttempt, Opening, OwnAttempts, Yard};
use tiltyard_model::RunId;

use crate::{args::StudyArg, output::note, progress::prepare_sites, stop_signal};

#[derive(Args)]
pub(crate) struct McpArgs {
    #[command(flatten)]
    pub study: StudyArg,

    /// The name to record attempts under [default: the MCP client's name]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,

    /// Add the attempts to this open run [default: the actor's open run]
    #[arg(long, value_name = "RUN", conflicts_with_all = ["actor", "new_run"])]
    run: Option<RunId>,

    /// Begin a run, to keep these attempts apart from the actor's earlier ones
    #[arg(long)]
    new_run: bool,
}

pub(crate) async fn mcp(
    app: impl Future<Output = Result<Arc<App>, AppError>>,
    args: &McpArgs,
    tell_impossible: Option<bool>,
) -> Result<(), AppError> {
    let given = GivenAttempt::from_environment()?;
    let tell = match given {
        // That run has recorded already whether its agent is told.
        Some(_) => std::env::var("TILTYARD_INTENT").is_ok_and(|it| tells_of_impossible(&it)),
        None => tell_impossible.unwrap_or(true),
    };
    let (stop, opening) = (stop_signal(), Opening::default());
    // On a task of its own, since opening a suite holds this thread.
    let serving = tokio::spawn(tiltyard_mcp::serve(opening.clone(), tell));
    let mut opened = None;
    let open = async {
        let yard = match given {
            Some(given) => Ok(Arc::new(given) as _),
            None => async { own_attempts(opened.insert(app.await?), args, tell).await }.await,
        };
        // It goes on serving, since a host shows a tool's error and hides standard error.
        if let Err(error) = &yard {
            note(format!("warning: every tool call will fail: {error}"));
        }
        let _ = opening.set(yard);
        std::future::pending().await
    };
    let served = tokio::select! {
        biased;
        never = open => never,
        () = stop => Ok(()),
        served = serving => served.unwrap_or_else(|error| Err(AppError::Failed(error.to_string()))),
    };
    if let Some(app) = opened {
        app.shut_down().await;
    }
    opening.get().and_then(|yard| yard.clone().err()).map_or(served, Err)
}

async fn own_attempts(
    app: &Arc<App>,
    args: &McpArgs,
    tell_impossible: bool,
) -> Result<Arc<dyn Yard>, AppError> {
    app.tell_impossible(tell_impossible);
    let mut enrolment = Enrolment::default();
    (enrolment.actor, enrolment.run) = (args.actor.clone(), args.run);
    enrolment.new_run = args.new_run;
    let yard = OwnAttempts::new(app.clone(), enrolment).await?;
    // Tasks on the other sites still work, and the list marks these as unavailable.
    if let Err(problem) = prepare_sites(app).await {
        note(format!("warning: {problem}"));
    }
    Ok(Arc::new(yard))
}
