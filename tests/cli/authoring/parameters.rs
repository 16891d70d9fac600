//! One-off tasks become templates, whose other instances are right.

use reqwest::Method;
use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use super::{Author, Draft};
use crate::{
    docker::{Guestbook, Scope},
    support::{FEW_TASKS, Tiltyard, text},
};

impl Draft<'_> {
    #[track_caller]
    fn change(&self, change: Value) -> Value {
        self.post("/parameters", change)
    }

    /// Marks the first words on offer, and binds them to the likeliest query.
    #[track_caller]
    fn make_template(&self, site: &str) -> Value {
        let intent = self.view()["intent"].clone();
        let words = self.get("/parameters")["candidates"][0]["words"].clone();
        self.change(json!({"op": "mark", "words": words}));
        let parameter = self.get("/parameters")["draws"][0]["parameters"][0]["name"].clone();
        let search = json!({"parameter": parameter, "site": site});
        let choice = self.post("/parameters/offers", search)[0]["choice"].clone();
        let bind = json!({"op": "bind", "parameter": parameter, "site": site, "choice": choice});
        assert_eq!(self.change(bind)["intent"], intent, "the same instance is being tried");
        let view = self.get("/parameters");
        assert_eq!(view["warnings"], json!([]), "{view:#}");
        view
    }

    /// Saves it, and has its solution and then nobody do two instances of another seed.
    #[track_caller]
    fn assert_other_instances_are_right(&self) {
        self.edit(json!([{"op": "set", "path": ["instances"], "value": 2}]));
        let path = text(&self.post("/save", json!({}))["path"]);
        let previewed = self.get("/preview?seed=1")["instances"].clone();
        let listed = self.author.tiltyard.lines(&["tasks", "list", "--tasks", &path, "--seed=1"]);
        let intents = |all: &[Value]| Vec::from_iter(all.iter().map(|it| text(&it["intent"])));
        assert_eq!(intents(previewed.as_array().unwrap()), intents(&listed));
        for (agent, verdict) in [("solution", "pass"), ("noop", "fail")] {
            let run = ["run", "--tasks", &path, "--seed=1", "--jobs=2", "--agent", agent];
            let lines = self.author.tiltyard.lines(&run);
            assert_eq!(
                Vec::from_iter(lines.iter().map(|it| &it["verdict"])),
                [verdict; 2],
                "{lines:#?}"
            );
        }
    }
}

/// The id, name and price of a product that is on no wish list.
fn product(author: &Author) -> [String; 3] {
    let sql = "SELECT id || '', name, printf('%.2f', price_cents / 100.0) FROM shop_products
        WHERE stock > 0 AND NOT has_options AND id NOT IN (SELECT product_id FROM shop_wishes)";
    let page = author.blank(&["shop"]).post("/data/shop/query", json!({"sql": sql}));
    [0, 1, 2].map(|at| text(&page["rows"][0][at]))
}

fn finding(name: &str) -> String {
    format!(
        r#"[solution]
steps = [
  {{ fill = "combobox", name = "Search products", text = "{name}", enter = true }},
  {{ click = "link", name = "{name}" }},"#
    )
}

#[test]
fn a_one_off_question_becomes_a_template_whose_answer_follows() {
    let author = Author::new();
    let [_, name, price] = product(&author);
    let draft = author.written(&format!(
        r#"sites = ["shop"]
kind = "find"
intent = "What does the {name} cost?"
[[check]]
answer = "money"
value = "{price}"
{}
  {{ read = "region", name = "Product details", regex = '^[^$]*(\$[\d,.]+)', into = "price" }},
  {{ answer = "{{{{price}}}}" }},
]
"#,
        finding(&name)
    ));
    draft.change(json!({"op": "mark", "words": name}));
    draft.change(json!({"op": "paste", "parameter": "product", "row": 1, "text": "Another\n"}));
    let (status, why) = draft.refused(Method::POST, "/save", json!({}));
    assert!(status == 409 && why.contains("would expect the same answer"), "{why}");
    let unmarked = draft.change(json!({"op": "unmark", "parameter": "product"}));
    assert!(!text(&unmarked["toml"]).contains("draw"), "{unmarked:#}");

    draft.make_template("shop");
    let other = draft.get("/preview?seed=0")["instances"][3].clone();
    let chosen = json!({"seed": "0", "instance": 3, "pinned": other["parameters"]});
    assert_eq!(draft.put("/settings", chosen)["intent"], other["intent"]);
    assert_eq!(draft.get("/preview?seed=0")["instances"][3]["is_tried"], true);
    draft.assert_other_instances_are_right();
}

