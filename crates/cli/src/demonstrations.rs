//! `tiltyard export demonstrations`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tiltyard_app::{
    AppError, Options,
    replay::{DemonstrationChoice, Demonstrations, export_demonstrations},
};

use crate::{
    output::{Output, note},
    stoppable,
};

#[derive(Args)]
pub(crate) struct DemonstrationsArgs {
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Only this study's participants
    #[arg(long, value_name = "STUDY")]
    study: Option<String>,

    /// Include attempts that did not pass
    #[arg(long)]
    with_failed: bool,

    /// Include pilots' attempts
    #[arg(long)]
    with_pilots: bool,

    /// Include attempts that were excluded from their study
    #[arg(long)]
    with_excluded: bool,

    /// Include scripted participants' attempts, which are not human data
    #[arg(long)]
    with_scripted: bool,
}

pub(crate) async fn export(
    options: &Options,
    args: &DemonstrationsArgs,
    output: Output,
) -> Result<(), AppError> {
    let mut choice = DemonstrationChoice::default();
    choice.study.clone_from(&args.study);
    choice.with_failed = args.with_failed;
    choice.with_pilots = args.with_pilots;
    choice.with_excluded = args.with_excluded;
    choice.with_scripted = args.with_scripted;
    stoppable(async {
        let made = export_demonstrations(options, &choice, &args.out).await?;
        let path = args.out.display().to_string();
        let mut data = json!(made);
        data["path"] = json!(path);
        output.line(&data, || path)?;
        note(summary(&made));
        Ok(())
    })
    .await
}

fn summary(made: &Demonstrations) -> String {
    let counts = [
        ("Scripted attempts, which are not human data", made.scripted),
        ("Pairs whose password is masked", made.masked),
        ("Pairs whose action names an id that their tree lacks", made.ungrounded),
    ];
    let cautions = counts.into_iter().filter(|(_, count)| *count > 0);
    let mut lines = vec![format!("Attempts: {}. Pairs: {}.", made.attempts, made.pairs)];
    lines.extend(made.left_out_text());
    lines.extend(cautions.map(|(what, count)| format!("{what}: {count}.")));
    lines.push(made.warning.into());
    lines.join("\n")
}
