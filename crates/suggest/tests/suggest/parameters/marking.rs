use serde_json::{Value, json};
use tiltyard_data::DatabaseKind;
use tiltyard_draft::{Document, Edit, path};
use tiltyard_suggest::parameters::{Addition, Specimen, slotted};

use super::Bench;

fn step(table: &str) -> String {
    format!("[solution]\nsteps = [{{ {table} }}]")
}

fn page(key: &str, text: &str) -> String {
    format!("[[check]]\npage = \"last\"\nequals = \"z\"\n{key} = {}", json!(text))
}

fn query(condition: &str) -> String {
    format!("[[check]]\nquery = {}\nrows = []", json!(select(condition)))
}

fn select(condition: &str) -> String {
    format!("SELECT id FROM shop_products WHERE {condition}")
}

/// Marks `words` as `x`, and then takes the mark back, which must give the first text again.
#[track_caller]
fn marked(intent: &str, words: &str, rest: &str, pointer: &str) -> Value {
    let mut bench = Bench::new(intent, rest);
    let first = bench.document.text().to_owned();
    let after = bench.mark(words, "x").at(pointer).clone();
    bench.change(|it| it.rename("x", "order"));
    bench.change(|it| it.unmark("order"));
    if !rest.contains("locator") && !rest.contains("to =") {
        assert_eq!(bench.document.json(), Document::parse(&first).unwrap().json());
    }
    after
}

#[test]
fn a_value_becomes_a_slot_in_the_way_of_each_place() {
    let words = "Tom's Mug (XL)";
    let steps = [
        ("name", "Tom's Mug (XL)", "{{x}}"),
        ("name", "Add Tom's Mug (XL) to cart", "Add {{x}} to cart"),
        ("has", "TOM'S MUG (XL)", "{{ x | upper }}"),
        ("contains", "tom's mug (xl)", "{{ x | lower }}"),
        ("matches", r"^\bTom's Mug \(XL\) \d+", r"^\b{{x}} \d+"),
        ("name", "Atom's Mug (XL)", "Atom's Mug (XL)"),
        ("name", "{Tom's Mug (XL)}", "{Tom's Mug (XL)}"),
    ];
    for (key, before, after) in steps {
        let rest = step(&format!("click = \"link\", in = {{ {key} = {} }}", json!(before)));
        let pointer = format!("/solution/steps/0/in/{key}");
        assert_eq!(marked(&format!("Buy {words}."), words, &rest, &pointer), after);
    }
    let addresses = [
        ("/search?q=Tom%27s%20Mug%20%28XL%29", "/search?q={{x}}"),
        ("/search?q=Tom%27s+Mug+%28XL%29&page=2", "/search?q={{ x | form_encoded }}&page=2"),
        ("/product/toms-mug-xl", "/product/{{ x | slug }}"),
        ("/17-toms-mug-xl", "/17-{{ x | slug }}"),
        ("/product/old-toms-mug-xl", "/product/old-toms-mug-xl"),
        ("/wiki/Talk%3ATom%27s_Mug_%28XL%29", "/wiki/Talk%3A{{ x | replace(' ', '_') }}"),
        ("/wiki/Tom's_Mug_(XL)", "/wiki/{{ x | replace(' ', '_') | safe }}"),
    ];
    for (before, after) in addresses {
        let rest = format!(
            "start = {0}\n[[check]]\nurl = [{0}]\n{1}",
            json!(before),
            step(&format!("goto = {}", json!(before)))
        );
        for pointer in ["/start", "/check/0/url/0", "/solution/steps/0/goto"] {
            assert_eq!(marked(&format!("Buy {words}."), words, &rest, pointer), after);
        }
    }
    let conditions = [
        ("name = 'Tom''s Mug (XL)'", "name = :x"),
        ("name LIKE '%Tom''s Mug (XL)%'", "name LIKE '%' || :x || '%'"),
        ("slug = 'toms-mug-xl'", "slug = :x_slug"),
        ("1 /* 'Tom''s Mug (XL)' */", "1 /* 'Tom''s Mug (XL)' */"),
    ];
    for (before, after) in conditions {
        assert_eq!(
            marked(&format!("Buy {words}."), words, &query(before), "/check/0/query"),
            select(after)
        );
    }
}

