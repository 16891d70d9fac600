//! `tiltyard export`.

use clap::Subcommand;
use tiltyard_app::{AppError, Options};

use crate::output::Output;

#[derive(Subcommand)]
pub(crate) enum ExportCommand {
    /// Write a run as one of WebArena-Verified's output folders
    Verified(crate::verified::FolderArgs),
}

pub(crate) async fn export(
    options: &Options,
    command: &ExportCommand,
    output: Output,
) -> Result<(), AppError> {
    match command {
        ExportCommand::Verified(args) => crate::verified::export(options, args, output).await,
    }
}
