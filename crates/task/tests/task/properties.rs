//! What is written reads back the same, and what is damaged is read or refused with a cause.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tiltyard_model::{Check, Helper, Locator, Source};
use tiltyard_task::reading::TextFile;
use tiltyard_task::slots::{Escape, evaluate, literal, names_in_expression, render};
use tiltyard_task::written::webarena_form;
use tiltyard_task::{Problems, RoughTemplate, Templates, read_saved_answers};

use crate::templates::{CHEAPEST, WISH};
use crate::{as_people_save_it, saved, templates, webarena};

/// Rich in what the parsers give a meaning to.
fn text() -> impl Strategy<Value = String> {
    const PARTS: &[&str] = &[
        "{{", "}}", "{", "}", "[", "]", "(", ")", "'", "\"", "\"\"\"", "\\", "|", ":", ",", "=",
        ".", "#", " ", "\n", "-", "0", "1e999", "a", "é", "😀", "null", "__page__",
    ];
    let part = prop_oneof![6 => select(PARTS).prop_map(String::from), 1 => "\\PC"];
    vec(part, 0..10).prop_map(|parts| parts.concat())
}

/// `whole` with a few stretches replaced.
fn damaged(whole: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (whole, vec((any::<Index>(), 0..6_usize, text()), 1..3)).prop_map(|(whole, edits)| {
        let mut chars = Vec::from_iter(whole.chars());
        for (at, cut, put) in edits {
            let at = at.index(chars.len() + 1);
            chars.splice(at..chars.len().min(at + cut), put.chars().take(4));
        }
        String::from_iter(chars)
    })
}

#[track_caller]
fn assert_names_its_file(problems: &Problems) {
    let is_placed = problems.0.iter().all(|problem| problem.place.file.is_some());
    assert!(!problems.0.is_empty() && is_placed, "{problems}");
}

/// A helper and a call of it, with any spacing and either quotes.
fn helper() -> impl Strategy<Value = (Helper, String)> {
    let argument = prop_oneof![
        "[a-zé0-9 /:(),\"]{0,12}".prop_map(|text| (format!("'{text}'"), text)),
        "[a-zé0-9 /:(),']{0,12}".prop_map(|text| (format!("\"{text}\""), text)),
    ];
    (0..5, argument, "[ \t\n]{0,2}").prop_map(|(which, (quoted, text), gap)| {
        let (helper, name, arguments) = match which {
            0 => (Helper::RedditPostUrl { url: text }, "reddit_get_post_url", quoted),
            1 => (Helper::ShoppingLatestOrderUrl, "shopping_get_latest_order_url", String::new()),
            2 => (
                Helper::ShoppingLatestReviewAuthor { sku: text },
                "shopping_get_sku_latest_review_author",
                quoted,
            ),
            3 => (
                Helper::ShoppingLatestReviewRating { sku: text },
                "shopping_get_sku_latest_review_rating",
                quoted,
            ),
            _ => (
                Helper::GitlabMemberRole { account: text },
                "gitlab_get_project_memeber_role",
                format!("__page__{gap},{gap}{quoted}"),
            ),
        };
        (helper, format!("{gap}{name}({gap}{arguments}{gap}){gap}"))
    })
}

fn check_with(locator: &str) -> Result<Check, Problems> {
    let mut task = webarena::sample();
    task["eval"]["program_html"][0]["locator"] = locator.into();
    Ok(webarena::suite(task.to_string())?.tasks.remove(0).checks.remove(1))
}

#[track_caller]
fn assert_is_written_back(check: &Check) {
    let form = webarena_form(check, &BTreeMap::new()).unwrap();
    assert_eq!(check_with(form["locator"].as_str().unwrap()).as_ref(), Ok(check));
}

type Answer = (u32, Option<String>, Option<String>);

fn answers() -> impl Strategy<Value = Vec<Answer>> {
    vec((any::<u32>(), option::of(text()), option::of(text())), 1..5)
}

fn answer_lines(answers: &[Answer], id: fn(u32) -> Value) -> Vec<Value> {
    let line =
        |(task, answer, url): &Answer| json!({"task_id": id(*task), "answer": answer, "url": url});
    answers.iter().map(line).collect()
}

fn json_lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn variables() -> Value {
    json!({"name": "Zoë (1/2)", "day": "Mar 9, 2024", "prices": ["$9.20", 80], "rows": [{"n": 1}]})
}

