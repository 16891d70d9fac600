//! The tables of how often each actor or pool succeeded on one suite.

use tiltyard_store::RulesScore;

use super::{
    cell::{Cell, Unit, word},
    chart::Plot,
    link::Link,
    table::{Builder, Table},
    who::{Entry, WHO},
};
use crate::analysis::{Breakdown, Cohort, Estimate, Rate};

pub(super) fn rates<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    overall("rates", "Success rates", entries)
        .note("Each rate is over all of its own tasks, so two of them may not be like for like.")
        .done()
}

pub(super) fn participants<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    overall("participants", "Each participant", entries)
        .column("Median time", "median_seconds", |it| {
            Cell::maybe(it.cohort.effort.seconds, |it| Cell::Number(it.median, Unit::Seconds))
        })
        .note("Participants may have had different tasks, so this is no ranking.")
        .done()
}

pub(super) fn by_site<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    breakdown(["by_site", "Success by site", "Site", "site"], entries, |it| &it.by_site)
        .note("A task on two sites counts under both.")
        .done()
}

pub(super) fn by_kind<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let names = ["by_kind", "Success by kind of task", "Kind", "kind"];
    breakdown(names, entries, |it| &it.by_kind).done()
}

pub(super) fn by_rules<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let rows = each(entries, |cohort| {
        let scores = cohort.board.scores.iter().map(|it| (word(it.rules), &it.rate, Some(it), 0));
        let reviewed = cohort.board.reviewed.iter();
        scores.chain(reviewed.map(|it| ("fair, with rulings".into(), &it.rate, None, it.ruled)))
    });
    let part = |score: Option<&RulesScore>, part: fn(&RulesScore) -> u32| {
        Cell::maybe(score, |score| Cell::Rare(part(score)))
    };
    let prompts = |score: Option<&'a RulesScore>| score?.across_prompts.as_ref();
    let table = Table::of("by_rules", "Success under each set of rules", rows)
        .column("Who", WHO, |(entry, _)| entry.who())
        .grouping()
        .column("Rules", "rules", |(_, (rules, ..))| Cell::text(rules))
        .footnotes(|(_, (_, _, score, _))| score.map(judge_remarks).unwrap_or_default());
    rated(table, "Passed", |(_, (_, rate, ..))| rate)
        .column("Undecided", "undecided", |(_, (_, rate, ..))| Cell::Rare(rate.undecided))
        .column("Not scored yet", "unscored", move |(_, it)| part(it.2, |it| it.unscored))
        .column("Judged by a model", "judged", move |(_, it)| part(it.2, |it| it.judged))
        .column("Corrected by errata", "corrected", move |(_, it)| part(it.2, |it| it.corrected))
        .column("Ruled on", "ruled", |(_, (.., ruled))| Cell::Rare(*ruled))
        .data("judge", |(_, it)| {
            Cell::maybe(it.2.and_then(|it| it.judge_note.as_ref()), Cell::text)
        })
        .data("prompt_mean", move |(_, it)| Cell::share(prompts(it.2).map(|it| it.mean)))
        .data("prompt_spread", move |(_, it)| Cell::share(prompts(it.2).map(|it| it.spread)))
        .note("Every other table is under the rules that the attempts were made under.")
        .done()
}

pub(super) fn repeats<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    Table::of("repeats", "Success over repeated attempts", each(entries, |it| &it.repeats))
        .column("Who", WHO, |(entry, _)| entry.who())
        .grouping()
        .column("k", "k", |(_, it)| it.k)
        .column("Tasks with k attempts", "tasks", |(_, it)| it.tasks)
        .column("pass@k", "pass_at_k", |(_, it)| Cell::share(Some(it.pass_at_k)))
        .column("pass^k", "pass_all_k", |(_, it)| Cell::share(Some(it.pass_all_k)))
        .note(REPEATS_NOTE)
        .done()
}

pub(super) const REPEATS_NOTE: &str = "Each k is over the tasks with at least k attempts, which may \
    be fewer as k rises. People’s attempts at a task are pooled, so theirs may be different people’s.";

pub(super) fn by_time<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    Table::of("by_time", "Success against time allowed", each(entries, |it| &it.by_time))
        .column("Who", WHO, |(entry, _)| entry.who())
        .grouping()
        .column("Within", "seconds", |(_, it)| Cell::Number(it.seconds, Unit::Seconds))
        .column("Passed", "rate", |(_, it)| Cell::share(Some(it.rate)))
        .note(TIME_NOTE)
        .done()
}

pub(super) const TIME_NOTE: &str = "The share of timed attempts that had ended in a pass by that \
    time. Nobody was told of a shorter limit, and might have worked otherwise under one.";

/// Adds a rate's columns. `label` heads its count.
pub(super) fn rated<'a, Item: 'a>(
    table: Builder<'a, Item>,
    label: &'static str,
    of: fn(&Item) -> &Rate,
) -> Builder<'a, Item> {
    table
        .column("Rate", "rate", move |it| Cell::share(of(it).rate))
        .column("Wilson 95%", "wilson_low wilson_high", move |it| wilson(of(it)))
        .column(label, "passed n", move |it| Cell::Fraction(of(it).passed, of(it).n))
}

