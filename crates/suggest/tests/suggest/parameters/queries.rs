use serde_json::json;
use tiltyard_model::{Expect, Source};
use tiltyard_suggest::parameters::{DrawChoice, DrawOffer};
use tiltyard_task::slots::plain;

use super::{Bench, row, shop};

const PRODUCT: &str = "FROM shop_products p WHERE NOT has_options AND stock > 9 AND review_count > 2 \
    AND id > 100 ORDER BY id";

fn product(columns: &str) -> Vec<String> {
    row(&format!("SELECT {columns} {PRODUCT}"))
}

fn asking(intent: &str, kind: &str, value: &str) -> Bench {
    let check =
        format!("kind = \"find\"\n[[check]]\nanswer = \"{kind}\"\nvalue = {}", json!(value));
    Bench::new(intent, &check)
}

#[track_caller]
fn bind_likeliest(bench: &mut Bench, parameter: &str) -> DrawOffer {
    let choice = bench.specimen.offers(&shop(), parameter).unwrap().remove(0).choice;
    bench.change(|it| it.bind(&shop(), parameter, &choice))
}

/// `truth` is the test's own query for the answer, with `?` for the parameter.
#[track_caller]
fn assert_answers_follow(intent: &str, words: &str, kind: &str, truth: &str) {
    let truth_of = |value: &str| {
        row(&truth.replace('?', &format!("'{}'", value.replace('\'', "''")))).remove(0)
    };
    let mut bench = asking(&intent.replace('#', words), kind, &truth_of(words));
    bench.mark(words, "x");
    let offer = bind_likeliest(&mut bench, "x");
    bench.warns(&[]);
    let all = bench.sketches();
    assert_eq!(all.len(), 5, "{}", offer.sql);
    for sketch in all {
        let Expect::Answer(answer) = &sketch.task.checks[0].expect else { panic!("{}", offer.sql) };
        assert_eq!(
            answer.values,
            [truth_of(&plain(&sketch.parameters["x"]).unwrap())],
            "{}",
            offer.sql
        );
    }
}

#[test]
fn the_answer_follows_from_the_row_or_its_relations() {
    let [name, brand] = product("name, brand").try_into().unwrap();
    let spec = product(
        "(SELECT s.name FROM shop_specs s WHERE product_id = p.id AND NOT instr(p.name, value))",
    )
    .remove(0);
    let of_product = |column: &str| format!("SELECT {column} FROM shop_products p WHERE name = ?");
    let cases = [
        ("What is the price of the #?", "money", of_product("printf('%.2f', price_cents / 100.0)")),
        ("When was the # added?", "date", of_product("date(added_at)")),
        ("Which SKU has the #?", "text", of_product("sku")),
        (
            "Which aisle has the #?",
            "text",
            of_product(
                "(SELECT a.name FROM shop_categories a, shop_categories c WHERE c.id = category_id AND a.id = c.parent_id)",
            ),
        ),
        (
            "How many specs has the #?",
            "number",
            of_product("(SELECT count(*) FROM shop_specs WHERE product_id = p.id)"),
        ),
        (
            &format!("Tell the {spec} of the #."),
            "text",
            of_product(&format!(
                "(SELECT value FROM shop_specs WHERE product_id = p.id AND name = '{spec}')"
            )),
        ),
    ];
    for (intent, kind, truth) in cases {
        assert_answers_follow(intent, &name, kind, &truth);
    }
    assert_answers_follow(
        "How many products has #?",
        &brand,
        "number",
        "SELECT count(*) FROM shop_products WHERE brand = ?",
    );
    let highest =
        "SELECT printf('%.2f', max(price_cents) / 100.0) FROM shop_products WHERE brand = ?";
    assert_answers_follow("What is the highest price of #?", &brand, "money", highest);
    let by_lower_name = "SELECT sku FROM shop_products WHERE lower(name) = ?";
    assert_answers_follow("Which SKU has the #?", &name.to_lowercase(), "text", by_lower_name);
}

