//! A task that is written out as a template reads back as the same task.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use tiltyard_model::{Expect, Suite, Task};
use tiltyard_task::{Problems, Templates, WEBARENA_SITES, reading::TextFile, written::template_of};

use crate::{says, templates::world, verified, webarena};

type Addresses = BTreeMap<String, String>;

/// None of them is where it usually runs.
fn addresses(host: &str) -> Addresses {
    let names = WEBARENA_SITES.iter().map(|site| site.name).chain(["shop", "forum"]);
    let mut all: Addresses = names.map(|it| (it.into(), format!("http://{it}.{host}"))).collect();
    all.insert("shopping_admin".into(), format!("http://shopping.{host}/admin"));
    all
}

fn official(host: &str) -> Addresses {
    addresses(host).into_iter().filter(|(name, _)| name != "shop" && name != "forum").collect()
}

fn suite(toml: &str, host: &str) -> Result<Suite, Problems> {
    let file = TextFile::decode("copy.toml".into(), toml.as_bytes());
    Templates::read("mine".into(), [file])?.instantiate(&world(), "v1", 0, &addresses(host))
}

fn toml_of(task: &Task, host: &str) -> String {
    toml::to_string(&template_of(task, &addresses(host)).unwrap()).unwrap()
}

/// All that an actor meets and a verdict rests on.
fn essence(task: &Task) -> Value {
    let mut task = task.clone();
    task.intent = task.intent.trim().to_owned();
    for check in &mut task.checks {
        if let Expect::Verified(evaluator) = &mut check.expect {
            evaluator.task_revision = 1;
        }
    }
    json!(Task { id: String::new(), template: String::new(), solution: None, ..task })
}

#[test]
fn every_official_task_is_copied_whole_and_follows_its_sites() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/webarena/data");
    if !data.exists() {
        return eprintln!("skipped: ../shared/webarena is absent");
    }
    for name in ["test.raw.json", "webarena-verified.json"] {
        let file = webarena::read(data.join(name)).unwrap();
        let [here, there] = ["a.test", "b.test"].map(|host| file.resolve(&official(host)).unwrap());
        assert_eq!(here.tasks.len(), 812);
        for (task, moved) in here.tasks.iter().zip(&there.tasks) {
            let toml = toml_of(task, "a.test");
            let copy = suite(&toml, "b.test").unwrap_or_else(|it| panic!("{it}\n{toml}"));
            assert_eq!(essence(&copy.tasks[0]), essence(moved), "{name} {}", task.id);
        }
    }
}

#[test]
fn a_templates_task_is_copied_whole_with_its_braces() {
    let checks = r#"
  { url = ["/a?q={{what}}", "forum:/b"], ignore = "*", forbid = ["page=2"] },
  { query = "SELECT id FROM wishes WHERE id = 9", rows = [] },
  { query = "SELECT name FROM items", rows = [["{{what}}"], [2]], ordered = true },
  { page = "/cart", prepare = "go({{what}})", locator = "find({{what}})", equals = "", lacks = "{{what}}" },
"#;
    for (kind, more, answer) in [
        ("impossible", "reason = 'No {{what}}'\nlogin = false", ""),
        ("find", "login = { forum = 'ada' }", "{ answer = 'money', value = 2.5, tolerance = 0.1 }"),
        ("find", "", "{ answer = 'text', value = ['x'], many = 'set', rivals = ['{{what}}'] }"),
    ] {
        let template = format!(
            "sites = ['shop', 'forum']\nkind = '{kind}'\nintent = 'Order {{{{what}}}}.'\n{more}\n\
             start = ['forum:', '/x']\ndraw = {{ name = 'what', values = [\"{{{{ '{{{{{{a}}}}' }}}}\"] }}\n\
             check = [{checks}{answer}]"
        );
        let task = suite(&template, "a.test").unwrap().tasks.remove(0);
        assert_eq!((&*task.intent, &*task.start_urls[0]), ("Order {{{a}}.", "http://forum.a.test"));
        let copy = suite(&toml_of(&task, "a.test"), "a.test").unwrap();
        assert_eq!(essence(&copy.tasks[0]), essence(&task));
    }
}

#[test]
fn a_copy_of_a_verified_task_has_a_hash_that_tells_null_from_absent() {
    let task = webarena::suite(verified::sample(1).to_string()).unwrap().tasks.remove(0);
    let usual = WEBARENA_SITES.map(|site| (site.name.to_owned(), site.address.to_owned()));
    let toml = toml::to_string(&template_of(&task, &usual.into()).unwrap()).unwrap();
    let hash = |toml: &str, host| suite(toml, host).unwrap().id.hash;
    assert_eq!(hash(&toml, "a.test"), hash(&toml, "b.test"));
    let without = toml.replace(",\n    \"retrieved_data\": null", "");
    assert_ne!(hash(&toml, "a.test"), hash(&without, "a.test"));
}

#[test]
fn a_bad_official_check_names_its_line_and_key() {
    let with = |check: &str| {
        suite(&format!("sites = 'gitlab'\nkind = 'change'\nintent = 'a'\n[[check]]\n{check}"), "a")
    };
    says(with("webarena = { must_includ = ['a'] }"), &["line 5", "`must_include`"]);
    says(with("webarena = { reference_url = '__GITHUB__/a' }"), &["line 5", "`__GITLAB__`"]);
    says(with("webarena = { url = 'last', locator = '' }"), &["required_contents", "is missing"]);
    says(with("webarena = { exact_match = 'a' }\nurl = '/'"), &["line 6", "unknown key `url`"]);
    says(with("verified = '{'"), &["line 5", "is not JSON"]);
    says(with(r#"verified = '{"evaluator": "Net"}'"#), &["line 5", "check[0].verified", "`Net`"]);
}
