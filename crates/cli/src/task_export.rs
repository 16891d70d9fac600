//! `tiltyard tasks export` and `tiltyard schema`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::Value;
use tiltyard_app::{
    AppError, Options,
    task_export::{
        Export, PACK_SCHEMA, TEMPLATE_SCHEMA, TaskExport, TaskFormat, TaskReport, export_tasks,
    },
};

use crate::output::{Output, note, word};

#[derive(Args)]
pub(crate) struct TaskExportArgs {
    /// Whose harness will read it
    #[arg(long, value_enum)]
    format: Format,

    /// The JSON file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Overwrite the file if it is there
    #[arg(long)]
    replace: bool,

    /// Also write tasks that lose a deciding check, if doing nothing still fails them
    #[arg(long)]
    partial: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The original harness's; for templates and WebArena's own tasks
    Webarena,
    /// Only for WebArena-Verified's own tasks
    WebarenaVerified,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Schema {
    /// Of task templates and chains
    Template,
    /// Of packs
    Pack,
}

pub(crate) async fn export(
    options: &Options,
    args: &TaskExportArgs,
    output: Output,
) -> Result<(), AppError> {
    let format = match args.format {
        Format::Webarena => TaskFormat::WebArena,
        Format::WebarenaVerified => TaskFormat::Verified,
    };
    let request =
        TaskExport { format, out: &args.out, replace: args.replace, partial: args.partial };
    let export = export_tasks(options, &request).await?;
    let has_news = |task: &TaskReport| task.left_out.is_some() || !task.differences.is_empty();
    for task in export.tasks.iter().filter(|task| output.json || has_news(task)) {
        output.line(task, || in_words(task))?;
    }
    if export.written() == 0 {
        let message = "the format can hold none of these tasks, so no file was written";
        return Err(AppError::Failed(message.into()));
    }
    note(summary(&export, args));
    export.advice.iter().for_each(note);
    Ok(())
}

pub(crate) fn schema(schema: Schema, output: Output) -> Result<(), AppError> {
    let text = match schema {
        Schema::Template => TEMPLATE_SCHEMA,
        Schema::Pack => PACK_SCHEMA,
    };
    let data: Value = serde_json::from_str(text).expect("the schemas are tested");
    output.line(&data, || text.trim_end().to_owned())
}

fn in_words(task: &TaskReport) -> String {
    let mut words = match (&task.left_out, &task.task_id) {
        (None, Some(number)) => format!("{} is task {number}", task.id),
        (why, _) => format!("{} is left out: {}", task.id, why.as_deref().unwrap_or_default()),
    };
    for it in &task.differences {
        words +=
            &format!("\n  {:<8}  check {}, {}: {}", word(&it.how), it.check, it.label, it.detail);
    }
    words
}

fn summary(export: &Export, args: &TaskExportArgs) -> String {
    let (written, all) = (export.written(), export.tasks.len());
    let differs = |task: &&TaskReport| task.left_out.is_none() && !task.differences.is_empty();
    let wrote = format!("Wrote {written} of {all} tasks to {}", args.out.display());
    match export.tasks.iter().filter(differs).count() {
        0 if written == all => format!("{wrote}, unchanged."),
        differing => format!(
            "{wrote}, numbered from 0; {} left out. The harness judges {differing} of them \
             otherwise than Tiltyard, so their scores are not comparable. Each has its own id \
             under `tiltyard`.",
            all - written
        ),
    }
}
