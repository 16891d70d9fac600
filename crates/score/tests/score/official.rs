//! Fair rules on WebArena's sorts of check. Each table lists passes, failures and the undecided.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, TestRunner};
use tiltyard_model::Reference::{self, ExactMatch, FuzzyMatch, MustInclude};
use tiltyard_model::Verdict::{Fail, Pass, Undecided};
use tiltyard_model::{
    Evidence, Expect, Locator, PageChoice, PageProbe, Reading, Rules, Source, Task,
};

use crate::{expect_verdicts, said, task, texts, verdict};

pub fn asking(intent: &str, reference: Reference) -> Task {
    task(intent, [(Source::Answer, Expect::StringMatch(vec![reference]))])
}

fn page() -> Source {
    let locator = Locator::Script("document.body.outerText".into());
    Source::Page(PageProbe { page: PageChoice::Last, prepare: vec![], locator })
}

#[track_caller]
fn answers(intent: &str, reference: Reference, cases: [&[&str]; 3]) {
    expect_verdicts(&asking(intent, reference), Rules::Fair, cases);
}

#[test]
fn durations_and_distances() {
    answers(
        "How far is it?",
        ExactMatch("1.6km".into()),
        [
            &["1.7 km", "1,600 m", "1 mile", "1,6 km", "1.6 km, a walk of 20 minutes"],
            &["1.8 km", "11.6km", "1.6 miles", "1.6 hours", "over 1.6 km", "1.6 km or 3 km"],
            &["1.6"],
        ],
    );
    answers(
        "How long is the walk?",
        FuzzyMatch(texts(&["1h 30min"])),
        [
            &[
                "90 minutes",
                "1:30",
                "01:32:00",
                "1h30",
                "1h 30m",
                "1.5 hours",
                "an hour and a half",
                "80 min on foot, 10 min by bus, 90 min in total",
            ],
            &["30 min", "1 hour", "90 seconds", "90 km", "I left at 1:30", "1:30, 2:30"],
            &["90"],
        ],
    );
}

#[test]
fn coordinates() {
    answers(
        "What are the coordinates of the gate?",
        MustInclude(texts(&["12.345", "-67.890"])),
        [
            &[
                "12.346, -67.891",
                "12.3455° N, 67.8904° W",
                "lon -67.89, lat 12.345",
                "12.345, -67.890, 40 Main Street, 15213",
                "Latitude and longitude: 12.345, -67.890",
                "12°20'43\"N 67°53'25\"W",
                "-67.890 (longitude), 12.345 (latitude)",
            ],
            &[
                "-67.890, 12.345",
                "longitude 12.345, latitude -67.890",
                "12.345 S, 67.890 W",
                "12.35, -67.89",
                "12.345, -67.890, 13, 14",
            ],
            &[],
        ],
    );
}

#[test]
fn values_with_labels() {
    answers(
        "Compare walking and driving",
        FuzzyMatch(texts(&["driving: 5min", "walking: 40min"])),
        [
            &["On foot 0:40, by car 0:05", "40 minutes to walk and 5 min to drive"],
            &["driving: 40min, walking: 5min", "driving: 5min"],
            &["5 min and 40 min", "Driving takes 5 min, but it is 40 min on foot"],
        ],
    );
    answers(
        "Count the orders of each month in 2022",
        FuzzyMatch(texts(&["Feburary: 3 orders", "March: 11 orders"])),
        [
            &["02:3 03:11", "{\"2022-02\": 3, \"2022-03\": 11}", "Feb 3, Mar 11"],
            &["02:11, 03:3"],
            &[],
        ],
    );
}

#[test]
fn codes_and_places() {
    answers(
        "What is her email address?",
        ExactMatch("ann.lee@mail.test".into()),
        [&["Ann Lee <Ann.Lee@mail.test>."], &["annlee@mail.test", "jo.ann.lee@mail.test"], &[]],
    );
    answers(
        "Show me the command to clone it",
        ExactMatch("git clone ssh://git@old.test:2222/ann/mug.git".into()),
        [
            &["git clone git@new.test:ann/mug.git"],
            &[
                "git clone git@github.com:ann/mug.git",
                "git clone ssh://git@old.test:2222/ann/mugs.git",
            ],
            &[],
        ],
    );
    answers(
        "Where is the nearest cafe?",
        MustInclude(texts(&["Blue Cup", "12", "North Elm Street", "Midtown", "Erie"])),
        [
            &["Blue Cup, 12 N Elm St, Erie, PA 16501"],
            &["Blue Cup, 120 North Elm Street, Midtown, Erie", "Red Cup, Erie"],
            &["Blue Cup", "Blue Cup, 12 North Elm Street, Dayton"],
        ],
    );
}

