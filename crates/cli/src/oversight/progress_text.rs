//! A study's progress, in words and columns.

use tiltyard_app::oversight::{
    Exclusion, ParticipantProgress, ProgressTotals, StudyProgress, TaskProgress,
};

use crate::output::word;

pub(super) fn text(progress: &StudyProgress) -> String {
    let flagged = progress.flagged().filter_map(|(who, attempt)| {
        let (trial, flag) = (&attempt.trial, attempt.flag.as_ref()?);
        Some([who.code.clone(), trial.task.clone(), word(&flag.kind), flag.why.clone()])
    });
    let (codes, people) = (&progress.codes_to_hand_out, progress.participants.iter());
    let traces = "Traces of someone who withdrew remain on the disk. Close other programs that \
                  read the database, and run this again.";
    let parts = [
        Some(summary(&progress.name, &progress.totals)),
        progress.traces_remain.then(|| traces.to_owned()),
        columns(["Participant", "State", "Tasks", "Notes"], people.clone().map(participant)),
        (!codes.is_empty()).then(|| format!("Codes to hand out: {}", codes.join(", "))),
        columns(["Task", "Attempts", "Passed", "Median", "Notes"], progress.tasks.iter().map(task)),
        columns(["Excluded", "Task", "Reason"], people.flat_map(exclusions)),
        columns(["Flagged", "Task", "Flag", "Why"], flagged),
        Some(progress.flag_rule.clone()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("\n\n")
}

fn summary(name: &str, totals: &ProgressTotals) -> String {
    let ProgressTotals { finished, seats, counted_attempts, wanted_attempts, .. } = totals;
    let others = tally(&[
        (totals.unfinished, "unfinished"),
        (totals.excluded, "excluded"),
        (totals.withdrawn, "withdrawn"),
        (totals.pilots, "in a pilot"),
        (totals.scripted, "scripted, not human data"),
    ]);
    let others = if others.is_empty() { others } else { format!(" (also {others})") };
    format!(
        "{name}: {finished} of {seats} participants have finished{others}, and {counted_attempts} \
         of {wanted_attempts} attempts are in."
    )
}

fn participant(who: &ParticipantProgress) -> [String; 4] {
    let shared = format!("shares its code; its id is {}", who.id);
    let notes = [
        (who.pilot, "pilot"),
        (who.scripted, "scripted"),
        (who.excluded, "excluded"),
        (who.shares_code, &shared),
    ];
    let notes = Vec::from_iter(notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note));
    let (state, tasks) = (word(&who.state), format!("{} of {}", who.done, who.assigned));
    [who.code.clone(), state.replace('_', " "), tasks, notes.join("; ")]
}

fn task(task: &TaskProgress) -> [String; 5] {
    let median = task.median_ms.map(|ms| format!("{:.0} s", ms as f64 / 1000.0));
    let notes = tally(&[
        (task.undecided, "undecided"),
        (task.lost, "broken or interrupted"),
        (task.excluded, "excluded"),
        (task.scripted, "scripted"),
    ]);
    let attempts = format!("{} of {}", task.counted, task.wanted);
    [task.id.clone(), attempts, task.passed.to_string(), median.unwrap_or_default(), notes]
}

fn exclusions(who: &ParticipantProgress) -> Vec<[String; 3]> {
    let row = |task: &str, history: &[Exclusion]| {
        let standing = history.last().filter(|latest| latest.excluded)?;
        Some([who.code.clone(), task.to_owned(), standing.reason.clone()])
    };
    let attempts = who.attempts.iter().filter_map(|it| row(&it.trial.task, &it.trial.exclusions));
    row("(all)", &who.exclusions).into_iter().chain(attempts).collect()
}

fn tally(counts: &[(usize, &str)]) -> String {
    let some = counts.iter().filter(|(count, _)| *count > 0);
    Vec::from_iter(some.map(|(count, what)| format!("{count} {what}"))).join("; ")
}

/// Absent if there are no rows.
fn columns<const N: usize>(
    heads: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Option<String> {
    let rows = Vec::from_iter(std::iter::once(heads.map(str::to_owned)).chain(rows));
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        String::from_iter(cells).trim_end().to_owned()
    };
    (rows.len() > 1).then(|| Vec::from_iter(rows.iter().map(line)).join("\n"))
}
