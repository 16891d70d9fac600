//! Impossible draws, distinct answers, asks, checkpoints and chains.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use tiltyard_model::{Expect, Rubrics, Sign, Suite, TaskKind};
use tiltyard_task::{ContainerSite, Ground, Problems, TaskSet, TaskSource};

use crate::templates::world;
use crate::{as_people_save_it, saved, says};

fn made(content: impl AsRef<[u8]>, seed: u64) -> Result<(Suite, Rubrics), Problems> {
    let (_folder, path) = saved("t.toml", content);
    let TaskSet::Templates(templates) = tiltyard_task::read(&TaskSource::Path(path))? else {
        panic!("not read as templates");
    };
    let addresses =
        ["shop", "blog"].map(|site| (site.into(), format!("http://{site}.test"))).into();
    let containers = BTreeMap::from([("blog".into(), ContainerSite::default())]);
    let world = world();
    let world = Some((&world as _, "v1"));
    templates.instantiate_with_rubrics(&Ground {
        world,
        seed,
        addresses: &addresses,
        containers: &containers,
    })
}

const WISH: &str = r#"sites = ["shop"]
kind = "change"
intent = "Wish for the {{name}}."
instances = 3
require = "SELECT :id > 1"
[[draw]]
sql = "SELECT id, name FROM items WHERE id > 0 UNION SELECT 0, 'Wok' UNION SELECT 0, 'Jug'"
[[check]]
query = "SELECT count(*) FROM wishes WHERE id = :id"
rows = [[1]]
[[asks]]
effect = "shop/wish-added"
sql = "SELECT :id AS product_id"
[[checkpoint]]
label = "Opened the {{name}}"
visited = "/item/{{id}}*"
[[checkpoint]]
label = "Wished for something"
holds = "SELECT count(*) > 1 AND :id FROM wishes"
[impossible]
when = "SELECT :id = 0"
reason = "There is no {{name}}"
"#;

#[test]
fn the_seed_decides_which_task_of_a_template_is_impossible() {
    let mut ids = BTreeSet::new();
    for seed in 0..30 {
        let (suite, rubrics) = made(WISH, seed).unwrap();
        let (impossible, possible): (Vec<_>, Vec<_>) =
            suite.tasks.iter().partition(|task| task.kind == TaskKind::Impossible);
        let ([task], 2) = (&impossible[..], possible.len()) else { panic!("{suite:?}") };
        let [check] = &task.checks[..] else { panic!("{task:?}") };
        let reason = format!("There is no {}", &task.intent[13..16]);
        assert_eq!(check.expect, Expect::Impossible { reason });
        assert_eq!(json!(rubrics[&task.id]), json!({"asks": [], "checkpoints": [], "follows": []}));
        ids.insert(task.id.clone());
    }
    assert_eq!(Vec::from_iter(ids), ["shop/t.0", "shop/t.1", "shop/t.2"]);
}

#[test]
fn asks_and_checkpoints_take_the_draws_values() {
    let (suite, rubrics) = made(WISH.replace("instances = 3", "instances = 9"), 0).unwrap();
    let pan = suite.tasks.iter().find(|task| task.intent.contains("Pan")).unwrap();
    let rubric = &rubrics[&pan.id];
    let ask = json!([{"effect": "shop/wish-added", "row": {"product_id": 3}, "times": 1}]);
    assert_eq!(json!(rubric.asks), ask);
    assert_eq!(rubric.checkpoints[0].label, "Opened the Pan");
    assert_eq!(rubric.checkpoints[0].sign, Sign::Visited(vec!["http://shop.test/item/3*".into()]));
    let sql = "SELECT count(*) > 1 AND (3) FROM wishes".into();
    assert_eq!(rubric.checkpoints[1].sign, Sign::Holds { sql });
}

#[test]
fn side_effects_cannot_be_told_for_a_change_that_does_not_say_what_it_asks() {
    let plain = "sites = 'shop'\nkind = 'change'\nintent = 'Go.'\n[[check]]\nurl = '/a'\n";
    let asks = |text: &str| made(text, 0).unwrap().1.remove("shop/t.0").and_then(|it| it.asks);
    assert_eq!(asks(plain), None);
    assert_eq!(asks(&format!("asks = []\n{plain}")), Some(Vec::new()));
    assert_eq!(asks(&plain.replace("change", "navigate")), Some(Vec::new()));
    assert_eq!(asks(&plain.replace("change", "navigate").replace("shop", "blog")), None);
}