#[test]
fn an_order_is_drawn_from_the_same_customers() {
    let [id, status] =
        row("SELECT id, status FROM shop_orders WHERE customer_id = 1").try_into().unwrap();
    let mut bench = asking(&format!("What is the status of order {id}?"), "text", &status);
    bench.mark(&id, "order");
    let offer = bind_likeliest(&mut bench, "order");
    let sql = "SELECT o.id AS \"order\", o.status AS expected\nFROM shop_orders o\nWHERE o.customer_id = 1\n";
    assert_eq!(offer.sql, sql);

    let choice = DrawChoice { conditions: Some(Vec::new()), ..offer.choice };
    let all = bench.change(|it| it.bind(&shop(), "order", &choice));
    assert_eq!(all.rows.to_string(), row("SELECT count(*) FROM shop_orders")[0]);
    bench.change(|it| it.rename("order", "number"));
    bench.change(|it| it.unmark("number"));
    assert_eq!(bench.at("/check/0/value"), &json!(status));
    assert!(bench.at("/draw").is_null() && bench.at("/instances").is_null());
}

#[test]
fn ids_follow_in_checks_and_are_reported_in_steps() {
    let [id, name, category] = product("id, name, category_id").try_into().unwrap();
    let rest = format!(
        r#"kind = "change"
[[check]]
query = "SELECT quantity FROM shop_cart_items WHERE customer_id = 1 AND product_id = {id} AND extra_cents <> {category}"
rows = [[1]]
[[asks]]
effect = "shop/cart-added"
sql = "SELECT {id} AS product_id"
[solution]
steps = [{{ goto = "/p/{id}" }}, {{ click = "link", name = "{name}, no. {id}" }}]"#
    );
    let mut bench = Bench::new(&format!("Put the {name} in my cart."), &rest);
    let seen = shop().sightings(&json!(name), false).unwrap();
    assert_eq!(bench.specimen.suggested_name(&name, &seen), "product");
    bench.mark(&name, "product").warns(&["No check uses `product`"]);
    let offer = bind_likeliest(&mut bench, "product");
    assert_eq!(
        offer.ties,
        [format!("“{id}” in check 1 and the changes asked for is `shop_products.id`")]
    );
    assert!(
        offer.sql.contains("HAVING count(*) = 1") && offer.sql.contains("has_options = 0"),
        "{}",
        offer.sql
    );
    let hidden = |step| format!("In step {step}, “{id}” is this instance's `product_id`");
    bench.warns(&[&hidden(1), &hidden(2)]);
    bench.accept("Aim step 2 at what contains `{{product}}`");
    bench.accept("Start on the page of step 1");
    bench.warns(&[]);
    for sketch in bench.sketches() {
        let name = plain(&sketch.parameters["product"]).unwrap().replace('\'', "''");
        let id = row(&format!("SELECT id FROM shop_products WHERE name = '{name}'")).remove(0);
        let Source::Query { sql, .. } = &sketch.task.checks[0].source else { panic!() };
        assert!(
            sql.ends_with(&format!(
                "customer_id = 1 AND product_id = ({id}) AND extra_cents <> {category}"
            )),
            "{sql}"
        );
        assert_eq!(sketch.task.start_urls, [format!("http://shop.test/p/{id}")]);
    }
}

#[test]
fn an_answer_that_may_be_chance_is_left_to_the_author() {
    let [name, depth] = product("name, (SELECT depth FROM shop_categories WHERE id = category_id)")
        .try_into()
        .unwrap();
    let mut bench = asking(&format!("How deep down is the {name}?"), "number", &depth);
    bench.mark(&name, "product");
    let offer = bind_likeliest(&mut bench, "product");
    bench.warns(&["! Every instance would expect the same answer"]);
    let answer = offer.answers.into_iter().find(|it| it == "`shop_categories.depth`");
    bench.change(|it| it.bind(&shop(), "product", &DrawChoice { answer, ..offer.choice }));
    bench.warns(&[]);
}

