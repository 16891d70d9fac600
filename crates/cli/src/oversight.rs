//! `tiltyard merge`, `export results`, and the `study` commands that look after participants.

mod merge_text;
mod progress_text;

use std::path::PathBuf;

use clap::Args;
use tiltyard_app::{
    AppError, Options,
    oversight::{ExclusionRequest, Oversight},
    wording::counted,
};

use crate::output::{Output, note};

#[derive(Args)]
pub(crate) struct MergeArgs {
    /// Other machines' data folders, or files that `export results` wrote
    #[arg(required = true, value_name = "SRC")]
    sources: Vec<PathBuf>,

    /// Check them and say what would be added, but store nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) async fn merge(
    options: &Options,
    args: &MergeArgs,
    output: Output,
) -> Result<(), AppError> {
    let report = Oversight::open(&options.data)?.merge(&args.sources, args.dry_run).await?;
    output.line(&report, || merge_text::added(&report))?;
    merge_text::cautions(&report).into_iter().for_each(note);
    unless_traces_remain(&report.warnings)
}

#[derive(Args)]
pub(crate) struct ResultsArgs {
    /// The zip file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Only this study, with its participants and its runs [default: everything]
    #[arg(long, value_name = "STUDY")]
    study: Option<String>,
}

pub(crate) async fn export_results(
    options: &Options,
    args: &ResultsArgs,
    output: Output,
) -> Result<(), AppError> {
    let oversight = Oversight::open_existing(&options.data)?;
    let exported = oversight.export_results(args.study.as_deref(), &args.out).await?;
    output.line(&exported, || exported.path.clone())?;
    note(format!(
        "It has {} and {}. Give it to `tiltyard merge` on the other machine.",
        counted(exported.participants, "participant"),
        counted(exported.attempts, "attempt")
    ));
    if exported.still_running > 0 {
        let running = counted(exported.still_running, "attempt");
        note(format!("{running} had not ended, so export again afterwards."));
    }
    Ok(())
}

#[derive(Args)]
pub(crate) struct ProgressArgs {
    /// The study's name or id
    study: String,
}

pub(crate) async fn progress(
    options: &Options,
    args: &ProgressArgs,
    output: Output,
) -> Result<(), AppError> {
    let progress = Oversight::open_existing(&options.data)?.progress(&args.study).await?;
    output.line(&progress, || progress_text::text(&progress))
}

#[derive(Args)]
pub(crate) struct ExcludeArgs {
    /// The study's name or id
    study: String,

    /// Their code or id
    participant: String,

    /// Only this attempt of theirs, by its id or its task's [default: all of them]
    #[arg(long, value_name = "ID")]
    attempt: Option<String>,

    /// Why. Reports print it
    #[arg(long, value_name = "TEXT")]
    reason: String,

    /// Take the exclusion back
    #[arg(long)]
    undo: bool,
}

pub(crate) async fn exclude(
    options: &Options,
    args: &ExcludeArgs,
    output: Output,
) -> Result<(), AppError> {
    let mut request = ExclusionRequest::default();
    (request.participant, request.attempt) = (args.participant.clone(), args.attempt.clone());
    (request.excluded, request.reason) = (!args.undo, args.reason.clone());
    let change = Oversight::open_existing(&options.data)?.exclude(&args.study, &request).await?;
    output.line(&change, || {
        let what = change.task.as_ref().map_or(String::new(), |task| format!(" on {task}"));
        let state = if change.excluded { "excluded" } else { "no longer excluded" };
        format!("{} is {state}{what}: {}", change.code, change.reason)
    })
}

#[derive(Args)]
pub(crate) struct WithdrawArgs {
    /// The study's name or id
    study: String,

    /// Their code or id
    participant: String,

    /// Erase them. Without this, it only says what would be erased
    #[arg(long)]
    yes: bool,
}

pub(crate) async fn withdraw(
    options: &Options,
    WithdrawArgs { study, participant, yes }: &WithdrawArgs,
    output: Output,
) -> Result<(), AppError> {
    let oversight = Oversight::open_existing(&options.data)?;
    if !yes {
        let attempts = counted(oversight.attempts_of(study, participant).await? as u32, "attempt");
        return Err(AppError::Input(format!(
            "this would erase `{participant}` and their {attempts}, and cannot be undone. Add \
             `--yes` to do it"
        )));
    }
    let withdrawal = oversight.withdraw(study, participant).await?;
    output.line(&withdrawal, || {
        format!("Erased {participant} and {}.", counted(withdrawal.attempts, "attempt"))
    })?;
    note("Merge this folder into every other that holds them, and delete earlier exports.");
    unless_traces_remain(&withdrawal.warnings)
}

/// A script must not take an erasure for complete when it is not.
fn unless_traces_remain(warnings: &[String]) -> Result<(), AppError> {
    if warnings.is_empty() { Ok(()) } else { Err(AppError::Failed(warnings.join("\n"))) }
}