#[test]
fn the_hash_covers_what_a_rubric_measures_but_not_its_labels() {
    let hash = |text: &str| made(text, 0).unwrap().0.id.hash;
    assert_ne!(hash(WISH), hash(&WISH.replace("wish-added", "wish-removed")));
    assert_ne!(hash(WISH), hash(&WISH.replace("/item/", "/thing/")));
    assert_eq!(hash(WISH), hash(&WISH.replace("Opened", "Saw")));
}

#[test]
fn distinct_tasks_share_no_answer() {
    let prices = |keys: &str, tolerance: &str| {
        let text = format!(
            "sites = 'shop'\nkind = 'find'\nintent = 'Price of {{{{name}}}}?'\ninstances = 9\n{keys}
             [[draw]]\nsql = 'SELECT name, cents FROM items'
             [[check]]\nanswer = 'number'\nsql = 'SELECT :cents'\n{tolerance}"
        );
        made(text, 0).unwrap().0.tasks.len()
    };
    assert_eq!(prices("", ""), 5);
    assert_eq!(prices("distinct = true", ""), 4);
    // 155 would be right for both 10 and 300.
    assert_eq!(prices("distinct = true", "tolerance = 145"), 3);
}

const CHAIN: &str = r#"[[draw]]
sql = "SELECT id, name, brand FROM items WHERE id > 0"
[[task]]
sites = ["shop"]
kind = "navigate"
intent = "I like {{brand}}. Open the cart."
check = { url = "/cart" }
[[task]]
sites = ["shop"]
kind = "navigate"
intent = "Show the brand that I like."
check = { url = "/brand/{{brand}}" }
solution = { steps = [{ goto = "/brand/{{brand}}" }] }
"#;

#[test]
fn a_chains_later_task_follows_the_earlier_and_may_use_what_it_said() {
    let (suite, rubrics) = made(CHAIN, 0).unwrap();
    let [first, second] = &suite.tasks[..] else { panic!("{suite:?}") };
    assert_eq!([&first.id, &second.id, &second.template], ["chain/t.0", "chain/t.1", "chain/t"]);
    assert!(rubrics[&first.id].follows.is_empty());
    assert_eq!(rubrics[&second.id].follows, ["chain/t.0"]);
    let known = &second.solution.as_ref().unwrap().parameters;
    assert_eq!(json!(known), json!({"brand": first.intent[7..11]}));
}

#[test]
fn they_read_the_same_however_they_are_saved() {
    for text in [WISH, CHAIN] {
        for content in as_people_save_it(text) {
            assert_eq!(made(content, 0).unwrap(), made(text, 0).unwrap());
        }
    }
}

#[test]
fn mistakes_are_named() {
    for (text, from, to, parts) in [
        (WISH, "instances = 3", "", &["`impossible`", "no possible task"][..]),
        (WISH, "reason =", "raeson =", &["line 22", "rename `raeson` to `reason`"]),
        (WISH, "\"shop/wish-added\"", "\"wish-added\"", &["asks[0].effect", "a site's effect"]),
        (WISH, "Opened the {{name}}", "Opened {{id}}", &["`id`, which the intent does not show"]),
        (WISH, "visited =", "vistied =", &["did you mean `visited`?"]),
        (WISH, "[\"shop\"]", "[\"shop\", \"blog\"]", &["changes to `blog` cannot be seen"]),
        (CHAIN, "goto = \"/brand/{{brand}}", "goto = \"/{{name}}", &["`name`, which the intent"]),
        (CHAIN, "kind =", "instances = 2\nkind =", &["task[0].instances", "unknown key"]),
        (CHAIN, "[\"shop\"]", "[\"blog\"]", &["a chain is only for built-in sites"]),
    ] {
        says(made(text.replacen(from, to, 1), 0), parts);
    }
    let (one_task, _) = CHAIN.rsplit_once("[[task]]").unwrap();
    says(made(one_task, 0), &["from 2 to 20 tasks"]);
}

#[test]
fn a_checkpoint_that_holds_at_the_start_rejects_the_draw() {
    let (possible, _) = WISH.split_once("[impossible]").unwrap();
    let text = possible.replace("count(*) > 1", "count(*) > 0");
    says(made(text, 0), &["`checkpoint[1].holds` already holds"]);
}
