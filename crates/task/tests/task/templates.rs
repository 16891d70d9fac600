use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use rusqlite::Connection;
use rusqlite::types::Value as Sql;
use serde_json::{Map, Value, json};
use tiltyard_model::{Expect, QueryError, Rows, Source, Suite, Task, WorldQuery};
use tiltyard_task::{Problems, Selection, TaskSet, TaskSource};

use crate::{as_people_save_it, saved, says};

pub struct World(Mutex<Connection>);

pub fn world() -> World {
    let connection = Connection::open_in_memory().unwrap();
    let data = "CREATE TABLE items (id, name, brand, cents);
        INSERT INTO items VALUES (1, 'Mug', 'Acme', 850), (2, 'Pot', 'Acme', 850),
            (3, 'Pan', 'Bolt', 1999), (4, 'Lid', 'Bolt', 300), (-5, 'O''Hare :id --', 'Cove', 10);
        CREATE TABLE wishes (id); INSERT INTO wishes VALUES (1);
        CREATE TABLE shop_orders (customer_id, placed_at, total_cents, status);
        INSERT INTO shop_orders VALUES (1, '2024-03-09', 1250, 'Complete');";
    connection.execute_batch(data).unwrap();
    World(Mutex::new(connection))
}

impl WorldQuery for World {
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError> {
        let connection = self.0.lock().unwrap();
        let mut statement =
            connection.prepare(sql).map_err(|error| QueryError(error.to_string()))?;
        for (name, value) in parameters {
            let value = value
                .as_i64()
                .map_or_else(|| Sql::Text(value.as_str().unwrap().into()), Sql::Integer);
            statement.raw_bind_parameter(&*format!(":{name}"), value).unwrap();
        }
        let columns: Vec<String> = statement.column_names().map(Into::into).collect();
        let cell = |value| match value {
            Sql::Integer(whole) => json!(whole),
            Sql::Real(float) => json!(float),
            Sql::Text(text) => json!(text),
            _ => Value::Null,
        };
        let rows = statement
            .raw_query()
            .mapped(|row| (0..columns.len()).map(|at| row.get(at).map(cell)).collect());
        Ok(Rows { rows: rows.collect::<Result<_, _>>().unwrap(), columns })
    }
}

fn suite_at(path: PathBuf, version: &str, seed: u64, address: &str) -> Result<Suite, Problems> {
    let TaskSet::Templates(templates) = tiltyard_task::read(&TaskSource::Path(path))? else {
        panic!("not read as templates");
    };
    let addresses = [("shop".into(), address.into()), ("forum".into(), "http://forum.test".into())];
    templates.instantiate(&world(), version, seed, &addresses.into())
}

pub fn suite(content: impl AsRef<[u8]>, seed: u64) -> Result<Suite, Problems> {
    let (_folder, path) = saved("t.toml", content);
    suite_at(path, "v1", seed, "http://shop.test/")
}

fn tasks(content: &str) -> Vec<Task> {
    suite(content, 0).unwrap_or_else(|problems| panic!("{problems}")).tasks
}

pub const CHEAPEST: &str = r#"sites = ["shop"]
kind = "find"
intent = "What is {{brand}}'s cheapest item?"
instances = 9
[[draw]]
sql = "SELECT DISTINCT brand, length(brand) AS size FROM items"
[[check]]
answer = "text"
sql = """SELECT name FROM items -- ties give two rows
WHERE cents = (SELECT min(cents) FROM items WHERE brand = :brand)"""
rivals = "SELECT name FROM items"
[solution]
steps = [
  { click = "link", name = "{{brand}}" },
  { read = "heading", nth = 1, into = "item" },
  { answer = "{{item}}" },
]
"#;

pub const WISH: &str = r#"sites = ["shop", "forum"]
kind = "change"
intent = "Wish for {{name}} at {{price | money}}."
start = ["/find?q={{name}}", "forum:/"]
login = { forum = "ann" }
instances = 9
[[draw]]
sql = "SELECT id, name, cents / 100 AS price FROM items"
[[check]]
label = "{{name}} at {{price}} is wished for"
query = """SELECT w.id, 0-:id FROM wishes w JOIN items USING (id)
  WHERE name = :name"""
rows = [["{{id}}", "{{-id}}"]]
"#;

