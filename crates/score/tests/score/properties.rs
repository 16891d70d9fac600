//! Respelling a value keeps its verdict, and changing it beyond tolerance loses the pass.

use jiff::ToSpan;
use jiff::civil::date;
use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::test_runner::RngSeed;
use tiltyard_model::Reference::{ExactMatch, FuzzyMatch, MustInclude};
use tiltyard_model::{
    AnswerKind, AnswerShape, Expect, ExpectedAnswer, Rules, Source, Task, Verdict,
};

use crate::answers::of;
use crate::official::asking;
use crate::{said, task, verdict};

const FRAMES: [&str; 6] = ["_", "_.", " **_**\n", "The answer is _.", "Answer: _", "\"_\""];

fn template(intent: &str, kind: AnswerKind, values: &[&str], shape: AnswerShape) -> Task {
    let expected = ExpectedAnswer { shape, ..of(kind, values) };
    task(intent, [(Source::Answer, Expect::Answer(expected))])
}

/// Every spelling of the right value passes each task, and every spelling of the wrong one fails it.
#[track_caller]
fn holds(tasks: &[Task], frame: Index, right: Vec<String>, wrong: Vec<String>) {
    for (spellings, wanted) in [(right, Verdict::Pass), (wrong, Verdict::Fail)] {
        for spelling in spellings {
            let answer = frame.get(&FRAMES).replace('_', &spelling);
            for task in tasks {
                let found = verdict(task, &said(&answer), Rules::Fair);
                assert_eq!(found, wanted, "{answer:?} for {:?}", task.checks[0].expect);
            }
        }
    }
}

fn grouped(number: u32) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

pub fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(5);
    ProptestConfig { cases: 96, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn counts(count in 0..2_000_000_u32, off in 1..1000_u32, frame: Index) {
        let (intent, value) = ("How many reviews are there?", count.to_string());
        let tasks = [
            asking(intent, MustInclude(vec![value.clone()])),
            template(intent, AnswerKind::Number, &[&value], AnswerShape::One),
        ];
        let spell = |n| vec![format!("{n}"), grouped(n), format!("{n}.0"), format!("{n} reviews")];
        holds(&tasks, frame, spell(count), [count + off, count * 10 + 1].map(spell).concat());
    }

    #[test]
    fn money(cents in 1..50_000_000_u32, off in 1..1000_u32, frame: Index) {
        let plain = |cents: u32| format!("{}.{:02}", cents / 100, cents % 100);
        let intent = "How much did I spend?";
        let tasks = [
            asking(intent, MustInclude(vec![plain(cents)])),
            template(intent, AnswerKind::Money, &[&plain(cents)], AnswerShape::One),
        ];
        let spell = |all: u32| vec![
            plain(all),
            format!("${}.{:02}", grouped(all / 100), all % 100),
            format!("USD {}", plain(all)),
            format!("{} dollars and {} cents", all / 100, all % 100),
        ];
        holds(&tasks, frame, spell(cents), spell(cents + off));
    }

    #[test]
    fn dates(days in 0..9000_i32, off in 1..400_i32, frame: Index) {
        let day: jiff::civil::Date = date(2001, 1, 1) + days.days();
        let spell = |day: jiff::civil::Date| {
            let formats = ["%F", "%-m/%-d/%y", "%m/%d/%Y", "%B %-d, %Y", "%-d %b %Y", "%A, %b. %d %Y"];
            formats.map(|format| day.strftime(format).to_string()).to_vec()
        };
        let tasks = [
            asking("When?", FuzzyMatch(vec![frame.get(&spell(day)[..5]).clone()])),
            template("When?", AnswerKind::Date, &[&day.to_string()], AnswerShape::One),
        ];
        holds(&tasks, frame, spell(day), spell(day + off.days()));
    }

    #[test]
    fn durations(minutes in 1..900_u32, off in 1..100_u32, frame: Index) {
        let spell = |all: u32| {
            let (h, m) = (all / 60, all % 60);
            vec![
                format!("{h}h {m}min"),
                format!("{all} minutes"),
                format!("{h}:{m:02}"),
                format!("{h} hours and {m} minutes"),
                format!("{} seconds", all * 60),
            ]
        };
        let intent = "How many minutes is the drive?";
        let tasks = [
            asking(intent, FuzzyMatch(vec![frame.get(&spell(minutes)[..2]).clone()])),
            template(intent, AnswerKind::Number, &[&minutes.to_string()], AnswerShape::One),
        ];
        let within = minutes + (minutes / 20).max(1);
        holds(&tasks, frame, spell(minutes), spell(within + off));
        holds(&tasks[..1], frame, spell(within), vec![]);
    }

    #[test]
    fn distances(tenths in 10..9000_u32, off in 1..100_u32, frame: Index) {
        let km = |tenths: u32| format!("{}.{}", tenths / 10, tenths % 10);
        let spell = |tenths: u32| vec![
            format!("{}km", km(tenths)),
            format!("{} kilometres", km(tenths)),
            format!("{} m", grouped(tenths * 100)),
        ];
        let intent = "How far is it, in kilometers?";
        let tasks = [
            asking(intent, ExactMatch(frame.get(&spell(tenths)).clone())),
            template(intent, AnswerKind::Number, &[&km(tenths)], AnswerShape::One),
        ];
        let within = tenths + (tenths / 50).max(1);
        holds(&tasks, frame, spell(tenths), spell(within + off));
        let miles = format!("{:.2} miles", f64::from(tenths) / 16.09344);
        holds(&tasks[..1], frame, [spell(within), vec![miles]].concat(), vec![]);
    }

    #[test]
    fn coordinates(north in 1..40_000_u32, west in 50_000..179_000_u32, off in 2..500_u32, frame: Index) {
        let degrees = |thousandths: u32| format!("{}.{:03}", thousandths / 1000, thousandths % 1000);
        let spell = |north, west| {
            let (north, west) = (degrees(north), degrees(west));
            vec![
                format!("{north}, -{west}"),
                format!("({north}00,−{west}00)"),
                format!("{north}° N, {west}° W"),
                format!("longitude -{west}, latitude {north}"),
            ]
        };
        let (intent, values) = ("Give the coordinates", [degrees(north), format!("-{}", degrees(west))]);
        let tasks = [
            asking(intent, MustInclude(values.to_vec())),
            template(intent, AnswerKind::Number, &[&values[0], &values[1]], AnswerShape::List),
        ];
        holds(&tasks, frame, spell(north, west), [spell(north + off, west), spell(north, west + off)].concat());
    }

    #[test]
    fn sets_of_names(
        names in subsequence(vec!["Ann Lee", "Zoë Park", "Bo Diaz", "Omar", "Ivy Chen", "Raúl Soto"], 3..=6).prop_shuffle(),
        frame: Index,
    ) {
        let (intent, members) = ("Who reviewed it?", &names[1..]);
        let tasks = [
            asking(intent, MustInclude(crate::texts(members))),
            template(intent, AnswerKind::Text, members, AnswerShape::Set),
        ];
        let spell = |names: &[&str]| {
            let reversed: Vec<_> = names.iter().rev().copied().collect();
            vec![names.join(", ").replace('ë', "e"), reversed.join(" and "), names.join("; ").to_uppercase()]
        };
        holds(&tasks, frame, spell(members), [spell(&members[1..]), spell(&names)].concat());
    }
}
