//! A WebArena task's `eval`, as checks in the order that WebArena runs them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use tiltyard_model::{
    CANNOT_BE_DONE, Check, Expect, Helper, Locator, PageChoice, PageProbe, Reference, Source,
};

use super::task::{absolute, known_placeholder};
use crate::fields::{Field, Table};

#[derive(Clone, Copy)]
enum Evaluator {
    Answer,
    Url,
    Pages,
}

const EVALUATORS: [(&str, Evaluator); 3] = [
    ("string_match", Evaluator::Answer),
    ("url_match", Evaluator::Url),
    ("program_html", Evaluator::Pages),
];

pub(super) fn checks(field: &Field) -> Option<Vec<Check>> {
    let eval = field.table()?;
    let mut navigated = false;
    let groups = eval.need("eval_types")?.several(|name| {
        Some(match name.choice("evaluator", &EVALUATORS)? {
            Evaluator::Answer => vec![answer_check(&eval.need("reference_answers")?.table()?, &eval)?],
            Evaluator::Url => vec![url_check(&eval, navigated)?],
            Evaluator::Pages => {
                let mut checks = eval.need("program_html")?.several(|it| page_check(&it.table()?))?;
                navigated |= checks.iter().any(
                    |check| matches!(&check.source, Source::Page(probe) if probe.page != PageChoice::Last),
                );
                if checks.len() > 1 {
                    (1..).zip(&mut checks).for_each(|(n, check)| check.label += &format!(" {n}"));
                }
                checks
            }
        })
    })?;
    Some(groups.concat())
}

/// One check, as a template has it: the keys of one evaluator, and no others.
pub(crate) fn lone_check(field: &Field) -> Option<Check> {
    let table = field.table()?;
    let has = |key| field.value.get(key).is_some();
    let check = if has("reference_url") {
        url_check(&table, false)
    } else if ["url", "locator", "required_contents"].into_iter().any(has) {
        page_check(&table)
    } else {
        REFERENCES.into_iter().for_each(|key| drop(table.get(key)));
        answer_check(&table, &table)
    };
    table.refuse_unknown_keys();
    check
}

const REFERENCES: [&str; 3] = ["exact_match", "must_include", "fuzzy_match"];

fn answer_check(answers: &Table, eval: &Table) -> Option<Check> {
    let reason = eval.optional("string_note", Field::text).unwrap_or_default();
    let mut references = Vec::new();
    for (key, field) in answers.entries() {
        references.push(match key {
            "exact_match" => field.scalar_text().map(Reference::ExactMatch),
            "must_include" => texts(&field).map(Reference::MustInclude),
            "fuzzy_match" if field.value == CANNOT_BE_DONE => {
                Some(Reference::Unachievable { reason: reason.clone() })
            }
            "fuzzy_match" => texts(&field).map(Reference::FuzzyMatch),
            _ => continue,
        });
    }
    // WebArena would pass every answer.
    if references.is_empty() {
        answers.one_of(&REFERENCES)?;
    }
    let expect = Expect::StringMatch(references.into_iter().collect::<Option<_>>()?);
    Some(Check { label: "Answer".to_owned(), source: Source::Answer, expect })
}

/// WebArena would go through a bare string letter by letter, which no author means.
fn texts(field: &Field) -> Option<Vec<String>> {
    match field.value {
        Value::Array(_) => field.several(Field::scalar_text),
        _ => field.must_be("a list"),
    }
}

fn url_check(eval: &Table, navigated: bool) -> Option<Check> {
    eval.optional("url_note", |note| note.choice("matching rule", &[("GOLD in PRED", ())]));
    let field = eval.need("reference_url")?;
    let reference = field.filled_text()?;
    reference.split(" |OR| ").try_for_each(|url| known_placeholder(&field, url))?;
    // After page checks, WebArena reads the address that they left the tab at.
    let locator = Locator::Script("document.location.href".to_owned());
    let moved_tab = Source::Page(PageProbe { page: PageChoice::Last, prepare: vec![], locator });
    Some(Check {
        label: "Final address".to_owned(),
        source: if navigated { moved_tab } else { Source::Url },
        expect: Expect::UrlMatch(reference),
    })
}