#[test]
fn ambiguous_draws_are_rejected() {
    let tasks = tasks(CHEAPEST);
    assert_eq!(tasks.iter().map(|task| &*task.id).collect::<Vec<_>>(), ["shop/t.0", "shop/t.1"]);
    let bolt = tasks.iter().find(|task| task.intent.contains("Bolt")).unwrap();
    let Expect::Answer(expected) = &bolt.checks[0].expect else { panic!("not an answer") };
    assert_eq!((&expected.values[..], expected.rivals.len()), (&["Lid".to_owned()][..], 4));
    assert_eq!(json!(bolt.solution.as_ref().unwrap().parameters), json!({"brand": "Bolt"}));
    assert_eq!(bolt.start_urls, ["http://shop.test/"]);

    let rejected = [
        ("= :brand", "= 'Acme'", "`check[0].sql` gave several rows (3×)"),
        ("= :brand", "= 'None'", "gave no row"),
        ("length(brand)", "NULL", "gave NULL for `size`"),
        ("instances = 9", "require = 'SELECT :size > 9'", "`require` was not true"),
        ("SELECT name FROM items --", "SELECT DISTINCT brand FROM items --", "the intent shows"),
        ("sql = \"\"\"", "many = 'list'\nsql = \"\"\"SELECT name, 1 FROM items --", "gave a tie"),
    ];
    for (from, to, why) in rejected {
        let template = CHEAPEST.replace(from, to);
        let template =
            if why.contains("tie") { template.replace("= :brand", "= 'Acme'") } else { template };
        says(suite(template, 0), &["every draw on seed 0 was rejected", why]);
    }
}

#[test]
fn parameters_stay_values_in_queries_and_addresses() {
    let tasks = tasks(WISH);
    // The mug is on the list already.
    assert_eq!(tasks.len(), 4);
    let task = tasks.iter().find(|task| task.intent.contains("Hare")).unwrap();
    assert_eq!(
        task.start_urls,
        ["http://shop.test/find?q=O%27Hare%20%3Aid%20--", "http://forum.test/"]
    );
    assert_eq!(json!(task.logins), json!([{"site": "forum", "account": "ann"}]));
    let Source::Query { sql, .. } = &task.checks[0].source else { panic!("not a query") };
    let world = world();
    world.0.lock().unwrap().execute("INSERT INTO wishes VALUES (-5)", []).unwrap();
    let rows = world.query(sql, &Map::new()).unwrap().rows;
    assert_eq!(json!(rows), json!([[-5, 5]]));
    assert_eq!(task.checks[0].expect, Expect::Rows { rows, ordered: false });
}

