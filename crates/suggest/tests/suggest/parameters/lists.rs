use serde_json::json;
use tiltyard_model::Expect;

use super::Bench;

const PRICED: &str = r#"kind = "find"
[[check]]
answer = "money"
value = "8.50"
[solution]
steps = [{ click = "link", name = "Mug" }, { read = "page", into = "price" }, { answer = "{{price}}" }]"#;

fn with_answer_column() -> Bench {
    let mut bench = Bench::new("What does the Mug cost in Oslo?", PRICED);
    bench.mark("Mug", "product");
    let key = bench.specimen.fixed_values().remove(0).key;
    bench.change(|it| it.add_column("product", &key));
    bench
}

#[test]
fn an_answer_that_does_not_follow_is_told_until_it_has_a_full_column() {
    let mut bench = Bench::new("What does the Mug cost?", PRICED);
    let same = "Every instance would expect the same answer, “8.50”";
    bench.mark("Mug", "product").warns(&[same]);
    bench.change(|it| it.set_cells("product", 1, &["Pot".into()]));
    bench.warns(&[&format!("! {same}")]);
    let key = bench.specimen.fixed_values().remove(0).key;
    bench.change(|it| it.add_column("product", &key));
    bench.warns(&["! Row 2 has no `expected`"]);
    bench.change(|it| it.set_cells("expected", 1, &[" $1,200.00 ".into()]));
    bench.warns(&[]);

    let expected = |it: &tiltyard_task::Sketch| match &it.task.checks[0].expect {
        Expect::Answer(answer) => format!("{} {}", it.task.intent, answer.values[0]),
        other => panic!("{other:?}"),
    };
    let mut all = Vec::from_iter(bench.sketches().iter().map(expected));
    all.sort();
    assert_eq!(all, ["What does the Mug cost? 8.50", "What does the Pot cost? 1200.00"]);
}

#[test]
fn cells_are_pasted_as_a_spreadsheet_copies_them() {
    let cases = [
        ("Pot\t3\r\nPan\t4\r\n", json!([["Pot", "3"], ["Pan", "4"]])),
        ("\u{feff}Expected\tproduct\n3\tPot\n\n\t\n", json!([["Pot", "3"]])),
        (
            "\"Big\n\"\"Pot\"\"\"\t3\n\"Q\" Pan\t4",
            json!([["Big\n\"Pot\"", "3"], ["\"Q\" Pan", "4"]]),
        ),
        ("Mug\t8.50\nPot, red\t3\t\nPot, red\t3", json!([["Pot, red", "3"]])),
        ("{{ 1 + 1 }}\t3", json!([["{{ 1 + 1 }}", "3"]])),
    ];
    for (text, rows) in cases {
        let mut bench = with_answer_column();
        bench.change(|it| it.paste("product", 1, text));
        assert_eq!(json!(bench.specimen.cards()[0].rows[1..]), rows);
        let intent = format!("What does the {} cost in Oslo?", rows[0][0].as_str().unwrap());
        assert!(bench.sketches().iter().any(|it| it.task.intent == intent), "{text:?}");
    }
    let mut specimen = with_answer_column().specimen;
    assert!(specimen.paste("product", 1, "a\t1\tb").unwrap_err().contains("line 1 has 3 cells"));
    assert!(specimen.paste("product", 1, &"a\t1\n".repeat(500)).unwrap_err().contains("500 rows"));
    assert!(specimen.remove_row("product", 0).unwrap_err().contains("needs one"));
}

#[test]
fn columns_vary_together_and_are_put_back_together() {
    let mut bench = with_answer_column();
    bench.mark("Oslo", "city");
    bench.change(|it| it.join("product", "city"));
    bench.change(|it| it.paste("product", 1, "Pot\t3\tBergen"));
    let rows = json!([
        {"product": "Mug", "expected": "8.50", "city": "Oslo"},
        {"product": "Pot", "expected": "3", "city": "Bergen"},
    ]);
    assert_eq!(
        (bench.at("/draw"), bench.at("/instances")),
        (&json!([{"values": rows}]), &json!(2))
    );

    let refusal = bench.specimen.unmark("city").unwrap_err();
    assert!(refusal.contains("other rows of the list have another `city`"), "{refusal}");
    bench.change(|it| it.set_cells("city", 1, &["Oslo".into()]));
    bench.change(|it| it.unmark("city"));
    bench.change(|it| it.unmark("product"));
    assert_eq!(
        bench.document.json(),
        Bench::new("What does the Mug cost in Oslo?", PRICED).document.json()
    );
}

#[test]
fn a_step_that_spells_out_the_answer_is_reported() {
    let mut bench = Bench::new("What does the Mug cost?", &PRICED.replace("{{price}}", "$8.50"));
    bench.mark("Mug", "product");
    let key = bench.specimen.fixed_values().remove(0).key;
    bench.change(|it| it.add_column("product", &key));
    bench.warns(&["In step 3, “8.50” is this instance's `expected`"]);
}