#[test]
fn a_word_of_the_syntax_is_never_a_value() {
    let cases = [
        (
            "link",
            step(r#"click = "link", name = "link""#),
            "/solution/steps/0",
            json!({"click": "link", "name": "{{x}}"}),
        ),
        ("Enter", step(r#"press = "Enter""#), "/solution/steps/0/press", json!("Enter")),
        (
            "price",
            step(r#"read = "page", regex = '(?<price>[price]) price', into = "p""#),
            "/solution/steps/0/regex",
            json!("(?<price>[price]) {{x}}"),
        ),
        ("sort", "start = \"/?sort=sort\"".into(), "/start", json!("/?sort={{x}}")),
        ("shop", "start = \"shop:/\"".into(), "/start", json!("shop:/")),
        (
            "Ternwick",
            "start = \"/wiki/Ternwick\"".into(),
            "/start",
            json!("/wiki/{{ x | replace(' ', '_') }}"),
        ),
        (
            "name",
            query("name = 'name' OR \"name\" = 'names'"),
            "/check/0/query",
            json!(select("name = :x OR \"name\" = 'names'")),
        ),
        (
            "select",
            page("locator", "document.querySelector('select').value == 'select'"),
            "/check/0/locator",
            json!("document.querySelector('select').value == {{x}}"),
        ),
        (
            "Mug",
            page("locator", r#"document.querySelector('a[title="Mug"] .mug')"#),
            "/check/0/locator",
            json!(r#"document.querySelector(('a[title="' + {{x}} + '"] .mug'))"#),
        ),
        (
            "Mug",
            page("locator", "Mug.split(/'/).includes('Mug')"),
            "/check/0/locator",
            json!("Mug.split(/'/).includes({{x}})"),
        ),
        (
            "Mug",
            step(r#"set = "v", to = "'a Mug' | upper""#),
            "/solution/steps/0/to",
            json!("('a ' ~ x) | upper"),
        ),
    ];
    for (words, rest, pointer, after) in cases {
        assert_eq!(marked(&format!("Do {words} now."), words, &rest, pointer), after);
    }
}

#[test]
fn a_number_is_told_from_others_that_equal_it() {
    let rest = r#"
[[check]]
label = "Quantity 2, at $2.50"
query = "SELECT quantity, customer_id FROM shop_cart_items WHERE product_id = 2 AND quantity IN (1, 2) AND extra_cents / 2 > 2 ORDER BY 2 LIMIT 2"
rows = [[2, 2]]
[solution]
steps = [{ click = "link", name = "2", nth = 2 }, { fill = "spinbutton", name = "Quantity", text = "2" }, { goto = "/?page=2" }]"#;
    let mut bench = Bench::new("Add 2 mugs to list 2.", rest);
    bench.mark("2", "n");
    assert_eq!(bench.at("/intent"), "Add {{n}} mugs to list 2.");
    let query = "SELECT quantity, customer_id FROM shop_cart_items WHERE product_id = 2 AND quantity IN (1, :n) AND extra_cents / 2 > 2 ORDER BY 2 LIMIT 2";
    let check =
        json!({"label": "Quantity {{n}}, at $2.50", "query": query, "rows": [["{{n}}", 2]]});
    assert_eq!(bench.at("/check/0"), &check);
    let steps = json!([
        {"click": "link", "name": "2", "nth": 2},
        {"fill": "spinbutton", "name": "Quantity", "text": "{{n}}"},
        {"goto": "/?page=2"},
    ]);
    assert_eq!(bench.at("/solution/steps"), &steps);
    let doubts =
        Vec::from_iter(bench.specimen.remedies().into_iter().map(|it| (it.is_sure, it.words)));
    let places = ["step 1", "step 3", "check 1"];
    assert_eq!(doubts, places.map(|place| (false, format!("Use `n` in {place}?"))));
}

#[test]
fn amounts_and_days_follow_in_their_other_forms() {
    let cases = [
        (
            "$1,250.50",
            "price_cents = 125050 AND stock = 125050",
            "price_cents = :x_cents AND stock = 125050",
        ),
        ("March 9, 2024", "added_at LIKE '2024-03-09%'", "added_at LIKE :x_date || '%'"),
        ("March 2024", "substr(added_at, 1, 7) = '2024-03'", "substr(added_at, 1, 7) = :x_month"),
        ("15213", "sku = '15213' OR sku = '15213-4'", "sku = :x OR sku = '15213-4'"),
        (
            "170",
            "stock = 170 OR category_id = 170 OR stock = 170.5",
            "stock = :x OR category_id = 170 OR stock = 170.5",
        ),
    ];
    for (words, before, after) in cases {
        assert_eq!(
            marked(&format!("Find {words}."), words, &query(before), "/check/0/query"),
            select(after)
        );
    }
}

#[test]
fn every_part_of_a_draft_follows_and_says_so() {
    let rest = r#"kind = "change"
# Kept.
start = "/search?q=Mug"
[[check]]
label = "Mug is there"
page = "/product/mug"
contains = ["Mug"]
[[check]]
answer = "text"
value = "Mug maker"
[[asks]]
effect = "shop/wish-added"
sql = "SELECT 'Mug' AS name"
[[checkpoint]]
label = "Saw Mug"
visited = "/search?q=*Mug*"
[solution]
steps = [{ if = { role = "link", name = "Mug" }, do = [{ answer = "Mug" }] }]"#;
    let mut bench = Bench::new("Mug: who makes the mug?", rest);
    bench.mark("Mug", "product").warns(&["Every instance would expect the same answer"]);
    bench.accept("Use `product` in the expected answer?");
    assert_eq!(bench.at("/intent"), "{{product}}: who makes the {{ product | lower }}?");
    assert_eq!(bench.document.text().to_lowercase().matches("mug").count(), 1);
    assert!(bench.document.text().contains("# Kept.\n"));
    assert_eq!(
        bench.specimen.cards()[0].parameters[0].places.join("; "),
        "the start page; step 1; the label of check 1; check 1; the expected answer; \
         the label of checkpoint 1; checkpoint 1; the changes asked for"
    );
    bench.warns(&[]);
}

#[test]
fn a_container_site_gets_its_own_dialect() {
    let check = json!({"query": r"SELECT 1 FROM t WHERE a LIKE '%A\\B%' AND b = X'41'", "rows": [["A\\B"]]});
    let state = json!({"state": "s", "with": {"title": "page A\\B"}, "rows": []});
    let template = json!({"sites": ["wiki"], "intent": "Say A\\B.", "check": [check, state]});
    let dialects = [("wiki".into(), DatabaseKind::Mysql)].into();
    let mut specimen = Specimen { template: template.clone(), dialects, ..Specimen::default() };
    specimen.mark("A\\B", None, "x").unwrap();
    let query = "SELECT 1 FROM t WHERE a LIKE CONCAT('%', :x, '%') AND b = X'41'";
    assert_eq!(specimen.template["check"][0], json!({"query": query, "rows": [["{{x}}"]]}));
    assert_eq!(specimen.template["check"][1]["with"]["title"], "page {{x}}");
    specimen.unmark("x").unwrap();
    assert_eq!(specimen.template, template);
}

#[test]
fn what_is_added_after_the_mark_gets_its_slots() {
    let mut bench = Bench::new("Buy the Blue Mug.", &step(r#"fill = "textbox", text = "blue""#));
    bench.mark("Blue Mug", "product").warns(&["No check uses `product`", "No step uses `product`"]);
    let (template, tried) = (&bench.specimen.template, &bench.specimen.tried);
    let step =
        slotted(template, tried, Addition::Step, &json!({"click": "link", "name": "Blue Mug"}));
    assert_eq!(step["name"], "{{product}}");

    bench.apply(&[Edit::Push { path: path!["check"], value: json!({"url": "/product/blue-mug"}) }]);
    bench.accept("Use `product` in check 1");
    bench.accept("Type all of `product` in step 1");
    assert_eq!(bench.at("/check/0/url"), "/product/{{ product | slug }}");
    bench.warns(&[]);
    assert_eq!(bench.specimen.remedies(), []);
}

#[test]
fn what_was_typed_or_clicked_is_offered_with_a_name() {
    let steps = r#"[solution]
steps = [
  { fill = "searchbox", name = "Search", text = "grey seals" }, { click = "link", name = "Little Vell" },
  { fill = "textbox", name = "Edit summary", text = "Tidy" }, { click = "button", name = "Save" },
]"#;
    let intent = "Save Grey Seals, as Tidy, in the article Little Vell with 4 stars for ada@mail.test, saying “hello”.";
    let Bench { specimen, .. } = Bench::new(intent, steps);
    let offered = specimen.candidates().into_iter().map(|it| format!("{}: {}", it.words, it.why));
    let wanted = [
        "Grey Seals: typed in step 1",
        "Tidy: typed in step 3",
        "Little Vell: clicked in step 2",
        "hello: in quotes",
    ];
    assert_eq!(Vec::from_iter(offered), wanted);
    let names = ["Tidy", "Little Vell", "4", "ada@mail.test"]
        .map(|words| specimen.suggested_name(words, &[]));
    assert_eq!(names, ["summary", "article", "stars", "email"]);
}

#[test]
fn a_bad_mark_is_refused_and_changes_nothing() {
    let mut bench = Bench::new("Buy a mug and a kettle.", &step(r#"read = "page", into = "seen""#));
    bench.mark("mug", "product");
    let cases = [
        ("kett", "x", "as whole words"),
        ("product", "x", "outside its parameters"),
        (".", "x", "needs a word or a number"),
        ("kettle", "product", "already names"),
        ("kettle", "seen", "already names"),
        ("kettle", "two words", "cannot name"),
        ("kettle", "not", "cannot name"),
    ];
    for (words, name, cause) in cases {
        let error = bench.specimen.mark(words, None, name).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(&bench.specimen.template, bench.document.json());
}
