//! `tiltyard tasks`.

use std::sync::Arc;

use futures_util::StreamExt;
use serde_json::json;
use tiltyard_app::{
    App, AppError, Catalog, Options, WEBARENA_URL, fetch_webarena,
    verified_folder::{VERIFIED_URL, fetch_verified},
};

use crate::{
    args::Jobs,
    output::{Output, note, progress_bar, word},
    progress::prepare_sites,
};

pub(crate) async fn list(options: &Options, output: Output) -> Result<(), AppError> {
    let catalog = Catalog::open(options).await?;
    catalog.selection_note().iter().for_each(note);
    let id_width = catalog.tasks.iter().map(|task| task.id.len()).max().unwrap_or_default();
    catalog.tasks.iter().try_for_each(|task| {
        let data = json!({
            "id": task.id,
            "template": task.template,
            "sites": task.sites,
            "intent": task.intent,
            "kind": task.kind,
            "covers": task.covers,
            "chain": catalog.chain(task),
        });
        output.line(&data, || {
            format!(
                "{:<id_width$}  {:<10}  {}",
                task.id,
                word(&task.kind),
                task.intent.replace('\n', " ")
            )
        })
    })
}

pub(crate) async fn validate(app: Arc<App>, jobs: &Jobs, output: Output) -> Result<(), AppError> {
    prepare_sites(&app).await?;
    let count = app.catalog().tasks.len();
    let bar = progress_bar(count);
    let mut proofs = std::pin::pin!(app.validate(jobs.jobs.into()).await?);
    let mut unproven = 0;
    while let Some(proof) = proofs.next().await {
        unproven += usize::from(!proof.ok);
        let words = || match proof.ok {
            true => format!("ok      {}", proof.id),
            false => format!("not ok  {}: {}", proof.id, proof.problems.join("; ")),
        };
        bar.suspend(|| output.line(&proof, words))?;
        bar.inc(1);
    }
    bar.finish_and_clear();
    if unproven > 0 {
        return Err(AppError::Failed(format!("{unproven} of {count} tasks are not proven")));
    }
    note(format!("{count} of {count} tasks are proven."));
    Ok(())
}

pub(crate) async fn fetch(
    options: &Options,
    name: &str,
    url: Option<&str>,
    output: Output,
) -> Result<(), AppError> {
    let data = &options.data;
    let (paths, credit, usage) = if name == "webarena" {
        let path = fetch_webarena(data, url.unwrap_or(WEBARENA_URL)).await?;
        (vec![path], "WebArena's tasks are the work of Zhou et al. (2023)", "`--tasks webarena`")
    } else {
        let credit = "WebArena-Verified's tasks are the work of El hattami et al. (2025), after \
                      Zhou et al. (2023)";
        let usage = "`--tasks webarena-verified` or `--tasks webarena-verified-hard`";
        (fetch_verified(data, url.unwrap_or(VERIFIED_URL)).await?.into(), credit, usage)
    };
    for path in paths.iter().map(|path| path.display().to_string()) {
        output.line(&json!({ "path": path }), || path.clone())?;
    }
    note(format!("{credit}, under the Apache License 2.0."));
    note(format!("Use them with {usage}."));
    Ok(())
}
