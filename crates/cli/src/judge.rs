//! The judge's flags, and `tiltyard judge`.

use clap::{Args, Subcommand};
use tiltyard_app::{AppError, Options, judging::JudgeOptions};

use crate::output::Output;

#[derive(Args)]
#[command(next_help_heading = "Judge")]
pub(crate) struct JudgeArgs {}

impl JudgeArgs {
    pub(crate) fn options(&self) -> JudgeOptions {
        JudgeOptions::default()
    }
}

#[derive(Subcommand)]
pub(crate) enum JudgeCommand {
    /// Ask the judge some questions whose answers are known
    Check,
}

pub(crate) async fn judge(
    _options: &Options,
    _args: &JudgeArgs,
    _command: &JudgeCommand,
    _output: Output,
) -> Result<(), AppError> {
    Err(AppError::Failed("not written yet".into()))
}
