//! Tasks of templates that are still being written.

use std::collections::BTreeMap;

use serde_json::json;
use tiltyard_model::{Expect, TaskKind};
use tiltyard_task::{
    Ground, RoughTemplate, Sketch, Templates,
    reading::TextFile,
    slots::{self, Escape},
    with_warnings,
};

use crate::{says, templates::world};

const ITEMS: &str = r#"sites = ["shop"]
kind = "change"
intent = "Wish for the {{name}}."
instances = 2
[[draw]]
sql = "SELECT id, name FROM items WHERE id > 0"
"#;
const WISHED: &str =
    "[[check]]\nquery = 'SELECT count(*) FROM wishes WHERE id = :id'\nrows = [[1]]\n";

fn file(text: &str) -> TextFile {
    TextFile::decode("t.toml".into(), text.as_bytes()).unwrap()
}

fn on_ground<T>(seed: u64, make: impl FnOnce(&Ground) -> T) -> T {
    let addresses = [("shop".into(), "http://shop.test".into())].into();
    let (world, containers) = (world(), &BTreeMap::new());
    make(&Ground { world: Some((&world, "v1")), seed, addresses: &addresses, containers })
}

fn sketches(text: &str, seed: u64) -> Vec<Sketch> {
    on_ground(seed, |ground| {
        RoughTemplate::read(&file(text)).unwrap().sketches(ground).unwrap().all
    })
}

#[test]
fn its_sites_are_enough_to_try_a_template() {
    let [only] = &sketches("sites = 'shop'", 0)[..] else { panic!("not one") };
    assert_eq!((&*only.task.id, &*only.task.start_urls[0]), ("shop/t.0", "http://shop.test/"));
    assert!(only.task.checks.is_empty() && only.task.logins.len() == 1);
    says(RoughTemplate::read(&file("kind = 'find'")), &["`sites`", "is missing"]);
    let misspelt = RoughTemplate::read(&file("sites = 'shopp'")).unwrap();
    says(on_ground(0, |ground| misspelt.sketches(ground)), &["did you mean `shop`"]);
}

#[test]
fn a_whole_template_gives_its_suite_and_an_unfinished_one_the_same_draws() {
    let whole = format!("{ITEMS}{WISHED}");
    let templates = Templates::read("t".into(), [Ok(file(&whole))]).unwrap();
    for seed in 0..12 {
        let tasks = on_ground(seed, |ground| templates.instantiate_on(ground)).unwrap().tasks;
        let of = |text: &str| Vec::from_iter(sketches(text, seed).into_iter().map(|it| it.task));
        assert_eq!(of(&whole), tasks);
        assert_eq!(of(&format!("{whole}[solution]\nsteps = []\n")), tasks);
    }
}

#[test]
fn what_already_holds_is_kept_and_a_fault_costs_only_its_own_part() {
    let text = r#"sites = ["shop"]
intent = "See {{unknown}}."
start = ["/cart", "/{{unknown}}"]
check = [
  { query = "SELECT id FROM wishes", rows = [[1]] },
  { query = "SELECT id FROM wises", rows = [[1]] },
  { urll = "/cart" },
  { answer = "text", sql = "SELECT name FROM items" },
  { url = "/cart" },
]
checkpoint = [{ label = "Begun", holds = "SELECT 1" }, { visited = "/cart" }]
solution = { steps = [{ goto = "/cart" }] }"#;
    let Sketch { task, checks, checkpoints, .. } = sketches(text, 0).remove(0);
    let faults = checks.iter().map(|check| check.as_ref().err().cloned().unwrap_or_default());
    for (fault, words) in
        faults.zip(["", "no such table", "did you mean `url`", "several rows", ""])
    {
        assert!(fault.contains(words) && fault.is_empty() == words.is_empty(), "{fault}");
    }
    let Ok(Expect::Address(address)) = checks[4].clone().map(|it| it.expect) else { panic!() };
    assert_eq!((&address.urls, task.checks.len()), (&task.start_urls, 2));
    assert_eq!(Vec::from_iter(checkpoints.iter().map(Result::is_ok)), [true, false]);
    assert_eq!((&*task.intent, task.solution.unwrap().steps.len()), ("See {{unknown}}.", 1));
}

#[test]
fn a_broken_draw_leaves_those_before_it() {
    let all = sketches(&format!("{ITEMS}[[draw]]\nsql = 'SELECT nothing'\n"), 0);
    assert!(all.len() == 2 && all.iter().all(|it| it.parameters.contains_key("name")), "{all:?}");
}

#[test]
fn pinned_values_choose_the_draw_on_any_seed() {
    let rough = RoughTemplate::read(&file(&format!("{ITEMS}{WISHED}"))).unwrap();
    let pinned = json!({ "id": "4", "other": 1 }).as_object().cloned().unwrap();
    for seed in 0..6 {
        let near = on_ground(seed, |ground| rough.sketch_near(ground, &pinned, 2)).unwrap();
        assert_eq!(near.task.intent, "Wish for the Lid.");
    }
}

#[test]
fn a_chain_gives_each_of_its_tasks() {
    let text = "[[draw]]\nname = 'n'\nvalues = [7]\n[[task]]\nsites = 'shop'\nintent = 'Note {{n}}.'\n\
                [[task]]\nsites = 'shop'\nkind = 'impossible'\nreason = 'No {{n}}'\n";
    let [first, second] = &sketches(text, 0)[..] else { panic!("not two") };
    assert_eq!((first.link, &*first.task.intent), (Some(0), "Note 7."));
    assert_eq!((&*second.task.id, second.task.kind), ("chain/t.1", TaskKind::Impossible));
    assert_eq!(second.task.checks[0].expect, Expect::Impossible { reason: "No 7".into() });
}

#[test]
fn warnings_can_be_had_as_data_however_often_they_were_told() {
    let text = format!("{}{WISHED}", ITEMS.replace("{{name}}", "{name} {{id}}"));
    let templates = Templates::read("t".into(), [Ok(file(&text))]).unwrap();
    for _ in 0..2 {
        let (_, warnings) = with_warnings(|| on_ground(0, |it| templates.instantiate_on(it)));
        let [only] = &warnings[..] else { panic!("{warnings:?}") };
        assert_eq!((only.place.line, only.message.contains("single braces")), (Some(3), true));
    }
}

#[test]
fn literal_text_stays_as_it_is_beside_a_slot() {
    let values = json!({ "n": 1 }).as_object().cloned().unwrap();
    for text in ["{{n}}", "a{", "{{{", "{{ '}}' {{", "}}", ""] {
        for escape in [Escape::None, Escape::Regex, Escape::Url, Escape::JavaScript] {
            let written = [&slots::literal(text), "{{n}}"].concat();
            assert_eq!(slots::render(&written, &values, escape), Ok(format!("{text}1")));
        }
    }
}
