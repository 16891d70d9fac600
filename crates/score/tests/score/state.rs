//! Fair rules on addresses, rows and pages.

use serde_json::{Value, json};
use tiltyard_model::{Evidence, Expect, ExpectedAddress, Reading, Rows, Rules, Source, Verdict};

use crate::webarena::page;
use crate::{expect_verdicts, task, texts, verdict};

#[track_caller]
fn addresses([urls, ignore, forbid]: [&[&str]; 3], pass: &[&str], fail: &[&str]) {
    let expected =
        ExpectedAddress { urls: texts(urls), ignore: texts(ignore), forbid: texts(forbid) };
    let task = task("", [(Source::Url, Expect::Address(expected))]);
    expect_verdicts(&task, Rules::Fair, [pass, fail, &[]]);
}

fn passes(source: Source, expect: Expect, reading: Reading) -> bool {
    let evidence = Evidence { readings: [(0, reading)].into(), ..Evidence::default() };
    verdict(&task("", [(source, expect)]), &evidence, Rules::Fair) == Verdict::Pass
}

#[test]
fn addresses_are_compared_by_meaning() {
    addresses(
        [&["http://s.test/orders/18"], &[], &[]],
        &["http://S.test:80/orders/18/#top", "http://s.test/orders/%318?note="],
        &[
            "http://s.test/orders/180",
            "http://s.test/orders/18/edit",
            "http://s.test:81/orders/18",
            "http://t.test/orders/18",
            "http://s.test/orders/18?x=1",
            "about:blank",
            "",
        ],
    );
    addresses(
        [
            &["http://s.test/a?q=red%20mug&max=25", "http://s.test/b?sort=price"],
            &["view", "page=1"],
            &[],
        ],
        &["http://s.test/a?max=25.00&q=Red++Mug&view=list&page=1", "http://s.test/b?sort=price"],
        &[
            "http://s.test/a?q=red+mug",
            "http://s.test/a?sort=price",
            "http://s.test/b?sort=price&page=2",
            "http://s.test/b?sort=price&sort=name",
        ],
    );
    addresses(
        [&["http://s.test/a?sort=price"], &["*"], &["dir=desc"]],
        &["http://s.test/a?sort=price&dir=asc&x=1"],
        &["http://s.test/a?sort=price&dir=desc"],
    );
}

#[test]
fn rows_are_compared_as_values() {
    let same = |expected: Value, actual: Value, ordered| {
        let [rows, actual] = [expected, actual].map(|rows| serde_json::from_value(rows).unwrap());
        let source = Source::Query { site: "shop".into(), sql: String::new() };
        let reading = Reading::Rows(Rows { columns: vec![], rows: actual });
        passes(source, Expect::Rows { rows, ordered }, reading)
    };
    assert!(same(json!([[1, true, 0.3, null, 0]]), json!([[1.0, 1, 0.1 + 0.2, null, -0.0]]), true));
    assert!(same(json!([["a"], ["b"]]), json!([["b"], ["a"]]), false));
    assert!(!same(json!([["a"], ["b"]]), json!([["b"], ["a"]]), true));
    assert!(!same(json!([[1]]), json!([[1], [1]]), false));
    assert!(!same(json!([[1]]), json!([["1"]]), false));
    assert!(!same(json!([[1]]), json!([]), false));
    assert!(!same(json!([[9007199254740993_i64]]), json!([[9007199254740992_i64]]), false));
}

#[test]
fn page_text_is_compared_by_its_words() {
    let holds = |equals: Option<&str>, text: &str| {
        let (contains, lacks) = (texts(&["order 17"]), texts(&["spam"]));
        let expect = Expect::Text { equals: equals.map(str::to_owned), contains, lacks };
        passes(page(), expect, Reading::Located(text.into()))
    };
    assert!(holds(None, "Refund ORDER #17, please"));
    assert!(holds(Some("Order 17"), " order  17."));
    assert!(!holds(Some("Order 17"), "my order 17"));
    assert!(!holds(None, "order 170") && !holds(None, "order 17 spam") && !holds(None, ""));
}
