//! `tiltyard export tables`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use tiltyard_app::{
    AppError, Options,
    publishing::{Subject, TableFormat, save_tables},
};

use crate::output::Output;

#[derive(Args)]
pub(crate) struct TablesArgs {
    /// The folder to write a file for each table into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only these formats, with commas between
    #[arg(long, value_delimiter = ',', ignore_case = true, default_value = "csv,jsonl,latex")]
    format: Vec<Format>,
    /// Only this study's participants and runs: its name or id
    #[arg(long, value_name = "STUDY")]
    study: Option<String>,
    /// Only this run: its id, or enough of the id's beginning
    #[arg(long, value_name = "RUN")]
    run: Option<String>,
    /// Compare these two, as `compare` names them, and not each agent with people
    #[arg(long, num_args = 2, action = clap::ArgAction::Set, value_names = ["A", "B"])]
    compare: Vec<String>,
    /// Where the two share several suites: its name, or the beginning of its hash
    #[arg(long, value_name = "SUITE", requires = "compare")]
    suite: Option<String>,
    /// Replace files of the same names
    #[arg(long)]
    replace: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Jsonl,
    #[value(alias = "tex")]
    Latex,
}

pub(crate) async fn export(
    options: &Options,
    args: &TablesArgs,
    output: Output,
) -> Result<(), AppError> {
    let mut subject = Subject::default();
    (subject.study, subject.run) = (args.study.clone(), args.run.clone());
    (subject.sides, subject.suite) = (args.compare.clone().try_into().ok(), args.suite.clone());
    let formats = Vec::from_iter(args.format.iter().map(|format| match format {
        Format::Csv => TableFormat::Csv,
        Format::Jsonl => TableFormat::JsonLines,
        Format::Latex => TableFormat::Latex,
    }));
    let saved = save_tables(&options.data, &subject, &formats, &args.out, args.replace).await;
    let saved = saved.map_err(|error| match error {
        AppError::Conflict(taken) => {
            AppError::Input(format!("{taken}\n\nhint: name another folder, or add --replace"))
        }
        other => other,
    })?;
    output.line(&saved, || format!("Wrote {} files to {}", saved.files, saved.path))
}
