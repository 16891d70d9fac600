//! An ablation's report as a table.

use tiltyard_app::reference::{AblationReport, Arm};

use crate::{compare::p_text, output::percent};

const HEADINGS: [&str; 9] =
    ["agent", "passed", "rate", "tasks", "difference", "95% interval", "p", "tokens", "cost"];

pub(super) fn report_text(report: &AblationReport) -> String {
    let AblationReport { ablation, suite, full, variants, .. } = report;
    let arms = || std::iter::once(full).chain(variants);
    let mut lines = vec![format!("Ablation {ablation} of `{}` on {suite}\n", full.actor)];
    lines.extend(table(&Vec::from_iter(arms().map(row))));
    let comparisons = || variants.iter().filter_map(|arm| arm.comparison.as_ref());
    let test = match comparisons().any(|it| it.has_repeats()) {
        true => "the exact sign-flip test's, which weighs each task by its difference",
        false => "McNemar's, exact",
    };
    lines.push(format!(
        "\nA difference is the variant less the full agent, in points, on the tasks that both have \
         a result for.\nThe intervals respect templates, and are not corrected for the number of \
         variants.\np is {test}."
    ));
    let pending = arms().filter(|arm| arm.pending > 0);
    let pending = pending.map(|arm| format!("{} {}", arm.name, arm.pending));
    lines.extend(pending.reduce(|all, next| all + ", " + &next).map(|counts| {
        format!(
            "Slots that were not attempted, or that an outage, a fault or a stop spoiled, are left \
             out: {counts}.\nThe same command with `--resume {ablation}` fills them."
        )
    }));
    for caveat in comparisons().flat_map(|it| &it.caveats) {
        if !lines.contains(caveat) {
            lines.push(caveat.clone());
        }
    }
    for Arm { name, comparison, .. } in variants {
        lines.extend(comparison.iter().flat_map(|it| &it.differences).map(|it| {
            format!("Not like for like in {}: {} ({name}), but {} (full)", it.what, it.a, it.b)
        }));
    }
    lines.extend(report.label.clone());
    lines.join("\n")
}

fn row(Arm { name, rate, spending, comparison, .. }: &Arm) -> [String; 9] {
    let paired = comparison.as_ref().map(|it| {
        let [difference, low, high] =
            [it.difference, it.interval[0], it.interval[1]].map(|share| share * 100.0);
        let p = p_text(it.mcnemar_p).trim_start_matches("= ").to_owned();
        [it.n.to_string(), format!("{difference:+.1}"), format!("{low:+.1} to {high:+.1}"), p]
    });
    let [tasks, difference, interval, p] = paired.unwrap_or_default();
    [
        name.clone(),
        format!("{} of {}", rate.passed, rate.n),
        rate.rate.map(percent).unwrap_or_default(),
        tasks,
        difference,
        interval,
        p,
        spending.tokens.map(|tokens| tokens.to_string()).unwrap_or_default(),
        spending.cost.map(crate::output::dollars).unwrap_or_default(),
    ]
}

/// Figures are aligned to the right, and a column that has none is left out.
fn table(rows: &[[String; 9]]) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len() + 1];
    for (column, heading) in HEADINGS.into_iter().enumerate() {
        let cells = rows.iter().map(|row| row[column].as_str());
        if cells.clone().all(str::is_empty) {
            continue;
        }
        let cells = std::iter::once(heading).chain(cells);
        let width = cells.clone().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &match column {
                0 => format!("{cell:<width$}"),
                _ => format!("  {cell:>width$}"),
            };
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