#[test]
fn every_sort_of_check_is_made() {
    let template = r#"sites = "shop"
kind = "impossible"
intent = "Order {{n}} of {{what}}."
reason = "No {{what}} is sold"
login = false
draw = [{ name = "n", values = [2] }, { values = [{ what = "a \"b\" x{{n}}" }] }]
check = [
  { url = "/a?q={{what}}", ignore = "*", forbid = ["page={{n}}"] },
  { query = "SELECT id FROM wishes", unchanged = true },
  { page = "/cart", locator = "find({{what}})", contains = "{{n}}" },
]"#;
    let task = tasks(template).remove(0);
    assert!(task.logins.is_empty() && task.checks[0].label == "Answer");
    let expected = json!([
        {"impossible": {"reason": "No a \"b\" x2 is sold"}},
        {"address": {"urls": ["http://shop.test/a?q=a%20%22b%22%20x2"], "ignore": ["*"], "forbid": ["page=2"]}},
        {"rows": {"rows": [[1]], "ordered": false}},
        {"text": {"equals": null, "contains": ["2"], "lacks": []}},
    ]);
    assert_eq!(json!(task.checks.iter().map(|check| &check.expect).collect::<Vec<_>>()), expected);
    let probe = json!(task.checks[3].source);
    assert_eq!(probe["page"]["url"], "http://shop.test/cart");
    assert_eq!(probe["locator"]["script"], r#"find("a \"b\" x2")"#);
}

#[test]
fn draws_depend_on_the_seed_alone() {
    let intents = |text: &str, seed| {
        suite(text, seed).unwrap().tasks.into_iter().map(|task| task.intent).collect::<Vec<_>>()
    };
    assert_eq!(
        intents(WISH, 3),
        intents(&WISH.replace("FROM items\"", "FROM items ORDER BY name\""), 3)
    );
    assert!((0..6).map(|seed| intents(WISH, seed)).collect::<BTreeSet<_>>().len() > 1);
}

#[test]
fn the_hash_covers_content_but_not_form() {
    let (_folder, path) = saved("t.toml", WISH);
    let hash =
        |version, seed, address| suite_at(path.clone(), version, seed, address).unwrap().id.hash;
    let plain = hash("v1", 0, "http://other.test");
    assert_eq!(plain, "44a52546be3d38ca56dd196dab82a643b8941ef66672143d2d53938a328aaae5");
    assert!(hash("v2", 0, "http://a") != plain && hash("v1", 1, "http://a") != plain);
    for content in as_people_save_it(WISH) {
        assert_eq!(suite(content, 0).unwrap().id.hash, plain);
    }
    assert_ne!(suite(WISH.replace("0-:id", "1-:id"), 0).unwrap().id.hash, plain);
}

#[test]
fn each_problem_names_its_line_and_field() {
    let cases = [
        (
            "instances",
            "instnces",
            "line 4, task `shop/t`, field `instnces`: unknown key `instnces`\n  hint: did you mean `instances`?",
        ),
        ("\"find\"", "\"fnd\"", "did you mean `find`?"),
        ("\"find\"", "find", "t.toml, line 2: is not valid TOML"),
        ("\"find\"", "'impossible'", "has no expected answer"),
        (
            "[\"shop\"]",
            "['shap']",
            "field `sites`: unknown site `shap`\n  hint: did you mean `shop`?",
        ),
        ("= 9", "=\u{a0}9", "no-break space"),
        ("= 9", "= 0", "must be a whole number from 1 to 100"),
        (
            "{{brand}}'s",
            "{{bradn}}'s",
            "line 3, task `shop/t`, field `intent`: unknown parameter `bradn`",
        ),
        (":brand", ":barnd", "field `check[0].sql`: unknown parameter `barnd`"),
        (":brand", "'{{brand}}'", "SQL cannot have slots"),
        ("min(cents)", "min(cost)", "the query failed: no such column: cost"),
        ("SELECT name FROM items --", "SELECT name, id FROM items --", "one column"),
        ("\"text\"", "'money'", "field `check[0].rivals`: does not suit"),
        ("answer = \"text\"", "anser = 'text'", "did you mean `answer`?"),
        (
            "answer = \"text\"",
            "answer = 'text'\nlabel = '{{size}}'",
            "`check[0].label`: uses `size`",
        ),
        (
            "name = \"{{brand}}\"",
            "nth = 1, has = '{{size}}'",
            "line 14, task `shop/t`, field `solution.steps[0].has`: uses `size`, which the intent does not show",
        ),
        ("{{brand}}'s", "{{brand[:2]}}'s", "uses `brand`, which the intent does not show"),
        ("{{item}}", "{{itme}}", "unknown parameter `itme`"),
        ("click =", "clik =", "did you mean `click`?"),
        ("nth = 1", "regex = '('", "not a valid regular expression: unclosed group"),
        ("nth = 1", "in = { rol = 'row' }", "did you mean `role`?"),
        ("answer = \"{{item}}\"", "break = true", "is not inside a loop"),
        ("answer = \"{{item}}\"", "goto = 'http://elsewhere/'", "must be a path"),
    ];
    for (from, to, message) in cases {
        says(suite(CHEAPEST.replace(from, to), 0), &[message]);
    }
    let several = CHEAPEST.replace("kind", "knd").replace("nth = 1", "nth = 0");
    says(suite(several, 0), &["3 problems", "rename `knd` to `kind`", "counts from 1"]);
    says(suite(CHEAPEST.split("[[check]]").next().unwrap(), 0), &["field `check`: is missing"]);
    says(suite("# nothing", 0), &["holds no tasks"]);
}

#[test]
fn a_folder_gives_one_suite() {
    let (folder, _) = saved("cheapest.toml", CHEAPEST);
    let inner = folder.path().join("more");
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(inner.join("wish.toml"), WISH).unwrap();
    std::fs::write(inner.join("._wish.toml"), [0, 5]).unwrap();
    let read = || suite_at(folder.path().into(), "v1", 0, "http://shop.test");
    let selection = Selection { only: vec!["shop/wish".into()], ..Selection::default() };
    assert_eq!(selection.apply(&read().unwrap()).unwrap().len(), 4);
    std::fs::write(inner.join("cheapest.toml"), CHEAPEST).unwrap();
    says(read(), &["has the same name"]);
}

#[test]
fn the_builtin_templates_and_the_manuals_example_read() {
    tiltyard_task::read(&TaskSource::Builtin).unwrap_or_else(|problems| panic!("{problems}"));
    let manual = include_str!("../../../../docs/tasks.md");
    let example = manual.split("```").nth(1).unwrap().trim_start_matches("toml");
    let task = tasks(example).remove(0);
    assert!(task.intent.contains("March 2024"));
    assert_eq!(json!(task.checks[0].expect)["answer"]["values"], json!(["12.50"]));
}
