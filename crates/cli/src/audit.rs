//! `tiltyard tasks audit`.

use clap::Args;
use tiltyard_app::{AppError, Options};

use crate::output::Output;

#[derive(Args)]
pub(crate) struct AuditArgs {}

pub(crate) async fn audit(
    _options: &Options,
    _args: &AuditArgs,
    _output: Output,
) -> Result<(), AppError> {
    Err(AppError::Failed("not written yet".into()))
}
