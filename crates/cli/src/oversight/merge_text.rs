//! A merge, in words.

use tiltyard_app::{
    oversight::{MergeReport, MergedSource},
    wording::counted,
};

pub(super) fn added(report: &MergeReport) -> String {
    let mut lines = Vec::from_iter(report.sources.iter().map(source_line));
    if report.erased > 0 {
        let erased = counted(report.erased, "participant");
        let verb = if report.dry_run { "Would erase" } else { "Erased" };
        lines.push(format!("{verb} {erased} here, who withdrew on another machine."));
    }
    lines.extend(report.dry_run.then(|| "This was a dry run, so nothing was stored.".to_owned()));
    lines.join("\n")
}

fn source_line(source: &MergedSource) -> String {
    let counts = [
        (source.participants, "participant"),
        (source.runs, "run"),
        (source.attempts, "attempt"),
        (source.updated_attempts, "updated attempt"),
        (source.rulings, "ruling"),
        (source.notes, "note"),
        (source.exclusions, "exclusion record"),
        (source.withdrawals, "withdrawal"),
        (source.imports, "import"),
        (source.studies, "study design"),
        (source.files, "file"),
    ];
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    let parts = Vec::from_iter(parts.map(|&(count, noun)| counted(count, noun)));
    let what = match (parts.is_empty(), source.changed) {
        (false, _) => parts.join(", "),
        (true, true) => "details of what was here".into(),
        (true, false) => "nothing new".into(),
    };
    format!("{}: {what}", source.source)
}

pub(super) fn cautions(report: &MergeReport) -> Vec<String> {
    let mut lines = Vec::new();
    for MergedSource { source, still_running, still_holds_withdrawn, .. } in &report.sources {
        if *still_running > 0 {
            lines.push(format!(
                "{source} has {} with no end yet, counted as interrupted until you merge it again.",
                counted(*still_running, "attempt")
            ));
        }
        if *still_holds_withdrawn > 0 {
            lines.push(format!(
                "{source} still holds {} who withdrew, and who stayed out. Delete it, or merge \
                 this folder into it.",
                counted(*still_holds_withdrawn, "participant")
            ));
        }
    }
    lines.extend(report.shared_codes.iter().map(|shared| {
        let sessions = shared.participants.len() + shared.withdrawn as usize;
        let advice = match shared.withdrawn {
            0 => "All are kept. If they are one person, exclude the later",
            _ => "One withdrew. If they are one person, withdraw the rest",
        };
        format!("{sessions} sessions of `{}` began with {}. {advice}.", shared.study, shared.code)
    }));
    lines
}
