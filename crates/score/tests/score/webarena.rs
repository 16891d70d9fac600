//! WebArena's rules, quirk by quirk.

use serde_json::{Value, json};
use tiltyard_model::{
    Evidence, Expect, Locator, PageChoice, PageProbe, Reading, Reference, Rules, Source, Verdict,
};

use crate::{expect_verdicts, task, texts, verdict};

#[track_caller]
fn answers(reference: Reference, pass: &[&str], fail: &[&str]) {
    let task = task("", [(Source::Answer, Expect::StringMatch(vec![reference]))]);
    expect_verdicts(&task, Rules::Webarena, [pass, fail, &[]]);
}

#[track_caller]
fn addresses(reference: &str, pass: &[&str], fail: &[&str]) {
    let task = task("", [(Source::Url, Expect::UrlMatch(reference.into()))]);
    expect_verdicts(&task, Rules::Webarena, [pass, fail, &[]]);
}

pub fn page() -> Source {
    Source::Page(PageProbe { page: PageChoice::Last, prepare: vec![], locator: Locator::Document })
}

fn page_passes(expect: Expect, value: Value) -> bool {
    let evidence =
        Evidence { readings: [(0, Reading::Located(value))].into(), ..Default::default() };
    verdict(&task("", [(page(), expect)]), &evidence, Rules::Webarena) == Verdict::Pass
}

#[test]
fn the_answer_is_cleaned_twice() {
    answers(
        Reference::ExactMatch("Yes".into()),
        &["YES", "\u{1c}yes\u{a0}", "\"'yes'\"", "\" yes \""],
        &["yes.", "\"'\"yes\"'\"", "\u{feff}yes", "“yes”", "'yes\"", ""],
    );
    answers(Reference::ExactMatch("".into()), &["'", "\"\""], &["'\""]);
}

#[test]
fn included_texts_are_plain_substrings() {
    answers(Reference::MustInclude(texts(&["170"])), &["1700", "no 170"], &["17"]);
    answers(Reference::MustInclude(texts(&["6", "7"])), &["167"], &["6"]);
    answers(Reference::MustInclude(texts(&["65 |OR| 3"])), &["65 |or| 3"], &["65", "3"]);
}

#[test]
fn a_single_character_must_be_a_token() {
    answers(
        Reference::MustInclude(texts(&["6"])),
        &[
            "6",
            "$6",
            "#6",
            "6%",
            "(6)",
            "**6**",
            "6, i think",
            "count: 6",
            "It is 6.",
            "6's",
            "It is 6. 12 were read.",
            "It cost $6. That is all.",
            "6...",
            "a--6",
            "so '6' it is",
        ],
        &["16", "6.0", "6,000", "count:6", "6/5", "6-star", "-6", "6th", "It is 6. I checked."],
    );
}

#[test]
fn addresses_match_by_substring_and_pooled_pairs() {
    addresses(
        "http://h:1/issues/8/",
        &["https://h:1/issues/80", "http://h:1/issues/8;x?a=1#b", " http://h:1/iss\nues/8"],
        &["http://H:1/issues/8", "h:1/issues/8", "http://h:1/issues/%38", "http://h:1/?/issues/8"],
    );
    addresses(
        "http://h/a/?q=x y&empty= |OR| http://h/b?q=z&n=1",
        &["http://h/a/?n=1&q=z", "http://h/b?q=x+y&n=%31&more=1/"],
        &["http://h/a/?q=x+y", "http://h/a?q=z&n=1", "http://h/b?q=Z&n=1", "http://h/b?q=z;n=1"],
    );
    let task = task("", [(Source::Url, Expect::UrlMatch("http://h".into()))]);
    expect_verdicts(&task, Rules::Webarena, [&[], &[], &["http://[h/"]]);
}

#[test]
fn located_values_read_as_python_prints_them() {
    let cases = [
        (json!(null), "None"),
        (json!(true), "True"),
        (json!(3.0), "3"),
        (json!(0.25), "0.25"),
        (json!(0.00001), "1e-05"),
        (json!(1e21), "1e+21"),
        (json!(["a", "it's", "\"'", "\u{a0}\n\\", 1]), r#"['a', "it's", '"\'', '\xa0\n\\', 1]"#),
        (json!({"a": [false]}), "{'a': [False]}"),
        (json!("a &amp; b &copy 1 &notit; &#65;&#x42 &nope;"), "a & b © 1 ¬it; AB &nope;"),
        (json!("x&#1;&#xffff;&#128;&#0;&#99999999999;&amp;lt;"), "x€\u{fffd}\u{fffd}&lt;"),
    ];
    for (value, text) in cases {
        assert!(page_passes(Expect::ExactMatch(text.into()), value.clone()), "{value}");
    }
}

#[test]
fn page_text_is_cleaned_once_and_has_alternatives() {
    assert!(!page_passes(Expect::ExactMatch("a".into()), json!("\"'a'\"")));
    assert!(!page_passes(Expect::ExactMatch("a |OR| b".into()), json!("a")));
    let includes = || Expect::MustInclude(texts(&["'x' |OR| Y", "6"]));
    assert!(page_passes(includes(), json!("y 16")));
    assert!(!page_passes(includes(), json!("x y")));
}