pub(super) fn wilson(rate: &Rate) -> Cell {
    Cell::maybe(rate.rate, |_| Cell::Interval(rate.wilson, Unit::Share))
}

/// A row for each part of each cohort.
pub(super) fn each<'a, Parts: IntoIterator>(
    entries: &[Entry<'a>],
    parts: impl Fn(&'a Cohort) -> Parts,
) -> Vec<(Entry<'a>, Parts::Item)> {
    let rows = |entry: &Entry<'a>| std::iter::repeat(*entry).zip(parts(entry.cohort));
    entries.iter().flat_map(rows).collect()
}

fn overall<'a>(
    name: &'static str,
    title: &'static str,
    entries: &[Entry<'a>],
) -> Builder<'a, Entry<'a>> {
    let table =
        Table::of(name, title, entries.iter().copied().filter(|it| it.cohort.estimate.rate.n > 0))
            .column("Who", WHO, Entry::who)
            .data("study", |it| Cell::maybe(it.cohort.study.as_ref(), Cell::text))
            .column("Tasks", "tasks", |it| it.cohort.estimate.tasks);
    estimated(table, |it| (&it.cohort.estimate, it.series, false), |it| it.link(None))
}

fn breakdown<'a>(
    [name, title, label, key]: [&'static str; 4],
    entries: &[Entry<'a>],
    parts: fn(&Cohort) -> &Vec<Breakdown>,
) -> Builder<'a, (Entry<'a>, &'a Breakdown)> {
    let mut rows = each(entries, parts);
    rows.sort_by_key(|(_, part)| &part.name);
    let table = Table::of(name, title, rows)
        .column(label, key, |(_, part)| Cell::text(&part.name))
        .grouping()
        .column("Who", WHO, |(entry, _)| entry.who())
        .column("Size", "too_small", |(_, part)| Cell::Flag("too small to use", part.too_small))
        .data("tasks", |(_, part)| part.estimate.tasks);
    let link = move |(entry, part): &(Entry<'a>, &Breakdown)| entry.link(Some((key, &part.name)));
    estimated(table, |(entry, part)| (&part.estimate, entry.series, part.too_small), link)
        .note_if_any(
            |(_, part)| part.too_small,
            "A row that is too small to use has fewer than 30 attempts or 10 templates. Draw no \
             conclusion from it.",
        )
}

/// Adds an estimate's columns. `of` also gives its series, and whether it rests on too little.
fn estimated<'a, Item: 'a>(
    table: Builder<'a, Item>,
    of: fn(&Item) -> (&Estimate, usize, bool),
    link: impl Fn(&Item) -> Option<Link> + 'a,
) -> Builder<'a, Item> {
    let plot = move |item: &Item| {
        let (Estimate { rate, clustered, .. }, series, weak) = of(item);
        let (interval, wilson) = (*clustered, Some(rate.wilson));
        let plot = |value| Plot { value, interval, wilson, unit: Unit::Share, series, weak };
        Cell::maybe(rate.rate, |value| Cell::Plot(Box::new(plot(value))))
    };
    let clustered = move |item: &Item| {
        let estimate = of(item).0;
        Cell::maybe(estimate.rate.rate, |_| Cell::Interval(estimate.clustered, Unit::Share))
    };
    let undecided = move |item: &Item| {
        let Rate { undecided, bounds, .. } = of(item).0.rate;
        let most = Unit::Share.show(bounds[1]);
        let text =
            || format!("These count as not passed. Had they all passed, the rate would be {most}.");
        Vec::from_iter((undecided > 0).then(text))
    };
    table
        .column("Passed", "passed n", move |it| {
            Cell::Fraction(of(it).0.rate.passed, of(it).0.rate.n)
        })
        .leading_to(link)
        .column("Undecided", "undecided", move |it| Cell::Rare(of(it).0.rate.undecided))
        .footnotes(undecided)
        .column("Rate", "rate", move |it| Cell::share(of(it).0.rate.rate))
        .column("Rate and intervals", "", plot)
        .column("Clustered 95%", "clustered_low clustered_high", clustered)
        .footnotes(move |it| Vec::from_iter(of(it).0.caveat.clone()))
        .column("Wilson 95%", "wilson_low wilson_high", move |it| wilson(&of(it).0.rate))
        .data("templates", move |it| of(it).0.templates)
        .data("actors", move |it| of(it).0.actors)
        .data("caveat", move |it| Cell::maybe(of(it).0.caveat.as_ref(), Cell::text))
}

fn judge_remarks(score: &RulesScore) -> Vec<String> {
    let judge = score.judge_note.iter().map(|note| format!("Some verdicts were {note}."));
    let prompts = score.across_prompts.iter().map(|it| {
        let rate = |it: &tiltyard_store::PromptRate| {
            format!("{} {}", it.prompt, Unit::Share.show(it.rate))
        };
        format!(
            "With each of the judge’s prompts alone: {}; mean {}, spread {:.1} points. Attempts on \
             which they disagreed: {}.",
            Vec::from_iter(it.rates.iter().map(rate)).join(", "),
            Unit::Share.show(it.mean),
            it.spread * 100.0,
            it.split
        )
    });
    judge.chain(prompts).collect()
}
