//! `tiltyard score`.

use std::path::PathBuf;

use clap::Args;
use tiltyard_app::{AppError, Options, score_answers, score_label};
use tiltyard_model::Rules;

use crate::output::{Output, Tally, note, word};

#[derive(Args)]
pub(crate) struct ScoreArgs {
    /// JSON Lines with `task_id`, `answer` and, where a task checks it, `url`
    #[arg(long, value_name = "FILE")]
    pub answers: PathBuf,

    /// webarena or fair [default: those that the tasks were written for]
    #[arg(long, value_name = "R", value_parser = crate::args::word::<Rules>)]
    pub rules: Option<Rules>,
}

pub(crate) async fn score(
    options: &Options,
    args: &ScoreArgs,
    output: Output,
) -> Result<(), AppError> {
    let mut tally = Tally::default();
    for scored in score_answers(options, &args.answers, args.rules).await? {
        tally.add(scored.verdict);
        output.line(&scored, || {
            let notes = scored.checks.iter().filter(|check| check.verdict == scored.verdict);
            let why = notes.filter_map(|check| check.note.as_deref()).next().unwrap_or_default();
            format!("{:<9}  {:<8}  {why}", word(&scored.verdict), scored.task).trim_end().to_owned()
        })?;
    }
    note(tally);
    score_label(&options.source).iter().for_each(note);
    Ok(())
}