#[test]
fn a_one_off_change_becomes_a_template_whose_checks_follow() {
    let author = Author::new();
    let [id, name, _] = product(&author);
    let draft = author.written(&format!(
        r#"sites = ["shop"]
kind = "change"
intent = "Add the {name} to my wish list."
[[check]]
query = "SELECT count(*) FROM shop_wishes WHERE customer_id = 1 AND product_id = {id}"
rows = [[1]]
{}
  {{ click = "button", name = "Add to wish list", in = {{ role = "region", name = "Product details" }} }},
]
"#,
        finding(&name)
    ));
    let view = draft.make_template("shop");
    let flows = view["draws"][0]["parameters"].as_array().unwrap().iter();
    assert_eq!(
        json!(Vec::from_iter(flows.map(|it| [&it["name"], &it["places"]]))),
        json!([["product", ["step 1", "step 2"]], ["product_id", ["check 1"]]])
    );
    draft.assert_other_instances_are_right();

    let wished = "SELECT name AS product, p.id AS product_id FROM shop_products p
        WHERE p.id <= 2 OR p.id IN (SELECT product_id FROM shop_wishes WHERE customer_id = 1)";
    draft.change(json!({"op": "bind_query", "site": "shop", "sql": wished}));
    draft.edit(json!([{"op": "set", "path": ["instances"], "value": 100}]));
    assert_eq!(draft.get("/preview?seed=0")["rejections"][0]["why"], "every check already holds");
}

#[test]
fn the_data_browser_reads_and_only_reads() {
    let author = Author::new();
    let [_, name, price] = product(&author);
    let draft = author.blank(&["shop"]);
    let tables = draft.get("/data/shop/tables");
    let products = tables.as_array().unwrap().iter().find(|it| it["name"] == "shop_products");
    let page = draft.post("/data/shop/rows", json!({"table": "shop_products", "offset": 25}));
    assert_eq!((&page["total"], &page["rows"][0][0]), (&products.unwrap()["rows"], &json!(26)));

    let column = |value: &str| {
        let seen = draft.get(&format!("/data/shop/search?value={value}"));
        Vec::from_iter(seen.as_array().unwrap().iter().map(|it| text(&it["column"])))
    };
    assert!(column(&format!("${price}")).contains(&"price_cents".into()));
    assert_eq!(column("'%20OR%20''='"), [""; 0]);
    let found = json!({"column": "name", "value": name[1..].to_uppercase()});
    let page = draft.post("/data/shop/rows", json!({"table": "shop_products", "found": found}));
    assert!(page["total"] == 1 && page["rows"][0].as_array().unwrap().contains(&json!(name)));

    let refusals = [
        ("shop/query", json!({"sql": "DELETE FROM shop_wishes"}), "may only read"),
        ("shop/query", json!({"sql": "SELECT nme FROM shop_products"}), "did you mean `name`?"),
        ("shop/query", json!({"sql": "SELECT 1 FROM shop_products, shop_specs"}), "10000 rows"),
        ("shop/rows", json!({"table": "shop_products; --"}), "has no table"),
        ("forum/rows", json!({"table": "forum_posts"}), "not one of the draft's sites"),
    ];
    for (rest, body, cause) in refusals {
        let (_, why) = draft.refused(Method::POST, &format!("/data/{rest}"), body);
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn a_container_sites_list_is_filled_from_a_copy() {
    let Some(scope) = is_full_test().then(Scope::new).flatten() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let book = Guestbook::copy_into(&tiltyard.data().join("packs"));
    let Some(_book) = book.with_database() else { return };
    tiltyard.lines(&["sites", "check", "guestbook"]);
    let author = Author::on(tiltyard, &["serve", FEW_TASKS]);
    let draft = author.written(
        r#"sites = ["guestbook"]
kind = "find"
intent = 'What did "bob" write?'
[[check]]
answer = "text"
value = "Lovely harbour"
[solution]
steps = [
  { read = "page", regex = 'bob: (Lovely \w+|See you in \w+)', into = "said" },
  { answer = "{{said}}" },
]
"#,
    );
    let view = draft.make_template("guestbook");
    let rows = json!([["bob", "Lovely harbour"], ["ada", "See you in spring"]]);
    assert_eq!(view["draws"][0]["rows"], rows);
    let refused = |sql| draft.refused(Method::POST, "/data/guestbook/query", json!({"sql": sql})).1;
    assert!(refused("SELECT * FROM entrys").contains("did you mean `entries`?"));
    refused("DELETE FROM entries");
    assert_eq!(draft.post("/data/guestbook/rows", json!({"table": "entries"}))["total"], 2);
    draft.assert_other_instances_are_right();
}
