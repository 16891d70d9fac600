use super::*;
use crate::{
    Parts,
    reply::{Command, Role, read},
};

const ORDERS: &str = "No ▼|Customer|Placed|Status|Total|Way
#0001|Ada|March 3, 2026|Paid|$1,299.50|900 m
#0002|Bo|3/14/26 2:05 PM|Canceled|$0.10|1.2 km
#0003|ada|2026-02-28|Paid|$0.20|3 km
#0004|Cy|9 Dec 2025|Sent|($20.00)|4 km
#0005|Bo|Mar 14, 2026 9:30 AM|Paid|$8.00 $10.00|5 km";

fn table(text: &str) -> Table {
    let rows: Vec<Vec<String>> =
        text.lines().map(|line| line.split('|').map(str::to_owned).collect()).collect();
    Table::new(&rows[0], &rows[1..])
}

fn orders() -> Memory {
    let memory = Memory::default();
    memory.add_rows("Orders", table(ORDERS), false).unwrap();
    memory
}

fn run(memory: &Memory, call: &str) -> String {
    let calls = read(call, Role::Browse, Parts::ALL).calls.unwrap();
    let Command::Memory(operation) = &calls[0].command else { panic!("{call}") };
    memory.apply(operation).unwrap_or_else(|problem| format!("failed: {problem}"))
}

#[test]
fn tables_are_worked_on_exactly() {
    for (options, end) in [
        (r#"where="No <= 3", sum="Total""#, "count | sum(Total)\n3 | 1299.80"),
        (r#"where=["No > 1", "Total >= 0"], mean="Total""#, "2 | 0.15"),
        (
            r#"where="Status = paid | Sent", min="Total", max="Placed""#,
            "4 | ($20.00) | Mar 14, 2026 9:30 AM",
        ),
        (r#"where="Status = Lost", sum="Total""#, "0 | 0"),
        (r#"where={"Placed": "2026-03"}, sort="-Placed", columns="No""#, "No\n#0002\n#0005\n#0001"),
        (r#"where=["Placed < March 3, 2026", "Customer lacks c"], columns="No""#, "No\n#0003"),
        (r#"where="Placed = 2025", columns="No""#, "No\n#0004"),
        (r#"sort="Total", columns="No""#, "#0004\n#0002\n#0003\n#0001\n#0005"),
        (r#"distinct="Customer", columns="Customer""#, "Customer\nAda\nBo\nCy"),
        (r#"group_by="Customer", sum="Total", sort="-sum", top=1"#, "Ada | 2 | 1299.70"),
        (r#"group_by="month(Placed)", sort="month""#, "2025-12 | 1\n2026-02 | 1\n2026-03 | 3"),
        (r#"sort="Placed", top=2, sum="Total""#, "2 | -19.80"),
    ] {
        let said = run(&orders(), &format!(r#"compute("orders", {options})"#));
        assert!(said.ends_with(end), "{options}:\n{said}");
    }
}

#[test]
fn whatever_could_mislead_is_said() {
    for (options, words) in [
        (r#"sum="Total""#, r#"1 row had no single number in `Total`, such as "$8.00 $10.00""#),
        (r#"where="Way < 2""#, r#"mixes the units ["km", "m"]"#),
        (r#"sort="Way""#, r#"mixes the units ["km", "m"]"#),
        (r#"where="Way < 2 km""#, r#"1 row could not be tested by `Way < 2 km`, such as "900 m""#),
        (r#"group_by="Customer", sort="-count", top=1"#, "ties with 1"),
        (r#"where="No > 1 and Total < 5""#, "failed: `No > 1 and Total < 5` joins tests"),
        (r#"sum="Price""#, "failed: `Price` is not one of the columns: No, Customer"),
    ] {
        let said = run(&orders(), &format!(r#"compute("orders", {options})"#));
        assert!(said.contains(words), "{options}:\n{said}");
    }
}

#[test]
fn pages_add_up_and_count_once() {
    let memory = orders();
    assert!(memory.add_rows("orders", table(ORDERS), false).unwrap().contains("none was added"));
    let said = memory.add_rows("orders", table("Total|no ▲|Gift\n$1|#0006|yes"), false).unwrap();
    assert_eq!(said, "Added 1 row. The table has 6 rows.");
    assert!(
        memory.add_rows("orders", table("Other\nx"), false).unwrap_err().contains("another name")
    );
    run(&memory, r#"compute("orders", where="Gift = yes", columns=["No", "Total"], into="gifts")"#);
    run(&memory, r#"add_rows("gifts", [{"No": 7, "Total": 2.50}])"#);
    assert!(run(&memory, r#"compute("gifts", sum="Total")"#).ends_with("2 | 3.50"));
    assert_eq!(run(&memory, r#"forget("gifts")"#), "Forgotten.");
    assert!(run(&memory, r#"compute("gifts")"#).ends_with("there are: [orders]"));
}

#[test]
fn a_lone_row_counts_again_only_from_another_page() {
    let memory = Memory::default();
    let save = |is_same_page| memory.add_rows("t", table("Item\nMug"), is_same_page).unwrap();
    save(false);
    assert!(save(true).ends_with("none was added. The table has 1 row."));
    assert!(save(false).ends_with("The table has 2 rows."));
}

#[test]
fn arithmetic_is_exact() {
    for (expression, result) in [
        ("0.1 + 0.2", "0.3"),
        ("($1,299.50 - -0.50) * 15%", "195"),
        ("2 + 3 × 4.50", "15.50"),
        ("2 / 3", "0.66666667"),
    ] {
        assert_eq!(arithmetic::evaluate(expression).as_deref(), Ok(result), "{expression}");
    }
    let huge = ["99999999999999"; 3].join("*");
    for expression in ["1 / 0", "1 +", "(1", "1,5", "2 apples", &huge, &"(".repeat(999)] {
        assert!(arithmetic::evaluate(expression).is_err(), "{expression}");
    }
}

#[test]
fn a_damaged_saved_memory_is_refused() {
    let ragged = r#"{"tables": {"t": {"columns": ["a", "b"], "rows": [["1"]]}}}"#;
    assert!(
        serde_json::from_str::<Memory>(ragged).unwrap_err().to_string().contains("wrong length")
    );
}