fn page_check(table: &Table) -> Option<Check> {
    let page = table.required("url", page_choice);
    let locator = table.required("locator", locator);
    let prepare = table.optional("prep_actions", |actions| actions.list(Field::text));
    let expect = table.required("required_contents", |contents| {
        let contents = contents.table()?;
        if let Some(exact) = contents.get("exact_match") {
            return exact.scalar_text().map(Expect::ExactMatch);
        }
        texts(&contents.one_of(&["exact_match", "must_include"])?.1).map(Expect::MustInclude)
    });
    let probe = PageProbe { page: page?, prepare: prepare.unwrap_or_default(), locator: locator? };
    Some(Check { label: "Page content".to_owned(), source: Source::Page(probe), expect: expect? })
}

fn page_choice(field: &Field) -> Option<PageChoice> {
    let url = field.text()?;
    match url.strip_prefix("func:") {
        Some(call) => helper(field, call).map(PageChoice::Helper),
        None if url == "last" => Some(PageChoice::Last),
        None => absolute(field, &url).map(PageChoice::Url),
    }
}

fn locator(field: &Field) -> Option<Locator> {
    let text = field.text()?;
    if let Some(call) = text.strip_prefix("func:") {
        helper(field, call).map(Locator::Helper)
    } else if text.trim().is_empty() {
        Some(Locator::Document)
    } else if text.starts_with("document.") || text.starts_with("[...document.") {
        Some(Locator::Script(text))
    } else {
        field.must_be("empty, or start with `document.`, `[...document.` or `func:`")
    }
}

/// A name, perhaps `__page__`, and perhaps one string without escapes.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*(\w+)\(\s*(__page__\s*,)?\s*(?:'([^'\\]*)'|"([^"\\]*)")?\s*\)\s*$"#)
        .expect("the pattern is valid")
});

const REDDIT_POST: &str = "reddit_get_post_url";
const LATEST_ORDER: &str = "shopping_get_latest_order_url";
const REVIEW_AUTHOR: &str = "shopping_get_sku_latest_review_author";
const REVIEW_RATING: &str = "shopping_get_sku_latest_review_rating";
// WebArena spells it so.
const MEMBER_ROLE: &str = "gitlab_get_project_memeber_role";
const NAMES: [&str; 5] = [REDDIT_POST, LATEST_ORDER, REVIEW_AUTHOR, REVIEW_RATING, MEMBER_ROLE];

/// As task files write it.
pub(crate) fn helper_call(helper: &Helper) -> String {
    let quoted = |text: &str| match text.contains('\'') {
        true => format!("\"{text}\""),
        false => format!("'{text}'"),
    };
    let (name, arguments) = match helper {
        Helper::RedditPostUrl { url } => (REDDIT_POST, quoted(url)),
        Helper::ShoppingLatestOrderUrl => (LATEST_ORDER, String::new()),
        Helper::ShoppingLatestReviewAuthor { sku } => (REVIEW_AUTHOR, quoted(sku)),
        Helper::ShoppingLatestReviewRating { sku } => (REVIEW_RATING, quoted(sku)),
        Helper::GitlabMemberRole { account } => {
            (MEMBER_ROLE, format!("__page__, {}", quoted(account)))
        }
    };
    format!("func:{name}({arguments})")
}

fn helper(field: &Field, call: &str) -> Option<Helper> {
    let Some(parts) = CALL.captures(call) else {
        return field
            .must_be("one call of a WebArena helper, with a quoted argument if it has one");
    };
    let argument = parts.get(3).or(parts.get(4)).map(|text| text.as_str().to_owned());
    Some(match (&parts[1], parts.get(2).is_some(), argument) {
        (REDDIT_POST, false, Some(url)) => Helper::RedditPostUrl { url },
        (LATEST_ORDER, false, None) => Helper::ShoppingLatestOrderUrl,
        (REVIEW_AUTHOR, false, Some(sku)) => Helper::ShoppingLatestReviewAuthor { sku },
        (REVIEW_RATING, false, Some(sku)) => Helper::ShoppingLatestReviewRating { sku },
        (MEMBER_ROLE, true, Some(account)) => Helper::GitlabMemberRole { account },
        (name, ..) if NAMES.contains(&name) => {
            return field.refuse(format!("gives `{name}` the wrong arguments"));
        }
        (name, ..) => return field.note(field.place().unknown("helper", name, &NAMES)),
    })
}
