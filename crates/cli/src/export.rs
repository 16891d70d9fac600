//! `tiltyard export`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;
use tiltyard_app::{
    AppError, Options,
    scoring::Scorer,
    submission::{AgentDetails, Manifest, Results, export_submission},
};

use crate::{
    output::{Output, note},
    report::scores_text,
    stoppable,
};

/// The manifest has them all.
const MAX_IDS_LISTED: usize = 10;

#[derive(Subcommand)]
pub(crate) enum ExportCommand {
    /// Write a run as one zip file, which anyone can recheck with `score --submission`
    Submission(SubmissionArgs),
    /// Write a run as one of WebArena-Verified's output folders
    Verified(crate::verified::FolderArgs),
    /// Write this machine's results as one file, for `merge` on another
    Results(crate::oversight::ResultsArgs),
    /// Write a report's tables as CSV, JSON Lines or LaTeX
    Tables(crate::tables::TablesArgs),
    /// Write people's attempts as observation-action pairs, for training
    Demonstrations(crate::demonstrations::DemonstrationsArgs),
}

#[derive(Args)]
pub(crate) struct SubmissionArgs {
    /// The run's id, or enough of its beginning
    run: String,

    /// The zip file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The agent's version, such as a release or a commit
    #[arg(long, value_name = "TEXT")]
    agent_version: Option<String>,

    /// The model that the agent ran on
    #[arg(long, value_name = "TEXT")]
    agent_model: Option<String>,

    /// Include the screenshots that were stored
    #[arg(long)]
    with_screenshots: bool,
}

pub(crate) async fn export(
    options: &Options,
    command: &ExportCommand,
    scorer: &Scorer,
    output: Output,
) -> Result<(), AppError> {
    match command {
        ExportCommand::Submission(args) => {
            stoppable(submission(options, args, scorer, output)).await
        }
        ExportCommand::Verified(args) => crate::verified::export(options, args, output).await,
        ExportCommand::Results(args) => {
            crate::oversight::export_results(options, args, output).await
        }
        ExportCommand::Tables(args) => crate::tables::export(options, args, output).await,
        ExportCommand::Demonstrations(args) => {
            crate::demonstrations::export(options, args, output).await
        }
    }
}

async fn submission(
    options: &Options,
    args: &SubmissionArgs,
    scorer: &Scorer,
    output: Output,
) -> Result<(), AppError> {
    let mut details = AgentDetails::default();
    (details.version, details.model) = (args.agent_version.clone(), args.agent_model.clone());
    let Manifest { subject, results, .. } =
        export_submission(options, &args.run, &args.out, details, args.with_screenshots, scorer)
            .await?;
    let path = args.out.display().to_string();
    let data = json!({
        "path": path,
        "run": subject.run,
        "scores": results.board.scores,
        "reviewed": results.board.reviewed,
        "missing": results.missing,
        "undecided": results.undecided,
        "assisted": results.assisted,
        "departures": results.departures,
    });
    output.line(&data, || path.clone())?;
    note(results_text(&results));
    if subject.agent.details.version.is_none() {
        note("The agent's version is not stated; `--agent-version` does that.");
    }
    Ok(())
}

pub(crate) fn results_text(results: &Results) -> String {
    let mut lines = vec![scores_text(&results.board.scores, results.board.reviewed.as_ref())];
    lines.extend(ids_text("Missing tasks", &results.missing));
    let undecided = results.undecided.iter();
    lines.extend(
        undecided.filter_map(|(rules, ids)| ids_text(&format!("Undecided under {rules}"), ids)),
    );
    lines.extend(ids_text("Assisted", &results.assisted));
    lines.push("Departures from the official protocol:".into());
    lines.extend(results.departures.iter().map(|departure| format!("- {}", departure.text)));
    lines.join("\n")
}

fn ids_text(label: &str, ids: &[String]) -> Option<String> {
    let first = ids.chunks(MAX_IDS_LISTED).next()?;
    let more = if first.len() < ids.len() { ", …" } else { "" };
    Some(format!("{label} ({}): {}{more}", ids.len(), first.join(", ")))
}