/// Well formed, but with no regard for types.
fn expression() -> impl Strategy<Value = String> {
    const VALUES: &str = "name day prices rows unset [] {} '' 'n' 'upper' '%Y' none true 0 -1 2.5 \
                          1e308 9223372036854775807 -9223372036854775808 79228162514264337593543950335";
    const FILTERS: &str = "abs add_days capitalize count date default extract first form_encoded \
                           int join last list lower map max min minus money number plus reject \
                           rejectattr replace reverse round safe select selectattr slug sort split \
                           string sum times title trim unique upper";
    const OPERATORS: &str = "+ - / // % ~ == < in and or";
    let one_of = |words: &'static str| select(Vec::from_iter(words.split(' ')));
    one_of(VALUES).prop_map(String::from).prop_recursive(3, 8, 3, move |inner| {
        prop_oneof![
            4 => (inner.clone(), one_of(FILTERS), vec(inner.clone(), 0..3))
                .prop_map(|(of, filter, arguments)| format!("({of} | {filter}({}))", arguments.join(", "))),
            1 => (inner.clone(), one_of(OPERATORS), inner.clone())
                .prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            1 => (inner.clone(), vec(one_of(" 0 1 -1 9"), 1..4))
                .prop_map(|(of, bounds)| format!("({of})[{}]", bounds.join(":"))),
            1 => vec(inner, 1..3).prop_map(|items| format!("[{}]", items.join(", "))),
        ]
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(5);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_helper_is_read_and_written_back((helper, call) in helper()) {
        let check = check_with(&format!("func:{call}")).unwrap();
        let Source::Page(probe) = &check.source else { panic!("not a page check") };
        prop_assert_eq!(&probe.locator, &Locator::Helper(helper));
        assert_is_written_back(&check);
    }

    #[test]
    fn a_damaged_helper_is_read_or_refused(call in damaged(helper().prop_map(|it| it.1))) {
        match check_with(&format!("func:{call}")) {
            Ok(check) => assert_is_written_back(&check),
            Err(problems) => prop_assert!(problems.to_string().contains("program_html[0].locator")),
        }
    }

    #[test]
    fn nothing_may_follow_a_helper((_, call) in helper(), more in "[+.;(][a-z()]{0,6}") {
        let locator = format!("func:{call}{more}");
        prop_assert!(check_with(&locator).is_err());
    }

    #[test]
    fn answers_read_back_in_any_form(answers in answers(), form: [Index; 3]) {
        let ids: [fn(u32) -> Value; 3] = [|id| json!(id), |id| json!(id.to_string()), |id| json!(f64::from(id))];
        let lines = answer_lines(&answers, *form[0].get(&ids));
        let layouts = [json_lines(&lines), json!(lines).to_string(), format!("{:#}", json!(lines))];
        let (_folder, path) = saved("answers", form[2].get(&as_people_save_it(form[1].get(&layouts).as_str())));
        let read = read_saved_answers(&path).unwrap().into_iter();
        let read = read.map(|it| (it.task_id.parse().unwrap(), it.evidence.answer, it.evidence.url));
        prop_assert_eq!(Vec::from_iter(read), answers);
    }

    #[test]
    fn damaged_answers_are_read_or_refused(
        file in damaged(answers().prop_map(|all| json_lines(&answer_lines(&all, Value::from)))),
    ) {
        let (_folder, path) = saved("answers", file);
        match read_saved_answers(&path) {
            Ok(answers) => prop_assert!(!answers.is_empty()),
            Err(problems) => assert_names_its_file(&problems),
        }
    }

    #[test]
    fn a_parameter_reaches_the_intent_as_it_is(before in text(), value in text()) {
        let template = format!(
            "sites = 'shop'\nkind = 'impossible'\nreason = 'None'\nintent = {}\n\
             draw = {{ name = 'it', values = [{}] }}",
            json!(format!("<{}{{{{it}}}}>", literal(&before))),
            json!(literal(&value)),
        );
        let suite = templates::suite(template, 0).unwrap();
        prop_assert_eq!(&suite.tasks[0].intent, &format!("<{before}{value}>"));
    }

    #[test]
    fn a_damaged_template_is_read_or_refused(text in damaged(select(&[CHEAPEST, WISH][..]).prop_map(String::from))) {
        let file = TextFile::decode("t.toml".into(), text.as_bytes()).unwrap();
        let rough = RoughTemplate::read(&file);
        match Templates::read("t".into(), [Ok(file)]) {
            Ok(templates) => prop_assert_eq!(templates.sites(), rough.unwrap().sites()),
            Err(problems) => assert_names_its_file(&problems),
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_literal_gives_its_text(text in text(), escape in select(&[Escape::None, Escape::Url, Escape::Regex][..])) {
        prop_assert_eq!(render(&literal(&text), &Default::default(), escape), Ok(text));
    }

    #[test]
    fn an_expression_gives_a_value_or_names_itself(source in expression()) {
        if let Err(error) = evaluate(&source, variables().as_object().unwrap()) {
            prop_assert!(error.contains(&source), "{}", error);
        }
    }

    #[test]
    fn a_damaged_expression_that_is_refused_gives_no_value(source in damaged(expression())) {
        let value = evaluate(&source, variables().as_object().unwrap());
        if let Err(error) = names_in_expression(&source) {
            prop_assert_eq!(value, Err(error));
        }
    }
}
