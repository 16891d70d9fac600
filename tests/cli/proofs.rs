//! `tasks validate` finds each kind of fault in a template.

use crate::support::{Tiltyard, text};

const SUBSCRIBE: &str = r#"sites = ["shop"]
kind = "change"
intent = "Subscribe {{email}}."
instances = 2
asks = ["shop/subscribed"]
[[draw]]
name = "email"
values = ["a@work.test", "b@work.test"]
[[check]]
query = "SELECT count(*) FROM shop_subscribers WHERE email = :email"
rows = [[1]]
[[checkpoint]]
label = "Saw the brands"
visited = "/brands"
[solution]
steps = [
  { goto = "/brands" },
  { fill = "textbox", name = "Newsletter email", text = "{{email}}", enter = true },
]
"#;

const OPEN: &str = r#"sites = ["shop"]
kind = "navigate"
intent = "Go there."
check = { url = "/brands" }
solution = { steps = [{ goto = "/brands" }] }
"#;

const DRAFT: &str = r#"sites = ["shop"]
kind = "change"
intent = "Type {{word}} as the newsletter's address."
instances = 2
draw = { name = "word", values = ["heron", "otter"] }
[[check]]
page = "last"
locator = "document.querySelector('footer [name=email]').value"
equals = "{{word}}"
[solution]
steps = [{ fill = "textbox", name = "Newsletter email", text = "{{word}}" }]
"#;

/// The problems of the template's first task. A sibling is found though it is not selected.
fn problems(template: &str) -> Vec<String> {
    let tiltyard = Tiltyard::new();
    let file = tiltyard.file("t.toml", template);
    let ran = tiltyard.run(&["tasks", "validate", "--tasks", &file, "--only=*.0"]);
    let [line] = &ran.lines[..] else { panic!("{ran:#?}") };
    let problems = Vec::from_iter(line["problems"].as_array().unwrap().iter().map(text));
    assert_eq!([line["ok"] == true, ran.code == 0], [problems.is_empty(); 2], "{ran:#?}");
    assert!(tiltyard.column("SELECT id FROM attempts").is_empty(), "proofs are not history");
    problems
}

#[track_caller]
fn finds(template: &str, edits: &[(&str, &str)], starts: &[&str]) {
    let edit = |text: String, &(from, to): &(&str, &str)| {
        assert!(text.contains(from), "{from}");
        text.replacen(from, to, 1)
    };
    let found = problems(&edits.iter().fold(template.to_owned(), edit));
    for start in starts {
        assert!(found.iter().any(|one| one.starts_with(start)), "no {start:?} in {found:#?}");
    }
}

#[test]
fn sound_templates_have_no_problems() {
    for template in [SUBSCRIBE, OPEN, DRAFT] {
        assert_eq!(problems(template), [""; 0]);
    }
}

#[test]
fn a_solution_that_fails_or_is_not_needed() {
    finds(OPEN, &[("url = \"/brands", "url = \"/cart")], &["the solution does not pass"]);
    finds(OPEN, &[("\"/brands\"", "[\"/\", \"/brands\"]")], &["doing nothing passes"]);
}

#[test]
fn a_side_effect_that_was_not_asked_for() {
    finds(
        SUBSCRIBE,
        &[("shop/subscribed", "shop/subscribde")],
        &[
            "the solution has the unasked side effect `shop/subscribed`: Subscribed",
            "`asks` names the unknown effect `shop/subscribde`; did you mean `shop/subscribed`?",
        ],
    );
}

#[test]
fn a_checkpoint_that_is_missed_or_free() {
    let visited = "visited = \"/brands\"";
    finds(SUBSCRIBE, &[(visited, "visited = '/cart'")], &["the solution misses the checkpoint"]);
    finds(SUBSCRIBE, &[(visited, "visited = '/*'")], &["doing nothing reaches the checkpoint"]);
}

#[test]
fn a_check_that_the_deciding_step_does_not_decide() {
    let further = ("}] }", "}, { goto = '/contact' }] }");
    let either = ("\"/brands\"", "['/brands', '/contact']");
    finds(OPEN, &[either, further], &["the solution cut before step 2"]);

    let another =
        "{ fill = 'textbox', name = 'Newsletter email', text = 'c@work.test', enter = true }";
    let twice = format!("true }},\n{another}]");
    finds(SUBSCRIBE, &[("true },\n]", &twice)], &["the solution cut before step"]);
    finds(DRAFT, &[("\" }]\n", "\" }, { browser = 'scroll_up' }]\n")], &["the solution cut"]);
}

#[test]
fn a_check_that_a_siblings_solution_meets() {
    let any = ("email = :email", "email LIKE '_@work.test' AND :email <> ''");
    finds(SUBSCRIBE, &[any], &["the solution of `shop/t.1` passes"]);
    let filled = [(".value\"", ".value && {{word}}\"")];
    finds(DRAFT, &filled, &["the solution of `shop/t.1` passes"]);
}

#[test]
fn an_answer_that_cannot_be_told_from_a_list_of_candidates() {
    let template = r#"sites = ["shop"]
kind = "find"
intent = "Which brand makes the product with the SKU {{sku}}?"
instances = 2
distinct = true
draw = { sql = "SELECT sku, brand FROM shop_products WHERE brand NOT LIKE '% %'" }
check = { answer = "text", value = "{{brand}}" }
[solution]
steps = [
  { goto = "/search?sku={{sku}}" },
  { read = "link", in = { role = "article" }, nth = 1, regex = '^\S+', into = "brand" },
  { answer = "{{brand}}" },
]
"#;
    finds(template, &[], &["listing many candidates"]);
    let rivals = "value = \"{{brand}}\", rivals = 'SELECT DISTINCT brand FROM shop_products'";
    assert_eq!(problems(&template.replace("value = \"{{brand}}\"", rivals)), [""; 0]);
}
