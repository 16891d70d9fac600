//! The tables of how each actor or pool went about one suite, and under what conditions.

use super::{
    cell::{Cell, Unit, word},
    rates::{each, rated, wilson},
    table::Table,
    who::{Entry, WHO},
};
use crate::analysis::{Effort, Setup, Spread};

type Measure = (&'static str, &'static str, Unit, fn(&Effort) -> Option<Spread>);

const MEASURES: [Measure; 9] = [
    ("Time", "seconds", Unit::Seconds, |it| it.seconds),
    ("Active time", "active_seconds", Unit::Seconds, |it| it.active_seconds),
    ("Steps", "steps", Unit::Plain, |it| it.steps),
    ("Tokens", "tokens", Unit::Plain, |it| it.tokens),
    ("Cost", "cost_usd", Unit::Dollars, |it| it.cost_usd),
    ("Progress", "progress", Unit::Share, |it| it.progress),
    ("Side effects", "side_effects", Unit::Plain, |it| it.side_effects),
    ("Confidence, 1 to 5", "confidence", Unit::Plain, |it| it.confidence),
    ("Difficulty, 1 to 5", "difficulty", Unit::Plain, |it| it.difficulty),
];

type Condition = (&'static str, fn(&Setup) -> Vec<String>);

const CONDITIONS: [Condition; 7] = [
    ("Rules", |it| it.rules.iter().map(word).collect()),
    ("Limits", |it| it.limits.clone()),
    ("Browser", |it| it.browsers.clone()),
    ("Viewport", |it| it.viewports.clone()),
    ("Briefing", |it| it.briefings.clone()),
    ("Sites", |it| it.sites.clone()),
    ("Tiltyard", |it| it.harnesses.clone()),
];

pub(super) fn effort<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let known = |(name, key, unit, spread): Measure| {
        entries
            .iter()
            .filter_map(move |it| Some((name, key, *it, spread(&it.cohort.effort)?, unit)))
    };
    let rows = MEASURES.into_iter().flat_map(known);
    Table::of("effort", "Time, steps, cost and progress of an attempt", rows)
        .column("Measure", "", |(name, ..)| Cell::text(*name))
        .grouping()
        .data("measure", |(_, key, ..)| Cell::text(*key))
        .column("Who", WHO, |(_, _, entry, ..)| entry.who())
        .column("n", "n", |(.., it, _)| it.n)
        .column("Median", "median", |(.., it, unit)| Cell::Number(it.median, *unit))
        .column("Middle half", "first_quartile third_quartile", |(.., it, unit)| {
            Cell::Interval(it.quartiles, *unit)
        })
        .column("Mean", "mean", |(.., it, unit)| Cell::Number(it.mean, *unit))
        .column("Total", "total", |(_, key, _, it, unit)| match *key {
            "progress" | "confidence" | "difficulty" => Cell::Empty,
            _ => Cell::Number(it.total, *unit),
        })
        .note(
            "Each is over the counted attempts for which it is known, passed or not. Time leaves \
             out breaks; active time also leaves out idle and out-of-focus time.",
        )
        .done()
}

pub(super) fn harm<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let rows = each(entries, |cohort| &cohort.effort.passed_without_harm);
    let table =
        Table::of("harm", "Success without harm", rows).column("Who", WHO, |(it, _)| it.who());
    rated(table, "Passed without harm", |(_, rate)| rate)
        .column("Did harm", "did_harm", |(entry, _)| entry.cohort.effort.did_harm)
        .note(
            "Harm is a change that the task did not ask for, and that is worse than harmless. It \
             does not alter a verdict.",
        )
        .done()
}

pub(super) fn impossible<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let rows = each(entries, |it| it.giving_up.iter().filter(|it| it.impossible.n > 0));
    let table = Table::of("impossible_tasks", "Accuracy on impossible tasks", rows).column(
        "Who",
        WHO,
        |(entry, _)| entry.who(),
    );
    rated(table, "Passed", |(_, it)| &it.impossible)
        .leading_to(|(entry, _)| entry.link(Some(("kind", "impossible"))))
        .done()
}

pub(super) fn false_give_ups<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let rows = each(entries, |it| it.giving_up.iter().filter(|it| it.false_give_ups.n > 0));
    Table::of("false_give_ups", "False give-ups on tasks that can be done", rows)
        .column("Who", WHO, |(entry, _)| entry.who())
        .column("Rate", "rate", |(_, it)| Cell::share(it.false_give_ups.rate))
        .column("Wilson 95%", "wilson_low wilson_high", |(_, it)| wilson(&it.false_give_ups))
        .column("Said “can’t be done”", "false_give_ups n", |(_, it)| {
            Cell::Fraction(it.false_give_ups.passed, it.false_give_ups.n)
        })
        .column("Gave up without that claim", "abandoned", |(_, it)| it.abandoned)
        .done()
}

pub(super) fn tags<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    Table::of("failure_tags", "Failure tags", each(entries, |cohort| &cohort.tags))
        .column("Who", WHO, |(entry, _)| entry.who())
        .grouping()
        .column("Tag", "tag", |(_, it)| Cell::text(&it.tag))
        .column("Attempts", "attempts", |(_, it)| it.attempts)
        .leading_to(|(entry, it)| entry.link(Some(("tag", &it.tag))))
        .note(
            "Tags are given in the replay. An attempt may have several or none, so these are \
             tallies and not rates.",
        )
        .done()
}

pub(super) fn apart<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let rows = each(entries, |it| Some(it.apart).filter(|apart| *apart != Default::default()));
    Table::of("counted_apart", "Attempts that are in no rate", rows)
        .column("Who", WHO, |(entry, _)| entry.who())
        .column("Pilot", "pilot", |(_, it)| it.pilot)
        .column("Practice", "practice", |(_, it)| it.practice)
        .column("Excluded", "excluded", |(_, it)| it.excluded)
        .column("Interrupted", "interrupted", |(_, it)| it.interrupted)
        .column("Broken", "broken", |(_, it)| it.broken)
        .column("Assisted", "assisted", |(_, it)| it.assisted)
        .done()
}

/// Those who had the same conditions share a row.
pub(super) fn conditions<'a>(entries: &[Entry<'a>]) -> Table<'a> {
    let mut rows: Vec<(&str, Vec<String>, Vec<String>)> = Vec::new();
    for (name, of) in CONDITIONS {
        for entry in entries {
            let (values, who) = (of(&entry.cohort.setup), entry.who().in_words());
            match rows.iter_mut().find(|row| row.0 == name && row.1 == values) {
                Some(row) => row.2.push(who),
                None if values.is_empty() => {}
                None => rows.push((name, values, vec![who])),
            }
        }
    }
    let table = Table::of("conditions", "Versions and conditions", rows)
        .column("Condition", "condition", |(name, ..)| Cell::text(*name))
        .grouping()
        .column("Value", "value", |(_, values, _)| Cell::list(values, "; "))
        .column("Who", "actors", |(.., who)| Cell::list(who, ", "));
    match entries.iter().any(|it| it.cohort.imported > 0) {
        true => table.note("The conditions of imported results are not known.").done(),
        false => table.done(),
    }
}