#[test]
fn an_answer_does_not_follow_what_it_only_happens_to_hold() {
    let choosing = |intent: &str, answer: &str| {
        let check = format!("answer = \"text\"\nvalue = {}\nrivals = [\"Zeta\"]", json!(answer));
        Bench::new(intent, &format!("kind = \"find\"\n[[check]]\n{check}"))
    };
    let cases = [
        ("Which is the cheapest of Acme?", "Acme Kettle", None),
        ("Who is older, Acme or Zeta?", "Acme", None),
        ("What does Acme sell?", "Blue Kettle", Some("SELECT 'Acme' AS x, 'Blue' AS color")),
        ("What does Acme sell?", "Tea", Some("SELECT 'Acme' AS x, 'Tea' AS old, 'Tea' AS new")),
        ("Which size has Acme?", "3", Some("SELECT * FROM (SELECT 'Acme' AS x, 3 AS floors)")),
    ];
    for (intent, answer, query) in cases {
        let mut bench = choosing(intent, answer);
        bench.mark("Acme", "x");
        if let Some(query) = query {
            bench.change(|it| it.bind_query(&shop(), query, Some("x")));
        }
        assert_eq!(bench.at("/check/0/value"), answer);
        assert!(bench.warnings()[0].contains("Every instance would expect the same answer"));
    }
    let name = product("name").remove(0);
    let mut bench = choosing(&format!("Which costs less, Zeta or {name}?"), &name);
    bench.mark(&name, "product");
    bind_likeliest(&mut bench, "product");
    bench.warns(&["! Every instance would expect the same answer"]);
}

#[test]
fn a_query_of_the_authors_is_bound_by_its_values() {
    let [name, sku] = product("name, sku").try_into().unwrap();
    let mut bench = asking(&format!("Which SKU has the {name}?"), "text", &sku);
    bench.mark(&name, "product");
    let refusals = [
        ("SELECT name FROM products", "did you mean `shop_products`?"),
        ("DELETE FROM shop_wishes", "may only read"),
        ("SELECT name FROM shop_products WHERE 0", "no rows"),
        ("SELECT name, stock + 1 FROM shop_products", "cannot name a parameter; add `AS stock_1`"),
        ("SELECT name FROM shop_products WHERE name = :product", "which it is meant to give"),
    ];
    for (sql, cause) in refusals {
        let error = bench.specimen.bind_query(&shop(), sql, Some("product")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    bench.change(|it| {
        it.bind_query(&shop(), "SELECT sku, name FROM shop_products;", Some("product"))
    });
    assert_eq!(
        bench.at("/draw"),
        &json!([{"sql": "SELECT sku, name AS product FROM shop_products"}])
    );
    assert_eq!(bench.at("/check/0/value"), "{{sku}}");
    bench.change(|it| it.make_list("product"));
    assert_eq!(bench.at("/draw"), &json!([{"values": [{"sku": sku, "product": name}]}]));
}

#[test]
fn the_tasks_account_does_not_follow_the_rows_owner() {
    let sql = "SELECT id, tracking FROM shop_orders WHERE customer_id = 1 AND tracking <> ''";
    let [id, tracking] = row(sql).try_into().unwrap();
    let query =
        |order| format!("SELECT 1 FROM shop_messages WHERE customer_id = 1 AND order_id = {order}");
    let check = format!("[[check]]\nquery = \"{}\"\nrows = [[1]]", query(id.as_str()));
    let mut bench = Bench::new(&format!("Ask about the parcel {tracking}."), &check);
    bench.mark(&tracking, "parcel");
    let (table, column) = ("shop_orders".into(), "tracking".into());
    let choice = DrawChoice { table, column, conditions: Some(Vec::new()), answer: None };
    bench.change(|it| it.bind(&shop(), "parcel", &choice));
    assert_eq!(bench.at("/check/0/query"), &json!(query(":order_id")));
}
