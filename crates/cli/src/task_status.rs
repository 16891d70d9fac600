//! `tiltyard tasks status`.

use std::sync::Arc;

use clap::Args;
use tiltyard_app::{
    App, AppError, Options,
    authoring::proof::{ProofProgress, StandingRow, TaskStanding},
};
use tiltyard_model::Verdict;

use crate::{
    args::Jobs,
    output::{Output, note, printable, progress_bar},
};

#[derive(Args)]
pub(crate) struct StatusArgs {
    /// First prove the tasks that are not proven
    #[arg(long)]
    pub prove: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub(crate) async fn status(
    app: Arc<App>,
    options: &Options,
    args: &StatusArgs,
    output: Output,
) -> Result<(), AppError> {
    let bar = progress_bar(0);
    let report = |progress: &ProofProgress| {
        bar.set_length(progress.tasks.into());
        bar.set_position(progress.tasks_done.into());
        bar.set_message(printable(&progress.doing));
    };
    let rows =
        app.task_standings(options, args.prove.then_some(args.jobs.jobs.into()), report).await;
    bar.finish_and_clear();
    let rows = rows?;
    rows.iter().try_for_each(|row| output.line(row, || words(row)))?;

    let count = |wanted: fn(&&StandingRow) -> bool| rows.iter().filter(wanted).count();
    let unreadable = count(|row| row.standing == TaskStanding::Unreadable);
    let (proven, tasks) = (count(|row| row.proven), rows.len() - unreadable);
    let mut summary = format!("{proven} of {tasks} tasks are proven");
    match count(|row| row.standing == TaskStanding::Blind) {
        0 => {}
        blind => summary += &format!(", and {blind} solved blind"),
    }
    if unreadable > 0 {
        summary += &format!("; files that cannot be read: {unreadable}");
    }
    if proven == rows.len() {
        note(summary + ".");
        return Ok(());
    }
    if proven < tasks && !args.prove {
        summary += "\n\nhint: add --prove to prove the rest";
    }
    Err(AppError::Failed(summary))
}

fn words(row: &StandingRow) -> String {
    let standing = match row.standing {
        TaskStanding::Failing if row.newly_failing => "newly failing",
        TaskStanding::Failing => "failing",
        TaskStanding::Unreadable => "unreadable",
        TaskStanding::Outdated => "needs a proof",
        TaskStanding::Draft => "draft",
        TaskStanding::Proven => "proven",
        TaskStanding::Blind => "solved blind",
    };
    let mut notes = Vec::from_iter(row.cause.clone());
    notes.extend((!row.problems.is_empty()).then(|| row.problems.join("; ")));
    notes.extend(row.obstacle.iter().map(|cause| format!("It could not be proven: {cause}")));
    for (verdict, did) in [(Verdict::Pass, "Solved"), (Verdict::Fail, "Failed")] {
        let attempts = row.blind.iter().filter(|attempt| attempt.verdict == verdict);
        let people = std::collections::BTreeSet::from_iter(attempts.map(|it| it.person.as_str()));
        if !people.is_empty() {
            notes.push(format!("{did} blind by {}.", Vec::from_iter(people).join(", ")));
        }
    }
    if !row.blind.is_empty() && row.authors.is_empty() {
        notes.push("Its author is not known.".into());
    }
    let colon = if notes.is_empty() { "" } else { ": " };
    format!("{standing:<13}  {}{colon}{}", row.id, notes.join(" "))
}
