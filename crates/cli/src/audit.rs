//! `tiltyard tasks audit`.

use clap::Args;
use tiltyard_app::{
    AppError, Options,
    audit::{AuditTotals, Cause, Finding},
    scoring::Scorer,
};
use tiltyard_model::Rules;

use crate::output::{Output, note, word};

#[derive(Args)]
pub(crate) struct AuditArgs {
    /// webarena, verified or fair [default: those that the tasks were written for, and fair]
    #[arg(long, value_name = "R", value_parser = crate::args::word::<Rules>)]
    rules: Option<Rules>,
}

pub(crate) async fn audit(
    options: &Options,
    args: &AuditArgs,
    scorer: &Scorer,
    output: Output,
) -> Result<(), AppError> {
    let print = |finding: Finding| output.line(&finding, || finding_text(&finding));
    let totals = tiltyard_app::audit::audit(options, args.rules, scorer, print).await?;
    totals.iter().map(totals_text).for_each(note);
    Ok(())
}

fn finding_text(Finding { id, rules, cause, answers, .. }: &Finding) -> String {
    let cause = if *cause == Cause::LooseCheck { "loose check" } else { "common answer" };
    let answers = Vec::from_iter(answers.iter().map(|passing| passing.answer.name()));
    format!("{:<9}  {cause:<13}  {id}  passed by: {}", word(rules), answers.join("; "))
}

fn totals_text(totals: &AuditTotals) -> String {
    let AuditTotals { rules, tasks, loose, common, need_browser, undecided, .. } = totals;
    let mut lines = vec![format!(
        "Under {} rules, a trivial answer passes {} of {tasks} tasks: {loose} by a loose check, \
         {common} because it is the right answer.",
        word(rules),
        loose + common
    )];
    let passed = totals.passed_by.iter();
    lines.extend(passed.map(|(answer, count)| format!("{count:>6} passed by {}", answer.name())));
    lines.push(format!("{need_browser:>6} cannot be audited without a browser"));
    lines.push(format!("{undecided:>6} leave a trivial answer to a judge or a reviewer"));
    lines.join("\n")
}