#[test]
fn names_alternatives_and_prose() {
    answers(
        "Which park is closest?",
        ExactMatch("Stony Ridge National Park".into()),
        [
            &["It is Stony Ridge National Park.", "<b>Stony Ridge National Park</b>"],
            &["Stony Creek National Park"],
            &["Stony Ridge", "SRNP"],
        ],
    );
    answers(
        "Who reviewed it?",
        MustInclude(texts(&["Ann Lee", "Bo"])),
        [&["Ann LeeAnn Lee, BoBo"], &["Ann Lee, Bo, Cy"], &["Ann Lee: Cheap, Sturdy\nBo: Nice"]],
    );
    answers(
        "What is its rating?",
        MustInclude(texts(&["80 |OR| 4"])),
        [&["80%", "4", "80% (4 stars)"], &["5"], &[]],
    );
    answers(
        "Why do people like it?",
        FuzzyMatch(texts(&["It is warm"])),
        [
            &["it is warm."],
            &["", "N/A", "12"],
            &["Cosy", "It is warm? No.", "It is warm but itchy"],
        ],
    );
    answers(
        "Open my last issue to check if it is closed",
        FuzzyMatch(texts(&["No, it is open"])),
        [
            &["No", "Still open", "It is not closed"],
            &["Yes", "It is closed"],
            &["No, it is closed", "I could not open it"],
        ],
    );
}

#[test]
fn addresses() {
    let going = |intent, url: &str| task(intent, [(Source::Url, Expect::UrlMatch(url.into()))]);
    expect_verdicts(
        &going("List mugs by ascending price", "http://h/a/mugs.html?product_list_order=price"),
        Rules::Fair,
        [
            &["https://h/a/mugs.html/?p=1&product_list_dir=asc&product_list_order=price#top"],
            &[
                "http://h/a/mugs.html?product_list_order=price&product_list_dir=desc",
                "http://h/a/mugs.html?product_list_order=price&price=0-5",
                "http://h/a/mugs.html/more?product_list_order=price",
                "http://other/a/mugs.html?product_list_order=price",
            ],
            &["http://h/a.html?cat=7&product_list_order=price"],
        ],
    );
    let mut posting = going("Post it", "http://h/f/diy |OR| /f/tools");
    posting.checks.extend(task("", [(page(), Expect::MustInclude(texts(&["saw"])))]).checks);
    let under_it = ["http://h/f/DIY/12/my-saw", "http://h/f/tools/3"];
    expect_verdicts(&posting, Rules::Fair, [&under_it, &["http://h/f/diyers/12"], &[]]);
}

#[test]
fn located_texts() {
    let includes = |item: &str| Expect::MustInclude(texts(&[item]));
    let equals = |text: &str| Expect::ExactMatch(text.into());
    for (expect, text, wanted) in [
        (includes("200"), "under $200.00", Pass),
        (includes("200"), "under $2000", Fail),
        (includes("200"), "under $1,200", Fail),
        (includes("1000"), "under $1,000", Pass),
        (includes("000000180"), "order #180", Pass),
        (includes("180"), "order 000000180", Pass),
        (includes("@ann"), "@anna", Fail),
        (includes("headphone"), "Headphones", Pass),
        (includes("desk"), "Desktop fan", Undecided),
        (includes("doesn’t  work"), "It doesn't\nwork", Pass),
        (includes("noise-cancelling"), "noise cancelling", Pass),
        (includes("March 15th"), "on 15 March", Pass),
        (includes("Jan 3, 2030"), "Jan 30, 2030", Fail),
        (equals("2/1/23"), "02/01/2023", Pass),
        (equals("27.00"), "27", Pass),
        (equals("1"), "10", Fail),
        (equals("Thank you"), "Thank you!", Pass),
        (equals("@ann"), "ann", Fail),
        (equals("???"), "", Fail),
    ] {
        // An agent may stop with N/A where no answer is asked for.
        let readings = [(0, Reading::Located(text.into()))].into();
        let evidence = Evidence { readings, ..said("N/A") };
        assert_eq!(
            verdict(&task("", [(page(), expect)]), &evidence, Rules::Fair),
            wanted,
            "{text}"
        );
    }
}

#[test]
fn no_answer_or_reference_breaks_the_rules() {
    const PIECES: &str = "1|05|1,000|.5|-|:|°|'|,|/|(| | |\n|h|m|min|km|an|half|hour|and|or|not|N|lat|\
        May|walk|Ann|St|@|git@|http://|.org|total|=|é|99999999999999999999999999999|billion|: |, | \\OR\\ ";
    let pieces: Vec<_> = PIECES.split('|').map(|piece| piece.replace('\\', "|")).collect();
    let text = || vec(select(pieces.clone()), 0..8).prop_map(|pieces| pieces.concat());
    let known = ["1h 5min", "1.5km", "May: 1", "walk: 1 min", "1.05", "Ann, 1 Elm St", "a@b.org"];
    let item = prop_oneof![text(), select(known.to_vec()).prop_map(str::to_owned)];
    let intents = vec!["Where is it?", "Its coordinates?", "What zip or phone?", "Which repos?"];
    let cases = (select(intents), vec(item, 1..3), text(), any::<bool>());
    let mut runner = TestRunner::new(Config { cases: 3000, ..crate::properties::seeded() });
    let explained = runner.run(&cases, |(intent, items, answer, is_fuzzy)| {
        let readings = [(0, Reading::Located(answer.as_str().into()))].into();
        let evidence = Evidence { readings, ..said(&answer) };
        let located = task(intent, [(page(), Expect::MustInclude(items.clone()))]);
        let reference = if is_fuzzy { FuzzyMatch(items) } else { MustInclude(items) };
        for task in [asking(intent, reference), located] {
            verdict(&task, &evidence, Rules::Fair);
        }
        Ok(())
    });
    explained.unwrap();
}
