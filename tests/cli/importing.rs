//! `import`, and the same over HTTP.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{FEW_TASKS, Tiltyard, text};

const TABLE: &str = "actor,kind,task,passed,seconds\n\
                     Ada,human,1,yes,30\nAda,human,2,yes,40\nbot,agent,1,no,\nbot,agent,2,undecided,\n";

fn import(tiltyard: &Tiltyard, name: &str, table: &str) -> Value {
    tiltyard.lines(&["import", "results", &tiltyard.file(name, table)]).remove(0)
}

/// Each actor's name, kind, n, passed and undecided, in the order of their names.
fn reported(tiltyard: &Tiltyard) -> Value {
    let report = tiltyard.lines(&["report"]).remove(0);
    let row = |it: &Value| json!([it["name"], it["kind"], it["n"], it["passed"], it["undecided"]]);
    let mut rows = Vec::from_iter(report["actors"].as_array().unwrap().iter().map(row));
    rows.sort_by_key(Value::to_string);
    rows.into()
}

#[test]
fn results_count_once_until_they_are_removed() {
    let tiltyard = Tiltyard::new();
    let first = import(&tiltyard, "a.csv", TABLE);
    let again = import(&tiltyard, "b.csv", &format!("Title\r\n{}", TABLE.replace(',', ";")));
    assert_eq!([&first["added"], &again["added"]], [true, false]);
    assert_eq!(reported(&tiltyard), json!([["Ada", "human", 2, 2, 0], ["bot", "agent", 2, 0, 1]]));

    import(&tiltyard, "c.csv", "actor,kind,task,passed\nother,agent,1,yes");
    assert_eq!(tiltyard.lines(&["import", "list"]).len(), 2);
    tiltyard.lines(&["import", "remove", &text(&first["id"])[..8]]);
    assert_eq!(reported(&tiltyard), json!([["other", "agent", 1, 1, 0]]));
    tiltyard.run(&["import", "remove", "a.csv"]).refused(2, &["no import `a.csv`"]);
}

#[test]
fn a_table_that_grew_replaces_itself_and_a_second_run_does_not() {
    let tiltyard = Tiltyard::new();
    import(&tiltyard, "a.csv", TABLE);
    let grown = format!("{}Ada,human,3,no,9\n", TABLE.replace("undecided", "yes"));
    import(&tiltyard, "a.csv", &grown);
    assert_eq!(reported(&tiltyard), json!([["Ada", "human", 3, 2, 0], ["bot", "agent", 2, 1, 0]]));

    let second = import(&tiltyard, "a.csv", "actor,kind,task,passed\nbot,agent,1,yes");
    assert!(text(&second["notes"][0]).contains("Both count"), "{second}");
    assert_eq!(reported(&tiltyard), json!([["Ada", "human", 3, 2, 0], ["bot", "agent", 3, 2, 0]]));
}

#[test]
fn the_fullest_form_of_a_table_stays_whichever_comes_first() {
    let bare = "actor,kind,task,passed\nbot,agent,1,yes\nbot,agent,2,no";
    let full = "actor,kind,task,passed,template,seconds\nbot,agent,1,yes,x,5\nbot,agent,2,no,x,6";
    let grouped = "actor,kind,task,passed,template\nbot,agent,1,yes,x\nbot,agent,2,no,x";
    for (tables, kept) in
        [([bare, full], "x 5000"), ([full, bare], "x 5000"), ([grouped, bare], "x ")]
    {
        let tiltyard = Tiltyard::new();
        import(&tiltyard, "a.csv", tables[0]);
        import(&tiltyard, "b.csv", tables[1]);
        let first =
            "SELECT concat(template, ' ', elapsed_ms) FROM imported_results WHERE task_id = '1'";
        assert_eq!(tiltyard.column(first), [kept]);
    }
}

#[test]
fn a_folders_own_table_of_attempts_adds_nothing_to_it() {
    let tiltyard = Tiltyard::new();
    import(&tiltyard, "a.csv", TABLE);
    import(&tiltyard, "b.csv", "actor,kind,task,passed\nother,agent,1,yes");
    let (before, tables) = (reported(&tiltyard), tiltyard.data().with_file_name("tables"));
    tiltyard.lines(&["export", "tables", "--out", tables.to_str().unwrap()]);
    tiltyard.lines(&["import", "results", tables.join("attempts.csv").to_str().unwrap()]);
    assert_eq!(reported(&tiltyard), before);
}

#[test]
fn nothing_is_half_imported() {
    let tiltyard = Tiltyard::new();
    let file = tiltyard.file("a.csv", format!("{TABLE}bot,agent,3,maybe,\n"));
    tiltyard.run(&["import", "results", &file]).refused(2, &["a.csv, line 6", "`maybe`"]);
    tiltyard
        .run(&["import", "results", "absent.csv"])
        .refused(2, &["absent.csv", "cannot be read"]);
    assert!(!tiltyard.data().exists());
}

#[test]
fn results_of_a_named_suite_compare_with_attempts_made_here() {
    let tiltyard = Tiltyard::new();
    let ran = tiltyard.lines(&[FEW_TASKS, "run", "--agent=noop", "--only=shop/pay-in-shells*"]);
    let rows: String =
        ran.iter().map(|it| format!("Ada,human,{},yes\n", text(&it["task"]))).collect();
    let file = tiltyard.file("a.csv", format!("actor,kind,task,passed\n{rows}"));
    tiltyard.lines(&["import", "results", &file]);
    tiltyard.lines(&[FEW_TASKS, "import", "results", &file]);
    assert_eq!(tiltyard.lines(&["import", "list"]).len(), 1);

    let compared = tiltyard.lines(&["compare", "humans", "noop"]).remove(0);
    assert_eq!((&compared["n"], &compared["difference"]), (&json!(ran.len()), &json!(1.0)));
    let other = tiltyard.file("b.csv", TABLE);
    tiltyard.run(&[FEW_TASKS, "import", "results", &other]).refused(2, &["line 2", "no task `1`"]);
}

#[test]
fn the_app_imports_lists_and_removes() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&[FEW_TASKS, "serve"]);
    let upload = |query: &str| {
        let request = served.as_operator(Method::POST, &format!("/imports/file?{query}"));
        request.body(TABLE).send().unwrap().status().as_u16()
    };
    assert_eq!([upload("name=a.csv&tied=true"), upload("name=a.csv")], [400, 200]);
    let by_path = json!({ "path": tiltyard.file("b.csv", TABLE) });
    assert_eq!(served.operator(Method::POST, "/imports/path", by_path.clone())[0]["added"], false);
    assert_eq!(served.agent(Method::POST, "/v1/operator/imports/path", by_path).0, 403);

    let list = || served.operator(Method::GET, "/imports", Value::Null);
    let entry = list()[0].clone();
    assert_eq!((&entry["source"], &entry["n"]), (&json!("a.csv"), &json!(4)));
    served.operator(Method::DELETE, &format!("/imports/{}", text(&entry["id"])), Value::Null);
    assert_eq!(list(), json!([]));
}
