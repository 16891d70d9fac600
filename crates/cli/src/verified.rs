//! `tiltyard export verified`.

use clap::Args;
use tiltyard_app::{AppError, Options};

use crate::output::Output;

#[derive(Args)]
pub(crate) struct FolderArgs {}

pub(crate) async fn export(
    _options: &Options,
    _args: &FolderArgs,
    _output: Output,
) -> Result<(), AppError> {
    Err(AppError::Failed("not written yet".into()))
}
