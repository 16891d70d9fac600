//! `tiltyard compare`.

use std::path::PathBuf;

use clap::Args;
use tiltyard_app::{
    AppError, Options,
    publishing::{Subject, save_html},
    report::{ComparedSide, Comparison, compare_on},
};

use crate::{
    output::{Output, note, percent, range_text, word},
    report::figures::figures_text,
};

#[derive(Args)]
pub(crate) struct CompareArgs {
    /// An actor's name, `humans` for all people, `scripted` for scripted participants, or a run's id
    a: String,
    /// The same; the difference is A less B
    b: String,
    /// Take people, and actors who ran it, from this study alone
    #[arg(long, value_name = "STUDY")]
    study: Option<String>,
    /// Where they share several suites: its name, or the beginning of its hash
    #[arg(long, value_name = "SUITE")]
    suite: Option<String>,
    /// Also write it, with the report on its suite, as one self-contained HTML file
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
}

pub(crate) async fn compare(
    options: &Options,
    CompareArgs { a, b, study, suite, out }: &CompareArgs,
    output: Output,
) -> Result<(), AppError> {
    let comparison = compare_on(&options.data, [a, b], study.as_deref(), suite.as_deref()).await?;
    if let Some(out) = out {
        let mut subject = Subject::default();
        (subject.study, subject.suite) = (study.clone(), suite.clone());
        subject.sides = Some([a.clone(), b.clone()]);
        save_html(&options.data, &subject, out).await?;
        note(format!("The report is in {}", out.display()));
    }
    output.line(&comparison, || {
        let mut parts = vec![comparison_text(&comparison)];
        parts.extend([&comparison.a, &comparison.b].iter().filter_map(|side| {
            let figures = figures_text(side.figures.as_ref()?);
            Some(format!("{} on the shared tasks, by attempt\n{figures}", side.name))
        }));
        if !comparison.flipped.is_empty() {
            let flips = comparison.flipped.iter();
            let flips =
                flips.map(|it| format!("\n  {}: {}, but {}", it.task, word(&it.a), word(&it.b)));
            parts.push(format!(
                "Tasks whose verdict differs ({a}, but {b}):{}",
                String::from_iter(flips)
            ));
        }
        parts.join("\n\n")
    })
}

pub(crate) fn comparison_text(comparison: &Comparison) -> String {
    let Comparison { a, b, n, templates, a_better, b_better, mcnemar_p, .. } = comparison;
    let [difference, low, high] =
        [comparison.difference, comparison.interval[0], comparison.interval[1]]
            .map(|it| it * 100.0);
    let p = p_text(*mcnemar_p);
    let mut lines = vec![
        format!("{} against {}; shared tasks: {n}, templates: {templates}", a.name, b.name),
        side_text(a),
        side_text(b),
        format!("  difference: {difference:+.1} points, 95% interval {low:+.1} to {high:+.1}"),
        match comparison.has_repeats() {
            true => format!("  exact McNemar p {p}, with each task weighed by its difference"),
            false => format!("  exact McNemar p {p}"),
        },
        format!("  tasks passed by the first alone: {a_better}, by the second alone: {b_better}"),
    ];
    if let Some((share, interval)) = comparison.share.zip(comparison.share_interval) {
        let (share, interval) = (percent(share), range_text(interval));
        lines.push(format!("  {share} of the score of {}, 95% interval {interval}", b.name));
    }
    lines.extend(comparison.differences.iter().map(|it| {
        format!(
            "  Not like for like in {}: {} ({}), but {} ({})",
            it.what, it.a, a.name, it.b, b.name
        )
    }));
    lines.extend(comparison.caveats.iter().map(|caveat| format!("  {caveat}")));
    lines.join("\n")
}

pub(crate) fn p_text(p: f64) -> String {
    if p < 0.0001 { "< 0.0001".into() } else { format!("= {p:.4}") }
}

fn side_text(side: &ComparedSide) -> String {
    let ComparedSide { name, attempts, unshared_tasks, .. } = side;
    let left_out = match unshared_tasks {
        0 => String::new(),
        count => format!("; unshared tasks left out: {count}"),
    };
    let (rate, interval) = (percent(side.rate), range_text(side.interval));
    let (passed, n) = (attempts.passed, attempts.n);
    format!("  {name}: {rate} by task ({interval}); {passed} of {n} attempts pass{left_out}")
}
