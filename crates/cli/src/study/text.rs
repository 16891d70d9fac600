//! Studies in words.

use tiltyard_app::studies::{
    Code, Projection, Protocol, Rehearsal, RehearsedTask, Role, StudyDetail, StudyEntry,
};

use crate::output::{range_text, word};

const CODES_A_LINE: usize = 8;

pub(super) fn entry(study: &StudyEntry) -> String {
    let StudyEntry { id, name, suite, tasks, seats, participants, runs, .. } = study;
    format!(
        "{id}  {:<6}  {name} ({suite}; tasks: {tasks}; begun: {participants} of {seats}; runs: {runs})",
        state(study)
    )
}

pub(super) fn study(StudyDetail { entry, protocol, projection, .. }: &StudyDetail) -> String {
    let StudyEntry { id, name, hash, .. } = entry;
    let head = [("Id", id.clone()), ("Protocol", format!("{hash} ({})", state(entry)))];
    format!("{name}\n{}\n{}", rows(&head), plan(protocol, projection))
}

pub(super) fn plan(protocol: &Protocol, projection: &Projection) -> String {
    let Projection { tasks, templates, attempts, interval, tasks_each: [least, most], .. } =
        *projection;
    let design = &protocol.design;
    let each = if least == most { most.to_string() } else { format!("{least} or {most}") };
    let expected = format!(
        "{}, {:.1} points wide, if people pass {}%",
        range_text(interval),
        (interval[1] - interval[0]) * 100.0,
        design.expected_percent
    );
    let hours = format!(
        "{:.1} at {} s a task, and {:.1} at most; a session takes {:.0} min",
        projection.participant_hours,
        design.expected_seconds.min(design.time_limit_seconds),
        projection.most_participant_hours,
        projection.session_minutes
    );
    let (rules, practice) = (word(&protocol.rules), protocol.practice.len());
    let mut lines = vec![rows(&[
        ("Suite", format!("{}, seed {}, {rules} rules", design.suite, design.seed)),
        ("Tasks", format!("{tasks} from {templates} templates, and {practice} to practise on")),
        ("Attempts", format!("{attempts}, of at most {} s", design.time_limit_seconds)),
        ("Participants", format!("{}; measured tasks for each: {each}", design.participants)),
        ("95% interval", expected),
        ("Hours", hours),
    ])];
    lines.extend(protocol.left_out.iter().cloned());
    lines.extend(projection.warnings.iter().map(|warning| format!("warning: {warning}")));
    lines.join("\n")
}

pub(super) fn codes(codes: &[Code]) -> String {
    let groups = [
        (Role::Participant, "Participants"),
        (Role::Spare, "Spares, each for the participant of its number"),
        (Role::Pilot, "Pilots, who are never counted"),
    ];
    let groups = groups.map(|(role, title)| {
        let own: Vec<_> = codes.iter().filter(|it| it.role == role).map(|it| &*it.code).collect();
        let lines: Vec<_> = own.chunks(CODES_A_LINE).map(|line| line.join("  ")).collect();
        format!("{title}\n  {}", lines.join("\n  "))
    });
    groups.join("\n")
}

pub(super) fn rehearsed(task: &RehearsedTask) -> String {
    let practice = if task.practice { " (practice)" } else { "" };
    match task.ok {
        true => format!("ok      {}{practice}", task.id),
        false => format!("not ok  {}{practice}: {}", task.id, task.problems.join("; ")),
    }
}

pub(super) fn rehearsal(Rehearsal { summary, warnings, problems, .. }: &Rehearsal) -> String {
    let warnings = warnings.iter().map(|warning| format!("warning: {warning}"));
    let problems = problems.iter().map(|problem| format!("not ok  {problem}"));
    format!(
        "\n{}",
        Vec::from_iter(summary.iter().cloned().chain(warnings).chain(problems)).join("\n")
    )
}

fn state(study: &StudyEntry) -> &'static str {
    if study.frozen_at_ms.is_some() { "frozen" } else { "draft" }
}

fn rows(rows: &[(&str, String)]) -> String {
    Vec::from_iter(rows.iter().map(|(label, value)| format!("  {label:<14}{value}"))).join("\n")
}
