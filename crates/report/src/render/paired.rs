//! Two sides on the tasks that both attempted: the tables, and the card that tells one comparison.

use askama::Template;

use super::{
    cell::{Cell, Unit, count, counted, word},
    chart::{Plot, SERIES},
    link::Link,
    sheet::Sheet,
    table::Table,
    who::{Entry, Who},
};
use crate::analysis::{ComparedSide, Comparison, Mismatch};

#[derive(Template)]
#[template(path = "comparison.html")]
pub(super) struct Card {
    title: String,
    /// Each a label, a figure and what qualifies it.
    figures: Vec<[String; 3]>,
    plot: Plot,
    basis: String,
    mismatches: Vec<String>,
    caveats: Vec<String>,
    flipped: Option<Sheet>,
}

pub(super) fn differences<'a>(comparisons: &'a [Comparison], entries: &[Entry<'a>]) -> Table<'a> {
    let series = |it: &Comparison| {
        let entry = entries.iter().take(SERIES).find(|entry| entry.cohort.name == it.a.name);
        entry.map_or(SERIES, |entry| entry.series)
    };
    let fraction = |side: &ComparedSide| Cell::Fraction(side.attempts.passed, side.attempts.n);
    Table::of(
        "comparisons",
        "Paired differences on shared tasks",
        comparisons.iter().map(|it| (it, series(it))),
    )
    .column("A", "a a_role a_source", |(it, _)| Who::of_side(&it.a))
    .column("B", "b b_role b_source", |(it, _)| Who::of_side(&it.b))
    .column("Tasks", "tasks", |(it, _)| it.n)
    .data("templates", |(it, _)| it.templates)
    .column("A’s rate", "a_rate", |(it, _)| Cell::share(Some(it.a.rate)))
    .column("B’s rate", "b_rate", |(it, _)| Cell::share(Some(it.b.rate)))
    .column("A less B", "difference", |(it, _)| Cell::Number(it.difference, Unit::Points))
    .footnotes(|(it, _)| mismatches(it))
    .column("Difference and interval", "", |(it, series)| Cell::Plot(Box::new(plot(it, *series))))
    .column("95% interval", "difference_low difference_high", |(it, _)| {
        Cell::Interval(it.interval, Unit::Points)
    })
    .footnotes(|(it, _)| it.caveats.clone())
    .column("Exact p", "mcnemar_p", |(it, _)| Cell::Number(it.mcnemar_p, Unit::Probability))
    .data("test", |(it, _)| Cell::text(if it.has_repeats() { "sign_flip" } else { "mcnemar" }))
    .data("a_low a_high", |(it, _)| Cell::Interval(it.a.interval, Unit::Share))
    .data("b_low b_high", |(it, _)| Cell::Interval(it.b.interval, Unit::Share))
    .data("a_better", |(it, _)| it.a_better)
    .data("b_better", |(it, _)| it.b_better)
    .data("a_passed a_n", move |(it, _)| fraction(&it.a))
    .data("b_passed b_n", move |(it, _)| fraction(&it.b))
    .data("a_unshared_tasks", |(it, _)| it.a.unshared_tasks)
    .data("b_unshared_tasks", |(it, _)| it.b.unshared_tasks)
    .data("not_like_for_like", |(it, _)| Cell::list(&mismatches(it), " "))
    .data("caveats", |(it, _)| Cell::list(&it.caveats, " "))
    .note("Differences are in percentage points. Every shared task weighs the same.")
    .note_if_any(
        |(it, _)| !it.has_repeats(),
        "With one attempt a side at each task, p is McNemar’s.",
    )
    .note_if_any(
        |(it, _)| it.has_repeats(),
        "With several attempts at a task, p is from the sign-flip test that generalises McNemar’s.",
    )
    .done()
}

pub(super) fn shares(comparisons: &[Comparison]) -> Table<'_> {
    Table::of(
        "shares",
        "One score as a share of another",
        comparisons.iter().filter(|it| it.share.is_some()),
    )
    .column("A", "a a_role a_source", |it| Who::of_side(&it.a))
    .column("B", "b b_role b_source", |it| Who::of_side(&it.b))
    .column("Tasks", "tasks", |it| it.n)
    .column("A as a share of B", "share", |it| Cell::share(it.share))
    .footnotes(|it| mismatches(it))
    .column("95% interval", "share_low share_high", |it| {
        Cell::maybe(it.share_interval, |ends| Cell::Interval(ends, Unit::Share))
    })
    .footnotes(|it| it.caveats.clone())
    .data("not_like_for_like", |it| Cell::list(&mismatches(it), " "))
    .data("caveats", |it| Cell::list(&it.caveats, " "))
    .done()
}

