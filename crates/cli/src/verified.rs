//! `tiltyard export verified`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tiltyard_app::{
    AppError, Options,
    verified_folder::{Report, export_run, score_folder},
};

use crate::output::{Output, note};

#[derive(Args)]
pub(crate) struct FolderArgs {
    /// A run's id, or a folder of responses and HAR files to write the results into
    #[arg(value_name = "RUN|DIR")]
    from: String,

    /// For a run: the folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// For a run: which repeat of each task, counting from 0 [default: 0]
    #[arg(long, value_name = "K", requires = "out")]
    repeat: Option<u32>,

    /// For a folder: write over the results of another scorer
    #[arg(long, conflicts_with = "out")]
    replace: bool,
}

pub(crate) async fn export(
    options: &Options,
    args: &FolderArgs,
    output: Output,
) -> Result<(), AppError> {
    let (report, folder) = write(options, args).await?;
    for result in &report.results {
        output.line(result, || {
            line(result.status, &result.task, result.faults.first().map_or("", String::as_str))
        })?;
    }
    for left_out in &report.left_out {
        let data = json!({ "task": left_out.task, "status": "left_out", "faults": [left_out.why] });
        output.line(&data, || line("left out", &left_out.task, &left_out.why))?;
    }
    report.notes.iter().for_each(note);
    note(format!("{} The results are in {}.", report.totals(), folder.display()));
    Ok(())
}

async fn write<'a>(
    options: &Options,
    args: &'a FolderArgs,
) -> Result<(Report, &'a Path), AppError> {
    let FolderArgs { from, out, repeat, replace } = args;
    let folder = Path::new(from);
    let problem = match (from.parse(), out) {
        (Ok(run), Some(out)) => {
            return Ok((export_run(options, run, repeat.unwrap_or(0), out).await?, out));
        }
        (_, None) if folder.is_dir() => {
            return Ok((score_folder(options, folder, *replace).await?, folder));
        }
        (Ok(_), None) => "say where to write the run with `--out DIR`".to_owned(),
        _ if folder.is_dir() => {
            format!("results are written into {from} itself; leave out `--out`")
        }
        _ => format!("`{from}` is neither a run's id nor a folder"),
    };
    Err(AppError::Input(problem))
}

fn line(status: &str, task: &str, why: &str) -> String {
    format!("{status:<8}  {task:<4}  {}", why.replace('\n', " ")).trim_end().to_owned()
}