pub(super) fn flipped(comparisons: &[Comparison]) -> Table<'_> {
    let rows = comparisons.iter().flat_map(|it| std::iter::repeat(it).zip(&it.flipped));
    Table::of("flipped_tasks", "Tasks whose verdict differs", rows)
        .column("Task", "task", |(_, flip)| Cell::text(&flip.task))
        .column("Intent", "intent", |(_, flip)| Cell::maybe(flip.intent.as_ref(), Cell::text))
        .column(if comparisons.len() > 1 { "A" } else { "" }, "a a_role a_source", |(it, _)| {
            Who::of_side(&it.a)
        })
        .column(if comparisons.len() > 1 { "B" } else { "" }, "b b_role b_source", |(it, _)| {
            Who::of_side(&it.b)
        })
        .column("A’s verdict", "a_verdict", |(_, flip)| Cell::text(word(flip.a)))
        .leading_to(|(_, flip)| flip.attempts[0].map(Link::Replay))
        .column("B’s verdict", "b_verdict", |(_, flip)| Cell::text(word(flip.b)))
        .leading_to(|(_, flip)| flip.attempts[1].map(Link::Replay))
        .action("Replays", "Side by side", |(_, flip)| Link::to_pair(flip.attempts))
        .note("With several attempts at a task, a side’s verdict is that of most of them.")
        .done()
}

impl Card {
    pub fn of(comparison: &Comparison, flipped: Option<Sheet>) -> Self {
        let Comparison { n, templates, difference, interval, a_better, b_better, .. } = *comparison;
        let [a, b] = [&comparison.a, &comparison.b].map(|side| Who::of_side(side).in_words());
        let (test, passed) = match comparison.has_repeats() {
            true => ("Exact sign-flip p", "mostly passed"),
            false => ("Exact McNemar p", "passed"),
        };
        let mut figures = vec![
            side_figure(format!("A: {a}"), &comparison.a),
            side_figure(format!("B: {b}"), &comparison.b),
            [
                "A less B".into(),
                format!("{} points", Unit::Points.show(difference)),
                format!("95% interval {}", Unit::Points.show_range(interval)),
            ],
            [
                test.into(),
                Unit::Probability.show(comparison.mcnemar_p),
                format!(
                    "A alone {passed} {}, B alone {}",
                    counted(a_better, "task"),
                    count(b_better)
                ),
            ],
        ];
        figures.extend(comparison.share.zip(comparison.share_interval).map(|(share, interval)| {
            let interval = format!("95% interval {}", Unit::Share.show_range(interval));
            ["A as a share of B".into(), Unit::Share.show(share), interval]
        }));
        let (tasks, templates) = (counted(n, "task"), counted(templates, "template"));
        let mut basis = format!("On the {tasks} of {templates} that both attempted.");
        for (letter, side) in [("A", &comparison.a), ("B", &comparison.b)] {
            if side.unshared_tasks > 0 {
                let tasks = counted(side.unshared_tasks, "task");
                basis += &format!(" Left out: {tasks} that only {letter} attempted.");
            }
        }
        Self {
            title: format!("{a} against {b}"),
            figures,
            plot: plot(comparison, 0),
            basis,
            mismatches: mismatches(comparison),
            caveats: comparison.caveats.clone(),
            flipped,
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }
}

fn side_figure(label: String, side: &ComparedSide) -> [String; 3] {
    let attempts =
        format!("{} of {}", count(side.attempts.passed), counted(side.attempts.n, "attempt"));
    let by = if side.actors > 1 {
        format!(", by {}", counted(side.actors, "participant"))
    } else {
        String::new()
    };
    [
        label,
        Unit::Share.show(side.rate),
        format!("95% interval {}; {attempts}{by}", Unit::Share.show_range(side.interval)),
    ]
}

fn plot(comparison: &Comparison, series: usize) -> Plot {
    let Comparison { difference: value, interval, .. } = *comparison;
    Plot { value, interval, wilson: None, unit: Unit::Points, series, weak: false }
}

fn mismatches(comparison: &Comparison) -> Vec<String> {
    let sentence = |Mismatch { what, a, b }: &Mismatch| {
        format!("Not like for like in {what}: {a} for A, but {b} for B.")
    };
    comparison.differences.iter().map(sentence).collect()
}
